//! Keeps a comment short enough for GitHub to accept, and counts what had to be left out.

use crate::output::render::document::Room;
use crate::vocabulary::phrases::counted;

/// GitHub's limit is in characters. A text never has more characters than bytes, so counting bytes is safe.
pub const MOST_BYTES: usize = 65_536;
/// Kept back for the sections' titles, and for saying what was left out.
const RESERVE: usize = 2_000;

/// The room that is left in the comment, and in the section that is being written.
pub struct Budget {
    in_comment: usize,
    in_section: usize,
    dropped: usize,
    /// Such as `3 findings`.
    pub left_out: Vec<String>,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { in_comment: bytes - RESERVE, in_section: usize::MAX, dropped: 0, left_out: Vec::new() }
    }

    /// For what is shown in any case.
    pub fn spend(&mut self, bytes: usize) {
        self.in_comment = self.in_comment.saturating_sub(bytes);
    }

    /// Whether there is room for an item that stands for `count` things. If so, it takes that room.
    pub fn admits(&mut self, bytes: usize, count: usize) -> bool {
        if bytes > self.in_section.min(self.in_comment) {
            self.dropped += count;
            return false;
        }
        self.in_section -= bytes;
        self.in_comment -= bytes;
        true
    }

    pub fn open(&mut self, room: Option<Room>) {
        if let Some(room) = room {
            self.in_section = room.bytes;
            self.dropped = 0;
        }
    }

    pub fn close(&mut self, room: Option<Room>) {
        if let Some(room) = room
            && self.dropped > 0
        {
            self.left_out.push(counted(self.dropped, room.noun));
        }
    }
}

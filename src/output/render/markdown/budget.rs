//! Keeps a comment short enough for GitHub to accept, and counts what had to be left out.

use crate::vocabulary::phrases::counted;

/// GitHub's limit is in characters. A text never has more characters than bytes, so counting bytes is safe.
pub const MOST_BYTES: usize = 65_536;
/// Kept back for headings, and for saying what was left out.
const RESERVE: usize = 2_000;

/// A piece of the comment that is either shown whole or left out.
pub struct Item {
    pub text: String,
    /// How many findings, changes or lines it covers.
    pub count: usize,
}

impl Item {
    pub fn single(text: String) -> Self {
        Self { text, count: 1 }
    }
}

/// The room that is left in the comment. The most important sections draw on it first.
pub struct Budget {
    bytes: usize,
    /// Such as `3 findings`.
    pub left_out: Vec<String>,
}

impl Budget {
    pub fn new(bytes_used: usize) -> Self {
        Self { bytes: (MOST_BYTES - RESERVE).saturating_sub(bytes_used), left_out: Vec::new() }
    }

    /// Spends up to `share` bytes on `items`. Returns the text of each, or `None` for one that doesn't fit.
    pub fn admit(&mut self, share: usize, noun: &str, items: impl IntoIterator<Item = Item>) -> Vec<Option<String>> {
        let mut room = share.min(self.bytes);
        let mut dropped = 0;
        let mut admitted = Vec::new();
        for Item { text, count } in items {
            if text.len() > room {
                dropped += count;
                admitted.push(None);
            } else {
                room -= text.len();
                self.bytes -= text.len();
                admitted.push(Some(text));
            }
        }
        if dropped > 0 {
            self.left_out.push(counted(dropped, noun));
        }
        admitted
    }

    /// Joins the items that fit in `share` bytes.
    pub fn fit(&mut self, share: usize, noun: &str, items: impl IntoIterator<Item = Item>) -> String {
        self.admit(share, noun, items).into_iter().flatten().collect()
    }
}

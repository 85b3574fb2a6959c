//! JSON shaped for diffs: indented, but with each element of a list on one line.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter};

use crate::vocabulary::phrases::clipped;

/// `writer` is of one type, so that the code to write each document is compiled once.
pub fn write(writer: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    let formatter = OneElementPerLine { pretty: PrettyFormatter::new(), depth: 0, list_depth: None };
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut writer, formatter))?;
    writer.write_all(b"\n")?;
    writer.flush()
}

/// Hands the text to `take` piece by piece, so that a large one is never held whole.
pub fn in_pieces(value: &impl Serialize, take: impl FnMut(&[u8])) {
    // `take` can't fail, and every map of ours has keys that JSON can hold.
    let _ = write(&mut Pieces(take), value);
}

pub fn to_string(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory can't fail, and every map of ours has keys that JSON can hold.
    let _ = write(&mut bytes, value);
    String::from_utf8(bytes).unwrap_or_default()
}

/// How large a document is, told without parsing it, so that a huge one can be refused first.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u64,
    /// An estimate.
    pub values: usize,
}

impl Size {
    pub fn of_text(text: &[u8]) -> Self {
        Self { bytes: text.len() as u64, values: text.iter().filter(|byte| matches!(byte, b',' | b'{' | b'[')).count() }
    }

    /// Of the text that it would be written as.
    pub fn of(value: &impl Serialize) -> Self {
        let mut whole = Self::default();
        in_pieces(value, |piece| {
            let size = Self::of_text(piece);
            whole.bytes += size.bytes;
            whole.values += size.values;
        });
        whole
    }
}

/// Estimates how many values `text` holds.
pub fn values(text: &str) -> usize {
    Size::of_text(text.as_bytes()).values
}

/// Why `text` couldn't be read as a `what`. It continues a sentence that starts with the file's name.
pub fn fault(text: &str, error: &serde_json::Error, what: &str) -> String {
    if !error.is_eof() {
        format!("is not a valid {what}: {}", clipped(&error.to_string(), 300))
    } else if text.trim().is_empty() {
        "is empty".to_owned()
    } else {
        format!("is cut short at line {}", error.line())
    }
}

struct Pieces<F>(F);

impl<F: FnMut(&[u8])> Write for Pieces<F> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct OneElementPerLine {
    pretty: PrettyFormatter<'static>,
    depth: usize,
    /// The depth of the outermost list that is open.
    list_depth: Option<usize>,
}

impl OneElementPerLine {
    fn is_inline(&self) -> bool {
        self.list_depth.is_some_and(|list| self.depth > list)
    }

    fn leave(&mut self) {
        if self.list_depth == Some(self.depth) {
            self.list_depth = None;
        }
        self.depth -= 1;
    }
}

fn separate<W: ?Sized + Write>(writer: &mut W, first: bool) -> io::Result<()> {
    writer.write_all(if first { b"" } else { b", " })
}

impl Formatter for OneElementPerLine {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        self.list_depth.get_or_insert(self.depth);
        if self.is_inline() { writer.write_all(b"[") } else { self.pretty.begin_array(writer) }
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        let written = if self.is_inline() { writer.write_all(b"]") } else { self.pretty.end_array(writer) };
        self.leave();
        written
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if self.is_inline() { separate(writer, first) } else { self.pretty.begin_array_value(writer, first) }
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.pretty.end_array_value(writer)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        if self.is_inline() { writer.write_all(b"{") } else { self.pretty.begin_object(writer) }
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        let written = if self.is_inline() { writer.write_all(b"}") } else { self.pretty.end_object(writer) };
        self.leave();
        written
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if self.is_inline() { separate(writer, first) } else { self.pretty.begin_object_key(writer, first) }
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.pretty.begin_object_value(writer)
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.pretty.end_object_value(writer)
    }
}

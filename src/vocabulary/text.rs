//! Decodes users' files, whatever their byte order mark and line endings, and compares texts.

use std::borrow::Cow;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, group_diff_ops};

use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Decodes UTF-8, or UTF-16 with a byte order mark, and turns every line ending into LF. The flag is true if some bytes
/// were invalid; those become U+FFFD.
pub fn decode_lossily(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    (text, malformed)
}

/// For text that is written back, and for JSON, in which line endings don't matter. UTF-8 is never copied.
pub fn decode_keeping_line_endings(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Like [`decode_lossily`], but refuses invalid bytes, for files in which a wrong character would change the meaning.
pub fn decode<'a>(bytes: &'a [u8], name: &str, code: Code) -> Result<Cow<'a, str>, Diagnostic> {
    let (text, malformed) = decode_lossily(bytes);
    if !malformed {
        return Ok(text);
    }
    let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
    let error = Diagnostic::error(code, format!("line {line} of {name} is not UTF-8 text"));
    Err(error.help("save the file as UTF-8").in_file(name).on_line(line))
}

/// The runs of changes between two lists of lines, each with `context` lines around it. `similar`'s `TextDiff` gives the
/// same, but compiles six algorithms for each kind of input.
pub fn hunks(old: &[&str], new: &[&str], context: usize) -> Vec<Vec<DiffOp>> {
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    group_diff_ops(found.into_inner().into_inner().into_ops(), context)
}

/// The body of a unified diff. Each line comes with its ending.
pub fn unified_hunks(old: &[&str], new: &[&str]) -> String {
    const CONTEXT_LINES: usize = 3;
    let mut unified = String::new();
    for hunk in hunks(old, new, CONTEXT_LINES) {
        unified += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(old, new)) {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            unified += &format!("{}{}{ending}", change.tag(), change.value());
        }
    }
    unified
}

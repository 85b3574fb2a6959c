//! Changes attributes in a file, and keeps every other byte: comments, layout, line endings and the byte order mark.

use std::collections::BTreeMap;
use std::ops::Range;

use super::format::format_file;
use super::syntax::{Block, Body, parse_body};
use super::tokens::{BLANKS, Kind, Lexer, Token};
use crate::vocabulary::diagnostic::Span;
use crate::vocabulary::order::Order;
use crate::vocabulary::text;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const INDENT: &str = "  ";

/// An expression, and where it is to be written.
#[derive(Clone, Debug)]
pub struct Amendment {
    /// The expression that it replaces, or the header of the block that gains `attribute`.
    pub at: Span,
    pub attribute: Option<&'static str>,
    pub expression: String,
}

impl Amendment {
    /// Two that have the same target write to the same place.
    pub fn target(&self) -> (&str, usize, Option<&'static str>) {
        (&self.at.file.name, self.at.range().start, self.attribute)
    }
}

/// Text for a range of a file as it was parsed, with LF at the end of every line.
type Splice = (Range<usize>, String);

/// `original` with the amendments made, all of which are to the file that has that text. If it was formatted, it stays
/// so. The error says why they can't be made.
pub fn amend(original: &str, amendments: &[&Amendment]) -> Result<String, String> {
    let Some(file) = amendments.first().map(|first| &first.at.file) else { return Ok(original.to_owned()) };
    let name = &file.name;
    let has_changed = || format!("the file {name} has changed since it was read");
    if text::decode_lossily(original.as_bytes()).0 != file.text {
        return Err(has_changed());
    }
    let mut splices = Vec::new();
    let mut additions: BTreeMap<usize, Vec<(&str, &str)>> = BTreeMap::new();
    for Amendment { at, attribute, expression } in amendments {
        match attribute {
            Some(attribute) => additions.entry(at.range().start).or_default().push((attribute, expression)),
            None => splices.push((at.range(), expression.clone())),
        }
    }
    let body = parse_body(file).map_err(|_| has_changed())?;
    for (header, attributes) in additions {
        splices.extend(add(block_at(&body, header).ok_or_else(has_changed)?, &attributes)?);
    }
    splices.order_by_key(|(range, _)| (range.start, range.end));

    let (mark, original) =
        original.strip_prefix(BYTE_ORDER_MARK).map_or(("", original), |rest| (BYTE_ORDER_MARK, rest));
    let mut amended = spliced(original, &splices).ok_or_else(|| format!("two edits to {name} overlap"))?;
    if format_file(original.as_bytes(), name).is_ok_and(|formatted| formatted == original) {
        amended = format_file(amended.as_bytes(), name).unwrap_or(amended);
    }
    Ok(format!("{mark}{amended}"))
}

fn block_at(body: &Body, header: usize) -> Option<&Block> {
    let begun = body.blocks.partition_point(|block| block.header.range().start <= header);
    let block = body.blocks[..begun].last()?;
    if block.header.range().start == header { Some(block) } else { block_at(&block.body, header) }
}

/// New attributes go after those that the block starts with.
fn add(block: &Block, attributes: &[(&str, &str)]) -> Result<Vec<Splice>, String> {
    let mut splices = Vec::new();
    let mut lines = Vec::new();
    for &(name, expression) in attributes {
        // An attribute whose value is null counts as absent, though it is written.
        match block.body.get(name) {
            None => lines.push(format!("{name} = {expression}")),
            Some(null) if null.is_bare_literal() => {
                splices.push((null.span.range(), expression.to_owned()));
            }
            Some(computed) => return Err(format!("`{name}` is computed, at {}", computed.span)),
        }
    }
    if lines.is_empty() {
        return Ok(splices);
    }
    let source = &block.header.file.text;
    let after_header = block.header.range().end;
    let unreadable = || format!("the block at {} can't be edited", block.header);
    let (opening, _) = tokens_from(source, after_header).find(|(_, token)| token.is("{")).ok_or_else(unreadable)?;
    let outer = indentation(&block.header);
    let any_item = block.body.attributes.first().map(|it| &it.name).or(block.body.blocks.first().map(|it| &it.header));

    let (end, last) = end_of_line(source, opening + 1).ok_or_else(unreadable)?;
    if last.is("}") {
        let indent = format!("{outer}{INDENT}");
        let inside = &source[opening + 1..end];
        let first_line = if inside.trim().is_empty() { String::new() } else { format!("\n{indent}") };
        let start_of_text = end - inside.trim_start_matches(BLANKS).len();
        let end_of_text = (opening + 1 + inside.trim_end_matches(BLANKS).len()).max(start_of_text);
        splices.push((opening + 1..start_of_text, first_line));
        splices.push((end_of_text..end, format!("\n{}{outer}", indented(&lines, &indent))));
        return Ok(splices);
    }
    let first_block = block.body.blocks.first().map_or(usize::MAX, |nested| nested.header.range().start);
    let leading = block.body.attributes.iter().rfind(|attribute| attribute.name.range().start < first_block);
    let from = leading.map_or(opening + 1, |attribute| attribute.name.range().start);
    let (end, last) = end_of_line(source, from).ok_or_else(unreadable)?;
    let indent = any_item.map_or_else(|| format!("{outer}{INDENT}"), |item| indentation(item).to_owned());
    let next_line = end + last.text.len();
    splices.push((next_line..next_line, indented(&lines, &indent)));
    Ok(splices)
}

fn indented(lines: &[String], indent: &str) -> String {
    lines.iter().map(|line| format!("{indent}{line}\n")).collect()
}

fn indentation(span: &Span) -> &str {
    let (_, line) = span.file.line_at(span.range().start);
    let line = &span.file.text[line];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Each token with its offset.
fn tokens_from(source: &str, start: usize) -> impl Iterator<Item = (usize, Token<'_>)> {
    Lexer::of_code(&source[start..]).map(|token| (token.text.as_ptr().addr() - source.as_ptr().addr(), token))
}

/// The first line break that is outside any brackets, or else the brace that closes the block.
fn end_of_line(source: &str, start: usize) -> Option<(usize, Token<'_>)> {
    let mut depth = 0;
    tokens_from(source, start).find(|(_, token)| {
        depth += token.nesting();
        depth < 0 || (depth == 0 && matches!(token.kind, Kind::LineBreak | Kind::LineComment))
    })
}

/// `splices` are in order. Their line breaks are written as the nearest one before them is.
fn spliced(original: &str, splices: &[Splice]) -> Option<String> {
    // Where each CRLF is in the text that has LF for it.
    let shortened: Vec<usize> = original.match_indices("\r\n").enumerate().map(|(count, (at, _))| at - count).collect();
    let in_original = |offset: usize| offset + shortened.partition_point(|&at| at < offset);
    let mut result = String::new();
    let mut copied = 0;
    for (range, text) in splices {
        let start = in_original(range.start);
        result += original.get(copied..start)?;
        let nearest_break = original[..start].rfind(['\r', '\n']).or_else(|| original.find(['\r', '\n']));
        result += &text.replace('\n', nearest_break.map_or("\n", |at| line_break_at(original, at)));
        copied = in_original(range.end);
    }
    Some(result + original.get(copied..)?)
}

fn line_break_at(text: &str, at: usize) -> &str {
    if text[at..].starts_with("\r\n") || text[..=at].ends_with("\r\n") { "\r\n" } else { &text[at..=at] }
}

//! Users' files and places in them.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// Bytes of a line that are worth reading for each of many places on it.
const LONG_LINE: usize = 4_096;

pub struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Rc<Self> {
        Rc::new(Self { name: name.into(), text: text.into(), line_starts: OnceCell::new() })
    }

    pub fn span(self: &Rc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        Span { file: self.clone(), start: start as u32, end: end as u32 }
    }

    /// The number of the line that holds `offset`, from 1, and its bytes without the line break.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts();
        let number = starts.partition_point(|&start| start <= offset);
        let end = match starts.get(number) {
            Some(next_start) => next_start - 1,
            None => self.text.len(),
        };
        (number, starts[number - 1]..end)
    }

    /// A line without its indentation. A `number` past the end gives the last line.
    pub fn line(self: &Rc<Self>, number: usize) -> Span {
        let start = self.line_starts().get(number.saturating_sub(1)).copied().unwrap_or(usize::MAX);
        let (_, line) = self.line_at(start.min(self.text.len().saturating_sub(1)));
        let indentation = self.text[line.clone()].bytes().take(LONG_LINE).take_while(u8::is_ascii_whitespace).count();
        self.span(line.start + indentation..line.end)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

#[derive(Clone)]
pub struct Span {
    pub file: Rc<SourceFile>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.file.text[self.range()]
    }

    /// Whether its text is `word`.
    #[inline]
    pub fn spells(&self, word: &str) -> bool {
        self.range().len() == word.len() && self.text() == word
    }

    /// From 1.
    pub fn line(&self) -> u32 {
        self.file.line_at(self.start as usize).0 as u32
    }

    /// Line and column, each from 1.
    pub fn position(&self) -> (u32, u32) {
        let (number, line) = self.file.line_at(self.start as usize);
        let before = &self.file.text[line.start..self.start as usize];
        // A very long line is measured in bytes: counting its characters for each of many findings takes minutes.
        let column = if before.len() < LONG_LINE { before.chars().count() } else { before.len() };
        (number as u32, column as u32 + 1)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

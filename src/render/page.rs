//! Lines of styled text, with columns and wrapping.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::Action;

/// A cell wider than this doesn't widen its column.
const WIDEST_ALIGNED: usize = 44;
const NARROWEST_WRAPPED: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub width: usize,
    pub color: bool,
    pub verbose: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Danger,
    /// The sign of an action, which a diff wants in its first column.
    Sign(Action),
    /// Text that is added or removed.
    Like(Action),
}

impl Tone {
    fn style(self) -> Style {
        let color = |action| match action {
            Action::Create => AnsiColor::Green,
            Action::Update => AnsiColor::Yellow,
            Action::Replace | Action::Destroy => AnsiColor::Red,
            Action::Move | Action::Forget => AnsiColor::Cyan,
        };
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Warning => AnsiColor::Yellow.on_default().bold(),
            Self::Danger => AnsiColor::Red.on_default().bold(),
            Self::Sign(action) => color(action).on_default().bold(),
            Self::Like(action) => color(action).on_default(),
        }
    }

    pub fn of(self, text: impl AsRef<str>) -> Cell {
        Cell { tone: self, text: plain(text.as_ref()).into_owned() }
    }
}

/// `text` with an escape in place of each character that would move the cursor, recolour or reorder what follows.
pub fn plain(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let escaped = |c: char| if acts(c) { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(escaped).collect::<String>().into()
}

/// CI runners take some lines of a log as commands.
pub fn defuse(line: &str) -> Cow<'_, str> {
    let line: Cow<str> = if line.contains("##[") { line.replace("##[", "##\\[").into() } else { line.into() };
    if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1).into() } else { line }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    tone: Tone,
    text: String,
}

impl Cell {
    pub fn sign(action: Action) -> Self {
        Tone::Sign(action).of(match action {
            Action::Create => "+",
            Action::Update => "~",
            Action::Replace => "-/+",
            Action::Destroy => "-",
            Action::Move => ">",
            Action::Forget => ".",
        })
    }

    pub fn gap(width: usize) -> Self {
        Self { tone: Tone::Plain, text: " ".repeat(width) }
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Tone::Plain.of(text)
    }
}

pub type Line = Vec<Cell>;

pub struct Page {
    pub width: usize,
    lines: Vec<Line>,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { width, lines: Vec::new() }
    }

    pub fn line(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.lines.push(cells.into_iter().collect());
    }

    /// Starts a new section.
    pub fn space(&mut self) {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.line([]);
        }
    }

    /// `text` after `lead`, wrapped under its own start.
    pub fn hanging(&mut self, mut lead: Line, text: Cell) {
        let mut indent: usize = lead.iter().map(Cell::width).sum();
        if indent + text.width() <= self.width {
            lead.push(text);
            return self.lines.push(lead);
        }
        if indent + NARROWEST_WRAPPED > self.width {
            indent =
                4 + lead.iter().take_while(|cell| cell.is_blank()).map(Cell::width).sum::<usize>().min(self.width / 4);
            self.lines.push(std::mem::replace(&mut lead, vec![Cell::gap(indent)]));
        }
        let options = textwrap::Options::new(self.width.saturating_sub(indent))
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for part in textwrap::wrap(&text.text, options) {
            lead.push(Cell { tone: text.tone, text: part.into_owned() });
            self.lines.push(std::mem::replace(&mut lead, vec![Cell::gap(indent)]));
        }
    }

    pub fn paragraph(&mut self, indent: usize, text: impl Into<Cell>) {
        self.hanging(vec![Cell::gap(indent)], text.into());
    }

    /// `left`, and `right` at the end of the same line if it fits.
    pub fn justified(&mut self, mut left: Line, right: Cell) {
        let used = left.iter().map(Cell::width).sum::<usize>() + right.width();
        if !right.is_blank() {
            left.extend([Cell::gap(self.width.min(80).saturating_sub(used).max(2)), right]);
        }
        self.lines.push(left);
    }

    pub fn table(&mut self, indent: usize, rows: Vec<Line>) {
        let columns = Columns::of(&rows);
        rows.into_iter().for_each(|row| self.row(indent, &columns, row));
    }

    /// The last cell wraps, and any other that is too wide for its column ends the line.
    pub fn row(&mut self, indent: usize, columns: &Columns, mut row: Line) {
        row.truncate(filled(&row));
        let Some(last) = row.pop() else { return };
        let mut lead = vec![Cell::gap(indent)];
        for (cell, &width) in row.into_iter().zip(&columns.0).filter(|(_, width)| **width > 0) {
            let (start, step) = (lead.iter().map(Cell::width).sum::<usize>(), width + if width == 1 { 1 } else { 2 });
            let spare = step.checked_sub(cell.width()).filter(|_| cell.width() <= width);
            lead.push(cell);
            match spare {
                Some(spare) => lead.push(Cell::gap(spare)),
                None => self.lines.push(std::mem::replace(&mut lead, vec![Cell::gap(start + step)])),
            }
        }
        self.hanging(lead, last);
    }

    pub fn finish(&self, color: bool) -> String {
        let mut page = String::new();
        for line in &self.lines {
            let text: String = line.iter().map(|cell| cell.text.as_str()).collect();
            let safe = defuse(text.trim_end());
            if color && safe == text.trim_end() {
                for Cell { tone, text } in &line[..filled(line)] {
                    let _ = write!(page, "{0}{text}{0:#}", tone.style());
                }
            } else {
                page += &safe;
            }
            page.push('\n');
        }
        page
    }

    /// For a fenced block of the language `diff`, where the first column sets each line's colour.
    pub fn finish_as_diff(&self) -> String {
        let mut page = String::new();
        for line in &self.lines {
            let signed = line.iter().position(|cell| !cell.is_blank()).and_then(|first| match line[first].tone {
                Tone::Sign(Action::Create) => Some((first, '+')),
                Tone::Sign(Action::Destroy | Action::Replace) => Some((first, '-')),
                Tone::Sign(Action::Update) => Some((first, '!')),
                _ => None,
            });
            let is_moved = |at: usize| signed.is_some_and(|(first, _)| first == at) && line[at].width() == 1;
            let cells = line.iter().enumerate().map(|(at, cell)| if is_moved(at) { " " } else { &cell.text });
            let text = format!("{}{}", signed.map_or(' ', |(_, sign)| sign), cells.collect::<String>());
            page += &defuse(text.trim_end());
            page.push('\n');
        }
        page
    }
}

/// How many cells there are up to the last that has text.
fn filled(row: &[Cell]) -> usize {
    row.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
}

/// The width of each column. One that is empty throughout takes no room.
pub struct Columns(Vec<usize>);

impl Columns {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Line>) -> Self {
        let mut widths = Vec::new();
        for row in rows {
            let row = &row[..filled(row)];
            widths.resize(widths.len().max(row.len()), 0);
            for (at, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
                let is_loose =
                    cell.width() > WIDEST_ALIGNED || (at + 1 == row.len() && cell.width() > NARROWEST_WRAPPED);
                widths[at] = widths[at].max(if is_loose { 2 } else { cell.width() });
            }
        }
        Self(widths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_never_starts_a_command() {
        let mut page = Page::new(30);
        page.paragraph(0, format!("{} ::error::boom ##[error]\x1b[31m", "x".repeat(28)));
        assert_eq!(
            page.finish(false).lines().skip(1).collect::<Vec<_>>(),
            ["\\::error::boom", "##\\[error]\\u{1b}[31m"]
        );
    }

    #[test]
    fn columns_line_up_by_the_width_on_screen() {
        let mut page = Page::new(80);
        page.table(0, vec![vec!["注文".into(), "1".into()], vec!["ab".into(), "2".into()]]);
        assert_eq!(page.finish(false), "注文  1\nab    2\n");
    }
}

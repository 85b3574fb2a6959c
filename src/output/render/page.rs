//! Lines of styled text, with columns and wrapping.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::wrapping;
use crate::model::Action;

/// A cell wider than this doesn't widen its column.
const WIDEST_ALIGNED: usize = 44;
/// Text that would be wrapped narrower than this starts on a line of its own instead.
const NARROWEST_WRAPPED: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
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

/// Escapes each character that would move the cursor, or recolour or reorder the text after it.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(controls_the_terminal) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if controls_the_terminal(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn controls_the_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes `##[` and a leading `::`, which CI runners would run as commands.
pub fn escape_ci_commands(line: &str) -> Cow<'_, str> {
    let mut line = Cow::from(line);
    if line.contains("##[") {
        line = line.replace("##[", "##\\[").into();
    }
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", "\\::", 1).into();
    }
    line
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

    /// Writes `lead` and then `text`. If the text wraps, its later lines start under its first.
    pub fn hanging(&mut self, mut lead: Line, text: Cell) {
        let mut indent = width_of(&lead);
        if indent + text.width() <= self.width {
            lead.push(text);
            self.lines.push(lead);
            return;
        }
        if indent + NARROWEST_WRAPPED > self.width {
            let margin: usize = lead.iter().take_while(|cell| cell.is_blank()).map(Cell::width).sum();
            indent = 4 + margin.min(self.width / 4);
            self.lines.push(lead);
            lead = vec![Cell::gap(indent)];
        }
        let options = textwrap::Options::new(self.width.saturating_sub(indent))
            .break_words(false)
            .word_separator(wrapping::WORDS)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for part in textwrap::wrap(&text.text, options) {
            lead.push(Cell { tone: text.tone, text: part.into_owned() });
            self.lines.push(lead);
            lead = vec![Cell::gap(indent)];
        }
    }

    pub fn paragraph(&mut self, indent: usize, text: impl Into<Cell>) {
        self.hanging(vec![Cell::gap(indent)], text.into());
    }

    /// `left`, and `right` at the end of the same line if it fits.
    pub fn justified(&mut self, mut left: Line, right: Cell) {
        let used = width_of(&left) + right.width();
        if !right.is_blank() {
            left.extend([Cell::gap(self.width.min(80).saturating_sub(used).max(2)), right]);
        }
        self.lines.push(left);
    }

    pub fn table(&mut self, indent: usize, rows: Vec<Line>) {
        let columns = Columns::of(&rows);
        for row in rows {
            self.row(indent, &columns, row);
        }
    }

    /// The last cell wraps, and any other that is too wide for its column ends the line.
    pub fn row(&mut self, indent: usize, columns: &Columns, mut row: Line) {
        row.truncate(without_trailing_blanks(&row).len());
        let Some(last) = row.pop() else { return };
        let mut lead = vec![Cell::gap(indent)];
        for (cell, &width) in row.into_iter().zip(&columns.0) {
            if width == 0 {
                continue;
            }
            let gutter = if width == 1 { 1 } else { 2 };
            let cell_width = cell.width();
            if cell_width <= width {
                lead.push(cell);
                lead.push(Cell::gap(width + gutter - cell_width));
            } else {
                let next_column = width_of(&lead) + width + gutter;
                lead.push(cell);
                self.lines.push(lead);
                lead = vec![Cell::gap(next_column)];
            }
        }
        self.hanging(lead, last);
    }

    pub fn finish(&self, color: bool) -> String {
        let mut page = String::new();
        for line in &self.lines {
            let text: String = line.iter().map(|cell| cell.text.as_str()).collect();
            let safe = escape_ci_commands(text.trim_end());
            // An escape may span cells, so a line that needed one is written without colour.
            if color && safe == text.trim_end() {
                for Cell { tone, text } in without_trailing_blanks(line) {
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
            page += &escape_ci_commands(diff_line(line).trim_end());
            page.push('\n');
        }
        page
    }
}

/// The line, with the sign of its action moved to the first column.
fn diff_line(line: &[Cell]) -> String {
    let Some(first) = line.iter().position(|cell| !cell.is_blank()) else { return String::new() };
    let marker = match line[first].tone {
        Tone::Sign(Action::Create) => Some('+'),
        Tone::Sign(Action::Destroy | Action::Replace) => Some('-'),
        Tone::Sign(Action::Update) => Some('!'),
        _ => None,
    };
    let mut text = String::from(marker.unwrap_or(' '));
    for (index, cell) in line.iter().enumerate() {
        // `-/+` says more than its marker does, so it stays.
        let repeats_marker = marker.is_some() && index == first && cell.width() == 1;
        text += if repeats_marker { " " } else { &cell.text };
    }
    text
}

fn width_of(cells: &[Cell]) -> usize {
    cells.iter().map(Cell::width).sum()
}

fn without_trailing_blanks(row: &[Cell]) -> &[Cell] {
    match row.iter().rposition(|cell| !cell.is_blank()) {
        Some(last) => &row[..=last],
        None => &[],
    }
}

/// The width of each column. One that is empty throughout takes no room.
pub struct Columns(Vec<usize>);

impl Columns {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Line>) -> Self {
        let mut widths = Vec::new();
        for row in rows {
            let row = without_trailing_blanks(row);
            widths.resize(widths.len().max(row.len()), 0);
            for (column, cell) in row.iter().enumerate() {
                if cell.is_blank() {
                    continue;
                }
                let is_last = column + 1 == row.len();
                let widest = if is_last { NARROWEST_WRAPPED } else { WIDEST_ALIGNED };
                let width = if cell.width() > widest { 2 } else { cell.width() };
                widths[column] = widths[column].max(width);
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

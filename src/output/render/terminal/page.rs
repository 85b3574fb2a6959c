//! Lines of styled text, with columns and wrapping.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::wrapping;
use crate::model::Action;
use crate::output::render::document::{Cell, Tone};
use crate::output::render::escape::{escape_ci_commands, plain};

/// A piece that is wider than this doesn't widen its column.
const WIDEST_ALIGNED: usize = 44;
/// Text that would be wrapped narrower than this starts on a line of its own instead.
const NARROWEST_WRAPPED: usize = 24;

fn style(tone: Tone) -> Style {
    let color = |action| match action {
        Action::Create => AnsiColor::Green,
        Action::Update => AnsiColor::Yellow,
        Action::Replace | Action::Destroy => AnsiColor::Red,
        Action::Move | Action::Forget => AnsiColor::Cyan,
    };
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Warning => AnsiColor::Yellow.on_default().bold(),
        Tone::Danger => AnsiColor::Red.on_default().bold(),
        Tone::Sign(action) => color(action).on_default().bold(),
        Tone::Like(action) => color(action).on_default(),
    }
}

/// A cell's text, made safe to print.
pub struct Piece {
    tone: Tone,
    text: String,
}

impl Piece {
    pub fn of(cell: &Cell) -> Self {
        Self { tone: cell.tone, text: plain(&cell.text()).into_owned() }
    }

    pub fn gap(width: usize) -> Self {
        Self { tone: Tone::Plain, text: " ".repeat(width) }
    }

    fn width(&self) -> usize {
        self.text.width()
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Color,
    /// For a fenced block of the language `diff`, where the first column sets each line's colour.
    Diff,
}

pub struct Page {
    width: usize,
    ink: Ink,
    text: String,
    /// Nothing has been written since the last `space`, or at all.
    is_spaced: bool,
}

impl Page {
    pub fn new(width: usize, ink: Ink) -> Self {
        Self { width, ink, text: String::new(), is_spaced: true }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, line: &[Piece]) {
        let text =
            if self.ink == Ink::Diff { diff_line(line) } else { line.iter().map(|it| it.text.as_str()).collect() };
        let safe = escape_ci_commands(text.trim_end());
        // An escape may span pieces, so a line that needed one is written without colour.
        if self.ink == Ink::Color && safe == text.trim_end() {
            for Piece { tone, text } in without_trailing_blanks(line) {
                let _ = write!(self.text, "{0}{text}{0:#}", style(*tone));
            }
        } else {
            self.text += &safe;
        }
        self.text.push('\n');
        self.is_spaced = false;
    }

    pub fn space(&mut self) {
        if !self.is_spaced {
            self.text.push('\n');
            self.is_spaced = true;
        }
    }

    /// Lines that are laid out and escaped already, after a space.
    pub fn drawing(&mut self, lines: &str) {
        self.space();
        self.text += lines;
        self.is_spaced = false;
    }

    /// The last piece wraps, and its later lines start under its first.
    pub fn hanging(&mut self, mut lead: Vec<Piece>) {
        let Some(text) = lead.pop() else { return };
        let mut indent = width_of(&lead);
        if indent + text.width() <= self.width {
            lead.push(text);
            self.line(&lead);
            return;
        }
        if indent + NARROWEST_WRAPPED > self.width {
            let margin: usize = lead.iter().take_while(|piece| piece.is_blank()).map(Piece::width).sum();
            indent = 4 + margin.min(self.width / 4);
            self.line(&lead);
            lead = vec![Piece::gap(indent)];
        }
        let options = textwrap::Options::new(self.width.saturating_sub(indent))
            .break_words(false)
            .word_separator(wrapping::WORDS)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for part in textwrap::wrap(&text.text, options) {
            lead.push(Piece { tone: text.tone, text: part.into_owned() });
            self.line(&lead);
            lead = vec![Piece::gap(indent)];
        }
    }

    pub fn paragraph(&mut self, indent: usize, text: Piece) {
        self.hanging(vec![Piece::gap(indent), text]);
    }

    /// Joined by commas, and wrapped only between one and the next.
    pub fn phrases(&mut self, indent: usize, phrases: impl Iterator<Item = Piece>) {
        let mut lines: Vec<Piece> = Vec::new();
        for phrase in phrases {
            if let Some(Piece { text: line, .. }) = lines.last_mut() {
                line.push(',');
                // Room for a space, the phrase, and the comma that may follow it.
                if indent + line.len() + phrase.text.len() + 2 <= self.width {
                    line.push(' ');
                    line.push_str(&phrase.text);
                    continue;
                }
            }
            lines.push(phrase);
        }
        for line in lines {
            self.paragraph(indent, line);
        }
    }

    /// `left`, and `right` at the end of the same line if it fits.
    pub fn justified(&mut self, mut left: Vec<Piece>, right: Piece) {
        let used = width_of(&left) + right.width();
        if !right.is_blank() {
            left.extend([Piece::gap(self.width.min(80).saturating_sub(used).max(2)), right]);
        }
        self.line(&left);
    }

    /// A row that fits only without its padding gives that up. Otherwise the last piece wraps, and any other that is too
    /// wide for its column ends the line.
    pub fn row(&mut self, indent: usize, widths: &[usize], mut row: Vec<Piece>) {
        row.truncate(without_trailing_blanks(&row).len());
        let Some(last) = row.pop() else { return };
        let padded: usize = widths.iter().take(row.len()).map(|&width| width + width.min(2)).sum();
        let is_aligned = row.iter().zip(widths).all(|(piece, &width)| piece.width() <= width);
        let tight: Vec<usize> = row.iter().map(Piece::width).collect();
        let fits = |lead: usize| indent + lead + last.width() <= self.width;
        let is_better_tight =
            !(is_aligned && fits(padded)) && fits(tight.iter().map(|&width| width + width.min(2)).sum());
        let widths = if is_better_tight { &tight } else { widths };
        let mut lead = vec![Piece::gap(indent)];
        for (piece, &width) in row.into_iter().zip(widths) {
            if width == 0 {
                continue;
            }
            let gutter = if width == 1 { 1 } else { 2 };
            let piece_width = piece.width();
            if piece_width <= width {
                lead.push(piece);
                lead.push(Piece::gap(width + gutter - piece_width));
            } else {
                let next_column = width_of(&lead) + width + gutter;
                lead.push(piece);
                self.line(&lead);
                lead = vec![Piece::gap(next_column)];
            }
        }
        lead.push(last);
        self.hanging(lead);
    }
}

/// The line, with the sign of its action moved to the first column.
fn diff_line(line: &[Piece]) -> String {
    let Some(first) = line.iter().position(|piece| !piece.is_blank()) else { return String::new() };
    let marker = match line[first].tone {
        Tone::Sign(Action::Create) => Some('+'),
        Tone::Sign(Action::Destroy | Action::Replace) => Some('-'),
        Tone::Sign(Action::Update) => Some('!'),
        _ => None,
    };
    let mut text = String::from(marker.unwrap_or(' '));
    for (index, piece) in line.iter().enumerate() {
        // `-/+` says more than its marker does, so it stays.
        let repeats_marker = marker.is_some() && index == first && piece.width() == 1;
        text += if repeats_marker { " " } else { &piece.text };
    }
    text
}

fn width_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(Piece::width).sum()
}

fn without_trailing_blanks(row: &[Piece]) -> &[Piece] {
    match row.iter().rposition(|piece| !piece.is_blank()) {
        Some(last) => &row[..=last],
        None => &[],
    }
}

/// A column that is empty throughout takes no room.
pub fn column_widths<'a>(rows: impl IntoIterator<Item = &'a Vec<Piece>>) -> Vec<usize> {
    let mut widths = Vec::new();
    for row in rows {
        let row = without_trailing_blanks(row);
        widths.resize(widths.len().max(row.len()), 0);
        for (column, piece) in row.iter().enumerate() {
            if piece.is_blank() {
                continue;
            }
            let is_last = column + 1 == row.len();
            let widest = if is_last { NARROWEST_WRAPPED } else { WIDEST_ALIGNED };
            let width = if piece.width() > widest { 2 } else { piece.width() };
            widths[column] = widths[column].max(width);
        }
    }
    widths
}

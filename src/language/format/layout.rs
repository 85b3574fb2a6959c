//! Indents each line, and aligns the `=` and the comments of neighbouring lines. No line is split or joined.

use std::iter::repeat_n;

use unicode_segmentation::UnicodeSegmentation;

use super::spacing::are_spaced;
use crate::language::tokens::{Kind, Token};

const SPACES_PER_LEVEL: usize = 2;

pub fn lay_out(tokens: &[Token]) -> String {
    let mut levels = Levels::default();
    let mut lines: Vec<Line> =
        tokens.split_inclusive(|token| token.ends_line()).map(|line| Line::new(line, levels.of(line))).collect();
    align(&mut lines, |line| line.equals_sign);
    align(&mut lines, |line| line.comment);

    let mut text = String::new();
    for line in &lines {
        for (token, &spaces) in line.tokens.iter().zip(&line.spaces_before) {
            text.extend(repeat_n(' ', spaces));
            text += token.text;
        }
    }
    text
}

/// For each level of indentation, how many of the brackets that opened it are still open. A line that ends in `({`
/// indents only once.
#[derive(Default)]
struct Levels(Vec<usize>);

impl Levels {
    /// The level of `line`, which is the next one.
    fn of(&mut self, line: &[Token]) -> usize {
        let outside_heredoc = line.iter().take_while(|token| token.kind != Kind::OpenHeredoc);
        let opened: isize = outside_heredoc.map(|token| token.nesting()).sum();
        if opened > 0 {
            self.0.push(opened.unsigned_abs());
            return self.0.len() - 1;
        }
        for _ in opened..0 {
            if let Some(brackets) = self.0.pop()
                && brackets > 1
            {
                self.0.push(brackets - 1);
            }
        }
        self.0.len()
    }
}

/// A heredoc or a `/* */` comment belongs to the line that it starts on.
struct Line<'a> {
    tokens: &'a [Token<'a>],
    spaces_before: Vec<usize>,
    /// The position of the first `=`, if its value ends on this line.
    equals_sign: Option<usize>,
    /// The position of a comment that ends the line, and doesn't start it.
    comment: Option<usize>,
}

impl<'a> Line<'a> {
    fn new(tokens: &'a [Token<'a>], level: usize) -> Self {
        let spaces_before = |position: usize| match tokens[..=position] {
            [first] if first.kind != Kind::LineBreak => level * SPACES_PER_LEVEL,
            [left, right] => usize::from(are_spaced(None, left, right)),
            [.., earlier, left, right] => usize::from(are_spaced(Some(earlier), left, right)),
            _ => 0,
        };
        let is_balanced_from = |start: &usize| tokens[*start..].iter().map(|token| token.nesting()).sum::<isize>() == 0;
        Self {
            tokens,
            spaces_before: (0..tokens.len()).map(spaces_before).collect(),
            equals_sign: (1..tokens.len()).find(|&position| tokens[position].is("=")).filter(is_balanced_from),
            comment: match tokens {
                [_, .., last] if last.is_comment() => Some(tokens.len() - 1),
                _ => None,
            },
        }
    }

    /// In characters as a reader counts them, up to the end of the token before `position`.
    fn width_before(&self, position: usize) -> usize {
        let characters: usize = self.tokens[..position].iter().map(|token| token.text.graphemes(true).count()).sum();
        characters + self.spaces_before[..position].iter().sum::<usize>()
    }
}

/// In each run of lines that have a token at `position_in`, puts those tokens in one column.
fn align(lines: &mut [Line], position_in: fn(&Line) -> Option<usize>) {
    for run in lines.chunk_by_mut(|one, next| position_in(one).is_some() && position_in(next).is_some()) {
        let widths = run.iter().filter_map(|line| Some(line.width_before(position_in(line)?)));
        let column = widths.max().unwrap_or_default() + 1;
        for line in run {
            if let Some(position) = position_in(line) {
                line.spaces_before[position] = column - line.width_before(position);
            }
        }
    }
}

//! Builds a template from a flat list of its pieces.
//!
//! Text is taken from the source, because the parser leaves escapes and indentation inside `%{if}` and `%{for}` raw.
//! As in Terraform, `~` strips only the piece of text beside it, which is at most one line, and the indentation of a
//! `<<-` heredoc is measured after that.

use hcl::edit::expr::Expression;
use hcl::edit::template::Strip;

use super::tree::{Expr, ExprKind, LoopHeader, TemplatePart};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TemplateKind {
    Quoted,
    /// A `<<` heredoc, or a template file.
    Lines,
    /// A `<<-` heredoc.
    IndentedLines,
}

pub enum Piece {
    Text(String),
    Value(Expr),
    If(Expr),
    Else,
    For(LoopHeader),
    /// `%{endif}` or `%{endfor}`.
    End,
}

pub struct TemplateBuilder {
    kind: TemplateKind,
    pieces: Vec<Piece>,
    /// The last piece ended with `~}`.
    strips_next_text: bool,
}

impl TemplateBuilder {
    pub fn new(kind: TemplateKind) -> Self {
        Self { kind, pieces: Vec::new(), strips_next_text: false }
    }

    /// Adds an interpolation or a directive.
    pub fn add(&mut self, piece: Piece, strip: Strip) {
        if strip.strip_start()
            && let Some(Piece::Text(text)) = self.pieces.last_mut()
        {
            text.truncate(text.trim_end().len());
        }
        self.pieces.push(piece);
        self.strips_next_text = strip.strip_end();
    }

    pub fn add_text(&mut self, span: &Span) -> Result<(), Diagnostic> {
        match self.kind {
            TemplateKind::Quoted => self.push_text(unescape(span)?),
            TemplateKind::Lines | TemplateKind::IndentedLines => {
                for line in span.text().split_inclusive('\n') {
                    self.push_text(line.replace("$${", "${").replace("%%{", "%{"));
                }
            }
        }
        Ok(())
    }

    fn push_text(&mut self, text: String) {
        let text = if self.strips_next_text { text.trim_start().to_owned() } else { text };
        self.pieces.push(Piece::Text(text));
        self.strips_next_text = false;
    }

    pub fn finish(mut self) -> ExprKind {
        if self.kind == TemplateKind::IndentedLines {
            remove_indentation(&mut self.pieces);
        }
        let (parts, _) = take_branch(&mut self.pieces.into_iter());
        match <[TemplatePart; 1]>::try_from(parts) {
            // "${x}" is x itself, whatever its type.
            Ok([TemplatePart::Value(only)]) => only.kind,
            Ok(only) => ExprKind::Template(only.into()),
            Err(parts) => ExprKind::Template(parts),
        }
    }
}

/// Has the parser read the text as a string of its own, where it does resolve escapes.
fn unescape(span: &Span) -> Result<String, Diagnostic> {
    if !span.text().contains(['\\', '{']) {
        return Ok(span.text().to_owned());
    }
    match hcl::edit::parser::parse_expr(&format!("\"{}\"", span.text())) {
        Ok(Expression::String(text)) => Ok(text.into_value()),
        _ => Err(Diagnostic::error(Code::Syntax, "invalid escape sequence").at(span)),
    }
}

/// Removes the indentation that all lines share. Blank lines are not measured, and stay as they are.
fn remove_indentation(pieces: &mut [Piece]) {
    let mut shared_indentation = usize::MAX;
    let mut line_starts = Vec::new();
    let mut at_line_start = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            if at_line_start {
                shared_indentation = 0;
            }
            at_line_start = false;
            continue;
        };
        let ends_line = text.ends_with('\n');
        let is_blank_line = ends_line && text.trim().is_empty();
        if at_line_start && !is_blank_line {
            let indentation = text.chars().take_while(|character| character.is_whitespace()).count();
            shared_indentation = shared_indentation.min(indentation);
            line_starts.push(text);
        }
        at_line_start = ends_line;
    }
    for text in line_starts {
        *text = text.chars().skip(shared_indentation).collect();
    }
}

enum BranchEnd {
    Else,
    End,
}

/// Takes pieces up to the `Else` or `End` that closes this branch, and nests the directives among them.
fn take_branch(pieces: &mut impl Iterator<Item = Piece>) -> (Vec<TemplatePart>, BranchEnd) {
    let mut parts = Vec::new();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Text(text) => parts.push(TemplatePart::Text(text)),
            Piece::Value(value) => parts.push(TemplatePart::Value(value)),
            Piece::If(condition) => {
                let (if_true, end) = take_branch(pieces);
                let if_false = match end {
                    BranchEnd::Else => take_branch(pieces).0,
                    BranchEnd::End => Vec::new(),
                };
                parts.push(TemplatePart::If { condition, if_true, if_false });
            }
            Piece::For(header) => {
                let (body, _) = take_branch(pieces);
                parts.push(TemplatePart::For { header, body });
            }
            Piece::Else => return (parts, BranchEnd::Else),
            Piece::End => break,
        }
    }
    (parts, BranchEnd::End)
}

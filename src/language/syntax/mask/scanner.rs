//! Walks the tokens once, keeping track of what the open brackets, strings and heredocs hold, and rewrites the copy.

use std::ops::Range;
use std::rc::Rc;

use super::object_items::ObjectItems;
use crate::language::tokens::{BLANKS, Kind, LINE_ENDS, Lexer, Token, heredoc_marker};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

/// The most bytes that the parser may have to read again to find one mistake.
const MOST_BYTES_REREAD: u64 = 4 << 20;
/// Reading a byte up to this many times is quick enough not to count.
const FREE_READS: u64 = 4;

/// The parser's tree is fifty times as large as its text, so it is given a long file in pieces of about this size.
const PIECE_BYTES: usize = 8 << 10;

pub struct Masked {
    pub text: String,
    /// Offsets between two blocks, at which the text can be cut into bodies. All its attributes are after the last.
    pub cuts: Vec<usize>,
}

/// What a whole file holds.
pub enum Content {
    Body,
    Expression,
    Template,
}

pub fn mask(file: &Rc<SourceFile>, content: Content) -> Result<Masked, Diagnostic> {
    let (context, mut lexer) = match content {
        Content::Body => (Context::Body { in_value: false }, Lexer::of_code(&file.text)),
        Content::Expression => (Context::Brackets, Lexer::of_code(&file.text)),
        Content::Template => (Context::TemplateFile, Lexer::of_template(&file.text)),
    };
    let mut scanner = Scanner {
        file,
        masked: file.text.as_bytes().to_vec(),
        place: 0..0,
        frame: Frame { context, opening: 0..0, operators: 0, enclosing_chains: 0 },
        outer_frames: Vec::new(),
        bytes_reread: 0,
        size: 0,
        cuts: Vec::new(),
        has_attributes: false,
    };
    while let Some(token) = lexer.next() {
        scanner.advance(token, file.text.len() - lexer.rest().len())?;
    }
    if !scanner.outer_frames.is_empty() {
        return Err(scanner.unclosed());
    }
    Ok(Masked { text: String::from_utf8_lossy(&scanner.masked).into_owned(), cuts: scanner.cuts })
}

enum Context<'a> {
    /// A file or a block. After an attribute's `=`, a `{` opens an object and not a block.
    Body {
        in_value: bool,
    },
    /// `(…)`, `[…]`, `${…}`, `%{…}` or `{ for … }`, in which a line break means nothing.
    Brackets,
    Object(ObjectItems),
    Quoted,
    Heredoc {
        marker: &'a str,
    },
    TemplateFile,
}

/// Something that has been opened and not yet closed.
struct Frame<'a> {
    context: Context<'a>,
    opening: Range<usize>,
    /// Binary operators so far in the expression that is being read.
    operators: usize,
    /// Chains of two or more operators around this frame. Each doubles the parser's work on a mistake within it.
    enclosing_chains: u32,
}

struct Scanner<'a> {
    file: &'a Rc<SourceFile>,
    masked: Vec<u8>,
    /// Of the present token.
    place: Range<usize>,
    frame: Frame<'a>,
    outer_frames: Vec<Frame<'a>>,
    /// What the parser would read again if there were a mistake here.
    bytes_reread: u64,
    /// The names, digits and marks so far.
    size: usize,
    cuts: Vec<usize>,
    /// Some are outside any block. The parser has to see those together, to find one that is set twice.
    has_attributes: bool,
}

impl<'a> Scanner<'a> {
    /// `end` is the offset after `token`.
    fn advance(&mut self, token: Token<'a>, end: usize) -> Result<(), Diagnostic> {
        let bytes_with_blanks = end - self.place.end;
        self.place = end - token.text.len()..end;
        self.count_size(token)?;
        self.follow(token)?;
        self.count_rereading(bytes_with_blanks);
        if self.bytes_reread > MOST_BYTES_REREAD || self.outer_frames.len() > limits::NESTING {
            let error = self.error(Code::LimitExceeded, "this expression is nested too deeply", self.place.start);
            return Err(error.help("move part of it into `locals`"));
        }
        Ok(())
    }

    fn follow(&mut self, token: Token<'a>) -> Result<(), Diagnostic> {
        match token.kind {
            Kind::Name | Kind::Number | Kind::Mark => self.record(token.text),
            Kind::LineBreak => self.break_line(),
            Kind::LineComment => {
                let end = self.place.start + token.text.trim_end_matches(LINE_ENDS).len();
                self.masked[self.place.start..end].fill(b' ');
                if end < self.place.end {
                    self.place.start = end;
                    self.break_line();
                }
            }
            Kind::BlockComment if token.text["/*".len()..].ends_with("*/") => {
                self.masked[self.place.clone()].fill(b' ');
            }
            Kind::BlockComment => {
                return Err(self.error(Code::Syntax, "this comment is never closed", self.place.start));
            }
            Kind::Open | Kind::OpenQuote | Kind::OpenHeredoc => {
                self.record(token.text);
                self.open(self.opened_by(token));
            }
            Kind::OpenInterpolation => self.open(Context::Brackets),
            Kind::Close | Kind::CloseInterpolation | Kind::CloseQuote | Kind::CloseHeredoc => self.close(token),
            Kind::Text => match self.frame.context {
                Context::Quoted if token.text.contains('\n') => return Err(self.unclosed()),
                Context::Heredoc { marker } => self.mask_false_marker(token.text, marker),
                _ => {}
            },
        }
        Ok(())
    }

    fn count_size(&mut self, token: Token) -> Result<(), Diagnostic> {
        self.size += match token.kind {
            Kind::Text | Kind::CloseQuote | Kind::CloseHeredoc | Kind::BlockComment => 0,
            Kind::Number | Kind::OpenInterpolation => token.text.len(),
            _ => 1,
        };
        if self.size > limits::TOKENS {
            let message = format!("this file has over {} names, digits and marks", grouped(limits::TOKENS));
            return Err(self.error(Code::LimitExceeded, &message, self.place.start));
        }
        Ok(())
    }

    fn count_rereading(&mut self, bytes: usize) {
        if self.frame.enclosing_chains == 0 {
            self.bytes_reread = 0;
            return;
        }
        let reads = 1_u64 << self.frame.enclosing_chains.min(32);
        let reread = reads.saturating_sub(FREE_READS).saturating_mul(bytes as u64);
        self.bytes_reread = self.bytes_reread.saturating_add(reread);
    }

    fn break_line(&mut self) {
        match self.frame.context {
            Context::Brackets => self.masked[self.place.clone()].fill(b' '),
            Context::Body { in_value } if self.outer_frames.is_empty() => {
                self.has_attributes |= in_value;
                if !self.has_attributes && self.place.end > self.cuts.last().unwrap_or(&0) + PIECE_BYTES {
                    self.cuts.push(self.place.end);
                }
                self.record("\n");
            }
            _ => self.record("\n"),
        }
    }

    /// Takes each piece of code that is directly within the frame.
    fn record(&mut self, code: &str) {
        match (&mut self.frame.context, code) {
            (Context::Body { in_value }, "=") => *in_value = true,
            (Context::Body { in_value }, "\n") => *in_value = false,
            (Context::Object(items), _) => items.record(code.as_bytes(), self.place.start),
            _ => {}
        }
        match code {
            // Each of these ends a chain of operators.
            "," | "\n" | "=" | "?" | ":" | "=>" => self.frame.operators = 0,
            "+" | "-" | "*" | "/" | "%" | "<" | "<=" | ">" | ">=" | "&&" | "||" | "==" | "!=" => {
                self.frame.operators += 1;
            }
            _ => {}
        }
    }

    fn opened_by(&self, token: Token<'a>) -> Context<'a> {
        match token.text {
            "\"" => Context::Quoted,
            "{" if matches!(self.frame.context, Context::Body { in_value: false }) => Context::Body { in_value: false },
            "{" if !self.next_word_is_for() => Context::Object(ObjectItems::default()),
            text => heredoc_marker(text).map_or(Context::Brackets, |marker| Context::Heredoc { marker }),
        }
    }

    fn next_word_is_for(&self) -> bool {
        let mut ahead = Lexer::of_code(&self.file.text[self.place.end..]);
        ahead.find(|token| !token.is_comment() && !token.ends_line()).is_some_and(|token| token.is("for"))
    }

    fn open(&mut self, context: Context<'a>) {
        let enclosing_chains = self.frame.enclosing_chains + u32::from(self.frame.operators > 1);
        let inner = Frame { context, opening: self.place.clone(), operators: 0, enclosing_chains };
        self.outer_frames.push(std::mem::replace(&mut self.frame, inner));
    }

    /// A delimiter that matches nothing is left for the parser to report.
    fn close(&mut self, token: Token) {
        let Some(outer) = self.outer_frames.pop() else { return };
        let Frame { context, opening, .. } = std::mem::replace(&mut self.frame, outer);
        match context {
            Context::Object(items) if items.is_large_and_well_formed() && token.text == "}" => {
                self.masked[opening.start] = b'[';
                for &separator in &items.separators {
                    self.masked[separator] = b',';
                }
                self.masked[self.place.start] = b']';
            }
            Context::Heredoc { .. } if opening.end == self.place.start => {
                let (quotes, rest) = self.masked[opening.start..self.place.end].split_at_mut(2);
                quotes.fill(b'"');
                rest.fill(b' ');
            }
            _ => {}
        }
    }

    /// On a line of a heredoc that only starts with its marker.
    fn mask_false_marker(&mut self, text: &str, marker: &str) {
        let unindented = text.trim_start_matches(BLANKS);
        if self.file.text[..self.place.start].ends_with(LINE_ENDS) && unindented.starts_with(marker) {
            self.masked[self.place.end - unindented.len()..][..marker.len()].fill(b'.');
        }
    }

    fn error(&self, code: Code, message: &str, offset: usize) -> Diagnostic {
        Diagnostic::error(code, message).at(&self.file.span(offset..offset + 1))
    }

    fn unclosed(&self) -> Diagnostic {
        let message = match self.frame.context {
            Context::Quoted => "this string has no closing quote on its line",
            Context::Heredoc { .. } => "this heredoc has no line with only its closing marker",
            _ => "this bracket is never closed",
        };
        self.error(Code::Syntax, message, self.frame.opening.start)
    }
}

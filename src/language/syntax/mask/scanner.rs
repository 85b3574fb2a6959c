//! Walks the source once, keeping track of the brackets, strings and heredocs that are open, and rewrites the copy.

use std::ops::Range;
use std::rc::Rc;

use super::object_items::ObjectItems;
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

/// The most bytes that the parser may have to read again to find one mistake.
const MOST_BYTES_REREAD: u64 = 4 << 20;
/// Reading a byte up to this many times is quick enough not to count.
const FREE_READS: u64 = 4;

/// What a whole file holds.
pub enum Content {
    Body,
    Expression,
    Template,
}

pub fn mask(file: &Rc<SourceFile>, content: Content) -> Result<String, Diagnostic> {
    let context = match content {
        Content::Body => Context::Body { in_value: false },
        Content::Expression => Context::Brackets,
        Content::Template => Context::TemplateFile,
    };
    let text = file.text.as_bytes();
    let mut scanner = Scanner {
        file,
        text,
        masked: text.to_vec(),
        offset: 0,
        frame: Frame { context, start: 0, operators: 0, enclosing_chains: 0 },
        outer_frames: Vec::new(),
        bytes_reread: 0,
        tokens: 0,
    };
    while scanner.offset < text.len() {
        scanner.advance()?;
    }
    if !scanner.outer_frames.is_empty() {
        return Err(scanner.unclosed());
    }
    Ok(String::from_utf8_lossy(&scanner.masked).into_owned())
}

enum Context {
    /// A file or a block. After an attribute's `=`, a `{` opens an object and not a block.
    Body {
        in_value: bool,
    },
    /// `(…)`, `[…]`, `${…}`, `%{…}` or `{ for … }`, in which a line break means nothing.
    Brackets,
    Object(ObjectItems),
    Quoted,
    Heredoc {
        marker: Range<usize>,
    },
    TemplateFile,
}

/// Something that has been opened and not yet closed.
struct Frame {
    context: Context,
    start: usize,
    /// Binary operators so far in the expression that is being read.
    operators: usize,
    /// Chains of two or more operators around this frame. Each doubles the parser's work on a mistake within it.
    enclosing_chains: u32,
}

struct Scanner<'a> {
    file: &'a Rc<SourceFile>,
    text: &'a [u8],
    masked: Vec<u8>,
    offset: usize,
    frame: Frame,
    outer_frames: Vec<Frame>,
    /// What the parser would read again if there were a mistake at `offset`.
    bytes_reread: u64,
    tokens: usize,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') || !byte.is_ascii()
}

impl<'a> Scanner<'a> {
    fn advance(&mut self) -> Result<(), Diagnostic> {
        let start = self.offset;
        match self.frame.context {
            Context::Quoted | Context::Heredoc { .. } | Context::TemplateFile => self.advance_in_text()?,
            Context::Body { .. } | Context::Brackets | Context::Object(_) => self.advance_in_code()?,
        }
        self.count_rereading(self.offset - start);
        if self.bytes_reread > MOST_BYTES_REREAD || self.outer_frames.len() > limits::NESTING {
            let error = self.error(Code::LimitExceeded, "this expression is nested too deeply", start);
            return Err(error.help("move part of it into `locals`"));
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

    /// Steps over an opening delimiter of `length` bytes.
    fn open(&mut self, context: Context, length: usize) {
        let enclosing_chains = self.frame.enclosing_chains + u32::from(self.frame.operators > 1);
        let inner = Frame { context, start: self.offset, operators: 0, enclosing_chains };
        self.outer_frames.push(std::mem::replace(&mut self.frame, inner));
        self.offset += length;
    }

    /// Steps over a closing delimiter of `length` bytes. One that matches nothing is left for the parser to report.
    fn close(&mut self, length: usize) {
        if let Some(outer) = self.outer_frames.pop() {
            let closed = std::mem::replace(&mut self.frame, outer);
            if let Context::Object(items) = &closed.context
                && items.is_large_and_well_formed()
                && self.text[self.offset] == b'}'
            {
                self.mask_large_object(closed.start, items);
            }
        }
        self.offset += length;
    }

    fn mask_large_object(&mut self, start: usize, items: &ObjectItems) {
        self.masked[start] = b'[';
        for &separator in &items.separators {
            self.masked[separator] = b',';
        }
        self.masked[self.offset] = b']';
    }

    fn advance_in_text(&mut self) -> Result<(), Diagnostic> {
        match (self.rest(), &self.frame.context) {
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => self.offset += 3,
            ([b'$' | b'%', b'{', ..], _) => {
                self.tokens += 2;
                self.open(Context::Brackets, 2);
            }
            ([b'\\', b'"' | b'\\', ..], Context::Quoted) => self.offset += 2,
            ([b'"', ..], Context::Quoted) => self.close(1),
            ([b'\n', ..], Context::Quoted) => return Err(self.unclosed()),
            ([b'\n', ..], Context::Heredoc { marker }) => self.start_heredoc_line(marker.clone()),
            _ => self.offset += 1,
        }
        Ok(())
    }

    /// Steps over a line break and the indentation after it, and closes the heredoc if the line is its marker.
    fn start_heredoc_line(&mut self, marker: Range<usize>) {
        let is_first_line = self.offset == marker.end;
        self.offset = self.run_of(self.offset + 1, |byte| matches!(byte, b' ' | b'\t')).end;
        let line = &self.text[self.run_of(self.offset, |byte| byte != b'\n')];
        let marker = &self.text[marker];
        let marker_end = self.offset + marker.len();
        if line.trim_ascii_end() == marker {
            if is_first_line {
                self.mask_empty_heredoc(self.frame.start..marker_end);
            }
            self.close(marker.len());
        } else if line.starts_with(marker) {
            self.masked[self.offset..marker_end].fill(b'.');
        }
    }

    fn mask_empty_heredoc(&mut self, heredoc: Range<usize>) {
        let (quotes, rest) = self.masked[heredoc].split_at_mut(2);
        quotes.fill(b'"');
        rest.fill(b' ');
    }

    fn advance_in_code(&mut self) -> Result<(), Diagnostic> {
        if let Some(end) = self.comment_end(self.offset) {
            self.masked[self.offset..end].fill(b' ');
            self.offset = end;
            return Ok(());
        }
        match self.rest() {
            [b'/', b'*', ..] => return Err(self.error(Code::Syntax, "this comment is never closed", self.offset)),
            [b' ' | b'\t', ..] => {
                self.offset += 1;
                return self.check_token_count(self.offset - 1);
            }
            _ => {}
        }
        let token = self.next_token();
        self.tokens += 1;
        self.check_token_count(self.offset)?;
        if matches!(token, b"}" | b"]" | b")") {
            self.close(1);
            return Ok(());
        }
        match (&mut self.frame.context, token) {
            (Context::Body { in_value }, b"=") => *in_value = true,
            (Context::Body { in_value }, b"\n") => *in_value = false,
            (Context::Object(items), _) => items.record(token, self.offset),
            (Context::Brackets, b"\n") => self.masked[self.offset] = b' ',
            _ => {}
        }
        if let Some((context, length)) = self.opened_by(token) {
            self.open(context, length);
        } else {
            self.count_operator(token);
            self.offset += token.len();
        }
        Ok(())
    }

    /// A name, an operator of two characters, or else one byte.
    fn next_token(&self) -> &'a [u8] {
        let rest = self.rest();
        match rest {
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] | [b':', b':', ..] => &rest[..2],
            [b'&', b'&', ..] | [b'|', b'|', ..] => &rest[..2],
            [first, ..] if is_name_byte(*first) && !first.is_ascii_digit() && *first != b'-' => {
                &self.text[self.run_of(self.offset, is_name_byte)]
            }
            _ => &rest[..1],
        }
    }

    fn check_token_count(&self, offset: usize) -> Result<(), Diagnostic> {
        if self.tokens > limits::TOKENS {
            let message = format!("this file has over {} names, digits and marks", grouped(limits::TOKENS));
            return Err(self.error(Code::LimitExceeded, &message, offset));
        }
        Ok(())
    }

    /// What `token` opens, if anything, and the length of the opening delimiter.
    fn opened_by(&self, token: &[u8]) -> Option<(Context, usize)> {
        let context = match token {
            b"\"" => Context::Quoted,
            b"(" | b"[" => Context::Brackets,
            b"{" if matches!(self.frame.context, Context::Body { in_value: false }) => {
                Context::Body { in_value: false }
            }
            b"{" if self.next_word_is_for() => Context::Brackets,
            b"{" => Context::Object(ObjectItems::default()),
            b"<" => {
                let marker = self.heredoc_marker()?;
                let length = marker.end - self.offset;
                return Some((Context::Heredoc { marker }, length));
            }
            _ => return None,
        };
        Some((context, 1))
    }

    fn count_operator(&mut self, token: &[u8]) {
        match token {
            b"\n" if matches!(self.frame.context, Context::Brackets) => {}
            // Each of these ends a chain of operators.
            b"," | b"\n" | b"=" | b"?" | b":" | b"=>" => self.frame.operators = 0,
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'&' | b'|', ..] | b"==" | b"!=" => {
                self.frame.operators += 1;
            }
            _ => {}
        }
    }

    /// Where the comment that starts at `start` ends. `None` if there is no comment, or it is never closed.
    fn comment_end(&self, start: usize) -> Option<usize> {
        match &self.text[start..] {
            [b'#', ..] | [b'/', b'/', ..] => Some(self.run_of(start, |byte| byte != b'\n').end),
            [b'/', b'*', rest @ ..] => {
                let length = rest.windows(2).position(|pair| pair == b"*/")?;
                Some(start + "/*".len() + length + "*/".len())
            }
            _ => None,
        }
    }

    /// Looks past the `{` at `offset`, and any spaces and comments after it.
    fn next_word_is_for(&self) -> bool {
        let mut start = self.run_of(self.offset + 1, |byte| byte.is_ascii_whitespace()).end;
        while let Some(end) = self.comment_end(start) {
            start = self.run_of(end, |byte| byte.is_ascii_whitespace()).end;
        }
        &self.text[self.run_of(start, is_name_byte)] == b"for"
    }

    /// The place of `EOT`, if `<<EOT` or `<<-EOT` starts at `offset` and ends its line.
    fn heredoc_marker(&self) -> Option<Range<usize>> {
        let opening = match self.rest() {
            [b'<', b'<', b'-', ..] => "<<-",
            [b'<', b'<', ..] => "<<",
            _ => return None,
        };
        let marker = self.run_of(self.offset + opening.len(), is_name_byte);
        let ends_line = self.text.get(marker.end) == Some(&b'\n');
        if ends_line && !marker.is_empty() { Some(marker) } else { None }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.offset.min(self.text.len())..]
    }

    /// The bytes from `start` up to the first that doesn't belong.
    fn run_of(&self, start: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
        let start = start.min(self.text.len());
        let length = self.text[start..].iter().take_while(|&&byte| belongs(byte)).count();
        start..start + length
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
        self.error(Code::Syntax, message, self.frame.start)
    }
}

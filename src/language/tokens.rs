//! Cuts HCL into tokens. Together they hold every byte of the source but the blanks between them.

pub const LINE_ENDS: [char; 2] = ['\r', '\n'];
pub const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// An operator or a separator.
    Mark,
    /// `(`, `[` or `{`.
    Open,
    Close,
    /// `${` or `%{`, with its `~`.
    OpenInterpolation,
    CloseInterpolation,
    OpenQuote,
    CloseQuote,
    /// `<<EOT`, with its line break.
    OpenHeredoc,
    /// The line of the closing marker, without its line break.
    CloseHeredoc,
    /// The literal part of a string or a heredoc.
    Text,
    /// `# …` or `// …`, with its line break.
    LineComment,
    BlockComment,
    LineBreak,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl<'a> Token<'a> {
    pub const fn new(kind: Kind, text: &'a str) -> Self {
        Self { kind, text }
    }

    /// True if it is this name, mark or bracket, and not a part of a string that is spelt the same.
    pub fn is(self, code: &str) -> bool {
        matches!(self.kind, Kind::Name | Kind::Mark | Kind::Open | Kind::Close) && self.text == code
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind, Kind::LineComment | Kind::BlockComment)
    }

    pub fn ends_line(self) -> bool {
        matches!(self.kind, Kind::LineBreak | Kind::LineComment)
    }

    /// 1 if it opens a bracket or an interpolation, and -1 if it closes one.
    pub fn nesting(self) -> isize {
        match self.kind {
            Kind::Open | Kind::OpenInterpolation => 1,
            Kind::Close | Kind::CloseInterpolation => -1,
            _ => 0,
        }
    }
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    Lexer::of_code(source).collect()
}

/// True if `source` ends within brackets or a heredoc, so that the next line continues it.
pub fn is_unfinished(source: &str) -> bool {
    let mut lexer = Lexer::of_code(source);
    lexer.by_ref().for_each(drop);
    matches!(lexer.open.last(), Some(Inside::Brackets | Inside::Interpolation | Inside::Heredoc { .. }))
}

#[derive(Clone, Copy)]
enum Inside<'a> {
    Brackets,
    Interpolation,
    Quotes,
    Heredoc { marker: &'a str },
    TemplateFile,
}

pub struct Lexer<'a> {
    rest: &'a str,
    /// The innermost is last.
    open: Vec<Inside<'a>>,
    is_at_line_start: bool,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        match self.open.last() {
            _ if self.rest.is_empty() => None,
            Some(Inside::Quotes) => Some(self.read_in_quotes()),
            Some(&Inside::Heredoc { marker }) => Some(self.read_in_heredoc(marker)),
            Some(Inside::TemplateFile) => Some(self.read_in_lines()),
            Some(Inside::Brackets | Inside::Interpolation) | None => self.read_in_code(),
        }
    }
}

impl<'a> Lexer<'a> {
    pub fn of_code(source: &'a str) -> Self {
        Self { rest: source, open: Vec::new(), is_at_line_start: true }
    }

    pub fn of_template(source: &'a str) -> Self {
        Self { open: vec![Inside::TemplateFile], ..Self::of_code(source) }
    }

    /// What follows the last token.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn cut(&mut self, kind: Kind, length: usize) -> Token<'a> {
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.is_at_line_start = matches!(text.as_bytes(), [.., b'\r' | b'\n']);
        Token { kind, text }
    }

    fn enter(&mut self, inside: Inside<'a>, kind: Kind, length: usize) -> Token<'a> {
        self.open.push(inside);
        self.cut(kind, length)
    }

    fn leave(&mut self, kind: Kind, length: usize) -> Token<'a> {
        self.open.pop();
        self.cut(kind, length)
    }

    fn read_in_code(&mut self) -> Option<Token<'a>> {
        self.rest = &self.rest[self.rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
        let rest = self.rest;
        let in_interpolation = matches!(self.open.last(), Some(Inside::Interpolation));
        Some(match rest.as_bytes() {
            [] => return None,
            [b'\r', b'\n', ..] => self.cut(Kind::LineBreak, 2),
            [b'\r' | b'\n', ..] => self.cut(Kind::LineBreak, 1),
            [b'#', ..] | [b'/', b'/', ..] => self.cut(Kind::LineComment, first_line(rest).len()),
            [b'/', b'*', ..] => {
                let length = rest[2..].find("*/").map_or(rest.len(), |inside| inside + "/**/".len());
                self.cut(Kind::BlockComment, length)
            }
            [b'"', ..] => self.enter(Inside::Quotes, Kind::OpenQuote, 1),
            [b'<', b'<', ..] if let Some(marker) = heredoc_marker(rest) => {
                self.enter(Inside::Heredoc { marker }, Kind::OpenHeredoc, first_line(rest).len())
            }
            [b'~', b'}', ..] if in_interpolation => self.leave(Kind::CloseInterpolation, 2),
            [b'}', ..] if in_interpolation => self.leave(Kind::CloseInterpolation, 1),
            [b'(' | b'[' | b'{', ..] => self.enter(Inside::Brackets, Kind::Open, 1),
            [b')' | b']' | b'}', ..] => self.leave(Kind::Close, 1),
            [b'0'..=b'9', ..] => self.cut(Kind::Number, number_length(rest)),
            [first, ..] if *first != b'-' && is_in_name(*first) => self.cut(Kind::Name, name_length(rest)),
            [b'.', b'.', b'.', ..] => self.cut(Kind::Mark, 3),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => self.cut(Kind::Mark, 2),
            [first @ (b'&' | b'|' | b':'), second, ..] if first == second => self.cut(Kind::Mark, 2),
            _ => self.cut(Kind::Mark, 1),
        })
    }

    fn read_in_quotes(&mut self) -> Token<'a> {
        let bytes = self.rest.as_bytes();
        let mut length = 0;
        loop {
            match &bytes[length..] {
                [] | [b'"', ..] | [b'$' | b'%', b'{', ..] => break,
                [b'\\', b'"' | b'\\', ..] => length += 2,
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
                _ => length += 1,
            }
        }
        if length > 0 {
            self.cut(Kind::Text, length)
        } else if self.rest.starts_with('"') {
            self.leave(Kind::CloseQuote, 1)
        } else {
            self.enter_interpolation()
        }
    }

    fn read_in_heredoc(&mut self, marker: &str) -> Token<'a> {
        if self.is_at_line_start {
            let line = first_line(self.rest).trim_end_matches(LINE_ENDS);
            if line.trim_start_matches(BLANKS).trim_ascii_end() == marker {
                return self.leave(Kind::CloseHeredoc, line.len());
            }
        }
        self.read_in_lines()
    }

    /// Reads up to an interpolation, or else to the end of the line.
    fn read_in_lines(&mut self) -> Token<'a> {
        let bytes = self.rest.as_bytes();
        let mut length = 0;
        loop {
            match &bytes[length..] {
                [] | [b'$' | b'%', b'{', ..] => break,
                [b'\r' | b'\n', ..] => return self.cut(Kind::Text, first_line(self.rest).len()),
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
                _ => length += 1,
            }
        }
        if length > 0 { self.cut(Kind::Text, length) } else { self.enter_interpolation() }
    }

    fn enter_interpolation(&mut self) -> Token<'a> {
        let length = if self.rest[2..].starts_with('~') { 3 } else { 2 };
        self.enter(Inside::Interpolation, Kind::OpenInterpolation, length)
    }
}

/// With its line break, which is LF, CRLF or CR.
fn first_line(text: &str) -> &str {
    match text.find(LINE_ENDS) {
        Some(end) if text[end..].starts_with("\r\n") => &text[..end + 2],
        Some(end) => &text[..=end],
        None => text,
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') || !byte.is_ascii()
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| is_in_name(byte)).count()
}

fn number_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += match &text.as_bytes()[length..] {
            [b'0'..=b'9', ..] => 1,
            [b'.' | b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return length,
        };
    }
}

/// `EOT`, if `text` starts with a line that is `<<EOT` or `<<-EOT`.
pub fn heredoc_marker(text: &str) -> Option<&str> {
    let named = text.strip_prefix("<<-").or_else(|| text.strip_prefix("<<"))?;
    let (marker, rest) = named.split_at(name_length(named));
    if !marker.is_empty() && rest.starts_with(LINE_ENDS) { Some(marker) } else { None }
}

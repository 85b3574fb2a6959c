//! The rewrites that go beyond spaces: a label gets quotes, `"${x}"` becomes `x`, and a variable's `type` loses the
//! spellings of Terraform 0.11.

use crate::language::tokens::{Kind, Token, tokens};

const OLD_TYPES: [(&str, &str); 6] = [
    ("list", "list(any)"),
    ("map", "map(any)"),
    ("set", "set(any)"),
    (r#""string""#, "string"),
    (r#""list""#, "list(string)"),
    (r#""map""#, "map(string)"),
];

/// `file` must be the tokens of a file that parses.
pub fn modernise<'a>(file: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut rewriter = Rewriter { rest: file, blocks: Vec::new(), written: Vec::with_capacity(file.len()) };
    while let Some(&next) = rewriter.rest.first() {
        rewriter.copy(1);
        if next.kind == Kind::Name {
            rewriter.attribute_or_block(next.text);
        } else if next.is("}") {
            rewriter.blocks.pop();
        }
    }
    rewriter.written
}

struct Rewriter<'file, 'a> {
    rest: &'file [Token<'a>],
    /// The kinds of the blocks that are open.
    blocks: Vec<&'a str>,
    written: Vec<Token<'a>>,
}

impl<'file, 'a> Rewriter<'file, 'a> {
    fn take(&mut self, count: usize) -> &'file [Token<'a>] {
        self.rest.split_off(..count).unwrap_or_default()
    }

    fn copy(&mut self, count: usize) {
        let taken = self.take(count);
        self.written.extend(taken);
    }

    fn copy_comments(&mut self) {
        self.copy(self.rest.iter().take_while(|token| token.kind == Kind::BlockComment).count());
    }

    /// Goes on from the `name` that starts it.
    fn attribute_or_block(&mut self, name: &'a str) {
        self.copy_comments();
        if self.rest.first().is_some_and(|next| next.is("=")) {
            self.copy(1);
            self.copy_comments();
            self.value_of(name);
        } else {
            self.labels();
            self.blocks.push(name);
        }
    }

    fn labels(&mut self) {
        for &token in self.take(self.rest.iter().take_while(|token| !token.is("{")).count()) {
            if token.kind == Kind::Name {
                let label = Token::new(Kind::Text, token.text);
                self.written.extend([Token::new(Kind::OpenQuote, "\""), label, Token::new(Kind::CloseQuote, "\"")]);
            } else {
                self.written.push(token);
            }
        }
    }

    fn value_of(&mut self, attribute: &str) {
        let value = self.take(value_length(self.rest));
        let rewritten = if attribute == "type" && self.blocks == ["variable"] {
            modern_type(value)
        } else {
            let is_last_on_line = self.rest.first().is_some_and(|next| next.kind == Kind::LineBreak);
            without_needless_quotes(value).filter(|bare| can_stand_as_value(bare, is_last_on_line))
        };
        self.written.extend(rewritten.as_deref().unwrap_or(value));
    }
}

/// How many of the leading tokens are one attribute's value, without the comments after it.
fn value_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let mut length = 0;
    for (position, token) in tokens.iter().enumerate() {
        if depth == 0 && (token.ends_line() || token.is("}")) {
            break;
        }
        depth += token.nesting();
        if !token.is_comment() {
            length = position + 1;
        }
    }
    length
}

fn modern_type(value: &[Token]) -> Option<Vec<Token<'static>>> {
    let written: String = value.iter().map(|token| token.text).collect();
    OLD_TYPES.into_iter().find(|(old, _)| *old == written).map(|(_, modern)| tokens(modern))
}

/// What is inside a string that is one interpolation and nothing else, in parentheses if it spans lines.
fn without_needless_quotes<'a>(value: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let [quote, opening, inside @ .., closing, _] = value else { return None };
    let is_interpolated =
        quote.kind == Kind::OpenQuote && opening.text.starts_with("${") && closing.kind == Kind::CloseInterpolation;
    if !is_interpolated || has_interpolation_outside_quotes(inside) {
        return None;
    }
    let is_line_break = |token: &Token| token.kind == Kind::LineBreak;
    let start = inside.iter().position(|token| !is_line_break(token))?;
    let end = inside.iter().rposition(|token| !is_line_break(token))?;
    let bare = &inside[start..=end];
    let has_parentheses = inside[start].is("(") && inside[end].is(")");
    if has_parentheses || !bare.iter().any(is_line_break) {
        return Some(bare.to_vec());
    }
    // A heredoc's closing marker must have its line to itself.
    if inside[end].kind == Kind::CloseHeredoc {
        return None;
    }
    Some([&[Token::new(Kind::Open, "(")], bare, &[Token::new(Kind::Close, ")")]].concat())
}

fn has_interpolation_outside_quotes(tokens: &[Token]) -> bool {
    let mut open_quotes = 0;
    for token in tokens {
        match token.kind {
            Kind::OpenQuote => open_quotes += 1,
            Kind::CloseQuote => open_quotes -= 1,
            Kind::OpenInterpolation | Kind::CloseInterpolation if open_quotes == 0 => return true,
            _ => {}
        }
    }
    false
}

/// Outside brackets, the end of a line ends the attribute. So it may come only last, and only where the line ended
/// anyway. Terraform doesn't check this, and can write a file that no longer parses.
fn can_stand_as_value(value: &[Token], is_last_on_line: bool) -> bool {
    let mut depth = 0;
    for (position, token) in value.iter().enumerate() {
        depth += token.nesting();
        let needs_end_of_line = depth == 0 && (token.ends_line() || token.kind == Kind::CloseHeredoc);
        if needs_end_of_line && !(is_last_on_line && position + 1 == value.len()) {
            return false;
        }
    }
    true
}

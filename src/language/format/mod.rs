//! Formats HCL as `terraform fmt` and `tofu fmt` do.
//!
//! It works on tokens and not on the tree, so every comment, line break and spelling that is not rewritten on purpose
//! stays as it is. `idioms` makes the few rewrites, and `layout` and `spacing` choose the spaces between tokens.

mod idioms;
mod layout;
mod spacing;

use super::syntax::parse_body;
use super::tokens::{Token, tokens};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};
use crate::vocabulary::text;

/// The result is UTF-8 with no byte order mark, and keeps the file's line endings. It fails if the file doesn't parse.
pub fn format_file(bytes: &[u8], name: &str) -> Result<String, Diagnostic> {
    parse_body(&SourceFile::new(name, text::decode(bytes, name, Code::Syntax)?))?;
    let source = text::decode_keeping_line_endings(bytes);
    let rewritten = idioms::modernise(&tokens(&source));
    let mut formatted = layout::lay_out(&rewritten);
    if !reads_as(&formatted, &rewritten) {
        let message = format!("{name} can't be formatted, because taking out a space would change its meaning");
        return Err(Diagnostic::error(Code::Syntax, message).in_file(name).help("write an index as `[0]`, not `. 0`"));
    }
    // Terraform keeps the blanks after the last token.
    let trailing_blanks = source.len() - source.trim_end_matches([' ', '\t']).len();
    if !formatted.ends_with([' ', '\t']) {
        formatted += &" ".repeat(trailing_blanks);
    }
    Ok(formatted)
}

/// Indents and aligns HCL that brokerplan wrote.
pub fn lay_out(source: &str) -> String {
    layout::lay_out(&tokens(source))
}

/// Two tokens with no space between them may read as one: `1 . 5` is not `1.5`.
fn reads_as(formatted: &str, expected: &[Token]) -> bool {
    tokens(formatted).iter().map(|token| token.text).eq(expected.iter().map(|token| token.text))
}

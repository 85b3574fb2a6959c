//! Keeps users' text from being read as Markdown, HTML, a mention or a link.

use crate::render::plain;
use crate::words::clipped;

/// Breaks up a mention, an issue number or a URL, which a backslash doesn't.
const ZERO_WIDTH_SPACE: &str = "&#8203;";
const LONGEST_NAME: usize = 300;

pub fn text(text: &str) -> String {
    let mut escaped = String::new();
    let text = plain(text);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let joins_a_word = characters.peek().is_some_and(|next| !next.is_whitespace());
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '|' => escaped.extend(['\\', character]),
            '@' | '#' | ':' | '!' if joins_a_word => escaped += &format!("{character}{ZERO_WIDTH_SPACE}"),
            '.' if escaped.ends_with("www") => escaped += &format!("{ZERO_WIDTH_SPACE}."),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A run of backticks that `text` doesn't hold.
pub fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

pub fn code(text: &str) -> String {
    let text = clipped(&plain(text), LONGEST_NAME);
    let (ticks, pad) = (backticks(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A sentence of ours, in which backticks mark code.
pub fn sentence(sentence: &str) -> String {
    let sentence = clipped(sentence, 1_000);
    let parts: Vec<&str> = sentence.split('`').collect();
    let inner = &parts[1.min(parts.len() - 1)..parts.len() - 1];
    if parts.len().is_multiple_of(2) || inner.iter().any(|part| part.is_empty()) {
        return text(&sentence);
    }
    parts.iter().enumerate().map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_our_own_code_spans_survives() {
        assert_eq!(sentence("`vcpu` <b> @team *x*"), "`vcpu` &lt;b&gt; @&#8203;team \\*x\\*");
        assert_eq!(sentence("one ` tick"), "one \\` tick");
        assert_eq!(code("a`b\n"), "`` a`b\\n ``");
    }
}

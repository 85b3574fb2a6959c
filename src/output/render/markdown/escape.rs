//! Keeps users' text from being read as Markdown, HTML, a mention or a link.

use crate::output::render::document::{Cell, Fragment};
use crate::output::render::escape::plain;
use crate::vocabulary::phrases::{clipped, examples};

/// Breaks up a mention, an issue number or a URL, which a backslash doesn't.
const ZERO_WIDTH_SPACE: &str = "&#8203;";
const LONGEST_NAME: usize = 300;

/// With its names written by `code`.
pub fn inline(cell: &Cell, code: fn(&str) -> String) -> String {
    let write = |fragment: &Fragment| match fragment {
        Fragment::Words(_) | Fragment::Bar(_) => text(&fragment.text()),
        Fragment::Name(name) => code(name),
        Fragment::Examples(names, most) => examples(names.iter().map(|name| code(name)), *most),
        Fragment::Sentence(words) => sentence(words, code),
    };
    cell.fragments.iter().map(write).collect()
}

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

/// A run of at least `least` backticks that is longer than any run in `text`.
pub fn backticks(text: &str, least: usize) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

pub fn code(text: &str) -> String {
    let text = clipped(&plain(text), LONGEST_NAME);
    let ticks = backticks(&text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// In a table, a `|` ends the cell even inside code.
pub fn code_in_table(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// A sentence of ours, in which backticks mark code.
pub fn sentence(sentence: &str, code: fn(&str) -> String) -> String {
    let sentence = clipped(sentence, 1_000);
    let parts: Vec<&str> = sentence.split('`').collect();
    let has_unpaired_backtick = parts.len().is_multiple_of(2);
    if has_unpaired_backtick || sentence.contains("``") {
        return text(&sentence);
    }
    parts.iter().enumerate().map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_our_own_code_spans_survives() {
        assert_eq!(sentence("`vcpu` <b> @team *x*", code), "`vcpu` &lt;b&gt; @&#8203;team \\*x\\*");
        assert_eq!(sentence("one ` tick", code), "one \\` tick");
        assert_eq!(code("a`b\n"), "`` a`b\\n ``");
    }
}

//! Numbers, lists and quoted values, as messages write them.

use std::fmt::Display;

/// `12345.5` as `12,345.5`.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// `1 broker`, `2 brokers`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `a`, `a and b`, or `a, b and c`, with `conjunction` before the last.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<T> = items.into_iter().collect();
    match items.pop() {
        None => String::new(),
        Some(only) if items.is_empty() => only.to_string(),
        Some(last) => format!("{} {conjunction} {last}", joined(items, ", ")),
    }
}

/// `a, b, c and 97 more`.
pub fn examples<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = joined(items.by_ref().take(most), ", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {} more", grouped(rest)),
    }
}

/// At most `most` characters of `text`, with an ellipsis where it was cut.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's value as a message quotes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clipped(text, 120))
}

pub fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// `text` with each `${` and `%{` escaped, so that HCL takes it as it is.
pub fn without_templates(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// `text` as a string of HCL that means exactly that. What is not `is_plain` is written as its number.
pub fn hcl_string(text: &str, is_plain: impl Fn(char) -> bool) -> String {
    let mut quoted = String::from('"');
    for character in without_templates(text).chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if is_plain(character) && !character.is_control() => quoted.push(character),
            ..='\u{ffff}' => quoted += &format!("\\u{:04x}", u32::from(character)),
            _ => quoted += &format!("\\U{:08x}", u32::from(character)),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_thousands() {
        assert_eq!(["999", "1000", "-123456.7891", "-100"].map(grouped), ["999", "1,000", "-123,456.7891", "-100"]);
    }

    #[test]
    fn counts_what_it_leaves_out() {
        assert_eq!(examples(1..=2, 2), "1, 2");
        assert_eq!(examples(1..=1002, 2), "1, 2 and 1,000 more");
    }

    #[test]
    fn a_list_reads_as_a_sentence_has_it() {
        assert_eq!([0, 1, 2, 3].map(|last| listed(1..=last, "or")), ["", "1", "1 or 2", "1, 2 or 3"]);
    }
}

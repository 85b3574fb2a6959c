//! The ways to damage a file. Each gives `None` if the text has nothing of the kind to damage.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

use super::readers::Reader;

/// No whole file has it, so it shows where damaged text has gone.
pub const MARK: &str = "qq";

const NUMBERS: [&str; 12] =
    ["0", "1", "2", "-1", "0.5", "1e-9", "40", "2147483647", "4294967295", "18446744073709551615", "7e28", "1e400"];
const TOKENS: [&str; 16] =
    ["", "null", "true", "[]", "{}", "\"\"", "\"é\"", "é", "\"", "${", "<<E\n", "/*", "\n", ",", "[", "\0"];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex("([0-9]+)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| regex("[A-Za-z]([A-Za-z_]+)"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r#"("[^"\n]*"|[\w.]+|\S)"#));
/// A scalar after a name, in JSON, YAML or HCL.
static VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:: |":|= )("[^"\n\\]*"|[\w.'-]+)[,}\n]"#));
/// What follows the start of a field's name.
static REST_OF_NAME: LazyLock<Regex> = LazyLock::new(|| regex(r#"^([^"\n]*":|[\w.-]*(::\w+)?(:\s| *=))"#));

fn places(pattern: &Regex, text: &str) -> Vec<Range<usize>> {
    pattern.captures_iter(text).map(|found| found.get(1).unwrap().range()).collect()
}

/// The places that are on no line with a reference.
fn plain_places(reader: &Reader, pattern: &Regex, text: &str) -> Vec<Range<usize>> {
    let line_at = |at: usize| text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap();
    let mut places = places(pattern, text);
    places.retain(|place| !reader.references.iter().any(|word| line_at(place.start).contains(word)));
    places
}

fn replaced(text: &str, place: Range<usize>, new: &str) -> String {
    format!("{}{new}{}", &text[..place.start], &text[place.end..])
}

pub fn cut(_: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    // Most cuts that can pass for a whole file are at the end of a line.
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let end = if random.bool() { random.choice(line_ends)? } else { random.usize(..text.len()) };
    Some(text[..text.floor_char_boundary(end)].to_owned())
}

/// As a terminal does it.
pub fn wrap(_: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    let longest = text.lines().map(|line| line.chars().count()).max()?;
    let width = random.usize(longest.min(200) / 3..longest.min(200));
    Some(regex(&format!("(.{{{width}}})")).replace_all(text, "$1\n").into_owned())
}

pub fn change_digit(_: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    let number = random.choice(places(&NUMBER, text))?;
    let at = random.usize(number);
    Some(replaced(text, at..at + 1, &random.digit(10).to_string()))
}

/// Puts [`MARK`] into a word, or in the place of a value.
pub fn garble(reader: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    if let Some(value) = random.choice(plain_places(reader, &VALUE, text)).filter(|_| random.bool()) {
        let new = if random.bool() { format!("\"{MARK}\"") } else { format!("[\"{MARK}\"]") };
        return Some(replaced(text, value, &new));
    }
    let mut words = plain_places(reader, &WORD, text);
    words.retain(|word| reader.knows_every_name || !REST_OF_NAME.is_match(&text[word.start..]));
    let at = random.choice(words)?.start;
    Some(replaced(text, at..at, MARK))
}

pub fn nullify(reader: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    Some(replaced(text, random.choice(plain_places(reader, &VALUE, text))?, "null"))
}

/// Up to three tokens give way to extreme numbers, stray marks or other tokens of the file.
pub fn scramble(_: &Reader, text: &str, random: &mut Rng) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..random.u8(1..=3) {
        let (pattern, new) = match random.u8(..4) {
            0 => (&TOKEN, random.choice(TOKENS)?),
            1 => (&TOKEN, &text[random.choice(places(&TOKEN, &text))?]),
            _ => (&NUMBER, random.choice(NUMBERS)?),
        };
        text = replaced(&text, random.choice(places(pattern, &text))?, new);
    }
    Some(text)
}

//! Rows, cells and numbers, as spreadsheets save them.

mod error;
mod table;

pub use error::FileError;
pub use table::{Row, Table};

/// Those of a heading, in lowercase.
pub fn words(heading: &str) -> Vec<String> {
    let lowercase = heading.to_lowercase();
    lowercase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// `records (thousands/s)`, `produce x1000` or `rate ('000)`.
pub fn names_a_multiple(heading: &str) -> bool {
    const MULTIPLES: [&str; 6] = ["thousand", "million", "000", "1000", "x1000", "1e3"];
    words(heading).iter().any(|word| MULTIPLES.contains(&word.trim_end_matches('s')))
}

/// For a cell such as `40.000` or `40,000`, which fits both formats. Unless it is ambiguous, the point is the decimal mark.
pub fn is_ambiguous(cell: &str, separator: u8) -> bool {
    match separator {
        b',' => false,
        // Spreadsheets use semicolons in the countries that have a decimal comma.
        b';' => true,
        _ => cell.contains(','),
    }
}

pub fn with_decimal_point(text: &str) -> Option<f64> {
    number(text, '.', ',')
}

pub fn with_decimal_comma(text: &str) -> Option<f64> {
    number(text, ',', '.')
}

fn number(text: &str, decimal_mark: char, thousands_mark: char) -> Option<f64> {
    let plain = match text.split_once(decimal_mark) {
        Some((whole, fraction)) => format!("{}.{fraction}", without_grouping(whole, thousands_mark)?),
        None => without_grouping(text, thousands_mark)?,
    };
    let number: f64 = plain.parse().ok()?;
    number.is_finite().then_some(number)
}

/// `None` if the separators don't divide the digits into thousands.
fn without_grouping(whole: &str, thousands_mark: char) -> Option<String> {
    let groups: Vec<&str> = whole.split([thousands_mark, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let (first, rest) = groups.split_first()?;
    let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let is_valid = rest.is_empty() || (starts_well && rest.iter().all(|group| group.len() == 3));
    is_valid.then(|| groups.concat())
}

//! Rows, cells and numbers, as spreadsheets save them.

/// The comma is tried last, because a file with another separator may have commas in its numbers.
pub const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// How far down the file the table may start.
pub const MAX_TITLE_ROWS: usize = 100;

/// Each line with its number, except comments, blank rows, and rules such as Markdown's `|---|--:|`.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| {
        let is_comment = line.trim_start().starts_with('#');
        !is_comment && line.contains(|c: char| !c.is_whitespace() && !",;|\"-:".contains(c))
    })
}

pub fn split(line: &str, separator: u8) -> Vec<String> {
    if !line.contains('"') {
        return line.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .buffer_capacity(line.len())
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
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

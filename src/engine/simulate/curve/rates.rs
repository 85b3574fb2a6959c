//! Rates as spreadsheets write them: with a decimal point or a decimal comma, and perhaps with thousands separators.

use super::column::{Cell, Format, first_disagreement, read_in_each_format};
use crate::vocabulary::cells::FileError;
use crate::vocabulary::cells::{is_ambiguous, with_decimal_comma, with_decimal_point};

const FORMATS: [Format; 2] = [with_decimal_point, with_decimal_comma];
pub const MAX_RECORDS_PER_SECOND: f64 = 1e10;
const HELP: &str = "write records a second as a plain number, such as 40000 or 0.5";

pub fn is_number(text: &str) -> bool {
    FORMATS.iter().any(|format| format(text).is_some())
}

/// `separator` is the one between the file's cells. It hints at which decimal mark the file uses.
pub fn read(column: &[Cell], separator: u8) -> Result<Vec<f64>, FileError> {
    let mut readings = read_in_each_format(column, &FORMATS).map_err(unreadable)?;
    if let Some(position) = first_disagreement(&readings)
        && is_ambiguous(&column[position].text, separator)
    {
        return Err(column[position].error("could be thousands or a fraction", HELP));
    }
    let rates = readings.swap_remove(0);
    for (rate, cell) in rates.iter().zip(column) {
        if !(0.0..=MAX_RECORDS_PER_SECOND).contains(rate) {
            return Err(cell.error("is not a rate from 0 to 10,000,000,000", HELP));
        }
    }
    Ok(rates)
}

fn unreadable(cell: &Cell) -> FileError {
    if cell.text.is_empty() {
        let help = "write 0 for no traffic, or remove the row to keep the rate before it";
        return FileError::in_row(cell.row, "the rate is missing", help);
    }
    cell.error("is not a number, or is written unlike the others", HELP)
}

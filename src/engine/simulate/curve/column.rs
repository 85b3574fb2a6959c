//! Reads a column whose format isn't known.
//!
//! Every format that the column might have is tried on all of its cells. The column is ambiguous if two formats fit
//! every cell and give different values.

use crate::vocabulary::cells::FileError;
use crate::vocabulary::phrases::quoted;

pub struct Cell {
    /// The number of its line in the file, from 1.
    pub row: usize,
    pub text: String,
}

impl Cell {
    /// `problem` continues a sentence that starts with the cell's text.
    pub fn error(&self, problem: &str, help: &str) -> FileError {
        FileError::in_row(self.row, format!("{} {problem}", quoted(&self.text)), help)
    }
}

/// One way of reading a cell.
pub type Format = fn(&str) -> Option<f64>;

/// The column's values in each format that fits all of it, which is at least one. Otherwise, the error is the cell that
/// stopped the format that got furthest.
pub fn read_in_each_format<'a>(column: &'a [Cell], formats: &[Format]) -> Result<Vec<Vec<f64>>, &'a Cell> {
    let mut readings: Vec<Vec<f64>> =
        formats.iter().map(|format| column.iter().map_while(|cell| format(&cell.text)).collect()).collect();
    let furthest = readings.iter().map(Vec::len).max().unwrap_or(0);
    if let Some(unreadable) = column.get(furthest) {
        return Err(unreadable);
    }
    readings.retain(|values| values.len() == column.len());
    Ok(readings)
}

/// The position of a cell that has different values in two readings of its column.
pub fn first_disagreement<T: PartialEq>(readings: &[Vec<T>]) -> Option<usize> {
    let (first, others) = readings.split_first()?;
    others.iter().find_map(|other| other.iter().zip(first).position(|(a, b)| a != b))
}

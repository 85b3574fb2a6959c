//! Parts a table that is too wide into several, one under another, so that no row is broken.

use unicode_width::UnicodeWidthStr;

use crate::output::render::document::{Cell, Item, Line, Table};

/// A column of signs doesn't tell rows apart.
const WIDEST_SIGN: usize = 3;

/// Each starts with the columns that say what a row is about. `None` if the table fits, or has no headings to repeat.
pub fn split(table: &Table, room: usize) -> Option<Vec<Table>> {
    if table.columns.iter().all(|column| column.is_obvious) {
        return None;
    }
    let widths: Vec<usize> = (0..table.columns.len()).map(|column| width(table, column)).collect();
    let keys = widths.iter().position(|&width| width > WIDEST_SIGN)? + 1;
    let fits = |columns: &[usize]| {
        let with_gutter = |width: usize| width + width.min(2);
        columns.iter().map(|&column| with_gutter(widths[column])).sum::<usize>() <= room + 2
    };
    let mut bands: Vec<Vec<usize>> = vec![(0..keys).collect()];
    for column in (keys..widths.len()).filter(|&column| widths[column] > 0) {
        let alone: Vec<usize> = (0..keys).chain([column]).collect();
        let band = bands.last_mut()?;
        band.push(column);
        // A sentence that is too long for any line wraps where it is.
        if !fits(band) && fits(&alone) {
            band.pop();
            bands.push(alone);
        }
    }
    let last = bands.len().checked_sub(1).filter(|&last| last > 0)?;
    Some(bands.iter().enumerate().map(|(number, columns)| band(table, columns, keys, number == last)).collect())
}

fn width(table: &Table, column: usize) -> usize {
    let heading = Some(&table.columns[column]).filter(|column| !column.is_obvious).map(|column| &column.heading);
    let cells = table.items.iter().filter_map(|item| item.cells.get(column));
    cells.chain(heading).map(|cell| cell.text().width()).max().unwrap_or(0)
}

fn band(table: &Table, columns: &[usize], keys: usize, is_last: bool) -> Table {
    let picked =
        |cells: &[Cell]| -> Line { columns.iter().map(|&it| cells.get(it).cloned().unwrap_or_default()).collect() };
    let says_something = |cells: &Line| cells[keys..].iter().any(|cell| !cell.text().is_empty());
    let items = table.items.iter().map(|item| Item { cells: picked(&item.cells), ..item.clone() });
    Table {
        columns: columns.iter().map(|&column| table.columns[column].clone()).collect(),
        items: items.filter(|item| says_something(&item.cells)).collect(),
        footer: table.footer.iter().map(|line| picked(line)).filter(|line| is_last || says_something(line)).collect(),
        rest: table.rest.clone().filter(|_| is_last),
    }
}

//! Tables and lists. A long one shows its first rows, and the rest at a click that needs no script.

use maud::{Markup, html};

use super::inline::{cell, line, untoned};
use crate::output::render::document::{Cell, Column, Field, Item, Line, Listing, Table};
use crate::output::render::escape::plain;
use crate::vocabulary::phrases::{capitalized, counted, grouped};

const ROWS_AT_FIRST: usize = 15;
/// A browser takes seconds to lay out thousands of rows, and next to no time over hidden ones.
const LISTED_AT_FIRST: usize = 25;

pub fn table(table: &Table) -> Markup {
    let Table { columns, items, footer, rest } = table;
    if table.is_empty() {
        return Markup::default();
    }
    let rows = items.iter().map(|item| row(columns, item)).collect();
    html! {
        div.table.list[columns.is_empty()] {
            (folded(ROWS_AT_FIRST, rows, |body| html! {
                @if !columns.is_empty() { (headings(columns)) }
                (body)
                @if !footer.is_empty() { tfoot { @for it in footer { tr { (cells(columns, it)) } } } }
            }))
            @if let Some(rest) = rest { p.small { "… " (untoned(rest)) } }
        }
    }
}

/// `listing.js` adds the sorting, and reveals the filter.
pub fn listing(Listing { noun, columns, rows }: &Listing) -> Markup {
    if rows.is_empty() {
        return Markup::default();
    }
    let field = |(column, field): (&Column, &Field)| {
        html! { td.n[column.has_figures] data-amount=[field.amount] { (cell(&field.cell)) } }
    };
    let written = rows.iter().map(|row| html! { tr { @for it in columns.iter().zip(row) { (field(it)) } } }).collect();
    html! {
        div.table.listing {
            search hidden {
                input type="search" placeholder={ "Filter " (counted(rows.len(), noun)) } aria-label={ "Filter by " (noun) };
                output {}
            }
            (folded(LISTED_AT_FIRST, written, |body| html! { (headings(columns)) (body) }))
            button.more type="button" hidden { "Show more" }
        }
    }
}

/// A table whose rows after the first `most` are hidden until a box is ticked. `parts` adds its head and foot.
pub fn folded(most: usize, rows: Vec<Markup>, parts: impl Fn(Markup) -> Markup) -> Markup {
    let (first, rest) = rows.split_at(rows.len().min(most));
    let body = html! {
        tbody { @for row in first { (row) } }
        @if !rest.is_empty() { tbody.rest { @for row in rest { (row) } } }
    };
    html! {
        div.scroll { table { (parts(body)) } }
        @if !rest.is_empty() { label.fold { input type="checkbox"; (grouped(rest.len())) " more" } }
    }
}

fn headings(columns: &[Column]) -> Markup {
    html! { thead { tr { @for column in columns { th.n[column.has_figures] { (heading(column)) } } } } }
}

/// With a capital, unless it has its own, as `vCPU` does.
fn heading(column: &Column) -> String {
    let text = plain(&column.heading.text()).into_owned();
    if text.chars().nth(1).is_some_and(char::is_uppercase) { text } else { capitalized(&text) }
}

fn row(columns: &[Column], item: &Item) -> Markup {
    html! {
        tr { (cells(columns, &item.cells)) }
        @if !item.diff.is_empty() { tr { td colspan=(item.cells.len()) { (preformatted(&item.diff)) } } }
    }
}

fn cells(columns: &[Column], cells: &[Cell]) -> Markup {
    let has_figures = |position: usize| columns.get(position).is_some_and(|column| column.has_figures);
    html! { @for (position, it) in cells.iter().enumerate() { td.n[has_figures(position)] { (cell(it)) } } }
}

pub fn preformatted(lines: &[Line]) -> Markup {
    html! { pre { @for it in lines { span { (line(it)) } "\n" } } }
}

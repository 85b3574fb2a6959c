//! Tables, and lists, which are tables with no headings.

use super::cell::{Cell, Line, Tone};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Table {
    /// A list has none: each of its items is a term, and what there is to say about it.
    pub columns: Vec<Column>,
    pub items: Vec<Item>,
    /// Rows that sum up, such as a total. They are shown even if some of the items don't fit.
    pub footer: Vec<Line>,
    /// Counts what has no item, such as `and 3 more`.
    pub rest: Option<Cell>,
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item = impl Into<Column>>,
        items: impl IntoIterator<Item = impl Into<Item>>,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::list(items) }
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Item>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn with_rest(self, rest: Option<impl Into<Cell>>) -> Self {
        Self { rest: rest.map(Into::into), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.footer.is_empty()
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Column {
    pub heading: Cell,
    pub has_figures: bool,
    /// The cells speak for themselves, so a terminal leaves the heading out.
    pub is_obvious: bool,
}

impl Column {
    pub fn strong(heading: &str) -> Self {
        Self { heading: Tone::Strong.of(heading), ..heading.into() }
    }

    pub fn figures(heading: &str) -> Self {
        Self { has_figures: true, ..heading.into() }
    }

    pub fn obvious(column: impl Into<Self>) -> Self {
        Self { is_obvious: true, ..column.into() }
    }
}

impl From<&str> for Column {
    fn from(heading: &str) -> Self {
        Self { heading: Tone::Faint.of(heading), ..Self::default() }
    }
}

/// A row of a table or a list. It is shown whole or left out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Item {
    pub cells: Line,
    /// How many things it stands for.
    pub count: usize,
    /// What follows its first cell in a list, where the cells run on as one sentence.
    pub joint: &'static str,
    /// Lines that stand under it on a card.
    pub diff: Vec<Line>,
}

impl From<Line> for Item {
    fn from(cells: Line) -> Self {
        Self { cells, count: 1, joint: ": ", diff: Vec::new() }
    }
}

//! What only a page can show.

use rust_decimal::Decimal;

use super::cell::Cell;
use super::table::Column;
use crate::engine::plan::Sides;
use crate::engine::report::Point;
use crate::model::Action;
use crate::vocabulary::units::Day;

pub enum Visual {
    KeyFigures(Vec<KeyFigure>),
    Chart(Chart),
    Zones(Zones),
    Listing(Listing),
}

/// One of the few figures that a reader takes away.
pub struct KeyFigure {
    pub label: &'static str,
    pub figure: Cell,
    pub remark: Cell,
}

/// The past and the forecast of something whose limit is at 1.
pub struct Chart {
    /// What the chart comes to, which is also all that a screen reader gets.
    pub caption: Cell,
    pub history: Vec<Point>,
    pub ahead: Vec<Point>,
    /// What happens at the limit.
    pub limit: String,
    pub reached: Option<Day>,
}

pub struct Zones {
    /// What each of a broker's gauges measures.
    pub measures: Vec<&'static str>,
    pub zones: Vec<Zone>,
}

pub struct Zone {
    pub name: String,
    pub brokers: Vec<Broker>,
}

pub struct Broker {
    pub name: String,
    /// Set if it comes or goes.
    pub action: Option<Action>,
    pub gauges: Vec<Gauge>,
}

/// How much of something is used. In each share, 1 is all of it.
pub struct Gauge {
    pub reading: Cell,
    /// It has a `before` only in a comparison, and neither side if the capacity isn't known.
    pub share: Sides<Decimal>,
    /// The share from which a plan warns.
    pub limit: Option<Decimal>,
}

/// A table of any length, which a reader can sort and filter.
pub struct Listing {
    /// What a row is, such as `topic`.
    pub noun: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Field>>,
}

pub struct Field {
    pub cell: Cell,
    /// What a column of figures is sorted by. Without one, the row comes last.
    pub amount: Option<f64>,
}

impl Field {
    pub fn text(cell: impl Into<Cell>) -> Self {
        Self { cell: cell.into(), amount: None }
    }

    pub fn figure(amount: Option<f64>, write: impl Fn(f64) -> String) -> Self {
        Self { cell: amount.map(write).unwrap_or_default().into(), amount }
    }
}

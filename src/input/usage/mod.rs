//! Measured usage: from exports of metrics to a few figures for each topic, queue and function.
//!
//! `readers` turn each file into an `Export` of series. `record` finds each series' cluster (`clusters`), adds up the
//! brokers (`timeline`), reduces them to `figures` and a `history`, and puts those among the earlier ones (`update`).
//! `queries` are what `refresh` asks for, and `load` picks out the series for a replay.

mod clusters;
mod figures;
mod history;
mod load;
pub mod queries;
mod readers;
mod record;
mod series;
mod timeline;
mod update;

pub use clusters::Known;
pub use load::{Arrivals, Load};
pub use record::{Recording, record};
pub use series::Export;

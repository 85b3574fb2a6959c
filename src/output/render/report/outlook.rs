//! What the page shows of the forecasts.

use crate::engine::report::{Forecast, Headroom, Report};
use crate::output::render::document::{Cell, Chart, Column, Fragment, KeyFigure, Node, Section, Table, Tone, Visual};
use crate::output::render::forecast::{self, date, in_days, urgency, when};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{capitalized, grouped};

/// A resource that is forecast to reach a limit.
pub struct Ending<'a> {
    address: &'a Address,
    days: u32,
    forecast: &'a Forecast,
}

impl<'a> Ending<'a> {
    /// The soonest come first.
    pub fn all_in(report: &'a Report) -> Vec<Self> {
        let of = |it: &'a Headroom| {
            Some(Self { address: &it.address, days: it.days_left?, forecast: it.forecast.as_ref()? })
        };
        let mut endings: Vec<Self> = report.headroom.iter().filter_map(of).collect();
        endings.order_by_key(|ending| ending.days);
        endings
    }

    pub fn tone(&self) -> Tone {
        urgency(self.days)
    }

    pub fn sentence(&self) -> Cell {
        let what = format!(": {} {}.", self.forecast.detail, when(self.forecast, self.days));
        Cell::from("First to run out is ").then(Fragment::Name(self.address.to_string())).then(Fragment::Words(what))
    }

    pub fn key_figure(&self) -> KeyFigure {
        let (figure, remark) = match self.forecast.from.filter(|_| self.days > 0) {
            Some(from) => {
                (format!("~{}", date(from.plus(self.days as i32), Some(from))), format!(", {}", in_days(self.days)))
            }
            None => (capitalized(&in_days(self.days)), String::new()),
        };
        let remark = Cell::name(self.address).then(Fragment::Words(remark));
        KeyFigure { label: "First limit reached", figure: self.tone().of(figure), remark }
    }
}

/// The terminal's section, with a table in place of its sentences.
pub fn section(report: &Report, endings: &[Ending]) -> Section<'static> {
    let section = forecast::section(&report.headroom, 0);
    if endings.is_empty() {
        return section;
    }
    let row = |it: &Ending| {
        let what = format!("{} {}", it.forecast.detail, when(it.forecast, it.days));
        let days = if it.days == 0 { "none".to_owned() } else { format!("~{}", grouped(it.days)) };
        vec![Cell::name(it.address), it.tone().of(days), what.into()]
    };
    let table = Table::new(["resource".into(), Column::figures("days left"), "then".into()], endings.iter().map(row));
    Section { nodes: vec![Node::Table(table)], ..section }
}

pub fn chart(headroom: &Headroom) -> Option<Node<'static>> {
    let forecast = headroom.forecast.as_ref()?;
    let caption = match headroom.days_left {
        Some(days) => urgency(days).of(format!("{} {}.", capitalized(&forecast.detail), when(forecast, days))),
        None => Tone::Plain.of(format!("It is not forecast to reach its nearest limit, where {}.", forecast.detail)),
    };
    let reached =
        forecast.from.zip(headroom.days_left.filter(|&days| days > 0)).map(|(from, days)| from.plus(days as i32));
    let chart = Chart {
        caption,
        limit: forecast.detail.clone(),
        history: forecast.history.clone(),
        ahead: forecast.ahead.clone(),
        reached,
    };
    Some(Node::Visual(Visual::Chart(chart)))
}

//! A box for each zone, with gauges for each of its brokers.

use maud::{Markup, html};

use super::inline::{cell, class, length};
use super::tables::folded;
use crate::model::Action;
use crate::output::render::document::{Broker, Cell, Gauge, Zone, Zones};
use crate::output::render::escape::plain;
use crate::vocabulary::phrases::counted;

const BROKERS_AT_FIRST: usize = 8;

pub fn zones(Zones { measures, zones }: &Zones) -> Markup {
    html! { @if !zones.is_empty() { div.zones { @for it in zones { (zone(it, measures)) } } } }
}

fn zone(Zone { name, brokers }: &Zone, measures: &[&str]) -> Markup {
    let staying = brokers.iter().filter(|broker| broker.action != Some(Action::Destroy)).count();
    html! {
        div.zone.table {
            header { h4 { "Zone " (plain(name)) } span.faint { (counted(staying, "broker")) } }
            (folded(BROKERS_AT_FIRST, brokers.iter().map(broker).collect(), |body| html! {
                thead { tr { th { "Broker" } @for measure in measures { th { (measure) } } } }
                (body)
            }))
        }
    }
}

fn broker(Broker { name, action, gauges }: &Broker) -> Markup {
    html! {
        tr {
            td { (name) @if let Some(action) = action { " " (cell(&Cell::sign(*action))) } }
            @for it in gauges { td { (gauge(it)) } }
        }
    }
}

/// What was used before is a thin bar above what is used after.
fn gauge(Gauge { reading, share, limit }: &Gauge) -> Markup {
    html! {
        (cell(reading))
        @if share.latest().is_some() {
            svg.gauge.(class(reading.tone).unwrap_or_default()) aria-hidden="true" {
                @if let Some(before) = share.before { rect.before width=(length(before)) height="3" {} }
                rect.track y="5" width="100%" height="8" {}
                @if let Some(after) = share.after { rect.used y="5" width=(length(after)) height="8" {} }
                @if let Some(limit) = limit { rect.mark x=(length(*limit)) y="3" width="1.5" height="12" {} }
            }
        }
    }
}

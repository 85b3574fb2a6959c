//! What an import or a refresh measured.

use std::cmp::Reverse;

use rust_decimal::Decimal;

use crate::output::render::document::{Line, Node, Section, Table, Tone};
use crate::output::render::figures::first_few;
use crate::store::usage::{Figures, FunctionEntry, TrafficEntry, UsageFile};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, grouped, joined};
use crate::vocabulary::units::{Duration, Rate};

const MOST_LISTED: usize = 15;

pub fn nodes(measured: &UsageFile, verbose: bool) -> Vec<Node<'static>> {
    let most = if verbose { usize::MAX } else { MOST_LISTED };
    let topics = measured.topics.iter().map(|(cluster, topics)| (cluster.as_str(), busiest_first(topics)));
    let functions = measured.functions.iter().map(function_line).collect();
    let lists = topics.chain([("queues", busiest_first(&measured.queues)), ("functions", functions)]);
    let mut nodes = vec![Node::Gap, Node::paragraph(Tone::Strong.of(headline(measured)))];
    for (title, lines) in lists {
        let (lines, rest) = first_few(lines, most);
        let section = Section::new(title.into(), Node::Table(Table::list(lines).with_rest(rest)));
        nodes.push(Node::Section(section).indented(2));
    }
    nodes.push(Node::Gap);
    nodes
}

pub fn headline(measured: &UsageFile) -> String {
    let topics = || measured.topics.values().flatten();
    let counts =
        [(topics().count(), "topic"), (measured.queues.len(), "queue"), (measured.functions.len(), "function")];
    let counts =
        joined(counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)), ", ");
    if counts.is_empty() {
        return "Nothing was measured.".to_owned();
    }
    let of_traffic = topics().chain(&measured.queues).map(|entry| entry.period);
    let periods: Vec<_> = of_traffic.chain(measured.functions.iter().map(|entry| entry.period)).flatten().collect();
    let from = periods.iter().map(|period| period.from).min();
    let to = periods.iter().map(|period| period.to).max();
    match from.zip(to) {
        Some((from, to)) => format!("Measured {counts}, from {from} to {to}."),
        None => format!("Measured {counts}."),
    }
}

fn busiest_first(entries: &[TrafficEntry]) -> Vec<Line> {
    let mut entries: Vec<&TrafficEntry> = entries.iter().collect();
    entries.order_by_key(|entry| Reverse(entry.produce.map(|produce| produce.peak)));
    entries.into_iter().map(traffic_line).collect()
}

fn traffic_line(entry: &TrafficEntry) -> Line {
    let mut parts = Vec::new();
    if let Some(produce) = entry.produce {
        parts.push(format!("in {}", peak_and_mean(produce, rate)));
    } else if let Some(records) = entry.records_per_second {
        parts.push(format!("in {}", peak_and_mean(records, |count| format!("{}/s", counted(count, "record")))));
    }
    if let Some(consume) = entry.consume {
        parts.push(format!("out {}", rate(consume.peak)));
    }
    if let Some(size) = entry.record_size {
        parts.push(format!("records of {size}"));
    }
    if let Some((partition, share)) = entry.hot_partitions.iter().max_by_key(|&(_, share)| share) {
        parts.push(format!("partition {partition} takes {}%", (share * Decimal::ONE_HUNDRED).round_dp(1).normalize()));
    }
    vec![entry.name.as_str().into(), parts.join("; ").into()]
}

fn function_line(entry: &FunctionEntry) -> Line {
    vec![entry.name.as_str().into(), peak_and_mean(entry.duration, milliseconds).into()]
}

fn peak_and_mean<T: PartialEq>(Figures { peak, mean }: Figures<T>, show: fn(T) -> String) -> String {
    if peak == mean { show(peak) } else { format!("{} at peak, {} mean", show(peak), show(mean)) }
}

/// A quiet topic would round to 0 MB/s, and look idle.
fn rate(rate: Rate) -> String {
    if (1..10_000).contains(&rate.get()) { format!("{} B/s", grouped(rate.get())) } else { rate.rounded() }
}

fn milliseconds(duration: Duration) -> String {
    format!("{} ms", grouped(duration.in_micros() as f64 / 1e3))
}

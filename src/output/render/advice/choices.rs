//! What may save money but takes a person to decide, with a section for each kind.

use rust_decimal::Decimal;

use super::effect_on_cost;
use crate::engine::advise::{Choice, ChoiceKind};
use crate::output::render::document::{Cell, Node, Section, Table, Tone};
use crate::output::render::figures::about_money;
use crate::output::render::folding::gathered;
use crate::vocabulary::phrases::{examples, grouped};

const MOST_ROWS: usize = 10;

pub fn sections(choices: &[Choice], verbose: bool) -> Vec<Node<'static>> {
    gathered(choices, |choice| choice.kind).iter().map(|alike| Node::Section(section(alike, verbose))).collect()
}

/// `alike` are of one kind, with the largest saving first.
fn section(alike: &[&Choice], verbose: bool) -> Section<'static> {
    let Some(first) = alike.first() else { return Section::default() };
    let (title, what_to_weigh) = words(first.kind);
    let (most_rows, most_named) = if verbose { (usize::MAX, usize::MAX) } else { (MOST_ROWS, 2) };
    let (shown, rest) = alike.split_at(alike.len().min(most_rows));
    let row = |choice: &&Choice| {
        let amount = choice.monthly_saving.map(|monthly| amount(choice.kind, monthly)).unwrap_or_default();
        vec![examples(&choice.addresses, most_named).into(), amount, choice.reason.as_str().into()]
    };
    let rest = (!rest.is_empty()).then(|| format!("and {} more; --verbose lists them", grouped(rest.len())));
    let table = Node::Table(Table::list(shown.iter().map(row)).with_rest(rest));
    let mut section = Section::titled(title, table);
    section.nodes.push(Node::paragraph(Tone::Faint.of(what_to_weigh)));
    section
}

fn amount(kind: ChoiceKind, monthly: Decimal) -> Cell {
    match kind {
        ChoiceKind::IdleTopic | ChoiceKind::UnreadTopic => format!("takes {} a month", about_money(monthly)).into(),
        _ if monthly < Decimal::ZERO => format!("costs {} more a month", about_money(-monthly)).into(),
        ChoiceKind::OnDemand | ChoiceKind::ExpressBrokers | ChoiceKind::StandardBrokers => {
            effect_on_cost(monthly, "a month")
        }
    }
}

fn words(kind: ChoiceKind) -> (&'static str, &'static str) {
    match kind {
        ChoiceKind::IdleTopic => (
            "Topics that nobody uses",
            "Ask the owner before you delete one: a monthly job can be silent for longer than was measured.",
        ),
        ChoiceKind::UnreadTopic => (
            "Topics that nobody reads",
            "Stop the producer or shorten the retention, unless the records are kept for a replay.",
        ),
        ChoiceKind::OnDemand => (
            "Idle pollers that could be on-demand",
            "On-demand pollers are free, but follow a spike more slowly; `simulate` shows by how much. For Kafka in a VPC \
             they need PrivateLink endpoints or a NAT gateway, which aren't priced here.",
        ),
        ChoiceKind::ExpressBrokers => (
            "The same traffic on Express brokers",
            "Express needs three zones and three replicas, and the move is a staged upgrade or a new cluster.",
        ),
        ChoiceKind::StandardBrokers => (
            "The same traffic on Standard brokers",
            "The move is to a new cluster, whose disks you would have to watch.",
        ),
    }
}

//! What a plan does that cannot be undone.

use crate::engine::consequences::{Irreversible, Loss};
use crate::engine::plan::Plan;
use crate::model::Kind;
use crate::output::render::document::{Cell, Fragment, Frame, Item, Node, Section, Table, Tone};
use crate::vocabulary::phrases::counted;

const TITLE: &str = "Cannot be undone";
/// If more resources than this suffer the same kind of loss, they share a line, which names only this many.
const MOST_NAMED: usize = 5;

pub fn section(plan: &Plan, verbose: bool) -> Section<'static> {
    Section::new(Tone::Danger.of(TITLE), Node::Table(Table::list(lines(plan, verbose).map(item))))
}

/// The [`section`] in a box, which is at its most alarming only if data is lost.
pub fn alert(plan: &Plan, verbose: bool) -> Section<'static> {
    let title = if plan.irreversible.iter().any(loses_data) {
        Tone::Danger.of("Data is lost. This cannot be undone")
    } else {
        Tone::Warning.of(TITLE)
    };
    Section { title, frame: Frame::Alert, ..section(plan, verbose) }
}

/// Lists every resource that loses data, if the [`section`] names only a few of them.
pub fn by_name(plan: &Plan, verbose: bool) -> Section<'static> {
    let abridged = lines(plan, verbose).filter(|losses| losses.len() > MOST_NAMED).flatten();
    let names = abridged.filter(|loss| loses_data(loss)).map(|loss| vec![Cell::name(&loss.address)]);
    Section::titled("What loses data, by name", Node::Table(Table::list(names)))
}

fn loses_data(loss: &Irreversible) -> bool {
    loss.kind <= Loss::OffsetsLost
}

/// For each line, one loss or many that are alike.
fn lines(plan: &Plan, verbose: bool) -> impl Iterator<Item = &[Irreversible]> {
    let kinds = plan.irreversible.chunk_by(|a, b| a.kind == b.kind);
    kinds.flat_map(move |alike| alike.chunks(if verbose || alike.len() <= MOST_NAMED { 1 } else { alike.len() }))
}

fn item(losses: &[Irreversible]) -> Item {
    if let [only] = losses {
        return vec![Tone::Strong.of(Cell::name(&only.address)), Cell::sentence(&only.message)].into();
    }
    let (kind, consequence) = match losses.first().map_or(Loss::RecordsLost, |first| first.kind) {
        Loss::ClusterDestroyed => (Kind::Cluster, "destroyed, with everything on them"),
        Loss::RecordsLost => (Kind::Topic, "all their records are lost"),
        Loss::RecordsDeleted => (Kind::Topic, "they keep less, so records are deleted"),
        Loss::OffsetsLost => (Kind::Esm, "their consumer offsets are lost"),
        Loss::BrokersAdded => (Kind::Cluster, "brokers are added, and are never removed"),
        Loss::DisksGrown => (Kind::Cluster, "disks grow, and never shrink"),
        Loss::KafkaUpgraded => (Kind::Cluster, "Kafka is upgraded, and MSK never goes back"),
        Loss::TieringEnabled => (Kind::Cluster, "tiered storage is turned on, and can't be turned off"),
        Loss::T3Left => (Kind::Cluster, "they leave t3 brokers, and can't go back"),
        Loss::PartitionsAdded => (Kind::Topic, "partitions never decrease, and keys will map to other partitions"),
    };
    let addresses = Fragment::Examples(losses.iter().map(|loss| loss.address.to_string()).collect(), MOST_NAMED);
    let count = Tone::Strong.of(counted(losses.len(), kind.noun()));
    let cells = vec![count, Cell::from(format!("{consequence}: ")).then(addresses)];
    Item { count: losses.len(), joint: ", ", ..cells.into() }
}

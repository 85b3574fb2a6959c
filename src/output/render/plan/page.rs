//! A plan as a page.

use rust_decimal::prelude::ToPrimitive;

use super::{cost, heading, losses, pending, steps, summary};
use crate::engine::plan::{ChangeReport, ClusterSnapshot, Plan, Sides, TopicSnapshot};
use crate::model::Action;
use crate::output::render::behind::FallingBehind;
use crate::output::render::document::{Cell, Column, Field, Frame, KeyFigure, Listing, Node, Section, Tone, Visual};
use crate::output::render::entries::cards;
use crate::output::render::figures::{about_money, difference, participle, roughly, transition};
use crate::output::render::folding::Findings;
use crate::output::render::html::Page;
use crate::output::render::{forecast, zones};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{counted, examples, grouped};

/// Cards are merged where topics change alike, so more topics than this get a listing too.
const MOST_UNLISTED: usize = 3;

/// `state` is the state's path from the repository's root.
pub fn html(plan: &Plan, state: &str, next_steps: &[String], verbose: bool) -> String {
    let pending = pending::section(plan, true);
    let plan = &*plan.without_pending();
    let mut document = heading::for_a_page(plan);
    if plan.was_worked_out() {
        document.push(Node::Visual(Visual::KeyFigures(key_figures(plan))));
        document.push(Node::Phrases(summary::effects(plan).iter().map(Cell::from).collect()));
    }
    let sections = [
        heading::accepted(plan).framed(Frame::Alert),
        losses::alert(plan, true),
        Section::titled("Findings", Node::Findings(Findings::of(&plan.diagnostics, verbose))),
        forecast::shifts(&plan.limit_shifts, true),
        FallingBehind::of(plan).section(true),
        brokers(plan),
        Section::titled("Changes", Node::Cards(cards(plan, verbose))),
        Section::titled("Topics that change", Node::Visual(Visual::Listing(topics(plan)))),
        pending,
        steps::section(plan, verbose),
        cost::section(plan, verbose),
        cost::by_owner(&plan.cost),
        Section::titled("What this rests on", Node::caveats(&plan.caveats)),
    ];
    document.extend(sections.map(Node::Section));
    let next_steps = next_steps.iter().map(|sentence| Node::paragraph(Cell::sentence(sentence))).collect();
    document.push(Node::Section(Section::titled("What comes next", Node::Indented(0, next_steps))));
    Page { title: "Kafka change plan", state }.write(&document)
}

fn key_figures(plan: &Plan) -> Vec<KeyFigure> {
    let changes = KeyFigure {
        label: "Changes",
        figure: counted(plan.changes.len(), "resource").into(),
        remark: summary::actions(plan).unwrap_or_default().into(),
    };
    let errors = plan.diagnostics.iter().filter(|finding| finding.is_error()).count();
    let warnings = plan.new_findings(Severity::Warning);
    let (figure, remark) = match (errors, warnings) {
        (0, 0) => ("None".into(), "no error and no new warning".to_owned()),
        (0, _) => (Tone::Warning.of(counted(warnings, "warning")), "and no error".to_owned()),
        (_, 0) => (Tone::Danger.of(counted(errors, "error")), "and no new warning".to_owned()),
        _ => (Tone::Danger.of(counted(errors, "error")), format!("and {}", counted(warnings, "new warning"))),
    };
    let mut figures = vec![changes, KeyFigure { label: "Findings", figure, remark: remark.into() }];
    let monthly = plan.cost.monthly();
    if let Some(after) = monthly.after
        && !(after.is_zero() && difference(&monthly).is_zero())
    {
        let remark = summary::cost_change(plan).unwrap_or_else(|| "no change".to_owned());
        figures.push(KeyFigure { label: "Bill per month", figure: about_money(after).into(), remark: remark.into() });
    }
    figures
}

/// Each cluster whose brokers come, go, or carry something else.
fn brokers(plan: &Plan) -> Section<'static> {
    let actions = plan.actions();
    let mut cards = Vec::new();
    for (address, cluster) in &plan.clusters {
        let action = actions.get(address).map(|change| change.action);
        if action == Some(Action::Forget) || cluster.changes_ownership(action) {
            continue;
        }
        let mut sides = cluster.sides();
        if action == Some(Action::Replace) {
            // It keeps none of its brokers, so there is nothing to compare with.
            sides.before = None;
        }
        let shown = sides.map(|side: &&ClusterSnapshot| Some((&side.brokers, side.disk_gib_per_broker)));
        if shown.differ() && shown.latest().is_some_and(|(brokers, _)| !brokers.is_empty()) {
            cards.push(zones::card(address, &sides, Vec::new()));
        }
    }
    if cards.is_empty() {
        return Section::default();
    }
    let key = Node::SmallPrint(vec!["A thin bar is before the change.".into(), zones::KEY.into()]);
    Section { title: "Brokers, before and after".into(), nodes: vec![Node::Cards(cards), key], ..Section::default() }
}

fn topics(plan: &Plan) -> Listing {
    let changed = plan.changes.iter().filter_map(|change| topic_row(change, plan.topics.get(&change.address)?));
    let rows: Vec<Vec<Field>> = changed.collect();
    let mut columns = Vec::from(["topic", "action", "cluster", "what changes"].map(Column::from));
    columns.extend(["partitions", "copies", "peak MB/s"].map(Column::figures));
    Listing { noun: "topic", columns, rows: if rows.len() > MOST_UNLISTED { rows } else { Vec::new() } }
}

fn topic_row(change: &ChangeReport, topic: &Sides<TopicSnapshot>) -> Option<Vec<Field>> {
    let latest = topic.latest()?;
    let count = |of: fn(&TopicSnapshot) -> Option<u32>| Field {
        cell: transition(&topic.map(|side| of(side).map(grouped))).into(),
        amount: of(latest).map(f64::from),
    };
    let written = Field {
        cell: transition(&topic.map(|side| side.produce_mb_s.map(roughly))).into(),
        amount: latest.produce_mb_s.and_then(|rate| rate.to_f64()),
    };
    let is_edit = matches!(change.action, Action::Update | Action::Replace);
    let edited = change.attributes.iter().filter(|_| is_edit).map(|attribute| &attribute.name);
    Some(vec![
        Field::text(Cell::name(&latest.name)),
        Field::text(Tone::Like(change.action).of(participle(change.action))),
        Field::text(Cell::name(&latest.cluster)),
        Field::text(examples(edited, 2)),
        count(|side| side.partitions),
        count(|side| side.replication_factor),
        written,
    ])
}

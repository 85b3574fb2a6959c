//! Which of a plan's figures are estimates, and why.

use super::{ClusterReport, Plan};
use crate::address::Address;
use crate::model::{Caveats, ClusterKind};
use crate::words::examples;

pub fn gather(plan: &Plan, others: [&Caveats; 2]) -> Caveats {
    let mut caveats = Caveats::default();
    for other in others {
        caveats.assumed.extend(other.assumed.iter().cloned());
        caveats.not_checked.extend(other.not_checked.iter().cloned());
    }
    let actions = plan.actions();
    let mut assume = |what: &str, test: &dyn Fn(&Address, &ClusterReport) -> bool| {
        let clusters = examples(
            plan.clusters.iter().filter(|(address, report)| test(address, report)).map(|(address, _)| address),
            3,
        );
        caveats.assumed.extend((!clusters.is_empty()).then(|| format!("{what}: {clusters}.")));
    };
    let is_shown =
        |address: &Address, report: &ClusterReport| actions.contains_key(address) || !report.moves.is_empty();
    let is_automatic = |report: &ClusterReport| report.moves.iter().any(|it| it.automatic);

    assume("The broker count is the least for the vCPU, and is higher if the cluster was ever larger", &|_, report| {
        report.after.as_ref().is_some_and(|after| after.broker_count_estimated)
    });
    assume("Broker ids and zones follow the service's usual pattern", &|address, report| {
        is_shown(address, report) && report.after.iter().flat_map(|after| &after.brokers).any(|broker| broker.estimated)
    });
    assume("The service picks the moves; shown are the fewest that even out the brokers", &|_, report| {
        is_automatic(report)
    });
    assume(
        "Kafka picks where new partitions go; they are taken to be spread evenly until they are imported",
        &|address, report| {
            let is_estimated =
                report.moves_estimated || report.after.as_ref().is_some_and(|after| after.layout_estimated);
            is_shown(address, report) && is_estimated && !is_automatic(report)
        },
    );
    assume("Bytes copied are from imported sizes, or else from traffic at full retention", &|_, report| {
        report.bytes_moved.is_some_and(|bytes| bytes > 0)
    });
    assume("Load is by Google's sizing formula, from the declared traffic", &|_, report| {
        let load = report.sides().map(|side| side.load_mb_s);
        load.after.is_some()
            && (load.differ() || report.before != report.after)
            && report.sides().latest().is_some_and(|side| side.kind != ClusterKind::External)
    });
    if plan.cost.totals(|totals| totals.epu_monthly_max).differ()
        || plan.cost.totals(|totals| totals.epu_monthly).differ()
    {
        caveats.assumed.insert(
            "EPUs are a lower bound, from each mapping's minimum or its traffic: AWS publishes no formula.".into(),
        );
    }
    if plan
        .esms
        .values()
        .any(|esm| esm.differ() && esm.after.as_ref().is_some_and(|after| after.pollers_needed.is_some()))
    {
        caveats.assumed.insert(
            "Pollers needed and capacity are inferred from AWS's figures for one poller, with full batches.".into(),
        );
    }
    caveats
}

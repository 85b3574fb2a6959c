//! Prices each MSK cluster's traffic on the other kind of broker: Express for Standard, and Standard for Express.
//!
//! Express has dearer brokers and charges for what is written, but stores one copy and has no disks to size.

use rust_decimal::Decimal;

use super::report::{Choice, ChoiceKind};
use crate::engine::sizing::Rehearsal;
use crate::engine::sizing::msk::Search;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::msk;
use crate::knowledge::placement::TopicToPlace;
use crate::knowledge::pricing::{Prices, cluster_cost};
use crate::model::{Cluster, History, Index, Msk, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::phrases::grouped;

/// `index` has the sizes that are advised, so that neither kind is priced at a size that doesn't fit.
pub fn choices<'a>(index: &Index<'a>, history: &History<'a>, prices: Prices, caveats: &mut Caveats) -> Vec<Choice> {
    let mut choices = Vec::new();
    let mut with_unpriced_topics = Vec::new();
    for (address, cluster) in &index.estate.clusters {
        let Some(choice) = compare(index, history, address, cluster, prices) else { continue };
        choices.push(choice);
        if index.topics_on(address).iter().any(|(address, topic)| index.traffic_of(address, topic).is_none()) {
            with_unpriced_topics.push(address);
        }
    }
    caveats.assumed.add("Topics without known traffic add nothing to the price of Express", with_unpriced_topics);
    choices
}

fn compare<'a>(
    index: &Index<'a>,
    history: &History<'a>,
    address: &Address,
    cluster: &'a Cluster,
    prices: Prices,
) -> Option<Choice> {
    let Service::Msk(present) = &cluster.spec.service else { return None };
    let mut rehearsal = Rehearsal::new(index, history, address, cluster);
    rehearsal.load()?;
    let monthly_cost = |settings: &Msk, rehearsal: &Rehearsal| {
        let spec = rehearsal.spec_with(Service::Msk(settings.clone()));
        Some(cluster_cost(&spec, settings.brokers, PlacedTopic::all_on(index, address), prices)?.monthly())
    };
    let present_cost = monthly_cost(present, &rehearsal)?;

    // The other kind is as a new cluster would be, with every replica placed afresh.
    rehearsal.earlier = None;
    rehearsal.topics = rehearsal.topics.iter().map(|&topic| TopicToPlace { recorded: None, ..topic }).collect();
    let asked = Msk {
        instance_type: if present.is_express() { "kafka.m7g.large" } else { "express.m7g.large" }.into(),
        brokers: msk::EXPRESS_ZONES,
        disk_per_broker: None,
        provisioned_throughput: None,
        tiered_storage: None,
        kafka_version: None,
        zones: None,
        subnets: None,
        ..present.clone()
    };
    let search = Search { rehearsal, asked: &asked, prices };
    let other = search.cheapest()?.settings;
    let other_cost = monthly_cost(&other, &search.rehearsal)?;
    Some(Choice {
        kind: if present.is_express() { ChoiceKind::StandardBrokers } else { ChoiceKind::ExpressBrokers },
        addresses: vec![address.clone()],
        monthly_saving: Some((present_cost - other_cost).round_dp(2).normalize()),
        reason: format!("{}, against {}.", describe(&other, other_cost), describe(present, present_cost)),
    })
}

/// `~$1,200 for 3 kafka.m7g.large with 500 GiB each`
fn describe(settings: &Msk, monthly: Decimal) -> String {
    let disks = settings.disk_per_broker.map(|disk| format!(" with {} GiB each", grouped(disk.whole_gib())));
    format!(
        "~${} for {} {}{}",
        grouped(monthly.round()),
        settings.brokers,
        settings.instance_type,
        disks.unwrap_or_default()
    )
}

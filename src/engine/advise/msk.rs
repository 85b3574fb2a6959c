//! Suggests the instance type, brokers and disks of MSK clusters.

use rust_decimal::Decimal;

use super::report::{Advice, AdviceKind, as_sentences};
use crate::engine::consequences;
use crate::engine::consequences::Loss;
use crate::engine::sizing::Rehearsal;
use crate::engine::sizing::msk::{Candidate, Search};
use crate::knowledge::capacity::services::msk;
use crate::knowledge::pricing::Prices;
use crate::model::{History, Index, Msk, Price, Service, TopicSpec};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::estimates::about_size;
use crate::vocabulary::diagnostic::{Caveats, Suggestion, declared_or_measured};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, grouped, joined};
use crate::vocabulary::units::Bytes;

pub fn advise<'a>(index: &Index<'a>, history: &History<'a>, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut advice = Vec::new();
    let mut without_traffic = Vec::new();
    let mut of_unlisted_type = Vec::new();
    let mut too_small_at_any_size = Vec::new();
    for (address, cluster) in &index.estate.clusters {
        let Service::Msk(asked) = &cluster.spec.service else { continue };
        let rehearsal = Rehearsal::new(index, history, address, cluster);
        if rehearsal.topics.iter().all(|topic| topic.traffic.is_none()) {
            without_traffic.push(address);
            continue;
        }
        if msk::instance_type_of(asked).is_none() {
            of_unlisted_type.push(address);
            continue;
        }
        let search = Search { rehearsal, asked, prices };
        match search.cheapest() {
            Some(best) => advice.extend(advice_for(&search, address, &best)),
            None => too_small_at_any_size.push(address),
        }
    }
    caveats.not_checked.add(
        message!("The size on MSK, without {} on any topic", declared_or_measured(Attr::Traffic)),
        without_traffic,
    );
    caveats.not_checked.add("The size, for an instance type that brokerplan doesn't list", of_unlisted_type);
    let what = "The size, since none is enough; rebalance, keep less data on the brokers, or split the cluster";
    caveats.not_checked.add(what, too_small_at_any_size);
    advice
}

/// `None` if the cluster has that size already.
fn advice_for(search: &Search, address: &Address, best: &Candidate) -> Option<Advice> {
    let settings = &best.settings;
    let mut suggestion = Suggestion::default();
    if settings.instance_type != search.asked.instance_type {
        suggestion.instance_type = Some(settings.instance_type.to_string());
    }
    if settings.brokers != search.asked.brokers {
        suggestion.brokers = Some(settings.brokers);
    }
    // A disk that isn't declared may be large enough, so that alone is no reason for advice.
    if suggestion == Suggestion::default() && search.asked.disk_per_broker.is_none() {
        return None;
    }
    if settings.disk_per_broker != search.asked.disk_per_broker {
        suggestion.disk_gib = settings.disk_per_broker.map(Bytes::whole_gib);
    }
    if suggestion == Suggestion::default() {
        return None;
    }
    let saving = search.monthly_cost(search.asked) - best.monthly_cost;
    let advice = Advice::new(AdviceKind::ClusterSize, [address], suggestion, saving, explain(search, best));
    Some(Advice { irreversible: what_stays(search, settings), ..advice })
}

fn explain(search: &Search, Candidate { settings, figures, .. }: &Candidate) -> String {
    let size = format!("{} of {}", counted(settings.brokers, "broker"), settings.instance_type);
    let mut sentences = vec![format!("The cheapest size that can lose a zone is {size}.")];
    if let Some((_, usually)) = figures.busiest()
        && let Some((_, without_a_zone)) = figures.hardest_zone_to_lose()
    {
        sentences.push(format!(
            "The busiest broker is then ~{:.0}% busy, and ~{:.0}% with a zone down.",
            usually * 100.0,
            without_a_zone * 100.0
        ));
    }
    if let Some((_, disk)) = figures.fullest() {
        let data = about_size(disk.most());
        let threshold = msk::DISK_THRESHOLD_PERCENT;
        sentences.push(format!("The fullest must hold {data} within {threshold}% of its disk."));
        if search.asked.disk_per_broker.is_none() {
            sentences.push("No disk is declared, so all of the new one counts as a cost.".to_owned());
        }
    }
    let is_declared = |spec: &TopicSpec| !spec.name.known().is_some_and(|name| name.starts_with("__"));
    let without_traffic =
        search.rehearsal.topics.iter().filter(|topic| topic.traffic.is_none() && is_declared(topic.spec)).count();
    if without_traffic > 0 {
        sentences.push(format!("This leaves out {} without known traffic.", counted(without_traffic, "topic")));
    }
    joined(sentences, " ")
}

fn what_stays(search: &Search, settings: &Msk) -> Option<String> {
    let Search { rehearsal, asked, prices } = search;
    let (present, advised) = (&rehearsal.cluster.spec, &search.spec_with(settings));
    let mut lasting =
        consequences::of_update((present, &rehearsal.fleet(present)), (advised, &rehearsal.fleet(advised)));
    if let Some((_, growth)) = lasting.iter_mut().find(|(loss, _)| *loss == Loss::DisksGrown)
        && let Some((old, new)) = asked.disk_per_broker.zip(settings.disk_per_broker)
    {
        let added_gib = (new.in_gib() - old.in_gib()) * Decimal::from(asked.brokers.min(settings.brokers));
        let monthly = (added_gib * prices.get(Price::MskStorageGibMonth)).round();
        *growth += &format!(", for ~${} a month more than now", grouped(monthly));
    }
    as_sentences(lasting)
}

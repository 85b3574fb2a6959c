//! An MSK cluster's name, zones, brokers and version. Each setting that MSK refuses is an error.

use super::resource::ClusterRef;
use super::review::Review;
use super::wording::describe_range;
use crate::knowledge::capacity::services::msk;
use crate::model::{Msk, Service, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, joined, listed, quoted};

pub fn check(review: &mut Review) {
    let mut of_unlisted_type = Vec::new();
    for cluster in review.clusters() {
        let Service::Msk(service) = &cluster.spec.service else { continue };
        check_name(review, cluster);
        check_zone_count(review, cluster, service);
        check_brokers_per_zone(review, cluster, service);
        check_kafka_version(review, cluster, service);
        if msk::instance_type_of(service).is_none() {
            of_unlisted_type.push(cluster.address);
        }
    }
    review.not_checked("The limits of an instance type that brokerplan doesn't list", of_unlisted_type);
}

fn check_name(review: &mut Review, cluster: ClusterRef) {
    let Some(name) = cluster.spec.name.known() else { return };
    let is_valid = (1..=msk::MAX_NAME_LENGTH).contains(&name.len())
        && !name.starts_with('-')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    if !is_valid {
        review
            .invalid(cluster, Attr::Name, message!("MSK will refuse the name {}", quoted(name)))
            .help("use up to 64 letters, digits and hyphens, with no hyphen first");
    }
}

fn check_zone_count(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    let zones = service.zone_count();
    let setting = if service.zones.is_some() { Attr::Zones } else { Attr::Subnets };
    if !msk::ZONES.contains(&zones) {
        let message = message!(
            "MSK will refuse {}, since a cluster spans {}",
            counted(zones, "zone"),
            describe_range(&msk::ZONES)
        );
        review.invalid(cluster, setting, message).service_limit();
    } else if service.is_express() && zones != msk::EXPRESS_ZONES {
        review
            .invalid(
                cluster,
                setting,
                message!("MSK will refuse Express brokers in {zones} zones, since they need {}", msk::EXPRESS_ZONES),
            )
            .service_limit();
    } else if let Some(subnets) = &service.subnets
        && subnets.len() != zones as usize
    {
        let message = message!(
            "MSK takes one subnet in each zone, but there are {zones} zones and {}",
            counted(subnets.len(), "subnet")
        );
        review.invalid(cluster, Attr::Subnets, message);
    }
}

fn check_brokers_per_zone(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    let zones = service.zone_count();
    let brokers = service.brokers;
    if brokers > 0 && brokers.is_multiple_of(zones) {
        return;
    }
    let message = message!(
        "MSK will refuse {}, since it keeps the same number in each of the {zones} zones",
        counted(brokers, "broker")
    );
    let suggestion = Suggestion { brokers: brokers.max(1).checked_next_multiple_of(zones), ..Suggestion::default() };
    review.error(cluster, Attr::Brokers, Code::BrokersPerZone, message).key(brokers).suggest(suggestion);
}

fn check_kafka_version(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    let Some(written) = service.kafka_version.as_ref().and_then(Text::known) else { return };
    let Some(version) = service.version() else {
        let message = message!("MSK will refuse {}, which is not a version of Kafka", quoted(written));
        review.invalid(cluster, Attr::KafkaVersion, message).help("write one of MSK's versions, such as \"3.9.x\"");
        return;
    };
    let series = joined(version.numbers().iter().take(2), ".");
    let names = if version.is_before(&msk::NAMES_SERIES_SINCE) {
        let of_series = msk::OLDER_VERSIONS.into_iter().filter(|name| name.starts_with(&format!("{series}.")));
        of_series.map(str::to_owned).collect()
    } else if version.numbers().len() > 1 {
        vec![format!("{series}.x"), format!("{series}.x.kraft")]
    } else {
        Vec::new()
    };
    if names.iter().any(|name| name == written) {
        return;
    }
    // From Kafka 4 on there is no ZooKeeper.
    let advised = names.iter().filter(|name| version.is_before(&[4]) || name.ends_with(".kraft"));
    let help = match listed(advised.map(|name| quoted(name)), "or") {
        none if none.is_empty() => "`aws kafka list-kafka-versions` lists those that it has".to_owned(),
        names => format!("write {names}"),
    };
    review
        .invalid(cluster, Attr::KafkaVersion, message!("MSK has no version called {}", quoted(written)))
        .help(help)
        .service_limit();
}

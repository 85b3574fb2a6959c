//! An MSK cluster.

use super::review::{Review, Subject, span};
use crate::capacity::services::msk;
use crate::diagnostic::{Code, Suggestion};
use crate::model::{Msk, withheld};
use crate::words::{counted, joined, quoted};

pub fn check(review: &mut Review) {
    let mut unlisted = Vec::new();
    for (address, cluster) in &review.estate.clusters {
        let (Some(service), subject) = (cluster.spec.msk(), Subject::from((address, cluster))) else { continue };
        check_name(review, subject, &cluster.spec.name);
        check_zones(review, subject, service);
        check_storage(review, subject, service);
        if let Some(earlier) = review.earlier_cluster(address).and_then(|earlier| earlier.spec.msk()) {
            check_update(review, subject, earlier, service);
        }
        unlisted.extend(msk::instance_type(&service.instance_type).is_none().then_some(address));
    }
    review.not_checked("The limits of an instance type that brokerplan doesn't list", unlisted);
}

fn check_name(review: &mut Review, subject: Subject, name: &str) {
    let is_a_name = (1..=msk::MAX_NAME_LENGTH).contains(&name.len())
        && !name.starts_with('-')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    if !is_a_name && withheld::known(name).is_some() {
        review
            .invalid(subject, "name", format!("MSK doesn't take the name {}", quoted(name)))
            .help("use up to 64 letters, digits and -");
    }
}

fn check_zones(review: &mut Review, subject: Subject, service: &Msk) {
    let (zones, setting) = (service.zone_count(), if service.zones.is_some() { "zones" } else { "subnets" });
    if !msk::ZONES.contains(&zones) {
        review
            .invalid(
                subject,
                setting,
                format!("there are {}, and MSK takes {}", counted(zones, "zone"), span(&msk::ZONES)),
            )
            .limit();
    } else if service.is_express() && zones != msk::EXPRESS_ZONES {
        review.invalid(subject, setting, format!("Express brokers need {} zones", msk::EXPRESS_ZONES)).limit();
    } else if service.subnets.as_ref().is_some_and(|subnets| subnets.len() != zones as usize) {
        review.invalid(subject, "subnets", format!("MSK takes one subnet in each of the {zones} zones"));
    }
    if service.brokers == 0 || !service.brokers.is_multiple_of(zones) {
        let message = format!("{} can't be shared equally among {zones} zones", counted(service.brokers, "broker"));
        let suggestion =
            Suggestion { brokers: service.brokers.max(1).checked_next_multiple_of(zones), ..Suggestion::default() };
        review.error(subject, "brokers", Code::BrokersPerZone, message).detail(service.brokers).suggest(suggestion);
    }
}

fn check_storage(review: &mut Review, subject: Subject, service: &Msk) {
    review.check_range(subject, "disk_per_broker", service.disk_per_broker, &msk::DISK);
    if service.is_express() && service.disk_per_broker.is_some() {
        review.invalid(subject, "disk_per_broker", "Express brokers have no disk to size");
    }
    if let Some(version) =
        service.kafka_version.as_deref().and_then(withheld::known).filter(|_| service.version().is_none())
    {
        review.invalid(
            subject,
            "kafka_version",
            format!("{} is not a Kafka version, such as \"3.9.x\"", quoted(version)),
        );
    }
}

fn check_update(review: &mut Review, subject: Subject, before: &Msk, after: &Msk) {
    if let Some((old, new)) = before.disk_per_broker.zip(after.disk_per_broker).filter(|(old, new)| new < old) {
        review
            .error(
                subject,
                "disk_per_broker",
                Code::DiskShrinks,
                format!("disks never shrink: they are {old}, and this asks for {new}"),
            )
            .help("or leave `disk_per_broker` out, to keep whatever is recorded")
            .suggest(Suggestion { disk_gib: Some(old.whole_gib()), ..Suggestion::default() });
    }
    if after.brokers < before.brokers {
        let too_old = after.version().is_some_and(|version| version.is_before(&msk::REMOVES_BROKERS_SINCE));
        if after.is_t3() {
            review.error(subject, "brokers", Code::UnsupportedChange, "MSK removes no brokers from a t3 cluster");
        } else if too_old {
            let message = format!("MSK removes no brokers before Kafka {}", joined(msk::REMOVES_BROKERS_SINCE, "."));
            review.error(subject, "brokers", Code::UnsupportedChange, message);
        } else if after.version().is_none() {
            review.not_checked(
                "Whether Kafka is new enough to remove brokers, without `kafka_version`",
                [subject.address],
            );
        }
    }
    if after.is_t3() && !before.is_t3() {
        review.error(subject, "instance_type", Code::UnsupportedChange, "MSK moves no cluster to t3 brokers");
    } else if after.is_express() != before.is_express() {
        review
            .warning(
                subject,
                "instance_type",
                Code::UnsupportedChange,
                "MSK may refuse a change between Standard and Express brokers",
            )
            .help("create a second cluster, and replicate the topics to it");
    }
}

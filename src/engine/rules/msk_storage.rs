//! The storage of an MSK cluster: how its disks grow, provisioned throughput, and tiering.

use super::resource::ClusterRef;
use super::review::Review;
use super::wording::exact_size;
use crate::knowledge::capacity::services::msk;
use crate::model::{Msk, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{grouped, joined};

pub fn check(review: &mut Review) {
    for cluster in review.clusters() {
        let Service::Msk(service) = &cluster.spec.service else { continue };
        check_disk_size(review, cluster, service);
        check_provisioned_throughput(review, cluster, service);
        check_tiered_storage(review, cluster, service);
        if let Some(earlier) = review.earlier_cluster(cluster.address)
            && let Service::Msk(earlier) = &earlier.spec.service
        {
            check_disk_does_not_shrink(review, cluster, earlier, service);
            check_disk_grows_enough(review, cluster, earlier, service);
            check_tiers_stay(review, cluster, earlier, service);
        }
    }
}

fn report_storage_on_express(review: &mut Review, cluster: ClusterRef, setting: Attr) {
    let message = message!("MSK will refuse {}, since Express brokers manage their own storage", setting);
    review.invalid(cluster, setting, message).help("remove it");
}

fn check_disk_size(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    const SETTING: Attr = Attr::DiskPerBroker;
    let Some(disk) = service.disk_per_broker else { return };
    if service.is_express() {
        report_storage_on_express(review, cluster, SETTING);
    } else if !msk::DISK.contains(&disk) {
        let message = message!(
            "MSK will refuse a disk of {}, since it takes {} to {}",
            exact_size(disk),
            exact_size(*msk::DISK.start()),
            exact_size(*msk::DISK.end())
        );
        review.invalid(cluster, SETTING, message).service_limit();
    }
}

fn check_provisioned_throughput(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    const SETTING: Attr = Attr::ProvisionedThroughput;
    let Some(throughput) = service.provisioned_throughput else { return };
    if service.is_express() {
        report_storage_on_express(review, cluster, SETTING);
        return;
    }
    if let Some(instance) = msk::instance_type_of(service)
        && !instance.takes_provisioned_throughput()
    {
        review
            .invalid(cluster, SETTING, message!("MSK will refuse provisioned throughput on {}", instance.name))
            .help("remove it, or use kafka.m5.4xlarge, kafka.m7g.2xlarge or a larger type")
            .service_limit();
        return;
    }
    let instance = msk::instance_type_of(service);
    let least = msk::provisioned_figure(msk::VOLUME_THROUGHPUT);
    let most = instance.and_then(msk::InstanceType::most_provisioned).unwrap_or(msk::MAX_PROVISIONED_MB_S);
    let asked = msk::provisioned_figure(throughput);
    if !(least..=most.into()).contains(&asked) {
        let message = message!(
            "{} is {} MiB/s, but on {} it must be from {least} to {}",
            SETTING,
            grouped(asked),
            service.instance_type,
            grouped(most),
        );
        review.invalid(cluster, SETTING, message).service_limit();
    } else if service.disk_per_broker.is_some_and(|disk| disk < msk::LEAST_DISK_FOR_THROUGHPUT) {
        let least = exact_size(msk::LEAST_DISK_FOR_THROUGHPUT);
        let message = message!("MSK will refuse provisioned throughput on a disk of under {least}");
        review.invalid(cluster, SETTING, message).help("remove it, or use a larger disk").service_limit();
    }
}

fn check_tiered_storage(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    const SETTING: Attr = Attr::TieredStorage;
    if service.tiered_storage != Some(true) {
        return;
    }
    if service.is_express() {
        report_storage_on_express(review, cluster, SETTING);
    } else if service.is_t3() {
        review
            .invalid(cluster, SETTING, "MSK will refuse tiered storage on t3 brokers")
            .help("use a larger instance type")
            .service_limit();
    } else if let Some(version) = service.version()
        && version.is_before(&msk::TIERS_SINCE)
        && service.kafka_version != Some(msk::OLDER_VERSION_WITH_TIERS.into())
    {
        let since = joined(msk::TIERS_SINCE, ".");
        let message = message!(
            "MSK has tiered storage only with Kafka {since} or later, or with {}",
            msk::OLDER_VERSION_WITH_TIERS
        );
        review.invalid(cluster, SETTING, message).help("choose one of those versions").service_limit();
    }
}

fn check_tiers_stay(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    if before.tiered_storage == Some(true) && after.tiered_storage == Some(false) && !after.is_express() {
        let message = "MSK is likely to refuse to turn tiered storage off for a whole cluster";
        review
            .warning(cluster, Attr::TieredStorage, Code::UnsupportedChange, message)
            .help("leave it on, and turn remote.storage.enable off for each topic");
    }
}

fn check_disk_does_not_shrink(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    let Some(old) = before.disk_per_broker else { return };
    let Some(new) = after.disk_per_broker else { return };
    if new >= old {
        return;
    }
    let message =
        message!("MSK never shrinks a disk, so it will refuse to go from {} to {}", exact_size(old), exact_size(new));
    review
        .error(cluster, Attr::DiskPerBroker, Code::DiskShrinks, message)
        .help(message!("leave {} out, to keep the size that the disks have", Attr::DiskPerBroker))
        .suggest(Suggestion { disk_gib: Some(old.whole_gib()), ..Suggestion::default() });
}

fn check_disk_grows_enough(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    let Some(old) = before.disk_per_broker else { return };
    let Some(new) = after.disk_per_broker else { return };
    if new <= old || new.get() - old.get() >= msk::LEAST_DISK_GROWTH.get() {
        return;
    }
    let message = message!(
        "MSK grows a disk by at least {}, so it will refuse to go from {} to {}",
        exact_size(msk::LEAST_DISK_GROWTH),
        exact_size(old),
        exact_size(new)
    );
    let least_gib = old.whole_gib() + msk::LEAST_DISK_GROWTH.whole_gib();
    let disk_gib = if least_gib <= msk::DISK.end().whole_gib() { least_gib } else { old.whole_gib() };
    review
        .invalid(cluster, Attr::DiskPerBroker, message)
        .service_limit()
        .suggest(Suggestion { disk_gib: Some(disk_gib), ..Suggestion::default() });
}

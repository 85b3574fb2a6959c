//! The vCPU, memory and disk of a Google cluster.
//!
//! Google never removes a broker or shrinks a disk, and refuses an upscale that leaves each broker much smaller. So the
//! sizes that it accepts depend on the size that the cluster has. Findings suggest the nearest one.

use super::resource::ClusterRef;
use super::review::Review;
use super::wording::exact_size;
use crate::knowledge::capacity::resize::{Resize, Size, default_disk, memory_range};
use crate::knowledge::capacity::services::google;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::counted;
use crate::vocabulary::units::{Bytes, figure};

/// The disk of a broker with one vCPU. Anything less is too small, however many brokers there are.
const SMALLEST_DISK: Bytes = Bytes::gib(google::DISK_GIB_PER_VCPU);

pub fn check(review: &mut Review) {
    for cluster in review.clusters() {
        let Some(size) = Size::of(&cluster) else { continue };
        let Some(resize) = Resize::new(&cluster, review.earlier_cluster(cluster.address)) else { continue };
        check_minimum_vcpu(review, cluster, size, resize);
        check_memory_per_vcpu(review, cluster, size, resize);
        check_upscale_keeps_broker_size(review, cluster, size, resize);
        check_disk_is_not_unset(review, cluster, size, resize);
        check_maximum_disk(review, cluster, resize);
        check_minimum_disk(review, cluster, size, resize);
        check_disk_does_not_shrink(review, cluster, size, resize);
    }
}

fn check_minimum_vcpu(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    let Size { vcpu, brokers, .. } = size;
    if vcpu >= brokers.max(google::MIN_VCPU) {
        return;
    }
    let message = if brokers > google::MIN_VCPU {
        message!(
            "Google will refuse {vcpu} vCPU: it never removes a broker, and each of the {brokers} needs at least 1"
        )
    } else {
        message!("Google will refuse {vcpu} vCPU, since a cluster needs at least {}", google::MIN_VCPU)
    };
    let suggestion = resize.sizes_from(vcpu).next().map(|accepted| resize.suggestion(accepted));
    review
        .error(cluster, Attr::Vcpu, Code::VcpuTooLow, message)
        .magnitude(brokers.saturating_sub(vcpu))
        .suggest(suggestion);
}

fn check_memory_per_vcpu(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    let Size { vcpu, memory, .. } = size;
    if vcpu == 0 || memory_range(vcpu).contains(&memory) {
        return;
    }
    let min_ratio = *google::GIB_PER_VCPU.start();
    let max_ratio = *google::GIB_PER_VCPU.end();
    let ratio = memory.get() as f64 / Bytes::gib(vcpu).get() as f64;
    let message = message!(
        "Google will refuse {} of memory for {vcpu} vCPU: that is {} GiB for each, and it takes {min_ratio} to {max_ratio}",
        exact_size(memory),
        figure(ratio)
    );
    let resize = Resize { keeps_memory: true, ..resize };
    let suggestion = match resize.size_with(vcpu) {
        Some(accepted) => Some(Suggestion { memory_gib: Some(accepted.memory.whole_gib()), ..Suggestion::default() }),
        None => suggest_vcpu_and_memory(resize, vcpu),
    };
    let times_out_of_range = (f64::from(min_ratio) / ratio).max(ratio / f64::from(max_ratio));
    review.error(cluster, Attr::Memory, Code::MemoryRatio, message).magnitude(times_out_of_range).suggest(suggestion);
}

/// Google is known to refuse this when brokers are added. When none is, it only may.
fn check_upscale_keeps_broker_size(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    let Some(current) = resize.current else { return };
    if resize.asked.allow_broker_downscale || !current.shrinks_brokers(size) {
        return;
    }
    let (setting, shrinkage) = if current.leaves_too_little_vcpu(size) {
        (Attr::Vcpu, describe_shrinkage(current.vcpu_per_broker(), size.vcpu_per_broker(), "vCPU"))
    } else {
        (Attr::Memory, describe_shrinkage(current.gib_per_broker(), size.gib_per_broker(), "GiB"))
    };
    let limit = google::KEPT_PERCENT;
    let diagnostic = if size.brokers > current.brokers {
        let added = counted(size.brokers - current.brokers, "broker");
        let message = message!(
            "Google will refuse {} vCPU: it adds {added}, so each {shrinkage}, and a broker must keep {limit}%",
            size.vcpu
        );
        Diagnostic::error(Code::UpscaleShrinksBrokers, message)
    } else {
        let message = message!(
            "Google may refuse this size: the cluster grows while each broker {shrinkage}, and it should keep {limit}%"
        );
        Diagnostic::warning(Code::UpscaleShrinksBrokers, message)
    };
    review
        .report(cluster, setting, diagnostic)
        .help(message!("accept smaller brokers with {}", assignment(Attr::AllowBrokerDownscale, true)))
        .suggest(suggest_vcpu_and_memory(resize, size.vcpu))
        .depends_on_broker_count(cluster);
}

fn describe_shrinkage(before: f64, after: f64, unit: &str) -> String {
    // Rounded down, so that 89.99% doesn't read as the 90% that is allowed.
    let percent = (after / before * 1_000.0).floor() / 10.0;
    format!("shrinks from {} to {} {unit}. That is {percent}%", figure(before), figure(after))
}

fn check_disk_is_not_unset(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    if resize.asked.disk_per_broker.is_none() && had_custom_disk(review, cluster) {
        let current = exact_size(resize.current_disk);
        let message = message!(
            "{} is no longer set, but Google never shrinks a disk, so each stays at {current}",
            Attr::DiskPerBroker
        );
        review.warning(cluster, Attr::DiskPerBroker, Code::DiskShrinks, message).suggest(suggest_disk(size, resize));
    }
}

fn check_maximum_disk(review: &mut Review, cluster: ClusterRef, resize: Resize) {
    let Some(disk) = resize.asked.disk_per_broker else { return };
    if disk > google::MAX_DISK {
        let message = message!(
            "Google will refuse a disk of {}, since its largest has {}",
            exact_size(disk),
            exact_size(google::MAX_DISK)
        );
        review
            .invalid(cluster, Attr::DiskPerBroker, message)
            .help("choose a smaller disk, and more brokers")
            .service_limit();
    }
}

fn check_minimum_disk(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    let Some(disk) = resize.asked.disk_per_broker else { return };
    let needed = default_disk(size.vcpu, size.brokers);
    if disk >= needed {
        return;
    }
    let vcpu = figure(size.vcpu_per_broker());
    let message = message!(
        "Google will refuse a disk of {}, since a broker with {vcpu} vCPU needs {}",
        exact_size(disk),
        exact_size(needed)
    );
    let finding = review.error(cluster, Attr::DiskPerBroker, Code::DiskTooSmall, message);
    finding.magnitude((needed.get() - disk.get()) as f64).suggest(suggest_disk(size, resize));
    if disk >= SMALLEST_DISK {
        finding.depends_on_broker_count(cluster);
    }
}

fn check_disk_does_not_shrink(review: &mut Review, cluster: ClusterRef, size: Size, resize: Resize) {
    let Some(disk) = resize.asked.disk_per_broker else { return };
    if disk >= resize.current_disk {
        return;
    }
    // A default disk's size is worked out from the broker count, so it is only as certain as that count.
    let current_is_default = !had_custom_disk(review, cluster);
    let message = message!(
        "Google never shrinks a disk, so it will refuse to go from {} to {}",
        exact_size(resize.current_disk),
        exact_size(disk)
    );
    let finding = review.error(cluster, Attr::DiskPerBroker, Code::DiskShrinks, message);
    finding.suggest(suggest_disk(size, resize));
    if current_is_default && disk >= SMALLEST_DISK {
        finding.depends_on_broker_count(cluster);
    }
}

fn had_custom_disk(review: &Review, cluster: ClusterRef) -> bool {
    review.earlier_cluster(cluster.address).is_some_and(|earlier| earlier.spec.service.disk_per_broker().is_some())
}

fn suggest_vcpu_and_memory(resize: Resize, min_vcpu: u32) -> Option<Suggestion> {
    let accepted = resize.sizes_from(min_vcpu).next()?;
    Some(Suggestion { memory_gib: Some(accepted.memory.whole_gib()), ..resize.suggestion(accepted) })
}

fn suggest_disk(size: Size, resize: Resize) -> Suggestion {
    let disk = default_disk(size.vcpu, size.brokers).max(resize.current_disk);
    Suggestion { disk_gib: Some(disk.whole_gib()), ..Suggestion::default() }
}

//! The vCPU, memory and disk of a Google cluster.

use super::review::Review;
use crate::address::Address;
use crate::capacity::services::google;
use crate::capacity::sizing::{Resize, Size, default_disk};
use crate::diagnostic::{Code, Diagnostic, Severity, Suggestion};
use crate::model::Cluster;
use crate::units::{Bytes, figure};
use crate::words::{counted, grouped};

type Subject<'a> = (&'a Address, &'a Cluster);

pub fn check(review: &mut Review) {
    for subject @ (address, cluster) in &review.estate.clusters {
        let earlier = review.earlier_cluster(address);
        let (Some(size), Some(resize)) = (Size::of(cluster), Resize::new(cluster, earlier)) else { continue };
        check_vcpu(review, subject, size, resize);
        check_memory(review, subject, size, resize);
        check_upscale(review, subject, size, resize);
        check_disk(review, subject, size, resize, earlier);
    }
}

fn check_vcpu(review: &mut Review, subject: Subject, size: Size, resize: Resize) {
    let message = match size.vcpu {
        vcpu if vcpu >= size.brokers.max(google::MIN_VCPU) => return,
        vcpu if size.brokers > google::MIN_VCPU => {
            format!(
                "{vcpu} vCPU is less than one for each of the {} brokers, and brokers are never removed",
                size.brokers
            )
        }
        vcpu => format!("{vcpu} vCPU is below Google's minimum of {}", google::MIN_VCPU),
    };
    let suggestion = resize.sizes_from(size.vcpu).next().map(|size| resize.suggestion(size));
    review
        .error(subject, "vcpu", Code::VcpuTooLow, message)
        .excess(size.brokers.saturating_sub(size.vcpu))
        .suggest(suggestion);
}

fn check_memory(review: &mut Review, subject: Subject, size: Size, resize: Resize) {
    let (least, most) = (*google::GIB_PER_VCPU.start(), *google::GIB_PER_VCPU.end());
    let [floor, ceiling] = [least, most].map(|ratio| Bytes::gib(size.vcpu.saturating_mul(ratio)));
    if size.vcpu == 0 || (floor..=ceiling).contains(&size.memory) {
        return;
    }
    let ratio = size.memory.get() as f64 / Bytes::gib(size.vcpu).get() as f64;
    let message = format!(
        "{} for {} vCPU is {} GiB for each, and Google takes {least} to {most}",
        size.memory,
        size.vcpu,
        figure(ratio)
    );
    let resize = Resize { holds_memory: true, ..resize };
    let suggestion = match resize.size_with(size.vcpu) {
        Some(fitted) => Some(Suggestion { memory_gib: Some(fitted.memory.whole_gib()), ..Suggestion::default() }),
        None => resize.sizes_from(size.vcpu).next().map(|fitted| with_memory(resize, fitted)),
    };
    let excess = (f64::from(least) / ratio).max(ratio / f64::from(most));
    review.error(subject, "memory", Code::MemoryRatio, message).excess(excess).suggest(suggestion);
}

fn with_memory(resize: Resize, size: Size) -> Suggestion {
    Suggestion { memory_gib: Some(size.memory.whole_gib()), ..resize.suggestion(size) }
}

fn check_upscale(review: &mut Review, subject: Subject, size: Size, resize: Resize) {
    let Some(current) =
        resize.current.filter(|current| current.shrinks_brokers(size) && !resize.asked.allow_broker_downscale)
    else {
        return;
    };
    let (setting, unit, [before, after]) = if current.starves_vcpu(size) {
        ("vcpu", "vCPU", [current, size].map(|size| f64::from(size.vcpu) / f64::from(size.brokers)))
    } else {
        ("memory", "GiB", [current, size].map(|size| size.memory.get() as f64 / Bytes::gib(size.brokers).get() as f64))
    };
    let fall = format!(
        "each goes from {} to {} {unit}, {}% of what it had",
        figure(before),
        figure(after),
        (after / before * 1_000.0).floor() / 10.0
    );
    let (severity, message) = match size.brokers - current.brokers.min(size.brokers) {
        0 => (
            Severity::Warning,
            format!("the cluster grows while its brokers shrink: {fall}, and Google may refuse under"),
        ),
        added => (
            Severity::Error,
            format!("{} vCPU adds {}, so {fall}, and Google refuses under", size.vcpu, counted(added, "broker")),
        ),
    };
    review
        .report(
            subject,
            setting,
            Diagnostic::new(severity, Code::UpscaleShrinksBrokers, format!("{message} {}%", google::KEPT_PERCENT)),
        )
        .help("or accept smaller brokers with `allow_broker_downscale = true`")
        .suggest(resize.sizes_from(size.vcpu).next().map(|fitted| with_memory(resize, fitted)))
        .rests_on_count_of(subject);
}

fn check_disk(review: &mut Review, subject: Subject, size: Size, resize: Resize, earlier: Option<&Cluster>) {
    let (current, least) = (resize.current_disk, default_disk(size.vcpu, size.brokers));
    let was_custom = earlier.and_then(|earlier| earlier.spec.google()?.disk_per_broker).is_some();
    let suggestion = Suggestion { disk_gib: Some(least.max(current).whole_gib()), ..Suggestion::default() };
    let Some(disk) = resize.asked.disk_per_broker else {
        if was_custom {
            let message = format!("`disk_per_broker` is unset again, but the disks stay at {current}");
            review.warning(subject, "disk_per_broker", Code::DiskShrinks, message).suggest(suggestion);
        }
        return;
    };
    let smallest = Bytes::gib(google::DISK_GIB_PER_VCPU);
    if disk > google::MAX_DISK {
        review
            .invalid(subject, "disk_per_broker", format!("{disk} is over Google's largest disk, {}", google::MAX_DISK))
            .limit();
    }
    if disk < least {
        let vcpu = figure(f64::from(size.vcpu) / f64::from(size.brokers));
        let message =
            format!("a broker of {vcpu} vCPU needs {} GiB of disk, and has {disk}", grouped(least.whole_gib()));
        let finding = review.error(subject, "disk_per_broker", Code::DiskTooSmall, message);
        finding.excess((least.get() - disk.get()) as f64).suggest(suggestion.clone());
        if disk >= smallest {
            finding.rests_on_count_of(subject);
        }
    }
    if disk < current {
        let message = format!("disks never shrink: they are {current}, and this asks for {disk}");
        let finding = review.error(subject, "disk_per_broker", Code::DiskShrinks, message).suggest(suggestion);
        if !was_custom && disk >= smallest {
            finding.rests_on_count_of(subject);
        }
    }
}

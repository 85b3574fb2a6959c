//! Whether an enabled mapping keeps up with its peak traffic.
//!
//! Its capacity is an estimate, so falling behind is a warning. The warning points at whatever runs out first, says
//! when records start to be lost, and offers a fix that can be undone before one that can't.

use super::resource::EsmRef;
use super::review::Review;
use crate::knowledge::capacity::pollers::{Bottleneck, ConcurrencyCap, EsmCapacity};
use crate::knowledge::capacity::retention::{Limit, RetentionPolicy};
use crate::knowledge::capacity::services::lambda;
use crate::model::{Index, ways_to_give};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::about_time;
use crate::vocabulary::phrases::{counted, grouped};
use crate::vocabulary::units::Rate;

pub fn check(review: &mut Review) {
    let mut without_duration = Vec::new();
    for esm in review.esms().filter(|esm| esm.spec.enabled) {
        let reader = EsmCapacity::new(review.index, &esm.resource.spec);
        check_keeps_up(review, esm, reader);
        if reader.traffic.is_some() && esm.spec.duration.is_none() {
            without_duration.push(esm.address);
        }
    }
    let duration = ways_to_give("duration", &without_duration);
    review.not_checked(&format!("Whether the function keeps up, without {duration}"), without_duration);
}

fn check_keeps_up(review: &mut Review, esm: EsmRef, reader: EsmCapacity) {
    let Some(traffic) = reader.traffic else { return };
    let produced = traffic.produce;
    let capacity = reader.throughput(reader.most_pollers());
    if capacity >= produced {
        return;
    }
    let Shortage { setting, cause, remedy } = Shortage::of(reader, produced);
    let mut message = format!(
        "it will fall behind: {cause}, so it can read only ~{} of the {} produced",
        capacity.rounded(),
        produced.rounded()
    );
    let backlog = Backlog { produced, capacity };
    if let Some(loss) = backlog.first_loss(review.index, reader) {
        message += &format!(". After {}, {}", about_time(loss.seconds), loss.what_happens);
    }
    let help = match larger_batches(reader) {
        Some(larger_batches) => format!("{larger_batches}; or {remedy}"),
        None => remedy,
    };
    review
        .warning(esm, setting, Code::EsmUnderprovisioned, message)
        .help(help)
        .same_for_any_setting()
        .magnitude((produced.get() - capacity.get()) as f64);
}

/// What a mapping lacks, in words.
struct Shortage {
    setting: &'static str,
    cause: String,
    remedy: String,
}

impl Shortage {
    fn of(reader: EsmCapacity, produced: Rate) -> Self {
        let pollers = reader.pollers_for(produced);
        let invocations = reader.invocations_for(produced).unwrap_or(0);
        match (reader.bottleneck(), reader.concurrency_cap()) {
            (Bottleneck::Concurrency, Some((cap, most))) => Self::of_concurrency(cap, most, invocations),
            (Bottleneck::Partitions, _) => Self {
                setting: "topic",
                cause: match reader.partitions.unwrap_or(0) {
                    1 => "1 partition allows only 1 poller and 1 invocation at once".to_owned(),
                    count => {
                        format!("{0} partitions allow only {0} pollers and {0} invocations at once", grouped(count))
                    }
                },
                remedy: format!(
                    "give the topic ~{}, which can't be undone",
                    counted(pollers.max(invocations), "partition")
                ),
            },
            (Bottleneck::BatchSize, _) => Self {
                setting: "batch_size",
                cause: format!("batches of {} need more invocations than its pollers can make", reader.spec.batch_size),
                remedy: "make the function faster".to_owned(),
            },
            (Bottleneck::Pollers | Bottleneck::Concurrency, _) => Self {
                setting: "max_pollers",
                cause: format!("it may run only {}", counted(reader.most_pollers(), "poller")),
                remedy: format!("raise `max_pollers` to ~{}", grouped(pollers)),
            },
        }
    }

    fn of_concurrency(cap: ConcurrencyCap, most: u32, needed: u32) -> Self {
        let needed = counted(needed, "concurrent invocation");
        let (setting, remedy) = match cap {
            ConcurrencyCap::Reserved => ("reserved_concurrency", format!("reserve ~{needed} for the function")),
            ConcurrencyCap::Maximum => {
                ("maximum_concurrency", format!("raise `maximum_concurrency` to allow ~{needed}"))
            }
            ConcurrencyCap::OnDemandSqs => ("queue", format!("use provisioned mode, to reach ~{needed}")),
        };
        let limit = match cap {
            ConcurrencyCap::Reserved | ConcurrencyCap::Maximum => format!("`{setting}`"),
            ConcurrencyCap::OnDemandSqs => "on-demand SQS".to_owned(),
        };
        Self { setting, cause: format!("{limit} allows only {} at once", counted(most, "invocation")), remedy }
    }
}

fn larger_batches(reader: EsmCapacity) -> Option<String> {
    let size = reader.sufficient_batch_size()?;
    let window = if reader.lacks_window_for(size) { " and a `batching_window`" } else { "" };
    Some(format!("set a `batch_size` of {size}{window}, if the function takes no longer with it"))
}

/// The records that pile up unread, starting from none.
struct Backlog {
    produced: Rate,
    capacity: Rate,
}

struct Loss {
    seconds: f64,
    what_happens: &'static str,
}

impl Backlog {
    /// `None` if nothing deletes unread records, or if the retention isn't known.
    fn first_loss(&self, index: &Index, reader: EsmCapacity) -> Option<Loss> {
        let mut losses = Vec::new();
        if reader.spec.kafka().is_none() {
            let seconds = self.seconds_until_age(lambda::SQS_DEFAULT_RETENTION.in_seconds());
            losses
                .push(Loss { seconds, what_happens: "a queue with the default retention starts to drop its messages" });
        }
        if let Some(age) = reader.spec.max_record_age {
            let seconds = self.seconds_until_age(age.in_seconds());
            losses.push(Loss { seconds, what_happens: "`max_record_age` starts to discard records unread" });
        }
        if let Some((_, topic)) = index.topic_of(reader.spec)
            && let Some(cluster) = index.cluster_of(reader.spec)
            && let Some(policy) = RetentionPolicy::of(&topic.spec, &cluster.spec)
            && let Some(seconds) = self.seconds_until_beyond(policy.deletes_beyond(), topic.spec.partitions)
        {
            losses.push(Loss { seconds, what_happens: "retention starts to delete records that it hasn't read" });
        }
        losses.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// `limit` is that of each partition.
    fn seconds_until_beyond(&self, limit: Limit, partitions: Option<u32>) -> Option<f64> {
        let by_age = limit.millis.map(|millis| self.seconds_until_age(millis as f64 / 1_000.0));
        let by_size = limit.bytes.zip(partitions).map(|(bytes, count)| bytes as f64 * f64::from(count) / self.growth());
        by_age.into_iter().chain(by_size).reduce(f64::min)
    }

    /// The oldest unread record is this old once the backlog holds that many seconds of traffic.
    fn seconds_until_age(&self, age_seconds: f64) -> f64 {
        age_seconds * self.produced.get() as f64 / self.growth()
    }

    /// In bytes a second.
    fn growth(&self) -> f64 {
        (self.produced.get() - self.capacity.get()) as f64
    }
}

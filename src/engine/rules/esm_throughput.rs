//! Whether an enabled mapping keeps up with its peak traffic.
//!
//! Its capacity is an estimate, so falling behind is a warning. The warning points at whatever runs out first, says
//! when records start to be lost, and offers a fix that can be undone before one that can't.

use super::resource::EsmRef;
use super::review::Review;
use crate::engine::sizing::mapping::{Needs, larger_batch};
use crate::knowledge::capacity::pollers::{Bottleneck, ConcurrencyCap, EsmCapacity};
use crate::knowledge::capacity::retention::{Limit, RetentionPolicy};
use crate::knowledge::capacity::services::lambda;
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::Index;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::about_time;
use crate::vocabulary::message::{Message, Phrase, attribute, message};
use crate::vocabulary::phrases::{counted, grouped};
use crate::vocabulary::units::Rate;

pub fn check(review: &mut Review) {
    for esm in review.esms().filter(|esm| esm.spec.enabled) {
        check_keeps_up(review, esm, review.capacity_of(esm));
    }
}

fn check_keeps_up(review: &mut Review, esm: EsmRef, reader: EsmCapacity) {
    let Some(traffic) = reader.traffic else { return };
    let produced = traffic.produce;
    let capacity = reader.throughput(reader.most_pollers());
    if capacity >= produced {
        return;
    }
    let (setting, cause) = describe_bottleneck(reader);
    let mut message = message!(
        "it will fall behind: {}, so it can read only ~{} of the {} produced",
        cause,
        capacity.rounded(),
        produced.rounded()
    );
    // A backlog that lasts for days builds up at the mean rate.
    let backlog = Backlog { produced: mean_produce(traffic), capacity };
    if backlog.produced <= capacity {
        message.push(message!(" at the peak. It catches up afterwards, as the mean is {}", backlog.produced.rounded()));
    } else if let Some(loss) = backlog.first_loss(review.index, reader) {
        message.push(message!(". After {}, {}", about_time(loss.seconds), loss.what_happens));
    }
    let finding = review.warning(esm, setting, Code::EsmUnderprovisioned, message);
    finding.same_for_any_setting().magnitude((produced.get() - capacity.get()) as f64);
    let best = Needs::of(reader, larger_batch(reader));
    finding.help(describe_needs(reader, best));
    let with_same_batches = Needs::of(reader, None);
    if with_same_batches != best && with_same_batches.partitions.is_none() {
        finding.help(describe_needs(reader, with_same_batches));
    }
}

/// The setting to underline, and what it holds back.
fn describe_bottleneck(reader: EsmCapacity) -> (&'static str, Message) {
    match (reader.bottleneck(), reader.concurrency_cap()) {
        (Bottleneck::Concurrency, Some((cap, most))) => {
            let (setting, limit) = match cap {
                ConcurrencyCap::Reserved => ("reserved_concurrency", attribute("reserved_concurrency")),
                ConcurrencyCap::Maximum => ("maximum_concurrency", attribute("maximum_concurrency")),
                ConcurrencyCap::OnDemandSqs => ("queue", "on-demand SQS".to_part()),
            };
            (setting, message!("{} allows only {} at once", limit, counted(most, "invocation")))
        }
        (Bottleneck::Partitions, _) => match reader.partitions.unwrap_or(0) {
            1 => ("topic", message!("1 partition allows only 1 poller and 1 invocation at once")),
            count => {
                ("topic", message!("{0} partitions allow only {0} pollers and {0} invocations at once", grouped(count)))
            }
        },
        (Bottleneck::BatchSize, _) => (
            "batch_size",
            message!("batches of {} need more invocations than its pollers can make", reader.spec.batch_size),
        ),
        (Bottleneck::Pollers | Bottleneck::Concurrency, _) => {
            ("max_pollers", message!("it may run only {}", counted(reader.most_pollers(), "poller")))
        }
    }
}

fn describe_needs(reader: EsmCapacity, needs: Needs) -> Message {
    let mut steps = Vec::new();
    if let Some(size) = needs.batch_size {
        let mut step = message!("set a {} of {size}", attribute("batch_size"));
        if reader.lacks_window_for(size) {
            step.push(message!(" and a {}", attribute("batching_window")));
        }
        steps.push(message!("{}, if the function takes no longer with it", step));
    }
    if needs.faster_function {
        steps.push("make the function faster".into());
        return Message::list(steps, ", ", ", and ");
    }
    if let Some((invocations, (cap, _))) = needs.concurrency.zip(reader.concurrency_cap()) {
        let needed = counted(invocations, "concurrent invocation");
        steps.push(match cap {
            ConcurrencyCap::Reserved => message!("reserve ~{needed} for the function"),
            ConcurrencyCap::Maximum => message!("raise {} to allow ~{needed}", attribute("maximum_concurrency")),
            ConcurrencyCap::OnDemandSqs => message!("use provisioned mode, to reach ~{needed}"),
        });
    }
    if let Some(pollers) = needs.max_pollers {
        steps.push(message!("raise {} to ~{}", attribute("max_pollers"), grouped(pollers)));
    }
    if let Some(partitions) = needs.partitions {
        steps.push(message!("give the topic ~{}, which can't be undone", counted(partitions, "partition")));
    }
    Message::list(steps, ", ", ", and ")
}

/// The records that pile up unread, starting from none.
struct Backlog {
    produced: Rate,
    capacity: Rate,
}

struct Loss {
    seconds: f64,
    what_happens: Message,
}

impl Backlog {
    /// `None` if nothing deletes unread records, or if the retention isn't known.
    fn first_loss(&self, index: &Index, reader: EsmCapacity) -> Option<Loss> {
        let mut losses = Vec::new();
        if reader.spec.kafka().is_none() {
            let seconds = self.seconds_until_age(lambda::SQS_DEFAULT_RETENTION.in_seconds());
            losses.push(Loss {
                seconds,
                what_happens: "a queue with the default retention starts to drop its messages".into(),
            });
        }
        if let Some(age) = reader.spec.max_record_age {
            let seconds = self.seconds_until_age(age.in_seconds());
            losses.push(Loss {
                seconds,
                what_happens: message!("{} starts to discard records unread", attribute("max_record_age")),
            });
        }
        if let Some((_, topic)) = index.topic_of(reader.spec)
            && let Some(cluster) = index.cluster_of(reader.spec)
            && let Some(policy) = RetentionPolicy::of(&topic.spec, &cluster.spec)
            && let Some(seconds) = self.seconds_until_beyond(policy.deletes_beyond(), topic.spec.partitions)
        {
            losses
                .push(Loss { seconds, what_happens: "retention starts to delete records that it hasn't read".into() });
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

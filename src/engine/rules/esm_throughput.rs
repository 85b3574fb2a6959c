//! Whether an enabled mapping keeps up with its peak traffic.
//!
//! Its capacity is an estimate, so falling behind is a warning. The warning points at whatever runs out first, says
//! when records start to be lost, and offers a fix that can be undone before one that can't.

use super::resource::EsmRef;
use super::review::Review;
use crate::engine::sizing::mapping::{Needs, larger_batch};
use crate::knowledge::capacity::backlog::{Allowance, Expiry, Peak};
use crate::knowledge::capacity::pollers::{Bottleneck, ConcurrencyCap, EsmCapacity};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::Traffic;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::estimates::{about_size, about_time};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::{Message, Phrase, message};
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
    if let Some(peak) = Peak::of(review.index, esm.address, reader)
        && peak.is_only_strain_on(capacity)
    {
        return check_catches_up(review, esm, reader, peak);
    }
    let (setting, mut message) = describe_shortfall(reader, produced);
    // A backlog that lasts for days builds up at the mean rate.
    let mean = mean_produce(traffic);
    if mean <= capacity {
        message.push(message!(" at the peak. It catches up afterwards, as the mean is {}", mean.rounded()));
    } else if let Some((seconds, expiry)) = Allowance::of(review.index, reader).first_loss(mean, capacity) {
        message.push(message!(". After {}, {}", about_time(seconds), describe_loss(expiry)));
    }
    let finding = review.warning(esm, setting, Code::EsmUnderprovisioned, message);
    finding.same_for_any_setting().magnitude((produced.get() - capacity.get()) as f64);
    for remedy in remedies(reader) {
        finding.help(remedy);
    }
}

/// For a mapping that keeps up on ordinary days. Falling behind for a while is no fault, if it loses nothing.
fn check_catches_up(review: &mut Review, esm: EsmRef, reader: EsmCapacity, peak: Peak) {
    let Some(backlog) = peak.backlog(reader.throughput(reader.most_pollers())) else { return };
    let (setting, mut message) = describe_shortfall(reader, peak.during);
    message.push(message!(
        ". The peak leaves {} unread, and its last record waits {}. Catching up takes {} more",
        about_size(backlog.bytes),
        about_time(backlog.longest_wait_seconds),
        about_time(backlog.catch_up_seconds)
    ));
    match (backlog.loss, peak.allowance.age) {
        (Some(expiry), _) => message.push(message!(". Before that, {}", describe_loss(expiry))),
        (None, Some((age, _))) if backlog.is_bearable => {
            message.push(message!(", within the {} that records are kept", about_time(age)));
        }
        (None, Some((age, _))) => message.push(message!(
            ". No record is lost yet, but it stays behind for longer than the {} that they are kept",
            about_time(age)
        )),
        (None, None) => {}
    }
    if backlog.is_bearable {
        review.report(esm, setting, Diagnostic::note(Code::EsmUnderprovisioned, message));
        return;
    }
    let finding = review.warning(esm, setting, Code::EsmUnderprovisioned, message);
    finding.same_for_any_setting().magnitude(backlog.bytes as f64 / peak.seconds);
    let enough = reader.traffic.map(|traffic| Traffic { produce: peak.least_capacity(), ..traffic.clone() });
    for remedy in remedies(EsmCapacity { traffic: enough.as_ref(), ..reader }) {
        finding.help(remedy);
    }
}

/// With the setting to underline.
fn describe_shortfall(reader: EsmCapacity, produced: Rate) -> (Attr, Message) {
    let (setting, cause) = describe_bottleneck(reader);
    let message = message!(
        "it will fall behind: {}, so it can read only ~{} of the {} produced",
        cause,
        reader.throughput(reader.most_pollers()).rounded(),
        produced.rounded()
    );
    (setting, message)
}

fn describe_loss(expiry: Expiry) -> Message {
    match expiry {
        Expiry::Retention => "retention starts to delete records that it hasn't read".into(),
        Expiry::QueueRetention => "the queue starts to drop its messages".into(),
        Expiry::MaxRecordAge => message!("{} starts to discard records unread", Attr::MaxRecordAge),
    }
}

fn remedies(reader: EsmCapacity) -> Vec<Message> {
    let best = Needs::of(reader, larger_batch(reader));
    let mut remedies = vec![describe_needs(reader, best)];
    let with_same_batches = Needs::of(reader, None);
    if with_same_batches != best && with_same_batches.partitions.is_none() {
        remedies.push(describe_needs(reader, with_same_batches));
    }
    remedies
}

/// The setting to underline, and what it holds back.
fn describe_bottleneck(reader: EsmCapacity) -> (Attr, Message) {
    match (reader.bottleneck(), reader.concurrency_cap()) {
        (Bottleneck::Concurrency, Some((cap, most))) => {
            let setting = match cap {
                ConcurrencyCap::Reserved => Attr::ReservedConcurrency,
                ConcurrencyCap::Maximum => Attr::MaximumConcurrency,
                ConcurrencyCap::OnDemandSqs => Attr::Queue,
            };
            let limit = if setting == Attr::Queue { "on-demand SQS".to_part() } else { setting.to_part() };
            (setting, message!("{} allows only {} at once", limit, counted(most, "invocation")))
        }
        (Bottleneck::Partitions, _) => match reader.partitions.unwrap_or(0) {
            1 => (Attr::Topic, message!("1 partition allows only 1 poller and 1 invocation at once")),
            count => (
                Attr::Topic,
                message!("{0} partitions allow only {0} pollers and {0} invocations at once", grouped(count)),
            ),
        },
        (Bottleneck::BatchSize, _) => (
            Attr::BatchSize,
            message!("batches of {} need more invocations than its pollers can make", reader.spec.batch_size),
        ),
        (Bottleneck::Pollers | Bottleneck::Concurrency, _) => {
            (Attr::MaxPollers, message!("it may run only {}", counted(reader.most_pollers(), "poller")))
        }
    }
}

fn describe_needs(reader: EsmCapacity, needs: Needs) -> Message {
    let mut steps = Vec::new();
    if let Some(size) = needs.batch_size {
        let mut step = message!("set a {} of {size}", Attr::BatchSize);
        if reader.lacks_window_for(size) {
            step.push(message!(" and a {}", Attr::BatchingWindow));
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
            ConcurrencyCap::Maximum => message!("raise {} to allow ~{needed}", Attr::MaximumConcurrency),
            ConcurrencyCap::OnDemandSqs => message!("use provisioned mode, to reach ~{needed}"),
        });
    }
    if let Some(pollers) = needs.max_pollers {
        steps.push(message!("raise {} to ~{}", Attr::MaxPollers, grouped(pollers)));
    }
    if let Some(partitions) = needs.partitions {
        steps.push(message!("give the topic ~{}, which can't be undone", counted(partitions, "partition")));
    }
    Message::list(steps, ", ", ", and ")
}

//! Whether each broker's disk holds its data: now, once retention is reached, and while partitions move.
//!
//! Passing the provider's threshold is a warning, and passing the whole disk is harm. A cluster gets one finding, for
//! its fullest broker.

use super::edits;
use super::resource::ClusterRef;
use super::review::Review;
use crate::engine::sizing;
use crate::knowledge::capacity::disk::{DiskLimit, DiskUse, ReplicaSize, replica_sizes, seconds_until_over};
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::model::{BrokerId, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::estimates::{about_percent, about_size, about_time};
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::grouped;
use crate::vocabulary::units::Bytes;

/// What a change may add to a disk that was over 100% already, so that one full disk doesn't block every team.
const TOLERATED_GROWTH: f64 = 0.05;

pub fn check(review: &mut Review) {
    for (cluster, figures) in review.clusters_with_figures() {
        if let Some(limit) = figures.disk_limit {
            check_disks(review, cluster, figures, limit);
        }
    }
}

fn check_disks(review: &mut Review, cluster: ClusterRef, figures: &ClusterFigures, limit: DiskLimit) {
    let Some((position, disk)) = figures.fullest() else { return };
    let broker = cluster.fleet.brokers[position].id;
    let during_move = review.copying_on(cluster.address).and_then(|copying| copying.fullest);
    let needed = most_on_one_disk(review, cluster, figures);
    if needed <= limit.threshold() {
        return;
    }

    let mut help = "add brokers and rebalance, or shorten retention, which deletes records";
    let message = if let Some(message) = describe_data_that_cannot_fit(cluster, figures, limit) {
        message
    } else if let Some((broker, bytes)) = during_move
        && disk.most() <= limit.threshold()
    {
        help = "move fewer partitions at once, with `export --batch-size`";
        message!(
            "while partitions move, broker {broker} will hold {}, since a replica leaves only when its batch ends. {}",
            describe_fill(bytes, limit),
            describe_threshold(cluster, limit),
        )
    } else {
        describe_filling(review, cluster, broker, disk, limit)
    };
    let harm = overfills(review, cluster, figures, limit).then(|| edits::on_cluster(review, cluster));
    let gib = sizing::disk::to_hold(
        needed,
        &cluster.spec.service,
        cluster.fleet.count(),
        review.earlier_cluster(cluster.address),
    );
    let suggestion = gib.map(|gib| Suggestion { disk_gib: Some(gib), ..Suggestion::default() });
    let help = if suggestion.is_some() { help.to_owned() } else { format!("no disk is large enough, so {help}") };
    let finding = match harm {
        Some(harm) => review.harm(cluster, Attr::DiskPerBroker, Code::DiskFull, message, harm),
        None => review.warning(cluster, Attr::DiskPerBroker, Code::DiskFull, message),
    };
    finding.magnitude(limit.share(needed)).help(help).suggest(suggestion).depends_on_broker_count(cluster);
}

/// Whether this change takes a disk past 100%, however wrong a guess of the layout may be.
fn overfills(review: &Review, cluster: ClusterRef, figures: &ClusterFigures, limit: DiskLimit) -> bool {
    let fill = limit.share(surely_on_one_disk(review, cluster, figures));
    let earlier = review.baseline.and_then(|baseline| baseline.figures.get(baseline.earlier_address(cluster.address)?));
    let earlier_fill = earlier.and_then(|figures| Some(figures.disk_limit?.share(figures.surely_on_one_disk())));
    fill > 1.0 && earlier_fill.is_none_or(|earlier| earlier <= 1.0 || fill - earlier > TOLERATED_GROWTH)
}

/// The peak of a move counts only where the layout is known, and all that was imported is still there to be moved.
fn surely_on_one_disk(review: &Review, cluster: ClusterRef, figures: &ClusterFigures) -> u64 {
    let is_certain = !figures.layout_estimated && figures.brokers.iter().all(|it| it.disk.certain == it.disk.now);
    if is_certain { most_on_one_disk(review, cluster, figures) } else { figures.surely_on_one_disk() }
}

/// In bytes, at any time: now, once retention is reached, or during the move.
fn most_on_one_disk(review: &Review, cluster: ClusterRef, figures: &ClusterFigures) -> u64 {
    let during_move = review.copying_on(cluster.address).and_then(|copying| copying.fullest);
    figures.fullest().map_or(0, |(_, disk)| disk.most()).max(during_move.map_or(0, |(_, bytes)| bytes))
}

/// True if disks of `gib` would get no finding.
pub fn stays_under_threshold(review: &Review, cluster: ClusterRef, gib: u32) -> bool {
    let Some(figures) = review.figures_of(cluster.address) else { return true };
    let Some(limit) = figures.disk_limit else { return true };
    most_on_one_disk(review, cluster, figures) <= DiskLimit { size: Bytes::gib(gib), ..limit }.threshold()
}

/// True if disks of `gib` would get no error.
pub fn holds_known_data(review: &Review, cluster: ClusterRef, gib: u32) -> bool {
    let Some(figures) = review.figures_of(cluster.address) else { return true };
    surely_on_one_disk(review, cluster, figures) <= Bytes::gib(gib).get()
}

fn describe_data_that_cannot_fit(cluster: ClusterRef, figures: &ClusterFigures, limit: DiskLimit) -> Option<Message> {
    let brokers = cluster.fleet.brokers.iter().zip(&figures.brokers);
    let (broker, fullest) = brokers.rev().max_by_key(|(_, figures)| figures.disk.certain)?;
    if fullest.disk.certain <= limit.size.get() {
        return None;
    }
    let data = about_size(fullest.disk.certain);
    Some(message!(
        "broker {} will run out of disk: it must hold {data} of imported data, but has only {}",
        broker.id,
        describe_size(limit)
    ))
}

fn describe_filling(
    review: &Review,
    cluster: ClusterRef,
    broker: BrokerId,
    disk: DiskUse,
    limit: DiskLimit,
) -> Message {
    let threshold = describe_threshold(cluster, limit);
    if disk.settled > disk.now.max(limit.threshold())
        && replicas_on(review, cluster, broker).iter().any(|replica| replica.surge > 0)
    {
        let fill = describe_fill(disk.settled, limit);
        return message!("broker {broker} will hold {fill}, at the end of the peak. {threshold}");
    }
    if disk.now > limit.threshold() {
        let mut message = message!("broker {broker} holds {}", describe_fill(disk.now, limit));
        if !disk.settles() {
            message.push(message!(", and gains {} a day without end", about_size(disk.endless_growth_per_day())));
        } else if disk.settled > disk.now {
            message.push(message!(", and will hold {} once retention is reached", about_size(disk.settled)));
        }
        return message!("{}. {threshold}", message);
    }
    let fate = if disk.settles() {
        message!("will hold {}, once retention is reached", describe_fill(disk.settled, limit))
    } else {
        let daily = about_size(disk.endless_growth_per_day());
        message!("gains {daily} a day from topics with no retention, and its disk has {}", describe_size(limit))
    };
    match seconds_until_over(limit.threshold(), &replicas_on(review, cluster, broker)) {
        Some(seconds) => {
            message!(
                "broker {broker} {}. {threshold}, and the disk will pass that within {}",
                fate,
                about_time(seconds)
            )
        }
        None => message!("broker {broker} {}. {threshold}", fate),
    }
}

fn replicas_on(review: &Review, cluster: ClusterRef, broker: BrokerId) -> Vec<ReplicaSize> {
    let mut replicas = Vec::new();
    for topic in PlacedTopic::all_on(review.index, cluster.address) {
        let sizes = topic.layout.iter().zip(replica_sizes(topic, &cluster.spec));
        replicas.extend(sizes.filter(|(partition, _)| partition.replicas.contains(&broker)).map(|(_, size)| size));
    }
    replicas
}

fn describe_size(limit: DiskLimit) -> String {
    format!("{} GiB", grouped(limit.size.in_gib().round_dp(1).normalize()))
}

/// `~1,200 GiB, ~120% of its 1,000 GiB disk`.
fn describe_fill(bytes: u64, limit: DiskLimit) -> String {
    format!("{}, {} of its {} disk", about_size(bytes), about_percent(limit.share(bytes)), describe_size(limit))
}

fn describe_threshold(cluster: ClusterRef, limit: DiskLimit) -> String {
    let percent = limit.threshold_percent;
    match cluster.spec.service {
        Service::Google(_) => format!("Google advises at most {percent}%"),
        Service::Msk(_) => format!("AWS advises at most {percent}%"),
        Service::SelfManaged(_) | Service::External(_) => format!("A disk should stay under {percent}%"),
    }
}

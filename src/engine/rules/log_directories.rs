//! A broker with several log directories. A partition lies wholly in one, so one can fill while the others have room.
//!
//! No listing gives their sizes, so they are taken to share the broker's disk equally, and the finding is a warning.

use super::resource::ClusterRef;
use super::review::Review;
use crate::knowledge::capacity::disk::DiskLimit;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::model::BrokerId;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::{about_percent, about_size};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::quoted;

pub fn check(review: &mut Review) {
    let mut assumed_equal = Vec::new();
    for (cluster, figures) in review.clusters_with_figures() {
        let Some(limit) = figures.disk_limit else { continue };
        let Some(fullest) = fullest_directory(cluster, figures) else { continue };
        assumed_equal.push(cluster.address);
        let is_whole_disk_full = figures.fullest().is_some_and(|(_, disk)| disk.most() > limit.threshold());
        if review.reports_lesser_finding(is_whole_disk_full) {
            check_directory(review, cluster, &fullest, limit);
        }
    }
    review.not_checked("Log directories of unequal size, or how moves fill each of them", assumed_equal);
}

struct Directory<'a> {
    broker: BrokerId,
    path: &'a str,
    /// How many the broker has.
    among: usize,
    /// The most that it must hold, if it keeps the share of its broker's data that it was imported with.
    bytes: u64,
}

impl Directory<'_> {
    /// What the broker would hold if all its directories were this full.
    fn as_whole_disk(&self) -> u64 {
        self.bytes.saturating_mul(self.among as u64)
    }
}

fn fullest_directory<'a>(cluster: ClusterRef<'a>, figures: &ClusterFigures) -> Option<Directory<'a>> {
    let of_each_broker = cluster.resource.imported.log_directories.iter().filter_map(|(&broker, directories)| {
        let on_broker = figures.brokers[cluster.fleet.position(broker)?].disk.most();
        let (path, &imported) = directories.iter().max_by_key(|(_, bytes)| **bytes)?;
        let total: f64 = directories.values().map(|&bytes| bytes as f64).sum();
        let share = if imported == 0 { 1.0 / directories.len() as f64 } else { imported as f64 / total };
        Some(Directory { broker, path, among: directories.len(), bytes: (on_broker as f64 * share) as u64 })
    });
    of_each_broker.rev().max_by_key(Directory::as_whole_disk)
}

fn check_directory(review: &mut Review, cluster: ClusterRef, directory: &Directory, limit: DiskLimit) {
    if directory.as_whole_disk() <= limit.threshold() {
        return;
    }
    let Directory { broker, path, among, bytes } = *directory;
    let fill = limit.share(directory.as_whole_disk());
    let message = message!(
        "the log directory {} of broker {broker} will hold {}, which is {} of it if the broker's {among} directories \
         share {} equally",
        quoted(path),
        about_size(bytes),
        about_percent(fill),
        Attr::DiskPerBroker
    );
    review.warning(cluster, Attr::DiskPerBroker, Code::DiskFull, message).key("log directory").magnitude(fill).help(
        "move partitions to its other directories, with `log_dirs` in a reassignment, and import the sizes again",
    );
}

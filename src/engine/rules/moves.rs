//! Whether the script's reassignment ever ends. A service's own moves are its own business.

use super::edits;
use super::finding::works;
use super::resource::ClusterRef;
use super::review::{Copying, Review};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::estimates::about_rate;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::units::Rate;

/// At twice the writes, half of the throttle is left for catching up.
const TIMES_WRITES: u64 = 2;
/// The highest rate that a configuration can have.
const MAX_THROTTLE_MB_S: u64 = 1_000_000;

pub fn check(review: &mut Review) {
    for cluster in review.clusters() {
        if let Some(copying) = review.copying_on(cluster.address)
            && copying.schedule.stalls()
        {
            report_stall(review, cluster, copying);
        }
    }
}

fn report_stall(review: &mut Review, cluster: ClusterRef, copying: &Copying) {
    let writes = copying.schedule.competing_writes;
    let message = message!(
        "the move will never end: producers write {} to the partitions that one broker copies, but the throttle lets \
         it copy only {}",
        about_rate(writes.get()),
        copying.schedule.throttle.rounded(),
    );
    let mb_s = writes.times(TIMES_WRITES).get().div_ceil(Rate::mb(1).get()).next_multiple_of(10);
    let is_overridden = copying.schedule.throttle != cluster.spec.throttle();
    let harm = format!("{}, at a throttle of {}", edits::on_cluster(review, cluster), copying.schedule.throttle);
    let finding = if copying.is_estimated {
        review.warning(cluster, Attr::Throttle, Code::MoveStalls, message)
    } else {
        review.harm(cluster, Attr::Throttle, Code::MoveStalls, message, harm)
    };
    if is_overridden {
        finding.help("raise --throttle, which overrides the cluster's setting while it is given");
    } else if mb_s > MAX_THROTTLE_MB_S {
        finding.help("move the partitions while producers write less");
    }
    if mb_s <= MAX_THROTTLE_MB_S {
        let suggestion = Suggestion { throttle_mb_s: Some(mb_s as u32), ..Suggestion::default() };
        let by_flag = format!("plan and export the moves with `--throttle {mb_s}MB/s`");
        finding.offer(works(&suggestion).otherwise(by_flag), Some(suggestion));
    }
}

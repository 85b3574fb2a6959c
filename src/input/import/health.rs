//! Warns of partitions that were in trouble, or on the move, when they were listed.

use std::collections::BTreeMap;

use super::listings::{Health, ListedTopic};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, examples};

struct Trouble {
    count: fn(&Health) -> u64,
    noun: &'static str,
    state: &'static str,
    help: &'static str,
}

const CATCH_UP: &str = "a broker is down or behind; bring it back or drain it before you change anything else";

const TROUBLES: [Trouble; 4] = [
    Trouble {
        count: |health| health.offline_partitions,
        noun: "partition",
        state: "offline",
        help: "nothing can read, write or move a partition without a leader; bring its brokers back first",
    },
    Trouble {
        count: |health| health.under_replicated_partitions,
        noun: "partition",
        state: "under-replicated",
        help: CATCH_UP,
    },
    Trouble { count: |health| health.lagging_replicas, noun: "replica", state: "out of sync", help: CATCH_UP },
    Trouble {
        count: |health| health.moving_partitions,
        noun: "partition",
        state: "being moved",
        help: "the brokers that they are moving to were recorded; import again when the move has ended",
    },
];

/// One warning for each cluster and kind of trouble.
pub fn warnings(located: &[(Address, ListedTopic)]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for trouble in &TROUBLES {
        let mut by_cluster: BTreeMap<&Address, BTreeMap<&str, u64>> = BTreeMap::new();
        for (cluster, topic) in located {
            let count = (trouble.count)(&topic.health);
            if count > 0 {
                // Two tools may report the same partitions.
                let most = by_cluster.entry(cluster).or_default().entry(&topic.name).or_default();
                *most = count.max(*most);
            }
        }
        for (cluster, by_topic) in by_cluster {
            warnings.push(warning(trouble, &by_topic).about(cluster));
        }
    }
    warnings
}

fn warning(trouble: &Trouble, by_topic: &BTreeMap<&str, u64>) -> Diagnostic {
    let total: u64 = by_topic.values().sum();
    let verb = if total == 1 { "is" } else { "are" };
    let topics = examples(by_topic.keys(), 3);
    let message = format!("{} {verb} {}, in {topics}", counted(total, trouble.noun), trouble.state);
    Diagnostic::warning(Code::Unhealthy, message).help(trouble.help)
}

//! A topic's entry.

use super::entry::Entry;
use super::row::Row;
use crate::engine::plan::{ChangeReport, Plan};
use crate::model::{Action, Kind};

pub fn entry(plan: &Plan, change: &ChangeReport, verbose: bool) -> Entry {
    let mut entry = Entry::of_resource(Kind::Topic, &change.address, Some(change), &[], verbose);

    if change.action == Action::Destroy
        && let Some(topic) = plan.topics.get(&change.address).and_then(|topic| topic.before.as_ref())
    {
        entry.rows.extend([Row::new("name", &topic.name), Row::new("cluster", topic.cluster.as_str())]);
    }
    entry
}

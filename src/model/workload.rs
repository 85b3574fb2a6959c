//! The traffic and durations that an estate is judged on.
//!
//! What was measured, or is supposed with `--load`, is no part of any resource. It stands in this table beside the
//! estate, and so can't reach the state or show as a change.

use foldhash::{HashMap, HashSet};

use super::days::Days;
use super::traffic::Traffic;
use crate::vocabulary::address::Address;
use crate::vocabulary::growth::Growth;
use crate::vocabulary::units::{Bytes, Duration, Timestamp};

#[derive(Clone, Debug)]
pub struct TrafficHistory {
    pub days: Days,
    /// What its figures count: 1 for a topic's bytes, or the size of a queue's messages.
    pub bytes_each: f64,
}

/// A resource that is not listed is judged on what it declares.
#[derive(Clone, Debug, Default)]
pub struct Workload {
    /// A topic's, or a mapping's own.
    pub traffic: HashMap<Address, Traffic>,
    /// Of a mapping's function.
    pub durations: HashMap<Address, Duration>,
    /// As measured. `traffic` has the declared size instead, where that is smaller.
    pub record_sizes: HashMap<Address, Bytes>,
    /// Of a topic, or of what a mapping reads.
    pub histories: HashMap<Address, TrafficHistory>,
    /// The newest sample, from which forecasts count.
    pub measured_until: Option<Timestamp>,
    /// Of Kafka's own topics, by their cluster and then by name.
    pub internal: HashMap<Address, HashMap<String, Traffic>>,
    /// The topics whose measured traffic is only a lower bound.
    pub partial: HashSet<Address>,
    /// What is supposed of each topic and mapping, and under a cluster's address of Kafka's own topics. `traffic` has
    /// it already, but imported sizes don't.
    pub growth: HashMap<Address, Growth>,
}

//! What a plan of Terraform's tells about a resource, besides its settings. The rules read it, and no state keeps it.

use super::text::Text;
use crate::vocabulary::address::Address;

/// The default says nothing, as for a resource that is not Terraform's.
#[derive(Clone, Debug, Default)]
pub struct ProviderFacts {
    /// It replaces a resource that is destroyed only once this one exists.
    pub is_created_first: bool,
    /// For a mapping whose queue has no ARN yet.
    pub new_queue: Option<NewQueue>,
    /// For a mapping before the change: its queue, if the change destroys or replaces that.
    pub deleted_queue: Option<Address>,
    /// For an MSK cluster that has one.
    pub configuration: Option<ConfigurationRevision>,
    /// For an MSK cluster: whether clients can sign in with SCRAM.
    pub takes_scram: Option<bool>,
    /// For a topic: its provider changes the replication factor itself, on brokers that it picks at random.
    pub picks_brokers_at_random: bool,
}

/// What is known of a queue that the same change creates.
#[derive(Clone, Debug)]
pub struct NewQueue {
    /// `None` if it may be any of several.
    pub address: Option<Address>,
    pub is_fifo: bool,
}

/// The configuration that an MSK cluster's brokers run with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigurationRevision {
    pub arn: Text,
    pub revision: Text,
}

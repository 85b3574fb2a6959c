//! What there is to import, and what is known of where it came from.

use crate::model::{Estate, Kind, Resource, Spec};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// The bytes and the name of a file.
pub type File = (Vec<u8>, String);

pub struct Request<'a> {
    /// Merged in this order.
    pub batches: &'a [Batch],
    /// What the configuration has blocks for.
    pub declared: &'a Estate,
    /// True if blocks will be generated for the resources that have none.
    pub generates: bool,
    /// True if what a listing lacks is gone.
    pub is_complete: bool,
    /// What was found out while the batches were gathered.
    pub notes: &'a [Diagnostic],
}

/// Files that belong together. Those from Kafka's own tools are all about one cluster.
pub struct Batch {
    pub files: Vec<File>,
    pub subject: Subject,
    /// True if what is new in it belongs to someone else.
    pub observes: bool,
    pub only: Selection,
}

pub enum Subject {
    /// The user chose the files, so only they can tell what they cover. `cluster` is for those from Kafka's tools.
    Unstated {
        cluster: Option<Address>,
        /// The name of their folder, if it is one within the folder that was given.
        folder: Option<String>,
    },
    /// All that was read about a recorded cluster.
    Cluster {
        address: Address,
        topics_from: Option<TopicSource>,
        /// False if it was looked for in a default account or project, where a namesake may have answered.
        is_certain: bool,
    },
    /// The recorded account or project says that there is no such cluster.
    MissingCluster(Address),
    /// Every mapping that an account has in a region. Without a region, it was the default one of `aws`.
    Region { region: Option<String>, account: String },
}

/// Whose word counts on which topics a cluster has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TopicSource {
    Cloud,
    Kafka,
}

impl Subject {
    /// The cluster of the files that don't name one.
    pub(super) fn cluster(&self) -> Option<&Address> {
        match self {
            Self::Unstated { cluster, .. } => cluster.as_ref(),
            Self::Cluster { address, .. } | Self::MissingCluster(address) => Some(address),
            Self::Region { .. } => None,
        }
    }
}

/// The resources, blocks and modules that may change. Empty for all.
#[derive(Clone, Default)]
pub struct Selection(pub Vec<Address>);

impl Selection {
    pub fn has(&self, address: &Address) -> bool {
        self.0.is_empty() || self.0.iter().any(|chosen| chosen.covers(address))
    }

    /// A topic is chosen with its cluster too.
    pub fn takes<R: Resource>(&self, address: &Address, resource: &R) -> bool {
        let is_on_chosen_cluster = resource.spec().cluster().is_some_and(|cluster| self.has(cluster));
        self.has(address) || (R::Spec::KIND == Kind::Topic && is_on_chosen_cluster)
    }
}

//! Clusters, topics, event source mappings and their changes, as typed values.
//!
//! A value here may break a service's rule: judging it is the job of `rules`. Settings have the names that they have
//! in the configuration, so that the state, the plan and references between blocks all share one vocabulary.

mod change;
mod cloud_names;
mod cluster;
mod directory;
mod drift;
mod esm;
mod estate;
mod fleet;
mod layout;
mod pairing;
mod prices;
mod resource;
mod settings;
mod topic;
pub mod withheld;

pub use change::{Action, Caveats, Change, Changes, Desired, History};
pub use cloud_names::{Arn, Function, GoogleName, KafkaVersion, Locator, same_project};
pub use cluster::{BalanceBy, ClusterKind, ClusterSpec, External, Google, Msk, Rebalance, SelfManaged, Service};
pub use directory::Directory;
pub use drift::drift;
pub use esm::{
    ConsumptionMode, EsmSpec, Filter, KafkaSource, Provisioned, QueueSource, SchemaRegistry, Source, SourceAccess,
    StartingPosition,
};
pub use estate::{Cluster, Esm, Estate, Index, Kind, Table, Topic};
pub use fleet::{Broker, BrokerId, Fleet};
pub use layout::{Basis, Layout, Partition, Replicas};
pub use pairing::{Fallback, Pairing, Pairs};
pub use prices::{Price, PriceOverrides};
pub use resource::{Lifecycle, Origin, Resource, Spec};
pub use settings::{AttributeChange, Data, Settings, is_default};
pub use topic::{Shape, TopicSpec, Traffic};

//! Clusters, topics, event source mappings and their changes, as typed values.
//!
//! A value here may break a service's rule: judging it is the job of `rules`. Settings have the names that they have
//! in the configuration, so that the state, the plan and references between blocks all share one vocabulary.

mod attribute;
mod change;
mod cloud_names;
mod cluster;
mod config_value;
mod coverage;
mod data;
mod days;
mod default_configs;
mod directory;
mod drift;
mod esm;
mod estate;
mod field;
mod fleet;
mod imported;
mod kind;
mod layout;
mod lifecycle;
mod manager;
mod origin;
mod owners;
mod ownership;
mod pairing;
mod past;
mod prices;
mod provider_facts;
mod resource;
mod sealing;
mod secrets;
mod settings;
mod spec;
mod text;
mod topic;
mod topic_configs;
mod topic_role;
mod traffic;
mod usage;
mod workload;

pub use attribute::{Attribute, Attributes, Leads, Nesting};
pub use change::{Action, Change, Changes, Desired, Doubt, History};
pub use cloud_names::{Arn, Function, GoogleName, Locator, host_of};
pub use cluster::{BalanceBy, ClusterKind, ClusterSpec, External, Google, Host, Msk, Rebalance, SelfManaged, Service};
pub use config_value::is_same_config_value;
pub use coverage::{Coverage, Measure, Period, Shortfall};
pub use data::{Data, differing_keys, is_default, may_agree};
pub use days::{Daily, Days};
pub use default_configs::{
    CLEANUP_POLICY, MAX_MESSAGE_BYTES, MIN_ISR, SEGMENT_BYTES, UNCLEAN_ELECTION, of_kafka as kafkas_default,
    of_service as default_config,
};
pub use directory::Directory;
pub use drift::{Difference, Drift};
pub use esm::{
    ConsumptionMode, EsmSpec, Filter, KafkaSource, Provisioned, QueueSource, RecordFormat, SchemaRegistry, Source,
    SourceAccess, StartingPosition, Validated,
};
pub use estate::{Entry, Estate, Index, Table};
pub use fleet::{Broker, BrokerId, Fleet};
pub use imported::{ENCRYPTED_FILTERS, OtherSettings, Retention};
pub use kind::Kind;
pub use layout::{Basis, Layout, Partition, Replicas};
pub use lifecycle::{AttributePath, Ignored, Lifecycle};
pub use manager::{Manager, RootName};
pub use origin::{Elsewhere, Origin, Place};
pub use owners::OwnerRule;
pub use ownership::{FrontEnd, Ownership};
pub use pairing::{Fallback, Pairing, Pairs};
pub use past::{Consent, Declared, DeployedStack, Past, Reader};
pub use prices::{Price, PriceOverrides};
pub use provider_facts::{ConfigurationRevision, NewQueue};
pub use resource::{Cluster, Esm, ImportedCluster, Resource, Topic, attributes_of};
pub use sealing::{is_sealed, masked};
pub use secrets::{TAGS, seal_other_settings, seal_uris};
pub use settings::{AttributeChange, ProviderAttribute, Settings};
pub use spec::Spec;
pub use text::{Text, TextMap, Withheld};
pub use topic::{Shape, TopicSpec};
pub use topic_configs::{EffectiveConfig, EffectiveConfigs, SetBy};
pub use topic_role::TopicRole;
pub use traffic::{Traffic, TrafficSource};
pub use usage::{
    CloudName, ClusterName, MeasuredFunction, MeasuredTraffic, PeakAndMean, RegionalName, TopicName, Usage, find_named,
};
pub use workload::{TrafficHistory, Workload};

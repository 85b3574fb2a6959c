//! Who runs a cluster, and what follows from that.
//!
//! Code that serves every cluster asks one of these questions, and doesn't test for a service. Each answer lists every
//! service, so a new one can't be added without answering them all.

use std::collections::BTreeSet;

use serde::Serialize;

use super::google::Google;
use super::msk::Msk;
use super::unmanaged::{External, SelfManaged};
use crate::model::cloud_names::{GoogleName, KafkaVersion, is_serverless_server};
use crate::model::field::Field;
use crate::model::text::Text;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::Bytes;

keywords! {
    pub enum ClusterKind {
        Google = "google",
        Msk = "msk",
        SelfManaged = "self_managed",
        External = "external",
    }
}

impl ClusterKind {
    /// A service creates it, and deletes it with all that is on it.
    pub fn is_made_by_service(self) -> bool {
        match self {
            Self::Google | Self::Msk => true,
            Self::SelfManaged | Self::External => false,
        }
    }

    /// Its brokers are planned here, and it is on the user's bill.
    pub fn is_ours(self) -> bool {
        match self {
            Self::Google | Self::Msk | Self::SelfManaged => true,
            Self::External => false,
        }
    }

    /// The user lists its brokers by id.
    pub fn has_declared_brokers(self) -> bool {
        match self {
            Self::SelfManaged => true,
            Self::Google | Self::Msk | Self::External => false,
        }
    }
}

keywords! {
    /// Who moves partitions: the service, the user with an exported reassignment, or nobody.
    pub enum Rebalance {
        Auto = "auto",
        Manual = "manual",
        None = "none",
    }
}

impl Field for Rebalance {}

impl Rebalance {
    /// From the mode in Google's API, where the default is not to rebalance.
    pub fn from_google(mode: &str) -> Option<Self> {
        match mode {
            "AUTO_REBALANCE_ON_SCALE_UP" => Some(Self::Auto),
            "NO_REBALANCE" | "MODE_UNSPECIFIED" => Some(Self::None),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Service {
    Google(Google),
    Msk(Msk),
    SelfManaged(SelfManaged),
    External(External),
}

/// Where a cluster runs, whoever owns it. An external cluster is on Google or MSK if its name or its servers say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Google,
    Msk,
    Elsewhere,
}

impl Host {
    /// The attributes of a topic that can't change once it exists.
    pub fn fixed_topic_attributes(self) -> &'static [&'static str] {
        match self {
            Self::Google => &["replication_factor"],
            Self::Msk | Self::Elsewhere => &[],
        }
    }

    /// Lambda reads MSK by its ARN, and any other cluster as a self-managed source.
    pub fn is_read_by_arn(self) -> bool {
        match self {
            Self::Msk => true,
            Self::Google | Self::Elsewhere => false,
        }
    }

    /// The service chooses `segment.bytes` itself.
    pub fn fixes_segment_size(self) -> bool {
        match self {
            Self::Google => true,
            Self::Msk | Self::Elsewhere => false,
        }
    }
}

impl Service {
    pub fn kind(&self) -> ClusterKind {
        match self {
            Self::Google(_) => ClusterKind::Google,
            Self::Msk(_) => ClusterKind::Msk,
            Self::SelfManaged(_) => ClusterKind::SelfManaged,
            Self::External(_) => ClusterKind::External,
        }
    }

    pub fn host(&self) -> Host {
        let host_of = |servers: &BTreeSet<String>| match GoogleName::from_servers(servers) {
            Some(_) => Host::Google,
            None => Host::Elsewhere,
        };
        match self {
            Self::Google(_) | Self::External(External { resource_name: Some(_), .. }) => Host::Google,
            Self::Msk(_) | Self::External(External { arn: Some(_), .. }) => Host::Msk,
            // Terraform has yet to learn its ARN.
            Self::External(external) if external.bootstrap_servers.is_empty() && external.is_serverless() => Host::Msk,
            Self::SelfManaged(own) => host_of(&own.bootstrap_servers),
            Self::External(external) => host_of(&external.bootstrap_servers),
        }
    }

    /// It is on MSK Serverless, as its resource, its description, its ARN or the names of its servers show.
    pub fn is_serverless(&self) -> bool {
        match self {
            Self::External(external) => external.is_serverless(),
            Self::SelfManaged(own) => own.bootstrap_servers.iter().any(|server| is_serverless_server(server)),
            Self::Google(_) | Self::Msk(_) => false,
        }
    }

    /// It can move partitions onto new brokers by itself.
    pub fn can_rebalance(&self) -> bool {
        match self {
            Self::Google(_) => true,
            Self::Msk(msk) => msk.is_express(),
            Self::SelfManaged(_) | Self::External(_) => false,
        }
    }

    pub fn is_express(&self) -> bool {
        matches!(self, Self::Msk(msk) if msk.is_express())
    }

    pub fn default_rebalance(&self) -> Rebalance {
        if self.can_rebalance() {
            Rebalance::Auto
        } else if self.kind().is_ours() {
            Rebalance::Manual
        } else {
            Rebalance::None
        }
    }

    /// While it rebalances by itself, it refuses a user's reassignments.
    pub fn rebalancing_blocks_reassignments(&self) -> bool {
        match self {
            Self::Msk(_) => true,
            Self::Google(_) | Self::SelfManaged(_) | Self::External(_) => false,
        }
    }

    /// Its brokers are never removed, so their number depends on how large it has ever been.
    pub fn keeps_every_broker(&self) -> bool {
        match self {
            Self::Google(_) => true,
            Self::Msk(_) | Self::SelfManaged(_) | Self::External(_) => false,
        }
    }

    /// It bills for the data that brokers copy between zones.
    pub fn charges_for_replication(&self) -> bool {
        match self {
            Self::Google(_) => true,
            Self::Msk(_) | Self::SelfManaged(_) | Self::External(_) => false,
        }
    }

    /// The attribute that sets how many brokers there are.
    pub fn size_attribute(&self) -> Attr {
        match self {
            Self::Google(_) => Attr::Vcpu,
            Self::Msk(_) | Self::SelfManaged(_) | Self::External(_) => Attr::Brokers,
        }
    }

    /// Google's location, or MSK's region.
    pub fn location(&self) -> Option<Text> {
        match self {
            Self::Google(google) => Some(google.location.clone()),
            Self::Msk(msk) => msk.region().map(Text::from),
            Self::SelfManaged(_) | Self::External(_) => None,
        }
    }

    pub fn aws_region(&self) -> Option<&str> {
        match self {
            Self::Msk(msk) => msk.region(),
            Self::Google(_) | Self::SelfManaged(_) | Self::External(_) => None,
        }
    }

    pub fn arn(&self) -> Option<&str> {
        match self {
            Self::Msk(Msk { arn, .. }) | Self::External(External { arn, .. }) => arn.as_deref(),
            Self::Google(_) | Self::SelfManaged(_) => None,
        }
    }

    pub fn vpc(&self) -> Option<&str> {
        match self {
            Self::Msk(Msk { vpc, .. })
            | Self::SelfManaged(SelfManaged { vpc, .. })
            | Self::External(External { vpc, .. }) => vpc.as_deref(),
            Self::Google(_) => None,
        }
    }

    /// As it is written. Without it, Google chooses a size, which the cluster's `Fleet` has.
    pub fn disk_per_broker(&self) -> Option<Bytes> {
        match self {
            Self::Google(Google { disk_per_broker, .. })
            | Self::Msk(Msk { disk_per_broker, .. })
            | Self::SelfManaged(SelfManaged { disk_per_broker, .. }) => *disk_per_broker,
            Self::External(_) => None,
        }
    }

    /// How many partitions move at once. On MSK it is what AWS advises.
    pub fn default_batch_size(&self) -> usize {
        match self {
            Self::Msk(msk) if msk.is_express() => 20,
            Self::Msk(_) => 10,
            Self::Google(_) | Self::SelfManaged(_) | Self::External(_) => 50,
        }
    }

    pub fn kafka_version(&self) -> Option<KafkaVersion> {
        match self {
            Self::Msk(msk) => msk.version(),
            Self::Google(_) | Self::SelfManaged(_) | Self::External(_) => None,
        }
    }

    pub(super) fn settings(&self) -> &dyn Field {
        match self {
            Self::Google(google) => google,
            Self::Msk(msk) => msk,
            Self::SelfManaged(own) => own,
            Self::External(external) => external,
        }
    }
}

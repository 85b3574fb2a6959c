//! The settings of a cluster.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::is_default;
use super::{Arn, GoogleName, KafkaVersion, Kind, Locator, Spec, same_project};
use crate::units::Bytes;
use crate::words::words;

words! {
    pub enum ClusterKind {
        Google = "google",
        Msk = "msk",
        SelfManaged = "self_managed",
        External = "external",
    }
}

impl ClusterKind {
    /// A service creates it, and deletes it with all that is on it.
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Google | Self::Msk)
    }
}

words! {
    /// Who moves partitions: the service, the user with an exported reassignment, or nobody.
    pub enum Rebalance {
        Auto = "auto",
        Manual = "manual",
        None = "none",
    }
}

impl Rebalance {
    /// From the mode in Google's API, where the default is not to.
    pub fn from_google(mode: &str) -> Option<Self> {
        match mode {
            "AUTO_REBALANCE_ON_SCALE_UP" => Some(Self::Auto),
            "NO_REBALANCE" | "MODE_UNSPECIFIED" => Some(Self::None),
            _ => None,
        }
    }
}

words! {
    #[derive(Default)]
    pub enum BalanceBy {
        #[default]
        Count = "count",
        Traffic = "traffic",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClusterSpec {
    pub name: String,
    #[serde(flatten)]
    pub service: Service,
    pub rebalance: Rebalance,
    pub balance_by: BalanceBy,
    /// In percent.
    pub rebalance_tolerance: Decimal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Service {
    Google(Google),
    Msk(Msk),
    SelfManaged(SelfManaged),
    External(External),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Google {
    #[serde(skip_serializing_if = "is_default")]
    pub project: Option<String>,
    pub location: String,
    pub vcpu: u32,
    pub memory: Bytes,
    #[serde(skip_serializing_if = "is_default")]
    pub disk_per_broker: Option<Bytes>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_broker_downscale: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub subnets: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub kms_key: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Msk {
    #[serde(skip_serializing_if = "is_default")]
    pub arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub region: Option<String>,
    pub instance_type: String,
    pub brokers: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub disk_per_broker: Option<Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    pub kafka_version: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub subnets: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub security_groups: Option<BTreeSet<String>>,
}

impl Msk {
    pub fn is_express(&self) -> bool {
        self.instance_type.starts_with("express.")
    }

    pub fn is_t3(&self) -> bool {
        self.instance_type.starts_with("kafka.t3.")
    }

    /// MSK takes one subnet in each zone.
    pub fn zone_count(&self) -> u32 {
        self.zones.as_ref().or(self.subnets.as_ref()).map_or(3, |zones| zones.len().max(1) as u32)
    }

    pub fn version(&self) -> Option<KafkaVersion> {
        KafkaVersion::parse(self.kafka_version.as_ref()?)
    }

    pub fn region(&self) -> Option<&str> {
        self.region.as_deref().or_else(|| Some(Arn::parse(self.arn.as_ref()?)?.region))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelfManaged {
    pub bootstrap_servers: BTreeSet<String>,
    /// The zone of each broker.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brokers: BTreeMap<super::BrokerId, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
}

/// A cluster that is owned elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct External {
    #[serde(skip_serializing_if = "is_default")]
    pub arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub resource_name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bootstrap_servers: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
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

    pub fn default_rebalance(&self) -> Rebalance {
        match self {
            Self::Google(_) => Rebalance::Auto,
            Self::Msk(msk) if msk.is_express() => Rebalance::Auto,
            Self::Msk(_) | Self::SelfManaged(_) => Rebalance::Manual,
            Self::External(_) => Rebalance::None,
        }
    }
}

impl ClusterSpec {
    /// With the service's default way of rebalancing.
    pub fn new(name: impl Into<String>, service: Service) -> Self {
        let rebalance = service.default_rebalance();
        Self { name: name.into(), service, rebalance, balance_by: BalanceBy::Count, rebalance_tolerance: Decimal::TEN }
    }

    /// A cluster that is known only by what points at it.
    pub fn external(locator: &Locator) -> Self {
        let external = match locator {
            Locator::Google(name) => External { resource_name: Some(name.to_string()), ..External::default() },
            Locator::Msk { arn, .. } => External { arn: arn.clone(), ..External::default() },
            Locator::Servers(servers) => External { bootstrap_servers: servers.clone(), ..External::default() },
        };
        Self::new(locator.name(), Service::External(external))
    }

    pub fn kind(&self) -> ClusterKind {
        self.service.kind()
    }

    pub fn google(&self) -> Option<&Google> {
        if let Service::Google(google) = &self.service { Some(google) } else { None }
    }

    pub fn msk(&self) -> Option<&Msk> {
        if let Service::Msk(msk) = &self.service { Some(msk) } else { None }
    }

    pub fn locator(&self) -> Locator {
        let name = self.name.clone();
        match &self.service {
            Service::Google(Google { project, location, .. }) => {
                Locator::Google(GoogleName { project: project.clone(), location: location.clone(), name })
            }
            Service::Msk(msk) => Locator::Msk { name, region: msk.region().map(str::to_owned), arn: msk.arn.clone() },
            Service::SelfManaged(own) => Locator::from_servers(&own.bootstrap_servers),
            Service::External(external) => {
                let google = external.resource_name.as_deref().and_then(GoogleName::parse);
                let by_name = google.map(|(name, _)| Locator::Google(name));
                let by_arn = || Locator::from_arn(external.arn.as_ref()?);
                by_name.or_else(by_arn).unwrap_or_else(|| Locator::from_servers(&external.bootstrap_servers))
            }
        }
    }

    pub fn arn(&self) -> Option<&str> {
        match &self.service {
            Service::Msk(Msk { arn, .. }) | Service::External(External { arn, .. }) => arn.as_deref(),
            Service::Google(_) | Service::SelfManaged(_) => None,
        }
    }

    pub fn vpc(&self) -> Option<&str> {
        match &self.service {
            Service::Msk(Msk { vpc, .. })
            | Service::SelfManaged(SelfManaged { vpc, .. })
            | Service::External(External { vpc, .. }) => vpc.as_deref(),
            Service::Google(_) => None,
        }
    }

    /// Lambda reads MSK by its ARN, and any other cluster as a self-managed source.
    pub fn is_on_msk(&self) -> bool {
        self.msk().is_some() || self.arn().is_some()
    }

    pub fn is_on_google(&self) -> bool {
        matches!(self.locator(), Locator::Google(_))
    }
}

/// A setting that was left out keeps its recorded value.
pub(super) fn keep<T: Clone>(setting: &mut Option<T>, recorded: &Option<T>) {
    if setting.is_none() {
        setting.clone_from(recorded);
    }
}

impl Spec for ClusterSpec {
    const KIND: Kind = Kind::Cluster;

    fn inherit(&mut self, recorded: &Self) {
        let same_name = self.name == recorded.name;
        match (&mut self.service, &recorded.service) {
            (Service::Google(new), Service::Google(old)) => {
                let same_project = same_project(new.project.as_deref(), old.project.as_deref());
                if same_project && old.project.is_some() {
                    new.project.clone_from(&old.project);
                }
                // These name a region, so they can't follow a cluster to another.
                if new.location == old.location {
                    keep(&mut new.zones, &old.zones);
                    keep(&mut new.subnets, &old.subnets);
                    keep(&mut new.kms_key, &old.kms_key);
                }
            }
            (Service::Msk(new), Service::Msk(old)) => {
                keep(
                    &mut new.disk_per_broker,
                    &old.disk_per_broker.filter(|_| !new.instance_type.starts_with("express.")),
                );
                keep(&mut new.kafka_version, &old.kafka_version);
                if new.region().zip(old.region()).is_none_or(|(new, old)| new == old) {
                    keep(&mut new.region, &old.region);
                    keep(&mut new.arn, &old.arn.clone().filter(|_| same_name));
                    keep(&mut new.zones, &old.zones);
                    keep(&mut new.vpc, &old.vpc);
                    keep(&mut new.subnets, &old.subnets);
                    keep(&mut new.security_groups, &old.security_groups);
                }
            }
            (Service::SelfManaged(new), Service::SelfManaged(old)) => keep(&mut new.vpc, &old.vpc),
            (Service::External(new), Service::External(old)) => keep(&mut new.vpc, &old.vpc),
            _ => {}
        }
    }
}

//! The clouds' own names for things, and when two of them name the same thing.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Serialize, Serializer};

use super::data::may_agree;
use super::field::Field;
use super::text::Text;

/// `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`.
#[derive(Clone, Copy, Debug)]
pub struct Arn<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.strip_prefix("arn:")?.splitn(5, ':').skip(1);
        Some(Self { service: parts.next()?, region: parts.next()?, account: parts.next()?, resource: parts.next()? })
    }

    /// The name in `cluster/NAME/UUID`, or in the ARN of one of its brokers or topics.
    pub fn cluster_name(self) -> Option<&'a str> {
        if self.service != "kafka" {
            return None;
        }
        self.resource.split('/').nth(1)
    }

    /// MSK ends the id of a provisioned cluster with a number, such as `-5`, and that of a Serverless one like `-s2`.
    pub fn is_of_serverless_cluster(self) -> bool {
        self.service == "kafka" && self.resource.rsplit_once("-s").is_some_and(|(_, cell)| cell.parse::<u8>().is_ok())
    }
}

/// A Lambda function, by name or by ARN, perhaps with an alias.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Function(pub Text);

impl Function {
    /// `name` or `name:alias`, however it was spelled.
    pub fn known_name(&self) -> Option<&str> {
        let spelled = self.0.known()?;
        let name = spelled.split_once(":function:").map_or(spelled, |(_, name)| name);
        Some(name.strip_suffix(":$LATEST").unwrap_or(name))
    }

    /// All of a function's aliases are measured and limited together.
    pub fn name_without_alias(&self) -> Option<&str> {
        self.known_name()?.split(':').next()
    }

    /// As [`Self::known_name`], for messages.
    pub fn name(&self) -> Text {
        self.known_name().map_or_else(|| self.0.clone(), Text::from)
    }

    pub fn arn(&self) -> Option<Arn<'_>> {
        Arn::parse(self.0.known()?)
    }

    /// A bare name may be the function of that name in any account and region.
    pub fn is(&self, other: &Self) -> bool {
        if let Some((own, others)) = self.arn().zip(other.arn())
            && (own.region != others.region || own.account != others.account)
        {
            return false;
        }
        self == other
            || (self.0.is_known() && self.known_name() == other.known_name())
            || self.is_named_after(other)
            || other.is_named_after(self)
    }

    /// Whether CloudFormation made its name up for `symbol`, a function that a template leaves unnamed.
    pub fn is_named_after(&self, symbol: &Self) -> bool {
        let (Some(name), Text::Symbol(symbol)) = (self.known_name(), &symbol.0) else { return false };
        is_made_up_for(name, symbol)
    }
}

impl Field for Function {
    fn is_withheld(&self) -> bool {
        self.0.is_withheld()
    }
}

/// Whether `name` is `STACK-LOGICALID-RANDOM`, for the resource that `symbol` refers to. A long id is cut short.
pub(super) fn is_made_up_for(name: &str, symbol: &str) -> bool {
    const SHORTEST_CUT: usize = 20;
    let matches = || {
        let (reference, suffix) = symbol.strip_prefix("${")?.split_once('}')?;
        let id = reference.trim_end_matches(".Arn").rsplit(['/', '.']).next()?;
        let [_, .., written, random] = name.strip_suffix(suffix)?.split('-').collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_random = (12..=13).contains(&random.len()) && random.bytes().all(|it| it.is_ascii_alphanumeric());
        Some(is_random && (written == id || (written.len() >= SHORTEST_CUT && id.starts_with(written))))
    };
    matches() == Some(true)
}

/// Whether two projects may be one. A project's number and its id can't be compared offline.
pub fn same_project(one: Option<&str>, other: Option<&str>) -> bool {
    let is_number = |project: &str| project.bytes().all(|byte| byte.is_ascii_digit());
    one.zip(other).is_none_or(|(one, other)| one == other || is_number(one) != is_number(other))
}

/// The place and name of a Google cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoogleName {
    pub project: Option<String>,
    pub location: Text,
    pub name: Text,
}

impl GoogleName {
    /// Reads `projects/P/locations/L/clusters/C`, and gives the topic if `/topics/T` follows.
    pub fn parse(resource_name: &str) -> Option<(Self, Option<&str>)> {
        let parts: Vec<&str> = resource_name.split('/').collect();
        let ["projects", project, "locations", location, "clusters", name, ref rest @ ..] = parts[..] else {
            return None;
        };
        let topic = match rest {
            [] => None,
            ["topics", topic] => Some(*topic),
            _ => return None,
        };
        let project = if project == "-" { None } else { Some(project.to_owned()) };
        Some((Self { project, location: location.into(), name: name.into() }, topic))
    }

    /// From a bootstrap address of the form that spells the cluster out.
    pub(super) fn from_servers(servers: &BTreeSet<String>) -> Option<Self> {
        servers.iter().find_map(|server| match host_of(server).split('.').collect::<Vec<_>>()[..] {
            ["bootstrap", name, location, "managedkafka", project, "cloud", "goog"] => {
                Some(Self { project: Some(project.to_owned()), location: location.into(), name: name.into() })
            }
            _ => None,
        })
    }

    pub fn bootstrap(&self) -> Option<String> {
        let project = self.project.as_ref()?;
        Some(format!("bootstrap.{}.{}.managedkafka.{project}.cloud.goog:9092", self.name, self.location))
    }

    fn is(&self, other: &Self) -> bool {
        self.name.is_known()
            && self.name == other.name
            && self.location == other.location
            && same_project(self.project.as_deref(), other.project.as_deref())
    }
}

impl fmt::Display for GoogleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let project = self.project.as_deref().unwrap_or("-");
        write!(f, "projects/{project}/locations/{}/clusters/{}", self.location, self.name)
    }
}

impl Serialize for GoogleName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Field for GoogleName {
    fn is_withheld(&self) -> bool {
        self.location.is_withheld() || self.name.is_withheld()
    }
}

pub fn host_of(server: &str) -> &str {
    server.rsplit_once(':').map_or(server, |(host, _)| host)
}

/// Such as `boot-a1b2c3d4.c1.kafka-serverless.us-east-1.amazonaws.com:9098`.
pub(super) fn is_serverless_server(server: &str) -> bool {
    matches!(host_of(server).split('.').collect::<Vec<_>>()[..], [.., "kafka-serverless", _, "amazonaws", "com"])
}

/// How something outside a cluster's own block points at it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Locator {
    Google(GoogleName),
    Msk { name: Text, region: Option<String>, arn: Option<String> },
    Servers(BTreeSet<String>),
}

impl Locator {
    pub fn from_arn(text: &str) -> Option<Self> {
        let arn = Arn::parse(text)?;
        let name = arn.cluster_name()?.into();
        Some(Self::Msk { name, region: Some(arn.region.to_owned()), arn: Some(text.to_owned()) })
    }

    pub fn from_servers(servers: &BTreeSet<String>) -> Self {
        match GoogleName::from_servers(servers) {
            Some(name) => Self::Google(name),
            None => Self::Servers(servers.clone()),
        }
    }

    /// Whether both may point at one cluster. A part that either leaves out matches anything.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Google(own), Self::Google(other)) => own.is(other),
            (Self::Msk { name, region, arn }, Self::Msk { name: other_name, region: other_region, arn: other_arn }) => {
                name.is_known()
                    && name == other_name
                    && may_agree(region.as_ref(), other_region.as_ref())
                    && may_agree(arn.as_ref(), other_arn.as_ref())
            }
            (Self::Servers(own), Self::Servers(other)) => !own.is_disjoint(other),
            _ => false,
        }
    }

    /// Whether this is an MSK cluster, and `server` has the name that AWS gives its brokers, such as
    /// `b-1.orders.a1b2c3.c2.kafka.eu-west-1.amazonaws.com`. AWS drops the capitals and hyphens of a cluster's name there.
    pub fn has_msk_broker(&self, server: &str) -> bool {
        let Self::Msk { name, region, .. } = self else { return false };
        let labels: Vec<&str> = host_of(server).split('.').collect();
        let [_, .., cluster, _, _, "kafka", in_region, "amazonaws", "com"] = labels[..] else { return false };
        let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
        name.known().is_some_and(|name| plain(name) == plain(cluster))
            && region.as_deref().is_none_or(|region| region == in_region)
    }

    /// A name for a cluster that is known only by this. Locators that match have the same name, unless they are servers.
    pub fn name(&self) -> Text {
        match self {
            Self::Google(GoogleName { name, .. }) | Self::Msk { name, .. } => name.clone(),
            Self::Servers(servers) => servers.first().map_or("kafka", |server| host_of(server)).into(),
        }
    }
}

/// A Kafka version, without MSK's suffixes `.x`, `.kraft` and `.tiered`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KafkaVersion(Vec<u32>);

impl KafkaVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split('.').map_while(|part| part.parse().ok()).collect();
        if numbers.is_empty() { None } else { Some(Self(numbers)) }
    }

    /// Compares the numbers that both have, so `3.9.x` is not before `3.9.1`.
    pub fn is_before(&self, other: &[u32]) -> bool {
        let shared = self.0.len().min(other.len());
        self.0[..shared] < other[..shared]
    }

    /// `3.9.x` and `3.9.1` are both of the series 3.9.
    pub fn is_of_series(&self, series: &[u32]) -> bool {
        self.0.starts_with(series)
    }

    pub fn numbers(&self) -> &[u32] {
        &self.0
    }
}

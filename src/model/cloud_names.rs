//! The clouds' own names for things, and when two of them name the same thing.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::withheld;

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
        self.resource.split('/').nth(1).filter(|_| self.service == "kafka")
    }
}

/// A Lambda function, by name or by ARN, perhaps with an alias.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Function(pub String);

impl Function {
    /// `name` or `name:alias`, however it was spelled.
    pub fn name(&self) -> &str {
        let name = self.0.split_once(":function:").map_or(&*self.0, |(_, name)| name);
        name.strip_suffix(":$LATEST").unwrap_or(name)
    }

    pub fn arn(&self) -> Option<Arn<'_>> {
        Arn::parse(&self.0)
    }

    pub fn is(&self, other: &Self) -> bool {
        let same_place =
            self.arn().zip(other.arn()).is_none_or(|(a, b)| (a.region, a.account) == (b.region, b.account));
        self.name() == other.name() && same_place
    }
}

/// Whether two projects may be one. A project's number and its id can't be compared offline.
pub fn same_project(a: Option<&str>, b: Option<&str>) -> bool {
    let is_number = |project: &str| project.bytes().all(|byte| byte.is_ascii_digit());
    a.and_then(withheld::known)
        .zip(b.and_then(withheld::known))
        .is_none_or(|(a, b)| a == b || is_number(a) != is_number(b))
}

/// The place and name of a Google cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoogleName {
    pub project: Option<String>,
    pub location: String,
    pub name: String,
}

impl GoogleName {
    /// Reads `projects/P/locations/L/clusters/C`, and gives the topic if `/topics/T` follows.
    pub fn parse(resource_name: &str) -> Option<(Self, Option<&str>)> {
        let parts: Vec<&str> = resource_name.split('/').collect();
        let (project, location, name, topic) = match parts[..] {
            ["projects", project, "locations", location, "clusters", name] => (project, location, name, None),
            ["projects", project, "locations", location, "clusters", name, "topics", topic] => {
                (project, location, name, Some(topic))
            }
            _ => return None,
        };
        let project = (project != "-").then(|| project.to_owned());
        Some((Self { project, location: location.to_owned(), name: name.to_owned() }, topic))
    }

    fn from_bootstrap(server: &str) -> Option<Self> {
        match host(server).split('.').collect::<Vec<_>>()[..] {
            ["bootstrap", name, location, "managedkafka", project, "cloud", "goog"] => {
                Some(Self { project: Some(project.to_owned()), location: location.to_owned(), name: name.to_owned() })
            }
            _ => None,
        }
    }

    pub fn bootstrap(&self) -> Option<String> {
        let project = self.project.as_ref()?;
        Some(format!("bootstrap.{}.{}.managedkafka.{project}.cloud.goog:9092", self.name, self.location))
    }

    fn is(&self, other: &Self) -> bool {
        withheld::known(&self.name).is_some()
            && (&self.name, &self.location) == (&other.name, &other.location)
            && same_project(self.project.as_deref(), other.project.as_deref())
    }
}

impl fmt::Display for GoogleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let project = self.project.as_deref().unwrap_or("-");
        write!(f, "projects/{project}/locations/{}/clusters/{}", self.location, self.name)
    }
}

fn host(server: &str) -> &str {
    server.rsplit_once(':').map_or(server, |(host, _)| host)
}

/// How something outside a cluster's own block points at it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Locator {
    Google(GoogleName),
    Msk { name: String, region: Option<String>, arn: Option<String> },
    Servers(BTreeSet<String>),
}

impl Locator {
    pub fn from_arn(text: &str) -> Option<Self> {
        let arn = Arn::parse(text)?;
        let name = arn.cluster_name()?.to_owned();
        Some(Self::Msk { name, region: Some(arn.region.to_owned()), arn: Some(text.to_owned()) })
    }

    pub fn from_servers(servers: &BTreeSet<String>) -> Self {
        let google = servers.iter().find_map(|server| GoogleName::from_bootstrap(server));
        google.map_or_else(|| Self::Servers(servers.clone()), Self::Google)
    }

    /// A part that either leaves out matches any.
    pub fn is(&self, other: &Self) -> bool {
        fn agree(a: &Option<String>, b: &Option<String>) -> bool {
            a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| a == b)
        }
        match (self, other) {
            (Self::Google(a), Self::Google(b)) => a.is(b),
            (Self::Msk { name, region, arn }, Self::Msk { name: other_name, region: other_region, arn: other_arn }) => {
                withheld::known(name) == Some(other_name) && agree(region, other_region) && agree(arn, other_arn)
            }
            (Self::Servers(a), Self::Servers(b)) => a.intersection(b).any(|server| withheld::known(server).is_some()),
            _ => false,
        }
    }

    /// A name for a cluster that is known only by this. Two locators that match have the same, unless they are servers.
    pub fn name(&self) -> &str {
        match self {
            Self::Google(GoogleName { name, .. }) | Self::Msk { name, .. } => name,
            Self::Servers(servers) => servers.first().map_or("kafka", |server| host(server)),
        }
    }
}

/// A Kafka version, without MSK's suffixes `.x`, `.kraft` and `.tiered`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KafkaVersion(Vec<u32>);

impl KafkaVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split('.').map_while(|part| part.parse().ok()).collect();
        (!numbers.is_empty()).then_some(Self(numbers))
    }

    /// Compares the numbers that both have, so `3.9.x` is not before `3.9.1`.
    pub fn is_before(&self, other: &[u32]) -> bool {
        let shared = self.0.len().min(other.len());
        self.0[..shared] < other[..shared]
    }

    pub fn numbers(&self) -> &[u32] {
        &self.0
    }
}

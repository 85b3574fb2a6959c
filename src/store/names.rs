//! Cloud names, as the usage file, the state and messages spell them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{ClusterName, GoogleName, RegionalName};
use crate::vocabulary::phrases::{joined, quoted};

const MSK: &str = "msk/";
const SERVERS: &str = "kafka/";

impl fmt::Display for RegionalName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.region {
            Some(region) => write!(f, "{region}/{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

impl fmt::Display for ClusterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Google { project, location, name } => {
                write!(f, "projects/{}/locations/{location}/clusters/{name}", project.as_deref().unwrap_or("-"))
            }
            Self::Msk(name) => write!(f, "{MSK}{name}"),
            Self::Servers(servers) => write!(f, "{SERVERS}{}", joined(servers, ",")),
        }
    }
}

/// Reads `NAME` or `REGION/NAME`.
pub fn regional(text: &str) -> RegionalName {
    match text.split_once('/') {
        Some((region, name)) => RegionalName { name: name.to_owned(), region: Some(region.to_owned()) },
        None => RegionalName { name: text.to_owned(), region: None },
    }
}

/// A cluster's name as one string.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ClusterKey(pub ClusterName);

impl TryFrom<String> for ClusterKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let fault = || format!("{} is not a cluster's name, such as msk/us-east-1/events", quoted(&text));
        cluster(&text).map(Self).ok_or_else(fault)
    }
}

impl From<ClusterKey> for String {
    fn from(key: ClusterKey) -> Self {
        key.0.to_string()
    }
}

fn cluster(text: &str) -> Option<ClusterName> {
    if let Some(name) = text.strip_prefix(MSK) {
        return Some(ClusterName::Msk(regional(name)));
    }
    if let Some(servers) = text.strip_prefix(SERVERS) {
        return Some(ClusterName::Servers(servers.split(',').map(str::to_owned).collect()));
    }
    let (google, None) = GoogleName::parse(text)? else { return None };
    Some(ClusterName::Google {
        location: google.location.to_string(),
        name: google.name.to_string(),
        project: google.project,
    })
}

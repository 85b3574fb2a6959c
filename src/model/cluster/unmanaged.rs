//! The settings of clusters that no plan creates or deletes: the user's own brokers, and someone else's cluster.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::attribute::{Leads, attributes};
use crate::model::cloud_names::{Arn, GoogleName, Locator, is_serverless_server};
use crate::model::data::is_default;
use crate::model::fleet::BrokerId;
use crate::vocabulary::units::{Bytes, Rate};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SelfManaged {
    pub bootstrap_servers: BTreeSet<String>,
    /// The zone of each broker.
    #[serde(skip_serializing_if = "is_default")]
    pub brokers: BTreeMap<BrokerId, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub disk_per_broker: Option<Bytes>,
    /// What one broker can write, and what it can send.
    #[serde(skip_serializing_if = "is_default")]
    pub throughput_per_broker: Option<Rate>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
}

attributes!(SelfManaged {
    bootstrap_servers,
    brokers.kept().leads(Leads::InConfiguration),
    disk_per_broker.local(),
    throughput_per_broker.local(),
    vpc.kept(),
});

/// A cluster that is owned elsewhere. The default is one of which nothing is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct External {
    #[serde(skip_serializing_if = "is_default")]
    pub arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub resource_name: Option<GoogleName>,
    #[serde(skip_serializing_if = "is_default")]
    pub bootstrap_servers: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
    /// It is on MSK Serverless. Ask [`Service::is_serverless`](super::Service::is_serverless), which also goes by names.
    #[serde(skip_serializing_if = "is_default")]
    pub serverless: Option<bool>,
}

attributes!(External {
    arn.may_be_unrecorded().replaces(),
    resource_name.replaces_if(names_another_google_cluster),
    bootstrap_servers,
    vpc.kept(),
    serverless.kept(),
});

fn names_another_google_cluster(before: &External, after: &External) -> bool {
    match (&before.resource_name, &after.resource_name) {
        (Some(old), Some(new)) => old != new && !before.locator().is(&after.locator()),
        _ => false,
    }
}

impl External {
    pub fn at(locator: &Locator) -> Self {
        let mut external = Self::default();
        match locator {
            Locator::Google(name) => external.resource_name = Some(name.clone()),
            Locator::Msk { arn, .. } => external.arn.clone_from(arn),
            Locator::Servers(servers) => external.bootstrap_servers.clone_from(servers),
        }
        external
    }

    pub(super) fn is_serverless(&self) -> bool {
        let by_arn = || self.arn.as_deref().and_then(Arn::parse).is_some_and(Arn::is_of_serverless_cluster);
        let by_servers = || self.bootstrap_servers.iter().any(|server| is_serverless_server(server));
        self.serverless.unwrap_or_else(|| by_arn() || by_servers())
    }

    pub(super) fn locator(&self) -> Locator {
        if let Some(name) = &self.resource_name {
            return Locator::Google(name.clone());
        }
        let by_arn = self.arn.as_deref().and_then(Locator::from_arn);
        by_arn.unwrap_or_else(|| Locator::from_servers(&self.bootstrap_servers))
    }
}

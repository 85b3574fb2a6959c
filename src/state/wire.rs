//! The layout of the file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::FORMAT_VERSION;
use crate::address::Address;
use crate::model::{
    ClusterSpec, Data, EsmSpec, Estate, Fleet, Lifecycle, Origin, Partition, Resource, Service, TopicSpec, is_default,
};

/// What brokerplan has recorded.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "State")]
pub struct StateFile<'a> {
    format_version: u32,
    #[serde(deserialize_with = "each_once")]
    clusters: BTreeMap<Address, ClusterRecord<'a>>,
    #[serde(deserialize_with = "each_once")]
    topics: BTreeMap<Address, TopicRecord<'a>>,
    #[serde(deserialize_with = "each_once")]
    esms: BTreeMap<Address, EsmRecord<'a>>,
    outputs: Cow<'a, BTreeMap<String, Data>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClusterRecord<'a> {
    settings: Cow<'a, ClusterSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    /// Absent where the settings say it all.
    #[serde(default, skip_serializing_if = "is_default")]
    fleet: Fleet,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TopicRecord<'a> {
    settings: Cow<'a, TopicSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    /// By partition.
    layout: Cow<'a, [Partition]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EsmRecord<'a> {
    settings: Cow<'a, EsmSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
}

impl<'a> From<&'a Estate> for StateFile<'a> {
    fn from(estate: &'a Estate) -> Self {
        fn records<'a, R, W>(resources: &'a BTreeMap<Address, R>, record: impl Fn(&'a R) -> W) -> BTreeMap<Address, W> {
            resources.iter().map(|(address, resource)| (address.clone(), record(resource))).collect()
        }
        Self {
            format_version: FORMAT_VERSION,
            clusters: records(&estate.clusters, |cluster| ClusterRecord {
                settings: Cow::Borrowed(&cluster.spec),
                lifecycle: cluster.lifecycle.clone(),
                fleet: if matches!(cluster.spec.service, Service::SelfManaged(_)) {
                    Fleet::default()
                } else {
                    cluster.facts.clone()
                },
            }),
            topics: records(&estate.topics, |topic| TopicRecord {
                settings: Cow::Borrowed(&topic.spec),
                lifecycle: topic.lifecycle.clone(),
                layout: Cow::Borrowed(&topic.facts),
            }),
            esms: records(&estate.esms, |esm| EsmRecord {
                settings: Cow::Borrowed(&esm.spec),
                lifecycle: esm.lifecycle.clone(),
            }),
            outputs: Cow::Borrowed(&estate.outputs),
        }
    }
}

impl From<StateFile<'_>> for Estate {
    fn from(file: StateFile) -> Self {
        fn resource<S: Clone, F>(settings: Cow<S>, lifecycle: Lifecycle, facts: F) -> Resource<S, F> {
            Resource { spec: settings.into_owned(), lifecycle, facts, origin: Origin::default() }
        }
        let cluster = |(address, record): (Address, ClusterRecord)| {
            let fleet = if let Service::SelfManaged(own) = &record.settings.service {
                Fleet::declared(&own.brokers)
            } else {
                record.fleet
            };
            (address, resource(record.settings, record.lifecycle, fleet))
        };
        let topic = |(address, record): (Address, TopicRecord)| {
            (address, resource(record.settings, record.lifecycle, record.layout.into_owned()))
        };
        Self {
            clusters: file.clusters.into_iter().map(cluster).collect(),
            topics: file.topics.into_iter().map(topic).collect(),
            esms: file
                .esms
                .into_iter()
                .map(|(address, record)| (address, resource(record.settings, record.lifecycle, ())))
                .collect(),
            outputs: file.outputs.into_owned(),
        }
    }
}

/// A merge can leave an address twice, and an ordinary map would silently keep the second.
fn each_once<'de, D: Deserializer<'de>, R: Deserialize<'de>>(
    deserializer: D,
) -> Result<BTreeMap<Address, R>, D::Error> {
    struct Records<R>(PhantomData<R>);

    impl<'de, R: Deserialize<'de>> Visitor<'de> for Records<R> {
        type Value = BTreeMap<Address, R>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("resources by address")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut records = BTreeMap::new();
            while let Some((address, record)) = entries.next_entry::<Address, R>()? {
                if records.insert(address.clone(), record).is_some() {
                    return Err(A::Error::custom(format!("{address} is recorded twice")));
                }
            }
            Ok(records)
        }
    }
    deserializer.deserialize_map(Records(PhantomData))
}

//! The recorded state, in the same terms as a plan.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::cluster_snapshot::ClusterSnapshot;
use super::snapshot::{EsmSnapshot, TopicSnapshot};
use crate::knowledge::capacity::figures;
use crate::model::{Data, EffectiveConfigs, Estate, Index, Resource, SetBy};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::order::IntoMap;

/// The recorded state, as `show` gives it.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "View")]
pub struct StateView {
    pub format_version: u32,
    pub clusters: BTreeMap<Address, ClusterSnapshot>,
    pub topics: BTreeMap<Address, TopicSnapshot>,
    pub esms: BTreeMap<Address, EsmSnapshot>,
    pub outputs: BTreeMap<String, Data>,
    /// Every setting of each resource, named as in the configuration. Only when `show` is given an address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<BTreeMap<Address, Data>>,
    /// The configs that apply to each topic, and who sets them. Only when `show` is given an address.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub effective_configs: BTreeMap<Address, BTreeMap<String, ConfigInForce>>,
    /// Only if the command failed. The rest is then empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, JsonSchema)]
pub struct ConfigInForce {
    pub value: String,
    pub origin: SetBy,
}

impl StateView {
    const FORMAT_VERSION: u32 = 1;

    pub fn of(estate: &Estate) -> Self {
        let index = Index::new(estate);
        let figures = figures::of_estate(&index);
        Self {
            format_version: Self::FORMAT_VERSION,
            clusters: snapshots(&index, estate.clusters.keys(), |index, address| {
                ClusterSnapshot::of(index, &figures, address)
            }),
            topics: snapshots(&index, estate.topics.keys(), topic_with_assignment),
            esms: snapshots(&index, estate.esms.keys(), EsmSnapshot::of),
            outputs: estate.outputs.clone(),
            settings: None,
            effective_configs: BTreeMap::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Only the resources at `addresses`, with their settings.
    pub fn of_resources(estate: &Estate, addresses: &BTreeSet<&Address>) -> Self {
        let mut view = Self::of(estate);
        view.clusters.retain(|address, _| addresses.contains(address));
        view.topics.retain(|address, _| addresses.contains(address));
        view.esms.retain(|address, _| addresses.contains(address));
        view.outputs.clear();
        for (address, topic) in estate.topics.iter().filter(|(address, _)| addresses.contains(address)) {
            let Some(cluster) = estate.clusters.get(&topic.spec.cluster) else { continue };
            let configs = EffectiveConfigs { topic: &topic.spec, cluster: &cluster.spec }.all().into_iter();
            let owned = configs
                .map(|(key, it)| (key.to_owned(), ConfigInForce { value: it.value.to_owned(), origin: it.origin }));
            view.effective_configs.insert(address.clone(), owned.into_map());
        }
        let settings = |&address: &&Address| {
            let settings = (estate.clusters.get(address).map(Resource::settings))
                .or_else(|| estate.topics.get(address).map(Resource::settings))
                .or_else(|| estate.esms.get(address).map(Resource::settings))?;
            Some((address.clone(), Data::Object(settings.0)))
        };
        Self { settings: Some(addresses.iter().filter_map(settings).into_map()), ..view }
    }
}

fn snapshots<'a, T>(
    index: &Index,
    addresses: impl Iterator<Item = &'a Address>,
    snapshot: impl Fn(&Index, &Address) -> Option<T>,
) -> BTreeMap<Address, T> {
    addresses.filter_map(|address| Some((address.clone(), snapshot(index, address)?))).into_map()
}

fn topic_with_assignment(index: &Index, address: &Address) -> Option<TopicSnapshot> {
    let topic = index.estate.topics.get(address)?;
    let assignment = topic.layout.iter().map(|partition| partition.replicas.clone()).collect();
    Some(TopicSnapshot { assignment: Some(assignment), ..TopicSnapshot::of(index, address)? })
}

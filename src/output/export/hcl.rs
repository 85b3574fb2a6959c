//! Blocks for recorded resources, written so that the next plan changes nothing in the cloud.

use std::collections::{BTreeMap, BTreeSet};

use super::file::File;
use super::hcl_addresses::BlockAddresses;
use super::hcl_layout::{Body, Reference};
use crate::input::config::is_configuration;
use crate::knowledge::capacity::resize::default_memory;
use crate::model::{
    Cluster, ClusterSpec, Data, Desired, Esm, EsmSpec, Estate, Index, Provisioned, Resource, Service, Settings, Spec,
    Topic, TopicSpec,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::naming::first_free;
use crate::vocabulary::phrases::joined;

/// The file for the ESMs that read no cluster.
const QUEUES: &str = "queues";

pub struct Generated {
    /// Clusters, then topics, then ESMs.
    blocks: Vec<Block>,
    /// The resources that still have none.
    pub without_block: Vec<Address>,
    pub notes: Vec<Diagnostic>,
}

struct Block {
    /// Its cluster's label, which names its file.
    group: String,
    text: String,
}

impl Generated {
    /// Writes a block for each address in `without_block` that can have one.
    pub fn new(estate: &Estate, desired: &Desired, without_block: &[Address]) -> Self {
        let addresses = BlockAddresses::choose(estate, desired, without_block);
        let writer = Writer { index: Index::new(estate), addresses: &addresses };
        let pointers = addresses.pointers.iter().filter_map(|cluster| writer.pointer(cluster));
        let blocks = pointers.chain(without_block.iter().filter_map(|address| writer.block(address))).collect();
        let left = without_block.iter().filter(|address| addresses.of(address).is_none());
        Self { blocks, without_block: left.cloned().collect(), notes: addresses.notes() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn as_one_file(&self) -> String {
        joined(self.blocks.iter().map(|block| &block.text), "\n")
    }

    /// A name that one of the `existing` files has is numbered.
    pub fn as_file_per_cluster(&self, existing: impl Iterator<Item = String>) -> Vec<File> {
        let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for block in &self.blocks {
            groups.entry(&block.group).or_default().push(&block.text);
        }
        // Some file systems ignore case.
        let mut taken: BTreeSet<String> = existing.map(|name| name.to_lowercase()).collect();
        let mut files = Vec::new();
        for (group, blocks) in groups {
            let is_free = |stem: &str| {
                is_configuration(&format!("{stem}.hcl")) && taken.insert(format!("{stem}.hcl").to_lowercase())
            };
            files.push((first_free(group, '-', is_free) + ".hcl", blocks.join("\n")));
        }
        files
    }
}

struct Writer<'a> {
    index: Index<'a>,
    addresses: &'a BlockAddresses,
}

impl Writer<'_> {
    fn block(&self, recorded: &Address) -> Option<Block> {
        let estate = self.index.estate;
        let address = self.addresses.of(recorded)?;
        let (cluster, text) = if let Some(cluster) = estate.clusters.get(recorded) {
            (Some(recorded), cluster_block(address.plain_label("cluster")?, cluster))
        } else if let Some(topic) = estate.topics.get(recorded) {
            (Some(&topic.spec.cluster), self.topic_block(address.plain_label("topic")?, topic)?)
        } else {
            let esm = estate.esms.get(recorded)?;
            (esm.spec.cluster(), self.esm_block(address.plain_label("esm")?, esm)?)
        };
        Some(Block { group: self.group(cluster), text })
    }

    /// An `external` block, by which our topics and ESMs refer to someone else's cluster.
    fn pointer(&self, recorded: &Address) -> Option<Block> {
        let locator = self.index.estate.clusters.get(recorded)?.spec.locator();
        let label = self.addresses.of(recorded)?.plain_label("cluster")?;
        let text = cluster_block(label, &Cluster::new(ClusterSpec::external(&locator)));
        Some(Block { group: self.group(Some(recorded)), text })
    }

    /// `events` for `cluster.events`, and `k_eu` for `cluster.k["eu"]`.
    fn group(&self, cluster: Option<&Address>) -> String {
        const LONGEST: usize = 60;
        let Some(address) = cluster.and_then(|cluster| self.addresses.of(cluster)) else { return QUEUES.to_owned() };
        let words = address.as_str().split(|it: char| !it.is_alphanumeric() && it != '-' && it != '_');
        joined(words.skip(1).filter(|word| !word.is_empty()), "_").chars().take(LONGEST).collect()
    }

    fn topic_block(&self, label: &str, topic: &Topic) -> Option<String> {
        let mut defaults = TopicSpec::new(label, topic.spec.cluster.clone());
        defaults.replication_factor = Some(TopicSpec::DEFAULT_REPLICATION_FACTOR);
        let mut body = body_without_defaults(topic, &defaults);
        body.refer(self.reference("cluster", &topic.spec.cluster)?);
        Some(body.block(&format!("topic \"{label}\"")))
    }

    fn esm_block(&self, label: &str, esm: &Esm) -> Option<String> {
        let spec = &esm.spec;
        let mut body = body_without_defaults(esm, &EsmSpec::new(spec.function.clone(), spec.source.clone()));
        body.restore(esm, &["function", "topic", "queue"]);
        if let Some(Data::Object(pollers)) = body.settings.0.get_mut("provisioned")
            && pollers.get("max_pollers") == Some(&Provisioned::DEFAULT_MAX_POLLERS.into())
        {
            pollers.remove("max_pollers");
        }
        if let Some(topic) = self.index.topic_of(spec).and_then(|(address, _)| self.reference("topic", address)) {
            body.refer(topic);
        } else if let Some(source) = spec.kafka() {
            body.refer(self.reference("cluster", &source.cluster)?);
        }
        Some(body.block(&format!("esm \"{label}\"")))
    }

    /// The attribute is named after the kind that it refers to.
    fn reference(&self, kind: &'static str, recorded: &Address) -> Option<Reference> {
        Some(Reference { attribute: kind, to: self.addresses.in_root(recorded)?.clone() })
    }
}

fn cluster_block(label: &str, cluster: &Cluster) -> String {
    let spec = &cluster.spec;
    let mut body = body_without_defaults(cluster, &ClusterSpec::new(label.replace('_', "-"), spec.service.clone()));
    // The service was its own default there, so its attributes are put back.
    body.settings.0.extend(Settings::of(&spec.service).0);
    body.settings.0.remove("kind");
    body.drop_cloud_ids();
    if let Service::Google(google) = &spec.service
        && google.memory == default_memory(google.vcpu)
    {
        body.settings.0.remove("memory");
    }
    // These are kept when they are left out, and there is nothing to say.
    if matches!(&spec.service, Service::Msk(msk) if msk.tiered_storage == Some(false)) {
        body.settings.0.remove("tiered_storage");
    }
    if spec.topic_defaults.as_ref().is_some_and(BTreeMap::is_empty) {
        body.settings.0.remove("topic_defaults");
    }
    body.block(&format!("cluster \"{}\" \"{label}\"", spec.kind()))
}

fn body_without_defaults<R: Resource>(resource: &R, defaults: &R::Spec) -> Body {
    let Settings(defaults) = Settings::of(defaults);
    let mut body = Body::new(resource.settings(), resource.spec().attributes());
    body.settings.0.retain(|name, value| defaults.get(name) != Some(value));
    body.drop_cloud_ids();
    body
}

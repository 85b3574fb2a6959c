//! Topics and their layouts.

use std::collections::{BTreeMap, BTreeSet};

use super::brokers::{add_missing_brokers, clear_estimated_layouts};
use super::listings::{Configs, INTERNAL_PREFIX, ListedTopic, Tool};
use super::merge::{Merge, TopicKey, note, search_internal_topics};
use super::{health, sensitive};
use crate::model::{
    Basis, BrokerId, Drift, Partition, Replicas, Resource, Spec, TextMap, Topic, TopicSpec, is_same_config_value,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::grouped;

/// These are internal even where a block declares them.
const KAFKAS_OWN: [&str; 4] =
    ["__consumer_offsets", "__transaction_state", "__share_group_state", "__remote_log_metadata"];

impl Merge<'_> {
    pub fn topics(&mut self, listed: Vec<ListedTopic>) -> Result<(), Diagnostic> {
        let mut located = self.find_clusters(listed)?;
        self.find_absent_topics(&located);
        self.pass_over_possible_secrets(&mut located);
        self.pass_over_throttles(&mut located);
        check_size(&located)?;
        self.add_brokers_named_in(&located)?;
        self.notes.extend(health::warnings(&located));
        let mut overrides = self.separate_overrides_from_defaults(&located);

        let mut described_by: BTreeMap<TopicKey, BTreeSet<Tool>> = BTreeMap::new();
        for (cluster, listed) in located {
            let key = TopicKey::new(&cluster, &listed.name);
            self.record_if_new(&key);
            self.record_id(&key, listed.id.as_ref());
            described_by.entry(key.clone()).or_default().insert(listed.tool);
            if listed.tool != Tool::KafkaConfigs
                && let Some(topic) = self.topic_mut(&key)
            {
                update_partitions(topic, listed);
            }
        }
        for key in described_by.keys() {
            self.finish_topic(key, overrides.remove(key));
            self.note_drift(key);
        }
        self.note_partly_known_topics(&described_by);
        self.note_new_internal_topics(described_by.keys());
        Ok(())
    }

    /// A topic whose name is sensitive can't be told from a new one, and recording that would reveal the name.
    fn pass_over_possible_secrets(&mut self, located: &mut Vec<(Address, ListedTopic)>) {
        let secretive = sensitive::clusters_with_secret_topics(self.recorded);
        let may_be_secret = |(cluster, topic): &mut (Address, ListedTopic)| {
            secretive.contains(&&*cluster)
                && !topic.has_internal_name()
                && !self.topic_addresses.contains_key(&TopicKey::new(cluster, &topic.name))
        };
        let clusters: BTreeSet<Address> = located.extract_if(.., may_be_secret).map(|(cluster, _)| cluster).collect();
        for cluster in clusters {
            let message =
                "a topic on it has a sensitive name, so topics that are not recorded by name were passed over";
            self.notes.push(note(message).about(&cluster));
        }
    }

    /// A reassignment's throttle is not a setting of the topic, unless the state or a block makes it one.
    fn pass_over_throttles(&self, located: &mut [(Address, ListedTopic)]) {
        let is_throttle = |key: &str| key.ends_with(".replication.throttled.replicas");
        let mut settings = BTreeSet::new();
        for topic in self.recorded.topics.values().chain(self.request.declared.topics.values()) {
            let keys = topic.spec.configs.entries().keys().filter(|key| is_throttle(key));
            settings.extend(keys.map(|key| (topic.spec.name.known(), key.as_str())));
        }
        for (_, topic) in located {
            topic.broker_defaults.retain(|key, _| !is_throttle(key));
            if let Some(configs) = &mut topic.configs {
                configs.retain(|key, _| !is_throttle(key) || settings.contains(&(Some(&topic.name), key)));
            }
        }
    }

    /// The state keeps no id for an internal topic.
    fn record_id(&mut self, key: &TopicKey, id: Option<&String>) {
        if let Some(address) = self.topic_addresses.get(key)
            && let Some(topic) = self.estate.topics.get_mut(address)
            && id.is_some()
        {
            topic.id = id.cloned();
        }
    }

    /// A topic that is a resource stays one, whatever its name.
    fn record_if_new(&mut self, key: &TopicKey) {
        if self.topic_addresses.contains_key(key) {
            return;
        }
        let is_internal = key.name.starts_with(INTERNAL_PREFIX) && !self.is_declared_as_the_users_own(key);
        let Some(cluster) = self.estate.clusters.get_mut(&key.cluster) else { return };
        let mut topic = Topic::new(TopicSpec::new(key.name.as_str(), key.cluster.clone()));
        match search_internal_topics(cluster, &key.name) {
            Ok(_) if is_internal => return,
            Err(position) if is_internal => return cluster.imported.internal_topics.insert(position, topic),
            Ok(position) => topic = cluster.imported.internal_topics.remove(position),
            Err(_) => {}
        }
        let address = self.new_topic_address(&key.name);
        self.topic_addresses.insert(key.clone(), address.clone());
        self.estate.topics.insert(address, topic);
    }

    fn is_declared_as_the_users_own(&self, key: &TopicKey) -> bool {
        if KAFKAS_OWN.contains(&key.name.as_str()) {
            return false;
        }
        let declared = self.request.declared;
        let cluster = self.block_of(&key.cluster);
        declared.topics.values().any(|block| {
            block.spec.name.known() == Some(&key.name) && declared.clusters.get(&block.spec.cluster) == cluster
        })
    }

    /// Pairs each topic with its cluster, in the order in which they are to be merged.
    fn find_clusters(&mut self, mut listed: Vec<ListedTopic>) -> Result<Vec<(Address, ListedTopic)>, Diagnostic> {
        // Topics that name their cluster come first, since that may add the only cluster that the others can be on.
        listed.order_by(|a, b| (a.cluster.is_none(), &a.name, a.tool).cmp(&(b.cluster.is_none(), &b.name, b.tool)));
        let mut located = Vec::new();
        for topic in listed {
            let cluster = match &topic.cluster {
                Some(locator) => self.cluster_at(locator),
                None => self.chosen_cluster()?,
            };
            located.push((cluster, topic));
        }
        located
            .order_by(|(a_cluster, a), (b_cluster, b)| (&a.name, a_cluster, a.tool).cmp(&(&b.name, b_cluster, b.tool)));
        Ok(located)
    }

    fn note_new_internal_topics<'k>(&mut self, listed: impl Iterator<Item = &'k TopicKey>) {
        let mut names = BTreeSet::new();
        for key in listed {
            let cluster = self.recorded.clusters.get(&key.cluster);
            let was_recorded = cluster.is_some_and(|cluster| search_internal_topics(cluster, &key.name).is_ok());
            if !was_recorded && !self.topic_addresses.contains_key(key) {
                names.insert(key.name.clone());
            }
        }
        let help = "they need no block: plans count and move their replicas, and never change them";
        self.note_all("these internal topics are recorded with their cluster", names, help);
    }

    fn note_partly_known_topics(&mut self, described_by: &BTreeMap<TopicKey, BTreeSet<Tool>>) {
        let mut from_reassignments = BTreeSet::new();
        let mut from_configs = BTreeSet::new();
        let mut without_configs = BTreeSet::new();
        for (key, tools) in described_by {
            let Some(address) = self.topic_addresses.get(key) else { continue };
            if self.recorded.topics.contains_key(address) {
                continue;
            }
            let only = |tool| tools.len() == 1 && tools.contains(&tool);
            if only(Tool::Reassignment) {
                from_reassignments.insert(address.to_string());
            } else if only(Tool::KafkaConfigs) {
                from_configs.insert(address.to_string());
            } else if only(Tool::MskList) {
                without_configs.insert(address.to_string());
            }
        }
        let help = "import `kafka-topics.sh --describe` too";
        let message =
            "a reassignment may leave out partitions and has no configs, so these new topics may have more of both";
        self.note_all(message, from_reassignments, help);
        self.note_all("the partitions of these new topics are not known yet", from_configs, help);
        let help = "import `aws kafka describe-topic` for each, or `kafka-configs.sh --describe --entity-type topics`";
        self.note_all("the configs of these new topics are not known yet", without_configs, help);
    }

    fn new_topic_address(&self, name: &str) -> Address {
        let is_declared_for_another = |address: &Address| {
            self.request.declared.topics.get(address).is_some_and(|block| block.spec.name.known() != Some(name))
        };
        Address::unused("topic", name, |address| {
            self.estate.topics.contains_key(address) || is_declared_for_another(address)
        })
    }

    fn add_brokers_named_in(&mut self, located: &[(Address, ListedTopic)]) -> Result<(), Diagnostic> {
        let mut named: BTreeMap<&Address, BTreeSet<BrokerId>> = BTreeMap::new();
        for (cluster, topic) in located {
            named.entry(cluster).or_default().extend(topic.replicas.values().flatten());
        }
        let mut changed = BTreeSet::new();
        for (address, brokers) in named {
            let block = self.block_of(address);
            let Some(cluster) = self.estate.clusters.get_mut(address) else { continue };
            if add_missing_brokers(address, cluster, block, &brokers)? {
                changed.insert(address.clone());
            }
        }
        clear_estimated_layouts(&mut self.estate, &changed);
        Ok(())
    }

    /// Sets its configs, and drops a layout that can't be completed.
    fn finish_topic(&mut self, key: &TopicKey, overrides: Option<Configs>) {
        let has_brokers = self.estate.clusters.get(&key.cluster).is_some_and(|cluster| !cluster.fleet.is_empty());
        let Some(topic) = self.topic_mut(key) else { return };
        // Without brokers, the missing partitions can't be estimated.
        if !has_brokers && topic.layout.iter().any(|partition| partition.replicas.is_empty()) {
            topic.layout.clear();
        }
        if let Some(overrides) = overrides {
            let earlier = topic.spec.clone();
            topic.spec.configs = overrides.into();
            // This keeps the recorded spelling of a value that Kafka prints in its own way.
            topic.spec.inherit(&earlier);
            sensitive::keep_in_topic(&mut topic.spec, &earlier);
        }
    }

    /// The recorded topic, without the configs that this import first showed to be the brokers' defaults.
    fn without_mistaken_overrides(&self, recorded: &Topic, now: &Topic) -> Topic {
        let mut corrected = recorded.clone();
        let cluster = &now.spec.cluster;
        let defaults_before = self.recorded.clusters.get(cluster).and_then(|it| it.spec.topic_defaults.as_ref());
        let defaults_now = self.estate.clusters.get(cluster).and_then(|it| it.spec.topic_defaults.as_ref());
        if defaults_before.is_none()
            && let Some(defaults) = defaults_now
            && let TextMap::Listed(configs) = &mut corrected.spec.configs
        {
            for (key, default) in defaults {
                let was_default = recorded.spec.configs.known(key).is_some_and(|it| is_same_config_value(it, default));
                if was_default && !now.spec.configs.may_have(key) {
                    configs.remove(key);
                }
            }
        }
        corrected
    }

    fn note_drift(&mut self, key: &TopicKey) {
        let Some(address) = self.topic_addresses.get(key) else { return };
        let Some((old, topic)) = self.recorded.topics.get(address).zip(self.estate.topics.get(address)) else { return };
        // What was never known can't have drifted.
        if old.spec.partitions.is_none() && old.spec.replication_factor.is_none() {
            return;
        }
        let old = self.without_mistaken_overrides(old, topic);
        let Some(cluster) = self.estate.clusters.get(&key.cluster) else { return };
        let drift = Drift::of_topic(address, &old, topic, cluster.spec.rebalance);
        self.notes.extend(drift.notes("the cluster"));
        self.sightings.add_differences(address, drift.differences);
    }
}

fn check_size(located: &[(Address, ListedTopic)]) -> Result<(), Diagnostic> {
    let partitions: u64 = located.iter().map(|(_, topic)| u64::from(topic.least_partitions())).sum();
    if partitions <= limits::REPLICAS {
        return Ok(());
    }
    let message = format!(
        "the files tell of {} partitions, and brokerplan plans at most {} replicas",
        grouped(partitions),
        grouped(limits::REPLICAS)
    );
    Err(Diagnostic::error(Code::LimitExceeded, message))
}

/// A partition whose place isn't known is left with no replicas, for an estimate to fill.
fn update_partitions(topic: &mut Topic, listed: ListedTopic) {
    let unplaced = Partition { replicas: Replicas::new(), known: Basis::Estimated, bytes: None };
    let partitions = listed.partitions.unwrap_or(listed.least_partitions().max(topic.spec.partitions.unwrap_or(0)));
    topic.spec.partitions = Some(partitions);
    topic.layout.resize(partitions as usize, unplaced);
    for (number, replicas) in listed.replicas {
        if let Some(partition) = topic.layout.get_mut(number as usize) {
            partition.replicas = replicas;
            partition.known = Basis::Imported;
        }
    }

    let factor = listed.factor.or_else(|| commonest_replica_count(&topic.layout));
    let states_new_factor = listed.factor.is_some() && topic.spec.replication_factor != factor;
    for partition in topic.layout.iter_mut() {
        let matches_factor = Some(partition.replicas.len() as u32) == factor;
        if !matches_factor && (partition.known == Basis::Estimated || states_new_factor) {
            partition.replicas = Replicas::new();
            partition.known = Basis::Estimated;
        }
    }
    topic.spec.replication_factor = factor;
}

/// Stands in for the replication factor, which the header of `--describe` may overstate during a move.
fn commonest_replica_count(layout: &[Partition]) -> Option<u32> {
    let mut counts = BTreeMap::<u32, usize>::new();
    for partition in layout {
        if !partition.replicas.is_empty() && partition.known != Basis::Estimated {
            *counts.entry(partition.replicas.len() as u32).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|&(length, count)| (count, length)).map(|(length, _)| length)
}

//! Tells a topic's own configs from its cluster's defaults.
//!
//! `kafka-topics.sh` and MSK show the configs in force, and `kafka-configs.sh` and gcloud a topic's own. With one of each,
//! the difference is the defaults. With only one, the state stands in for the other, but it may be out of date. So a
//! value is then taken for a default only if every topic bears that out, and a note says so.
//!
//! A cluster has `topic_defaults`, even if empty, once its topics' own configs have been told apart.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::listings::{BrokerDefault, Configs, ListedTopic, Tool};
use super::merge::{Merge, TopicKey, note};
use crate::model::{Basis, ClusterSpec, Index, Service, Topic, default_config, is_same_config_value};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::examples;

const IMPORT_BOTH: &str =
    "to be sure, import `kafka-topics.sh --describe` and `kafka-configs.sh --describe --entity-type topics` together";

/// What is known of one topic's configs.
#[derive(Default)]
struct TopicEvidence {
    own: Option<Configs>,
    /// Its own, and the defaults that are set on the brokers.
    in_force: Option<Configs>,
    recorded: Option<Configs>,
    /// Kafka's tools have listed its partitions before, so what is recorded may be the configs that were in force.
    was_described: bool,
}

/// What is known of the configs on one cluster.
struct ClusterEvidence<'a> {
    cluster: &'a ClusterSpec,
    listed: Vec<&'a ListedTopic>,
    topics: BTreeMap<&'a str, TopicEvidence>,
}

/// What follows from the [`ClusterEvidence`].
struct Separated {
    defaults: Option<Configs>,
    overrides: Vec<(String, Configs)>,
    notes: Vec<Diagnostic>,
}

impl Merge<'_> {
    /// Records each cluster's defaults, and returns the own configs of each topic whose configs are listed.
    pub fn separate_overrides_from_defaults(
        &mut self,
        located: &[(Address, ListedTopic)],
    ) -> HashMap<TopicKey, Configs> {
        let mut by_cluster: BTreeMap<&Address, Vec<&ListedTopic>> = BTreeMap::new();
        for (cluster, topic) in located {
            if topic.configs.is_some() {
                by_cluster.entry(cluster).or_default().push(topic);
            }
        }
        let recorded = Index::new(self.recorded);
        let mut overrides = HashMap::default();
        for (address, listed) in by_cluster {
            let declared = self.block_of(address).and_then(|block| block.spec.topic_defaults.clone());
            let Some(cluster) = self.estate.clusters.get_mut(address) else { continue };
            let evidence = ClusterEvidence::new(&cluster.spec, recorded.all_topics_on(address), listed);
            let separated = evidence.separate(&declared.unwrap_or_default());
            cluster.spec.topic_defaults = separated.defaults;
            self.notes.extend(separated.notes.into_iter().map(|note| note.about(address)));
            for (name, configs) in separated.overrides {
                overrides.insert(TopicKey::new(address, &name), configs);
            }
        }
        overrides
    }
}

impl<'a> ClusterEvidence<'a> {
    fn new(cluster: &'a ClusterSpec, recorded: &[(&'a Address, &'a Topic)], listed: Vec<&'a ListedTopic>) -> Self {
        let mut topics: BTreeMap<&str, TopicEvidence> = BTreeMap::new();
        for (_, topic) in recorded {
            let Some(name) = topic.spec.name.known() else { continue };
            let evidence = topics.entry(name).or_default();
            evidence.recorded = Some(topic.spec.configs.shown());
            evidence.was_described = topic.layout.iter().any(|partition| partition.known == Basis::Imported);
            // Only `kafka-configs.sh` leaves a topic like this, so these are exactly its own.
            if topic.spec.partitions.is_none() && cluster.topic_defaults.is_some() {
                evidence.own.clone_from(&evidence.recorded);
            }
        }
        for topic in &listed {
            let evidence = topics.entry(&topic.name).or_default();
            let Some(mut configs) = topic.configs.clone() else { continue };
            if topic.tool == Tool::MskDescription {
                configs.retain(|key, value| {
                    let has_default = cluster.topic_defaults.as_ref().is_some_and(|all| all.contains_key(key));
                    has_default || evidence.is_recorded(key) || !is_built_in(&cluster.service, key, value)
                });
            }
            match topic.tool {
                Tool::Gcloud | Tool::KafkaConfigs => evidence.own = Some(configs),
                _ => evidence.in_force = Some(configs),
            }
        }
        Self { cluster, listed, topics }
    }

    /// `declared` is the `topic_defaults` of the cluster's block.
    fn separate(&self, declared: &Configs) -> Separated {
        let known = self.cluster.topic_defaults.clone().unwrap_or_default();
        let inferred = self.inferred_defaults();
        let (shown, disputed) = self.shown_defaults();

        let mut defaults = known.clone();
        defaults.extend(inferred.clone());
        let unset = self.unset_among(&defaults);
        defaults.retain(|key, _| {
            let can_be_unseen =
                |value: &String| may_be_set_unseen(key) || is_built_in(&self.cluster.service, key, value);
            !unset.contains(key) || declared.get(key).is_some_and(can_be_unseen)
        });
        defaults.extend(shown.clone());
        keep_spelling(&mut defaults, &known);
        keep_spelling(&mut defaults, declared);

        let is_guess = |key: &&String| {
            defaults.contains_key(*key) && !shown.contains_key(*key) && known.get(*key) != defaults.get(*key)
        };
        let guesses: Vec<&String> = inferred.keys().filter(is_guess).collect();
        let mut notes = Vec::new();
        if !guesses.is_empty() {
            let message = format!("all topics have these, so they are taken for defaults: {}", examples(guesses, 5));
            notes.push(note(message).help(IMPORT_BOTH));
        }
        if !disputed.is_empty() {
            let message = format!("the files give several defaults for these: {}", examples(disputed, 5));
            let help = "a file may be cut short, or older than another; if the brokers do differ, make them agree";
            notes.push(note(message).help(help));
        }
        let overrides = self.overrides(&defaults);
        let are_told_apart =
            self.cluster.topic_defaults.is_some() || self.has(Tool::KafkaConfigs) || !defaults.is_empty();
        if !are_told_apart {
            notes.extend(self.note_possible_defaults());
        }
        Separated { defaults: are_told_apart.then_some(defaults), overrides, notes }
    }

    fn has(&self, tool: Tool) -> bool {
        self.listed.iter().any(|topic| topic.tool == tool)
    }

    fn stated_defaults(&self) -> impl Iterator<Item = (&String, &BrokerDefault)> {
        self.listed.iter().flat_map(|topic| &topic.broker_defaults)
    }

    /// The defaults that the files show, and the keys for which they show more than one.
    fn shown_defaults(&self) -> (Configs, BTreeSet<&String>) {
        let stated = self.stated_defaults().filter_map(|(key, default)| match default {
            BrokerDefault::Set(value) => Some((key, value)),
            BrokerDefault::BuiltIn => None,
        });
        let both = self.topics.values().filter_map(TopicEvidence::both);
        let inherited = both.flat_map(|(own, in_force)| in_force.iter().filter(|(key, _)| !own.contains_key(*key)));
        let mut defaults = Configs::new();
        let mut disputed = BTreeSet::new();
        for (key, value) in stated.chain(inherited) {
            if defaults.insert(key.clone(), value.clone()).is_some_and(|other| !is_same_config_value(&other, value)) {
                disputed.insert(key);
            }
        }
        (defaults, disputed)
    }

    /// The keys of `defaults` that the files show not to be set on the brokers.
    fn unset_among(&self, defaults: &Configs) -> BTreeSet<String> {
        let mut unset = BTreeSet::new();
        for (key, default) in self.stated_defaults() {
            if let BrokerDefault::BuiltIn = default {
                unset.insert(key.clone());
            }
        }
        for (own, in_force) in self.topics.values().filter_map(TopicEvidence::both) {
            unset
                .extend(defaults.keys().filter(|key| !own.contains_key(*key) && !in_force.contains_key(*key)).cloned());
        }
        unset
    }

    /// The defaults that follow from one kind of listing, with the state in place of the other.
    fn inferred_defaults(&self) -> Configs {
        if self.topics.values().any(|topic| topic.both().is_some()) {
            Configs::new()
        } else if self.cluster.topic_defaults.is_some() {
            self.inferred_from_recorded_overrides()
        } else if self.has(Tool::KafkaConfigs) {
            self.inferred_from_recorded_description()
        } else {
            Configs::new()
        }
    }

    /// A config that appears on a single topic is more likely an override, so it takes two.
    fn inferred_from_recorded_overrides(&self) -> Configs {
        let mut views = Vec::new();
        for topic in self.topics.values() {
            let Some(in_force) = &topic.in_force else { return Configs::new() };
            views.push(View { own: topic.recorded.as_ref().unwrap_or(in_force), in_force });
        }
        common_to_all(&views, 2)
    }

    fn inferred_from_recorded_description(&self) -> Configs {
        let mut views = Vec::new();
        for topic in self.topics.values() {
            if topic.was_described
                && let Some(in_force) = &topic.recorded
            {
                views.push(View { own: topic.own.as_ref().unwrap_or(in_force), in_force });
            }
        }
        common_to_all(&views, 1)
    }

    fn overrides(&self, defaults: &Configs) -> Vec<(String, Configs)> {
        let mut overrides = Vec::new();
        for (name, topic) in &self.topics {
            if let Some(own) = &topic.own {
                overrides.push((name.to_string(), own.clone()));
            } else if let Some(in_force) = &topic.in_force {
                let mut own = in_force.clone();
                own.retain(|key, value| topic.is_recorded(key) || !has_value(defaults, key, value));
                overrides.push((name.to_string(), own));
            }
        }
        overrides
    }

    /// Says so if all topics were given a config as their own, when it may well be the brokers'.
    fn note_possible_defaults(&self) -> Option<Diagnostic> {
        let nothing = Configs::new();
        let mut views = Vec::new();
        for topic in self.topics.values() {
            if let (None, Some(in_force)) = (&topic.own, &topic.in_force) {
                views.push(View { own: topic.recorded.as_ref().unwrap_or(&nothing), in_force });
            }
        }
        let common = common_to_all(&views, 2);
        if common.is_empty() {
            return None;
        }
        let keys = examples(common.keys(), 5);
        let message = format!("these are recorded as each topic's own, but may be the brokers' defaults: {keys}");
        Some(note(message).help(IMPORT_BOTH))
    }
}

impl TopicEvidence {
    fn is_recorded(&self, key: &str) -> bool {
        self.recorded.as_ref().is_some_and(|configs| configs.contains_key(key))
    }

    /// Its own configs, and those in force.
    fn both(&self) -> Option<(&Configs, &Configs)> {
        self.own.as_ref().zip(self.in_force.as_ref())
    }
}

struct View<'a> {
    own: &'a Configs,
    in_force: &'a Configs,
}

/// The configs that are in force on every topic, with one value on all that don't set them. At least `witnesses` don't.
fn common_to_all(views: &[View], witnesses: usize) -> Configs {
    let mut common = Configs::new();
    let Some(first) = views.first() else { return common };
    for key in first.in_force.keys() {
        if !views.iter().all(|view| view.in_force.contains_key(key)) {
            continue;
        }
        let inheriting = views.iter().filter(|view| !view.own.contains_key(key));
        let values: Vec<&String> = inheriting.filter_map(|view| view.in_force.get(key)).collect();
        if let Some(&value) = values.first()
            && values.len() >= witnesses
            && values.iter().all(|other| is_same_config_value(value, other))
        {
            common.insert(key.clone(), value.clone());
        }
    }
    common
}

fn has_value(configs: &Configs, key: &str, value: &str) -> bool {
    configs.get(key).is_some_and(|own| is_same_config_value(own, value))
}

fn keep_spelling(configs: &mut Configs, written: &Configs) {
    for (key, value) in written {
        if has_value(configs, key, value) {
            configs.insert(key.clone(), value.clone());
        }
    }
}

/// Whether a topic has this value on a cluster of `service` that nobody has configured.
fn is_built_in(service: &Service, key: &str, value: &str) -> bool {
    is_same_config_value(default_config(service, key).unwrap_or_default(), value)
}

/// Brokers may set these under another name, such as `log.retention.hours`, and then Kafka reports them as built in.
fn may_be_set_unseen(key: &str) -> bool {
    matches!(key, "retention.ms" | "segment.ms" | "segment.jitter.ms" | "flush.ms")
}

//! The configs that really apply to a topic: its own, or else its cluster's defaults, or else the service's.

use std::collections::{BTreeMap, BTreeSet};

use super::cluster::ClusterSpec;
use super::default_configs::{self, MIN_ISR};
use super::imported::Retention;
use super::topic::TopicSpec;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::order::IntoMap;

keywords! {
    /// Who gives a config its value.
    pub enum SetBy {
        Topic = "topic",
        /// Its `topic_defaults`, whether declared, imported or read from an MSK configuration.
        Cluster = "cluster",
        /// The service's default, or else Kafka's.
        Service = "service",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectiveConfig<'a> {
    pub value: &'a str,
    pub origin: SetBy,
}

#[derive(Clone, Copy)]
pub struct EffectiveConfigs<'a> {
    pub topic: &'a TopicSpec,
    pub cluster: &'a ClusterSpec,
}

impl<'a> EffectiveConfigs<'a> {
    /// `None` if it is withheld, or if nobody sets it and the service's default isn't known.
    pub fn get(self, key: &str) -> Option<EffectiveConfig<'a>> {
        let (value, origin) = if self.topic.configs.may_have(key) {
            (self.topic.configs.known(key)?.trim(), SetBy::Topic)
        } else if let Some(default) = self.cluster.topic_defaults.as_ref().and_then(|defaults| defaults.get(key)) {
            (default.trim(), SetBy::Cluster)
        } else {
            (default_configs::of_service(&self.cluster.service, key)?, SetBy::Service)
        };
        Some(EffectiveConfig { value, origin })
    }

    /// Every config that is known, by key.
    pub fn all(self) -> BTreeMap<&'a str, EffectiveConfig<'a>> {
        let of_cluster = self.cluster.topic_defaults.iter().flat_map(BTreeMap::keys);
        let mut keys: BTreeSet<&str> =
            self.topic.configs.entries().keys().chain(of_cluster).map(String::as_str).collect();
        keys.extend(default_configs::keys());
        keys.into_iter().filter_map(|key| Some((key, self.get(key)?))).into_map()
    }

    /// Someone chose its value. A service's own default is never a finding.
    pub fn is_chosen(self, key: &str) -> bool {
        self.get(key).is_some_and(|config| config.origin != SetBy::Service)
    }

    /// `None` also if it is malformed.
    pub fn integer(self, key: &str) -> Option<i64> {
        self.get(key)?.value.parse().ok()
    }

    pub fn is_on(self, key: &str) -> Option<bool> {
        Some(self.get(key)?.value.eq_ignore_ascii_case("true"))
    }

    pub fn min_isr(self) -> Option<u32> {
        self.integer(MIN_ISR)?.try_into().ok()
    }

    pub fn retention(self) -> Option<Retention> {
        self.integer("retention.ms").map(Retention::from_config)
    }
}

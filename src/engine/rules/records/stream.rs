//! A topic, with the settings that its records meet before the change and after it.

use crate::engine::rules::resource::TopicRef;
use crate::engine::rules::review::Review;
use crate::model::{EffectiveConfigs, Traffic};

#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub topic: TopicRef<'a>,
    pub configs: EffectiveConfigs<'a>,
    /// `None` for a topic that has no records yet.
    pub earlier: Option<EffectiveConfigs<'a>>,
    pub traffic: Option<&'a Traffic>,
    pub brokers: u32,
}

impl<'a> Stream<'a> {
    pub fn of(review: &Review<'a>, topic: TopicRef<'a>) -> Option<Self> {
        let cluster = review.cluster_of(topic)?;
        Some(Self {
            topic,
            configs: EffectiveConfigs { topic: &topic.resource.spec, cluster: &cluster.resource.spec },
            earlier: review.earlier_configs(topic.address),
            traffic: review.traffic_of(topic),
            brokers: cluster.fleet.count(),
        })
    }

    /// The values before and after, if the change lowers this config.
    pub fn lowered(self, key: &str) -> Option<(i64, i64)> {
        let earlier = self.earlier.filter(|&earlier| self.may_differ_from(earlier))?;
        earlier.integer(key).zip(self.configs.integer(key)).filter(|(old, new)| new < old)
    }

    /// The counts before and after, if the change adds any.
    pub fn added_partitions(self) -> Option<(u32, u32)> {
        self.earlier?.topic.partitions.zip(self.topic.spec.partitions).filter(|(old, new)| new > old)
    }

    fn may_differ_from(self, earlier: EffectiveConfigs) -> bool {
        earlier.topic.configs != self.configs.topic.configs
            || earlier.cluster.topic_defaults != self.configs.cluster.topic_defaults
    }
}

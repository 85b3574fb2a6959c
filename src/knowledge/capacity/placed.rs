//! A topic as the arithmetic sees it, whether its layout is recorded or only being tried.

use crate::model::{Partition, Retention, Topic, TopicSpec};

#[derive(Clone, Copy)]
pub struct PlacedTopic<'a> {
    pub spec: &'a TopicSpec,
    pub layout: &'a [Partition],
    /// Its retention when the sizes in `layout` were imported. `None` stands for the retention in `spec`.
    pub retention_when_sized: Option<Retention>,
}

impl<'a> From<&'a Topic> for PlacedTopic<'a> {
    fn from(topic: &'a Topic) -> Self {
        Self { spec: &topic.spec, layout: &topic.layout, retention_when_sized: topic.retention_when_sized }
    }
}

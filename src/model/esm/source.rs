//! What a mapping reads, and the defaults that depend on that.

use serde::Serialize;

use crate::model::attribute::{Leads, attributes};
use crate::model::cloud_names::is_made_up_for;
use crate::model::data::may_agree;
use crate::model::field::Field;
use crate::model::text::Text;
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Duration;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Source {
    Kafka(KafkaSource),
    Queue(QueueSource),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct KafkaSource {
    pub cluster: Address,
    pub topic: Text,
}

attributes!(KafkaSource {
    cluster.replaces().leads(Leads::Everywhere),
    topic.replaces().leads(Leads::Everywhere),
});

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct QueueSource {
    /// Its ARN.
    pub queue: Text,
}

impl QueueSource {
    /// It may be known even where a template leaves the account or the region open.
    pub fn name(&self) -> Option<&str> {
        match &self.queue {
            Text::Symbol(arn) => arn.strip_prefix("arn:")?.rsplit(':').next().filter(|name| !name.contains('}')),
            text => text.known()?.rsplit(':').next(),
        }
    }

    pub fn region(&self) -> Option<&str> {
        let (_, rest) = self.queue.identity()?.split_once(":sqs:")?;
        rest.split(':').next().filter(|region| !region.contains('$'))
    }
}

attributes!(QueueSource {
    queue.replaces().leads(Leads::Everywhere),
});

impl Source {
    /// Of the topic or the queue.
    pub fn name(&self) -> Text {
        match self {
            Self::Kafka(kafka) => kafka.topic.clone(),
            Self::Queue(QueueSource { queue }) => match queue.known().and_then(|arn| arn.rsplit_once(':')) {
                Some((_, name)) => name.into(),
                None => queue.clone(),
            },
        }
    }

    /// A template's symbol for a queue's ARN ends as the ARN will.
    pub fn is_fifo_queue(&self) -> bool {
        matches!(self, Self::Queue(source) if source.queue.identity().is_some_and(|arn| arn.ends_with(".fifo")))
    }

    /// Whether both may be called the same, where either name may be open. Their clusters aren't compared.
    pub fn may_have_name_of(&self, other: &Self) -> bool {
        may_agree(self.settled_name(), other.settled_name())
    }

    /// Whether its name is the one that a template gives the `open` source, or that CloudFormation makes up for it.
    pub fn is_named_after(&self, open: &Self) -> bool {
        let Some(name) = self.settled_name() else { return false };
        open.settled_name() == Some(name)
            || open.written().identity().is_some_and(|symbol| is_made_up_for(name, symbol))
    }

    fn written(&self) -> &Text {
        match self {
            Self::Kafka(kafka) => &kafka.topic,
            Self::Queue(source) => &source.queue,
        }
    }

    fn settled_name(&self) -> Option<&str> {
        match self {
            Self::Kafka(kafka) => kafka.topic.known(),
            Self::Queue(source) => source.name(),
        }
    }

    pub fn default_batch_size(&self) -> u32 {
        match self {
            Self::Kafka(_) => 100,
            Self::Queue(_) => 10,
        }
    }

    pub fn default_min_pollers(&self) -> u32 {
        match self {
            Self::Kafka(_) => 1,
            Self::Queue(_) => 2,
        }
    }

    pub fn default_batching_window(&self) -> Option<Duration> {
        match self {
            Self::Kafka(_) => Some(Duration::from_micros(500_000)),
            Self::Queue(_) => None,
        }
    }

    /// The window as it is recorded: writing the default is the same as leaving it out.
    pub fn batching_window(&self, written: Option<Duration>) -> Option<Duration> {
        written.filter(|window| *window != self.default_batching_window().unwrap_or_default())
    }

    pub(super) fn settings(&self) -> &dyn Field {
        match self {
            Self::Kafka(kafka) => kafka,
            Self::Queue(queue) => queue,
        }
    }
}

//! What a check can lack, and how the user supplies it.

use crate::vocabulary::attr::Attr;
use crate::vocabulary::keyword::keywords;

keywords! {
    pub enum Figure {
        Traffic = "traffic",
        Sizes = "sizes",
        Topics = "topics",
        Brokers = "brokers",
        Duration = "duration",
        DiskSize = "disk_size",
        Throughput = "throughput",
        KafkaVersion = "kafka_version",
        WithheldValues = "withheld_values",
        OpenValues = "open_values",
        UnreadResources = "unread_resources",
    }
}

impl Figure {
    /// To be followed by the resources that lack it.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Traffic => "the traffic of",
            Self::Sizes => "the size on disk of",
            Self::Topics => "the list of topics on",
            Self::Brokers => "the brokers of",
            Self::Duration => "the function's duration for",
            Self::DiskSize => "the size of the disks of",
            Self::Throughput => "the brokers' throughput on",
            Self::KafkaVersion => "the Kafka version of",
            Self::WithheldValues => "the values that Terraform withholds of",
            Self::OpenValues => "the values that the template leaves open for",
            Self::UnreadResources => "a way to read",
        }
    }

    /// `None` if no command can find it out.
    pub fn command(self) -> Option<&'static str> {
        match self {
            Self::Traffic | Self::Duration => Some("brokerplan refresh --metrics 14d"),
            Self::Sizes | Self::Topics | Self::Brokers | Self::KafkaVersion => Some("brokerplan refresh"),
            Self::DiskSize | Self::Throughput | Self::WithheldValues | Self::OpenValues | Self::UnreadResources => None,
        }
    }

    /// The attribute that declares it, if there is one.
    pub fn attribute(self) -> Option<Attr> {
        match self {
            Self::Traffic => Some(Attr::Traffic),
            Self::Duration => Some(Attr::Duration),
            Self::DiskSize => Some(Attr::DiskPerBroker),
            Self::Throughput => Some(Attr::ThroughputPerBroker),
            Self::KafkaVersion => Some(Attr::KafkaVersion),
            Self::Sizes
            | Self::Topics
            | Self::Brokers
            | Self::WithheldValues
            | Self::OpenValues
            | Self::UnreadResources => None,
        }
    }
}

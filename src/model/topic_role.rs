//! The programs that keep their own state in topics.

use super::field::Field;
use crate::vocabulary::keyword::keywords;

keywords! {
    pub enum TopicRole {
        ConnectConfigs = "connect_configs",
        ConnectOffsets = "connect_offsets",
        ConnectStatus = "connect_status",
        SchemaRegistry = "schema_registry",
        StreamsChangelog = "streams_changelog",
        StreamsRepartition = "streams_repartition",
        /// An ordinary topic, whatever its name suggests.
        None = "none",
    }
}

impl Field for TopicRole {}

impl TopicRole {
    /// By the names that these programs, their operators and their manuals use.
    pub fn suggested_by(name: &str) -> Self {
        let Some((stem, last_word)) = name.rsplit_once(['-', '_', '.']) else { return Self::None };
        let is_connects = || stem.split(['-', '_', '.']).any(|word| word == "connect");
        match last_word {
            "schemas" if name == "_schemas" => Self::SchemaRegistry,
            "changelog" if name.ends_with("-changelog") => Self::StreamsChangelog,
            "repartition" if name.ends_with("-repartition") => Self::StreamsRepartition,
            "configs" | "config" if is_connects() => Self::ConnectConfigs,
            "offsets" | "offset" if is_connects() => Self::ConnectOffsets,
            "status" | "statuses" if is_connects() => Self::ConnectStatus,
            _ => Self::None,
        }
    }
}

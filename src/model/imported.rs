//! What only an import can tell about a resource. No block declares it, and every plan carries it along.

use std::collections::BTreeMap;

use super::data::Data;
use crate::vocabulary::units::Day;

/// Settings that the cloud has and brokerplan doesn't model, under the names and in the shapes of the cloud's API.
/// A replacement must keep them.
pub type OtherSettings = BTreeMap<String, Data>;

/// Among a mapping's other settings, this says that it may have filters that are not recorded.
pub const ENCRYPTED_FILTERS: &str = "EncryptedFilters";

/// How long a topic keeps its records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Retention {
    Millis(u64),
    Unlimited,
}

impl Retention {
    pub const KAFKA_DEFAULT: Self = Self::Millis(7 * Day::MILLIS);

    /// From `retention.ms`, where a negative number sets no limit.
    pub fn from_config(millis: i64) -> Self {
        u64::try_from(millis).map_or(Self::Unlimited, Self::Millis)
    }

    pub fn to_config(self) -> i64 {
        match self {
            Self::Millis(millis) => i64::try_from(millis).unwrap_or(i64::MAX),
            Self::Unlimited => -1,
        }
    }
}

//! The brokers that a cluster has, which depend on its history.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::vocabulary::message::plain_phrases;
use crate::vocabulary::units::Bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct BrokerId(pub u32);

plain_phrases!(BrokerId);

impl BrokerId {
    /// Kafka's ids are 32-bit and signed.
    pub fn new(id: u64) -> Option<Self> {
        i32::try_from(id).ok().map(|id| Self(id.unsigned_abs()))
    }
}

/// By hand, because as the key of a map an id is written as a string.
impl<'de> Deserialize<'de> for BrokerId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Id;

        impl serde::de::Visitor<'_> for Id {
            type Value = BrokerId;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a broker id")
            }

            fn visit_u64<E: serde::de::Error>(self, id: u64) -> Result<BrokerId, E> {
                BrokerId::new(id).ok_or_else(|| E::custom(format!("{id} is not a broker id")))
            }

            fn visit_str<E: serde::de::Error>(self, id: &str) -> Result<BrokerId, E> {
                self.visit_u64(id.parse().map_err(E::custom)?)
            }
        }
        deserializer.deserialize_any(Id)
    }
}

impl fmt::Display for BrokerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Broker {
    pub id: BrokerId,
    pub zone: String,
    /// Its id and zone were neither imported nor declared.
    pub estimated: bool,
}

impl Broker {
    /// The zone of a broker that reports no rack, unless it was given one.
    pub const NO_RACK: &str = "no-rack";

    pub fn has_rack(&self) -> bool {
        self.zone != Self::NO_RACK
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fleet {
    /// There may be more brokers than these: the cluster's history is not known.
    pub count_estimated: bool,
    /// The size that a Google broker's disk has grown to.
    pub disk: Option<Bytes>,
    /// In order of id. Empty where placement is not planned.
    pub brokers: Vec<Broker>,
}

impl Fleet {
    pub const NONE: &Self = &Self { count_estimated: false, disk: None, brokers: Vec::new() };

    pub fn declared(zones: &BTreeMap<BrokerId, String>) -> Self {
        let brokers = zones.iter().map(|(&id, zone)| Broker { id, zone: zone.clone(), estimated: false }).collect();
        Self { brokers, ..Self::default() }
    }

    pub fn count(&self) -> u32 {
        self.brokers.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.brokers.is_empty()
    }

    #[inline]
    pub fn position(&self, id: BrokerId) -> Option<usize> {
        // Ids usually have no gaps, and this is asked for every replica.
        let without_gaps = id.0.checked_sub(self.brokers.first()?.id.0)? as usize;
        if self.brokers.get(without_gaps).is_some_and(|broker| broker.id == id) {
            return Some(without_gaps);
        }
        self.brokers.binary_search_by_key(&id, |broker| broker.id).ok()
    }

    pub fn has(&self, id: BrokerId) -> bool {
        self.position(id).is_some()
    }

    /// How many of these brokers `other` doesn't have.
    pub fn missing_from(&self, other: &Fleet) -> usize {
        self.brokers.iter().filter(|broker| !other.has(broker.id)).count()
    }

    /// The brokers that `other` doesn't have.
    pub fn ids_missing_from(&self, other: &Fleet) -> Vec<BrokerId> {
        self.brokers.iter().map(|broker| broker.id).filter(|&id| !other.has(id)).collect()
    }

    pub fn zone_of(&self, id: BrokerId) -> Option<&str> {
        Some(&self.brokers[self.position(id)?].zone)
    }

    /// The positions of the brokers that may be in each zone. One without a rack may be in any of the others'.
    pub fn zone_members(&self) -> BTreeMap<&str, Vec<usize>> {
        let mut zones: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (position, broker) in self.brokers.iter().enumerate() {
            zones.entry(&broker.zone).or_default().push(position);
        }
        if zones.len() > 1
            && let Some(without_rack) = zones.remove(Broker::NO_RACK)
        {
            zones.values_mut().for_each(|members| members.extend(&without_rack));
        }
        zones
    }

    pub fn zone_sizes(&self) -> BTreeMap<&str, u32> {
        let mut sizes = BTreeMap::new();
        for broker in &self.brokers {
            *sizes.entry(broker.zone.as_str()).or_default() += 1;
        }
        sizes
    }

    pub fn has_equal_zones(&self) -> bool {
        let sizes = self.zone_sizes();
        sizes.values().min() == sizes.values().max()
    }
}

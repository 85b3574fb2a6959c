//! The reasons for a rebalance.

use crate::vocabulary::keyword::keywords;

keywords! {
    /// Why partitions move that nothing forces to.
    pub enum Cause {
        BrokersChanged = "brokers_changed",
        ZoneSpread = "zone_spread",
        Imbalance = "imbalance",
        Traffic = "traffic",
    }
}

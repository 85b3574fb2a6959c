//! What a change does to the day on which a limit is reached.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sides::Sides;
use crate::vocabulary::address::Address;

/// A limit that the change brings within 90 days, or moves while it is that near.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LimitShift {
    pub address: Address,
    /// What happens at the nearer of the two, in words.
    pub detail: String,
    /// From the newest sample. A side is null if it reaches no limit.
    pub days_left: Sides<u32>,
}

impl LimitShift {
    /// How near a limit must be, before the change or after it.
    pub const NEAR_DAYS: u32 = 90;

    pub fn is_nearer(&self) -> bool {
        self.days_left.after.unwrap_or(u32::MAX) < self.days_left.before.unwrap_or(u32::MAX)
    }
}

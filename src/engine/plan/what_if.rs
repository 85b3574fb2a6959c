//! What a plan is asked to suppose.

use crate::knowledge::capacity::traffic::LoadFactor;
use crate::vocabulary::units::Rate;

/// These change a plan's figures and findings, and no resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct WhatIf {
    /// Multiplies the traffic after the change only, so that the findings it causes are new.
    pub load: Option<LoadFactor>,
    /// Stands in for every cluster's `throttle`.
    pub throttle: Option<Rate>,
}

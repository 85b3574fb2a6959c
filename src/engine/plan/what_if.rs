//! What a plan is asked to suppose.

use crate::knowledge::capacity::supposition::Supposition;
use crate::vocabulary::units::Rate;

/// These change a plan's figures and findings, and no resource.
#[derive(Clone, Debug, Default)]
pub struct WhatIf {
    /// It holds after the change only, so that the findings it causes are new.
    pub traffic: Supposition,
    /// Stands in for every cluster's `throttle`.
    pub throttle: Option<Rate>,
}

//! Whether a change is safe, as far as is known.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic, Figure, Severity};
use crate::vocabulary::keyword::keywords;

keywords! {
    /// The best first.
    #[derive(Default)]
    pub enum Verdict {
        #[default]
        Safe = "safe",
        /// A check that bears on this change lacked its figures.
        Unchecked = "unchecked",
        /// There is a new warning, or harm that was accepted or allowed.
        Risky = "risky",
        /// There is an error.
        Blocked = "blocked",
    }
}

impl Verdict {
    pub fn of(findings: &[Diagnostic], missing: &[Missing]) -> Self {
        let of_finding = |finding: &Diagnostic| match finding.severity {
            Severity::Error => Self::Blocked,
            _ if finding.existing => Self::Safe,
            Severity::Warning => Self::Risky,
            Severity::Note if finding.harm.is_some() => Self::Risky,
            Severity::Note => Self::Safe,
        };
        let at_best = if missing.is_empty() { Self::Safe } else { Self::Unchecked };
        findings.iter().map(of_finding).fold(at_best, Self::max)
    }

    /// An earlier release checked less, and gave no verdict.
    pub(super) fn of_older_plan() -> Self {
        Self::Unchecked
    }
}

/// A figure without which the change can't be called safe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Missing {
    pub figure: Figure,
    pub addresses: Vec<Address>,
    /// The command that supplies it; null if none can.
    pub command: Option<String>,
}

impl Missing {
    pub fn among(caveats: &Caveats) -> Vec<Self> {
        let missing = caveats.not_checked.lacking().into_iter();
        missing
            .map(|(figure, addresses)| Self { figure, addresses, command: figure.command().map(str::to_owned) })
            .collect()
    }
}

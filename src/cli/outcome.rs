//! How a command ends.

use crate::vocabulary::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success,
    Failure,
    /// Only under `--detailed-exitcode`.
    Changes,
    /// Only from `fmt`.
    CannotFormat,
    /// Only from `fmt --check`.
    Unformatted,
}

impl Exit {
    /// They are Terraform's.
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Changes | Self::CannotFormat => 2,
            Self::Unformatted => 3,
        }
    }
}

/// Findings, of which at least one stopped the command.
pub struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

pub type Outcome<T = Exit> = Result<T, Failure>;

//! How a command ends.

pub use crate::ops::Failure;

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

pub type Outcome<T = Exit> = Result<T, Failure>;

//! How an operation fails.

use crate::vocabulary::diagnostic::Diagnostic;

/// Findings, of which at least one stopped the operation.
pub struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

pub type Outcome<T> = Result<T, Failure>;

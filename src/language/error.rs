//! Why an expression has no value.

use std::rc::Rc;

use super::value::Value;
use crate::vocabulary::diagnostic::{Code, DataSources, Diagnostic, Span};

pub type EvalResult<T = Value> = Result<T, EvalError>;

#[derive(Debug)]
pub enum EvalError {
    Failed(Box<Diagnostic>),
    /// A failure that `try` and `can` must not hide, whatever its code.
    Uncatchable(Box<Diagnostic>),
    /// Something that the expression depends on failed, and that failure has been reported.
    AlreadyReported,
    /// It needs a [`Value::Unknown`] of this name.
    Unknown(Rc<str>),
}

impl EvalError {
    /// Whether `try` and `can` catch it. They don't catch a misspelt reference or an exceeded limit.
    pub(super) fn is_catchable(&self) -> bool {
        matches!(self, Self::Failed(diagnostic) if diagnostic.code == Code::InvalidExpression)
    }

    /// `None` if it has been reported already.
    pub fn into_diagnostic(self) -> Option<Diagnostic> {
        match self {
            Self::Failed(diagnostic) | Self::Uncatchable(diagnostic) => Some(*diagnostic),
            Self::Unknown(name) => Some(Diagnostic::error(Code::InvalidExpression, format!("`{name}` is not known"))),
            Self::AlreadyReported => None,
        }
    }

    pub fn map_diagnostic(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Failed(diagnostic) => Self::Failed(Box::new(change(*diagnostic))),
            Self::Uncatchable(diagnostic) => Self::Uncatchable(Box::new(change(*diagnostic))),
            Self::AlreadyReported | Self::Unknown(_) => self,
        }
    }

    /// A mistake in a value may be a data file's. A misspelt reference or function is not.
    pub fn blaming(self, sources: &DataSources) -> Self {
        match self {
            Self::Failed(error) if matches!(error.code, Code::InvalidExpression | Code::InvalidValue) => {
                sources.blame(*error).into()
            }
            other => other,
        }
    }

    /// Points at `span`, unless the error has a place already.
    pub fn at(self, span: &Span) -> Self {
        self.map_diagnostic(|diagnostic| diagnostic.at(span))
    }
}

impl From<Diagnostic> for EvalError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Failed(Box::new(diagnostic))
    }
}

impl From<String> for EvalError {
    fn from(message: String) -> Self {
        Diagnostic::error(Code::InvalidExpression, message).into()
    }
}

impl From<&str> for EvalError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

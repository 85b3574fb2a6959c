//! The `policy` block. Its condition and its message are kept as expressions, to be evaluated once there is a plan.

use std::rc::Rc;
use std::sync::Arc;

use super::Fields;
use crate::language::{Captured, Expr};
use crate::model::Kind;
use crate::vocabulary::diagnostic::{Severity, Span};
use crate::vocabulary::keyword::keywords;

pub struct Policy {
    pub name: Arc<str>,
    pub header: Span,
    pub applies_to: AppliesTo,
    pub severity: Severity,
    pub condition: Rc<Expr>,
    pub error_message: Rc<Expr>,
    /// The variables, locals and resources that those two refer to.
    pub surroundings: Captured,
    /// It came from `--policy`, so no `lifecycle` block can allow it.
    pub is_imposed: bool,
}

impl Policy {
    pub const SELF: &str = "self";
    pub const BEFORE: &str = "before";
}

keywords! {
    pub enum AppliesTo {
        Cluster = "cluster",
        Topic = "topic",
        Esm = "esm",
        Plan = "plan",
    }
}

impl AppliesTo {
    /// `None` for the plan.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Cluster => Some(Kind::Cluster),
            Self::Topic => Some(Kind::Topic),
            Self::Esm => Some(Kind::Esm),
            Self::Plan => None,
        }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Strictness {
        #[default]
        Error = "error",
        Warning = "warning",
    }
}

/// The attributes that need no plan.
pub fn policy_settings(fields: &mut Fields) -> Option<(AppliesTo, Severity)> {
    let applies_to = fields.required("applies_to");
    let severity = match fields.or_default("severity") {
        Strictness::Error => Severity::Error,
        Strictness::Warning => Severity::Warning,
    };
    Some((applies_to?, severity))
}

//! The file that `plan --out` writes.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Plan, Planned};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Estate;
use crate::state::{self, FORMAT_VERSION, StateFile};
use crate::{json, text};

/// A plan with its result, so that applying it computes nothing anew.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavedPlan<'a> {
    format_version: u32,
    /// Of the state that it was made from, and the only one that it can be applied to.
    state_digest: String,
    plan: Cow<'a, Plan>,
    before: StateFile<'a>,
    after: StateFile<'a>,
}

impl<'a> SavedPlan<'a> {
    pub fn to_text(planned: &'a Planned, recorded: &Estate) -> String {
        json::to_string(&Self {
            format_version: FORMAT_VERSION,
            state_digest: state::digest(recorded),
            plan: Cow::Borrowed(&planned.plan),
            before: (&planned.before).into(),
            after: (&planned.after).into(),
        })
    }

    /// Gives the plan, and the digest of the state that it was made from.
    pub fn parse(bytes: &[u8], name: &str) -> Result<(Planned, String), Diagnostic> {
        let invalid = |cause: &str, help: Option<&str>| {
            let error = Diagnostic::error(Code::InvalidInput, format!("{name} {cause}")).in_file(name);
            error.help(help.unwrap_or("make one with `brokerplan plan --out FILE`"))
        };
        if bytes.starts_with(b"PK") {
            let help = "run `terraform show -json FILE | brokerplan plan --terraform -`";
            return Err(invalid("is Terraform's binary plan, not a saved plan of brokerplan's", Some(help)));
        }
        let text = text::decode(bytes, name, Code::InvalidInput)?;
        let saved: SavedPlan =
            state::read_versioned(&text, "saved plan").map_err(|why| invalid(&why.cause, why.help))?;
        let planned = Planned { plan: saved.plan.into_owned(), before: saved.before.into(), after: saved.after.into() };
        state::check(&planned.after).map_err(|cause| invalid(&format!("is inconsistent: {cause}"), None))?;
        Ok((planned, saved.state_digest))
    }
}

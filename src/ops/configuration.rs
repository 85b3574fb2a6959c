//! The HCL of the working directory. `assignments` are `--var` and `--var-file`, in the order in which they were given.

use super::failure::{Failure, Outcome};
use crate::engine::rules;
use crate::host::{self, Disk};
use crate::input::config::{self, Assignment, Loaded, Variables};
use crate::language::Files;
use crate::model::Desired;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::order::IntoMap;

pub fn variables(assignments: &[Assignment]) -> Variables {
    let ours = |(name, value): (String, String)| Some((name.strip_prefix("BROKERPLAN_VAR_")?.to_owned(), value));
    Variables {
        environment: host::environment().into_iter().filter_map(ours).into_map(),
        assignments: assignments.to_vec(),
    }
}

pub(super) fn load(files: &dyn Files, assignments: &[Assignment]) -> Loaded {
    let loaded = config::load(files, &variables(assignments));
    let contradictions = rules::check_configuration(&loaded.desired.estate);
    Loaded { diagnostics: rules::with_independent_findings(loaded.diagnostics, contradictions), ..loaded }
}

/// For commands that go on whatever the services would say.
pub(super) fn desired(assignments: &[Assignment]) -> Outcome<Desired> {
    let Loaded { desired, diagnostics, .. } = load(&Disk, assignments);
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure(diagnostics)) } else { Ok(desired) }
}

/// Like [`desired`], but a folder with no configuration declares nothing.
pub(super) fn declared(assignments: &[Assignment]) -> Outcome<Desired> {
    if config::has_configuration(&Disk) { desired(assignments) } else { Ok(Desired::default()) }
}

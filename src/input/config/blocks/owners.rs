//! The `owners` block, which gives a team the resources whose names match, if they have no `owner`.

use globset::Glob;

use super::Fields;
use crate::model::OwnerRule;
use crate::vocabulary::phrases::quoted;

pub fn owners(fields: &mut Fields, team: &str) -> Vec<OwnerRule> {
    let mut rules = Vec::new();
    for pattern in fields.required::<Vec<String>>("names").unwrap_or_default() {
        match Glob::new(&pattern) {
            Ok(glob) => rules.push(OwnerRule { team: team.into(), names: glob.compile_matcher() }),
            Err(error) => fields.refuse("names", format!("{} is no pattern: {}", quoted(&pattern), error.kind())),
        }
    }
    rules
}

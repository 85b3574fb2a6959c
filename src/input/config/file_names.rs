//! Which files of a folder are configuration.

use crate::language::Files;
use crate::vocabulary::diagnostic::CONSENT_FILE;

const OTHER_TOOLS_NAMES: [&str; 2] = ["terragrunt.hcl", "terragrunt.stack.hcl"];
const OTHER_TOOLS_SUFFIXES: [&str; 6] =
    [".tftest.hcl", ".tofutest.hcl", ".tfmock.hcl", ".tfquery.hcl", ".pkr.hcl", ".pkrvars.hcl"];

/// True for a `*.hcl` file, unless it is hidden, holds consent, or belongs to another tool.
pub fn is_configuration(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_another_tools =
        OTHER_TOOLS_NAMES.contains(&name.as_str()) || OTHER_TOOLS_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    name.ends_with(".hcl") && !name.starts_with('.') && !is_another_tools && name != CONSENT_FILE
}

pub fn has_configuration(files: &dyn Files) -> bool {
    files.list(".").is_ok_and(|entries| entries.iter().any(|entry| !entry.is_folder && is_configuration(&entry.name)))
}

//! Terraform's functions, one family to a file.

mod arguments;
mod conversion;
mod encoding;
mod files;
mod format;
mod function;
mod go_regex;
mod lists;
mod maps;
mod numbers;
mod patterns;
mod sets;
mod strings;

use std::sync::LazyLock;

use foldhash::HashMap;

use self::function::Function;
use super::error::{EvalError, EvalResult};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::quoted;

const FAMILIES: [(&str, &[Function]); 10] = [
    ("Numbers", numbers::FUNCTIONS),
    ("Strings", strings::FUNCTIONS),
    ("Formatting", format::FUNCTIONS),
    ("Regular expressions", patterns::FUNCTIONS),
    ("Lists", lists::FUNCTIONS),
    ("Maps", maps::FUNCTIONS),
    ("Sets", sets::FUNCTIONS),
    ("Types", conversion::FUNCTIONS),
    ("Encodings and hashes", encoding::FUNCTIONS),
    ("Files", files::FUNCTIONS),
];

static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
    FAMILIES.iter().flat_map(|(_, family)| *family).map(|function| (function.name, function)).collect()
});

/// `try` doesn't catch an unknown function. Terraform may have the function, and would then give another value.
pub fn find(name: &str) -> EvalResult<&'static Function> {
    BY_NAME.get(name).copied().ok_or_else(|| EvalError::Uncatchable(Box::new(unknown(name))))
}

fn unknown(name: &str) -> Diagnostic {
    if let Some(reason) = reason_for_refusing(name) {
        return Diagnostic::error(Code::InvalidExpression, format!("{name}() is refused: {reason}"));
    }
    let help = did_you_mean(name, BY_NAME.keys().copied().chain(["try", "can"]));
    Diagnostic::error(Code::InvalidExpression, format!("there is no function {}", quoted(name))).help_if(help)
}

/// Terraform has these functions, and they are left out on purpose.
fn reason_for_refusing(name: &str) -> Option<&'static str> {
    match name {
        "timestamp" | "plantimestamp" => Some("it depends on the clock, and the same files must give the same plan"),
        "uuid" | "bcrypt" => Some("it depends on chance, and the same files must give the same plan"),
        "abspath" | "pathexpand" => Some("it depends on the machine, and the same files must give the same plan"),
        "sensitive" | "nonsensitive" | "issensitive" | "ephemeralasnull" => {
            Some("plans and state are made to be shared")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::phrases::joined;

    #[test]
    fn the_manual_lists_every_function() {
        let mut rows = String::new();
        for (family, functions) in FAMILIES {
            let mut names: Vec<&str> = functions.iter().map(|function| function.name).collect();
            names.sort_unstable();
            rows += &format!("| {family} | `{}` |\n", joined(names, "`, `"));
        }
        let page = format!(
            "# Functions\n\n<!-- Generated from src/language/functions. -->\n\n\
             Each takes and gives what it does in Terraform. [The language](language.md) has the differences.\n\n\
             | Family | Functions |\n|---|---|\n{rows}| Errors | `can`, `try` |\n"
        );
        snapbox::assert_data_eq!(page, snapbox::file!["../../../docs/reference/functions.md"].raw());
    }
}

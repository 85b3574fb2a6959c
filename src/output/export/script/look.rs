//! What the files for each cloud give, for a step's conditions to be compared.

use std::fmt::Display;

use super::writer::Lines;
use crate::output::export::shell::Command;
use crate::vocabulary::address::Address;

/// How to ask a cloud about one resource.
pub struct Look {
    /// Sets the variables that name it.
    pub select: Lines,
    /// The function that waits until it will take a change. That may take hours, so the opening checks don't.
    pub wait: Option<&'static str>,
    /// Sets `$facts`.
    pub read: String,
}

impl Look {
    /// `ask` answers with the resource's state, its id, and then the `settings`.
    pub fn reading(ask: Command, address: &Address, settings: &[impl Display]) -> String {
        format!("{ask}\n{}", Command::new("take_facts").arg(label(address)).arg("state").arg("id").args(settings))
    }
}

/// What the table calls a resource.
pub fn label(name: impl Display) -> String {
    name.to_string().replace(char::is_control, " ")
}

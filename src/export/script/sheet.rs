//! The script while it is being written.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::SIGNATURE;
use crate::address::Address;
use crate::export::shell::{Command, Word};
use crate::plan::Planned;

const FUNCTIONS: &str = include_str!("functions.sh");
const HEADER: &str = "\
# Read it before you run it. It stops at the first failure, and is made to be run once.
#
# It takes from the environment:
#   CONFIRM=yes        don't ask before a step that destroys something
#   KAFKA_BIN          the folder of kafka-topics.sh and the like, if it isn't on the PATH
#   KAFKA_PROPERTIES   a file of client properties for those tools
#   BOOTSTRAP_<NAME>   an MSK cluster's bootstrap servers, in place of its first private listener
#   POLL_SECONDS       the pause between looks at something that is still changing
set -euo pipefail
export AWS_PAGER=
";

#[derive(Default)]
pub struct Sheet {
    body: String,
    /// What each variable of the environment must hold.
    needs: BTreeMap<String, String>,
    /// Variables that are set already, each with the command that gave its value.
    assigned: BTreeMap<String, String>,
    destroys: Vec<String>,
}

/// For a terminal, where a user's name must not move the cursor.
fn printable(text: &str) -> Word {
    text.replace(char::is_control, "?").into()
}

/// `BOOTSTRAP_EVENTS`, for `cluster.events`.
pub fn variable_of(prefix: &str, cluster: &Address) -> String {
    let name = cluster.as_str().trim_start_matches("cluster.").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    format!("{prefix}_{}", name.trim_end_matches('_').to_ascii_uppercase())
}

impl Sheet {
    /// Starts a step.
    pub fn say(&mut self, what: &str) {
        self.run(format!("\nsay {}", printable(what).as_code()));
    }

    /// Starts a step that must be confirmed.
    pub fn destroy(&mut self, what: String) {
        self.say(&what);
        self.destroys.push(what);
        // What was looked up may be about to go.
        self.assigned.clear();
    }

    pub fn run(&mut self, command: impl Display) {
        self.body += &format!("{command}\n");
    }

    /// Runs a command whose output is only a long echo of its input.
    pub fn run_quietly(&mut self, command: Command) {
        self.run(format!("{command} >/dev/null"));
    }

    /// A value that the configuration doesn't have.
    pub fn need(&mut self, variable: String, what: String) -> Word {
        let word = Word::variable(&variable);
        self.needs.insert(variable, what);
        word
    }

    /// Keeps a command's output.
    pub fn assign(&mut self, variable: &str, command: impl Display) -> Word {
        self.run(format!("{variable}=$({command})"));
        self.assigned.remove(variable);
        Word::variable(variable)
    }

    /// Keeps the one word that `command` prints, unless the variable holds that already or `preset` is set.
    pub fn look_up(&mut self, variable: &str, preset: Option<&str>, what: &str, command: &Command) -> Word {
        let lookup = format!("$(only {} {command})", printable(what).as_code());
        let value = preset.map_or_else(|| lookup.clone(), |preset| format!("${{{preset}:-{lookup}}}"));
        if self.assigned.get(variable) != Some(&value) {
            self.run(format!("{variable}={value}"));
            self.assigned.insert(variable.to_owned(), value);
        }
        Word::variable(variable)
    }

    pub fn wait_while(&mut self, pending: &str, state: Command) {
        self.run(format!("wait_while '{pending}' {state}"));
    }

    pub fn wait_until_gone(&mut self, state: Command) {
        self.run(format!("wait_until_gone {state}"));
    }

    /// `None` if there is nothing to do.
    pub fn finish(self, planned: &Planned) -> Option<String> {
        let needs =
            self.needs.iter().map(|(variable, what)| format!("need {variable} {}\n", printable(what).as_code()));
        let losses = planned.plan.irreversible.iter().filter(|loss| loss.kind == crate::plan::Loss::RecordsLost);
        let questions =
            self.destroys.iter().cloned().chain(losses.map(|loss| format!("{}: {}", loss.address, loss.message)));
        let questions: String = questions.map(|what| format!(" \\\n  {}", printable(&what).as_code())).collect();
        let confirm = (!self.destroys.is_empty()).then(|| format!("confirm{questions}\n"));
        let checks: String = needs.chain(confirm).collect();
        let main = format!("{}{checks}{}\nsay Done\n", if checks.is_empty() { "" } else { "\n" }, self.body);
        (!self.body.is_empty())
            .then(|| format!("#!/usr/bin/env bash\n{SIGNATURE}\n{HEADER}{}{main}", functions_for(&main)))
    }
}

/// Only those that are named. Each calls only those before it.
fn functions_for(main: &str) -> String {
    let mut used = String::new();
    for function in FUNCTIONS.replace('\r', "").rsplit("\n\n") {
        let name = function.lines().find_map(|line| line.strip_suffix("() {"));
        let starts_a_command = |name: &str| main.contains(&format!("\n{name} ")) || main.contains(&format!("({name} "));
        if name.is_some_and(|name| starts_a_command(name) || used.contains(&format!(" {name} "))) {
            used = format!("\n{}\n{used}", function.trim_end());
        }
    }
    used
}

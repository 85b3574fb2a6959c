//! Collects the script's parts, and puts them together.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use foldhash::HashSet;
use sha2::{Digest, Sha256};

use super::library;
use crate::engine::plan::Planned;
use crate::engine::steps::conditions::Expected;
use crate::engine::steps::{ManualWork, Operation, Step};
use crate::output::export::file::{File, SCRIPT_SIGNATURE};
use crate::output::export::shell::{Command, Word};
use crate::output::export::variables::VariableNames;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::joined;

const HEADER: &str = "\
# Read `CONDITIONS`, `check` and `apply` at the end first: they are this plan, and the rest is the functions that they call.
#
#   bash apply.sh --check   makes the opening checks, and changes nothing
#   bash apply.sh           makes them, and carries the plan out; after a failure or a kill, run it again
#
# It takes from the environment:
#   CONFIRM=yes        don't ask before a step that destroys something
#   KAFKA_BIN          the folder of kafka-topics.sh and the like, if it isn't on the PATH
#   KAFKA_PROPERTIES   a file of client properties for those tools
#   BOOTSTRAP_<NAME>   the servers through which those tools reach a cluster; see its connect_to function
#   JOURNAL_DIR        the folder for the journal of what is done, in place of this one
#   POLL_SECONDS       the pause between looks at something that is still changing
#
# Quoted awk programs and queries hold $ and `, and some functions set variables that this plan doesn't read.
# shellcheck disable=SC2016,SC2034
set -euo pipefail
export AWS_PAGER='' AWS_CLI_ERROR_FORMAT=legacy
PLAN_AGAIN='Run `brokerplan refresh`, and plan again.'
HERE=$(dirname \"${BASH_SOURCE[0]}\")
";

const CONDITIONS_HEADING: &str = "\
# What each step rests on. The columns are the step, the resource, the setting, its value before and after, and any
# others that it may have: those that this script gives it on the way, or that do no more harm than the plan showed.
";

/// Lines of bash.
#[derive(Default)]
pub struct Lines(String);

impl Lines {
    pub fn add(&mut self, code: impl Display) {
        self.0 += &format!("{code}\n");
    }

    pub fn extend(&mut self, more: &Self) {
        self.0 += &more.0;
    }

    pub fn has(&self, line: &str) -> bool {
        self.0.lines().any(|own| own == line)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line break inside quotes is part of a user's value, and is left as it is.
    fn indented(&self, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        let mut text = String::new();
        let mut quote = None;
        for line in self.0.split_inclusive('\n') {
            if quote.is_none() && line != "\n" {
                text += &indent;
            }
            text += line;
            quote = quote_left_open(line, quote);
        }
        text
    }
}

impl Display for Lines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.trim_end_matches('\n'))
    }
}

fn quote_left_open(line: &str, mut quote: Option<char>) -> Option<char> {
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => drop(characters.next()),
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
    }
    quote
}

/// `if CONDITION; then BODY; fi`
pub fn when(condition: impl Display, body: &Lines) -> String {
    format!("if {condition}; then\n{}fi", body.indented(1))
}

pub struct Writer {
    names: VariableNames,
    /// The checks that need neither a cloud nor a cluster. They come first, and each is made once.
    requirements: BTreeSet<String>,
    /// The rows of the table, with tabs between their cells.
    conditions: String,
    checks: Lines,
    checks_made: HashSet<String>,
    /// By name.
    functions: BTreeMap<String, Lines>,
    steps: Lines,
    step_count: usize,
    step_number: usize,
    step_opening: String,
    /// The commands of the step that is being written.
    pub step: Lines,
    /// What is confirmed once more after the last step.
    pub closing: Lines,
}

/// For a terminal, where a user's name must not move the cursor.
pub fn printable(text: &str) -> Word {
    text.replace(char::is_control, "?").into()
}

impl Writer {
    pub fn new(planned: &Planned, step_count: usize) -> Self {
        Self {
            names: VariableNames::new(planned.plan.clusters.keys()),
            requirements: BTreeSet::new(),
            conditions: String::new(),
            checks: Lines::default(),
            checks_made: HashSet::default(),
            functions: BTreeMap::new(),
            steps: Lines::default(),
            step_count,
            step_number: 0,
            step_opening: String::new(),
            step: Lines::default(),
            closing: Lines::default(),
        }
    }

    /// `EVENTS`, for `cluster.events`.
    pub fn name_of(&self, cluster: &Address) -> String {
        self.names.of(cluster)
    }

    pub fn require(&mut self, requirement: impl Display) {
        self.requirements.insert(requirement.to_string());
    }

    /// For a value that the configuration doesn't have. Gives the variable's name.
    pub fn require_variable(&mut self, prefix: &str, cluster: &Address, what: &str) -> String {
        let variable = format!("{prefix}_{}", self.name_of(cluster));
        self.require(Command::new("need").arg(&variable).arg(printable(what)));
        variable
    }

    /// Adds to the opening checks, unless the same lines are there.
    pub fn check(&mut self, lines: impl Display) {
        let lines = lines.to_string();
        if self.checks_made.insert(lines.clone()) {
            self.checks.add(lines);
        }
    }

    /// Adds a row to the table, for the step that is being written.
    pub fn expect(&mut self, subject: impl Display, row: &Expected<impl Display>) {
        let mut cells = vec![self.step_number.to_string(), subject.to_string(), row.setting.to_string()];
        cells.extend([&row.before, &row.after].into_iter().chain(&row.also).map(ToString::to_string));
        self.conditions += &joined(cells.iter().map(|cell| cell.replace(char::is_control, " ")), "\t");
        self.conditions.push('\n');
    }

    pub fn step_number(&self) -> usize {
        self.step_number
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    pub fn define(&mut self, name: &str, body: Lines) {
        self.functions.insert(name.to_owned(), body);
    }

    pub fn begin_step(&mut self, step: &Step) {
        self.step_number += 1;
        self.step_opening = Command::new("step").arg(self.step_number).arg(printable(&step.summary)).one_line();
    }

    /// Puts what `write` adds to the step under a condition.
    pub fn only_if(&mut self, condition: impl Display, write: impl FnOnce(&mut Self)) {
        let earlier = std::mem::take(&mut self.step);
        write(self);
        let body = std::mem::replace(&mut self.step, earlier);
        self.step.add(when(condition, &body));
    }

    pub fn end_step(&mut self, step: &Step) {
        let mut body = std::mem::take(&mut self.step);
        if body.is_empty() {
            body.add("note 'This step is yours.'");
        }
        // What an earlier run saw may no longer hold, and no run does the user's work.
        if !matches!(step.operation, Operation::ConfirmEmpty { .. } | Operation::Manual(_)) {
            body.add("end_step");
        }
        self.steps.add(when(&self.step_opening, &body));
    }

    /// `batches` are part of what makes the journal this plan's own.
    pub fn finish(self, steps: &[Step], batches: impl Iterator<Item = File>) -> String {
        let mut check = Lines::default();
        // A missing tool is the first thing to say, since the other requirements run the tools.
        let (tools, others): (Vec<_>, Vec<_>) = self.requirements.iter().partition(|line| line.starts_with("need"));
        for requirement in tools.into_iter().chain(others) {
            check.add(requirement);
        }
        check.extend(&self.checks);
        check.add("return 0");

        let mut apply = Lines::default();
        let destructive: Vec<&Step> = steps.iter().filter(|step| step.destroys()).collect();
        if !destructive.is_empty() {
            let questions = destructive.iter().map(|step| format!(" \\\n  {}", printable(&step.summary).as_code()));
            apply.add(format!("confirm{}", questions.collect::<String>()));
        }
        apply.extend(&self.steps);
        apply.extend(&self.closing);
        apply.add(verdict(steps));

        let mut plan = String::new();
        let named = self.functions.iter().map(|(name, body)| (name.as_str(), body));
        for (name, body) in named.chain([("check", &check), ("apply", &apply)]) {
            plan += &format!("\n{name}() {{\n{}}}\n", body.indented(1));
        }
        plan += "\nmain \"$@\"\n";
        let library = library::functions_used_by(&plan);
        // Every row starts with a number, so none ends the text.
        let plan =
            format!("\n{CONDITIONS_HEADING}read -rd '' CONDITIONS <<'END' || true\n{}END\n{plan}", self.conditions);
        let fingerprint = fingerprint(&plan, batches);
        let journal =
            format!("JOURNAL=${{JOURNAL_DIR:-$HERE}}/apply-{fingerprint}.journal\nSTEPS={}\n", self.step_count);
        format!("#!/usr/bin/env bash\n{SCRIPT_SIGNATURE}\n{HEADER}{journal}{library}{plan}")
    }
}

/// It says "Done" only if every change was made.
fn verdict(steps: &[Step]) -> Lines {
    let is_left =
        |step: &&Step| step.is_unmade() || matches!(step.operation, Operation::Manual(ManualWork::StopBrokers));
    let left: Vec<&Step> = steps.iter().filter(is_left).collect();
    let mut lines = Lines::default();
    lines.add(if left.iter().any(|step| step.is_unmade()) {
        r"printf '\n==> The script has made its changes, and these are left to you:\n'"
    } else {
        r"printf '\n==> Done\n'"
    });
    for step in left {
        lines.add(Command::new("note").arg(printable(&step.summary)));
    }
    lines
}

fn fingerprint(plan: &str, batches: impl Iterator<Item = File>) -> String {
    let mut digest = Sha256::new_with_prefix(plan);
    for (_, text) in batches {
        digest.update(text);
    }
    hex::encode(&digest.finalize()[..6])
}

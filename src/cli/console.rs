//! `brokerplan console`

use clap::Args;

use super::context::Context;
use super::options::VariableFlags;
use super::outcome::{Exit, Failure, Outcome};
use super::reporter::Reporter;
use crate::input::config::Evaluator;
use crate::language::is_unfinished;
use crate::ops::{configuration, console};
use crate::output::render;

const HELP: &str = "\
Type an expression, such as `local.teams` or `topic.orders.partitions * 2`, to see its value.
`type(EXPRESSION)` gives its type. An open bracket continues on the next line.
To leave, type `exit` or press Control-D.";

const EXAMPLES: &str = "\
Examples:
  brokerplan console --var-file prod.tfvars
  echo 'keys(topic.all)' | brokerplan console";

/// Evaluate expressions against the configuration, typed or piped in
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Console {
    #[command(flatten)]
    variables: VariableFlags,
}

impl Console {
    pub fn run(&self, context: &Context) -> Outcome {
        let variables = configuration::variables(&self.variables.0);
        let mut evaluator = console::evaluator(&variables)?;
        if context.streams.has_typist() {
            answer_typist(&mut evaluator, context)
        } else {
            answer_pipe(&mut evaluator, context)
        }
    }
}

/// Goes on after an error.
fn answer_typist(evaluator: &mut Evaluator, context: &Context) -> Outcome {
    while let Some(entry) = next_entry(|prompt| context.streams.prompt(prompt)) {
        match answer(&entry, evaluator) {
            Ok(answer) => context.streams.out(&answer)?,
            Err(Failure(errors)) => Reporter::text(context).findings(&errors),
        }
    }
    Ok(Exit::Success)
}

/// Stops at the first error.
fn answer_pipe(evaluator: &mut Evaluator, context: &Context) -> Outcome {
    let input = console::piped_input()?;
    let mut lines = input.lines().map(str::to_owned);
    while let Some(entry) = next_entry(|_| lines.next()) {
        context.streams.out(&answer(&entry, evaluator)?)?;
    }
    Ok(Exit::Success)
}

/// One line, or as many as close its brackets. `None` at `exit`, or at the end of the input.
fn next_entry(mut read_line: impl FnMut(&str) -> Option<String>) -> Option<String> {
    let mut entry = read_line("> ")? + "\n";
    while is_unfinished(&entry)
        && let Some(line) = read_line(". ")
    {
        entry += &line;
        entry.push('\n');
    }
    if entry.trim() == "exit" { None } else { Some(entry) }
}

fn answer(entry: &str, evaluator: &mut Evaluator) -> Outcome<String> {
    let answer = match entry.trim() {
        "" => String::new(),
        "help" => HELP.to_owned(),
        comment if comment.starts_with('#') || comment.starts_with("//") => return Ok(String::new()),
        expression => console::evaluate(expression, evaluator)?,
    };
    Ok(render::verbatim(&answer) + "\n")
}

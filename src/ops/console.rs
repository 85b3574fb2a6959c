//! Evaluates expressions against the configuration.

use std::path::Path;

use super::failure::{Failure, Outcome};
use crate::host::{self, Disk};
use crate::input::config::{Evaluator, Variables};
use crate::language::{ExprKind, parse_expression};
use crate::vocabulary::diagnostic::{Code, SourceFile};
use crate::vocabulary::{limits, text};

pub fn evaluator(variables: &Variables) -> Outcome<Evaluator<'_>> {
    Evaluator::new(&Disk, variables).map_err(Failure)
}

pub fn piped_input() -> Outcome<String> {
    let (bytes, name) = host::read_input_up_to(Path::new(host::STANDARD_INPUT), limits::CONFIG_BYTES)?;
    Ok(text::decode(&bytes, &name, Code::Syntax)?.into_owned())
}

/// Gives the value as HCL.
pub fn evaluate(expression: &str, evaluator: &mut Evaluator) -> Outcome<String> {
    let expr = parse_expression(&SourceFile::new("(console)", expression))?;
    // As in Terraform, only the console has `type`.
    if let ExprKind::Call(call) = &expr.kind
        && call.name == "type"
        && let [argument] = &call.arguments[..]
    {
        return Ok(evaluator.evaluate(argument).map_err(Failure)?.type_of().written());
    }
    Ok(evaluator.evaluate(&expr).map_err(Failure)?.written())
}

//! What a function is, and how a call to it is checked and charged to the budget.

use std::ops::RangeInclusive;

use super::arguments::Arguments;
use crate::language::error::{EvalError, EvalResult};
use crate::language::scope::Scope;
use crate::language::value::Value;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::counted;

/// The upper end of an arity that has no limit.
pub const MANY: usize = usize::MAX;

type Implementation = fn(&Arguments) -> EvalResult;

pub struct Function {
    pub name: &'static str,
    arity: RangeInclusive<usize>,
    charge: Charge,
    run: Implementation,
}

#[derive(PartialEq)]
enum Charge {
    /// A step for each element of the arguments and of the result.
    BySize,
    /// One step, and whatever the function spends itself.
    ByFunction,
}

pub const fn function(name: &'static str, arity: RangeInclusive<usize>, run: Implementation) -> Function {
    Function { name, arity, charge: Charge::BySize, run }
}

/// For a function such as `lookup`, which is cheap even on a large value. It must spend for the work that it does.
pub const fn self_charging(name: &'static str, arity: RangeInclusive<usize>, run: Implementation) -> Function {
    Function { name, arity, charge: Charge::ByFunction, run }
}

impl Function {
    pub fn call(&self, scope: Scope, values: Vec<Value>) -> EvalResult {
        if !self.arity.contains(&values.len()) {
            return Err(self.wrong_arity(values.len()).into());
        }
        if self.charge == Charge::BySize {
            scope.runtime.spend(values.iter().map(|value| value.size().elements).fold(0, u64::saturating_add))?;
        }
        let result = (self.run)(&Arguments { scope, values }).map_err(|error| self.prefix_name(error))?;
        let steps = match self.charge {
            Charge::BySize => result.size().elements,
            Charge::ByFunction => 1,
        };
        scope.runtime.spend(steps)?;
        Ok(result)
    }

    fn prefix_name(&self, error: EvalError) -> EvalError {
        error.map_diagnostic(|error| Diagnostic { message: message!("{}(): {}", self.name, error.message), ..error })
    }

    fn wrong_arity(&self, given: usize) -> String {
        let takes = match (*self.arity.start(), *self.arity.end()) {
            (least, MANY) => format!("at least {}", counted(least, "argument")),
            (least, most) if least == most => counted(least, "argument"),
            (least, most) => format!("{least} to {most} arguments"),
        };
        format!("{}() takes {takes}, not {given}", self.name)
    }
}

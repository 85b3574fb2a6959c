//! The names that an expression can see.

use super::error::EvalResult;
use super::read::Reads;
use super::runtime::Runtime;
use super::syntax::Step;
use super::value::Value;
use crate::vocabulary::diagnostic::DataSources;

/// Says what references such as `var.region` mean.
pub trait Names {
    /// The value that `root` and the leading `steps` refer to, and how many steps that used. The evaluator applies the
    /// remaining steps to the value.
    fn resolve(&self, root: &str, steps: &[Step]) -> EvalResult<(Value, usize)>;
}

/// Makes every reference an error. Variable files and templates are evaluated with this.
pub struct NoNames;

impl Names for NoNames {
    fn resolve(&self, root: &str, _: &[Step]) -> EvalResult<(Value, usize)> {
        Err(format!("there is no `{root}` here").into())
    }
}

/// A name that a `for`, a `for_each` or a `dynamic` block brings in. Bindings form a list on the stack.
struct Binding<'a> {
    name: &'a str,
    value: &'a Value,
    sources: &'a DataSources,
    outer: Option<&'a Binding<'a>>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub runtime: &'a Runtime<'a>,
    pub(super) names: &'a dyn Names,
    innermost_binding: Option<&'a Binding<'a>>,
    /// The object that `templatefile` or `templatestring` was given.
    template_variables: Option<&'a Value>,
    /// True within `try` and `can`, where an error is thrown away and so needs no place or help text.
    pub(super) discards_errors: bool,
    /// Where to note the references that are read, if anyone asks.
    pub(super) reads: Option<&'a Reads>,
}

impl<'a> Scope<'a> {
    pub fn new(runtime: &'a Runtime<'a>, names: &'a dyn Names) -> Self {
        Self { runtime, names, innermost_binding: None, template_variables: None, discards_errors: false, reads: None }
    }

    /// Runs `body` in a scope where `name` means `value`.
    pub fn with_binding<T>(self, name: &str, value: &Value, body: impl FnOnce(Scope) -> T) -> T {
        self.with_sourced_binding(name, value, &DataSources::default(), body)
    }

    pub(super) fn with_sourced_binding<T>(
        self,
        name: &str,
        value: &Value,
        sources: &DataSources,
        body: impl FnOnce(Scope) -> T,
    ) -> T {
        let binding = Binding { name, value, sources, outer: self.innermost_binding };
        body(Scope { innermost_binding: Some(&binding), ..self })
    }

    /// A scope that sees only the attributes of `variables`.
    pub(super) fn for_template(self, variables: &'a Value) -> Self {
        Self { names: &NoNames, innermost_binding: None, template_variables: Some(variables), reads: None, ..self }
    }

    pub(super) fn discarding_errors(self) -> Self {
        Self { discards_errors: true, ..self }
    }

    pub(super) fn with_reads(self, reads: Option<&'a Reads>) -> Self {
        Self { reads, ..self }
    }

    pub(super) fn is_in_template(self) -> bool {
        self.template_variables.is_some()
    }

    /// The innermost binding of `name`, or else the template's variable of that name.
    pub(super) fn bound_value(self, name: &str) -> Option<&'a Value> {
        let mut next = self.innermost_binding;
        while let Some(binding) = next {
            if binding.name == name {
                self.runtime.sources.add(binding.sources);
                return Some(binding.value);
            }
            next = binding.outer;
        }
        self.template_variables?.get(name)
    }
}

//! One policy, tried on each resource in turn or on the plan.
//!
//! 1. A condition that is false gives a finding, and one that needs an unknown value is not checked.
//! 2. A finding is `existing` if the condition was false before the change too, having read the same values.
//! 3. A condition that can't be evaluated is an error, whatever the policy's severity, and nothing allows it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::subject::Subject;
use super::whole_plan::WholePlan;
use super::{Verdict, wording};
use crate::engine::rules::ReviewOptions;
use crate::input::config::Policy;
use crate::language::{Captured, EvalError, EvalResult, Files, Names, Read, Runtime, Scope, Step, Value};
use crate::model::Kind;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, FindingName, Severity};

const FAILS: &str = "fails this condition";

pub struct Trial<'a> {
    policy: &'a Policy,
    name: FindingName,
    options: &'a ReviewOptions,
    runtime: Runtime<'a>,
    reads_before: bool,
    /// The one attribute that the condition is about, if there is only one.
    sole_attribute: Option<&'a str>,
    findings: Vec<Diagnostic>,
    /// The resources that could not be judged, by the name of what is unknown.
    unjudged: BTreeMap<Rc<str>, Vec<Address>>,
    /// Only the first error is kept: the others most likely have the same cause.
    error: Option<Diagnostic>,
}

/// What the names in a policy mean during one evaluation.
#[derive(Clone, Copy)]
struct PolicyNames<'a, 's> {
    judged: Judged<'a, 's>,
    surroundings: &'a Captured,
}

#[derive(Clone, Copy)]
enum Judged<'a, 's> {
    Resource { subject: &'a Subject<'s>, earlier: Option<&'a Subject<'s>> },
    Plan(&'a WholePlan<'s>),
}

impl Names for PolicyNames<'_, '_> {
    fn resolve(&self, root: &str, steps: &[Step]) -> EvalResult<(Value, usize)> {
        let subject = match (root, self.judged) {
            (Policy::SELF, Judged::Plan(plan)) => return plan.resolve(steps),
            (Policy::SELF, Judged::Resource { subject, .. }) => subject,
            (Policy::BEFORE, Judged::Resource { earlier: Some(earlier), .. }) => earlier,
            (Policy::BEFORE, _) => return Ok((Value::NULL, 0)),
            _ => return self.surroundings.resolve(root, steps),
        };
        match steps.first().and_then(Step::name) {
            Some(name) => Ok((subject.get(name)?, 1)),
            None => Ok((subject.whole()?, 0)),
        }
    }
}

impl<'a> Trial<'a> {
    pub fn new(policy: &'a Policy, options: &'a ReviewOptions, files: &'a dyn Files) -> Self {
        let references = policy.condition.references();
        let of_self = references.iter().filter(|reference| reference.root == Policy::SELF);
        let attributes: BTreeSet<&str> = of_self.filter_map(|reference| reference.steps.first()?.name()).collect();
        Self {
            policy,
            name: FindingName::Policy(policy.name.clone()),
            options,
            runtime: Runtime::new(files),
            reads_before: references.iter().any(|reference| reference.root == Policy::BEFORE),
            sole_attribute: if attributes.len() == 1 { attributes.first().copied() } else { None },
            findings: Vec::new(),
            unjudged: BTreeMap::new(),
            error: None,
        }
    }

    /// `None` for a policy about the plan.
    pub fn kind(&self) -> Option<Kind> {
        self.policy.applies_to.kind()
    }

    /// It judges the change and not its result, so it needs the state, and its failure is never an old one.
    pub fn is_about_the_change(&self) -> bool {
        self.reads_before || self.kind().is_none()
    }

    pub fn judge_plan(&mut self, plan: &WholePlan) {
        let judged = Judged::Plan(plan);
        let Some(reads) = self.reads_of_failure(judged, None) else { return };
        let mut finding = self.finding(judged, &reads, None).at(&self.policy.condition.span);
        if self.options.allows(&self.name, None) {
            allow(&mut finding);
        } else {
            finding = finding.help(wording::how_to_allow_plan(&self.name));
        }
        self.findings.push(finding);
    }

    pub fn judge_resource<'s>(&mut self, subject: &Subject<'s>, earlier: Option<&Subject<'s>>) {
        let address = subject.address;
        let judged = Judged::Resource { subject, earlier };
        let Some(reads) = self.reads_of_failure(judged, Some(address)) else { return };
        let finding = self.finding(judged, &reads, Some(address));
        let mut finding = self.point(finding, subject);
        if earlier.is_some_and(|earlier| self.failed_alike(earlier, &reads)) {
            finding.existing = true;
            finding.severity = Severity::Warning;
        }
        let block_allows = subject.lifecycle().allows(&self.name);
        if self.options.allows(&self.name, Some(address)) || (block_allows && !self.policy.is_imposed) {
            allow(&mut finding);
        } else if !finding.existing {
            finding = finding.help(wording::how_to_allow(&self.name, address, self.policy.is_imposed));
        }
        self.findings.push(finding);
    }

    pub fn conclude(self, verdict: &mut Verdict) {
        verdict.findings.extend(self.error.into_iter().chain(self.findings));
        for (unknown, addresses) in &self.unjudged {
            verdict.not_checked.push(wording::needs_unknown(self.policy, unknown, addresses));
        }
    }

    fn in_scope<T>(&self, judged: Judged, body: impl FnOnce(Scope) -> T) -> T {
        body(Scope::new(&self.runtime, &PolicyNames { judged, surroundings: &self.policy.surroundings }))
    }

    fn evaluate_condition(&self, judged: Judged) -> (EvalResult<bool>, Vec<Read>) {
        let condition = &self.policy.condition;
        self.in_scope(judged, |scope| scope.noting_reads(|scope| scope.evaluate_to(condition, Value::to_bool)))
    }

    /// What the condition read, if it is false. Notes why, if it is neither true nor false.
    fn reads_of_failure(&mut self, judged: Judged, address: Option<&Address>) -> Option<Vec<Read>> {
        let (holds, reads) = self.evaluate_condition(judged);
        match holds {
            Ok(true) => {}
            Ok(false) => return Some(reads),
            Err(EvalError::Unknown(name)) => self.unjudged.entry(name).or_default().extend(address.cloned()),
            Err(error) => self.note_error(error, &reads, address),
        }
        None
    }

    fn failed_alike(&self, earlier: &Subject, reads: &[Read]) -> bool {
        if self.is_about_the_change() {
            return false;
        }
        let (held, earlier_reads) = self.evaluate_condition(Judged::Resource { subject: earlier, earlier: None });
        matches!(held, Ok(false)) && earlier_reads == reads
    }

    fn finding(&mut self, judged: Judged, reads: &[Read], address: Option<&Address>) -> Diagnostic {
        let expr = &self.policy.error_message;
        let text = match self.in_scope(judged, |scope| scope.evaluate_to(expr, Value::to_text)) {
            Ok(text) => text,
            Err(error) => {
                if !matches!(error, EvalError::Unknown(_)) {
                    self.note_error(error, &[], address);
                }
                expr.span.text().trim_matches('"').into()
            }
        };
        Diagnostic {
            policy: Some(self.policy.name.clone()),
            address: address.cloned(),
            ..Diagnostic::new(self.policy.severity, Code::Policy, wording::failure(&text, reads))
        }
    }

    fn point(&self, finding: Diagnostic, subject: &Subject) -> Diagnostic {
        let origin = subject.origin();
        let condition = &self.policy.condition.span;
        // Terraform's resources have no place that we know of.
        if origin.block.is_none() {
            return finding.at(condition);
        }
        let finding = match self.sole_attribute {
            Some(attribute) => origin.point(finding, attribute),
            None => finding.at(origin.block.as_ref()),
        };
        finding.also(condition, FAILS)
    }

    fn note_error(&mut self, error: EvalError, reads: &[Read], address: Option<&Address>) {
        if self.error.is_none()
            && let Some(error) = error.into_diagnostic()
        {
            let message = wording::broken(&self.name, &error.spelled_message(), reads).into();
            self.error = Some(Diagnostic { message, address: address.cloned(), ..error });
        }
    }
}

fn allow(finding: &mut Diagnostic) {
    finding.severity = Severity::Note;
    finding.allowed = true;
}

//! The stacks of one side of a change, with their nested stacks, ready to be evaluated.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::parameters::Parameters;
use super::resource::Resource;
use super::sam::{self, SERVERLESS_FUNCTION};
use super::stacks::Stack;
use super::template::{SAM, Template};
use super::tree::{Entry, Node};
use super::value::{Names, Value};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

/// One use of a template: by a stack, or by a nested stack.
pub struct Frame<'a> {
    pub stack: &'a Stack,
    pub template: Rc<Template>,
    /// The frame that it is nested in, and its resource there.
    parent: Option<(usize, Resource)>,
    /// The logical ids of the stacks that it is nested in, each with a dot after it.
    prefix: String,
    pub conditions: Node,
    pub outputs: Node,
    pub resources: BTreeMap<Rc<str>, Resource>,
    children: BTreeMap<Rc<str>, usize>,
    /// What may have made resources that aren't among `resources`.
    pub unexpanded: Vec<Rc<str>>,
    /// The conditions that have been worked out, with the defaults that they rest on.
    pub decided: RefCell<HashMap<String, (Option<bool>, Names)>>,
}

pub struct Deployment<'a> {
    pub parameters: &'a Parameters,
    frames: Vec<Frame<'a>>,
    /// What evaluation has found, since it was last taken.
    pub faults: RefCell<Vec<Diagnostic>>,
    /// The parameters whose defaults the expression at hand has used.
    pub defaults: RefCell<Names>,
    /// A condition is being worked out, which may look at secrets and can't pass them on.
    pub sees_secrets: Cell<bool>,
    /// The frame and the output of each export, by its name.
    exports: HashMap<String, Vec<(usize, Rc<str>)>>,
    steps: Cell<usize>,
    depth: Cell<usize>,
    /// Once a limit is passed, everything evaluates to nothing.
    failure: RefCell<Option<Diagnostic>>,
}

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub deployment: &'a Deployment<'a>,
    pub frame: &'a Frame<'a>,
}

impl<'a> Deployment<'a> {
    pub fn new(stacks: &'a [Stack], parameters: &'a Parameters) -> Result<Self, Diagnostic> {
        let mut deployment = Self {
            parameters,
            frames: Vec::new(),
            faults: RefCell::default(),
            defaults: RefCell::default(),
            sees_secrets: Cell::new(false),
            exports: HashMap::default(),
            steps: Cell::new(0),
            depth: Cell::new(0),
            failure: RefCell::new(None),
        };
        for stack in stacks {
            deployment.add(stack, &stack.template, None)?;
        }
        // A stack can't import what it exports itself.
        if stacks.len() > 1 {
            deployment.exports = deployment.find_exports();
        }
        Ok(deployment)
    }

    fn add(
        &mut self,
        stack: &'a Stack,
        template: &Rc<Template>,
        parent: Option<(usize, Resource)>,
    ) -> Result<usize, Diagnostic> {
        let index = self.frames.len();
        if index >= limits::STACKS {
            let message = format!("there are more than {} stacks, with the nested ones", grouped(limits::STACKS));
            return Err(Diagnostic::error(Code::LimitExceeded, message));
        }
        let prefix = parent.as_ref().map(|(outer, resource)| format!("{}{}.", self.frames[*outer].prefix, resource.id));
        self.frames.push(Frame {
            stack,
            template: template.clone(),
            parent,
            prefix: prefix.unwrap_or_default(),
            conditions: Node::default(),
            outputs: Node::default(),
            resources: BTreeMap::new(),
            children: BTreeMap::new(),
            unexpanded: Vec::new(),
            decided: RefCell::default(),
        });
        let scope = self.scope(index);
        let [conditions, outputs, written] = ["Conditions", "Outputs", "Resources"]
            .map(|section| template.root.get(section).map(|node| scope.without_loops(node)).unwrap_or_default());
        let resources = scope.resources_in(&written)?;
        let unexpanded = written.entries().iter().map(|entry| entry.key.clone()).filter(|key| key.starts_with("Fn::"));
        let nested = template.nested.iter().filter_map(|(id, inner)| Some((resources.get(id)?.clone(), inner)));
        let nested: Vec<_> = nested.collect();
        let frame = &mut self.frames[index];
        (frame.conditions, frame.outputs, frame.resources) = (conditions, outputs, resources);
        frame.unexpanded = unexpanded.collect();
        for (resource, inner) in nested {
            let id = resource.id.clone();
            let child = self.add(stack, inner, Some((index, resource)))?;
            self.frames[index].children.insert(id, child);
        }
        Ok(index)
    }

    fn find_exports(&self) -> HashMap<String, Vec<(usize, Rc<str>)>> {
        let mut exports: HashMap<String, Vec<_>> = HashMap::default();
        for (index, scope) in self.scopes().enumerate() {
            for output in scope.frame.outputs.entries() {
                let name = output.value.find(&["Export", "Name"]).map(|name| scope.evaluate(name));
                if let Some(name) = name.as_ref().and_then(Value::known) {
                    exports.entry(name.to_owned()).or_default().push((index, output.key.clone()));
                }
            }
        }
        exports
    }

    fn scope(&self, index: usize) -> Scope<'_> {
        Scope { deployment: self, frame: &self.frames[index] }
    }

    pub fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
        (0..self.frames.len()).map(|index| self.scope(index))
    }

    /// The limit that evaluation has passed, if any.
    pub fn outcome(&self) -> Result<(), Diagnostic> {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }
}

impl<'a> Scope<'a> {
    pub fn span(self, at: &Range<usize>) -> Span {
        self.frame.template.span(at)
    }

    pub fn address(self, id: &str) -> Address {
        self.frame.stack.address(&format!("{}{id}", self.frame.prefix))
    }

    /// The scope that this one is nested in, and its resource there.
    pub fn parent(self) -> Option<(Self, &'a Resource)> {
        self.frame.parent.as_ref().map(|(index, resource)| (self.deployment.scope(*index), resource))
    }

    pub fn child(self, id: &str) -> Option<Self> {
        self.frame.children.get(id).map(|&index| self.deployment.scope(index))
    }

    /// The other stack that exports `name` where this one is deployed, and its output.
    pub fn exporter(self, name: &str) -> Option<(Self, &'a str)> {
        let all =
            self.deployment.exports.get(name)?.iter().map(|(index, output)| (self.deployment.scope(*index), &**output));
        let mut here = all.filter(|(other, _)| other.frame.stack.environment() == self.frame.stack.environment());
        here.next().filter(|_| here.next().is_none())
    }

    pub fn fault(self, at: &Range<usize>, fault: Diagnostic) -> Value {
        self.deployment.faults.borrow_mut().push(fault.at(&self.span(at)));
        Value::symbol("invalid")
    }

    /// False once there is no work left to spend.
    pub fn spend(self, steps: usize, at: &Range<usize>) -> bool {
        let Deployment { steps: spent, failure, .. } = self.deployment;
        spent.set(spent.get().saturating_add(steps));
        if spent.get() > limits::TEMPLATE_STEPS {
            let message = format!("the templates take more than {} steps to evaluate", grouped(limits::TEMPLATE_STEPS));
            failure
                .borrow_mut()
                .get_or_insert_with(|| Diagnostic::error(Code::LimitExceeded, message).at(&self.span(at)));
        }
        failure.borrow().is_none()
    }

    pub fn one_level_deeper<T: Default>(self, at: &Range<usize>, work: impl FnOnce() -> T) -> T {
        let Deployment { depth, failure, .. } = self.deployment;
        if depth.get() >= limits::TEMPLATE_DEPTH {
            let error = Diagnostic::error(Code::Cycle, "this depends on itself, or on too long a chain of others");
            failure.borrow_mut().get_or_insert_with(|| error.at(&self.span(at)));
        }
        if !self.spend(1, at) {
            return T::default();
        }
        depth.set(depth.get() + 1);
        let result = work();
        depth.set(depth.get() - 1);
        result
    }

    fn resources_in(self, written: &Node) -> Result<BTreeMap<Rc<str>, Resource>, Diagnostic> {
        let template = &self.frame.template;
        let has_sam = template.transforms().contains(&SAM) || !template.macros().is_empty();
        let mut resources: BTreeMap<Rc<str>, Resource> = BTreeMap::new();
        for Entry { key, at, value } in written.entries() {
            let Some(kind) = value.text_at(&["Type"]).filter(|_| self.spend(1, at)) else { continue };
            let refusal = |code, message: String| Diagnostic::error(code, message).at(&self.span(at));
            if kind.starts_with("AWS::Serverless::") && !has_sam {
                let error =
                    refusal(Code::InvalidInput, format!("CloudFormation has no {kind} without SAM's transform"));
                return Err(error.help(format!("add `Transform: {SAM}`")));
            }
            let properties = value.get("Properties").cloned().unwrap_or_default();
            let resource = Resource {
                id: key.clone(),
                at: at.clone(),
                kind: kind.into(),
                event: None,
                properties,
                attributes: value.clone(),
            };
            let expanded = match kind {
                SERVERLESS_FUNCTION => sam::expand(&resource, template.root.find(&["Globals", "Function"])),
                _ => vec![resource],
            };
            for resource in expanded {
                if resource.id.is_empty() || !resource.id.chars().all(|it| it.is_ascii_alphanumeric()) {
                    let message = format!("CloudFormation will refuse the logical id `{}`", resource.id);
                    return Err(refusal(Code::InvalidValue, message).help("use only letters and digits"));
                }
                if let Some(other) = resources.insert(resource.id.clone(), resource) {
                    let error = refusal(Code::Duplicate, format!("two resources get the logical id {}", other.id));
                    return Err(error.also(&self.span(&other.at), "the other").help("rename one, or its event"));
                }
            }
        }
        Ok(resources)
    }
}

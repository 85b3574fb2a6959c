//! Which stacks are planned, and which earlier stack each is compared with.

use std::collections::BTreeSet;

use super::stacks::{Source, Stack};
use crate::input::config::Assignment;
use crate::input::history::Root;
use crate::model::RootName;
use crate::vocabulary::diagnostic::{CaveatList, Code, Diagnostic};
use crate::vocabulary::phrases::{counted, examples};

pub struct Request<'a> {
    pub template: Source<'a>,
    pub earlier: Earlier<'a>,
    pub root: &'a Root,
    /// They hold for both sides.
    pub assignments: &'a [Assignment],
}

/// What the templates are compared with.
#[derive(Clone, Copy)]
pub enum Earlier<'a> {
    /// What `apply` has recorded.
    State,
    Deployed(Source<'a>),
    /// The same path in another commit, which may not have it yet.
    Base(Source<'a>),
}

pub struct Stacks {
    /// `None` if the state stands for them.
    pub before: Option<Vec<Stack>>,
    pub after: Vec<Stack>,
    /// The stacks of the app that aren't planned. They are read only for what they export.
    pub bystanders: BTreeSet<RootName>,
    pub findings: Vec<Diagnostic>,
}

impl Stacks {
    pub fn read(request: &Request) -> Result<Self, Diagnostic> {
        let name = request.root.name.clone().unwrap_or_default();
        let mut stacks = Self {
            before: None,
            after: request.template.stacks(&name)?,
            bystanders: BTreeSet::new(),
            findings: Vec::new(),
        };
        let is_app = request.template.is_assembly();
        let mut chosen = request.root.name.as_ref().filter(|_| is_app).map(|name| stacks.called(name)).transpose()?;
        let mut before = match request.earlier {
            Earlier::State => None,
            Earlier::Base(source) if !source.is_there() => Some(Vec::new()),
            Earlier::Deployed(source) | Earlier::Base(source) => Some(source.stacks(&name)?),
        };
        match before.as_deref_mut() {
            Some([alone]) if is_app && alone.cdk.is_none() => {
                let stack = chosen.map_or_else(|| stacks.deployed_as(alone), Ok)?;
                *alone = Stack { template: alone.template.clone(), ..stack.clone() };
                chosen = Some(stack);
            }
            Some([first, ..]) if !is_app && first.cdk.is_some() => {
                let error = Diagnostic::error(
                    Code::InvalidInput,
                    "--deployed is a folder of stacks, and --cloudformation is one template",
                );
                return Err(error.help("give both folders, or both templates"));
            }
            _ => {}
        }
        if let Some(chosen) = chosen {
            let all = stacks.after.iter().chain(before.iter().flatten()).filter(|stack| !stack.is_deployed_as(&chosen));
            stacks.bystanders = all.map(|stack| stack.name.clone()).filter(|name| *name != chosen.name).collect();
        }
        stacks.before = before.map(|before| stacks.aligned(before));
        Ok(stacks)
    }

    pub fn is_planned(&self, name: &RootName) -> bool {
        !self.bystanders.contains(name) && self.after.iter().any(|stack| stack.name == *name)
    }

    pub fn add_caveats(&self, not_checked: &mut CaveatList) {
        if !self.bystanders.is_empty() {
            let count = counted(self.bystanders.len(), "other stack");
            not_checked.add_sentence(format!("{count} of the app: {}.", examples(&self.bystanders, 3)));
        }
    }

    fn called(&self, name: &RootName) -> Result<Stack, Diagnostic> {
        let by_stack_name =
            || self.after.iter().find(|it| it.cdk.as_ref().is_some_and(|cdk| cdk.stack_name == name.as_str()));
        let found = self.after.iter().find(|stack| stack.name == *name).or_else(by_stack_name);
        found.cloned().ok_or_else(|| self.choose_one(format!("the app has no stack `{name}`")))
    }

    /// The stack that has most of the logical ids of `deployed`, if one has more than all others.
    fn deployed_as(&self, deployed: &Stack) -> Result<Stack, Diagnostic> {
        let resources = deployed.template.root.get("Resources").map_or(&[][..], |resources| resources.entries());
        let likeness = |stack: &Stack| -> usize {
            let of_path = format!("{}/", stack.name);
            let points = resources.iter().map(|entry| {
                let has_id = stack.template.root.find(&["Resources", &entry.key]).is_some();
                let has_path =
                    entry.value.text_at(&["Metadata", "aws:cdk:path"]).is_some_and(|path| path.starts_with(&of_path));
                usize::from(has_id) + usize::from(has_path)
            });
            points.sum()
        };
        let best = self.after.iter().map(likeness).max();
        match self.after.iter().filter(|stack| Some(likeness(stack)) == best).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            _ => Err(self.choose_one("nothing tells which stack of the app --deployed is the template of".to_owned())),
        }
    }

    fn choose_one(&self, message: String) -> Diagnostic {
        let names = examples(self.after.iter().map(|stack| &stack.name), 10);
        Diagnostic::error(Code::InvalidInput, message).help(format!("name one with --root: {names}"))
    }

    /// Each earlier stack gets the name that it has now. One that has left the app stays as it is deployed.
    fn aligned(&mut self, mut before: Vec<Stack>) -> Vec<Stack> {
        for old in &mut before {
            let is_same = |new: &&Stack| new.is_deployed_as(old);
            let same = self
                .after
                .iter()
                .filter(is_same)
                .find(|new| new.name == old.name)
                .or_else(|| self.after.iter().find(is_same));
            match same.or_else(|| self.after.iter().find(|new| new.name == old.name)) {
                Some(new) => old.name = new.name.clone(),
                None => {
                    let message =
                        format!("the stack {} has left the app, but a deployment doesn't delete it", old.name);
                    let note = Diagnostic::note(Code::StateDrift, message);
                    self.findings.push(note.help("its resources still count; `cdk destroy` deletes it"));
                    self.after.push(old.clone());
                }
            }
        }
        // The exports of the stacks that aren't compared are the same on both sides.
        let missing = self
            .after
            .iter()
            .filter(|new| self.bystanders.contains(&new.name) && before.iter().all(|old| old.name != new.name));
        let missing: Vec<Stack> = missing.cloned().collect();
        before.extend(missing);
        before
    }
}

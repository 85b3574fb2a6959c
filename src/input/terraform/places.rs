//! Where a resource and its arguments are written.
//!
//! A module whose files were not read, such as one from a registry, is seen only from outside. Then the place is its
//! call, at the argument that gives the value if the plan tells which that is.

use super::configuration::segments;
use super::instance::{Instance, Side};
use super::references::{References, Scope, references_of};
use crate::language::{Block, Body, Expr, ExprKind, Step};
use crate::model::{Data, Place};
use crate::vocabulary::diagnostic::Span;

/// Finds the places of one resource.
pub struct Places<'r, 'a> {
    references: &'r References<'a>,
    instance: &'a Instance,
    scope: Scope<'a>,
    /// Its block, and those that override it. Empty if its file was not read.
    blocks: &'a [Block],
}

impl<'r, 'a> Places<'r, 'a> {
    pub fn of(instance: &'a Instance, references: &'r References<'a>) -> Option<Self> {
        let scope = references.scope_of(instance.address.as_str())?;
        let blocks = references.module(&scope).folder.blocks(&scope.address);
        Some(Self { references, instance, scope, blocks })
    }

    /// The first line of its block.
    pub fn header(&self) -> Option<Span> {
        let block = self.blocks.first().or_else(|| self.nearest_call(&Data::Null).map(|(call, _)| call))?;
        Some(block.header.clone())
    }

    /// The expression at one of `paths`, or else the innermost block on the way there. `None` if only the header is left.
    pub fn find(&self, paths: &[&str]) -> Option<Place> {
        // A finding shows its line, which could spell the secret out.
        let sides = Side::BOTH.into_iter().filter_map(|side| self.instance.values(side));
        if sides.flat_map(|values| paths.iter().map(|path| values.at(path))).any(|value| value.has_secret()) {
            return None;
        }
        if self.blocks.is_empty() {
            return paths.iter().find_map(|path| self.argument_of_call(path));
        }
        let found = paths.iter().flat_map(|path| self.blocks.iter().filter_map(|block| descend(&block.body, path)));
        Some(match found.max_by_key(Reached::closeness)? {
            Reached::Expression(expression) => {
                Place { at: expression.span.clone(), from: self.source_of(expression), is_expression: true }
            }
            Reached::Block { header, .. } => Place::near(header.clone()),
        })
    }

    /// Where the value is written, if `expression` only passes on a local or a module's variable.
    fn source_of(&self, expression: &Expr) -> Option<Span> {
        let ExprKind::Reference(root, steps) = &expression.kind else { return None };
        let mut names = steps.iter().map_while(Step::name);
        let name = names.next()?;
        match &**root {
            "local" => Some(self.references.module(&self.scope).folder.locals.get(name)?.narrowed(names).span.clone()),
            "var" => {
                let (caller, call) = self.scope.caller()?;
                Some(argument(self.call_blocks(&caller, call), name)?.span.clone())
            }
            _ => None,
        }
    }

    fn argument_of_call(&self, path: &str) -> Option<Place> {
        let (_, argument) = self.nearest_call(self.scope.block?.expression(path))?;
        Some(Place::near(argument?.span.clone()))
    }

    /// The innermost call on the way to the resource that is in a file that was read, and its argument that gives
    /// `expression` its value.
    fn nearest_call(&self, mut expression: &'a Data) -> Option<(&'a Block, Option<&'a Expr>)> {
        let mut scope = self.scope.clone();
        loop {
            let (caller, name) = scope.caller()?;
            let blocks = self.call_blocks(&caller, name);
            if let Some(call) = blocks.first() {
                return Some((call, variables(expression).find_map(|variable| argument(blocks, variable))));
            }
            let call = caller.block?;
            let mut passed = variables(expression).map(|variable| call.expression(variable));
            expression = passed.find(|argument| !argument.is_null()).unwrap_or(&Data::Null);
            scope = caller;
        }
    }

    fn call_blocks(&self, caller: &Scope<'a>, name: &str) -> &'a [Block] {
        self.references.module(caller).folder.blocks(&format!("module.{name}"))
    }
}

fn argument<'a>(blocks: &'a [Block], name: &str) -> Option<&'a Expr> {
    blocks.iter().rev().find_map(|block| block.body.get(name))
}

/// The variables that an expression of the plan refers to.
fn variables(expression: &Data) -> impl Iterator<Item = &str> {
    references_of(expression).filter_map(|reference| Some(segments(reference.strip_prefix("var.")?).first()?.name))
}

/// How much of a path is written.
enum Reached<'a> {
    Block { header: &'a Span, depth: usize },
    Expression(&'a Expr),
}

impl Reached<'_> {
    fn closeness(&self) -> usize {
        match self {
            Self::Block { depth, .. } => *depth,
            Self::Expression(_) => usize::MAX,
        }
    }
}

fn descend<'a>(mut body: &'a Body, path: &str) -> Option<Reached<'a>> {
    let mut reached = None;
    for (depth, name) in path.split('.').enumerate() {
        if let Some(expression) = body.get(name) {
            return Some(Reached::Expression(expression));
        }
        let Some((header, inner)) = body.blocks.iter().find_map(|block| nested(block, name)) else { break };
        reached = Some(Reached::Block { header, depth });
        body = inner;
    }
    reached
}

/// The header and the body of a block called `name`, whether it is written out or `dynamic`.
fn nested<'a>(block: &'a Block, name: &str) -> Option<(&'a Span, &'a Body)> {
    if block.kind == name {
        return Some((&block.header, &block.body));
    }
    if block.kind != "dynamic" || block.labels != [name] {
        return None;
    }
    Some((&block.header, &block.body.blocks_of("content").next()?.body))
}

//! `removed` blocks, which forget a block, a module or one instance of either.

use std::rc::Rc;

use super::instance::ModuleInstance;
use super::loader::Loader;
use super::module::Namespace;
use crate::language::{Block, EvalResult, Expr, ExprKind, Step, Value};
use crate::model::Kind;
use crate::vocabulary::address::{Address, InstanceKey};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::keyword::Keyword;

const MODULE: &str = "module";

impl Loader<'_> {
    pub(super) fn record_removed(&self, instance: &Rc<ModuleInstance>) {
        for block in &instance.module.removed {
            let forgotten = self.ok_or_report(self.removed(instance, block).map_err(|error| error.at(&block.header)));
            self.desired.borrow_mut().removed.extend(forgotten.flatten());
        }
    }

    /// What to forget, or `None` if the block asks to destroy it after all.
    fn removed(&self, instance: &Rc<ModuleInstance>, block: &Block) -> EvalResult<Option<Address>> {
        let from =
            block.body.get("from").ok_or_else(|| Diagnostic::error(Code::MissingAttribute, "`from` is required"))?;
        let Some(path) = path(from) else {
            let message = r#"`from` must be an address without quotes, such as topic.old or topic.all["old"]"#;
            return Err(invalid(from, message).into());
        };
        if let [only] = &path[..] {
            self.check_is_not_declared(instance, only, from)?;
        }
        let destroy = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.get("destroy"));
        if let Some(flag) = destroy
            && self.in_scope(instance, |scope| scope.evaluate_to(flag, Value::to_bool))?
        {
            return Ok(None);
        }
        let mut address = instance.address.as_ref().map(Address::without_keys);
        for part in &path {
            address = Some(Address::block(address.as_ref(), part.kind, part.label).instance(&part.key));
        }
        Ok(address)
    }

    fn check_is_not_declared(&self, instance: &Rc<ModuleInstance>, part: &Part, from: &Expr) -> EvalResult<()> {
        let kind = Kind::parse(part.kind);
        if instance.module.get(kind.map_or(Namespace::Module, Namespace::Resource), part.label).is_none() {
            return Ok(());
        }
        if part.key == InstanceKey::Only {
            return Err(invalid(from, "this block is still declared; delete it, or delete `removed`").into());
        }
        let label: Rc<str> = part.label.into();
        let is_declared = match kind {
            Some(kind) => self.resources(instance, kind, &label)?.instances.iter().any(|(key, _)| *key == part.key),
            None => self.calls(instance, &label)?.instances.iter().any(|(key, _)| *key == part.key),
        };
        if is_declared {
            let message = "this instance is still declared; take it out of `for_each` or `count`, or delete `removed`";
            return Err(invalid(from, message).into());
        }
        Ok(())
    }
}

fn invalid(from: &Expr, message: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message).at(&from.span)
}

/// `module.team` or `topic.all["old"]`.
struct Part<'a> {
    kind: &'a str,
    label: &'a str,
    key: InstanceKey,
}

/// The modules that lead to a block, and then the block.
fn path(expr: &Expr) -> Option<Vec<Part<'_>>> {
    let ExprKind::Reference(root, steps) = &expr.kind else { return None };
    let mut parts = Vec::new();
    let mut kind: &str = root;
    let mut steps = steps.iter().peekable();
    loop {
        let Step::Attribute(label) = steps.next()? else { return None };
        let key = match steps.next_if(|step| !matches!(step, Step::Attribute(_))) {
            Some(step) => instance_key(step)?,
            None => InstanceKey::Only,
        };
        parts.push(Part { kind, label, key });
        match steps.next() {
            Some(Step::Attribute(inner)) if kind == MODULE => kind = inner,
            None if kind == MODULE || Kind::spellings().any(|known| known == kind) => return Some(parts),
            _ => return None,
        }
    }
}

fn instance_key(step: &Step) -> Option<InstanceKey> {
    let Step::Index(Expr { kind: ExprKind::Literal(key), .. }) = step else { return None };
    match key {
        Value::String(name) => Some(InstanceKey::Name(name.clone())),
        number => Some(InstanceKey::Index(usize::try_from(number.to_integer().ok()?).ok()?)),
    }
}

//! `lifecycle { ignore_changes }`. As in Terraform, it names attributes and is never evaluated.

use super::block_schema::BlockSchema;
use crate::language::{Body, Expr, ExprKind, Step, Value};
use crate::model::{AttributePath, Ignored, Lifecycle};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::{clipped, joined};

pub(super) const NAME: &str = "ignore_changes";
const NOT_SETTINGS: [&str; 4] = ["count", "depends_on", "for_each", Lifecycle::BLOCK.name];

/// Leaves out what is wrong, since [`mistakes`] reports that once for the whole block.
pub(super) fn read(expr: &Expr) -> Ignored {
    match &expr.kind {
        ExprKind::Tuple(items) => Ignored::Listed(items.iter().filter_map(path).collect()),
        _ if is_all(expr) => Ignored::All,
        _ => Ignored::default(),
    }
}

/// `body` and `schema` are those of a resource block.
pub fn mistakes(body: &Body, schema: &BlockSchema) -> Vec<Diagnostic> {
    let generated = body.blocks_of("dynamic").filter(|block| block.labels == [Lifecycle::BLOCK.name]);
    let lifecycles =
        body.blocks_of(Lifecycle::BLOCK.name).chain(generated.flat_map(|block| block.body.blocks_of("content")));
    let mut errors = Vec::new();
    for expr in lifecycles.filter_map(|lifecycle| lifecycle.body.get(NAME)) {
        match &expr.kind {
            ExprKind::Tuple(items) => errors.extend(items.iter().filter_map(|item| mistake_in(item, schema))),
            _ if is_all(expr) => {}
            _ => errors.push(malformed(expr, "`ignore_changes` is a list of attributes, or the word `all`")),
        }
    }
    errors
}

fn is_all(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Reference(word, steps) if &**word == "all" && steps.is_empty())
}

fn path(item: &Expr) -> Option<AttributePath> {
    let (name, steps) = match &item.kind {
        ExprKind::Reference(name, steps) => (&**name, &steps[..]),
        _ => (item.literal_text()?, &[][..]),
    };
    let part = match steps {
        [] => None,
        // Terraform's nested blocks are lists, so its users write `provisioned[0].max_pollers`.
        [first, last] if position(first) == Some(0) => Some(last.name()?.to_owned()),
        [Step::Index(Expr { kind: ExprKind::Literal(Value::Number(key)), .. })] => Some(key.to_string()),
        [only] => Some(only.name()?.to_owned()),
        _ => return None,
    };
    Some(AttributePath { name: name.to_owned(), part })
}

fn position(step: &Step) -> Option<i64> {
    match step {
        Step::Index(Expr { kind: ExprKind::Literal(Value::Number(number)), .. }) => number.to_i64(),
        Step::Position(position) => i64::try_from(*position).ok(),
        _ => None,
    }
}

fn mistake_in(item: &Expr, schema: &BlockSchema) -> Option<Diagnostic> {
    let Some(AttributePath { name, part }) = path(item) else {
        return Some(malformed(item, "this doesn't name an attribute"));
    };
    if !settings(schema).any(|known| known == name) {
        return Some(unknown(item, &name, schema));
    }
    if name == Ignored::NEVER {
        let message = "`cluster` can't be ignored, since the recorded cluster may be gone";
        return Some(Diagnostic::error(Code::InvalidValue, message).at(&item.span));
    }
    let part = part?;
    match schema.single_block(&name) {
        Some(inner) if inner.names().any(|known| known == part) => None,
        Some(inner) => Some(unknown(item, &part, inner)),
        None if schema.is_map(&name) => None,
        None => {
            let error = Diagnostic::error(Code::InvalidValue, format!("`{name}` can be ignored only as a whole"));
            Some(error.help(format!("write `{name}`")).at(&item.span))
        }
    }
}

fn settings(schema: &BlockSchema) -> impl Iterator<Item = &'static str> {
    schema.names().filter(|name| !NOT_SETTINGS.contains(name))
}

fn unknown(item: &Expr, name: &str, schema: &BlockSchema) -> Diagnostic {
    let help = match name {
        "all" => "write `ignore_changes = all`, without brackets".to_owned(),
        _ => did_you_mean(name, settings(schema))
            .unwrap_or_else(|| format!("the attributes here are {}", joined(settings(schema), ", "))),
    };
    let message = format!("there is no attribute `{}` to ignore", clipped(name, 80));
    Diagnostic::error(Code::UnknownAttribute, message).help(help).at(&item.span)
}

fn malformed(expr: &Expr, message: &str) -> Diagnostic {
    let help = r#"write the names out, as [enabled, provisioned.max_pollers] or [configs["retention.ms"]]"#;
    Diagnostic::error(Code::InvalidValue, message).help(help).at(&expr.span)
}

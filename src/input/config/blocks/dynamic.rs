//! `dynamic` blocks.

use crate::language::{Block, EvalResult, Scope, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Decoding a nested block takes about as long as this many steps.
const STEPS_PER_BLOCK: u64 = 100;

/// Visits `block` if it is of this kind. If it is `dynamic "kind"`, visits its `content` once for each element.
pub fn visit_blocks_of_kind(
    block: &Block,
    kind: &str,
    scope: Scope,
    mut visit: impl FnMut(&Block, Scope) -> EvalResult<()>,
) -> EvalResult<()> {
    if block.kind == kind {
        visit(block, scope)
    } else if block.kind == "dynamic" && block.labels == [kind] {
        expand(block, kind, scope, visit)
    } else {
        Ok(())
    }
}

fn expand(
    block: &Block,
    kind: &str,
    scope: Scope,
    mut visit: impl FnMut(&Block, Scope) -> EvalResult<()>,
) -> EvalResult<()> {
    let (Some(for_each), Some(content)) = (block.body.get("for_each"), block.body.blocks_of("content").next()) else {
        let message = "a `dynamic` block needs `for_each` and a `content` block";
        return Err(Diagnostic::error(Code::MissingAttribute, message).at(&block.header).into());
    };
    let iterator = block.body.get("iterator").map_or(kind, |name| name.span.text());
    let (collection, all_sources) = scope.evaluate_with_sources(for_each)?;
    let Some(pairs) = collection.pairs() else {
        let message = format!("`for_each` needs a list, a set or a map, not {}", collection.describe());
        return Err(Diagnostic::error(Code::InvalidValue, message).at(&for_each.span).into());
    };
    for (key, value) in pairs {
        scope.runtime.spend(STEPS_PER_BLOCK).map_err(|error| error.at(&for_each.span))?;
        let sources = collection.sources_of_element(&key, value).unwrap_or(&all_sources);
        let element = Value::key_and_value(key, value.clone(), sources);
        scope.with_binding(iterator, &element, |scope| visit(content, scope))?;
    }
    Ok(())
}

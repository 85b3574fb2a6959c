//! The values that an evaluation reads, for a message that shows why a condition failed.

use crate::language::error::{EvalError, EvalResult};
use crate::language::read::{Read, Reads};
use crate::language::scope::Scope;
use crate::language::syntax::{Expr, ExprKind};
use crate::language::value::Value;

/// These read only a part of their first argument, so their result is noted in its place.
const SELECTING_FUNCTIONS: [&str; 2] = ["keys", "lookup"];

impl Scope<'_> {
    /// Runs `body`, and also gives each reference that it read, in order.
    pub fn noting_reads<T>(self, body: impl FnOnce(Scope) -> T) -> (T, Vec<Read>) {
        let reads = Reads::default();
        let result = body(self.with_reads(Some(&reads)));
        (result, reads.into_inner())
    }

    pub(super) fn note_read(self, reads: &Reads, expr: &Expr, result: &EvalResult) {
        let mut reads = reads.borrow_mut();
        match &expr.kind {
            ExprKind::Call(call) if SELECTING_FUNCTIONS.contains(&call.name.as_str()) => {
                let Some(whole) = call.arguments.first().filter(|first| self.is_outer_reference(first)) else { return };
                if let Some(position) = reads.iter().rposition(|read| read.span.range() == whole.span.range()) {
                    reads.remove(position);
                }
            }
            _ if self.is_outer_reference(expr) => {}
            _ => return,
        }
        let value = match result {
            Ok(value) => Some(value.clone()),
            Err(EvalError::Unknown(name)) => Some(Value::Unknown(name.clone())),
            Err(_) => None,
        };
        reads.push(Read { span: expr.span.clone(), value });
    }

    /// A loop's own names only repeat what was read for its collection.
    fn is_outer_reference(self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Reference(root, _) if self.bound_value(root).is_none())
    }
}

//! The references in an expression, found without evaluating it.

use super::tree::{Expr, ExprKind, LoopHeader, Step, TemplatePart};
use crate::vocabulary::diagnostic::Span;

#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub root: &'a str,
    pub steps: &'a [Step],
    pub span: &'a Span,
}

impl Expr {
    /// In every branch, but not those to a name that one of its own loops brings in.
    pub fn references(&self) -> Vec<Reference<'_>> {
        let mut search = Search::default();
        search.expression(self);
        search.found
    }
}

#[derive(Default)]
struct Search<'a> {
    found: Vec<Reference<'a>>,
    bound: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn expression(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Tuple(items) => self.all(items),
            ExprKind::Object(items) => self.all(items.iter().flat_map(|(key, value)| [key, value])),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Reference(root, steps) => {
                if !self.bound.contains(&&**root) {
                    self.found.push(Reference { root, steps, span: &expr.span });
                }
                self.indexes(steps);
            }
            ExprKind::Traversal(source, steps) => {
                self.expression(source);
                self.indexes(steps);
            }
            ExprKind::Call(call) => self.all(&call.arguments),
            ExprKind::Unary(_, operand) => self.expression(operand),
            ExprKind::Binary(_, operands) => self.all(&**operands),
            ExprKind::Conditional(choice) => self.all([&choice.condition, &choice.if_true, &choice.if_false]),
            ExprKind::For(each) => self.in_loop(&each.header, |search| {
                search.all(each.key.iter().chain([&each.value]).chain(&each.condition));
            }),
        }
    }

    fn all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        for expr in expressions {
            self.expression(expr);
        }
    }

    fn indexes(&mut self, steps: &'a [Step]) {
        for step in steps {
            if let Step::Index(key) = step {
                self.expression(key);
            }
        }
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Value(expr) => self.expression(expr),
                TemplatePart::If { condition, if_true, if_false } => {
                    self.expression(condition);
                    self.template(if_true);
                    self.template(if_false);
                }
                TemplatePart::For { header, body } => self.in_loop(header, |search| search.template(body)),
            }
        }
    }

    fn in_loop(&mut self, header: &'a LoopHeader, body: impl FnOnce(&mut Self)) {
        self.expression(&header.collection);
        let outer_count = self.bound.len();
        self.bound.extend(header.key_name.as_deref());
        self.bound.push(&header.value_name);
        body(self);
        self.bound.truncate(outer_count);
    }
}

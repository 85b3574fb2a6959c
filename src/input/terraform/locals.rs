//! What a `local` refers to, in the form in which a plan says that of every other expression. Nothing is evaluated.

use std::collections::BTreeMap;

use serde_json::json;

use crate::language::{Expr, ExprKind, Reference, Step, Value};
use crate::model::Data;
use crate::vocabulary::diagnostic::Span;

pub struct Local {
    pub span: Span,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// `{"references": […]}` or `{"constant_value": …}`.
    Expression(Data),
    /// An object that is written out, so that a reference to one field leads only where that field does.
    Object(BTreeMap<String, Local>),
}

impl Local {
    pub fn new(expression: &Expr) -> Self {
        let meaning = match (fields(expression), constant(expression)) {
            (Some(fields), _) => Meaning::Object(fields),
            (None, Some(constant)) => Meaning::Expression(json!({ "constant_value": constant })),
            (None, None) => {
                let references: Vec<String> = expression.references().into_iter().map(spelled_out).collect();
                Meaning::Expression(json!({ "references": references }))
            }
        };
        Self { span: expression.span.clone(), meaning }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        match &self.meaning {
            Meaning::Object(fields) => fields.get(name),
            Meaning::Expression(_) => None,
        }
    }

    /// As far along `path` as it is written out.
    pub fn narrowed<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> &Self {
        let mut local = self;
        for name in path {
            let Some(field) = local.field(name) else { break };
            local = field;
        }
        local
    }
}

fn fields(expression: &Expr) -> Option<BTreeMap<String, Local>> {
    let ExprKind::Object(items) = &expression.kind else { return None };
    items.iter().map(|(key, value)| Some((key.literal_text()?.to_owned(), Local::new(value)))).collect()
}

/// Only text and lists of it, which is what a provider's servers are.
fn constant(expression: &Expr) -> Option<Data> {
    match &expression.kind {
        ExprKind::Tuple(items) => items.iter().map(Expr::literal_text).collect::<Option<Vec<_>>>().map(Data::from),
        _ => expression.literal_text().map(Data::from),
    }
}

fn spelled_out(reference: Reference) -> String {
    [reference.root.to_owned()].into_iter().chain(reference.steps.iter().map_while(spelled)).collect()
}

/// `None` for a step that is computed, which ends a reference.
fn spelled(step: &Step) -> Option<String> {
    match step {
        Step::Attribute(name) => Some(format!(".{name}")),
        Step::Position(position) => Some(format!("[{position}]")),
        Step::Index(key) => match &key.kind {
            ExprKind::Literal(Value::Number(_)) => Some(format!("[{}]", key.span.text())),
            _ => Some(format!("[{}]", Data::from(key.literal_text()?))),
        },
        Step::Splat | Step::AttributeSplat => None,
    }
}

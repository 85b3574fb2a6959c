//! The parsed form of a file.

use std::rc::Rc;

use hcl::edit::expr::{BinaryOperator, UnaryOperator};

use crate::language::value::Value;
use crate::vocabulary::diagnostic::Span;

#[derive(Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

impl Body {
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.attributes.iter().find(|attribute| attribute.name.spells(name)).map(|attribute| &attribute.value)
    }

    pub fn blocks_of(&self, kind: &str) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Span,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// The place of the kind and the labels.
    pub header: Span,
    pub body: Body,
}

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Value),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Template(Vec<TemplatePart>),
    /// A name and the steps that follow it, as in `var.zones[0]`.
    Reference(Rc<str>, Vec<Step>),
    /// Steps that follow anything but a name, as in `keys(x)[0]`.
    Traversal(Box<Expr>, Vec<Step>),
    Call(Box<Call>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Conditional(Box<Conditional>),
    For(Box<ForExpr>),
}

impl Expr {
    /// Replacing its text loses nothing but its value. Parentheses may hold a comment.
    pub fn is_bare_literal(&self) -> bool {
        matches!(self.kind, ExprKind::Literal(_)) && !self.span.text().starts_with('(')
    }

    /// The text of a string that needs no evaluation.
    pub fn literal_text(&self) -> Option<&str> {
        if let ExprKind::Literal(Value::String(text)) = &self.kind { Some(text) } else { None }
    }
}

#[derive(Debug)]
pub enum Step {
    Attribute(Rc<str>),
    Index(Expr),
    /// `.0`
    Position(u64),
    /// `[*]`, which applies all that follows to each element.
    Splat,
    /// `.*`, which applies only the steps written with a dot.
    AttributeSplat,
}

impl Step {
    /// The name in `.name` or `["name"]`.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) => Some(name),
            Self::Index(key) => key.literal_text(),
            Self::Position(_) | Self::Splat | Self::AttributeSplat => None,
        }
    }
}

#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Debug)]
pub struct Conditional {
    pub condition: Expr,
    pub if_true: Expr,
    pub if_false: Expr,
}

/// `for key, value in collection`
#[derive(Debug)]
pub struct LoopHeader {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
}

#[derive(Debug)]
pub struct ForExpr {
    pub header: LoopHeader,
    /// `Some` if the loop makes an object, and `None` if it makes a tuple.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`.
    pub groups_by_key: bool,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    Value(Expr),
    If { condition: Expr, if_true: Vec<TemplatePart>, if_false: Vec<TemplatePart> },
    For { header: LoopHeader, body: Vec<TemplatePart> },
}

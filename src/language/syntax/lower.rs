//! Turns the parser's tree into ours. Spans index the original text, not the masked copy that the parser read.

use std::rc::Rc;

use foldhash::HashMap;
use hcl::edit::expr::{self, Expression, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl::edit::structure::{self, Structure};
use hcl::edit::template::{Directive, Element};
use hcl::edit::{Decorated, Ident};

use super::template::{Piece, TemplateBuilder, TemplateKind};
use super::tree::{Attribute, Block, Body, Call, Conditional, Expr, ExprKind, ForExpr, LoopHeader, Step};
use crate::language::value::{Number, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::vocabulary::phrases::quoted;

type Lowered<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub file: &'a Rc<SourceFile>,
    /// Where the text that the parser read starts in the file.
    pub start: usize,
}

impl Lowering<'_> {
    fn span(self, node: &impl hcl::edit::Span) -> Span {
        let range = node.span().unwrap_or_default();
        self.file.span(self.start + range.start..self.start + range.end)
    }

    /// Takes the tree by value, to free it block by block.
    pub fn body(self, parsed: structure::Body) -> Lowered<Body> {
        let mut body = Body { attributes: Vec::with_capacity(parsed.attributes().count()), blocks: Vec::new() };
        for structure in parsed {
            match structure {
                Structure::Attribute(attribute) => {
                    let name = self.span(&attribute.key);
                    let value = self.expr(&attribute.value)?;
                    body.attributes.push(Attribute { name, value });
                }
                Structure::Block(block) => body.blocks.push(self.block(block)?),
            }
        }
        Ok(body)
    }

    fn block(self, block: structure::Block) -> Lowered<Block> {
        let kind = self.span(&block.ident).range();
        let end = block.labels.last().map_or(kind.end, |label| self.span(label).range().end);
        Ok(Block {
            kind: block.ident.as_str().to_owned(),
            labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
            header: self.file.span(kind.start..end),
            body: self.body(block.body)?,
        })
    }

    pub fn expr(self, parsed: &Expression) -> Lowered<Expr> {
        let span = self.span(parsed);
        let kind = match parsed {
            Expression::Null(_) => ExprKind::Literal(Value::NULL),
            Expression::Bool(value) => ExprKind::Literal(Value::Bool(*value.value())),
            Expression::Number(_) => ExprKind::Literal(Value::Number(number(&span)?)),
            Expression::String(text) => ExprKind::Literal(Value::string(text.value())),
            Expression::Array(items) if span.text().starts_with('{') => self.large_object(items)?,
            Expression::Array(items) => {
                ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect::<Lowered<_>>()?)
            }
            Expression::Object(items) => self.object(items)?,
            Expression::StringTemplate(parts) => self.template(parts.iter(), TemplateKind::Quoted)?,
            Expression::HeredocTemplate(heredoc) => {
                let kind =
                    if span.text().starts_with("<<-") { TemplateKind::IndentedLines } else { TemplateKind::Lines };
                self.template(heredoc.template.iter(), kind)?
            }
            Expression::Parenthesis(inner) => self.expr(inner.inner())?.kind,
            Expression::Variable(name) => ExprKind::Reference(name.as_str().into(), Vec::new()),
            Expression::Conditional(conditional) => ExprKind::Conditional(Box::new(Conditional {
                condition: self.expr(&conditional.cond_expr)?,
                if_true: self.expr(&conditional.true_expr)?,
                if_false: self.expr(&conditional.false_expr)?,
            })),
            Expression::FuncCall(call) => self.call(call)?,
            Expression::Traversal(traversal) => self.traversal(traversal)?,
            Expression::UnaryOp(unary) => ExprKind::Unary(*unary.operator.value(), Box::new(self.expr(&unary.expr)?)),
            Expression::BinaryOp(binary) => {
                let operands = [self.expr(&binary.lhs_expr)?, self.expr(&binary.rhs_expr)?];
                ExprKind::Binary(*binary.operator.value(), Box::new(operands))
            }
            Expression::ForExpr(for_expr) => self.for_expr(for_expr)?,
        };
        Ok(Expr { span, kind })
    }

    fn key(self, key: &Expression) -> Lowered<Expr> {
        let span = self.span(key);
        match key {
            Expression::Variable(_) | Expression::Null(_) | Expression::Bool(_) => Ok(bare_key(span)),
            Expression::Traversal(traversal) if traversal.expr.is_variable() => {
                let help =
                    format!("write {} for that text, or put it in parentheses for its value", quoted(span.text()));
                Err(Diagnostic::error(Code::Syntax, "this key could be a name or a reference").help(help).at(&span))
            }
            _ => self.expr(key),
        }
    }

    fn object(self, parsed: &expr::Object) -> Lowered<ExprKind> {
        let mut items = Vec::with_capacity(parsed.len());
        for (key, value) in parsed.iter() {
            let key = match key {
                ObjectKey::Ident(_) => bare_key(self.span(key)),
                ObjectKey::Expression(key) => self.key(key)?,
            };
            items.push((key, self.expr(value.expr())?));
        }
        check_keys_are_unique(&items)?;
        Ok(ExprKind::Object(items))
    }

    /// The mask shows a large object to the parser as `[key, value, key, value]`.
    fn large_object(self, parsed: &expr::Array) -> Lowered<ExprKind> {
        let mut items = Vec::with_capacity(parsed.len() / 2);
        let mut keys_and_values = parsed.iter();
        while let Some(key) = keys_and_values.next()
            && let Some(value) = keys_and_values.next()
        {
            items.push((self.key(key)?, self.expr(value)?));
        }
        check_keys_are_unique(&items)?;
        Ok(ExprKind::Object(items))
    }

    fn call(self, call: &FuncCall) -> Lowered<ExprKind> {
        let name: Vec<&str> = call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str()).collect();
        let arguments = call.args.iter().map(|argument| self.expr(argument)).collect::<Lowered<_>>()?;
        Ok(ExprKind::Call(Box::new(Call { name: name.join("::"), arguments, expands_last: call.args.expand_final() })))
    }

    fn traversal(self, traversal: &Traversal) -> Lowered<ExprKind> {
        let steps = traversal.operators.iter().map(|operator| self.step(operator.value())).collect::<Lowered<_>>()?;
        Ok(match &traversal.expr {
            Expression::Variable(name) => ExprKind::Reference(name.as_str().into(), steps),
            source => ExprKind::Traversal(Box::new(self.expr(source)?), steps),
        })
    }

    fn step(self, operator: &TraversalOperator) -> Lowered<Step> {
        Ok(match operator {
            TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
            TraversalOperator::Index(key) => Step::Index(self.expr(key)?),
            TraversalOperator::LegacyIndex(position) => Step::Position(*position.value()),
            TraversalOperator::FullSplat(_) => Step::Splat,
            TraversalOperator::AttrSplat(_) => Step::AttributeSplat,
        })
    }

    fn for_expr(self, parsed: &expr::ForExpr) -> Lowered<ExprKind> {
        let intro = &parsed.intro;
        Ok(ExprKind::For(Box::new(ForExpr {
            header: self.loop_header(intro.key_var.as_ref(), &intro.value_var, &intro.collection_expr)?,
            key: parsed.key_expr.as_ref().map(|key| self.expr(key)).transpose()?,
            value: self.expr(&parsed.value_expr)?,
            groups_by_key: parsed.grouping,
            condition: parsed.cond.as_ref().map(|condition| self.expr(&condition.expr)).transpose()?,
        })))
    }

    fn loop_header(
        self,
        key: Option<&Decorated<Ident>>,
        value: &Decorated<Ident>,
        collection: &Expression,
    ) -> Lowered<LoopHeader> {
        Ok(LoopHeader {
            key_name: key.map(|name| name.as_str().to_owned()),
            value_name: value.as_str().to_owned(),
            collection: self.expr(collection)?,
        })
    }

    pub fn template<'e>(self, elements: impl Iterator<Item = &'e Element>, kind: TemplateKind) -> Lowered<ExprKind> {
        let mut builder = TemplateBuilder::new(kind);
        self.add_elements(&mut builder, elements)?;
        Ok(builder.finish())
    }

    fn add_elements<'e>(
        self,
        builder: &mut TemplateBuilder,
        elements: impl Iterator<Item = &'e Element>,
    ) -> Lowered<()> {
        for element in elements {
            match element {
                Element::Literal(_) => builder.add_text(&self.span(element))?,
                Element::Interpolation(value) => builder.add(Piece::Value(self.expr(&value.expr)?), value.strip),
                Element::Directive(directive) => self.add_directive(builder, directive)?,
            }
        }
        Ok(())
    }

    fn add_directive(self, builder: &mut TemplateBuilder, directive: &Directive) -> Lowered<()> {
        match directive {
            Directive::If(directive) => {
                let opening = &directive.if_expr;
                builder.add(Piece::If(self.expr(&opening.cond_expr)?), opening.strip);
                self.add_elements(builder, opening.template.iter())?;
                if let Some(otherwise) = &directive.else_expr {
                    builder.add(Piece::Else, otherwise.strip);
                    self.add_elements(builder, otherwise.template.iter())?;
                }
                builder.add(Piece::End, directive.endif_expr.strip);
            }
            Directive::For(directive) => {
                let opening = &directive.for_expr;
                let header =
                    self.loop_header(opening.key_var.as_ref(), &opening.value_var, &opening.collection_expr)?;
                builder.add(Piece::For(header), opening.strip);
                self.add_elements(builder, opening.template.iter())?;
                builder.add(Piece::End, directive.endfor_expr.strip);
            }
        }
        Ok(())
    }
}

/// A key without quotes is a string, even if it is spelt like a reference or a keyword.
fn bare_key(span: Span) -> Expr {
    Expr { kind: ExprKind::Literal(Value::string(span.text())), span }
}

/// Reads the number from the source text, because the parser's own value has only 64 bits.
fn number(span: &Span) -> Lowered<Number> {
    // A sign may stand apart from its digits.
    let parsed = Number::parse(span.text()).or_else(|| Number::parse(&span.text().replace(char::is_whitespace, "")));
    parsed.ok_or_else(|| Diagnostic::error(Code::LimitExceeded, "this number is out of range").at(span))
}

/// Only literal keys can be checked before evaluation.
fn check_keys_are_unique(items: &[(Expr, Expr)]) -> Lowered<()> {
    let mut seen = HashMap::default();
    for (key, _) in items {
        if let Some(text) = key.literal_text()
            && let Some(first) = seen.insert(text, &key.span)
        {
            let message = format!("the key {} is set twice, first at {first}", quoted(text));
            return Err(Diagnostic::error(Code::Duplicate, message).at(&key.span).also(first, "first set here"));
        }
    }
    Ok(())
}

//! Parsing, in three steps. `mask` rewrites the text around the faults of hcl-edit's parser, and that parser reads the
//! copy. Then `lower` turns its tree into our smaller one, in which every node has its place in the original text.

mod lower;
mod mask;
mod pieces;
mod references;
mod template;
mod tree;

use std::rc::Rc;

use hcl::edit::parser;

pub use references::Reference;
pub use tree::{Attribute, Block, Body, Call, Conditional, Expr, ExprKind, ForExpr, LoopHeader, Step, TemplatePart};

use self::lower::Lowering;
use self::mask::{Content, Masked, mask};
use self::template::TemplateKind;
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};

pub fn parse_body(file: &Rc<SourceFile>) -> Result<Body, Diagnostic> {
    let Masked { text, cuts } = mask(file, Content::Body)?;
    let mut body = Body::default();
    pieces::parse_each(&text, &cuts, |start, parsed| {
        let parsed = parsed.map_err(|error| syntax_error(file, start, &error))?;
        let piece = Lowering { file, start }.body(parsed)?;
        body.attributes.extend(piece.attributes);
        body.blocks.extend(piece.blocks);
        Ok(())
    })?;
    Ok(body)
}

pub fn parse_expression(file: &Rc<SourceFile>) -> Result<Expr, Diagnostic> {
    let masked = mask(file, Content::Expression)?.text;
    let parsed = parser::parse_expr(masked.trim_end()).map_err(|error| syntax_error(file, 0, &error))?;
    Lowering { file, start: 0 }.expr(&parsed)
}

pub fn parse_template(file: &Rc<SourceFile>) -> Result<Expr, Diagnostic> {
    let masked = mask(file, Content::Template)?.text;
    let parsed = parser::parse_template(&masked).map_err(|error| syntax_error(file, 0, &error))?;
    let kind = Lowering { file, start: 0 }.template(parsed.iter(), TemplateKind::Lines)?;
    Ok(Expr { span: file.span(0..0), kind })
}

/// The parser read the file from `start` on.
fn syntax_error(file: &Rc<SourceFile>, start: usize, error: &parser::Error) -> Diagnostic {
    let message = error.message();
    let offset = start + error.location().offset();
    // The parser's errors have no kinds, only text.
    let diagnostic = if message.contains("redefined") {
        Diagnostic::error(Code::Duplicate, "this name is set twice in one block or object")
    } else if message.contains("at most") {
        Diagnostic::error(Code::LimitExceeded, message).help("move part of the expression into `locals`")
    } else {
        Diagnostic::error(Code::Syntax, message)
    };
    diagnostic.at(&file.span(offset..offset + 1))
}

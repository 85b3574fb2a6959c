//! Finds the literal that gives a setting its value, through variables, locals and `for_each`.

use foldhash::HashMap;

use crate::language::{Expr, ExprKind, Step, parse_expression};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{SourceFile, Span};

/// Parses each expression once, however many instances have it.
#[derive(Default)]
pub struct Literals {
    parsed: HashMap<(String, usize), Option<Expr>>,
}

impl Literals {
    pub fn is_literal(&mut self, span: &Span) -> bool {
        self.parse(span).is_some_and(Expr::is_bare_literal)
    }

    /// `reference` is the setting's expression in the block of `address`, and `source` the one that it leads to. That may
    /// be an object, of which the reference picks a part.
    pub fn behind(&mut self, address: &Address, reference: &Span, source: &Span) -> Option<Span> {
        let ExprKind::Reference(root, steps) = &self.parse(reference)?.kind else { return None };
        let mut path: Vec<String> =
            steps.iter().map(|step| Step::name(step).map(str::to_owned)).collect::<Option<_>>()?;
        let name = (!path.is_empty()).then(|| path.remove(0))?;
        if &**root == "each" {
            let key = address.key().strip_prefix("[\"")?.strip_suffix("\"]").filter(|_| name == "value")?;
            path.insert(0, key.to_owned());
        }
        let mut expr = self.parse(source)?;
        for key in &path {
            let ExprKind::Object(entries) = &expr.kind else { return None };
            expr = &entries.iter().find(|(name, _)| name.literal_text() == Some(key))?.1;
        }
        let (start, part) = (source.range().start, expr.span.range());
        expr.is_bare_literal().then(|| source.file.span(start + part.start..start + part.end))
    }

    /// The places in the result count from the start of `span`.
    fn parse(&mut self, span: &Span) -> Option<&Expr> {
        let parse = || parse_expression(&SourceFile::new("", span.text())).ok();
        self.parsed.entry((span.file.name.clone(), span.range().start)).or_insert_with(parse).as_ref()
    }
}

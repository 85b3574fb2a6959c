//! The table of codes, as `explain` prints it.

use super::document::{Node, Table, Tone};
use super::terminal::{self, TextStyle};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::joined;

fn properties(code: Code) -> [(&'static str, String); 4] {
    let rule = code.explanation();
    [
        ("Severity", joined(rule.severities, " or ")),
        ("Can be allowed", rule.allowance.describe().to_owned()),
        ("Evidence", rule.evidence.describe().to_owned()),
        ("Source", rule.source.to_owned()),
    ]
}

pub fn one(code: Code, style: TextStyle) -> String {
    let rows = properties(code).map(|(title, value)| vec![Tone::Faint.of(title), value.into()]);
    let body = vec![Node::Gap, Node::paragraph(code.explanation().reason), Node::Gap, Node::Table(Table::list(rows))];
    terminal::write(&[Node::Heading(vec![Tone::Strong.of(code.as_str())]), Node::Indented(2, body)], style)
}

pub fn list(style: TextStyle) -> String {
    let row = |code: &Code| vec![code.as_str().into(), Tone::Faint.of(joined(code.explanation().severities, " or "))];
    terminal::write(&[Node::Table(Table::list(Code::ALL.iter().map(row)))], style)
}

//! `brokerplan.accept.hcl`: the harm that someone has consented to, and why.
//!
//! It is read beside every kind of input, and holds only plain text, so that it says the same to every reader.

use crate::language::{Block, Expr, ExprKind, Files, parse_body, read_file};
use crate::model::Consent;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{CONSENT_FILE, Code, Diagnostic, Harm, SourceFile, did_you_mean};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::{listed, quoted};
use crate::vocabulary::text;

const ATTRIBUTES: [&str; 2] = ["changes", "reason"];
const FROM_THE_PLAN: &str = "paste the block as the plan prints it, and fill in its `reason`";

/// Each block that has a mistake gives an error, and consents to nothing.
pub fn read(files: &dyn Files) -> Result<Vec<Consent>, Vec<Diagnostic>> {
    if !files.is_file(CONSENT_FILE) {
        return Ok(Vec::new());
    }
    let body = read_file(files, CONSENT_FILE, Code::Io)
        .and_then(|bytes| parse_body(&SourceFile::new(CONSENT_FILE, text::decode(&bytes, CONSENT_FILE, Code::Syntax)?)))
        .map_err(|error| vec![error])?;
    let mut consents = Vec::new();
    let mut mistakes = Vec::new();
    for attribute in &body.attributes {
        mistakes.push(only_accept_blocks(Code::UnknownAttribute).at(&attribute.name));
    }
    for block in &body.blocks {
        match read_block(block) {
            Ok(given) => consents.extend(given),
            Err(mistake) => mistakes.push(mistake.at(&block.header)),
        }
    }
    if mistakes.is_empty() { Ok(consents) } else { Err(mistakes) }
}

fn only_accept_blocks(code: Code) -> Diagnostic {
    Diagnostic::error(code, format!("{CONSENT_FILE} holds only blocks like `accept \"CODE\" {{ … }}`"))
        .help(FROM_THE_PLAN)
}

fn read_block(block: &Block) -> Result<Vec<Consent>, Diagnostic> {
    let ("accept", [label], []) = (block.kind.as_str(), &block.labels[..], &block.body.blocks[..]) else {
        return Err(only_accept_blocks(Code::UnknownBlock));
    };
    let Some(code) = Code::parse(label).filter(|code| Harm::CODES.contains(code)) else {
        let message = format!("{} is no harm that can be accepted", quoted(label));
        let help = format!("those are {}; other findings take `allow`", listed(Harm::CODES, "and"));
        return Err(Diagnostic::error(Code::InvalidValue, message).help(help));
    };
    if let Some(unknown) = block.body.attributes.iter().find(|it| !ATTRIBUTES.contains(&it.name.text())) {
        let name = unknown.name.text();
        let error = Diagnostic::error(Code::UnknownAttribute, format!("`accept` has no attribute {}", quoted(name)));
        return Err(error.help(FROM_THE_PLAN).help_if(did_you_mean(name, ATTRIBUTES)).at(&unknown.name));
    }
    let required = |name| {
        let missing =
            || Diagnostic::error(Code::MissingAttribute, format!("`accept` needs `{name}`")).help(FROM_THE_PLAN);
        block.body.get(name).ok_or_else(missing)
    };
    let reason = plain_text(required("reason")?)?.trim();
    if reason.is_empty() {
        let error = Diagnostic::error(Code::InvalidValue, "this consent has no reason");
        return Err(error.help("tell the reviewer why the harm is meant").at(&required("reason")?.span));
    }
    let changes = required("changes")?;
    let ExprKind::Object(entries) = &changes.kind else {
        let error =
            Diagnostic::error(Code::InvalidValue, "`changes` must give each change under its resource's address");
        return Err(error.help(FROM_THE_PLAN).at(&changes.span));
    };
    let consent = |(address, change): &(Expr, Expr)| {
        let harm = Harm { code, address: Address::new(plain_text(address)?), change: plain_text(change)?.to_owned() };
        Ok(Consent { harm, reason: reason.to_owned(), place: address.span.clone() })
    };
    entries.iter().map(consent).collect()
}

fn plain_text(expression: &Expr) -> Result<&str, Diagnostic> {
    expression.literal_text().ok_or_else(|| {
        Diagnostic::error(Code::InvalidValue, "consent is given in plain text, with nothing to evaluate")
            .help("write it between quotes, without ${…}")
            .at(&expression.span)
    })
}

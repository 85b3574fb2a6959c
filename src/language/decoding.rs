//! JSON and CSV as values, and what they share with YAML: entries and errors know their lines.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::value::RawValue;

use super::value::{CollectionKind, SourcedEntry, Type, Value};
use crate::vocabulary::diagnostic::{Code, DataSources, Diagnostic, SourceFile};
use crate::vocabulary::phrases::{counted, quoted};

pub type Decoded<T = Value> = Result<T, Malformed>;

pub struct Malformed {
    pub line: Option<usize>,
    pub why: String,
}

impl Malformed {
    pub fn on_line(line: usize, why: impl Into<String>) -> Self {
        Self { line: Some(line), why: why.into() }
    }

    /// `line 3: …`
    pub fn describe(&self) -> String {
        match self.line {
            Some(line) => format!("line {line}: {}", self.why),
            None => self.why.clone(),
        }
    }

    pub fn to_diagnostic(&self, code: Code, format: &str, document: Document) -> Diagnostic {
        let Some(file) = document.file else {
            return Diagnostic::error(code, format!("invalid {format}: {}", self.describe()));
        };
        let error = Diagnostic::error(code, format!("{} is not valid {format}: {}", quoted(&file.name), self.why));
        error.at(&file.line(self.line.unwrap_or(1)))
    }
}

impl From<String> for Malformed {
    fn from(why: String) -> Self {
        Self { line: None, why }
    }
}

/// A text to decode.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub text: &'a str,
    /// The file whose whole text it is, if there is one.
    pub file: Option<&'a Rc<SourceFile>>,
}

impl<'a> Document<'a> {
    pub fn of_file(file: &'a Rc<SourceFile>) -> Self {
        Self { text: &file.text, file: Some(file) }
    }

    pub(super) fn line(self, number: usize) -> DataSources {
        self.file.map(|file| DataSources::on_line(file, number)).unwrap_or_default()
    }

    /// `part` must be a slice of the text.
    fn line_of(self, part: &str) -> DataSources {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.file.map(|file| self.line(file.line_at(offset).0)).unwrap_or_default()
    }
}

pub fn decode_json(document: Document) -> Decoded {
    let data = document.text.parse().map_err(json_fault)?;
    match document.file {
        // The first reading has refused what is nested too deeply for this one.
        Some(_) => json_with_lines(document.text.trim(), document),
        None => Ok(Value::from_data(&data)?),
    }
}

/// serde_json gives no positions, but it does give each member as a slice of the text.
fn json_with_lines(json: &str, document: Document) -> Decoded {
    if json.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(json).map_err(json_fault)?;
        let items = items.into_iter().map(|item| json_with_lines(item.get(), document));
        return Ok(Value::tuple(items.collect::<Decoded<Vec<_>>>()?));
    }
    if !json.starts_with('{') {
        return Ok(Value::from_data(&json.parse().map_err(json_fault)?)?);
    }
    let mut entries = Vec::new();
    for (key, member) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json).map_err(json_fault)? {
        let value = json_with_lines(member.get(), document)?;
        entries.push(SourcedEntry { key: key.into(), value, sources: document.line_of(member.get()) });
    }
    Ok(Value::sourced_mapping(CollectionKind::Mixed, entries, Some(document.line_of(json))))
}

fn json_fault(error: serde_json::Error) -> Malformed {
    let position = format!(" at line {} column {}", error.line(), error.column());
    Malformed::on_line(error.line(), error.to_string().replace(&position, &format!(" at column {}", error.column())))
}

pub fn decode_csv(document: Document) -> Decoded {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(document.text.as_bytes());
    let names: Vec<Rc<str>> = reader.headers().map_err(|error| error.to_string())?.iter().map(Into::into).collect();
    if names.is_empty() || names.iter().collect::<BTreeSet<_>>().len() != names.len() {
        return Err(Malformed::on_line(1, "the first line must name each column once"));
    }
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        let line = record.position().map_or(1, |position| line_of_row(position, document.text));
        if record.len() != names.len() {
            let why = format!("this row has {}, and the first has {}", counted(record.len(), "field"), names.len());
            return Err(Malformed::on_line(line, why));
        }
        let sources = document.line(line);
        let entry = |(name, field): (&Rc<str>, &str)| SourcedEntry {
            key: name.clone(),
            value: Value::string(field),
            sources: sources.clone(),
        };
        rows.push(Value::sourced_object(names.iter().zip(&record).map(entry).collect()));
    }
    Ok(Value::sequence(CollectionKind::Of(rows.first().map_or(Type::Any, Value::type_of)), rows))
}

/// The reader's position is before any blank lines that it skipped.
fn line_of_row(position: &csv::Position, text: &str) -> usize {
    let blank_lines = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
    position.line() as usize + blank_lines
}

//! YAML in two dialects: that of Terraform's `yamldecode`, and that which gcloud and aws print.

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::decoding::{Document, Malformed};
use super::value::{CollectionKind, Number, SourcedEntry, Value};
use crate::vocabulary::{json, limits};

/// The parser's number for a node that has no anchor.
const NO_ANCHOR: usize = 0;

type Decoded<T> = Result<T, String>;

/// How to read a scalar without quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// Version 1.1, where `yes` is true and a date is rewritten.
    Terraform,
    /// Only what JSON would write without quotes is not text, and a key always is. So a label may be `no`.
    Printed,
}

/// Each document that a cloud's tool printed, as plain JSON data.
pub fn yaml_documents(text: &str) -> Decoded<Vec<serde_json::Value>> {
    let documents = read(Document { text, file: None }, Dialect::Printed).map_err(|malformed| malformed.describe())?;
    Ok(documents.iter().map(Value::to_data).collect())
}

/// As `yamldecode` reads it.
pub fn decode_yaml(document: Document) -> Result<Value, Malformed> {
    match &read(document, Dialect::Terraform)?[..] {
        [only] => Ok(only.clone()),
        [] => Err("there is no document; write `{}` for an empty one".to_owned().into()),
        _ => Err("there is more than one document".to_owned().into()),
    }
}

fn read(document: Document, dialect: Dialect) -> Result<Vec<Value>, Malformed> {
    // The parser buffers a whole `[…]` or `{…}` before its first event, so the size is checked first.
    if json::values(document.text) > limits::DESCRIPTION_VALUES {
        return Err("the document is too large".to_owned().into());
    }
    let events = Parser::new_from_str(document.text);
    let mut reader = Reader { events, document, dialect, anchors: HashMap::default(), line: 1, elements: 0 };
    reader.documents().map_err(|why| Malformed::on_line(reader.line, why))
}

struct Reader<'a> {
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    document: Document<'a>,
    dialect: Dialect,
    anchors: HashMap<usize, Value>,
    line: usize,
    /// The elements read so far. An alias counts as a copy of what it refers to.
    elements: u64,
}

impl<'a> Reader<'a> {
    fn documents(&mut self) -> Decoded<Vec<Value>> {
        let mut documents = Vec::new();
        loop {
            match self.next_event()? {
                Event::StreamEnd => return Ok(documents),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd | Event::Nothing => {}
                event => documents.push(self.node(event, 0)?),
            }
        }
    }

    fn next_event(&mut self) -> Decoded<Event<'a>> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                self.line = span.start.line();
                Ok(event)
            }
            Some(Err(error)) => {
                self.line = error.marker().line();
                Err(error.info().to_owned())
            }
            None => Ok(Event::StreamEnd),
        }
    }

    fn node(&mut self, event: Event, depth: usize) -> Decoded<Value> {
        self.elements += 1;
        if depth > limits::NESTING || self.elements > limits::VALUE_ELEMENTS {
            return Err("the document is too large or too deeply nested".into());
        }
        let (value, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, depth),
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) if self.dialect == Dialect::Printed => {
                (printed_scalar(&text), anchor)
            }
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style, tag.as_deref())?, anchor),
            Event::SequenceStart(anchor, _) => (self.sequence(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth + 1)?, anchor),
            _ => return Err("the document ends too early".into()),
        };
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Decoded<Value> {
        let value = self.anchors.get(&anchor).ok_or("an alias refers to what contains it")?;
        self.elements = self.elements.saturating_add(value.size().elements);
        if self.elements > limits::VALUE_ELEMENTS || depth + value.size().depth > limits::NESTING {
            return Err("aliases make the document too large".into());
        }
        Ok(value.clone())
    }

    fn sequence(&mut self, depth: usize) -> Decoded<Value> {
        let mut items = Vec::new();
        loop {
            match self.next_event()? {
                Event::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Decoded<Value> {
        let first_line = self.document.line(self.line);
        let mut entries = Vec::new();
        loop {
            let key_event = self.next_event()?;
            if matches!(key_event, Event::MappingEnd) {
                return Ok(Value::sourced_mapping(CollectionKind::Mixed, entries, Some(first_line)));
            }
            let sources = self.document.line(self.line);
            let is_merge = matches!(&key_event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<");
            let key = match key_event {
                Event::Scalar(text, ..) if self.dialect == Dialect::Printed => Value::string(&*text),
                event => self.node(event, depth)?,
            };
            let value_event = self.next_event()?;
            let value = self.node(value_event, depth)?;
            if is_merge {
                value.entries().map_err(|why| format!("can't merge: {why}"))?;
                entries.extend(value.sourced_entries());
            } else {
                let key = key.to_text().map_err(|why| format!("invalid key: {why}"))?;
                entries.push(SourcedEntry { key, value, sources });
            }
        }
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Decoded<Value> {
    let is_plain = style == ScalarStyle::Plain;
    let Some(tag) = tag else { return if is_plain { plain_scalar(text) } else { Ok(Value::string(text)) } };
    let value = plain_scalar(text)?;
    if tag.is_yaml_core_schema() {
        if tag.suffix == "str" || !is_plain {
            return Ok(Value::string(text));
        }
        let fits_tag = matches!(
            (tag.suffix.as_str(), &value),
            ("int" | "float", Value::Number(_)) | ("bool", Value::Bool(_)) | ("null", Value::Null(_))
        );
        if fits_tag {
            return Ok(value);
        }
    }
    Err(format!("can't read this value with the tag {tag}"))
}

fn printed_scalar(text: &str) -> Value {
    match text {
        "" | "~" | "null" => Value::NULL,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        _ if text.parse::<serde_json::Number>().is_ok() => {
            Number::parse(text).map_or_else(|| Value::string(text), Value::Number)
        }
        _ => Value::string(text),
    }
}

/// A scalar without quotes, whose type depends on how it is spelt.
fn plain_scalar(text: &str) -> Decoded<Value> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Value::Bool(false),
        _ if matches!(text.trim_start_matches(['+', '-']), ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN") => {
            return Err(format!("{text} is not a number that can be used"));
        }
        _ => number_or_timestamp(text).unwrap_or_else(|| Value::string(text)),
    })
}

fn number_or_timestamp(text: &str) -> Option<Value> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    match number(text) {
        Some(number) => Some(Value::Number(number)),
        None => timestamp(text).map(Value::string),
    }
}

fn number(text: &str) -> Option<Number> {
    match text.split_at_checked(2) {
        Some(("0x", digits)) => i64::from_str_radix(digits, 16).ok().map(Number::from),
        Some(("0o", digits)) => i64::from_str_radix(digits, 8).ok().map(Number::from),
        _ => Number::parse(text),
    }
}

/// Rewrites a date, or a date and time, as RFC 3339 to the second.
fn timestamp(text: &str) -> Option<String> {
    let has_dash_after_year = text.as_bytes().get(4) == Some(&b'-');
    if !has_dash_after_year {
        return None;
    }
    let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset();
    if pieces.time().is_some() {
        // The forms are `2024-01-02T03:04:05Z`, with an offset, and `2024-01-02 03:04:05`, without one.
        let has_seconds = text.matches(':').count() >= 2;
        let is_known_form = if text.contains(' ') { offset.is_none() } else { offset.is_some() };
        if !has_seconds || !is_known_form {
            return None;
        }
    }
    let offset_minutes = offset.map_or(0, |offset| offset.seconds() / 60);
    Some(format!("{}T{:.0}{}", pieces.date(), pieces.time().unwrap_or_default(), time_zone(offset_minutes)))
}

fn time_zone(offset_minutes: i32) -> String {
    if offset_minutes == 0 {
        return "Z".to_owned();
    }
    let sign = if offset_minutes < 0 { '-' } else { '+' };
    format!("{sign}{:02}:{:02}", offset_minutes.abs() / 60, offset_minutes.abs() % 60)
}

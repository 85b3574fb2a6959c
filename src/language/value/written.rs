//! Values and types, written as Terraform's `console` and `output` write them.

use serde_json::{Value as Data, json};

use super::{CollectionKind, Type, Value};
use crate::vocabulary::phrases::joined;

const VALUE_INDENT: &str = "  ";
const TYPE_INDENT: &str = "    ";

impl Value {
    /// Over several lines, with a conversion such as `tolist(…)` wherever the type wouldn't show.
    pub fn written(&self) -> String {
        self.written_at("")
    }

    fn written_at(&self, indent: &str) -> String {
        let inner = format!("{indent}{VALUE_INDENT}");
        match self {
            Self::Null(null_type) => written_null(null_type),
            Self::Unknown(_) => "(not known)".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::String(text) if text.contains('\n') => heredoc(text, indent),
            Self::String(text) => in_quotes(text),
            Self::Sequence(sequence) => {
                let items = sequence.items.iter().map(|item| format!("{inner}{},\n", item.written_at(&inner)));
                let tuple = format!("[{}]", on_own_lines(items, indent));
                match sequence.kind {
                    CollectionKind::Mixed => tuple,
                    CollectionKind::Of(_) => format!("tolist({tuple})"),
                    CollectionKind::SetOf(_) => format!("toset({tuple})"),
                }
            }
            Self::Mapping(mapping) => {
                let entries = mapping.items.iter();
                let entries =
                    entries.map(|(key, it)| format!("{inner}{} = {}\n", in_quotes(key), it.written_at(&inner)));
                let object = format!("{{{}}}", on_own_lines(entries, indent));
                if mapping.kind == CollectionKind::Mixed { object } else { format!("tomap({object})") }
            }
        }
    }
}

impl Type {
    /// As the console's `type(…)` gives it.
    pub fn written(&self) -> String {
        self.written_at("")
    }

    fn written_at(&self, indent: &str) -> String {
        let inner = format!("{indent}{TYPE_INDENT}");
        match self {
            Self::Any | Self::Bool | Self::Number | Self::String => self.keyword().to_owned(),
            Self::List(item) | Self::Set(item) | Self::Map(item) => {
                format!("{}({})", self.keyword(), item.written_at(indent))
            }
            Self::Tuple(items) => {
                let items = items.iter().map(|item| format!("{inner}{},\n", item.written_at(&inner)));
                format!("tuple([{}])", on_own_lines(items, indent))
            }
            Self::Object(fields) => {
                let fields =
                    fields.iter().map(|(name, it)| format!("{inner}{name}: {},\n", it.value_type.written_at(&inner)));
                format!("object({{{}}})", on_own_lines(fields, indent))
            }
        }
    }

    /// As `terraform output -json` gives it.
    pub fn to_data(&self) -> Data {
        let members: Data = match self {
            Self::Any | Self::Bool | Self::Number | Self::String => return self.keyword().into(),
            Self::List(item) | Self::Set(item) | Self::Map(item) => item.to_data(),
            Self::Tuple(items) => items.iter().map(Self::to_data).collect(),
            Self::Object(fields) => fields.iter().map(|(name, field)| (&**name, field.value_type.to_data())).collect(),
        };
        json!([self.keyword(), members])
    }

    fn keyword(&self) -> &'static str {
        match self {
            Self::Any => "dynamic",
            Self::Bool => "bool",
            Self::Number => "number",
            Self::String => "string",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Tuple(_) => "tuple",
            Self::Object(_) => "object",
        }
    }

    /// `list of string`
    fn in_words(&self) -> String {
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => {
                format!("{} of {}", self.keyword(), item.in_words())
            }
            _ => self.keyword().to_owned(),
        }
    }
}

fn written_null(null_type: &Type) -> String {
    let keyword = null_type.keyword();
    match null_type {
        Type::Any => "null".to_owned(),
        Type::Bool | Type::Number | Type::String => format!("to{keyword}(null)"),
        Type::List(item) | Type::Set(item) | Type::Map(item) => {
            format!("to{keyword}(null) /* of {} */", item.in_words())
        }
        Type::Tuple(_) | Type::Object(_) => format!("null /* {keyword} */"),
    }
}

/// What goes between two brackets, of which the second is at `indent`.
fn on_own_lines(lines: impl Iterator<Item = String>, indent: &str) -> String {
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("\n{lines}{indent}") }
}

fn heredoc(text: &str, indent: &str) -> String {
    let is_a_line = |marker: &str| text.lines().any(|line| line.trim() == marker);
    let mut marker = "EOT".to_owned();
    while is_a_line(&marker) {
        marker.push('_');
    }
    let opening = if indent.is_empty() { "<<" } else { "<<-" };
    let lines = joined(text.split('\n').map(|line| format!("{indent}{line}")), "\n");
    format!("{opening}{marker}\n{lines}\n{indent}{marker}")
}

/// With Go's escapes.
fn in_quotes(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            '\x07' => quoted += "\\a",
            '\x08' => quoted += "\\b",
            '\x0b' => quoted += "\\v",
            '\x0c' => quoted += "\\f",
            _ if character.is_ascii_control() => quoted += &format!("\\x{code:02x}"),
            _ if character.is_ascii() || is_visible(character) => quoted.push(character),
            ..='\u{ffff}' => quoted += &format!("\\u{code:04x}"),
            _ => quoted += &format!("\\U{code:08x}"),
        }
    }
    quoted + "\""
}

/// It is tried after a letter, because `escape_debug` also escapes an accent that has no letter to sit on.
fn is_visible(character: char) -> bool {
    format!("a{character}").escape_debug().nth(1) == Some(character)
}

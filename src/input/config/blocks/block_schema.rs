//! Which attributes and nested blocks a kind of block has.

use std::collections::BTreeMap;

use serde_json::json;

use super::setting::Setting;
use crate::language::{Block, Body};
use crate::model::Data;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::{clipped, joined};

struct Attribute {
    json_schema: fn() -> Data,
    is_required: bool,
}

/// How many nested blocks of one kind a block may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occurs {
    AtMostOnce,
    AnyNumber,
}

struct NestedBlock {
    occurs: Occurs,
    schema: BlockSchema,
}

#[derive(Default)]
pub struct BlockSchema {
    attributes: BTreeMap<&'static str, Attribute>,
    blocks: BTreeMap<&'static str, NestedBlock>,
}

impl BlockSchema {
    /// Adds attributes that are read as expressions, rather than decoded as settings.
    pub fn with_attributes(mut self, names: &[&'static str]) -> Self {
        for name in names {
            self.add_expression(name);
        }
        self
    }

    pub fn with_block(mut self, kind: &'static str, attributes: &[&'static str]) -> Self {
        self.add_block(kind, Occurs::AnyNumber, Self::default().with_attributes(attributes));
        self
    }

    pub(super) fn add_expression(&mut self, name: &'static str) {
        self.attributes.insert(name, Attribute { json_schema: || json!({}), is_required: false });
    }

    pub(super) fn add_attribute<T: Setting>(&mut self, name: &'static str, is_required: bool) {
        self.attributes.insert(name, Attribute { json_schema: T::schema, is_required });
    }

    pub(super) fn add_block(&mut self, kind: &'static str, occurs: Occurs, schema: BlockSchema) {
        self.blocks.insert(kind, NestedBlock { occurs, schema });
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.attributes.keys().chain(self.blocks.keys()).copied()
    }

    /// The schema of a nested block that can't be repeated.
    pub(super) fn single_block(&self, kind: &str) -> Option<&Self> {
        self.blocks.get(kind).filter(|nested| nested.occurs == Occurs::AtMostOnce).map(|nested| &nested.schema)
    }

    pub(super) fn is_map(&self, name: &str) -> bool {
        self.attributes.get(name).is_some_and(|attribute| (attribute.json_schema)()["type"] == "object")
    }

    /// One for each name in `body` that doesn't belong there. This needs no evaluation, so it is done once for a block,
    /// whether that has many instances or none.
    pub fn mistakes(&self, body: &Body) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        self.check(body, &mut errors);
        errors
    }

    fn check(&self, body: &Body, errors: &mut Vec<Diagnostic>) {
        for attribute in &body.attributes {
            let name = &attribute.name;
            if self.attributes.contains_key(name.text()) {
                continue;
            }
            let message = format!("there is no attribute `{}` here", clipped(name.text(), 80));
            errors.push(
                Diagnostic::error(Code::UnknownAttribute, message).help(self.help_for_unknown(name.text())).at(name),
            );
        }
        for block in &body.blocks {
            let (kind, is_dynamic) = match &block.labels[..] {
                [kind] if block.kind == "dynamic" => (kind.as_str(), true),
                _ => (block.kind.as_str(), false),
            };
            match self.blocks.get(kind) {
                Some(nested) if is_dynamic => nested.schema.check_dynamic(block, errors),
                Some(nested) if block.labels.is_empty() => nested.schema.check(&block.body, errors),
                Some(_) => {
                    errors.push(Diagnostic::error(Code::Syntax, format!("`{kind}` takes no label")).at(&block.header))
                }
                None => errors.push(unknown_block(kind, block).help(self.help_for_unknown(kind))),
            }
        }
    }

    /// `self` is the schema of the block's `content`.
    fn check_dynamic(&self, block: &Block, errors: &mut Vec<Diagnostic>) {
        for attribute in &block.body.attributes {
            if !matches!(attribute.name.text(), "for_each" | "iterator") {
                let message = "a `dynamic` block has only `for_each`, `iterator` and a `content` block";
                errors.push(Diagnostic::error(Code::UnknownAttribute, message).at(&attribute.name));
            }
        }
        for inner in &block.body.blocks {
            match inner.kind.as_str() {
                "content" => self.check(&inner.body, errors),
                other => errors.push(unknown_block(other, inner).help("did you mean `content`?")),
            }
        }
    }

    fn help_for_unknown(&self, name: &str) -> String {
        if self.blocks.contains_key(name) {
            return format!("`{name}` is a block: write `{name} {{ … }}`, without `=`");
        }
        if self.attributes.contains_key(name) {
            return format!("`{name}` is an attribute: write `{name} = …`");
        }
        for (kind, nested) in &self.blocks {
            if nested.schema.attributes.contains_key(name) {
                return format!("`{name}` belongs inside `{kind} {{ … }}`");
            }
        }
        did_you_mean(name, self.names()).unwrap_or_else(|| format!("the names here are {}", joined(self.names(), ", ")))
    }

    pub(super) fn json_schema(&self) -> Data {
        let mut properties = serde_json::Map::new();
        let mut required = Vec::new();
        for (&name, attribute) in &self.attributes {
            properties.insert(name.to_owned(), (attribute.json_schema)());
            if attribute.is_required {
                required.push(name);
            }
        }
        for (&kind, nested) in &self.blocks {
            let schema = match nested.occurs {
                Occurs::AtMostOnce => nested.schema.json_schema(),
                Occurs::AnyNumber => json!({ "type": "array", "items": nested.schema.json_schema() }),
            };
            properties.insert(kind.to_owned(), schema);
        }
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }
}

fn unknown_block(kind: &str, block: &Block) -> Diagnostic {
    Diagnostic::error(Code::UnknownBlock, format!("there is no block `{}` here", clipped(kind, 80))).at(&block.header)
}

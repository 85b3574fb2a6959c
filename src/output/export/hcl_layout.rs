//! Settings as HCL: short attributes, then those that span lines, then nested blocks. `fmt`'s own layout indents and
//! aligns them.

use unicode_normalization::is_nfc;

use crate::language::lay_out;
use crate::model::{Attributes, Data, Leads, Nesting, Resource, Settings};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{hcl_string, without_templates};

/// A longer list or map has one element to a line.
const LONGEST_INLINE: usize = 70;

/// An attribute whose value is another block.
pub struct Reference {
    pub attribute: &'static str,
    pub to: Address,
}

/// What is between a block's braces.
pub struct Body {
    pub settings: Settings,
    attributes: Attributes,
    reference: Option<Reference>,
}

impl Body {
    pub fn new(settings: Settings, attributes: Attributes) -> Self {
        Self { settings, attributes, reference: None }
    }

    pub fn refer(&mut self, reference: Reference) {
        self.settings.0.insert(reference.attribute.to_owned(), Data::Null);
        self.reference = Some(reference);
    }

    /// Puts back the settings of `resource` that have these names.
    pub fn restore(&mut self, resource: &impl Resource, names: &[&str]) {
        self.settings.0.extend(resource.settings().0.into_iter().filter(|(name, _)| names.contains(&name.as_str())));
    }

    /// The state keeps them, and in a block they would outlive a replacement.
    pub fn drop_cloud_ids(&mut self) {
        self.settings.0.retain(|name, _| !self.attributes.named(name).is_some_and(|attribute| attribute.is_cloud_id));
    }

    pub fn block(&self, header: &str) -> String {
        lay_out(&self.unindented_block(header))
    }

    fn unindented_block(&self, header: &str) -> String {
        let mut entries: Vec<(&String, &Data)> = self.settings.0.iter().collect();
        entries.order_by_key(|(name, _)| self.attributes.rank(name, Leads::InConfiguration));

        let mut one_liners = String::new();
        let mut long_attributes = Vec::new();
        let mut blocks = Vec::new();
        for (name, value) in entries {
            if self.attributes.named(name).is_some_and(|attribute| !matches!(attribute.nesting, Nesting::Value)) {
                for block in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                    blocks.push(Self::new(Settings::of(block), self.attributes.inside(name)).unindented_block(name));
                }
                continue;
            }
            let written = match &self.reference {
                // An instance's key is a string.
                Some(reference) if reference.attribute == name => without_templates(reference.to.as_str()),
                _ if name == Attr::Filters.name() => {
                    expression(&value.as_array().into_iter().flatten().map(kept_exactly).collect())
                }
                _ => expression(value),
            };
            let attribute = format!("{name} = {written}\n");
            if written.contains('\n') {
                long_attributes.push(attribute);
            } else {
                one_liners += &attribute;
            }
        }
        let mut paragraphs = [vec![one_liners], long_attributes, blocks].concat();
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        format!("{header} {{\n{}}}\n", paragraphs.join("\n"))
    }
}

fn expression(value: &Data) -> String {
    match value {
        Data::Array(items) => {
            let items: Vec<String> = items.iter().map(expression).collect();
            let inline = format!("[{}]", items.join(", "));
            if inline.len() <= LONGEST_INLINE { inline } else { format!("[\n{},\n]", items.join(",\n")) }
        }
        Data::Object(fields) => {
            let pairs: Vec<_> =
                fields.iter().map(|(key, it)| format!("{} = {}", string(key), expression(it))).collect();
            let inline = format!("{{ {} }}", pairs.join(", "));
            if inline.len() <= LONGEST_INLINE { inline } else { format!("{{\n{}\n}}", pairs.join("\n")) }
        }
        Data::String(text) => string(text),
        Data::Null | Data::Bool(_) | Data::Number(_) => value.to_string(),
    }
}

fn string(text: &str) -> String {
    hcl_string(text, |_| true)
}

/// HCL joins a letter and its accent into one character, and Lambda would match other records. JSON's escapes stay apart.
fn kept_exactly(pattern: &Data) -> Data {
    let Some(json) = pattern.as_str().filter(|json| !is_nfc(json)) else { return pattern.clone() };
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    Data::String(json.encode_utf16().map(escaped).collect())
}

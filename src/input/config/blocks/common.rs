//! What every kind of resource block has: a name and a `lifecycle`.

use schemars::{JsonSchema, SchemaGenerator};

use super::fields::Fields;
use super::ignore_changes;
use super::setting::{Invalid, Setting};
use crate::language::Value;
use crate::model::{Data, Lifecycle};
use crate::vocabulary::diagnostic::{Code, FindingName};

/// What a decoder knows of the block besides its body.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub label: &'a str,
    /// The block has `for_each` or `count`, so its label can't serve as the resource's name.
    pub is_repeated: bool,
}

impl Fields<'_> {
    pub(super) fn name(&mut self, header: Header, from_label: impl FnOnce(&str) -> String) -> Option<String> {
        if header.is_repeated {
            return self.required("name");
        }
        Some(self.optional("name").unwrap_or_else(|| from_label(header.label)))
    }

    pub fn lifecycle(&mut self) -> Lifecycle {
        self.block("lifecycle", lifecycle).unwrap_or_default()
    }
}

fn lifecycle(fields: &mut Fields) -> Option<Lifecycle> {
    fields.unevaluated(ignore_changes::NAME, |expr, origin| origin.ignored = ignore_changes::read(expr));
    Some(Lifecycle { prevent_destroy: fields.or_default("prevent_destroy"), allow: fields.or_default("allow") })
}

impl Setting for FindingName {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        match Self::parse(&value.to_text()?) {
            Some(name) => Ok(name),
            None => Code::from_value(value).map(Self::Code),
        }
    }

    fn schema() -> Data {
        Self::json_schema(&mut SchemaGenerator::default()).to_value()
    }
}

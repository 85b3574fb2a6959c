//! The types that an attribute can have.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use serde_json::json;

use crate::language::Value;
use crate::model::{BrokerId, Data, Kind, Text, TextMap};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::{joined, quoted};
use crate::vocabulary::units::{Bytes, Duration, Rate, Timestamp, UnitError};

/// Why a value doesn't suit its attribute.
pub struct Invalid {
    message: String,
    help: Option<String>,
}

impl Invalid {
    pub fn about(self, attribute: &str) -> Diagnostic {
        Diagnostic::error(Code::InvalidValue, format!("`{attribute}`: {}", self.message)).help_if(self.help)
    }

    pub fn expected(wanted: &str, found: &Value) -> Self {
        format!("expected {wanted}, found {}", found.describe()).into()
    }

    fn under_key(self, key: &str) -> Self {
        Self { message: format!("{}: {}", quoted(key), self.message), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<String> for Invalid {
    fn from(message: String) -> Self {
        Self { message, help: None }
    }
}

impl From<UnitError> for Invalid {
    fn from(error: UnitError) -> Self {
        Self::from(error.message).help(error.help)
    }
}

/// A type that an attribute's value can be decoded to.
pub trait Setting: Sized {
    fn from_value(value: &Value) -> Result<Self, Invalid>;

    /// The JSON Schema of the values that it accepts.
    fn schema() -> Data;

    /// What it costs to keep a copy of `value`, in steps of evaluation.
    fn cost(value: &Value) -> u64 {
        4 * value.size().elements
    }
}

impl Setting for String {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        Ok(value.to_text()?.to_string())
    }

    fn schema() -> Data {
        json!({ "type": ["string", "number", "boolean"] })
    }
}

impl Setting for Text {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        String::from_value(value).map(Self::Known)
    }

    fn schema() -> Data {
        String::schema()
    }
}

impl Setting for TextMap {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        BTreeMap::<String, String>::from_value(value).map(Self::from)
    }

    fn schema() -> Data {
        BTreeMap::<String, String>::schema()
    }
}

impl Setting for bool {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        Ok(value.to_bool()?)
    }

    fn schema() -> Data {
        json!({ "type": "boolean" })
    }
}

impl Setting for u32 {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        match value.to_integer() {
            Ok(whole) if (0..=i64::from(i32::MAX)).contains(&whole) => Ok(whole as u32),
            _ => Err(Invalid::expected("a whole number from 0 to 2,147,483,647", value)),
        }
    }

    fn schema() -> Data {
        json!({ "type": "integer", "minimum": 0 })
    }
}

impl Setting for BrokerId {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        u32::from_value(value).map(Self)
    }

    fn schema() -> Data {
        u32::schema()
    }
}

/// A number from 0 to `MOST`.
pub struct UpTo<const MOST: u32>(pub Decimal);

impl<const MOST: u32> Setting for UpTo<MOST> {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        const PLACES: usize = 12;
        if let Ok(number) = value.to_number()
            && !number.is_negative()
            && number <= i64::from(MOST).into()
            && let Ok(decimal) = number.fixed(PLACES).plain(0).parse()
        {
            return Ok(Self(decimal));
        }
        Err(Invalid::expected(&format!("a number from 0 to {MOST}"), value))
    }

    fn schema() -> Data {
        json!({ "type": "number", "minimum": 0, "maximum": MOST })
    }
}

/// A limit, or −1 for none.
pub struct Limit<T>(pub Option<T>);

impl<T: Setting> Setting for Limit<T> {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        if value.to_integer() == Ok(-1) { Ok(Self(None)) } else { T::from_value(value).map(|limit| Self(Some(limit))) }
    }

    fn schema() -> Data {
        json!({ "anyOf": [T::schema(), { "const": -1 }] })
    }
}

macro_rules! quantities {
    ($($quantity:ty),+) => {$(
        impl Setting for $quantity {
            fn from_value(value: &Value) -> Result<Self, Invalid> {
                Ok(value.to_text()?.parse::<Self>()?)
            }

            fn schema() -> Data {
                <Self as schemars::JsonSchema>::json_schema(&mut schemars::SchemaGenerator::default()).to_value()
            }
        }
    )+};
}
quantities!(Bytes, Rate, Duration, Timestamp);

const MOST_CHOICES_LISTED: usize = 9;

impl<W: Keyword> Setting for W {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        let text = value.to_text()?;
        if let Some(word) = W::parse(&text) {
            return Ok(word);
        }
        let mut help = did_you_mean(&text, W::spellings());
        if help.is_none() && W::ALL.len() <= MOST_CHOICES_LISTED {
            help = Some(format!("write one of {}", joined(W::spellings().map(quoted), ", ")));
        }
        Err(Invalid { message: format!("{} is not known", quoted(&text)), help })
    }

    fn schema() -> Data {
        json!({ "enum": W::spellings().collect::<Vec<_>>() })
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        value.items()?.iter().map(T::from_value).collect()
    }

    fn schema() -> Data {
        json!({ "type": "array", "items": T::schema() })
    }
}

impl<T: Setting + Ord> Setting for BTreeSet<T> {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        Vec::from_value(value).map(Self::from_iter)
    }

    fn schema() -> Data {
        Vec::<T>::schema()
    }
}

/// An entry that is null is left out, as an attribute is.
impl<K: Setting + Ord, V: Setting> Setting for BTreeMap<K, V> {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        let mut map = Self::new();
        for (key, item) in value.entries()? {
            if item.is_null() {
                continue;
            }
            let decoded_key = K::from_value(&Value::String(key.clone())).map_err(|invalid| invalid.under_key(key))?;
            let decoded_item = V::from_value(item).map_err(|invalid| invalid.under_key(key))?;
            if map.insert(decoded_key, decoded_item).is_some() {
                return Err(format!("{} is another spelling of a key that is set already", quoted(key)).into());
            }
        }
        Ok(map)
    }

    fn schema() -> Data {
        json!({ "type": "object", "additionalProperties": V::schema() })
    }
}

/// The address of a resource of this kind, if `value` is one.
pub fn address_of(value: &Value, kind: Kind) -> Option<Address> {
    let address = Address::new(&value.get("address")?.to_text().ok()?);
    (address.block_type() == kind.as_str()).then_some(address)
}

pub struct ClusterReference(pub Address);

impl Setting for ClusterReference {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        let help = "refer to its block, as `cluster.events`, without quotes; a variable that passes it has no `type`";
        address_of(value, Kind::Cluster).map(Self).ok_or_else(|| Invalid::expected("a cluster", value).help(help))
    }

    fn schema() -> Data {
        json!({ "description": "A reference, such as cluster.events" })
    }

    fn cost(_: &Value) -> u64 {
        1
    }
}

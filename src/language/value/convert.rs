//! Terraform's automatic conversions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Collection, CollectionKind, Field, MapEntry, Number, Type, Value};
use crate::vocabulary::phrases::quoted;

/// The error says what was expected and what was found.
pub type Converted<T> = Result<T, String>;

impl Value {
    fn mismatch(&self, wanted: &str) -> String {
        format!("expected {wanted}, found {}", self.describe())
    }

    pub fn to_text(&self) -> Converted<Rc<str>> {
        match self {
            Self::String(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string().into()),
            Self::Bool(value) => Ok(value.to_string().into()),
            _ => Err(self.mismatch("a string")),
        }
    }

    pub fn to_number(&self) -> Converted<Number> {
        let number = match self {
            Self::Number(number) => Some(number.clone()),
            Self::String(text) => Number::parse(text),
            _ => None,
        };
        number.ok_or_else(|| self.mismatch("a number"))
    }

    pub fn to_integer(&self) -> Converted<i64> {
        self.to_number()?.to_i64().ok_or_else(|| self.mismatch("a whole number of at most 18 digits"))
    }

    pub fn to_bool(&self) -> Converted<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            Self::String(text) if matches!(&**text, "true" | "1") => Ok(true),
            Self::String(text) if matches!(&**text, "false" | "0") => Ok(false),
            _ => Err(self.mismatch("true or false")),
        }
    }

    /// The items of a list, a tuple or a set.
    pub fn items(&self) -> Converted<&[Value]> {
        if let Self::Sequence(sequence) = self { Ok(&sequence.items) } else { Err(self.mismatch("a list")) }
    }

    /// The entries of a map or an object.
    pub fn entries(&self) -> Converted<&[MapEntry]> {
        if let Self::Mapping(mapping) = self { Ok(&mapping.items) } else { Err(self.mismatch("a map")) }
    }

    pub fn convert(&self, target: &Type) -> Converted<Value> {
        match (self, target) {
            (_, Type::Any) => Ok(self.clone()),
            (Self::Null(_), _) => Ok(Self::Null(target.without_optionals())),
            (_, Type::Bool) => self.to_bool().map(Self::Bool),
            (_, Type::Number) => self.to_number().map(Self::Number),
            (_, Type::String) => self.to_text().map(Self::String),
            (Self::Sequence(sequence), Type::List(item_type)) => to_sequence(sequence, item_type, CollectionKind::Of),
            (Self::Sequence(sequence), Type::Set(item_type)) => to_sequence(sequence, item_type, CollectionKind::SetOf),
            (Self::Sequence(sequence), Type::Tuple(types)) => to_tuple(&sequence.items, types),
            (Self::Mapping(mapping), Type::Map(item_type)) => to_map(mapping, item_type),
            (Self::Mapping(mapping), Type::Object(fields)) => {
                Ok(self.to_object(fields)?.with_sources(mapping.sources.clone()))
            }
            _ => Err(self.mismatch(target.describe())),
        }
    }

    /// Attributes that the type doesn't have are dropped, as Terraform drops them.
    fn to_object(&self, fields: &BTreeMap<Rc<str>, Field>) -> Converted<Value> {
        let mut entries = Vec::with_capacity(fields.len());
        for (name, field) in fields {
            let value = match (self.get(name), &field.default) {
                (None | Some(Self::Null(_)), Some(default)) => default,
                (Some(given), _) => given,
                (None, None) => return Err(format!("the attribute {} is required", quoted(name))),
            };
            entries.push((name.clone(), convert_item(Place::Key(name), value, &field.value_type)?));
        }
        Ok(Self::mapping(CollectionKind::Mixed, entries))
    }
}

fn to_sequence(sequence: &Collection<Value>, item_type: &Type, kind: fn(Type) -> CollectionKind) -> Converted<Value> {
    let items = sequence.items.iter().enumerate().map(|(index, item)| (Place::Index(index), item));
    let (item_type, items) = convert_to_one_type(items, &sequence.kind, item_type)?;
    Ok(Value::sequence(kind(item_type), items))
}

fn to_tuple(items: &[Value], types: &[Type]) -> Converted<Value> {
    if items.len() != types.len() {
        return Err(format!("expected a list of exactly {} elements", types.len()));
    }
    let mut converted = Vec::with_capacity(items.len());
    for (index, (item, item_type)) in items.iter().zip(types).enumerate() {
        converted.push(convert_item(Place::Index(index), item, item_type)?);
    }
    Ok(Value::sequence(CollectionKind::Mixed, converted))
}

fn to_map(mapping: &Collection<MapEntry>, item_type: &Type) -> Converted<Value> {
    let items = mapping.items.iter().map(|(key, value)| (Place::Key(key), value));
    let (item_type, values) = convert_to_one_type(items, &mapping.kind, item_type)?;
    let keys = mapping.items.iter().map(|(key, _)| key.clone());
    Ok(Value::mapping(CollectionKind::Of(item_type), keys.zip(values).collect()).with_sources(mapping.sources.clone()))
}

/// Converts the items of a collection to `wanted`. Where that contains `any`, it finds a type that they all share.
fn convert_to_one_type<'a>(
    items: impl Iterator<Item = (Place<'a>, &'a Value)> + Clone,
    source_kind: &CollectionKind,
    wanted: &Type,
) -> Converted<(Type, Vec<Value>)> {
    let mut values: Vec<Value> =
        items.clone().map(|(place, item)| convert_item(place, item, wanted)).collect::<Converted<_>>()?;
    if *wanted == Type::Any
        && let CollectionKind::Of(known) | CollectionKind::SetOf(known) = source_kind
    {
        return Ok((known.clone(), values));
    }
    if values.is_empty() || !wanted.contains_any() {
        return Ok((wanted.without_optionals(), values));
    }
    let common = Type::unify_values(&values).ok_or("all elements must have the same type")?;
    for ((place, _), value) in items.zip(&mut values) {
        *value = convert_item(place, value, &common)?;
    }
    Ok((common, values))
}

/// Where an item is in its collection, for messages.
#[derive(Clone, Copy)]
enum Place<'a> {
    Index(usize),
    Key(&'a str),
}

fn convert_item(place: Place, item: &Value, target: &Type) -> Converted<Value> {
    item.convert(target).map_err(|why| match place {
        Place::Index(index) => format!("element {index}: {why}"),
        Place::Key(key) => format!("{}: {why}", quoted(key)),
    })
}

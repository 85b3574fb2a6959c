//! The type of a value, and questions about types.

use std::rc::Rc;

use super::{CollectionKind, Field, Type, Value};
use crate::vocabulary::order::IntoMap;

impl Value {
    pub fn type_of(&self) -> Type {
        match self {
            Self::Null(null_type) => null_type.clone(),
            Self::Unknown(_) => Type::Any,
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Sequence(sequence) => match &sequence.kind {
                CollectionKind::Mixed => Type::Tuple(Rc::new(sequence.items.iter().map(Self::type_of).collect())),
                CollectionKind::Of(item) => Type::List(Rc::new(item.clone())),
                CollectionKind::SetOf(item) => Type::Set(Rc::new(item.clone())),
            },
            Self::Mapping(mapping) => match &mapping.kind {
                CollectionKind::Mixed => {
                    Type::object(mapping.items.iter().map(|(key, item)| (key.clone(), item.type_of())))
                }
                CollectionKind::Of(item) | CollectionKind::SetOf(item) => Type::Map(Rc::new(item.clone())),
            },
        }
    }
}

impl Type {
    pub(super) fn object(fields: impl Iterator<Item = (Rc<str>, Type)>) -> Self {
        Self::Object(Rc::new(fields.map(|(name, value_type)| (name, Field { value_type, default: None })).into_map()))
    }

    /// The types of its elements or attributes.
    pub(super) fn member_types(&self) -> Vec<&Type> {
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => vec![item],
            Self::Tuple(items) => items.iter().collect(),
            Self::Object(fields) => fields.values().map(|field| &field.value_type).collect(),
            Self::Any | Self::Bool | Self::Number | Self::String => Vec::new(),
        }
    }

    /// The type that a value has once it is converted: `optional()` is then no part of it.
    pub(super) fn without_optionals(&self) -> Self {
        let inner = |item: &Type| Rc::new(item.without_optionals());
        match self {
            Self::List(item) => Self::List(inner(item)),
            Self::Set(item) => Self::Set(inner(item)),
            Self::Map(item) => Self::Map(inner(item)),
            Self::Tuple(items) => Self::Tuple(Rc::new(items.iter().map(Self::without_optionals).collect())),
            Self::Object(fields) => {
                Self::object(fields.iter().map(|(name, field)| (name.clone(), field.value_type.without_optionals())))
            }
            Self::Any | Self::Bool | Self::Number | Self::String => self.clone(),
        }
    }

    /// Whether `any` appears in it, at any depth.
    pub(super) fn contains_any(&self) -> bool {
        *self == Self::Any || self.member_types().into_iter().any(Self::contains_any)
    }

    /// For messages: `a number`, `a list`.
    pub(super) fn describe(&self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List(_) | Self::Tuple(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Object(_) => "an object",
        }
    }
}

//! The values of expressions, with Terraform's types. Cloning one is cheap.

mod convert;
mod data;
mod digits;
mod number;
mod set_order;
mod sources;
mod types;
mod unify;
mod written;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

pub use digits::Digits;
pub use number::Number;
pub use sources::SourcedEntry;

use self::sources::MapSources;
use crate::vocabulary::phrases::{clipped, quoted};

#[derive(Clone, Debug)]
pub enum Value {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    /// A list, a tuple or a set.
    Sequence(Rc<Collection<Value>>),
    /// A map or an object, in order of key.
    Mapping(Rc<Collection<MapEntry>>),
    /// Only a policy meets one. It holds the name of what is not known, for messages.
    Unknown(Rc<str>),
}

pub type MapEntry = (Rc<str>, Value);

#[derive(Debug)]
pub struct Collection<T> {
    pub items: Vec<T>,
    pub kind: CollectionKind,
    size: Size,
    /// Only a map has them.
    sources: Option<Rc<MapSources>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CollectionKind {
    /// A tuple or an object, in which each item has its own type.
    Mixed,
    /// A list or a map, whose items all have this type.
    Of(Type),
    SetOf(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Any,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<Vec<Type>>),
    Object(Rc<BTreeMap<Rc<str>, Field>>),
}

/// An attribute of an object type.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub value_type: Type,
    /// `Some` if the attribute is `optional()`. Without a written default, it holds null.
    pub default: Option<Value>,
}

/// How large a value is. A shared part counts each time it appears, as it does when the value is compared or written.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub elements: u64,
    pub depth: usize,
    has_unknown: bool,
}

impl Size {
    /// A string counts as one element for each of this many bytes.
    pub const BYTES_PER_ELEMENT: usize = 16;

    fn flat(elements: u64) -> Self {
        Self { elements, depth: 0, has_unknown: false }
    }

    fn of_text(text: &str) -> Self {
        Self::flat(1 + (text.len() / Self::BYTES_PER_ELEMENT) as u64)
    }

    fn of_collection(items: impl Iterator<Item = Size>) -> Self {
        let mut whole = Self { elements: 1, depth: 1, has_unknown: false };
        for item in items {
            whole.elements = whole.elements.saturating_add(item.elements);
            whole.depth = whole.depth.max(item.depth + 1);
            whole.has_unknown |= item.has_unknown;
        }
        whole
    }
}

impl Value {
    pub const NULL: Self = Self::Null(Type::Any);

    /// Terraform holds every string in Unicode's composed form.
    pub fn string(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        Self::String(if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() })
    }

    pub fn count(count: usize) -> Self {
        Self::Number(Number::from(count as i64))
    }

    /// The items must already have the type that `kind` names.
    pub fn sequence(kind: CollectionKind, mut items: Vec<Value>) -> Self {
        if matches!(kind, CollectionKind::SetOf(_)) {
            items.sort_by_cached_key(Value::set_order_key);
            items.dedup();
        }
        let size = Size::of_collection(items.iter().map(Value::size));
        Self::Sequence(Rc::new(Collection { items, kind, size, sources: None }))
    }

    /// If two entries have the same key, the later one wins.
    pub fn mapping(kind: CollectionKind, mut items: Vec<MapEntry>) -> Self {
        if !items.is_sorted_by(|a, b| a.0 < b.0) {
            // The sort is stable and `dedup_by` keeps the first, so reversing keeps the last that was given.
            items.reverse();
            items.sort_by(|a, b| a.0.cmp(&b.0));
            items.dedup_by(|a, b| a.0 == b.0);
        }
        let size = Size::of_collection(items.iter().flat_map(|(key, value)| [Size::of_text(key), value.size()]));
        Self::Mapping(Rc::new(Collection { items, kind, size, sources: None }))
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::sequence(CollectionKind::Mixed, items.into_iter().collect())
    }

    pub fn object(entries: impl IntoIterator<Item = MapEntry>) -> Self {
        Self::mapping(CollectionKind::Mixed, entries.into_iter().collect())
    }

    pub fn strings<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::sequence(CollectionKind::Of(Type::String), items.into_iter().map(Self::string).collect())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    /// The name of the first part that is unknown, at any depth.
    pub fn first_unknown(&self) -> Option<&Rc<str>> {
        match self {
            Self::Unknown(name) => Some(name),
            Self::Sequence(list) if list.size.has_unknown => list.items.iter().find_map(Self::first_unknown),
            Self::Mapping(map) if map.size.has_unknown => map.items.iter().find_map(|(_, item)| item.first_unknown()),
            _ => None,
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Sequence(sequence) if matches!(sequence.kind, CollectionKind::SetOf(_)))
    }

    pub fn size(&self) -> Size {
        match self {
            Self::String(text) => Size::of_text(text),
            Self::Sequence(sequence) => sequence.size,
            Self::Mapping(mapping) => mapping.size,
            Self::Number(number) => Size::flat(number.cost_in_steps()),
            Self::Null(_) | Self::Bool(_) => Size::flat(1),
            Self::Unknown(_) => Size { has_unknown: true, ..Size::flat(1) },
        }
    }

    /// An attribute of an object, or an element of a map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Mapping(mapping) = self else { return None };
        let index = mapping.items.binary_search_by(|(known, _)| (**known).cmp(key)).ok()?;
        Some(&mapping.items[index].1)
    }

    /// Each key and value, as `for` sees them: a set's keys are its elements.
    pub fn pairs(&self) -> Option<Box<dyn Iterator<Item = (Value, &Value)> + '_>> {
        match self {
            Self::Sequence(set) if self.is_set() => Some(Box::new(set.items.iter().map(|item| (item.clone(), item)))),
            Self::Sequence(list) => {
                Some(Box::new(list.items.iter().enumerate().map(|(index, item)| (Self::count(index), item))))
            }
            Self::Mapping(map) => Some(Box::new(map.items.iter().map(|(key, item)| (Self::String(key.clone()), item)))),
            _ => None,
        }
    }

    /// For messages: `the string "a"`, `a list`.
    pub fn describe(&self) -> String {
        match self {
            Self::Null(_) => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => format!("the number {}", clipped(&number.to_string(), 40)),
            Self::String(text) => format!("the string {}", quoted(text)),
            Self::Sequence(_) if self.is_set() => "a set".to_owned(),
            Self::Sequence(_) => "a list".to_owned(),
            Self::Mapping(_) => "an object".to_owned(),
            Self::Unknown(_) => "an unknown value".to_owned(),
        }
    }
}

/// HCL's `==`. Values of different types are unequal, except that all nulls are equal.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null(_), Self::Null(_)) | (Self::Unknown(_), Self::Unknown(_)) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.cmp(b) == Ordering::Equal,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Sequence(a), Self::Sequence(b)) => a.kind == b.kind && a.items == b.items,
            (Self::Mapping(a), Self::Mapping(b)) => a.kind == b.kind && a.items == b.items,
            _ => false,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

//! What a table of attributes needs to know about the type of a field.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use rust_decimal::Decimal;

use super::data::Data;
use super::text::{Text, TextMap};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Bytes, Duration, Rate, Timestamp};

/// The defaults suit a plain value, which is always there and never withheld.
pub trait Field {
    /// Nobody gave it a value.
    fn is_unset(&self) -> bool {
        false
    }

    /// Terraform withholds all or some of it.
    fn is_withheld(&self) -> bool {
        false
    }

    /// For a nested block, whether its attribute `name` is withheld.
    fn withholds(&self, _name: &str) -> bool {
        false
    }

    /// For a nested block, the value of its attribute at `path`, which is null if that is unset.
    fn value_at(&self, _path: &str) -> Option<Data> {
        None
    }

    /// For a nested block or a map, takes one attribute or key from `other`.
    fn copy_part(&mut self, _other: &Self, _part: &str)
    where
        Self: Sized,
    {
    }
}

impl Field for bool {}
impl Field for u32 {}
impl Field for String {}
impl Field for Decimal {}
impl Field for Address {}
impl Field for Bytes {}
impl Field for Duration {}
impl Field for Rate {}
impl Field for Timestamp {}

impl<K: Clone + Display + Ord, V: Clone> Field for BTreeMap<K, V> {
    fn is_unset(&self) -> bool {
        self.is_empty()
    }

    fn copy_part(&mut self, other: &Self, part: &str) {
        let is_named = |key: &K| key.to_string() == part;
        self.retain(|key, _| !is_named(key));
        if let Some((key, value)) = other.iter().find(|(key, _)| is_named(key)) {
            self.insert(key.clone(), value.clone());
        }
    }
}

impl Field for Text {
    fn is_withheld(&self) -> bool {
        !self.is_known()
    }
}

impl Field for TextMap {
    fn is_withheld(&self) -> bool {
        match self {
            Self::Listed(entries) => entries.values().any(Field::is_withheld),
            Self::Withheld(_) => true,
        }
    }

    fn copy_part(&mut self, other: &Self, part: &str) {
        if let (Self::Listed(own), Self::Listed(other)) = (self, other) {
            match other.get(part) {
                Some(value) => own.insert(part.to_owned(), value.clone()),
                None => own.remove(part),
            };
        }
    }
}

impl<T: Field> Field for Option<T> {
    fn is_unset(&self) -> bool {
        self.is_none()
    }

    fn is_withheld(&self) -> bool {
        self.as_ref().is_some_and(T::is_withheld)
    }

    fn withholds(&self, name: &str) -> bool {
        self.as_ref().is_some_and(|block| block.withholds(name))
    }

    fn value_at(&self, path: &str) -> Option<Data> {
        self.as_ref()?.value_at(path)
    }

    fn copy_part(&mut self, other: &Self, part: &str) {
        if let (Some(own), Some(other)) = (self, other) {
            own.copy_part(other, part);
        }
    }
}

impl<T: Field> Field for Vec<T> {
    fn is_withheld(&self) -> bool {
        self.iter().any(T::is_withheld)
    }
}

impl<T: Field> Field for BTreeSet<T> {
    fn is_withheld(&self) -> bool {
        self.iter().any(T::is_withheld)
    }
}

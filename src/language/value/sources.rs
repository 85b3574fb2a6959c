//! Which data files a map's entries came from. It is no part of the value: equal maps may have different sources.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{CollectionKind, Type, Value};
use crate::vocabulary::diagnostic::DataSources;
use crate::vocabulary::order::IntoMap;

#[derive(Debug)]
pub struct MapSources {
    /// For a key that is missing.
    whole: DataSources,
    entries: BTreeMap<Rc<str>, DataSources>,
}

pub struct SourcedEntry {
    pub key: Rc<str>,
    pub value: Value,
    pub sources: DataSources,
}

impl Value {
    /// Like [`Self::mapping`]. `whole` is where the map itself is written; without it, that is where its entries are.
    pub fn sourced_mapping(kind: CollectionKind, entries: Vec<SourcedEntry>, whole: Option<DataSources>) -> Self {
        let whole = whole.unwrap_or_else(|| {
            let mut all = DataSources::default();
            for entry in &entries {
                all.add(&entry.sources);
            }
            all
        });
        let sources = (!whole.is_empty()).then(|| {
            let entries = entries.iter().map(|entry| (entry.key.clone(), entry.sources.clone())).into_map();
            Rc::new(MapSources { whole, entries })
        });
        Self::mapping(kind, entries.into_iter().map(|entry| (entry.key, entry.value)).collect()).with_sources(sources)
    }

    pub fn sourced_object(entries: Vec<SourcedEntry>) -> Self {
        Self::sourced_mapping(CollectionKind::Mixed, entries, None)
    }

    /// The `each` of one element of a `for_each`, or the iterator of a `dynamic` block.
    pub fn key_and_value(key: Value, value: Value, sources: &DataSources) -> Self {
        let entry = |name: &str, value| SourcedEntry { key: name.into(), value, sources: sources.clone() };
        Self::sourced_object(vec![entry("key", key), entry("value", value)])
    }

    /// For a map that has just been made, and so is not shared yet.
    pub(super) fn with_sources(mut self, sources: Option<Rc<MapSources>>) -> Self {
        if let Self::Mapping(mapping) = &mut self
            && let Some(mapping) = Rc::get_mut(mapping)
        {
            mapping.sources = sources;
        }
        self
    }

    fn map_sources(&self) -> Option<&MapSources> {
        if let Self::Mapping(mapping) = self { mapping.sources.as_deref() } else { None }
    }

    /// `None` if it is not a map that remembers.
    pub fn sources_of_entry(&self, key: &str) -> Option<&DataSources> {
        let MapSources { whole, entries } = self.map_sources()?;
        Some(entries.get(key).unwrap_or(whole))
    }

    /// For one of its [`Self::pairs`].
    pub fn sources_of_element<'a>(&'a self, key: &Value, element: &'a Value) -> Option<&'a DataSources> {
        match (self, key) {
            (Self::Mapping(_), Self::String(key)) if let Some(sources) = self.sources_of_entry(key) => Some(sources),
            _ => element.map_sources().map(|sources| &sources.whole),
        }
    }

    /// The entries of a map, for making another.
    pub fn sourced_entries(&self) -> impl Iterator<Item = SourcedEntry> {
        self.entries().unwrap_or_default().iter().map(|(key, value)| SourcedEntry {
            key: key.clone(),
            value: value.clone(),
            sources: self.sources_of_entry(key).cloned().unwrap_or_default(),
        })
    }

    /// Those of the innermost element that can't be converted.
    pub fn sources_of_mismatch(&self, wanted: &Type) -> Option<&DataSources> {
        self.pairs()?.enumerate().find_map(|(index, (key, element))| {
            let element_type = match (wanted, &key) {
                (Type::List(item) | Type::Set(item) | Type::Map(item), _) => item,
                (Type::Tuple(items), _) => items.get(index)?,
                (Type::Object(fields), Self::String(name)) => &fields.get(name)?.value_type,
                _ => return None,
            };
            element.convert(element_type).err()?;
            element.sources_of_mismatch(element_type).or_else(|| self.sources_of_element(&key, element))
        })
    }
}

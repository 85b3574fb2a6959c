//! One side of one resource, while it is turned into the model.

use super::configuration::Block;
use super::instance::{Instance, Side, Type};
use super::references::{Found, Place, References};
use super::values::Values;
use crate::model::withheld::UNKNOWN;
use crate::model::{Data, Origin, Resource, Spec};

pub struct Subject<'r, 'a> {
    pub instance: &'a Instance,
    pub side: Side,
    pub values: &'a Values,
    pub origin: Origin,
    references: &'r References<'a>,
    place: Option<Place<'a>>,
}

impl<'r, 'a> Subject<'r, 'a> {
    pub fn new(instance: &'a Instance, side: Side, references: &'r References<'a>) -> Option<Self> {
        let values = instance.values(side)?;
        Some(Self {
            instance,
            side,
            values,
            origin: Origin::default(),
            references,
            place: references.place(instance.address.as_str()),
        })
    }

    pub fn into_resource<S: Spec, F: Default>(self, spec: S) -> Resource<S, F> {
        Resource { origin: self.origin, ..Resource::new(spec) }
    }

    pub fn block(&self) -> Option<&'a Block> {
        self.place.as_ref()?.block
    }

    pub fn expression(&self, path: &str) -> &'a Data {
        self.block().map_or(&Data::Null, |block| block.expression(path))
    }

    pub fn follow(&self, path: &str) -> Found<'r, 'a> {
        self.place.as_ref().map(|place| self.references.follow(place, self.expression(path))).unwrap_or_default()
    }

    /// The one resource of this type that `path` refers to.
    pub fn referent(&self, path: &str, kind: Type) -> Option<&'a Values> {
        let found = self.follow(path);
        match found
            .targets
            .into_iter()
            .filter(|targets| targets.iter().take(1).any(|first| first.kind == kind))
            .collect::<Vec<_>>()[..]
        {
            [[only]] => only.values(self.side),
            _ => None,
        }
    }

    /// An attribute that the provider computes is unknown at creation even where nobody wrote it. Then it is unset.
    fn is_left_out(&self, path: &str) -> bool {
        self.values.stand_in(path) == Some(UNKNOWN) && self.expression(path).get("references").is_none()
    }

    /// For an attribute that the provider computes.
    pub fn computed_text(&self, path: &str) -> Option<String> {
        self.values.text(path).filter(|_| !self.is_left_out(path))
    }

    /// Notes that our `setting` has a value that Terraform doesn't give, if that is so of `path`.
    pub fn withholds(&mut self, setting: &'static str, path: &str) -> bool {
        let stand_in = self.values.stand_in(path).filter(|_| !self.is_left_out(path));
        self.origin.withheld.extend(stand_in.map(|stand_in| (setting, stand_in)));
        stand_in.is_some()
    }

    /// `None` if it is unset, or withheld.
    pub fn count(&mut self, setting: &'static str, path: &str) -> Option<u32> {
        self.withholds(setting, path);
        self.values.count(path)
    }

    /// For a number of which 0 and −1 mean that it is unset.
    pub fn positive(&mut self, setting: &'static str, path: &str) -> Option<u32> {
        self.count(setting, path).filter(|&number| number > 0)
    }

    pub fn flag(&mut self, setting: &'static str, path: &str) -> Option<bool> {
        self.withholds(setting, path);
        self.values.at(path).as_bool()
    }
}

//! What the settings of clusters, topics and mappings have in common.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::attribute::{Attribute, Attributes};
use super::data::Data;
use super::kind::Kind;
use super::origin::Origin;
use crate::vocabulary::address::Address;

/// The settings of one kind of resource. They serialise under the names that they have in the configuration.
pub trait Spec: Clone + PartialEq + Serialize {
    const KIND: Kind;

    /// The attributes that it can have, given its service or its source, and `lifecycle`.
    fn attributes(&self) -> Attributes;

    /// The value of the attribute at `path`, or its default, or null. `None` if it has no such attribute.
    fn value(&self, path: &str) -> Option<Data>;

    /// Whether Terraform withholds some text of the attribute at `path`.
    fn withholds_text(&self, path: &str) -> bool;

    /// Whether Terraform withholds any of its text.
    fn has_withheld_text(&self) -> bool;

    /// The same settings, with a digest wherever `other` has one, so that the two can be compared.
    fn sealed_like(&self, _other: &Self) -> Cow<'_, Self> {
        Cow::Borrowed(self)
    }

    /// Fills what was left out from what is `recorded`, and takes its spelling of values that are the same.
    fn inherit(&mut self, recorded: &Self);

    /// Takes from `other` each attribute that `is_taken` picks.
    fn copy_attributes(&mut self, other: &Self, is_taken: &dyn Fn(&Attribute) -> bool);

    /// Takes from `other` one attribute of the nested block `name`, or one key of the map `name`.
    fn copy_attribute_part(&mut self, other: &Self, name: &str, part: &str);

    /// The attributes whose change can't be made in place. `fixed` are those that the service fixes at creation.
    fn forcing(before: &Self, after: &Self, fixed: &[&str]) -> Vec<&'static str>;

    /// Forgets the ids that the cloud gave to the resource that this one replaces, unless the user wrote them.
    fn drop_cloud_ids(&mut self, _replaced: &Self, _origin: &Origin) {}

    /// The cluster that it belongs to.
    fn cluster(&self) -> Option<&Address> {
        None
    }

    fn set_cluster(&mut self, _cluster: Address) {}

    /// The same settings, with the cluster under its new address. `moved` gives each new address by the old one.
    fn following(&self, moved: &BTreeMap<Address, Address>) -> Cow<'_, Self> {
        match self.cluster().and_then(|cluster| moved.get(cluster)) {
            Some(cluster) if Some(cluster) != self.cluster() => {
                let mut followed = self.clone();
                followed.set_cluster(cluster.clone());
                Cow::Owned(followed)
            }
            _ => Cow::Borrowed(self),
        }
    }
}

//! A resource together with its address, which is what a rule is given.

use std::ops::Deref;

use crate::model::{Cluster, Esm, Origin, Resource, Topic};
use crate::vocabulary::address::Address;

pub type ClusterRef<'a> = ResourceRef<'a, Cluster>;
pub type TopicRef<'a> = ResourceRef<'a, Topic>;
pub type EsmRef<'a> = ResourceRef<'a, Esm>;

/// It dereferences to the resource, so a rule can write both `topic.address` and `topic.spec`.
pub struct ResourceRef<'a, R> {
    pub address: &'a Address,
    pub resource: &'a R,
}

impl<R> Clone for ResourceRef<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for ResourceRef<'_, R> {}

impl<R> Deref for ResourceRef<'_, R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.resource
    }
}

impl<'a, R> From<(&'a Address, &'a R)> for ResourceRef<'a, R> {
    fn from((address, resource): (&'a Address, &'a R)) -> Self {
        Self { address, resource }
    }
}

/// Where a finding points: the address of a resource of any kind, and its place in the source.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub address: &'a Address,
    pub origin: &'a Origin,
}

impl<'a, R: Resource> From<ResourceRef<'a, R>> for Location<'a> {
    fn from(ResourceRef { address, resource }: ResourceRef<'a, R>) -> Self {
        Self { address, origin: resource.origin() }
    }
}

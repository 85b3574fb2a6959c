//! Resource blocks, and the other blocks that say something about the estate.

use std::rc::Rc;

use super::expansion::{Expansion, Repeats};
use super::instance::ModuleInstance;
use super::loader::Loader;
use super::module::{Declaration, Namespace};
use crate::input::config::blocks::{self, BlockKind, Fields, Header};
use crate::language::{Block, EvalError, EvalResult, Expr, Scope, Value};
use crate::model::{Estate, Kind, Resource, Settings, Spec, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// How far a value is followed through variables and locals.
const TRACED_HOPS: usize = 8;

/// One instance of a resource block, about to be read.
struct ResourceInstance<'a> {
    instance: &'a Rc<ModuleInstance>,
    block: &'a Block,
    address: &'a Address,
    scope: Scope<'a>,
}

impl Loader<'_> {
    /// Adds the block's instances to the estate.
    pub(super) fn resources(
        &self,
        instance: &Rc<ModuleInstance>,
        kind: Kind,
        name: &Rc<str>,
    ) -> EvalResult<Rc<Expansion<Option<Address>>>> {
        let namespace = Namespace::Resource(kind);
        self.evaluate_once(instance, namespace, name, &instance.resources, (kind, name.clone()), |declaration| {
            let Declaration::Resource(kind, block) = declaration else { return Err(EvalError::AlreadyReported) };
            let block_address = instance.address_of(namespace, name);
            self.in_scope(instance, |scope| {
                let expansion = self.expand(block, scope, |iteration, repeats| {
                    let address = block_address.instance(&iteration.key);
                    let header = Header { label: name, is_repeated: repeats != Repeats::Never };
                    iteration.bind(scope, |scope| {
                        self.decode(*kind, header, &ResourceInstance { instance, block, address: &address, scope })
                    })?;
                    Some(address)
                });
                expansion.map(Rc::new)
            })
        })
    }

    fn decode(&self, kind: BlockKind, header: Header, current: &ResourceInstance) -> Option<()> {
        match kind {
            BlockKind::Cluster(kind) => {
                self.add(current, |fields| blocks::cluster(fields, kind, header), |estate| &mut estate.clusters)
            }
            BlockKind::Topic => self.add(current, |fields| blocks::topic(fields, header), |estate| &mut estate.topics),
            BlockKind::Esm => self.add(current, blocks::esm, |estate| &mut estate.esms),
        }
    }

    fn add<R: Resource>(
        &self,
        current: &ResourceInstance,
        decode: impl FnOnce(&mut Fields) -> Option<R::Spec>,
        table: impl FnOnce(&mut Estate) -> &mut Table<R>,
    ) -> Option<()> {
        let trace = |expr: &Expr| self.value_source(current.instance, Some(current.block), expr, TRACED_HOPS);
        let ((spec, lifecycle), report) =
            Fields::read(current.block, current.scope, &trace, |fields| (decode(fields), fields.lifecycle()));
        for error in report.errors {
            self.report(error.about(current.address));
        }
        let mut resource = R::declared(spec?, lifecycle, report.origin);

        let estate = &mut self.desired.borrow_mut().estate;
        if let Some(cluster) = resource.spec().cluster() {
            // An object can be given an `address` by hand.
            let Some((declared, _)) = estate.clusters.get_key_value(cluster) else {
                let error = Diagnostic::error(Code::UnknownReference, format!("{cluster} is not declared"));
                self.report(resource.origin().point(error.about(current.address), "cluster"));
                return None;
            };
            // Addresses that share one copy are quick to compare.
            resource.spec_mut().set_cluster(declared.clone());
        }
        table(estate).insert(current.address.clone(), resource);
        Some(())
    }

    /// What a reference to the block sees.
    pub(super) fn resource_value(&self, instance: &Rc<ModuleInstance>, kind: BlockKind, name: &Rc<str>) -> EvalResult {
        self.resources(instance, kind.kind(), name)?
            .to_value(|address| self.object(kind, address.as_ref().ok_or(EvalError::AlreadyReported)?))
    }

    /// Every setting, null where unset, and the `address` by which another block takes it as its cluster or topic.
    fn object(&self, kind: BlockKind, address: &Address) -> EvalResult {
        let estate = &self.desired.borrow().estate;
        let described = match kind {
            BlockKind::Cluster(_) => estate.clusters.get(address).map(|cluster| (Settings::of(&cluster.spec), None)),
            BlockKind::Topic => {
                estate.topics.get(address).map(|topic| (Settings::of(&topic.spec), topic.spec.cluster()))
            }
            BlockKind::Esm => estate.esms.get(address).map(|esm| (Settings::of(&esm.spec), esm.spec.cluster())),
        };
        let (settings, cluster) = described.ok_or(EvalError::AlreadyReported)?;
        let is_setting = |name: &&str| !matches!(*name, "for_each" | "count" | "depends_on" | "lifecycle");
        let mut entries: Vec<(Rc<str>, Value)> =
            self.block_schema(kind).names().filter(is_setting).map(|name| (name.into(), Value::NULL)).collect();
        for (name, setting) in &settings.0 {
            entries.push((name.as_str().into(), Value::from_data(setting)?));
        }
        entries.push(("address".into(), Value::string(address.as_str())));
        if let Some((address, cluster)) = cluster.and_then(|address| estate.clusters.get_key_value(address)) {
            let known = self.cluster_objects.borrow().get(address).cloned();
            let object = match known {
                Some(object) => object,
                None => self.object(BlockKind::Cluster(cluster.spec.kind()), address)?,
            };
            self.cluster_objects.borrow_mut().insert(address.clone(), object.clone());
            entries.push(("cluster".into(), object));
        }
        Ok(Value::object(entries))
    }

    pub(super) fn record_pricing(&self, instance: &Rc<ModuleInstance>) {
        let Some((block, others)) = instance.module.pricing.split_first() else { return };
        for other in others {
            let error =
                Diagnostic::error(Code::Duplicate, format!("there is a `pricing` block already, at {}", block.header));
            self.report(error.at(&other.header).also(&block.header, "the first"));
        }
        if instance.address.is_some() {
            return self.report(
                Diagnostic::error(Code::UnknownBlock, "`pricing` belongs in the root module").at(&block.header),
            );
        }
        let (prices, report) = self.in_scope(instance, |scope| Fields::read(block, scope, &|_| None, blocks::pricing));
        for error in report.errors {
            self.report(error);
        }
        self.desired.borrow_mut().prices = prices;
    }
}

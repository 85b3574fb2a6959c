//! `self` and `before`, for a resource: its attributes, from their tables, and the plan's figures about it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use schemars::schema_for;

use super::values::{Conversion, data_of, may_rest_on_a_fallback, unknown};
use crate::engine::plan::{ClusterSnapshot, EsmSnapshot, Plan, Planned, Sides, TopicSnapshot};
use crate::language::{EvalResult, Value};
use crate::model::{
    Attribute, Attributes, Cluster, Data, Esm, Estate, FrontEnd, Kind, Lifecycle, Origin, Resource, Spec, Topic,
    attributes_of,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::order::IntoMap;

const ADDRESS: &str = "address";
/// The plan leaves it out where it is false.
const OBSERVED: &str = "observed";
pub const CLUSTER: &str = "cluster";
/// The plan's `brokers`, which is also the name of an attribute, are given under these two as well.
const BROKER_COUNT: &str = "broker_count";
const BROKER_LIST: &str = "broker_list";
const BROKERS: &str = "brokers";

/// Every name that may follow `self.`, for any resource of this kind.
pub fn names_of(kind: Kind) -> BTreeSet<String> {
    let (snapshot, more): (_, &[&str]) = match kind {
        Kind::Cluster => (schema_for!(ClusterSnapshot), &[ADDRESS, BROKER_COUNT, BROKER_LIST]),
        Kind::Topic => (schema_for!(TopicSnapshot), &[ADDRESS]),
        Kind::Esm => (schema_for!(EsmSnapshot), &[ADDRESS]),
    };
    let attributes = attributes_of(kind).0.into_iter().map(|attribute| attribute.name);
    attributes.chain(more.iter().copied()).map(str::to_owned).chain(properties(&snapshot)).collect()
}

pub fn properties(schema: &schemars::Schema) -> impl Iterator<Item = String> {
    schema.get("properties").and_then(Data::as_object).into_iter().flat_map(|properties| properties.keys().cloned())
}

/// The estate before the change or after it, with what its resources share.
pub struct Side<'a> {
    estate: &'a Estate,
    plan: &'a Plan,
    is_before: bool,
    front_end: FrontEnd,
    is_stateless: bool,
    /// The address in the plan of each cluster that moves, by its address on this side.
    moved: BTreeMap<&'a Address, &'a Address>,
    vocabularies: BTreeMap<Kind, Vocabulary>,
    clusters: RefCell<BTreeMap<&'a Address, Value>>,
}

struct Vocabulary {
    attributes: Attributes,
    names: OnceCell<BTreeSet<String>>,
}

impl<'a> Side<'a> {
    /// Before, then after.
    pub fn both(planned: &'a Planned, front_end: FrontEnd, is_stateless: bool) -> [Self; 2] {
        let plan = &planned.plan;
        let vocabulary = |&kind| (kind, Vocabulary { attributes: attributes_of(kind), names: OnceCell::new() });
        let side = |estate, is_before, moved| Self {
            estate,
            plan,
            is_before,
            front_end,
            is_stateless,
            moved,
            vocabularies: Kind::ALL.iter().map(vocabulary).into_map(),
            clusters: RefCell::default(),
        };
        let of_clusters = plan.changes.iter().filter(|change| change.kind == Kind::Cluster);
        let moved = of_clusters.filter_map(|change| Some((change.previous_address.as_ref()?, &change.address)));
        [side(&planned.before, true, moved.into_map()), side(&planned.after, false, BTreeMap::new())]
    }

    /// `address` is the resource's on this side, and `in_plan` the one under which the plan has both its sides.
    pub fn subject(&'a self, kind: Kind, address: &'a Address, in_plan: &'a Address) -> Option<Subject<'a>> {
        let resource = match kind {
            Kind::Cluster => AnyResource::Cluster(self.estate.clusters.get(address)?),
            Kind::Topic => AnyResource::Topic(self.estate.topics.get(address)?),
            Kind::Esm => AnyResource::Esm(self.estate.esms.get(address)?),
        };
        Some(Subject {
            side: self,
            vocabulary: self.vocabularies.get(&kind)?,
            kind,
            address,
            in_plan,
            resource,
            figures: OnceCell::new(),
            converted: RefCell::default(),
        })
    }

    /// As in the configuration, a resource's `cluster` is the whole cluster.
    fn cluster(&'a self, address: &'a Address) -> EvalResult {
        if let Some(known) = self.clusters.borrow().get(address) {
            return Ok(known.clone());
        }
        let in_plan = self.moved.get(address).copied().unwrap_or(address);
        let Some(subject) = self.subject(Kind::Cluster, address, in_plan) else { return Ok(unknown(CLUSTER)) };
        let value = subject.whole()?;
        self.clusters.borrow_mut().insert(address, value.clone());
        Ok(value)
    }

    fn pick<'s, T>(&self, sides: &'s Sides<T>) -> Option<&'s T> {
        if self.is_before { sides.before.as_ref() } else { sides.after.as_ref() }
    }
}

#[derive(Clone, Copy)]
enum AnyResource<'a> {
    Cluster(&'a Cluster),
    Topic(&'a Topic),
    Esm(&'a Esm),
}

/// Evaluates `$body` for whichever kind of resource a subject is.
macro_rules! with_resource {
    ($subject:expr, |$resource:ident| $body:expr) => {
        match $subject.resource {
            AnyResource::Cluster($resource) => $body,
            AnyResource::Topic($resource) => $body,
            AnyResource::Esm($resource) => $body,
        }
    };
}

/// One resource on one side of the change.
pub struct Subject<'a> {
    side: &'a Side<'a>,
    vocabulary: &'a Vocabulary,
    kind: Kind,
    pub address: &'a Address,
    in_plan: &'a Address,
    resource: AnyResource<'a>,
    figures: OnceCell<Data>,
    /// What some policy has read, for the others that read it too.
    converted: RefCell<Vec<(Rc<str>, Value)>>,
}

impl<'a> Subject<'a> {
    pub fn origin(&self) -> &'a Origin {
        with_resource!(self, |resource| resource.origin())
    }

    pub fn lifecycle(&self) -> &'a Lifecycle {
        with_resource!(self, |resource| resource.lifecycle())
    }

    pub fn whole(&self) -> EvalResult {
        let names = self.vocabulary.names.get_or_init(|| names_of(self.kind));
        let entries = names.iter().map(|name| Ok((Rc::from(name.as_str()), self.convert(name)?)));
        Ok(Value::object(entries.collect::<EvalResult<Vec<_>>>()?))
    }

    /// `name` is one of [`names_of`] its kind.
    pub fn get(&self, name: &str) -> EvalResult {
        if let Some((_, value)) = self.converted.borrow().iter().find(|(known, _)| &**known == name) {
            return Ok(value.clone());
        }
        let value = self.convert(name)?;
        self.converted.borrow_mut().push((name.into(), value.clone()));
        Ok(value)
    }

    fn convert(&self, name: &str) -> EvalResult {
        if name == ADDRESS {
            return Ok(Value::string(self.address.as_str()));
        }
        if name == CLUSTER
            && let Some(cluster) = with_resource!(self, |resource| resource.spec().cluster())
        {
            return self.side.cluster(cluster);
        }
        if name == Attr::Owner.name()
            && let Some(team) = self.side.estate.team(self.address)
        {
            return Ok(Value::string(team));
        }
        if self.side.front_end.deploys_by_itself() && self.is_beyond_the_tool(name) {
            return Ok(unknown(name));
        }
        match with_resource!(self, |resource| resource.value(name)) {
            Some(data) => self.attribute(name, &data),
            None => self.figure(name),
        }
    }

    /// The tool withholds it, or has no way to say it, as for `owner`.
    fn is_beyond_the_tool(&self, name: &str) -> bool {
        let cannot_be_said = |attribute: &Attribute| {
            attribute.is_local
                && Dialect::of(self.address).paths(name).is_empty()
                && with_resource!(self, |resource| resource.value(name)) == Some(Data::Null)
        };
        // Each service has its own row for an attribute that several have.
        let mut rows = self.vocabulary.attributes.0.iter().filter(|attribute| attribute.name == name);
        rows.any(|attribute| self.is_withheld(attribute) || cannot_be_said(attribute))
    }

    /// Whether its field holds only a fallback. The origin has it under our name, or under a part of Terraform's.
    fn is_withheld(&self, attribute: &Attribute) -> bool {
        let paths = Dialect::of(self.address).paths(attribute.name);
        let mut names = paths.iter().flat_map(|path| path.split('.')).chain([attribute.name]);
        !self.origin().withheld.is_empty() && names.any(|name| self.origin().withholds(name))
    }

    fn attribute(&self, name: &str, data: &Data) -> EvalResult {
        let conversion = self.conversion();
        if !data.is_object() {
            return conversion.value(name, data);
        }
        let Attributes(inside) = self.vocabulary.attributes.inside(name);
        if inside.is_empty() {
            return conversion.value(name, data);
        }
        // A block's data leaves its defaults out, so its attributes are asked for one by one.
        let mut entries = Vec::new();
        for attribute in inside {
            let data = with_resource!(self, |resource| resource.value(&format!("{name}.{}", attribute.name)));
            let value = if self.is_withheld(attribute) {
                unknown(attribute.name)
            } else {
                conversion.value(attribute.name, &data.unwrap_or_default())?
            };
            entries.push((attribute.name.into(), value));
        }
        Ok(Value::object(entries))
    }

    fn figure(&self, name: &str) -> EvalResult {
        let figures = self.figures.get_or_init(|| self.snapshot().unwrap_or_default());
        let is_about_brokers = [BROKERS, BROKER_COUNT, BROKER_LIST].contains(&name);
        let data = &figures[if is_about_brokers { BROKERS } else { name }];
        let rests_on_count = is_about_brokers || name.ends_with("_per_broker") || name.ends_with("_loss");
        let is_withheld =
            !self.origin().withheld.is_empty() && (rests_on_count || may_rest_on_a_fallback(self.origin(), name, data));
        if is_withheld || (rests_on_count && self.has_unknown_broker_count()) {
            return Ok(unknown(name));
        }
        match data {
            Data::Array(brokers) if is_about_brokers && brokers.is_empty() => Ok(unknown(name)),
            Data::Array(brokers) if name == BROKER_COUNT => Ok(Value::count(brokers.len())),
            Data::Null if name == OBSERVED => Ok(false.into()),
            _ => self.conversion().value(name, data),
        }
    }

    /// Without the state, the count is that of a new cluster, and the real one may be higher.
    fn has_unknown_broker_count(&self) -> bool {
        let AnyResource::Cluster(cluster) = self.resource else { return false };
        self.side.is_stateless && cluster.spec.service.keeps_every_broker()
    }

    fn snapshot(&self) -> Option<Data> {
        let Side { plan, .. } = self.side;
        match self.kind {
            Kind::Cluster => self.side.pick(&plan.clusters.get(self.in_plan)?.sides()).map(data_of),
            Kind::Topic => self.side.pick(plan.topics.get(self.in_plan)?).map(data_of),
            Kind::Esm => self.side.pick(plan.esms.get(self.in_plan)?).map(data_of),
        }
    }

    fn conversion(&self) -> Conversion {
        Conversion { has_placeholders: with_resource!(self, |resource| resource.spec().has_withheld_text()) }
    }
}

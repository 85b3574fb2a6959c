//! Turns the stacks of one side into an estate, and into what else an update of them depends on.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::cluster_finder::ClusterFinder;
use super::deployment::{Deployment, Scope};
use super::neighbours::{Neighbour, Neighbours};
use super::parameters::{Told, is_in_parameter_store};
use super::reader::Reader;
use super::references::Existence;
use super::resource::Resource as Written;
use super::schema::{self, QUEUE};
use super::sides::Stacks;
use super::template::{NESTING_TYPES, is_secret};
use super::tree::{Entry, Node};
use super::value::Names;
use super::{clusters, mappings, topics};
use crate::input::history::OtherClusters;
use crate::model::{
    Data, Declared, DeployedStack, Doubt, Estate, Lifecycle, Manager, Resource, RootName, Service, Table,
};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::diagnostic::Span;
use crate::vocabulary::dialect::cloudformation::Type;
use crate::vocabulary::naming::fingerprint;

pub const DELETION_POLICY: &str = "DeletionPolicy";
pub const REPLACE_POLICY: &str = "UpdateReplacePolicy";
/// Among what is declared of a mapping: its queue's logical id, and that one's `DeletionPolicy`.
pub const QUEUE_ID: &str = "#Queue";
pub const QUEUE_POLICY: &str = "#QueueDeletionPolicy";

/// One side of a change.
#[derive(Default)]
pub struct Reading {
    pub estate: Estate,
    pub declared: BTreeMap<Address, Declared>,
    /// For each stack, the defaults that some resource rests on.
    pub defaults: BTreeMap<RootName, BTreeMap<String, String>>,
    /// The parameters whose defaults each resource rests on.
    pub rests_on: BTreeMap<Address, Names>,
    pub doubts: BTreeMap<Address, Doubt>,
    /// The `UpdateReplacePolicy` of each resource and queue that has one.
    pub replace_policies: BTreeMap<Address, Data>,
    /// The ARN of each queue.
    pub queues: BTreeMap<Address, Data>,
    pub unread: Unread,
    /// The stacks' own resources. `estate` also has the clusters that they use.
    pub own: BTreeSet<Address>,
    /// What stands before the addresses of each stack that was read, planned or not.
    pub qualifiers: BTreeSet<Option<String>>,
    /// The default of each parameter that is given no value, and its place, by stack and name.
    pub unset_parameters: BTreeMap<(RootName, String), (String, Span)>,
    /// The nested stacks that were taken from the other side.
    pub assumed_unchanged: Vec<Address>,
}

#[derive(Default)]
pub struct Unread {
    /// Of each type, the resources that nothing here plans or follows, each with a fingerprint if it bears on Kafka.
    pub resources: BTreeMap<String, BTreeMap<Address, Option<String>>>,
    pub mappings: Vec<Address>,
    /// Nested stacks whose templates are not here.
    pub stacks: BTreeSet<Address>,
    /// Topics that may be another one under the opposite condition.
    pub alternatives: Vec<Address>,
}

impl Reading {
    /// What the state has of these stacks. Their external clusters are added with those of the other side.
    pub fn recorded(recorded: &Estate, is_wanted: impl Fn(&RootName) -> bool) -> Self {
        fn of<R: Resource>(table: &Table<R>, is_wanted: &dyn Fn(&Address, &Manager) -> bool) -> Table<R> {
            table
                .iter()
                .filter(|(address, it)| is_wanted(address, it.manager()))
                .map(|(at, it)| (at.clone(), it.clone()))
                .collect()
        }
        let is_wanted = |address: &Address, manager: &Manager| {
            address.role() == Role::Resource && matches!(manager, Manager::Stack { name } if is_wanted(name))
        };
        let estate = Estate {
            clusters: of(&recorded.clusters, &is_wanted),
            topics: of(&recorded.topics, &is_wanted),
            esms: of(&recorded.esms, &is_wanted),
            ..Estate::default()
        };
        let mut reading = Self::default();
        for (address, name, stack) in
            estate.managers().filter_map(|(at, it)| Some((at, it.root()?, recorded.past.stacks.get(it.root()?)?)))
        {
            let declared = stack.resources.get(address.qualified_by(None).as_str());
            reading.declared.extend(declared.map(|declared| (address.clone(), declared.clone())));
            reading.defaults.entry(name.clone()).or_insert_with(|| stack.defaults.clone());
        }
        Self { estate, ..reading }
    }

    pub fn owns(&self, address: &Address) -> bool {
        self.own.contains(address)
    }

    pub fn has_stack_of(&self, address: &Address) -> bool {
        self.qualifiers.contains(&address.qualifier().map(str::to_owned))
    }

    /// Takes from `other` the resources that `is_wanted` picks.
    pub fn borrow(&mut self, other: &Self, is_wanted: impl Fn(&Address) -> bool) {
        fn copy<T: Clone>(
            to: &mut BTreeMap<Address, T>,
            from: &BTreeMap<Address, T>,
            is_wanted: &dyn Fn(&Address) -> bool,
        ) {
            to.extend(from.iter().filter(|(address, _)| is_wanted(address)).map(|(at, it)| (at.clone(), it.clone())));
        }
        copy(&mut self.estate.clusters, &other.estate.clusters, &is_wanted);
        copy(&mut self.estate.topics, &other.estate.topics, &is_wanted);
        copy(&mut self.estate.esms, &other.estate.esms, &is_wanted);
        copy(&mut self.declared, &other.declared, &is_wanted);
    }

    /// What the state is to remember.
    pub fn deployed_stacks(&self) -> BTreeMap<RootName, DeployedStack> {
        let mut stacks: BTreeMap<RootName, DeployedStack> = BTreeMap::new();
        for (address, declared) in &self.declared {
            let Some(name) = self.estate.manager(address).and_then(Manager::root) else { continue };
            let defaults = || self.defaults.get(name).cloned().unwrap_or_default();
            let stack = stacks
                .entry(name.clone())
                .or_insert_with(|| DeployedStack { defaults: defaults(), ..DeployedStack::default() });
            stack.resources.insert(address.qualified_by(None).to_string(), declared.clone());
        }
        stacks
    }
}

/// Reads clusters first. The rest can be read once the clusters of both sides are known.
pub struct Translator<'a> {
    deployment: &'a Deployment<'a>,
    stacks: &'a Stacks,
    neighbours: Neighbours<'a>,
    pub reading: Reading,
}

impl<'a> Translator<'a> {
    /// `earlier` gives the number of brokers where that isn't known.
    pub fn with_clusters(deployment: &'a Deployment<'a>, stacks: &'a Stacks, earlier: &[&Estate]) -> Self {
        let mut translator =
            Self { deployment, stacks, neighbours: Neighbours::default(), reading: Reading::default() };
        for scope in deployment.scopes() {
            translator.note_stack(scope);
            for resource in scope.frame.resources.values() {
                translator.neighbours.add(scope, resource);
                translator.take_stock(scope, resource);
            }
        }
        for (scope, resource, kind) in written(deployment, stacks, &[Type::Cluster, Type::ServerlessCluster]) {
            let Some(mut started) = start(scope, resource, kind) else { continue };
            let brokers =
                earlier.iter().find_map(|estate| match &estate.clusters.get(&started.reader.address)?.spec.service {
                    Service::Msk(msk) => Some(msk.brokers),
                    _ => None,
                });
            let spec = clusters::cluster(&mut started.reader, &translator.neighbours, brokers);
            let cluster = translator.finish(started, spec);
            translator.reading.estate.clusters.extend([cluster]);
        }
        translator
    }

    pub fn with_the_rest(mut self, recorded: &Estate, elsewhere: &mut OtherClusters) -> Reading {
        let mut finder = ClusterFinder::new(&self.reading.estate.clusters, &recorded.clusters, elsewhere);
        let mut all: Vec<_> = written(self.deployment, self.stacks, &[Type::Topic])
            .filter_map(|(scope, it, kind)| start(scope, it, kind))
            .collect();
        let mut names = HashSet::default();
        let certain: Vec<_> = all.extract_if(.., |it| matches!(it.existence, Existence::Certain)).collect();
        for mut started in certain.into_iter().chain(all) {
            let spec = topics::topic(&mut started.reader, &mut finder);
            if names.insert((spec.cluster.clone(), spec.name.clone()))
                || matches!(started.existence, Existence::Certain)
            {
                let topic = self.finish(started, spec);
                self.reading.estate.topics.extend([topic]);
            } else {
                self.reading.unread.alternatives.push(started.reader.address);
            }
        }
        for mut started in written(self.deployment, self.stacks, &[Type::Mapping])
            .filter_map(|(scope, it, kind)| start(scope, it, kind))
        {
            let Some((spec, queue)) = mappings::mapping(&mut started.reader, &mut finder, &self.neighbours) else {
                self.reading.unread.mappings.push(started.reader.address);
                continue;
            };
            if let Some(Neighbour { scope, resource }) = queue {
                started.reader.declared.insert(QUEUE_ID.to_owned(), scope.address(&resource.id).as_str().into());
                started
                    .reader
                    .declared
                    .extend(policy(scope, resource, DELETION_POLICY).map(|it| (QUEUE_POLICY.to_owned(), it)));
            }
            let esm = self.finish(started, spec);
            self.reading.estate.esms.extend([esm]);
        }
        self.reading
    }

    fn note_stack(&mut self, scope: Scope) {
        let stack = scope.frame.stack;
        self.reading.qualifiers.insert(stack.qualifier().map(str::to_owned));
        let declared = stack.template.root.get("Parameters").filter(|_| scope.parent().is_none());
        for Entry { key, value, .. } in declared.map_or(&[][..], Node::entries) {
            if let Some(default) = value.get("Default").filter(|_| !is_secret(value) && !is_in_parameter_store(value))
                && let Told::Nothing = self.deployment.parameters.told(stack, key, Some(value))
                && let Data::String(shown) = scope.resolve(default).to_data()
            {
                self.reading
                    .unset_parameters
                    .insert((stack.name.clone(), key.to_string()), (shown, scope.span(&default.at)));
            }
        }
    }

    /// Notes the queues, and whatever isn't read.
    fn take_stock(&mut self, scope: Scope, resource: &Written) {
        let kind = &*resource.kind;
        if schema::planned_as(kind).is_some() || matches!(scope.existence(resource), Existence::Absent) {
            return;
        }
        let address = scope.address(&resource.id);
        if kind == QUEUE {
            self.reading
                .replace_policies
                .extend(policy(scope, resource, REPLACE_POLICY).map(|it| (address.clone(), it)));
            self.reading.queues.insert(address, scope.queue_arn(resource).to_data());
        } else if !self.stacks.is_planned(&scope.frame.stack.name) {
            // Only its queues matter, to the mappings that import them.
        } else if NESTING_TYPES.iter().any(|(name, _)| *name == kind) {
            self.reading.unread.stacks.extend(scope.child(&resource.id).is_none().then_some(address));
        } else if !schema::NEIGHBOURS.contains(&kind) {
            let is_of_kafka = ["msk", "kafka"].iter().any(|word| kind.to_ascii_lowercase().contains(word));
            let properties = is_of_kafka.then(|| fingerprint(&scope.resolve(&resource.properties).written()));
            self.reading.unread.resources.entry(kind.to_owned()).or_default().insert(address, properties);
        }
    }

    fn finish<R: Resource>(&mut self, started: Started, spec: R::Spec) -> (Address, R) {
        let Started { mut reader, existence, defaults_of_existence } = started;
        let Reader { scope, resource, .. } = reader;
        let address = reader.address.clone();
        reader.check_properties();
        reader.declare_properties();
        reader.declared.extend(policy(scope, resource, DELETION_POLICY).map(|it| (DELETION_POLICY.to_owned(), it)));
        self.reading.replace_policies.extend(policy(scope, resource, REPLACE_POLICY).map(|it| (address.clone(), it)));
        reader.origin.faults.extend(self.deployment.faults.take().into_iter().map(|fault| ("", fault)));

        let rests_on = reader.note_defaults(&defaults_of_existence);
        let stack = scope.frame.stack;
        let Reading { unset_parameters, defaults, .. } = &mut self.reading;
        let default_of = |name: &str| {
            Some((name.to_owned(), unset_parameters.get(&(stack.name.clone(), name.to_owned()))?.0.clone()))
        };
        defaults.entry(stack.name.clone()).or_default().extend(rests_on.iter().filter_map(|name| default_of(name)));
        self.reading.rests_on.insert(address.clone(), rests_on);
        self.reading
            .doubts
            .extend(doubt(resource, &existence).map(|why| (address.clone(), Doubt { why, is_of_settings: true })));
        self.reading.declared.insert(address.clone(), reader.declared);

        let mut resource = R::declared(spec, Lifecycle::default(), reader.origin);
        resource.set_manager(stack.manager());
        (address, resource)
    }
}

struct Started<'a> {
    reader: Reader<'a>,
    existence: Existence,
    defaults_of_existence: Names,
}

fn written<'a>(
    deployment: &'a Deployment<'a>,
    stacks: &'a Stacks,
    kinds: &'a [Type],
) -> impl Iterator<Item = (Scope<'a>, &'a Written, Type)> {
    let planned = deployment.scopes().filter(|scope| stacks.is_planned(&scope.frame.stack.name));
    let all = planned.flat_map(|scope| scope.frame.resources.values().map(move |resource| (scope, resource)));
    all.filter_map(|(scope, it)| Some((scope, it, schema::planned_as(&it.kind).filter(|kind| kinds.contains(kind))?)))
}

/// `None` if its condition is false.
fn start<'a>(scope: Scope<'a>, resource: &'a Written, kind: Type) -> Option<Started<'a>> {
    // What evaluation has found so far is another resource's.
    scope.deployment.faults.take();
    let (existence, defaults_of_existence) = scope.noting_defaults(|| scope.existence(resource));
    if matches!(existence, Existence::Absent) {
        return None;
    }
    let mut reader = Reader::new(scope, resource, kind);
    reader.origin.faults.extend(scope.deployment.faults.take().into_iter().map(|fault| ("", fault)));
    Some(Started { reader, existence, defaults_of_existence })
}

fn doubt(resource: &Written, existence: &Existence) -> Option<String> {
    if let Existence::Undecided(condition) = existence {
        return Some(format!("its condition {condition} isn't known to hold"));
    }
    let mut is_rewritten = false;
    resource.properties.walk(&mut |node| is_rewritten |= node.get("Fn::Transform").is_some());
    is_rewritten.then(|| "a macro rewrites its properties".to_owned())
}

/// `None` if it is to delete. What a nested stack retains, it retains with all that is in it.
fn policy(scope: Scope, resource: &Written, name: &str) -> Option<Data> {
    let own = resource.attributes.get(name).map(|node| scope.resolve(node));
    let own = own.filter(|it| it.symbolic().is_some() || it.known().is_some_and(|policy| policy.starts_with("Retain")));
    own.map(|it| it.to_data()).or_else(|| {
        let (outer, stack) = scope.parent().filter(|_| name == DELETION_POLICY)?;
        Some(format!("{} with its stack", policy(outer, stack, name)?.as_str()?).into())
    })
}

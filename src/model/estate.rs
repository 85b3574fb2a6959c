//! Everything that exists at one moment.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::data::Data;
use super::esm::EsmSpec;
use super::lifecycle::Lifecycle;
use super::manager::Manager;
use super::origin::Origin;
use super::past::Past;
use super::resource::{Cluster, Esm, Resource, Topic};
use super::spec::Spec;
use super::text::Text;
use super::traffic::Traffic;
use super::workload::Workload;
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::dialect::cloudformation;
use crate::vocabulary::growth::Growth;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::{Bytes, Duration};

/// The resources of one kind.
pub type Table<R> = BTreeMap<Address, R>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estate {
    pub clusters: Table<Cluster>,
    pub topics: Table<Topic>,
    pub esms: Table<Esm>,
    pub outputs: BTreeMap<String, Data>,
    pub past: Past,
}

/// What a resource of any kind has.
pub struct Entry<'a> {
    pub address: &'a Address,
    pub lifecycle: &'a Lifecycle,
    pub manager: &'a Manager,
    pub origin: &'a Origin,
}

impl<'a> Entry<'a> {
    fn of<R: Resource>((address, it): (&'a Address, &'a R)) -> Self {
        Self { address, lifecycle: it.lifecycle(), manager: it.manager(), origin: it.origin() }
    }
}

impl Estate {
    pub fn lifecycle(&self, address: &Address) -> Option<&Lifecycle> {
        Some(self.entry(address)?.lifecycle)
    }

    pub fn origin(&self, address: &Address) -> Option<&Origin> {
        Some(self.entry(address)?.origin)
    }

    pub fn origin_mut(&mut self, address: &Address) -> Option<&mut Origin> {
        let of_topic = self.topics.get_mut(address).map(|topic| &mut topic.origin);
        let of_esm = self.esms.get_mut(address).map(|esm| &mut esm.origin);
        of_topic.or(of_esm).or(self.clusters.get_mut(address).map(|cluster| &mut cluster.origin))
    }

    pub fn manager(&self, address: &Address) -> Option<&Manager> {
        Some(self.entry(address)?.manager)
    }

    /// Clusters, then topics, then mappings.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let of_topics = self.topics.iter().map(Entry::of);
        self.clusters.iter().map(Entry::of).chain(of_topics).chain(self.esms.iter().map(Entry::of))
    }

    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.entries().map(|it| it.address)
    }

    pub fn managers(&self) -> impl Iterator<Item = (&Address, &Manager)> {
        self.entries().map(|it| (it.address, it.manager))
    }

    pub fn managers_mut(&mut self) -> impl Iterator<Item = (&Address, &mut Manager)> {
        let of_clusters = self.clusters.iter_mut().map(|(address, cluster)| (address, &mut cluster.manager));
        let of_topics = self.topics.iter_mut().map(|(address, topic)| (address, &mut topic.manager));
        of_clusters.chain(of_topics).chain(self.esms.iter_mut().map(|(address, esm)| (address, &mut esm.manager)))
    }

    /// A topic's, or a mapping's own.
    pub fn traffic(&self, address: &Address) -> Option<&Traffic> {
        match self.topics.get(address) {
            Some(topic) => topic.spec.traffic.as_ref(),
            None => self.esms.get(address)?.spec.traffic.as_ref(),
        }
    }

    /// For an entry of [`Index::all_topics_on`], where an internal topic has its cluster's address.
    pub fn topic_mut(&mut self, address: &Address, name: &Text) -> Option<&mut Topic> {
        match self.clusters.get_mut(address) {
            Some(cluster) => cluster.imported.internal_topics.iter_mut().find(|topic| topic.spec.name == *name),
            None => self.topics.get_mut(address),
        }
    }

    /// Points topics and mappings at other clusters. `moved` gives each new address by the old one.
    pub fn follow_clusters(&mut self, moved: &BTreeMap<Address, Address>) {
        for topic in self.topics.values_mut() {
            if let Some(cluster) = moved.get(&topic.spec.cluster) {
                topic.spec.set_cluster(cluster.clone());
            }
        }
        for esm in self.esms.values_mut() {
            if let Some(cluster) = esm.spec.cluster().and_then(|cluster| moved.get(cluster)) {
                esm.spec.set_cluster(cluster.clone());
            }
        }
    }

    /// With the addresses that the plans of `planner` have: its own are plain, and another root's are `ROOT/ADDRESS`.
    pub fn seen_by(&self, planner: &Manager) -> Cow<'_, Self> {
        let mut estate = Cow::Borrowed(self);
        if self.managers().any(|(address, manager)| address.qualifier() != manager.qualifier_for(planner)) {
            estate.to_mut().readdress_for(planner);
        }
        estate
    }

    /// Like [`Self::seen_by`], in place.
    pub fn readdress_for(&mut self, planner: &Manager) {
        let seen = |address: &Address, manager: &Manager| address.qualified_by(manager.qualifier_for(planner));
        let all = self.managers().map(|(address, manager)| (address.clone(), seen(address, manager)));
        self.move_resources(&all.filter(|(old, new)| old != new).into_map());
    }

    /// Gives resources other addresses, and has their topics and mappings follow them. `moved` gives each new address by
    /// the old one.
    pub fn move_resources(&mut self, moved: &BTreeMap<Address, Address>) {
        fn move_in<R>(table: &mut Table<R>, moved: &BTreeMap<Address, Address>) {
            let taken_out: Vec<_> =
                moved.iter().filter_map(|(old, new)| Some((new.clone(), table.remove(old)?))).collect();
            table.extend(taken_out);
        }
        move_in(&mut self.clusters, moved);
        move_in(&mut self.topics, moved);
        move_in(&mut self.esms, moved);
        self.follow_clusters(moved);
        for (address, cluster) in &mut self.clusters {
            cluster.imported.set_cluster(address);
        }
    }

    /// A logical id doesn't spell its type. So once an estate is read, this tells each address of a stack's what it is.
    pub fn declare_stacks_addresses(&mut self) {
        let type_of = |address: &Address| match self.clusters.get(address) {
            Some(cluster) if cluster.spec.service.is_serverless() => cloudformation::Type::ServerlessCluster,
            Some(_) => cloudformation::Type::Cluster,
            None if self.topics.contains_key(address) => cloudformation::Type::Topic,
            None => cloudformation::Type::Mapping,
        };
        let of_stacks = self
            .managers()
            .filter(|(it, manager)| matches!(manager, Manager::Stack { .. }) && it.role() == Role::Resource);
        let declared: BTreeMap<_, _> =
            of_stacks.map(|(it, _)| (it.clone(), it.declared_as(type_of(it), None))).into_map();
        if !declared.is_empty() {
            self.move_resources(&declared);
        }
    }

    /// Its own copy of `address`, which knows how the resource is declared.
    pub fn address(&self, address: &Address) -> Option<&Address> {
        Some(self.entry(address)?.address)
    }

    /// Whether the state is `recorded` once this is written to it.
    pub fn is_recorded_as(&self, recorded: &Self) -> bool {
        *self.seen_by(&Manager::default_root()) == *recorded
    }

    pub fn entry(&self, address: &Address) -> Option<Entry<'_>> {
        let of_topic = self.topics.get_key_value(address).map(Entry::of);
        let of_esm = || self.esms.get_key_value(address).map(Entry::of);
        of_topic.or_else(of_esm).or_else(|| self.clusters.get_key_value(address).map(Entry::of))
    }
}

/// An estate, with its topics found by cluster and by name.
pub struct Index<'a> {
    pub estate: &'a Estate,
    workload: Option<&'a Workload>,
    /// The declared topics of each cluster, followed by its internal ones.
    topics_on: HashMap<&'a Address, Vec<(&'a Address, &'a Topic)>>,
    by_name: HashMap<(&'a Address, &'a str), (&'a Address, &'a Topic)>,
    /// Clusters with a topic whose name is withheld.
    partly_named: HashSet<&'a Address>,
}

impl<'a> Index<'a> {
    pub fn new(estate: &'a Estate) -> Self {
        let mut index = Self {
            estate,
            workload: None,
            topics_on: HashMap::default(),
            by_name: HashMap::default(),
            partly_named: HashSet::default(),
        };
        index.by_name.reserve(estate.topics.len());
        for (address, topic) in &estate.topics {
            index.topics_on.entry(&topic.spec.cluster).or_default().push((address, topic));
            if let Some(name) = topic.spec.name.known() {
                index.by_name.entry((&topic.spec.cluster, name)).or_insert((address, topic));
            } else {
                index.partly_named.insert(&topic.spec.cluster);
            }
        }
        for (address, cluster) in &estate.clusters {
            for topic in &cluster.imported.internal_topics {
                index.topics_on.entry(address).or_default().push((address, topic));
            }
        }
        index
    }

    /// Judges the estate on `workload`, and not only on what it declares.
    pub fn under(self, workload: &'a Workload) -> Self {
        Self { workload: Some(workload), ..self }
    }

    /// The traffic that a topic, or a mapping with traffic of its own, is judged on.
    pub fn traffic(&self, address: &Address, declared: &'a Option<Traffic>) -> Option<&'a Traffic> {
        self.workload.and_then(|workload| workload.traffic.get(address)).or(declared.as_ref())
    }

    /// For an entry of [`Self::all_topics_on`], where an internal topic has its cluster's address.
    pub fn traffic_of(&self, address: &Address, topic: &'a Topic) -> Option<&'a Traffic> {
        let of_internal = || self.workload?.internal.get(address)?.get(topic.spec.name.known()?);
        self.traffic(address, &topic.spec.traffic).or_else(of_internal)
    }

    pub fn is_measured_in_part(&self, topic: &Address) -> bool {
        self.workload.is_some_and(|workload| workload.partial.contains(topic))
    }

    /// How the traffic that a resource is judged on differs from today's.
    pub fn growth(&self, address: &Address) -> Growth {
        self.workload.and_then(|workload| workload.growth.get(address)).copied().unwrap_or_default()
    }

    /// How long one invocation of a mapping's function takes.
    pub fn duration(&self, address: &Address, esm: &EsmSpec) -> Option<Duration> {
        self.workload.and_then(|workload| workload.durations.get(address).copied()).or(esm.duration)
    }

    /// For a limit on the size of a record: the larger of what is declared and what was measured.
    pub fn larger_record_size(&self, address: &Address, declared: &Option<Traffic>) -> Option<Bytes> {
        let measured = self.workload.and_then(|workload| workload.record_sizes.get(address).copied());
        declared.as_ref().map(|it| it.record_size).filter(|&size| size != Traffic::DEFAULT_RECORD_SIZE).max(measured)
    }

    /// The topics that are resources, in order of address.
    pub fn topics_on(&self, cluster: &Address) -> &[(&'a Address, &'a Topic)] {
        let all = self.all_topics_on(cluster);
        &all[..all.partition_point(|(address, _)| *address != cluster)]
    }

    /// All that the brokers hold: [`Self::topics_on`], then Kafka's internal topics under the cluster's own address.
    pub fn all_topics_on(&self, cluster: &Address) -> &[(&'a Address, &'a Topic)] {
        self.topics_on.get(cluster).map_or(&[], Vec::as_slice)
    }

    pub fn knows_every_name_on(&self, cluster: &Address) -> bool {
        !self.partly_named.contains(cluster)
    }

    /// Those of Kafka's own topics too.
    pub fn replicas_on(&self, cluster: &Address) -> u64 {
        let shapes = self.all_topics_on(cluster).iter().filter_map(|(_, topic)| topic.spec.shape());
        shapes.map(|shape| shape.replicas()).fold(0, u64::saturating_add)
    }

    /// The topic that a mapping reads, if it is declared.
    pub fn topic_of(&self, esm: &'a EsmSpec) -> Option<(&'a Address, &'a Topic)> {
        let source = esm.kafka()?;
        self.by_name.get(&(&source.cluster, source.topic.known()?)).copied()
    }

    /// What a mapping's traffic grows with: its topic, or else itself.
    pub fn source_of(&self, address: &'a Address, esm: &'a EsmSpec) -> &'a Address {
        self.topic_of(esm).map_or(address, |(topic, _)| topic)
    }

    /// Each topic and mapping, with what its traffic grows with, and the traffic that it declares.
    pub fn sources(&self) -> impl Iterator<Item = (&'a Address, &'a Address, &'a Option<Traffic>)> {
        let of_topics = self.estate.topics.iter().map(|(at, topic)| (at, at, &topic.spec.traffic));
        of_topics.chain(self.estate.esms.iter().map(|(at, esm)| (at, self.source_of(at, &esm.spec), &esm.spec.traffic)))
    }

    pub fn cluster_of(&self, esm: &EsmSpec) -> Option<&'a Cluster> {
        self.estate.clusters.get(&esm.kafka()?.cluster)
    }
}

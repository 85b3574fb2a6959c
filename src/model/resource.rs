//! Clusters, topics and mappings: their settings, and what follows from their history.

use std::collections::{BTreeMap, BTreeSet};

use super::attribute::Attributes;
use super::cluster::{ClusterSpec, Service};
use super::data::Data;
use super::esm::EsmSpec;
use super::field::Field;
use super::fleet::{BrokerId, Fleet};
use super::imported::{OtherSettings, Retention};
use super::kind::Kind;
use super::layout::Layout;
use super::lifecycle::Lifecycle;
use super::manager::Manager;
use super::origin::Origin;
use super::settings::Settings;
use super::spec::Spec;
use super::topic::TopicSpec;
use super::usage::TopicName;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::joined;

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    pub spec: ClusterSpec,
    pub lifecycle: Lifecycle,
    pub fleet: Fleet,
    pub imported: ImportedCluster,
    pub manager: Manager,
    pub origin: Origin,
}

impl Cluster {
    /// Its bootstrap servers, with commas between, if they are declared or were imported.
    pub fn known_servers(&self) -> Option<String> {
        match &self.spec.service {
            Service::SelfManaged(own) => Some(joined(&own.bootstrap_servers, ",")),
            Service::External(other) if !other.bootstrap_servers.is_empty() => {
                Some(joined(&other.bootstrap_servers, ","))
            }
            Service::Google(_) | Service::Msk(_) | Service::External(_) => self.imported.bootstrap_address.clone(),
        }
    }
}

/// What only an import can tell about a cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedCluster {
    /// Kafka's own, such as `__consumer_offsets`, in order of name. They are counted, placed and drained like any
    /// other, but they are not resources: no plan creates, changes or destroys one.
    pub internal_topics: Vec<Topic>,
    /// The layouts of all its topics were imported at some time, so nothing is known to be missing.
    pub has_whole_listing: bool,
    /// Google's, as `host:port`. It can't be derived from the cluster's name.
    pub bootstrap_address: Option<String>,
    /// The names that MSK gives its brokers, without ports.
    pub broker_hosts: BTreeSet<String>,
    /// The bytes in each log directory, for the brokers that have several.
    pub log_directories: BTreeMap<BrokerId, BTreeMap<String, u64>>,
    /// `None` if the cloud's description of the cluster was never imported.
    pub other_settings: Option<OtherSettings>,
}

impl ImportedCluster {
    pub fn set_cluster(&mut self, cluster: &Address) {
        for topic in &mut self.internal_topics {
            topic.spec.cluster = cluster.clone();
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub spec: TopicSpec,
    pub lifecycle: Lifecycle,
    pub layout: Layout,
    /// Kafka's id, as imported. It tells the topic from a later one of the same name.
    pub id: Option<String>,
    /// Its retention when the sizes in `layout` were imported.
    pub retention_when_sized: Option<Retention>,
    /// The measured topic that it took over from, whose load it is taken to carry.
    pub predecessor: Option<Box<TopicName>>,
    pub manager: Manager,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Esm {
    pub spec: EsmSpec,
    pub lifecycle: Lifecycle,
    pub other_settings: OtherSettings,
    pub manager: Manager,
    pub origin: Origin,
}

/// For code that treats the three kinds alike.
pub trait Resource: Clone + PartialEq {
    type Spec: Spec;

    /// A resource with no history.
    fn declared(spec: Self::Spec, lifecycle: Lifecycle, origin: Origin) -> Self;

    fn spec(&self) -> &Self::Spec;

    fn spec_mut(&mut self) -> &mut Self::Spec;

    fn lifecycle(&self) -> &Lifecycle;

    fn origin(&self) -> &Origin;

    fn manager(&self) -> &Manager;

    fn set_manager(&mut self, manager: Manager);

    /// Takes what no settings can tell, such as brokers and layouts, from its `recorded` self.
    fn recall_history(&mut self, recorded: &Self);

    /// Like [`Spec::forcing`], for the changes that only its history shows to need a replacement.
    fn forcing_given_history(&self, _after: &Self::Spec) -> Vec<&'static str> {
        Vec::new()
    }

    fn new(spec: Self::Spec) -> Self {
        Self::declared(spec, Lifecycle::default(), Origin::default())
    }

    /// Like [`Spec::value`], but `lifecycle` is among the attributes.
    fn value(&self, path: &str) -> Option<Data> {
        match path.split_once('.') {
            Some((block, name)) if block == Lifecycle::BLOCK.name => self.lifecycle().value_at(name),
            None if path == Lifecycle::BLOCK.name => Some(Data::Object(Settings::of(self.lifecycle()).0)),
            _ => self.spec().value(path),
        }
    }

    fn settings(&self) -> Settings {
        Settings::of(self.spec()).with_block(Lifecycle::BLOCK.name, self.lifecycle())
    }
}

/// The accessors, which are the same for every kind.
macro_rules! accessors {
    () => {
        fn spec(&self) -> &Self::Spec {
            &self.spec
        }

        fn spec_mut(&mut self) -> &mut Self::Spec {
            &mut self.spec
        }

        fn lifecycle(&self) -> &Lifecycle {
            &self.lifecycle
        }

        fn origin(&self) -> &Origin {
            &self.origin
        }

        fn manager(&self) -> &Manager {
            &self.manager
        }

        fn set_manager(&mut self, manager: Manager) {
            self.manager = manager;
        }
    };
}

impl Resource for Cluster {
    type Spec = ClusterSpec;

    accessors!();

    fn declared(spec: ClusterSpec, lifecycle: Lifecycle, origin: Origin) -> Self {
        Self {
            spec,
            lifecycle,
            fleet: Fleet::default(),
            imported: ImportedCluster::default(),
            manager: Manager::Configuration,
            origin,
        }
    }

    fn recall_history(&mut self, recorded: &Self) {
        self.fleet.clone_from(&recorded.fleet);
        self.imported.clone_from(&recorded.imported);
    }

    /// A key that is not recorded may just never have been written down, unless the cloud said that there is none.
    fn forcing_given_history(&self, after: &ClusterSpec) -> Vec<&'static str> {
        let was_described = self.imported.other_settings.is_some();
        match (&self.spec.service, &after.service) {
            (Service::Google(old), Service::Google(new))
                if was_described && old.kms_key.is_none() && new.kms_key.is_some() =>
            {
                vec!["kms_key"]
            }
            _ => Vec::new(),
        }
    }
}

impl Resource for Topic {
    type Spec = TopicSpec;

    accessors!();

    fn declared(spec: TopicSpec, lifecycle: Lifecycle, origin: Origin) -> Self {
        Self {
            spec,
            lifecycle,
            layout: Layout::new(),
            id: None,
            retention_when_sized: None,
            predecessor: None,
            manager: Manager::Configuration,
            origin,
        }
    }

    fn recall_history(&mut self, recorded: &Self) {
        self.layout.clone_from(&recorded.layout);
        self.id.clone_from(&recorded.id);
        self.retention_when_sized = recorded.retention_when_sized;
        self.predecessor.clone_from(&recorded.predecessor);
    }
}

impl Resource for Esm {
    type Spec = EsmSpec;

    accessors!();

    fn declared(spec: EsmSpec, lifecycle: Lifecycle, origin: Origin) -> Self {
        Self { spec, lifecycle, other_settings: OtherSettings::new(), manager: Manager::Configuration, origin }
    }

    fn recall_history(&mut self, recorded: &Self) {
        self.other_settings.clone_from(&recorded.other_settings);
    }
}

/// Every attribute that a resource of this kind can have, whatever its service or source.
pub fn attributes_of(kind: Kind) -> Attributes {
    match kind {
        Kind::Cluster => ClusterSpec::all_attributes(),
        Kind::Topic => TopicSpec::all_attributes(),
        Kind::Esm => EsmSpec::all_attributes(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::attr::Attr;

    #[test]
    fn an_attr_is_in_a_table_and_a_fixed_attribute_has_an_attr() {
        let mut names = vec![Attr::Configuration.name()];
        for table in [Kind::Cluster, Kind::Topic, Kind::Esm].map(attributes_of) {
            for attribute in &table.0 {
                assert!(!attribute.is_fixed || Attr::named(attribute.name).is_some(), "{}", attribute.name);
                names.push(attribute.name);
                names.extend(table.inside(attribute.name).0.iter().map(|inner| inner.name));
            }
        }
        for attr in Attr::ALL {
            assert!(names.contains(&attr.name()), "{attr:?}");
        }
    }
}

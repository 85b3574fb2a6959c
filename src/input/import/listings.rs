//! What the files say, in terms that no longer depend on which tool wrote them.

use std::collections::{BTreeMap, BTreeSet};

use super::account_region::AccountRegion;
use super::request::TopicSource;
use crate::model::{Broker, BrokerId, ClusterSpec, EsmSpec, Locator, OtherSettings, Partition, Replicas};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::{counted, examples, quoted};
use crate::vocabulary::units::Bytes;

/// MSK moves these itself, and removes a broker that holds nothing else.
const MSK_CANARIES: [&str; 2] = ["__amazon_msk_canary", "__amazon_msk_canary_state"];

/// How the names of internal topics start.
pub const INTERNAL_PREFIX: &str = "__";

pub type Configs = BTreeMap<String, String>;

#[derive(Default)]
pub struct Listings {
    /// The file that is being read.
    pub file: String,
    pub clusters: Vec<ListedCluster>,
    /// Those of `clusters` that came in a list.
    pub clusters_in_lists: Vec<Locator>,
    /// The id of the zone that each of MSK's subnets is in.
    pub subnet_zones: Vec<(String, String)>,
    pub nodes: Vec<ListedNode>,
    pub racks: Racks,
    pub topics: Vec<ListedTopic>,
    pub layout_listings: Vec<LayoutListing>,
    pub sizes: Vec<ReplicaSize>,
    /// The bytes in each log directory of each broker.
    pub log_directories: LogDirectories,
    pub mappings: Vec<ListedMapping>,
    /// True if some file is a complete list of mappings, so that a recorded one can be missing from it.
    pub lists_mappings: bool,
    /// Where the mappings that came in a list are.
    pub mapping_places: BTreeSet<AccountRegion>,
    /// The files that are one page of several.
    pub paged_files: Vec<String>,
    /// The function of each mapping that was skipped in the current file.
    pub skipped_mappings: Vec<String>,
    pub notes: Vec<Diagnostic>,
}

pub struct ListedCluster {
    pub spec: ClusterSpec,
    pub brokers: Vec<Broker>,
    /// The number of brokers, which a file may give without listing them.
    pub count: Option<u32>,
    pub disk: Option<Bytes>,
    pub bootstrap_address: Option<String>,
    pub other_settings: OtherSettings,
}

/// The brokers that are up, each with its rack if it has one.
pub type Racks = BTreeMap<BrokerId, Option<String>>;

pub type LogDirectories = BTreeMap<BrokerId, BTreeMap<String, u64>>;

/// A file with the layouts of some topics, which may be all that the cluster has.
pub struct LayoutListing {
    pub file: String,
    pub topics: BTreeSet<String>,
    pub extent: Extent,
}

/// What a listing says about its own extent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    AllTopics,
    SomeTopics,
    Unstated,
}

/// One of MSK's brokers.
pub struct ListedNode {
    pub cluster: Option<Locator>,
    pub id: BrokerId,
    pub subnet: String,
    pub hosts: Vec<String>,
}

/// The size of one replica on disk. The order of the fields puts a partition's largest replica last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ReplicaSize {
    pub topic: String,
    pub partition: u32,
    pub bytes: u64,
}

/// The tool that described a topic. If two describe the same topic, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    /// It may list only some partitions.
    Reassignment,
    /// `aws kafka list-topics`.
    MskList,
    /// `aws kafka describe-topic`. Its configs include every default.
    MskDescription,
    Kcat,
    /// `kafka-topics.sh --describe`. Its configs include the defaults that are set on the brokers.
    Describe,
    /// Its configs are the topic's own.
    Gcloud,
    /// `kafka-configs.sh --describe`. It gives the topic's own configs, and nothing of its partitions.
    KafkaConfigs,
}

/// What the brokers give a topic that doesn't set a config.
pub enum BrokerDefault {
    Set(String),
    BuiltIn,
}

/// How much of a topic is in trouble.
#[derive(Clone, Copy, Default)]
pub struct Health {
    pub offline_partitions: u64,
    pub under_replicated_partitions: u64,
    pub moving_partitions: u64,
    /// From a tool that doesn't say which partitions they belong to.
    pub lagging_replicas: u64,
}

impl Health {
    pub fn count_partition(&mut self, has_leader: bool, is_in_sync: bool) {
        if !has_leader {
            self.offline_partitions += 1;
        } else if !is_in_sync {
            self.under_replicated_partitions += 1;
        }
    }
}

pub struct ListedTopic {
    pub tool: Tool,
    /// `None` from Kafka's own tools, which don't name the cluster.
    pub cluster: Option<Locator>,
    pub name: String,
    pub id: Option<String>,
    /// It came in a list of topics, so one that the list lacks may be gone.
    pub is_from_listing: bool,
    pub partitions: Option<u32>,
    /// The replication factor, from a tool that lists no replicas.
    pub factor: Option<u32>,
    pub configs: Option<Configs>,
    pub broker_defaults: BTreeMap<String, BrokerDefault>,
    pub replicas: BTreeMap<u32, Replicas>,
    pub health: Health,
}

pub struct ListedMapping {
    /// A Kafka source's cluster is left blank, and is filled in from `cluster` by the merge.
    pub spec: EsmSpec,
    pub cluster: Option<Locator>,
    pub other_settings: OtherSettings,
    /// Some versions of `aws` don't print the consumption mode.
    pub states_consumption_mode: bool,
    /// Lambda leaves encrypted filters out of a list.
    pub may_lack_filters: bool,
    /// Its last result, if that is a problem.
    pub problem: Option<String>,
}

impl Listings {
    pub fn of_file(name: &str) -> Self {
        Self { file: name.to_owned(), ..Self::default() }
    }

    /// Adds what one more file says.
    pub fn append(&mut self, mut file: Self) {
        file.drop_what_is_not_recorded();
        self.clusters.extend(file.clusters);
        self.clusters_in_lists.extend(file.clusters_in_lists);
        self.subnet_zones.extend(file.subnet_zones);
        self.nodes.extend(file.nodes);
        self.racks.extend(file.racks);
        self.topics.extend(file.topics);
        self.layout_listings.extend(file.layout_listings);
        self.sizes.extend(file.sizes);
        self.log_directories.extend(file.log_directories);
        self.mappings.extend(file.mappings);
        self.lists_mappings |= file.lists_mappings;
        self.mapping_places.extend(file.mapping_places);
        self.paged_files.extend(file.paged_files);
        self.notes.extend(file.notes);
    }

    /// For files that are all about a known cluster. The tools ran side by side, so one may have seen a topic come or
    /// go that another didn't, and only the word of `source` counts.
    pub fn keep_to_one_cluster(&mut self, source: Option<TopicSource>) {
        let source_of = |topic: &ListedTopic| match topic.cluster {
            Some(_) => Some(TopicSource::Cloud),
            None => Some(TopicSource::Kafka),
        };
        let listed = self.topics.iter().filter(|topic| topic.is_from_listing && source_of(topic) == source);
        let names: BTreeSet<String> = listed.map(|topic| topic.name.clone()).collect();
        // The clouds leave internal topics out.
        let exists = |it: &ListedTopic| names.contains(&it.name) || (it.has_internal_name() && it.is_from_listing);
        self.topics.retain(exists);
        self.sizes.retain(|size| names.contains(&size.topic) || size.topic.starts_with(INTERNAL_PREFIX));
        for topic in &mut self.topics {
            topic.cluster = None;
        }
        for node in &mut self.nodes {
            node.cluster = None;
        }
    }

    pub fn add_layout_listing(&mut self, topics: BTreeSet<String>, extent: Extent) {
        self.layout_listings.push(LayoutListing { file: self.file.clone(), topics, extent });
    }

    pub fn note(&mut self, message: &str, help: Option<&str>) {
        let note = Diagnostic::note(Code::ImportNote, format!("{} {message}", self.file));
        self.notes.push(note.help_if(help.map(str::to_owned)));
    }

    fn drop_what_is_not_recorded(&mut self) {
        let is_canary = |name: &str| MSK_CANARIES.contains(&name);
        let canaries: Vec<String> =
            self.topics.extract_if(.., |topic| is_canary(&topic.name)).map(|topic| topic.name).collect();
        self.sizes.retain(|size| !is_canary(&size.topic));
        self.note_skipped("topic", "that MSK keeps for itself", &canaries);

        let others = std::mem::take(&mut self.skipped_mappings);
        self.note_skipped("mapping", "of another source than Kafka or SQS, or being deleted", &others);
    }

    /// `why` continues the sentence "FILE has 2 topics ...".
    pub fn note_skipped(&mut self, noun: &str, why: &str, names: &[String]) {
        if !names.is_empty() {
            self.note(&format!("has {} {why}, passed over: {}", counted(names.len(), noun), examples(names, 3)), None);
        }
    }
}

impl ListedTopic {
    pub fn new(tool: Tool, name: &str) -> Self {
        Self {
            tool,
            cluster: None,
            name: name.to_owned(),
            id: None,
            is_from_listing: matches!(tool, Tool::Describe | Tool::Kcat),
            partitions: None,
            factor: None,
            configs: None,
            broker_defaults: BTreeMap::new(),
            replicas: BTreeMap::new(),
            health: Health::default(),
        }
    }

    pub fn has_internal_name(&self) -> bool {
        self.name.starts_with(INTERNAL_PREFIX)
    }

    /// The stated number of partitions, or else the fewest that the listed ones imply.
    pub fn least_partitions(&self) -> u32 {
        match (self.partitions, self.replicas.last_key_value()) {
            (Some(stated), _) => stated,
            (None, Some((last, _))) => last.saturating_add(1),
            (None, None) => 0,
        }
    }

    pub fn add_partition(&mut self, partition: u32, replicas: Replicas) -> Result<(), String> {
        let fault = match self.replicas.get(&partition) {
            Some(earlier) if *earlier != replicas => "twice",
            _ if replicas.is_empty() => "with no replicas",
            _ if replicas.len() > limits::REPLICATION_FACTOR as usize => "with more replicas than brokerplan plans",
            _ if Partition::repeats_a_broker(&replicas) => "with one broker twice",
            _ => {
                self.replicas.insert(partition, replicas);
                return Ok(());
            }
        };
        Err(format!("lists partition {partition} of {} {fault}", quoted(&self.name)))
    }

    /// Checks that every partition is listed, and no others.
    pub fn check_complete(&self) -> Result<(), String> {
        let listed = self.replicas.len();
        let stated = self.partitions.unwrap_or(0);
        let name = quoted(&self.name);
        match self.replicas.keys().next_back() {
            Some(&last) if last >= stated => Err(format!("lists partition {last} of {name}, which has {stated}")),
            _ if listed < stated as usize => {
                Err(format!("is cut short: it lists {listed} of the {stated} partitions of {name}"))
            }
            _ => Ok(()),
        }
    }
}

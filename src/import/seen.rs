//! What the files say, in terms that no longer depend on which tool wrote them.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Broker, BrokerId, ClusterSpec, EsmSpec, Locator, Partition, Replicas};
use crate::units::Bytes;
use crate::words::{counted, examples, quoted};

#[derive(Default)]
pub struct Seen {
    /// The file that is being read.
    pub file: String,
    pub clusters: Vec<SeenCluster>,
    pub nodes: Vec<SeenNode>,
    pub topics: Vec<SeenTopic>,
    /// The bytes of a replica, by topic and partition.
    pub sizes: Vec<(String, u32, u64)>,
    pub mappings: Vec<SeenMapping>,
    /// Some file is a list of mappings, and not just one.
    pub lists_mappings: bool,
    /// The functions of this file's mappings that are passed over.
    pub other_mappings: Vec<String>,
    pub notes: Vec<Diagnostic>,
}

pub struct SeenCluster {
    pub spec: ClusterSpec,
    pub brokers: Vec<Broker>,
    /// Where it is given without the brokers themselves.
    pub count: Option<u32>,
    pub disk: Option<Bytes>,
}

/// One of MSK's brokers.
pub struct SeenNode {
    pub cluster: Option<Locator>,
    pub id: BrokerId,
    pub subnet: String,
}

/// Where two files tell of one topic, the later of these has the last word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Witness {
    /// It may list only some partitions.
    Reassignment,
    Kcat,
    Describe,
    Gcloud,
}

pub struct SeenTopic {
    pub witness: Witness,
    /// Kafka's own tools don't say.
    pub cluster: Option<Locator>,
    pub name: String,
    pub partitions: Option<u32>,
    /// Where no replicas are listed to tell it from.
    pub factor: Option<u32>,
    pub configs: Option<BTreeMap<String, String>>,
    pub replicas: BTreeMap<u32, Replicas>,
}

pub struct SeenMapping {
    /// Its source has no cluster yet.
    pub spec: EsmSpec,
    pub cluster: Option<Locator>,
}

impl Seen {
    pub fn note(&mut self, message: &str, help: Option<&str>) {
        self.notes.push(
            Diagnostic::note(Code::ImportNote, format!("{} {message}", self.file)).help_if(help.map(str::to_owned)),
        );
    }

    /// Drops what Kafka keeps for itself, and says what was passed over.
    pub fn finish_file(&mut self) {
        let is_internal = |name: &str| name.starts_with("__");
        let internal: Vec<String> =
            self.topics.extract_if(.., |topic| is_internal(&topic.name)).map(|topic| topic.name).collect();
        self.sizes.retain(|(topic, ..)| !is_internal(topic));
        self.pass_over("topic", "that Kafka keeps for itself", &internal);
        let others = std::mem::take(&mut self.other_mappings);
        self.pass_over("mapping", "of another source than Kafka or SQS, or being deleted", &others);
    }

    /// `why` reads on from the noun.
    pub fn pass_over(&mut self, noun: &str, why: &str, names: &[String]) {
        if !names.is_empty() {
            self.note(&format!("has {} {why}, passed over: {}", counted(names.len(), noun), examples(names, 3)), None);
        }
    }
}

impl SeenTopic {
    pub fn new(witness: Witness, name: &str) -> Self {
        Self {
            witness,
            cluster: None,
            name: name.to_owned(),
            partitions: None,
            factor: None,
            configs: None,
            replicas: BTreeMap::new(),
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

    /// For a tool that lists every partition.
    pub fn check_whole(&self) -> Result<(), String> {
        let (listed, stated, name) = (self.replicas.len(), self.partitions.unwrap_or(0), quoted(&self.name));
        match self.replicas.keys().next_back() {
            Some(&last) if last >= stated => Err(format!("lists partition {last} of {name}, which has {stated}")),
            _ if listed < stated as usize => {
                Err(format!("is cut short: it lists {listed} of the {stated} partitions of {name}"))
            }
            _ => Ok(()),
        }
    }
}

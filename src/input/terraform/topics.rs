//! Topics, whichever provider has them.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::cluster_finder::{ClusterFinder, servers};
use super::hosted_topics;
use super::instance::{BySide, Side, Type};
use super::reader::Reader;
use super::references::Lookup;
use super::value::Value;
use crate::model::{Action, Data, GoogleName, Locator, TextMap, TopicSpec};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// The Kafka provider's replication factor for "whatever the brokers' default is".
const BROKERS_DEFAULT: i64 = -1;

/// The `default.replication.factor` of each cluster whose configuration the plan holds.
pub type DefaultFactors = BySide<HashMap<Address, u32>>;

pub fn topic(reader: &mut Reader, finder: &mut ClusterFinder, default_factors: &DefaultFactors) -> TopicSpec {
    let cluster = match reader.instance.kind {
        Type::GoogleTopic => named_cluster(reader, finder, google_locator(reader.values)),
        Type::MskTopic => named_cluster(reader, finder, reader.known("cluster").and_then(Locator::from_arn)),
        Type::ConfluentTopic => hosted_topics::confluent_cluster(reader, finder),
        Type::AivenTopic => hosted_topics::aiven_cluster(reader, finder),
        _ => cluster_of_provider(reader, finder),
    };
    let replication_factor = match reader.value("replication_factor").integer("") {
        // The default counts when a topic is created, and may have been another one then.
        Some(BROKERS_DEFAULT) if reader.instance.action == Some(Action::Create) => {
            default_factors[reader.side].get(&cluster).copied()
        }
        Some(BROKERS_DEFAULT) => None,
        _ => reader.count("replication_factor"),
    };
    let spec = TopicSpec {
        partitions: reader.count("partitions"),
        replication_factor,
        configs: configs(reader),
        ..TopicSpec::new(reader.required_text("name"), cluster)
    };
    reader.origin.provider.picks_brokers_at_random = reader.instance.kind == Type::KafkaTopic;
    finder.add_topic(reader.instance, reader.side, &spec.name, &spec.cluster);
    spec
}

/// `aws_msk_topic` takes them as JSON in a string.
fn configs(reader: &mut Reader) -> TextMap {
    if reader.instance.kind == Type::AivenTopic {
        return hosted_topics::aiven_configs(reader);
    }
    if reader.known("configs").is_some_and(|json| !json.parse().is_ok_and(|data: Data| data.is_object())) {
        let error = Diagnostic::error(Code::InvalidValue, "`configs` is not a JSON object");
        reader.report(reader.path("configs"), error.help("write it with `jsonencode({ … })`"));
    }
    // Confluent's provider computes the map where none is written.
    if reader.instance.kind == Type::ConfluentTopic && reader.is_left_out("configs") {
        return TextMap::default();
    }
    reader.value("configs").map("")
}

/// `cluster` is either the cluster's whole resource name, or only its id.
fn google_locator(values: &Value) -> Option<Locator> {
    let cluster = values.known("cluster")?;
    if let Some((name, _)) = GoogleName::parse(cluster) {
        return Some(Locator::Google(name));
    }
    Some(Locator::Google(GoogleName {
        project: values.known("project").map(str::to_owned),
        location: values.known("location")?.into(),
        name: cluster.into(),
    }))
}

/// `locator` is the topic's `cluster`, if that is known.
fn named_cluster(reader: &Reader, finder: &mut ClusterFinder, locator: Option<Locator>) -> Address {
    let path = reader.path("cluster");
    let by_value = locator.as_ref().and_then(|locator| finder.find(reader.side, locator));
    if let Some(cluster) = by_value.or_else(|| finder.referred_to(reader.side, &reader.follow(path), None)) {
        return cluster;
    }
    match locator {
        Some(locator) => finder.find_or_add(reader.side, &locator),
        None => finder.add_unknown(reader.instance.address.as_str()),
    }
}

/// A `kafka_topic` is wherever its provider's `bootstrap_servers` are.
fn cluster_of_provider(reader: &Reader, finder: &mut ClusterFinder) -> Address {
    let provider = reader.block().map_or("kafka", |block| &block.provider_config_key);
    let found = reader.references.follow_bootstrap_servers(provider).unwrap_or_default();
    if let Some(cluster) = finder.referred_to(reader.side, &found, None) {
        return cluster;
    }
    if let Some(cluster) = found.looked_up.iter().find_map(|read| cluster_in_data_source(reader.side, read, finder)) {
        return cluster;
    }
    let listed = servers_among(&found.constants);
    if listed.is_empty() {
        return finder.add_unknown(&format!("provider.{provider}"));
    }
    let locator = Locator::from_servers(&listed);
    finder.find_by_msk_brokers(reader.side, &locator).unwrap_or_else(|| finder.find_or_add(reader.side, &locator))
}

/// A data source of MSK's names its cluster. Any other may hold a secret, so it only finds a cluster that is known.
fn cluster_in_data_source(side: Side, read: &Lookup, finder: &mut ClusterFinder) -> Option<Address> {
    let values = read.source.values(side)?;
    let arn = ["arn", "cluster_arn"].into_iter().find_map(|path| Locator::from_arn(values.known(path)?));
    if let Some(locator) = arn {
        return Some(finder.find_or_add(side, &locator));
    }
    let lists = values.items(&read.path).iter().filter_map(|list| list.known(""));
    let locator = Locator::from_servers(&lists.flat_map(servers).collect());
    finder.find_by_msk_brokers(side, &locator).or_else(|| finder.find(side, &locator))
}

/// Each constant may be a list, or a string with commas.
fn servers_among(constants: &[&Data]) -> BTreeSet<String> {
    let items = constants.iter().flat_map(|&value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Data::as_str).flat_map(servers).filter(|server| server.contains(':')).collect()
}

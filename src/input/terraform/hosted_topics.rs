//! What is particular to `confluent_kafka_topic` and `aiven_kafka_topic`. Their clusters count as external.

use std::collections::BTreeMap;

use super::cluster_finder::ClusterFinder;
use super::instance::{Side, Type};
use super::reader::Reader;
use super::value::Value;
use crate::model::{Action, Text, TextMap};
use crate::vocabulary::address::Address;

pub fn confluent_cluster(reader: &Reader, finder: &mut ClusterFinder) -> Address {
    let path = reader.path("cluster");
    let clusters = reader.named_at(path, Type::ConfluentCluster);
    let server = clusters.iter().find_map(|cluster| cluster.values(reader.side)?.known("bootstrap_endpoint"));
    // A new cluster has no id yet, but its topics share its resource.
    let id = match (reader.values.known(path), &clusters[..]) {
        (Some(id), _) => format!("confluent.{id}"),
        (None, [only]) => only.address.to_string(),
        (None, _) => reader.instance.address.to_string(),
    };
    finder.add_hosted(&id, server)
}

pub fn aiven_cluster(reader: &Reader, finder: &mut ClusterFinder) -> Address {
    let Some((project, service)) = reader.values.known("project").zip(reader.values.known("service_name")) else {
        return finder.add_unknown(reader.instance.address.as_str());
    };
    let services = reader.named_at("service_name", Type::AivenCluster);
    let values =
        services.iter().filter_map(|it| it.values(reader.side)).find(|it| it.known("project") == Some(project));
    let server = values.and_then(|it| Some(format!("{}:{}", it.known("service_host")?, it.integer("service_port")?)));
    finder.add_hosted(&format!("aiven.{project}.{service}"), server.as_deref())
}

/// Under Kafka's names. Aiven resets nothing, so a config that is no longer written keeps its value.
pub fn aiven_configs(reader: &Reader) -> TextMap {
    if let Some(reason) = reader.value("configs").why_withheld("").filter(|_| !reader.is_left_out("configs")) {
        return TextMap::Withheld(reason);
    }
    let mut configs = BTreeMap::new();
    if reader.side == Side::After && reader.instance.action != Some(Action::Replace) {
        add_aiven_configs(&mut configs, reader, Side::Before);
    }
    add_aiven_configs(&mut configs, reader, reader.side);
    configs.into_iter().collect()
}

fn add_aiven_configs(configs: &mut BTreeMap<String, Text>, reader: &Reader, side: Side) {
    let blocks = reader.instance.values(side).map_or(&[][..], |values| values.items("config"));
    for (argument, value) in blocks.iter().flat_map(Value::fields) {
        let key = argument.replace('_', ".");
        let is_written = || !reader.expression(&format!("config.{argument}")).is_null();
        // The provider records an unset flag as false and an unset ratio as 0, and computes what is left out.
        let is_set = match value {
            Value::Bool(false) => configs.contains_key(&key),
            Value::Number(number) => number.as_f64() != Some(0.0) || is_written(),
            _ => !value.is_unknown("") || is_written(),
        };
        if let Some(text) = value.text("").filter(|_| is_set) {
            configs.insert(key, text);
        }
    }
}

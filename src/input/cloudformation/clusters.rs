//! `AWS::MSK::Cluster` and `AWS::MSK::ServerlessCluster`.

use std::collections::BTreeSet;

use super::neighbours::Neighbours;
use super::reader::Reader;
use super::schema::{CONFIGURATION, CONFIGURATION_ARN, REVISION};
use super::value::Value;
use crate::input::broker_settings::BrokerSettings;
use crate::knowledge::capacity::services::msk::ZONES;
use crate::model::{
    ClusterSpec, ConfigurationRevision, Data, Declared, External, Msk, Rebalance, Service, Text, Withheld,
};
use crate::vocabulary::dialect::cloudformation::Type;
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::units::{Bytes, Rate};

/// Among what is declared of a cluster: a fingerprint of its configuration's properties.
pub const SERVER_PROPERTIES: &str = "#ServerProperties";

/// `earlier_brokers` stand in for a number that isn't known. With none at all, the cluster counts as external.
pub fn cluster(reader: &mut Reader, neighbours: &Neighbours, earlier_brokers: Option<u32>) -> ClusterSpec {
    let name = reader.text("name").unwrap_or(Text::UNKNOWN);
    let is_serverless = reader.kind == Type::ServerlessCluster;
    let Some(brokers) = reader.count("brokers").or(earlier_brokers).filter(|_| !is_serverless) else {
        let external = External { serverless: is_serverless.then_some(true), ..External::default() };
        return ClusterSpec::new(name, Service::External(external));
    };
    let mut msk = Msk {
        arn: None,
        region: reader.scope.pseudo_parameter("AWS::Region").known().map(str::to_owned),
        instance_type: reader.text("instance_type").unwrap_or(Text::UNKNOWN),
        brokers,
        disk_per_broker: reader.count("disk_per_broker").map(Bytes::gib),
        provisioned_throughput: provisioned_throughput(reader),
        tiered_storage: reader.word("tiered_storage", &[("LOCAL", false), ("TIERED", true)]),
        kafka_version: reader.text("kafka_version"),
        zones: None,
        vpc: None,
        subnets: subnets(reader, brokers),
        security_groups: set(reader, "security_groups"),
    };
    let may_be_tiered =
        msk.kafka_version.as_ref().and_then(Text::known).is_none_or(|version| version.ends_with(".tiered"));
    if reader.value("tiered_storage").is_none() && !msk.is_express() && !may_be_tiered {
        msk.tiered_storage = Some(false);
    }
    let scram = reader.properties.get("ClientAuthentication.Sasl.Scram.Enabled");
    reader.origin.provider.takes_scram =
        reader.properties.get("ClientAuthentication").and(scram.map_or(Some(false), Value::is_true));
    // CloudFormation never reassigns partitions, so only Express moves any.
    let is_paused = reader.word("rebalance", &[("ACTIVE", false), ("PAUSED", true)]) == Some(true);
    let rebalance = if msk.is_express() && !is_paused { Rebalance::Auto } else { Rebalance::None };
    let topic_defaults =
        server_properties(reader, neighbours).map(|text| BrokerSettings::parse(&text).topic_defaults());
    ClusterSpec { rebalance, topic_defaults, ..ClusterSpec::new(name, Service::Msk(msk)) }
}

/// It takes effect only with `Enabled` beside it.
fn provisioned_throughput(reader: &mut Reader) -> Option<Rate> {
    let (block, _) = reader.path("provisioned_throughput").rsplit_once('.')?;
    if reader.properties.get(block)?.get("Enabled").and_then(Value::is_true) == Some(false) {
        return None;
    }
    reader.count("provisioned_throughput").map(|rate| Rate::mb(rate.into()))
}

fn set(reader: &mut Reader, setting: &'static str) -> Option<BTreeSet<Text>> {
    Some(reader.items(setting).iter().map(Value::to_text).collect::<BTreeSet<_>>()).filter(|set| !set.is_empty())
}

/// There is one subnet to a zone. Where the whole list isn't known, the brokers get the benefit of the doubt.
fn subnets(reader: &mut Reader, brokers: u32) -> Option<BTreeSet<Text>> {
    let Some(list) = reader.value("subnets").filter(|list| list.symbolic().is_some()).cloned() else {
        return set(reader, "subnets");
    };
    reader.origin.withheld.push(("subnets", Withheld::Unknown));
    let zones = ZONES.rev().find(|&zones| brokers.is_multiple_of(zones)).unwrap_or(*ZONES.end());
    Some((0..zones).map(|index| Value::symbol(format!("Select {index} {}", list.written())).to_text()).collect())
}

/// `None` unless the cluster follows the newest revision of a configuration in the templates.
fn server_properties(reader: &mut Reader, neighbours: &Neighbours) -> Option<String> {
    let configuration =
        neighbours.find(CONFIGURATION, &reader.properties.get(CONFIGURATION_ARN)?.written(), reader.scope)?;
    let properties = configuration.property("ServerProperties");
    let fingerprint = fingerprint(&properties.written());
    reader.locate_elsewhere("topic_defaults", &properties);
    reader.declared.insert(SERVER_PROPERTIES.to_owned(), fingerprint.as_str().into());

    let id = configuration.scope.address(&configuration.resource.id);
    if reader.properties.get(REVISION)?.written() != Value::symbol(format!("{id}.LatestRevision.Revision")).written() {
        return None;
    }
    reader.declared.insert(REVISION.to_owned(), Value::symbol(format!("revision {fingerprint} of {id}")).to_data());
    if properties.has_symbol() {
        reader.origin.withheld.push(("topic_defaults", Withheld::Unknown));
    }
    // A line with a symbol in it says nothing.
    let text = properties.written();
    Some(text.lines().filter(|line| !Text::shows_symbol(line)).collect::<Vec<_>>().join("\n"))
}

/// From what is declared, which the state has too.
pub fn configuration_revision(declared: &Declared) -> Option<ConfigurationRevision> {
    let text = |path| declared.get(path).and_then(Data::as_str).map(Text::from);
    Some(ConfigurationRevision { arn: text(CONFIGURATION_ARN)?, revision: text(REVISION).unwrap_or(Text::UNKNOWN) })
}

//! `google_managed_kafka_topic`, `aws_msk_topic` and `kafka_topic`.

use std::collections::BTreeSet;

use super::configuration::Configuration;
use super::homes::{Homes, servers};
use super::instance::Type;
use super::references::References;
use super::subject::Subject;
use crate::address::Address;
use crate::model::{Data, GoogleName, Locator, TopicSpec};

pub fn topic<'a>(
    subject: &mut Subject<'_, 'a>,
    homes: &mut Homes,
    providers: (&'a Configuration, &References<'a>),
) -> TopicSpec {
    let (values, kind) = (subject.values, subject.instance.kind);
    let (name, partitions, configs, cluster) = match kind {
        Type::GoogleTopic => (
            "topic_id",
            "partition_count",
            "configs",
            named_cluster(subject, homes, "cluster", google_locator(subject)),
        ),
        Type::MskTopic => (
            "name",
            "partition_count",
            "configs",
            named_cluster(subject, homes, "cluster_arn", values.known("cluster_arn").and_then(Locator::from_arn)),
        ),
        _ => ("name", "partitions", "config", providers_cluster(subject, homes, providers)),
    };
    // The Kafka provider takes −1 for the brokers' own default.
    let is_left_to_brokers = values.integer("replication_factor") == Some(-1);
    let spec = TopicSpec {
        partitions: subject.count("partitions", partitions),
        replication_factor: subject.count("replication_factor", "replication_factor").filter(|_| !is_left_to_brokers),
        configs: values.map(configs),
        ..TopicSpec::new(values.name(name), cluster)
    };
    homes.add_topic(subject.instance, subject.side, &spec.name, &spec.cluster);
    spec
}

fn google_locator(subject: &Subject) -> Option<Locator> {
    let (values, cluster) = (subject.values, subject.values.known("cluster")?);
    let by_parts = || {
        Some(GoogleName {
            project: values.known("project").map(str::to_owned),
            location: values.known("location")?.to_owned(),
            name: cluster.to_owned(),
        })
    };
    GoogleName::parse(cluster).map(|(name, _)| name).or_else(by_parts).map(Locator::Google)
}

fn named_cluster(subject: &Subject, homes: &mut Homes, path: &str, locator: Option<Locator>) -> Address {
    let known = locator.as_ref().and_then(|locator| homes.find(subject.side, locator));
    match (known.or_else(|| homes.referred(subject.side, &subject.follow(path), None)), locator) {
        (Some(cluster), _) => cluster,
        (None, Some(locator)) => homes.find_or_add(subject.side, &locator),
        (None, None) => homes.unknown(subject.instance.address.as_str()),
    }
}

/// A `kafka_topic` is wherever its provider's `bootstrap_servers` are.
fn providers_cluster<'a>(
    subject: &Subject<'_, 'a>,
    homes: &mut Homes,
    (configuration, references): (&'a Configuration, &References<'a>),
) -> Address {
    let key = subject.block().map_or("kafka", |block| &block.provider_config_key);
    let provider = configuration.provider_config.get(key);
    let found = provider.and_then(|provider| {
        Some(references.follow(&references.place(&provider.module_address)?, &provider.expressions.bootstrap_servers))
    });
    let found = found.unwrap_or_default();
    let lists =
        found.constants.iter().flat_map(|&value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let listed: BTreeSet<String> =
        lists.filter_map(Data::as_str).flat_map(servers).filter(|server| server.contains(':')).collect();
    match homes.referred(subject.side, &found, None) {
        Some(cluster) => cluster,
        None if listed.is_empty() => homes.unknown(&format!("provider.{key}")),
        None => homes.find_or_add(subject.side, &Locator::from_servers(&listed)),
    }
}

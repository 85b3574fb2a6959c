//! From format 1 to today's model.
//!
//! Format 1 wrote a withheld value as its placeholder, in an ordinary string. No name or id can be spelled like one.
//! Labels, configs and filters can, but only Terraform withholds them, so in a block of ours they are the user's text.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cluster, Esm, Fleet, Lifecycle, Partition, Service, State, Topic, Traffic};
use crate::model::{self, Estate, Filter, Function, GoogleName, Kind, Manager, Origin, Text, TextMap};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::FindingName;
use crate::vocabulary::keyword::Keyword;

impl State {
    /// The error says what is wrong, and with which resource.
    pub fn migrate(self) -> Result<Estate, String> {
        let mut estate = Estate { outputs: self.outputs, ..Estate::default() };
        for (address, record) in self.clusters {
            let migrated = cluster(record, Author::of(&address)).map_err(|fault| format!("{address} {fault}"))?;
            estate.clusters.insert(address, migrated);
        }
        for (address, record) in self.topics {
            let migrated = topic(record, Author::of(&address));
            estate.topics.insert(address, migrated);
        }
        for (address, record) in self.esms {
            let migrated = esm(record, Author::of(&address)).map_err(|fault| format!("{address} {fault}"))?;
            estate.esms.insert(address, migrated);
        }
        for (address, manager) in estate.managers_mut() {
            *manager = implied_manager(address);
        }
        Ok(estate)
    }
}

/// Formats 1 and 2 leave it to an address to say whether a resource is the configuration's or Terraform's.
pub fn implied_manager(address: &Address) -> Manager {
    match Kind::parse(address.block_type()) {
        Some(_) => Manager::Configuration,
        None => Manager::default_root(),
    }
}

#[derive(Clone, Copy)]
enum Author {
    User,
    Terraform,
}

impl Author {
    fn of(address: &Address) -> Self {
        if implied_manager(address).deploys_by_itself() { Self::Terraform } else { Self::User }
    }

    fn free_text(self, written: String) -> Text {
        match self {
            Self::User => Text::Known(written),
            Self::Terraform => name(written),
        }
    }

    fn map(self, written: BTreeMap<String, String>) -> TextMap {
        match written.keys().next().map(|key| self.free_text(key.clone())) {
            Some(Text::Withheld(reason)) => TextMap::Withheld(reason),
            _ => written.into_iter().map(|(key, value)| (key, self.free_text(value))).collect(),
        }
    }
}

fn name(written: String) -> Text {
    Text::from_placeholder(&written).unwrap_or(Text::Known(written))
}

fn names(written: BTreeSet<String>) -> BTreeSet<Text> {
    written.into_iter().map(name).collect()
}

fn cluster(record: Cluster, author: Author) -> Result<model::Cluster, &'static str> {
    let settings = record.settings;
    let fleet = match &settings.service {
        Service::SelfManaged(own) => model::Fleet::declared(&own.brokers),
        Service::Google(_) | Service::Msk(_) | Service::External(_) => fleet(record.fleet),
    };
    let spec = model::ClusterSpec {
        name: name(settings.name),
        service: service(settings.service, author)?,
        rebalance: settings.rebalance,
        balance_by: settings.balance_by,
        rebalance_tolerance: settings.rebalance_tolerance,
        throttle: None,
        topic_defaults: None,
        owner: None,
    };
    Ok(model::Cluster {
        spec,
        lifecycle: lifecycle(record.lifecycle),
        fleet,
        imported: model::ImportedCluster::default(),
        manager: Manager::default(),
        origin: Origin::default(),
    })
}

fn service(record: Service, author: Author) -> Result<model::Service, &'static str> {
    Ok(match record {
        Service::Google(google) => model::Service::Google(model::Google {
            project: google.project,
            location: name(google.location),
            vcpu: google.vcpu,
            memory: google.memory,
            disk_per_broker: google.disk_per_broker,
            allow_broker_downscale: google.allow_broker_downscale,
            zones: google.zones,
            subnets: google.subnets.map(names),
            kms_key: google.kms_key.map(name),
            labels: author.map(google.labels),
        }),
        Service::Msk(msk) => model::Service::Msk(model::Msk {
            arn: msk.arn,
            region: msk.region,
            instance_type: name(msk.instance_type),
            brokers: msk.brokers,
            disk_per_broker: msk.disk_per_broker,
            provisioned_throughput: None,
            tiered_storage: None,
            kafka_version: msk.kafka_version.map(name),
            zones: msk.zones,
            vpc: msk.vpc,
            subnets: msk.subnets.map(names),
            security_groups: msk.security_groups.map(names),
        }),
        Service::SelfManaged(own) => model::Service::SelfManaged(model::SelfManaged {
            bootstrap_servers: own.bootstrap_servers,
            brokers: own.brokers,
            disk_per_broker: None,
            throughput_per_broker: None,
            vpc: own.vpc,
        }),
        Service::External(external) => model::Service::External(model::External {
            arn: external.arn,
            resource_name: external.resource_name.as_deref().map(google_name).transpose()?,
            bootstrap_servers: external.bootstrap_servers,
            vpc: external.vpc,
            serverless: None,
        }),
    })
}

fn google_name(written: &str) -> Result<GoogleName, &'static str> {
    let (parsed, _) = GoogleName::parse(written).ok_or("has a resource_name that is not a Google cluster's")?;
    Ok(GoogleName {
        project: parsed.project,
        location: name(parsed.location.to_string()),
        name: name(parsed.name.to_string()),
    })
}

fn fleet(record: Fleet) -> model::Fleet {
    let brokers = record.brokers.into_iter();
    model::Fleet {
        count_estimated: record.count_estimated,
        disk: record.disk,
        brokers: brokers.map(|it| model::Broker { id: it.id, zone: it.zone, estimated: it.estimated }).collect(),
    }
}

fn lifecycle(record: Lifecycle) -> model::Lifecycle {
    let allow = record.allow.into_iter().map(FindingName::Code).collect();
    model::Lifecycle { prevent_destroy: record.prevent_destroy, allow }
}

fn topic(record: Topic, author: Author) -> model::Topic {
    let settings = record.settings;
    let spec = model::TopicSpec {
        name: name(settings.name),
        cluster: settings.cluster,
        partitions: settings.partitions,
        replication_factor: settings.replication_factor,
        configs: author.map(settings.configs),
        assignment: settings.assignment,
        traffic: settings.traffic.map(traffic),
        owner: None,
        role: None,
    };
    let layout = record.layout.into_iter().map(partition).collect();
    model::Topic {
        spec,
        lifecycle: lifecycle(record.lifecycle),
        layout,
        id: None,
        retention_when_sized: None,
        predecessor: None,
        manager: Manager::default(),
        origin: Origin::default(),
    }
}

fn partition(record: Partition) -> model::Partition {
    model::Partition { replicas: record.replicas, known: record.known, bytes: record.bytes }
}

fn traffic(record: Traffic) -> model::Traffic {
    model::Traffic {
        produce: record.produce,
        consume: record.consume,
        record_size: record.record_size,
        hot_partitions: record.hot_partitions,
        source: model::TrafficSource::default(),
    }
}

fn esm(record: Esm, author: Author) -> Result<model::Esm, &'static str> {
    let settings = record.settings;
    let source = match (settings.cluster, settings.topic, settings.queue) {
        (Some(cluster), Some(topic), None) => model::Source::Kafka(model::KafkaSource { cluster, topic: name(topic) }),
        (None, None, Some(queue)) => model::Source::Queue(model::QueueSource { queue: name(queue) }),
        _ => return Err("must have either a queue, or a cluster and a topic"),
    };
    let source_access = settings.source_access.into_iter();
    let spec = model::EsmSpec {
        uuid: settings.uuid,
        function: Function(name(settings.function)),
        source,
        enabled: settings.enabled,
        starting_position: settings.starting_position,
        starting_timestamp: settings.starting_timestamp,
        consumer_group: settings.consumer_group.map(name),
        consumption_mode: settings.consumption_mode,
        batch_size: settings.batch_size,
        batching_window: settings.batching_window,
        filters: Filter::sorted(settings.filters.into_iter().map(|pattern| Filter::new(author.free_text(pattern)))),
        on_failure: settings.on_failure.map(name),
        max_retries: settings.max_retries,
        max_record_age: settings.max_record_age,
        bisect_on_error: settings.bisect_on_error,
        report_batch_item_failures: settings.report_batch_item_failures,
        maximum_concurrency: settings.maximum_concurrency,
        vpc: settings.vpc,
        source_access: source_access
            .map(|it| model::SourceAccess { kind: name(it.kind), uri: Some(name(it.uri)) })
            .collect(),
        schema_registry: settings.schema_registry.map(|registry| model::SchemaRegistry {
            uri: name(registry.uri),
            format: registry.format,
            validate: registry.validate,
            access: None,
        }),
        provisioned: settings.provisioned.map(|pollers| model::Provisioned {
            min_pollers: pollers.min_pollers,
            max_pollers: pollers.max_pollers,
            group: pollers.group.map(name),
        }),
        duration: settings.duration,
        reserved_concurrency: settings.reserved_concurrency,
        function_timeout: None,
        visibility_timeout: None,
        message_retention: None,
        traffic: settings.traffic.map(traffic),
        owner: None,
    };
    Ok(model::Esm {
        spec,
        lifecycle: lifecycle(record.lifecycle),
        other_settings: BTreeMap::new(),
        manager: Manager::default(),
        origin: Origin::default(),
    })
}

//! What a mapping reads.

use super::cluster_finder::ClusterFinder;
use super::neighbours::Neighbours;
use super::reader::Reader;
use super::schema::{QUEUE, SERVERS, SOURCE_ARN};
use super::topics::check_cluster_arn;
use super::value::Value;
use crate::knowledge::capacity::services::lambda;
use crate::model::{Arn, KafkaSource, QueueSource, Source, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, examples, quoted};

/// Only mappings of streams and of message brokers have these.
const OF_OTHER_SOURCES: [&str; 4] =
    ["ParallelizationFactor", "TumblingWindowInSeconds", "Queues", "DocumentDBEventSourceConfig"];
const OF_MSK: &str = "AmazonManagedKafkaEventSourceConfig";
const OF_SELF_MANAGED: &str = "SelfManagedKafkaEventSourceConfig";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Service {
    Msk,
    SelfManaged,
    Sqs,
}

/// `None` for a mapping of any other source.
pub fn source(reader: &mut Reader, finder: &mut ClusterFinder, neighbours: &Neighbours) -> Option<Source> {
    let service = service(reader, finder, neighbours)?;
    check_no_foreign_properties(reader, service);
    let stack = reader.scope.frame.stack;
    let cluster = match service {
        Service::Sqs => return Some(Source::Queue(QueueSource { queue: source_arn(reader, Attr::Queue).to_text() })),
        Service::Msk => {
            let arn = source_arn(reader, Attr::Cluster);
            check_cluster_arn(reader, &arn);
            finder.by_arn(&arn, stack)
        }
        Service::SelfManaged => finder.by_servers(&servers(reader), stack),
    };
    Some(Source::Kafka(KafkaSource { cluster, topic: topic(reader) }))
}

fn service(reader: &Reader, finder: &ClusterFinder, neighbours: &Neighbours) -> Option<Service> {
    let has = |path| reader.properties.get(path).is_some();
    match reader.resource.event.as_deref() {
        Some("MSK") => return Some(Service::Msk),
        Some("SelfManagedKafka") => return Some(Service::SelfManaged),
        Some("SQS") => return Some(Service::Sqs),
        Some(_) => return None,
        None if reader.properties.symbolic().is_some() => return None,
        None => {}
    }
    let Some(arn) = reader.properties.get(SOURCE_ARN) else {
        return Some(if has("SelfManagedEventSource") { Service::SelfManaged } else { Service::Msk });
    };
    let written = arn.written();
    match Arn::parse(&written).map(|arn| arn.service) {
        Some("kafka") => Some(Service::Msk),
        Some("sqs") => Some(Service::Sqs),
        Some("kinesis" | "dynamodb" | "mq" | "rds") => None,
        _ if neighbours.find(QUEUE, &written, reader.scope).is_some() => Some(Service::Sqs),
        _ if finder.is_own(arn) || has("Topics") => Some(Service::Msk),
        // Of Lambda's sources, only a queue has none of these.
        _ if ["StartingPosition", "Queues", "DocumentDBEventSourceConfig"].into_iter().any(has) => None,
        _ => Some(Service::Sqs),
    }
}

fn check_no_foreign_properties(reader: &mut Reader, service: Service) {
    let (source, also): (_, &[&str]) = match service {
        Service::Msk => ("an MSK cluster", &[OF_SELF_MANAGED, "SelfManagedEventSource"]),
        Service::SelfManaged => ("a self-managed cluster", &[OF_MSK]),
        Service::Sqs => ("an SQS queue", &["Topics", "SelfManagedEventSource"]),
    };
    for path in OF_OTHER_SOURCES.iter().chain(also) {
        if reader.properties.get(path).is_some_and(|value| value.symbolic().is_none()) {
            let error = Diagnostic::error(Code::InvalidValue, format!("Lambda refuses `{path}` with {source}"));
            reader.report(path, error.help("remove it"));
        }
    }
}

fn source_arn(reader: &mut Reader, setting: Attr) -> Value {
    let Some(arn) = reader.properties.get(SOURCE_ARN).cloned() else {
        reader.report(SOURCE_ARN, Diagnostic::error(Code::MissingAttribute, message!("{} is required", setting)));
        return Value::symbol(&reader.address);
    };
    if arn.symbolic().is_some_and(|symbol| symbol.ends_with(".QueueUrl}")) {
        let error = Diagnostic::error(Code::InvalidValue, "Lambda takes a queue's ARN, and this is its URL");
        reader.report(SOURCE_ARN, error.help("write `!GetAtt ID.Arn` in place of `!Ref ID`"));
    }
    arn
}

fn servers(reader: &mut Reader) -> Vec<Value> {
    let servers = reader.items(SERVERS);
    if servers.is_empty() {
        reader.report(SERVERS, Diagnostic::error(Code::MissingAttribute, "`KafkaBootstrapServers` is required"));
        return vec![Value::symbol(&reader.address)];
    }
    for (message, help) in lambda::faults_of_servers(&servers.iter().filter_map(Value::known).collect::<Vec<_>>()) {
        reader.report(SERVERS, Diagnostic::error(Code::InvalidValue, message).help(help));
    }
    servers
}

fn topic(reader: &mut Reader) -> Text {
    let topics = reader.items("topic");
    if topics.is_empty() {
        let error = Diagnostic::error(Code::MissingAttribute, "a mapping of Kafka needs `Topics`");
        reader.report("Topics", error.help("list the one topic that it reads"));
    } else if topics.iter().filter(|topic| topic.known().is_some()).count() > 1 {
        let names = examples(topics.iter().map(|topic| quoted(&topic.written())), 5);
        let message = format!("it has {}, and Lambda takes exactly one: {names}", counted(topics.len(), "topic"));
        let help = "make one mapping for each topic; the rest of this plan counts only the first";
        reader.report("Topics", Diagnostic::error(Code::InvalidValue, message).help(help));
    }
    topics.first().map_or(Text::UNKNOWN, Value::to_text)
}

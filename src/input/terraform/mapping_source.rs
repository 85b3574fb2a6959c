//! What an `aws_lambda_event_source_mapping` reads.

use super::cluster_finder::{ClusterFinder, as_listed, servers};
use super::instance::{Side, Type};
use super::reader::Reader;
use super::value::Value;
use crate::knowledge::capacity::services::lambda;
use crate::model::{Action, Arn, KafkaSource, Kind, Locator, QueueSource, Source, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, examples, quoted};

const ARN: &str = "event_source_arn";
const ENDPOINTS: &str = "self_managed_event_source.endpoints";
const SERVERS: &str = "KAFKA_BOOTSTRAP_SERVERS";

/// Only mappings of streams and of message brokers have these.
const OF_OTHER_SOURCES: [&str; 4] =
    ["parallelization_factor", "tumbling_window_in_seconds", "queues", "document_db_event_source_config"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum SourceKind {
    Kafka,
    Sqs,
}

/// `None` for a mapping of any other source.
pub fn source(reader: &mut Reader, finder: &mut ClusterFinder) -> Option<Source> {
    let service = service(reader)?;
    check_no_foreign_arguments(reader, service);
    if service == SourceKind::Sqs {
        return Some(Source::Queue(QueueSource { queue: reader.required_text("queue") }));
    }
    check_endpoints(reader);
    let topic = topic(reader);
    Some(Source::Kafka(KafkaSource { cluster: cluster(reader, finder, &topic), topic }))
}

fn service(reader: &Reader) -> Option<SourceKind> {
    let is_set = |path| !reader.values.at(path).is_unset();
    match reader.values.known(ARN).and_then(Arn::parse).map(|arn| arn.service) {
        Some("kafka") => return Some(SourceKind::Kafka),
        Some("sqs") => return Some(SourceKind::Sqs),
        Some(_) => return None,
        None if is_set("topics") || is_set("self_managed_event_source") => return Some(SourceKind::Kafka),
        None => {}
    }
    // Where references lead to one kind of source alone, they tell even a mapping that is written wrongly.
    let found = reader.follow(ARN);
    let is_only = |is_kind: fn(Type) -> bool| {
        let mut types = found.mentions.iter().map(|mention| Type::named(mention.resource_type));
        !found.is_partial && !found.mentions.is_empty() && types.all(|it| it.is_some_and(is_kind))
    };
    if is_only(|it| it.planned_as() == Some(Kind::Cluster)) {
        return Some(SourceKind::Kafka);
    }
    // Of Lambda's sources, only a queue has none of these.
    let is_like_a_queue = !["starting_position", "queues", "document_db_event_source_config"].into_iter().any(is_set);
    (is_set(ARN) && (is_like_a_queue || is_only(|it| it == Type::Queue))).then_some(SourceKind::Sqs)
}

fn check_no_foreign_arguments(reader: &mut Reader, service: SourceKind) {
    let (source, also) = match service {
        SourceKind::Kafka => ("a Kafka source", None),
        SourceKind::Sqs => ("an SQS queue", Some("topics")),
    };
    for path in OF_OTHER_SOURCES.into_iter().chain(also) {
        if is_sent(reader, path) {
            let message = format!("Lambda refuses `{path}` with {source}");
            reader.report(path, Diagnostic::error(Code::InvalidValue, message).help("remove it"));
        }
    }
}

/// The provider records an unset number as 0, and sends only what is new or changed.
fn is_sent(reader: &Reader, path: &str) -> bool {
    let value = reader.values.at(path);
    let earlier = reader.instance.values(Side::Before).map(|values| values.at(path));
    let is_new = reader.instance.action == Some(Action::Replace) || earlier != Some(value);
    is_new && value.is_given() && value.integer("") != Some(0)
}

fn check_endpoints(reader: &mut Reader) {
    let endpoints = reader.values.at(ENDPOINTS);
    if let Some((key, _)) = endpoints.fields().find(|(key, value)| *key != SERVERS && **value != Value::Null) {
        let message = format!("Lambda has no endpoint called {}", quoted(key));
        reader.report(ENDPOINTS, Diagnostic::error(Code::InvalidValue, message).help(format!("use {SERVERS}")));
    }
    let listed = endpoints.known(SERVERS).into_iter().flat_map(as_listed);
    for (message, help) in lambda::faults_of_servers(&listed.collect::<Vec<_>>()) {
        reader.report(ENDPOINTS, Diagnostic::error(Code::InvalidValue, message).help(help));
    }
}

fn topic(reader: &mut Reader) -> Text {
    let path = reader.path("topic");
    let topics = reader.values.texts(path, "");
    if topics.is_empty() {
        let error = Diagnostic::error(Code::MissingAttribute, "a mapping of Kafka needs `topics`");
        reader.report(path, error.help("list the one topic that it reads"));
        reader.note_followed("topic");
    } else if topics.len() > 1 {
        let names = examples(topics.iter().map(|topic| quoted(&topic.to_string())), 5);
        let message = format!("it has {}, and Lambda takes exactly one: {names}", counted(topics.len(), "topic"));
        let help = "make one mapping for each topic, with `for_each`; the rest of this plan counts only the first";
        reader.report(path, Diagnostic::error(Code::InvalidValue, message).help(help));
    }
    match topics.into_iter().next() {
        Some(written) if written != Text::UNKNOWN => written,
        _ => {
            Type::TOPICS.into_iter().find_map(|kind| reader.referent(path, kind)?.text("name")).unwrap_or(Text::UNKNOWN)
        }
    }
}

fn cluster(reader: &Reader, finder: &mut ClusterFinder, topic: &Text) -> Address {
    let side = reader.side;
    let by_arn = reader.values.known(ARN).and_then(Locator::from_arn);
    let listed = reader.values.at(ENDPOINTS).known(SERVERS);
    let locator = by_arn.or(listed.map(|list| Locator::from_servers(&servers(list))));
    let needs_references = match &locator {
        None => true,
        // Servers may be another name for a cluster that Terraform has.
        Some(servers @ Locator::Servers(_)) => !finder.is_in_terraform(side, servers),
        Some(Locator::Google(_) | Locator::Msk { .. }) => false,
    };
    if needs_references {
        for path in [ARN, ENDPOINTS, "topics"] {
            if let Some(cluster) = finder.referred_to(side, &reader.follow(path), topic.known()) {
                return cluster;
            }
        }
    }
    match locator {
        Some(locator) => finder.find_hosted(&locator).unwrap_or_else(|| finder.find_or_add(side, &locator)),
        None => finder.add_unknown(reader.instance.address.as_str()),
    }
}

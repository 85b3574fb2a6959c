//! What SAM's transform makes of a function: a plain function, and a mapping for each event that polls.

use std::rc::Rc;

use super::resource::Resource;
use super::schema::{FUNCTION, MAPPING};
use super::tree::{Entry, Node};
use crate::vocabulary::phrases::quoted;

pub const SERVERLESS_FUNCTION: &str = "AWS::Serverless::Function";
pub const ALIAS_PROPERTY: &str = "AutoPublishAlias";

/// The events that become mappings. Only the first three are planned.
const POLLED: [&str; 7] = ["MSK", "SelfManagedKafka", "SQS", "Kinesis", "DynamoDB", "MQ", "DocumentDB"];
const PUSHED: [&str; 12] = [
    "AlexaSkill",
    "Api",
    "CloudWatchEvent",
    "CloudWatchLogs",
    "Cognito",
    "EventBridgeRule",
    "HttpApi",
    "IoTRule",
    "S3",
    "Schedule",
    "ScheduleV2",
    "SNS",
];
/// The properties of an event that SAM puts in the block for its kind of Kafka.
const OF_KAFKA: [&str; 3] = ["ConsumerGroupId", "SchemaRegistryConfig", "ConsumptionMode"];

/// The function, with what it takes from `globals`, and then its mappings.
pub fn expand(function: &Resource, globals: Option<&Node>) -> Vec<Resource> {
    let ignored = function.attributes.get("IgnoreGlobals");
    let is_ignored = |key: &str| {
        ignored.is_some_and(|it| it.text() == Some("*") || it.items().iter().any(|item| item.text() == Some(key)))
    };
    let inherited = globals.map_or(&[][..], Node::entries).iter().filter(|entry| !is_ignored(&entry.key));
    let properties =
        Node::of_entries(function.properties.entries().iter().chain(inherited).cloned().collect(), &function.at);
    let target = match properties.get(ALIAS_PROPERTY) {
        Some(_) => format!("{}.Alias", function.id),
        None => function.id.to_string(),
    };
    let events = function.properties.get("Events").map_or(&[][..], Node::entries);
    let mappings = events.iter().filter_map(|event| mapping(function, event, &target));
    [Resource { kind: FUNCTION.into(), properties, ..function.clone() }].into_iter().chain(mappings).collect()
}

fn mapping(function: &Resource, event: &Entry, target: &str) -> Option<Resource> {
    let kind = Some(event.value.text_at(&["Type"]).unwrap_or_default()).filter(|kind| !PUSHED.contains(kind))?;
    let mut entries = vec![Entry::new("FunctionName", Node::of_text(target, &event.at).under("Ref"))];
    let mut of_kafka = Vec::new();
    for entry in event.value.get("Properties").map_or(&[][..], Node::entries) {
        let value = entry.value.clone();
        match &*entry.key {
            "Stream" | "Queue" | "Broker" | "Cluster" => entries.push(Entry::new("EventSourceArn", value)),
            "KafkaBootstrapServers" => {
                entries.push(Entry::new("SelfManagedEventSource", value.under(&entry.key).under("Endpoints")));
            }
            // It goes into the function's role.
            "SecretsManagerKmsKeyId" => {}
            key if OF_KAFKA.contains(&key) => of_kafka.push(entry.clone()),
            _ => entries.push(entry.clone()),
        }
    }
    if let Some(at) = of_kafka.first().map(|entry| entry.at.clone()) {
        let block =
            if kind == "MSK" { "AmazonManagedKafkaEventSourceConfig" } else { "SelfManagedKafkaEventSourceConfig" };
        entries.push(Entry::new(block, Node::of_entries(of_kafka, &at)));
    }
    Some(Resource {
        id: Rc::from(format!("{}{}", function.id, event.key)),
        at: event.at.clone(),
        // An event of an unknown type may be a mapping too, so it is named among what isn't read.
        kind: if POLLED.contains(&kind) { MAPPING.into() } else { format!("SAM's event {}", quoted(kind)).into() },
        event: Some(kind.into()),
        properties: Node::of_entries(entries, &event.at),
        attributes: function.attributes.clone(),
    })
}

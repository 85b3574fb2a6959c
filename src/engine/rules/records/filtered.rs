//! Whether a record passes its mapping's filters. What passes none is dropped, and never read again.

use serde_json::Map;

use crate::engine::rules::edits;
use crate::engine::rules::resource::EsmRef;
use crate::engine::rules::review::Review;
use crate::model::{Data, Filter, Source};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::quoted;

const EITHER: &str = "$or";

/// What Lambda matches a pattern against.
struct Event {
    noun: &'static str,
    /// The key that the record's own data is under.
    data: &'static str,
    metadata: &'static [&'static str],
}

const KAFKA: Event = Event {
    noun: "a Kafka record",
    data: "value",
    metadata: &[
        "topic",
        "partition",
        "offset",
        "timestamp",
        "timestampType",
        "key",
        "headers",
        "keySchemaMetadata",
        "valueSchemaMetadata",
        "eventSource",
        "eventSourceArn",
        "eventSourceKey",
        "bootstrapServers",
    ],
};
const SQS: Event = Event {
    noun: "an SQS message",
    data: "body",
    metadata: &[
        "messageId",
        "receiptHandle",
        "attributes",
        "messageAttributes",
        "md5OfBody",
        "md5OfMessageAttributes",
        "eventSource",
        "eventSourceARN",
        "awsRegion",
    ],
};

pub fn check(review: &mut Review, esm: EsmRef) {
    let filters = &esm.spec.filters;
    if filters.is_empty() {
        return;
    }
    let patterns: Vec<Option<Map<String, Data>>> = filters.iter().map(parse).collect();
    if let Some(key) = patterns.iter().flatten().find_map(key_with_bare_value) {
        let message =
            message!("Lambda will refuse a filter in which {} has a bare value, or an empty list", quoted(key));
        review.invalid(esm, Attr::Filters, message).help("list the values that match, as in [\"refund\"]");
        return;
    }
    let flaws: Vec<Flaw> =
        patterns.iter().flatten().filter_map(|pattern| Flaw::of(pattern, &esm.spec.source)).collect();
    let shown = edits::in_brief(filters.iter().map(Filter::shown));
    match flaws.first() {
        Some(flaw) if flaws.len() == filters.len() => {
            let message = message!("no filter can ever match, so every record will be dropped: {}", flaw.why);
            review
                .harm(esm, Attr::Filters, Code::FlowStops, message, format!("filters = {shown}"))
                .key(shown)
                .help(flaw.help.clone());
        }
        Some(flaw) => {
            let message = message!(
                "one of its filters can never match, so the records that it is meant for will be dropped: {}",
                flaw.why
            );
            review.warning(esm, Attr::Filters, Code::RecordsAtRisk, message).key(shown).help(flaw.help.clone());
        }
        None if esm.spec.kafka().is_none() => {
            let message =
                "Lambda deletes from the queue every message that matches no filter, so no other reader will get it";
            review
                .warning(esm, Attr::Filters, Code::RecordsAtRisk, message)
                .key(shown)
                .help("if someone needs those messages, filter before the queue, or in the function");
        }
        None => {}
    }
}

/// `None` if it is withheld or malformed.
fn parse(filter: &Filter) -> Option<Map<String, Data>> {
    serde_json::from_str(filter.pattern().known()?).ok()
}

fn key_with_bare_value(pattern: &Map<String, Data>) -> Option<&str> {
    pattern.iter().find_map(|(key, value)| match value {
        Data::Object(inner) => key_with_bare_value(inner),
        Data::Array(branches) if key == EITHER => {
            branches.iter().filter_map(Data::as_object).find_map(key_with_bare_value)
        }
        Data::Array(values) if !values.is_empty() => None,
        _ => Some(key.as_str()),
    })
}

/// Why a pattern can never match.
struct Flaw {
    why: Message,
    help: Message,
}

impl Flaw {
    fn of(pattern: &Map<String, Data>, source: &Source) -> Option<Self> {
        let Event { noun, data, metadata } = if matches!(source, Source::Kafka(_)) { KAFKA } else { SQS };
        pattern.iter().find_map(|(key, value)| match (key.as_str(), value, source) {
            (EITHER, Data::Array(branches), _) => {
                let flaws: Option<Vec<Self>> =
                    branches.iter().map(|branch| Self::of(branch.as_object()?, source)).collect();
                flaws?.into_iter().next()
            }
            ("topic", Data::Array(names), Source::Kafka(kafka)) => {
                let topic = kafka.topic.known()?;
                names.iter().all(|name| name.is_string() && name != topic).then(|| Self {
                    why: message!("it asks for another topic than {}", quoted(topic)),
                    help: "take \"topic\" out of the pattern".into(),
                })
            }
            _ if key == data || metadata.contains(&key.as_str()) || matches_absence(value) => None,
            _ => Some(Self {
                why: message!("{noun} has no {}", quoted(key)),
                help: message!("put the pattern for the record's own data under \"{data}\""),
            }),
        })
    }
}

/// Whether it matches where the event has no such key.
fn matches_absence(pattern: &Data) -> bool {
    match pattern {
        Data::Object(inner) => inner.iter().all(|(key, value)| key == EITHER || matches_absence(value)),
        Data::Array(tests) => tests.iter().any(|test| test["exists"] == false),
        _ => false,
    }
}

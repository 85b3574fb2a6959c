//! `aws_lambda_event_source_mapping`, for Kafka and SQS.

use super::clusters::Vpcs;
use super::homes::{Homes, servers};
use super::instance::{Side, Type};
use super::subject::Subject;
use super::values::{at, text};
use crate::model::withheld::{self, UNKNOWN};
use crate::model::{
    Arn, EsmSpec, Filter, Function, KafkaSource, Locator, Provisioned, QueueSource, SchemaRegistry, Source,
    SourceAccess,
};
use crate::units::Duration;
use crate::words::Word;

const ARN: &str = "event_source_arn";
const ENDPOINTS: &str = "self_managed_event_source.endpoints";
const KAFKA_BLOCKS: [&str; 2] = ["amazon_managed_kafka_event_source_config", "self_managed_kafka_event_source_config"];

/// `None` for a mapping of any other source.
pub fn mapping(subject: &mut Subject, homes: &mut Homes, vpcs: &Vpcs) -> Option<EsmSpec> {
    let values = subject.values;
    let defaults = EsmSpec::new(function(subject), source(subject, homes)?);
    let kafka = |field: &str| KAFKA_BLOCKS.map(|block| format!("{block}.{field}"));
    let mut spec = EsmSpec {
        uuid: values.known("uuid").map(str::to_owned),
        enabled: subject.flag("enabled", "enabled").unwrap_or(defaults.enabled),
        starting_position: values.known("starting_position").and_then(Word::parse),
        starting_timestamp: values.known("starting_position_timestamp").and_then(|moment| moment.parse().ok()),
        consumer_group: kafka("consumer_group_id").iter().find_map(|path| subject.computed_text(path)),
        consumption_mode: kafka("consumption_mode")
            .iter()
            .find_map(|path| Word::parse(values.known(path)?))
            .unwrap_or_default(),
        batch_size: subject.positive("batch_size", "batch_size").unwrap_or(defaults.batch_size),
        on_failure: values.text("destination_config.on_failure.destination_arn"),
        max_retries: max_retries(subject),
        max_record_age: subject.positive("max_record_age", "maximum_record_age_in_seconds").map(Duration::seconds),
        bisect_on_error: subject.flag("bisect_on_error", "bisect_batch_on_function_error").unwrap_or(false),
        report_batch_item_failures: values
            .texts("function_response_types", "")
            .iter()
            .any(|kind| kind == "ReportBatchItemFailures"),
        maximum_concurrency: subject.positive("maximum_concurrency", "scaling_config.maximum_concurrency"),
        source_access: values
            .items("source_access_configuration")
            .iter()
            .filter_map(|it| Some(SourceAccess { kind: text(at(it, "type"))?, uri: text(at(it, "uri"))? }))
            .collect(),
        schema_registry: kafka("schema_registry_config").iter().find_map(|path| schema_registry(subject, path)),
        provisioned: provisioned(subject, &defaults.source),
        ..defaults
    };
    subject.withholds("starting_position", "starting_position");
    subject.withholds("starting_timestamp", "starting_position_timestamp");
    spec.set_batching_window(
        subject.positive("batching_window", "maximum_batching_window_in_seconds").map(Duration::seconds),
    );
    spec.set_filters(values.texts("filter_criteria.filter", "pattern").iter().map(|pattern| Filter::new(pattern)));
    let vpc = spec.subnets().find_map(|subnet| vpcs.get(subnet)).map(|&vpc| vpc.to_owned());
    Some(EsmSpec { vpc, ..spec })
}

fn function(subject: &Subject) -> Function {
    let name = subject.values.name("function_name");
    // With a version or an alias it would be another function.
    let is_unqualified = || {
        subject.expression("function_name")["references"]
            .as_array()
            .is_some_and(|all| !all.iter().any(|it| it.to_string().contains("qualified")))
    };
    let referred = (name == UNKNOWN && is_unqualified())
        .then(|| subject.referent("function_name", Type::Function)?.text("function_name"));
    Function(referred.flatten().unwrap_or(name))
}

fn source(subject: &Subject, homes: &mut Homes) -> Option<Source> {
    let (values, side) = (subject.values, subject.side);
    let arn = values.known(ARN);
    let Some(topic) = topic(subject) else {
        // Of Lambda's sources, only a queue has none of these.
        let is_bare = || {
            ["starting_position", "queues", "document_db_event_source_config"]
                .iter()
                .all(|path| values.items(path).iter().all(|it| it == ""))
        };
        let is_queue = arn.map_or_else(
            || values.stand_in(ARN).is_some() && is_bare(),
            |arn| Arn::parse(arn).is_some_and(|arn| arn.service == "sqs"),
        );
        return is_queue.then(|| Source::Queue(QueueSource { queue: values.name(ARN) }));
    };
    let listed =
        values.known(&format!("{ENDPOINTS}.KAFKA_BOOTSTRAP_SERVERS")).map(|list| Locator::from_servers(&servers(list)));
    let locator = arn.and_then(Locator::from_arn).or(listed);
    let referred = || {
        [ARN, ENDPOINTS, "topics"]
            .into_iter()
            .find_map(|path| homes.referred(side, &subject.follow(path), Some(&topic)))
    };
    let known = match &locator {
        // Servers may be another name for a cluster that Terraform has.
        Some(opaque @ Locator::Servers(_)) => {
            referred().filter(|_| homes.find(side, opaque).is_none_or(|found| homes.unmanaged.contains_key(&found)))
        }
        Some(_) => None,
        None => referred(),
    };
    let cluster = known.unwrap_or_else(|| match locator {
        Some(locator) => homes.find_or_add(side, &locator),
        None => homes.unknown(subject.instance.address.as_str()),
    });
    Some(Source::Kafka(KafkaSource { cluster, topic }))
}

fn topic(subject: &Subject) -> Option<String> {
    let name = subject.values.texts("topics", "").into_iter().next()?;
    let names = [(Type::GoogleTopic, "topic_id"), (Type::MskTopic, "name"), (Type::KafkaTopic, "name")];
    let referred = (name == UNKNOWN)
        .then(|| names.into_iter().find_map(|(kind, path)| subject.referent("topics", kind)?.text(path)));
    Some(referred.flatten().unwrap_or(name))
}

/// Terraform records an unset number as 0, so 0 counts only where it was written.
fn max_retries(subject: &mut Subject) -> Option<u32> {
    const PATH: &str = "maximum_retry_attempts";
    let was_zero = subject.instance.values(Side::Before).is_some_and(|before| before.integer(PATH) == Some(0));
    let expression = subject.expression(PATH);
    let wrote_zero = expression["constant_value"] == 0 || (!was_zero && expression.get("references").is_some());
    subject.positive("max_retries", PATH).or((wrote_zero && subject.values.integer(PATH) == Some(0)).then_some(0))
}

fn schema_registry(subject: &Subject, path: &str) -> Option<SchemaRegistry> {
    let validated = subject.values.texts(&format!("{path}.schema_validation_config"), "attribute");
    Some(SchemaRegistry {
        uri: subject
            .computed_text(&format!("{path}.schema_registry_uri"))
            .filter(|uri| withheld::known(uri).is_some() || subject.values.stand_in(path).is_none())?,
        format: subject.values.known(&format!("{path}.event_record_format")).and_then(Word::parse),
        validate: validated.iter().filter_map(|part| Word::parse(part)).collect(),
    })
}

fn provisioned(subject: &mut Subject, source: &Source) -> Option<Provisioned> {
    const MAXIMUM: &str = "provisioned_poller_config.maximum_pollers";
    subject.values.items("provisioned_poller_config").first()?;
    let (minimum, maximum) = (
        subject.positive("min_pollers", "provisioned_poller_config.minimum_pollers"),
        subject.positive("max_pollers", MAXIMUM),
    );
    if maximum
        .is_some_and(|maximum| maximum != Provisioned::DEFAULT_MAX_POLLERS || !subject.expression(MAXIMUM).is_null())
    {
        subject.origin.record("max_pollers", None, None);
    }
    let mut provisioned = Provisioned::new(
        source,
        minimum,
        maximum,
        subject.computed_text("provisioned_poller_config.poller_group_name"),
    );
    if subject.origin.withholds("max_pollers") {
        // The least that it can be, which breaks no limit.
        provisioned.max_pollers = provisioned.min_pollers;
    }
    Some(provisioned)
}

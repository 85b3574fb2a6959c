//! The settings of a Lambda event source mapping.

mod blocks;
mod filter;
mod source;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

pub use self::blocks::{Provisioned, RecordFormat, SchemaRegistry, SourceAccess, Validated};
pub use self::filter::Filter;
pub use self::source::{KafkaSource, QueueSource, Source};
use super::attribute::{Attribute, Attributes, Leads, Tabled, attributes};
use super::cloud_names::Function;
use super::data::{Data, is_default};
use super::field::Field;
use super::kind::Kind;
use super::lifecycle::Lifecycle;
use super::origin::Origin;
use super::spec::Spec;
use super::text::Text;
use super::traffic::Traffic;
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::order::Order;
use crate::vocabulary::units::{Duration, Timestamp};

keywords! {
    pub enum StartingPosition {
        Latest = "LATEST",
        TrimHorizon = "TRIM_HORIZON",
        AtTimestamp = "AT_TIMESTAMP",
    }
}

keywords! {
    /// In a stream each partition has one poller; in a queue pollers share partitions.
    #[derive(Default)]
    pub enum ConsumptionMode {
        #[default]
        Stream = "stream",
        Queue = "queue",
    }
}

impl Field for StartingPosition {}
impl Field for ConsumptionMode {}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EsmSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub uuid: Option<String>,
    pub function: Function,
    #[serde(flatten)]
    pub source: Source,
    pub enabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub starting_position: Option<StartingPosition>,
    #[serde(skip_serializing_if = "is_default")]
    pub starting_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub consumer_group: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub consumption_mode: ConsumptionMode,
    pub batch_size: u32,
    /// Absent where it is the source's default. See [`Source::batching_window`].
    #[serde(skip_serializing_if = "is_default")]
    pub batching_window: Option<Duration>,
    /// In the order of [`Filter::sorted`].
    #[serde(skip_serializing_if = "is_default")]
    pub filters: Vec<Filter>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_failure: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_retries: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_record_age: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub bisect_on_error: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub report_batch_item_failures: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub maximum_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub source_access: BTreeSet<SourceAccess>,
    #[serde(skip_serializing_if = "is_default")]
    pub schema_registry: Option<SchemaRegistry>,
    /// Absent when on-demand.
    #[serde(skip_serializing_if = "is_default")]
    pub provisioned: Option<Provisioned>,
    /// The function's mean duration.
    #[serde(skip_serializing_if = "is_default")]
    pub duration: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub reserved_concurrency: Option<u32>,
    /// The longest that one invocation may run.
    #[serde(skip_serializing_if = "is_default")]
    pub function_timeout: Option<Duration>,
    /// How long the queue hides a message that has been read.
    #[serde(skip_serializing_if = "is_default")]
    pub visibility_timeout: Option<Duration>,
    /// How long the queue keeps a message.
    #[serde(skip_serializing_if = "is_default")]
    pub message_retention: Option<Duration>,
    /// For a source that has no `topic` block to declare it in.
    #[serde(skip_serializing_if = "is_default")]
    pub traffic: Option<Traffic>,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
}

attributes!(EsmSpec besides source {
    function.leads(Leads::Everywhere),
    uuid.cloud_id().kept().replaces(),
    enabled,
    starting_position.replaces(),
    starting_timestamp.replaces(),
    consumer_group.kept_if(reads_kafka).replaces(),
    consumption_mode.replaces(),
    batch_size,
    batching_window,
    filters,
    on_failure,
    max_retries,
    max_record_age,
    bisect_on_error,
    report_batch_item_failures,
    maximum_concurrency,
    vpc.kept(),
    source_access.repeated_block(),
    schema_registry.block(SchemaRegistry::attributes),
    provisioned.block(Provisioned::attributes),
    duration.local(),
    reserved_concurrency.local(),
    function_timeout.local(),
    visibility_timeout.local(),
    message_retention.local(),
    traffic.local().block(Traffic::attributes),
    owner.local(),
});

fn reads_kafka(_before: &EsmSpec, after: &EsmSpec) -> bool {
    after.kafka().is_some()
}

impl EsmSpec {
    /// With AWS's defaults.
    pub fn new(function: Function, source: Source) -> Self {
        Self {
            uuid: None,
            function,
            batch_size: source.default_batch_size(),
            source,
            enabled: true,
            starting_position: None,
            starting_timestamp: None,
            consumer_group: None,
            consumption_mode: ConsumptionMode::Stream,
            batching_window: None,
            filters: Vec::new(),
            on_failure: None,
            max_retries: None,
            max_record_age: None,
            bisect_on_error: false,
            report_batch_item_failures: false,
            maximum_concurrency: None,
            vpc: None,
            source_access: BTreeSet::new(),
            schema_registry: None,
            provisioned: None,
            duration: None,
            reserved_concurrency: None,
            function_timeout: None,
            visibility_timeout: None,
            message_retention: None,
            traffic: None,
            owner: None,
        }
    }

    pub fn kafka(&self) -> Option<&KafkaSource> {
        match &self.source {
            Source::Kafka(kafka) => Some(kafka),
            Source::Queue(_) => None,
        }
    }

    /// `None` if it retries without end. Queue mode can't, and by default doesn't retry at all.
    pub fn retries(&self) -> Option<u32> {
        match self.consumption_mode {
            ConsumptionMode::Stream => self.max_retries,
            ConsumptionMode::Queue => Some(self.max_retries.unwrap_or(0)),
        }
    }

    pub fn has_sealed_filters(&self) -> bool {
        self.filters.iter().any(Filter::is_sealed)
    }

    /// True if any would have been shown until now.
    pub fn seal_filters(&mut self) -> bool {
        let mut had_secret = false;
        for filter in &mut self.filters {
            had_secret |= filter.seal();
        }
        self.filters.order_by(Ord::cmp);
        had_secret
    }

    /// Its poller group.
    pub fn group(&self) -> Option<&Text> {
        self.provisioned.as_ref()?.group.as_ref()
    }

    /// The topic that failed records are sent to.
    pub fn failure_topic(&self) -> Option<&str> {
        self.on_failure.as_ref()?.known()?.strip_prefix("kafka://")
    }

    /// Those in use that Lambda accepts on Kafka only in provisioned mode.
    pub fn provisioned_only_settings(&self) -> Vec<Attr> {
        let has_default_retries = self.consumption_mode == ConsumptionMode::Queue && self.retries() == Some(0);
        let settings = [
            (Attr::MaxRetries, self.max_retries.is_some() && !has_default_retries),
            (Attr::MaxRecordAge, self.max_record_age.is_some()),
            (Attr::BisectOnError, self.bisect_on_error),
            (Attr::ReportBatchItemFailures, self.report_batch_item_failures),
            (Attr::OnFailure, self.failure_topic().is_some()),
            (Attr::SchemaRegistry, self.schema_registry.is_some()),
        ];
        settings.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name).collect()
    }

    pub(super) fn all_attributes() -> Attributes {
        Self::attributes_with([KafkaSource::attributes(), QueueSource::attributes()].concat())
    }

    fn attributes_with(of_source: Vec<&'static Attribute>) -> Attributes {
        let mut all = <Self as Tabled>::attributes();
        // The source follows the function.
        all.splice(1..1, of_source);
        all.push(&Lifecycle::BLOCK);
        Attributes(all)
    }
}

impl Spec for EsmSpec {
    const KIND: Kind = Kind::Esm;

    fn attributes(&self) -> Attributes {
        Self::attributes_with(match self.source {
            Source::Kafka(_) => KafkaSource::attributes(),
            Source::Queue(_) => QueueSource::attributes(),
        })
    }

    fn value(&self, path: &str) -> Option<Data> {
        match path {
            "batching_window" => Some(json!(self.batching_window.or(self.source.default_batching_window()))),
            _ => self.value_at(path).or_else(|| self.source.settings().value_at(path)),
        }
    }

    fn withholds_text(&self, path: &str) -> bool {
        self.withholds(path) || self.source.settings().withholds(path)
    }

    fn has_withheld_text(&self) -> bool {
        self.is_withheld() || self.source.settings().is_withheld()
    }

    fn sealed_like(&self, other: &Self) -> Cow<'_, Self> {
        let mut spec = Cow::Borrowed(self);
        if other.has_sealed_filters() {
            spec.to_mut().seal_filters();
        }
        spec
    }

    fn inherit(&mut self, recorded: &Self) {
        if self.function.is(&recorded.function) {
            self.function = recorded.function.clone();
        }
        if self.consumption_mode == recorded.consumption_mode && self.retries() == recorded.retries() {
            self.max_retries = recorded.max_retries;
        }
        self.keep_left_out(recorded);
        if let Some((new, old)) = self.schema_registry.as_mut().zip(recorded.schema_registry.as_ref()) {
            new.keep_left_out(old);
        }
    }

    fn copy_attributes(&mut self, other: &Self, is_taken: &dyn Fn(&Attribute) -> bool) {
        self.copy_from(other, is_taken);
        match (&mut self.source, &other.source) {
            (Source::Kafka(own), Source::Kafka(other)) => own.copy_from(other, is_taken),
            (Source::Queue(own), Source::Queue(other)) => own.copy_from(other, is_taken),
            _ => {}
        }
    }

    fn copy_attribute_part(&mut self, other: &Self, name: &str, part: &str) {
        self.copy_part_from(other, name, part);
    }

    fn forcing(before: &Self, after: &Self, fixed: &[&str]) -> Vec<&'static str> {
        let of_source = match (&before.source, &after.source) {
            (Source::Kafka(old), Source::Kafka(new)) => KafkaSource::forcing_replacement(old, new, fixed),
            (Source::Queue(old), Source::Queue(new)) => QueueSource::forcing_replacement(old, new, fixed),
            _ => vec!["cluster", "topic", "queue"],
        };
        [Self::forcing_replacement(before, after, fixed), of_source].concat()
    }

    fn drop_cloud_ids(&mut self, replaced: &Self, origin: &Origin) {
        if !origin.wrote(Attr::Uuid) {
            self.uuid = None;
        }
        // Without a consumer group, Lambda makes one and names it after the mapping.
        let group_of_replaced = replaced.uuid.as_deref().map(Text::from);
        if !origin.wrote(Attr::ConsumerGroup) && self.consumer_group == group_of_replaced {
            self.consumer_group = None;
        }
    }

    fn cluster(&self) -> Option<&Address> {
        self.kafka().map(|kafka| &kafka.cluster)
    }

    fn set_cluster(&mut self, cluster: Address) {
        if let Source::Kafka(kafka) = &mut self.source {
            kafka.cluster = cluster;
        }
    }
}

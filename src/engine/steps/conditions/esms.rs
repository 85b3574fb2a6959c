//! What a mapping may be like when a step on it begins.

use std::collections::BTreeSet;

use super::value::{Expected, Value};
use crate::engine::steps::target::{Life, Target};
use crate::model::{ConsumptionMode, ENCRYPTED_FILTERS, Esm, Filter, Service, SourceAccess, Text};
use crate::vocabulary::keyword::{Keyword, keywords};
use crate::vocabulary::units::Duration;

keywords! {
    /// Each starts with the name of its attribute.
    pub enum EsmSetting {
        Uuid = "uuid",
        Function = "function",
        Enabled = "enabled",
        StartingPosition = "starting_position",
        StartingTimestamp = "starting_timestamp",
        ConsumerGroup = "consumer_group",
        IsQueueMode = "consumption_mode = queue",
        Servers = "bootstrap_servers",
        BatchSize = "batch_size",
        BatchingWindow = "batching_window in seconds",
        OnFailure = "on_failure",
        MaxRetries = "max_retries",
        MaxRecordAge = "max_record_age in seconds",
        BisectOnError = "bisect_on_error",
        ReportsItemFailures = "report_batch_item_failures",
        MaximumConcurrency = "maximum_concurrency",
        SourceAccess = "source_access",
        MinPollers = "provisioned.min_pollers",
        MaxPollers = "provisioned.max_pollers",
        PollerGroup = "provisioned.group",
        RegistryUri = "schema_registry.uri",
        RegistryFormat = "schema_registry.format",
        RegistryValidate = "schema_registry.validate",
        RegistryAccess = "schema_registry.access",
        FilterCount = "filters in number",
        /// It comes last, since a pattern may hold the tabs that part the others.
        Filters = "filters",
    }
}

type Rows = Vec<Expected<EsmSetting>>;

/// Lambda keeps the filters encrypted and they stay as they are, so only the live mapping can give them to its successor.
pub fn inherits_filters(old: &Esm, new: &Esm) -> bool {
    let is_unrecorded = new.other_settings.contains_key(ENCRYPTED_FILTERS) && new.spec.filters.is_empty();
    is_unrecorded || (new.spec.has_sealed_filters() && new.spec.filters == old.spec.filters)
}

impl EsmSetting {
    /// No update changes these.
    const FIXED: [Self; 4] = [Self::StartingPosition, Self::StartingTimestamp, Self::ConsumerGroup, Self::IsQueueMode];

    fn of(self, esm: &Esm) -> Value {
        let spec = &esm.spec;
        let pollers = spec.provisioned.as_ref();
        let registry = spec.schema_registry.as_ref();
        let seconds = |duration: Option<Duration>| Value::or_unset(duration.and_then(Duration::whole_seconds));
        match self {
            Self::Uuid => Value::or_unknown(spec.uuid.as_ref()),
            Self::Function => Value::or_unknown(spec.function.known_name()),
            Self::Enabled => Value::of(spec.enabled),
            Self::StartingPosition => Value::or_unset(spec.starting_position),
            Self::StartingTimestamp => Value::or_unset(
                spec.starting_timestamp.map(|moment| moment.to_string().chars().take(19).collect::<String>()),
            ),
            // Without one, Lambda makes one up.
            Self::ConsumerGroup => spec.consumer_group.as_ref().map_or(Value::Unknown, Value::of_text),
            Self::IsQueueMode => Value::of(spec.consumption_mode == ConsumptionMode::Queue),
            // They belong to its cluster.
            Self::Servers => Value::Unknown,
            Self::BatchSize => Value::of(spec.batch_size),
            Self::BatchingWindow => seconds(spec.batching_window),
            Self::OnFailure => Value::of_texts(&spec.on_failure),
            Self::MaxRetries => Value::or_unset(spec.retries()),
            Self::MaxRecordAge => seconds(spec.max_record_age),
            Self::BisectOnError => Value::of(spec.bisect_on_error),
            Self::ReportsItemFailures => Value::of(spec.report_batch_item_failures),
            Self::MaximumConcurrency => Value::or_unset(spec.maximum_concurrency),
            Self::SourceAccess => access(&spec.source_access),
            Self::MinPollers => Value::or_unset(pollers.map(|it| it.min_pollers)),
            Self::MaxPollers => Value::or_unset(pollers.map(|it| it.max_pollers)),
            Self::PollerGroup => Value::of_texts(spec.group()),
            Self::RegistryUri => registry.map_or(Value::Unset, |it| without_credentials(&it.uri)),
            Self::RegistryFormat => Value::or_unset(registry.and_then(|it| it.format)),
            Self::RegistryValidate => Value::list(registry.into_iter().flat_map(|it| &it.validate)),
            Self::RegistryAccess => registry.and_then(|it| it.access.as_ref()).map_or(Value::Unset, access),
            Self::FilterCount | Self::Filters if esm.other_settings.contains_key(ENCRYPTED_FILTERS) => Value::Unknown,
            Self::FilterCount => Value::of(spec.filters.len()),
            Self::Filters => Value::of_texts(spec.filters.iter().map(Filter::shown)),
        }
    }

    fn attribute(self) -> &'static str {
        self.as_str().split([' ', '.']).next().unwrap_or_default()
    }

    /// What Lambda may show for `esm`'s setting, besides the value itself.
    fn synonyms(self, esm: &Esm) -> Vec<Value> {
        let numbers: &[i32] = match self {
            _ if self.of(esm) != Value::Unset => &[],
            // With a destination, Lambda turns endless retries into ten.
            Self::MaxRetries if esm.spec.on_failure.is_some() => &[-1, 10],
            Self::MaxRetries | Self::MaxRecordAge => &[-1],
            Self::BatchingWindow | Self::MaximumConcurrency | Self::MinPollers | Self::MaxPollers => &[0],
            _ => &[],
        };
        numbers.iter().map(Value::of).collect()
    }
}

fn without_credentials(uri: &Text) -> Value {
    match uri.known().and_then(|uri| Some((uri.split_once("://")?.0, uri.rsplit_once('@')?.1))) {
        Some((scheme, host)) => Value::of(format!("{scheme}://{host}")),
        None => Value::of_text(uri),
    }
}

fn access(all: &BTreeSet<SourceAccess>) -> Value {
    Value::of_texts(all.iter().flat_map(|it| [Some(&it.kind), it.uri.as_ref()]).flatten())
}

pub fn created(esm: &Esm) -> Rows {
    let row = |&setting: &EsmSetting| Some(Expected::creation(setting, setting.of(esm))?.or(setting.synonyms(esm)));
    // Lambda gives it a uuid of its own, whatever its block says.
    EsmSetting::ALL.iter().filter(|&&setting| setting != EsmSetting::Uuid).filter_map(row).collect()
}

/// Lambda takes an attribute whole, so all its parts are compared if one changes.
pub fn updated(before: &Esm, after: &Esm) -> Rows {
    let is_updatable = |setting: &EsmSetting| *setting != EsmSetting::Uuid && !EsmSetting::FIXED.contains(setting);
    let updatable = || EsmSetting::ALL.iter().copied().filter(is_updatable);
    let changed: BTreeSet<&str> =
        updatable().filter(|it| it.of(before) != it.of(after)).map(EsmSetting::attribute).collect();
    let row = |setting: EsmSetting| {
        let row = Expected::change(setting, setting.of(before), setting.of(after));
        // Nothing can be compared with a secret.
        let is_secret = row.after == Value::Unknown;
        row.or(is_secret.then_some(Value::Any))
            .or(setting.synonyms(before))
            .or(setting.synonyms(after))
            .if_unknown([Value::Any])
    };
    // Its function is always among them, so that a mapping which is gone never passes.
    updatable().filter(|it| *it == EsmSetting::Function || changed.contains(it.attribute())).map(row).collect()
}

pub fn deleted(on: Option<Target>, esm: &Esm, successor: Option<(&Esm, Option<Target>)>) -> Rows {
    if let Some(uuid) = &esm.spec.uuid {
        return vec![Expected::deletion_by_id(EsmSetting::Uuid, uuid)];
    }
    let fixed = |esm: &Esm, on: Option<Target>| {
        let mut values: Vec<_> = EsmSetting::FIXED.map(|setting| (setting, setting.of(esm))).into();
        if let Some(Service::SelfManaged(own)) = on.map(|on| &on.cluster.spec.service) {
            values.push((EsmSetting::Servers, Value::list(&own.bootstrap_servers)));
        }
        values
    };
    let recorded = fixed(esm, on.map(Target::as_it_was));
    let successor = successor
        .filter(|&(new, new_on)| has_same_cluster(on, new_on) && new.spec.source.name() == esm.spec.source.name());
    let later = successor.map(|(new, on)| fixed(new, on)).filter(|later| *later != recorded).unwrap_or_default();
    let row = |(setting, value): (EsmSetting, Value)| {
        let successor = later.iter().find(|(other, _)| *other == setting).map(|(_, value)| value.clone());
        Expected::deletion(setting, value, successor)
    };
    recorded.into_iter().map(row).collect()
}

/// Only then can a look for the old mapping find the new one. A self-managed cluster may keep some of its servers.
fn has_same_cluster(old: Option<Target>, new: Option<Target>) -> bool {
    match old.zip(new) {
        Some((old, new)) => old.address == new.address && !matches!(old.life, Life::Ends { .. }),
        None => old.is_none() && new.is_none(),
    }
}

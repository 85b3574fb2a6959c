//! `aws lambda`, for event source mappings: looking at one, and creating, updating or deleting it.

use serde_json::json;

use super::aws::{self, Request, literal};
use super::connection::{select_google, select_msk};
use super::google::key_of_successor;
use super::look::Look;
use super::mapping_settings::{SERVERS, query, with_changed_settings, with_fixed_settings, with_schema_registry};
use super::writer::{Lines, Writer, printable};
use crate::engine::plan::StepKind;
use crate::engine::steps::conditions::{self, EsmSetting, inherits_filters};
use crate::engine::steps::{Step, Target};
use crate::model::{
    Arn, ENCRYPTED_FILTERS, Esm, EsmSpec, Function, Locator, OtherSettings, Service, Source, SourceAccess, TAGS, Text,
    host_of,
};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::phrases::joined;

/// The imported settings that `create-event-source-mapping` takes as they are.
const KEPT: [&str; 3] = ["KMSKeyArn", "LoggingConfig", "MetricsConfig"];
/// Those that only the live mapping has in full.
const INHERITED: [&str; 2] = [TAGS, ENCRYPTED_FILTERS];

/// The imported settings that a new mapping can't be given.
pub fn unkeepable(settings: &OtherSettings) -> Vec<&String> {
    settings.keys().filter(|name| !KEPT.contains(&name.as_str()) && !INHERITED.contains(&name.as_str())).collect()
}

/// What a mapping reads, as the script knows it.
enum Reads {
    Queue(String),
    /// The cluster at `$arn`.
    Msk,
    Servers(Vec<String>),
    /// The cluster at `$host`. `derived` is the older form of its address, which a mapping may still have.
    Google {
        derived: Option<String>,
    },
}

/// A mapping with its source.
struct Mapping<'a> {
    spec: &'a EsmSpec,
    reads: Reads,
    /// Sets the variables that `reads` names.
    select_source: Lines,
    select_region: String,
}

impl<'a> Mapping<'a> {
    fn new(writer: &mut Writer, on: Option<Target>, spec: &'a EsmSpec) -> Self {
        let mut select_source = Lines::default();
        let mut region = spec.function.arn().map(|arn| arn.region.to_owned());
        let reads = match (&spec.source, on) {
            (Source::Kafka(_), Some(on)) => {
                region = region.or(on.aws_region());
                select_cluster(writer, on, &mut select_source)
            }
            (Source::Kafka(_), None) => Reads::Servers(Vec::new()),
            (Source::Queue(source), _) => {
                let queue = source.queue.to_string();
                region = region.or(Arn::parse(&queue).map(|arn| arn.region.to_owned()));
                Reads::Queue(queue)
            }
        };
        Self { spec, reads, select_source, select_region: aws::select_region(writer, region.as_deref()) }
    }

    /// A JMESPath condition that a listed mapping has this source, cluster included.
    fn has_source(&self) -> Word {
        let reads_topic = format!("Topics[0]=={} && ", literal(self.spec.source.name()));
        match &self.reads {
            Reads::Queue(arn) => format!("EventSourceArn=={}", literal(arn)).into(),
            Reads::Msk => Word::from(format!("{reads_topic}EventSourceArn=='")).then(Word::variable("arn")).then("'"),
            Reads::Servers(servers) => {
                let any = joined(servers.iter().map(|server| format!("@=={}", literal(server))), " || ");
                format!("{reads_topic}{SERVERS}[?{any}]").into()
            }
            Reads::Google { derived } => {
                let or_derived =
                    derived.iter().map(|host| format!(" || starts_with(@, {})", literal(format!("{host}:"))));
                let opening = Word::from(format!("{reads_topic}{SERVERS}[?starts_with(@, '"));
                opening.then(Word::variable("host")).then(format!(":'){}]", or_derived.collect::<String>()))
            }
        }
    }

    fn select(&self) -> Lines {
        let mut lines = Lines::default();
        if !self.select_source.is_empty() {
            lines.add(&self.select_source);
        }
        lines.add(&self.select_region);
        lines
    }

    fn find(&self, function: &Function, condition: Word) -> Command {
        Command::new("find_mapping").arg(&function.0).arg(condition)
    }

    /// Sets `$uuid` from the state, if that has it.
    fn select_recorded(&self) -> Option<Lines> {
        let uuid = self.spec.uuid.as_ref()?;
        let mut lines = Lines::default();
        lines.add(format!("{}\nuuid={}", self.select_region, Word::from(uuid).as_code()));
        Some(lines)
    }
}

fn select_cluster(writer: &mut Writer, on: Target, lines: &mut Lines) -> Reads {
    let spec = &on.cluster.spec;
    let written = match &spec.service {
        Service::SelfManaged(own) => own.bootstrap_servers.iter().cloned().collect(),
        Service::External(external) if external.arn.is_none() => external.bootstrap_servers.iter().cloned().collect(),
        Service::Google(_) | Service::Msk(_) | Service::External(_) => Vec::new(),
    };
    match spec.locator() {
        Locator::Msk { .. } => {
            lines.add(select_msk(writer, on));
            Reads::Msk
        }
        Locator::Google(name) if written.is_empty() => {
            if let Some(address) = &on.cluster.imported.bootstrap_address {
                lines.add(format!("host={}", Word::from(host_of(address)).as_code()));
            } else {
                lines.add(select_google(writer, on));
                lines.add("look_up_google_host");
            }
            Reads::Google { derived: name.bootstrap().map(|it| host_of(&it).to_owned()) }
        }
        Locator::Google(_) | Locator::Servers(_) => Reads::Servers(written),
    }
}

fn state_of(spec: &EsmSpec) -> &'static str {
    if spec.enabled { "Enabled" } else { "Disabled" }
}

/// Sets `$uuid`: from the state if that has it, and else by the mapping's function and source.
pub fn look(writer: &mut Writer, step: &Step, subject: conditions::Mapping, settings: &[EsmSetting]) -> Look {
    let spec = &subject.esm.spec;
    let mapping = Mapping::new(writer, subject.on, spec);
    let recorded = if step.kind() == StepKind::CreateEsm { None } else { mapping.select_recorded() };
    let select = recorded.unwrap_or_else(|| {
        let mut lines = mapping.select();
        lines.add(mapping.find(subject.earlier_function.unwrap_or(&spec.function), mapping.has_source()));
        if subject.earlier_function.is_some() {
            // An earlier run may have changed its function already.
            lines.add(format!("[[ -n $uuid ]] || {}", mapping.find(&spec.function, mapping.has_source())));
        }
        if step.deletes() {
            // Once a Google cluster has been replaced, its address leads to the successor, and to the successor's mapping.
            if let Some((on, key)) = subject.on.and_then(|on| Some((on, key_of_successor(on)?))) {
                lines.add(select_google(writer, on));
                lines.add(format!("{} || uuid=", Command::new("is_old_google_cluster").arg(key)));
            }
            lines.add(Command::new("need_mapping").arg(writer.step_number()).arg(printable(step.address.as_str())));
        }
        lines
    });
    let read =
        Command::new("wait_for_mapping").arg(format!("UUID, {}", joined(settings.iter().copied().map(query), ", ")));
    Look { select, wait: None, read: Look::reading(read, step.address, settings) }
}

/// Keeps what only the mapping at `$uuid` has for the step that makes its `successor`.
pub fn bequeath(heir: usize, esm: &Esm, successor: &Esm) -> Lines {
    let mut lines = Lines::default();
    lines.add("read_mapping EventSourceMappingArn");
    lines.add(format!("bequeath {heir} tags lambda list-tags \"--resource=$answer\" --query=Tags"));
    let describe = "lambda get-event-source-mapping \"--uuid=$uuid\"";
    // A key serves one region only.
    if esm.spec.function.arn().zip(successor.spec.function.arn()).is_none_or(|(old, new)| old.region == new.region) {
        lines.add(format!("bequeath {heir} kms-key-arn {describe} --query=KMSKeyArn"));
    }
    if inherits_filters(esm, successor) {
        lines.add("read_mapping FilterCriteriaError.Message");
        lines.add(
            r#"[[ $answer == None ]] || fail "Lambda can't decrypt the filters that the successor needs: $answer""#,
        );
        lines.add(format!("bequeath {heir} filter-criteria {describe} --query=FilterCriteria"));
    }
    lines
}

/// The opening checks of what a mapping names, since Lambda refuses it without those.
fn check_what_it_needs(writer: &mut Writer, mapping: &Mapping) {
    let spec = mapping.spec;
    let function = aws::check_exists(&format!("the function {}", spec.function.0), "lambda get-function-configuration");
    let mut checks = vec![function.flag("function-name", &spec.function.0)];
    let registry = spec.schema_registry.iter().flat_map(|registry| registry.access.iter().flatten());
    let secrets = spec.source_access.iter().chain(registry).filter_map(|access| access.uri.as_ref());
    let source = spec.source.name();
    let named = secrets.chain(&spec.on_failure).chain([&source]).filter_map(Text::known);
    for (text, arn) in named.filter_map(|text| Some((text, Arn::parse(text)?))) {
        checks.extend(match arn.service {
            "secretsmanager" => Some(aws::check_exists(text, "secretsmanager describe-secret").flag("secret-id", text)),
            "sns" => Some(aws::check_exists(text, "sns get-topic-attributes").flag("topic-arn", text)),
            "sqs" => {
                let check = aws::check_exists(text, "sqs get-queue-url").flag("queue-name", arn.resource);
                Some(check.flag("queue-owner-aws-account-id", arn.account))
            }
            _ => None,
        });
    }
    for check in checks {
        writer.check(format!("{}\n{check}", mapping.select_region));
    }
}

pub fn create(writer: &mut Writer, on: Option<Target>, esm: &Esm, predecessor: Option<&Esm>) {
    let spec = &esm.spec;
    let mapping = Mapping::new(writer, on, spec);
    let command = Command::new("create_mapping").arg(state_of(spec));
    let mut request = with_source(Request::new(command).with("FunctionName", json!(spec.function)), &mapping);
    let is_on_msk = matches!(mapping.reads, Reads::Msk);
    request = with_fixed_settings(request, spec, is_on_msk);
    let defaults = EsmSpec::new(spec.function.clone(), spec.source.clone());
    // What it inherits is read from its predecessor, and added when the script runs.
    let filters =
        if predecessor.is_some_and(|old| inherits_filters(old, esm)) { spec.filters.clone() } else { Vec::new() };
    request =
        with_changed_settings(request, &EsmSpec { consumption_mode: spec.consumption_mode, filters, ..defaults }, spec);
    for name in KEPT {
        request = request.with_some(name, esm.other_settings.get(name).cloned());
    }
    request.require_secrets(writer);
    writer.require(request.check_tool_knows("lambda create-event-source-mapping"));
    check_what_it_needs(writer, &mapping);

    let found_cluster = match mapping.reads {
        Reads::Msk => Some("$arn"),
        Reads::Google { .. } => Some("$host"),
        Reads::Queue(_) | Reads::Servers(_) => None,
    };
    if let Some(variable) = found_cluster {
        let check = format!("[[ -n {variable} ]] || fail 'the cluster that the mapping is to read was not found'");
        if !on.is_some_and(Target::is_created_by_script) {
            writer.check(format!("{}\n{check}", mapping.select()));
        }
        writer.step.add(check);
    }
    writer.step.add(request.command);
}

fn with_source(request: Request, mapping: &Mapping) -> Request {
    let request = match &mapping.reads {
        Reads::Queue(arn) => return request.with("EventSourceArn", arn.as_str()),
        Reads::Msk => request.with_word("EventSourceArn", Word::variable("arn")),
        Reads::Servers(servers) => request
            .with_word("SelfManagedEventSource", json!({ "Endpoints": { "KAFKA_BOOTSTRAP_SERVERS": servers } }).into()),
        Reads::Google { .. } => {
            let uses_mtls = mapping.spec.source_access.iter().any(SourceAccess::is_client_certificate);
            let port = if uses_mtls { 9192 } else { 9092 };
            let opening = Word::from(r#"{"Endpoints":{"KAFKA_BOOTSTRAP_SERVERS":[""#);
            request.with_word(
                "SelfManagedEventSource",
                opening.then(Word::variable("host")).then(format!(r#":{port}"]}}}}"#)),
            )
        }
    };
    request.with("Topics", json!([mapping.spec.source.name()]))
}

pub fn update(writer: &mut Writer, on: Option<Target>, before: &EsmSpec, after: &EsmSpec) {
    let mapping = Mapping::new(writer, on, after);
    let state = if before.enabled == after.enabled { "-" } else { state_of(after) };
    let mut request = with_changed_settings(Request::new(Command::new("update_mapping").arg(state)), before, after);
    if before.function != after.function {
        request = request.with("FunctionName", json!(after.function));
        check_what_it_needs(writer, &mapping);
    }
    if before.schema_registry != after.schema_registry {
        request = with_schema_registry(request, after, matches!(mapping.reads, Reads::Msk));
    }
    request.require_secrets(writer);
    writer.step.add(request.command);
}

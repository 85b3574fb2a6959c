//! `aws lambda`, for event source mappings: finding one, and creating, updating or deleting it.

use serde_json::json;

use super::aws::{self, Request, literal};
use super::connection::{aws_region, select_google, select_msk};
use super::google::key_of_successor;
use super::mapping_settings::{fixed_settings_are, with_changed_settings, with_fixed_settings, with_schema_registry};
use super::writer::{Lines, Writer, printable, when};
use crate::engine::steps::{Life, Target};
use crate::model::{Arn, Esm, EsmSpec, Function, Locator, OtherSettings, Service, Source, SourceAccess};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::phrases::joined;

const SERVERS: &str = "SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS";
/// The imported settings that `create-event-source-mapping` takes as they are.
const KEPT: [&str; 4] = ["KMSKeyArn", "LoggingConfig", "MetricsConfig", "Tags"];

/// The imported settings that a new mapping can't be given.
pub fn unkeepable(settings: &OtherSettings) -> Vec<&String> {
    settings.keys().filter(|name| !KEPT.contains(&name.as_str())).collect()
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
                region = region.or(aws_region(on.cluster));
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

    /// The settings that no update changes, with its servers where those are written.
    fn has_fixed_settings(&self) -> String {
        match &self.reads {
            Reads::Servers(servers) => {
                format!("{} && {}", fixed_settings_are(self.spec), aws::has_exactly(SERVERS, servers))
            }
            _ => fixed_settings_are(self.spec),
        }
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
            let host_of = |server: &str| server.rsplit_once(':').map_or(server, |(host, _)| host).to_owned();
            if let Some(address) = &on.cluster.imported.bootstrap_address {
                lines.add(format!("host={}", Word::from(host_of(address)).as_code()));
            } else {
                lines.add(select_google(writer, on));
                lines.add("look_up_google_host");
            }
            Reads::Google { derived: name.bootstrap().as_deref().map(host_of) }
        }
        Locator::Google(_) | Locator::Servers(_) => Reads::Servers(written),
    }
}

fn state_of(spec: &EsmSpec) -> &'static str {
    if spec.enabled { "Enabled" } else { "Disabled" }
}

pub fn create(writer: &mut Writer, on: Option<Target>, esm: &Esm, is_successor: bool) {
    let spec = &esm.spec;
    let mapping = Mapping::new(writer, on, spec);
    let is_as_planned = format!("{} && BatchSize==`{}`", mapping.has_fixed_settings(), spec.batch_size);
    let command = Command::new("create_mapping").arg(state_of(spec)).arg(is_as_planned);
    let mut request = with_source(Request::new(command).with("FunctionName", json!(spec.function)), &mapping);
    let is_on_msk = matches!(mapping.reads, Reads::Msk);
    request = with_fixed_settings(request, spec, is_on_msk);
    let defaults = EsmSpec::new(spec.function.clone(), spec.source.clone());
    request = with_changed_settings(request, &EsmSpec { consumption_mode: spec.consumption_mode, ..defaults }, spec);
    for name in KEPT {
        request = request.with_some(name, esm.other_settings.get(name).cloned());
    }
    request.require_secrets(writer);
    writer.require(request.check_tool_knows("lambda create-event-source-mapping"));
    if is_successor {
        writer.check(format!(
            "{}\n{}",
            mapping.select_region,
            Command::new("check_function_exists").arg(&spec.function.0)
        ));
    }

    let mut select = mapping.select();
    match mapping.reads {
        Reads::Msk => select.add("[[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'"),
        Reads::Google { .. } => {
            select.add("[[ -n $host ]] || fail 'the cluster that the mapping is to read was not found'")
        }
        Reads::Queue(_) | Reads::Servers(_) => {}
    }
    if !on.is_some_and(Target::is_created_by_script) {
        writer.check(&select);
    }
    writer.step.add(select);
    writer.step.add(mapping.find(&spec.function, mapping.has_source()));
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
    let select = mapping.select_recorded().unwrap_or_else(|| {
        let mut lines = mapping.select();
        lines.add(mapping.find(&before.function, mapping.has_source()));
        if before.function != after.function {
            // An earlier run may have changed its function already.
            lines.add(format!("[[ -n $uuid ]] || {}", mapping.find(&after.function, mapping.has_source())));
        }
        lines
    });
    let state = if before.enabled == after.enabled { "-" } else { state_of(after) };
    let mut request = with_changed_settings(Request::new(Command::new("update_mapping").arg(state)), before, after);
    if before.function != after.function {
        request = request.with("FunctionName", json!(after.function));
    }
    if before.schema_registry != after.schema_registry {
        request = with_schema_registry(request, after, matches!(mapping.reads, Reads::Msk));
    }
    request.require_secrets(writer);
    let what = format!("the mapping from {} to {}", after.source.name(), before.function.name());
    writer.check(format!("{select}\n{}", Command::new("need_mapping").arg(printable(&what))));
    writer.step.add(select);
    writer.step.add(request.command);
}

pub fn delete(writer: &mut Writer, on: Option<Target>, spec: &EsmSpec, successor: Option<(&EsmSpec, Option<Target>)>) {
    aws::check_account(writer, spec.function.arn());
    let mapping = Mapping::new(writer, on.map(Target::as_it_was), spec);
    if let Some(select) = mapping.select_recorded() {
        writer.step.add(select);
        writer.step.add("delete_mapping");
        return;
    }
    let mut condition = mapping.has_source();
    if let Some((new, new_on)) = successor {
        let is_successor = Mapping::new(writer, new_on, new).has_fixed_settings();
        if is_successor != mapping.has_fixed_settings()
            && has_same_cluster(on, new_on)
            && spec.source.name() == new.source.name()
        {
            condition = condition.then(format!(" && !({is_successor})"));
        }
    }
    let mut lines = mapping.select();
    lines.add(mapping.find(&spec.function, condition));
    writer.check(&lines);
    lines.add("delete_mapping");
    // Once a Google cluster has been replaced, its address leads to the successor, and so to the successor's mapping.
    match on.and_then(|on| Some((on, key_of_successor(on)?))) {
        Some((on, key)) => {
            let select = select_google(writer, on);
            writer.step.add(select);
            writer.step.add(when(Command::new("is_old_google_cluster").arg(key), &lines));
        }
        None => writer.step.add(lines),
    }
}

/// Only then can a look for the old mapping find the new one. A self-managed cluster may keep some of its servers.
fn has_same_cluster(old: Option<Target>, new: Option<Target>) -> bool {
    match old.zip(new) {
        Some((old, new)) => old.address == new.address && !matches!(old.life, Life::Ends { .. }),
        None => old.is_none() && new.is_none(),
    }
}

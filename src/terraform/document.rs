//! The JSON of a Terraform plan, cut down to the resources that matter here.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::configuration::Configuration;
use super::instance::{Instance, Type};
use super::values::{Marks, Values};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Action, Data};
use crate::words::{Word, clipped};
use crate::{json, limits, text};

const HOW: &str =
    "run `terraform plan -out=tfplan`, then `terraform show -json tfplan | brokerplan plan --terraform -`";

pub struct Document {
    pub instances: Vec<Instance>,
    pub configuration: Configuration,
    /// False after `-target`, or where Terraform deferred some changes.
    pub is_complete: bool,
}

#[derive(Deserialize)]
struct Wire<'a> {
    format_version: Option<Data>,
    planned_values: Option<IgnoredAny>,
    #[serde(borrow)]
    resource_changes: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    prior_state: Option<State<'a>>,
    #[serde(borrow)]
    configuration: Option<&'a RawValue>,
    #[serde(borrow, default)]
    variables: BTreeMap<String, &'a RawValue>,
    complete: Option<bool>,
    #[serde(default)]
    errored: bool,
    /// Only in a state file.
    lineage: Option<IgnoredAny>,
    /// Only in `terraform show -json` of a state.
    values: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct State<'a> {
    #[serde(borrow)]
    values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
struct StateValues<'a> {
    #[serde(borrow, default)]
    root_module: Module<'a>,
}

#[derive(Default, Deserialize)]
struct Module<'a> {
    #[serde(borrow, default)]
    resources: Vec<Resource<'a>>,
    #[serde(borrow, default)]
    child_modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    address: Address,
    #[serde(rename = "type")]
    kind: String,
    mode: Option<String>,
    deposed_key: Option<IgnoredAny>,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    sensitive_values: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ResourceChange<'a> {
    address: Address,
    previous_address: Option<Address>,
    #[serde(rename = "type")]
    kind: String,
    mode: Option<String>,
    deposed: Option<IgnoredAny>,
    #[serde(borrow)]
    change: Change<'a>,
}

#[derive(Deserialize)]
struct Change<'a> {
    actions: Vec<String>,
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    after_unknown: Option<&'a RawValue>,
    before_sensitive: Option<&'a RawValue>,
    after_sensitive: Option<&'a RawValue>,
    replace_paths: Option<&'a RawValue>,
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Document, Diagnostic> {
    let invalid = |cause: &str| Diagnostic::error(Code::InvalidInput, format!("{name} {cause}")).help(HOW);
    if bytes.starts_with(b"PK\x03\x04") {
        let help = format!("run `terraform show -json {name} | brokerplan plan --terraform -`");
        return Err(invalid("is Terraform's binary plan").help(help));
    }
    let text = text::decode(bytes, name, Code::InvalidInput)?;
    let wire: Wire = serde_json::from_str(&text).map_err(|error| match text.trim_start() {
        log if log.starts_with("{\"@level\"") => invalid("is the log that `terraform plan -json` prints, not a plan"),
        other if !other.is_empty() && !other.starts_with('{') => invalid("is not JSON"),
        _ => invalid(&json::fault(&text, &error, "Terraform plan")),
    })?;
    let version = wire.format_version.as_ref().and_then(Data::as_str);
    if wire.lineage.is_some() || wire.values.is_some() {
        return Err(invalid("is Terraform's state, not a plan"));
    } else if version.is_none()
        || (wire.planned_values.is_none() && wire.resource_changes.is_none() && wire.configuration.is_none())
    {
        return Err(invalid("is not a Terraform plan"));
    } else if let Some(newer) = version.filter(|version| !matches!(version.split('.').next(), Some("0" | "1"))) {
        return Err(
            invalid(&format!("has format {}, and brokerplan reads 1.x", clipped(newer, 20))).help("upgrade brokerplan")
        );
    } else if wire.errored {
        return Err(invalid("is from a Terraform plan that failed, so it is not the whole change")
            .help("fix Terraform's errors first"));
    }
    let mut reader = Reader { name, values: 0, instances: Vec::new() };
    let configuration = reader.configuration(wire.configuration, &wire.variables)?;
    reader.read_all(&wire)?;
    Ok(Document { instances: reader.instances, configuration, is_complete: wire.complete != Some(false) })
}

struct Reader<'a> {
    name: &'a str,
    /// How many have been read into memory, about.
    values: usize,
    instances: Vec<Instance>,
}

impl Reader<'_> {
    fn read<T: serde::de::DeserializeOwned + Default>(&mut self, raw: Option<&RawValue>) -> Result<T, Diagnostic> {
        let Some(raw) = raw.map(RawValue::get) else { return Ok(T::default()) };
        self.values += json::values(raw);
        if self.values > limits::JSON_VALUES {
            return Err(Diagnostic::error(
                Code::LimitExceeded,
                format!("{} holds more values than brokerplan reads", self.name),
            ));
        }
        // The error's own words could quote a credential.
        serde_json::from_str(raw).map_err(|_| {
            Diagnostic::error(Code::InvalidInput, format!("{} is not laid out as a Terraform plan is", self.name))
                .help(HOW)
        })
    }

    fn configuration(
        &mut self,
        raw: Option<&RawValue>,
        variables: &BTreeMap<String, &RawValue>,
    ) -> Result<Configuration, Diagnostic> {
        let mut configuration: Configuration = self.read(raw)?;
        for (name, value) in variables.iter().filter(|(name, _)| configuration.root_module.is_public_variable(name)) {
            configuration.inputs.insert(name.clone(), self.read(Some(value))?);
        }
        Ok(configuration)
    }

    /// Lays the changes over the prior state: `-target` and `-refresh-only` leave resources out of them.
    fn read_all(&mut self, wire: &Wire) -> Result<(), Diagnostic> {
        let mut listed = HashSet::new();
        for resource in wire.resource_changes.iter().flatten().filter(|resource| resource.deposed.is_none()) {
            let Some(kind) = Type::ALL.iter().find(|kind| kind.as_str() == resource.kind) else { continue };
            if !listed.insert(&resource.address) {
                return Err(Diagnostic::error(
                    Code::InvalidInput,
                    format!("{} lists {} twice", self.name, resource.address),
                ));
            }
            self.read_change(*kind, resource)?;
        }
        listed.extend(wire.resource_changes.iter().flatten().filter_map(|resource| resource.previous_address.as_ref()));

        let mut modules: Vec<&Module> =
            wire.prior_state.iter().flat_map(|state| &state.values).map(|values| &values.root_module).collect();
        while let Some(module) = modules.pop() {
            modules.extend(&module.child_modules);
            for resource in module.resources.iter().filter(|resource| resource.deposed_key.is_none()) {
                let Some(kind) = Type::ALL
                    .iter()
                    .find(|kind| kind.as_str() == resource.kind)
                    .filter(|_| listed.insert(&resource.address))
                else {
                    continue;
                };
                let values: Data = self.read(resource.values)?;
                let marks =
                    Marks { unknown: Data::Null, sensitive: [self.read(resource.sensitive_values)?, Data::Null] };
                self.instances.push(Instance::new(
                    &resource.address,
                    *kind,
                    resource.mode.as_deref(),
                    Values::masked(values.clone(), values, &marks),
                ));
            }
        }
        self.instances.sort_by(|a, b| a.address.cmp(&b.address));
        Ok(())
    }

    fn read_change(&mut self, kind: Type, resource: &ResourceChange) -> Result<(), Diagnostic> {
        let change = &resource.change;
        let does = |verb: &str| change.actions.iter().any(|action| action == verb);
        let marks = Marks {
            unknown: self.read(change.after_unknown)?,
            sensitive: [self.read(change.before_sensitive)?, self.read(change.after_sensitive)?],
        };
        let [before, after] = Values::masked(self.read(change.before)?, self.read(change.after)?, &marks);
        let paths: Vec<Data> = self.read(change.replace_paths)?;
        let instance = |action, sides| Instance {
            previous_address: resource.previous_address.clone(),
            action,
            forcing: paths.iter().filter_map(|path| Some(path[0].as_str()?.to_owned())).collect(),
            ..Instance::new(&resource.address, kind, resource.mode.as_deref(), sides)
        };
        self.instances.extend(match (does("create"), does("delete"), does("forget")) {
            (true, _, true) => {
                vec![instance(Some(Action::Create), [None, after]), instance(Some(Action::Forget), [before, None])]
            }
            (_, _, true) => vec![instance(Some(Action::Forget), [before, None])],
            (true, true, _) => vec![instance(Some(Action::Replace), [before, after])],
            (true, ..) => vec![instance(Some(Action::Create), [None, after])],
            (_, true, _) => vec![instance(Some(Action::Destroy), [before, None])],
            _ => vec![instance(does("update").then_some(Action::Update), [before, after])],
        });
        Ok(())
    }
}

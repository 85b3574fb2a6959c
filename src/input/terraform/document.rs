//! The JSON of a Terraform plan, cut down to the resources that matter here.

use foldhash::HashSet;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::configuration::Configuration;
use super::instance::{DeletionPolicy, Instance, Type};
use super::value::{Marks, Masked};
use super::{unread, wire};
use crate::model::{Action, Data};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{clipped, joined, quoted};
use crate::vocabulary::{json, limits, text};

const ACTIONS: [&str; 6] = ["no-op", "read", "create", "update", "delete", "forget"];
const HOW_TO_MAKE_ONE: &str =
    "run `terraform plan -out=tfplan`, then `terraform show -json tfplan | brokerplan plan --terraform -`";

pub struct Document {
    pub instances: Vec<Instance>,
    pub configuration: Configuration,
    /// The old objects of replacements that failed halfway. Terraform destroys them, and we know nothing of them.
    pub deposed: Vec<Address>,
    /// The resources of Kafka's that change, and are of a type that is not read.
    pub unread: Vec<Address>,
    /// False after `-target`, or where Terraform deferred some changes.
    pub is_complete: bool,
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Document, Diagnostic> {
    if bytes.starts_with(b"PK\x03\x04") {
        let help = format!("run `terraform show -json {name} | brokerplan plan --terraform -`");
        return Err(invalid(name, "is Terraform's binary plan").help(help));
    }
    let text = text::decode(bytes, name, Code::InvalidInput)?;
    let plan: wire::Plan =
        serde_json::from_str(&text).map_err(|error| invalid(name, &why_unreadable(&text, &error)))?;
    check_is_a_whole_plan(&plan, name)?;

    let mut parser = Parser { name, values_read: 0, instances: Vec::new() };
    let configuration = parser.configuration(&plan)?;
    // `-target` and `-refresh-only` leave resources out of the changes, so the prior state fills them in.
    let listed = parser.read_changes(&plan)?;
    parser.read_prior_state(&plan, listed)?;
    parser.instances.order_by(|a, b| a.address.cmp(&b.address));
    let is_complete = plan.complete != Some(false);
    let unread = unread::changed(plan.resource_changes.as_deref().unwrap_or_default());
    Ok(Document { instances: parser.instances, configuration, deposed: deposed(&plan), unread, is_complete })
}

fn deposed(plan: &wire::Plan) -> Vec<Address> {
    let resources = plan.resource_changes.iter().flatten().filter(|resource| resource.deposed.is_some());
    let planned = resources.filter(|resource| Type::named(&resource.kind).and_then(Type::planned_as).is_some());
    planned.map(|resource| resource.address.clone()).collect()
}

fn invalid(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("{name} {cause}")).help(HOW_TO_MAKE_ONE)
}

fn why_unreadable(text: &str, error: &serde_json::Error) -> String {
    let opening = text.trim_start();
    if opening.starts_with("{\"@level\"") {
        "is the log that `terraform plan -json` prints, not a plan".to_owned()
    } else if !opening.is_empty() && !opening.starts_with('{') {
        "is not JSON".to_owned()
    } else {
        json::fault(text, error, "Terraform plan")
    }
}

fn check_is_a_whole_plan(plan: &wire::Plan, name: &str) -> Result<(), Diagnostic> {
    if plan.lineage.is_some() || plan.values.is_some() {
        return Err(invalid(name, "is Terraform's state, not a plan"));
    }
    let has_content = plan.planned_values.is_some() || plan.resource_changes.is_some() || plan.configuration.is_some();
    let version = match plan.format_version.as_ref().and_then(Data::as_str) {
        Some(version) if has_content => version,
        _ => return Err(invalid(name, "is not a Terraform plan")),
    };
    if !matches!(version.split('.').next(), Some("0" | "1")) {
        let cause = format!("has format {}, and brokerplan reads 1.x", clipped(version, 20));
        return Err(invalid(name, &cause).help("upgrade brokerplan"));
    }
    if plan.errored {
        let cause = "is from a Terraform plan that failed, so it is not the whole change";
        return Err(invalid(name, cause).help("fix Terraform's errors first"));
    }
    Ok(())
}

struct Parser<'a> {
    name: &'a str,
    /// About how many are in memory.
    values_read: usize,
    instances: Vec<Instance>,
}

impl Parser<'_> {
    fn read<T: DeserializeOwned + Default>(&mut self, raw: Option<&RawValue>) -> Result<T, Diagnostic> {
        let Some(raw) = raw.map(RawValue::get) else { return Ok(T::default()) };
        self.values_read += json::values(raw);
        if self.values_read > limits::JSON_VALUES {
            let message = format!("{} holds more values than brokerplan reads", self.name);
            return Err(Diagnostic::error(Code::LimitExceeded, message));
        }
        // The parser's own words could quote a credential.
        serde_json::from_str(raw).map_err(|_| invalid(self.name, "is not laid out as a Terraform plan is"))
    }

    fn configuration(&mut self, plan: &wire::Plan) -> Result<Configuration, Diagnostic> {
        let mut configuration: Configuration = self.read(plan.configuration)?;
        for (name, value) in &plan.variables {
            if configuration.root_module.is_public_variable(name) {
                configuration.inputs.insert(name.clone(), self.read(Some(value))?);
            }
        }
        Ok(configuration)
    }

    /// Gives the addresses that the changes account for.
    fn read_changes<'p>(&mut self, plan: &'p wire::Plan) -> Result<HashSet<&'p Address>, Diagnostic> {
        let resources = plan.resource_changes.as_deref().unwrap_or_default();
        let mut listed = HashSet::default();
        for resource in resources.iter().filter(|resource| resource.deposed.is_none()) {
            if Type::at(&resource.address).is_some_and(|kind| Type::named(&resource.kind) != Some(kind)) {
                return Err(invalid(
                    self.name,
                    &format!("gives {} another type than its address has", resource.address),
                ));
            }
            let Some(kind) = Type::named(&resource.kind) else { continue };
            if !listed.insert(&resource.address) {
                let message = format!("{} lists {} twice", self.name, resource.address);
                return Err(Diagnostic::error(Code::InvalidInput, message));
            }
            self.read_change(kind, resource)?;
        }
        listed.extend(resources.iter().filter_map(|resource| resource.previous_address.as_ref()));
        Ok(listed)
    }

    fn read_change(&mut self, kind: Type, resource: &wire::ResourceChange) -> Result<(), Diagnostic> {
        let change = &resource.change;
        if let Some(action) = change.actions.iter().find(|action| !ACTIONS.contains(&action.as_str())) {
            let cause = format!("has the unknown action {} for {}", quoted(action), resource.address);
            return Err(invalid(self.name, &cause).help("upgrade brokerplan"));
        }
        let marks = Marks {
            unknown_after: self.read(change.after_unknown)?,
            sensitive_before: self.read(change.before_sensitive)?,
            sensitive_after: self.read(change.after_sensitive)?,
        };
        let Masked { before, after } = Masked::new(self.read(change.before)?, self.read(change.after)?, &marks);
        let replace_paths: Vec<Data> = self.read(change.replace_paths)?;
        let mut add = |action, before, after| {
            self.instances.push(Instance {
                address: resource.address.clone(),
                previous_address: resource.previous_address.clone(),
                kind,
                is_managed: resource.mode.as_deref() != Some("data"),
                action,
                is_created_first: change.actions == ["create", "delete"],
                replace_paths: replace_paths.iter().filter_map(without_indices).filter(|it| !it.is_empty()).collect(),
                values: Masked { before, after },
            });
        };
        let does = |verb: &str| change.actions.iter().any(|action| action == verb);
        // A resource is deleted by the policy that was last applied to it.
        if does("forget") || (does("delete") && DeletionPolicy::of(before.as_ref()) == DeletionPolicy::Abandon) {
            if does("create") {
                add(Some(Action::Create), None, after);
            }
            add(Some(Action::Forget), before, None);
        } else if does("create") && does("delete") {
            add(Some(Action::Replace), before, after);
        } else if does("create") {
            add(Some(Action::Create), None, after);
        } else if does("delete") {
            add(Some(Action::Destroy), before, None);
        } else if does("update") {
            add(Some(Action::Update), before, after);
        } else {
            add(None, before, after);
        }
        Ok(())
    }

    fn read_prior_state<'p>(
        &mut self,
        plan: &'p wire::Plan,
        mut listed: HashSet<&'p Address>,
    ) -> Result<(), Diagnostic> {
        let Some(state) = plan.prior_state.as_ref().and_then(|state| state.values.as_ref()) else { return Ok(()) };
        let mut modules = vec![&state.root_module];
        while let Some(module) = modules.pop() {
            modules.extend(&module.child_modules);
            for resource in module.resources.iter().filter(|resource| resource.deposed_key.is_none()) {
                if let Some(kind) = Type::named(&resource.kind)
                    && listed.insert(&resource.address)
                {
                    self.read_unchanged(kind, resource)?;
                }
            }
        }
        Ok(())
    }

    fn read_unchanged(&mut self, kind: Type, resource: &wire::Resource) -> Result<(), Diagnostic> {
        let values: Data = self.read(resource.values)?;
        let marks = Marks { sensitive_before: self.read(resource.sensitive_values)?, ..Marks::default() };
        self.instances.push(Instance {
            address: resource.address.clone(),
            previous_address: None,
            kind,
            is_managed: resource.mode.as_deref() != Some("data"),
            action: None,
            is_created_first: false,
            replace_paths: Vec::new(),
            values: Masked::new(values.clone(), values, &marks),
        });
        Ok(())
    }
}

/// `["gcp_config", 0, "kms_key"]` as `gcp_config.kms_key`.
fn without_indices(path: &Data) -> Option<String> {
    Some(joined(path.as_array()?.iter().filter_map(Data::as_str), "."))
}

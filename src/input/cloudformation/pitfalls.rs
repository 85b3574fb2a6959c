//! Edits that CloudFormation takes and doesn't make, and those that it can't make in one update.

use super::clusters::SERVER_PROPERTIES;
use super::rows::Declarations;
use super::schema::{self, CONFIGURATION_ARN, OnChange, REVISION};
use super::translation::{DELETION_POLICY, Reading};
use crate::input::history::BySide;
use crate::model::{Action, Change, Data, Kind, Manager};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::dialect::{Term, last_name};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{listed, quoted};

/// The resource that it is about, if there is one, its setting, and the finding.
pub type Pitfall = (Option<Address>, &'static str, Diagnostic);

const ANEW: &str =
    "give it another logical id and another `ConsumerGroupId`, so that CloudFormation makes a new mapping";

pub fn of_update(list: &[Change], readings: &BySide<Reading>) -> Vec<Pitfall> {
    let mut pitfalls = changed_defaults(readings);
    for change in list.iter().filter(|change| change.to.is_some()) {
        let declarations = Declarations::of(readings, &change.address);
        let found = match change.kind {
            _ if change.from.is_none() => changed_type(change, readings).into_iter().collect(),
            _ if change.destroys() => Vec::new(),
            Kind::Cluster => several_updates(change).into_iter().chain(pinned_revision(declarations)).collect(),
            Kind::Topic => partitions_with_configs(change).into_iter().collect(),
            Kind::Esm => ignored_edits(declarations),
        };
        pitfalls.extend(found.into_iter().map(|(setting, fault)| (Some(change.address.clone()), setting, fault)));
    }
    pitfalls
}

type Found = (&'static str, Diagnostic);

fn ignored_edits(declarations: Declarations) -> Vec<Found> {
    let ignored =
        schema::properties(declarations.kind).all.iter().filter(|(_, on_change)| *on_change == OnChange::Ignore);
    let edited = ignored.map(|&(path, _)| path).filter(|path| declarations.differ_at(path));
    let found = edited.filter_map(|path| {
        let setting = declarations.kind.terms().iter().find(|term| term.paths.contains(&path)).map(Term::setting)?;
        let [before, after] = declarations.at(path);
        let warning = match setting {
            "topic" => {
                let old = quoted(before.get(0).unwrap_or(before).as_str().unwrap_or_default());
                let message = message!("the stack will report success, but the mapping will go on reading {old}: a change of {} never reaches Lambda", Attr::Topic);
                Diagnostic::warning(Code::UnsupportedChange, message).help(ANEW)
            }
            _ if [before, after].iter().all(|mode| mode.is_null() || *mode == "Stream") => return None,
            _ => {
                let message = message!("Lambda can't change {}, and CloudFormation won't replace the mapping for it. So the update will fail, or change nothing", Attr::ConsumptionMode);
                Diagnostic::warning(Code::UnsupportedChange, message)
                    .help("take two deployments: remove the mapping in the first, and add it as you want it in the second")
            }
        };
        Some((setting, warning))
    });
    found.collect()
}

fn changed_type(change: &Change, readings: &BySide<Reading>) -> Option<Found> {
    let before = &readings.before;
    let was_unread = before
        .unread
        .resources
        .iter()
        .any(|(kind, all)| kind.starts_with("AWS::") && all.contains_key(&change.address));
    let was_of_kind = match change.kind {
        Kind::Cluster => before.estate.clusters.contains_key(&change.address),
        Kind::Topic => before.estate.topics.contains_key(&change.address),
        Kind::Esm => before.estate.esms.contains_key(&change.address),
    };
    let was_another = was_unread
        || before.queues.contains_key(&change.address)
        || (before.declared.contains_key(&change.address) && !was_of_kind);
    let error =
        Diagnostic::error(Code::UnsupportedChange, "CloudFormation will refuse to give a logical id another type");
    was_another.then(|| ("", error.help("give this resource a new logical id")))
}

/// MSK has a call for each property, and takes one at a time.
fn several_updates(change: &Change) -> Option<Found> {
    let paths = change.attributes.iter().filter_map(|row| row.theirs()).map(|theirs| theirs.path.as_str());
    let mut names: Vec<&str> = paths
        .filter(|path| *path != DELETION_POLICY)
        .map(|path| match path {
            CONFIGURATION_ARN | REVISION => "ConfigurationInfo",
            _ if path.contains("Storage") => "StorageInfo",
            _ => last_name(path),
        })
        .collect();
    names.sort_unstable();
    names.dedup();
    // An upgrade takes a configuration with it.
    if names.len() < 2 || names == ["ConfigurationInfo", "KafkaVersion"] || change.action != Some(Action::Update) {
        return None;
    }
    let names = listed(names.iter().map(|name| format!("`{name}`")), "and");
    let message =
        format!("CloudFormation has been known to refuse an update of several properties of a cluster: {names}");
    Some(("", Diagnostic::warning(Code::UnsupportedChange, message).help("change one in each deployment")))
}

fn pinned_revision(declarations: Declarations) -> Option<Found> {
    let is_edited =
        declarations.differ_at(SERVER_PROPERTIES) && !declarations.at(SERVER_PROPERTIES).contains(&&Data::Null);
    if !is_edited || declarations.differ_at(REVISION) || declarations.differ_at(CONFIGURATION_ARN) {
        return None;
    }
    let message = "the stack will report success, but the brokers will keep their settings: the new `ServerProperties` make a \
                   revision, and the cluster stays on the one that it names";
    let warning = Diagnostic::warning(Code::UnsupportedChange, message)
        .help("write `Revision: !GetAtt ID.LatestRevision.Revision`");
    Some(("configuration", warning))
}

fn partitions_with_configs(change: &Change) -> Option<Found> {
    let changes = |name: &str| change.attributes.iter().any(|row| row.name == name);
    let message = message!(
        "MSK changes a topic's {} or its {} in one call, never both, so this update may fail",
        Attr::Partitions,
        Attr::Configs
    );
    let warning = Diagnostic::warning(Code::UnsupportedChange, message).help("change one in each deployment");
    (changes("partitions") && changes("configs")).then_some(("configs", warning))
}

/// `sam deploy`, `cdk deploy` and `aws cloudformation deploy` keep the value that a parameter has.
fn changed_defaults(readings: &BySide<Reading>) -> Vec<Pitfall> {
    let BySide { before, after } = readings;
    let mut pitfalls = Vec::new();
    for (stack, defaults) in &before.defaults {
        for (name, old) in defaults {
            let Some((new, at)) =
                after.unset_parameters.get(&(stack.clone(), name.clone())).filter(|(new, _)| new != old)
            else {
                continue;
            };
            let message = format!(
                "the default of {name} changes from {} to {}, but a deployment keeps the value that a parameter has. So the stack \
                 will report success and not do what this plan shows",
                quoted(old),
                quoted(new)
            );
            let help = format!(
                "pass {name} to the deployment, as with `--parameter-overrides`, and to this plan with `--var`"
            );
            let is_in_stack = |address: &Address| after.estate.manager(address).and_then(Manager::root) == Some(stack);
            let user =
                after.rests_on.iter().find(|(address, names)| names.contains(name.as_str()) && is_in_stack(address));
            let warning = Diagnostic::warning(Code::UnsupportedChange, message).help(help).at(at);
            pitfalls.push((user.map(|(address, _)| address.clone()), "Default", warning));
        }
    }
    pitfalls
}

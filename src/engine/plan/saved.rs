//! The file that `plan --out` writes.

use std::borrow::Cow;
use std::ops::Add;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cluster_snapshot::ClusterSnapshot;
use super::planned::Planned;
use super::report::Plan;
use crate::model::{Data, Esm, Estate, Filter, Text, seal_uris};
use crate::store::state::{self, Recorded, State, Unreadable, Versioned, format_1};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::{Bytes, Rate};
use crate::vocabulary::{json, limits, text};

/// A plan with its result, so that applying it computes nothing anew.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "SavedPlan")]
pub struct SavedPlanFile<'a> {
    format_version: u32,
    /// Of the state that it was made from, and the only one that it can be applied to.
    state_digest: String,
    plan: Cow<'a, Plan>,
    before: State,
    after: State,
    /// Under `--with`, where `after` has other states' resources too, the next state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own_after: Option<State>,
}

/// As release 0.1.0 wrote it. Never change it. `plan` is the plan's public JSON, which only gains fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Format1 {
    #[serde(rename = "format_version")]
    _format_version: u32,
    state_digest: String,
    plan: Plan,
    before: format_1::State,
    after: format_1::State,
}

enum AnyFormat {
    One(Box<Format1>),
    /// Format 2 has the fields of today's, and states of its own format in them.
    Later(Box<SavedPlanFile<'static>>),
}

impl AnyFormat {
    fn read(text: &str) -> Result<Self, Unreadable> {
        let document = Versioned::open(text, "saved plan", SavedPlan::FORMAT_VERSION)?;
        match document.version {
            1 => document.read().map(Self::One),
            _ => document.read().map(Self::Later),
        }
    }
}

pub struct SavedPlan {
    pub planned: Planned,
    made_from: MadeFrom,
}

/// Names the state that a plan was made from.
enum MadeFrom {
    Digest(String),
    /// A digest of the state in format 2.
    Format2Digest(String),
    /// A digest of the state in format 1. Where `before` is that very state, it is recognised in any format.
    Format1Digest {
        digest: String,
        is_before: bool,
    },
}

impl SavedPlan {
    const FORMAT_VERSION: u32 = 3;

    /// Fails if `apply` couldn't read the file, or couldn't record its result.
    pub fn to_file<'a>(planned: &'a Planned, recorded: &Estate) -> Result<SavedPlanFile<'a>, Diagnostic> {
        let state_digest = state::digest(&State::of(recorded));
        let file = SavedPlanFile {
            format_version: Self::FORMAT_VERSION,
            state_digest,
            plan: Cow::Borrowed(&planned.plan),
            before: State::of(&planned.before),
            after: State::of(&planned.after),
            own_after: planned.own_after.as_ref().map(State::of),
        };
        check_size(json::Size::of(&file), || json::Size::of(file.own_after.as_ref().unwrap_or(&file.after)))?;
        Ok(file)
    }

    /// Takes the bytes, to free them before the estates are built.
    pub fn parse(bytes: Vec<u8>, name: &str) -> Result<Self, Diagnostic> {
        let invalid = |why: Unreadable| {
            let error = Diagnostic::error(Code::InvalidInput, format!("{name} {}", why.cause)).in_file(name);
            error.help(why.help.unwrap_or("make one with `brokerplan plan --out FILE`"))
        };
        if bytes.starts_with(b"PK") {
            return Err(invalid(Unreadable {
                cause: "is Terraform's binary plan, not a saved plan of brokerplan's".to_owned(),
                help: Some("run `terraform show -json FILE | brokerplan plan --terraform -`"),
            }));
        }
        let file = AnyFormat::read(&text::decode(&bytes, name, Code::InvalidInput)?).map_err(invalid)?;
        drop(bytes);
        Self::from_file(file).map_err(invalid)
    }

    fn from_file(file: AnyFormat) -> Result<Self, Unreadable> {
        let saved = match file {
            AnyFormat::One(file) => Self::from_format_1(*file),
            AnyFormat::Later(file) => Self::from_later_format(*file),
        };
        let inconsistent = |cause| Unreadable::because(format!("is inconsistent: {cause}"));
        let mut saved = saved.map_err(inconsistent)?;
        seal_secrets(&mut saved.planned);
        declare_addresses(&mut saved.planned);
        // This gives the plan of an earlier release the verdict that its findings call for.
        saved.planned.plan.add_diagnostics([]);
        state::check(saved.planned.next_state()).map_err(inconsistent)?;
        Ok(saved)
    }

    fn from_later_format(file: SavedPlanFile) -> Result<Self, String> {
        let mut planned = Planned::new(file.plan.into_owned(), file.before.into_estate()?, file.after.into_estate()?);
        planned.own_after = file.own_after.map(State::into_estate).transpose()?;
        let made_from = match file.format_version {
            2 => MadeFrom::Format2Digest(file.state_digest),
            _ => MadeFrom::Digest(file.state_digest),
        };
        Ok(Self { planned, made_from })
    }

    fn from_format_1(mut file: Format1) -> Result<Self, String> {
        for attribute in file.plan.changes.iter_mut().flat_map(|change| &mut change.attributes) {
            attribute.before_withheld = holds_placeholder(&attribute.before);
            attribute.after_withheld = holds_placeholder(&attribute.after);
        }
        let is_before = state::digest(&file.before) == file.state_digest;
        let before = file.before.migrate()?;
        let after = file.after.migrate()?;
        add_up_traffic(&mut file.plan, &before, &after);
        let planned = Planned::new(file.plan, before, after);
        Ok(Self { planned, made_from: MadeFrom::Format1Digest { digest: file.state_digest, is_before } })
    }

    pub fn was_made_from(&self, recorded: &Recorded) -> bool {
        match &self.made_from {
            MadeFrom::Digest(digest) => *digest == state::digest(&State::of(&recorded.estate)),
            MadeFrom::Format2Digest(digest) => *digest == recorded.format_2_digest(),
            MadeFrom::Format1Digest { is_before: true, .. } => self.planned.before == recorded.estate,
            MadeFrom::Format1Digest { digest, .. } => recorded.format_1_digest().as_ref() == Some(digest),
        }
    }

    pub fn is_applied_in(&self, recorded: &Recorded) -> bool {
        self.planned.next_state().is_recorded_as(&recorded.estate)
    }
}

/// The new state is part of the file, so it is measured only if the whole file is too large for a state.
fn check_size(file: json::Size, new_state: impl FnOnce() -> json::Size) -> Result<(), Diagnostic> {
    if state::is_too_large(file) && state::is_too_large(new_state()) {
        let message = "the plan was not saved, because the state after it is larger than brokerplan reads";
        return Err(Diagnostic::error(Code::LimitExceeded, message).help("split the estate among several states"));
    }
    if file.bytes > limits::SAVED_PLAN_BYTES {
        let message = format!(
            "the plan was not saved, because it takes {}, and brokerplan reads at most {}",
            Bytes::rounded(file.bytes),
            Bytes::rounded(limits::SAVED_PLAN_BYTES)
        );
        let help = "make the change in parts, or run `apply` and `export` without a saved plan";
        return Err(Diagnostic::error(Code::LimitExceeded, message).help(help));
    }
    Ok(())
}

/// An address is saved as text. The estates know the dialect of each.
fn declare_addresses(Planned { plan, before, after, .. }: &mut Planned) {
    fn of_keys<T>(table: &mut BTreeMap<Address, T>, declared: &dyn Fn(&Address) -> Address) {
        *table = std::mem::take(table).into_iter().map(|(address, it)| (declared(&address), it)).into_map();
    }
    let declared = |address: &Address| match address.role() {
        Role::Departing => before.address(&address.before_departing()).map_or(address.clone(), Address::departing),
        Role::Resource | Role::External => {
            after.address(address).or(before.address(address)).unwrap_or(address).clone()
        }
    };
    let of_changes = plan.changes.iter_mut().map(|change| &mut change.address);
    let of_findings = plan.diagnostics.iter_mut().filter_map(|finding| finding.address.as_mut());
    for address in of_changes.chain(of_findings).chain(plan.missing.iter_mut().flat_map(|it| &mut it.addresses)) {
        *address = declared(address);
    }
    of_keys(&mut plan.clusters, &declared);
    of_keys(&mut plan.topics, &declared);
    of_keys(&mut plan.esms, &declared);
}

/// Formats 1 and 2 could hold some, in their estates and in the rows of their changes.
fn seal_secrets(Planned { plan, before, after, .. }: &mut Planned) {
    if [before.seal_secrets(), after.seal_secrets()] == [false, false] {
        return;
    }
    for change in &mut plan.changes {
        let is_encrypted = after.esms.get(&change.address).is_some_and(Esm::encrypts_filters);
        for row in &mut change.attributes {
            let of_provider = row.terraform.iter_mut().flat_map(|it| [&mut it.before, &mut it.after]);
            for value in of_provider.chain([&mut row.before, &mut row.after]) {
                seal_uris(value);
                if is_encrypted && row.name == "filters" {
                    value.as_array_mut().into_iter().flatten().for_each(seal_pattern);
                }
            }
        }
    }
}

fn seal_pattern(pattern: &mut Data) {
    let Some(mut filter) = pattern.as_str().map(Filter::new) else { return };
    filter.seal();
    *pattern = filter.shown().to_string().into();
}

/// Format 1 has only each cluster's load. What is produced and consumed is in its estates.
fn add_up_traffic(plan: &mut Plan, before: &Estate, after: &Estate) {
    let add_up = |snapshot: &mut Option<ClusterSnapshot>, estate: &Estate, cluster: &Address| {
        let Some(snapshot) = snapshot else { return };
        let topics = estate.topics.values().filter(|topic| topic.spec.cluster == *cluster);
        let traffic = topics.filter_map(|topic| topic.spec.traffic.as_ref());
        snapshot.produce_mb_s = traffic.clone().map(|traffic| traffic.produce).reduce(Add::add).map(Rate::in_mb);
        snapshot.consume_mb_s = traffic.map(|traffic| traffic.consume).reduce(Add::add).map(Rate::in_mb);
    };
    for (address, cluster) in &mut plan.clusters {
        let change = plan.changes.iter().find(|change| change.address == *address);
        let moved_from = change.and_then(|change| change.previous_address.clone());
        add_up(&mut cluster.before, before, &moved_from.unwrap_or_else(|| address.before_departing()));
        add_up(&mut cluster.after, after, address);
    }
}

/// Format 1 has no other way to tell that a value is withheld.
fn holds_placeholder(value: &Data) -> bool {
    match value {
        Data::String(text) => Text::from_placeholder(text).is_some(),
        Data::Array(items) => items.iter().any(holds_placeholder),
        Data::Object(fields) => fields.values().any(holds_placeholder),
        Data::Null | Data::Bool(_) | Data::Number(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(file_bytes: u64, state_bytes: u64) -> Option<String> {
        let size = |bytes| json::Size { bytes, values: 0 };
        check_size(size(file_bytes), || size(state_bytes)).err().map(|error| error.spelled_message())
    }

    #[test]
    fn only_what_apply_can_read_and_record_is_saved() {
        assert_eq!(refusal(limits::SAVED_PLAN_BYTES, limits::INPUT_BYTES), None);
        assert!(refusal(limits::SAVED_PLAN_BYTES + 1, 1).unwrap().contains("reads at most 512 MiB"));
        assert!(refusal(limits::SAVED_PLAN_BYTES, limits::INPUT_BYTES + 1).unwrap().contains("the state after it"));
    }
}

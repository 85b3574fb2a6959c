//! Several Terraform roots or stacks in one state: which records are those of the one that is planned.
//!
//! A plan doesn't say which root it is of, so the user does. Everything here guards against that name being left out,
//! shared by two roots, or changed. The state is as the planned root sees it, where only its own addresses are plain.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::identity::{is_another, is_as_recorded};
use super::sides::{BySide, Side};
use crate::model::{Estate, Fallback, Locator, Manager, Pairing, RootName, Spec};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, examples};

/// What the user says of the root that a plan is of.
#[derive(Default)]
pub struct Root {
    /// `None` if it wasn't named, which is less deliberate than `--root default`.
    pub name: Option<RootName>,
    /// Records to take out of the state first.
    pub forget: Vec<Address>,
}

/// A recorded resource of another root, at an address that the plan has too.
struct Namesake<'a> {
    recorded: &'a Address,
    planned: Address,
    root: &'a RootName,
}

impl Root {
    /// A cluster takes its topics and mappings with it.
    pub fn forget_in(&self, recorded: &mut Cow<Estate>) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for wanted in &self.forget {
            // The root's name may stand before its own addresses too, as it does in the state.
            let is_wanted = |(address, manager): &(&Address, &Manager)| {
                wanted.covers(address) || wanted.covers(&address.qualified_by(manager.root().map(RootName::as_str)))
            };
            let mut gone: BTreeSet<Address> = recorded.managers().filter(is_wanted).map(|(it, _)| it.clone()).collect();
            if gone.is_empty() || wanted.as_str().is_empty() {
                let warning = Diagnostic::warning(Code::InvalidInput, format!("--forget `{wanted}` names no record"));
                notes.push(warning.help("`brokerplan show` lists what is recorded"));
                continue;
            }
            let users = recorded.addresses();
            let users = users.filter(|user| cluster_of(recorded, user).is_some_and(|cluster| gone.contains(cluster)));
            gone.extend(users.cloned().collect::<Vec<_>>());

            let Estate { clusters, topics, esms, .. } = recorded.to_mut();
            clusters.retain(|address, _| !gone.contains(address));
            topics.retain(|address, _| !gone.contains(address));
            esms.retain(|address, _| !gone.contains(address));
            let message = format!("--forget drops {}: {}", counted(gone.len(), "record"), examples(&gone, 3));
            notes.push(Diagnostic::note(Code::StateDrift, message));
        }
        notes
    }

    /// Finds what is recorded for another root and is in this one now. Gives the state in which those that kept their
    /// addresses are this root's, if there are any, so that the plan goes on as if they had always been.
    pub fn take_over(
        &self,
        own: &Manager,
        recorded: &Estate,
        planned: &BySide<Estate>,
        findings: &mut Vec<Diagnostic>,
    ) -> Option<Estate> {
        let other_root =
            |address: &Address| recorded.manager(address).filter(|manager| manager.is_sibling_of(own))?.root();
        recorded.addresses().find_map(other_root)?;

        // What exists already is known by its name in the cloud. What is yet to be made is recorded only if this very
        // plan was, with `--root` left out then or now.
        let is_own = |side: Side, address: &Address| planned[side].manager(address) == Some(own);
        let [before, after] = Side::BOTH.map(|side| Pairing::new(recorded, &planned[side], Fallback::LeaveUnpaired));
        let repeated = after.all().filter(|(new, old)| {
            let lacked_name = self.name.is_none() || other_root(old) == Some(&RootName::default());
            // What is on a cluster of the plan's own is no better known than that cluster.
            let stands_alone = !cluster_of(&planned.after, new).is_some_and(|cluster| is_own(Side::After, cluster));
            let is_same = old.qualified_by(None) == **new
                && locator(recorded, old) == locator(&planned.after, new)
                && is_as_recorded(recorded, old, &planned.after, new, &after);
            is_own(Side::After, new) && lacked_name && stands_alone && is_same
        });
        let existing = before.all().filter(|(new, _)| is_own(Side::Before, new));
        let mut taken: BTreeMap<&RootName, BTreeSet<&Address>> = BTreeMap::new();
        for (_, old) in existing.chain(repeated) {
            if let Some(root) = other_root(old) {
                taken.entry(root).or_default().insert(old);
            }
        }

        // Under a name that is new to the state, the rest of that root comes too, although values are withheld.
        let is_new_name = recorded.managers().all(|(_, manager)| manager != own);
        let mut claimed = BTreeMap::new();
        let mut in_doubt: BTreeMap<&RootName, Vec<&Address>> = BTreeMap::new();
        for Namesake { recorded: old, planned: new, root } in namesakes(recorded, own) {
            let may_be_on = |side: Side| is_own(side, &new) && !is_another(recorded, old, &planned[side], &new);
            let may_be_planned = Side::BOTH.into_iter().any(may_be_on);
            match taken.get_mut(root) {
                Some(taken) if (taken.contains(old) || is_new_name) && may_be_planned => {
                    taken.insert(old);
                    claimed.insert(new, old);
                }
                None if is_new_name && may_be_on(Side::Before) && old.role() == Role::Resource => {
                    in_doubt.entry(root).or_default().push(old);
                }
                _ => {}
            }
        }
        findings.extend(taken.iter().map(|(root, addresses)| self.report_takeover(root, addresses)));
        findings.extend(in_doubt.iter().map(|(root, addresses)| note_doubt(root, addresses)));
        if claimed.is_empty() {
            return None;
        }

        let claimed: BTreeSet<&Address> = claimed.into_values().collect();
        let mut renamed = recorded.clone();
        for (_, manager) in renamed.managers_mut().filter(|(address, _)| claimed.contains(address)) {
            manager.clone_from(own);
        }
        renamed.readdress_for(own);
        Some(renamed)
    }

    fn report_takeover(&self, former: &RootName, addresses: &BTreeSet<&Address>) -> Diagnostic {
        let resources = format!("{} of the root `{former}`", counted(addresses.len(), "resource"));
        match &self.name {
            Some(name) => {
                let message = format!("the root `{name}` takes over {resources}: {}", examples(addresses, 3));
                Diagnostic::note(Code::StateDrift, message)
            }
            None => {
                let message = format!("this plan has no --root, but holds {resources}: {}", examples(addresses, 3));
                let help =
                    format!("add `--root {former}`; or, if they have moved to the default root, `--root default`");
                Diagnostic::warning(Code::RootConflict, message).help(help)
            }
        }
    }

    /// One for each record that would be lost, because the plan has another resource at its address.
    pub fn displaced(&self, own: &Manager, recorded: &Estate, planned: &BySide<Estate>) -> Vec<Diagnostic> {
        let [before, after] = Side::BOTH.map(|side| Pairing::new(recorded, &planned[side], Fallback::LeaveUnpaired));
        let moved: BTreeSet<&Address> =
            before.all().chain(after.all()).filter(|(new, old)| new != old).map(|(_, old)| old).collect();
        let is_displaced = |address: &Address| {
            let [is_before, is_after] = Side::BOTH.map(|side| planned[side].manager(address).is_some());
            let is_another_on = |side: Side| is_another(recorded, address, &planned[side], address);
            match (is_before, is_after) {
                (true, true) => is_another_on(Side::Before) && is_another_on(Side::After),
                (true, false) => is_another_on(Side::Before),
                (false, true) => !is_as_recorded(recorded, address, &planned.after, address, &after),
                (false, false) => false,
            }
        };
        let of_root =
            recorded.managers().filter(|(address, manager)| *manager == own && address.role() == Role::Resource);
        let displaced: BTreeSet<&Address> =
            of_root.map(|(address, _)| address).filter(|it| !moved.contains(it) && is_displaced(it)).collect();
        // Whatever settles a cluster settles what is on it.
        let outermost =
            displaced.iter().filter(|it| !cluster_of(recorded, it).is_some_and(|it| displaced.contains(it)));
        outermost.map(|address| self.report_displaced(own, address, recorded, &planned.after)).collect()
    }

    fn report_displaced(&self, own: &Manager, address: &Address, recorded: &Estate, after: &Estate) -> Diagnostic {
        let message = format!(
            "the state has {} at this address, which this plan doesn't destroy; `apply` won't record over it",
            describe(recorded, address).unwrap_or_default()
        );
        let naming =
            if self.name.is_some() { "give this one another `--root`" } else { "name this one with `--root NAME`" };
        let quoted = shlex::try_quote(address.as_str()).unwrap_or_default();
        let help = format!("if that is another {}'s, {naming}; if it is gone, add `--forget {quoted}`", own.noun());
        let block = after.origin(address).and_then(|origin| origin.block.as_ref());
        Diagnostic::warning(Code::RootConflict, message).help(help).about(address).at(block)
    }
}

/// Those at whose address the planned root has no record of its own.
fn namesakes<'a>(recorded: &'a Estate, own: &'a Manager) -> impl Iterator<Item = Namesake<'a>> {
    recorded.managers().filter(move |(_, manager)| manager.is_sibling_of(own)).filter_map(|(address, manager)| {
        let namesake = Namesake { recorded: address, root: manager.root()?, planned: address.qualified_by(None) };
        recorded.manager(&namesake.planned).is_none().then_some(namesake)
    })
}

fn note_doubt(root: &RootName, addresses: &[&Address]) -> Diagnostic {
    let message = format!(
        "too little is known to tell whether this plan's resources are those recorded as {}, so both are kept",
        examples(addresses, 3)
    );
    let help = format!("if this root was recorded as `{root}`, `--forget {root}/` drops all of that root's records");
    Diagnostic::note(Code::StateDrift, message).help(help)
}

fn cluster_of<'a>(estate: &'a Estate, address: &Address) -> Option<&'a Address> {
    match estate.topics.get(address) {
        Some(topic) => topic.spec.cluster(),
        None => estate.esms.get(address)?.spec.cluster(),
    }
}

fn locator(estate: &Estate, address: &Address) -> Option<Locator> {
    Some(estate.clusters.get(address)?.spec.locator())
}

fn describe(estate: &Estate, address: &Address) -> Option<String> {
    if let Some(cluster) = estate.clusters.get(address) {
        return Some(format!("the cluster `{}`", cluster.spec.name));
    }
    if let Some(topic) = estate.topics.get(address) {
        return Some(format!("the topic `{}` of {}", topic.spec.name, topic.spec.cluster));
    }
    let esm = &estate.esms.get(address)?.spec;
    Some(format!("the mapping from `{}` to `{}`", esm.source.name(), esm.function.name()))
}

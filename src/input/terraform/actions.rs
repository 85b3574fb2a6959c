//! What Terraform does to each resource. The action is Terraform's, whatever differs among the settings that we model.

use std::collections::BTreeMap;

use super::instance::{BySide, DeletionPolicy, Instance, Side};
use super::rows;
use crate::input::history;
use crate::model::{Action, Change, Estate, Kind, Resource, Table, attributes_of};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

/// Each resource's new address, by its old one.
type Moved = BTreeMap<Address, Address>;

pub fn list(instances: &[Instance], estates: &BySide<Estate>) -> Vec<Change> {
    let BySide { before, after } = estates;
    let moved: Moved = instances
        .iter()
        .filter_map(|instance| Some((instance.previous_address.clone()?, instance.address.clone())))
        .into_map();
    let mut list: Vec<Change> = instances
        .iter()
        .filter_map(|instance| match instance.planned_as()? {
            Kind::Cluster => change(instance, &before.clusters, &after.clusters, &moved),
            Kind::Topic => change(instance, &before.topics, &after.topics, &moved),
            Kind::Esm => change(instance, &before.esms, &after.esms, &moved),
        })
        .collect();
    history::complete_list(&mut list, before, after, &moved);
    list
}

fn change<R: Resource>(instance: &Instance, before: &Table<R>, after: &Table<R>, moved: &Moved) -> Option<Change> {
    let old = instance.values(Side::Before).and(before.get_key_value(instance.address_on(Side::Before)));
    let new = instance.values(Side::After).and(after.get_key_value(&instance.address));
    let mut change = Change::between(old, new, moved)?;
    let is_on_both_sides = old.is_some() && new.is_some();
    match instance.action {
        None if is_on_both_sides => {
            // Terraform lists a change to its function, its queue or its configuration under that resource alone.
            change.attributes.retain(|row| rows::is_written_elsewhere(row, instance));
            let moves = change.previous_address().map(|_| Action::Move);
            change.action = if change.attributes.is_empty() { moves } else { Some(Action::Update) };
        }
        // A mapping may come from, or go to, a source that we pass over. For us it is then created or destroyed.
        Some(action) if !is_on_both_sides && action != Action::Forget => {}
        action => change.action = action,
    }
    if instance.action.is_some()
        && let Some((_, new)) = new
    {
        rows::show_withheld(&mut change.attributes, old.map(|(_, old)| old.origin()), new.origin());
    }

    let known = attributes_of(change.kind);
    // An id that the cloud has yet to give is no change of a setting.
    change.attributes.retain(|it| !(it.after.is_null() && known.named(&it.name).is_some_and(|it| it.is_cloud_id)));
    rows::add_providers_names(&mut change.attributes, instance);
    rows::explain_replacement(&mut change.attributes, instance);
    change.attributes.extend(rows::of_configuration(instance));

    let [old_policy, new_policy] = Side::BOTH.map(|side| DeletionPolicy::of(instance.values(side)));
    change.protected = old_policy == DeletionPolicy::Prevent;
    if new.is_some()
        && new_policy != old_policy
        && let Some(term) = instance.kind.term("prevent_destroy")
    {
        change.attributes.push(rows::unmodelled(term.usual_path(), instance));
    }
    Some(change)
}

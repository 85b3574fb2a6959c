//! `terraform show -json` of a saved plan, as changes.
//!
//! `document` reads the file and `values` masks it. `translation` makes an estate of each side, finding each topic's
//! and mapping's cluster with `references` and `homes`. `history` then adds what only our state knows.

mod clusters;
mod configuration;
mod document;
mod history;
mod homes;
mod instance;
mod mappings;
mod references;
mod subject;
mod topics;
mod translation;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use self::instance::{Instance, Side};
use self::translation::Translation;
use crate::address::Address;
use crate::diagnostic::Diagnostic;
use crate::model::{Action, AttributeChange, Change, Changes, Data, Estate, Kind, Origin, Spec, Table, withheld};
use crate::words::{examples, joined};

pub fn read(bytes: &[u8], name: &str, recorded: &Estate) -> Result<Changes, Diagnostic> {
    let document = document::parse(bytes, name)?;
    let Translation { before, mut after, findings } = translation::translate(&document, recorded);
    // Terraform's outputs may hold anything, so they are not read.
    after.outputs.clone_from(&recorded.outputs);
    let before = Estate { outputs: recorded.outputs.clone(), ..before };
    keep_function_spellings(&document.instances, &before, &mut after);

    let mut changes = Changes {
        list: list(&document.instances, &before, &after),
        before,
        after,
        diagnostics: findings,
        ..Changes::default()
    };
    history::add_history(&mut changes, recorded)?;
    changes.tidy();
    changes.caveats.not_checked.extend(withheld_settings(&changes));
    if !document.is_complete {
        changes
            .caveats
            .not_checked
            .insert("Whatever Terraform left for a later plan: this one is marked incomplete.".into());
    }
    Ok(changes)
}

/// The provider reads a function back as its ARN, and plans it as it was written. That is no change.
fn keep_function_spellings(instances: &[Instance], before: &Estate, after: &mut Estate) {
    for instance in instances {
        let earlier = before.esms.get(instance.address_on(Side::Before));
        if let Some((old, new)) = earlier.zip(after.esms.get_mut(&instance.address))
            && new.spec.function.is(&old.spec.function)
        {
            new.spec.function = old.spec.function.clone();
        }
    }
}

fn list(instances: &[Instance], before: &Estate, after: &Estate) -> Vec<Change> {
    let moved = instances
        .iter()
        .filter_map(|instance| Some((instance.previous_address.clone()?, instance.address.clone())))
        .collect();
    let mut list: Vec<Change> = instances
        .iter()
        .filter_map(|instance| match instance.planned_as()? {
            Kind::Cluster => change(instance, (&before.clusters, &after.clusters), &moved),
            Kind::Topic => change(instance, (&before.topics, &after.topics), &moved),
            Kind::Esm => change(instance, (&before.esms, &after.esms), &moved),
        })
        .collect();

    // Terraform lists the topics of a cluster that it replaces as unchanged.
    let doomed = list.iter().filter(|change| change.kind == Kind::Cluster && change.destroys());
    let doomed: HashMap<Address, Address> =
        doomed.filter_map(|change| Some((change.from.clone()?, change.address.clone()))).collect();
    for change in list.iter_mut().filter(|change| change.kind == Kind::Topic) {
        change.because_of =
            change.from.as_ref().and_then(|from| doomed.get(&before.topics.get(from)?.spec.cluster)).cloned();
    }

    let listed: BTreeSet<Address> =
        list.iter().flat_map(|change| [&change.from, &change.to]).flatten().cloned().collect();
    let unmanaged: BTreeSet<&Address> =
        before.clusters.keys().chain(after.clusters.keys()).filter(|address| !listed.contains(address)).collect();
    let untouched = |address| {
        Change::between(before.clusters.get_key_value(address), after.clusters.get_key_value(address), &moved)
    };
    list.extend(unmanaged.into_iter().filter_map(untouched).map(|change| Change {
        action: None,
        attributes: Vec::new(),
        ..change
    }));
    list
}

/// The action is Terraform's, whatever differs among the settings that we model.
fn change<S: Spec, F: Default>(
    instance: &Instance,
    (before, after): (&Table<S, F>, &Table<S, F>),
    moved: &BTreeMap<Address, Address>,
) -> Option<Change> {
    let old = instance.values(Side::Before).and(before.get_key_value(instance.address_on(Side::Before)));
    let new = instance.values(Side::After).and(after.get_key_value(&instance.address));
    let mut change = Change::between(old, new, moved)?;
    match (old.zip(new), instance.action) {
        (Some(_), None) => {
            (change.action, change.attributes) = (change.previous_address().map(|_| Action::Move), Vec::new())
        }
        (Some(_), action) | (None, action @ (None | Some(Action::Forget))) => change.action = action,
        // It is, or becomes, a mapping of a source that we pass over.
        (None, Some(_)) => {}
    }
    if let Some((_, new)) = new.filter(|_| instance.action.is_some()) {
        show_withheld(&mut change.attributes, old.map(|(_, old)| &old.origin), &new.origin);
    }
    // An id that the cloud has yet to give is no change of a setting.
    change
        .attributes
        .retain(|attribute| !(attribute.after.is_null() && matches!(attribute.name.as_str(), "uuid" | "arn")));
    change
        .attributes
        .iter_mut()
        .for_each(|attribute| attribute.forces_replacement = instance.is_forced_by(&attribute.name));
    Some(change)
}

/// A number can't hold a stand-in, so its row is written here.
fn show_withheld(attributes: &mut Vec<AttributeChange>, old: Option<&Origin>, new: &Origin) {
    for &(setting, stand_in) in &new.withheld {
        let hidden = old
            .and_then(|old| old.withheld.iter().find(|(name, _)| *name == setting))
            .map(|&(_, stand_in)| Data::from(stand_in));
        let shown = attributes.extract_if(.., |attribute| attribute.name.rsplit('.').next() == Some(setting)).last();
        let before = hidden.or(shown.map(|attribute| attribute.before)).unwrap_or_default();
        if before != stand_in {
            attributes.push(AttributeChange {
                name: setting.to_owned(),
                before,
                after: stand_in.into(),
                forces_replacement: false,
            });
        }
    }
}

/// For each set of settings that Terraform withholds, the resources that it withholds them of.
fn withheld_settings(changes: &Changes) -> Vec<String> {
    fn holds_stand_in(data: &Data) -> bool {
        match data {
            Data::String(text) => withheld::known(text).is_none(),
            Data::Array(items) => items.iter().any(holds_stand_in),
            Data::Object(fields) => fields.values().any(holds_stand_in),
            _ => false,
        }
    }
    let mut resources: BTreeMap<BTreeSet<&str>, Vec<&Address>> = BTreeMap::new();
    for change in &changes.list {
        let numbers = changes
            .after
            .common(&change.address)
            .into_iter()
            .flat_map(|(_, origin)| &origin.withheld)
            .map(|(setting, _)| *setting);
        let texts = change
            .attributes
            .iter()
            .filter(|attribute| holds_stand_in(&attribute.after))
            .map(|attribute| attribute.name.as_str());
        resources.entry(numbers.chain(texts).collect()).or_default().push(&change.address);
    }
    let sentence = |(settings, addresses): (BTreeSet<&str>, Vec<&Address>)| {
        format!(
            "Whatever rests on {}, which Terraform doesn't know yet or marks sensitive: {}.",
            joined(settings.iter().map(|name| format!("`{name}`")), ", "),
            examples(addresses, 3)
        )
    };
    resources.into_iter().filter(|(settings, _)| !settings.is_empty()).map(sentence).collect()
}

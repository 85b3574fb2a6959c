//! What an update of the stacks does to each resource. CloudFormation knows one by its logical id, and by nothing else.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::clusters::configuration_revision;
use super::pitfalls;
use super::rows::Declarations;
use super::schema::SOURCE_ARN;
use super::translation::{DELETION_POLICY, QUEUE_ID, QUEUE_POLICY, REPLACE_POLICY, Reading};
use super::value::has_symbol;
use crate::input::history::{self, BySide, Side};
use crate::model::{
    Action, AttributeChange, Change, Changes, Data, Doubt, FrontEnd, Kind, Resource, Spec, Table, attributes_of,
};
use crate::vocabulary::address::Address;

/// The estates of `readings` go into the result.
pub fn changes(readings: &mut BySide<Reading>) -> Changes {
    let mut update = Update {
        readings,
        list: Vec::new(),
        doubts: BTreeMap::new(),
        replaced_clusters: HashSet::default(),
        own: HashSet::default(),
    };
    for side in Side::BOTH {
        let Reading { estate, queues, declared, .. } = &readings[side];
        update.own.extend(estate.clusters.keys().map(|address| format!("${{{address}}}")));
        let read = declared.values().filter_map(|it| it.get(QUEUE_ID)?.as_str());
        update.own.extend(
            queues
                .keys()
                .map(Address::as_str)
                .chain(read)
                .flat_map(|id| ["", ".fifo"].map(|end| format!("${{{id}.Arn}}{end}"))),
        );
    }
    let BySide { before, after } = &*readings;
    update.compare(&before.estate.clusters, &after.estate.clusters);
    update.compare(&before.estate.topics, &after.estate.topics);
    update.compare(&before.estate.esms, &after.estate.esms);
    let deleted_queues = update.deleted_queues();
    let Update { list, doubts, .. } = update;

    let faults = pitfalls::of_update(&list, readings);
    for side in Side::BOTH {
        let Reading { estate, declared, .. } = &mut readings[side];
        for (address, cluster) in &mut estate.clusters {
            cluster.origin.provider.configuration = declared.get(address).and_then(configuration_revision);
        }
    }
    let mut changes = Changes {
        front_end: FrontEnd::CloudFormation,
        before: std::mem::take(&mut readings.before.estate),
        after: std::mem::take(&mut readings.after.estate),
        list,
        doubts,
        ..Changes::default()
    };
    for (address, queue) in deleted_queues {
        changes.before.esms.entry(address).and_modify(|esm| esm.origin.provider.deleted_queue = Some(queue));
    }
    for (address, setting, fault) in faults {
        match address.as_ref().and_then(|address| changes.after.origin_mut(address)) {
            Some(origin) => origin.faults.push((setting, fault)),
            None => changes.diagnostics.push(fault),
        }
    }
    history::complete_list(&mut changes.list, &changes.before, &changes.after, &BTreeMap::new());
    changes
}

struct Update<'a> {
    readings: &'a BySide<Reading>,
    list: Vec<Change>,
    doubts: BTreeMap<Address, Doubt>,
    replaced_clusters: HashSet<Address>,
    /// The symbols of the stacks' own clusters and queues. Two of them are sure to be two things.
    own: HashSet<String>,
}

impl Update<'_> {
    fn compare<R: Resource>(&mut self, before: &Table<R>, after: &Table<R>) {
        let all: BTreeSet<&Address> = after.keys().chain(before.keys()).collect();
        for address in all {
            let is_declared = |side: Side| self.readings[side].owns(address);
            let old = before.get_key_value(address).filter(|_| is_declared(Side::Before));
            let new = after.get_key_value(address).filter(|_| is_declared(Side::After));
            let doubt =
                [Side::After, Side::Before].into_iter().find_map(|side| self.readings[side].doubts.get(address));
            self.doubts.extend(doubt.map(|doubt| (address.clone(), doubt.clone())));
            match (old, new) {
                (Some(old), Some(new)) => self.keep(old, new),
                (None, Some(new)) => self.create(new),
                (Some(old), None) => {
                    let policy = self.readings.before.declared.get(address).and_then(|it| it.get(DELETION_POLICY));
                    let action =
                        if self.retains(address, policy, DELETION_POLICY) { Action::Forget } else { Action::Destroy };
                    self.remove(old, action);
                }
                (None, None) => {}
            }
        }
    }

    fn declarations(&self, address: &Address) -> Declarations<'_> {
        Declarations::of(self.readings, address)
    }

    fn create<R: Resource>(&mut self, new: (&Address, &R)) {
        let Some(mut change) = Change::between(None, Some(new), &BTreeMap::new()) else { return };
        let declarations = Declarations { before: None, ..self.declarations(new.0) };
        declarations.complete(&mut change.attributes, true);
        declarations.add_their_names(&mut change.attributes);
        self.list.push(change);
    }

    fn remove<R: Resource>(&mut self, old: (&Address, &R), action: Action) {
        self.list
            .extend(Change::between(Some(old), None, &BTreeMap::new()).map(|it| Change { action: Some(action), ..it }));
    }

    fn keep<R: Resource>(&mut self, old: (&Address, &R), new: (&Address, &R)) {
        let address = new.0;
        let mut continued = new.1.clone();
        continued.spec_mut().inherit(old.1.spec());
        let Some(mut change) = Change::between(Some(old), Some((address, &continued)), &BTreeMap::new()) else {
            return;
        };
        let rows = &mut change.attributes;
        // What only an import or the command line tells is no edit of the template.
        let known = attributes_of(R::Spec::KIND);
        rows.retain(|row| row.name != "region" && !known.named(&row.name).is_some_and(|it| it.is_cloud_id));
        let declarations = self.declarations(address);
        declarations.complete(rows, false);
        let is_own = |value: &Data| value.as_str().is_some_and(|symbol| self.own.contains(symbol));
        let mut is_sure = declarations.mark_replacement(rows, is_own);
        // A new cluster has a new ARN.
        if let Some(cluster) =
            new.1.spec().cluster().filter(|it| self.replaced_clusters.contains(it) && is_sure.is_none())
        {
            let row = AttributeChange::new("cluster".to_owned(), cluster.as_str().into(), cluster.as_str().into());
            rows.push(AttributeChange { forces_replacement: true, ..row });
            is_sure = Some(!self.doubts.contains_key(cluster));
        }
        declarations.add_their_names(rows);

        let Some(is_sure) = is_sure else {
            change.action = (!rows.is_empty()).then_some(Action::Update);
            self.list.push(change);
            return;
        };
        if !is_sure {
            let why = "it is replaced only if a value that isn't known differs from what is deployed".to_owned();
            self.doubts.entry(address.clone()).or_insert(Doubt { why, is_of_settings: false });
        }
        if R::Spec::KIND == Kind::Cluster {
            self.replaced_clusters.insert(address.clone());
        }
        if self.retains(address, self.readings.after.replace_policies.get(address), REPLACE_POLICY) {
            self.remove(old, Action::Forget);
            self.create(new);
        } else {
            self.list.push(Change { action: Some(Action::Replace), ..change });
        }
    }

    /// A `policy` that isn't known is taken to delete, with a doubt.
    fn retains(&mut self, address: &Address, policy: Option<&Data>, name: &str) -> bool {
        if policy.is_some_and(has_symbol) {
            let why = format!("a `{name}` that isn't known may retain it");
            self.doubts.entry(address.clone()).or_insert(Doubt { why, is_of_settings: false });
            return false;
        }
        policy.is_some()
    }

    /// The mappings whose queues are deleted or replaced, each with its queue.
    fn deleted_queues(&mut self) -> Vec<(Address, Address)> {
        let BySide { before, after } = self.readings;
        let mut deleted = Vec::new();
        for (address, declared) in &before.declared {
            let Some(queue) = declared.get(QUEUE_ID).and_then(Data::as_str).map(Address::new) else { continue };
            let earlier_arn = declared.get(SOURCE_ARN).unwrap_or(&Data::Null);
            let is_lost = match after.queues.get(&queue) {
                None if after.unread.stacks.iter().any(|stack| stack.covers(&queue)) || !after.has_stack_of(&queue) => {
                    false
                }
                None => !self.retains(address, declared.get(QUEUE_POLICY), DELETION_POLICY),
                Some(arn) => {
                    // The account and the region may be known on only one side.
                    let names = [arn, earlier_arn].map(|arn| arn.as_str().and_then(|it| it.rsplit(':').next()));
                    names[0] != names[1] && !self.retains(address, after.replace_policies.get(&queue), REPLACE_POLICY)
                }
            };
            if is_lost {
                deleted.push((address.clone(), queue));
            }
        }
        deleted
    }
}

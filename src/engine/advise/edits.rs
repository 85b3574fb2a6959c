//! Writes advice as edits to the configuration.
//!
//! With `for_each`, `count` or a module, one line sets an attribute of many resources. An edit must leave alone those
//! that the advice is not for. So a plain value is written only if every instance gets it. Otherwise the edit picks the
//! instances by key, and where that can't be done, there is no edit.

use std::collections::{BTreeMap, HashMap};

use super::report::{Advice, Edit, Reach};
use crate::model::{Estate, Origin};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::dialect::{Argument, Dialect};
use crate::vocabulary::phrases::joined;

/// An expression that picks more instances than this is too long to read.
const MOST_PICKED: usize = 6;

/// A block's file, and where in it the block starts.
type BlockId<'a> = (&'a str, usize);

/// The resources that one block makes, and the advice for them.
#[derive(Default)]
struct Block<'a> {
    instances: usize,
    /// The block in one instance of its module.
    in_first_module: Option<Address>,
    is_in_several_modules: bool,
    /// For each attribute, the instances that are to get each value.
    advised: HashMap<&'static str, BTreeMap<String, Vec<&'a Address>>>,
}

pub fn add_to(advice: &mut [Advice], estate: &Estate) {
    let origins = origins(estate);
    let mut blocks: HashMap<BlockId, Block> = HashMap::new();
    for (address, origin) in &origins {
        if let Some(id) = block_id(origin) {
            blocks.entry(id).or_default().add_instance(address);
        }
    }
    for piece in advice.iter() {
        for (&address, origin) in piece.addresses.iter().filter_map(|address| origins.get_key_value(address)) {
            if let Some(block) = block_id(origin).and_then(|id| blocks.get_mut(&id)) {
                block.add_advice(address, &piece.suggestion);
            }
        }
    }
    for piece in advice {
        for address in &piece.addresses {
            let Some(origin) = origins.get(address) else { continue };
            let is_another_tools = estate.manager(address).is_some_and(|manager| manager.root().is_some());
            let edit = match block_id(origin).and_then(|id| blocks.get(&id)) {
                Some(block) if !is_another_tools || has_own_block(origin) => {
                    block.edit(address, origin, &piece.suggestion)
                }
                _ => edit_unseen(address, origin, &arguments(address, &piece.suggestion)),
            };
            let owner = estate.owner(address).map(str::to_owned);
            piece.edits.push(Edit { owner, state: origin.elsewhere.as_ref().map(|state| state.path.clone()), ..edit });
        }
    }
}

/// What to write, in the words of whoever declares the resource.
fn arguments(address: &Address, suggestion: &Suggestion) -> Vec<Argument> {
    suggestion.arguments(Dialect::of(address))
}

/// Whether Terraform's block for the resource was read. If not, its origin has no place, or only its module's call.
fn has_own_block(origin: &Origin) -> bool {
    origin.block.as_ref().is_some_and(|header| header.text().starts_with("resource"))
}

/// For a resource whose block was not read, so that there are only the values to give.
fn edit_unseen(address: &Address, origin: &Origin, arguments: &[Argument]) -> Edit {
    let place = arguments.first().and_then(|first| origin.span(first.setting)).map(ToString::to_string);
    let mut after = String::new();
    for Argument { name, value, together_with, .. } in arguments {
        after += &format!("{name} = {value}\n");
        after.extend(together_with.map(|assignment| format!("{assignment}\n")));
    }
    Edit {
        address: address.clone(),
        owner: None,
        state: None,
        place,
        instances: 1,
        reach: Reach::All,
        before: String::new(),
        after,
    }
}

fn origins(estate: &Estate) -> BTreeMap<&Address, &Origin> {
    let clusters = estate.clusters.iter().map(|(address, cluster)| (address, &cluster.origin));
    let topics = estate.topics.iter().map(|(address, topic)| (address, &topic.origin));
    let esms = estate.esms.iter().map(|(address, esm)| (address, &esm.origin));
    clusters.chain(topics).chain(esms).collect()
}

fn block_id(origin: &Origin) -> Option<BlockId<'_>> {
    let span = origin.block.as_ref()?;
    Some((&span.file.name, span.range().start))
}

impl<'a> Block<'a> {
    fn add_instance(&mut self, address: &Address) {
        self.instances += 1;
        let in_module = address.without_own_key();
        match &self.in_first_module {
            Some(first) => self.is_in_several_modules |= *first != in_module,
            None => self.in_first_module = Some(in_module),
        }
    }

    fn add_advice(&mut self, address: &'a Address, suggestion: &Suggestion) {
        for Argument { name, value, .. } in arguments(address, suggestion) {
            self.advised.entry(name).or_default().entry(value.to_string()).or_default().push(address);
        }
    }

    fn edit(&self, address: &Address, origin: &Origin, suggestion: &Suggestion) -> Edit {
        let arguments = arguments(address, suggestion);
        let written = arguments.iter().find_map(|argument| origin.expression(argument.setting));
        let place = written.or_else(|| origin.span(arguments.first()?.setting));
        let mut edit = Edit {
            owner: None,
            state: None,
            address: address.clone(),
            place: place.map(ToString::to_string),
            instances: self.instances,
            reach: Reach::All,
            before: String::new(),
            after: String::new(),
        };
        let width = arguments.iter().map(|argument| argument.name.len()).max().unwrap_or(0);
        for Argument { setting, name, value, together_with, .. } in arguments {
            let value = value.to_string();
            let present = origin.expression(setting).map(|span| span.text());
            let expression = if self.all_instances_get(name, &value) {
                value
            } else if let Some(by_key) = self.expression_by_key(name, present) {
                edit.reach = Reach::ByKey;
                by_key
            } else {
                return Edit { reach: Reach::ByHand, before: String::new(), after: String::new(), ..edit };
            };
            if let Some(present) = present {
                edit.before += &format!("{name:width$} = {present}\n");
            }
            edit.after += &format!("{name:width$} = {expression}\n");
            if let Some(assignment) = together_with
                && present.is_none()
            {
                edit.after += &format!("{assignment}\n");
            }
        }
        edit
    }

    fn all_instances_get(&self, name: &str, value: &str) -> bool {
        let advised = self.advised.get(name).and_then(|by_value| by_value.get(value));
        advised.is_some_and(|instances| instances.len() == self.instances)
    }

    /// Gives each advised instance its value, and the others what they have. It covers all the advice for the
    /// attribute, so that no edit undoes another.
    fn expression_by_key(&self, name: &str, present: Option<&str>) -> Option<String> {
        let by_value = self.advised.get(name)?;
        let has_too_many = by_value.len() > MOST_PICKED || by_value.values().map(Vec::len).sum::<usize>() > MOST_PICKED;
        if self.is_in_several_modules || has_too_many {
            return None;
        }
        let mut expression = present.unwrap_or("null").to_owned();
        for (value, instances) in by_value {
            let tests: Option<Vec<String>> = instances.iter().copied().map(test_for_instance).collect();
            if expression.contains(['?', '\n']) {
                expression = format!("({expression})");
            }
            expression = format!("{} ? {value} : {expression}", joined(tests?, " || "));
        }
        Some(expression)
    }
}

/// A condition that holds for this instance of its block alone. `None` if its key would need escapes in HCL.
fn test_for_instance(address: &Address) -> Option<String> {
    let in_brackets = address.as_str().strip_prefix(address.without_own_key().as_str())?;
    let key = in_brackets.strip_prefix('[')?.strip_suffix(']')?;
    if key.contains(['\\', '{']) {
        None
    } else if key.starts_with('"') {
        Some(format!("each.key == {key}"))
    } else {
        Some(format!("count.index == {key}"))
    }
}

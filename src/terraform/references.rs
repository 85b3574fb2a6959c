//! Follows an expression to the resources that it refers to, through variables, `each` and modules' outputs.
//!
//! A plan doesn't say what a `local` is, so a reference through one ends there.

use std::collections::HashMap;

use super::configuration::{Block, Configuration, Module, Step, steps};
use super::instance::Instance;
use crate::model::Data;

/// Bounds the search from one expression, which modules could otherwise make exponential.
const MOST_HOPS: usize = 200;

pub struct References<'a> {
    configuration: &'a Configuration,
    /// By address with its key and, where it has one, also without.
    instances: HashMap<&'a str, Vec<&'a Instance>>,
}

/// Where an expression is evaluated.
#[derive(Clone)]
pub struct Place<'a> {
    /// Each call that leads here: its name, its key and its block.
    calls: Vec<(Step<'a>, &'a Block)>,
    /// The block that holds the expression, and the key of its instance.
    pub block: Option<&'a Block>,
    key: &'a str,
}

/// What an expression leads to.
#[derive(Default)]
pub struct Found<'r, 'a> {
    /// For each reference, the instances that it may mean.
    pub targets: Vec<&'r [&'a Instance]>,
    /// Constants, and the values of variables that are not sensitive.
    pub constants: Vec<&'a Data>,
    hops: usize,
}

impl<'a> References<'a> {
    pub fn new(configuration: &'a Configuration, all: &'a [Instance]) -> Self {
        let mut instances: HashMap<&str, Vec<&Instance>> = HashMap::new();
        for instance in all {
            let address = instance.address.as_str();
            let key = steps(address).last().map_or(0, |last| last.key.len());
            instances.entry(address).or_default().push(instance);
            if key > 0 {
                instances.entry(&address[..address.len() - key]).or_default().push(instance);
            }
        }
        Self { configuration, instances }
    }

    fn module(&self, place: &Place<'a>) -> &'a Module {
        place.calls.last().map_or(&self.configuration.root_module, |(_, call)| &call.module)
    }

    /// Of a resource, or of a module. `None` if its module is no longer called.
    pub fn place(&self, address: &'a str) -> Option<Place<'a>> {
        let (all, mut place) = (steps(address), Place { calls: Vec::new(), block: None, key: "" });
        let mut rest = &all[..];
        while let [Step { name: "module", .. }, call, inner @ ..] = rest {
            place.calls.push((*call, self.module(&place).module_calls.get(call.name)?));
            rest = inner;
        }
        let name = crate::words::joined(rest.iter().map(|step| step.name), ".");
        Some(Place {
            block: self.module(&place).resources.get(&name),
            key: rest.last().map_or("", |last| last.key),
            ..place
        })
    }

    pub fn follow(&self, place: &Place<'a>, expression: &'a Data) -> Found<'_, 'a> {
        let mut found = Found::default();
        self.search(place, expression, &mut found);
        found
    }

    fn search<'r>(&'r self, place: &Place<'a>, expression: &'a Data, found: &mut Found<'r, 'a>) {
        found.constants.extend(expression.get("constant_value"));
        let mut previous = "";
        for reference in expression["references"].as_array().into_iter().flatten().filter_map(Data::as_str) {
            // Terraform lists `a.b["k"].c`, and then each shorter form of it.
            let is_shorter_form = previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '[']));
            previous = reference;
            if !is_shorter_form && found.hops < MOST_HOPS {
                found.hops += 1;
                self.resolve(place, &steps(reference), found);
            }
        }
    }

    fn resolve<'r>(&'r self, place: &Place<'a>, reference: &[Step<'a>], found: &mut Found<'r, 'a>) {
        match (reference.first().map_or("", |root| root.name), reference) {
            ("var", [_, variable, inside @ ..]) => match place.calls.split_last() {
                Some((&(call, block), outer)) => {
                    self.search(
                        &Place { calls: outer.to_vec(), block: Some(block), key: call.key },
                        block.expression(variable.name),
                        found,
                    );
                }
                None => found.constants.extend(
                    self.configuration
                        .inputs
                        .get(variable.name)
                        .filter(|_| inside.is_empty())
                        .map(|input| &input["value"]),
                ),
            },
            ("each", _) if let Some(block) = place.block => {
                self.search(&Place { block: None, ..place.clone() }, &block.for_each_expression, found)
            }
            ("module", [_, call, output @ ..]) if let Some(block) = self.module(place).module_calls.get(call.name) => {
                // An index that is computed isn't listed. It is most often the referrer's own key.
                let key =
                    if call.key.is_empty() && !block.for_each_expression.is_null() { place.key } else { call.key };
                let inner = Place {
                    calls: [&place.calls[..], &[(Step { key, ..*call }, block)]].concat(),
                    block: None,
                    key: "",
                };
                let is_meant = |name: &str| output.first().is_none_or(|output| output.name == name);
                block
                    .module
                    .outputs
                    .iter()
                    .filter(|(name, _)| is_meant(name))
                    .for_each(|(_, output)| self.search(&inner, &output.expression, found));
            }
            ("data", [_, kind, name, ..]) => {
                found.targets.extend(self.instances_of(place, &format!("data.{}", kind.name), *name))
            }
            (kind, [_, name, ..]) => found.targets.extend(self.instances_of(place, kind, *name)),
            _ => {}
        }
    }

    fn instances_of(&self, place: &Place, kind: &str, name: Step) -> Option<&[&'a Instance]> {
        let module: String = place.calls.iter().map(|(call, _)| format!("module.{}{}.", call.name, call.key)).collect();
        let with_key = |key: &str| self.instances.get(format!("{module}{kind}.{}{key}", name.name).as_str());
        let own_key = if name.key.is_empty() && place.key.starts_with("[\"") { with_key(place.key) } else { None };
        own_key.or_else(|| with_key(name.key)).map(Vec::as_slice)
    }
}

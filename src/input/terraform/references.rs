//! Follows an expression to the resources that it refers to, through variables, locals, `each` and modules' outputs.
//!
//! A plan doesn't say what a `local` is, so a reference through one ends there unless its file was read.

use foldhash::HashMap;

use super::configuration::{Block, Configuration, Module, Segment, segments};
use super::instance::{BySide, Instance, Side, Type};
use super::locals::{Local, Meaning};
use crate::model::Data;
use crate::vocabulary::phrases::joined;

/// Bounds the search from one expression, which modules could otherwise make exponential.
const MOST_HOPS: usize = 200;

pub struct References<'a> {
    configuration: &'a Configuration,
    /// By address with its key and, where it has one, also without.
    instances: HashMap<&'a str, Vec<&'a Instance>>,
    /// By [`Type::naming_attribute`].
    named: BySide<HashMap<(Type, &'a str), Vec<&'a Instance>>>,
}

/// Where an expression is evaluated.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// Each module call that leads here, from the root.
    calls: Vec<(Segment<'a>, &'a Block)>,
    /// The block that holds the expression.
    pub block: Option<&'a Block>,
    /// That block's address within its module, if it is a resource.
    pub address: String,
    /// The key of that block's instance, in its brackets.
    key: &'a str,
    /// The fields to take from the expression's value, where only part of it is wanted.
    inside: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    /// The scope of the call of this module, and the call's name. `None` in the root module.
    pub fn caller(&self) -> Option<(Self, &'a str)> {
        let (&(call, block), outer_calls) = self.calls.split_last()?;
        Some((Self { calls: outer_calls.to_vec(), block: Some(block), key: call.key, ..Self::default() }, call.name))
    }

    /// For the expression that `reference` stands for, of which the reference takes the fields after its first two names.
    fn taking(&self, reference: &[Segment<'a>]) -> Self {
        let parts = reference.iter().skip(1).flat_map(|segment| [segment.name, unquoted(segment.key)]);
        let fields = parts.skip(1).filter(|field| !field.is_empty());
        Self { inside: fields.chain(self.inside.iter().copied()).collect(), ..self.clone() }
    }
}

/// What an expression leads to.
#[derive(Default)]
pub struct Found<'r, 'a> {
    /// For each reference, the instances that it may mean.
    pub targets: Vec<&'r [&'a Instance]>,
    /// Every resource that is referred to, even of a type that is not read.
    pub mentions: Vec<Mention<'a>>,
    pub looked_up: Vec<Lookup<'a>>,
    /// Constants, and the values of variables that are not sensitive.
    pub constants: Vec<&'a Data>,
    /// Some reference could not be followed to its end.
    pub is_partial: bool,
    hops: usize,
}

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub resource_type: &'a str,
    /// Empty if it is the whole resource, or follows a computed key.
    pub attribute: &'a str,
}

/// A value that is taken from a data source.
pub struct Lookup<'a> {
    pub source: &'a Instance,
    /// Such as `outputs.brokers`.
    pub path: String,
}

impl Found<'_, '_> {
    /// Counts a step of the search. False once there were too many.
    fn hop(&mut self) -> bool {
        self.hops += 1;
        self.is_partial |= self.hops > MOST_HOPS;
        self.hops <= MOST_HOPS
    }
}

impl<'a> References<'a> {
    pub fn new(configuration: &'a Configuration, all: &'a [Instance]) -> Self {
        let mut references = Self { configuration, instances: HashMap::default(), named: BySide::default() };
        for instance in all {
            references.add(instance);
        }
        references
    }

    fn add(&mut self, instance: &'a Instance) {
        let address = instance.address.as_str();
        self.instances.entry(address).or_default().push(instance);
        if let Some(last) = segments(address).last()
            && !last.key.is_empty()
            && let Some(block) = address.strip_suffix(last.key)
        {
            self.instances.entry(block).or_default().push(instance);
        }
        let Some(attribute) = instance.kind.naming_attribute() else { return };
        for side in Side::BOTH {
            if let Some(name) = instance.values(side).and_then(|values| values.known(attribute)) {
                self.named[side].entry((instance.kind, name)).or_default().push(instance);
            }
        }
    }

    /// The resources and data sources of a type whose [`Type::naming_attribute`] is `name`.
    pub fn named(&self, side: Side, kind: Type, name: &str) -> Vec<&'a Instance> {
        let named: &HashMap<(Type, &str), Vec<&'a Instance>> = &self.named[side];
        named.get(&(kind, name)).cloned().unwrap_or_default()
    }

    pub fn module(&self, scope: &Scope<'a>) -> &'a Module {
        scope.calls.last().map_or(&self.configuration.root_module, |(_, call)| &call.module)
    }

    /// Of a resource, or of a module. `None` if its module is no longer called.
    pub fn scope_of(&self, address: &'a str) -> Option<Scope<'a>> {
        let mut scope = Scope::default();
        let all = segments(address);
        let mut rest = &all[..];
        while let [Segment { name: "module", .. }, call, inner @ ..] = rest {
            scope.calls.push((*call, self.module(&scope).module_calls.get(call.name)?));
            rest = inner;
        }
        scope.address = joined(rest.iter().map(|segment| segment.name), ".");
        scope.block = self.module(&scope).resources.get(&scope.address);
        scope.key = rest.last().map_or("", |last| last.key);
        Some(scope)
    }

    pub fn follow(&self, scope: &Scope<'a>, expression: &'a Data) -> Found<'_, 'a> {
        let mut found = Found::default();
        self.search(scope, expression, &mut found);
        found
    }

    /// For the Kafka provider that has this key.
    pub fn follow_bootstrap_servers(&self, provider_key: &str) -> Option<Found<'_, 'a>> {
        let provider = self.configuration.provider_config.get(provider_key)?;
        Some(self.follow(&self.scope_of(&provider.module_address)?, &provider.expressions.bootstrap_servers))
    }

    fn search<'r>(&'r self, scope: &Scope<'a>, expression: &'a Data, found: &mut Found<'r, 'a>) {
        found.constants.extend(expression.get("constant_value"));
        let keyed = Scope { key: computed_key(scope, expression), ..scope.clone() };
        let mut previous = "";
        for reference in references_of(expression) {
            // Terraform lists `a.b["k"].c`, and then each shorter form of it.
            let is_shorter_form = previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '[']));
            previous = reference;
            if is_shorter_form {
                continue;
            }
            if !found.hop() {
                return;
            }
            match &segments(reference)[..] {
                each @ [Segment { name: "each", .. }, ..] => self.resolve_each(scope, each, found),
                other => self.resolve(&keyed, other, found),
            }
        }
    }

    fn resolve<'r>(&'r self, scope: &Scope<'a>, reference: &[Segment<'a>], found: &mut Found<'r, 'a>) {
        let Some((root, rest)) = reference.split_first() else { return };
        match (root.name, rest) {
            ("var", [variable, inside @ ..]) => {
                self.resolve_variable(&scope.taking(reference), variable.name, inside.is_empty(), found);
            }
            ("local", [local, ..]) => self.resolve_local(&scope.taking(reference), local.name, found),
            ("module", [call, output @ ..]) => self.resolve_outputs(scope, *call, output.first(), found),
            ("data", [kind, name, inside @ ..]) => self.resolve_data_source(scope, kind.name, *name, inside, found),
            // A resource's type starts with its provider's name, which tells it from `count`, `path` and the like.
            (resource_type, [name, attributes @ ..]) if resource_type.contains('_') => {
                found.mentions.push(Mention { resource_type, attribute: attributes.first().map_or("", |it| it.name) });
                found.targets.extend(self.instances_of(scope, resource_type, *name));
            }
            _ => {}
        }
    }

    fn resolve_each<'r>(&'r self, scope: &Scope<'a>, reference: &[Segment<'a>], found: &mut Found<'r, 'a>) {
        let Some(block) = scope.block else { return };
        let mut element = Scope { block: None, ..scope.taking(reference) };
        element.inside.insert(0, unquoted(scope.key));
        self.search(&element, &block.for_each_expression, found);
    }

    /// In a module, a variable is an argument of its call. In the root it has a value, which is of use only whole.
    fn resolve_variable<'r>(&'r self, scope: &Scope<'a>, name: &str, is_whole: bool, found: &mut Found<'r, 'a>) {
        if let Some((mut caller, _)) = scope.caller()
            && let Some(call) = caller.block
        {
            caller.inside.clone_from(&scope.inside);
            if caller.key.is_empty() {
                caller.key = scope.key;
            }
            self.search(&caller, call.expression(name), found);
        } else if is_whole && let Some(input) = self.configuration.inputs.get(name) {
            found.constants.push(&input["value"]);
        }
    }

    fn resolve_local<'r>(&'r self, scope: &Scope<'a>, name: &str, found: &mut Found<'r, 'a>) {
        let Some(local) = self.module(scope).folder.locals.get(name) else {
            found.is_partial = true;
            return;
        };
        let named = local.narrowed(scope.inside.iter().copied());
        let wanted = named.field(unquoted(scope.key)).unwrap_or(named);
        let constants = found.constants.len();
        self.search_local(&Scope { block: None, ..scope.clone() }, wanted, found);
        // Only one of an object's values is meant, and there is no telling which.
        if matches!(wanted.meaning, Meaning::Object(_)) {
            found.constants.truncate(constants);
        }
    }

    fn search_local<'r>(&'r self, scope: &Scope<'a>, local: &'a Local, found: &mut Found<'r, 'a>) {
        match &local.meaning {
            Meaning::Expression(expression) => self.search(scope, expression, found),
            Meaning::Object(fields) => {
                for field in fields.values() {
                    if !found.hop() {
                        return;
                    }
                    self.search_local(scope, field, found);
                }
            }
        }
    }

    /// Without a `wanted` output, all of them are meant.
    fn resolve_outputs<'r>(
        &'r self,
        scope: &Scope<'a>,
        mut call: Segment<'a>,
        wanted: Option<&Segment>,
        found: &mut Found<'r, 'a>,
    ) {
        let Some(block) = self.module(scope).module_calls.get(call.name) else { return };
        if call.key.is_empty() && block.is_repeated() {
            call.key = scope.key;
            found.is_partial |= call.key.is_empty();
        }
        let mut inner = Scope { calls: scope.calls.clone(), ..Scope::default() };
        inner.calls.push((call, block));
        for (name, output) in &block.module.outputs {
            if wanted.is_none_or(|wanted| wanted.name == name) {
                self.search(&inner, &output.expression, found);
            }
        }
    }

    fn resolve_data_source<'r>(
        &'r self,
        scope: &Scope<'a>,
        kind: &str,
        label: Segment,
        inside: &[Segment],
        found: &mut Found<'r, 'a>,
    ) {
        let kind = format!("data.{kind}");
        let instances = self.instances_of(scope, &kind, label);
        found.targets.extend(instances);
        if let Some(&[source]) = instances {
            found.looked_up.push(Lookup { source, path: joined(inside.iter().map(|segment| segment.name), ".") });
        }
        // These only look a cluster up, so they stand for it.
        let argument = match kind.as_str() {
            "data.aws_msk_bootstrap_brokers" => "cluster_arn",
            "data.aws_msk_cluster" => "cluster_name",
            _ => return,
        };
        if let Some(block) = self.module(scope).resources.get(&format!("{kind}.{}", label.name)) {
            let constants = found.constants.len();
            self.search(&Scope { block: Some(block), ..scope.clone() }, block.expression(argument), found);
            found.constants.truncate(constants);
        }
    }

    fn instances_of(&self, scope: &Scope, kind: &str, label: Segment) -> Option<&[&'a Instance]> {
        let module: String = scope.calls.iter().map(|(call, _)| format!("module.{}{}.", call.name, call.key)).collect();
        let with_key = |key: &str| self.instances.get(format!("{module}{kind}.{}{key}", label.name).as_str());
        let key = if label.key.is_empty() { scope.key } else { label.key };
        with_key(key).or_else(|| with_key(label.key)).map(Vec::as_slice)
    }
}

pub fn references_of(expression: &Data) -> impl Iterator<Item = &str> {
    expression["references"].as_array().into_iter().flatten().filter_map(Data::as_str)
}

/// A plan doesn't list a key that is computed. It is the referrer's own, unless the expression takes it from a field of
/// `each.value`, or doesn't use `count.index`. Empty if it can't be told.
fn computed_key<'a>(scope: &Scope<'a>, expression: &Data) -> &'a str {
    let is_own = if scope.key.starts_with("[\"") {
        let is_field = |reference: &str| reference.strip_prefix("each.value").is_some_and(|field| !field.is_empty());
        !references_of(expression).any(is_field)
    } else {
        references_of(expression).any(|reference| reference == "count.index")
    };
    if is_own { scope.key } else { "" }
}

/// `orders` from `["orders"]`.
fn unquoted(key: &str) -> &str {
    key.trim_matches(['[', ']', '"'])
}

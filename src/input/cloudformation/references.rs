//! `Ref`, `Fn::GetAtt` and `Fn::ImportValue`, and whether a resource exists at all.
//!
//! What CloudFormation names by itself is a symbol of its address. So a function is one value, by its name or its ARN.

use std::ops::Range;
use std::rc::Rc;

use super::deployment::Scope;
use super::parameters::{PSEUDO_PARAMETERS, Told, is_in_parameter_store};
use super::resource::Resource;
use super::sam::ALIAS_PROPERTY;
use super::schema::{ALIAS, CLUSTER, CONFIGURATION, FUNCTION, QUEUE, SERVERLESS_CLUSTER, TOPIC, VERSION};
use super::template::{SAM, is_secret};
use super::tree::Node;
use super::value::{Shape, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::quoted;

#[derive(Clone)]
pub enum Existence {
    Certain,
    /// It hangs on this condition, which can't be worked out.
    Undecided(Rc<str>),
    Absent,
}

impl Scope<'_> {
    pub fn existence(self, resource: &Resource) -> Existence {
        let own = match resource.attributes.get("Condition").and_then(|node| Some((node.text()?, node))) {
            Some((name, node)) => match self.condition(name, node) {
                Some(true) => Existence::Certain,
                Some(false) => Existence::Absent,
                None => Existence::Undecided(name.into()),
            },
            None => Existence::Certain,
        };
        match (own, self.parent().map(|(outer, stack)| outer.existence(stack))) {
            (_, Some(Existence::Absent)) => Existence::Absent,
            (Existence::Certain, Some(of_stack)) => of_stack,
            (own, _) => own,
        }
    }

    /// One property of a resource, without the rest.
    pub fn property(self, resource: &Resource, name: &str) -> Value {
        match resource.properties.get(name) {
            Some(node) => self.resolve(node),
            None if resource.properties.call().is_some() => {
                self.resolve(&resource.properties).get(name).cloned().unwrap_or_default()
            }
            None if resource.properties.get("Fn::Transform").is_some() => {
                Value::symbol(format!("{}.{name}", self.address(&resource.id)))
            }
            None => Value::default(),
        }
    }

    pub fn reference(self, name: &str, at: &Range<usize>) -> Value {
        if name == "AWS::NoValue" {
            return Value::default();
        }
        if PSEUDO_PARAMETERS.contains(&name) {
            return self.pseudo_parameter(name);
        }
        if let Some(declaration) = self.frame.template.parameter(name) {
            return self.parameter(name, declaration);
        }
        let Some(resource) = self.referred_to(name, at) else { return self.made_by_transform(name, at) };
        match &*resource.kind {
            FUNCTION => self.function_name(resource),
            ALIAS => self.function_arn(&self.alias_name(resource)),
            VERSION => self.function_arn(&self.version_name(resource)),
            QUEUE => Value::symbol(format!("{}.QueueUrl", self.address(name))),
            _ => Value::symbol(self.address(name)),
        }
    }

    pub fn attribute(self, id: &str, name: &str, at: &Range<usize>) -> Value {
        let opaque = || Value::symbol(format!("{}.{name}", self.address(id)));
        let Some(resource) = self.referred_to(id, at) else {
            self.made_by_transform(id, at);
            return opaque();
        };
        match (&*resource.kind, name) {
            (FUNCTION, "Arn") => self.function_arn(&self.function_name(resource)),
            // Only SAM has these, which `Fn::Sub` spells like attributes.
            (FUNCTION, "Alias") => self.function_arn(&self.published_name(resource)),
            (FUNCTION, "Version") => self.function_arn(&Value::concat([&self.function_name(resource), &opaque()], ":")),
            (QUEUE, "Arn") => self.queue_arn(resource),
            (QUEUE, "QueueName") if resource.properties.get(name).is_some() => self.property(resource, name),
            (CLUSTER | SERVERLESS_CLUSTER | CONFIGURATION, "Arn")
            | (TOPIC, "TopicArn")
            | (ALIAS, "AliasArn")
            | (VERSION, "FunctionArn") => self.reference(id, at),
            _ => {
                let output = self.child(id).zip(name.strip_prefix("Outputs."));
                output.and_then(|(nested, output)| nested.output(output)).unwrap_or_else(opaque)
            }
        }
    }

    pub fn import(self, name: &Value) -> Value {
        let exported =
            name.known().and_then(|name| self.exporter(name)).and_then(|(other, output)| other.output(output));
        exported.unwrap_or_else(|| Value::symbol(format!("import {}", name.written())))
    }

    fn output(self, name: &str) -> Option<Value> {
        Some(self.evaluate(self.frame.outputs.find(&[name, "Value"])?))
    }

    fn referred_to(&self, id: &str, at: &Range<usize>) -> Option<&Resource> {
        let resource = self.frame.resources.get(id)?;
        if matches!(self.existence(resource), Existence::Absent) {
            let message = format!("the stack will fail: this refers to {id}, whose condition is false");
            let help = "give this resource the same `Condition`, or put the reference in an `Fn::If`";
            self.fault(at, Diagnostic::error(Code::UnknownReference, message).help(help));
        }
        Some(resource)
    }

    /// For a name that the template doesn't declare.
    fn made_by_transform(self, name: &str, at: &Range<usize>) -> Value {
        let template = &self.frame.template;
        if let Some((id, attribute)) = name.split_once('.') {
            return self.attribute(id, attribute, at);
        }
        let is_of_sam = |resource: &&Resource| {
            name.starts_with(&*resource.id)
                && resource.attributes.text_at(&["Type"]).is_some_and(|it| it.starts_with("AWS::Serverless::"))
        };
        let owner = self.frame.resources.values().rfind(is_of_sam);
        if let Some(function) = owner.filter(|it| name[it.id.len()..].starts_with("Alias")) {
            return self.function_arn(&self.published_name(function));
        }
        let is_of_api = template.transforms().contains(&SAM) && name.starts_with("Serverless");
        if owner.is_some() || is_of_api || !template.macros().is_empty() || !self.frame.unexpanded.is_empty() {
            return Value::symbol(self.address(name));
        }
        let parameters = template.root.get("Parameters").map_or(&[][..], Node::entries).iter().map(|entry| &*entry.key);
        let declared = parameters.chain(self.frame.resources.keys().map(|id| &**id)).chain(PSEUDO_PARAMETERS);
        self.spend(self.frame.resources.len(), at);
        let error =
            Diagnostic::error(Code::UnknownReference, format!("there is no parameter or resource {}", quoted(name)));
        self.fault(at, error.help_if(did_you_mean(name, declared)))
    }
}

/// Parameters.
impl Scope<'_> {
    pub fn pseudo_parameter(self, name: &str) -> Value {
        let stack = self.frame.stack;
        if let Some((outer, resource)) = self.parent().filter(|_| matches!(name, "AWS::StackName" | "AWS::StackId")) {
            return Value::symbol(format!("{}.{name}", outer.address(&resource.id)));
        }
        let [account, region] = stack.environment();
        let of_cdk = match name {
            "AWS::AccountId" => account,
            "AWS::Region" => region,
            "AWS::StackName" => stack.cdk.as_ref().map(|cdk| cdk.stack_name.as_str()),
            _ => None,
        };
        let is_in =
            |start| self.pseudo_parameter("AWS::Region").known().is_some_and(|region| region.starts_with(start));
        Value::of(match (of_cdk, self.deployment.parameters.told(stack, name, None), name) {
            (Some(value), ..) | (_, Told::Value(value), _) => value,
            (.., "AWS::Partition") if is_in("cn-") => "aws-cn",
            (.., "AWS::Partition") if is_in("us-gov-") => "aws-us-gov",
            (.., "AWS::Partition") => "aws",
            (.., "AWS::URLSuffix") if is_in("cn-") => "amazonaws.com.cn",
            (.., "AWS::URLSuffix") => "amazonaws.com",
            _ => return Value::symbol(name),
        })
    }

    fn parameter(self, name: &str, declaration: &Node) -> Value {
        let symbol =
            || Value::symbol(if self.parent().is_some() { self.address(name).to_string() } else { name.to_owned() });
        if is_secret(declaration) && !self.deployment.sees_secrets.get() {
            return symbol();
        }
        let stored_at = |path: &str| Value::symbol(format!("ssm:{path}"));
        let written =
            |value: Value| if is_in_parameter_store(declaration) { stored_at(&value.written()) } else { value };
        let default = declaration.text_at(&["Default"]).map(|text| written(Value::of(text)));
        let value = match self.parent() {
            // A nested stack is given its parameters anew in each update, so there a default is the value.
            Some((outer, stack)) => {
                let passed = stack.properties.find(&["Parameters", name]).map(|node| outer.evaluate(node));
                passed.filter(Value::is_set).map(written).or(default)
            }
            None => match self.deployment.parameters.told(self.frame.stack, name, Some(declaration)) {
                Told::Value(text) => Some(Value::of(text)),
                Told::Path(path) => Some(stored_at(path)),
                Told::Unknown => None,
                Told::Nothing => {
                    if default.as_ref().is_some_and(|it| it.known().is_some()) {
                        self.deployment.defaults.borrow_mut().insert(name.into());
                    }
                    default
                }
            },
        };
        let value = value.unwrap_or_else(symbol);
        let is_list = declaration.text_at(&["Type"]).is_some_and(|kind| kind.contains("List"));
        match value.known().filter(|text| is_list && self.spend(text.len() / 2, &declaration.at)) {
            Some(text) => Shape::List(text.split(',').map(|item| Value::of(item.trim())).collect()).into(),
            None => value,
        }
    }
}

/// The names of functions and queues.
impl Scope<'_> {
    pub fn function_name(self, function: &Resource) -> Value {
        Some(self.property(function, "FunctionName"))
            .filter(Value::is_set)
            .unwrap_or_else(|| Value::symbol(self.address(&function.id)))
    }

    /// `NAME:ALIAS`, for the alias that SAM keeps on the function's newest version.
    pub fn published_name(self, function: &Resource) -> Value {
        let parts = [self.function_name(function), self.property(function, ALIAS_PROPERTY)];
        Value::concat(parts.iter().filter(|part| !part.written().is_empty()), ":")
    }

    /// The function that an alias or a version is of.
    pub fn target_name(self, resource: &Resource) -> Value {
        without_arn(&self.property(resource, "FunctionName"))
    }

    pub fn alias_name(self, alias: &Resource) -> Value {
        Value::concat([&self.target_name(alias), &self.property(alias, "Name")], ":")
    }

    pub fn version_name(self, version: &Resource) -> Value {
        Value::concat(
            [&self.target_name(version), &Value::symbol(format!("{}.Version", self.address(&version.id)))],
            ":",
        )
    }

    fn function_arn(self, name: &Value) -> Value {
        self.arn("lambda", &Value::concat([&Value::of("function"), name], ":"))
    }

    pub fn queue_arn(self, queue: &Resource) -> Value {
        let name = self.property(queue, "QueueName");
        if name.is_set() {
            return self.arn("sqs", &name);
        }
        let fifo = self.property(queue, "FifoQueue");
        if fifo.is_set() && !fifo.has_symbol() && fifo.is_true().is_none() {
            self.fault(&queue.at, Diagnostic::error(Code::InvalidValue, "`FifoQueue` must be true or false"));
        }
        let suffix = if fifo.is_true() == Some(true) { ".fifo" } else { "" };
        Value::concat([&Value::symbol(format!("{}.Arn", self.address(&queue.id))), &Value::of(suffix)], "")
    }

    fn arn(self, service: &str, resource: &Value) -> Value {
        let [partition, region, account] =
            ["AWS::Partition", "AWS::Region", "AWS::AccountId"].map(|it| self.pseudo_parameter(it));
        Value::concat([&Value::of("arn"), &partition, &Value::of(service), &region, &account, resource], ":")
    }
}

/// `NAME` or `NAME:ALIAS`, however the function is spelled. That may be known although its ARN is not.
pub fn without_arn(function: &Value) -> Value {
    let whole = function.written();
    let name = whole.split_once(":function:").filter(|_| whole.starts_with("arn:")).map_or(&*whole, |(_, name)| name);
    let name = name.strip_suffix(":$LATEST").unwrap_or(name).to_owned();
    if function.has_symbol() && name.contains("${") { Shape::Symbolic(name).into() } else { Value::of(name) }
}

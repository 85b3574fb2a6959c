//! The values that `--var` and `--var-file` give to parameters.

use super::stacks::Stack;
use super::template::{Loader, Template, is_secret};
use super::tree::Node;
use crate::input::config::Assignment;
use crate::language::{Files, NoNames, Runtime, Scope, parse_body};
use crate::model::Data;
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile, did_you_mean};
use crate::vocabulary::phrases::{joined, listed, quoted};

pub const PSEUDO_PARAMETERS: [&str; 7] = [
    "AWS::AccountId",
    "AWS::NotificationARNs",
    "AWS::Partition",
    "AWS::Region",
    "AWS::StackId",
    "AWS::StackName",
    "AWS::URLSuffix",
];

/// What `describe-stacks` prints for a `NoEcho` parameter.
const MASK: &str = "****";

/// In the order in which they were given.
pub struct Parameters(Vec<Given>);

struct Given {
    /// `NAME`, or `STACK:NAME` for one stack of the CDK's.
    name: String,
    /// `None` for the value that is deployed, whatever that is.
    value: Option<String>,
    source: Said,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Said {
    ByFlag,
    InFile,
    /// In a file, as the value that Parameter Store had.
    AsResolved,
}

/// What a stack is told about one parameter.
pub enum Told<'a> {
    Nothing,
    Value(&'a str),
    /// It has a value, which isn't given.
    Unknown,
    /// Where Parameter Store has the value.
    Path(&'a str),
}

pub fn is_in_parameter_store(declaration: &Node) -> bool {
    declaration.text_at(&["Type"]).is_some_and(|kind| kind.starts_with("AWS::SSM::Parameter::Value<"))
}

impl Parameters {
    pub fn read(assignments: &[Assignment], files: &dyn Files) -> Result<Self, Diagnostic> {
        let mut all = Vec::new();
        for assignment in assignments {
            match assignment {
                Assignment::Variable { name, text } => {
                    all.push(Given { name: name.clone(), value: Some(text.clone()), source: Said::ByFlag });
                }
                Assignment::File(path) if path.ends_with(".tfvars") => all.extend(in_hcl(path, files)?),
                Assignment::File(path) => all.extend(in_parameter_file(path, files)?),
            }
        }
        Ok(Self(all))
    }

    /// `declaration` is `None` for a pseudo parameter.
    pub fn told(&self, stack: &Stack, name: &str, declaration: Option<&Node>) -> Told<'_> {
        let Some(given) = self.0.iter().rfind(|given| given.name_in(stack) == name) else { return Told::Nothing };
        let Some(value) = given.value.as_deref() else { return Told::Unknown };
        let is_path = match given.source {
            Said::ByFlag => value.starts_with('/'),
            Said::InFile => true,
            Said::AsResolved => false,
        };
        if is_path && declaration.is_some_and(is_in_parameter_store) { Told::Path(value) } else { Told::Value(value) }
    }

    /// A misspelt `--var` would leave the default in place. A file may be shared by several templates.
    pub fn check_declared<'a>(&self, stacks: impl Iterator<Item = &'a Stack> + Clone) -> Result<(), Diagnostic> {
        let declared = |stack: &'a Stack| {
            let own = stack.template.root.get("Parameters").map_or(&[][..], Node::entries);
            own.iter().map(|entry| &*entry.key).chain(PSEUDO_PARAMETERS)
        };
        for given in self.0.iter().filter(|given| given.source == Said::ByFlag) {
            if !stacks.clone().any(|stack| declared(stack).any(|name| name == given.name_in(stack))) {
                let message = format!("--var sets {}, which is not a parameter of the template", quoted(&given.name));
                let help = did_you_mean(&given.name, stacks.flat_map(declared));
                return Err(Diagnostic::error(Code::UnknownReference, message).help_if(help));
            }
        }
        Ok(())
    }

    /// For the values that CloudFormation would refuse before it changes anything.
    pub fn refusals(&self, stack: &Stack) -> Vec<Diagnostic> {
        let declared = stack.template.root.get("Parameters").map_or(&[][..], Node::entries);
        let refusals = declared.iter().filter(|it| !is_in_parameter_store(&it.value)).filter_map(|entry| {
            let value = match self.told(stack, &entry.key, Some(&entry.value)) {
                Told::Value(value) => value,
                Told::Nothing => entry.value.text_at(&["Default"])?,
                Told::Unknown | Told::Path(_) => return None,
            };
            refusal(&entry.key, value, &entry.value, &stack.template)
        });
        refusals.collect()
    }
}

impl Given {
    fn name_in(&self, stack: &Stack) -> &str {
        let own = self.name.strip_prefix(stack.name.as_str()).and_then(|rest| rest.strip_prefix(':'));
        own.filter(|name| !name.starts_with(':')).unwrap_or(&self.name)
    }

    fn in_file(name: &str, value: Option<&str>) -> Self {
        Self { name: name.to_owned(), value: value.filter(|it| *it != MASK).map(str::to_owned), source: Said::InFile }
    }
}

fn refusal(name: &str, value: &str, declaration: &Node, template: &Template) -> Option<Diagnostic> {
    let kind = declaration.text_at(&["Type"])?;
    let allowed: Vec<&str> =
        declaration.get("AllowedValues").map_or(&[][..], Node::items).iter().filter_map(Node::text).collect();
    let bound = |key| declaration.text_at(&[key])?.parse::<f64>().ok();
    let number = value.trim().parse::<f64>().ok().filter(|_| kind == "Number");
    let is_allowed = |it: &&str| *it == value || (number.is_some() && it.parse().ok() == number);
    let (key, needed) = match number {
        _ if kind.contains("List") || value.contains("{{resolve:") => return None,
        None if kind == "Number" => ("Type", "a number".to_owned()),
        _ if allowed.is_empty() || allowed.iter().any(is_allowed) => {
            match (number?, bound("MinValue"), bound("MaxValue")) {
                (number, Some(least), _) if number < least => ("MinValue", format!("at least {least}")),
                (number, _, Some(most)) if number > most => ("MaxValue", format!("at most {most}")),
                _ => return None,
            }
        }
        _ if is_secret(declaration) => ("AllowedValues", "one of its `AllowedValues`".to_owned()),
        _ => ("AllowedValues", listed(allowed.iter().map(|it| quoted(it)), "or")),
    };
    let shown = if is_secret(declaration) { "the value".to_owned() } else { quoted(value) };
    let message = format!("CloudFormation will refuse {shown} for the parameter {name}, which must be {needed}");
    Some(Diagnostic::error(Code::InvalidValue, message).at(&template.span(&declaration.entry(key)?.at)))
}

/// The CLI's list, CodePipeline's and Git sync's maps, a plain map, or what `describe-stacks` prints.
fn in_parameter_file(path: &str, files: &dyn Files) -> Result<Vec<Given>, Diagnostic> {
    let whole = Loader::new(files).tree(path)?;
    let stack = match whole.get("Stacks").map(Node::items) {
        Some([only]) => only,
        _ => &whole,
    };
    let body = stack.get("Parameters").or(stack.get("parameters")).unwrap_or(stack);
    let of_list = body.items().iter().map(|item| match item.text() {
        Some(pair) => pair.split_once('=').map(|(name, value)| Given::in_file(name, Some(value))),
        None => {
            let name = item.text_at(&["ParameterKey"])?;
            Some(match item.text_at(&["ResolvedValue"]) {
                Some(value) => Given { source: Said::AsResolved, ..Given::in_file(name, Some(value)) },
                None if item.get("ParameterValue").is_some_and(|it| it.is_map() || !it.items().is_empty()) => {
                    return None;
                }
                None => Given::in_file(name, item.text_at(&["ParameterValue"])),
            })
        }
    });
    let of_map = body.entries().iter().map(|entry| {
        let parts: Option<Vec<&str>> = entry.value.items().iter().map(Node::text).collect();
        let list = parts.filter(|_| !entry.value.is_map()).map(|parts| parts.join(","));
        Some(Given::in_file(&entry.key, Some(entry.value.text().or(list.as_deref())?)))
    });
    let given: Option<Vec<Given>> = of_list.chain(of_map).collect();
    given.filter(|_| body.text().is_none()).ok_or_else(|| {
        let error = Diagnostic::error(Code::InvalidInput, format!("{path} is not a file of one stack's parameters"));
        error.help(r#"write [{"ParameterKey": "NAME", "ParameterValue": "VALUE"}], or {"NAME": "VALUE"}"#).in_file(path)
    })
}

/// An error shows no source, which may hold secrets.
fn in_hcl(path: &str, files: &dyn Files) -> Result<Vec<Given>, Diagnostic> {
    let without_source = |error: Diagnostic| Diagnostic { labels: Vec::new(), ..error };
    let body = parse_body(&SourceFile::new(path, Loader::new(files).text(path)?)).map_err(without_source)?;
    let runtime = Runtime::new(files);
    let plain = |data: &Data| data.as_str().map_or_else(|| data.to_string(), str::to_owned);
    let mut all = Vec::new();
    for attribute in &body.attributes {
        let Ok(value) = Scope::new(&runtime, &NoNames).evaluate(&attribute.value) else {
            let message = format!("the value of {} is not a constant", attribute.name.text());
            return Err(without_source(Diagnostic::error(Code::InvalidExpression, message).at(&attribute.name)));
        };
        let text = match value.to_data() {
            Data::Array(items) => joined(items.iter().map(plain), ","),
            other => plain(&other),
        };
        all.push(Given::in_file(attribute.name.text(), Some(&text)));
    }
    Ok(all)
}

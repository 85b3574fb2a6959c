//! Values for the root module's variables, from the environment, from files and from the command line.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::instance::RootValue;
use super::loader::Loader;
use super::module::{Module, Namespace};
use crate::language::{Document, EvalResult, Type, Value, decode_json, parse_body, parse_expression};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity, SourceFile, did_you_mean};
use crate::vocabulary::phrases::quoted;

#[derive(Clone, Debug)]
pub enum Assignment {
    Variable { name: String, text: String },
    File(String),
}

#[derive(Clone, Debug, Default)]
pub struct Variables {
    /// By the name that follows `BROKERPLAN_VAR_`.
    pub environment: BTreeMap<String, String>,
    /// In the order of the command line.
    pub assignments: Vec<Assignment>,
}

type Inputs = BTreeMap<String, RootValue>;

impl Loader<'_> {
    /// Each source overrides those before it.
    pub(super) fn inputs(&self, root: &Module, variables: &Variables) -> Inputs {
        let mut inputs = Inputs::new();
        for (name, text) in &variables.environment {
            if root.declares(Namespace::Variable, name) {
                let input = self.input_from_text(root, name, text, &format!("BROKERPLAN_VAR_{name}"));
                inputs.insert(name.clone(), input);
            }
        }
        for path in self.automatic_variable_files() {
            self.ok_or_report(self.read_variable_file(root, &path, &mut inputs));
        }
        for assignment in &variables.assignments {
            match assignment {
                Assignment::File(path) => {
                    self.ok_or_report(self.read_variable_file(root, path, &mut inputs));
                }
                Assignment::Variable { name, text } if root.declares(Namespace::Variable, name) => {
                    inputs.insert(name.clone(), self.input_from_text(root, name, text, "--var"));
                }
                Assignment::Variable { name, .. } => {
                    let message = format!("--var sets {}, which is not declared", quoted(name));
                    let help = did_you_mean(name, root.names(Namespace::Variable));
                    self.report(Diagnostic::error(Code::UnknownReference, message).help_if(help));
                }
            }
        }
        inputs
    }

    /// `terraform.tfvars`, and then each `*.auto.tfvars`. Any of them may end in `.json`.
    fn automatic_variable_files(&self) -> Vec<String> {
        let mut main_files = Vec::new();
        let mut auto_files = Vec::new();
        for entry in self.runtime.files.list(".").unwrap_or_default() {
            let stem = entry.name.strip_suffix(".json").unwrap_or(&entry.name);
            if stem == "terraform.tfvars" {
                main_files.push(entry.name);
            } else if stem.ends_with(".auto.tfvars") && !stem.starts_with('.') {
                auto_files.push(entry.name);
            }
        }
        [main_files, auto_files].concat()
    }

    /// `source_name` stands for a file's name in errors.
    fn input_from_text(&self, root: &Module, name: &str, text: &str, source_name: &str) -> RootValue {
        let value = if self.takes_an_expression(root, name) {
            self.ok_or_report(self.evaluate_text(text, source_name))
        } else {
            Some(Value::string(text))
        };
        RootValue { value, span: None }
    }

    /// As in Terraform, a variable takes its text literally unless it has a `type` other than string, number or bool.
    fn takes_an_expression(&self, root: &Module, name: &str) -> bool {
        let Some(block) = root.block(Namespace::Variable, name) else { return false };
        if block.body.get("type").is_none() {
            return false;
        }
        match self.declared_type(block) {
            Ok(Type::Bool | Type::Number | Type::String) => false,
            Ok(_) => true,
            // An invalid type is reported when the variable is evaluated.
            Err(_) => false,
        }
    }

    fn evaluate_text(&self, text: &str, source_name: &str) -> EvalResult {
        let expr = parse_expression(&SourceFile::new(source_name, text.trim()))?;
        self.constant_scope().evaluate(&expr)
    }

    fn read_variable_file(&self, root: &Module, path: &str, inputs: &mut Inputs) -> EvalResult<()> {
        let file = self.read_source(path)?;
        let given =
            if path.to_ascii_lowercase().ends_with(".json") { json_inputs(&file)? } else { self.hcl_inputs(&file)? };
        for (name, input) in given {
            if root.declares(Namespace::Variable, &name) {
                inputs.insert(name, input);
                continue;
            }
            // A file may be shared with Terraform, so only what looks like a typo is worth a warning.
            let help = self.speller.did_you_mean(&name, root.names(Namespace::Variable));
            let severity = if help.is_some() { Severity::Warning } else { Severity::Note };
            let message = format!("{path} sets {}, which is not declared", quoted(&name));
            let finding = Diagnostic::new(severity, Code::UnknownReference, message);
            self.report(finding.help_if(help).at(input.span.as_ref()));
        }
        Ok(())
    }

    fn hcl_inputs(&self, file: &Rc<SourceFile>) -> EvalResult<Vec<(String, RootValue)>> {
        let body = parse_body(file)?;
        if let Some(block) = body.blocks.first() {
            let error = Diagnostic::error(Code::UnknownBlock, "a variable file holds only `name = value`");
            return Err(error.at(&block.header).into());
        }
        let mut inputs = Vec::new();
        for attribute in body.attributes {
            let value = self.ok_or_report(self.constant_scope().evaluate(&attribute.value));
            inputs.push((attribute.name.text().to_owned(), RootValue { value, span: Some(attribute.value.span) }));
        }
        Ok(inputs)
    }
}

fn json_inputs(file: &Rc<SourceFile>) -> Result<Vec<(String, RootValue)>, Diagnostic> {
    let document = Document::of_file(file);
    let object = decode_json(document).map_err(|malformed| malformed.to_diagnostic(Code::Syntax, "JSON", document))?;
    if let Err(why) = object.entries() {
        return Err(
            Diagnostic::error(Code::Syntax, format!("{} is not a JSON object: {why}", file.name)).in_file(&file.name)
        );
    }
    let entries = object.sourced_entries();
    Ok(entries
        .map(|it| (it.key.to_string(), RootValue { value: Some(it.value), span: it.sources.line().cloned() }))
        .collect())
}

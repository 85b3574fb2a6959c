//! `brokerplan output`

use std::collections::BTreeMap;

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::reporter::Reporter;
use crate::language::Value;
use crate::model::Data;
use crate::output::render;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::quoted;

const HOW_TO_RECORD: &str = "`brokerplan apply` records each `output` block of the root module whose value is not null";

const EXAMPLES: &str = "\
Examples:
  brokerplan output
  brokerplan output --raw orders_topic
  brokerplan output --json topics | jq length";

/// Print the outputs that the last apply recorded
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Output {
    /// Print only this output's value
    name: Option<String>,
    /// Print JSON, in the shape of `terraform output -json`
    #[arg(long)]
    json: bool,
    /// Print one string, number or bool with no quotes and no line break, for a script
    #[arg(long, requires = "name", conflicts_with = "json")]
    raw: bool,
}

type Outputs = BTreeMap<String, Data>;

impl Output {
    pub fn run(&self, context: &Context) -> Outcome {
        let outputs = context.workspace.recorded()?.outputs;
        let streams = &context.streams;
        match &self.name {
            Some(name) if self.raw => streams.out(&raw(name, &outputs)?)?,
            Some(name) if self.json => streams.out(&format!("{}\n", value(name, &outputs)?.to_json()))?,
            Some(name) => streams.out(&render::verbatim(&format!("{}\n", value(name, &outputs)?.written())))?,
            None if self.json => streams.out(&all_as_json(&outputs)?)?,
            None if outputs.is_empty() => {
                let warning = Diagnostic::warning(Code::UnknownReference, "no outputs are recorded");
                Reporter::text(context).findings(&[warning.help(HOW_TO_RECORD)]);
            }
            None => streams.out(&all_as_text(&outputs)?)?,
        }
        Ok(Exit::Success)
    }
}

fn value(name: &str, outputs: &Outputs) -> Result<Value, Diagnostic> {
    let Some(data) = outputs.get(name) else {
        let error = Diagnostic::error(Code::UnknownReference, format!("no output {} is recorded", quoted(name)));
        return Err(error.help(HOW_TO_RECORD).help_if(did_you_mean(name, outputs.keys().map(String::as_str))));
    };
    Value::from_data(data)
        .map_err(|why| Diagnostic::error(Code::InvalidState, format!("can't read the output {}: {why}", quoted(name))))
}

fn raw(name: &str, outputs: &Outputs) -> Result<String, Diagnostic> {
    let value = value(name, outputs)?;
    let text = value.to_text().map_err(|_| {
        let message =
            format!("--raw prints a string, a number or a bool, and {} is {}", quoted(name), value.describe());
        Diagnostic::error(Code::InvalidInput, message).help("use --json")
    })?;
    Ok(text.to_string())
}

fn all_as_text(outputs: &Outputs) -> Result<String, Diagnostic> {
    let line = |name: &String| Ok(render::verbatim(&format!("{name} = {}\n", value(name, outputs)?.written())));
    outputs.keys().map(line).collect()
}

fn all_as_json(outputs: &Outputs) -> Result<String, Diagnostic> {
    let mut described = serde_json::Map::new();
    for (name, data) in outputs {
        let value_type = value(name, outputs)?.type_of().to_data();
        described.insert(name.clone(), json!({ "sensitive": false, "type": value_type, "value": data }));
    }
    Ok(format!("{:#}\n", Data::Object(described)))
}

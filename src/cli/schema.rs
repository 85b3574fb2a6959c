//! `brokerplan schema`

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::json;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use crate::engine::{advise, plan, report, simulate};
use crate::input::{config, import};
use crate::model::Data;
use crate::store::{state, usage};

/// Print the JSON Schema of a file or an output
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan schema plan")]
pub struct Schema {
    #[arg(ignore_case = true)]
    of: Described,
}

#[derive(Clone, Copy, ValueEnum)]
enum Described {
    Configuration,
    Plan,
    SavedPlan,
    State,
    Usage,
    Show,
    Import,
    Refresh,
    Report,
    Advise,
    Simulate,
}

/// A debug build derives each schema, and a test keeps `schemas/` equal to that. A release build embeds those files, so
/// that it has none of the deriving code to optimise.
macro_rules! schema {
    ($name:literal, $derived:expr) => {
        if cfg!(debug_assertions) {
            format!("{:#}\n", $derived)
        } else {
            include_str!(concat!("../../schemas/", $name, ".schema.json")).to_owned()
        }
    };
}

impl Schema {
    pub fn run(&self, context: &Context) -> Outcome {
        let schema = match self.of {
            Described::Configuration => schema!("configuration", config::schema()),
            Described::Plan => schema!("plan", written::<plan::Plan>()),
            Described::SavedPlan => schema!("saved-plan", written::<plan::SavedPlanFile>()),
            Described::State => schema!("state", written::<state::State>()),
            Described::Usage => schema!("usage", written::<usage::UsageFile>()),
            Described::Show => schema!("show", written::<plan::StateView>()),
            Described::Import | Described::Refresh => schema!("import", written::<import::Report>()),
            Described::Report => schema!("report", written::<report::Report>()),
            Described::Advise => schema!("advise", written::<advise::Report>()),
            Described::Simulate => schema!("simulate", written::<simulate::Simulation>()),
        };
        context.streams.out(&schema)?;
        Ok(Exit::Success)
    }
}

fn written<T: JsonSchema>() -> Data {
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(decimal_as_number));
    settings.into_generator().into_root_schema_for::<T>().into()
}

/// schemars takes a `Decimal` to be written as a string, and ours are numbers.
fn decimal_as_number(schema: &mut schemars::Schema) {
    if schema.get("pattern").is_some_and(|pattern| pattern == r"^-?\d+(\.\d+)?$") {
        let is_optional = schema.get("type").is_some_and(Data::is_array);
        schema.remove("pattern");
        schema.insert("type".into(), if is_optional { json!(["number", "null"]) } else { json!("number") });
    }
}

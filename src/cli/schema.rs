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

impl Schema {
    pub fn run(&self, context: &Context) -> Outcome {
        let schema = match self.of {
            Described::Configuration => config::schema(),
            Described::Plan => written::<plan::Plan>(),
            Described::SavedPlan => written::<plan::SavedPlanFile>(),
            Described::State => written::<state::State>(),
            Described::Usage => written::<usage::UsageFile>(),
            Described::Show => written::<plan::StateView>(),
            Described::Import | Described::Refresh => written::<import::Report>(),
            Described::Report => written::<report::Report>(),
            Described::Advise => written::<advise::Report>(),
            Described::Simulate => written::<simulate::Simulation>(),
        };
        context.streams.out(&format!("{schema:#}\n"))?;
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

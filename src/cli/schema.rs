//! `brokerplan schema`

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::{Context, Exit, Outcome};
use crate::model::Data;
use crate::{advise, config, import, plan, simulate, state};

/// Print the JSON Schema of a file or an output
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan schema plan")]
pub struct Schema {
    #[arg(ignore_case = true)]
    of: Document,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Configuration,
    Plan,
    SavedPlan,
    State,
    Show,
    Import,
    Advise,
    Simulate,
}

impl Schema {
    pub fn run(&self, context: &Context) -> Outcome {
        let schema = match self.of {
            Document::Configuration => config::schema(),
            Document::Plan => written::<plan::Plan>(),
            Document::SavedPlan => written::<plan::SavedPlan>(),
            Document::State => written::<state::StateFile>(),
            Document::Show => written::<plan::View>(),
            Document::Import => written::<import::Report>(),
            Document::Advise => written::<advise::Report>(),
            Document::Simulate => written::<simulate::Replay>(),
        };
        context.console.out(&format!("{schema:#}\n"))?;
        Ok(Exit::Success)
    }
}

fn written<T: JsonSchema>() -> Data {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>().into()
}

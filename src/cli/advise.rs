//! `brokerplan advise`

use clap::Args;

use super::context::Context;
use super::options::{Measurements, PlainOutput};
use super::outcome::{Exit, Outcome};
use super::planning::{Configuration, InputFlags, OtherStates, PolicyFlags};
use super::reporter::Format;
use super::supposing::Supposing;
use crate::ops;
use crate::ops::advise::Editing;
use crate::output::render;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const EXAMPLES: &str = "\
Examples:
  brokerplan advise --var-file prod.tfvars
  brokerplan advise --load orders=4 --for 6h --write
  brokerplan advise --diff | git apply
  terraform show -json tfplan | brokerplan advise --terraform -";

/// Suggest cluster sizes, batch sizes, pollers, partitions and poller groups, from the declared or measured traffic
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Advise {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    others: OtherStates,
    #[command(flatten)]
    measurements: Measurements,
    #[command(flatten)]
    supposing: Supposing,
    /// Make the edits in the HCL, and list those that are left alone
    #[arg(long, group = "editing", conflicts_with = "tool")]
    write: bool,
    /// Print the edits as a patch for `git apply`, and change nothing
    #[arg(long, group = "editing", conflicts_with = "tool")]
    diff: bool,
    /// Also make the edits that can't be undone, such as more partitions or larger disks
    #[arg(long, requires = "editing")]
    irreversible: bool,
    #[command(flatten)]
    pub output: PlainOutput,
}

impl Advise {
    pub fn run(&self, context: &Context) -> Outcome {
        let reporter = self.output.reporter(context);
        if self.diff && reporter.format == Format::Json {
            let error = Diagnostic::error(Code::InvalidInput, "--diff prints a patch, which is not JSON");
            return Err(error.help("leave out --diff; the JSON has each edit").into());
        }
        let request = self.input.request(&self.configuration, &self.measurements);
        let request = ops::Request {
            policies: self.policies.policy.clone(),
            with: self.others.beside(&context.workspace),
            ..request
        };
        let recorded = context.workspace.recorded()?;
        let (report, files) = ops::advise::advise(request, &recorded, &self.supposing.supposition(), self.editing())?;
        let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
        if self.diff {
            let folder = context.workspace.folder_in_repository();
            for file in &files {
                let path = if folder.is_empty() { file.name.clone() } else { format!("{folder}/{}", file.name) };
                context.streams.out(&render::advice::patch(&path, &file.before, &file.after))?;
            }
            let style = context.streams.err_style(reporter.verbose);
            context.streams.err(&render::advice::outcome(&report, "The patch makes", &names, style));
            return Ok(Exit::Success);
        }
        if self.write {
            ops::advise::write(&files)?;
        }
        reporter.result(&report, |style| {
            let mut text = render::advice::text(&report, style);
            if self.write {
                text += &format!("\n{}", render::advice::outcome(&report, "Wrote", &names, style));
            }
            text
        })?;
        Ok(Exit::Success)
    }

    fn editing(&self) -> Editing {
        if self.irreversible {
            Editing::All
        } else if self.write || self.diff {
            Editing::Reversible
        } else {
            Editing::Nothing
        }
    }
}

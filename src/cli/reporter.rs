//! Results to the standard output in the chosen format, and findings to the standard error.

use clap::ValueEnum;
use serde::Serialize;

use super::context::Context;
use crate::engine::plan::Plan;
use crate::host::git;
use crate::output::render::{self, TextStyle};
use crate::vocabulary::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Github,
}

#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub context: &'a Context,
    pub format: Format,
    pub verbose: bool,
}

impl<'a> Reporter<'a> {
    /// For a command that has no `--format`.
    pub fn text(context: &'a Context) -> Self {
        Self { context, format: Format::Text, verbose: false }
    }

    /// The text format ends with the verdict and `next_steps`, after the findings.
    pub fn plan(self, plan: &Plan, next_steps: &[String]) -> Result<(), Diagnostic> {
        let console = &self.context.console;
        let shown = || plan.without_refused_effects();
        let written = match self.format {
            Format::Text => console.out(&render::text::plan(&shown(), self.style())),
            Format::Json => console.out_json(plan),
            Format::Markdown => {
                console.out(&render::markdown::plan(&shown(), &git::from_root(&self.context.state), self.verbose))
            }
            Format::Github => console.out(&render::github::plan(&shown(), &git::folder(), self.verbose)),
        };
        self.findings(&plan.diagnostics);
        written?;
        if self.format != Format::Text {
            return Ok(());
        }
        if !plan.was_worked_out() {
            // The findings are all that there is, so their verdict goes where they do.
            console.err(&render::text::ending(plan, next_steps, console.err_style(self.verbose)));
            return Ok(());
        }
        console.out(&render::text::ending(plan, next_steps, self.style()))
    }

    /// For a result that is either JSON or text.
    pub fn result(self, data: &impl Serialize, text: impl FnOnce(TextStyle) -> String) -> Result<(), Diagnostic> {
        let console = &self.context.console;
        if self.format == Format::Json { console.out_json(data) } else { console.out(&text(self.style())) }
    }

    /// The other formats hold every finding, but their output is usually redirected: a log still needs the errors.
    pub fn findings(self, diagnostics: &[Diagnostic]) {
        let style = self.context.console.err_style(self.verbose);
        let shown = diagnostics.iter().filter(|found| self.format == Format::Text || found.is_error());
        self.context.console.err(&render::findings::text(shown, style));
    }

    pub fn failure(self, diagnostics: Vec<Diagnostic>) {
        // The command has failed already, and the findings have gone to the standard error.
        let _ = self.plan(&Plan::of_diagnostics(diagnostics), &[]);
    }

    /// Lines for a person. They stay out of a document that a program reads.
    pub fn say(self, lines: &[String]) -> Result<(), Diagnostic> {
        let text = render::text::lines(lines);
        if self.format != Format::Text {
            self.context.console.err(&text);
            return Ok(());
        }
        self.context.console.out(&text)
    }

    pub fn style(self) -> TextStyle {
        self.context.console.out_style(self.verbose)
    }
}

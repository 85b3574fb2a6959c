//! Results to the standard output in the chosen format, and findings to the standard error.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::context::Context;
use super::document::Document;
use crate::engine::plan::Plan;
use crate::output::render::{self, Subject, TextStyle, stopped};
use crate::vocabulary::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Github,
    Html,
    Csv,
}

impl Format {
    /// Parses `--format` for a command that has these.
    pub fn among(formats: &[Self]) -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(formats.iter().filter_map(Self::to_possible_value))
            .try_map(|name| Self::from_str(&name, true))
    }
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
        let streams = &self.context.streams;
        let shown = || plan.without_refused_effects();
        let written = match self.format {
            Format::Text | Format::Csv => streams.out(&render::plan::text(&shown(), self.style())),
            Format::Json => streams.out_json(plan),
            Format::Markdown => streams.out(&render::plan::markdown(
                &shown(),
                &self.context.workspace.state_in_repository(),
                self.verbose,
            )),
            Format::Github => streams.out(&render::github::plan(
                &shown(),
                &self.context.workspace.folder_in_repository(),
                self.verbose,
            )),
            Format::Html => streams.out(&render::plan::html(
                &shown(),
                &self.context.workspace.state_in_repository(),
                next_steps,
                self.verbose,
            )),
        };
        self.findings(&plan.diagnostics);
        written?;
        if self.format != Format::Text {
            return Ok(());
        }
        if !plan.was_worked_out() {
            // The findings are all that there is, so their verdict goes where they do.
            streams.err(&render::plan::ending(plan, next_steps, streams.err_style(self.verbose)));
            return Ok(());
        }
        streams.out(&render::plan::ending(plan, next_steps, self.style()))
    }

    /// `text` writes it in any format but JSON.
    pub fn result(self, data: &impl Serialize, text: impl FnOnce(TextStyle) -> String) -> Result<(), Diagnostic> {
        let streams = &self.context.streams;
        if self.format == Format::Json { streams.out_json(data) } else { streams.out(&text(self.style())) }
    }

    /// The other formats hold every finding, but their output is usually redirected: a log still needs the errors.
    pub fn findings(self, diagnostics: &[Diagnostic]) {
        let style = self.context.streams.err_style(self.verbose);
        let shown =
            diagnostics.iter().filter(|found| matches!(self.format, Format::Text | Format::Csv) || found.is_error());
        self.context.streams.err(&render::findings(shown, style));
    }

    /// The command has failed already, so a failure to print changes nothing.
    pub fn failure(self, document: Document, diagnostics: Vec<Diagnostic>) {
        let Context { streams, workspace } = self.context;
        let failed = Plan::of_diagnostics(diagnostics);
        let errors = &failed.diagnostics;
        let comment = |subject| streams.out(&stopped::comment(errors, subject, &workspace.state_in_repository()));
        let _ = match (self.format, document) {
            (Format::Json, _) => document.print_failed(errors.clone(), streams),
            (Format::Html, _) => streams.out(&stopped::html(errors)),
            (Format::Markdown, Document::Import) => comment(Subject::Drift),
            (Format::Markdown, Document::View) => comment(Subject::State),
            (Format::Markdown, Document::Report | Document::Advice | Document::Simulation) => {
                streams.out(&stopped::markdown(errors))
            }
            (Format::Markdown, Document::Plan) | (Format::Text | Format::Github, _) => {
                return drop(self.plan(&failed, &[]));
            }
            (Format::Csv, _) => return Self { format: Format::Text, ..self }.failure(document, failed.diagnostics),
        };
        self.findings(errors);
    }

    /// Lines for a person. They stay out of a document that a program reads.
    pub fn say(self, lines: &[String]) -> Result<(), Diagnostic> {
        let text = render::lines(lines);
        if self.format != Format::Text {
            self.context.streams.err(&text);
            return Ok(());
        }
        self.context.streams.out(&text)
    }

    pub fn style(self) -> TextStyle {
        self.context.streams.out_style(self.verbose)
    }
}

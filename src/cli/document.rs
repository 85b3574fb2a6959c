//! The kinds of JSON document that commands print.

use super::streams::Streams;
use crate::engine::plan::{Plan, StateView};
use crate::engine::{advise, report, simulate};
use crate::input::import;
use crate::vocabulary::diagnostic::Diagnostic;

#[derive(Clone, Copy)]
pub enum Document {
    Plan,
    View,
    Import,
    Report,
    Advice,
    Simulation,
}

impl Document {
    /// `show` prints a plan instead, once it is known to have been given a file.
    pub fn of_command(name: &str) -> Self {
        match name {
            "show" => Self::View,
            "import" | "refresh" => Self::Import,
            "report" => Self::Report,
            "advise" => Self::Advice,
            "simulate" => Self::Simulation,
            _ => Self::Plan,
        }
    }

    /// Prints one that has nothing but the findings that stopped its command.
    pub fn print_failed(self, diagnostics: Vec<Diagnostic>, streams: &Streams) -> Result<(), Diagnostic> {
        match self {
            Self::Plan => streams.out_json(&Plan::of_diagnostics(diagnostics)),
            Self::View => streams.out_json(&StateView { diagnostics, ..StateView::of(&Default::default()) }),
            Self::Import => streams.out_json(&import::Report::of_diagnostics(diagnostics)),
            Self::Report => streams.out_json(&report::Report::of_diagnostics(diagnostics)),
            Self::Advice => streams.out_json(&advise::Report::of_diagnostics(diagnostics)),
            Self::Simulation => streams.out_json(&simulate::Simulation::of_diagnostics(diagnostics)),
        }
    }
}

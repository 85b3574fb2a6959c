//! `refresh --metrics`: fetches metrics through the user's `aws`, `gcloud` and `curl`.

mod aws;
mod curl;
mod google;
mod runner;
mod targets;

use clap::Args;

use self::curl::Server;
use self::runner::Runner;
use self::targets::Targets;
use super::streams::Console;
use crate::host::tools::Limits;
use crate::input::import::Selection;
use crate::input::usage::Export;
use crate::input::usage::queries::{Lookback, Window, prometheus};
use crate::model::Estate;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

#[derive(Args)]
pub struct Metrics {
    /// Also measure traffic and durations over this much of the past, such as 14d
    #[arg(long, value_name = "DURATION", value_parser = clap::value_parser!(Lookback))]
    metrics: Option<Lookback>,
    /// Take the topics' metrics from this Prometheus, in place of the clouds'
    #[arg(long, value_name = "URL", requires = "metrics")]
    prometheus: Option<String>,
}

#[derive(Default)]
pub struct Fetched {
    pub exports: Vec<Export>,
    pub notes: Vec<Diagnostic>,
    /// The cluster of the series that name none, if only one was refreshed.
    pub cluster: Option<Address>,
}

impl Metrics {
    /// Fetches nothing without `--metrics`. `account` is the one that `aws` has credentials for.
    pub fn fetch(
        &self,
        estate: &Estate,
        only: &Selection,
        account: Option<&str>,
        limits: Limits,
        console: &Console,
    ) -> Result<Fetched, Diagnostic> {
        let Some(lookback) = self.metrics else { return Ok(Fetched::default()) };
        let window = window(lookback)?;
        let runner = Runner { limits, console };
        let mut targets = Targets::of(estate, only, account);
        let mut fetched = Fetched { cluster: targets.only_cluster(), ..Fetched::default() };
        if let Some(url) = &self.prometheus {
            fetched.exports.push(from_prometheus(url, window, runner)?);
            targets.clusters.clear();
        }
        fetched.exports.extend(aws::fetch(&targets, window, runner, &mut fetched.notes)?);
        fetched.exports.extend(google::fetch(&targets, window, runner, &mut fetched.notes)?);
        fetched.notes.extend(targets.note_on_unmanaged());
        Ok(fetched)
    }
}

fn window(lookback: Lookback) -> Result<Window, Diagnostic> {
    crate::host::now()
        .and_then(|now| Window::before(now, lookback))
        .ok_or_else(|| Diagnostic::error(Code::Io, "the system's clock is not set, so no metrics can be asked for"))
}

fn from_prometheus(url: &str, window: Window, runner: Runner) -> Result<Export, Diagnostic> {
    let (server, url) = Server::at(url)?;
    let answers = server.get(&prometheus::urls(&url, window), "asking Prometheus for the topics' traffic", runner)?;
    prometheus::read(answers)
}

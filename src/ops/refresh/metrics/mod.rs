//! `refresh --metrics`: fetches metrics through the user's `aws`, `gcloud` and `curl`.

mod aws;
mod curl;
mod google;
mod runner;
mod targets;

use self::curl::Server;
use self::runner::Runner;
use self::targets::Targets;
use super::progress::Progress;
use crate::host;
use crate::host::tools::Limits;
use crate::input::import::Selection;
use crate::input::usage::Export;
use crate::input::usage::queries::{Lookback, Window, prometheus};
use crate::model::Estate;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy)]
pub struct Metrics<'a> {
    pub lookback: Lookback,
    /// The URL to take the topics' metrics from, in place of the clouds'.
    pub prometheus: Option<&'a str>,
}

#[derive(Default)]
pub struct Fetched {
    pub exports: Vec<Export>,
    pub notes: Vec<Diagnostic>,
    /// The cluster of the series that name none, if only one was refreshed.
    pub cluster: Option<Address>,
}

impl Metrics<'_> {
    /// `account` is the one that `aws` has credentials for.
    pub fn fetch(
        &self,
        estate: &Estate,
        only: &Selection,
        account: Option<&str>,
        limits: Limits,
        tell: &dyn Fn(Progress),
    ) -> Result<Fetched, Diagnostic> {
        let window = window(self.lookback)?;
        let runner = Runner { limits, tell };
        let mut targets = Targets::of(estate, only, account);
        let mut fetched = Fetched { cluster: targets.only_cluster(), ..Fetched::default() };
        if let Some(url) = self.prometheus {
            fetched.exports.push(from_prometheus(url, window, runner)?);
            targets.clusters.clear();
        }
        fetched.exports.extend(aws::fetch(estate, &targets, window, runner, &mut fetched.notes)?);
        fetched.exports.extend(google::fetch(&targets, window, runner, &mut fetched.notes)?);
        fetched.notes.extend(targets.note_on_unmanaged());
        Ok(fetched)
    }
}

fn window(lookback: Lookback) -> Result<Window, Diagnostic> {
    host::now()
        .and_then(|now| Window::before(now, lookback))
        .ok_or_else(|| Diagnostic::error(Code::Io, "the system's clock is not set, so no metrics can be asked for"))
}

fn from_prometheus(url: &str, window: Window, runner: Runner) -> Result<Export, Diagnostic> {
    let (server, url) = Server::at(url)?;
    let answers = server.get(&prometheus::urls(&url, window), "asking Prometheus for the topics' traffic", runner)?;
    prometheus::read(answers)
}

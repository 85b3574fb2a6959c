//! The metrics of Google's clusters, from Cloud Monitoring. `gcloud` has no command for them, so it gives only a token.

use std::collections::BTreeSet;

use super::curl::Server;
use super::runner::{Runner, call};
use super::targets::Targets;
use crate::host;
use crate::input::usage::Export;
use crate::input::usage::queries::Window;
use crate::input::usage::queries::cloud_monitoring::{self, Cluster, DEFAULT_ENDPOINT};
use crate::model::ClusterName;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const ENDPOINT_VARIABLE: &str = "CLOUDSDK_API_ENDPOINT_OVERRIDES_MONITORING";
const ENDPOINT_PROPERTY: &str = "api_endpoint_overrides/monitoring";

/// Gives an export for each cluster.
pub fn fetch(
    targets: &Targets,
    window: Window,
    runner: Runner,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Export>, Diagnostic> {
    let mut clusters = Vec::new();
    for (address, cluster) in targets.ours() {
        let ClusterName::Google { project, location, name } = cluster else { continue };
        match project {
            Some(project) => clusters.push((address, Cluster { project, location, name })),
            None => {
                let message = format!("{address} was not measured, because its project is not recorded");
                notes.push(Diagnostic::note(Code::ImportNote, message).help("write its `project`, and apply"));
            }
        }
    }
    if clusters.is_empty() {
        return Ok(Vec::new());
    }

    let endpoint = endpoint(runner)?;
    let server = Server::with_token(token(runner)?);
    let mut exports = Vec::new();
    for (address, cluster) in clusters {
        let mut export = cluster.empty_export();
        read_every_page(&server, cluster.urls(&endpoint, window), address, runner, &mut export)?;
        if export.is_empty() {
            notes.push(Diagnostic::note(Code::ImportNote, format!("Cloud Monitoring has no metrics for {address}")));
        }
        exports.push(export);
    }
    Ok(exports)
}

/// The metrics go side by side, and each one's pages in turn.
fn read_every_page(
    server: &Server,
    mut first_urls: Vec<String>,
    cluster: &Address,
    runner: Runner,
    export: &mut Export,
) -> Result<(), Diagnostic> {
    let doing = format!("asking Cloud Monitoring about {cluster}");
    let mut urls = first_urls.clone();
    let mut asked = BTreeSet::new();
    while !urls.is_empty() {
        let pages = server.get(&urls, &doing, runner)?;
        urls.clear();
        for (page, first_url) in pages.iter().zip(std::mem::take(&mut first_urls)) {
            let Some(next_url) = cloud_monitoring::read_page(page, &first_url, export)? else { continue };
            if !asked.insert(next_url.clone()) {
                return Err(Diagnostic::error(
                    Code::ToolFailed,
                    format!("Cloud Monitoring's pages for {cluster} go in a circle"),
                ));
            }
            urls.push(next_url);
            first_urls.push(first_url);
        }
    }
    Ok(())
}

/// As for `gcloud`, the variable comes before the property.
fn endpoint(runner: Runner) -> Result<String, Diagnostic> {
    if let Some(endpoint) = host::environment().remove(ENDPOINT_VARIABLE)
        && !endpoint.is_empty()
    {
        return Ok(endpoint);
    }
    let endpoint = gcloud(["config", "get", ENDPOINT_PROPERTY], "finding Cloud Monitoring's endpoint", runner)?;
    Ok(if endpoint.starts_with("http") { endpoint } else { DEFAULT_ENDPOINT.to_owned() })
}

fn token(runner: Runner) -> Result<String, Diagnostic> {
    let token = gcloud(["auth", "print-access-token", "--quiet"], "getting a token for Cloud Monitoring", runner)?;
    if token.is_empty() || token.contains(char::is_whitespace) {
        let error = Diagnostic::error(
            Code::ToolFailed,
            "`gcloud auth print-access-token` printed something other than a token",
        );
        return Err(error.help("log in with `gcloud auth login`"));
    }
    Ok(token)
}

fn gcloud(arguments: [&str; 3], doing: &str, runner: Runner) -> Result<String, Diagnostic> {
    let output = runner.run(&[call("gcloud", arguments)], doing)?.concat();
    Ok(String::from_utf8_lossy(&output).trim().to_owned())
}

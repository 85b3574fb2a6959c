//! HTTP through `curl`. Credentials go on its standard input, because any user can list a process's arguments.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::runner::{Runner, call};
use crate::host::tools::Call;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const OPTIONS: [&str; 4] = ["--silent", "--show-error", "--fail-with-body", "--globoff"];

/// How to be let in. It has no `Debug`, since it holds secrets.
#[derive(Default)]
pub struct Server {
    authorization: Option<String>,
    secrets: Vec<String>,
}

impl Server {
    pub fn with_token(token: String) -> Self {
        Self { authorization: Some(format!("Bearer {token}")), secrets: vec![token] }
    }

    /// Also gives the URL without its `user:password@`.
    pub fn at(url: &str) -> Result<(Self, String), Diagnostic> {
        let Some((scheme @ ("http" | "https"), rest)) = url.split_once("://") else {
            let error =
                Diagnostic::error(Code::InvalidInput, "the URL of --prometheus must start with http:// or https://");
            return Err(error.help("write it as http://prometheus:9090"));
        };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let Some((login, host)) = authority.rsplit_once('@') else { return Ok((Self::default(), url.to_owned())) };
        let credentials = STANDARD.encode(percent_decode_str(login).collect::<Vec<u8>>());
        let server = Self { authorization: Some(format!("Basic {credentials}")), secrets: vec![credentials] };
        Ok((server, format!("{scheme}://{host}{path}")))
    }

    pub fn get(&self, urls: &[String], doing: &str, runner: Runner) -> Result<Vec<Vec<u8>>, Diagnostic> {
        let calls: Vec<Call> = urls.iter().map(|url| self.call(url)).collect();
        runner.run_hiding(&calls, doing, &self.secrets)
    }

    fn call(&self, url: &str) -> Call {
        let mut curl = call("curl", OPTIONS);
        if let Some(authorization) = &self.authorization {
            curl.arguments.extend(["--header", "@-"].map(str::to_owned));
            curl.input = Some(format!("Authorization: {authorization}\n").into_bytes());
        }
        curl.arguments.extend(["--url", url].map(str::to_owned));
        curl
    }
}

//! Runs tools that must all succeed.

use crate::host::tools::{Call, Ending, Limits, run_all};
use crate::ops::refresh::progress::Progress;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::clipped;

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub limits: Limits,
    pub tell: &'a dyn Fn(Progress),
}

impl Runner<'_> {
    /// Gives what each call printed. `doing` says what they are for, as "listing the metrics of cluster.events".
    pub fn run(self, calls: &[Call], doing: &str) -> Result<Vec<Vec<u8>>, Diagnostic> {
        self.run_hiding(calls, doing, &[])
    }

    /// A tool may repeat what it was given when it fails, so `secrets` are taken out of its message.
    pub fn run_hiding(self, calls: &[Call], doing: &str, secrets: &[String]) -> Result<Vec<Vec<u8>>, Diagnostic> {
        (self.tell)(Progress::Measuring(doing));
        let mut outputs = Vec::new();
        for (call, ending) in calls.iter().zip(run_all(calls, self.limits, |_, _| {})) {
            let problem = match ending {
                Ending::Printed(output) => {
                    outputs.push(output);
                    continue;
                }
                Ending::Failed(message) => clipped(&hidden(message, secrets), 1_000),
                Ending::NotInstalled => "it is not installed".to_owned(),
                Ending::TimedOut => format!("it timed out after {} s", self.limits.timeout.as_secs_f64()),
            };
            let message = format!("{} failed while {doing}: {problem}", call.program);
            return Err(Diagnostic::error(Code::ToolFailed, message).help("nothing was written"));
        }
        Ok(outputs)
    }
}

pub fn call(program: &str, arguments: impl IntoIterator<Item = impl Into<String>>) -> Call {
    Call { program: program.to_owned(), arguments: arguments.into_iter().map(Into::into).collect(), ..Call::default() }
}

fn hidden(mut message: String, secrets: &[String]) -> String {
    for secret in secrets.iter().filter(|secret| !secret.is_empty()) {
        message = message.replace(secret, "(hidden)");
    }
    message
}

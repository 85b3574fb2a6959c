//! Terraform's commands that brokerplan doesn't have, and how each job is done here.

use std::ffi::OsString;

use crate::vocabulary::diagnostic::{Code, Diagnostic};

const NO_ACCOUNT: &str = "there is no account or registry; `refresh` and exported scripts use your own aws and gcloud";
const NO_PROVIDERS: &str = "there are no providers; `brokerplan schema configuration` describes every block";
const NO_WORKSPACES: &str =
    "give each environment its own files, as in `brokerplan plan --state prod.state.json --var-file prod.tfvars`";
const STATE_IS_A_FILE: &str = "the state is a local file that you commit, so git fetches and shares it; \
                               `brokerplan show --format json` prints what it records";

/// The first that matches is taken, so a command comes after its subcommands.
const OUR_WAYS: [(&str, &str); 20] = [
    (
        "destroy",
        "run `brokerplan plan --destroy` to see what would go, and `brokerplan apply --destroy` to record it; \
         `brokerplan export script --destroy --out run` writes the commands that really delete it",
    ),
    ("state list", "`brokerplan show` lists what is recorded"),
    ("state show", "`brokerplan show ADDRESS` shows one recorded resource in full"),
    (
        "state mv",
        "rename or move the block, and run `brokerplan apply`; a resource is matched by its name in the cloud, so it \
         is moved and not replaced",
    ),
    ("state rm", "put `removed { from = ADDRESS }` in place of its block, and run `brokerplan apply`"),
    ("state pull", STATE_IS_A_FILE),
    ("state push", STATE_IS_A_FILE),
    ("state replace-provider", NO_PROVIDERS),
    ("state", "`brokerplan show [ADDRESS]` shows what is recorded, and a `removed` block forgets a resource"),
    ("taint", "to make a resource anew, delete its block and run `brokerplan apply`, then put it back and apply again"),
    ("untaint", "nothing is ever tainted; `brokerplan refresh` records what really exists"),
    ("workspace", NO_WORKSPACES),
    ("env", NO_WORKSPACES),
    (
        "force-unlock",
        "the lock ends with the process that holds it, so it is never stuck; wait for that with --lock-timeout 1m",
    ),
    ("get", "modules are local folders, so there is nothing to download; run `brokerplan plan`"),
    ("graph", "`brokerplan plan --verbose` lists the steps of a change in their order"),
    ("test", "write `policy` blocks or a variable's `validation`, and run `brokerplan validate`"),
    ("providers", NO_PROVIDERS),
    ("login", NO_ACCOUNT),
    ("logout", NO_ACCOUNT),
];

/// `command` is the word among the `arguments` that is no command of ours. `None` if it isn't Terraform's either.
pub fn our_way(command: &str, arguments: &[OsString]) -> Option<Diagnostic> {
    let subcommand = arguments.iter().skip_while(|argument| *argument != command).nth(1);
    let whole = format!("{command} {}", subcommand.map(|word| word.to_string_lossy()).unwrap_or_default());
    let (theirs, ours) = OUR_WAYS.into_iter().find(|(theirs, _)| *theirs == whole || *theirs == command)?;
    let message = format!("`{theirs}` is a command of Terraform's that brokerplan doesn't have");
    Some(Diagnostic::error(Code::InvalidInput, message).help(ours))
}

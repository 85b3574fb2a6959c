//! The state file: what exists, as of the last apply.
//!
//! It is made to be committed. It is sorted, has one partition to a line, and holds no serial, time or checksum, so that
//! edits to different resources merge in git.

mod check;
mod wire;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use sha2::{Digest, Sha256};

pub use check::check;
pub use wire::StateFile;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::Estate;
use crate::{json, limits, text};

/// Of the state and of saved plans. A later version must read every earlier one.
pub const FORMAT_VERSION: u32 = 1;

const AFTER_A_MERGE: &str = "take the main branch's state (git checkout main -- FILE), then apply again";
const AFTER_DAMAGE: &str = "it has not been touched; restore it from git, or take the .backup file beside it and repeat the last apply or import";

pub fn to_text(estate: &Estate) -> String {
    json::to_string(&StateFile::from(estate))
}

/// Of the state as it would be written, so that line endings and spacing don't count.
pub fn digest(estate: &Estate) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(to_text(estate))))
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Estate, Diagnostic> {
    let text = text::decode(bytes, name, Code::InvalidState)?;
    if bytes.len() as u64 > limits::INPUT_BYTES || json::values(&text) > limits::STATE_VALUES {
        return Err(Diagnostic::error(Code::LimitExceeded, format!("{name} is larger than brokerplan reads")));
    }
    let invalid = |cause: &str| Diagnostic::error(Code::InvalidState, format!("{name} {cause}")).in_file(name);
    let file = read_versioned::<StateFile>(&text, "state").map_err(|unreadable| {
        let conflict =
            text.lines().position(|line| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)));
        match conflict {
            Some(line) => {
                invalid("has an unresolved merge conflict").on_line(line + 1).help(AFTER_A_MERGE.replace("FILE", name))
            }
            None => invalid(&unreadable.cause).help(unreadable.help.unwrap_or(AFTER_DAMAGE)),
        }
    })?;
    let estate = file.into();
    check(&estate).map_err(|cause| {
        invalid(&format!("is inconsistent: {cause}"))
            .help(format!("if this came from a merge, {}", AFTER_A_MERGE.replace("FILE", name)))
    })?;
    Ok(estate)
}

/// `cause` reads on from the file's name.
pub struct Unreadable {
    pub cause: String,
    pub help: Option<&'static str>,
}

/// Reads the version before the rest, so that a newer file is never mistaken for a damaged one.
pub fn read_versioned<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, Unreadable> {
    #[derive(Deserialize)]
    struct Header {
        format_version: Option<serde_json::Value>,
        terraform_version: Option<IgnoredAny>,
    }

    let because = |cause: String| Unreadable { cause, help: None };
    let explain = |error| because(json::fault(text, &error, what));
    let header: Header = serde_json::from_str(text).map_err(explain)?;
    match header.format_version.and_then(|version| version.as_u64()) {
        _ if header.terraform_version.is_some() => {
            let help = "Terraform's plans are read with --terraform, and its state is never read";
            Err(Unreadable { cause: format!("is Terraform's, not a brokerplan {what}"), help: Some(help) })
        }
        Some(version) if version > FORMAT_VERSION.into() => {
            let cause =
                format!("has format {version}, which is newer than the {FORMAT_VERSION} that this brokerplan reads");
            Err(Unreadable { cause, help: Some("upgrade brokerplan") })
        }
        Some(1..) => serde_json::from_str(text).map_err(explain),
        _ => Err(because(format!("is not a brokerplan {what}: it has no format_version"))),
    }
}

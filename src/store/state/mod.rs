//! The state file: what exists, as of the last apply.
//!
//! It is made to be committed. It is sorted, has one partition to a line, and holds no serial, time or checksum, so that
//! edits to different resources merge in git. Every format is read, and only the newest is written.

mod by_address;
mod check;
mod current;
pub mod format_1;
mod version;

use std::borrow::Cow;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::check::check;
pub use self::current::State;
pub use self::version::{Unreadable, Versioned};
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::{json, limits, text};

const AFTER_DAMAGE: &str = "it has not been touched; restore it from git, or take the .backup file beside it and repeat the last apply or import";
const CONFLICT_MARKS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// A state file as it was read.
#[derive(Default)]
pub struct Recorded {
    pub estate: Estate,
    /// `None` if nothing was ever recorded.
    pub bytes: Option<Vec<u8>>,
    /// Formats 1 and 2 could hold some. They are sealed in `estate`.
    has_secrets: bool,
}

impl Recorded {
    pub fn parse(bytes: Vec<u8>, name: &str) -> Result<Self, Diagnostic> {
        let mut estate = parse_unsealed(&bytes, name)?;
        let has_secrets = estate.seal_secrets();
        Ok(Self { estate, bytes: Some(bytes), has_secrets })
    }

    /// The digest that release 0.1.0 gives this state. `None` if that release couldn't read it.
    pub fn format_1_digest(&self) -> Option<String> {
        let Some(bytes) = &self.bytes else { return Some(digest(&format_1::State::empty())) };
        let (text, _) = text::decode_lossily(bytes);
        let state: format_1::State = Versioned::open(&text, "state", 1).ok()?.read().ok()?;
        Some(digest(&state))
    }

    /// The digest that release 0.2.0 gives this state, which is of its secrets too.
    pub fn format_2_digest(&self) -> String {
        digest(&State::in_format_2(self.unsealed().as_ref().unwrap_or(&self.estate)))
    }

    /// What to keep of the file once it is replaced: its bytes, unless those would keep a secret.
    pub fn backup(&self) -> Option<Cow<'_, [u8]>> {
        if self.has_secrets {
            return Some(to_text(&self.unsealed().map(sealed)?).into_bytes().into());
        }
        self.bytes.as_deref().map(Cow::Borrowed)
    }

    /// `None` if the file has no secret.
    fn unsealed(&self) -> Option<Estate> {
        parse_unsealed(self.bytes.as_ref().filter(|_| self.has_secrets)?, "the state").ok()
    }
}

pub fn to_text(estate: &Estate) -> String {
    json::to_string(&State::of(estate))
}

/// Of a state as it would be written, so that line endings and spacing don't count.
pub fn digest(state: &impl Serialize) -> String {
    let mut hasher = Sha256::new();
    json::in_pieces(state, |piece| hasher.update(piece));
    format!("sha256:{}", hex::encode(hasher.finalize()))
}

pub fn is_too_large(size: json::Size) -> bool {
    size.bytes > limits::INPUT_BYTES || size.values > limits::STATE_VALUES
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Estate, Diagnostic> {
    parse_unsealed(bytes, name).map(sealed)
}

fn sealed(mut estate: Estate) -> Estate {
    estate.seal_secrets();
    estate
}

fn parse_unsealed(bytes: &[u8], name: &str) -> Result<Estate, Diagnostic> {
    let text = text::decode(bytes, name, Code::InvalidState)?;
    if is_too_large(json::Size::of_text(bytes)) {
        return Err(Diagnostic::error(Code::LimitExceeded, format!("{name} is larger than brokerplan reads")));
    }
    let unreadable = |why| unreadable(name, &text, why);
    let document = Versioned::open(&text, "state", State::FORMAT_VERSION).map_err(unreadable)?;
    let estate = match document.version {
        1 => document.read::<format_1::State>().map_err(unreadable)?.migrate(),
        _ => document.read::<State>().map_err(unreadable)?.into_estate(),
    };
    let estate = estate.map_err(|cause| inconsistent(name, &cause))?;
    check(&estate).and_then(|()| check::check_managers(&estate)).map_err(|cause| inconsistent(name, &cause))?;
    Ok(estate)
}

fn invalid(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidState, format!("{name} {cause}")).in_file(name)
}

fn unreadable(name: &str, text: &str, why: Unreadable) -> Diagnostic {
    match text.lines().position(|line| CONFLICT_MARKS.iter().any(|mark| line.starts_with(mark))) {
        Some(line) => invalid(name, "has an unresolved merge conflict").on_line(line + 1).help(after_a_merge(name)),
        None => invalid(name, &why.cause).help(why.help.unwrap_or(AFTER_DAMAGE)),
    }
}

fn inconsistent(name: &str, cause: &str) -> Diagnostic {
    invalid(name, &format!("is inconsistent: {cause}"))
        .help(format!("if this came from a merge, {}", after_a_merge(name)))
}

fn after_a_merge(name: &str) -> String {
    format!("take the main branch's state (git checkout main -- {name}), then apply again")
}

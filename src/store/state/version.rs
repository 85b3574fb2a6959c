//! Tells which format a state or a saved plan has, before the rest of it is read.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::model::Data;
use crate::vocabulary::json;

/// Why a file can't be read. `cause` reads on from the file's name.
pub struct Unreadable {
    pub cause: String,
    pub help: Option<&'static str>,
}

impl Unreadable {
    pub fn because(cause: String) -> Self {
        Self { cause, help: None }
    }
}

/// The JSON text of a document that has a `format_version`.
pub struct Versioned<'a> {
    pub version: u32,
    text: &'a str,
    /// Such as "state".
    noun: &'static str,
}

#[derive(Deserialize)]
struct Header {
    format_version: Option<Data>,
    terraform_version: Option<IgnoredAny>,
}

impl<'a> Versioned<'a> {
    /// Reads only the version, so that a newer file is never mistaken for a damaged one.
    pub fn open(text: &'a str, noun: &'static str, newest: u32) -> Result<Self, Unreadable> {
        let header: Header = read(text, noun)?;
        if header.terraform_version.is_some() {
            let help = "Terraform's plans are read with --terraform, and its state is never read";
            return Err(Unreadable { cause: format!("is Terraform's, not a brokerplan {noun}"), help: Some(help) });
        }
        match header.format_version.and_then(|version| version.as_u64()) {
            None | Some(0) => Err(Unreadable::because(format!("is not a brokerplan {noun}: it has no format_version"))),
            Some(version) if version > newest.into() => Err(Unreadable {
                cause: format!("has format {version}, which is newer than the {newest} that this brokerplan reads"),
                help: Some("upgrade brokerplan"),
            }),
            Some(version) => Ok(Self { version: version as u32, text, noun }),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Unreadable> {
        read(self.text, self.noun)
    }
}

fn read<T: DeserializeOwned>(text: &str, noun: &str) -> Result<T, Unreadable> {
    serde_json::from_str(text).map_err(|error| Unreadable::because(json::fault(text, &error, noun)))
}

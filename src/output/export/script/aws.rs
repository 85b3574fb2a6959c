//! What the calls of `aws kafka` and `aws lambda` share: requests, JMESPath, and the account.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::writer::{Writer, printable};
use crate::model::{Arn, Data, TAGS, is_sealed};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::phrases::joined;

/// Without a region, `aws` takes its own default.
pub fn select_region(writer: &mut Writer, region: Option<&str>) -> String {
    writer.require("need_tool aws");
    format!("region={}", Word::from(region.unwrap_or_default()).as_code())
}

pub fn check_account(writer: &mut Writer, arn: Option<Arn>) {
    if let Some(arn) = arn {
        let region = select_region(writer, Some(arn.region));
        writer.check(format!("{region}\n{}", Command::new("check_aws_account").arg(arn.account)));
    }
}

/// The opening check that something which a step will need is there. `command` is as in `sqs get-queue-url`.
pub fn check_exists(what: &str, command: &str) -> Command {
    Command::new("check_exists").arg(printable(what)).args(command.split(' '))
}

/// A string in JMESPath.
pub fn literal(text: impl Display) -> String {
    format!("'{}'", text.to_string().replace('\'', "\\'"))
}

/// A JMESPath condition that the list at `path` has these items, which are in order.
pub fn has_exactly(path: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    format!("sort({path} || `[]`)==[{}]", joined(items.into_iter().map(literal), ", "))
}

/// JMESPath for the strings at `path`, with commas between.
pub fn listed(path: &str) -> String {
    format!("join(',', {path} || `[]`)")
}

/// An object of the fields that have a value.
pub fn object<const N: usize>(fields: [(&str, Option<Data>); N]) -> Data {
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// A call's flags, given by the names of the API's fields.
pub struct Request {
    pub command: Command,
    /// At any depth.
    fields: BTreeSet<String>,
    /// The checks that the environment has each value of which only a digest is recorded.
    secrets: Vec<Command>,
}

impl Request {
    pub fn new(command: Command) -> Self {
        Self { command, fields: BTreeSet::new(), secrets: Vec::new() }
    }

    pub fn with(mut self, field: &str, value: impl Into<Data>) -> Self {
        let value = value.into();
        // The keys of tags are the user's.
        if field != TAGS {
            collect_fields(&value, &mut self.fields);
        }
        match value {
            _ if is_sealed(&value.to_string()) => self.with_secret(field, &value),
            Data::Bool(is_on) => {
                self.fields.insert(field.to_owned());
                Self { command: self.command.toggle(&flag_name(field), is_on), ..self }
            }
            Data::String(text) => self.with_word(field, text.into()),
            other => self.with_word(field, other.into()),
        }
    }

    /// The variable is named after the value too, so that two resources share one only if they share the value.
    fn with_secret(mut self, field: &str, sealed: &Data) -> Self {
        let fingerprint = fingerprint(&sealed.to_string());
        let variable = format!("{}_{fingerprint}", flag_name(field).replace('-', "_")).to_ascii_uppercase();
        let what = format!("the JSON {sealed} with its secrets filled in");
        self.secrets.push(Command::new("need").arg(&variable).arg(printable(&what)));
        self.with_word(field, Word::variable(&variable))
    }

    /// Has the script ask for the secrets before it changes anything.
    pub fn require_secrets(&self, writer: &mut Writer) {
        for check in &self.secrets {
            writer.require(check);
        }
    }

    pub fn with_some(self, field: &str, value: Option<impl Into<Data>>) -> Self {
        match value {
            Some(value) => self.with(field, value),
            None => self,
        }
    }

    /// For a value that the script works out.
    pub fn with_word(mut self, field: &str, value: Word) -> Self {
        self.fields.insert(field.to_owned());
        Self { command: self.command.flag(&flag_name(field), value), ..self }
    }

    /// The opening check that the installed `aws` can send it. `operation` is as in `lambda create-event-source-mapping`.
    pub fn check_tool_knows(&self, operation: &str) -> Command {
        Command::new(&format!("check_aws_knows {operation}")).args(&self.fields)
    }
}

fn collect_fields(value: &Data, fields: &mut BTreeSet<String>) {
    match value {
        Data::Array(items) => {
            for item in items {
                collect_fields(item, fields);
            }
        }
        Data::Object(inner) => {
            for (name, value) in inner {
                fields.insert(name.clone());
                collect_fields(value, fields);
            }
        }
        _ => {}
    }
}

/// `KMSKeyArn` as `kms-key-arn`.
fn flag_name(field: &str) -> String {
    let letters: Vec<char> = field.chars().collect();
    let mut name = String::new();
    for (position, letter) in letters.iter().enumerate() {
        let follows_a_word = position > 0 && letters[position - 1].is_ascii_lowercase();
        let leads_a_word = position > 0 && letters.get(position + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_a_word || leads_a_word) {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_named_as_the_tool_names_them() {
        let fields = ["KMSKeyArn", "BatchSize", "TargetBrokerEBSVolumeInfo", "Tags"];
        assert_eq!(fields.map(flag_name), ["kms-key-arn", "batch-size", "target-broker-ebs-volume-info", "tags"]);
    }
}

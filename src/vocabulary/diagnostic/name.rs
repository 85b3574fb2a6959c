//! What a finding is called in its title, and in `allow`.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::code::Code;
use crate::vocabulary::keyword::Keyword;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FindingName {
    Code(Code),
    /// `policy.NAME`
    Policy(Arc<str>),
}

impl FindingName {
    const POLICY_PATTERN: &str = r"^policy\..+";

    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().split_once('.') {
            None => Code::parse(text).map(Self::Code),
            Some((code, name)) if Code::parse(code) == Some(Code::Policy) && !name.is_empty() => {
                Some(Self::Policy(name.into()))
            }
            Some(_) => None,
        }
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Code(code) => *code,
            Self::Policy(_) => Code::Policy,
        }
    }

    /// The plain code `policy` stands for every policy.
    pub fn covers(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Code(Code::Policy), Self::Policy(_)))
    }
}

impl fmt::Display for FindingName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => code.fmt(f),
            Self::Policy(name) => write!(f, "{}.{name}", Code::Policy),
        }
    }
}

impl Serialize for FindingName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for FindingName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom(format!("`{text}` is not the code of a finding")))
    }
}

impl JsonSchema for FindingName {
    fn schema_name() -> Cow<'static, str> {
        "FindingName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let codes: Vec<&str> = Code::spellings().collect();
        json_schema!({ "anyOf": [{ "enum": codes }, { "type": "string", "pattern": Self::POLICY_PATTERN }] })
    }
}

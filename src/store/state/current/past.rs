//! The records of what is no resource.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Harm};

/// Consent that an apply has used.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    code: Code,
    address: Address,
    change: String,
}

impl From<Harm> for Accepted {
    fn from(Harm { code, address, change }: Harm) -> Self {
        Self { code, address, change }
    }
}

impl From<Accepted> for Harm {
    fn from(Accepted { code, address, change }: Accepted) -> Self {
        Self { code, address, change }
    }
}

/// A Kafka mapping that an import or a refresh found gone.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vanished {
    function: String,
    topic: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    consumer_group: Option<String>,
}

impl From<model::Reader> for Vanished {
    fn from(model::Reader { function, topic, consumer_group }: model::Reader) -> Self {
        Self { function, topic, consumer_group }
    }
}

impl From<Vanished> for model::Reader {
    fn from(Vanished { function, topic, consumer_group }: Vanished) -> Self {
        Self { function, topic, consumer_group }
    }
}

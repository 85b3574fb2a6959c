//! The records of what is no resource.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{self, Data};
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

/// What the next update of a CloudFormation stack depends on, besides the settings of its resources.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    /// The parameters that were left at their defaults.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    defaults: BTreeMap<String, String>,
    /// By logical id and path: `DeletionPolicy`, and the properties that can't change in place or have no setting.
    resources: BTreeMap<String, BTreeMap<String, Data>>,
}

impl From<model::DeployedStack> for Stack {
    fn from(model::DeployedStack { defaults, resources }: model::DeployedStack) -> Self {
        Self { defaults, resources }
    }
}

impl From<Stack> for model::DeployedStack {
    fn from(Stack { defaults, resources }: Stack) -> Self {
        Self { defaults, resources }
    }
}

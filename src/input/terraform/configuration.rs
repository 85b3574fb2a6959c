//! What a plan tells of Terraform's own files: for each expression, only its constant or its references.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Deserializer};

use super::folder::Folder;
use crate::model::Data;
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration {
    pub provider_config: BTreeMap<String, Provider>,
    pub root_module: Module,
    /// The root variables that are not sensitive, each as `{"value": …}`.
    #[serde(skip)]
    pub inputs: BTreeMap<String, Data>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub module_address: String,
    pub expressions: ProviderExpressions,
}

/// The rest of a provider's block is credentials, and is never read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProviderExpressions {
    pub bootstrap_servers: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Module {
    #[serde(deserialize_with = "by_address")]
    pub resources: BTreeMap<String, Block>,
    pub module_calls: BTreeMap<String, Block>,
    pub outputs: BTreeMap<String, Output>,
    variables: BTreeMap<String, Variable>,
    /// Its files. Empty unless it is local, and they are there.
    #[serde(skip)]
    pub folder: Rc<Folder>,
}

/// A resource, or the call of a module.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    address: String,
    pub provider_config_key: String,
    expressions: Data,
    pub for_each_expression: Data,
    count_expression: Data,
    pub source: String,
    pub module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Output {
    pub expression: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Variable {
    sensitive: bool,
}

fn by_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Block>, D::Error> {
    Ok(Vec::<Block>::deserialize(deserializer)?.into_iter().map(|block| (block.address.clone(), block)).into_map())
}

impl Module {
    pub fn is_public_variable(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|variable| !variable.sensitive)
    }
}

impl Block {
    pub fn is_repeated(&self) -> bool {
        !self.for_each_expression.is_null() || !self.count_expression.is_null()
    }

    /// Null if it isn't written, or is inside a `dynamic` block, which a plan leaves out.
    pub fn expression(&self, path: &str) -> &Data {
        let mut expression = &self.expressions;
        for name in path.split_terminator('.') {
            let first_block = if expression.is_array() { &expression[0] } else { expression };
            expression = &first_block[name];
        }
        expression
    }
}

/// One part of an address or a reference: `name`, or `name[key]` with the key in its brackets.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub name: &'a str,
    pub key: &'a str,
}

pub fn segments(path: &str) -> Vec<Segment<'_>> {
    let segment = |part| {
        let (name, key) = str::split_at(part, part.find('[').unwrap_or(part.len()));
        Segment { name, key }
    };
    Address::parts(path).into_iter().map(segment).collect()
}

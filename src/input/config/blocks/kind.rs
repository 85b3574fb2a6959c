//! The kinds of resource block, and the schema of each.

use serde_json::json;

use super::block_schema::BlockSchema;
use super::cluster::cluster;
use super::common::Header;
use super::esm::esm;
use super::fields::Fields;
use super::pricing::pricing;
use super::topic::topic;
use crate::model::{ClusterKind, Data, Kind};
use crate::vocabulary::keyword::Keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockKind {
    Cluster(ClusterKind),
    Topic,
    Esm,
}

impl BlockKind {
    pub fn kind(self) -> Kind {
        match self {
            Self::Cluster(_) => Kind::Cluster,
            Self::Topic => Kind::Topic,
            Self::Esm => Kind::Esm,
        }
    }

    pub fn schema(self) -> BlockSchema {
        Fields::describe(|fields| {
            match self {
                Self::Cluster(kind) => {
                    cluster(fields, kind, Header::default());
                }
                Self::Topic => {
                    topic(fields, Header::default());
                }
                Self::Esm => {
                    esm(fields);
                }
            }
            fields.lifecycle();
        })
    }
}

/// The JSON Schema of the resource blocks, laid out as in HCL's JSON syntax: by type, then by each label.
pub fn schema() -> Data {
    let clusters: Data =
        ClusterKind::ALL.iter().map(|&kind| (kind.as_str(), blocks_by_name(BlockKind::Cluster(kind)))).collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Configuration",
        "description": "The blocks that describe resources, once their expressions are evaluated.",
        "type": "object",
        "properties": {
            "cluster": { "type": "object", "properties": clusters, "additionalProperties": false },
            "topic": blocks_by_name(BlockKind::Topic),
            "esm": blocks_by_name(BlockKind::Esm),
            "pricing": Fields::describe(pricing).json_schema(),
        },
    })
}

fn blocks_by_name(kind: BlockKind) -> Data {
    let block = kind.schema().with_attributes(&["for_each", "count"]).json_schema();
    json!({ "type": "object", "additionalProperties": block })
}

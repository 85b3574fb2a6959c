//! Decodes the body of one block into the model.
//!
//! A decoder is also the only list of its block's attributes. `Fields::describe` runs it without a body and records
//! what it asks for, which gives the JSON Schema and the check for unknown names.

mod block_schema;
mod cluster;
mod common;
mod dynamic;
mod esm;
mod fields;
pub mod ignore_changes;
mod kind;
mod owners;
mod policy;
mod pricing;
mod setting;
mod topic;

pub use block_schema::BlockSchema;
pub use cluster::cluster;
pub use common::Header;
pub use esm::esm;
pub use fields::Fields;
pub use kind::{BlockKind, schema};
pub use owners::owners;
pub use policy::{Policy, policy_settings};
pub use pricing::pricing;
pub use topic::topic;

//! From the body of one block to the model. Each decoder is also the only statement of which attributes its block has:
//! run over an empty body, it describes them for the schema and for the check of unknown names.

mod cluster;
mod esm;
mod fields;
mod outline;
mod pricing;
mod setting;
mod topic;

pub use cluster::cluster;
pub use esm::esm;
pub use fields::Fields;
pub use outline::{BlockKind, Outline, schema};
pub use pricing::pricing;
pub use topic::topic;

use crate::model::Lifecycle;

/// What a decoder knows of the block besides its body.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub label: &'a str,
    /// It has `for_each` or `count`, so the label can't be its name.
    pub is_repeated: bool,
}

impl Fields<'_> {
    fn name(&mut self, header: Header, from_label: impl FnOnce(&str) -> String) -> Option<String> {
        if header.is_repeated {
            self.required("name")
        } else {
            self.optional("name").or_else(|| Some(from_label(header.label)))
        }
    }

    pub fn lifecycle(&mut self) -> Lifecycle {
        let decode = |fields: &mut Fields| {
            let (prevent_destroy, allow) = (fields.or_default("prevent_destroy"), fields.or_default("allow"));
            Some(Lifecycle { prevent_destroy, allow })
        };
        self.block("lifecycle", decode).unwrap_or_default()
    }
}

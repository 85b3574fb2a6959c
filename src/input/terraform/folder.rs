//! What is read of the `.tf` files of one module.

use foldhash::HashMap;

use super::locals::Local;
use crate::language::{Block, Body};

#[derive(Default)]
pub struct Folder {
    /// Resources and module calls, by address within the module. An override comes after the block that it overrides.
    blocks: HashMap<String, Vec<Block>>,
    pub locals: HashMap<String, Local>,
}

impl Folder {
    pub fn blocks(&self, address: &str) -> &[Block] {
        self.blocks.get(address).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, file: Body) {
        for block in file.blocks {
            match (block.kind.as_str(), &block.labels[..]) {
                ("resource", [kind, name]) => self.blocks.entry(format!("{kind}.{name}")).or_default().push(block),
                ("module", [name]) => self.blocks.entry(format!("module.{name}")).or_default().push(block),
                ("locals", []) => {
                    for attribute in &block.body.attributes {
                        self.locals.insert(attribute.name.text().to_owned(), Local::new(&attribute.value));
                    }
                }
                _ => {}
            }
        }
    }
}

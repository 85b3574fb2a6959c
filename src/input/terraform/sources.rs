//! The `.tf` files of the working directory and its local modules.
//!
//! They tell only where things are written, and what `locals` refer to. Every value comes from the plan. So a file that
//! is absent, too large or doesn't parse stops nothing.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::configuration::Module;
use super::folder::Folder;
use crate::language::{Body, Files, join_path, parse_body};
use crate::vocabulary::diagnostic::SourceFile;
use crate::vocabulary::{limits, text};

/// Gives the root module, and each local module that it calls, its files. Returns those that can't be read.
pub fn attach(root: &mut Module, files: &dyn Files) -> Vec<String> {
    let mut loader =
        Loader { files, bytes_left: limits::CONFIG_BYTES, folders: HashMap::default(), unread: Vec::new() };
    loader.attach(root, ".");
    loader.unread
}

struct Loader<'a> {
    files: &'a dyn Files,
    bytes_left: u64,
    folders: HashMap<String, Rc<Folder>>,
    unread: Vec<String>,
}

impl Loader<'_> {
    fn attach(&mut self, module: &mut Module, path: &str) {
        module.folder = self.folder(path);
        for call in module.module_calls.values_mut() {
            let source = call.source.replace('\\', "/");
            if source.starts_with("./") || source.starts_with("../") {
                self.attach(&mut call.module, &join_path(path, &source));
            }
        }
    }

    fn folder(&mut self, path: &str) -> Rc<Folder> {
        if let Some(folder) = self.folders.get(path) {
            return folder.clone();
        }
        let mut folder = Folder::default();
        for name in self.file_names(path) {
            let path = join_path(path, &name);
            match self.parse(&path) {
                Some(file) => folder.add(file),
                None => self.unread.push(path),
            }
        }
        self.folders.entry(path.to_owned()).or_insert(Rc::new(folder)).clone()
    }

    /// In the order in which Terraform reads them. OpenTofu reads `x.tofu` in place of `x.tf`.
    fn file_names(&self, folder: &str) -> Vec<String> {
        let entries = self.files.list(folder).unwrap_or_default();
        let mut by_order = BTreeMap::new();
        for entry in &entries {
            if let Some((stem, "tf" | "tofu")) = entry.name.rsplit_once('.')
                && !entry.name.starts_with('.')
            {
                let is_override = stem == "override" || stem.ends_with("_override");
                by_order.insert((is_override, stem), entry.name.clone());
            }
        }
        by_order.into_values().collect()
    }

    fn parse(&mut self, path: &str) -> Option<Body> {
        if !self.files.is_file(path) {
            return None;
        }
        let bytes = self.files.read(path, self.bytes_left).ok()?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        // A stray byte in a comment moves no line.
        let (text, _) = text::decode_lossily(&bytes);
        parse_body(&SourceFile::new(path, text)).ok()
    }
}

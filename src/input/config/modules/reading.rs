//! Reads and parses the files of a module.

use std::rc::Rc;

use super::loader::Loader;
use super::module::Module;
use crate::input::config::file_names::is_configuration;
use crate::language::{Body, Entry, EvalError, EvalResult, join_path, parse_body, read_file};
use crate::vocabulary::diagnostic::{Code, Diagnostic, SourceFile};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::{limits, text};

impl Loader<'_> {
    /// Each folder is read once, however often it is called.
    pub(super) fn module(&self, folder: &str) -> EvalResult<Rc<Module>> {
        if let Some(cached) = self.modules.borrow().get(folder) {
            return cached.clone().ok_or(EvalError::AlreadyReported);
        }
        let module = self.read_module(folder).map(Rc::new);
        self.modules.borrow_mut().insert(folder.to_owned(), module.as_ref().ok().cloned());
        module
    }

    /// Reads a configuration file or a variable file.
    pub(super) fn read_source(&self, path: &str) -> EvalResult<Rc<SourceFile>> {
        let bytes = read_file(self.runtime.files, path, Code::Io)?;
        self.bytes_read.set(self.bytes_read.get() + bytes.len() as u64);
        if self.bytes_read.get() > limits::CONFIG_BYTES {
            let message = format!("the configuration is over {} MiB of text", limits::CONFIG_BYTES >> 20);
            return Err(self.runtime.limit_exceeded(message));
        }
        Ok(SourceFile::new(path, text::decode(&bytes, path, Code::Syntax)?))
    }

    fn read_module(&self, folder: &str) -> EvalResult<Module> {
        let entries = self.runtime.files.list(folder).map_err(|error| {
            Diagnostic::error(Code::InvalidInput, format!("can't read {}: {error}", describe_folder(folder)))
        })?;
        let mut bodies = Vec::new();
        let mut all_parsed = true;
        for entry in &entries {
            if entry.is_folder || !is_configuration(&entry.name) {
                continue;
            }
            match self.ok_or_report(self.parse_file(&join_path(folder, &entry.name))) {
                Some(body) => bodies.push(body),
                None => all_parsed = false,
            }
        }
        if all_parsed && bodies.iter().all(|body| body.blocks.is_empty() && body.attributes.is_empty()) {
            return Err(no_configuration(folder, &entries).into());
        }

        let mut module = Module::new(folder);
        for body in bodies {
            self.declare_all(&mut module, body);
        }
        // If the module were evaluated without one of its files, every reference into that file would be reported.
        if all_parsed { Ok(module) } else { Err(EvalError::AlreadyReported) }
    }

    fn parse_file(&self, path: &str) -> EvalResult<Body> {
        Ok(parse_body(&self.read_source(path)?)?)
    }
}

fn describe_folder(folder: &str) -> String {
    if folder == "." { "the working directory".to_owned() } else { quoted(folder) }
}

fn no_configuration(folder: &str, entries: &[Entry]) -> Diagnostic {
    let help = if entries.iter().any(|entry| entry.name.ends_with(".tf")) {
        "for Terraform's files, run `terraform show -json tfplan | brokerplan plan --terraform -`"
    } else {
        "write a *.hcl file, or name another folder with --chdir; to destroy everything, use --destroy"
    };
    Diagnostic::error(Code::InvalidInput, format!("{} has no configuration", describe_folder(folder))).help(help)
}

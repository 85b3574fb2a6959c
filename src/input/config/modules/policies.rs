//! `policy` and `owners` blocks, in the root module and in the files that `--policy` names.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::instance::{ModuleArguments, ModuleInstance};
use super::loader::Loader;
use super::module::{Module, PolicyBlock};
use crate::input::config::blocks::{self, Fields, Policy};
use crate::input::config::file_names::is_configuration;
use crate::language::{Block, Body, Captured, EvalError, EvalResult, Files, Scope, join_path, parse_body};
use crate::model::OwnerRule;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, quoted};

const BLOCKS_OF_A_POLICY_FILE: [&str; 3] = ["policy", "owners", "locals"];

/// Reads each file or folder by itself, so that the configuration under review can't change what a policy means.
pub fn load_policies(files: &dyn Files, paths: &[String]) -> Result<(Vec<Policy>, Vec<OwnerRule>), Vec<Diagnostic>> {
    let loader = Loader::new(files);
    let mut policies = Vec::new();
    let mut owners = Vec::new();
    for path in paths {
        let Some(module) = loader.ok_or_report(loader.read_policy_module(path)) else { continue };
        let number = loader.add_instance(None, Rc::new(module), ModuleArguments::Root(BTreeMap::new()));
        if let Some(instance) = loader.instance(number) {
            loader.evaluate_everything(&instance);
            owners.extend(loader.owners(&instance));
            policies.extend(loader.policies(&instance).into_iter().map(|policy| Policy { is_imposed: true, ..policy }));
        }
    }
    let errors = loader.diagnostics.into_inner();
    if errors.is_empty() { Ok((policies, owners)) } else { Err(errors) }
}

impl Loader<'_> {
    pub(super) fn policies(&self, instance: &Rc<ModuleInstance>) -> Vec<Policy> {
        let blocks = &instance.module.policies;
        if instance.is_root() {
            return blocks
                .iter()
                .filter_map(|block| self.in_scope(instance, |scope| self.policy(block, scope)))
                .collect();
        }
        self.refuse_outside_root(blocks.iter().map(|policy| &policy.block));
        Vec::new()
    }

    pub(super) fn owners(&self, instance: &Rc<ModuleInstance>) -> Vec<OwnerRule> {
        if !instance.is_root() {
            self.refuse_outside_root(&instance.module.owners);
            return Vec::new();
        }
        let mut rules = Vec::new();
        for block in &instance.module.owners {
            let team = block.labels.last().map_or("", String::as_str);
            let (read, report) = self.in_scope(instance, |scope| {
                Fields::read(block, scope, &|_| None, |fields| blocks::owners(fields, team))
            });
            for error in report.errors {
                self.report(error);
            }
            rules.extend(read);
        }
        rules
    }

    fn refuse_outside_root<'a>(&self, blocks: impl IntoIterator<Item = &'a Block>) {
        for block in blocks {
            let error = Diagnostic::error(Code::UnknownBlock, format!("`{}` belongs in the root module", block.kind));
            self.report(error.help("to share it, put it in a folder and name that with --policy").at(&block.header));
        }
    }

    fn policy(&self, PolicyBlock { block, condition, error_message }: &PolicyBlock, scope: Scope) -> Option<Policy> {
        let (settings, report) = Fields::read(block, scope, &|_| None, blocks::policy_settings);
        for error in report.errors {
            self.report(error);
        }
        let mut surroundings = Captured::default();
        let mut is_whole = true;
        for reference in [condition.references(), error_message.references()].concat() {
            if ![Policy::SELF, Policy::BEFORE].contains(&reference.root) {
                is_whole &= self.ok_or_report(surroundings.add(&reference, scope)).is_some();
            }
        }
        let (applies_to, severity) = settings.filter(|_| is_whole)?;
        Some(Policy {
            name: block.labels.last()?.as_str().into(),
            header: block.header.clone(),
            applies_to,
            severity,
            condition: condition.clone(),
            error_message: error_message.clone(),
            surroundings,
            is_imposed: false,
        })
    }

    fn read_policy_module(&self, path: &str) -> EvalResult<Module> {
        let (folder, files) = match self.runtime.files.list(path) {
            Ok(entries) => {
                let names = entries.iter().filter(|entry| !entry.is_folder && is_configuration(&entry.name));
                (join_path(path, "."), names.map(|entry| join_path(path, &entry.name)).collect())
            }
            Err(_) => (join_path(path, ".."), vec![path.to_owned()]),
        };
        let reported_earlier = self.diagnostics.borrow().len();
        let mut module = Module::new(&folder);
        for file in files {
            let body = self.read_source(&file).and_then(|source| Ok(parse_body(&source)?));
            if let Some(body) = self.ok_or_report(body) {
                self.declare_all(&mut module, self.without_foreign_blocks(body));
            }
        }
        if self.diagnostics.borrow().len() > reported_earlier {
            return Err(EvalError::AlreadyReported);
        }
        // A wrong path must not pass for a plan that breaks no policy.
        if module.policies.is_empty() && module.owners.is_empty() {
            let error = Diagnostic::error(Code::InvalidInput, format!("{} has no `policy` block", quoted(path)));
            return Err(error.help("--policy reads one file, or the *.hcl files directly in a folder").into());
        }
        Ok(module)
    }

    fn without_foreign_blocks(&self, Body { attributes, blocks }: Body) -> Body {
        let (blocks, foreign): (_, Vec<Block>) =
            blocks.into_iter().partition(|block| BLOCKS_OF_A_POLICY_FILE.contains(&&*block.kind));
        for block in foreign {
            let message = format!("a file for --policy can't have a `{}` block", clipped(&block.kind, 80));
            let help = "it holds only `policy`, `owners` and `locals` blocks";
            self.report(Diagnostic::error(Code::UnknownBlock, message).help(help).at(&block.header));
        }
        Body { attributes, blocks }
    }
}

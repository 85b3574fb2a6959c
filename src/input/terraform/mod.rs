//! `terraform show -json` of a saved plan, as changes.
//!
//! `document` reads the file, and `value` hides what is sensitive. `translation` makes an estate of each side, and
//! `actions` lists what Terraform does to each resource. `history` then adds what only our state knows.

// The plan, and the files beside it.
mod configuration;
mod document;
mod folder;
mod instance;
mod locals;
mod places;
mod references;
mod sources;
mod unread;
mod value;
mod wire;

// Resources.
mod broker_settings;
mod cluster_finder;
mod clusters;
mod hosted_topics;
mod mapping_source;
mod mappings;
mod neighbours;
mod networks;
mod reader;
mod recorded_users;
mod topics;
mod translation;

// Changes.
mod actions;
mod caveats;
mod rows;

use std::borrow::Cow;

use self::instance::{BySide, Instance, Side};
use self::translation::Translation;
use super::history::{self, Root};
use crate::language::Files;
use crate::model::{Changes, Estate, FrontEnd, Manager};
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::examples;

/// `files` are those of the working directory, which may hold the plan's `.tf` files.
pub fn read(
    bytes: &[u8],
    name: &str,
    root: &Root,
    files: &dyn Files,
    recorded: &Estate,
) -> Result<Changes, Diagnostic> {
    let mut document = document::parse(bytes, name)?;
    let unread_files = sources::attach(&mut document.configuration.root_module, files);
    let manager = Manager::Terraform { root: root.name.clone().unwrap_or_default() };
    let mut recorded = recorded.seen_by(&manager);
    let mut findings = root.forget_in(&mut recorded);
    let mut translation = translation::translate(&document, &recorded, &manager);
    if let Some(renamed) = root.take_over(&manager, &recorded, &translation.estates, &mut findings) {
        translation = translation::translate(&document, &renamed, &manager);
        recorded = Cow::Owned(renamed);
    }
    let Translation { mut estates, notes } = translation;
    for side in Side::BOTH {
        // Terraform's outputs may hold anything, so they are not read.
        estates[side].outputs.clone_from(&recorded.outputs);
    }
    keep_function_spellings(&document.instances, &mut estates);
    findings.extend(root.displaced(&manager, &recorded, &estates));

    let mut changes = Changes {
        front_end: FrontEnd::Terraform,
        list: actions::list(&document.instances, &estates),
        before: estates.before,
        after: estates.after,
        diagnostics: [findings, notes.findings].concat(),
        ..Changes::default()
    };
    history::add_history(&mut changes, &recorded)?;
    history::recognise_repeat(&mut changes, &recorded);
    changes.tidy();
    recorded_users::follow_neighbours(&document.instances, &mut changes);
    changes.caveats.not_checked = caveats::not_checked(&document, &changes, &notes.followed);
    if !unread_files.is_empty() {
        let files = examples(&unread_files, 3);
        changes
            .caveats
            .not_checked
            .add_sentence(format!("What `locals` refer to, in files that can't be read: {files}."));
    }
    Ok(changes)
}

/// The provider reads a function back as its ARN, and plans it as it was written. That is no change.
fn keep_function_spellings(instances: &[Instance], estates: &mut BySide<Estate>) {
    for instance in instances {
        if let Some(old) = estates.before.esms.get(instance.address_on(Side::Before))
            && let Some(new) = estates.after.esms.get_mut(&instance.address)
            && new.spec.function.is(&old.spec.function)
        {
            new.spec.function = old.spec.function.clone();
        }
    }
}

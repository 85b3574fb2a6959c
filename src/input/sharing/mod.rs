//! One estate from many states: other repositories' resources, added to a change as observed ones.
//!
//! This comes after an input has been turned into changes, so it holds for every kind of input. Resources are matched
//! by what they are in the cloud. Of several records of one thing, the one that knows most is kept: see `records`.

mod joining;
mod records;
mod usage;

use std::collections::BTreeSet;
use std::rc::Rc;

use self::records::{Rivals, absorb};
pub use self::usage::add_usage;
use crate::model::{Elsewhere, Estate, Manager};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Harm};
use crate::vocabulary::order::IntoMap;

/// All that the other states record.
#[derive(Default)]
pub struct Others {
    estate: Estate,
    findings: Vec<Diagnostic>,
}

impl Others {
    /// `name` will stand before its addresses, and must be this state's alone.
    pub fn add(&mut self, name: &str, path: &str, mut estate: Estate) {
        mark_as_elsewhere(&mut estate, name, path);
        for Rivals { kept, dropped, dropped_from } in absorb(&mut self.estate, estate, &BTreeSet::new(), false) {
            let kept_in = self.estate.elsewhere(&kept).map_or("", |state| &state.path);
            let message = format!("two states manage it: {kept_in}, and {dropped_from} as {dropped}");
            let help = "one of them should give it up with a `removed` block";
            let warning = Diagnostic::warning(Code::Duplicate, message).help(help).about(&kept);
            self.findings.push(Diagnostic { existing: true, ..warning });
        }
    }
}

fn mark_as_elsewhere(estate: &mut Estate, name: &str, path: &str) {
    let claimed: BTreeSet<Address> = estate.addresses().filter(|it| records::is_claimed(estate, it)).cloned().collect();
    let [observed, managed] =
        [false, true].map(|is_claimed| Rc::new(Elsewhere { name: name.to_owned(), path: path.to_owned(), is_claimed }));
    let clusters = estate.clusters.iter_mut().map(|(at, it)| (at, &mut it.origin, &mut it.lifecycle));
    let topics = estate.topics.iter_mut().map(|(at, it)| (at, &mut it.origin, &mut it.lifecycle));
    let esms = estate.esms.iter_mut().map(|(at, it)| (at, &mut it.origin, &mut it.lifecycle));
    for (address, origin, lifecycle) in clusters.chain(topics).chain(esms) {
        origin.elsewhere = Some(if claimed.contains(address) { managed.clone() } else { observed.clone() });
        // A team that allows itself a harm has not allowed it to others.
        lifecycle.allow.retain(|name| !Harm::CODES.contains(&name.code()));
    }
    for (_, manager) in estate.managers_mut() {
        *manager = Manager::Nobody;
    }
    let qualified = |address: &Address| match address.qualifier() {
        Some(root) => address.qualified_by(Some(&format!("{name}/{root}"))),
        None => address.qualified_by(Some(name)),
    };
    estate.move_resources(&estate.addresses().map(|address| (address.clone(), qualified(address))).into_map());
}

//! What the clouds' and Kafka's own tools print, merged into the state.
//!
//! `readers` turn the files into `Listings`. Those are merged in a fixed order, clusters first, so the order of the
//! files doesn't matter. A resource is removed only on the word of a complete listing, and one bad file fails the whole
//! import.

mod absence;
mod account_region;
mod brokers;

mod clusters;
mod configs;
mod coverage;
mod externals;
mod health;
mod keeping;
mod listings;
mod mappings;
mod merge;
mod open_sources;
mod racks;
mod readers;
mod removal;
mod report;
mod request;
mod selection;
mod sensitive;
mod sizes;
mod topics;

use std::collections::BTreeSet;

pub use self::account_region::AccountRegion;
use self::listings::Listings;
use self::merge::{Merge, Sightings, note};
pub use self::report::{Changed, Keeping, Report};
pub use self::request::{Batch, File, Request, Selection, Subject, TopicSource};
use crate::knowledge::placement;
pub use crate::model::Difference;
use crate::model::{Estate, Fallback, Manager, Pairing};
use crate::store::state;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{self, Code, Diagnostic};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, examples};
use crate::vocabulary::text;

const TOOLS: &str = "`brokerplan import --help` lists what it reads; nothing was imported";
const NOT_COVERED: &str =
    "they stay recorded, since the state doesn't show that they are in the account, project or region that was listed";

pub fn import(recorded: &Estate, request: &Request) -> Result<(Estate, Report), Vec<Diagnostic>> {
    let mut estate = recorded.clone();
    let mut sightings = Sightings::default();
    let mut notes = request.notes.to_vec();
    for batch in request.batches {
        let listings = read(&batch.files)?;
        let mut merge = Merge::new(&estate, request, batch, sightings);
        merge_listings(&mut merge, listings).map_err(|error| vec![error])?;
        notes.extend(merge.notes);
        sightings = merge.sightings;
        estate = merge.estate;
    }

    let Sightings { differences, mut absent, mut unlisted, listed } = sightings;
    absent.retain(|address| !listed.contains(address));
    unlisted.retain(|address| !listed.contains(address));
    if request.is_complete {
        notes.extend(removal::remove(&mut estate, &absent));
        notes.extend(note_unlisted(&unlisted, NOT_COVERED));
    } else {
        unlisted.extend(absent);
        notes.extend(note_unlisted(&unlisted, "if the listing is whole, --complete takes them out of the state"));
    }
    placement::complete(&mut estate).map_err(|error| vec![error])?;
    if let Err(why) = state::check(&estate) {
        let message = format!("the files don't agree with one another or with the state: {why}");
        let mut error = Diagnostic::error(Code::InvalidInput, message);
        if request.batches.iter().any(|batch| !batch.only.0.is_empty()) {
            error = error.help("its cluster may have changed too; add that to --only");
        }
        return Err(vec![error]);
    }

    let without_block = without_block(&estate, request.declared);
    if request.generates {
        for address in &without_block {
            if let Some(note) = clusters::disable_rebalance_if_unbalanced(&mut estate, address) {
                notes.push(note);
            }
        }
    }
    notes.extend(clusters::notes_on_uneven_blocks(recorded, &estate, request.declared));
    diagnostic::sort(&mut notes);
    let has_listings = request.batches.iter().any(|batch| !batch.files.is_empty());
    let mut report =
        Report { without_block, diagnostics: notes, has_listings, ..Report::new(recorded, &estate, differences) };
    report.keep = keeping::edits(&report.changed, &estate, request.declared);
    Ok((estate, report))
}

fn merge_listings(merge: &mut Merge, mut listings: Listings) -> Result<(), Diagnostic> {
    merge.notes.append(&mut listings.notes);
    if merge.must_be_whole() {
        merge.take_as_whole(&mut listings)?;
    }
    if let Subject::Cluster { address, topics_from, .. } = &merge.batch.subject {
        merge.refuse_another_cluster(address, &listings)?;
        listings.keep_to_one_cluster(*topics_from);
    }
    merge.find_absent_clusters(&listings);
    merge.described = listings.clusters.iter().map(|cluster| cluster.spec.locator()).collect();
    merge.clusters(listings.clusters, listings.nodes, &listings.subnet_zones, &listings.racks)?;
    merge.fold_externals();
    merge.topics(listings.topics)?;
    merge.sizes(listings.sizes)?;
    merge.log_directories(listings.log_directories)?;
    merge.find_absent_mappings(&listings.mappings, listings.lists_mappings.then_some(&listings.mapping_places));
    merge.mappings(listings.mappings);
    merge.coverage(&listings.layout_listings)?;
    merge.compare_clusters();
    merge.keep_to_selection();
    merge.observe_what_is_new();
    Ok(())
}

fn note_unlisted(addresses: &BTreeSet<Address>, help: &str) -> Option<Diagnostic> {
    if addresses.is_empty() {
        return None;
    }
    let message = format!(
        "{} {} missing from this listing: {}",
        counted(addresses.len(), "recorded resource"),
        if addresses.len() == 1 { "is" } else { "are" },
        examples(addresses, 3)
    );
    Some(note(message).help(help))
}

fn read(files: &[File]) -> Result<Listings, Vec<Diagnostic>> {
    let mut files: Vec<_> = files.iter().collect();
    files.order_by_key(|(_, name)| name);
    let mut listings = Listings::default();
    let mut errors = Vec::new();
    for (bytes, name) in files {
        match read_file(bytes, name) {
            Ok(file) => listings.append(file),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(listings) } else { Err(errors) }
}

fn read_file(bytes: &[u8], name: &str) -> Result<Listings, Diagnostic> {
    let text = text::decode(bytes, name, Code::InvalidInput)?;
    let mut listings = Listings::of_file(name);
    match readers::read(&text, &mut listings) {
        Ok(()) => Ok(listings),
        Err(why) => Err(Diagnostic::error(Code::InvalidInput, format!("{name} {why}")).in_file(name).help(TOOLS)),
    }
}

/// The recorded resources that no block declares. Those that are observed, or that Terraform manages, need none.
fn without_block(estate: &Estate, declared: &Estate) -> Vec<Address> {
    let pairing = Pairing::new(estate, declared, Fallback::PairByAddress);
    let matched: BTreeSet<&Address> = pairing.all().map(|(_, recorded)| recorded).collect();
    let managed = estate.managers().filter(|(_, manager)| **manager == Manager::Configuration);
    managed.map(|(address, _)| address).filter(|address| !matched.contains(address)).cloned().collect()
}

//! Picks the advice whose edits can be made, by trying them.
//!
//! Reading an expression doesn't show all that depends on it. So the configuration is loaded with the edits in it, and
//! they are kept only if that gives the estate that was advised, and no other difference.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::report::Advice;
use crate::engine::sizing::follow;
use crate::language::Amendment;
use crate::model::{Estate, Ignored, Origin, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// Each trial loads the whole configuration. What is still in doubt after this many is left alone.
const MOST_TRIALS: usize = 24;

/// The configuration with some amendments made.
pub struct Trial {
    pub estate: Estate,
    /// Those that it doesn't have without them.
    pub new_errors: Vec<Diagnostic>,
}

/// Why some amendments can't be made.
pub struct Objection {
    pub about: Subject,
    pub reason: String,
}

pub enum Subject {
    Resource(Address),
    File(String),
    Unknown,
}

/// Positions of pieces of advice that write to the same places, and so are made together or not at all.
type Unit = Vec<usize>;

/// Returns the positions of the pieces that can be made together, out of those that are wanted, and what their trial
/// left. Those that can't be made are told why.
pub fn select<Files>(
    advice: &mut [Advice],
    estate: &Estate,
    is_wanted: impl Fn(&Advice) -> bool,
    run_trial: impl Fn(&[&Amendment]) -> Result<(Trial, Files), Vec<Objection>>,
) -> (Vec<usize>, Option<Files>) {
    let mut refusals: Vec<(Unit, String)> = Vec::new();
    let (ready, held_back): (Vec<Unit>, Vec<Unit>) = units(advice).into_iter().partition(|unit| {
        unit.iter().all(|&piece| advice[piece].can_be_written() && is_wanted(&advice[piece])) && agrees(advice, unit)
    });
    for mut unit in held_back {
        let reason = if agrees(advice, &unit) {
            unit.retain(|&piece| advice[piece].can_be_written() && is_wanted(&advice[piece]));
            "it shares a line with advice that is left alone"
        } else {
            "the value is shared with a resource that needs another"
        };
        refusals.push((unit, reason.to_owned()));
    }

    let mut accepted = Vec::new();
    let mut accepted_files = None;
    // An edit in a resource's own block is seldom refused, so those are tried first and by themselves.
    let (indirect, direct): (Vec<Unit>, Vec<Unit>) = ready
        .into_iter()
        .partition(|unit| unit.iter().any(|&piece| advice[piece].edits.iter().any(|it| it.is_indirect)));
    let mut pending = vec![indirect, direct];
    let mut trials = 0;
    while let Some(mut batch) = pending.pop() {
        if batch.is_empty() {
            continue;
        }
        trials += 1;
        if trials > MOST_TRIALS {
            refusals.push((batch.concat(), "too many other edits failed for it to be tried".to_owned()));
            continue;
        }
        let mut tried = [accepted.clone(), batch.concat()].concat();
        tried.sort_unstable();
        let (objections, files) = match run_trial(&amendments(advice, &tried)) {
            Ok((trial, files)) => (objections_to(trial, &followed(estate, advice, &tried)), Some(files)),
            Err(objections) => (objections, None),
        };
        let Some(first) = objections.first() else {
            (accepted, accepted_files) = (tried, files);
            continue;
        };
        let blame = Blame::of(&objections, estate);
        let untested = batch.len();
        batch.retain(|unit| {
            let reason = unit.iter().find_map(|&piece| blame.reason_against(&advice[piece]));
            refusals.extend(reason.map(|reason| (unit.clone(), reason.to_owned())));
            reason.is_none()
        });
        match batch.len() {
            left if left < untested => pending.push(batch),
            1 => refusals.push((batch.concat(), first.reason.clone())),
            left => pending.extend([batch.split_off(left / 2), batch]),
        }
    }
    for (unit, reason) in refusals {
        unit.into_iter().for_each(|piece| advice[piece].leave_alone(&reason));
    }
    (accepted, accepted_files)
}

/// Those of some pieces, with one for each place.
fn amendments<'a>(advice: &'a [Advice], pieces: &[usize]) -> Vec<&'a Amendment> {
    let mut seen = BTreeSet::new();
    pieces.iter().flat_map(|&piece| advice[piece].amendments()).filter(|it| seen.insert(it.target())).collect()
}

fn units(advice: &[Advice]) -> Vec<Unit> {
    let mut writers: HashMap<_, Vec<usize>> = HashMap::default();
    for (position, piece) in advice.iter().enumerate() {
        for amendment in piece.amendments() {
            writers.entry(amendment.target()).or_default().push(position);
        }
    }
    let mut units = Vec::new();
    let mut seen = BTreeSet::new();
    for first in 0..advice.len() {
        let mut unit = Unit::new();
        let mut reached = vec![first];
        while let Some(piece) = reached.pop() {
            if seen.insert(piece) {
                unit.push(piece);
                reached.extend(advice[piece].amendments().filter_map(|it| writers.remove(&it.target())).flatten());
            }
        }
        units.extend((!unit.is_empty()).then_some(unit));
    }
    units
}

/// Whether no two of its pieces write different things to one place.
fn agrees(advice: &[Advice], unit: &Unit) -> bool {
    let mut written = HashMap::default();
    let mut all = unit.iter().flat_map(|&piece| advice[piece].amendments());
    all.all(|amendment| *written.entry(amendment.target()).or_insert(&amendment.expression) == &amendment.expression)
}

fn followed(estate: &Estate, advice: &[Advice], pieces: &[usize]) -> Estate {
    let mut estate = estate.clone();
    for piece in pieces.iter().map(|&piece| &advice[piece]) {
        piece.addresses.iter().for_each(|address| follow(&mut estate, address, &piece.suggestion));
    }
    estate
}

fn objections_to(Trial { estate, new_errors }: Trial, advised: &Estate) -> Vec<Objection> {
    let mut differing = differences(&estate.clusters, &advised.clusters);
    differing.extend(differences(&estate.topics, &advised.topics));
    differing.extend(differences(&estate.esms, &advised.esms));
    let of_differences = differing.into_iter().map(|address| Objection {
        about: Subject::Resource(address.clone()),
        reason: match advised.origin(address) {
            Some(origin) if origin.ignored != Ignored::default() => {
                format!("`ignore_changes` keeps {address} as it is")
            }
            _ => format!("the edit would change {address} in a way that wasn't advised"),
        },
    });
    of_differences.chain(new_errors.iter().map(Objection::of_error)).collect()
}

fn differences<'a, R: PartialEq>(one: &'a Table<R>, other: &'a Table<R>) -> BTreeSet<&'a Address> {
    one.keys().chain(other.keys()).filter(|address| one.get(*address) != other.get(*address)).collect()
}

impl Objection {
    pub fn of_error(error: &Diagnostic) -> Self {
        let place = error.address.as_ref().map(|address| format!(" on {address}")).unwrap_or_default();
        Self {
            about: error.address.clone().map_or(Subject::Unknown, Subject::Resource),
            reason: format!("the plan would then have the error `{}`{place}", error.name()),
        }
    }
}

/// The reasons of some objections, by what they point at.
#[derive(Default)]
struct Blame<'a> {
    resources: BTreeMap<&'a Address, &'a str>,
    files: BTreeMap<&'a str, &'a str>,
    /// The values that those resources take from elsewhere, by file and offset.
    sources: BTreeMap<(String, usize), &'a str>,
}

impl<'a> Blame<'a> {
    fn of(objections: &'a [Objection], estate: &'a Estate) -> Self {
        let mut blame = Self::default();
        for Objection { about, reason } in objections.iter().rev() {
            match about {
                Subject::Resource(address) => {
                    blame.resources.insert(address, reason);
                    for source in estate.origin(address).into_iter().flat_map(Origin::sources) {
                        blame.sources.insert((source.file.name.clone(), source.range().start), reason);
                    }
                }
                Subject::File(name) => {
                    blame.files.insert(name, reason);
                }
                Subject::Unknown => {}
            }
        }
        blame
    }

    fn reason_against(&self, piece: &Advice) -> Option<&'a str> {
        let of_places = piece.amendments().find_map(|amendment| {
            let (file, offset, _) = amendment.target();
            self.files.get(file).or(self.sources.get(&(file.to_owned(), offset))).copied()
        });
        of_places.or_else(|| piece.addresses.iter().find_map(|address| self.resources.get(address).copied()))
    }
}

//! Event source mappings.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::merge::Merge;
use super::seen::SeenMapping;
use crate::address::Address;
use crate::model::{Esm, EsmSpec, Source, Spec, drift};

impl Merge<'_> {
    pub fn mappings(&mut self, mut seen: Vec<SeenMapping>, is_listing: bool) {
        seen.sort_by(|a, b| {
            (a.spec.function.name(), &a.spec.uuid, a.spec.filters.len()).cmp(&(
                b.spec.function.name(),
                &b.spec.uuid,
                b.spec.filters.len(),
            ))
        });
        let recorded = &self.recorded.esms;
        let mut by_uuid: HashMap<String, Address> =
            recorded.iter().filter_map(|(address, esm)| Some((esm.spec.uuid.clone()?, address.clone()))).collect();
        // Lambda allows one mapping of a source and function, so another uuid there means that it was made anew.
        let by_source: HashMap<(&Source, &str), (&Address, &Esm)> =
            recorded.iter().map(|known| ((&known.1.spec.source, known.1.spec.function.name()), known)).collect();

        let mut unlisted: BTreeSet<&Address> = recorded.keys().filter(|_| is_listing).collect();
        for SeenMapping { mut spec, cluster } in seen {
            if let Some(locator) = cluster {
                spec.set_cluster(self.cluster_at(&locator));
            }
            let twin = by_source
                .get(&(&spec.source, spec.function.name()))
                .filter(|(_, known)| known.spec.function.is(&spec.function));
            let address = by_uuid.entry(spec.uuid.clone().unwrap_or_default());
            let address = address
                .or_insert_with(|| {
                    twin.map_or_else(|| self.new_mapping_address(&spec), |(address, _)| (*address).clone())
                })
                .clone();
            let esm = recorded.get(&address).map_or_else(|| Esm::new(spec.clone()), |old| updated(old, spec.clone()));
            self.notes
                .extend(recorded.get(&address).and_then(|old| drift(&address, old, &esm, &BTreeMap::new(), "Lambda")));
            unlisted.remove(&address);
            self.estate.esms.insert(address, esm);
        }
        self.note_unlisted(unlisted.into_iter().map(Address::to_string).collect());
    }

    /// By its function, and also by its source where the function has several.
    fn new_mapping_address(&self, spec: &EsmSpec) -> Address {
        let is_anothers = |address: &Address| {
            self.request.declared.esms.get(address).is_some_and(|block| !block.spec.function.is(&spec.function))
        };
        let is_taken = |address: &Address| self.estate.esms.contains_key(address) || is_anothers(address);
        let plain = Address::unused("esm", spec.function.name(), |_| false);
        if is_taken(&plain) {
            Address::unused("esm", &format!("{}_{}", spec.function.name(), spec.source.name()), is_taken)
        } else {
            plain
        }
    }
}

/// Takes what Lambda knows, and keeps what only we do.
fn updated(known: &Esm, mut spec: EsmSpec) -> Esm {
    spec.inherit(&known.spec);
    let EsmSpec { duration, reserved_concurrency, traffic, .. } = known.spec.clone();
    Esm { spec: EsmSpec { duration, reserved_concurrency, traffic, ..spec }, ..known.clone() }
}

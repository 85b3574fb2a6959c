//! Event source mappings.

use foldhash::HashMap;

use super::account_region::AccountRegion;
use super::listings::ListedMapping;
use super::merge::{Merge, note};
use super::removal::is_stand_in;
use super::request::Subject;
use super::{open_sources, sensitive};
use crate::model::{
    ConsumptionMode, Data, Drift, ENCRYPTED_FILTERS, Esm, EsmSpec, Locator, Resource, Source, Spec, Text,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::clipped;

impl Merge<'_> {
    pub fn mappings(&mut self, mut listed: Vec<ListedMapping>) {
        if let Subject::Region { region: None, .. } = self.batch.subject {
            listed.retain(|mapping| self.is_recorded_without_region(&mapping.spec));
        }
        listed.order_by(|a, b| merge_order(a).cmp(&merge_order(b)));
        listed.dedup_by(|later, first| later.spec.uuid == first.spec.uuid);
        let recorded = self.estate.esms.clone();
        let mut by_uuid: HashMap<String, Address> =
            recorded.iter().filter_map(|(address, esm)| Some((esm.spec.uuid.clone()?, address.clone()))).collect();
        by_uuid.extend(open_sources::pair(&listed, &self.estate));
        // Lambda allows one mapping of a source and function, so another uuid there means that it was made anew.
        let by_source: HashMap<(&Source, Text), (&Address, &Esm)> = recorded
            .iter()
            .map(|(address, esm)| ((&esm.spec.source, esm.spec.function.name()), (address, esm)))
            .collect();
        // A template may leave it to CloudFormation to name the function.
        let unnamed: Vec<_> =
            recorded.iter().filter(|(_, esm)| matches!(esm.spec.function.0, Text::Symbol(_))).collect();

        for mut mapping in listed {
            let uuid = mapping.spec.uuid.clone().unwrap_or_default();
            if let Some(locator) = &mapping.cluster {
                let known = by_uuid.get(&uuid).and_then(|address| recorded.get(address));
                mapping.spec.set_cluster(self.cluster_of_mapping(locator, known));
            }
            let spec = &mapping.spec;
            let address = if let Some(address) = by_uuid.get(&uuid) {
                address.clone()
            } else if let Some(&(address, known)) = by_source.get(&(&spec.source, spec.function.name()))
                && known.spec.function.is(&spec.function)
            {
                address.clone()
            } else if let Some(&(address, _)) = unnamed.iter().find(|(_, known)| {
                known.spec.source == spec.source && spec.function.is_named_after(&known.spec.function)
            }) {
                address.clone()
            } else {
                self.new_mapping_address(spec)
            };
            by_uuid.insert(uuid, address.clone());
            self.sightings.listed.insert(address.clone());
            self.notes.extend(findings(&mapping).into_iter().map(|finding| finding.about(&address)));
            let esm = self.merged(&address, recorded.get(&address), mapping);
            self.estate.esms.insert(address, esm);
        }
    }

    /// The default region of `aws` is read only for these, since the rest of it may have nothing to do with the state.
    fn is_recorded_without_region(&self, listed: &EsmSpec) -> bool {
        self.recorded.esms.values().map(|esm| &esm.spec).any(|known| {
            let is_same = match &known.uuid {
                Some(_) => known.uuid == listed.uuid,
                None => known.function.is(&listed.function) && known.source.name() == listed.source.name(),
            };
            is_same && AccountRegion::of_mapping(known, self.recorded).region.is_none()
        })
    }

    /// A known mapping stays with its own cluster where two share their servers, and where its own is gone or left open.
    fn cluster_of_mapping(&mut self, locator: &Locator, known: Option<&Esm>) -> Address {
        if let Some(address) = known.and_then(|esm| esm.spec.cluster())
            && self
                .estate
                .clusters
                .get(address)
                .is_some_and(|it| it.spec.locator() == *locator || is_stand_in(it) || open_sources::is_open(it))
        {
            return address.clone();
        }
        self.cluster_at(locator)
    }

    /// Takes the settings that Lambda reports, and keeps those that it leaves out or that exist only in brokerplan.
    fn merged(&mut self, address: &Address, known: Option<&Esm>, listed: ListedMapping) -> Esm {
        let ListedMapping { mut spec, mut other_settings, states_consumption_mode, may_lack_filters, .. } = listed;
        if may_lack_filters {
            other_settings.insert(ENCRYPTED_FILTERS.to_owned(), Data::Bool(true));
        }
        if !states_consumption_mode && spec.kafka().is_some() {
            spec.consumption_mode = match known {
                Some(known) => known.spec.consumption_mode,
                None => self.declared_consumption_mode(&spec),
            };
        }
        let mut found = Esm { other_settings, ..Esm::new(spec) };
        found.seal_secrets();
        let Some(known) = known else { return found };
        let Esm { mut spec, other_settings, .. } = found;
        if may_lack_filters {
            spec.filters.clone_from(&known.spec.filters);
        }
        spec.inherit(&known.spec);
        spec.copy_attributes(&known.spec, &|attribute| attribute.is_local);
        sensitive::keep_in_mapping(&mut spec, &known.spec);
        let mut esm = Esm { spec, other_settings, ..known.clone() };
        // The filters that it keeps may have been recorded before it had a key.
        esm.seal_secrets();
        let drift = Drift::of_mapping(address, known, &esm);
        self.notes.extend(drift.notes("Lambda"));
        self.sightings.add_differences(address, drift.differences);
        esm
    }

    /// A wrong guess would replace the mapping, so its block is believed.
    fn declared_consumption_mode(&self, spec: &EsmSpec) -> ConsumptionMode {
        let mut blocks = self.request.declared.esms.values().map(|block| &block.spec);
        let block = blocks.find(|block| block.function.is(&spec.function) && block.source.name() == spec.source.name());
        block.map(|block| block.consumption_mode).unwrap_or_default()
    }

    /// Names a mapping after its function, and after its source too if that name is taken.
    fn new_mapping_address(&self, spec: &EsmSpec) -> Address {
        let is_declared_for_another = |address: &Address| {
            self.request.declared.esms.get(address).is_some_and(|block| !block.spec.function.is(&spec.function))
        };
        let is_taken = |address: &Address| self.estate.esms.contains_key(address) || is_declared_for_another(address);
        let plain = Address::unused("esm", &spec.function.name().to_string(), |_| false);
        if is_taken(&plain) {
            Address::unused("esm", &format!("{}_{}", spec.function.name(), spec.source.name()), is_taken)
        } else {
            plain
        }
    }
}

/// If a mapping is described twice, the description that has its filters comes first, and is the one that is kept.
fn merge_order(mapping: &ListedMapping) -> (Text, Option<&str>, bool) {
    (mapping.spec.function.name(), mapping.spec.uuid.as_deref(), mapping.may_lack_filters)
}

fn findings(mapping: &ListedMapping) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(problem) = &mapping.problem {
        let message = format!("its last result is `{}`", clipped(problem, 300));
        let help = "it may not be reading; fix that first, or you can't tell whether a change has worked";
        findings.push(Diagnostic::warning(Code::Unhealthy, message).help(help));
    }
    if mapping.may_lack_filters {
        let uuid = mapping.spec.uuid.as_deref().unwrap_or_default();
        let note = note("its filters are encrypted, and the listing leaves out any it has");
        findings.push(note.help(format!("import `aws lambda get-event-source-mapping --uuid {uuid}`")));
    }
    findings
}

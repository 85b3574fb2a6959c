//! What the sizes should be, from the declared traffic.
//!
//! Each piece assumes that those before it were taken: partitions, then pollers, then groups, then clusters. So their
//! savings add up to what following all of them saves.

mod clusters;
mod groups;
mod meter;
mod partitions;
mod pollers;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::address::Address;
use crate::capacity::fleet;
use crate::capacity::services::price_assumption;
use crate::diagnostic::{Diagnostic, Suggestion};
use crate::model::{Caveats, Changes, Estate, Fleet, Index, Origin, PriceOverrides};
use crate::placement;
use crate::pricing::Prices;
use crate::words::{examples, words};

words! {
    pub enum AdviceKind {
        Partitions = "partitions",
        Pollers = "pollers",
        PollerGroup = "poller-group",
        ClusterSize = "cluster-size",
    }
}

/// What `advise --format json` writes. Every figure in it is an estimate.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(title = "Advice")]
pub struct Report {
    pub format_version: u32,
    /// Each piece assumes that those before it were taken.
    pub advice: Vec<Advice>,
    /// In US dollars, from following all of it; negative if that costs more.
    pub monthly_saving: Decimal,
    #[serde(flatten)]
    pub caveats: Caveats,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Advice {
    pub kind: AdviceKind,
    pub addresses: Vec<Address>,
    /// To be written at each address.
    pub suggestion: Suggestion,
    /// In US dollars; negative if it costs more.
    pub monthly_saving: Decimal,
    pub reason: String,
    /// One for each address.
    pub edits: Vec<Edit>,
}

/// The attributes that change, as they are written and as they would be.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Edit {
    pub address: Address,
    /// `FILE:LINE`
    pub place: Option<String>,
    pub before: String,
    pub after: String,
}

impl Advice {
    fn new<'a>(
        kind: AdviceKind,
        targets: impl IntoIterator<Item = (&'a Address, &'a Origin)>,
        suggestion: Suggestion,
        saving: Decimal,
        reason: String,
    ) -> Self {
        let edits: Vec<Edit> =
            targets.into_iter().map(|(address, origin)| Edit::new(address, origin, &suggestion)).collect();
        let addresses = edits.iter().map(|edit| edit.address.clone()).collect();
        Self { kind, addresses, suggestion, monthly_saving: saving.normalize(), reason, edits }
    }
}

impl Edit {
    fn new(address: &Address, origin: &Origin, suggestion: &Suggestion) -> Self {
        let attributes = suggestion.attributes();
        let width = attributes.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let line = |name: &str, value: &str| format!("{name:width$} = {value}\n");
        let written = |name: &str| origin.span(name).filter(|_| origin.wrote(name));
        let place = attributes.iter().find_map(|(name, _)| written(name)).or(origin.block.as_ref());
        Self {
            address: address.clone(),
            place: place.map(ToString::to_string),
            before: attributes.iter().filter_map(|(name, _)| Some(line(name, written(name)?.text()))).collect(),
            after: attributes.iter().map(|(name, value)| line(name, value)).collect(),
        }
    }
}

pub fn advise(changes: &Changes, prices: &PriceOverrides) -> Result<Report, Diagnostic> {
    let (history, none) = (changes.history(), Fleet::default());
    let earlier_fleet = |address: &Address| history.cluster(address).map_or(&none, |cluster| &cluster.facts);
    placement::check_limits(&changes.after, |address, cluster| fleet::count(&cluster.spec, earlier_fleet(address)))?;

    let (mut estate, mut advice, mut caveats) = (changes.after.clone(), Vec::new(), Caveats::default());
    for step in [partitions::advise, pollers::advise, groups::advise] {
        let pieces = step(&Index::new(&estate), Prices(prices), &mut caveats);
        pieces.iter().for_each(|piece| follow(&mut estate, piece));
        advice.extend(pieces);
    }
    advice.extend(clusters::advise(&Index::new(&estate), &history, Prices(prices), &mut caveats));

    if !advice.is_empty() {
        caveats.assumed.insert("The declared traffic is the peak to size for.".into());
        caveats.assumed.insert(price_assumption());
    }
    let monthly_saving = advice.iter().map(|piece| piece.monthly_saving).sum::<Decimal>().normalize();
    Ok(Report { format_version: 1, advice, monthly_saving, caveats })
}

/// Cluster sizes come last, so nothing needs to follow them.
fn follow(estate: &mut Estate, Advice { addresses, suggestion, .. }: &Advice) {
    for address in addresses {
        if let Some(topic) = estate.topics.get_mut(address) {
            topic.spec.partitions = suggestion.partitions.or(topic.spec.partitions);
        }
        if let Some(provisioned) = estate.esms.get_mut(address).and_then(|esm| esm.spec.provisioned.as_mut()) {
            provisioned.min_pollers = suggestion.min_pollers.unwrap_or(provisioned.min_pollers);
            provisioned.max_pollers = suggestion.max_pollers.unwrap_or(provisioned.max_pollers);
            provisioned.group = suggestion.group.clone().or(provisioned.group.take());
        }
    }
}

fn passed_over(caveats: &mut Caveats, what: &str, addresses: Vec<&Address>) {
    if !addresses.is_empty() {
        caveats.not_checked.insert(format!("{what}: {}.", examples(addresses, 3)));
    }
}

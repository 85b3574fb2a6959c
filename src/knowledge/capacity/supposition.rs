//! Traffic that a command is asked to suppose, in place of today's.
//!
//! Each way of supposing is a field of [`Supposition`], and comes down to a [`Growth`] for each topic. [`grow`] writes
//! those into the workload, and nothing after that needs to know where they came from.

use std::fmt;
use std::str::FromStr;

use regex::Regex;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forecast::{self, DaysAhead, LEAST_DAYS};
use super::traffic::multiplied;
use crate::model::{Estate, Index, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Code, Diagnostic, declared_or_measured, did_you_mean};
use crate::vocabulary::growth::{Growth, Surge};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, grouped, listed, quoted};
use crate::vocabulary::units::Duration;

const HIGHEST_MULTIPLE: u32 = 1_000;

/// The traffic that the figures are for, where that is not today's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Supposition {
    /// Each `--load`. A topic takes the last one whose pattern it matches, or else the last one that has no pattern.
    pub loads: Vec<Load>,
    /// `--for`: how long the loads last; null for ever.
    pub duration: Option<Duration>,
    /// `--at`: the traffic is that forecast this many days after the newest sample. The loads multiply it.
    pub at: Option<DaysAhead>,
    /// It is applied to only a part of the estate, so a pattern may be meant for the rest.
    #[serde(skip)]
    pub is_for_part: bool,
}

/// A multiple of the declared or measured traffic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Load {
    /// Null for all topics and queues.
    pub pattern: Option<String>,
    pub times: Decimal,
}

impl Supposition {
    pub fn is_empty(&self) -> bool {
        self.loads.is_empty() && self.at.is_none()
    }

    /// For the JSON: `None` if nothing is supposed.
    pub fn shown(&self) -> Option<Self> {
        (!self.is_empty()).then(|| self.clone())
    }

    /// The multiple for all that no pattern picks.
    pub fn general_load(&self) -> Option<Decimal> {
        self.loads.iter().rfind(|load| load.pattern.is_none()).map(|load| load.times)
    }

    /// Less what passes: the traffic that a month's bill is for.
    pub fn lasting(&self) -> Self {
        let mut lasting = self.clone();
        if lasting.duration.take().is_some() {
            lasting.loads.clear();
        }
        lasting
    }

    /// `today` as it is supposed to be. It fails if a pattern matches nothing, or nothing can be forecast.
    pub fn apply(&self, estate: &Estate, today: &Workload, caveats: &mut Caveats) -> Result<Workload, Diagnostic> {
        let mut supposed = match self.at.map(|days| forecast::workload_at(days, estate, today, caveats)) {
            Some(Some(forecast)) => forecast,
            Some(None) if !self.is_for_part => return Err(no_forecast()),
            _ => today.clone(),
        };
        if self.loads.is_empty() {
            return Ok(supposed);
        }
        let index = Index::new(estate).under(today);
        let streams = Stream::all(&index);
        let mut multiples = foldhash::HashMap::default();
        for load in &self.loads {
            let Some(pattern) = &load.pattern else { continue };
            let picked = match pick(pattern, &streams) {
                Err(_) if self.is_for_part => continue,
                picked => picked?,
            };
            multiples.extend(picked.iter().map(|stream| (stream.address, load.times)));
            caveats.assumed.add(format!("The traffic that `--load {load}` multiplies"), addresses(&picked, true));
            let what = message!("The effect of `--load {load}`, without {}", declared_or_measured(Attr::Traffic));
            caveats.not_checked.add(what, addresses(&picked, false));
        }
        let general = self.general_load();
        grow(&mut supposed, estate, |address| {
            let times = multiples.get(address).copied().or(general)?.to_f64()?;
            let surge = self.duration.map(|duration| Surge { times, seconds: duration.in_seconds() });
            Some(Growth { times, surge })
        });
        Ok(supposed)
    }

    /// `4 times the traffic of orders for 6h`, where `traffic` is `the traffic`.
    pub fn describe(&self, traffic: &str) -> String {
        let of_some = self.loads.iter().filter_map(|load| Some((load.times, load.pattern.as_ref()?)));
        let mut parts = Vec::new();
        for (times, pattern) in of_some {
            parts.push(format!("{times} times {} of {pattern}", if parts.is_empty() { traffic } else { "that" }));
        }
        if let Some(times) = self.general_load() {
            parts.push(format!("{times} times {}", if parts.is_empty() { traffic } else { "the rest" }));
        }
        let how_long = self.duration.map(|duration| format!(" for {duration}")).unwrap_or_default();
        match self.at.map(|DaysAhead(days)| counted(days, "day")) {
            Some(days) if parts.is_empty() => format!("the traffic forecast in {days}"),
            Some(days) => format!("{}{how_long}, after {days} of growth", listed(parts, "and")),
            None => format!("{}{how_long}", listed(parts, "and")),
        }
    }

    /// The arguments that ask for it.
    pub fn arguments(&self) -> Vec<String> {
        let loads = self.loads.iter().map(|load| ["--load".to_owned(), load.to_string()]);
        let at = self.at.map(|days| ["--at".to_owned(), days.to_string()]);
        at.into_iter()
            .chain(loads)
            .chain(self.duration.map(|duration| ["--for".to_owned(), duration.to_string()]))
            .flatten()
            .collect()
    }
}

fn no_forecast() -> Diagnostic {
    let message = format!("there is no forecast for --at: no topic or queue has {LEAST_DAYS} days of history");
    let help = "run `brokerplan refresh --metrics 90d`, or import as long an export; or suppose growth with --load";
    Diagnostic::error(Code::InvalidInput, message).help(help)
}

/// Multiplies the traffic, on top of any growth that `workload` has already.
///
/// `growth_of` is asked about each topic, each mapping whose source is no topic of the estate, and each cluster, which
/// stands for Kafka's own topics on it. Any other mapping grows with its topic.
pub fn grow(workload: &mut Workload, estate: &Estate, growth_of: impl Fn(&Address) -> Option<Growth>) {
    let index = Index::new(estate);

    let of_clusters = estate.clusters.keys().map(|address| (address, address, &None));

    for (address, source, declared) in index.sources().chain(of_clusters) {
        let Some(growth) = growth_of(source) else { continue };
        if let Some(traffic) = workload.traffic.get(address).or(declared.as_ref()) {
            workload.traffic.insert(address.clone(), multiplied(traffic, growth.times));
        }
        for traffic in workload.internal.get_mut(address).into_iter().flat_map(|topics| topics.values_mut()) {
            *traffic = multiplied(traffic, growth.times);
        }
        let so_far = workload.growth.entry(address.clone()).or_default();
        *so_far = Growth { times: so_far.times * growth.times, surge: growth.surge.or(so_far.surge) };
    }
}

/// What a pattern can pick: a topic, or a mapping in place of its queue or of a topic that isn't declared.
struct Stream<'a> {
    address: &'a Address,
    name: String,
    has_figures: bool,
}

impl<'a> Stream<'a> {
    fn all(index: &Index<'a>) -> Vec<Self> {
        let topics = index.estate.topics.iter().map(|(address, topic)| Self {
            address,
            name: topic.spec.name.to_string(),
            has_figures: index.traffic_of(address, topic).is_some() || topic.layout.iter().any(|it| it.bytes.is_some()),
        });
        let with_other_sources = index.estate.esms.iter().filter(|(_, esm)| index.topic_of(&esm.spec).is_none());
        let others = with_other_sources.map(|(address, esm)| Self {
            address,
            name: esm.spec.source.name().to_string(),
            has_figures: index.traffic(address, &esm.spec.traffic).is_some(),
        });
        topics.chain(others).collect()
    }
}

fn addresses<'a>(streams: &[&Stream<'a>], have_figures: bool) -> Vec<&'a Address> {
    streams.iter().filter(|stream| stream.has_figures == have_figures).map(|stream| stream.address).collect()
}

fn pick<'s, 'a>(pattern: &str, streams: &'s [Stream<'a>]) -> Result<Vec<&'s Stream<'a>>, Diagnostic> {
    let refusal =
        |problem: &str| Diagnostic::error(Code::InvalidInput, format!("--load {} {problem}", quoted(pattern)));
    // An address has brackets, so `*` and `?` are the only marks with a meaning.
    let wildcards = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    let wildcards = Regex::new(&format!("^{wildcards}$")).map_err(|_| refusal("is too long for a pattern"))?;
    let outer = Address::new(pattern);
    let matches_address = |address: &Address| {
        if pattern.contains(['.', '/']) {
            wildcards.is_match(address.as_str()) || outer.covers(address)
        } else {
            // Otherwise `t*` would match every `topic.`.
            wildcards.is_match(address.label())
        }
    };
    let picked: Vec<_> =
        streams.iter().filter(|it| wildcards.is_match(&it.name) || matches_address(it.address)).collect();
    if picked.is_empty() {
        let known = streams.iter().flat_map(|stream| [stream.name.as_str(), stream.address.as_str()]);
        let general = || "give a name or an address, in which * stands for any text".to_owned();
        return Err(refusal("matches no topic or queue").help(did_you_mean(pattern, known).unwrap_or_else(general)));
    }
    Ok(picked)
}

impl FromStr for Load {
    type Err = String;

    /// Takes `4`, `2.5`, `4x` or `orders=4`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (pattern, times) = match text.rsplit_once('=') {
            Some((pattern, times)) => (Some(pattern.trim().to_owned()), times),
            None => (None, text),
        };
        match Decimal::from_str(times.trim().trim_end_matches(['x', 'X', '×'])) {
            _ if pattern.as_deref() == Some("") => Err("write a topic's name or address before the =".to_owned()),
            Ok(times) if times > Decimal::ZERO && times <= HIGHEST_MULTIPLE.into() => {
                Ok(Self { pattern, times: times.normalize() })
            }
            _ => Err(format!("write a number above 0 and up to {}, as in 4 or orders=2.5", grouped(HIGHEST_MULTIPLE))),
        }
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pattern {
            Some(pattern) => write!(f, "{pattern}={}", self.times),
            None => self.times.fmt(f),
        }
    }
}

//! The concurrency that a function's mappings may use together.
//!
//! Lambda accepts more than the function has reserved, and then throttles it. So this is a warning.

use std::collections::BTreeMap;

use super::resource::{EsmRef, Location};
use super::review::Review;
use crate::knowledge::capacity::services::lambda::SQS_CONCURRENCY;
use crate::model::{Arn, EsmSpec, Source, may_agree};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{examples, grouped, quoted};

pub fn check(review: &mut Review) {
    if review.esms().all(|esm| esm.spec.reserved_concurrency.is_none()) {
        return;
    }
    let mut by_name: BTreeMap<&str, Vec<Function>> = BTreeMap::new();
    for esm in review.esms() {
        let Some(name) = esm.resource.spec.function.name_without_alias() else { continue };
        let place = Place::of(&esm.resource.spec);
        let namesakes = by_name.entry(name).or_default();
        match namesakes.iter_mut().find(|function| function.place.may_be(place)) {
            Some(function) => function.add(esm, place),
            None => namesakes.push(Function { place, mappings: vec![esm] }),
        }
    }
    for (name, namesakes) in &by_name {
        for function in namesakes {
            check_function(review, name, function);
        }
    }
}

/// As much as a mapping tells of where its function is.
#[derive(Clone, Copy)]
struct Place<'a> {
    account: Option<&'a str>,
    region: Option<&'a str>,
}

impl<'a> Place<'a> {
    fn of(esm: &'a EsmSpec) -> Self {
        let function = esm.function.arn();
        // A queue is in its function's region, though not always in its account.
        let queue = match &esm.source {
            Source::Queue(source) => source.queue.known().and_then(Arn::parse),
            Source::Kafka(_) => None,
        };
        Self { account: function.map(|arn| arn.account), region: function.or(queue).map(|arn| arn.region) }
    }

    fn may_be(self, other: Self) -> bool {
        may_agree(self.account, other.account) && may_agree(self.region, other.region)
    }
}

struct Function<'a> {
    place: Place<'a>,
    mappings: Vec<EsmRef<'a>>,
}

impl<'a> Function<'a> {
    fn add(&mut self, esm: EsmRef<'a>, place: Place<'a>) {
        self.place =
            Place { account: self.place.account.or(place.account), region: self.place.region.or(place.region) };
        self.mappings.push(esm);
    }
}

fn check_function(review: &mut Review, name: &str, function: &Function) {
    let Some(reserved) = function.mappings.iter().filter_map(|esm| esm.spec.reserved_concurrency).min() else { return };
    let limited: Vec<EsmRef> = function
        .mappings
        .iter()
        .copied()
        .filter(|esm| esm.spec.enabled && esm.spec.maximum_concurrency.is_some())
        .collect();
    let asked: u64 = limited.iter().filter_map(|esm| esm.spec.maximum_concurrency).map(u64::from).sum();
    if asked <= reserved.into() {
        return;
    }
    let who = match limited[..] {
        [_] => "this mapping may run".to_owned(),
        _ => format!("{} may together run", examples(limited.iter().map(|esm| esm.address), 3)),
    };
    let message = message!(
        "the function {} will be throttled at peak: {who} {} invocations at once, but it has reserved only {}",
        quoted(name),
        grouped(asked),
        grouped(reserved)
    );
    let reserve_more = format!("reserve {} for the function", grouped(asked));
    let can_be_shared = u64::from(reserved) >= limited.len() as u64 * u64::from(*SQS_CONCURRENCY.start());
    let maximum = Attr::MaximumConcurrency;
    let help = match limited[..] {
        _ if !can_be_shared => reserve_more.into(),
        [_] => message!("{reserve_more}, or lower {} to {}", maximum, grouped(reserved)),
        _ => message!("{reserve_more}, or lower {} until it adds up to {}", maximum, grouped(reserved)),
    };
    let members: Vec<Location> = limited.iter().map(|&esm| esm.into()).collect();
    let key = format!("{name} in {}", function.place.region.unwrap_or_default());
    let warning = Diagnostic::warning(Code::ReservedConcurrency, message).help(help);
    if let Some(finding) = review.report_shared(&members, &key, Attr::MaximumConcurrency, warning) {
        finding.magnitude((asked - u64::from(reserved)) as f64);
    }
}

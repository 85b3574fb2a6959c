//! Folds findings that are alike into one, so that a hundred of a kind don't hide the rest.

use std::hash::Hash;

use foldhash::HashMap;

use crate::vocabulary::diagnostic::{Code, Diagnostic, consent_text};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{clipped, counted, examples};

/// This many findings fold if one rule raised them for one reason.
const ALIKE: usize = 4;

/// Groups `items` by `key`, in the order in which each group first appears.
pub fn gathered<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = HashMap::default();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

/// A finding that is shown, and the others like it that are only counted.
pub struct Folded<'a> {
    pub first: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

impl<'a> Folded<'a> {
    fn new(group: &[&'a Diagnostic]) -> Option<Self> {
        group.split_first().map(|(first, others)| Self { first, others: others.to_vec() })
    }

    pub fn count(&self) -> usize {
        1 + self.others.len()
    }

    /// Where each finding is, the first included: its resource's address, or else its file and line.
    pub fn subjects(&self) -> impl Iterator<Item = String> {
        std::iter::once(self.first).chain(self.others.iter().copied()).filter_map(location)
    }

    /// The block that accepts them all. If that would have over `most` entries, it is the way to get it instead.
    pub fn consent(&self, most: usize) -> Option<String> {
        self.first.unaccepted_harm()?;
        if self.count() > most {
            return Some(
                "# Too many to show. `brokerplan plan --format json | jq -r .accept` prints the block.\n".to_owned(),
            );
        }
        let mut harms: Vec<_> = self.others.iter().chain([&self.first]).filter_map(|it| it.unaccepted_harm()).collect();
        harms.order_by_key(|harm| harm.address.reading_order());
        consent_text(harms)
    }

    /// `99 more like it: a, b, c and 96 more`, with each name written by `write`.
    pub fn likewise(&self, write: impl Fn(&str) -> String) -> Option<String> {
        if self.others.is_empty() {
            return None;
        }
        let count = counted(self.others.len(), "more finding");
        let names = examples(self.subjects().skip(1).map(|name| write(&name)), 3);
        let colon = if names.is_empty() { "" } else { ": " };
        Some(format!("{count} like it{colon}{names}"))
    }
}

pub struct Findings<'a> {
    /// The worst come first.
    pub new: Vec<Folded<'a>>,
    /// Those that were there before the change, one for each code.
    pub existing: Vec<Folded<'a>>,
}

impl<'a> Findings<'a> {
    pub fn of(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, verbose: bool) -> Self {
        let (existing, new): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|finding| finding.existing && !verbose);
        let groups = gathered(new, |&finding| {
            // The failures of one policy are alike, whatever its message makes of each resource.
            let reason = if finding.policy.is_some() { Vec::new() } else { finding.message.reason() };
            (
                finding.existing,
                finding.pending,
                finding.severity,
                finding.name(),
                finding.allowed,
                &finding.accepted,
                reason,
            )
        });
        let mut new = Vec::new();
        for mut group in groups {
            group.order_by(|a, b| b.magnitude.total_cmp(&a.magnitude));
            if verbose || group.len() < ALIKE {
                new.extend(group.into_iter().map(|first| Folded { first, others: Vec::new() }));
            } else if let Some(folded) = Folded::new(&group) {
                new.push(folded);
            }
        }
        new.order_by_key(|folded| {
            (
                folded.first.code != Code::WrongState,
                folded.first.existing,
                folded.first.severity,
                Stake::of(folded.first.code),
            )
        });
        let by_code = gathered(existing, |finding| finding.name());
        let existing = by_code.iter().filter_map(|group| Folded::new(group)).collect();
        Self { new, existing }
    }
}

/// What a finding puts at risk, the worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stake {
    LostData,
    Outage,
    Lag,
    OutageAfterAFailure,
    Other,
}

impl Stake {
    fn of(code: Code) -> Self {
        match code {
            Code::DataLoss | Code::OffsetsLost | Code::DrainIncomplete | Code::RecordsAtRisk => Self::LostData,
            Code::DiskFull
            | Code::ClusterOverloaded
            | Code::RestartOutage
            | Code::BreaksConsumer
            | Code::FlowStops
            | Code::TopicRole => Self::Outage,
            Code::EsmUnderprovisioned | Code::HotPartition | Code::MoveStalls | Code::FailureLoop => Self::Lag,
            Code::MinIsr | Code::SingleReplica | Code::ZoneLoss => Self::OutageAfterAFailure,
            _ => Self::Other,
        }
    }
}

fn location(finding: &Diagnostic) -> Option<String> {
    match &finding.address {
        Some(address) => Some(address.to_string()),
        None => finding.place(),
    }
}

/// The message, after the resource that it is about.
pub fn headline(finding: &Diagnostic) -> String {
    let message = clipped(&finding.spelled_message(), 1_000);
    match &finding.address {
        Some(address) => format!("{}: {message}", clipped(address.as_str(), 300)),
        None => message,
    }
}

/// The severity, or `allowed` or `accepted` if the user lets the finding pass. `existing` comes first if it predates the change.
pub fn severity_label(finding: &Diagnostic) -> String {
    let label = match (finding.allowed, &finding.accepted) {
        (true, _) => "allowed".to_owned(),
        (_, Some(_)) => "accepted".to_owned(),
        _ => finding.severity.to_string(),
    };
    match finding {
        Diagnostic { pending: true, .. } => format!("pending {label}"),
        Diagnostic { existing: true, .. } => format!("existing {label}"),
        _ => label,
    }
}

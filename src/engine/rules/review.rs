//! How a rule is written: what it can look at, and how it reports.
//!
//! A rule is one function, named for what it checks. It returns early if all is well, and otherwise reports the
//! resource, the setting to underline, a code and a message:
//!
//! ```text
//! fn check_partitions_do_not_decrease(review: &mut Review, topic: TopicRef) {
//!     let Some(earlier) = review.earlier_topic(topic.address) else { return };
//!     let Some(old) = earlier.spec.partitions else { return };
//!     let Some(new) = topic.spec.partitions else { return };
//!     if new >= old {
//!         return;
//!     }
//!     let message = message!("Kafka never removes partitions, so the topic can't go from {old} to {new}");
//!     review
//!         .error(topic, Attr::Partitions, Code::PartitionsDecrease, message)
//!         .help("create another topic with fewer, and move the clients to it");
//! }
//! ```
//!
//! Name an attribute with an [`Attr`], never between backticks, so that each dialect can spell it.
//!
//! Call it from its family's `check`. A new family also goes in `FAMILIES`. The methods of [`Finding`] say what else
//! a report can carry. A rule never deals with `--allow` or with findings that existed before: `severity.rs` does.
//! Where a rule lacks the input to decide, it says so with [`Review::not_checked`].

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::finding::Finding;
use super::resource::{ClusterRef, EsmRef, Location, TopicRef};
use super::wording::{Bound, describe_range};
use crate::engine::sizing::Rehearsal;
use crate::knowledge::capacity::copying::Schedule;
use crate::knowledge::capacity::figures::{ClusterFigures, EstateFigures, Survey};
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::model::{
    BrokerId, Change, Changes, Cluster, EffectiveConfigs, Esm, Estate, Filter, History, Index, Origin, Topic, Traffic,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Code, Diagnostic, Figure};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::message::{Message, message};

/// The copying that the script does on one cluster.
pub struct Copying {
    pub schedule: Schedule,
    /// The broker that gets fullest while it receives a copy, and its bytes then.
    pub fullest: Option<(BrokerId, u64)>,
    /// The size of some copied partition isn't known.
    pub lacks_sizes: bool,
    /// The traffic of some copied partition isn't known.
    pub lacks_traffic: bool,
    /// Some move starts from a layout that is only an estimate.
    pub is_estimated: bool,
}

/// The estate before the change, and what the change does to each resource.
pub struct Baseline<'a> {
    pub changes: &'a Changes,
    pub index: &'a Index<'a>,
    pub figures: &'a EstateFigures<'a>,
    copying: &'a BTreeMap<Address, Copying>,
    history: OnceCell<History<'a>>,
    by_address: HashMap<&'a Address, &'a Change>,
    no_block: Origin,
}

impl<'a> Baseline<'a> {
    pub fn new(changes: &'a Changes, before: &'a Survey<'a>, copying: &'a BTreeMap<Address, Copying>) -> Self {
        let by_address = changes.list.iter().map(|change| (&change.address, change)).collect();
        Self {
            changes,
            index: &before.index,
            figures: &before.figures,
            copying,
            history: OnceCell::new(),
            by_address,
            no_block: Origin::default(),
        }
    }

    /// Where to report on a change. What it destroys has no block any more.
    pub fn location_of<'s>(&'s self, change: &'s Change) -> Location<'s> {
        let origin = change.to.as_ref().and_then(|to| self.changes.after.origin(to));
        Location { address: &change.address, origin: origin.unwrap_or(&self.no_block) }
    }

    pub fn change(&self, address: &Address) -> Option<&'a Change> {
        self.by_address.get(address).copied()
    }

    /// A resource's address before the change. `None` if the change creates, replaces or destroys it.
    pub fn earlier_address(&self, address: &Address) -> Option<&'a Address> {
        self.change(address)?.continues()
    }
}

/// One run of the rules on one estate.
pub struct Review<'a> {
    pub index: &'a Index<'a>,
    pub estate: &'a Estate,
    figures: &'a EstateFigures<'a>,
    /// `None` in the run on the estate before the change.
    pub baseline: Option<&'a Baseline<'a>>,
    pub findings: Vec<Finding>,
    pub caveats: Caveats,
}

/// What a rule can look at.
impl<'a> Review<'a> {
    pub fn new(index: &'a Index<'a>, figures: &'a EstateFigures<'a>, baseline: Option<&'a Baseline<'a>>) -> Self {
        Self { index, estate: index.estate, figures, baseline, findings: Vec::new(), caveats: Caveats::default() }
    }

    pub fn clusters(&self) -> impl Iterator<Item = ClusterRef<'a>> + use<'a> {
        self.estate.clusters.iter().map(ClusterRef::from)
    }

    /// Each cluster, with what its brokers hold and carry.
    pub fn clusters_with_figures(&self) -> impl Iterator<Item = (ClusterRef<'a>, &'a ClusterFigures)> + use<'a> {
        let figures = self.figures;
        self.clusters().filter_map(move |cluster| Some((cluster, figures.get(cluster.address)?)))
    }

    /// For trying other sizes. That is slow, and findings from before the change are never shown, so they get `None`.
    pub fn rehearsal(&self, cluster: ClusterRef<'a>) -> Option<Rehearsal<'a>> {
        let baseline = self.baseline?;
        let history = baseline.history.get_or_init(|| baseline.changes.history());
        Some(Rehearsal::new(self.index, history, cluster.address, cluster.resource))
    }

    /// The traffic that a topic is judged on.
    pub fn traffic_of(&self, topic: TopicRef<'a>) -> Option<&'a Traffic> {
        self.index.traffic(topic.address, &topic.resource.spec.traffic)
    }

    pub fn capacity_of(&self, esm: EsmRef<'a>) -> EsmCapacity<'a> {
        EsmCapacity::new(self.index, esm.address, &esm.resource.spec)
    }

    pub fn figures_of(&self, cluster: &Address) -> Option<&'a ClusterFigures> {
        self.figures.get(cluster)
    }

    /// `None` if the script moves nothing on this cluster.
    pub fn copying_on(&self, cluster: &Address) -> Option<&'a Copying> {
        self.baseline?.copying.get(cluster)
    }

    /// One cause gets one finding, so a graver one hides a lesser. The run on the estate before the change keeps both.
    /// Otherwise a change that cured only the graver would be blamed for the lesser.
    pub fn reports_lesser_finding(&self, has_graver_finding: bool) -> bool {
        !has_graver_finding || self.baseline.is_none()
    }

    pub fn topics(&self) -> impl Iterator<Item = TopicRef<'a>> + use<'a> {
        self.estate.topics.iter().map(TopicRef::from)
    }

    pub fn esms(&self) -> impl Iterator<Item = EsmRef<'a>> + use<'a> {
        self.estate.esms.iter().map(EsmRef::from)
    }

    pub fn cluster_of(&self, topic: TopicRef) -> Option<ClusterRef<'a>> {
        self.estate.clusters.get_key_value(&topic.spec.cluster).map(ClusterRef::from)
    }

    /// The cluster before the change. `None` if it is new or replaced.
    pub fn earlier_cluster(&self, address: &Address) -> Option<&'a Cluster> {
        let baseline = self.baseline?;
        baseline.changes.before.clusters.get(baseline.earlier_address(address)?)
    }

    /// The configs that applied to a topic before the change. `None` if it is new or replaced.
    pub fn earlier_configs(&self, address: &Address) -> Option<EffectiveConfigs<'a>> {
        let topic = &self.earlier_topic(address)?.spec;
        Some(EffectiveConfigs { topic, cluster: &self.baseline?.changes.before.clusters.get(&topic.cluster)?.spec })
    }

    /// The topic before the change. `None` if it is new or replaced.
    pub fn earlier_topic(&self, address: &Address) -> Option<&'a Topic> {
        let baseline = self.baseline?;
        baseline.changes.before.topics.get(baseline.earlier_address(address)?)
    }

    /// The mapping before the change. `None` if it is new or replaced.
    pub fn earlier_esm(&self, address: &Address) -> Option<&'a Esm> {
        let baseline = self.baseline?;
        baseline.changes.before.esms.get(baseline.earlier_address(address)?)
    }

    /// The topic that is destroyed to make way for this one.
    pub fn replaced_topic(&self, address: &Address) -> Option<&'a Topic> {
        let baseline = self.baseline?;
        let change = baseline.change(address)?;
        if !change.destroys() {
            return None;
        }
        baseline.changes.before.topics.get(change.from.as_ref()?)
    }

    /// Always false in the run on the estate before the change.
    pub fn is_observed(&self, address: &Address) -> bool {
        let change = self.baseline.and_then(|baseline| baseline.change(address));
        change.is_some_and(|change| change.observed)
    }

    pub fn is_changed(&self, address: &Address) -> bool {
        let change = self.baseline.and_then(|baseline| baseline.change(address));
        change.is_some_and(|change| change.action.is_some())
    }
}

/// How a rule reports. `setting` is the attribute to underline.
impl Review<'_> {
    /// For what the service would refuse.
    pub fn error<'r>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        code: Code,
        message: impl Into<Message>,
    ) -> &mut Finding {
        self.report(resource, setting, Diagnostic::error(code, message))
    }

    /// For harm that this change will do. It is an error, until someone consents to exactly this `change`.
    pub fn harm<'r>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        code: Code,
        message: impl Into<Message>,
        change: String,
    ) -> &mut Finding {
        self.error(resource, setting, code, message).is_harm(change)
    }

    /// For what the service may accept, and the user would regret.
    pub fn warning<'r>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        code: Code,
        message: impl Into<Message>,
    ) -> &mut Finding {
        self.report(resource, setting, Diagnostic::warning(code, message))
    }

    /// An `invalid-value` error. The message is its key, so another wrong value is a new finding.
    pub fn invalid<'r>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        message: impl Into<Message>,
    ) -> &mut Finding {
        let message = message.into();
        let key = message.spelled(Dialect::Ours);
        self.error(resource, setting, Code::InvalidValue, message).key(key)
    }

    /// An `invalid-value` error if the value is set, and is outside the service's range.
    pub fn check_range<'r, T: Bound>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        value: Option<T>,
        range: &RangeInclusive<T>,
    ) {
        if let Some(value) = value
            && !range.contains(&value)
        {
            let message =
                message!("{} is {}, but it must be from {}", setting, value.as_bound(), describe_range(range));
            self.invalid(resource, setting, message).service_limit();
        }
    }

    /// For a diagnostic that the rule has built itself.
    pub fn report<'r>(
        &mut self,
        resource: impl Into<Location<'r>>,
        setting: Attr,
        diagnostic: Diagnostic,
    ) -> &mut Finding {
        self.report_at(resource.into(), setting.name(), diagnostic)
    }

    /// For a setting whose name comes from a reader or from a change, or `""` for the whole block.
    pub fn report_at(
        &mut self,
        Location { address, origin }: Location,
        setting: &str,
        diagnostic: Diagnostic,
    ) -> &mut Finding {
        // An excerpt of a secret setting would print it, so the finding points at the block instead.
        let is_secret = setting == Attr::Filters.name()
            && self.estate.esms.get(address).is_some_and(|esm| esm.spec.filters.iter().any(Filter::is_sealed));
        let diagnostic = origin.point(diagnostic.about(address), if is_secret { "" } else { setting });
        self.findings.push_mut(Finding::new(diagnostic, setting))
    }

    /// One finding for resources that break a rule together, such as the members of a group called `name`.
    ///
    /// It points at the last of them that the change touches, or else at the last of all.
    pub fn report_shared(
        &mut self,
        resources: &[Location],
        name: &str,
        setting: impl Into<Option<Attr>>,
        diagnostic: Diagnostic,
    ) -> Option<&mut Finding> {
        let last_changed = resources.iter().rfind(|resource| self.is_changed(resource.address));
        let location = *last_changed.or(resources.last())?;
        let finding = self.report_at(location, setting.into().map_or("", Attr::name), diagnostic).key(name);
        finding.shared_by = resources.iter().map(|resource| resource.address.clone()).collect();
        Some(finding)
    }

    /// Like [`Self::not_checked`], for a check that bears on this change. The change can't be called safe.
    pub fn lacks<'r>(
        &mut self,
        figure: Figure,
        what: impl Into<Message>,
        addresses: impl IntoIterator<Item = &'r Address>,
    ) {
        self.caveats.not_checked.add_lacking(Some(figure), what, addresses);
    }

    /// Tells the user that `what` was not checked for these resources, if there are any.
    pub fn not_checked<'r>(&mut self, what: impl Into<Message>, addresses: impl IntoIterator<Item = &'r Address>) {
        self.caveats.not_checked.add(what, addresses);
    }
}

//! What each step takes for granted. A review holds only while that is so, and a script checks it before it acts.

mod clusters;
mod esms;
mod topics;
mod value;

use std::collections::BTreeSet;

pub use self::clusters::{GoogleSetting, MskSetting};
pub use self::esms::{EsmSetting, inherits_filters};
pub use self::topics::{PARTITIONS_AT_ONCE, TopicSetting};
pub use self::value::Expected;
use super::step::{ManualWork, Operation};
use super::target::Target;
use crate::model::{BrokerId, Esm, Function, MIN_ISR, Service, Topic};

#[derive(Default)]
pub struct Conditions<'a> {
    /// Absent for a step that changes no resource's settings.
    pub values: Option<Values<'a>>,
    pub needs: Vec<(Target<'a>, Need<'a>)>,
}

/// The resource that a step changes, and what its settings may be.
pub enum Values<'a> {
    Google(Target<'a>, Vec<Expected<GoogleSetting>>),
    Msk(Target<'a>, Vec<Expected<MskSetting>>),
    Topic(Target<'a>, &'a Topic, Vec<Expected<TopicSetting>>),
    Esm(Mapping<'a>, Vec<Expected<EsmSetting>>),
}

#[derive(Clone, Copy)]
pub struct Mapping<'a> {
    pub on: Option<Target<'a>>,
    pub esm: &'a Esm,
    /// The function that it has until the step is made, if that is another.
    pub earlier_function: Option<&'a Function>,
}

/// What must be true of a cluster's brokers and partitions.
pub enum Need<'a> {
    BrokersUp(BTreeSet<BrokerId>),
    /// At least so many are up.
    BrokerCount(u32),
    /// Each partition has so many replicas in sync.
    InSync(&'a Topic, u32),
    /// The partitions are where the moves start or end, will take writes meanwhile, and nothing else is moving.
    MovesCanRun,
    /// The plan leaves nothing on these.
    Drained(&'a [BrokerId]),
}

impl<'a> From<Values<'a>> for Conditions<'a> {
    fn from(values: Values<'a>) -> Self {
        Self { values: Some(values), needs: Vec::new() }
    }
}

impl<'a> Conditions<'a> {
    fn and(mut self, on: Target<'a>, need: impl Into<Option<Need<'a>>>) -> Self {
        self.needs.extend(need.into().map(|need| (on, need)));
        self
    }
}

impl Operation<'_> {
    /// This match has no catch-all arm, so a new kind of step doesn't compile until it says what it rests on.
    pub fn conditions(&self) -> Conditions<'_> {
        match *self {
            Self::CreateCluster { target, .. } => match &target.cluster.spec.service {
                Service::Msk(_) => Values::Msk(target, clusters::msk_created(target)).into(),
                _ => Values::Google(target, clusters::google_created(target)).into(),
            },
            Self::UpdateGoogle { target, ref attributes } => {
                Values::Google(target, clusters::google_updated(target, attributes)).into()
            }
            Self::UpdateMsk { target, update } => Values::Msk(target, clusters::msk_updated(target, update)).into(),
            Self::DeleteCluster { target } => match &target.cluster.spec.service {
                Service::Msk(_) => Values::Msk(target, clusters::msk_deleted(target)).into(),
                _ => Values::Google(target, clusters::google_deleted(target)).into(),
            },
            Self::CreateTopic { on, topic, is_placed } => {
                let need = if is_placed {
                    Some(brokers_of(topic, 0))
                } else {
                    // Google has a broker in each zone, and takes no more replicas than that.
                    topic.spec.replication_factor.filter(|_| !on.is_on_google()).map(Need::BrokerCount)
                };
                Conditions::from(Values::Topic(on, topic, topics::created(topic, is_placed))).and(on, need)
            }
            Self::AddPartitions { on, topic, existing, is_placed } => {
                let values = Values::Topic(on, topic, topics::grown(topic, existing, is_placed));
                Conditions::from(values).and(on, is_placed.then(|| brokers_of(topic, existing)))
            }
            Self::SetConfigs { edit, ref changes, raises_min_isr } => {
                let values = Values::Topic(edit.on, edit.new, topics::configured(edit, changes.keys()));
                let minimum = raises_min_isr.filter(|_| !edit.on.is_on_google());
                Conditions::from(values).and(edit.on, minimum.map(|count| Need::InSync(edit.new, count)))
            }
            Self::LowerMinIsr { edit, .. } => {
                Values::Topic(edit.on, edit.new, topics::configured(edit, [MIN_ISR])).into()
            }
            Self::DeleteTopic { on, topic, successor } => {
                Values::Topic(on, topic, topics::deleted(on, topic, successor)).into()
            }
            Self::Reassign { on, ref moves } => {
                let receivers = moves.iter().flat_map(|planned| &planned.to).copied().collect();
                Conditions::default().and(on, Need::BrokersUp(receivers)).and(on, Need::MovesCanRun)
            }
            Self::ConfirmEmpty { on, ref brokers } => Conditions::default().and(on, Need::Drained(brokers)),
            Self::CreateEsm { on, esm, .. } => {
                Values::Esm(Mapping { on, esm, earlier_function: None }, esms::created(esm)).into()
            }
            Self::UpdateEsm { on, before, after } => {
                let earlier_function = Some(&before.spec.function).filter(|&earlier| *earlier != after.spec.function);
                Values::Esm(Mapping { on, esm: after, earlier_function }, esms::updated(before, after)).into()
            }
            Self::DeleteEsm { on, esm, successor } => {
                let mapping = Mapping { on: on.map(Target::as_it_was), esm, earlier_function: None };
                Values::Esm(mapping, esms::deleted(on, esm, successor)).into()
            }
            Self::Manual(ManualWork::StartBrokers { on, ref brokers }) => {
                Conditions::default().and(on, Need::BrokersUp(brokers.iter().copied().collect()))
            }
            // The script does nothing for these, and nothing after them rests on them.
            Self::Manual(
                ManualWork::StopBrokers
                | ManualWork::UpgradeToExpress
                | ManualWork::ChangeFactor { .. }
                | ManualWork::UnmadeChange,
            ) => Conditions::default(),
        }
    }
}

/// Those of the partitions from number `first` on.
fn brokers_of(topic: &Topic, first: u32) -> Need<'static> {
    let partitions = topic.layout.iter().skip(first as usize);
    Need::BrokersUp(partitions.flat_map(|partition| &partition.replicas).copied().collect())
}

//! What a step does, and when.

use std::collections::BTreeMap;

use super::target::Target;
use crate::engine::consequences::Loss;
use crate::engine::plan::{Move, StepKind, StepReport};
use crate::model::{BrokerId, Cluster, Esm, Text, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Bytes, Rate};

/// The order of the steps. Capacity is added first and taken away last, and nothing is deleted before its successor
/// exists, unless it is in the successor's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    StartBrokers,
    /// These three delete what holds a name that a new topic or cluster needs, and the mappings that read it.
    ClearEsms,
    ClearTopics,
    ClearClusters,
    GrowClusters,
    Topics,
    /// A consumer group, or room in a poller group, must be given up before another mapping can take it.
    DeleteEsms,
    Esms,
    EsmsTakingPollers,
    /// Before the moves, since the plan doesn't drain a topic that it deletes.
    DeleteTopics,
    BeforeMoves,
    Moves,
    AfterMoves,
    ConfirmDrains,
    ShrinkClusters,
    DeleteClusters,
    LeftToTheUser,
}

pub struct Step<'a> {
    pub address: &'a Address,
    pub phase: Phase,
    pub summary: String,
    pub operation: Operation<'a>,
    pub is_irreversible: bool,
    /// It needs a value that Terraform doesn't give.
    pub lacks_a_value: bool,
}

pub enum Operation<'a> {
    CreateCluster {
        target: Target<'a>,
        replaces: Option<&'a Cluster>,
    },
    UpdateGoogle {
        target: Target<'a>,
        attributes: Vec<&'static str>,
    },
    UpdateMsk {
        target: Target<'a>,
        update: MskUpdate<'a>,
    },
    DeleteCluster {
        target: Target<'a>,
    },
    /// `is_placed` says that the new partitions go where the plan put them, and not where Kafka would.
    CreateTopic {
        on: Target<'a>,
        topic: &'a Topic,
        is_placed: bool,
    },
    AddPartitions {
        on: Target<'a>,
        topic: &'a Topic,
        existing: u32,
        is_placed: bool,
    },
    /// `raises_min_isr` is the new minimum, if as many replicas must be in sync first.
    SetConfigs {
        edit: ConfigEdit<'a>,
        changes: ConfigChanges,
        raises_min_isr: Option<u32>,
    },
    LowerMinIsr {
        edit: ConfigEdit<'a>,
        to: u32,
    },
    /// `successor` is the topic that takes its name.
    DeleteTopic {
        on: Target<'a>,
        topic: &'a Topic,
        successor: Option<&'a Topic>,
    },
    Reassign {
        on: Target<'a>,
        moves: Vec<&'a Move>,
    },
    ConfirmEmpty {
        on: Target<'a>,
        brokers: Vec<BrokerId>,
    },
    CreateEsm {
        on: Option<Target<'a>>,
        esm: &'a Esm,
        replaces: Option<&'a Esm>,
    },
    UpdateEsm {
        on: Option<Target<'a>>,
        before: &'a Esm,
        after: &'a Esm,
    },
    DeleteEsm {
        on: Option<Target<'a>>,
        esm: &'a Esm,
        successor: Option<(&'a Esm, Option<Target<'a>>)>,
    },
    Manual(ManualWork<'a>),
}

/// MSK takes one of these at a time.
#[derive(Clone, Copy)]
pub enum MskUpdate<'a> {
    Rebalancing { is_active: bool },
    KafkaVersion(&'a Text),
    InstanceType(&'a Text),
    Disk(Bytes),
    ProvisionedThroughput(Rate),
    TieredStorage,
    AddBrokers { total: u32 },
    RemoveBrokers { total: u32 },
}

impl MskUpdate<'_> {
    /// The loss that this update is the cause of, if the plan has one of that kind.
    pub fn loss(self) -> Option<Loss> {
        match self {
            Self::KafkaVersion(_) => Some(Loss::KafkaUpgraded),
            Self::InstanceType(_) => Some(Loss::T3Left),
            Self::Disk(_) => Some(Loss::DisksGrown),
            Self::TieredStorage => Some(Loss::TieringEnabled),
            Self::AddBrokers { .. } => Some(Loss::BrokersAdded),
            Self::Rebalancing { .. } | Self::ProvisionedThroughput(_) | Self::RemoveBrokers { .. } => None,
        }
    }
}

pub enum ManualWork<'a> {
    /// The script checks that they are up.
    StartBrokers { on: Target<'a>, brokers: Vec<BrokerId> },
    /// The script has emptied them.
    StopBrokers,
    /// MSK does it in stages, under conditions that a script can't see. A plan with it gets no script.
    UpgradeToExpress,
    /// The brokers aren't known, so no moves were planned. `apply` records neither it nor a minimum that waits for it.
    ChangeFactor { old: &'a Topic, holds_min_isr_back: bool },
    /// `apply` will record the change, but no script makes it.
    UnmadeChange,
}

/// A topic whose configs a step sets, on both sides of the plan.
#[derive(Clone, Copy)]
pub struct ConfigEdit<'a> {
    pub on: Target<'a>,
    pub old: &'a Topic,
    pub new: &'a Topic,
    /// Its `min.insync.replicas` while it moves, if the script lowers that.
    pub lowers_min_isr_to: Option<u32>,
}

#[derive(Default)]
pub struct ConfigChanges {
    pub set: BTreeMap<String, String>,
    pub removed: Vec<String>,
}

impl ConfigChanges {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.set.keys().chain(&self.removed).map(String::as_str)
    }

    pub fn touches(&self, key: &str) -> bool {
        self.keys().any(|changed| changed == key)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.set.retain(|key, _| is_kept(key));
        self.removed.retain(|key| is_kept(key));
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.removed.is_empty()
    }
}

impl<'a> Step<'a> {
    pub fn new(address: &'a Address, phase: Phase, summary: String, operation: Operation<'a>) -> Self {
        Self { address, phase, summary, operation, is_irreversible: false, lacks_a_value: false }
    }

    pub fn unmade_change(address: &'a Address, summary: String) -> Self {
        Self::new(address, Phase::LeftToTheUser, summary, Operation::Manual(ManualWork::UnmadeChange))
    }

    pub fn irreversible_if(mut self, is_irreversible: bool) -> Self {
        self.is_irreversible = is_irreversible;
        self
    }

    pub fn lacking_a_value_if(mut self, lacks_a_value: bool) -> Self {
        self.lacks_a_value = lacks_a_value;
        self
    }

    pub fn kind(&self) -> StepKind {
        match &self.operation {
            Operation::CreateCluster { .. } => StepKind::CreateCluster,
            Operation::UpdateMsk { update: MskUpdate::RemoveBrokers { .. }, .. } => StepKind::RemoveBrokers,
            Operation::UpdateGoogle { .. } | Operation::UpdateMsk { .. } => StepKind::UpdateCluster,
            Operation::DeleteCluster { .. } => StepKind::DeleteCluster,
            Operation::CreateTopic { .. } => StepKind::CreateTopic,
            Operation::AddPartitions { .. } => StepKind::AddPartitions,
            Operation::SetConfigs { .. } if self.phase == Phase::AfterMoves => StepKind::SetMinIsr,
            Operation::SetConfigs { .. } => StepKind::SetConfigs,
            Operation::LowerMinIsr { .. } => StepKind::SetMinIsr,
            Operation::DeleteTopic { .. } => StepKind::DeleteTopic,
            Operation::Reassign { .. } => StepKind::Reassign,
            Operation::ConfirmEmpty { .. } => StepKind::ConfirmEmpty,
            Operation::CreateEsm { .. } => StepKind::CreateEsm,
            Operation::UpdateEsm { .. } => StepKind::UpdateEsm,
            Operation::DeleteEsm { .. } => StepKind::DeleteEsm,
            Operation::Manual(_) => StepKind::Manual,
        }
    }

    pub fn follows_the_moves(&self) -> bool {
        self.phase > Phase::Moves
    }

    pub fn deletes(&self) -> bool {
        self.kind().deletes()
    }

    /// It deletes a resource or records, so the script asks first.
    pub fn destroys(&self) -> bool {
        self.deletes() || (self.is_irreversible && matches!(self.operation, Operation::SetConfigs { .. }))
    }

    /// The plan has this change, and the script leaves it out.
    pub fn is_unmade(&self) -> bool {
        matches!(self.operation, Operation::Manual(ManualWork::UnmadeChange | ManualWork::ChangeFactor { .. }))
    }

    pub fn report(&self) -> StepReport {
        StepReport {
            kind: self.kind(),
            address: self.address.clone(),
            summary: self.summary.clone(),
            irreversible: self.is_irreversible,
        }
    }
}

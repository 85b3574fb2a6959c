//! What a cluster may be like when a step on it begins.

use super::value::{Expected, Value};
use crate::engine::steps::step::MskUpdate;
use crate::engine::steps::target::{Life, Target};
use crate::knowledge::capacity::services::msk::provisioned_figure;
use crate::model::{Cluster, Rebalance, Service};
use crate::vocabulary::keyword::{Keyword, keywords};
use crate::vocabulary::units::Bytes;

keywords! {
    pub enum GoogleSetting {
        Vcpu = "vcpu",
        Memory = "memory in bytes",
        Disk = "disk_per_broker in GiB",
        Subnets = "subnets",
        Labels = "labels",
        Rebalance = "rebalance",
        Key = "kms_key",
        Address = "its address",
    }
}

keywords! {
    pub enum MskSetting {
        InstanceType = "instance_type",
        Brokers = "brokers",
        Disk = "disk_per_broker in GiB",
        Throughput = "provisioned_throughput",
        TieredStorage = "tiered_storage",
        KafkaVersion = "kafka_version",
        Rebalancing = "its own rebalancing",
        Subnets = "subnets",
        SecurityGroups = "security_groups",
        Arn = "arn",
    }
}

impl GoogleSetting {
    fn of(self, cluster: &Cluster) -> Value {
        let Service::Google(google) = &cluster.spec.service else { return Value::Unknown };
        match self {
            Self::Vcpu => Value::of(google.vcpu),
            Self::Memory => Value::of(google.memory.get()),
            Self::Disk => Value::or_unknown(google.disk_per_broker.map(Bytes::whole_gib)),
            Self::Subnets => google.subnets.as_ref().map_or(Value::Unknown, Value::of_texts),
            Self::Labels => Value::list(google.labels.shown().iter().map(|(key, value)| format!("{key}={value}"))),
            Self::Rebalance if cluster.spec.rebalance == Rebalance::Auto => Value::of("AUTO_REBALANCE_ON_SCALE_UP"),
            Self::Rebalance => Value::of("NO_REBALANCE"),
            Self::Key => Value::of_texts(&google.kms_key),
            Self::Address => Value::or_unknown(cluster.imported.bootstrap_address.as_ref()),
        }
    }

    /// The API has three ways to say that Google doesn't rebalance.
    fn with_synonyms(row: Expected<Self>) -> Expected<Self> {
        let is_off = row.setting == Self::Rebalance && [&row.before, &row.after].contains(&&Value::of("NO_REBALANCE"));
        if is_off { row.or([Value::Unset, Value::of("MODE_UNSPECIFIED")]) } else { row }
    }
}

pub fn google_created(target: Target) -> Vec<Expected<GoogleSetting>> {
    let rows = GoogleSetting::ALL.iter().filter_map(|&setting| Expected::creation(setting, setting.of(target.cluster)));
    rows.map(GoogleSetting::with_synonyms).collect()
}

pub fn google_updated(target: Target, attributes: &[&str]) -> Vec<Expected<GoogleSetting>> {
    let changes = |name| attributes.contains(&name);
    // A size is sent whole, and with the way of rebalancing.
    let is_resized = changes("vcpu") || changes("memory");
    let sent = [
        (GoogleSetting::Vcpu, is_resized),
        (GoogleSetting::Memory, is_resized),
        (GoogleSetting::Disk, changes("disk_per_broker")),
        (GoogleSetting::Subnets, changes("subnets")),
        (GoogleSetting::Labels, changes("labels")),
        (GoogleSetting::Rebalance, is_resized || changes("rebalance")),
    ];
    let row = |(setting, _): (GoogleSetting, bool)| {
        let row = Expected::change(setting, setting.of(target.as_it_was().cluster), setting.of(target.cluster));
        match (setting, target.cluster.spec.service.disk_per_broker()) {
            (GoogleSetting::Disk, Some(disk)) => row.if_unknown([Value::Unset, Value::up_to(disk.whole_gib())]),
            _ => GoogleSetting::with_synonyms(row.if_unknown([Value::Any])),
        }
    };
    sent.into_iter().filter(|&(_, is_sent)| is_sent).map(row).collect()
}

pub fn google_deleted(target: Target) -> Vec<Expected<GoogleSetting>> {
    let successor = namesake(target);
    let [key, address] = [GoogleSetting::Key, GoogleSetting::Address].map(|setting| setting.of(target.cluster));
    // A block may leave its key out, so having none is a fact only once the cluster was imported, or is replaced for it.
    let is_key_known = key != Value::Unset || successor.is_some() || target.cluster.imported.other_settings.is_some();
    let key = if is_key_known { key } else { Value::Unknown };
    let mut rows = vec![Expected::deletion(GoogleSetting::Key, key, successor.map(|new| GoogleSetting::Key.of(new)))];
    if address != Value::Unknown {
        rows.push(Expected::deletion(GoogleSetting::Address, address, None).or(successor.map(|_| Value::Any)));
    }
    rows
}

fn namesake(target: Target<'_>) -> Option<&Cluster> {
    match target.life {
        Life::Ends { namesake } => namesake,
        Life::Created | Life::Continues { .. } => None,
    }
}

impl MskSetting {
    /// Only a new cluster gets another value of these, or an older version.
    const FIXED: [Self; 3] = [Self::Subnets, Self::SecurityGroups, Self::KafkaVersion];

    fn of(self, cluster: &Cluster) -> Value {
        let Service::Msk(msk) = &cluster.spec.service else { return Value::Unknown };
        match self {
            Self::InstanceType => Value::of_text(&msk.instance_type),
            Self::Brokers => Value::of(msk.brokers),
            Self::Disk => Value::or_unknown(msk.disk_per_broker.map(Bytes::whole_gib)),
            Self::Throughput => Value::or_unknown(msk.provisioned_throughput.map(provisioned_figure)),
            Self::TieredStorage => Value::or_unknown(msk.tiered_storage),
            Self::KafkaVersion => msk.kafka_version.as_ref().map_or(Value::Unknown, Value::of_text),
            Self::Rebalancing => {
                Value::or_unknown(msk.is_express().then_some(cluster.spec.rebalance == Rebalance::Auto))
            }
            Self::Subnets => msk.subnets.as_ref().map_or(Value::Unknown, Value::of_texts),
            Self::SecurityGroups => msk.security_groups.as_ref().map_or(Value::Unknown, Value::of_texts),
            Self::Arn => Value::or_unknown(msk.arn.as_ref()),
        }
    }
}

pub fn msk_created(target: Target) -> Vec<Expected<MskSetting>> {
    // MSK gives it an ARN of its own, whatever its block says.
    MskSetting::ALL
        .iter()
        .filter(|&&setting| setting != MskSetting::Arn)
        .filter_map(|&setting| Expected::creation(setting, setting.of(target.cluster)))
        .collect()
}

pub fn msk_updated(target: Target, update: MskUpdate) -> Vec<Expected<MskSetting>> {
    let before = target.as_it_was().cluster;
    let (Service::Msk(old), Service::Msk(new)) = (&before.spec.service, &target.cluster.spec.service) else {
        return Vec::new();
    };
    let row = |setting: MskSetting| Expected::change(setting, setting.of(before), setting.of(target.cluster));
    vec![match update {
        MskUpdate::Rebalancing { .. } => row(MskSetting::Rebalancing).if_unknown([Value::Any]),
        MskUpdate::InstanceType(_) => row(MskSetting::InstanceType).if_unknown([Value::Any]),
        MskUpdate::TieredStorage => row(MskSetting::TieredStorage).if_unknown([Value::Any]),
        MskUpdate::KafkaVersion(_) => {
            let older = match new.version().as_ref().map(|version| version.numbers()) {
                Some(&[major, minor, ..]) => Value::VersionUpTo { major, minor },
                _ => Value::Any,
            };
            row(MskSetting::KafkaVersion).if_unknown([older])
        }
        MskUpdate::Disk(size) => row(MskSetting::Disk).if_unknown([Value::up_to(size.whole_gib())]),
        MskUpdate::ProvisionedThroughput(rate) => {
            row(MskSetting::Throughput).if_unknown([Value::Unset, Value::up_to(provisioned_figure(rate))])
        }
        MskUpdate::AddBrokers { .. } => row(MskSetting::Brokers),
        MskUpdate::RemoveBrokers { .. } => {
            row(MskSetting::Brokers).or((new.brokers..old.brokers).step_by(new.zone_count() as usize).map(Value::of))
        }
    }]
}

pub fn msk_deleted(target: Target) -> Vec<Expected<MskSetting>> {
    if let Some(arn) = target.cluster.spec.service.arn() {
        return vec![Expected::deletion_by_id(MskSetting::Arn, arn)];
    }
    // The look by name passes over a successor.
    MskSetting::FIXED.map(|setting| Expected::deletion(setting, setting.of(target.cluster), None)).into()
}

//! Amazon MSK.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

use super::decimal;
use crate::model::Msk;
use crate::vocabulary::units::{Bytes, Day, Rate};

pub const ZONES: RangeInclusive<u32> = 2..=3;
pub const EXPRESS_ZONES: u32 = 3;
pub const EXPRESS_SINCE: [u32; 2] = [3, 6];
/// From this version on, Express brokers run only with KRaft.
pub const EXPRESS_NEEDS_KRAFT_SINCE: [u32; 2] = [3, 9];
pub const EXPRESS_LEAST_MAX_COMPACTION_LAG_MS: i64 = 7 * Day::MILLIS as i64;
pub const EXPRESS_REPLICATION_FACTOR: u32 = 3;
/// The topic configs that have only one value on Express brokers.
pub const EXPRESS_FIXED_CONFIGS: [(&str, &str); 2] =
    [("min.insync.replicas", "2"), ("unclean.leader.election.enable", "false")];
/// Standard brokers become Express in place only from this version with KRaft, and while no topic sets these configs.
pub const EXPRESS_UPGRADE_FROM: [u32; 2] = [3, 9];
pub const EXPRESS_UPGRADE_BLOCKING_CONFIGS: [&str; 3] = ["min.insync.replicas", "segment.bytes", "segment.ms"];
/// From this version on, MSK names only the series, as `3.7.x` or `3.7.x.kraft`.
pub const NAMES_SERIES_SINCE: [u32; 2] = [3, 7];
pub const OLDER_VERSIONS: [&str; 25] = [
    "1.1.1",
    "2.1.0",
    "2.2.1",
    "2.3.1",
    "2.4.1",
    "2.4.1.1",
    "2.5.1",
    "2.6.0",
    "2.6.1",
    "2.6.2",
    "2.6.3",
    "2.7.0",
    "2.7.1",
    "2.7.2",
    "2.8.0",
    "2.8.1",
    OLDER_VERSION_WITH_TIERS,
    "3.1.1",
    "3.2.0",
    "3.3.1",
    "3.3.2",
    "3.4.0",
    "3.5.1",
    "3.6.0",
    "3.6.0.1",
];
/// The only version from which a cluster with ZooKeeper moves to KRaft.
pub const KRAFT_MIGRATION_FROM: [u32; 2] = [3, 9];
/// MSK's own topic config. With `Delete`, turning remote storage off deletes the tiered data.
pub const DISABLE_POLICY: &str = "remote.log.msk.disable.policy";
/// The only configs that a topic of MSK Serverless takes.
pub const SERVERLESS_CONFIGS: [&str; 7] = [
    "cleanup.policy",
    "compression.type",
    "max.message.bytes",
    "message.timestamp.difference.max.ms",
    "message.timestamp.type",
    "retention.bytes",
    "retention.ms",
];
pub const SERVERLESS_MAX_MESSAGE_BYTES: i64 = 8 << 20;
pub const FIRST_BROKER_ID: u32 = 1;
pub const DISK: RangeInclusive<Bytes> = Bytes::gib(1)..=Bytes::gib(16_384);
pub const DISK_THRESHOLD_PERCENT: u32 = 85;
/// The most that a volume writes, unless more is provisioned.
pub const VOLUME_THROUGHPUT: Rate = Rate::mb(250);
pub const MAX_PROVISIONED_MB_S: u32 = 1_000;
pub const LEAST_DISK_FOR_THROUGHPUT: Bytes = Bytes::gib(10);
pub const LEAST_DISK_GROWTH: Bytes = Bytes::gib(10);
pub const TIERS_SINCE: [u32; 2] = [3, 6];
pub const TIERED_LEAST_RETENTION_MS: i64 = 3 * Day::MILLIS as i64;
pub const OLDER_VERSION_WITH_TIERS: &str = "2.8.2.tiered";
pub const EXPRESS_PARTITION_THROUGHPUT: Rate = Rate::mb(15);
/// For each broker. AWS gives it for a change of type; a new version is taken to need the same.
pub const RESTART_MINUTES: RangeInclusive<u64> = 10..=15;
pub const REMOVES_BROKERS_SINCE: [u32; 3] = [2, 8, 1];
pub const MAX_NAME_LENGTH: usize = 64;

pub const QUOTA_BROKERS_WITH_ZOOKEEPER: u32 = 30;
pub const QUOTA_BROKERS_WITH_KRAFT: u32 = 60;
pub const QUOTA_BROKERS_IN_ACCOUNT: u64 = 90;

pub const STORAGE_GIB_MONTH: Decimal = decimal(10, 2);
pub const PROVISIONED_MIB_S_MONTH: Decimal = decimal(8, 2);
pub const TIERED_GIB_MONTH: Decimal = decimal(6, 2);
pub const EXPRESS_INGEST_GIB: Decimal = decimal(1, 2);
pub const EXPRESS_STORAGE_GIB_MONTH: Decimal = decimal(10, 2);

/// What one broker sustains, in MB/s. AWS gives the Standard figures in MiB/s, so these err on the safe side.
#[derive(Clone, Copy)]
pub enum Throughput {
    Standard { disk: f64, network: f64 },
    Express { ingress: f64, egress: f64 },
}

const fn standard(disk: f64, network: f64) -> Throughput {
    Throughput::Standard { disk, network }
}

const fn express(ingress: f64, egress: f64) -> Throughput {
    Throughput::Express { ingress, egress }
}

pub fn rate(mb_s: f64) -> Rate {
    Rate::per_second((mb_s * 1e6).round() as u64)
}

pub struct InstanceType {
    pub name: &'static str,
    /// The most that AWS recommends on one broker.
    pub recommended_replicas: u32,
    /// With more on one broker, MSK blocks changes of configuration and moves to a smaller type.
    pub most_replicas: u32,
    pub hourly_price: Decimal,
    pub throughput: Throughput,
}

const fn instance(
    name: &'static str,
    recommended_replicas: u32,
    most_replicas: u32,
    hourly_price: Decimal,
    throughput: Throughput,
) -> InstanceType {
    InstanceType { name, recommended_replicas, most_replicas, hourly_price, throughput }
}

/// Each family is in order of size.
pub static INSTANCE_TYPES: [InstanceType; 23] = [
    instance("kafka.t3.small", 300, 300, decimal(456, 4), standard(21.75, 16.0)),
    instance("kafka.m5.large", 1_000, 1_500, decimal(21, 2), standard(81.0, 96.0)),
    instance("kafka.m5.xlarge", 1_000, 1_500, decimal(42, 2), standard(144.0, 160.0)),
    instance("kafka.m5.2xlarge", 2_000, 3_000, decimal(84, 2), standard(250.0, 320.0)),
    instance("kafka.m5.4xlarge", 4_000, 6_000, decimal(168, 2), standard(593.75, 640.0)),
    instance("kafka.m5.8xlarge", 4_000, 6_000, decimal(336, 2), standard(850.0, 1_280.0)),
    instance("kafka.m5.12xlarge", 4_000, 6_000, decimal(504, 2), standard(1_000.0, 1_536.0)),
    instance("kafka.m5.16xlarge", 4_000, 6_000, decimal(672, 2), standard(1_000.0, 2_560.0)),
    instance("kafka.m5.24xlarge", 4_000, 6_000, decimal(1008, 2), standard(1_000.0, 3_200.0)),
    instance("kafka.m7g.large", 1_000, 1_500, decimal(204, 3), standard(78.75, 117.0)),
    instance("kafka.m7g.xlarge", 1_000, 1_500, decimal(408, 3), standard(156.25, 234.0)),
    instance("kafka.m7g.2xlarge", 2_000, 3_000, decimal(816, 3), standard(312.5, 469.0)),
    instance("kafka.m7g.4xlarge", 4_000, 6_000, decimal(1632, 3), standard(625.0, 937.0)),
    instance("kafka.m7g.8xlarge", 4_000, 6_000, decimal(3264, 3), standard(1_000.0, 1_875.0)),
    instance("kafka.m7g.12xlarge", 4_000, 6_000, decimal(4896, 3), standard(1_000.0, 2_812.0)),
    instance("kafka.m7g.16xlarge", 4_000, 6_000, decimal(6528, 3), standard(1_000.0, 3_750.0)),
    instance("express.m7g.large", 1_000, 1_500, decimal(408, 3), express(15.6, 31.2)),
    instance("express.m7g.xlarge", 1_000, 2_000, decimal(816, 3), express(31.2, 62.5)),
    instance("express.m7g.2xlarge", 2_500, 4_000, decimal(1632, 3), express(62.5, 125.0)),
    instance("express.m7g.4xlarge", 6_000, 8_000, decimal(3264, 3), express(124.9, 249.8)),
    instance("express.m7g.8xlarge", 12_000, 16_000, decimal(6528, 3), express(250.0, 500.0)),
    instance("express.m7g.12xlarge", 16_000, 24_000, decimal(9792, 3), express(375.0, 750.0)),
    instance("express.m7g.16xlarge", 20_000, 32_000, decimal(13056, 3), express(500.0, 1_000.0)),
];

impl InstanceType {
    /// This type, then the larger ones of its family. `t3` has no other, so `m5` follows it.
    pub fn and_larger(&self) -> impl Iterator<Item = &'static Self> + use<> {
        let name = self.name;
        let family = match self.family() {
            "kafka.t3" => "kafka.m5",
            family => family,
        };
        let from_here = INSTANCE_TYPES.iter().skip_while(move |other| other.name != name);
        from_here.take_while(move |other| other.name == name || other.family() == family)
    }

    fn family(&self) -> &'static str {
        self.name.rsplit_once('.').map_or(self.name, |(family, _)| family)
    }

    /// The most that can be provisioned, in MiB/s. `None` where the broker can't write more than a plain volume.
    pub fn most_provisioned(&self) -> Option<u32> {
        match self.throughput {
            Throughput::Standard { disk, .. } if rate(disk) > VOLUME_THROUGHPUT => Some(disk as u32),
            Throughput::Standard { .. } | Throughput::Express { .. } => None,
        }
    }

    pub fn takes_provisioned_throughput(&self) -> bool {
        self.most_provisioned().is_some()
    }
}

/// The number that MSK is given for a provisioned throughput. MSK counts in MiB/s, and MB/s are taken for those.
pub fn provisioned_figure(rate: Rate) -> u64 {
    const MB: u64 = 1_000_000;
    const MIB: u64 = 1 << 20;
    match rate.get() {
        bytes if bytes.is_multiple_of(MIB) && !bytes.is_multiple_of(MB) => bytes / MIB,
        bytes => bytes.div_ceil(MB),
    }
}

pub fn instance_type_of(cluster: &Msk) -> Option<&'static InstanceType> {
    let name = cluster.instance_type.known()?;
    INSTANCE_TYPES.iter().find(|instance| instance.name == name)
}

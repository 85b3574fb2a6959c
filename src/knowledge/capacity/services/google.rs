//! Google Managed Service for Apache Kafka.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

use super::decimal;
use crate::vocabulary::units::{Bytes, Rate};

pub const ZONES: u32 = 3;
pub const FIRST_BROKER_ID: u32 = 10;
pub const MIN_BROKERS: u32 = 3;
pub const MIN_VCPU: u32 = 3;
pub const MAX_VCPU_PER_BROKER: u32 = 15;
pub const GIB_PER_VCPU: RangeInclusive<u32> = 1..=8;
pub const DEFAULT_GIB_PER_VCPU: u32 = 4;
/// What a broker must keep of its vCPU and memory when another is added.
pub const KEPT_PERCENT: u32 = 90;
pub const DISK_GIB_PER_VCPU: u32 = 100;
pub const MAX_DISK: Bytes = Bytes::gib(32_768);
pub const DISK_THRESHOLD_PERCENT: u32 = 80;
/// Two segments of 225 MiB. Older ones are only in long-term storage, unless the topic is compacted.
pub const LOCAL_BYTES_PER_REPLICA: u64 = 2 * (225 << 20);
pub const MAX_REPLICAS: u64 = 100_000;
pub const REPLICAS_PER_BROKER: u32 = 4_000;
pub const SUBNETS: RangeInclusive<usize> = 1..=10;
pub const MAX_NAME_LENGTH: usize = 63;
pub const MAX_LABELS: usize = 64;
/// Of a label's key, and of its value, in characters.
pub const MAX_LABEL_LENGTH: usize = 63;

pub const QUOTA_CLUSTERS: u64 = 5;
pub const QUOTA_VCPU: u64 = 750;
pub const QUOTA_MEMORY_GIB: u64 = 6_000;
pub const QUOTA_DISK_GIB: u64 = 200 * 1_024;

pub const LOAD_PER_VCPU: Rate = Rate::mb(20);
pub const TARGET_UTILIZATION_PERCENT: u32 = 50;

/// Google bills compute in data compute units (DCU).
pub const DCU_PER_VCPU: Decimal = decimal(6, 1);
pub const DCU_PER_GIB: Decimal = decimal(1, 1);
pub const DCU_HOUR: Decimal = decimal(9, 2);
pub const DISK_GIB_MONTH: Decimal = decimal(17, 2);
pub const TRANSFER_GIB: Decimal = decimal(1, 2);
pub const LONG_TERM_GIB_MONTH: Decimal = decimal(10, 2);

//! AWS Lambda event source mappings.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

use super::decimal;
use crate::model::Source;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::{Duration, Rate};

/// What differs between a Kafka and an SQS poller.
pub struct Poller {
    pub source: &'static str,
    /// The values that `min_pollers` may take.
    pub minimum: RangeInclusive<u32>,
    /// The values that `max_pollers` may take.
    pub maximum: RangeInclusive<u32>,
    /// The most that one poller reads.
    pub carries: Rate,
    /// The most invocations that one poller runs at once.
    pub invocations: u32,
    /// The most bytes of records that fit in one invocation.
    pub batch_bytes: u64,
}

const PAYLOAD_BYTES: u64 = 6_000_000;

/// An event has Kafka's records in base64, which writes 3 bytes as 4.
pub const KAFKA: Poller = Poller {
    source: "Kafka",
    minimum: 1..=200,
    maximum: 1..=2_000,
    carries: Rate::mb(5),
    invocations: 5,
    batch_bytes: PAYLOAD_BYTES / 4 * 3,
};
pub const SQS: Poller = Poller {
    source: "SQS",
    minimum: 2..=200,
    maximum: 2..=10_000,
    carries: Rate::mb(1),
    invocations: 10,
    batch_bytes: PAYLOAD_BYTES,
};

pub fn poller(source: &Source) -> &'static Poller {
    match source {
        Source::Kafka(_) => &KAFKA,
        Source::Queue(_) => &SQS,
    }
}

/// An event poller unit (EPU), which Lambda bills by, covers this many Kafka pollers and this much traffic.
pub const EPU_POLLERS: u64 = 10;
pub const EPU_CARRIES: Rate = Rate::mb(20);
pub const GROUP_MEMBERS: usize = 100;
pub const GROUP_POLLERS: u64 = 2_000;

/// A name has ASCII letters, digits and this punctuation.
pub struct NameFormat {
    pub max_length: usize,
    pub punctuation: &'static str,
}

pub const FUNCTION_NAME: NameFormat = NameFormat { max_length: 170, punctuation: "_-.:$" };
pub const GROUP_NAME: NameFormat = NameFormat { max_length: 128, punctuation: "_-" };
pub const CONSUMER_GROUP_NAME: NameFormat = NameFormat { max_length: 200, punctuation: "_-/*:+=.@ " };

const MAX_BOOTSTRAP_SERVERS: usize = 10;
const MAX_SERVER_LENGTH: usize = 300;
pub const MAX_FILTER_LENGTH: usize = 4_096;
/// The services that take failed records, as ARNs name them. A Kafka topic does too.
pub const DESTINATION_SERVICES: [&str; 3] = ["sqs", "sns", "s3"];
pub const SOURCE_ACCESS_TYPES: [&str; 15] = [
    "BASIC_AUTH",
    "CLIENT_CERTIFICATE_TLS_AUTH",
    "IAM_AUTH",
    "IAM_OAUTHBEARER_AUTH",
    "OAUTHBEARER_AUDIENCE",
    "OAUTHBEARER_AUTH",
    "OAUTHBEARER_IDENTITY_POOL",
    "OAUTHBEARER_LOGICAL_CLUSTER",
    "OAUTHBEARER_SCOPE",
    "SASL_SCRAM_256_AUTH",
    "SASL_SCRAM_512_AUTH",
    "SERVER_ROOT_CA_CERTIFICATE",
    "VIRTUAL_HOST",
    "VPC_SECURITY_GROUP",
    "VPC_SUBNET",
];

pub const BATCH_SIZE: RangeInclusive<u32> = 1..=10_000;
pub const SQS_MAX_BATCH_WITHOUT_WINDOW: u32 = 10;
pub const BATCHING_WINDOW: RangeInclusive<Duration> = Duration::seconds(0)..=Duration::seconds(300);
/// AWS raises it on request, up to [`MAX_FILTERS`].
pub const QUOTA_FILTERS: usize = 5;
pub const MAX_FILTERS: usize = 10;
pub const MAX_TIMEOUT_ON_KAFKA: Duration = Duration::seconds(14 * 60);
pub const RETRIES: RangeInclusive<u32> = 0..=10_000;
pub const RECORD_AGE: RangeInclusive<Duration> = Duration::seconds(60)..=Duration::seconds(604_800);
pub const SQS_CONCURRENCY: RangeInclusive<u32> = 2..=1_000;
/// The most invocations that an on-demand SQS mapping runs at once.
pub const ON_DEMAND_SQS_CONCURRENCY: u32 = 1_250;
/// How many concurrent invocations an SQS mapping can add each minute.
pub const ON_DEMAND_SQS_GROWTH: u32 = 300;
pub const PROVISIONED_SQS_GROWTH: u32 = 1_000;
/// AWS advises a visibility timeout of this many function timeouts, plus the batching window.
pub const ADVISED_TIMEOUTS_OF_VISIBILITY: u64 = 6;
pub const MAX_VISIBILITY_TIMEOUT: Duration = Duration::seconds(12 * 3_600);
/// How long a queue keeps a message, unless it is set otherwise.
pub const SQS_DEFAULT_RETENTION: Duration = Duration::days(4);
pub const SQS_RETENTION: RangeInclusive<Duration> = Duration::seconds(60)..=Duration::days(14);

pub const EPU_HOUR: Decimal = decimal(185, 3);
pub const SQS_EPU_HOUR: Decimal = decimal(925, 5);

/// Why Lambda would refuse these as the bootstrap servers of a mapping, each with what to do.
pub fn faults_of_servers(servers: &[&str]) -> Vec<(Message, &'static str)> {
    let mut faults = Vec::new();
    if servers.len() > MAX_BOOTSTRAP_SERVERS {
        let count = servers.len();
        faults.push((
            message!("Lambda will refuse {count} bootstrap servers, since it takes at most {MAX_BOOTSTRAP_SERVERS}"),
            "list a few of them, from which Lambda finds the rest",
        ));
    }
    if let Some(server) = servers.iter().find(|server| !is_host_and_port(server)) {
        faults.push((
            message!("Lambda will refuse the bootstrap server {}", quoted(server)),
            "write each as HOST:PORT, with no protocol, and only letters, digits, dots and hyphens in the host",
        ));
    }
    faults
}

fn is_host_and_port(server: &str) -> bool {
    let Some((host, port)) = server.split_once(':') else { return false };
    let is_label = |label: &str| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_port = (1..=5).contains(&port.len()) && port.bytes().all(|byte| byte.is_ascii_digit());
    server.len() <= MAX_SERVER_LENGTH && is_port && host.split('.').all(is_label)
}

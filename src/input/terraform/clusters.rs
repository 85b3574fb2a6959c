//! `google_managed_kafka_cluster`, `aws_msk_cluster` and `aws_msk_serverless_cluster`.

use super::instance::Type;
use super::networks::{self, set};
use super::reader::Reader;
use super::value::Value;
use crate::input::broker_settings::BrokerSettings;
use crate::model::{ClusterSpec, External, Google, GoogleName, Locator, Msk, Rebalance, Service, Withheld};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::{Bytes, Rate};

/// `earlier` gives the size where Terraform withholds it. With no size at all, the cluster counts as external.
pub fn cluster(reader: &mut Reader, earlier: Option<&Service>, brokers: Option<&BrokerSettings>) -> ClusterSpec {
    if reader.instance.kind == Type::GoogleCluster {
        let earlier = if let Some(Service::Google(earlier)) = earlier { Some(earlier) } else { None };
        google_cluster(reader, earlier)
    } else {
        let earlier = if let Some(Service::Msk(earlier)) = earlier { Some(earlier) } else { None };
        ClusterSpec { topic_defaults: brokers.map(BrokerSettings::topic_defaults), ..msk_cluster(reader, earlier) }
    }
}

fn google_cluster(reader: &mut Reader, earlier: Option<&Google>) -> ClusterSpec {
    let name = GoogleName {
        project: reader.known("project").map(str::to_owned),
        location: reader.required_text("location"),
        name: reader.required_text("name"),
    };
    let Some((vcpu, memory)) = google_size(reader).or(earlier.map(|earlier| (earlier.vcpu, earlier.memory))) else {
        return ClusterSpec::external(&Locator::Google(name));
    };
    let mut disk_per_broker = reader.positive("disk_size_gib").map(Bytes::gib);
    if reader.origin.withholds("disk_size_gib") {
        disk_per_broker = earlier.and_then(|earlier| earlier.disk_per_broker);
    }
    // The provider has no default for it, so it doesn't follow the vCPU.
    reader.origin.record("memory", None, None);
    // Where it is withheld, it is taken to allow the most.
    let allows_downscale = reader.flag("allow_broker_downscale");
    let google = Google {
        project: name.project,
        location: name.location,
        vcpu,
        memory,
        disk_per_broker,
        allow_broker_downscale: allows_downscale.unwrap_or(reader.origin.withholds("allow_broker_downscale")),
        zones: None,
        subnets: networks::google_subnets(reader),
        kms_key: networks::google_key(reader),
        labels: reader.value("labels").map(""),
    };
    ClusterSpec { rebalance: google_rebalance(reader), ..ClusterSpec::new(name.name, Service::Google(google)) }
}

fn google_size(reader: &mut Reader) -> Option<(u32, Bytes)> {
    let vcpu = reader.integer("vcpu").and(reader.value("vcpu").count(""));
    let memory = reader.integer("memory").map(|bytes| Bytes::saturating(bytes.try_into().unwrap_or(0)));
    let reason = ["vcpu", "memory"].into_iter().find_map(|setting| match reader.value(setting) {
        value if value.is_unset() => Some(Withheld::Unknown),
        value => value.why_withheld(""),
    });
    reader.origin.withheld.extend(reason.map(|reason| ("capacity_config", reason)));
    vcpu.zip(memory)
}

fn google_rebalance(reader: &mut Reader) -> Rebalance {
    if reader.note_if_withheld("rebalance") {
        return Rebalance::Auto;
    }
    let Some(mode) = reader.known("rebalance") else { return Rebalance::None };
    if let Some(rebalance) = Rebalance::from_google(mode) {
        return rebalance;
    }
    let message = format!("Google doesn't take the rebalance mode {}", quoted(mode));
    let help = "write \"AUTO_REBALANCE_ON_SCALE_UP\" or \"NO_REBALANCE\"";
    reader.report(reader.path("rebalance"), Diagnostic::error(Code::InvalidValue, message).help(help));
    Rebalance::None
}

fn msk_cluster(reader: &mut Reader, earlier: Option<&Msk>) -> ClusterSpec {
    let name = reader.required_text("name");
    let arn = reader.known("arn").map(str::to_owned);
    let brokers = match reader.count("number_of_broker_nodes").or(earlier.map(|earlier| earlier.brokers)) {
        Some(brokers) if reader.instance.kind == Type::MskCluster => brokers,
        _ => {
            let serverless = (reader.instance.kind == Type::MskServerless).then_some(true);
            let external = External { arn, serverless, ..External::default() };
            return ClusterSpec::new(name, Service::External(external));
        }
    };
    let (subnets, vpc) = networks::msk_subnets(reader, brokers);
    reader.note_followed("subnets");
    reader.origin.provider.takes_scram = takes_scram(reader.values.at("client_authentication"));
    let mut msk = Msk {
        arn,
        region: reader.known("region").map(str::to_owned),
        instance_type: reader.required_text("instance_type"),
        brokers,
        disk_per_broker: reader.positive("volume_size").map(Bytes::gib),
        provisioned_throughput: provisioned_throughput(reader),
        tiered_storage: None,
        kafka_version: reader.text("kafka_version"),
        zones: None,
        vpc,
        subnets,
        security_groups: set(reader.value("security_groups").texts("", "")),
    };
    msk.tiered_storage = tiered_storage(reader, &msk);
    // Terraform never reassigns partitions, so only Express moves any.
    let rebalances = msk.is_express() && reader.known("rebalance") != Some("PAUSED");
    let rebalance = if rebalances { Rebalance::Auto } else { Rebalance::None };
    ClusterSpec { rebalance, ..ClusterSpec::new(name, Service::Msk(msk)) }
}

/// A block that is left out turns SCRAM off.
fn takes_scram(authentication: &Value) -> Option<bool> {
    match (authentication, authentication.at("sasl.scram")) {
        (Value::Null, _) | (_, Value::Withheld(_)) => None,
        (_, scram) => Some(*scram == Value::Bool(true)),
    }
}

/// A new cluster that doesn't ask for tiers gets none, though the provider leaves that to be filled in.
fn tiered_storage(reader: &mut Reader, msk: &Msk) -> Option<bool> {
    if reader.known("tiered_storage").is_some() {
        return reader.parsed("tiered_storage", |mode| ["TIERED", "LOCAL"].contains(&mode).then_some(mode == "TIERED"));
    }
    let is_left_out = !reader.note_if_withheld("tiered_storage") && reader.value("tiered_storage").is_unknown("");
    let is_tiered_version = reader.known("kafka_version").is_none_or(|version| version.ends_with(".tiered"));
    (is_left_out && reader.block().is_some() && !msk.is_express() && !is_tiered_version).then_some(false)
}

/// It takes effect only with `enabled = true` beside it.
fn provisioned_throughput(reader: &mut Reader) -> Option<Rate> {
    let (block, _) = reader.path("volume_throughput").rsplit_once('.')?;
    if reader.values.at(block).flag("enabled") == Some(false) {
        return None;
    }
    reader.positive("volume_throughput").map(|rate| Rate::mb(rate.into()))
}

//! The `cluster` block.

use std::collections::BTreeSet;

use super::setting::UpTo;
use super::{Fields, Header};
use crate::knowledge::capacity::resize;
use crate::knowledge::capacity::services::msk::provisioned_figure;
use crate::model::{
    BalanceBy, ClusterKind, ClusterSpec, External, Google, GoogleName, Locator, Msk, Rebalance, SelfManaged, Service,
};
use crate::vocabulary::units::Rate;

pub fn cluster(fields: &mut Fields, kind: ClusterKind, mut header: Header) -> Option<ClusterSpec> {
    // The name of a cluster that no service creates is only a label, so instances may share it.
    header.is_repeated &= kind.is_made_by_service();
    let name = fields.name(header, |label| label.replace('_', "-"));
    let service = match kind {
        ClusterKind::Google => google(fields).map(Service::Google),
        ClusterKind::Msk => msk(fields).map(Service::Msk),
        ClusterKind::SelfManaged => self_managed(fields).map(Service::SelfManaged),
        ClusterKind::External => external(fields).map(Service::External),
    };
    let moves = if kind.is_ours() { moves(fields) } else { Rebalancing::default() };
    let topic_defaults = fields.optional("topic_defaults");
    let owner = fields.optional("owner");

    let service = service?;
    Some(ClusterSpec {
        name: name?.into(),
        rebalance: moves.rebalance.unwrap_or(service.default_rebalance()),
        service,
        balance_by: moves.balance_by,
        rebalance_tolerance: moves.tolerance.map_or(ClusterSpec::DEFAULT_REBALANCE_TOLERANCE, |percent| percent.0),
        throttle: moves.throttle,
        topic_defaults,
        owner,
    })
}

/// When and how partitions move, as it is written.
#[derive(Default)]
struct Rebalancing {
    rebalance: Option<Rebalance>,
    balance_by: BalanceBy,
    tolerance: Option<UpTo<100>>,
    throttle: Option<Rate>,
}

fn moves(fields: &mut Fields) -> Rebalancing {
    Rebalancing {
        rebalance: fields.optional("rebalance"),
        balance_by: fields.or_default("balance_by"),
        tolerance: fields.optional("rebalance_tolerance"),
        throttle: positive_rate(fields, "throttle"),
    }
}

fn positive_rate(fields: &mut Fields, name: &'static str) -> Option<Rate> {
    let rate: Rate = fields.optional(name)?;
    if rate.get() == 0 {
        fields.refuse(name, format!("`{name}` must be more than zero"));
        return None;
    }
    Some(rate)
}

// Each decoder asks for every attribute before it gives up on a missing one, so that all mistakes are reported at once.

fn google(fields: &mut Fields) -> Option<Google> {
    let location = fields.required("location");
    let vcpu = fields.required("vcpu");
    let memory = fields.optional("memory");
    Some(Google {
        project: fields.optional("project"),
        disk_per_broker: fields.optional("disk_per_broker"),
        allow_broker_downscale: fields.or_default("allow_broker_downscale"),
        zones: fields.optional("zones"),
        subnets: fields.optional("subnets"),
        kms_key: fields.optional("kms_key"),
        labels: fields.or_default("labels"),
        location: location?,
        vcpu: vcpu?,
        memory: memory.unwrap_or(resize::default_memory(vcpu?)),
    })
}

/// So that an import of the same figure is no change.
fn as_msk_reports_it(rate: Rate) -> Rate {
    Rate::mb(provisioned_figure(rate))
}

fn msk(fields: &mut Fields) -> Option<Msk> {
    let instance_type = fields.required("instance_type");
    let brokers = fields.required("brokers");
    Some(Msk {
        arn: cluster_arn(fields),
        region: fields.optional("region"),
        disk_per_broker: fields.optional("disk_per_broker"),
        provisioned_throughput: positive_rate(fields, "provisioned_throughput").map(as_msk_reports_it),
        tiered_storage: fields.optional("tiered_storage"),
        kafka_version: fields.optional("kafka_version"),
        zones: fields.optional("zones"),
        vpc: fields.optional("vpc"),
        subnets: fields.optional("subnets"),
        security_groups: fields.optional("security_groups"),
        instance_type: instance_type?,
        brokers: brokers?,
    })
}

fn self_managed(fields: &mut Fields) -> Option<SelfManaged> {
    let servers: Option<BTreeSet<String>> = fields.required("bootstrap_servers");
    if servers.as_ref().is_some_and(BTreeSet::is_empty) {
        fields.refuse("bootstrap_servers", "there must be at least one bootstrap server");
    }
    Some(SelfManaged {
        brokers: fields.or_default("brokers"),
        disk_per_broker: fields.optional("disk_per_broker"),
        throughput_per_broker: positive_rate(fields, "throughput_per_broker"),
        vpc: fields.optional("vpc"),
        bootstrap_servers: servers?,
    })
}

fn external(fields: &mut Fields) -> Option<External> {
    let arn = cluster_arn(fields);
    let resource_name: Option<String> = fields.optional("resource_name");
    let bootstrap_servers: BTreeSet<String> = fields.or_default("bootstrap_servers");
    let vpc = fields.optional("vpc");
    let serverless = fields.optional("serverless");
    let google_name = resource_name.as_deref().and_then(|written| google_cluster_name(fields, written));
    if arn.is_some() && resource_name.is_some() {
        fields.refuse("resource_name", "a cluster has an `arn` or a `resource_name`, not both");
    }
    if arn.is_none() && resource_name.is_none() && bootstrap_servers.is_empty() {
        if !fields.has_failed("arn") && !fields.has_failed("resource_name") {
            fields.missing("bootstrap_servers", "one of `arn`, `resource_name` and `bootstrap_servers` is required");
        }
        return None;
    }
    Some(External { arn, resource_name: google_name, bootstrap_servers, vpc, serverless })
}

fn google_cluster_name(fields: &mut Fields, written: &str) -> Option<GoogleName> {
    if let Some((name, None)) = GoogleName::parse(written) {
        return Some(name);
    }
    fields.refuse("resource_name", "`resource_name` must be projects/PROJECT/locations/LOCATION/clusters/NAME");
    None
}

fn cluster_arn(fields: &mut Fields) -> Option<String> {
    let arn: String = fields.optional("arn")?;
    if Locator::from_arn(&arn).is_none() {
        fields.refuse("arn", "`arn` must be arn:aws:kafka:REGION:ACCOUNT:cluster/NAME/ID");
    }
    Some(arn)
}

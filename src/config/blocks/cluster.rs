//! The `cluster` block.

use std::collections::BTreeSet;

use super::setting::UpTo;
use super::{Fields, Header};
use crate::capacity::sizing;
use crate::model::{
    BalanceBy, ClusterKind, ClusterSpec, External, Google, GoogleName, Locator, Msk, Rebalance, SelfManaged, Service,
};

pub fn cluster(fields: &mut Fields, kind: ClusterKind, header: Header) -> Option<ClusterSpec> {
    // The name of a cluster that no service creates is only a label, so instances may share it.
    let name = fields.name(Header { is_repeated: header.is_repeated && kind.is_managed(), ..header }, |label| {
        label.replace('_', "-")
    });
    let service = match kind {
        ClusterKind::Google => google(fields).map(Service::Google),
        ClusterKind::Msk => msk(fields).map(Service::Msk),
        ClusterKind::SelfManaged => self_managed(fields).map(Service::SelfManaged),
        ClusterKind::External => return Some(ClusterSpec::new(name?, Service::External(external(fields)?))),
    };
    let (rebalance, balance_by) = (fields.optional("rebalance"), fields.or_default("balance_by"));
    let tolerance = fields.optional::<UpTo<100>>("rebalance_tolerance");

    let mut spec = ClusterSpec { balance_by, ..ClusterSpec::new(name?, service?) };
    spec.rebalance_tolerance = tolerance.map_or(spec.rebalance_tolerance, |percent| percent.0);
    if rebalance == Some(Rebalance::Auto) && spec.rebalance != Rebalance::Auto {
        fields.refuse("rebalance", "only Google and MSK Express rebalance by themselves; write \"manual\" or \"none\"");
    } else {
        spec.rebalance = rebalance.unwrap_or(spec.rebalance);
    }
    if balance_by == BalanceBy::Traffic && spec.rebalance != Rebalance::Manual && !fields.has_failed("rebalance") {
        fields.refuse("balance_by", "balancing by traffic needs `rebalance = \"manual\"`");
    }
    Some(spec)
}

fn google(fields: &mut Fields) -> Option<Google> {
    let (location, vcpu, memory) = (fields.required("location"), fields.required("vcpu"), fields.optional("memory"));
    let optional = Google {
        project: fields.optional("project"),
        disk_per_broker: fields.optional("disk_per_broker"),
        allow_broker_downscale: fields.or_default("allow_broker_downscale"),
        zones: fields.optional("zones"),
        subnets: fields.optional("subnets"),
        kms_key: fields.optional("kms_key"),
        labels: fields.or_default("labels"),
        ..Google::default()
    };
    Some(Google {
        location: location?,
        vcpu: vcpu?,
        memory: memory.unwrap_or(sizing::default_memory(vcpu?)),
        ..optional
    })
}

fn msk(fields: &mut Fields) -> Option<Msk> {
    let (instance_type, brokers) = (fields.required("instance_type"), fields.required("brokers"));
    let optional = Msk {
        arn: fields.optional("arn"),
        region: fields.optional("region"),
        disk_per_broker: fields.optional("disk_per_broker"),
        kafka_version: fields.optional("kafka_version"),
        zones: fields.optional("zones"),
        vpc: fields.optional("vpc"),
        subnets: fields.optional("subnets"),
        security_groups: fields.optional("security_groups"),
        ..Msk::default()
    };
    check_arn(fields, optional.arn.as_deref());
    Some(Msk { instance_type: instance_type?, brokers: brokers?, ..optional })
}

fn self_managed(fields: &mut Fields) -> Option<SelfManaged> {
    let servers: Option<BTreeSet<String>> = fields.required("bootstrap_servers");
    if servers.as_ref().is_some_and(BTreeSet::is_empty) {
        fields.refuse("bootstrap_servers", "there must be at least one bootstrap server");
    }
    let (brokers, vpc) = (fields.or_default("brokers"), fields.optional("vpc"));
    Some(SelfManaged { bootstrap_servers: servers?, brokers, vpc })
}

fn external(fields: &mut Fields) -> Option<External> {
    let cluster = External {
        arn: fields.optional("arn"),
        resource_name: fields.optional("resource_name"),
        bootstrap_servers: fields.or_default("bootstrap_servers"),
        vpc: fields.optional("vpc"),
    };
    check_arn(fields, cluster.arn.as_deref());
    if cluster.resource_name.as_deref().is_some_and(|name| !matches!(GoogleName::parse(name), Some((_, None)))) {
        fields.refuse("resource_name", "`resource_name` must be projects/PROJECT/locations/LOCATION/clusters/NAME");
    }
    match (&cluster.arn, &cluster.resource_name) {
        (Some(_), Some(_)) => fields.refuse("resource_name", "a cluster has an `arn` or a `resource_name`, not both"),
        (None, None) if cluster.bootstrap_servers.is_empty() => {
            let failed = ["arn", "resource_name"].into_iter().find(|name| fields.has_failed(name));
            fields.missing(
                failed.unwrap_or("bootstrap_servers"),
                "one of `arn`, `resource_name` and `bootstrap_servers` is required",
            );
            return None;
        }
        _ => {}
    }
    Some(cluster)
}

fn check_arn(fields: &mut Fields, arn: Option<&str>) {
    if arn.is_some_and(|arn| Locator::from_arn(arn).is_none()) {
        fields.refuse("arn", "`arn` must be arn:aws:kafka:REGION:ACCOUNT:cluster/NAME/ID");
    }
}

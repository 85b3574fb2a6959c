//! A Google cluster's name, network, key, labels, replicas and quotas.
//!
//! Breaking a fixed limit is an error. Going over a default quota is a warning, because Google may have raised it.

use std::collections::BTreeMap;

use super::resource::{ClusterRef, Location};
use super::review::Review;
use super::wording::describe_range;
use crate::knowledge::capacity::services::google;
use crate::model::{Google, Service, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{grouped, quoted};
use crate::vocabulary::units::Bytes;

pub fn check(review: &mut Review) {
    let mut by_project_and_region: BTreeMap<_, QuotaUsage> = BTreeMap::new();
    for cluster in review.clusters() {
        let Service::Google(service) = &cluster.resource.spec.service else { continue };
        check_name(review, cluster);
        check_location(review, cluster, service);
        check_zone_count(review, cluster, service);
        check_subnet_count(review, cluster, service);
        for subnet in service.subnets.iter().flatten() {
            check_subnet(review, cluster, service, subnet);
        }
        check_key(review, cluster, service);
        check_labels(review, cluster, service);
        check_disk_is_whole_gib(review, cluster, service);
        check_replica_count(review, cluster);
        let scope = (service.project.as_deref(), &service.location);
        by_project_and_region.entry(scope).or_default().add(cluster, service);
    }
    for ((project, region), usage) in by_project_and_region {
        match project {
            Some(project) => check_quotas(review, &format!("{project} in {region}"), &usage),
            None => check_quotas(review, &region.to_string(), &usage),
        }
    }
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= google::MAX_NAME_LENGTH
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'))
}

fn check_name(review: &mut Review, cluster: ClusterRef) {
    let Some(name) = cluster.spec.name.known() else { return };
    if !is_valid_name(name) {
        review
            .invalid(cluster, Attr::Name, message!("Google will refuse the name {}", quoted(name)))
            .help("use up to 63 lower-case letters, digits and hyphens, with a letter first and no hyphen last");
    }
}

fn check_location(review: &mut Review, cluster: ClusterRef, service: &Google) {
    let Some(location) = service.location.known() else { return };
    let is_region = is_valid_name(location) && location.ends_with(|last: char| last.is_ascii_digit());
    if !is_region {
        review
            .invalid(
                cluster,
                Attr::Location,
                message!("Google will refuse the location {}, which is not a region", quoted(location)),
            )
            .help("name a region, such as \"us-central1\"");
    }
}

fn check_zone_count(review: &mut Review, cluster: ClusterRef, service: &Google) {
    let Some(zones) = &service.zones else { return };
    if zones.len() != google::ZONES as usize {
        review.invalid(
            cluster,
            Attr::Zones,
            message!("a Google cluster has exactly {} zones, but this one lists {}", google::ZONES, zones.len()),
        );
    }
}

fn check_subnet_count(review: &mut Review, cluster: ClusterRef, service: &Google) {
    let Some(subnets) = &service.subnets else { return };
    let count = subnets.len();
    if !google::SUBNETS.contains(&count) {
        let message =
            message!("Google will refuse {count} subnets, since a cluster takes {}", describe_range(&google::SUBNETS));
        review.error(cluster, Attr::Subnets, Code::Subnet, message).magnitude(count as f64).service_limit();
    }
}

/// A subnet is written in full, and is in the cluster's region.
fn check_subnet(review: &mut Review, cluster: ClusterRef, service: &Google, subnet: &Text) {
    let Some(subnet) = subnet.known() else { return };
    let Some((region, name)) = subnet_region_and_name(subnet) else {
        let message = message!("Google will refuse the subnet {}, which is not a subnet's full name", quoted(subnet));
        review
            .error(cluster, Attr::Subnets, Code::Subnet, message)
            .help("write it as projects/PROJECT/regions/REGION/subnetworks/NAME")
            .key(subnet);
        return;
    };
    if let Some(location) = service.location.known()
        && location != region
    {
        let message = message!(
            "Google will refuse the subnet {}: it is in {}, and the cluster is in {}",
            quoted(name),
            quoted(region),
            quoted(location)
        );
        review
            .error(cluster, Attr::Subnets, Code::Subnet, message)
            .help("choose a subnet in the cluster's region")
            .key(subnet);
    }
}

fn subnet_region_and_name(subnet: &str) -> Option<(&str, &str)> {
    let parts: Vec<&str> = subnet.split('/').collect();
    let ["projects", project, "regions", region, "subnetworks", name] = parts[..] else { return None };
    if project.is_empty() || name.is_empty() {
        return None;
    }
    Some((region, name))
}

/// A key is written in full, and is in the cluster's region.
fn check_key(review: &mut Review, cluster: ClusterRef, service: &Google) {
    let Some(key) = service.kms_key.as_ref().and_then(Text::known).filter(|key| !key.is_empty()) else { return };
    let parts: Vec<&str> = key.split('/').collect();
    let ["projects", _, "locations", region, "keyRings", _, "cryptoKeys", name] = parts[..] else {
        let message = message!("Google will refuse the key {}, which is not a key's full name", quoted(key));
        review
            .invalid(cluster, Attr::KmsKey, message)
            .help("write it as projects/PROJECT/locations/REGION/keyRings/RING/cryptoKeys/NAME");
        return;
    };
    if let Some(location) = service.location.known()
        && location != region
    {
        let message = message!(
            "Google will refuse the key {}: it is in {}, and the cluster is in {}",
            quoted(name),
            quoted(region),
            quoted(location)
        );
        review.invalid(cluster, Attr::KmsKey, message).help("choose a key in the cluster's region");
    }
}

/// Letters of any script count, as long as they are not capitals.
fn is_label_letter(character: char) -> bool {
    character.is_alphabetic() && !character.is_uppercase()
}

fn is_label_text(text: &str) -> bool {
    text.chars().count() <= google::MAX_LABEL_LENGTH
        && text
            .chars()
            .all(|character| is_label_letter(character) || character.is_numeric() || "_-".contains(character))
}

fn check_labels(review: &mut Review, cluster: ClusterRef, service: &Google) {
    const CHARACTERS: &str = "use up to 63 lower-case letters, digits, hyphens and underscores";
    let labels = service.labels.entries();
    if labels.len() > google::MAX_LABELS {
        let message =
            message!("Google will refuse {} labels, since it takes at most {}", labels.len(), google::MAX_LABELS);
        review.invalid(cluster, Attr::Labels, message).service_limit();
    }
    for (key, value) in labels {
        if !is_label_text(key) || !key.starts_with(is_label_letter) {
            review
                .invalid(cluster, Attr::Labels, message!("Google will refuse {} as the key of a label", quoted(key)))
                .help(format!("{CHARACTERS}, with a letter first"));
        }
        if let Some(value) = value.known()
            && !is_label_text(value)
        {
            let message = message!("Google will refuse {} as the value of the label {}", quoted(value), quoted(key));
            review.invalid(cluster, Attr::Labels, message).help(CHARACTERS);
        }
    }
}

fn check_disk_is_whole_gib(review: &mut Review, cluster: ClusterRef, service: &Google) {
    let Some(disk) = service.disk_per_broker else { return };
    let gib = disk.whole_gib();
    if disk != Bytes::gib(gib) {
        let message =
            message!("Google takes a disk only in whole GiB, and {disk} is {} GiB", disk.in_gib().round_dp(2));
        review
            .invalid(cluster, Attr::DiskPerBroker, message)
            .suggest(Suggestion { disk_gib: Some(gib), ..Suggestion::default() });
    }
}

fn check_replica_count(review: &mut Review, cluster: ClusterRef) {
    let replicas = review.index.replicas_on(cluster.address);
    if replicas <= google::MAX_REPLICAS {
        return;
    }
    let message = message!(
        "its topics have {} replicas in all, and Google will refuse any past {}",
        grouped(replicas),
        grouped(google::MAX_REPLICAS)
    );
    review
        .report_at(cluster.into(), "", Diagnostic::error(Code::TooManyReplicas, message))
        .magnitude(replicas as f64)
        .help("move some topics to another cluster");
}

/// What the clusters of one project use in one region.
#[derive(Default)]
struct QuotaUsage<'a> {
    clusters: Vec<Location<'a>>,
    vcpu: u64,
    memory_gib: u64,
    disk_gib: u64,
}

impl<'a> QuotaUsage<'a> {
    fn add(&mut self, cluster: ClusterRef<'a>, service: &Google) {
        let disk_per_broker = cluster.fleet.disk.unwrap_or_default();
        self.clusters.push(cluster.into());
        self.vcpu += u64::from(service.vcpu);
        self.memory_gib += u64::from(service.memory.whole_gib());
        self.disk_gib += u64::from(disk_per_broker.whole_gib()) * u64::from(cluster.fleet.count());
    }
}

fn check_quotas(review: &mut Review, scope: &str, usage: &QuotaUsage) {
    let quotas = [
        ("clusters", None, usage.clusters.len() as u64, google::QUOTA_CLUSTERS),
        ("vCPU", Some(Attr::Vcpu), usage.vcpu, google::QUOTA_VCPU),
        ("GiB of memory", Some(Attr::Memory), usage.memory_gib, google::QUOTA_MEMORY_GIB),
        ("GiB of disk", Some(Attr::DiskPerBroker), usage.disk_gib, google::QUOTA_DISK_GIB),
    ];
    for (unit, setting, used, quota) in quotas {
        if used <= quota {
            continue;
        }
        let message =
            message!("{scope} will have {} {unit}, over Google's default quota of {}", grouped(used), grouped(quota));
        let warning = Diagnostic::warning(Code::Quota, message).help("ask Google to raise it, and then allow `quota`");
        if let Some(finding) = review.report_shared(&usage.clusters, scope, setting, warning) {
            finding.magnitude(used as f64);
        }
    }
}

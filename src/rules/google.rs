//! A Google cluster's name, network, replicas and quotas.

use std::collections::BTreeMap;

use super::review::{Review, Subject, span};
use crate::address::Address;
use crate::capacity::services::google;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Cluster, Google, withheld};
use crate::words::{grouped, quoted};

pub fn check(review: &mut Review) {
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for subject @ (_, cluster) in &review.estate.clusters {
        let Some(service) = cluster.spec.google() else { continue };
        check_names(review, subject.into(), &cluster.spec.name, service);
        check_subnets(review, subject.into(), service);
        check_replicas(review, subject);
        places.entry((service.project.as_deref(), service.location.as_str())).or_default().push((subject, service));
    }
    for ((project, location), clusters) in places {
        check_quotas(
            review,
            &project.map_or_else(|| location.to_owned(), |project| format!("{project} in {location}")),
            &clusters,
        );
    }
}

fn is_a_name(name: &str) -> bool {
    name.len() <= google::MAX_NAME_LENGTH
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'))
}

fn check_names(review: &mut Review, subject: Subject, name: &str, service: &Google) {
    if withheld::known(name).is_some_and(|name| !is_a_name(name)) {
        review
            .invalid(subject, "name", format!("Google doesn't take the name {}", quoted(name)))
            .help("use up to 63 of a-z, 0-9 and -, starting with a letter and not ending with -");
    }
    if withheld::known(&service.location)
        .is_some_and(|location| !is_a_name(location) || !location.ends_with(|last: char| last.is_ascii_digit()))
    {
        review
            .invalid(subject, "location", format!("{} is not a region", quoted(&service.location)))
            .help("write it as \"us-central1\"");
    }
    if service.zones.as_ref().is_some_and(|zones| zones.len() != google::ZONES as usize) {
        review.invalid(subject, "zones", format!("a Google cluster has {} different zones", google::ZONES));
    }
}

fn check_subnets(review: &mut Review, subject: Subject, service: &Google) {
    let Some(subnets) = &service.subnets else { return };
    if !google::SUBNETS.contains(&subnets.len()) {
        let message = format!("there are {} subnets, and Google takes {}", subnets.len(), span(&google::SUBNETS));
        review.error(subject, "subnets", Code::Subnet, message).excess(subnets.len() as f64).limit();
    }
    for subnet in subnets.iter().filter_map(|subnet| withheld::known(subnet)) {
        let message = match subnet.split('/').collect::<Vec<_>>()[..] {
            ["projects", project, "regions", region, "subnetworks", name]
                if !project.is_empty() && !name.is_empty() =>
            {
                if withheld::known(&service.location).is_none_or(|location| location == region) {
                    continue;
                }
                format!(
                    "the subnet {} is in {}, and the cluster in {}",
                    quoted(name),
                    quoted(region),
                    quoted(&service.location)
                )
            }
            _ => format!("{} is not written projects/PROJECT/regions/REGION/subnetworks/NAME", quoted(subnet)),
        };
        review.error(subject, "subnets", Code::Subnet, message).detail(subnet);
    }
}

fn check_replicas(review: &mut Review, subject: (&Address, &Cluster)) {
    let topics = review.index.topics_on(subject.0);
    let replicas = topics
        .iter()
        .filter_map(|(_, topic)| topic.spec.shape())
        .fold(0, |total, shape| shape.replicas().saturating_add(total));
    if replicas > google::MAX_REPLICAS {
        let message = format!(
            "its topics have {} replicas, and Google takes {}",
            grouped(replicas),
            grouped(google::MAX_REPLICAS)
        );
        review
            .error(subject, "", Code::TooManyReplicas, message)
            .excess(replicas as f64)
            .help("move some topics to another cluster");
    }
}

fn check_quotas(review: &mut Review, place: &str, clusters: &[((&Address, &Cluster), &Google)]) {
    let total = |amount: &dyn Fn(&Cluster, &Google) -> u64| {
        clusters.iter().map(|((_, cluster), service)| amount(cluster, service)).sum()
    };
    let disk = |cluster: &Cluster, _: &Google| {
        u64::from(cluster.facts.disk.unwrap_or_default().whole_gib()) * u64::from(cluster.facts.count())
    };
    let quotas: [(&str, &str, u64, u64); 4] = [
        ("clusters", "", clusters.len() as u64, google::QUOTA_CLUSTERS),
        ("vCPU", "vcpu", total(&|_, service| service.vcpu.into()), google::QUOTA_VCPU),
        ("GiB of memory", "memory", total(&|_, service| service.memory.whole_gib().into()), google::QUOTA_MEMORY_GIB),
        ("GiB of disk", "disk_per_broker", total(&disk), google::QUOTA_DISK_GIB),
    ];
    let sharers: Vec<Subject> = clusters.iter().map(|&(subject, _)| subject.into()).collect();
    for (unit, setting, used, quota) in quotas.into_iter().filter(|&(_, _, used, quota)| used > quota) {
        let message = format!("{place} has {} {unit}, over the default quota of {}", grouped(used), grouped(quota));
        let warning =
            Diagnostic::warning(Code::Quota, message).help("ask Google for more; once it is granted, allow `quota`");
        if let Some(finding) = review.report_shared(&sharers, place, setting, warning) {
            finding.excess(used as f64);
        }
    }
}

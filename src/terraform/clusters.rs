//! `google_managed_kafka_cluster`, `aws_msk_cluster` and `aws_msk_serverless_cluster`.

use std::collections::{BTreeSet, HashMap};

use super::instance::{Side, Type};
use super::subject::Subject;
use crate::capacity::services::msk::ZONES;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::withheld::{self, UNKNOWN};
use crate::model::{ClusterSpec, External, Google, GoogleName, Msk, Rebalance, Service};
use crate::units::Bytes;
use crate::words::quoted;

const NODES: &str = "broker_node_group_info";

/// The VPC of each subnet that Terraform knows.
pub type Vpcs<'a> = HashMap<&'a str, &'a str>;

/// `earlier` gives the size where Terraform withholds it. With no size at all, the cluster counts as external.
pub fn cluster(
    subject: &mut Subject,
    earlier: Option<&ClusterSpec>,
    vpcs: &Vpcs,
    findings: &mut Vec<Diagnostic>,
) -> ClusterSpec {
    let values = subject.values;
    let mut report = |finding: Diagnostic, subject: &Subject| {
        findings.extend((subject.side == Side::After).then(|| finding.about(&subject.instance.address)))
    };
    if subject.instance.kind == Type::GoogleCluster {
        let name = GoogleName {
            project: values.known("project").map(str::to_owned),
            location: values.name("location"),
            name: values.name("cluster_id"),
        };
        let Some(service) = google(subject, &name, earlier.and_then(ClusterSpec::google)) else {
            return ClusterSpec::external(&crate::model::Locator::Google(name));
        };
        let rebalance = google_rebalance(subject).unwrap_or_else(|error| {
            report(error, subject);
            Rebalance::None
        });
        return ClusterSpec { rebalance, ..ClusterSpec::new(name.name, Service::Google(service)) };
    }
    let (name, arn) = (values.name("cluster_name"), values.known("arn").map(str::to_owned));
    let brokers =
        subject.count("number_of_broker_nodes", "number_of_broker_nodes").or_else(|| Some(earlier?.msk()?.brokers));
    let Some(brokers) = brokers.filter(|_| subject.instance.kind == Type::MskCluster) else {
        return ClusterSpec::new(name, Service::External(External { arn, ..External::default() }));
    };
    let (subnets, doubt) = msk_subnets(subject, brokers);
    doubt.into_iter().for_each(|doubt| report(doubt, subject));
    let service = Msk {
        arn,
        brokers,
        vpc: subnets.iter().flatten().find_map(|subnet| Some((*vpcs.get(subnet.as_str())?).to_owned())),
        subnets,
        ..msk(subject)
    };
    // Terraform never reassigns partitions, so only Express moves any.
    let rebalances = service.is_express() && values.known("rebalancing.status") != Some("PAUSED");
    ClusterSpec {
        rebalance: if rebalances { Rebalance::Auto } else { Rebalance::None },
        ..ClusterSpec::new(name, Service::Msk(service))
    }
}

/// Stand-ins are numbered, so that a set keeps as many as there were.
fn set(texts: Vec<String>) -> Option<BTreeSet<String>> {
    let numbered = |(text, number): (String, u32)| {
        if withheld::known(&text).is_some() { text } else { format!("{text} {number}") }
    };
    (!texts.is_empty()).then(|| texts.into_iter().zip(1..).map(numbered).collect())
}

fn google(subject: &mut Subject, name: &GoogleName, earlier: Option<&Google>) -> Option<Google> {
    let values = subject.values;
    let memory = values.integer("capacity_config.memory_bytes").and_then(|bytes| Bytes::new(bytes.try_into().ok()?));
    let size = values.count("capacity_config.vcpu_count").zip(memory);
    if size.is_none() {
        let stand_in = ["capacity_config.vcpu_count", "capacity_config.memory_bytes"]
            .into_iter()
            .find_map(|path| values.stand_in(path));
        subject.origin.withheld.push(("capacity_config", stand_in.unwrap_or(UNKNOWN)));
    }
    let (vcpu, memory) = size.or(earlier.map(|earlier| (earlier.vcpu, earlier.memory)))?;
    let disk = subject.positive("disk_size_gib", "broker_capacity_config.disk_size_gib").map(Bytes::gib);
    subject.origin.record("memory", None, None);
    Some(Google {
        project: name.project.clone(),
        location: name.location.clone(),
        vcpu,
        memory,
        disk_per_broker: if subject.origin.withholds("disk_size_gib") {
            earlier.and_then(|earlier| earlier.disk_per_broker)
        } else {
            disk
        },
        allow_broker_downscale: values.at("update_options.allow_broker_downscale_on_cluster_upscale") == true,
        zones: None,
        subnets: set(values.texts("gcp_config.access_config.network_configs", "subnet")),
        kms_key: values.text("gcp_config.kms_key"),
        labels: values.map("labels"),
    })
}

fn google_rebalance(subject: &mut Subject) -> Result<Rebalance, Diagnostic> {
    const PATH: &str = "rebalance_config.mode";
    if subject.withholds("rebalance", PATH) {
        return Ok(Rebalance::Auto);
    }
    subject.values.known(PATH).map_or(Ok(Rebalance::None), |mode| {
        let error =
            Diagnostic::error(Code::InvalidValue, format!("Google doesn't take the rebalance mode {}", quoted(mode)));
        Rebalance::from_google(mode).ok_or(error.help("write \"AUTO_REBALANCE_ON_SCALE_UP\" or \"NO_REBALANCE\""))
    })
}

fn msk(subject: &mut Subject) -> Msk {
    let (values, groups) = (subject.values, format!("{NODES}.security_groups"));
    Msk {
        region: values.known("region").map(str::to_owned),
        instance_type: values.name(&format!("{NODES}.instance_type")),
        disk_per_broker: subject
            .positive("volume_size", &format!("{NODES}.storage_info.ebs_storage_info.volume_size"))
            .map(Bytes::gib),
        kafka_version: values.text("kafka_version"),
        security_groups: set(values.texts(&groups, "")),
        ..Msk::default()
    }
}

/// There is one subnet to a zone, so their number matters even while their ids are unknown. Where that number is only
/// a guess from references, the brokers get the benefit of the doubt, and a warning.
fn msk_subnets(subject: &mut Subject, brokers: u32) -> (Option<BTreeSet<String>>, Option<Diagnostic>) {
    let path = format!("{NODES}.client_subnets");
    let Some(stand_in) = subject.values.stand_in(&path) else { return (set(subject.values.texts(&path, "")), None) };
    let found = subject.follow(&path);
    let subnets = found
        .targets
        .iter()
        .copied()
        .flatten()
        .filter(|target| target.kind == Type::Subnet && target.values(subject.side).is_some());
    let referred = Some(subnets.count() as u32).filter(|count| ZONES.contains(count));
    let zones = referred
        .into_iter()
        .chain(ZONES.rev())
        .find(|&zones| brokers.is_multiple_of(zones))
        .or(referred)
        .unwrap_or(*ZONES.end());
    if referred != Some(zones) {
        subject.origin.withheld.push(("client_subnets", stand_in));
    }
    let doubt = referred.filter(|&referred| referred != zones).map(|referred| {
        let message = format!("{brokers} brokers can't be shared equally among the {referred} subnets that it refers to, if it uses them all");
        Diagnostic::warning(Code::BrokersPerZone, message).help(format!("{} brokers can", brokers.next_multiple_of(referred)))
    });
    (set(vec![stand_in.to_owned(); zones as usize]), doubt)
}

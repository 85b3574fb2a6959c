//! How the script finds a cluster: its ARN, its resource name, or its servers.

use super::aws::{self, literal};
use super::writer::{Lines, Writer, when};
use crate::engine::steps::{Life, Target};
use crate::model::{Locator, Msk, Service};
use crate::output::export::shell::{Command, Word};

/// Sets `$cluster`. Empty for a cluster that isn't on Google.
pub fn select_google(writer: &mut Writer, target: Target) -> Lines {
    let mut lines = Lines::default();
    if let Locator::Google(name) = target.cluster.spec.locator() {
        writer.require("need_tool gcloud");
        lines.add(
            Command::new("use_google_cluster").arg(name.project.unwrap_or_default()).arg(name.location).arg(name.name),
        );
    }
    lines
}

/// Sets `$region` and `$arn`. For a cluster that goes, `$arn` is never that of its successor.
pub fn select_msk(writer: &mut Writer, target: Target) -> Lines {
    let spec = &target.cluster.spec;
    let mut lines = Lines::default();
    lines.add(aws::select_region(writer, target.aws_region().as_deref()));
    if let Some(arn) = spec.service.arn() {
        lines.add(format!("arn={}", Word::from(arn).as_code()));
        return lines;
    }
    let mut condition = format!("ClusterName=={}", literal(&spec.name));
    if let Life::Ends { namesake: Some(successor) } = target.life
        && let Service::Msk(new) = &successor.spec.service
    {
        condition += &format!(" && !({})", fixed_settings_are(new));
    }
    lines.add(Command::new("find_msk_cluster").arg(&spec.name).arg(condition));
    lines
}

/// A JMESPath condition on a described cluster, for the settings whose change takes a new cluster.
fn fixed_settings_are(msk: &Msk) -> String {
    let mut conditions = vec!["ClusterType=='PROVISIONED'".to_owned()];
    for (field, ids) in [("ClientSubnets", &msk.subnets), ("SecurityGroups", &msk.security_groups)] {
        if let Some(ids) = ids {
            conditions.push(aws::has_exactly(&format!("Provisioned.BrokerNodeGroupInfo.{field}"), ids));
        }
    }
    if let Some(version) = &msk.kafka_version {
        conditions.push(format!("Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion=={}", literal(version)));
    }
    conditions.join(" && ")
}

/// Defines the function that sets `$servers` for Kafka's tools, and gives its name. It looks them up only once.
pub fn connect(writer: &mut Writer, target: Target) -> String {
    // A cluster that is replaced shares its address with its successor, but not its servers.
    let is_replaced = matches!(target.life, Life::Ends { .. }) && target.has_successor;
    let name = format!("{}{}", if is_replaced { "_OLD_" } else { "" }, writer.name_of(target.address));
    let function = format!("connect_to_{name}");
    if writer.has_function(&function) {
        return function;
    }
    let variable = format!("BOOTSTRAP_{name}");
    let mut look_up = Lines::default();
    match (target.cluster.known_servers(), target.cluster.spec.locator()) {
        (Some(servers), _) => look_up.add(format!("{variable}={}", Word::from(servers).as_code())),
        (None, Locator::Google(_)) => {
            look_up.add(select_google(writer, target));
            look_up.add(format!("need_google_cluster\nlook_up_google_host\n{variable}=$host:9092"));
        }
        (None, Locator::Msk { .. }) => {
            look_up.add(select_msk(writer, target));
            look_up.add(Command::new("need_msk_cluster").arg(target.address));
            look_up.add(format!("look_up_msk_servers\n{variable}=$answer"));
        }
        (None, Locator::Servers(_)) => {
            look_up
                .add(Command::new("need").arg(&variable).arg(format!("the bootstrap servers of {}", target.address)));
        }
    }
    let mut body = Lines::default();
    body.add(when(format!("[[ -z ${{{variable}:-}} ]]"), &look_up));
    body.add(format!("servers=${variable}"));
    writer.define(&function, body);
    function
}

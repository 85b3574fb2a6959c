//! Why a plan may get no script.

use foldhash::HashSet;

use super::{google, lambda, msk};
use crate::engine::plan::Planned;
use crate::engine::steps::{Lack, ManualWork, Operation, Step};
use crate::model::Service;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{joined, quoted};

pub fn obstacles(planned: &Planned, steps: &[Step]) -> Vec<Diagnostic> {
    // Its commands would name the resource that it has just deleted.
    let deletes = steps.iter().any(Step::deletes);
    let stale_ids = planned.plan.diagnostics.iter().filter(|finding| finding.code == Code::StaleId && deletes);
    let mut obstacles: Vec<Diagnostic> =
        stale_ids.map(|stale| Diagnostic { severity: Severity::Error, allowed: false, ..stale.clone() }).collect();
    if let Some(step) = steps.iter().find(|step| step.lacks_a_value) {
        let message = "one of its values is secret or not known yet, so no script can carry the plan out";
        let error = Diagnostic::error(Code::InvalidInput, message).about(step.address);
        obstacles.push(error.help("let Terraform or CloudFormation make the change"));
    }
    obstacles.extend(steps.iter().filter_map(settings_that_would_be_lost));
    obstacles.extend(steps.iter().filter_map(upgrade_to_express));
    obstacles.extend(steps.iter().filter_map(config_that_would_be_misread));
    let mut named = HashSet::default();
    obstacles.extend(steps.iter().filter_map(unidentified).filter(|error| named.insert(error.address.clone())));
    obstacles
}

/// `kafka-configs.sh` splits its list at commas outside brackets, and drops every bracket.
fn config_that_would_be_misread(step: &Step) -> Option<Diagnostic> {
    let Operation::SetConfigs { edit, changes, .. } = &step.operation else { return None };
    let is_misread = |key: &str, value: &str| key.contains([',', '=', '[', ']']) || value.contains(['[', ']']);
    let (key, _) = changes.set.iter().find(|(key, value)| is_misread(key, value) && !edit.on.is_on_google())?;
    let message = format!("kafka-configs.sh would misread the punctuation in the config {}", quoted(key));
    let help = "set that config yourself with --add-config-file, then `brokerplan refresh`, and export again";
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(step.address).help(help))
}

fn upgrade_to_express(step: &Step) -> Option<Diagnostic> {
    if !matches!(step.operation, Operation::Manual(ManualWork::UpgradeToExpress)) {
        return None;
    }
    let message = "going from Standard to Express brokers is a staged upgrade in place, which no script carries out";
    let help = "run that upgrade in MSK yourself, then `brokerplan refresh`, and export the rest of the plan again";
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(step.address).help(help))
}

fn settings_that_would_be_lost(step: &Step) -> Option<Diagnostic> {
    let lost = match &step.operation {
        Operation::CreateCluster { target, replaces: Some(old) } => {
            let Some(settings) = &old.imported.other_settings else { return msk::never_described(step.address, old) };
            match &target.cluster.spec.service {
                _ if old.spec.kind() != target.cluster.spec.kind() => settings.keys().collect(),
                Service::Msk(new) => msk::unkeepable(settings, old, new),
                Service::Google(_) => google::unkeepable(settings),
                Service::SelfManaged(_) | Service::External(_) => Vec::new(),
            }
        }
        Operation::CreateEsm { esm, .. } => lambda::unkeepable(&esm.other_settings),
        _ => Vec::new(),
    };
    if lost.is_empty() {
        return None;
    }
    let message = format!("its replacement would lose these imported settings: {}", joined(lost, ", "));
    let help = "make the new resource yourself and import it; or remove those settings, and import again";
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(step.address).help(help))
}

fn unidentified(step: &Step) -> Option<Diagnostic> {
    let (address, what_is_lacked, what_to_add) = match step.lack()? {
        Lack::Project { cluster } => (cluster, "project, so gcloud's default", message!("{}", Attr::Project)),
        Lack::Region { cluster } => {
            (cluster, "region, so the default of aws", message!("{} or {}", Attr::Region, Attr::Arn))
        }
        Lack::Arn => {
            let problem = "it is recorded with no ARN, and nothing else tells it from its successor";
            let help = "run `brokerplan refresh`, and plan again";
            return Some(Diagnostic::error(Code::UnsupportedChange, problem).about(step.address).help(help));
        }
        Lack::MappingsRegion => {
            let what_to_add = message!("{}, or the function's ARN as {},", Attr::Uuid, Attr::Function);
            (step.address, "region, so the default of aws", what_to_add)
        }
    };
    let problem = format!("it is recorded with no {what_is_lacked} would decide what the script destroys");
    let help = message!(
        "import it; or add {} to its block as it was before this change, run `brokerplan apply`, and then make the change",
        what_to_add
    );
    Some(Diagnostic::error(Code::UnsupportedChange, problem).about(address).help(help))
}

//! What there is to ask about each recorded cluster and region.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::query::{self, OnGoogle, OnMsk, Query, Question, When};
use crate::input::import::{AccountRegion, Selection};
use crate::model::{Arn, Cluster, Estate, Index, Locator, Manager, Service};
use crate::output::export::variables::VariableNames;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::phrases::joined;

/// `aws kafka list-topics` refuses a cluster that is older.
const FIRST_WITH_TOPIC_API: [u32; 2] = [3, 6];
const LONGEST_LABEL: usize = 80;

pub struct Surveys {
    /// Asks whose credentials `aws` has. It comes first, and is absent if nothing is on AWS.
    pub caller: Option<Survey>,
    /// Clusters, then regions, since a mapping is matched through its cluster.
    pub list: Vec<Survey>,
    pub only: Selection,
    /// About the clusters that can't be asked for.
    pub notes: Vec<Diagnostic>,
}

pub struct Survey {
    pub target: Target,
    /// How the names of its files start.
    key: String,
    /// The AWS accounts that it is recorded in. With credentials for another, it is passed over.
    pub accounts: BTreeSet<String>,
    pub servers: Option<Servers>,
    /// A stage needs the answers of those before it, and none follows once the cluster is not found.
    pub stages: Vec<Vec<Query>>,
}

pub enum Target {
    Caller,
    Cluster {
        address: Address,
        /// False if no project or ARN is recorded, so that it is looked for by name wherever the tools look by default.
        is_certain: bool,
        /// False for someone else's cluster that holds no recorded topic.
        has_layouts: bool,
    },
    /// `None` for the default region of `aws`.
    Region(Option<String>),
}

/// Where Kafka's tools connect: the variable wins, then what is recorded, then the answer to [`Question::Servers`].
pub struct Servers {
    pub variable: String,
    pub recorded: Option<String>,
}

impl Surveys {
    pub fn of(estate: &Estate, only: Selection) -> Self {
        let names = VariableNames::new(estate.clusters.keys());
        let index = Index::new(estate);
        let mut surveys = Self { caller: None, list: Vec::new(), only, notes: Vec::new() };
        for (address, cluster) in &estate.clusters {
            let topics = index.topics_on(address);
            if !surveys.only.has(address) && !topics.iter().any(|(topic, _)| surveys.only.has(topic)) {
                continue;
            }
            if can_be_named(&cluster.spec.locator()) {
                surveys.list.push(of_cluster(address, cluster, !topics.is_empty(), &names));
            } else {
                let message = "it was not refreshed, since the state has no name for it that its cloud would know";
                surveys.notes.push(Diagnostic::note(Code::ImportNote, message).about(address));
            }
        }
        let regions = regions(estate, &surveys.only);
        let some_region = regions.keys().flatten().next().cloned().or_else(|| region_of_some_cluster(estate));
        surveys.list.extend(regions.into_iter().map(|(region, accounts)| of_region(region, accounts)));
        if surveys.list.iter().any(Survey::uses_aws) {
            let stages = vec![vec![query::account(some_region.as_deref())]];
            surveys.caller = Some(Survey::new(Target::Caller, "aws".to_owned(), stages));
        }
        surveys
    }

    /// Refuses an `--only` that names nothing, which would pass for a state without drift.
    pub fn check_selection(estate: &Estate, only: &Selection) -> Result<(), Diagnostic> {
        for chosen in &only.0 {
            if !estate.addresses().any(|address| chosen.covers(address)) {
                let error =
                    Diagnostic::error(Code::InvalidInput, format!("--only names {chosen}, which is not recorded"));
                let hint = did_you_mean(chosen.as_str(), estate.addresses().map(Address::as_str));
                return Err(error.help(hint.unwrap_or_else(|| "`brokerplan show` lists what is".to_owned())));
            }
        }
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &Survey> {
        self.caller.iter().chain(&self.list)
    }

    pub fn accounts(&self) -> BTreeSet<&String> {
        self.list.iter().flat_map(|survey| &survey.accounts).collect()
    }
}

impl Survey {
    fn new(target: Target, key: String, mut stages: Vec<Vec<Query>>) -> Self {
        stages.retain(|stage| !stage.is_empty());
        Self { target, key, accounts: BTreeSet::new(), servers: None, stages }
    }

    pub fn queries(&self) -> impl Iterator<Item = &Query> {
        self.stages.iter().flatten()
    }

    /// Names an answer, whether or not it is ever saved.
    pub fn file(&self, question: Question) -> String {
        format!("{}.{question}.txt", self.key)
    }

    pub fn is_in_account(&self, account: Option<&str>) -> bool {
        self.accounts.is_empty() || account.is_some_and(|account| self.accounts.contains(account))
    }

    fn uses_aws(&self) -> bool {
        self.queries().any(|query| query.tool == query::Tool::Aws)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Caller => f.write_str("the AWS credentials"),
            Self::Cluster { address, .. } => write!(f, "{address}"),
            Self::Region(Some(region)) => write!(f, "the ESMs in {region}"),
            Self::Region(None) => f.write_str("the ESMs in the default region"),
        }
    }
}

fn can_be_named(locator: &Locator) -> bool {
    match locator {
        // No cluster's name starts with a dash, and gcloud would take such a name for a flag.
        Locator::Google(it) => it.location.is_known() && it.name.known().is_some_and(|name| !name.starts_with('-')),
        Locator::Msk { name, arn, .. } => name.is_known() || arn.is_some(),
        Locator::Servers(_) => true,
    }
}

fn of_cluster(address: &Address, cluster: &Cluster, has_topics: bool, names: &VariableNames) -> Survey {
    let locator = cluster.spec.locator();
    let service = &cluster.spec.service;
    let is_external = matches!(service, Service::External(_));
    // A cluster that only someone else's mapping points at is likely to be out of reach.
    let is_of_interest = !is_external || has_topics || cluster.manager != Manager::Nobody;
    let recorded = if is_of_interest { cluster.known_servers() } else { None };
    let servers = Servers {
        variable: format!("BOOTSTRAP_{}", names.of(address)),
        recorded: recorded.filter(|servers| !servers.is_empty()),
    };

    let is_in_cloud = service.kind().is_made_by_service() || (is_external && has_topics);
    let mut stages = if is_in_cloud { cloud_stages(cluster, &locator, &servers) } else { Vec::new() };
    stages.push(kafka_stage(cluster));
    let is_certain = match &locator {
        Locator::Google(name) => name.project.is_some(),
        Locator::Msk { arn, .. } => arn.is_some(),
        Locator::Servers(_) => true,
    };
    let target = Target::Cluster { address: address.clone(), is_certain, has_layouts: !is_external || has_topics };
    let mut survey = Survey::new(target, key(address.as_str(), &identity(&locator)), stages);
    if is_in_cloud {
        survey.accounts.extend(service.arn().and_then(Arn::parse).map(|arn| arn.account.to_owned()));
    }
    survey.servers = Some(servers);
    survey
}

/// An external cluster is not described, since that would record it as ours.
fn cloud_stages(cluster: &Cluster, locator: &Locator, servers: &Servers) -> Vec<Vec<Query>> {
    let is_ours = cluster.spec.kind().is_ours();
    let mut finding = Vec::new();
    let mut describing = Vec::new();
    let mut listing = Vec::new();
    match locator {
        Locator::Google(name) => {
            let google = OnGoogle(name);
            if is_ours {
                describing.push(google.description());
            }
            listing.push(google.topics());
            if servers.recorded.is_none() {
                listing.push(google.servers());
            }
        }
        Locator::Msk { name, region, arn } => {
            let msk = OnMsk { region: region.as_deref(), arn: arn.as_deref() };
            if arn.is_none() {
                finding.push(msk.find_arn(&name.to_string()));
            }
            if is_ours {
                describing.push(msk.description());
                listing.push(msk.nodes());
            }
            let is_old = cluster.spec.service.kafka_version().is_some_and(|it| it.is_before(&FIRST_WITH_TOPIC_API));
            if is_ours && !is_old {
                listing.push(msk.topics());
            }
            listing.push(msk.servers());
        }
        Locator::Servers(_) => {}
    }
    vec![finding, describing, listing]
}

fn kafka_stage(cluster: &Cluster) -> Vec<Query> {
    let queries = match cluster.spec.service {
        // Nothing else can read it, so missing tools are a failure here.
        Service::SelfManaged(_) => {
            let mut queries = vec![query::layouts(), query::configs(), query::sizes()];
            if !cluster.fleet.is_empty() {
                queries.push(query::brokers());
            }
            return queries;
        }
        Service::Google(_) => vec![query::layouts(), query::sizes()],
        Service::Msk(_) => vec![query::layouts(), query::configs(), query::sizes()],
        Service::External(_) => vec![query::layouts(), query::configs()],
    };
    queries.into_iter().map(|query| query.when(When::WithKafka)).collect()
}

/// The accounts that are recorded in each region. That of an MSK cluster counts, since others may start to read it.
fn regions(estate: &Estate, only: &Selection) -> BTreeMap<Option<String>, BTreeSet<String>> {
    let chosen = estate.esms.iter().filter(|(address, _)| only.has(address));
    let mut places: Vec<AccountRegion> = chosen.map(|(_, esm)| AccountRegion::of_mapping(&esm.spec, estate)).collect();
    if only.0.is_empty() {
        let ours = estate.clusters.values().filter(|cluster| cluster.spec.kind().is_ours());
        places.extend(ours.filter_map(|cluster| Arn::parse(cluster.spec.service.arn()?)).map(AccountRegion::of_arn));
    }
    let mut regions = BTreeMap::<_, BTreeSet<String>>::new();
    for AccountRegion { region, account } in places {
        regions.entry(region).or_default().extend(account);
    }
    regions
}

fn region_of_some_cluster(estate: &Estate) -> Option<String> {
    estate.clusters.values().find_map(|cluster| cluster.spec.service.aws_region()).map(str::to_owned)
}

fn of_region(region: Option<String>, accounts: BTreeSet<String>) -> Survey {
    let name = region.as_deref().unwrap_or("default-region");
    let key = key(name, name);
    let stages = vec![vec![query::mappings(region.as_deref())]];
    Survey { accounts, ..Survey::new(Target::Region(region), key, stages) }
}

fn identity(locator: &Locator) -> String {
    match locator {
        Locator::Google(name) => name.to_string(),
        Locator::Msk { arn: Some(arn), .. } => arn.clone(),
        Locator::Msk { name, region, arn: None } => format!("{name} {}", region.as_deref().unwrap_or_default()),
        Locator::Servers(servers) => joined(servers, ","),
    }
}

/// The digest keeps a saved answer from being taken for that of another cluster, which has the address by now.
fn key(label: &str, identity: &str) -> String {
    let safe = |it: char| if it.is_ascii_alphanumeric() || "._".contains(it) { it } else { '-' };
    let readable: String = label.chars().take(LONGEST_LABEL).map(safe).collect();
    format!("{readable}-{}", fingerprint(&format!("{label}\n{identity}")))
}

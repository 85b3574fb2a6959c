//! The settings of a mapping that reads Kafka. Each combination that Lambda refuses is an error.

use std::collections::BTreeSet;

use super::esm_settings::report_incompatible;
use super::resource::EsmRef;
use super::review::Review;
use super::topics::check_topic_name;
use crate::knowledge::capacity::services::lambda;
use crate::model::{Cluster, ConsumptionMode, KafkaSource, Service, SourceAccess, StartingPosition};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, did_you_mean};
use crate::vocabulary::message::{Message, Part, assignment, message};
use crate::vocabulary::phrases::{joined, listed, quoted};

pub fn check(review: &mut Review) {
    for esm in review.esms() {
        let Some(source) = esm.spec.kafka() else { continue };
        check_source_topic_name(review, esm, source);
        check_bootstrap_servers(review, esm);
        check_function_timeout(review, esm);
        check_access_types(review, esm);
        check_cluster_takes_scram(review, esm);
        check_no_sqs_settings(review, esm);
        check_queue_mode(review, esm);
        check_starting_timestamp(review, esm);
        check_failure_loop(review, esm, source);
        check_needs_provisioned_mode(review, esm);
        check_window_is_not_unset(review, esm);
    }
}

/// A declared topic's name is checked at its own block.
fn check_source_topic_name(review: &mut Review, esm: EsmRef, source: &KafkaSource) {
    if review.index.topic_of(&esm.spec).is_none()
        && let Some(name) = source.topic.known()
    {
        check_topic_name(review, esm.into(), Attr::Topic, name);
    }
}

/// The servers that Lambda is given. Under another tool they are the mapping's own, and are checked as they are read.
fn bootstrap_servers<'a>(review: &Review<'a>, esm: EsmRef<'a>) -> Option<&'a BTreeSet<String>> {
    if esm.manager.deploys_by_itself() {
        return None;
    }
    let service = &review.index.cluster_of(&esm.spec)?.spec.service;
    match service {
        _ if service.host().is_read_by_arn() || review.is_observed(esm.address) => None,
        Service::SelfManaged(own) => Some(&own.bootstrap_servers),
        Service::External(external) => Some(&external.bootstrap_servers),
        Service::Google(_) | Service::Msk(_) => None,
    }
}

fn check_bootstrap_servers<'a>(review: &mut Review<'a>, esm: EsmRef<'a>) {
    let Some(servers) = bootstrap_servers(review, esm) else { return };
    for (message, help) in lambda::faults_of_servers(&servers.iter().map(String::as_str).collect::<Vec<_>>()) {
        review.invalid(esm, Attr::Cluster, message).help(help).service_limit();
    }
}

/// AWS gives the limit, but doesn't say that it refuses more.
fn check_function_timeout(review: &mut Review, esm: EsmRef) {
    let most = lambda::MAX_TIMEOUT_ON_KAFKA;
    let Some(timeout) = esm.spec.function_timeout.filter(|timeout| *timeout > most) else { return };
    let message = message!("the function may run for {}, and Lambda supports at most {} with Kafka", timeout, most);
    review
        .warning(esm, Attr::FunctionTimeout, Code::InvalidValue, message)
        .magnitude(timeout.in_seconds())
        .help(message!("lower the function's timeout to {}", most));
}

/// AWS adds types from time to time, so this can be allowed.
fn check_access_types(review: &mut Review, esm: EsmRef) {
    let of_registry = esm.spec.schema_registry.iter().flat_map(|registry| registry.access.iter().flatten());
    let of_source = esm.spec.source_access.iter().map(|access| (Attr::SourceAccess, access));
    for (setting, access) in of_source.chain(of_registry.map(|access| (Attr::SchemaRegistry, access))) {
        if let Some(kind) = access.kind.known()
            && !lambda::SOURCE_ACCESS_TYPES.contains(&kind)
        {
            let help = did_you_mean(kind, lambda::SOURCE_ACCESS_TYPES)
                .unwrap_or_else(|| format!("use {}", listed(lambda::SOURCE_ACCESS_TYPES, "or")));
            let message = message!("Lambda will refuse {}, which is not one of its types of access", quoted(kind));
            review.invalid(esm, setting, message).help(help).service_limit();
        }
    }
}

/// A mapping that has a SCRAM secret signs in with it, whatever else the cluster offers.
fn check_cluster_takes_scram(review: &mut Review, esm: EsmRef) {
    let is_scram = |access: &SourceAccess| access.kind.known().is_some_and(|kind| kind.starts_with("SASL_SCRAM_"));
    let Some(cluster) = review.index.cluster_of(&esm.spec) else { return };
    if !esm.spec.source_access.iter().any(is_scram) || takes_scram(cluster) != Some(false) {
        return;
    }
    let message = message!("the mapping signs in with SCRAM, and the cluster {} has that off", cluster.spec.name);
    let finding = review.invalid(esm, Attr::SourceAccess, message).service_limit();
    finding.help("remove the secret, so that the mapping signs in with IAM");
    if !cluster.spec.service.is_serverless() {
        finding.help("turn SASL/SCRAM on for the cluster");
    }
}

/// `None` if neither Terraform nor an imported description of MSK's says.
fn takes_scram(cluster: &Cluster) -> Option<bool> {
    if cluster.spec.service.is_serverless() {
        return Some(false);
    }
    let imported = || cluster.imported.other_settings.as_ref()?.get("ClientAuthentication");
    cluster.origin.provider.takes_scram.or_else(|| Some(imported()?["Sasl"]["Scram"]["Enabled"] == true))
}

fn check_no_sqs_settings(review: &mut Review, esm: EsmRef) {
    if esm.spec.maximum_concurrency.is_some() {
        report_incompatible(review, esm, Attr::MaximumConcurrency, "on a mapping that reads Kafka");
    }
    let of_queues =
        [(Attr::VisibilityTimeout, esm.spec.visibility_timeout), (Attr::MessageRetention, esm.spec.message_retention)];
    for (setting, _) in of_queues.into_iter().filter(|(_, value)| value.is_some()) {
        let message = message!("only an SQS queue has a {}, and this mapping reads Kafka", setting);
        review.invalid(esm, setting, message).help("remove it");
    }
}

fn check_queue_mode(review: &mut Review, esm: EsmRef) {
    const QUEUE_MODE: &str = "in queue mode";
    if esm.spec.consumption_mode != ConsumptionMode::Queue {
        return;
    }
    if esm.spec.starting_position.is_some() {
        report_incompatible(review, esm, Attr::StartingPosition, QUEUE_MODE);
    }
    if esm.spec.batching_window.is_some() {
        report_incompatible(review, esm, Attr::BatchingWindow, QUEUE_MODE);
    }
    if review.index.cluster_of(&esm.spec).is_some_and(|cluster| cluster.spec.service.host().is_read_by_arn()) {
        review
            .invalid(
                esm,
                Attr::ConsumptionMode,
                "Lambda has queue mode only for self-managed sources, and will refuse it on MSK",
            )
            .help(message!("remove {}, and set {}", Attr::ConsumptionMode, Attr::StartingPosition));
    }
}

fn check_starting_timestamp(review: &mut Review, esm: EsmRef) {
    let starts_at_timestamp = esm.spec.starting_position == Some(StartingPosition::AtTimestamp);
    let has_timestamp = esm.spec.starting_timestamp.is_some();
    if starts_at_timestamp && !has_timestamp && !esm.origin.withholds(Attr::StartingTimestamp) {
        review
            .invalid(esm, Attr::StartingPosition, "the mapping starts at AT_TIMESTAMP, but no time is given")
            .help(message!("set {}", Attr::StartingTimestamp));
    }
    if has_timestamp && !starts_at_timestamp {
        review
            .invalid(
                esm,
                Attr::StartingTimestamp,
                message!("Lambda takes {} only for a mapping that starts at AT_TIMESTAMP", Attr::StartingTimestamp),
            )
            .help(message!("remove it, or set {}", assignment(Attr::StartingPosition, "AT_TIMESTAMP")));
    }
}

fn check_failure_loop(review: &mut Review, esm: EsmRef, source: &KafkaSource) {
    if source.topic.is_known() && esm.spec.failure_topic() == source.topic.known() {
        let message = "Lambda will refuse to send failed records back to the topic that they came from";
        review.error(esm, Attr::OnFailure, Code::FailureLoop, message).help("send them to another topic");
    }
}

fn check_needs_provisioned_mode(review: &mut Review, esm: EsmRef) {
    let spec = &esm.spec;
    if spec.provisioned.is_some() {
        return;
    }
    let in_use = spec.provisioned_only_settings();
    let Some(&first) = in_use.first() else { return };
    let describe = |&setting: &Attr| match setting {
        Attr::OnFailure => message!("a kafka:// topic in {}", setting),
        _ => message!("{}", setting),
    };
    let message = message!(
        "Lambda accepts {} on Kafka only in provisioned mode",
        Message::list(in_use.iter().map(describe), ", ", " and ")
    );
    review
        .error(esm, first, Code::NeedsProvisioned, message)
        .key(joined(in_use.iter().map(|it| it.name()), ", "))
        .help(message!("add a {} block", Part::EmptyBlock(Attr::Provisioned)));
}

/// Another tool's 0 reads as no window, and is what Lambda will set anyway.
fn check_window_is_not_unset(review: &mut Review, esm: EsmRef) {
    const SETTING: Attr = Attr::BatchingWindow;
    let Some(earlier) = review.earlier_esm(esm.address) else { return };
    let is_unset = earlier.spec.batching_window.is_some() && esm.spec.batching_window.is_none();
    let asks_for_zero = esm.manager.deploys_by_itself() && esm.origin.wrote(SETTING);
    if is_unset && !asks_for_zero && !esm.origin.withholds(SETTING) {
        let message = "the batching window will become 0, since an update can't bring back Lambda's default of 500 ms";
        review
            .warning(esm, SETTING, Code::UnsupportedChange, message)
            .help("set the window that you want, or replace the mapping to get the default");
    }
}

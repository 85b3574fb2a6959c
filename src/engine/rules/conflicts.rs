//! Two resources that can't both exist.
//!
//! The finding is on the later of the two, and shows both. Values that aren't known conflict only if they are one symbol.

use foldhash::HashMap;

use super::finding::Finding;
use super::resource::{ClusterRef, EsmRef, Location};
use super::review::Review;
use crate::model::{Arn, Service, Source, Text, may_agree};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::quoted;

pub fn check(review: &mut Review) {
    check_cluster_names(review);
    check_topic_names(review);
    check_duplicate_mappings(review);
    check_consumer_groups(review);
}

fn name_conflict(message: Message) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, message).help("give one of them another name")
}

fn check_cluster_names(review: &mut Review) {
    let mut by_name: HashMap<_, Vec<ClusterRef>> = HashMap::default();
    for cluster in review.clusters() {
        let spec = &cluster.resource.spec;
        let Some(name) = spec.name.known().filter(|_| spec.kind().is_made_by_service()) else { continue };
        let namesakes = by_name.entry((spec.kind(), name)).or_default();
        let place = Place::of(&spec.service);
        // Two roots or stacks may be for two accounts.
        let has_one_owner =
            |other: &ClusterRef| place.owner.is_some() || !cluster.manager.is_sibling_of(&other.manager);
        if let Some(&other) =
            namesakes.iter().rfind(|other| Place::of(&other.spec.service) == place && has_one_owner(other))
        {
            let message = message!("the name {} is already taken in this place by", quoted(name));
            report_conflict(review, cluster, other, Attr::Name, name_conflict(message));
        } else if let Some(&other) = namesakes.iter().rfind(|other| Place::of(&other.spec.service).may_be(&place)) {
            let message = message!("nothing says that it is in another place than the cluster {} of", quoted(name));
            // Another tool knows each by its id, and may well deploy them to different places.
            let diagnostic = if cluster.manager.deploys_by_itself() {
                Diagnostic::warning(Code::Duplicate, message)
            } else {
                name_conflict(message).help("or write where each is: its project, region or ARN")
            };
            report_conflict(review, cluster, other, Attr::Name, diagnostic);
        }
        namesakes.push(cluster);
    }
}

/// Where a cluster's name must be unique. What is left out is whatever the user's tools are set to.
#[derive(PartialEq)]
struct Place<'a> {
    /// A Google project, or an AWS account.
    owner: Option<&'a str>,
    location: Option<Text>,
}

impl<'a> Place<'a> {
    fn of(service: &'a Service) -> Self {
        let owner = match service {
            Service::Google(google) => google.project.as_deref(),
            Service::Msk(msk) => msk.arn.as_deref().and_then(Arn::parse).map(|arn| arn.account),
            Service::SelfManaged(_) | Service::External(_) => None,
        };
        Self { owner, location: service.location() }
    }

    fn may_be(&self, other: &Self) -> bool {
        may_agree(self.owner, other.owner) && may_agree(self.location.as_ref(), other.location.as_ref())
    }
}

fn check_topic_names(review: &mut Review) {
    let mut by_name = HashMap::default();
    // Kafka writes . as _ in the names of metrics, and refuses two topics that would share one.
    let mut by_metric_name = HashMap::default();
    for topic in review.topics() {
        let cluster = &topic.resource.spec.cluster;
        let Some(name) = topic.resource.spec.name.known() else { continue };
        if let Some(other) = by_name.insert((cluster, name), topic) {
            let message = message!("the name {} is already taken on {cluster} by", quoted(name));
            report_conflict(review, topic, other, Attr::Name, name_conflict(message)).fatal();
        } else if name.contains(['.', '_'])
            && let Some(other) = by_metric_name.insert((cluster, name.replace('.', "_")), topic)
        {
            let message = message!(
                "Kafka will refuse {}: it can't tell dots from underscores, so the name collides with {} of",
                quoted(name),
                quoted(&other.spec.name.to_string())
            );
            report_conflict(review, topic, other, Attr::Name, name_conflict(message));
        }
    }
}

/// A symbol has its meaning only in its own stack, which the qualifier tells from any other.
fn scope_of<'a, const N: usize>(esm: EsmRef<'a>, names: [&Text; N]) -> Option<Option<&'a str>> {
    names.iter().any(|name| matches!(name, Text::Symbol(_))).then(|| esm.address.qualifier())
}

/// Two mappings are duplicates if they send one source to one function, or have one `uuid`.
fn check_duplicate_mappings(review: &mut Review) {
    let mut by_source_and_function = HashMap::default();
    let mut by_uuid = HashMap::default();
    for esm in review.esms() {
        let spec = &esm.resource.spec;
        let source_name = match &spec.source {
            Source::Kafka(kafka) => kafka.topic.identity(),
            Source::Queue(queue) => {
                let new_queue = esm.resource.origin.provider.new_queue.as_ref();
                queue.queue.identity().or_else(|| Some(new_queue?.address.as_ref()?.as_str()))
            }
        };
        if let Some(source_name) = source_name
            && let Some(function) = spec.function.known_name().or(spec.function.0.identity())
            && let scope = scope_of(esm, [&spec.function.0, &spec.source.name()])
            && let Some(other) = by_source_and_function.insert((&spec.source, source_name, function, scope), esm)
            && other.spec.function.is(&spec.function)
        {
            let message = message!(
                "Lambda will refuse a second mapping from {} to the function {}. The first is",
                quoted(source_name),
                quoted(function)
            );
            let error = Diagnostic::error(Code::DuplicateEsm, message)
                .help("remove one, or point it at another function or alias");
            report_conflict(review, esm, other, Attr::Function, error);
        } else if let Some(uuid) = &spec.uuid
            && let Some(other) = by_uuid.insert(uuid, esm)
        {
            let message = message!("a {} names one mapping, and this one is also given by", Attr::Uuid);
            let error = Diagnostic::error(Code::Duplicate, message).help("remove it from one of them");
            report_conflict(review, esm, other, Attr::Uuid, error).fatal();
        }
    }
}

/// Using a consumer group twice is an error on one cluster, and a warning across clusters.
fn check_consumer_groups(review: &mut Review) {
    const OWN_GROUP: &str = "give each mapping a consumer group of its own";
    let mut by_cluster_and_group = HashMap::default();
    let mut by_group = HashMap::default();
    for esm in review.esms() {
        let spec = &esm.resource.spec;
        let Some(source) = spec.kafka() else { continue };
        let Some((written, group)) = spec.consumer_group.as_ref().and_then(|it| Some((it, it.identity()?))) else {
            continue;
        };
        let scope = scope_of(esm, [written]);
        let on_this_cluster = by_cluster_and_group.insert((&source.cluster, group, scope), esm);
        let on_any_cluster = by_group.insert((group, scope), esm);
        if let Some(other) = on_this_cluster {
            let message = message!(
                "Lambda will refuse the consumer group {}, which is already used on this cluster by",
                quoted(group)
            );
            let error = Diagnostic::error(Code::DuplicateConsumerGroup, message).help(OWN_GROUP);
            report_conflict(review, esm, other, Attr::ConsumerGroup, error).key(group);
        } else if let Some(other) = on_any_cluster {
            let message =
                message!("Lambda may refuse the consumer group {}, which is used on another cluster by", quoted(group));
            let warning = Diagnostic::warning(Code::DuplicateConsumerGroup, message).help(OWN_GROUP);
            report_conflict(review, esm, other, Attr::ConsumerGroup, warning).key(group);
        }
    }
}

/// Ends the message with the address and place of `other`, and underlines `setting` in both resources.
fn report_conflict<'r, 'l>(
    review: &'r mut Review,
    resource: impl Into<Location<'l>>,
    other: impl Into<Location<'l>>,
    setting: Attr,
    mut diagnostic: Diagnostic,
) -> &'r mut Finding {
    let mut resource: Location = resource.into();
    let mut other: Location = other.into();
    // The finding belongs where the user can mend it.
    if resource.origin.elsewhere.is_some() && other.origin.elsewhere.is_none() {
        std::mem::swap(&mut resource, &mut other);
    }
    let other_span = other.origin.span(setting);
    diagnostic.message.push(message!(" {}", other.address));
    if let Some(span) = other_span {
        diagnostic.message.push(message!(" ({span})"));
    } else if let Some(state) = &other.origin.elsewhere {
        diagnostic.message.push(message!(" ({})", &state.path));
    }
    let diagnostic = diagnostic.at(resource.origin.span(setting)).also(other_span, "the other");
    let finding = review.report(resource, setting, diagnostic);
    finding.other = Some(other.address.clone());
    finding
}

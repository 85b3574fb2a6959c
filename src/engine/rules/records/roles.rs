//! What Kafka Connect, Schema Registry and Kafka Streams need of the topics that they keep their state in.
//!
//! Without it they won't start, so that is harm where the role is declared. A role that is only guessed gets a warning.

use super::stream::Stream;
use crate::engine::rules::review::Review;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::model::TopicRole;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, assignment, message};
use crate::vocabulary::phrases::listed;

struct Needs {
    /// To follow "it is".
    what: &'static str,
    cleanup: &'static [Cleanup],
    partitions: Partitions,
}

enum Partitions {
    Any,
    One,
    /// As many as the topology has tasks, which is as many as the topic was made with.
    Unchanged,
}

fn needs(role: TopicRole) -> Option<Needs> {
    use Cleanup::{Compact, CompactAndDelete, Delete};
    let (what, cleanup, partitions): (_, &[Cleanup], _) = match role {
        TopicRole::ConnectConfigs => ("Kafka Connect's config topic", &[Compact], Partitions::One),
        TopicRole::ConnectOffsets => ("Kafka Connect's offset topic", &[Compact], Partitions::Any),
        TopicRole::ConnectStatus => ("Kafka Connect's status topic", &[Compact], Partitions::Any),
        TopicRole::SchemaRegistry => ("Schema Registry's topic", &[Compact], Partitions::One),
        TopicRole::StreamsChangelog => {
            ("a changelog of Kafka Streams", &[Compact, CompactAndDelete], Partitions::Unchanged)
        }
        TopicRole::StreamsRepartition => ("a repartition topic of Kafka Streams", &[Delete], Partitions::Unchanged),
        TopicRole::None => return None,
    };
    Some(Needs { what, cleanup, partitions })
}

pub fn check(review: &mut Review, stream: Stream) {
    let role = stream.topic.spec.likely_role();
    let Some(needs) = needs(role) else { return };
    let mut report = |setting, found: String, needed: Message| report(review, stream, &needs, setting, found, needed);

    if let Some(policy) = RetentionPolicy::under(stream.configs) {
        if !needs.cleanup.contains(&policy.cleanup) {
            let allowed = listed(needs.cleanup.iter().map(|cleanup| format!("\"{cleanup}\"")), "or");
            report(
                Attr::Configs,
                format!("cleanup.policy = {}", policy.cleanup),
                message!("a cleanup.policy of {allowed}"),
            );
        } else if role == TopicRole::StreamsRepartition
            && let Some(millis) = policy.total.millis
        {
            report(
                Attr::Configs,
                format!("retention.ms = {millis}"),
                message!("a retention.ms of -1, or it may lose records unread"),
            );
        }
    }
    match (&needs.partitions, stream.topic.spec.partitions, stream.added_partitions()) {
        (Partitions::One, Some(count @ 2..), _) => {
            report(Attr::Partitions, format!("partitions = {count}"), message!("one partition"))
        }
        (Partitions::Unchanged, _, Some((old, new))) => {
            report(
                Attr::Partitions,
                format!("partitions {old} -> {new}"),
                message!("the {old} partitions that it was made with"),
            );
        }
        _ => {}
    }
}

fn report(review: &mut Review, stream: Stream, needs: &Needs, setting: Attr, found: String, needed: Message) {
    let what = needs.what;
    let help = message!("give it {}", needed);
    if stream.topic.spec.role.is_some() {
        let message = message!("it is {what}, which needs {}, but it has {found}", needed);
        review.harm(stream.topic, setting, Code::TopicRole, message, found.clone()).key(found).help(help);
    } else {
        let message = message!("by its name it is {what}, which needs {}, but it has {found}", needed);
        review
            .warning(stream.topic, setting, Code::TopicRole, message)
            .key(found)
            .help(help)
            .help(message!("set {} if the name misleads", assignment(Attr::Role, "none")));
    }
}

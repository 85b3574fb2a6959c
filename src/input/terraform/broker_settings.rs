//! The brokers' settings in the `aws_msk_configuration` of a cluster.

use super::instance::{Instance, Side, Type};
use super::reader::Reader;
use super::value::Value;
use crate::input::broker_settings::BrokerSettings;
use crate::model::{Action, ConfigurationRevision, Text, Withheld};

const SETTING: &str = "topic_defaults";
const BLOCK: &str = "configuration_info";
pub const ARN: &str = "configuration_info.arn";
pub const REVISION: &str = "configuration_info.revision";
const LATEST: &str = "latest_revision";
const PROPERTIES: &str = "server_properties";

/// `None` if the plan doesn't hold the revision that the cluster uses, or it has no configuration on either side.
pub fn of<'a>(reader: &mut Reader<'_, 'a>) -> Option<BrokerSettings<'a>> {
    if reader.values.at(BLOCK).is_unset() {
        let mut sides = Side::BOTH.into_iter().filter_map(|side| reader.instance.values(side));
        return sides.any(|values| !values.at(BLOCK).is_unset()).then(BrokerSettings::default);
    }
    let configuration = configuration_of(reader);
    let takes_new_revision = configuration.is_some_and(|it| takes_new_revision(reader, it));
    reader.origin.provider.configuration = Some(ConfigurationRevision {
        arn: reader.values.required_text(ARN),
        revision: if takes_new_revision { Text::UNKNOWN } else { reader.values.required_text(REVISION) },
    });

    let configuration = configuration?;
    let values =
        if takes_new_revision { configuration.values(Side::After) } else { existing_revision(reader, configuration) }?;
    reader.locate_on(SETTING, configuration);
    if let Some(reason @ (Withheld::Unknown | Withheld::Sensitive)) = values.why_withheld(PROPERTIES) {
        reader.origin.withheld.push((SETTING, reason));
    }
    match values.at(PROPERTIES) {
        Value::String(properties) => Some(BrokerSettings::parse(properties)),
        _ => None,
    }
}

/// The one configuration that a cluster names. A data source may be behind the resource, so that comes first.
fn configuration_of<'a>(reader: &Reader<'_, 'a>) -> Option<&'a Instance> {
    let candidates = reader.named_at(ARN, Type::MskConfiguration);
    if candidates.len() > 1 && reader.values.is_unknown(ARN) {
        return None;
    }
    candidates.into_iter().max_by_key(|configuration| configuration.is_managed)
}

/// The change makes a revision of the configuration, and the cluster goes on to that.
fn takes_new_revision(reader: &Reader, configuration: &Instance) -> bool {
    let [before, after] = Side::BOTH.map(|side| configuration.values(side));
    let (Side::After, Some(after)) = (reader.side, after) else { return false };
    let next = match (configuration.action, before) {
        (Some(Action::Create | Action::Replace), _) => Some(1),
        (_, Some(before)) if after.is_unknown(LATEST) || before.at(PROPERTIES) != after.at(PROPERTIES) => {
            before.integer(LATEST).map(|latest| latest.saturating_add(1))
        }
        _ => return false,
    };
    // Terraform may not see that the revision will change, and then moves the cluster only in its next run.
    let follows_latest = reader.follow(REVISION).mentions.iter().any(|mention| mention.attribute == LATEST);
    follows_latest || reader.values.is_unknown(REVISION) || reader.values.integer(REVISION) == next
}

/// A plan holds only the properties of the latest revision.
fn existing_revision<'a>(reader: &Reader, configuration: &'a Instance) -> Option<&'a Value> {
    let mut sides = Side::BOTH.into_iter().filter_map(|side| configuration.values(side));
    sides.find(|values| values.at(LATEST) == reader.values.at(REVISION))
}

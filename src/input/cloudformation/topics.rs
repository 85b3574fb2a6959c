//! `AWS::MSK::Topic`.

use super::cluster_finder::ClusterFinder;
use super::reader::Reader;
use super::value::Value;
use crate::input::msk_topic_configs;
use crate::model::{Locator, Text, TextMap, TopicSpec, Withheld};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;

pub fn topic(reader: &mut Reader, finder: &mut ClusterFinder) -> TopicSpec {
    let arn = reader.value("cluster").cloned().unwrap_or_else(|| Value::symbol(&reader.address));
    check_cluster_arn(reader, &arn);
    TopicSpec {
        partitions: reader.count("partitions"),
        replication_factor: reader.count("replication_factor"),
        configs: configs(reader),
        ..TopicSpec::new(reader.text("name").unwrap_or(Text::UNKNOWN), finder.by_arn(&arn, reader.scope.frame.stack))
    }
}

pub fn check_cluster_arn(reader: &mut Reader, arn: &Value) {
    if let Some(arn) = arn.known().filter(|arn| Locator::from_arn(arn).is_none()) {
        let error = Diagnostic::error(Code::InvalidValue, format!("{} is not the ARN of an MSK cluster", quoted(arn)));
        reader.report(reader.path("cluster"), error.help("write it as arn:aws:kafka:REGION:ACCOUNT:cluster/NAME/UUID"));
    }
}

fn configs(reader: &mut Reader) -> TextMap {
    let Some(value) = reader.value("configs").cloned() else { return TextMap::default() };
    if let Some(configs) = value.known().and_then(msk_topic_configs::decode) {
        return configs.into();
    }
    let partly_known = value.before_encoding().and_then(msk_topic_configs::parse);
    if let Some(configs) = partly_known.filter(|configs| !configs.keys().any(|key| Text::shows_symbol(key))) {
        let text = |value: String| if Text::shows_symbol(&value) { Text::Symbol(value) } else { Text::Known(value) };
        return configs.into_iter().map(|(key, value)| (key, text(value))).collect();
    }
    if value.symbolic().is_none() {
        let error =
            Diagnostic::error(Code::InvalidValue, "`Configs` is not base64 of a JSON object, or of key=value lines");
        reader.report("Configs", error.help(r#"write it as `!Base64 '{"retention.ms": "86400000"}'`"#));
    }
    reader.withhold("configs", &value);
    TextMap::Withheld(Withheld::Unknown)
}

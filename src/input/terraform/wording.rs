//! Puts what is said about one of Terraform's resources into its provider's words.
//!
//! Rules write our attributes between backticks, as `name`, `name = value` or `name {}`, and part the options in their
//! help with semicolons. That is all that this relies on. Each attribute gets the provider's name and unit, and an option
//! that the provider has no way to write is left out.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::instance::Type;
use super::vocabulary::{Term, last_name};
use crate::model::{Caveats, Data, Kind, attributes_of};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::joined;
use crate::vocabulary::units::Duration;

/// A user's value in quotes, which is left alone; code between backticks; or an exact duration.
static PIECE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|`(?<code>[^`]+)`| (?<duration>[0-9]+[mhd])(?<end>[ ,.:;)]|$)"#).ok());

/// One of our attributes with a value, as the provider writes it.
pub struct Argument {
    /// Our name for it.
    pub setting: &'static str,
    pub name: &'static str,
    /// As HCL.
    pub value: String,
    /// An assignment that must be written beside it.
    pub together_with: Option<&'static str>,
}

/// The provider's name for one of our attributes. `None` if the resource at `address` has no such argument.
pub fn argument_name(address: &Address, attribute: &str) -> Option<&'static str> {
    Some(Type::at(address)?.term(attribute)?.name())
}

/// Where the provider has one of our attributes, such as `capacity_config.vcpu_count`. Empty if it has no way to say it.
pub fn argument_paths(address: &Address, attribute: &str) -> &'static [&'static str] {
    Type::at(address).and_then(|resource| resource.term(attribute)).map_or(&[], |term| term.paths)
}

/// What to write in the resource at `address` to follow a suggestion. `None` if that is not one of Terraform's.
pub fn arguments(address: &Address, suggestion: &Suggestion) -> Option<Vec<Argument>> {
    let arguments = values_by_term(Type::at(address)?, suggestion).map(|(term, value)| Argument {
        setting: term.setting(),
        name: last_name(term.usual_path()),
        value: value.to_string(),
        together_with: term.together_with,
    });
    Some(arguments.collect())
}

fn values_by_term(resource: Type, suggestion: &Suggestion) -> impl Iterator<Item = (&'static Term, Data)> + use<> {
    suggestion.attributes().into_iter().filter_map(move |(name, value)| {
        let term = resource.term(name)?;
        Some((term, term.convert(&value.parse().ok()?)?))
    })
}

/// Gives a suggestion its values under the provider's paths, if it is for one of Terraform's resources.
pub fn add_arguments(suggestion: &mut Suggestion, address: &Address) {
    let Some(resource) = Type::at(address) else { return };
    let values = values_by_term(resource, suggestion);
    suggestion.terraform = values.map(|(term, value)| (term.usual_path().to_owned(), value)).collect();
}

/// A finding about any other resource comes back as it is.
pub fn reword_finding(mut finding: Diagnostic) -> Diagnostic {
    let Some(address) = &finding.address else { return finding };
    let Some(resource) = Type::at(address) else { return finding };
    finding.message = reword(&finding.message, resource).text;
    finding.help = match own_help(&finding, resource) {
        Some(help) => Some(help),
        None => finding.help.and_then(|help| reword_help(&help, resource)),
    };
    if let Some(suggestion) = &mut finding.suggestion {
        add_arguments(suggestion, address);
    }
    finding
}

/// For a sentence about the resource at `address`.
pub fn reword_sentence(sentence: &str, address: &Address) -> String {
    match Type::at(address) {
        Some(resource) => reword(sentence, resource).text,
        None => sentence.to_owned(),
    }
}

/// A caveat ends with the resources that it is about, and takes its words from the first of Terraform's among them.
pub fn reword_caveats(caveats: &mut Caveats) {
    let reword_caveat = |caveat: &String| {
        let named = Type::ALL.iter().filter_map(|&it| Some((caveat.find(&format!("{it}."))?, it))).min();
        named.map_or_else(|| caveat.clone(), |(_, resource)| reword(caveat, resource).text)
    };
    caveats.assumed = caveats.assumed.iter().map(reword_caveat).collect();
    caveats.not_checked = caveats.not_checked.iter().map(reword_caveat).collect();
}

/// Where the remedy is another one beside Terraform, and not only spelled otherwise.
fn own_help(finding: &Diagnostic, resource: Type) -> Option<String> {
    match (finding.code, resource) {
        (Code::PreventDestroy, Type::GoogleCluster | Type::GoogleTopic) => Some(
            "undo the change; or first apply `deletion_policy = \"DELETE\"` by itself, or \"ABANDON\" to leave it running"
                .to_owned(),
        ),
        (Code::IdleBrokers, Type::GoogleCluster) => Some(
            "set `mode = \"AUTO_REBALANCE_ON_SCALE_UP\"` in a `rebalance_config` block, or reassign partitions after \
             the apply"
                .to_owned(),
        ),
        (Code::IdleBrokers, _) => {
            Some("reassign partitions after the apply, since Terraform moves none by itself".to_owned())
        }
        (Code::MoveStalls, _) => {
            let throttle = finding.suggestion.as_ref()?.throttle_mb_s?;
            Some(format!("plan and export the moves with `--throttle {throttle}MB/s`"))
        }
        _ => None,
    }
}

fn reword_help(help: &str, resource: Type) -> Option<String> {
    let options = help.split("; ").map(|option| reword(option, resource));
    let help = joined(options.filter(|option| option.can_be_written).map(|option| option.text), "; ");
    let help = help.strip_prefix("or ").unwrap_or(&help);
    if help.is_empty() { None } else { Some(help.to_owned()) }
}

struct Reworded {
    text: String,
    /// False if it names an attribute or a value that the provider doesn't have.
    can_be_written: bool,
}

fn reword(text: &str, resource: Type) -> Reworded {
    let mut can_be_written = true;
    let Some(piece) = &*PIECE else { return Reworded { text: text.to_owned(), can_be_written } };
    let text = piece.replace_all(text, |found: &Captures| {
        if let Some(code) = found.name("code") {
            return reword_code(code.as_str(), resource).unwrap_or_else(|| {
                can_be_written = false;
                code.as_str().replace('_', " ")
            });
        }
        // Every length of time that a mapping, a function or a queue has is in seconds.
        match found.name("duration").and_then(|it| it.as_str().parse::<Duration>().ok()?.whole_seconds()) {
            Some(seconds) if resource == Type::Mapping => format!(" {seconds}s{}", &found["end"]),
            _ => found[0].to_owned(),
        }
    });
    Reworded { text: text.into_owned(), can_be_written }
}

/// With its backticks. `None` if it is an attribute of ours that the provider has no way to write.
fn reword_code(code: &str, resource: Type) -> Option<String> {
    let (name, rest) = code.split_at(code.find(' ').unwrap_or(code.len()));
    let Some(term) = term_of(name, resource) else {
        return if is_our_attribute(name) { None } else { Some(format!("`{code}`")) };
    };
    let Some(value) = rest.strip_prefix(" = ").and_then(|value| value.parse::<Data>().ok()) else {
        // Our flag stands for one of the provider's words.
        return Some(match term.convert(&true.into()) {
            Some(word) if rest.is_empty() && term.ours == "prevent_destroy" => format!("`{} = {word}`", term.name()),
            _ => format!("`{}{rest}`", term.name()),
        });
    };
    let assignment = format!("`{} = {}`", term.name(), term.convert(&value)?);
    Some(match term.together_with {
        Some(other) => format!("{assignment} with `{other}`"),
        None => assignment,
    })
}

/// A finding may also name an attribute of the cluster that its resource is on, or of what is on its cluster.
fn term_of(name: &str, resource: Type) -> Option<&'static Term> {
    let related: &[Type] = match resource {
        Type::GoogleCluster => &[Type::GoogleTopic, Type::Mapping],
        Type::MskCluster | Type::MskServerless => &[Type::MskTopic, Type::Mapping],
        Type::GoogleTopic => &[Type::GoogleCluster, Type::Mapping],
        Type::MskTopic | Type::KafkaTopic => &[Type::MskCluster, Type::Mapping],
        _ => &[Type::MskTopic],
    };
    let terms = [resource].into_iter().chain(related.iter().copied()).flat_map(Type::terms);
    terms.into_iter().find(|term| term.ours == name || term.setting() == name)
}

fn is_our_attribute(name: &str) -> bool {
    Kind::ALL.iter().map(|&kind| attributes_of(kind)).any(|attributes| {
        let is_inside = |block: &str| attributes.inside(block).named(name).is_some();
        attributes.innermost(name).is_some() || attributes.0.iter().any(|block| is_inside(block.name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_units_are_the_providers() {
        let sized = "`vcpu = 54` with `memory = \"2GiB\"` with `disk_per_broker = \"900GiB\"` works";
        let expected = "`vcpu_count = 54` with `memory_bytes = 2147483648` with `disk_size_gib = 900` works";
        assert_eq!(reword(sized, Type::GoogleCluster).text, expected);
        let tiered = reword("needs `tiered_storage = true`, and `configs`", Type::KafkaTopic);
        assert_eq!(tiered.text, "needs `storage_mode = \"TIERED\"`, and `config`");
        let window = reword("`batching_window` is 6m, and must be 0s to 5m", Type::Mapping);
        assert_eq!(window.text, "`maximum_batching_window_in_seconds` is 360s, and must be 0s to 300s");
    }

    #[test]
    fn a_users_value_and_a_command_stay_as_they_are() {
        let text = "\"`function` 5m\" is wrong, so run `brokerplan refresh`, or allow `quota`";
        assert_eq!(reword(text, Type::Mapping).text, text);
    }

    #[test]
    fn help_keeps_only_what_can_be_written() {
        let help = "set `rebalance = \"manual\"` on the cluster; or add `partitions`; or set `balance_by`";
        assert_eq!(reword_help(help, Type::MskTopic).as_deref(), Some("add `partition_count`"));
        assert_eq!(reword_help("remove the `traffic` block", Type::MskTopic), None);
    }
}

//! What is said about a policy.

use foldhash::HashSet;

use crate::input::config::Policy;
use crate::language::{Number, Read, Value};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::FindingName;
use crate::vocabulary::phrases::{clipped, counted, examples, joined, quoted};

const LONGEST_MESSAGE: usize = 2_000;
const MOST_VALUES_SHOWN: usize = 6;
const MOST_ITEMS_SHOWN: usize = 5;
/// Enough for every figure of a plan. A quotient may have over 150.
const MOST_DECIMALS: usize = 6;

/// The policy's own message, and the values that its condition read.
pub fn failure(message: &str, reads: &[Read]) -> String {
    format!("{}{}", clipped(message.trim(), LONGEST_MESSAGE), values(reads))
}

pub fn broken(name: &FindingName, why: &str, reads: &[Read]) -> String {
    format!("{name} can't be evaluated: {why}{}", values(reads))
}

pub fn how_to_allow(name: &FindingName, address: &Address, is_imposed: bool) -> String {
    if !is_imposed {
        return format!("to make an exception, write `lifecycle {{ allow = [\"{name}\"] }}` in its block");
    }
    let allowance = format!("{name}:{address}");
    let for_a_shell = shlex::try_quote(&allowance).unwrap_or_default();
    format!("this policy came from --policy, so only `--allow {for_a_shell}` makes an exception")
}

pub fn how_to_allow_plan(name: &FindingName) -> String {
    format!("to make an exception, add `--allow {name}`")
}

pub fn needs_state(policy: &Policy) -> String {
    format!("The policy {}, which is about the change and so needs the state.", quoted(&policy.name))
}

/// There are no `addresses` for a policy about the plan.
pub fn needs_unknown(policy: &Policy, unknown: &str, addresses: &[Address]) -> String {
    let sentence = format!("The policy {}, since `{}` is not known", quoted(&policy.name), clipped(unknown, 80));
    if addresses.is_empty() { format!("{sentence}.") } else { format!("{sentence}: {}.", examples(addresses, 3)) }
}

/// ` (self.partitions is 48, var.most is 24)`, or nothing.
fn values(reads: &[Read]) -> String {
    let mut seen = HashSet::default();
    let mut phrases = Vec::new();
    for read in reads {
        let phrase = describe(read);
        if seen.insert(phrase.clone()) {
            phrases.push(phrase);
        }
        // A loop may have read thousands.
        if phrases.len() > MOST_VALUES_SHOWN {
            phrases[MOST_VALUES_SHOWN] = "and more".to_owned();
            break;
        }
    }
    if phrases.is_empty() { String::new() } else { format!(" ({})", phrases.join(", ")) }
}

fn describe(Read { span, value }: &Read) -> String {
    let written = clipped(&joined(span.text().split_whitespace(), " "), 80);
    match value {
        None => format!("{written} is not set"),
        Some(value) => format!("{written} is {}", shown(value)),
    }
}

fn shown(value: &Value) -> String {
    let is_short = |count: usize| count <= MOST_ITEMS_SHOWN && value.size().depth == 1;
    match value {
        Value::Unknown(_) => "unknown".to_owned(),
        Value::Null(_) => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => shown_number(number),
        Value::String(text) => quoted(text),
        Value::Sequence(list) if is_short(list.items.len()) => {
            format!("[{}]", joined(list.items.iter().map(shown), ", "))
        }
        Value::Sequence(list) => format!("a list of {}", counted(list.items.len(), "item")),
        Value::Mapping(map) if is_short(map.items.len()) => {
            let entries = map.items.iter().map(|(key, item)| format!("{} = {}", quoted(key), shown(item)));
            format!("{{{}}}", joined(entries, ", "))
        }
        Value::Mapping(map) => format!("an object of {}", counted(map.items.len(), "attribute")),
    }
}

fn shown_number(number: &Number) -> String {
    if let Some(whole) = number.to_i64() {
        return whole.to_string();
    }
    let sign = if number.is_negative() { "-" } else { "" };
    clipped(&format!("{sign}{}", number.fixed(MOST_DECIMALS).plain(0)), 40)
}

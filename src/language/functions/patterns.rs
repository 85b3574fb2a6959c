//! Functions of regular expressions.

use std::rc::Rc;

use regex::{Captures, Regex, RegexBuilder};

use super::arguments::Arguments;
use super::function::{Function, function};
use super::go_regex;
use crate::language::error::{EvalError, EvalResult};
use crate::language::value::{CollectionKind, Type, Value};

const COMPILED_BYTES: usize = 1 << 20;
const MOST_KEPT: usize = 500;
const COMPILING_STEPS: usize = 5_000;
const SCANNED_BYTES_PER_STEP: usize = 64;
const STEPS_PER_MATCH: usize = 4;

pub const FUNCTIONS: &[Function] =
    &[function("regex", 2..=2, regex), function("regexall", 2..=2, regexall), function("replace", 3..=3, replace)];

/// Also charges for searching `text`, which at worst takes the product of the two lengths.
fn compile(args: &Arguments, pattern: &str, text: &str) -> EvalResult<Rc<Regex>> {
    args.spend_on_text(pattern.len().saturating_mul(text.len()))?;
    args.scope.runtime.regexes.get_or_make(pattern, || {
        args.spend(COMPILING_STEPS)?;
        args.scope.runtime.regexes.empty_if_over(MOST_KEPT);
        RegexBuilder::new(&go_regex::translate(pattern)).size_limit(COMPILED_BYTES).build().map_err(invalid_pattern)
    })
}

/// To rule out an alternative that it prefers, a search may read to the end of the text, and again for each match.
fn spend_on_looking_ahead(args: &Arguments, pattern: &Regex, bytes_left: usize) -> EvalResult<()> {
    let pattern = pattern.as_str();
    let has_alternatives = ["|", ")?", ")*", ")+", "){"].iter().any(|mark| pattern.contains(mark));
    let is_unbounded = ["*", "+", ",}"].iter().any(|mark| pattern.contains(mark));
    if has_alternatives && is_unbounded { args.spend(bytes_left / SCANNED_BYTES_PER_STEP) } else { Ok(()) }
}

/// Keeps only the last line of the error. The others quote the translated pattern, which the user didn't write.
fn invalid_pattern(error: regex::Error) -> EvalError {
    let text = error.to_string();
    let reason = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("invalid pattern: {reason}").into()
}

/// The whole match, a tuple of the groups, or an object of the named groups.
fn captured(pattern: &Regex, captures: &Captures) -> Value {
    if group_count(pattern) == 0 {
        group_text(captures.get(0))
    } else if named_group_count(pattern) == 0 {
        Value::tuple(captures.iter().skip(1).map(group_text))
    } else {
        Value::object(pattern.capture_names().flatten().map(|name| (name.into(), group_text(captures.name(name)))))
    }
}

fn group_text(group: Option<regex::Match>) -> Value {
    group.map_or(Value::Null(Type::String), |found| Value::string(found.as_str()))
}

fn group_count(pattern: &Regex) -> usize {
    // The first capture is the whole match.
    pattern.captures_len() - 1
}

fn named_group_count(pattern: &Regex) -> usize {
    pattern.capture_names().flatten().count()
}

fn pattern_and_text(args: &Arguments) -> EvalResult<(Rc<Regex>, Rc<str>)> {
    let text = args.text(1)?;
    let pattern = compile(args, &args.text(0)?, &text)?;
    let named = named_group_count(&pattern);
    if named != 0 && named != group_count(&pattern) {
        return Err("a pattern can't mix named and unnamed groups".into());
    }
    Ok((pattern, text))
}

fn regex(args: &Arguments) -> EvalResult {
    let (pattern, text) = pattern_and_text(args)?;
    let captures = pattern.captures(&text).ok_or("the pattern matches no part of the string")?;
    Ok(captured(&pattern, &captures))
}

fn regexall(args: &Arguments) -> EvalResult {
    let (pattern, text) = pattern_and_text(args)?;
    let mut matches = Vec::new();
    for captures in pattern.captures_iter(&text) {
        spend_on_looking_ahead(args, &pattern, text.len() - captures.get_match().end())?;
        let value = captured(&pattern, &captures);
        args.spend(STEPS_PER_MATCH + value.size().elements as usize)?;
        matches.push(value);
    }
    Ok(Value::sequence(CollectionKind::Of(matches.first().map_or(Type::String, Value::type_of)), matches))
}

/// What is sought is a regular expression if it is between slashes, and otherwise plain text.
fn replace(args: &Arguments) -> EvalResult {
    let text = args.text(0)?;
    let sought = args.text(1)?;
    let replacement = args.text(2)?;
    let Some(pattern) = sought.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        args.spend_on_text(text.matches(&*sought).count().saturating_mul(replacement.len() + 4))?;
        return Ok(Value::string(text.replace(&*sought, &replacement)));
    };
    let pattern = compile(args, pattern, &text)?;
    let group_references = replacement.matches('$').count();
    for found in pattern.find_iter(&text) {
        args.spend(STEPS_PER_MATCH)?;
        spend_on_looking_ahead(args, &pattern, text.len() - found.end())?;
        args.spend_on_text(replacement.len() + group_references.saturating_mul(found.len()))?;
    }
    Ok(Value::string(pattern.replace_all(&text, &*replacement)))
}

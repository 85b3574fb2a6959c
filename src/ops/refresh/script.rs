//! The surveys as a bash script, for a machine that can reach the clusters and has no brokerplan.

use super::query::{AWS_ENVIRONMENT, Argument, Query, Question, Tool, When};
use super::survey::{Survey, Surveys};
use crate::output::export::shell::{Command, Word};
use crate::output::render::plain;
use crate::vocabulary::phrases::joined;

const OPENING: &str = "\
#!/usr/bin/env bash
# Saves what the clouds and Kafka say about one brokerplan state. It changes nothing but its folder.
#
#   bash THIS_FILE FOLDER
#   brokerplan import --complete FOLDER
#
# It takes KAFKA_BIN, KAFKA_PROPERTIES and BOOTSTRAP_<NAME> from the environment.
";

const FUNCTIONS: &str = include_str!("script.sh");

/// `folder` is where it saves if it is given no argument.
pub fn print(surveys: &Surveys, folder: Option<&str>) -> String {
    let environment = joined(AWS_ENVIRONMENT.map(|(name, value)| format!("{name}={value}")), " ");
    let mut script = format!("{OPENING}{}\nset -euo pipefail\nexport {environment}\n", FUNCTIONS.replace('\r', ""));
    let mut main = vec![format!("default_folder={}", Word::from(folder.unwrap_or_default()).as_code())];
    main.push(r#"start "${1:-$default_folder}""#.to_owned());
    for address in &surveys.only.0 {
        main.push(Command::new("add_to_index only").arg(address).one_line());
    }
    for (survey, number) in surveys.all().zip(1..) {
        let body = joined(body(survey), "\n  ");
        script += &format!("\n# Reads {}.\nread_{number}() {{\n  {body}\n}}\n", plain(&survey.target.to_string()));
        main.push(format!("read_{number}"));
        if number == 1 && surveys.caller.is_some() {
            main.extend(check_account(surveys));
        }
    }
    main.push("finish".to_owned());
    format!("{script}\n{}\n", joined(main, "\n"))
}

fn check_account(surveys: &Surveys) -> Option<String> {
    let accounts = surveys.accounts();
    if accounts.is_empty() {
        return None;
    }
    let check = Command::new("in_account").args(accounts).one_line();
    Some(format!(r#"{check} || fail "these credentials are for $account, which is not a recorded AWS account""#))
}

fn body(survey: &Survey) -> Vec<String> {
    let mut lines = Vec::new();
    if !survey.accounts.is_empty() {
        lines.push(format!("{} || return 0", Command::new("in_account").args(&survey.accounts).one_line()));
    }
    if let Some(servers) = &survey.servers {
        lines.push(format!("servers=${{{}:-}}", servers.variable));
        if let Some(recorded) = &servers.recorded {
            lines.push(format!("[[ -n $servers ]] || servers={}", Word::from(recorded).as_code()));
        }
    }
    let queries: Vec<&Query> = survey.queries().collect();
    for alike in queries.chunk_by(|one, next| conditions(one) == conditions(next)) {
        let steps = alike.iter().flat_map(|query| steps(survey, query));
        let conditions = conditions(alike[0]);
        if conditions.is_empty() {
            lines.extend(steps);
        } else {
            lines.push(format!("if {}; then", joined(conditions, " && ")));
            lines.extend(steps.map(|step| format!("  {step}")));
            lines.push("fi".to_owned());
        }
    }
    lines
}

fn conditions(query: &Query) -> Vec<&'static str> {
    let mut conditions = match query.when {
        When::Always => Vec::new(),
        When::WithKafka => vec!["has_kafka"],
        When::WithoutKafka => vec!["! has_kafka"],
    };
    if query.question == Question::Servers {
        conditions.push("[[ -z $servers ]]");
    } else if let Tool::Kafka(_) = query.tool {
        conditions.push("[[ -n $servers ]]");
    }
    conditions
}

fn steps(survey: &Survey, query: &Query) -> Vec<String> {
    let call = |function: &str| {
        let mut command = Command::new(function).arg(survey.file(query.question));
        if let Tool::Kafka(_) = query.tool {
            command = command.arg("kafka");
        }
        command.arg(query.tool.name()).args(query.arguments.iter().map(word)).one_line()
    };
    match query.question {
        Question::Account => vec![call("look_up"), "account=$answer".to_owned()],
        Question::Arn => vec![call("look_up"), "arn=$answer".to_owned(), "[[ -n $arn ]] || return 0".to_owned()],
        Question::Servers => vec![call("look_up_servers")],
        Question::Description => vec![format!("{} || return 0", call("save_unless_gone"))],
        _ => vec![call("save")],
    }
}

fn word(argument: &Argument) -> Word {
    match argument {
        Argument::Text(text) => Word::from(text),
        Argument::FoundArn => Word::code(r#""--cluster-arn=$arn""#),
    }
}

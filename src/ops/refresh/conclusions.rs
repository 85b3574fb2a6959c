//! Turns the answers into batches for `import`, and says what was not refreshed.

use super::answers::{Answer, Answers};
use super::query::Question;
use super::survey::{Survey, Surveys, Target};
use crate::input::import::{Batch, File, Subject, TopicSource};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{examples, joined};

#[derive(Default)]
pub struct Conclusions {
    pub batches: Vec<Batch>,
    pub notes: Vec<Diagnostic>,
    /// The one that `aws` has credentials for, if it was asked.
    pub account: Option<String>,
}

pub fn conclude(surveys: &Surveys, mut answers: Answers) -> Result<Conclusions, Diagnostic> {
    let account = answers.account(surveys)?;
    let mut batches = Vec::new();
    let mut notes = surveys.notes.clone();
    for survey in &surveys.list {
        let subject = match (&survey.target, &account) {
            (_, Some(account)) if !survey.is_in_account(Some(account)) => {
                notes.push(in_another_account(survey, account));
                None
            }
            (Target::Cluster { address, is_certain, has_layouts }, _) => {
                if *has_layouts && !answers.has(survey, Question::Layouts) && !answers.is_not_found(survey) {
                    notes.push(without_layouts(survey, &answers).about(address));
                }
                of_cluster(survey, address, *is_certain, &answers, &mut notes)
            }
            (Target::Region(region), Some(account)) if answers.has(survey, Question::Mappings) => {
                Some(Subject::Region { region: region.clone(), account: account.clone() })
            }
            (target, _) => {
                notes.push(Diagnostic::note(Code::ImportNote, format!("{target} were not read")));
                None
            }
        };
        let files = take_files(survey, &mut answers);
        if let Some(subject) = subject {
            batches.push(Batch { files, subject, observes: true, only: surveys.only.clone() });
        }
    }
    if let Some(caller) = &surveys.caller {
        take_files(caller, &mut answers);
    }
    notes.extend(left_over(&answers));
    Ok(Conclusions { batches, notes, account })
}

/// `None` if nothing was learned.
fn of_cluster(
    survey: &Survey,
    address: &Address,
    is_certain: bool,
    answers: &Answers,
    notes: &mut Vec<Diagnostic>,
) -> Option<Subject> {
    if answers.is_not_found(survey) {
        if is_certain {
            return Some(Subject::MissingCluster(address.clone()));
        }
        let message = "it was not found, but stays recorded: the state doesn't say which project or account it is in";
        let help = "check the tools' default project or credentials, or write its `project` or `arn` and apply";
        notes.push(Diagnostic::warning(Code::ImportNote, message).about(address).help(help));
        return None;
    }
    let topics_from = if answers.has(survey, Question::Topics) {
        Some(TopicSource::Cloud)
    } else if answers.has(survey, Question::Layouts) {
        Some(TopicSource::Kafka)
    } else if answers.has(survey, Question::Description) {
        None
    } else {
        return None;
    };
    Some(Subject::Cluster { address: address.clone(), topics_from, is_certain })
}

/// Takes all of a survey's answers out, and returns those that there is something to import from.
fn take_files(survey: &Survey, answers: &mut Answers) -> Vec<File> {
    let mut files = Vec::new();
    for query in survey.queries() {
        let Some(Answer::Printed(bytes)) = answers.0.remove(&survey.file(query.question)) else { continue };
        let has_no_topics = query.question.is_about_topics() && matches!(bytes.trim_ascii(), b"" | b"[]");
        if !query.question.is_lookup() && !has_no_topics {
            files.push((bytes, format!("what `{}` printed for {}", query.title(), survey.target)));
        }
    }
    files
}

fn in_another_account(survey: &Survey, account: &str) -> Diagnostic {
    let recorded = joined(&survey.accounts, " and ");
    let message = format!("not refreshed: {}, in the AWS account {recorded}", survey.target);
    let help = format!("these credentials are for {account}; run it again with those of the other account");
    Diagnostic::warning(Code::ImportNote, message).help(help)
}

fn without_layouts(survey: &Survey, answers: &Answers) -> Diagnostic {
    let has_cloud_description = answers.has(survey, Question::Description);
    let gets_configs_from_kafka = survey.queries().any(|query| query.question == Question::Configs);
    let skipped = match (answers.has(survey, Question::Topics), gets_configs_from_kafka) {
        (true, false) => "its layouts and sizes were",
        (true, true) => "its layouts, sizes and topic configs were",
        (false, _) if has_cloud_description => "its topics and their layouts were",
        (false, _) => "it was",
    };
    let variable = survey.servers.as_ref().map_or("", |servers| &servers.variable);
    let note = Diagnostic::note(Code::ImportNote, format!("{skipped} skipped, since Kafka's tools were not run on it"));
    note.help(format!(
        "they need to be in KAFKA_BIN or on the PATH, and to have its servers, which {variable} can give"
    ))
}

/// A folder may have been saved for another state than this one.
fn left_over(answers: &Answers) -> Option<Diagnostic> {
    if answers.0.is_empty() {
        return None;
    }
    let files = examples(answers.0.keys(), 3);
    let message = format!("these files are about nothing that is recorded now, and were passed over: {files}");
    Some(Diagnostic::warning(Code::ImportNote, message).help("print the script again, from this state"))
}

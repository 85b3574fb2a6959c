//! What the commands said, whether brokerplan ran them or the printed script did.

use std::collections::BTreeMap;

use super::query::Question;
use super::survey::{Survey, Surveys};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{joined, quoted};
use crate::vocabulary::text;

pub enum Answer {
    Printed(Vec<u8>),
    NotFound,
}

/// By the name of each one's file. A command that was not run has none.
#[derive(Default)]
pub struct Answers(pub BTreeMap<String, Answer>);

impl Answers {
    pub fn has(&self, survey: &Survey, question: Question) -> bool {
        self.0.contains_key(&survey.file(question))
    }

    /// The answer to a lookup, which is empty if it found nothing.
    pub fn word(&self, survey: &Survey, question: Question) -> Option<String> {
        match self.0.get(&survey.file(question))? {
            Answer::Printed(bytes) => Some(text::decode_lossily(bytes).0.split_whitespace().collect()),
            Answer::NotFound => None,
        }
    }

    pub fn is_not_found(&self, survey: &Survey) -> bool {
        let has_no_description = matches!(self.0.get(&survey.file(Question::Description)), Some(Answer::NotFound));
        has_no_description || self.word(survey, Question::Arn).is_some_and(|arn| arn.is_empty())
    }

    /// Whose credentials `aws` has, if it was asked. With another account's, everything would seem to be gone.
    pub fn account(&self, surveys: &Surveys) -> Result<Option<String>, Diagnostic> {
        let Some(account) = surveys.caller.as_ref().and_then(|caller| self.word(caller, Question::Account)) else {
            return Ok(None);
        };
        if account.is_empty() || !account.bytes().all(|byte| byte.is_ascii_digit()) {
            let message =
                format!("`aws sts get-caller-identity` printed {}, which is not an account", quoted(&account));
            return Err(Diagnostic::error(Code::ToolFailed, message));
        }
        let recorded = surveys.accounts();
        if !recorded.is_empty() && !recorded.contains(&account) {
            let recorded = joined(recorded, " and ");
            let message =
                format!("the state is of the AWS account {recorded}, and these credentials are for {account}");
            let help = "choose others, as with AWS_PROFILE; nothing was recorded";
            return Err(Diagnostic::error(Code::InvalidInput, message).help(help));
        }
        Ok(Some(account))
    }
}

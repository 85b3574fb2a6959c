//! Takes the surveys through their stages, for a caller that can run commands.

use std::collections::BTreeMap;

use super::answers::{Answer, Answers};
use super::failure;
use super::query::{AWS_ENVIRONMENT, Argument, Query, Question, Tool, When};
use super::survey::{Survey, Surveys};
use crate::host::tools::{Call, Ending};
use crate::vocabulary::diagnostic::Diagnostic;

const KAFKA_PORT: u16 = 9092;

/// The variables that an exported script takes too. An empty one counts as unset.
pub struct Environment(pub BTreeMap<String, String>);

impl Environment {
    fn get(&self, name: &str) -> Option<&String> {
        self.0.get(name).filter(|value| !value.is_empty())
    }

    fn program(&self, tool: Tool) -> String {
        match (tool, self.get("KAFKA_BIN")) {
            (Tool::Kafka(name), Some(folder)) => format!("{folder}/{name}"),
            _ => tool.name().to_owned(),
        }
    }

    /// If this program is missing, so are Kafka's other tools.
    pub fn kafka_topics(&self) -> String {
        self.program(Tool::KAFKA_TOPICS)
    }
}

pub struct Inquiry<'a> {
    pub surveys: &'a Surveys,
    pub environment: &'a Environment,
    pub has_kafka: bool,
}

/// Commands that don't depend on one another.
#[derive(Default)]
pub struct Round {
    pub calls: Vec<Call>,
    /// What each is for, such as "cluster.events: kafka-topics.sh".
    pub labels: Vec<String>,
}

impl Inquiry<'_> {
    /// `run` gives how each call of a round ended. The first round with a failure is the last.
    pub fn answers(&self, mut run: impl FnMut(&Round) -> Vec<Ending>) -> Result<Answers, Vec<Diagnostic>> {
        let mut answers = Answers::default();
        let caller: Vec<&Survey> = self.surveys.caller.iter().collect();
        self.ask(&caller, 0, &mut answers, &mut run)?;
        let account = answers.account(self.surveys).map_err(|error| vec![error])?;

        let mut open: Vec<&Survey> =
            self.surveys.list.iter().filter(|it| it.is_in_account(account.as_deref())).collect();
        let mut stage = 0;
        while !open.is_empty() {
            self.ask(&open, stage, &mut answers, &mut run)?;
            stage += 1;
            open.retain(|survey| stage < survey.stages.len() && !answers.is_not_found(survey));
        }
        Ok(answers)
    }

    fn ask(
        &self,
        surveys: &[&Survey],
        stage: usize,
        answers: &mut Answers,
        run: &mut impl FnMut(&Round) -> Vec<Ending>,
    ) -> Result<(), Vec<Diagnostic>> {
        let mut round = Round::default();
        let mut asked = Vec::new();
        for &survey in surveys {
            for query in survey.stages.get(stage).into_iter().flatten() {
                if let Some(call) = self.call(survey, query, answers) {
                    round.calls.push(call);
                    round.labels.push(format!("{}: {}", survey.target, query.title()));
                    asked.push((survey, query));
                }
            }
        }
        // Where a cluster is out of reach, all of its tools say the same.
        let mut first_errors = BTreeMap::new();
        for ((survey, query), ending) in asked.into_iter().zip(run(&round)) {
            match answer(survey, query, ending) {
                Ok(answer) => {
                    answers.0.insert(survey.file(query.question), answer);
                }
                Err(error) => {
                    first_errors.entry(survey.target.to_string()).or_insert(error);
                }
            }
        }
        if first_errors.is_empty() { Ok(()) } else { Err(first_errors.into_values().collect()) }
    }

    /// `None` for a query that is needless, or that lacks the tools or the servers to run.
    fn call(&self, survey: &Survey, query: &Query, answers: &Answers) -> Option<Call> {
        let applies = match query.when {
            When::Always => true,
            When::WithKafka => self.has_kafka,
            When::WithoutKafka => !self.has_kafka,
        };
        let servers = self.servers(survey, answers);
        if !applies || (query.question == Question::Servers && servers.is_some()) {
            return None;
        }
        let mut call = Call { program: self.environment.program(query.tool), ..Call::default() };
        for argument in &query.arguments {
            call.arguments.push(match argument {
                Argument::Text(text) => text.clone(),
                Argument::FoundArn => format!("--cluster-arn={}", answers.word(survey, Question::Arn)?),
            });
        }
        match query.tool {
            Tool::Aws => {
                call.environment.extend(AWS_ENVIRONMENT.map(|(name, value)| (name.to_owned(), value.to_owned())))
            }
            Tool::Gcloud => {}
            Tool::Kafka(_) => {
                call.arguments.insert(0, format!("--bootstrap-server={}", servers?));
                if let Some(properties) = self.environment.get("KAFKA_PROPERTIES") {
                    call.arguments.extend(["--command-config".to_owned(), properties.clone()]);
                }
            }
        }
        Some(call)
    }

    fn servers(&self, survey: &Survey, answers: &Answers) -> Option<String> {
        let servers = survey.servers.as_ref()?;
        if let Some(known) = self.environment.get(&servers.variable).or(servers.recorded.as_ref()) {
            return Some(known.clone());
        }
        match answers.word(survey, Question::Servers)? {
            found if found.is_empty() => None,
            found if found.contains(':') => Some(found),
            host => Some(format!("{host}:{KAFKA_PORT}")),
        }
    }
}

fn answer(survey: &Survey, query: &Query, ending: Ending) -> Result<Answer, Diagnostic> {
    match ending {
        Ending::Printed(bytes) => Ok(Answer::Printed(bytes)),
        Ending::Failed(message) if query.question == Question::Description && failure::says_not_found(&message) => {
            Ok(Answer::NotFound)
        }
        Ending::Failed(message) => Err(failure::failed(survey, query, &message)),
        Ending::NotInstalled => Err(failure::not_installed(survey, query)),
        Ending::TimedOut => Err(failure::timed_out(survey, query)),
    }
}

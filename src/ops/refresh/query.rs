//! Every command that a refresh may run. All of them only read.

use crate::model::GoogleName;
use crate::vocabulary::keyword::keywords;

/// The first private listener, as in an exported script.
const MSK_SERVERS: &str = "BootstrapBrokerStringSaslIam || BootstrapBrokerStringSaslScram \
                           || BootstrapBrokerStringTls || BootstrapBrokerString || ''";

/// The user's own settings would change how `aws` prints a time, and how it says that something was not found.
pub const AWS_ENVIRONMENT: [(&str, &str); 2] = [("TZ", "UTC"), ("AWS_CLI_ERROR_FORMAT", "legacy")];

keywords! {
    pub enum Question {
        Account = "account",
        Arn = "arn",
        Description = "description",
        Nodes = "nodes",
        Servers = "servers",
        Topics = "topics",
        Layouts = "layouts",
        Configs = "configs",
        Brokers = "brokers",
        Sizes = "sizes",
        Mappings = "mappings",
    }
}

impl Question {
    /// Its answer is one word for later commands to use, and not a file to import.
    pub fn is_lookup(self) -> bool {
        matches!(self, Self::Account | Self::Arn | Self::Servers)
    }

    /// Its tool prints nothing for a cluster that has no topics.
    pub fn is_about_topics(self) -> bool {
        matches!(self, Self::Topics | Self::Layouts | Self::Configs | Self::Sizes)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Aws,
    Gcloud,
    /// It is in `KAFKA_BIN`, and takes the cluster's servers and `KAFKA_PROPERTIES`.
    Kafka(&'static str),
}

impl Tool {
    /// If this one is missing, Kafka's tools count as not installed.
    pub const KAFKA_TOPICS: Self = Self::Kafka("kafka-topics.sh");

    pub fn name(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Gcloud => "gcloud",
            Self::Kafka(name) => name,
        }
    }
}

#[derive(Clone)]
pub enum Argument {
    Text(String),
    /// `--cluster-arn`, with the answer to [`Question::Arn`].
    FoundArn,
}

/// Whether a command runs, given that Kafka's tools may not be installed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    WithKafka,
    WithoutKafka,
}

pub struct Query {
    pub question: Question,
    pub tool: Tool,
    pub arguments: Vec<Argument>,
    pub when: When,
}

impl Query {
    fn new(question: Question, tool: Tool, words: &[&str]) -> Self {
        let arguments = words.iter().map(|&word| Argument::Text(word.to_owned())).collect();
        Self { question, tool, arguments, when: When::Always }
    }

    fn argument(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    /// Joined by `=`, so that a value may start with a dash.
    fn flag(self, name: &str, value: &str) -> Self {
        self.argument(Argument::Text(format!("--{name}={value}")))
    }

    pub fn when(self, when: When) -> Self {
        Self { when, ..self }
    }

    /// The tool and its subcommand, as in `aws kafka list-nodes`.
    pub fn title(&self) -> String {
        let mut title = self.tool.name().to_owned();
        for argument in &self.arguments {
            match argument {
                Argument::Text(word) if !word.starts_with('-') => title += &format!(" {word}"),
                Argument::Text(_) | Argument::FoundArn => break,
            }
        }
        title
    }
}

fn aws(question: Question, words: &[&str], region: Option<&str>) -> Query {
    let output = if question.is_lookup() { "text" } else { "json" };
    let query = Query::new(question, Tool::Aws, words).flag("output", output);
    match region {
        Some(region) => query.flag("region", region),
        None => query,
    }
}

pub fn account(region: Option<&str>) -> Query {
    aws(Question::Account, &["sts", "get-caller-identity"], region).flag("query", "Account")
}

pub fn mappings(region: Option<&str>) -> Query {
    aws(Question::Mappings, &["lambda", "list-event-source-mappings"], region)
}

/// An MSK cluster, to ask `aws` about.
pub struct OnMsk<'a> {
    pub region: Option<&'a str>,
    pub arn: Option<&'a str>,
}

impl OnMsk<'_> {
    pub fn find_arn(&self, name: &str) -> Query {
        let literal = name.replace('\'', "\\'");
        aws(Question::Arn, &["kafka", "list-clusters-v2"], self.region)
            .flag("cluster-name-filter", name)
            .flag("query", &format!("ClusterInfoList[?ClusterName=='{literal}'].ClusterArn"))
    }

    pub fn description(&self) -> Query {
        self.ask(Question::Description, "describe-cluster-v2")
    }

    pub fn nodes(&self) -> Query {
        self.ask(Question::Nodes, "list-nodes")
    }

    pub fn topics(&self) -> Query {
        self.ask(Question::Topics, "list-topics").when(When::WithoutKafka)
    }

    pub fn servers(&self) -> Query {
        self.ask(Question::Servers, "get-bootstrap-brokers").flag("query", MSK_SERVERS).when(When::WithKafka)
    }

    fn ask(&self, question: Question, command: &str) -> Query {
        let query = aws(question, &["kafka", command], self.region);
        match self.arn {
            Some(arn) => query.flag("cluster-arn", arn),
            None => query.argument(Argument::FoundArn),
        }
    }
}

/// A Google cluster, to ask `gcloud` about.
pub struct OnGoogle<'a>(pub &'a GoogleName);

impl OnGoogle<'_> {
    pub fn description(&self) -> Query {
        let full = Argument::Text("--full".to_owned());
        self.ask(Question::Description, "clusters", "describe").argument(full).flag("format", "json")
    }

    pub fn topics(&self) -> Query {
        self.ask(Question::Topics, "topics", "list").flag("format", "json")
    }

    pub fn servers(&self) -> Query {
        let query = self.ask(Question::Servers, "clusters", "describe");
        query.flag("format", "value(bootstrapAddress)").when(When::WithKafka)
    }

    /// Without a project, `gcloud` takes its own default.
    fn ask(&self, question: Question, group: &str, verb: &str) -> Query {
        let GoogleName { project, location, name } = self.0;
        let query = Query::new(question, Tool::Gcloud, &["managed-kafka", group, verb, "--quiet"]);
        match project {
            Some(project) => query.argument(Argument::Text(self.0.to_string())).flag("project", project),
            None => query.argument(Argument::Text(name.to_string())).flag("location", &location.to_string()),
        }
    }
}

pub fn layouts() -> Query {
    Query::new(Question::Layouts, Tool::KAFKA_TOPICS, &["--describe"])
}

/// Only `--all` shows a default that the brokers have in another unit, such as `log.retention.hours`.
pub fn configs() -> Query {
    Query::new(Question::Configs, Tool::Kafka("kafka-configs.sh"), &["--describe", "--entity-type", "topics", "--all"])
}

pub fn brokers() -> Query {
    Query::new(Question::Brokers, Tool::Kafka("kafka-broker-api-versions.sh"), &[])
}

pub fn sizes() -> Query {
    Query::new(Question::Sizes, Tool::Kafka("kafka-log-dirs.sh"), &["--describe"])
}

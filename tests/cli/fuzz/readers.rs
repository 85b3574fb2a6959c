//! Every kind of file that brokerplan reads, each with a whole one and a command that reads it.

use std::sync::LazyLock;

use super::reading::Evidence;
use crate::everything;
use crate::support::*;

pub struct Reader {
    folder: Folder,
    pub file: &'static str,
    /// It succeeds on the whole file, and takes `--format json`.
    pub line: String,
    pub evidence: Evidence,
    /// The most records that one value of the file bears on.
    pub reach: usize,
    /// Other tools' formats gain fields, so there a damaged name is only one more that nobody reads.
    pub knows_every_name: bool,
    /// Lines with these words refer to things or decide about them. Garbled, they mean something else that is as valid.
    pub references: &'static [&'static str],
    /// Other commands that read the file. They must only survive it.
    pub other_lines: &'static [&'static str],
}

#[derive(Clone, Copy)]
enum Folder {
    InProject(&'static str),
    Made(fn() -> Repo),
}

impl Reader {
    fn new(folder: Folder, file: &'static str, line: &str, evidence: Evidence) -> Self {
        let line = line.replace("FILE", file);
        Self { folder, file, line, evidence, reach: 1, knows_every_name: false, references: &[], other_lines: &[] }
    }

    fn reaching(self, reach: usize) -> Self {
        Self { reach, ..self }
    }

    fn knowing_every_name(self) -> Self {
        Self { knows_every_name: true, ..self }
    }

    fn referring_by(self, references: &'static [&'static str]) -> Self {
        Self { references, ..self }
    }

    fn also(self, other_lines: &'static [&'static str]) -> Self {
        Self { other_lines, ..self }
    }

    pub fn repo(&self) -> Repo {
        match self.folder {
            Folder::InProject(path) => Repo::copy_of(path),
            Folder::Made(make) => make(),
        }
    }

    /// It only adds to Terraform's plan, which is read without it too, with placeholders that are remarked on.
    pub fn is_optional(&self) -> bool {
        self.file.ends_with(".tf")
    }

    /// In these formats nothing closes a record, so that half of one may be valid too.
    pub fn is_open_ended(&self) -> bool {
        [".yaml", ".csv", ".tfvars"].iter().any(|ending| self.file.ends_with(ending))
    }
}

const ADOPT: Folder = Folder::InProject("examples/adopt");
const MONOREPO: Folder = Folder::InProject("examples/monorepo");
const APP: Folder = Folder::InProject("tests/fixtures/cloudformation/app");
const SAM: Folder = Folder::InProject("tests/fixtures/cloudformation/sam");
const LISTINGS: Folder = Folder::InProject("tests/fixtures/import");
const SMALL: Folder = Folder::InProject("tests/fixtures/readers");
const REFERENCES: Folder = Folder::InProject("tests/fixtures/terraform-references");
const METRICS: Folder = Folder::InProject("tests/fixtures/usage");
const EVERYTHING: Folder = Folder::Made(everything::repo);

pub static READERS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    [of_kafka(), of_the_clouds(), of_traffic(), of_other_planners(), of_our_own()].into_iter().flatten().collect()
});

/// `beside` are the other files of the import.
fn listing(folder: Folder, file: &'static str, beside: &str) -> Reader {
    Reader::new(folder, file, &format!("import FILE {beside} --generate-config new.hcl"), Evidence::State)
}

fn metrics(folder: Folder, file: &'static str) -> Reader {
    Reader::new(folder, file, "import FILE --usage new.json", Evidence::Usage("new.json"))
}

fn applied(folder: Folder, file: &'static str, options: &str) -> Reader {
    Reader::new(folder, file, &format!("apply --auto-approve {ALLOWING_HARM} {options}"), Evidence::State)
}

fn of_kafka() -> Vec<Reader> {
    vec![
        listing(LISTINGS, "describe.txt", ""),
        // A line may tell of the topic, and of its cluster's defaults.
        listing(LISTINGS, "configs.txt", "").reaching(2),
        listing(LISTINGS, "brokers.txt", ""),
        listing(SMALL, "kcat.json", ""),
        listing(SMALL, "reassignment.txt", ""),
        Reader::new(Folder::Made(with_layouts), "log-dirs.txt", "import FILE", Evidence::State).reaching(2),
    ]
}

fn of_the_clouds() -> Vec<Reader> {
    vec![
        listing(LISTINGS, "msk-cluster.json", ""),
        listing(SMALL, "msk-cluster.yaml", ""),
        listing(SMALL, "msk-nodes.json", "msk-cluster.yaml"),
        listing(LISTINGS, "msk-topics.json", "msk-cluster.json"),
        listing(LISTINGS, "msk-topic.json", "msk-cluster.json"),
        listing(ADOPT, "cluster.json", ""),
        listing(LISTINGS, "google-cluster.yaml", ""),
        listing(ADOPT, "topics.json", "cluster.json"),
        // The topic's name has its cluster's.
        listing(SMALL, "google-topics.yaml", "").reaching(2),
        listing(LISTINGS, "esms.json", "google-cluster.yaml"),
        listing(SMALL, "esms.yaml", "msk-cluster.yaml"),
    ]
}

fn of_traffic() -> Vec<Reader> {
    let replay = "simulate billing --traffic FILE";
    vec![
        metrics(METRICS, "prometheus.json").also(&["simulate e --traffic prometheus.json"]),
        metrics(METRICS, "cloudwatch.json").also(&["simulate jobs --traffic cloudwatch.json"]),
        metrics(METRICS, "cloud-monitoring.json"),
        metrics(METRICS, "topics.csv").knowing_every_name(),
        metrics(SMALL, "usage.csv").knowing_every_name(),
        // Each moment of a replay follows from all before it.
        Reader::new(Folder::InProject("examples/spike"), "sale.csv", replay, Evidence::Replay)
            .reaching(usize::MAX)
            .also(&["simulate billing --traffic sale.csv --svg sale.svg"]),
    ]
}

fn of_other_planners() -> Vec<Reader> {
    let its_errors = "--allow visibility-timeout --allow invalid-value:aws_lambda_event_source_mapping.ordered";
    let referring = |file| applied(REFERENCES, file, &format!("--terraform plan.json {its_errors}")).reaching(3);
    let cdk = |file| applied(APP, file, "--cloudformation deployed");
    vec![
        applied(Folder::InProject("examples/beside-terraform"), "tfplan.json", "--terraform FILE"),
        applied(Folder::InProject("tests/fixtures/terraform"), "create.json", "--terraform FILE"),
        referring("plan.json"),
        referring("main.tf"),
        // One function has three mappings.
        applied(SAM, "template.yaml", "--cloudformation FILE")
            .reaching(3)
            .also(&["plan --cloudformation template.yaml --deployed processed.json"]),
        applied(SAM, "processed.json", "--cloudformation FILE")
            .referring_by(&["Version"])
            .reaching(3)
            .also(&["plan --cloudformation template.yaml --deployed processed.json"]),
        applied(SMALL, "parameters.json", "--cloudformation template.yaml --var-file FILE"),
        cdk("deployed/assembly-Live/manifest.json").referring_by(&["environment", "displayName"]),
        cdk("deployed/assembly-Live/LiveShippingA2C27482.template.json"),
        cdk("deployed/assembly-Live/LiveShippingA2C27482.metadata.json"),
    ]
}

fn of_our_own() -> Vec<Reader> {
    let usage = "brokerplan.usage.json";
    let readers = [
        applied(Folder::Made(unapplied), "main.hcl", "").reaching(2).also(&["advise", "fmt"]),
        applied(MONOREPO, "modules/team/main.hcl", "--var-file staging.tfvars")
            .reaching(usize::MAX)
            .also(&["fmt --recursive"]),
        applied(MONOREPO, "staging.tfvars", "--var-file FILE"),
        // A topic, its mapping and the list of topics.
        applied(MONOREPO, "teams/search.yaml", "--var-file staging.tfvars")
            .reaching(3)
            .referring_by(&["consumer", "retention_days"]),
        Reader::new(Folder::Made(with_consent), "brokerplan.accept.hcl", "plan", Evidence::Findings),
        Reader::new(
            Folder::InProject("examples/policies"),
            "policies/conventions.hcl",
            "plan --policy policies --allow policy.small",
            Evidence::Findings,
        )
        .referring_by(&["condition"]),
        Reader::new(EVERYTHING, STATE, "show", Evidence::Shown).reaching(2).also(&["plan", "report"]),
        Reader::new(EVERYTHING, "saved.plan", "apply FILE", Evidence::State)
            .also(&["show saved.plan", "export script --out run --plan saved.plan"]),
        // To add one topic, an import rewrites all that it has read.
        Reader::new(Folder::Made(with_one_more_rate), usage, "import more.csv", Evidence::Usage(usage))
            .also(&["plan", "import cloudwatch.json"]),
    ];
    readers.into_iter().map(Reader::knowing_every_name).collect()
}

fn with_layouts() -> Repo {
    static LAYOUTS: LazyLock<String> = LazyLock::new(|| {
        let repo = Repo::copy_of("tests/fixtures/readers");
        repo.ok("import kcat.json");
        repo.read(STATE)
    });
    let repo = Repo::copy_of("tests/fixtures/readers");
    repo.write(STATE, &*LAYOUTS);
    repo
}

fn unapplied() -> Repo {
    Repo::with(include_str!("../../fixtures/everything/before.hcl"))
}

fn with_consent() -> Repo {
    let repo = Repo::copy_of("examples/consent");
    let consent = r#"changes = { "topic.clicks" = "retention.ms 30d -> 7d" }; reason = "the warehouse has them""#;
    repo.write("brokerplan.accept.hcl", block(r#"accept "data-loss""#, consent));
    repo
}

fn with_one_more_rate() -> Repo {
    let repo = Repo::copy_of("tests/fixtures/usage");
    repo.write("more.csv", "topic,produce\nmore,1MB/s\n");
    repo
}

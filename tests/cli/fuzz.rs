//! Every reader, on real files with random damage: it works or refuses, in text and in JSON, and never panics.
//!
//! `PROPTEST_CASES=50000 cargo test --release fuzz` searches further.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::{Match, Regex};

use crate::everything;
use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Folder {
    Everything,
    InProject(&'static str),
}

/// A file, and a command that reads it.
#[derive(Clone, Copy, Debug)]
struct Reader {
    folder: Folder,
    file: &'static str,
    line: &'static str,
}

const fn reader(folder: Folder, file: &'static str, line: &'static str) -> Reader {
    Reader { folder, file, line }
}

const ADOPT: Folder = Folder::InProject("examples/adopt");
const MONOREPO: Folder = Folder::InProject("examples/monorepo");
const SPIKE: Folder = Folder::InProject("examples/spike");
const LISTINGS: Folder = Folder::InProject("tests/fixtures/import");
const METRICS: Folder = Folder::InProject("tests/fixtures/usage");
const REFERENCES: Folder = Folder::InProject("tests/fixtures/terraform-references");
const IMPORT_KAFKA: &str = "import describe.txt configs.txt brokers.txt --generate-config new.hcl";
const IMPORT_CLOUDS: &str =
    "import msk-cluster.json msk-topics.json msk-topic.json google-cluster.yaml esms.json --generate-config new.hcl";
const IMPORT: &str = "import cluster.json topics.json describe.txt log-dirs.txt esms.json --generate-config main.hcl";
const SAM: Folder = Folder::InProject("tests/fixtures/cloudformation/sam");
const APP: Folder = Folder::InProject("tests/fixtures/cloudformation/app");
const PLAN_SAM: &str = "plan --cloudformation template.yaml --deployed processed.json";
const PLAN_APP: &str = "plan --cloudformation cdk.out --deployed deployed";
const EXPORT: &str = "export script --out run --plan saved.plan";

const READERS: [Reader; 45] = [
    reader(Folder::Everything, "main.hcl", "plan"),
    reader(Folder::Everything, "main.hcl", "advise"),
    reader(Folder::Everything, STATE, "plan"),
    reader(Folder::Everything, STATE, "show"),
    reader(Folder::Everything, "saved.plan", "show saved.plan"),
    reader(Folder::Everything, "saved.plan", EXPORT),
    reader(MONOREPO, "modules/team/main.hcl", "plan --var-file prod.tfvars"),
    reader(MONOREPO, "teams/search.yaml", "plan --var-file prod.tfvars"),
    reader(MONOREPO, "prod.tfvars", "plan --var-file prod.tfvars"),
    reader(Folder::InProject("examples/policies"), "policies/conventions.hcl", "plan --policy policies"),
    reader(SPIKE, "sale.csv", "simulate billing --traffic sale.csv --svg sale.svg"),
    reader(SPIKE, "main.hcl", "simulate billing --traffic sale.csv"),
    reader(Folder::InProject("examples/beside-terraform"), "tfplan.json", "plan --terraform tfplan.json"),
    reader(Folder::InProject("tests/fixtures/terraform"), "change.json", "plan --terraform change.json"),
    reader(REFERENCES, "plan.json", "plan --terraform plan.json"),
    reader(REFERENCES, "main.tf", "plan --terraform plan.json"),
    reader(REFERENCES, "worker/main.tf", "plan --terraform plan.json"),
    reader(SAM, "template.yaml", PLAN_SAM),
    reader(SAM, "processed.json", PLAN_SAM),
    reader(APP, "cdk.out/assembly-Live/manifest.json", PLAN_APP),
    reader(APP, "cdk.out/assembly-Live/LiveShippingA2C27482.template.json", PLAN_APP),
    reader(APP, "cdk.out/assembly-Live/LiveShippingA2C27482.metadata.json", PLAN_APP),
    reader(MONOREPO, "main.hcl", "fmt"),
    reader(MONOREPO, "modules/team/main.hcl", "fmt --recursive"),
    reader(ADOPT, "cluster.json", IMPORT),
    reader(ADOPT, "topics.json", IMPORT),
    reader(ADOPT, "describe.txt", IMPORT),
    reader(ADOPT, "log-dirs.txt", IMPORT),
    reader(ADOPT, "esms.json", IMPORT),
    reader(LISTINGS, "describe.txt", IMPORT_KAFKA),
    reader(LISTINGS, "configs.txt", IMPORT_KAFKA),
    reader(LISTINGS, "brokers.txt", IMPORT_KAFKA),
    reader(LISTINGS, "msk-cluster.json", IMPORT_CLOUDS),
    reader(LISTINGS, "msk-topics.json", IMPORT_CLOUDS),
    reader(LISTINGS, "msk-topic.json", IMPORT_CLOUDS),
    reader(LISTINGS, "google-cluster.yaml", IMPORT_CLOUDS),
    reader(LISTINGS, "esms.json", IMPORT_CLOUDS),
    reader(METRICS, "prometheus.json", "import prometheus.json"),
    reader(METRICS, "cloudwatch.json", "import cloudwatch.json"),
    reader(METRICS, "cloud-monitoring.json", "import cloud-monitoring.json"),
    reader(METRICS, "topics.csv", "import topics.csv"),
    reader(METRICS, "prometheus.json", "simulate e --traffic prometheus.json"),
    reader(METRICS, "cloudwatch.json", "simulate jobs --traffic cloudwatch.json"),
    reader(METRICS, "brokerplan.usage.json", "import cloudwatch.json"),
    reader(METRICS, "brokerplan.usage.json", "plan"),
];
const NUMBERS: [&str; 12] =
    ["0", "1", "2", "-1", "0.5", "1e-9", "40", "2147483647", "4294967295", "18446744073709551615", "7e28", "1e400"];
const TOKENS: [&str; 16] =
    ["", "null", "true", "[]", "{}", "\"\"", "\"é\"", "é", "\"", "${", "<<E\n", "/*", "\n", ",", "[", "\0"];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").unwrap());
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"\n]*"|[\w.]+|\S"#).unwrap());

#[derive(Clone, Debug)]
enum Damage {
    Number(&'static str),
    Token(&'static str),
    /// Another token of the file.
    Copy(Index),
}

fn damaged(text: &str, at: Index, damage: &Damage) -> String {
    let pattern = match damage {
        Damage::Number(_) => &NUMBER,
        Damage::Token(_) | Damage::Copy(_) => &TOKEN,
    };
    let tokens: Vec<Match> = pattern.find_iter(text).collect();
    if tokens.is_empty() {
        return text.to_owned();
    }
    let old = at.get(&tokens);
    let new = match damage {
        Damage::Number(new) | Damage::Token(new) => new,
        Damage::Copy(other) => other.get(&tokens).as_str(),
    };
    format!("{}{new}{}", &text[..old.start()], &text[old.end()..])
}

fn damages() -> impl Strategy<Value = Vec<(Index, Damage)>> {
    let damage = prop_oneof![
        2 => select(&NUMBERS).prop_map(Damage::Number),
        1 => select(&TOKENS).prop_map(Damage::Token),
        1 => any::<Index>().prop_map(Damage::Copy),
    ];
    prop::collection::vec((any::<Index>(), damage), 1..4)
}

fn damaged_copy(reader: Reader, damages: &[(Index, Damage)]) -> Repo {
    let repo = match reader.folder {
        Folder::Everything => everything::repo(),
        Folder::InProject(path) => Repo::copy_of(path),
    };
    let mut text = repo.read(reader.file);
    for (at, damage) in damages {
        text = damaged(&text, *at, damage);
    }
    repo.write(reader.file, text);
    repo
}

/// Returns the exit code.
fn check_text(repo: &Repo, line: &str) -> i32 {
    let run = repo.run(line);
    match run.code {
        0 if line.starts_with("import ") => {
            repo.ok("show");
            // What was written must be readable again.
            if repo.path("brokerplan.usage.json").exists() {
                repo.write("probe.csv", "topic,produce\nprobe,1MB/s\n");
                repo.ok("import probe.csv --dry-run");
            }
        }
        0 => {}
        1 => assert!(run.err.lines().any(|line| line.starts_with("error: ")), "no error is given: {run:?}"),
        2 if line.starts_with("fmt") => assert!(run.err.contains("error: syntax"), "{run:?}"),
        _ => panic!("an unexpected exit code: {run:?}"),
    }
    run.code
}

/// Returns the exit code.
fn check_json(repo: &Repo, line: &str) -> i32 {
    let run = repo.run(&format!("{line} --format json"));
    let document = run.json();
    assert_eq!(document["format_version"], 1, "{run:?}");
    if run.code != 0 {
        assert!(!errors(&document).is_empty(), "no error is given: {run:?}");
    }
    run.code
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_file_is_read_or_refused(reader in select(&READERS), damages in damages()) {
        let code_with_text = check_text(&damaged_copy(reader, &damages), reader.line);
        // These have no `--format`.
        if reader.line != EXPORT && !reader.line.starts_with("fmt") {
            let code_with_json = check_json(&damaged_copy(reader, &damages), reader.line);
            prop_assert_eq!(code_with_text, code_with_json);
        }
    }
}

//! Input past a limit gets one short error, which names that limit.

use crate::support::*;

const LIMIT_EXCEEDED: &str = "limit-exceeded";
const TOO_MANY_STEPS: &str = "the configuration takes over 20,000,000 steps to evaluate";
const TOO_MANY_ELEMENTS: &str = "this value has over 4,000,000 elements";
const NESTED_TOO_DEEPLY: &str = "this expression is nested too deeply";

#[track_caller]
fn assert_refused(repo: &Repo, line: &str, code: &str, reason: &str) {
    let run = repo.fails(&format!("{line} --format json"));
    assert!(run.err.len() < 1_000, "the error repeats the input: {:.1000}", run.err);
    let report = run.json();
    assert_eq!(errors(&report), [format!("error {code}")], "{}", run.err);
    let message = text(&report["diagnostics"][0]["message"]);
    assert!(message.contains(reason), "no {reason:?} in {message:?}");
}

#[track_caller]
fn assert_exceeds(hcl: &str, limit: &str) {
    assert_refused(&Repo::with(hcl), "plan", LIMIT_EXCEEDED, limit);
}

fn output(expression: &str) -> String {
    format!("output \"o\" {{\n  value = {expression}\n}}\n")
}

/// `local.v0` is `first`, and each later one is `next` with `@` as the one before.
fn chain(length: usize, first: &str, next: &str) -> String {
    let mut locals = format!("v0 = {first}\n");
    for number in 1..=length {
        let previous = format!("local.v{}", number - 1);
        locals += &format!("v{number} = {}\n", next.replace('@', &previous));
    }
    format!("locals {{\n{locals}}}\n") + &output(&format!("local.v{length}"))
}

fn list_of_ones(length: usize) -> String {
    format!("[{}1]", "1,".repeat(length - 1))
}

fn comment(mebibytes: usize) -> String {
    format!("#{}", "x".repeat(mebibytes << 20))
}

#[test]
fn bytes_in_one_file() {
    assert_exceeds(&comment(13), "main.hcl: it is over the limit of 12 MiB");
}

#[test]
fn bytes_in_all_files() {
    let repo = Repo::with(&comment(12)[..12 << 20]);
    repo.write("a.hcl", "# One line too many.\n");
    assert_refused(&repo, "plan", LIMIT_EXCEEDED, "the configuration is over 12 MiB of text");
}

#[test]
fn tokens_in_one_file() {
    assert_exceeds(&output(&list_of_ones(1_600_000)), "over 3,000,000 names, digits and marks");
}

#[test]
fn nesting_in_the_source() {
    assert_exceeds(&output(&"[".repeat(100_000)), NESTED_TOO_DEEPLY);
    assert_exceeds(&output(&"!".repeat(100_000)), "at most 64 nested levels");
}

#[test]
fn nesting_that_the_parser_would_take_exponential_time_to_reject() {
    let expression = format!("{}a & b{}", "1+1+(".repeat(40), ")".repeat(40));
    assert_exceeds(&output(&expression), NESTED_TOO_DEEPLY);
}

#[test]
fn nesting_of_a_value() {
    assert_exceeds(&chain(200, "[]", "[@]"), "this value is nested over 60 deep");
}

#[test]
fn nesting_in_decoded_json() {
    let repo = Repo::with(&output(&format!("jsondecode(\"{}\")", "[".repeat(10_000))));
    assert_refused(&repo, "plan", "invalid-expression", "recursion limit exceeded");
}

#[test]
fn steps_of_evaluation() {
    assert_exceeds(&output(r#"format("%999999999s", 1)"#), TOO_MANY_STEPS);
    assert_exceeds(&output(r#"indent(2000000000, "a\nb")"#), TOO_MANY_STEPS);
    assert_exceeds(&output("setproduct(range(1000), range(1000), range(1000))"), TOO_MANY_STEPS);
}

#[test]
fn elements_in_one_value() {
    assert_exceeds(&chain(60, r#""xx""#, r#""${@}${@}""#), TOO_MANY_ELEMENTS);
    assert_exceeds(&chain(60, "[1]", "[@, @]"), TOO_MANY_ELEMENTS);
}

#[test]
fn references_that_wait_for_one_another() {
    // Each refers to a later one, so that none is known when the first is asked for.
    let locals: String = (0..4_100).map(|number| format!("v{number} = local.v{}\n", number + 1)).collect();
    assert_exceeds(&format!("locals {{\n{locals}v4100 = 1\n}}\n"), "references are chained over 4,000 deep");
}

#[test]
fn the_size_of_a_number() {
    assert_exceeds(&output("1e-999999999"), "this number is out of range");
    assert_refused(&Repo::with(&chain(60, "3", "@ * @")), "plan", "invalid-expression", "the result is out of range");
    // The parser takes no exponent this large for part of a number.
    assert_refused(&Repo::with(&output("1e999999999")), "plan", "syntax", "expected newline");
}

#[test]
fn modules_within_modules() {
    let call = block(r#"module "m""#, r#"source = "./inner""#);
    let repo = Repo::empty();
    for depth in 0..20 {
        repo.write(&format!("{}main.hcl", "inner/".repeat(depth)), &call);
    }
    assert_refused(&repo, "plan", LIMIT_EXCEEDED, "modules are nested over 16 deep");
}

#[test]
fn a_module_that_calls_itself() {
    let repo = Repo::with(&block(r#"module "m""#, r#"source = "./""#));
    assert_refused(&repo, "plan", "cycle", "calls itself");
}

#[test]
fn instances() {
    let topics = topic("t", 1, r#"count = 1e9; name = "t${count.index}""#);
    assert_exceeds(&(msk(3, "") + &topics), "there are over 200,000 resources and modules");
}

#[test]
fn brokers() {
    assert_exceeds(&msk(300_000_000, ""), "brokers in one cluster, and brokerplan plans at most 1,000");
    let clusters = msk(999, r#"count = 201; name = "c${count.index}""#);
    assert_exceeds(&clusters, "brokers in all, and brokerplan plans at most 200,000");
}

#[test]
fn replicas() {
    let many_partitions = msk(3, "") + &topic("t", 2_000_000_000, "");
    assert_exceeds(&many_partitions, "replicas or more in all, and brokerplan plans at most 3,000,000");
    let many_copies = msk(33, "") + &topic("t", 6_000, "replication_factor = 32");
    assert_exceeds(&many_copies, "3,072,000 replicas or more in all");
    let high_factor = msk(33, "") + &topic("t", 1, "replication_factor = 33");
    assert_exceeds(&high_factor, "replicas of a partition, and brokerplan plans at most 32");
}

#[test]
fn values_in_decoded_yaml() {
    let repo = Repo::with(&output(r#"length(yamldecode(file("data")))"#));
    repo.write("data", list_of_ones(1_100_000));
    assert_refused(&repo, "plan", "invalid-expression", "is not valid YAML: the document is too large");
}

#[test]
fn rows_in_decoded_csv() {
    let repo = Repo::with(&output(r#"length(csvdecode(file("data")))"#));
    repo.write("data", "1\n".repeat(2_000_000));
    assert_refused(&repo, "plan", LIMIT_EXCEEDED, &format!("csvdecode(): {TOO_MANY_STEPS}"));
}

#[test]
fn values_in_an_imported_resource() {
    let repo = Repo::empty();
    repo.write("esm.json", format!(r#"{{"UUID":"1","FilterCriteria":{}}}"#, list_of_ones(1_100_000)));
    assert_refused(&repo, "import esm.json", "invalid-input", "holds too many values to describe one resource");
}

#[test]
fn values_in_a_terraform_plan() {
    let repo = Repo::empty();
    let change = format!(r#"{{"actions":["create"],"after":{{"config":{}}}}}"#, list_of_ones(8_100_000));
    let topic =
        format!(r#"{{"address":"kafka_topic.t","mode":"managed","type":"kafka_topic","name":"t","change":{change}}}"#);
    repo.write(
        "plan.json",
        format!(r#"{{"format_version":"1.2","planned_values":{{}},"resource_changes":[{topic}]}}"#),
    );
    assert_refused(&repo, "plan --terraform plan.json", LIMIT_EXCEEDED, "holds more values than brokerplan reads");
}

#[test]
fn values_in_a_state() {
    let repo = Repo::empty();
    repo.write(STATE, list_of_ones(21_000_000));
    assert_refused(&repo, "show", LIMIT_EXCEEDED, "brokerplan.state.json is larger than brokerplan reads");
}

#[test]
fn days_in_a_replay() {
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, "") + &esm("e", r#"duration = "1s""#)));
    repo.write("traffic.csv", format!("time,records_per_second\n0,1\n{},0\n", 401 * 86_400));
    assert_refused(&repo, "simulate esm.e --traffic traffic.csv", LIMIT_EXCEEDED, "longer than 400 days");
}

#[test]
fn moves_that_verbose_lists() {
    let estate = |brokers: &str| {
        let cluster = self_managed(&format!(r#"bootstrap_servers = ["kafka:9092"]; brokers = {{ {brokers} }}"#));
        cluster + &topic("t", 100_002, "replication_factor = 1")
    };
    let repo = Repo::with(&estate(r#"1 = "a""#));
    repo.ok("apply --auto-approve");
    repo.write("main.hcl", estate(r#"2 = "a""#));
    let printed = repo.ok("plan --verbose").out;
    assert_eq!(printed.matches("[1] -> [2]").count(), 100_000);
    assert!(printed.contains("and 2 more moves; `--format json` lists them all"));
}

#[test]
fn a_search_that_reads_to_the_end_for_each_match() {
    // The length of the pattern uses up most of the budget, which keeps this quick.
    let pattern = format!(".*[^a]|a|{}", "b".repeat(290));
    let repo = Repo::with(&output(&format!(r#"length(regexall("{pattern}", file("text")))"#)));
    repo.write("text", "a".repeat(1 << 20));
    assert_refused(&repo, "plan", LIMIT_EXCEEDED, TOO_MANY_STEPS);
}

#[test]
fn rows_of_a_spreadsheet() {
    let repo = Repo::applied(&msk(3, ""));
    repo.write("usage.csv", "topic,produce\n".to_owned() + &"t,0\n".repeat(200_001));
    assert_refused(&repo, "import usage.csv", LIMIT_EXCEEDED, "at most 200,000 rows");
}

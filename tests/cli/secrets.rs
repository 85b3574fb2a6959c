//! No secret reaches a state, a saved plan, an export or the screen, and a change to one still shows.

use serde_json::{Value, json};

use crate::support::*;

const SECRET: &str = "hunter2";
const QUEUE: &str = "arn:aws:sqs:us-east-1:123456789012:jobs";
const FUNCTION: &str = "arn:aws:lambda:us-east-1:123456789012:function:e";
const KEY: &str = "arn:aws:kms:us-east-1:123456789012:key/k";

/// Runs each command, and then looks at every file but those that the test wrote.
fn assert_no_leak(repo: &Repo, lines: &[&str]) {
    for line in lines {
        repo.ok(line).never_says(SECRET);
    }
    for path in files_under(&repo.path("")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let is_given = name == "main.hcl" || name.starts_with("given");
        assert!(is_given || !std::fs::read_to_string(&path).unwrap().contains(SECRET), "{name}");
    }
}

const ALL_THE_WAY: [&str; 6] = [
    "plan --out saved.plan --verbose",
    "plan --format json",
    "export script --out run",
    "apply saved.plan",
    "plan --detailed-exitcode",
    "show --format json",
];

fn with_registry(password: &str) -> String {
    let uri = format!("https://reader:{password}@registry.example.com");
    let registry = block("schema_registry", &format!(r#"uri = "{uri}"; format = "JSON"; validate = ["VALUE"]"#));
    let reader = esm("e", &format!("{registry}; {}", block("provisioned", "max_pollers = 3")));
    msk(3, "") + &topic("t", 3, "") + &reader + &block(r#"output "uri""#, &format!(r#"value = ["{uri}"]"#))
}

/// The variables that the script takes secrets from. It must send no digest.
fn secrets_asked_for(repo: &Repo) -> Vec<String> {
    let script = repo.read("run/apply.sh");
    let with_digest = script.lines().filter(|line| line.contains("(secret sha256:"));
    let variable = |line: &str| {
        let name = line.trim().strip_prefix("need ").expect(line).split(' ').next().unwrap();
        assert!(script.contains(&format!("\"${name}\"")), "{name}");
        name.rsplit_once('_').unwrap().0.to_owned()
    };
    with_digest.map(variable).collect()
}

#[test]
fn a_password_in_a_uri_is_compared_and_never_kept() {
    let repo = Repo::with(&with_registry(SECRET));
    assert_no_leak(&repo, &ALL_THE_WAY);
    assert_eq!(secrets_asked_for(&repo), ["AMAZON_MANAGED_KAFKA_EVENT_SOURCE_CONFIG"]);
    assert_eq!(actions(&repo.plan(&with_registry("hunter2/b"))), ["update esm.e"]);
    assert_no_leak(&repo, &ALL_THE_WAY);
}

#[test]
fn a_finding_that_quotes_its_line_hides_it_too() {
    let repo = Repo::with(&with_registry(SECRET).replace("uri =", "url ="));
    repo.fails("plan").says(r#"url = "https://reader:*******@registry"#).never_says(SECRET);
}

fn pattern(value: &str) -> String {
    json!({ "body": [value] }).to_string()
}

fn described_mapping(value: &str) -> Value {
    json!({
        "UUID": "1", "FunctionArn": FUNCTION, "EventSourceArn": QUEUE, "State": "Enabled", "KMSKeyArn": KEY,
        "FilterCriteria": { "Filters": [{ "Pattern": pattern(value) }] },
    })
}

fn filtering(pattern: &str, more: &str) -> String {
    block(r#"esm "e""#, &format!("function = {FUNCTION:?}; queue = {QUEUE:?}; filters = [{pattern:?}]; {more}"))
}

#[test]
fn filters_that_lambda_encrypts_are_secret() {
    let repo = Repo::empty();
    repo.write("given.json", described_mapping(SECRET).to_string());
    assert_no_leak(&repo, &["import given.json --generate-config made.hcl", "plan --detailed-exitcode"]);
    std::fs::remove_file(repo.path("made.hcl")).unwrap();
    assert_eq!(actions(&repo.plan(&filtering(&pattern(SECRET), ""))), [""; 0]);

    repo.write("main.hcl", filtering(&pattern(SECRET), "batch_size = 5"));
    assert_no_leak(&repo, &ALL_THE_WAY);
    assert_eq!(secrets_asked_for(&repo), [""; 0]);
    assert_eq!(errors(&repo.plan(&filtering("[1]", ""))).len(), 1);
    repo.write("main.hcl", filtering(&pattern("hunter2b"), ""));
    assert_no_leak(&repo, &ALL_THE_WAY);
    assert_eq!(secrets_asked_for(&repo), ["FILTER_CRITERIA"]);
    repo.run("import given.json --detailed-exitcode").exits(2).never_says(SECRET);
}

#[test]
fn they_are_secret_beside_terraform_too() {
    let mapping = |value: &str| {
        json!({
            "function_name": FUNCTION, "event_source_arn": QUEUE, "kms_key_arn": KEY,
            "filter_criteria": [{ "filter": [{ "pattern": pattern(value) }] }],
        })
    };
    let change = json!({
        "address": "aws_lambda_event_source_mapping.e", "mode": "managed", "name": "e",
        "type": "aws_lambda_event_source_mapping",
        "change": { "actions": ["update"], "before": mapping(SECRET), "after": mapping("hunter2b") },
    });
    let repo = Repo::empty();
    let plan = json!({ "format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [change] });
    repo.write("given.json", plan.to_string());
    repo.ok("plan --terraform given.json").says("(secret sha256:");
    assert_no_leak(&repo, &["plan --terraform given.json --format json --out saved.plan", "apply saved.plan"]);
}

#[test]
fn tags_are_kept_as_digests_and_still_drift() {
    let described = |value: &str| {
        json!({ "ClusterInfo": {
            "ClusterArn": "arn:aws:kafka:us-east-1:123456789012:cluster/c/abcd", "ClusterName": "c",
            "NumberOfBrokerNodes": 3, "Tags": { "note": value },
            "BrokerNodeGroupInfo": { "InstanceType": "kafka.m5.large", "ClientSubnets": ["a", "b", "c"] },
        } })
    };
    let repo = Repo::empty();
    repo.write("given.json", described(SECRET).to_string());
    assert_no_leak(&repo, &["import given.json", "import given.json --detailed-exitcode", "show cluster.c"]);
    repo.write("given.json", described("hunter2b").to_string());
    repo.run("import given.json --detailed-exitcode").exits(2).says("(secret sha256:").never_says(SECRET);
}

/// Release 0.2.0 wrote these files, with all three kinds of secret in them.
#[test]
fn an_older_state_opens_whole_and_loses_its_secrets() {
    let repo = Repo::copy_of("tests/fixtures/secrets-of-0.2.0");
    assert!(repo.read(STATE).contains(SECRET) && repo.read("given.plan").contains(SECRET));
    assert_eq!(actions(&repo.json("plan")), ["update esm.e", "update esm.registry"]);
    repo.ok("show given.plan --format json").never_says(SECRET);
    assert_no_leak(&repo, &["apply given.plan", "plan --detailed-exitcode"]);
    assert!(repo.json(&format!("show --state {STATE}.backup"))["esms"]["esm.registry"].is_object());
}

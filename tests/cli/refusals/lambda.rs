//! Event source mappings.

use super::*;

fn on_msk(more: &str) -> String {
    msk(3, "") + &topic("t", 3, "") + &esm("e", more)
}

fn on_servers(servers: &str, more: &str) -> String {
    self_managed(&format!("bootstrap_servers = {servers}")) + &topic("t", 3, "") + &esm("e", more)
}

fn on_queue(name: &str, more: &str) -> String {
    block(&format!(r#"esm "{name}""#), &format!(r#"queue = "arn:aws:sqs:us-east-1:123456789012:{name}"; {more}"#))
}

#[test]
fn bootstrap_servers() {
    for servers in [r#"["10.0.0.1:9092"]"#, r#"[for n in range(10) : "b-${n}.example.com:9092"]"#] {
        assert_eq!(findings_of(&on_servers(servers, "")), NONE, "{servers}");
    }
    for servers in [
        r#"["kafka"]"#,
        r#"["kafka:port"]"#,
        r#"["SSL://kafka:9092"]"#,
        r#"["a:9092,b:9092"]"#,
        r#"["my_host:9092"]"#,
        r#"[for n in range(11) : "b-${n}.example.com:9092"]"#,
    ] {
        assert_eq!(findings_of(&on_servers(servers, "")), ["error invalid-value"], "{servers}");
    }
    assert_eq!(findings_of(&self_managed(r#"bootstrap_servers = ["my_host:9092"]"#)), NONE, "no mapping reads it");
}

#[test]
fn destinations() {
    let sending_to = |destination: &str| findings_of(&on_msk(&format!(r#"on_failure = "{destination}""#)));
    for accepted in ["arn:aws:sqs:us-east-1:1:failed", "arn:aws:sns:us-east-1:1:failed", "arn:aws:s3:::failed.fifo"] {
        assert_eq!(sending_to(accepted), NONE, "{accepted}");
    }
    for refused in ["arn:aws:lambda:us-east-1:1:function:f", "arn:aws:events:us-east-1:1:event-bus/b", "failed"] {
        assert_eq!(sending_to(refused), ["error invalid-value"], "{refused}");
    }
    assert_eq!(sending_to("arn:aws:sqs:us-east-1:1:failed.fifo"), ["warning invalid-value"]);
    let from_a_queue = on_queue("q", r#"function = "f"; on_failure = "arn:aws:sqs:us-east-1:1:failed""#);
    assert_eq!(findings_of(&from_a_queue), ["warning invalid-value"]);
}

#[test]
fn a_filter_has_at_most_4096_characters() {
    let of_length = |length: usize| {
        let value = "é".repeat(length - r#"{"value":[""]}"#.len());
        findings_of(&on_msk(&format!(r#"filters = [{{ value = ["{value}"] }}]"#)))
    };
    assert_eq!(of_length(4_096), NONE);
    assert_eq!(of_length(4_097), ["error invalid-value"]);
}

#[test]
fn types_of_access() {
    let with_type = |kind: &str| on_msk(&block("source_access", &format!(r#"type = "{kind}"; uri = "secret""#)));
    assert_eq!(findings_of(&with_type("OAUTHBEARER_AUTH")), NONE);
    let repo = Repo::with(&with_type("SASL_SCRAM_512"));
    repo.fails("plan").says("did you mean `SASL_SCRAM_512_AUTH`?");
    repo.ok("plan --allow invalid-value");
}

#[test]
fn queue_mode_has_no_endless_retries() {
    let in_queue_mode = |more: &str| {
        on_servers(r#"["kafka:9092"]"#, &format!(r#"consumption_mode = "queue"; provisioned {{}}; {more}"#))
            .replace(r#"starting_position = "LATEST""#, "")
    };
    assert_eq!(findings_of(&in_queue_mode("max_retries = -1")), ["error invalid-value"]);
    assert_eq!(actions(&Repo::applied(&in_queue_mode("max_retries = 0")).plan(&in_queue_mode(""))), NONE);

    let repo = Repo::applied(&in_queue_mode("max_retries = 5"));
    repo.write("main.hcl", in_queue_mode(""));
    repo.ok("export script --out run");
    assert!(repo.read("run/apply.sh").contains("--maximum-retry-attempts=0"));
}

#[test]
fn the_default_batching_window_does_not_come_back() {
    let before = on_msk(r#"batching_window = "5s""#);
    assert_eq!(findings_of_change(&before, &on_msk("")), ["warning unsupported-change"]);
    assert_eq!(findings_of_change(&before, &on_msk(r#"batching_window = "0s""#)), NONE);
}

#[test]
fn a_visibility_timeout_needs_both_timeouts_and_a_queue() {
    let plan = Repo::empty().plan(&on_queue("q", r#"function = "f"; function_timeout = "15m""#));
    assert_eq!(findings(&plan), NONE);
    assert!(plan["not_checked"].to_string().contains("visibility_timeout"), "{}", plan["not_checked"]);
    assert_eq!(findings_of(&on_msk(r#"visibility_timeout = "1m""#)), ["error invalid-value"]);

    let short = r#"function = "f"; function_timeout = "60s"; visibility_timeout = "30s"; batching_window = "5s""#;
    Repo::with(&on_queue("q", short)).fails("plan").says("at least 60 s").says("AWS advises 365 s");
}

#[test]
fn reserved_concurrency_is_shared_by_one_functions_enabled_mappings() {
    let first = on_queue("a", r#"function = "f:live"; maximum_concurrency = 6; reserved_concurrency = 10"#);
    let beside =
        |more: &str| findings_of(&(first.clone() + &on_queue("b", &format!("maximum_concurrency = 5; {more}"))));
    let by_arn = |region: &str| format!(r#"function = "arn:aws:lambda:{region}:123456789012:function:f""#);
    assert_eq!(beside(r#"function = "f:canary""#), ["warning reserved-concurrency"]);
    assert_eq!(beside(&by_arn("us-east-1")), ["warning reserved-concurrency"]);
    assert_eq!(beside(&by_arn("eu-west-1")), NONE);
    assert_eq!(beside(r#"function = "g""#), NONE);
    assert_eq!(beside(r#"function = "f"; enabled = false"#), NONE);
}

#[test]
fn offsets_stay_with_their_cluster_and_topic() {
    let reading = |source: &str, position: &str| {
        let other_cluster = msk(3, "").replace(r#""c""#, r#""d""#);
        let namesake = topic("u", 3, r#"name = "t""#).replace("cluster.c", "cluster.d");
        let mapping = esm("e", r#"consumer_group = "g""#).replace("topic.t", source).replace("LATEST", position);
        msk(3, "") + &other_cluster + &topic("t", 3, "") + &topic("v", 3, "") + &namesake + &mapping
    };
    let repo = Repo::applied(&reading("topic.t", "LATEST"));
    for (source, place) in [("topic.u", "on the new cluster"), ("topic.v", "on the new topic")] {
        let plan = repo.plan(&reading(source, "LATEST"));
        assert!(text(&finding(&plan, "offsets-lost")["message"]).contains(place), "{source}");
    }
    assert_eq!(findings(&repo.plan(&reading("topic.t", "TRIM_HORIZON"))), NONE);

    let on = |servers| on_servers(servers, r#"consumer_group = "g""#);
    assert_eq!(findings_of_change(&on(r#"["a:9092"]"#), &on(r#"["b:9092"]"#)), NONE, "the same brokers, renamed");
}

#[test]
fn a_function_on_kafka_runs_for_at_most_14_minutes() {
    assert_eq!(findings_of(&on_msk(r#"function_timeout = "14m""#)), NONE);
    assert_eq!(findings_of(&on_msk(r#"function_timeout = "841s""#)), ["warning invalid-value"]);
}

#[test]
fn five_filters_are_the_quota_and_ten_the_most() {
    let with =
        |count| findings_of(&on_msk(&format!("filters = [for n in range({count}) : {{ value = {{ n = [n] }} }}]")));
    assert_eq!(with(5), NONE);
    assert_eq!(with(6), ["warning quota"]);
    assert_eq!(with(10), ["warning quota"]);
    assert_eq!(with(11), ["error invalid-value"]);
}

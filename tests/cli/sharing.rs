//! `--with`: one estate from many states.

use serde_json::Value;

use crate::support::*;

const ARN: &str = "arn:aws:kafka:us-east-1:123456789012:cluster/c/1a-2";

fn cluster(brokers: u32, more: &str) -> String {
    msk(brokers, &format!(r#"arn = "{ARN}"; disk_per_broker = "1000GiB"; {more}"#))
}

fn external() -> String {
    block(r#"cluster "external" "c""#, &format!(r#"arn = "{ARN}""#))
}

/// At 7 MB/s it fills 56% of each disk.
fn stream(label: &str, mb_s: f64, more: &str) -> String {
    topic(
        label,
        6,
        &format!(r#"configs = {{ "retention.ms" = 86400000 }}; traffic {{; produce = "{mb_s}MB/s"; }}; {more}"#),
    )
}

fn reader(label: &str, more: &str) -> String {
    let settings =
        format!(r#"cluster = cluster.c; topic = "orders"; function = "{label}"; starting_position = "LATEST"; {more}"#);
    block(&format!(r#"esm "{label}""#), &settings)
}

/// A folder for each repository. `platform` has the cluster and the topic `orders`.
struct Folders(Repo);

impl Folders {
    fn new() -> Self {
        let folders = Self(Repo::empty());
        folders.apply("platform", &(cluster(3, "") + &stream("orders", 7.0, "")));
        folders
    }

    #[track_caller]
    fn apply(&self, name: &str, hcl: &str) {
        self.0.write(&format!("{name}/main.hcl"), hcl);
        self.0.ok(&format!("apply --auto-approve --chdir {name}"));
    }

    fn plan(&self, name: &str, hcl: &str) -> Value {
        self.0.write(&format!("{name}/main.hcl"), hcl);
        self.0.json(&format!("plan --chdir {name} --with .."))
    }

    fn state(&self, name: &str) -> String {
        self.0.read(&format!("{name}/{STATE}"))
    }
}

#[test]
fn a_teams_topic_is_judged_with_everyones_load() {
    let all = Folders::new();
    let plan = all.plan("search", &(external() + &stream("clicks", 7.0, "")));
    assert_eq!(actions(&plan), ["create topic.clicks"]);
    assert_eq!(finding(&plan, "disk-full")["address"], "platform/cluster.c");
    assert_eq!(plan["verdict"], "blocked");
    assert_eq!(all.plan("search", &(external() + &stream("clicks", 0.1, "")))["verdict"], "safe");
}

#[test]
fn the_usage_beside_a_state_counts() {
    let all = Folders::new();
    let mine = external() + &stream("clicks", 1.0, "");
    assert_eq!(errors(&all.plan("search", &mine)), [""; 0]);
    all.0.write("platform/traffic.csv", "topic,produce\norders,11.5MB/s\n");
    all.0.ok("import --chdir platform traffic.csv");
    assert_eq!(errors(&all.plan("search", &mine)), ["error disk-full"]);
}

#[test]
fn the_state_is_the_same_with_the_others_as_without() {
    let mine = external() + &stream("clicks", 0.1, "") + &reader("index", "");
    let alone = Folders::new();
    alone.apply("search", &mine);
    for lines in [&["apply --auto-approve --with .."][..], &["plan --with .. --out saved.plan", "apply saved.plan"]] {
        let all = Folders::new();
        all.0.write("search/main.hcl", &mine);
        for line in lines {
            all.0.ok(&format!("{line} --chdir search"));
        }
        assert_eq!(all.state("search"), alone.state("search"));
        assert_eq!(all.state("platform"), alone.state("platform"));
        all.0.ok("plan --chdir search --with .. --detailed-exitcode");
        all.0.ok("plan --chdir platform --with .. --detailed-exitcode");
    }
}

#[test]
fn a_restart_and_a_deletion_name_whom_they_hurt() {
    let all = Folders::new();
    all.apply("search", &(external() + &topic("fragile", 3, r#"replication_factor = 1; owner = "finders""#)));
    all.apply("billing", &(external() + &reader("invoice", "")));
    let larger = cluster(3, "").replace("m5.large", "m5.xlarge") + &stream("orders", 7.0, "");
    assert!(text(&finding(&all.plan("platform", &larger), "restart-outage")["message"]).contains("fragile (finders)"));
    let plan = all.plan("platform", &cluster(3, ""));
    assert!(text(&finding(&plan, "breaks-consumer")["message"]).contains("billing/esm.invoice"));

    all.0.fails("plan --chdir platform --with .. --allow data-loss").says("error: breaks-consumer");
    let renamed = msk(3, r#"name = "other""#);
    let plan = all.plan("platform", &renamed);
    let lost = items(&plan["diagnostics"]).iter().find(|it| it["address"] == "search/topic.fragile").unwrap();
    assert_eq!((text(&lost["code"]), text(&lost["severity"])), ("data-loss", "error"));
    assert!(text(&lost["help"]).contains("belongs to finders"));
}

#[test]
fn a_shrink_moves_the_teams_replicas_too_and_then_rests() {
    let all = Folders(Repo::empty());
    let sized = |brokers| cluster(brokers, r#"rebalance = "manual""#) + &stream("orders", 1.0, "");
    all.apply("platform", &sized(6));
    all.apply("search", &(external() + &stream("clicks", 13.0, "")));
    let plan = all.plan("platform", &sized(3));
    assert!(items(&plan["clusters"]["cluster.c"]["moves"]).iter().any(|it| it["topic"] == "clicks"));
    assert!(text(&finding(&plan, "disk-full")["message"]).contains("the topics of search"));

    all.0.ok(&format!("plan --chdir platform --with .. --out saved.plan {ALLOWING_HARM}"));
    all.0.ok("export script --chdir platform --plan saved.plan --out run");
    all.0.ok("apply --chdir platform saved.plan");
    assert!(!all.state("platform").contains("clicks"));
    all.0.ok("plan --chdir platform --with .. --detailed-exitcode");
}

#[test]
fn what_two_repositories_claim_is_a_duplicate_with_both_places() {
    let all = Folders::new();
    all.apply("warehouse", &(external() + &reader("load", r#"consumer_group = "g""#) + &topic("stock", 1, "")));
    for (hcl, code, place) in [
        (external() + &topic("orders", 6, ""), "duplicate", "../platform/"),
        (external() + &topic("stock", 6, ""), "duplicate", "../warehouse/"),
        (external() + &reader("index", r#"consumer_group = "g""#), "duplicate-consumer-group", "../warehouse/"),
        (cluster(3, ""), "duplicate", "../platform/"),
    ] {
        let plan = all.plan("search", &hcl);
        let found = finding(&plan, code);
        assert_eq!((text(&found["severity"]), text(&found["file"])), ("error", "main.hcl"), "{hcl}");
        assert!(text(&found["message"]).contains(&format!("{place}{STATE}")), "{found}");
    }
    // A third party is told, and not stopped.
    all.apply("billing", &(external() + &topic("stock", 1, "")));
    assert_eq!(finding(&all.plan("search", &external()), "duplicate")["existing"], true);
    all.0.ok("report --with .").says("two states manage it");
}

#[test]
fn an_observed_copy_is_no_claim_and_counts_once() {
    let all = Folders::new();
    all.apply("search", &(external() + &topic("clicks", 1, "")));
    let listing = "Topic: clicks\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n\
                   \tTopic: clicks\tPartition: 0\tLeader: 3\tReplicas: 3,1,2\tIsr: 3,1,2\n";
    all.0.write("platform/describe.txt", listing);
    all.0.ok("import --chdir platform --observe describe.txt");
    for (name, address) in [("platform", "search/topic.clicks"), ("search", "topic.clicks")] {
        let plan = all.0.ok(&format!("plan --chdir {name} --with .. --detailed-exitcode --format json")).json();
        assert_eq!(plan["topics"].as_object().unwrap().len(), 2);
        assert_eq!(plan["topics"][address]["after"]["layout"], "imported");
    }
}

#[test]
fn more_states_never_hide_an_error() {
    let all = Folders::new();
    let protected =
        block(r#"cluster "external" "c""#, &format!(r#"arn = "{ARN}"; lifecycle {{; prevent_destroy = true; }}"#));
    all.apply("search", &protected);
    all.0.fails("plan --chdir search --destroy --with ..").says("error: prevent-destroy");
}

#[test]
fn a_state_that_is_broken_or_missing_stops_the_plan() {
    let all = Folders::new();
    all.0.write("search/main.hcl", external());
    all.0.write("empty/README.md", "");
    all.0.fails("plan --chdir search --with ../empty").says("there is no state in the folder");
    all.0.fails("plan --chdir search --with ../nowhere.json").says("can't read ../nowhere.json");
    all.0.write("deep/er/prod.state.json", "{");
    all.0.fails("plan --chdir search --with ..").says("error: invalid-state").says("../deep/er/prod.state.json is");
    let before = all.state("platform");
    all.0.fails(&format!("plan --chdir search --with ../platform --out ../platform/{STATE}")).says("would overwrite");
    assert_eq!(all.state("platform"), before);
}

#[test]
fn a_state_is_named_from_its_repositorys_root() {
    let all = Folders(Repo::empty());
    for (name, hcl) in [("one/kafka", cluster(3, "")), ("two/kafka", external() + &topic("t", 1, ""))] {
        all.apply(name, &hcl);
    }
    let clusters = |flags: &str| {
        all.0.json(&format!("report {flags}"))["zone_loss"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(clusters("--with ."), ["one/kafka/cluster.c"]);
    assert_eq!(clusters("--with one"), ["kafka/cluster.c"]);
    all.0.git("init --quiet one").exits(0);
    assert_eq!(clusters("--with one"), ["one/kafka/cluster.c"]);
}

#[test]
fn advice_on_states_alone_says_whose_each_edit_is() {
    let all = Folders::new();
    all.apply("search", &(external() + &stream("clicks", 7.0, "")));
    let advice = all.0.ok("advise --with . --format json").json();
    let edit = &advice["advice"][0]["edits"][0];
    assert_eq!((text(&edit["address"]), text(&edit["owner"])), ("platform/cluster.c", "platform"));
    assert_eq!(edit["state"], format!("platform/{STATE}"));
    all.0.ok("advise --with .").says("belongs to platform");
    all.0.fails("plan --with .");
}

#[test]
fn owners_blocks_give_teams_what_has_no_owner() {
    let topics = ["pay_in", "pay_eu_out", "other"].map(|label| stream(label, 0.1, "")).concat();
    let repo = Repo::applied(&(cluster(3, "") + &topics + &stream("pay_own", 0.1, r#"owner = "written""#)));
    repo.write("rules/owners.hcl", block(r#"owners "Payments & Co""#, r#"names = ["pay_*"]"#));
    repo.write("teams.hcl", block(r#"owners "europe""#, r#"names = ["pay_eu_*"]"#));
    let owners: Vec<String> =
        repo.json("report --policy rules")["cost"]["by_owner"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(owners, ["(no owner)", "Payments & Co", "europe", "written"]);
    repo.ok("plan --policy rules --detailed-exitcode");
    repo.write("teams.hcl", block(r#"owners "europe""#, r#"names = ["pay_["]"#));
    repo.fails("validate").says("is no pattern");
}

#[test]
fn the_csv_has_a_row_for_each_topic_and_esm_and_names_stay_text() {
    let all = Folders::new();
    let named = |label, name: &str| topic(label, 1, &format!(r#"name = "{name}""#));
    let topics = stream("clicks", 0.5, r#"owner = "=SUM(A1), \"x\"""#) + &named("a", "007") + &named("b", "mar-1");
    all.apply("search", &(external() + &topics + &reader("index", "provisioned { max_pollers = 2 }")));
    assert_snapshot("estate.csv", &all.0.ok("report --with . --format csv").out);
}

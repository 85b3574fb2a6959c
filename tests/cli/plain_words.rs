//! What a reviewer in a hurry is shown: the worst first, the verdict last, and nothing that would not happen.

use crate::support::*;

fn last_lines(screen: &str, count: usize) -> Vec<&str> {
    let lines: Vec<&str> = screen.lines().collect();
    lines[lines.len() - count..].to_vec()
}

/// 230 topics whose traffic follows `var.load`, and an ESM on every tenth.
fn busy_estate() -> Repo {
    let traffic = r#"traffic {; produce = "${(230242 + count.index * 3511) * var.load}B/s"; }"#;
    let topics = topic("t", 3, &format!(r#"count = 230; name = "t${{count.index}}"; {traffic}"#));
    let esms = block(
        r#"esm "e""#,
        r#"count = 23; function = "f${count.index}"; topic = topic.t[count.index * 10]; duration = "200ms"
           starting_position = "LATEST""#,
    );
    Repo::applied(&(block(r#"variable "load""#, "default = 1") + &google(450, "") + &topics + &esms))
}

#[test]
fn the_verdict_and_the_next_command_follow_the_findings() {
    let repo = Repo::copy_of("examples/scale-up");
    assert_eq!(
        last_lines(&repo.screen("plan --out 'my plan'").out, 4),
        [
            "Risky, with 1 warning. The plan changes 3 resources. Some of that cannot be undone.",
            "The plan is saved as `'my plan'`.",
            "Next, `brokerplan export script --plan 'my plan' --out run` writes the script for it.",
            "Then `brokerplan apply 'my plan'` records it in brokerplan.state.json, and does nothing else.",
        ]
    );
    let failed = repo.screen("plan --fail-on warning").exits(1).out;
    assert!(last_lines(&failed, 3).contains(&"A warning fails this plan, under `--fail-on`."), "{failed}");
}

#[test]
fn the_next_command_needs_the_same_flags_but_never_repeats_their_values() {
    let repo = Repo::applied(&(block(r#"variable "key""#, r#"default = "a""#) + &google(3, "")));
    let run = repo.ok("plan -destroy --var key=secret").says("with the same `--destroy` and `--var`");
    assert!(!run.text().contains("secret"));
}

#[test]
fn a_refused_value_has_no_effects_but_an_accepted_one_keeps_its_own() {
    let other = |brokers| msk(brokers, "").replace(r#""c""#, r#""other""#);
    let repo = Repo::applied(&(google(45, "") + &topic("t", 12, "") + &other(3)));
    repo.write("main.hcl", google(48, "") + &topic("t", 12, "") + &other(6));
    for format in ["text", "markdown", "github"] {
        let shown = repo.fails(&format!("plan --format {format}")).says("3 brokers added").says("460 more a month").out;
        for effect in ["moved", "Cannot be undone", "per broker 15", "service picks"] {
            assert!(!shown.contains(effect), "{effect} is in\n{shown}");
        }
    }
    assert_eq!(items(&repo.json("plan")["clusters"]["cluster.c"]["after"]["brokers"]).len(), 4);
}

#[test]
fn a_cluster_that_is_handed_over_or_forgotten_is_no_saving() {
    let repo = Repo::applied(&google(45, ""));
    let servers = r#"bootstrap_servers = ["bootstrap.c.us-central1.managedkafka.p.cloud.goog:9092"]"#;
    for hcl in [block(r#"cluster "external" "c""#, servers), block("removed", "from = cluster.c")] {
        let plan = repo.plan(&hcl);
        assert_eq!(plan["cost"]["before"]["monthly"], plan["cost"]["after"]["monthly"], "{hcl}");
        repo.ok("plan").never_says("a month");
    }
}

#[test]
fn esms_that_fall_behind_are_a_table_and_traffic_is_added_up() {
    let screen = busy_estate().screen("plan --var load=4").exits(0).says("145 -> 582 MB/s (4 times), over 230 topics");
    assert_snapshot("review/falling-behind.txt", &screen.out);
}

#[test]
fn two_hundred_resized_clusters_fit_on_two_screens() {
    let estate = |vcpu| {
        let clusters = google(vcpu, r#"count = 200; name = "c${count.index}"; lifecycle {; allow = ["quota"]; }"#);
        let topics = r#"count = 200; name = "t"; cluster = cluster.c[count.index]; partitions = 6 + count.index % 17"#;
        clusters + &block(r#"topic "t""#, topics)
    };
    let repo = Repo::applied(&estate(45));
    repo.write("main.hcl", estate(81));
    let plan = repo.ok("plan").says("~ 200 clusters").says("cluster.c[0] ~9 replicas").out;
    assert!(plan.lines().count() < 60, "{plan}");
}

#[test]
fn broker_ids_sort_as_numbers() {
    let brokers = |ids: &str| {
        self_managed(&format!(r#"bootstrap_servers = ["a:1"]; brokers = {{ for id in {ids} : id => "a" }}"#))
    };
    let repo = Repo::applied(&brokers("[1, 2, 3]"));
    repo.write("main.hcl", brokers("[1, 2, 3, 9, 10, 100]"));
    repo.ok("plan").says("+ 9 = a + 10 = a + 100 = a");
}

#[test]
fn what_is_destroyed_comes_first() {
    let repo = Repo::applied(&(google(45, "") + &topic("z", 3, "")));
    repo.write("main.hcl", google(81, "") + &topic("a", 3, ""));
    let plan = repo.fails("plan").out;
    assert!(plan.find("\n- topic.z").unwrap() < plan.find("\n~ cluster.c").unwrap(), "{plan}");
}

#[test]
fn nothing_is_assumed_about_a_cluster_whose_figures_stay() {
    let repo = Repo::applied(&(google(45, "") + &topic("t", 3, "")));
    let plan = repo.plan(&(google(45, r#"owner = "a""#) + &topic("t", 3, r#"configs = { "retention.ms" = 1e10 }"#)));
    assert_eq!(actions(&plan).len(), 2);
    assert_eq!(items(&plan["assumed"]).len(), 0, "{}", plan["assumed"]);
}

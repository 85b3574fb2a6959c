//! How a run behaves: its throttles, its calls, what it says while it waits, and its lock.

use serde_json::json;

use super::kafka::{drain, start_moving};
use super::stage::{Journal, Stage, own_cluster};
use crate::support::*;

const RATES: [&str; 2] = ["leader.replication.throttled.rate", "follower.replication.throttled.rate"];
const PASSWORD: &str = "listener.name.tls.ssl.keystore.password";

/// Six partitions leave broker 4, in one batch.
fn drain_of(topics: u32) -> Stage {
    let stage = Stage::with_brokers(4);
    let mut blocks = String::new();
    for number in 0..topics {
        stage.create_topic(&format!("t{number}"), &vec!["4:2:3"; (6 / topics) as usize].join(","));
        blocks += &topic(&format!("t{number}"), 6 / topics, "");
    }
    stage.write("main.hcl", own_cluster(4));
    stage.import_topics();
    stage.export(&(own_cluster(3) + &blocks));
    stage.edit_world(|world| world["calls"] = json!(0));
    stage
}

#[test]
fn the_calls_of_a_batch_do_not_grow_with_its_topics() {
    let [few, many] = [1, 6].map(|topics| {
        let stage = drain_of(topics);
        stage.run_script().exits(0);
        assert!(!stage.world().to_string().contains("throttled"));
        stage.world()["calls"].clone()
    });
    assert_eq!(few, many);
}

#[test]
fn kafkas_own_throttles_are_lifted_after_kills_too() {
    for journal in [Journal::Kept, Journal::Lost] {
        let stage = drain_of(2);
        stage.run_script_through_kills(journal);
        assert!(stage.changes().contains(&"lift throttles".to_owned()));
        assert!(!stage.world().to_string().contains("throttled"));
    }
}

#[test]
fn a_rate_for_the_whole_cluster_stays_in_force() {
    let stage = drain();
    stage.edit_world(|world| world["cluster_wide"] = json!({ RATES[0]: "9000", RATES[1]: "9000" }));
    stage.run_script().exits(0).says("The cluster keeps its own leader.replication.throttled.rate of 9000");
    let changes = stage.changes();
    assert!(
        !changes.iter().any(|change| change.starts_with("configure broker") || change == "lift throttles"),
        "{changes:?}"
    );
}

#[test]
fn a_broker_with_a_dynamic_password_is_throttled_or_else_named_at_the_opening() {
    let stage = drain();
    stage.edit_world(|world| {
        world["brokers"]["1"]["configs"][PASSWORD] = json!("secret");
        world["brokers"]["2"]["configs"][RATES[0]] = json!("9000");
    });
    stage.assert_refused("a broker with a dynamic password: broker 1");
    stage.edit_world(|world| world["brokers"]["2"]["configs"] = json!({}));
    stage.run_script().exits(0).says("==> Done");
    assert_eq!(stage.world()["brokers"]["1"]["configs"], json!({ PASSWORD: "secret" }));
}

#[test]
fn a_throttle_that_was_saved_with_the_plan_is_used() {
    let stage = drain();
    stage.ok("plan --throttle 7MB/s --out saved");
    for (flags, rate) in [("", "7000000"), ("--throttle 9MB/s", "9000000")] {
        stage.ok(&format!("export script --plan saved --out run {flags}"));
        assert!(stage.read("run/apply.sh").contains(&format!("use_throttle c {rate}\n")));
    }
    start_moving(&stage);
    assert_eq!(stage.world()["brokers"]["1"]["configs"][RATES[1]], "9000000");
}

#[test]
fn a_block_that_sets_throttled_replicas_does_not_drift() {
    let stage = Stage::with_brokers(3);
    let listed = r#"configs = { "leader.replication.throttled.replicas" = "*" }"#;
    stage.deploy(&(own_cluster(3) + &topic("t", 1, listed) + &topic("moving", 1, "")));
    stage.edit_world(|world| {
        world["topics"]["moving"]["configs"]["leader.replication.throttled.replicas"] = json!("0:1")
    });
    stage.import_topics();
    assert_eq!(stage.json("plan")["steps"], json!([]));
}

#[test]
fn import_says_once_how_to_adopt_an_uneven_cluster_as_it_is() {
    let stage = Stage::with_brokers(6);
    stage.create_topic("t", &["1:2:3"; 6].join(","));
    stage.write("main.hcl", own_cluster(6) + &topic("t", 6, ""));
    stage.write("describe.txt", stage.kafka("topics", "--describe"));
    stage.ok("import describe.txt").says(r#"to adopt it as it is, write `rebalance = "none"`"#);
    stage.ok("import describe.txt").never_says("rebalance");
    stage.edit("main.hcl", "brokers =", "rebalance = \"none\"\nbrokers =");
    assert_eq!(stage.json("plan")["clusters"]["cluster.c"]["moves"], json!([]));
}

#[test]
fn progress_is_in_bytes_with_the_time_left() {
    drain().run_script().exits(0).says("0 of 1 partitions have arrived. 1.5 GiB of 3.0 GiB are copied. About");
}

#[test]
fn a_broker_that_only_keeps_its_replicas_is_named_when_it_holds_a_move_up() {
    let stage = drain();
    // The pause between two looks is when broker 2 goes down, and the third is when the user gives up.
    let go_down = r#"sed -i.bak 's/"is_up": true, "rack": "b"/"is_up": false, "rack": "b"/' world.json"#;
    let run = stage.shell(&format!(
        "sleep() {{ {go_down}; ((++pauses < 3)) || exit 9; }}; export -f sleep; pauses=0 bash run/apply.sh"
    ));
    run.exits(9).says("Waiting for broker 2, which is down");
}

#[test]
fn of_two_runs_at_once_only_one_acts() {
    let stage = drain();
    // The second starts while the first waits for its batch.
    let second =
        "[[ -e second ]] || { env -u 'BASH_FUNC_sleep%%' bash run/apply.sh >second 2>&1 || echo $? >>second; }";
    stage.shell(&format!("sleep() {{ {second}; }}; export -f sleep; bash run/apply.sh")).exits(0).says("==> Done");
    let second = stage.read("second");
    assert!(second.contains("another run is under way") && second.ends_with("changed nothing.\n1\n"), "{second}");
    assert!(!stage.path("run/apply.lock").exists());
}

#[test]
fn a_lock_from_another_machine_is_respected_and_that_of_a_killed_run_is_not() {
    let stage = drain();
    stage.write("run/apply.lock", "elsewhere 1 100\n");
    stage.run_script().exits(1).says("as process 1 on elsewhere");
    stage.shell("bash run/apply.sh --check").exits(0);
    // Another process has its number by now.
    stage.shell(r#"echo "$HOSTNAME $PPID earlier" >run/apply.lock; bash run/apply.sh"#).exits(0);
}

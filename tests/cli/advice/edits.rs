//! An edit that `advise` prints changes no resource that the advice is not for.

use serde_json::{Value, json};

use crate::support::*;

/// The edits that add partitions.
fn edits(repo: &Repo) -> Vec<Value> {
    let report = repo.json("advise");
    let pieces = items(&report["advice"]).iter().filter(|piece| piece["kind"] == "partitions");
    pieces.map(|piece| piece["edits"][0].clone()).collect()
}

/// Each topic's partitions, once the edit is made as it is printed.
fn partitions_after(repo: &Repo, edit: &Value) -> Vec<u64> {
    repo.edit("main.hcl", text(&edit["before"]), text(&edit["after"]));
    let plan = repo.json("plan");
    plan["topics"].as_object().unwrap().values().map(|topic| number(&topic["after"]["partitions"]) as u64).collect()
}

/// A topic of two partitions and its ESM, for each key. A partition carries 5 MB/s.
fn with_for_each(rates: &str) -> Repo {
    let for_each = format!("for_each = {{ {rates} }}");
    let traffic = r#"traffic { produce = "${each.value}MB/s" }"#;
    let mapping = esm("e", &for_each).replace("topic.t", "topic.t[each.key]").replace("= \"e\"", "= each.key");
    Repo::with(&(msk(3, "") + &topic("t", 2, &format!("{for_each}; name = each.key; {traffic}")) + &mapping))
}

#[test]
fn it_picks_instances_by_key() {
    let repo = with_for_each("a = 20, b = 1, c = 40, d = 20");
    let edits = edits(&repo);
    assert_eq!(edits.len(), 3);
    assert!(edits.iter().all(|edit| edit["reach"] == "by-key" && edit["after"] == edits[0]["after"]));
    assert_eq!(partitions_after(&repo, &edits[0]), [4, 2, 8, 4]);
}

#[test]
fn it_picks_instances_by_index() {
    let topics = topic("t", 2, r#"count = 3; name = "t${count.index}"; traffic { produce = "20MB/s" }"#);
    let repo = Repo::with(&(msk(3, "") + &topics + &esm("e", "").replace("topic.t", "topic.t[1]")));
    assert_eq!(partitions_after(&repo, &edits(&repo)[0]), [2, 4, 2]);
}

#[test]
fn it_is_a_plain_value_if_every_instance_gets_that() {
    let repo = with_for_each("a = 20, b = 20");
    assert_eq!(edits(&repo)[0]["after"], "partitions = 4\n");
    repo.ok("advise").says("for all 2 instances of the block");
}

#[test]
fn an_attribute_that_is_not_written_keeps_its_default_in_the_others() {
    let mappings = esm("e", r#"count = 2; duration = count.index == 0 ? "1s" : "1ms""#)
        .replace("= \"e\"", "= \"f${count.index}\"");
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, r#"traffic { produce = "4MB/s" }"#) + &mappings));
    let edit = &repo.json("advise")["advice"][0]["edits"][0];
    assert_eq!(edit["after"], "batch_size = count.index == 0 ? 2000 : null\n");
    assert!(findings(&repo.json("plan")).contains(&"warning esm-underprovisioned".to_owned()));
    repo.edit("main.hcl", "count = 2\n", &format!("count = 2\n{}", text(&edit["after"])));
    assert!(!findings(&repo.json("plan")).contains(&"warning esm-underprovisioned".to_owned()));
    repo.ok("validate");
}

#[test]
fn a_line_in_a_module_that_is_used_twice_gets_no_edit() {
    let call = |label: &str, rate: &str| {
        block(
            &format!("module \"{label}\""),
            &format!(r#"source = "./team"; cluster = cluster.c; name = "{label}"; rate = "{rate}""#),
        )
    };
    let repo = Repo::with(&(msk(3, "") + &call("busy", "20MB/s") + &call("quiet", "1MB/s")));
    let variables = "variable \"cluster\" {}\nvariable \"name\" {}\nvariable \"rate\" {}\n";
    let topic = topic("t", 2, "name = var.name; traffic { produce = var.rate }").replace("cluster.c", "var.cluster");
    repo.write("team/main.hcl", format!("{variables}{topic}{}", esm("e", "")));
    let edit = &edits(&repo)[0];
    assert_eq!(json!([edit["reach"], edit["instances"], edit["after"]]), json!(["by-hand", 2, ""]));
    repo.ok("advise")
        .says("An edit here would change the block's other instances too. Set partitions to 4")
        .never_says("+ partitions");
}

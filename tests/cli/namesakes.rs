//! Two blocks that name one cluster.

use serde_json::json;

use crate::support::*;

const ARN: &str = r#"arn = "arn:aws:kafka:us-east-1:123456789012:cluster/c/abcd""#;

fn second(more: &str) -> String {
    msk(3, &format!(r#"name = "c"; {more}"#)).replacen("\"c\"", "\"d\"", 1)
}

#[test]
fn a_name_is_taken_unless_something_tells_the_places_apart() {
    let repo = Repo::applied(&msk(3, ARN));
    let errors_with = |more: &str| errors(&repo.plan(&(msk(3, ARN) + &second(more))));
    for same in ["", r#"region = "us-east-1""#, &ARN.replace("abcd", "efgh")] {
        assert!(errors_with(same).join(" ").contains("duplicate"), "{same}");
    }
    for other in [r#"region = "eu-west-1""#, &ARN.replace("123456789012", "210987654321")] {
        assert_eq!(errors_with(other), [""; 0], "{other}");
    }
    let unplaced = google(3, r#"name = "c""#).replacen("\"c\"", "\"d\"", 1);
    let plan = Repo::empty().plan(&(google(3, r#"project = "shop""#) + &unplaced));
    assert!(findings(&plan).contains(&"error duplicate".to_owned()));
}

#[test]
fn a_second_record_of_a_cluster_never_deletes_it() {
    let repo = Repo::applied(&(msk(3, ARN) + &second(r#"region = "eu-west-1""#)));
    repo.write(STATE, repo.read(STATE).replace("eu-west-1", "us-east-1"));
    assert_eq!(actions(&repo.plan(&msk(3, ARN))), ["forget cluster.d"]);

    let renamed = msk(3, ARN) + &msk(3, "").replacen("\"c\"", "\"d\"", 1);
    assert!(text(&finding(&repo.plan(&renamed), "duplicate")["message"]).contains("could delete"));
    let relabelled = repo.plan(&renamed.replace("\"d\"", "\"e\""));
    assert_eq!(actions(&relabelled), ["forget cluster.d", "create cluster.e"]);
}

fn pointer(lifecycle: &str) -> String {
    block(r#"cluster "external" "x""#, &format!("{ARN}; {}", block("lifecycle", lifecycle)))
}

#[test]
fn an_external_block_protects_the_cluster_that_it_names() {
    let own = |version: &str| msk(3, &format!("{ARN}; kafka_version = {version:?}"));
    let repo = Repo::applied(&own("3.8.x"));
    for (lifecycle, is_protected) in [("prevent_destroy = false", false), ("prevent_destroy = true", true)] {
        repo.write("main.hcl", own("3.8.x") + &pointer(lifecycle));
        let destroyed = repo.json("plan --destroy");
        for plan in [destroyed, repo.plan(&(own("3.6.0") + &pointer(lifecycle)))] {
            assert_eq!(findings(&plan).contains(&"error prevent-destroy".to_owned()), is_protected);
        }
    }
}

#[test]
fn what_it_allows_ends_with_the_block() {
    let repo = Repo::applied(&msk(3, ARN));
    let lifecycle = || repo.read_json(STATE)["clusters"]["cluster.c"]["lifecycle"].clone();
    repo.apply(&pointer(r#"prevent_destroy = true; allow = ["zone-loss"]"#));
    assert_eq!(lifecycle(), json!({ "prevent_destroy": true, "allow": ["zone-loss"] }));
    repo.apply("locals {}\n");
    assert_eq!(lifecycle(), json!({ "prevent_destroy": true }));
    repo.apply(&pointer("prevent_destroy = false"));
    assert!(lifecycle().is_null());
}

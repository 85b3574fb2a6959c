//! A condition that needs what isn't known neither passes nor fails.

use serde_json::json;

use super::{assert_all_hold, failures, policy, unchecked};
use crate::support::*;

#[derive(Debug, PartialEq)]
enum Outcome {
    Passes,
    Fails,
    NotChecked,
}
use Outcome::{Fails, NotChecked, Passes};

fn outcome(repo: &Repo, command: &str, applies_to: &str, condition: &str) -> Outcome {
    repo.write("rules/p.hcl", policy("p", applies_to, condition));
    let plan = repo.json(&format!("{command} --policy rules"));
    match (failures(&plan).is_empty(), unchecked(&plan).is_empty()) {
        (true, true) => Passes,
        (false, true) => Fails,
        (true, false) => NotChecked,
        (false, false) => panic!("{condition} has two outcomes"),
    }
}

#[test]
fn a_figure_without_traffic_is_unknown_unless_the_rest_settles_it() {
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, "")));
    for (condition, expected) in [
        ("self.utilization < 0.5", NotChecked),
        ("self.utilization == null", NotChecked),
        ("try(self.utilization, 0) < 0.5", NotChecked),
        ("coalesce(self.utilization, 0) < 0.5", NotChecked),
        (r#""${self.utilization}%" != """#, NotChecked),
        ("[self.utilization] == [1]", NotChecked),
        ("self.utilization < 0.5 && self.brokers == 3", NotChecked),
        ("self.utilization < 0.5 && self.brokers == 6", Fails),
        ("self.brokers == 6 && self.utilization < 0.5", Fails),
        ("self.utilization < 0.5 || self.brokers == 3", Passes),
        ("self.brokers == 3 ? true : self.utilization < 0.5", Passes),
        ("self.broker_loss != null && length(self.broker_list) == 3", Passes),
        ("max(self.broker_list[*].utilization...) < 0.5", NotChecked),
        ("alltrue([for broker in self.broker_list : broker.replicas == 3])", Passes),
        ("alltrue([for broker in self.broker_list : broker.utilization < 0.5])", NotChecked),
        ("alltrue([self.utilization < 0.5, false])", Fails),
        ("anytrue([self.utilization < 0.5, true])", Passes),
    ] {
        assert_eq!(outcome(&repo, "plan", "cluster", condition), expected, "{condition}");
    }
    let of_each = "alltrue([for cluster in values(self.clusters) : cluster.after.utilization < 0.5])";
    assert_eq!(outcome(&repo, "plan", "plan", of_each), NotChecked);
    assert_eq!(outcome(&repo, "plan", "topic", "self.cluster.utilization < 0.5"), NotChecked);
    repo.ok("plan --policy rules").says(r#"The policy "p", since `utilization` is not known: topic.t."#);
}

#[test]
fn an_owners_block_gives_an_owner_whatever_the_input() {
    let of_terraform = (Repo::copy_of("examples/beside-terraform"), "plan --terraform tfplan.json", NotChecked);
    for (repo, plan, without_owner) in [(Repo::with(&(msk(3, "") + &topic("t", 3, ""))), "plan", Fails), of_terraform] {
        for (pattern, expected) in [("*", Passes), ("other", without_owner)] {
            repo.write("rules/owners.hcl", block(r#"owners "shop""#, &format!(r#"names = ["{pattern}"]"#)));
            assert_eq!(outcome(&repo, plan, "topic", r#"self.owner == "shop""#), expected, "{plan} {pattern}");
        }
    }
}

#[test]
fn brokers_that_arent_known_pass_no_test() {
    let repo = Repo::with(&self_managed(r#"bootstrap_servers = ["kafka:9092"]"#));
    for condition in ["self.broker_count >= 3", "alltrue([for loss in self.zone_loss : loss.offline == 0])"] {
        assert_eq!(outcome(&repo, "plan", "cluster", condition), NotChecked, "{condition}");
    }
    repo.write("main.hcl", google(12, ""));
    assert_eq!(outcome(&repo, "plan", "cluster", "self.broker_count > 3"), Fails);
    assert_eq!(outcome(&repo, "validate", "cluster", "self.broker_count > 3"), NotChecked);
}

#[test]
fn what_terraform_withholds_or_cant_say_is_unknown() {
    const PLAN: &str = "plan --terraform tfplan.json";
    let repo = Repo::copy_of("examples/beside-terraform");
    assert_eq!(outcome(&repo, PLAN, "topic", "self.owner != null"), NotChecked);
    assert_eq!(
        outcome(&repo, PLAN, "esm", "self.provisioned.max_pollers <= 2 * before.provisioned.max_pollers"),
        Fails
    );

    let mut plan = repo.read_json("tfplan.json");
    for resource in plan["resource_changes"].as_array_mut().unwrap() {
        let secrets = match text(&resource["type"]) {
            "google_managed_kafka_cluster" => json!({ "capacity_config": [{ "vcpu_count": true }] }),
            "google_managed_kafka_topic" => json!({ "partition_count": true, "configs": { "retention.ms": true } }),
            _ => json!({ "batch_size": true }),
        };
        let change = &mut resource["change"];
        if secrets.get("configs").is_some() {
            change["after"]["configs"] = json!({ "retention.ms": "5", "cleanup.policy": "delete" });
        }
        change["after_sensitive"] = secrets;
    }
    repo.write("tfplan.json", plan.to_string());
    for (applies_to, condition) in [
        ("cluster", "self.vcpu < 0"),
        ("cluster", "self.vcpu_per_broker < 0"),
        ("topic", "self.partitions < 0"),
        ("topic", r#"lookup(self.configs, "retention.ms", 0) < 0"#),
        ("esm", "self.batch_size < 0"),
        ("plan", "alltrue([for esm in self.esms : esm.after.batch_size < 0])"),
    ] {
        assert_eq!(outcome(&repo, PLAN, applies_to, condition), NotChecked, "{condition}");
    }
    assert_all_hold(&repo, PLAN, "topic", &[r#"self.configs["cleanup.policy"] == "delete""#]);
}

#[test]
fn a_users_own_text_is_never_taken_for_a_placeholder() {
    let repo = Repo::with(&msk(3, r#"owner = "(known after apply)""#));
    assert_eq!(outcome(&repo, "plan", "cluster", r#"self.owner == "a""#), Fails);
}

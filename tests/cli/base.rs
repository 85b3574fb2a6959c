//! `plan --base`: a branch is planned as its merge, and apart from what was pending.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::*;

const A_DAY: &str = r#"configs = { "retention.ms" = 86400000 }"#;

fn commit(repo: &Repo) {
    repo.git("add --all").exits(0);
    repo.git("commit --quiet --message next").exits(0);
}

/// On `main`, with `topic.a` and `topic.b` applied in `folder`. The branch `mine` begins there too.
fn repository(folder: &str) -> Repo {
    let repo = Repo::empty();
    repo.git("init --quiet --initial-branch main").exits(0);
    repo.write(".gitignore", "*.lock\n*.backup\nignored.*\n");
    repo.write(&format!("{folder}/main.hcl"), msk(3, ""));
    for label in ["a", "b"] {
        repo.write(&format!("{folder}/{label}.hcl"), topic(label, 3, ""));
    }
    repo.ok(&format!("apply --auto-approve --chdir {folder}"));
    commit(&repo);
    repo.git("branch mine").exits(0);
    repo
}

fn leave_main(repo: &Repo) {
    commit(repo);
    repo.git("switch --quiet mine").exits(0);
}

fn origins(plan: &Value) -> Vec<String> {
    let origin = |change: &Value| format!("{} {}", text(&change["origin"]), text(&change["address"]));
    items(&plan["changes"]).iter().map(origin).collect()
}

#[test]
fn a_branch_that_is_behind_deletes_nothing_and_git_stays_as_it_was() {
    let repo = repository("kafka/prod");
    repo.write("kafka/prod/theirs.hcl", topic("theirs", 3, ""));
    repo.ok("apply --auto-approve --chdir kafka/prod");
    leave_main(&repo);
    repo.write("kafka/prod/b.hcl", topic("b", 6, ""));
    repo.write("kafka/prod/new.hcl", topic("new", 1, ""));
    assert_eq!(errors(&repo.json("plan --chdir kafka/prod --state-ref main")), ["error data-loss"]);

    let everything = || -> BTreeMap<_, _> {
        files_under(&repo.path("")).into_iter().map(|file| (file.clone(), std::fs::read(file).unwrap())).collect()
    };
    let before = everything();
    let plan = repo.ok("plan --chdir kafka/prod --base main --format json").json();
    assert_eq!(origins(&plan), ["change topic.b", "change topic.new"]);
    assert!(everything() == before);
}

#[test]
fn a_pending_error_warns_but_is_never_saved() {
    let repo = repository(".");
    repo.write("a.hcl", topic("a", 3, A_DAY));
    leave_main(&repo);
    repo.write("b.hcl", topic("b", 3, r#"owner = "shop""#));

    let plan = repo.ok("plan --base main --fail-on warning --format json").json();
    assert_eq!(origins(&plan), ["pending topic.a", "change topic.b"]);
    assert_eq!(findings(&plan), ["warning data-loss"]);
    assert_eq!((text(&plan["verdict"]), items(&plan["steps"]).len()), ("risky", 0));
    repo.ok("plan --base main").says("the next apply will stop").says("Pending on main").says("Risky: 1 topic changes");
    repo.fails("plan --base main --out saved.plan").says("was not saved");
    assert!(!repo.path("saved.plan").exists());

    repo.write("b.hcl", topic("b", 3, A_DAY));
    assert_eq!(findings(&repo.json("plan --base main")), ["error data-loss", "warning data-loss"]);
}

#[test]
fn to_make_a_pending_harm_worse_is_the_branchs_doing() {
    let repo = repository(".");
    repo.write("a.hcl", topic("a", 3, A_DAY));
    commit(&repo);
    repo.git("switch --quiet --create later").exits(0);
    repo.edit("a.hcl", "86400000", "3600000");
    assert_eq!(errors(&repo.json("plan --base main")), ["error data-loss"]);
}

#[test]
fn consent_on_the_base_holds_until_the_branch_takes_it_away() {
    let repo = repository(".");
    repo.write("a.hcl", topic("a", 3, A_DAY));
    let block = text(&repo.json("plan")["accept"]).replace(r#"reason = """#, r#"reason = "meant""#);
    repo.write("brokerplan.accept.hcl", block);
    leave_main(&repo);
    assert_eq!(repo.json("plan --base main")["verdict"], "safe");

    repo.git("merge --quiet main").exits(0);
    repo.git("rm --quiet brokerplan.accept.hcl").exits(0);
    assert_eq!(errors(&repo.json("plan --base main")), ["error data-loss"]);
}

#[test]
fn modules_data_and_variables_are_merged_line_by_line() {
    let repo = repository("prod");
    let module = "variable \"cluster\" {}\nvariable \"owner\" {}\n".to_owned()
        + &block(
            r#"topic "all""#,
            r#"for_each = yamldecode(file("${path.module}/topics.yaml")); name = each.key; cluster = var.cluster; partitions = each.value; owner = var.owner"#,
        );
    repo.write("modules/team/main.hcl", module);
    repo.write("modules/team/topics.yaml", "first: 1\n#\n#\nlast: 1\n");
    let call = block(r#"module "m""#, r#"source = "../modules/team"; cluster = cluster.c; owner = var.owner"#);
    repo.write("prod/team.hcl", format!("variable \"owner\" {{}}\n{call}"));
    repo.write("prod/prod.tfvars", "owner = \"shop\"\n");
    let flags = "--chdir prod --var-file prod.tfvars";
    repo.ok(&format!("apply --auto-approve {flags}"));
    commit(&repo);
    repo.git("branch --force mine").exits(0);
    repo.edit("modules/team/topics.yaml", "first: 1", "first: 2");
    repo.edit("prod/prod.tfvars", "shop", "sales");
    leave_main(&repo);
    repo.edit("modules/team/topics.yaml", "last: 1", "last: 2");

    let plan = repo.json(&format!("plan --base main {flags}"));
    assert_eq!(origins(&plan), [r#"pending module.m.topic.all["first"]"#, r#"change module.m.topic.all["last"]"#]);
    assert_eq!(items(&plan["changes"][1]["attributes"]).len(), 2);
    repo.ok(&format!("plan --base main {flags}")).says("owner shop → sales");
}

#[test]
fn only_a_conflict_in_what_is_read_stops_the_plan() {
    let repo = repository(".");
    repo.write("README.md", "theirs\n");
    repo.write("a.hcl", topic("a", 4, ""));
    leave_main(&repo);
    repo.write("README.md", "mine\n");
    assert_eq!(origins(&repo.json("plan --base main")), ["pending topic.a"]);
    repo.write("a.hcl", topic("a", 5, ""));
    repo.fails("plan --base main").says("a.hcl conflicts with main");
}

#[test]
fn nothing_is_pending_where_the_base_is_in_doubt() {
    let repo = repository(".");
    repo.git("switch --quiet mine").exits(0);
    repo.write("ignored.hcl", topic("made", 3, "replication_factor = 9"));
    repo.fails("plan --base main --verbose").says("git ignores ignored.hcl");

    let repo = repository(".");
    repo.write("a.hcl", "topic {");
    commit(&repo);
    repo.write("a.hcl", topic("a", 3, A_DAY));
    repo.fails("plan --base main").says("the base's own configuration can't be planned");
}

#[test]
fn a_shallow_clone_is_told_what_it_lacks() {
    let repo = repository(".");
    repo.write("a.hcl", topic("a", 4, ""));
    leave_main(&repo);
    let url = format!("file://{}", repo.path("").display());
    let clone = Repo::empty();
    clone.git(&format!("clone --quiet --depth 1 --no-single-branch {url} .")).exits(0);
    clone.fails("plan --base origin/main").says("git fetch --unshallow");
    clone.fails("plan --base nowhere").says("may need fetching");
    clone.git("fetch --quiet --unshallow").exits(0);
    assert_eq!(origins(&clone.json("plan --base origin/main")), ["pending topic.a"]);
}

#[test]
#[cfg(unix)]
fn a_link_leads_to_the_merged_file() {
    let repo = repository("prod");
    repo.write("common/linked.hcl", topic("linked", 1, ""));
    std::os::unix::fs::symlink("../common/linked.hcl", repo.path("prod/linked.hcl")).unwrap();
    leave_main(&repo);
    assert_eq!(origins(&repo.json("plan --chdir prod --base main")), ["pending topic.linked"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_the_base_has_broken_is_named() {
    let repo = repository("prod");
    std::os::unix::fs::symlink("../common/usage.json", repo.path("prod/brokerplan.usage.json")).unwrap();
    leave_main(&repo);
    repo.ok("plan --chdir prod");
    repo.fails("plan --chdir prod --base main").says("brokerplan.usage.json is a broken link");
}

//! Harm is an error until someone consents to exactly that, once.

use serde_json::Value;

use crate::support::*;

const FILE: &str = "brokerplan.accept.hcl";
const REASON: &str = "agreed with its readers";

fn kept(label: &str, days: u64) -> String {
    topic(label, 3, &format!(r#"configs = {{ "retention.ms" = {} }}"#, days * 86_400_000))
}

fn with_reason(blocks: &str) -> String {
    blocks.replace(r#"reason = """#, &format!(r#"reason = "{REASON}""#))
}

#[track_caller]
fn accept(repo: &Repo, plan: &Value) {
    repo.write(FILE, with_reason(text(&plan["accept"])));
}

#[test]
fn nothing_is_recorded_or_exported_without_it() {
    let repo = Repo::applied(&(msk(3, "") + &topic("old", 3, "")));
    let state = repo.read(STATE);
    repo.write("main.hcl", msk(3, ""));
    repo.fails("apply --auto-approve");
    repo.fails("export script --out run");
    repo.fails("plan --out saved.plan");
    assert_eq!(repo.read(STATE), state);
    assert!(!repo.path("run").exists() && !repo.path("saved.plan").exists());
    assert_eq!(repo.json("plan --destroy")["verdict"], "risky");
    assert_eq!(repo.json("plan --allow data-loss:topic.old")["verdict"], "risky");
}

#[test]
fn it_covers_one_change_to_one_resource() {
    let estate = |days, other| msk(3, "") + &kept("t", days) + &kept("other", other);
    let repo = Repo::applied(&estate(30, 30));
    accept(&repo, &repo.plan(&estate(7, 30)));
    let plan = repo.json("plan");
    assert_eq!((text(&plan["verdict"]), text(&finding(&plan, "data-loss")["accepted"])), ("risky", REASON));
    assert_snapshot("review/accepted.txt", &repo.screen("plan").out);
    assert_snapshot("review/accepted.md", &repo.ok("plan --format markdown").out);

    assert_eq!(findings(&repo.plan(&estate(1, 30))), ["error data-loss", "note unused-consent"]);
    assert_eq!(finding(&repo.plan(&estate(7, 7)), "data-loss")["address"], "topic.other");
}

#[test]
fn it_is_used_up_by_apply_even_from_a_saved_plan() {
    let with_topic = msk(3, "") + &topic("t", 3, "");
    let repo = Repo::applied(&with_topic);
    let first = repo.plan(&msk(3, ""));
    accept(&repo, &first);
    repo.ok("plan --out saved.plan");
    repo.ok("show saved.plan").says(REASON);
    repo.ok("apply saved.plan");
    assert_file("tests/codes/unused-consent.txt", &repo.ok("plan --detailed-exitcode").err);

    repo.apply(&with_topic);
    let second = repo.plan(&msk(3, ""));
    assert_eq!(errors(&second), ["error data-loss"]);
    assert_ne!(second["accept"], first["accept"]);
    accept(&repo, &second);
    repo.ok("apply --auto-approve");
}

#[test]
fn many_findings_take_one_paste_from_the_terminal() {
    let keys = r#"toset(["a", "b\"", "c$${x}", "é", "e", "f", "g", "h"])"#;
    let topics = topic("all", 1, &format!("for_each = {keys}; name = md5(each.key)"));
    let repo = Repo::applied(&(msk(3, "") + &topics));
    repo.write("main.hcl", msk(3, ""));
    let run = repo.fails("plan");
    assert!(run.out.lines().nth(1).unwrap().contains("probably the wrong ones"), "{}", run.out);
    assert_file("tests/codes/wrong-state.txt", &run.err);

    let (_, from_block) = run.err.split_once("accept \"data-loss\"").unwrap();
    let (block, _) = from_block.split_once("\n    }\n").unwrap();
    repo.write(FILE, with_reason(&format!("accept \"data-loss\"{block}\n}}\n")));
    assert_eq!(errors(&repo.json("plan")), [""; 0]);
}

#[test]
fn a_block_with_a_mistake_consents_to_nothing() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 3, "")));
    let block = text(&repo.plan(&msk(3, ""))["accept"]).to_owned();
    let good = with_reason(&block);
    for (file, words) in [
        (block, "has no reason"),
        (good.replace("data-loss", "quota"), "is no harm"),
        (good.replace("reason", "reasons"), "did you mean"),
        (good.replace(REASON, "${var.why}"), "in plain text"),
        (good.replace("accept", "topic"), "holds only blocks"),
    ] {
        repo.write(FILE, file);
        repo.fails("plan").says(words);
    }
    repo.write(FILE, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    repo.ok("plan");
}

#[test]
fn it_holds_beside_terraform_also_when_the_plan_is_read_again() {
    let repo = Repo::copy_of("tests/fixtures/terraform");
    repo.ok("apply --auto-approve --terraform create.json");
    let mut document = repo.read_json("create.json");
    let changes = document["resource_changes"].as_array_mut().unwrap();
    changes.retain(|it| it["type"] == "aws_msk_topic");
    changes.truncate(1);
    let change = &mut changes[0]["change"];
    (change["before"], change["after"]) = (change["after"].clone(), Value::Null);
    change["actions"] = ["delete"].into();
    repo.write("delete.json", document.to_string());

    accept(&repo, &repo.json("plan --terraform delete.json"));
    repo.ok("apply --auto-approve --terraform delete.json");
    repo.ok("plan --terraform delete.json");
}

//! No output lands on an input.

use std::fs;

use crate::support::*;

const USAGE: &str = "brokerplan.usage.json";

/// With one input of each kind, none of which is told by its name.
fn with_inputs() -> Repo {
    let sized = topic("t", 3, r#"owner = trimspace(file("owner.txt"))"#);
    let repo = Repo::with(&(msk(3, "") + &sized + &esm("e", "") + &block(r#"variable "v""#, "default = 1")));
    repo.write("owner.txt", "search\n");
    repo.write("values", "v = 2\n");
    repo.write(
        "rules",
        block(r#"policy "owned""#, r#"applies_to = "topic"; condition = true; error_message = "never""#),
    );
    repo.write("week.json", r#"{"format_version": 1}"#);
    repo.write("curve.txt", "second,records_per_second\n0,10\n60,20\n");
    repo.ok("apply --auto-approve");
    repo
}

fn assert_kept(repo: &Repo, line: &str, name: &str) {
    let before = fs::read(repo.path(name)).ok();
    let run = repo.fails(&format!("{line} {name}"));
    assert!(run.text().contains("name another file"), "{run:?}");
    assert_eq!(fs::read(repo.path(name)).ok(), before, "{line} {name}");
}

#[test]
fn a_saved_plan_takes_the_place_of_nothing_that_a_plan_reads() {
    let repo = with_inputs();
    let plan = "plan --var-file values --policy rules --usage week.json --out";
    let of_state = [STATE.to_owned(), format!("./{STATE}.backup"), format!("{STATE}.lock")];
    let others = ["main.hcl", "owner.txt", "values", "rules", "week.json", USAGE, "brokerplan.accept.hcl", "new.hcl"];
    for name in of_state.iter().map(String::as_str).chain(others) {
        assert_kept(&repo, plan, name);
    }
    for _ in 0..2 {
        repo.ok(&format!("{plan} saved.plan"));
    }
}

#[test]
fn every_other_output_is_held_to_the_same() {
    let repo = with_inputs();
    for name in ["curve.txt", "owner.txt", STATE, USAGE] {
        assert_kept(&repo, "simulate e --traffic curve.txt --svg", name);
    }
    fs::remove_file(repo.path("main.hcl")).unwrap();
    repo.write("sheet.txt", "topic,produce\nt,1MB/s\n");
    for name in [USAGE, "brokerplan.accept.hcl"] {
        assert_kept(&repo, "import sheet.txt --generate-config", name);
    }
    assert_kept(&repo, "import sheet.txt --usage", "sheet.txt");
    assert_kept(&Repo::with(&msk(3, "")), "apply --auto-approve --state", USAGE);
}

#[test]
fn an_export_keeps_a_batch_that_the_configuration_reads() {
    let repo = Repo::applied(&(msk(3, "") + &topic("t", 12, "")));
    repo.write("main.hcl", msk(6, "") + &topic("t", 12, ""));
    for _ in 0..2 {
        repo.ok("export reassignment --out run");
    }
    let batch = files_under(&repo.path("run")).into_iter().find(|path| path.extension().unwrap() == "json").unwrap();
    let name = batch.strip_prefix(repo.path("")).unwrap().to_str().unwrap();
    repo.write("more.hcl", block(r#"output "size""#, &format!("value = length(file({name:?}))")));
    repo.fails("export reassignment --out run").says("would overwrite the input");
}

#[cfg(unix)]
#[test]
fn links_and_redirection_hide_no_input() {
    let repo = with_inputs();
    std::os::unix::fs::symlink("owner.txt", repo.path("soft")).unwrap();
    std::os::unix::fs::symlink(USAGE, repo.path("dangling")).unwrap();
    fs::hard_link(repo.path(STATE), repo.path("hard")).unwrap();
    for name in ["soft", "dangling", "hard"] {
        assert_kept(&repo, "plan --out", name);
    }

    let repo = Repo::copy_of("examples/beside-terraform");
    assert_kept(&repo, "plan --terraform tfplan.json --out", "tfplan.json");
    let mut piped = repo.command("plan --terraform - --out tfplan.json");
    Run::of(piped.stdin(fs::File::open(repo.path("tfplan.json")).unwrap())).exits(1).says("would overwrite");
}

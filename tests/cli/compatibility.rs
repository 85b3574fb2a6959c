//! Files of format 1, which every later version must open whole. Never regenerate these fixtures.

use crate::support::*;

#[test]
fn a_state_opens_with_nothing_lost() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    repo.write("main.hcl", repo.read("applied.txt"));
    repo.ok("plan --detailed-exitcode");
    assert_snapshot("format-1-state.txt", &repo.ok("show --verbose").out);
}

#[test]
fn a_saved_plan_is_shown_exported_and_applied() {
    let repo = Repo::copy_of("tests/fixtures/format-1");
    assert_eq!(actions(&repo.json("show saved.plan")), actions(&repo.json("plan")));
    repo.ok("export script --plan saved.plan --out run");
    repo.ok("apply saved.plan");
    repo.ok("plan --detailed-exitcode");
}

//! Plans in a pull request, and state in git.

use crate::support::*;

/// Each is unlike the others, so that none folds.
fn many_topics(count: u32, more: &str) -> String {
    let each = format!(
        r#"count = {count}; name = "orders-${{count.index}}"; configs = {{ "retention.ms" = count.index }}; {more}"#
    );
    google(45, "") + &topic("t", 1, &each)
}

fn committed(hcl: &str) -> Repo {
    let repo = Repo::applied(hcl);
    repo.write(".gitignore", "*.backup\n*.lock\n");
    for line in ["init -qb main", "add .", "commit -qm first"] {
        repo.git(line).exits(0);
    }
    repo
}

#[test]
fn markdown_and_annotations() {
    for example in ["scale-up", "refused"] {
        let repo = Repo::copy_of(&format!("examples/{example}"));
        assert_snapshot(&format!("review/{example}.md"), &repo.run("plan --format markdown").out);
        assert_snapshot(&format!("review/{example}.github"), &repo.run("plan --format github").out);
    }
    assert_snapshot("review/refused.json", &Repo::copy_of("examples/refused").run("plan --format json").out);
}

#[test]
fn a_comment_always_fits_and_says_what_it_left_out() {
    let repo = Repo::applied(&(google(45, "") + &topic("old", 1, "")));
    repo.write("main.hcl", many_topics(4_000, ""));
    for flags in ["", "--verbose"] {
        let comment = repo.fails(&format!("plan --format markdown {flags}")).out;
        assert!(comment.chars().count() <= 65_536);
        assert!(comment.contains("all its records are lost"));
        if flags == "--verbose" {
            assert!(comment.contains("Left out, to fit"), "{}", &comment[comment.len() - 1_000..]);
        }
    }
}

#[test]
fn a_full_comment_keeps_what_matters_most_wherever_it_stands() {
    let repo = Repo::applied(&(google(45, "") + &topic("z", 1, "")));
    repo.write("main.hcl", many_topics(1_500, "") + &topic("z", 2, ""));
    let comment = repo.ok("plan --format markdown --verbose").out;
    let (sections, left_out) = comment.split_once("Left out, to fit in one comment: ").unwrap();
    // The edit is the last of the details, and the caveats follow them all.
    assert!(sections.contains("!  topic.z") && sections.contains("- **Not checked:**"), "{sections}");
    let dropped = 1_500 - sections.matches("+  topic.t[").count();
    assert!(left_out.replace(',', "").contains(&format!(" {dropped} detailed changes.")), "{dropped}: {left_out}");
}

#[test]
fn a_comment_on_a_large_state_fits_and_counts_its_missing_lines() {
    let repo = Repo::applied(&many_topics(1_000, ""));
    let comment = repo.ok("show --verbose --format markdown").out;
    assert!(comment.chars().count() <= 65_536);
    let shown = comment.split("```").nth(1).unwrap().lines().skip(1).count();
    let missing = repo.ok("show --verbose").out.lines().count() - shown;
    assert!(comment.replace(',', "").ends_with(&format!("one comment: {missing} lines.\n")), "{missing}");
}

#[test]
fn a_comment_with_every_section() {
    let doomed = topic("old", 1, r#"count = 6; name = "old-${count.index}""#);
    let busy = topic("t", 12, r#"traffic { produce = "50MB/s" }"#);
    let slow = |label| esm(label, r#"duration = "900ms"; provisioned { max_pollers = 2 }"#);
    let repo = Repo::applied(&(msk(3, "") + &busy + &doomed));
    repo.write("main.hcl", msk(6, "") + &busy + &["a", "b", "c", "d"].map(slow).concat());
    assert_snapshot("review/every-section.md", &repo.fails("plan --format markdown").out);
}

#[test]
fn a_comment_names_every_topic_that_loses_data() {
    let comment = Repo::applied(&many_topics(60, "")).ok("plan --destroy --format markdown").out;
    assert_eq!(comment.lines().filter(|line| line.starts_with("- `topic.")).count(), 60, "{comment}");
}

#[test]
fn a_hundred_like_changes_and_findings_are_one_entry() {
    let repo = Repo::with(&many_topics(100, "replication_factor = 1").replace("= count.index }", "= 1 }"));
    assert_snapshot("review/folded.txt", &repo.ok("plan").text());
}

#[test]
fn users_text_stays_text() {
    let hostile = r#"\u001b[2J\n::error::x\n```\n</details><img src=x> @team | [a](b)"#;
    let hcl = google(3, "")
        + &topic("t", 1, &format!(r#"for_each = toset(["{hostile}"]); name = "t"; configs = {{ (each.key) = 1 }}"#));
    let repo = Repo::with(&format!("{hcl}output \"o\" {{ value = \"{hostile}\" }}"));
    let all =
        ["text", "markdown", "github"].map(|format| repo.ok(&format!("plan --format {format}")).text()).join("\n");
    assert!(!all.contains('\x1b') && !all.contains("\n::error"));
    assert_snapshot("review/hostile.txt", &all);
}

#[test]
fn annotations_have_paths_from_the_repositorys_root() {
    let repo = committed(&google(3, ""));
    repo.write("kafka/prod/main.hcl", google(2, ""));
    repo.fails("plan --chdir kafka/prod --format github").says("::error file=kafka/prod/main.hcl,line=3");
}

#[test]
fn a_branch_plans_against_the_state_of_another() {
    let repo = committed(&google(45, ""));
    repo.apply(&google(90, ""));
    assert_eq!(actions(&repo.json("plan --state-ref main")), ["update cluster.c"]);
    repo.fails("plan --state-ref no-such-branch").says(r#"can't read the state at "no-such-branch""#);
}

#[test]
fn changes_to_different_topics_merge_and_to_one_conflict() {
    let with = |t, u| google(3, "") + &topic("t", t, "") + "\n" + &topic("u", u, "");
    let repo = committed(&with(3, 3));
    for (branch, hcl) in [("a", with(6, 3)), ("b", with(3, 9)), ("c", with(3, 12))] {
        repo.git(&format!("checkout -qb {branch} main")).exits(0);
        repo.apply(&hcl);
        repo.git("commit -qam change").exits(0);
    }
    repo.git("checkout -q a").exits(0);
    repo.git("merge b").exits(0);
    repo.ok("plan --detailed-exitcode");
    repo.git("merge c").exits(1);
    repo.write("main.hcl", with(6, 12));
    repo.fails("plan").says("merge conflict").says("apply again");
}

#[test]
fn a_merge_that_git_accepts_may_still_be_inconsistent() {
    let repo = Repo::applied(&(google(3, "") + &topic("t", 3, "")));
    repo.edit(STATE, r#""cluster.c": {"#, r#""cluster.renamed": {"#);
    repo.fails("plan").says("is inconsistent").says("apply again");
}

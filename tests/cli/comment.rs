//! What a reviewer sees at first, in a comment and in a narrow terminal.

use regex::Regex;

use crate::support::*;

fn kept(label: &str, days: u64, more: &str) -> String {
    topic(
        label,
        3,
        &format!(
            r#"configs = {{ "retention.ms" = {} }}; traffic {{; produce = "100KB/s"; }}; {more}"#,
            days * 86_400_000
        ),
    )
}

fn cluster() -> String {
    msk(3, r#"disk_per_broker = "1000GiB""#)
}

/// Before anything is unfolded.
fn visible(repo: &Repo) -> Vec<String> {
    let comment = repo.run("plan --format markdown").out;
    let shown = Regex::new(r"(?s)<details>.*?</details>|<!--.*?-->").unwrap().replace_all(&comment, "");
    shown.lines().filter(|line| !line.is_empty()).map(|line| line.replace('\\', "")).collect()
}

#[test]
fn one_edit_is_a_headline_and_a_row() {
    let rest = cluster() + &kept("weak", 1, "replication_factor = 1");
    let repo = Repo::applied(&(rest.clone() + &kept("orders", 7, "")));
    repo.write("main.hcl", rest + &kept("orders", 30, ""));
    assert_snapshot("review/one-edit.md", &(visible(&repo).join("\n") + "\n"));
    repo.ok("plan --format markdown").never_says("topic.weak`").never_says("2592000000");
    repo.ok("plan --format markdown --verbose").says("on `topic.weak`");
    repo.ok("plan").says("retention.ms 7d -> 30d");
    assert_eq!(repo.json("plan")["changes"][0]["attributes"][0]["after"]["retention.ms"], "2592000000");
}

#[test]
fn like_changes_share_a_row_and_many_are_counted() {
    let topics = |partitions: &dyn Fn(u32) -> u32| {
        (1..=14).map(|it| topic(&format!("t{it}"), partitions(it), "")).collect::<String>()
    };
    let repo = Repo::applied(&(cluster() + &topics(&|_| 1)));
    repo.write("main.hcl", cluster() + &topics(&|_| 2));
    assert!(visible(&repo).iter().any(|line| line.contains(" and 12 more | `partitions` 1 → 2")));
    repo.write("main.hcl", cluster() + &topics(&|number| number + 1));
    assert!(visible(&repo).contains(&"… and 4 more changes, in the details.".to_owned()));
}

#[test]
fn the_cost_is_split_among_owners() {
    let topics =
        kept("a", 1, r#"owner = "shop""#) + &kept("b", 1, r#"owner = "search""#) + &kept("c", 1, r#"owner = "search""#);
    let repo = Repo::applied(&(cluster() + &topics));
    repo.write("main.hcl", cluster().replace("1000GiB", "2000GiB") + &topics);
    assert!(
        visible(&repo).contains(&"Estimated cost a month, by owner: `search` +$200 · `shop` +$100".to_owned()),
        "{:?}",
        visible(&repo)
    );
    let shop = &repo.json("plan")["cost"]["by_owner"]["shop"];
    assert_eq!((number(&shop["after"]) - number(&shop["before"])).round(), 100.0);
}

#[test]
#[cfg(target_os = "linux")]
fn every_table_fits_80_columns_with_whole_rows() {
    let narrow = |repo: &Repo, line: &str| {
        crate::commands::on_a_terminal(repo.command(line).env("NO_COLOR", "1"), 80).replace('\r', "")
    };
    for (example, line) in [
        ("scale-up", "plan"),
        ("rebalance", "plan"),
        ("peak", "report"),
        ("peak", "plan --load 4"),
        ("peak", "show"),
        ("poller-group", "plan"),
    ] {
        let repo = Repo::copy_of(&format!("examples/{example}"));
        let printed = narrow(&repo, line);
        assert!(printed.lines().all(|line| line.chars().count() <= 80), "{printed}");
    }
    let busy = topic("t", 1200, r#"traffic { produce = "150MB/s" }"#);
    let repo = Repo::applied(&(google(45, "") + &busy));
    repo.write("main.hcl", google(90, "") + &busy);
    let printed = narrow(&repo, "plan");
    let tables: Vec<&str> = printed.split("\n\n").filter(|part| part.trim_start().starts_with("broker ")).collect();
    assert_eq!(tables.iter().map(|table| table.lines().count()).collect::<Vec<_>>(), [7, 7], "{printed}");
    assert!(
        tables.concat().contains("GiB settled") && printed.lines().all(|line| line.chars().count() <= 80),
        "{printed}"
    );
}

#[test]
fn a_command_that_stops_replaces_only_its_own_comment() {
    let repo = Repo::with(&msk(3, ""));
    repo.write(STATE, "damaged");
    repo.write("listing.json", "[]");
    for (command, first_line) in [
        ("plan", "<!-- brokerplan plan: brokerplan.state.json -->"),
        ("import listing.json", "<!-- brokerplan drift: brokerplan.state.json -->"),
        ("show", "<!-- brokerplan state: brokerplan.state.json -->"),
        ("report", "### ❌ The command stopped, so there is no result."),
    ] {
        let comment = repo.fails(&format!("{command} --format markdown")).out;
        assert!(comment.starts_with(first_line) && comment.contains("**error: "), "{comment}");
    }
    for command in ["advise", "simulate e --traffic load.csv"] {
        assert_eq!(repo.fails(&format!("{command} --format markdown")).says("[possible values: text, json]").out, "");
    }
}

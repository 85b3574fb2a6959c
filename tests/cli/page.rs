//! What the HTML pages say. `tests/page` checks how they behave in a browser.

use regex::Regex;

use crate::support::*;

/// The text of a page, with a line for each row, heading or paragraph.
fn read(page: &str) -> String {
    let replace =
        |pattern: &str, text: &str, with: &str| Regex::new(pattern).unwrap().replace_all(text, with).to_string();
    let body = replace(r"(?s)^.*<body>|<footer>.*", page, "");
    let body = replace(r"</(td|th|dt|dd|a|text|h[134])>", &body, " | ");
    let body = replace(r"</(tr|p|li|h2|div|header|nav|pre|figcaption)>", &body, "\n");
    let text = replace("<[^>]*>", &body, "");
    let lines = text.lines().map(|line| line.trim_end_matches([' ', '|'])).filter(|line| !line.is_empty());
    lines.map(|line| line.replace("&quot;", "\"").replace("&gt;", ">") + "\n").collect()
}

/// The class of the banner at the top, which gives it its colour.
fn verdict(run: &Run) -> &str {
    let banners: Vec<&str> = run.out.split("class=\"verdict ").skip(1).collect();
    assert_eq!(banners.len(), 1, "{}", run.text());
    banners[0].split('"').next().unwrap()
}

#[test]
fn the_pages_of_the_examples() {
    for (example, command) in [("peak", "report"), ("rebalance", "plan"), ("review", "plan")] {
        let run = Repo::copy_of(&format!("examples/{example}")).run(&format!("{command} --format html"));
        assert_snapshot(&format!("page/{example}.txt"), &read(&run.out));
    }
}

#[test]
fn a_plans_page_has_the_cost_by_owner() {
    let owned = msk(3, "") + &topic("a", 3, r#"owner = "shop""#) + &topic("b", 6, r#"owner = "search""#);
    let page = read(&Repo::with(&owned).ok("plan --format html").out);
    let table = Regex::new(r"Owner \| Per month \| Change\nsearch \| \$0 → \$\d+ \| \+\$\d+\nshop \| ").unwrap();
    assert!(table.is_match(&page), "{page}");
    Repo::with(&owned.replace("owner", "# owner")).ok("plan --format html").never_says("Cost by owner");
}

#[test]
fn only_a_command_that_succeeds_has_a_green_page() {
    let repo = Repo::copy_of("examples/peak");
    assert_eq!(verdict(&repo.ok("report --format html")), "good");
    assert_eq!(verdict(&repo.ok("plan --format html")), "good");
    assert_eq!(verdict(&repo.ok("report --load 4 --format html")), "danger");
    assert_eq!(verdict(&repo.fails("plan --load 2 --fail-on warning --format html")), "warning");
    assert_eq!(verdict(&repo.fails("plan --out main.hcl --format html")), "danger");

    repo.edit("main.hcl", "partitions = 24", "partitions = 6");
    for command in ["report", "plan", "apply --auto-approve"] {
        let run = repo.fails(&format!("{command} --format html"));
        assert_eq!(verdict(&run), "danger");
        assert!(read(&run.out).contains("Error: "), "{command}");
    }
}

#[test]
fn a_configuration_that_fails_on_its_warnings_is_not_green() {
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, "replication_factor = 1")));
    assert_eq!(verdict(&repo.fails("validate --fail-on warning --format html")), "warning");
}

#[test]
fn a_command_that_stops_shows_its_error_and_no_figures() {
    let repo = Repo::with("topic {");
    for command in ["report", "plan", "validate", "show no.such"] {
        let run = repo.fails(&format!("{command} --format html"));
        assert_eq!(verdict(&run), "danger");
        assert!(read(&run.out).contains("Error: ") && run.err.contains("error"), "{}", run.text());
        assert!(!read(&run.out).contains("Bill"));
    }
}

#[test]
fn the_topics_share_their_clusters_cost() {
    let repo = Repo::copy_of("examples/peak");
    let page = repo.ok("report --format html").out;
    let last_amount = Regex::new(r#"data-amount="([\d.]+)">[^<]*</td></tr>"#).unwrap();
    let shares: f64 = last_amount.captures_iter(&page).map(|found| found[1].parse::<f64>().unwrap()).sum();
    let bill = &repo.json("report")["cost"];
    assert!((shares + number(&bill["pollers"]) - number(&bill["monthly"])).abs() < 0.02, "{shares} of {bill}");
}

#[test]
fn topics_that_share_a_card_are_each_listed() {
    let topics = |partitions| topic("t", partitions, r#"count = 30; name = "t${count.index}""#);
    let repo = Repo::applied(&(msk(3, "") + &topics(3)));
    repo.write("main.hcl", msk(3, "") + &topics(6));
    let text = read(&repo.ok("plan --format html --out saved.plan").out);
    assert!(text.contains("\nt29 | changed | cluster.c | partitions | 3 → 6 | 3\n"), "{text}");
    let saved = read(&repo.ok("show saved.plan --format html").out);
    assert!(saved.contains("\nt29 | changed | cluster.c | partitions | 3 → 6 | 3\n"), "{saved}");
}

#[test]
fn a_name_acts_on_neither_a_browser_nor_a_log() {
    let repo = Repo::with(&(msk(3, "") + &topic("t", 3, r#"owner = "<b>\n::error::x ##[group]\u202e""#)));
    for command in ["report", "plan"] {
        let run = repo.ok(&format!("{command} --format html")).says(r"&lt;b&gt;\n::error::x #&#35;[group]");
        assert!(["<b>\\n", "\n::error", "##[", "\u{202e}"].iter().all(|it| !run.out.contains(it)), "{command}");
    }
}

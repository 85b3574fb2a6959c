//! The README, the tutorial and the guides: their commands run, their output is real, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::support::*;

/// A line of shown output that stands for any number of lines.
const GAP: &str = "…\n";

static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\]\(([^)#\s]*)#?([^)\s]*)\)").unwrap());

fn read(page: &str) -> String {
    fs::read_to_string(in_project(page)).unwrap()
}

/// The language and the text of each.
fn code_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|fenced| fenced.split_once('\n').unwrap())
}

#[track_caller]
fn assert_is_excerpt(shown: &str, printed: &str) {
    let mut rest = printed;
    for part in shown.split(GAP) {
        let Some((_, after)) = rest.split_once(part) else { panic!("{part}\nis not in its place in\n{printed}") };
        rest = after;
    }
}

/// Runs `script` as a reader would, who answers `yes` and has a name in git. Gives what the terminal shows.
fn run_in_shell(repo: &Repo, script: &str) -> String {
    let binary = Path::new(env!("CARGO_BIN_EXE_brokerplan"));
    let mut shell = repo.program("bash");
    shell.args(["-ec", &format!("PATH=$0:$PATH; {{\n{script}}} <<< yes")]).arg(binary.parent().unwrap());
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    let Run { code, out: printed, .. } = Run::on_one_screen(&mut shell);
    assert_eq!(code == 0, !printed.contains("\nBlocked by "), "{script}{printed}");
    printed
}

/// Each removed line is followed by the line that takes its place.
fn edit_configuration(repo: &Repo, diff: &str) {
    let lines: Vec<&str> = diff.lines().map(|line| &line[1..]).collect();
    for pair in lines.chunks(2) {
        repo.edit("main.hcl", pair[0], pair[1]);
    }
}

/// Follows a page from its top. A block of commands with `is_runnable` false needs a cloud, and is passed over.
fn follow(page: &str, repo: &Repo, is_runnable: impl Fn(&str) -> bool) {
    let mut printed = String::new();
    let mut outputs = 0;
    for (language, code) in code_blocks(&read(page)) {
        match language {
            "sh" if is_runnable(code) => printed = run_in_shell(repo, code),
            "diff" => edit_configuration(repo, code),
            "text" => {
                assert_is_excerpt(code, &printed);
                outputs += 1;
            }
            _ => {}
        }
    }
    assert!(outputs > 0, "{page} shows no output");
}

fn calls_only_brokerplan(script: &str) -> bool {
    script.starts_with("cat >> brokerplan.accept.hcl")
        || script.lines().all(|line| line.starts_with("brokerplan ") && !line.starts_with("brokerplan refresh"))
}

#[test]
fn the_tutorial() {
    let repo = Repo::empty();
    follow("docs/tutorial.md", &repo, |_| true);
    assert_eq!(repo.git("status --short").out, "");
}

#[test]
fn the_guides() {
    for (guide, example) in [
        ("cloudformation", "stack"),
        ("consent", "consent"),
        ("estate", "estate"),
        ("export", "rebalance"),
        ("forecast", "growth"),
        ("import", "adopt"),
        ("peak", "peak"),
        ("policies", "policies"),
        ("simulate", "spike"),
        ("terraform", "beside-terraform"),
        ("usage", "measured"),
    ] {
        let repo = Repo::copy_of(&format!("examples/{example}"));
        follow(&format!("docs/guides/{guide}.md"), &repo, calls_only_brokerplan);
    }
}

#[test]
fn the_readme_shows_real_output() {
    let printed = Repo::copy_of("examples/review").screen("plan").out;
    let readme = read("README.md");
    let shown: Vec<&str> = code_blocks(&readme).filter(|block| block.0 == "text").map(|block| block.1).collect();
    assert!(!shown.is_empty());
    for excerpt in shown {
        assert_is_excerpt(excerpt, &printed);
    }
}

/// `SNAPSHOTS=overwrite cargo test picture` draws it.
#[test]
#[cfg(target_os = "linux")]
fn the_readmes_picture_is_a_real_plan() {
    let shown = crate::commands::on_a_terminal(&mut Repo::copy_of("examples/scale-up").command("plan"), 90);
    let shown = shown.replace('\r', "");
    let lines: Vec<&str> = shown.lines().take_while(|line| !line.contains("Cost per month")).collect();
    assert_file(
        "docs/images/plan.svg",
        &anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).render_svg(lines.join("\n").trim_end()),
    );
}

#[test]
fn the_page_of_rules_lists_each_code_once() {
    let page = read("docs/reference/rules.md");
    let (_, table) = page.split_once("## What is checked").unwrap();
    let mut listed: Vec<&str> = table.split('`').skip(1).step_by(2).collect();
    let explained = Repo::empty().ok("explain").out;
    let mut codes: Vec<&str> = explained.lines().map(|line| line.split(' ').next().unwrap()).collect();
    listed.sort_unstable();
    codes.sort_unstable();
    assert_eq!(listed, codes);
}

/// As GitHub makes them.
fn anchors(page: &Path) -> Vec<String> {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    let page = fs::read_to_string(page).unwrap();
    let headings = page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches(['#', ' ']));
    headings.map(|it| it.chars().filter(is_kept).collect::<String>().to_lowercase().replace(' ', "-")).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut pages: Vec<PathBuf> = files_under(&in_project("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(in_project));

    let mut broken = Vec::new();
    for page in &pages {
        for link in LINK.captures_iter(&fs::read_to_string(page).unwrap()) {
            let (whole, [path, anchor]) = link.extract();
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let is_there = target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor));
            if !is_there && !path.starts_with("https://") {
                broken.push(format!("{}: {whole}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

//! What every command has in common.

use crate::support::*;

#[test]
fn each_help_has_an_example() {
    let commands = [
        "",
        "validate",
        "plan",
        "apply",
        "show",
        "import",
        "export",
        "export reassignment",
        "export script",
        "advise",
        "simulate",
        "explain",
        "schema",
        "completions",
    ];
    let helps = commands.map(|command| Repo::empty().ok(&format!("{command} --help")).says("Example").out);
    assert_snapshot("help.txt", &helps.join("\n"));
}

#[test]
fn exit_codes_and_terraforms_spellings() {
    let repo = Repo::with(&google(3, ""));
    repo.run("plan -detailed-exitcode -no-color -out=saved.plan").exits(2);
    repo.ok("apply -auto-approve -lock-timeout=1s");
    repo.ok("plan -detailed-exitcode");
    repo.fails("plan --no-such-flag");
    Repo::empty().fails("plan");
}

#[test]
fn a_refused_plan_is_neither_saved_nor_recorded() {
    let repo = Repo::with(&google(2, ""));
    repo.fails("plan --out saved.plan");
    repo.fails("apply --auto-approve");
    assert!(!repo.path("saved.plan").exists() && !repo.path(STATE).exists());
}

#[test]
fn no_output_takes_the_place_of_the_state_or_a_source() {
    let repo = Repo::applied(&google(3, ""));
    let before = [repo.read(STATE), repo.read("main.hcl")];
    repo.fails(&format!("plan --out ./{STATE}"));
    repo.fails("plan --out main.hcl");
    assert_eq!([repo.read(STATE), repo.read("main.hcl")], before);
}

#[test]
fn colour_only_where_it_is_wanted() {
    let repo = Repo::copy_of("examples/refused");
    let is_coloured = |line, variables: &[&str]| {
        Run::of(repo.command(line).envs(variables.iter().map(|name| (name, "1")))).text().contains('\x1b')
    };
    assert!(is_coloured("plan", &["CLICOLOR_FORCE"]));
    assert!(
        !is_coloured("plan", &[])
            && !is_coloured("plan", &["CLICOLOR_FORCE", "NO_COLOR"])
            && !is_coloured("plan --no-color", &["CLICOLOR_FORCE"])
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (repo, (reader, writer)) = (Repo::with(&google(3, "")), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(Run::of(repo.command("plan").stdout(writer)).err, "");
}

#[test]
fn completions_know_the_flags() {
    Repo::empty().ok("completions bash").says("--detailed-exitcode");
}

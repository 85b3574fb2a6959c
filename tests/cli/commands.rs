//! What every command has in common.

use crate::support::*;

#[test]
fn each_help_has_an_example() {
    let commands = [
        "",
        "init",
        "fmt",
        "validate",
        "plan",
        "apply",
        "show",
        "output",
        "console",
        "import",
        "refresh",
        "export",
        "export reassignment",
        "export script",
        "report",
        "advise",
        "simulate",
        "explain",
        "schema",
        "completions",
    ];
    let mut helps = Vec::new();
    for command in commands {
        let help = Repo::empty().ok(&format!("{command} --help")).out;
        let (_, examples) = help.split_once("\nExample").unwrap_or_default();
        assert!(examples.contains(&format!("  brokerplan {command}")), "{help}");
        helps.push(help);
    }
    assert_snapshot("help.txt", &helps.join("\n"));
}

#[test]
fn exit_codes_and_terraforms_spellings() {
    let repo = Repo::with(&google(3, ""));
    repo.run("plan -detailed-exitcode -no-color -out=saved.plan").exits(2);
    repo.ok("apply -auto-approve -lock-timeout=1s");
    repo.ok("plan -detailed-exitcode");
    repo.fails("plan --no-such-flag").says("unexpected argument '--no-such-flag'");
    Repo::empty().fails("plan").says("the working directory has no configuration");
}

#[test]
fn a_refused_plan_is_neither_saved_nor_recorded() {
    let repo = Repo::with(&google(2, ""));
    repo.fails("plan --out saved.plan").says("error: vcpu-too-low");
    repo.fails("apply --auto-approve").says("error: vcpu-too-low");
    assert!(!repo.path("saved.plan").exists() && !repo.path(STATE).exists());
}

/// What the command shows on a terminal of that many columns.
#[cfg(target_os = "linux")]
pub fn on_a_terminal(command: &mut std::process::Command, columns: u16) -> String {
    use std::io::Read;
    use std::process::Stdio;

    use rustix::{pty, termios};

    let flags = pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY | pty::OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let size = termios::Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    termios::tcsetwinsize(&screen, size).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    let mut child = command.env("TERM", "xterm").stderr(Stdio::null()).stdout(terminal).spawn().unwrap();
    // The screen ends, with an error, once nothing holds its other side.
    command.stdout(Stdio::null());
    let mut shown = String::new();
    std::fs::File::from(screen).read_to_string(&mut shown).unwrap_err();
    assert!(child.wait().unwrap().success());
    shown
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_and_lines_that_fit() {
    let repo = Repo::copy_of("examples/scale-up");
    assert!(on_a_terminal(&mut repo.command("plan"), 80).contains('\x1b'));
    assert!(!on_a_terminal(repo.command("plan").env("NO_COLOR", "1"), 80).contains('\x1b'));
    assert!(!repo.ok("plan").text().contains('\x1b'));
    for columns in [80, 120] {
        let shown = on_a_terminal(&mut repo.command("plan --no-color"), columns).replace('\r', "");
        assert!(shown.lines().all(|line| line.chars().count() <= usize::from(columns)));
        assert_snapshot(&format!("terminal-{columns}.txt"), &shown);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let repo = Repo::with(&google(3, ""));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Run::of(repo.command("plan").stdout(writer)).err, "");
}

#[test]
fn completions_know_the_flags() {
    Repo::empty().ok("completions bash").says("--state-ref --detailed-exitcode");
}

#[test]
fn terraforms_other_flags_are_taken_or_named_whole() {
    let repo = Repo::copy_of("examples/scale-up");
    repo.ok("plan -input=false");
    repo.fails("plan -target=topic.orders").says("unexpected argument '--target'");
}

//! Runs the user's own tools, several at a time, and says how each one ended.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::files::read_at_most;
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;

const EXIT_POLL: Duration = Duration::from_millis(5);

/// How long a failed tool's last words may take to arrive. A child that it left behind can keep its pipes open.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// One run of a program. No shell reads any of it. It has no `Debug`, since `input` may hold a token.
#[derive(Clone, Default)]
pub struct Call {
    /// A path, or a name to find on `PATH`.
    pub program: String,
    pub arguments: Vec<String>,
    /// Without it, the standard input is empty.
    pub input: Option<Vec<u8>>,
    /// Added to brokerplan's own environment.
    pub environment: Vec<(String, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    /// It succeeded, and this is the whole of its standard output.
    Printed(Vec<u8>),
    /// What it wrote to its standard error and then to its standard output, or else how it ended.
    Failed(String),
    NotInstalled,
    TimedOut,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub at_once: usize,
    /// For each call, from its own start.
    pub timeout: Duration,
}

/// Whether there is such a program to start. It is a path, or a name to find on `PATH`.
pub fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

/// Gives the endings in the order of `calls`. As each call ends, `on_end` gets its index, on the caller's thread.
pub fn run_all(calls: &[Call], limits: Limits, mut on_end: impl FnMut(usize, &Ending)) -> Vec<Ending> {
    let next = AtomicUsize::new(0);
    let mut ended = Vec::new();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..limits.at_once.max(1).min(calls.len()) {
            let sender = sender.clone();
            let next = &next;
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(call) = calls.get(index) else { break };
                    if sender.send((index, run(call, limits.timeout))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        for (index, ending) in receiver {
            on_end(index, &ending);
            ended.push((index, ending));
        }
    });
    ended.order_by_key(|(index, _)| *index);
    ended.into_iter().map(|(_, ending)| ending).collect()
}

fn run(call: &Call, timeout: Duration) -> Ending {
    let began = Instant::now();
    let mut child = match start(call) {
        Ok(child) => child,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ending::NotInstalled,
        Err(error) => return Ending::Failed(format!("it can't be started: {error}")),
    };
    if let Some(mut pipe) = child.stdin.take()
        && let Some(input) = call.input.clone()
    {
        // A tool may end without reading its input. Its exit status says whether that matters.
        thread::spawn(move || pipe.write_all(&input));
    }
    let output = read_aside(child.stdout.take());
    let errors = read_aside(child.stderr.take());

    let status = match wait_or_kill(&mut child, began, timeout) {
        Ok(Some(status)) => status,
        Ok(None) => return Ending::TimedOut,
        Err(error) => return Ending::Failed(format!("it can't be waited for: {error}")),
    };
    if !status.success() {
        return Ending::Failed(last_words(status, [errors, output]));
    }
    // Only the end of the pipe shows that the output is whole.
    match output.recv_timeout(timeout.saturating_sub(began.elapsed()).max(LAST_WORDS)) {
        Ok(Ok(bytes)) => Ending::Printed(bytes),
        Ok(Err(error)) => Ending::Failed(unreadable(&error)),
        Err(_) => Ending::TimedOut,
    }
}

fn start(call: &Call) -> io::Result<Child> {
    Command::new(&call.program)
        .args(&call.arguments)
        .envs(call.environment.iter().cloned())
        .stdin(if call.input.is_some() { Stdio::piped() } else { Stdio::null() })
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
}

/// Reads on a thread that nobody waits for, because a killed tool's children may never close the pipe.
fn read_aside(pipe: Option<impl Read + Send + 'static>) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pipe) = pipe {
        thread::spawn(move || sender.send(read_at_most(pipe, limits::INPUT_BYTES)));
    }
    receiver
}

/// `None` if the time ran out.
fn wait_or_kill(child: &mut Child, began: Instant, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if began.elapsed() >= timeout {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        thread::sleep(EXIT_POLL);
    }
}

/// Kafka's tools explain a failure on the standard output, and the clouds' tools on the standard error.
fn last_words(status: ExitStatus, pipes: [Receiver<io::Result<Vec<u8>>>; 2]) -> String {
    let mut parts = Vec::new();
    for pipe in pipes {
        let text = match pipe.recv_timeout(LAST_WORDS) {
            Ok(Ok(bytes)) => String::from_utf8_lossy(&bytes).trim().to_owned(),
            Ok(Err(error)) => unreadable(&error),
            Err(_) => continue,
        };
        if !text.is_empty() && !parts.contains(&text) {
            parts.push(text);
        }
    }
    if parts.is_empty() { format!("it printed nothing, and ended with {status}") } else { parts.join("\n") }
}

fn unreadable(error: &io::Error) -> String {
    format!("its output can't be read: {error}")
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    const PATIENT: Limits = Limits { at_once: 2, timeout: Duration::from_secs(600) };

    fn shell(code: &str) -> Call {
        Call { program: "sh".to_owned(), arguments: vec!["-c".to_owned(), code.to_owned()], ..Call::default() }
    }

    #[test]
    fn each_ending_comes_back_in_the_order_of_the_calls() {
        let calls = [
            Call { input: Some(b"in ".to_vec()), ..shell("cat; echo noise >&2") },
            Call { environment: vec![("WORD".to_owned(), "set".to_owned())], ..shell("printf %s \"$WORD\"") },
            shell("echo out; echo refused >&2; exit 3"),
            shell("exit 3"),
            Call { program: "/nowhere/tool".to_owned(), ..Call::default() },
        ];
        let mut seen = Vec::new();
        let endings = run_all(&calls, PATIENT, |index, _| seen.push(index));
        let expected = [
            Ending::Printed(b"in ".to_vec()),
            Ending::Printed(b"set".to_vec()),
            Ending::Failed("refused\nout".to_owned()),
            Ending::Failed("it printed nothing, and ended with exit status: 3".to_owned()),
            Ending::NotInstalled,
        ];
        assert_eq!(endings, expected);
        seen.sort_unstable();
        assert_eq!(seen, [0, 1, 2, 3, 4]);
    }

    #[test]
    fn two_calls_that_wait_for_each_other_both_end() {
        let folder = tempfile::tempdir().unwrap();
        let meet = |mine: &str, theirs: &str| Call {
            environment: vec![("FOLDER".to_owned(), folder.path().display().to_string())],
            ..shell(&format!("cd \"$FOLDER\"; touch {mine}; until [ -e {theirs} ]; do sleep 0.01; done"))
        };
        let endings = run_all(&[meet("a", "b"), meet("b", "a")], PATIENT, |_, _| {});
        assert_eq!(endings, [Ending::Printed(Vec::new()), Ending::Printed(Vec::new())]);
    }

    #[test]
    fn a_hung_tool_is_stopped_though_its_child_holds_the_pipes() {
        let hung = shell("(while kill -0 $$; do sleep 1; done) & wait");
        let limits = Limits { timeout: Duration::from_millis(50), ..PATIENT };
        assert_eq!(run_all(&[hung], limits, |_, _| {}), [Ending::TimedOut]);
    }
}

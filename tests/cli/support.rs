//! A scratch folder to run the binary in, and HCL to put there.

use std::fs;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use snapbox::Data;
use snapbox::data::DataFormat;
use tempfile::TempDir;

pub const STATE: &str = "brokerplan.state.json";

/// For a test that deletes or replaces things on the way to something else.
pub const ALLOWING_HARM: &str = "--allow data-loss --allow offsets-lost --allow breaks-consumer --allow restart-outage \
                                 --allow move-stalls --allow disk-full --allow flow-stops";

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `path` is from the project's root.
#[track_caller]
pub fn assert_file(path: &str, actual: &str) {
    let expected = Data::read_from(&in_project(path), Some(DataFormat::Text));
    snapbox::assert_data_eq!(actual, expected.raw());
}

#[track_caller]
pub fn assert_snapshot(name: &str, actual: &str) {
    assert_file(&format!("tests/snapshots/{name}"), actual);
}

pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() }
}

/// Every file under `folder`, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let mut files = Vec::new();
    for path in entries {
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files
}

pub struct Repo(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Repo {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(hcl: &str) -> Self {
        let repo = Self::empty();
        repo.write("main.hcl", hcl);
        repo
    }

    pub fn applied(hcl: &str) -> Self {
        let repo = Self::empty();
        repo.apply(hcl);
        repo
    }

    pub fn copy_of(folder: &str) -> Self {
        let repo = Self::empty();
        let folder = in_project(folder);
        for file in files_under(&folder) {
            let name = file.strip_prefix(&folder).unwrap().to_str().unwrap();
            repo.write(name, fs::read(&file).unwrap());
        }
        repo
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    /// With nothing of the caller's environment that could change the output.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_brokerplan"));
        command.args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn screen(&self, line: &str) -> Run {
        Run::on_one_screen(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        self.run(line).exits(0)
    }

    #[track_caller]
    pub fn fails(&self, line: &str) -> Run {
        self.run(line).exits(1)
    }

    /// Whatever the exit code.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    #[track_caller]
    pub fn plan(&self, hcl: &str) -> Value {
        self.write("main.hcl", hcl);
        self.json("plan")
    }

    #[track_caller]
    pub fn plan_allowing_harm(&self, hcl: &str) -> Value {
        self.write("main.hcl", hcl);
        self.json(&format!("plan {ALLOWING_HARM}"))
    }

    /// Allows any harm, and checks that nothing is left to do.
    #[track_caller]
    pub fn apply(&self, hcl: &str) {
        self.write("main.hcl", hcl);
        self.ok(&format!("apply --auto-approve {ALLOWING_HARM}"));
        self.ok("plan --detailed-exitcode");
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> Run {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        Run::of(self.program("git").args(identity).args(shlex::split(line).unwrap()))
    }
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert!(!err.contains("panicked"), "{command:?}: {err}");
        let Some(code) = output.status.code() else { panic!("{command:?} was killed: {err}") };
        Self { code, out, err }
    }

    /// Both streams are in `out`, in the order in which a terminal shows them.
    pub fn on_one_screen(command: &mut Command) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        let status = command.stdout(file.try_clone().unwrap()).stderr(file.try_clone().unwrap()).status();
        file.rewind().unwrap();
        Self { code: status.unwrap().code().unwrap(), out: std::io::read_to_string(file).unwrap(), err: String::new() }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// As a terminal shows it.
    pub fn text(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    /// The standard output, which must be one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.out) {
            Ok(document) => document,
            Err(error) => panic!("{error}: {self:?}"),
        }
    }

    /// Wherever the lines are wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(words.contains(' '), "quote a phrase: {words:?} alone could be there by chance");
        assert!(self.unwrapped().contains(words), "no {words:?} in:\n{}", self.text());
        self
    }

    /// On either stream, wherever the lines are wrapped. Show with [`Self::says`] that the words can be there.
    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.unwrapped().contains(words), "{words:?} is in:\n{}", self.text());
        self
    }

    fn unwrapped(&self) -> String {
        self.text().replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// `SEVERITY CODE` for each.
pub fn findings(plan: &Value) -> Vec<String> {
    items(&plan["diagnostics"])
        .iter()
        .map(|found| format!("{} {}", text(&found["severity"]), text(&found["code"])))
        .collect()
}

#[track_caller]
pub fn finding<'a>(plan: &'a Value, code: &str) -> &'a Value {
    let found = items(&plan["diagnostics"]).iter().find(|found| found["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {:#}", plan["diagnostics"]))
}

pub fn errors(plan: &Value) -> Vec<String> {
    findings(plan).into_iter().filter(|found| found.starts_with("error")).collect()
}

/// Each partition's replicas, as the state records them.
pub fn recorded_layout(repo: &Repo, topic: &str) -> Value {
    repo.json("show")["topics"][topic]["assignment"].clone()
}

/// `ACTION ADDRESS` for each.
pub fn actions(plan: &Value) -> Vec<String> {
    items(&plan["changes"])
        .iter()
        .map(|change| format!("{} {}", text(&change["action"]), text(&change["address"])))
        .collect()
}

/// In `more`, a semicolon stands for a line break.
pub fn block(header: &str, more: &str) -> String {
    format!("{header} {{\n{}\n}}\n", more.replace("; ", "\n").trim_end())
}

pub fn google(vcpu: u32, more: &str) -> String {
    block(r#"cluster "google" "c""#, &format!(r#"location = "us-central1"; vcpu = {vcpu}; {more}"#))
}

pub fn msk(brokers: u32, more: &str) -> String {
    block(r#"cluster "msk" "c""#, &format!(r#"instance_type = "kafka.m5.large"; brokers = {brokers}; {more}"#))
}

pub fn self_managed(more: &str) -> String {
    block(r#"cluster "self_managed" "c""#, more)
}

pub fn topic(label: &str, partitions: u32, more: &str) -> String {
    block(&format!(r#"topic "{label}""#), &format!("cluster = cluster.c; partitions = {partitions}; {more}"))
}

/// It reads `topic.t`.
pub fn esm(label: &str, more: &str) -> String {
    block(
        &format!(r#"esm "{label}""#),
        &format!(r#"function = "{label}"; topic = topic.t; starting_position = "LATEST"; {more}"#),
    )
}

//! A folder in which exported scripts run, against the stand-ins in `tests/standins` or against Kafka's real tools.

use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use serde_json::{Value, json};

use crate::support::*;

const KAFKA_TOOLS: [&str; 6] =
    ["log-dirs", "topics", "configs", "reassign-partitions", "leader-election", "broker-api-versions"];
const SIGKILL: i32 = 9;

pub struct Stage {
    repo: Repo,
    /// Kafka's bootstrap servers.
    pub servers: String,
    environment: Vec<(&'static str, String)>,
    stand_ins: Option<Child>,
}

/// What becomes of the journal when the script is killed.
#[derive(Clone, Copy)]
pub enum Journal {
    Kept,
    Lost,
    LostAtEveryThirdKill,
}

impl Stage {
    fn new(servers: &str, environment: Vec<(&'static str, String)>) -> Self {
        let repo = Repo::empty();
        std::fs::create_dir(repo.path("bin")).unwrap();
        let kafka_tools = KAFKA_TOOLS.map(|tool| format!("kafka-{tool}.sh"));
        for tool in kafka_tools.iter().map(String::as_str).chain(["aws", "gcloud"]) {
            symlink(in_project("tests/standins/tool.sh"), repo.path("bin").join(tool)).unwrap();
        }
        Self { repo, servers: servers.to_owned(), environment, stand_ins: None }
    }

    /// With brokers numbered from 1 in racks a, b and c, a default `min.insync.replicas` of 2, and nothing else.
    pub fn with_brokers(count: usize) -> Self {
        let mut stage = Self::new("kafka-1.example.com:9092", vec![("POLL_SECONDS", "0".to_owned())]);
        let mut world = json!({
            "brokers": {}, "defaults": { "min.insync.replicas": "2" }, "topics": {},
            "msk": {}, "mappings": {}, "google": {}, "tags": {}, "calls": 0, "changes": [], "faults": [],
        });
        for (id, rack) in (1..=count).zip(["a", "b", "c"].iter().cycle()) {
            world["brokers"][id.to_string()] = json!({ "rack": rack, "is_up": true, "configs": {} });
        }
        stage.write("world.json", world.to_string());
        Run::of(stage.program("mkfifo").args(["request", "reply"])).exits(0);
        let mut python = Command::new("python3");
        python.arg("-B").arg(in_project("tests/standins/serve.py")).arg(stage.path(""));
        // A stand-in that can't start would leave every call waiting.
        Run::of(Command::new("python3").args(["-c", "import sys; assert sys.version_info >= (3, 10)"])).exits(0);
        stage.stand_ins = Some(python.spawn().unwrap());
        stage
    }

    /// `tools` is the folder of Kafka's own tools.
    pub fn on_real_cluster(servers: &str, tools: &str, kill_every: &str) -> Self {
        let environment = [("REAL_TOOLS", tools), ("KILL_EVERY", kill_every), ("POLL_SECONDS", "1")];
        Self::new(servers, environment.map(|(name, value)| (name, value.to_owned())).into())
    }

    fn bash(&self, code: &str) -> Command {
        let mut command = self.program("bash");
        command.args(["-c", code]).envs(self.environment.clone()).env("STAGE", self.path("")).env("CONFIRM", "yes");
        command.env("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()));
        command.envs(std::env::vars_os().filter(|(name, _)| name == "JAVA_HOME"));
        command
    }

    #[track_caller]
    pub fn shell(&self, code: &str) -> Run {
        Run::of(&mut self.bash(code))
    }

    /// Runs `kafka-TOOL.sh`, and gives what it prints.
    #[track_caller]
    pub fn kafka(&self, tool: &str, flags: &str) -> String {
        self.shell(&format!("kafka-{tool}.sh --bootstrap-server={} {flags}", self.servers)).exits(0).out
    }

    #[track_caller]
    pub fn create_topic(&self, name: &str, assignment: &str) {
        self.kafka("topics", &format!("--create --topic={name} --replica-assignment={assignment}"));
    }

    /// Imports every topic of `cluster.c`.
    #[track_caller]
    pub fn import_topics(&self) {
        self.write("describe.txt", self.kafka("topics", "--describe"));
        self.write("configs.txt", self.kafka("configs", "--describe --entity-type=topics"));
        self.ok("import describe.txt configs.txt --cluster cluster.c");
    }

    /// Imports every mapping, and so its uuid.
    #[track_caller]
    pub fn import_mappings(&self) {
        let world = self.world();
        let mappings: Vec<&Value> = world["mappings"].as_object().unwrap().values().collect();
        self.write("mappings.json", json!({ "EventSourceMappings": mappings }).to_string());
        self.ok("import mappings.json");
    }

    #[track_caller]
    pub fn export(&self, hcl: &str) {
        self.write("main.hcl", hcl);
        self.ok(&format!("export script --out run {ALLOWING_HARM}"));
    }

    #[track_caller]
    pub fn run_script(&self) -> Run {
        self.shell("bash run/apply.sh")
    }

    /// Makes the change and records it.
    #[track_caller]
    pub fn deploy(&self, hcl: &str) {
        self.export(hcl);
        self.run_script().exits(0).says("==> Done");
        self.ok(&format!("apply --auto-approve {ALLOWING_HARM}"));
    }

    fn script_stopped_by(&self, signal: &str) -> Command {
        let mut command = self.bash("export SCRIPT_PID=$$; exec bash run/apply.sh");
        command.env("KILL_SIGNAL", signal);
        command
    }

    /// Runs the script up to the next moment at which `tool.sh` stops it: before a change, or after one.
    #[track_caller]
    pub fn interrupt_script(&self) -> Run {
        Run::of(&mut self.script_stopped_by("TERM")).exits(143)
    }

    /// Kills the script before and after each change, and runs it again until it ends. Gives the number of kills.
    #[track_caller]
    pub fn run_script_through_kills(&self, journal: Journal) -> usize {
        let mut kills = 0;
        loop {
            let output = self.script_stopped_by("KILL").output().unwrap();
            if output.status.signal() != Some(SIGKILL) {
                let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                assert!(output.status.success() && printed.contains("==> Done"), "after {kills} kills:\n{printed}");
                return kills;
            }
            kills += 1;
            let is_lost = match journal {
                Journal::Kept => false,
                Journal::Lost => true,
                Journal::LostAtEveryThirdKill => kills % 3 == 0,
            };
            if is_lost {
                self.shell("rm run/apply-*.journal").exits(0);
            }
        }
    }

    /// The stand-ins' state. They must have seen no wrong call, and no partition that stopped taking writes.
    #[track_caller]
    pub fn world(&self) -> Value {
        let world = self.read_json("world.json");
        let faults: Vec<&str> = items(&world["faults"]).iter().map(text).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        world
    }

    pub fn edit_world(&self, edit: impl FnOnce(&mut Value)) {
        let mut world = self.world();
        edit(&mut world);
        self.write("world.json", world.to_string());
    }

    /// The calls that have changed something, from the stage's beginning.
    #[track_caller]
    pub fn changes(&self) -> Vec<String> {
        items(&self.world()["changes"]).iter().map(|change| text(change).to_owned()).collect()
    }

    /// Each partition's replicas in the stand-in.
    pub fn layout(&self, topic: &str) -> Value {
        items(&self.world()["topics"][topic]["partitions"]).iter().map(|it| it["replicas"].clone()).collect()
    }

    /// Both `--check` and a run must fail with these words, and change nothing.
    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        let changes = self.changes();
        for command in ["bash run/apply.sh --check", "bash run/apply.sh"] {
            self.shell(command).exits(1).says(words).says("This run changed nothing");
        }
        assert_eq!(self.changes(), changes);
    }
}

impl Deref for Stage {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.repo
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(stand_ins) = &mut self.stand_ins {
            stand_ins.kill().unwrap();
            stand_ins.wait().unwrap();
        }
    }
}

/// `cluster.c`, with brokers numbered from 1 as the stand-in has them.
pub fn own_cluster(brokers: usize) -> String {
    let racks = (1..=brokers).zip(["a", "b", "c"].iter().cycle());
    let brokers: Vec<String> = racks.map(|(id, rack)| format!("{id} = \"{rack}\"")).collect();
    self_managed(&format!(
        r#"bootstrap_servers = ["kafka-1.example.com:9092"]; brokers = {{ {} }}"#,
        brokers.join(", ")
    ))
}

//! Random estates, and what must hold for all of them.

use proptest::prelude::*;
use proptest::{collection, option, sample};
use serde_json::Value;

use crate::support::*;

#[derive(Clone, Debug)]
pub struct Estate {
    pub is_google: bool,
    /// Google's vCPU, or five times MSK's brokers.
    pub size: u32,
    pub memory_gib: Option<u32>,
    pub disk_gib: Option<u32>,
    pub rebalance: &'static str,
    pub topics: Vec<Topic>,
    pub esms: Vec<Esm>,
}

#[derive(Clone, Debug)]
pub struct Topic {
    pub partitions: u32,
    pub factor: u32,
    pub kb_per_second: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Esm {
    pub topic: usize,
    pub milliseconds: Option<u32>,
    /// The minimum and the maximum, in provisioned mode.
    pub pollers: Option<(u32, u32)>,
    pub group: Option<String>,
}

const REBALANCING: [&str; 4] =
    ["", r#"rebalance = "none""#, r#"rebalance = "manual""#, r#"rebalance = "manual"; balance_by = "traffic""#];

prop_compose! {
    fn topics()(
        partitions in 1..40_u32,
        factor in 1..=4_u32,
        kb_per_second in option::of(prop_oneof![1..3_000_u32, 1..90_000_u32]),
    ) -> Topic {
        Topic { partitions, factor, kb_per_second }
    }
}

prop_compose! {
    fn poller_ranges()(min in 1..15_u32, more in prop_oneof![0..30_u32, 0..400_u32]) -> (u32, u32) {
        (min, min + more)
    }
}

prop_compose! {
    fn esms()(
        topic in 0..4_usize,
        milliseconds in option::of(1..400_u32),
        pollers in option::weighted(0.8, poller_ranges()),
        group in option::weighted(0.2, "[gh]"),
    ) -> Esm {
        Esm { topic, milliseconds, pollers, group }
    }
}

prop_compose! {
    pub fn estates()(
        is_google in prop::bool::weighted(0.7),
        size in 1..130_u32,
        memory_gib in option::weighted(0.3, 1..900_u32),
        disk_gib in option::weighted(0.3, 100..2_500_u32),
        rebalance in sample::select(&REBALANCING),
        topics in collection::vec(topics(), 1..5),
        esms in collection::vec(esms(), 0..9),
    ) -> Estate {
        Estate { is_google, size, memory_gib, disk_gib, rebalance, topics, esms }
    }
}

/// Nothing, if there is no amount.
fn attribute(name: &str, amount: Option<u32>, unit: &str) -> String {
    match amount {
        Some(amount) => format!("{name} = \"{amount}{unit}\"; "),
        None => String::new(),
    }
}

fn suggested(suggestion: &Value, name: &str) -> Option<u32> {
    suggestion[name].as_u64().map(|amount| amount as u32)
}

impl Topic {
    fn hcl(&self, label: &str) -> String {
        let mut settings = format!("replication_factor = {}; ", self.factor);
        if let Some(rate) = self.kb_per_second {
            settings += &format!("traffic {{ produce = \"{rate}KB/s\" }}");
        }
        topic(label, self.partitions, &settings)
    }

    fn follow(&mut self, suggestion: &Value) {
        self.partitions = suggested(suggestion, "partitions").unwrap_or(self.partitions);
        self.factor = suggested(suggestion, "replication_factor").unwrap_or(self.factor);
    }
}

impl Esm {
    fn hcl(&self, label: &str, topic_count: usize) -> String {
        let mut settings = attribute("duration", self.milliseconds, "ms");
        if let Some((min, max)) = self.pollers {
            let group = self.group.as_deref().unwrap_or_default();
            settings +=
                &block("provisioned", &format!("min_pollers = {min}; max_pollers = {max}; group = \"{group}\""));
        }
        esm(label, &settings).replace("topic.t", &format!("topic.t{}", self.topic % topic_count))
    }

    fn follow(&mut self, suggestion: &Value) {
        if let Some((min, max)) = &mut self.pollers {
            *min = suggested(suggestion, "min_pollers").unwrap_or(*min);
            *max = suggested(suggestion, "max_pollers").unwrap_or(*max);
        }
        if let Some(group) = suggestion["group"].as_str() {
            self.group = Some(group.to_owned());
        }
    }
}

impl Estate {
    pub fn hcl(&self) -> String {
        let settings = attribute("disk_per_broker", self.disk_gib, "GiB") + self.rebalance;
        let mut hcl = if self.is_google {
            google(self.size, &(attribute("memory", self.memory_gib, "GiB") + &settings))
        } else {
            msk(self.size.div_ceil(5), &settings)
        };
        for (number, topic) in self.topics.iter().enumerate() {
            hcl += &topic.hcl(&format!("t{number}"));
        }
        for (number, esm) in self.esms.iter().enumerate() {
            hcl += &esm.hcl(&format!("e{number}"), self.topics.len());
        }
        hcl
    }

    pub fn follow(&mut self, address: &str, suggestion: &Value) {
        if let Some(number) = address.strip_prefix("topic.t") {
            self.topics[number.parse::<usize>().unwrap()].follow(suggestion);
        } else if let Some(number) = address.strip_prefix("esm.e") {
            self.esms[number.parse::<usize>().unwrap()].follow(suggestion);
        } else {
            self.resize_cluster(suggestion);
        }
    }

    fn resize_cluster(&mut self, suggestion: &Value) {
        if let Some(vcpu) = suggested(suggestion, "vcpu") {
            self.size = vcpu;
        } else if let Some(brokers) = suggested(suggestion, "brokers") {
            self.size = brokers * 5;
        }
        self.memory_gib = suggested(suggestion, "memory_gib").or(self.memory_gib);
        self.disk_gib = suggested(suggestion, "disk_gib").or(self.disk_gib);
    }

    /// Follows the suggestion of one error after another, and gives the plan that has none but harm.
    /// `None` if an error has no suggestion.
    pub fn mend(&mut self, repo: &Repo) -> Option<Value> {
        for _ in 0..20 {
            let plan = repo.plan_allowing_harm(&self.hcl());
            let Some(error) = items(&plan["diagnostics"]).iter().find(|found| found["severity"] == "error") else {
                return Some(plan);
            };
            if !error["suggestion"].is_object() {
                return None;
            }
            self.follow(text(&error["address"]), &error["suggestion"]);
        }
        panic!("the suggestions go round in a circle: {}", self.hcl());
    }
}

/// Whether the plan has a finding of this severity with the code and the address of `finding`.
fn has_like(plan: &Value, severity: &str, finding: &Value) -> bool {
    items(&plan["diagnostics"]).iter().any(|other| {
        other["severity"] == severity && other["code"] == finding["code"] && other["address"] == finding["address"]
    })
}

fn assert_suggestions_work(repo: &Repo, estate: &Estate) {
    let plan = repo.plan(&estate.hcl());
    for finding in items(&plan["diagnostics"]) {
        let suggestion = &finding["suggestion"];
        // These estates have no `name` to set.
        if !suggestion.is_object() || !suggestion["name"].is_null() {
            continue;
        }
        let mut followed = estate.clone();
        followed.follow(text(&finding["address"]), suggestion);
        let after = repo.plan(&followed.hcl());

        let remains = has_like(&after, "error", finding) || has_like(&after, "warning", finding);
        assert!(!remains, "{finding:#}\nremains in {:#}", after["diagnostics"]);
        for later in items(&after["diagnostics"]) {
            if later["severity"] == "error" {
                let is_announced = text(&finding["help"]).contains(&format!("`{}`", text(&later["code"])));
                assert!(
                    has_like(&plan, "error", later) || is_announced || finding["existing"] == true,
                    "following {finding:#}\nraises {later:#}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn apply_then_plan_is_empty(sequence in collection::vec(estates(), 2..5)) {
        let repo = Repo::empty();
        for mut estate in sequence {
            if estate.mend(&repo).is_some() {
                repo.apply(&estate.hcl());
                prop_assert!(actions(&repo.json("plan")).is_empty());
            }
        }
    }

    #[test]
    fn a_suggestion_clears_its_finding_and_raises_no_error_unannounced(mut first in estates(), second in estates()) {
        let repo = Repo::empty();
        if first.mend(&repo).is_some() {
            repo.apply(&first.hcl());
        }
        assert_suggestions_work(&repo, &Estate { is_google: first.is_google, ..second });
    }
}

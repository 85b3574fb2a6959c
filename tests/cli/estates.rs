//! Random estates, and what must hold for all of them.

use proptest::prelude::*;
use proptest::{collection, option, sample};
use serde_json::Value;

use crate::support::*;

#[derive(Clone, Debug)]
pub struct Estate {
    pub is_google: bool,
    /// Of Google's vCPU, or five times MSK's brokers.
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
    pub pollers: Option<(u32, u32)>,
    pub group: Option<String>,
}

pub fn estates() -> impl Strategy<Value = Estate> {
    let topic = (1..40_u32, 1..=4_u32, option::of(prop_oneof![1..3_000_u32, 1..90_000_u32]));
    let topic = topic.prop_map(|(partitions, factor, kb_per_second)| Topic { partitions, factor, kb_per_second });
    let esm = (
        0..4_usize,
        option::of(1..400_u32),
        option::weighted(0.8, (1..15_u32, prop_oneof![0..30_u32, 0..400_u32])),
        option::weighted(0.2, "[gh]"),
    );
    let esm = esm.prop_map(|(topic, milliseconds, pollers, group)| Esm {
        topic,
        milliseconds,
        pollers: pollers.map(|(min, more)| (min, min + more)),
        group,
    });
    let rebalance = sample::select(&[
        "",
        r#"rebalance = "none""#,
        r#"rebalance = "manual""#,
        r#"rebalance = "manual"; balance_by = "traffic""#,
    ]);
    let sizes = (1..130_u32, option::weighted(0.3, 1..900_u32), option::weighted(0.3, 100..2_500_u32));
    (prop::bool::weighted(0.7), sizes, rebalance, collection::vec(topic, 1..5), collection::vec(esm, 0..9)).prop_map(
        |(is_google, (size, memory_gib, disk_gib), rebalance, topics, esms)| Estate {
            is_google,
            size,
            memory_gib,
            disk_gib,
            rebalance,
            topics,
            esms,
        },
    )
}

impl Estate {
    pub fn hcl(&self) -> String {
        let set = |name: &str, value: Option<u32>, unit: &str| {
            value.map_or(String::new(), |value| format!("{name} = \"{value}{unit}\"; "))
        };
        let common = set("disk_per_broker", self.disk_gib, "GiB") + self.rebalance;
        let mut hcl = if self.is_google {
            google(self.size, &(set("memory", self.memory_gib, "GiB") + &common))
        } else {
            msk(self.size.div_ceil(5), &common)
        };
        for (number, it) in self.topics.iter().enumerate() {
            let traffic =
                it.kb_per_second.map_or(String::new(), |rate| format!("traffic {{ produce = \"{rate}KB/s\" }}"));
            hcl +=
                &topic(&format!("t{number}"), it.partitions, &format!("replication_factor = {}; {traffic}", it.factor));
        }
        for (number, it) in self.esms.iter().enumerate() {
            let group = it.group.as_deref().unwrap_or_default();
            let pollers = it.pollers.map(|(min, max)| {
                format!("provisioned {{; min_pollers = {min}; max_pollers = {max}; group = \"{group}\"; }}")
            });
            let mapping =
                esm(&format!("e{number}"), &(set("duration", it.milliseconds, "ms") + &pollers.unwrap_or_default()));
            hcl += &mapping.replace("topic.t", &format!("topic.t{}", it.topic % self.topics.len()));
        }
        hcl
    }

    pub fn follow(&mut self, address: &str, suggestion: &Value) {
        let get = |name: &str| suggestion[name].as_u64().map(|value| value as u32);
        if let Some(number) = address.strip_prefix("topic.t") {
            let topic = &mut self.topics[number.parse::<usize>().unwrap()];
            (topic.partitions, topic.factor) =
                (get("partitions").unwrap_or(topic.partitions), get("replication_factor").unwrap_or(topic.factor));
        } else if let Some(number) = address.strip_prefix("esm.e") {
            let esm = &mut self.esms[number.parse::<usize>().unwrap()];
            esm.pollers =
                esm.pollers.map(|(min, max)| (get("min_pollers").unwrap_or(min), get("max_pollers").unwrap_or(max)));
            esm.group = suggestion["group"].as_str().map(str::to_owned).or(esm.group.take());
        } else {
            self.size = get("vcpu").or(get("brokers").map(|brokers| brokers * 5)).unwrap_or(self.size);
            (self.memory_gib, self.disk_gib) =
                (get("memory_gib").or(self.memory_gib), get("disk_gib").or(self.disk_gib));
        }
    }

    /// Follows the suggestion of one error after another. `None` if one has no suggestion.
    pub fn mend(&mut self, repo: &Repo) -> Option<Value> {
        for _ in 0..20 {
            let plan = repo.plan(&self.hcl());
            let Some(error) = items(&plan["diagnostics"]).iter().find(|found| found["severity"] == "error") else {
                return Some(plan);
            };
            error["suggestion"].as_object()?;
            self.follow(text(&error["address"]), &error["suggestion"]);
        }
        panic!("the suggestions go round in a circle: {}", self.hcl());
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
    fn a_suggestion_clears_its_finding_and_raises_no_error(mut first in estates(), second in estates()) {
        let (repo, second) = (Repo::empty(), Estate { is_google: first.is_google, ..second });
        if first.mend(&repo).is_some() {
            repo.apply(&first.hcl());
        }
        let plan = repo.plan(&second.hcl());
        let keys = |plan: &Value, severities: &[&str]| -> Vec<(Value, Value)> {
            let found = items(&plan["diagnostics"]).iter().filter(|found| severities.contains(&text(&found["severity"])));
            found.map(|found| (found["code"].clone(), found["address"].clone())).collect()
        };
        for found in items(&plan["diagnostics"]).iter().filter(|found| found["suggestion"].is_object() && found["suggestion"]["name"].is_null()) {
            let mut followed = second.clone();
            followed.follow(text(&found["address"]), &found["suggestion"]);
            let after = repo.plan(&followed.hcl());
            prop_assert!(!keys(&after, &["error", "warning"]).contains(&(found["code"].clone(), found["address"].clone())), "{found:#}\n{:#}", after["diagnostics"]);
            prop_assert!(keys(&after, &["error"]).iter().all(|error| keys(&plan, &["error"]).contains(error)), "{found:#}\n{:#}", after["diagnostics"]);
        }
    }
}

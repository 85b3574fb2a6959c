//! Finds the cluster that a topic or a mapping is on: in a stack, in the state, or else an external one.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::stacks::Stack;
use super::value::Value;
use crate::input::history::OtherClusters;
use crate::model::{Arn, Cluster, Directory, Locator, Table, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::phrases::joined;

/// For one side.
pub struct ClusterFinder<'a> {
    /// The stacks' own clusters, by what `Ref` gives.
    by_symbol: HashMap<String, Address>,
    own: Directory,
    /// The ARNs of recorded clusters, by `cluster/NAME/UUID`.
    recorded_arns: HashMap<&'a str, &'a str>,
    elsewhere: &'a mut OtherClusters,
}

impl<'a> ClusterFinder<'a> {
    pub fn new(own: &Table<Cluster>, recorded: &'a Table<Cluster>, elsewhere: &'a mut OtherClusters) -> Self {
        let arns = recorded.values().filter_map(|cluster| cluster.spec.service.arn());
        // An app's stack may import the cluster of another that isn't planned.
        let of_other_stacks = recorded.keys().filter(|address| address.qualifier().is_some() && elsewhere.has(address));
        Self {
            by_symbol: own
                .keys()
                .chain(of_other_stacks)
                .map(|address| (Value::symbol(address).written(), address.clone()))
                .collect(),
            own: Directory::of(own),
            recorded_arns: arns.filter_map(|arn| Some((Arn::parse(arn)?.resource, arn))).collect(),
            elsewhere,
        }
    }

    pub fn is_own(&self, arn: &Value) -> bool {
        self.by_symbol.contains_key(&arn.written())
    }

    pub fn by_arn(&mut self, arn: &Value, stack: &Stack) -> Address {
        let written = arn.written();
        if let Some(own) = self.by_symbol.get(&written) {
            return own.clone();
        }
        // The UUID is enough, where the region or the account isn't known.
        let by_uuid = || self.recorded_arns.get(written.rsplit(':').next()?).copied();
        match arn.known().or_else(by_uuid).and_then(Locator::from_arn) {
            Some(locator) => match self.own.find(&locator) {
                Some(own) => own.clone(),
                None => self.elsewhere.find_or_add(&locator, &stack.manager(), stack.qualifier()),
            },
            None => self.unknown(arn.to_text().to_string(), stack),
        }
    }

    pub fn by_servers(&mut self, servers: &[Value], stack: &Stack) -> Address {
        let known: BTreeSet<String> = servers.iter().filter_map(Value::known).map(str::to_owned).collect();
        if known.is_empty() {
            let symbols: BTreeSet<Text> = servers.iter().map(Value::to_text).collect();
            return self.unknown(joined(symbols, ","), stack);
        }
        let locator = Locator::from_servers(&known);
        let of_msk =
            self.own.find_by_msk_brokers(&locator).or_else(|| self.elsewhere.directory.find_by_msk_brokers(&locator));
        of_msk.cloned().unwrap_or_else(|| self.elsewhere.find_or_add(&locator, &stack.manager(), stack.qualifier()))
    }

    /// All of a stack that has the same `symbol` is on one cluster, and nothing else is known to be.
    fn unknown(&mut self, symbol: String, stack: &Stack) -> Address {
        const MOST_WORDS: usize = 6;
        let words =
            symbol.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty() && *word != "AWS");
        let mut label: Vec<String> = words.take(MOST_WORDS).map(str::to_owned).collect();
        if Value::symbol(label.join("_")).written() != symbol {
            label.push(fingerprint(&symbol));
        }
        // No cluster's name gives a label with a dot in it.
        let address = Address::external_used_by(&format!("value.{}", label.join("_"))).qualified_by(stack.qualifier());
        self.elsewhere.add_unknown(&address, Text::Symbol(symbol), &stack.manager());
        address
    }
}

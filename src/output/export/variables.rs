//! The `NAME` in `BOOTSTRAP_NAME` and the other variables that belong to one cluster.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::vocabulary::address::Address;
use crate::vocabulary::naming::first_free;
use crate::vocabulary::order::IntoMap;

/// No two clusters share one. Where two addresses would give the same, the later in order is numbered.
pub struct VariableNames(BTreeMap<Address, String>);

impl VariableNames {
    pub fn new<'a>(clusters: impl IntoIterator<Item = &'a Address>) -> Self {
        let mut names: BTreeMap<Address, String> =
            clusters.into_iter().map(|address| (address.clone(), plain_name(address))).into_map();
        // A numbered name must not take another cluster's plain one.
        let mut reserved: HashSet<String> = names.values().cloned().collect();
        let mut given = HashSet::default();
        for name in names.values_mut() {
            if !given.insert(name.clone()) {
                *name = first_free(name, '_', |candidate| reserved.insert(candidate.to_owned()));
            }
        }
        Self(names)
    }

    /// `EVENTS`, for `cluster.events`.
    pub fn of(&self, cluster: &Address) -> String {
        self.0.get(cluster).cloned().unwrap_or_else(|| plain_name(cluster))
    }
}

fn plain_name(cluster: &Address) -> String {
    let name = cluster.as_str().trim_start_matches("cluster.").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    name.trim_end_matches('_').to_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_clusters_share_a_name() {
        let clusters = ["cluster.a-b", "cluster.a_b", "cluster.a_b_2", "cluster.k[\"eu\"]"].map(Address::new);
        let names = VariableNames::new(&clusters);
        assert_eq!(clusters.map(|cluster| names.of(&cluster)), ["A_B", "A_B_3", "A_B_2", "K__EU"]);
    }
}

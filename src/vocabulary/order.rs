//! Sorting that is compiled once.
//!
//! The standard library compiles its sort anew for each call, and for each `collect` into a `BTreeMap`, which came to a
//! tenth of a release build. Only code in which sorting is much of the work should use those.

use std::cmp::Ordering;

/// Stable sorts.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps_that_sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }
}

/// For each place in turn, the one to swap it with. `compare` takes the places that two items have at first.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..length {
        // An item that was at an earlier place has been swapped away from there.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

pub trait IntoMap<K, V>: Iterator<Item = (K, V)> + Sized {
    /// Like `collect`, but it inserts each entry and so needs no sort.
    fn into_map<M: Default + Extend<(K, V)>>(self) -> M {
        let mut map = M::default();
        map.extend(self);
        map
    }
}

impl<K, V, I: Iterator<Item = (K, V)>> IntoMap<K, V> for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_agrees_with_the_standard_one_even_on_ties() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let items: Vec<(u8, usize)> = (0..length).map(|place| (random.u8(..20), place)).collect();
            let [mut expected, mut by_comparison, mut by_key] = [items.clone(), items.clone(), items];
            expected.sort_by_key(|item| item.0);
            by_comparison.order_by(|a, b| a.0.cmp(&b.0));
            by_key.order_by_key(|item| item.0);
            assert_eq!([&by_comparison, &by_key], [&expected; 2]);
        }
    }
}

//! Values that were costly to make, kept within a bound on their memory.

use std::collections::hash_map::RandomState;
use std::hash::Hash;
use std::num::NonZeroUsize;

use clru::{CLruCache, WeightScale};

/// However small the values are, no more than this many are kept.
const MOST_VALUES: usize = 1024;

/// Those that were used longest ago go first. The latest stays, even if it is over the bound by itself.
pub(crate) struct Recent<K, V>(CLruCache<K, Weighed<V>, RandomState, ByBytes>);

struct Weighed<V> {
    value: V,
    bytes: usize,
}

struct ByBytes;

impl<K, V> WeightScale<K, Weighed<V>> for ByBytes {
    fn weight(&self, _: &K, entry: &Weighed<V>) -> usize {
        entry.bytes
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Recent<K, V> {
    pub(crate) fn new(most_bytes: usize) -> Self {
        let capacity = NonZeroUsize::MIN.saturating_add(most_bytes);
        Self(CLruCache::with_scale(capacity, ByBytes))
    }

    pub(crate) fn get(&mut self, key: &K) -> Option<V> {
        self.0.get(key).map(|entry| entry.value.clone())
    }

    pub(crate) fn keep(&mut self, key: K, value: V, bytes: usize) {
        let most_bytes = self.0.capacity() - 1;
        let bytes = bytes.clamp(most_bytes / MOST_VALUES, most_bytes);
        drop(self.0.put_with_weight(key, Weighed { value, bytes }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_that_was_used_longest_ago_makes_room() {
        let mut recent = Recent::new(100);
        recent.keep("a", 1, 40);
        recent.keep("b", 2, 40);
        recent.get(&"a");
        recent.keep("c", 3, 40);
        assert_eq!(
            ["a", "b", "c"].map(|key| recent.get(&key)),
            [Some(1), None, Some(3)]
        );
    }

    #[test]
    fn one_that_is_over_the_bound_stays_alone() {
        let mut recent = Recent::new(100);
        recent.keep("small", 1, 10);
        recent.keep("huge", 2, 500);
        assert_eq!(
            ["small", "huge"].map(|key| recent.get(&key)),
            [None, Some(2)]
        );
    }
}

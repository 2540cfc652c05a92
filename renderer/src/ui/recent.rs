//! A cache that forgets what has not been used lately.

use std::hash::Hash;

use rustc_hash::FxHashMap;

const USUAL_BUDGET_BYTES: usize = 8 << 20;

/// Two generations: once the young one has spent its budget it replaces the old one, and a hit rejuvenates.
pub(super) struct Recent<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    spent: usize,
    budget: usize,
}

impl<K: Clone + Eq + Hash, V: Clone> Default for Recent<K, V> {
    /// With a budget of 8 MiB.
    fn default() -> Self {
        Self::new(USUAL_BUDGET_BYTES)
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Recent<K, V> {
    pub fn new(budget: usize) -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), spent: 0, budget }
    }

    /// `make` returns the value and its cost.
    pub fn get_or_make(&mut self, key: &K, make: impl FnOnce() -> (V, usize)) -> V {
        if let Some((value, _)) = self.young.get(key) {
            return value.clone();
        }
        let (value, cost) = self.old.remove(key).unwrap_or_else(make);
        if self.spent > self.budget {
            self.old = std::mem::take(&mut self.young);
            self.spent = 0;
        }
        self.spent += cost;
        self.young.insert(key.clone(), (value.clone(), cost));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    #[test]
    fn what_is_used_all_along_is_made_once_while_the_rest_is_forgotten() {
        let mut cache = Recent::new(10);
        let mut made = 0;
        for passing in 1..1000 {
            cache.get_or_make(&passing, || ((), 1));
            cache.get_or_make(&0, || (made += 1, 1));
        }
        assert_eq!(made, 1);
        assert!(cache.young.len() + cache.old.len() <= 22);
    }
}

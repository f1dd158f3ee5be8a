//! Which level of the old version each level of the new one is, whatever it is now called.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::Level;
use crate::fingerprint::fingerprint;

/// Levels left over on each side, past which only those that are unchanged are followed.
const MOST_COMPARED: usize = 300;
/// The share of what two levels say that they must have in common, to be one that was renamed and changed.
const ALIKE: f64 = 0.6;

/// For each new level, its place among the old.
pub fn pair(old: &[Level<'_>], new: &[Level<'_>]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { old, new, places: vec![None; new.len()], is_taken: vec![false; old.len()] };
    let content = |level: &Level<'_>| {
        let mut pieces = Vec::from_iter(level.written.pieces());
        pieces.sort();
        fingerprint(&pieces)
    };
    let name = |level: &Level<'_>| level.written.name().to_owned();
    pairs.add(|level| (!level.written.is_numbered()).then(|| (level.name.clone(), name(level))));
    pairs.add(|level| Some((level.name.clone(), content(level))));
    pairs.add(|level| (!level.written.is_numbered()).then(|| name(level)));
    pairs.add(|level| Some(content(level)));
    pairs.add(|level| level.written.is_alone().then(|| level.name.clone()));
    pairs.add_alike();
    pairs.add(|level| Some((level.name.clone(), name(level))));
    pairs.places
}

struct Pairs<'a> {
    old: &'a [Level<'a>],
    new: &'a [Level<'a>],
    places: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs<'_> {
    fn left(&self) -> [Vec<usize>; 2] {
        let old = (0..self.old.len()).filter(|&at| !self.is_taken[at]);
        [old.collect(), (0..self.new.len()).filter(|&at| self.places[at].is_none()).collect()]
    }

    fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.places[new].is_none() {
            (self.is_taken[old], self.places[new]) = (true, Some(old));
        }
    }

    /// Pairs, in order, what is left of the levels that have the same `key`.
    fn add<K: Hash + Eq>(&mut self, key: impl Fn(&Level<'_>) -> Option<K>) {
        let ([old, new], mut waiting) = (self.left(), HashMap::<K, VecDeque<usize>>::new());
        for at in old {
            if let Some(key) = key(&self.old[at]) {
                waiting.entry(key).or_default().push_back(at);
            }
        }
        for at in new {
            if let Some(old) = key(&self.new[at]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, at);
            }
        }
    }

    fn add_alike(&mut self) {
        let [old, new] = self.left();
        if old.len().max(new.len()) > MOST_COMPARED {
            return;
        }
        let pieces = |levels: &[Level<'_>], left: Vec<usize>| -> Vec<(usize, HashSet<String>)> {
            left.into_iter().map(|at| (at, levels[at].written.pieces())).collect()
        };
        let (old, new, mut scores) = (pieces(self.old, old), pieces(self.new, new), Vec::new());
        for ((old, before), (new, after)) in old.iter().flat_map(|old| new.iter().map(move |new| (old, new))) {
            let score = before.intersection(after).count() as f64 / before.len().max(after.len()) as f64;
            let is_alike = score >= ALIKE && self.old[*old].written.kind().ok() == self.new[*new].written.kind().ok();
            scores.extend(is_alike.then_some((score, *old, *new)));
        }
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in scores {
            self.join(old, new);
        }
    }
}

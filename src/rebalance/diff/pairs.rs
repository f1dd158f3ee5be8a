//! Which level of the old version each level of the new one is, whatever it is now called.

use std::collections::HashSet;

use super::Level;
use crate::calibrate::Pairing;
use crate::fingerprint::fingerprint;

/// Levels left over on each side, past which only those that are unchanged are followed.
const MOST_COMPARED: usize = 300;
/// The share of what two levels say that they must have in common, to be one that was renamed and changed.
const ALIKE: f64 = 0.6;

/// For each new level, its place among the old.
pub fn pair(old: &[Level<'_>], new: &[Level<'_>]) -> Vec<Option<usize>> {
    let mut pairs = Pairing::new(old, new);
    let content = |level: &Level<'_>| {
        let mut pieces = Vec::from_iter(level.written.pieces());
        pieces.sort();
        fingerprint(&pieces)
    };
    let name = |level: &Level<'_>| level.written.name().to_owned();
    pairs.by(|level| (!level.written.is_numbered()).then(|| (level.name.clone(), name(level))));
    pairs.by(|level| Some((level.name.clone(), content(level))));
    pairs.by(|level| (!level.written.is_numbered()).then(|| name(level)));
    pairs.by(|level| Some(content(level)));
    pairs.by(|level| level.written.is_alone().then(|| level.name.clone()));
    pair_alike(&mut pairs, old, new);
    pairs.by(|level| Some((level.name.clone(), name(level))));
    pairs.places
}

/// Pairs the levels that have much in common, the most alike first.
fn pair_alike(pairs: &mut Pairing<'_, Level<'_>>, old: &[Level<'_>], new: &[Level<'_>]) {
    let [old_left, new_left] = pairs.unpaired();
    if old_left.len().max(new_left.len()) > MOST_COMPARED {
        return;
    }
    let pieces = |levels: &[Level<'_>], left: Vec<usize>| -> Vec<(usize, HashSet<String>)> {
        left.into_iter().map(|at| (at, levels[at].written.pieces())).collect()
    };
    let (old_left, new_left, mut scores) = (pieces(old, old_left), pieces(new, new_left), Vec::new());
    for (from, before) in &old_left {
        for (to, after) in &new_left {
            let score = before.intersection(after).count() as f64 / before.len().max(after.len()) as f64;
            let is_alike = score >= ALIKE && old[*from].written.kind().ok() == new[*to].written.kind().ok();
            scores.extend(is_alike.then_some((score, *from, *to)));
        }
    }
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, from, to) in scores {
        pairs.join(from, to);
    }
}

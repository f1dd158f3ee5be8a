//! Dropping a position when another, which is no later, is sure to do as well.
//!
//! Take two positions with the same counted units, and the same units as long from arriving. The same purchases then
//! cost the same in both and add the same, so the difference between their stocks is a straight line in time. If the
//! earlier has no less of a resource now, and no less at the end when neither buys anything more, it never has less, and
//! can follow whatever the other does. A cap bends that line, so a capped resource needs no less stock and no less income.
//!
//! A grant that is on its way arrives sooner in the earlier position, when a cap may cut off more of it. Positions that
//! wait for such a grant are therefore compared only within one round.

use rustc_hash::FxHashMap;

use super::position::Position;
use super::shop::Shop;
use crate::grid::rules::Overflow;

/// With several resources, how many of the nearest positions are tried as stand-ins. With one, the nearest decides.
const NEIGHBOURS: usize = 64;

/// A resource's stock from some round on, if nothing more is bought.
#[derive(Clone, Copy)]
struct Line {
    /// The final stock; with a cap, the income.
    later: i64,
    stock: i64,
    income: i64,
    round: i64,
}

impl Line {
    #[inline]
    fn at(&self, round: i64) -> i64 {
        self.stock.saturating_add(self.income.saturating_mul(round - self.round))
    }
}

/// The Pareto fronts of the positions so far.
#[derive(Default)]
pub struct Fronts {
    /// The number of the front for each set of counted and waiting units.
    numbers: FxHashMap<Box<[i64]>, usize>,
    /// The lines of each position in turn, the goal's first, by falling `later` of the goal.
    all: Vec<Vec<Line>>,
    /// The positions to be sifted: the front, the goal's `later`, and the place among them; and their lines.
    entrants: Vec<(usize, i64, usize)>,
    lines: Vec<Line>,
    key: Vec<i64>,
    merged: Vec<Line>,
    pub bytes: usize,
}

impl Fronts {
    /// Adds a position to those that are to be sifted. All must be at one point of the game, and none before the last.
    pub fn enter(&mut self, shop: &Shop, at: &Position) -> Result<(), Overflow> {
        let model = shop.model;
        self.key.clear();
        self.key.extend(shop.counted.iter().map(|&component| at.owned()[component]));
        self.key.extend(at.waiting().flat_map(|(arrival, component)| [(arrival - at.round) as i64, component as i64]));
        if at.waiting().any(|(_, component)| shop.grant_may_spill[component]) {
            self.key.push(at.round as i64);
        }
        let front = self.numbers.get(&self.key[..]).copied().unwrap_or_else(|| {
            self.numbers.insert(self.key[..].into(), self.all.len());
            self.all.push(Vec::new());
            self.bytes += 128 + size_of_val(&self.key[..]);
            self.all.len() - 1
        });
        let first = self.lines.len();
        for resource in (model.goal()..model.resources()).chain(0..model.goal()) {
            let (stock, income) = (at.stocks()[resource], at.income()[resource]);
            let is_capped = model.caps[resource].is_some();
            let later = if is_capped { income } else { at.stock_after(model, resource, model.rounds - at.round)? };
            self.lines.push(Line { later, stock, income, round: at.round as i64 });
        }
        self.entrants.push((front, self.lines[first].later, self.entrants.len()));
        Ok(())
    }

    /// The places of the entrants that no other position stands in for, and roughly how many were compared.
    pub fn sift(&mut self, resources: usize, round: usize) -> (Vec<usize>, usize) {
        let Self { all: fronts, entrants, lines, merged, bytes, .. } = self;
        let (now, neighbours) = (round as i64, if resources == 1 { 1 } else { NEIGHBOURS });
        let of = |place: usize| &lines[place * resources..][..resources];
        let values = |place: usize| of(place).iter().map(|line| (line.later, line.stock));
        entrants.sort_unstable_by(|a, b| {
            (a.0, b.1).cmp(&(b.0, a.1)).then_with(|| values(b.2).cmp(values(a.2))).then(a.2.cmp(&b.2))
        });
        let admit = |merged: &mut Vec<Line>, new: &[Line]| {
            let covers = |old: &[Line]| old.iter().zip(new).all(|(a, b)| a.later >= b.later && a.at(now) >= b.at(now));
            let is_kept = !merged.rchunks_exact(resources).take(neighbours).any(covers);
            if is_kept {
                merged.extend_from_slice(new);
            }
            is_kept
        };
        let (mut kept, mut compared) = (Vec::new(), 0);
        for entrants in entrants.chunk_by(|a, b| a.0 == b.0) {
            let front = &mut fronts[entrants[0].0];
            let mut old = front.chunks_exact(resources).peekable();
            merged.clear();
            for &(_, later, place) in entrants {
                while let Some(lines) = old.next_if(|lines| lines[0].later >= later) {
                    admit(merged, lines);
                }
                kept.extend(admit(merged, of(place)).then_some(place));
            }
            old.for_each(|lines| _ = admit(merged, lines));
            compared += front.len();
            *bytes += size_of::<Line>() * merged.len().saturating_sub(front.capacity());
            front.clear();
            front.reserve_exact(merged.len());
            front.extend_from_slice(merged);
        }
        entrants.clear();
        lines.clear();
        (kept, compared)
    }
}

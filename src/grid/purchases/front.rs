//! Dropping a position when another, which is no later, is sure to do as well.
//!
//! Take two positions with the same counted units, whose waiting units are the same and have as long to wait. The same
//! purchases then cost the same in both and add the same, so the difference between their stocks is a straight line in
//! time. Suppose that the earlier has no less of a resource now, and no less at the end if neither buys anything more.
//! Then it never has less, and can follow whatever the other does. A cap bends that line, so for a capped resource the
//! earlier needs no less stock and no less income.
//!
//! A grant that is on its way arrives sooner in the earlier position, when a cap may cut off more of it. Positions that
//! wait for such a grant are therefore compared only within one round.

use rustc_hash::FxHashMap;

use super::economy::Economy;
use super::offers::Offers;
use crate::grid::rules::Overflow;

/// With several resources, a position is compared with this many of the nearest others. With one, the nearest decides.
const NEIGHBOURS: usize = 64;

/// A resource's stock from some round on, if nothing more is bought.
#[derive(Clone, Copy)]
struct Line {
    /// What is compared beside the present stock: the final stock, or the income if there is a cap.
    outlook: i64,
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

/// A position that has yet to be merged into its front.
struct Entrant {
    front: usize,
    /// The outlook of its line for the goal.
    outlook: i64,
    /// How many entrants came before it.
    place: usize,
}

/// The Pareto fronts of the positions so far.
#[derive(Default)]
pub struct Fronts {
    /// The number of the front for each set of counted and waiting units.
    numbers: FxHashMap<Box<[i64]>, usize>,
    /// For each front, the lines of each of its positions in turn. A position's first line is the goal's, and the
    /// positions are sorted by the falling outlook of that line.
    all: Vec<Vec<Line>>,
    entrants: Vec<Entrant>,
    /// The lines of each entrant in turn.
    entrant_lines: Vec<Line>,
    /// Room for a key of `numbers`, and for a front that is being merged.
    key: Vec<i64>,
    merged: Vec<Line>,
    pub bytes: usize,
}

impl Fronts {
    /// Adds a position to those that the next [`Self::merge`] takes. They must all be at one point of the game, which
    /// is not before that of the last merge.
    pub fn enter(&mut self, offers: &Offers, at: &Economy) -> Result<(), Overflow> {
        let model = offers.model;
        let front = self.front_of(offers, at);
        let goal_line = self.entrant_lines.len();
        for resource in (model.goal()..model.resources()).chain(0..model.goal()) {
            let stock = at.stocks()[resource];
            let income = at.income()[resource];
            let is_capped = model.caps[resource].is_some();
            let outlook = if is_capped { income } else { at.stock_after(model, resource, model.rounds - at.round)? };
            self.entrant_lines.push(Line { outlook, stock, income, round: at.round as i64 });
        }
        let outlook = self.entrant_lines[goal_line].outlook;
        self.entrants.push(Entrant { front, outlook, place: self.entrants.len() });
        Ok(())
    }

    /// The number of the front whose positions can be compared with this one. It starts a new front if there is none.
    #[inline]
    fn front_of(&mut self, offers: &Offers, at: &Economy) -> usize {
        self.key.clear();
        self.key.extend(offers.counted.iter().map(|&component| at.owned()[component]));
        self.key.extend(at.waiting().flat_map(|(arrival, component)| [(arrival - at.round) as i64, component as i64]));
        if at.waiting().any(|(_, component)| offers.grant_may_spill[component]) {
            self.key.push(at.round as i64);
        }
        if let Some(&front) = self.numbers.get(&self.key[..]) {
            return front;
        }
        self.numbers.insert(self.key[..].into(), self.all.len());
        self.all.push(Vec::new());
        self.bytes += 128 + size_of_val(&self.key[..]);
        self.all.len() - 1
    }

    /// Merges the entrants into their fronts. Returns the places of those that no other position dominates, and
    /// roughly how many positions were compared.
    pub fn merge(&mut self, resources: usize, round: usize) -> (Vec<usize>, usize) {
        self.sort_entrants(resources);
        let mut kept = Vec::new();
        let mut compared = 0;
        for entrants in self.entrants.chunk_by(|a, b| a.front == b.front) {
            let front = &mut self.all[entrants[0].front];
            let mut old = front.chunks_exact(resources).peekable();
            self.merged.clear();
            for entrant in entrants {
                while let Some(lines) = old.next_if(|lines| lines[0].outlook >= entrant.outlook) {
                    push_unless_dominated(&mut self.merged, lines, round);
                }
                let lines = &self.entrant_lines[entrant.place * resources..][..resources];
                if push_unless_dominated(&mut self.merged, lines, round) {
                    kept.push(entrant.place);
                }
            }
            for lines in old {
                push_unless_dominated(&mut self.merged, lines, round);
            }
            compared += front.len();
            self.bytes += size_of::<Line>() * self.merged.len().saturating_sub(front.capacity());
            front.clear();
            front.reserve_exact(self.merged.len());
            front.extend_from_slice(&self.merged);
        }
        self.entrants.clear();
        self.entrant_lines.clear();
        (kept, compared)
    }

    /// Sorts the entrants by front, and within a front so that each comes after all that could dominate it.
    fn sort_entrants(&mut self, resources: usize) {
        let values = |entrant: &Entrant| {
            self.entrant_lines[entrant.place * resources..][..resources].iter().map(|line| (line.outlook, line.stock))
        };
        self.entrants.sort_unstable_by(|a, b| {
            let by_goal = a.front.cmp(&b.front).then(b.outlook.cmp(&a.outlook));
            by_goal.then_with(|| values(b).cmp(values(a))).then(a.place.cmp(&b.place))
        });
    }
}

/// Adds a position's lines to a front, unless one of the last positions there dominates it. Returns whether it did.
#[inline]
fn push_unless_dominated(front: &mut Vec<Line>, lines: &[Line], round: usize) -> bool {
    let now = round as i64;
    let neighbours = if lines.len() == 1 { 1 } else { NEIGHBOURS };
    let dominates =
        |other: &[Line]| other.iter().zip(lines).all(|(a, b)| a.outlook >= b.outlook && a.at(now) >= b.at(now));
    if front.rchunks_exact(lines.len()).take(neighbours).any(dominates) {
        return false;
    }
    front.extend_from_slice(lines);
    true
}

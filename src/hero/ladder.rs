//! All that a level's gains can add to some of the hero's stats.
//!
//! A hero may take any of the gains, in any order, and only their sum matters. Each distinct sum is a *rung*, and the
//! *ladder* numbers them, so that a search can hold the hero's stats as one small number.

use indexmap::IndexSet;

use crate::formula::Rational;

/// Stats, in lower case, and what is added to each.
pub type Gain = Vec<(String, Rational)>;

#[derive(Debug, Default)]
pub struct Ladder {
    stats: Vec<String>,
    /// Each has an amount for each of the stats. The first is the sum of no gains.
    rungs: IndexSet<Vec<Rational>>,
    /// For each gain and rung, the rung that it leads to. It is missing where the level has no such gain left.
    next: Vec<Vec<Option<u32>>>,
}

impl Ladder {
    /// Each gain comes with how many of it there are. `None` if there are more than `most` rungs.
    pub fn new(stats: Vec<String>, gains: &[(&Gain, usize)], most: usize) -> Option<Self> {
        let steps: Vec<Vec<Rational>> = gains.iter().map(|(gain, _)| amounts(gain, &stats)).collect();
        let mut rungs = IndexSet::from([vec![Rational::ZERO; stats.len()]]);
        for (step, &(_, count)) in steps.iter().zip(gains) {
            // One more of this gain can lead somewhere new only from the rungs that the last one added.
            let mut newest = 0..rungs.len();
            for _ in 0..count {
                for rung in newest.clone() {
                    rungs.insert(sum(&rungs[rung], step));
                }
                newest = newest.end..rungs.len();
                if rungs.len() > most {
                    return None;
                }
            }
        }
        let mut next = Vec::with_capacity(steps.len());
        for step in &steps {
            let reached = rungs.iter().map(|rung| rungs.get_index_of(&sum(rung, step)).map(|index| index as u32));
            next.push(reached.collect());
        }
        Some(Self { stats, rungs, next })
    }

    /// What each rung adds to the hero's stats.
    pub fn rungs(&self) -> impl Iterator<Item = Gain> {
        self.rungs.iter().map(|rung| {
            let amounts = self.stats.iter().cloned().zip(rung.iter().copied());
            amounts.filter(|(_, amount)| *amount != Rational::ZERO).collect()
        })
    }

    /// The rung after a gain that the level still has.
    pub fn after(&self, rung: u32, gain: usize) -> u32 {
        self.next[gain][rung as usize].expect("the ladder has every sum of the level's gains")
    }

    /// Whether `is_no_worse(before, after)` holds for every gain on every rung. There is one of `values` for each rung.
    pub fn only_rises<T>(&self, values: &[T], is_no_worse: impl Fn(&T, &T) -> bool) -> bool {
        let mut steps = self.next.iter().flat_map(|next| values.iter().zip(next));
        steps.all(|(before, after)| after.is_none_or(|after| is_no_worse(before, &values[after as usize])))
    }
}

/// What `gain` adds to each of `stats`.
fn amounts(gain: &Gain, stats: &[String]) -> Vec<Rational> {
    let amount = |stat: &String| gain.iter().filter(|(name, _)| name == stat).map(|(_, amount)| amount).sum();
    stats.iter().map(amount).collect()
}

fn sum(rung: &[Rational], step: &[Rational]) -> Vec<Rational> {
    rung.iter().zip(step).map(|(a, b)| a + b).collect()
}

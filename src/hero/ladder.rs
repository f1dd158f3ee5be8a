//! All that a level's gains can add to some of the hero's stats.

use indexmap::IndexSet;

use crate::formula::Number;

/// Stats, in lower case, and what is added to each.
pub type Gain = Vec<(String, Number)>;

/// Each rung is the sum of some of the gains. The first is that of none.
#[derive(Debug, Default)]
pub struct Ladder {
    stats: Vec<String>,
    rungs: IndexSet<Vec<Number>>,
    /// For each gain and rung, the rung that it leads to.
    next: Vec<Vec<Option<u32>>>,
}

impl Ladder {
    /// Each gain comes with how many of it there are. Nothing if there are more than `most` rungs.
    pub fn new(stats: Vec<String>, gains: &[(&Gain, usize)], most: usize) -> Option<Self> {
        let amount = |gain: &Gain, stat: &String| gain.iter().filter(|(name, _)| name == stat).map(|(_, by)| by).sum();
        let steps: Vec<Vec<Number>> =
            gains.iter().map(|(gain, _)| stats.iter().map(|stat| amount(gain, stat)).collect()).collect();
        let sum = |rung: &[Number], step: &[Number]| rung.iter().zip(step).map(|(a, b)| a + b).collect::<Vec<_>>();
        let mut rungs = IndexSet::from([vec![Number::ZERO; stats.len()]]);
        for (step, (_, count)) in steps.iter().zip(gains) {
            let mut newest = 0..rungs.len();
            for _ in 0..*count {
                for at in newest.clone() {
                    rungs.insert(sum(&rungs[at], step));
                }
                newest = newest.end..rungs.len();
                if rungs.len() > most {
                    return None;
                }
            }
        }
        let next = |step: &Vec<Number>| {
            rungs.iter().map(|rung| rungs.get_index_of(&sum(rung, step)).map(|at| at as u32)).collect()
        };
        Some(Self { next: steps.iter().map(next).collect(), stats, rungs })
    }

    /// What each rung adds.
    pub fn rungs(&self) -> impl Iterator<Item = Gain> {
        let gain = |rung: &Vec<Number>| {
            self.stats.iter().cloned().zip(rung.iter().copied()).filter(|(_, by)| *by != Number::ZERO).collect()
        };
        self.rungs.iter().map(gain)
    }

    /// The rung after a gain that the level still has.
    pub fn after(&self, rung: u32, gain: usize) -> u32 {
        self.next[gain][rung as usize].expect("the ladder has every sum of the level's gains")
    }

    /// Whether `is_no_worse(before, after)` for what stands on the rungs, whichever gain is taken on whichever.
    pub fn only_rises<T>(&self, on_rungs: &[T], is_no_worse: impl Fn(&T, &T) -> bool) -> bool {
        let mut steps = self.next.iter().flat_map(|next| on_rungs.iter().zip(next));
        steps.all(|(before, after)| after.is_none_or(|after| is_no_worse(before, &on_rungs[after as usize])))
    }
}

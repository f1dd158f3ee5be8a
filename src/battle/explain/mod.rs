//! What explains a battle's chances: how runs of each play go, and what the best play does that the novice's does not.
//!
//! All of it comes from watching runs, so it is sampled even where the chances are exact.

pub mod advice;
mod bottleneck;
pub mod differences;
mod insights;
pub mod mean;
pub mod names;
mod rule_list;
pub mod statistics;
mod watch;

use std::sync::OnceLock;

use self::advice::Advice;
use self::differences::Difference;
use self::statistics::Statistics;
use super::level::Battle;
use super::solution::{Play, Solution};
use crate::result::outcome::Insight;
use crate::support::budget::{Budget, Stopped};
use crate::support::cache::get_or_try_init;
use crate::support::error::{Error, ErrorKind, Result};

/// Exact chances that are no further apart than this may be equal.
const SAME_CHANCE: f64 = 1e-7;

#[derive(Debug)]
pub struct Analysis {
    pub novice: Statistics,
    /// Missing where no play is known to beat the novice's.
    pub best: Option<Statistics>,
    pub differences: Vec<Difference>,
    /// Only for one hero against one enemy, and a play that beats the novice's.
    pub advice: Option<Advice>,
}

impl Analysis {
    /// Each play, with the word for its player. The best comes first.
    pub fn plays(&self) -> Vec<(&'static str, &Statistics)> {
        match &self.best {
            Some(best) => vec![("best", best), ("novice", &self.novice)],
            None => vec![("novice", &self.novice)],
        }
    }

    pub fn insights(&self, battle: &Battle) -> Vec<Insight> {
        let mut all = Vec::new();
        for (player, play) in self.plays() {
            all.extend(insights::of_play(battle, player, play));
        }
        all.extend(self.differences.iter().map(|difference| insights::of_difference(battle, difference)));
        if let Some(advice) = &self.advice {
            all.extend(insights::of_advice(battle, advice));
        }
        all
    }
}

/// The best play, unless it wins no more often than the novice's. Its choices would then show nothing.
pub fn better_play(solution: &Solution) -> Option<&Play> {
    let is_better = solution.win.is_some_and(|win| win.value > solution.novice.value * (1.0 + SAME_CHANCE));
    if is_better && !matches!(solution.play, Play::Novice) { Some(&solution.play) } else { None }
}

/// Watches the runs of one solved battle when they are first asked for, and keeps what it finds.
///
/// A formula may fail in a run that the solver did not meet. That fault is kept too, and costs only the explanation.
#[derive(Debug, Default)]
pub struct Analyst {
    statistics: OnceLock<Result<Statistics>>,
    analysis: OnceLock<Result<Analysis>>,
}

impl Analyst {
    pub fn analyse(
        &self,
        battle: &Battle,
        solution: &Solution,
        budget: &Budget<'_>,
    ) -> Result<&Result<Analysis>, Stopped> {
        kept(&self.analysis, || {
            let statistics = self.statistics(battle, solution, budget)?.clone()?;
            let Some(play) = better_play(solution) else {
                return Ok(Analysis { novice: statistics, best: None, differences: Vec::new(), advice: None });
            };
            let novice = Statistics::of(battle, &Play::Novice, budget)?;
            Ok(Analysis {
                differences: differences::between(battle, &statistics, &novice),
                advice: Advice::of(battle, play, statistics.share(statistics.wins), budget)?,
                best: Some(statistics),
                novice,
            })
        })
    }

    /// The analysis, if it has been worked out.
    #[cfg(feature = "cli")]
    pub fn known(&self) -> Option<&Result<Analysis>> {
        self.analysis.get()
    }

    /// A few words on what costs the best player the most runs.
    pub fn bottleneck(
        &self,
        battle: &Battle,
        solution: &Solution,
        budget: &Budget<'_>,
    ) -> Result<Option<String>, Stopped> {
        // Where nothing is won, easing one thing may not help. Where nothing is lost, it cannot.
        if !solution.win.is_some_and(|win| win.value > 0.0 && win.value < 1.0) {
            return Ok(None);
        }
        let statistics = self.statistics(battle, solution, budget)?;
        Ok(statistics.as_ref().ok().and_then(|statistics| bottleneck::describe(battle, statistics)))
    }

    /// The runs of the best play that is known, which may be the novice's.
    pub fn statistics(
        &self,
        battle: &Battle,
        solution: &Solution,
        budget: &Budget<'_>,
    ) -> Result<&Result<Statistics>, Stopped> {
        kept(&self.statistics, || Statistics::of(battle, better_play(solution).unwrap_or(&Play::Novice), budget))
    }
}

/// What is in `slot`, or else what the `work` gives. That is kept, unless it was stopped.
fn kept<T>(slot: &OnceLock<Result<T>>, work: impl FnOnce() -> Result<T, Error>) -> Result<&Result<T>, Stopped> {
    get_or_try_init(slot, || match work() {
        Err(error) if error.kind() == ErrorKind::Stopped => Err(Stopped),
        found => Ok(found),
    })
}

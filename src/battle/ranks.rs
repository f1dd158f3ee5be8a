//! The least rank at which a battle is won often enough, on the assumption that a rank never hurts.

use super::learn::Learned;
use super::level::Battle;
use super::run::Novice;
use super::sample::Sampler;
use super::solution::{Failure, Play, Solution};
use crate::result::confidence::reaches;
use crate::result::odds::Basis;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::numbers::try_first_near;

/// The share of a whole course in which a play is fitted to another rank.
const REFRESHER: f64 = 0.5;
/// Where an exact solution holds more numbers than this, sampling guesses the rank before any other is solved.
const LARGE_SOLUTION: usize = 100_000;

/// `solution` is that of the battle's own rank. It gives nothing if no rank reaches the battle's confidence.
pub fn least_rank(battle: &Battle, solution: &Solution, budget: &Budget<'_>) -> Result<Option<usize>, Failure> {
    let top = battle.top_rank.unwrap_or(battle.rank);
    let mut search = Search { battle, budget: budget.unobserved(), too_low: 0, enough: top + 1 };
    search.note(battle.rank, is_enough(solution, battle)?);
    if solution.novice.basis != Basis::Exact {
        let mut guess = search;
        guess.sample(&solution.play)?;
        search.solve_upwards(guess.enough)?;
    } else if solution.size() > LARGE_SOLUTION {
        let mut guess = search;
        guess.sample(&solution.play)?;
        search.solve_around(guess.enough)?;
    } else {
        search.solve_around(battle.rank)?;
    }
    Ok((search.enough <= top).then_some(search.enough))
}

/// The least rank to give a battle that has none yet, such that the solution there reaches its confidence.
#[cfg(feature = "cli")]
pub fn rank_to_grant(battle: &Battle, budget: &Budget<'_>) -> Result<Option<usize>, Failure> {
    let top = battle.top_rank.unwrap_or(1);
    let mut search = Search { battle, budget: budget.unobserved(), too_low: 0, enough: top + 1 };
    // Many of a game's fights need no plan at the first rank, and then nothing has to be solved.
    let first = search.at(1);
    let sampler = Sampler::new(&first, budget);
    if sampler.reaches_confidence(|| Novice)? {
        let novice = sampler.measure(|| Novice)?;
        if novice.share() - 2.0 * novice.margin() >= battle.confidence.0 {
            return Ok(Some(1));
        }
    }
    let mut guess = search;
    guess.lower_with(&Learned::untrained(&sampler)?)?;
    // A battle that can be solved exactly needs no learning.
    let plainly_won = search.at(guess.enough.min(top));
    if super::exact::Solver::if_worth_trying(&plainly_won, budget)?.is_some() {
        let solution = Solution::of(&plainly_won, budget)?;
        if solution.novice.basis == Basis::Exact {
            return least_rank(&plainly_won, &solution, budget);
        }
    }
    guess.sample(&Play::Novice)?;
    let rank = guess.enough.min(top);
    let solution = Solution::of(&search.at(rank), budget)?;
    search.note(rank, is_enough(&solution, battle)?);
    if solution.novice.basis == Basis::Exact {
        search.solve_around(rank)?;
    } else {
        search.solve_upwards(rank)?;
    }
    Ok((search.enough <= top).then_some(search.enough))
}

fn is_enough(solution: &Solution, battle: &Battle) -> Result<bool, Failure> {
    solution.win.map(|win| reaches(win.value, battle.confidence.0)).ok_or(Failure::Stopped)
}

/// The answer is above `too_low`, and at most `enough`. The latter is past the top rank while none is known to do.
#[derive(Clone, Copy)]
struct Search<'a> {
    battle: &'a Battle,
    budget: Budget<'a>,
    too_low: usize,
    enough: usize,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.enough - self.too_low == 1
    }

    fn note(&mut self, rank: usize, is_enough: bool) {
        if is_enough {
            self.enough = rank;
        } else {
            self.too_low = rank;
        }
    }

    fn at(&self, rank: usize) -> Battle {
        Battle { rank, ..self.battle.clone() }
    }

    /// Solves the rank that is guessed, and then others in growing strides from it.
    fn solve_around(&mut self, guess: usize) -> Result<(), Failure> {
        let open = self.too_low as i64 + 1..=self.enough as i64 - 1;
        try_first_near(open, guess as i64, |rank| self.solve(rank as usize))?;
        Ok(())
    }

    /// Solves the rank that sampling has found, and higher ones until one is enough. The play that found it has learned
    /// for longer than a fresh one does, so lower ranks are not worth solving, and this one may still fall short.
    fn solve_upwards(&mut self, guess: usize) -> Result<(), Failure> {
        self.too_low = self.too_low.max(guess - 1);
        self.solve_around(guess)
    }

    fn solve(&mut self, rank: usize) -> Result<bool, Failure> {
        let battle = self.at(rank);
        let is_enough = is_enough(&Solution::of(&battle, &self.budget)?, &battle)?;
        self.note(rank, is_enough);
        Ok(is_enough)
    }

    /// Trying a play at a rank is quick, and learning is slow. So it finds the least rank that the play in hand wins at,
    /// fits the play to a rank a little lower, and goes on so until a rank is too low even then.
    fn sample(&mut self, own_play: &Play) -> Result<()> {
        let mut play = match own_play {
            Play::Learned(learned) => Learned::clone(learned),
            Play::Novice | Play::Exact(_) => Learned::untrained(&Sampler::new(self.battle, &self.budget))?,
        };
        self.lower_with(&play)?;
        // A play that has learned nothing yet is likely to be several ranks from the best.
        let mut stride = if matches!(own_play, Play::Learned(_)) { 1 } else { self.enough.div_ceil(10) };
        while !self.is_over() {
            let rank = self.enough.saturating_sub(stride).max(self.too_low + 1);
            let battle = self.at(rank);
            let sampler = Sampler::new(&battle, &self.budget);
            play = play.carried_over(&sampler)?.improved(&sampler, REFRESHER)?;
            let is_enough = sampler.reaches_confidence(|| play.player())?;
            self.note(rank, is_enough);
            self.lower_with(&play)?;
            stride = if is_enough { 2 * stride } else { 1 };
        }
        Ok(())
    }

    /// Bisects for the least rank at which this play, or the novice's, is enough.
    fn lower_with(&mut self, play: &Learned) -> Result<()> {
        let mut failed = self.too_low;
        while self.enough - failed > 1 {
            let rank = failed.midpoint(self.enough);
            let battle = self.at(rank);
            let sampler = Sampler::new(&battle, &self.budget);
            let play = play.carried_over(&sampler)?;
            if sampler.reaches_confidence(|| play.player())? || sampler.reaches_confidence(|| Novice)? {
                self.enough = rank;
            } else {
                failed = rank;
            }
        }
        Ok(())
    }
}

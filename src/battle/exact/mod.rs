//! Exact win chances, for the novice and for the best player.
//!
//! `graph` drives the rules through every one of their `branches`, to find the situations and what leads from one to
//! another. `search` gives a value to each of their `cells`, and hands each cycle to `component`.

mod branches;
mod cells;
mod component;
mod effort;
mod folding;
mod graph;
mod orders;
mod policy;
mod search;
mod size;

use self::component::Value;
use self::effort::{Effort, Halt};
use self::folding::Folding;
use self::graph::{Graph, Who};
pub use self::policy::Policy;
use self::search::Search;
use super::level::Battle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::limits;

/// Where the rounds do not repeat, so many are looked at first.
const FIRST_LAST_ROUND: u32 = 16;
/// The later rounds may change a chance by no more than this.
const CUT_OFF_ERROR: f64 = 1e-8;
/// A chance this close to 1 is given as 1, since the sweeps stop just short of it.
const CERTAIN: f64 = 1.0 - 1e-10;

/// Solves one battle exactly.
pub struct Solver<'a> {
    battle: &'a Battle,
    budget: Budget<'a>,
    folding: Folding,
}

impl<'a> Solver<'a> {
    /// There is none for a battle that is plainly too large.
    pub fn if_worth_trying(battle: &'a Battle, budget: &Budget<'a>) -> Result<Option<Self>> {
        let folding = Folding::of(battle, budget)?;
        if !size::is_worth_trying(battle, &folding, budget)? {
            return Ok(None);
        }
        Ok(Some(Self { battle, budget: *budget, folding }))
    }

    /// The novice's win chance, and the rounds that they begin on average unless that has no end.
    /// It gives nothing if the battle is too large.
    pub fn novice(&self) -> Result<Option<(f64, Option<f64>)>> {
        let solved = self.solve(Who::Novice)?;
        Ok(solved.map(|([win, rounds], _)| (win, rounds.is_finite().then_some(rounds))))
    }

    /// The best player's win chance, and their play. It gives nothing if the battle is too large.
    pub fn best(&self) -> Result<Option<(f64, Policy)>> {
        let solved = self.solve(Who::Best)?;
        Ok(solved.map(|([win], policy)| (win, policy)))
    }

    fn solve<const N: usize>(&self, who: Who) -> Result<Option<(Value<N>, Policy)>> {
        match self.solve_enough_rounds(who) {
            Ok((mut value, policy)) => {
                if value[0] >= CERTAIN {
                    value[0] = 1.0;
                }
                Ok(Some((value, policy)))
            }
            Err(Halt::TooLarge) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    /// A formula such as `d6 + fight.round` leaves no end to the situations. Fights are then cut off after some round,
    /// and counted once as lost and once as won. The truth lies between, so more rounds are looked at until they agree.
    fn solve_enough_rounds<const N: usize>(&self, who: Who) -> Result<(Value<N>, Policy), Halt> {
        let mut effort = Effort::new(&self.budget);
        let mut last_round = FIRST_LAST_ROUND;
        loop {
            let graph = || Graph::new(self.battle, &self.folding, who, last_round, &self.budget);
            let mut search = Search::new(graph(), 0.0, &mut effort);
            let lower = search.run()?;
            let is_cut_off = search.is_cut_off();
            let policy = search.into_policy();
            if !is_cut_off {
                return Ok((lower, policy));
            }
            let upper = Search::<N>::new(graph(), 1.0, &mut effort).run()?;
            // The best player's chance of 0 says that the level is impossible, so it must be exact.
            let is_unproven_zero = who == Who::Best && lower[0] == 0.0 && upper[0] > 0.0;
            if upper[0] - lower[0] <= CUT_OFF_ERROR && !is_unproven_zero {
                return Ok((lower, policy));
            }
            last_round *= 2;
            if last_round > limits::SAMPLED_ROUNDS {
                return Err(Halt::TooLarge);
            }
        }
    }
}

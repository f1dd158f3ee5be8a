//! Closing the gap between the best plan and the bound at one horizon, with ever wider passes.

use std::sync::Arc;
use std::time::Instant;

use super::game::{Game, Plan};
use super::model::{Model, Position};
use super::relax::{Advice, Program, ceilings, whole};
use super::rounding::round_off;
use super::rules::Overflow;
use super::search::{Dominance, Halt, Pass, Programs, Shelves};
use crate::budget::{Budget, Standing};

const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;

/// What a pass's layers may take, and what its history may.
const LAYER_BYTES: usize = 480 << 20;
const HISTORY_BYTES: usize = 200 << 20;
/// With more choices than this in a play, even a narrow pass is slow, and a rounded plan comes first.
const LARGE: usize = 2_000;
/// The spans and the work of a step in a large level's first program.
const ROUGH_SPANS: usize = 32;
const ROUGH_WORK: usize = 1_000_000;

/// The search at one horizon. The optimum is always from `best` to `bound`.
pub struct Solver<'a> {
    model: &'a Model<'a>,
    budget: &'a Budget<'a>,
    deadline: Instant,
    /// If given, all that matters is whether this much can be made.
    target: Option<i64>,
    pub plan: Plan,
    pub best: i64,
    pub bound: i64,
}

impl<'a> Solver<'a> {
    pub fn new(model: &'a Model, target: Option<i64>, budget: &'a Budget, deadline: Instant) -> Result<Self, Overflow> {
        let plan = Plan::new(model);
        let best = plan.result(model)?.unwrap_or(0);
        Ok(Self { model, budget, deadline, target, plan, best, bound: ceilings(model)[model.rounds] })
    }

    /// Searches until the question is settled or the time is up.
    pub fn run(&mut self, programs: &mut Programs) -> Result<(), Overflow> {
        match self.search(programs) {
            Err(Halt::Overflow(overflow)) => Err(overflow),
            Ok(()) | Err(Halt::OutOfTime) => Ok(()),
        }
    }

    /// Takes a plan if a replay shows it to be legal and better.
    pub fn offer(&mut self, plan: Plan) -> Result<(), Overflow> {
        if let Some(result) = plan.result(self.model)?.filter(|&result| result > self.best) {
            (self.plan, self.best) = (plan, result);
            self.report();
        }
        Ok(())
    }

    fn tighten(&mut self, bound: i64) {
        self.bound = self.bound.min(bound);
        self.report();
    }

    fn report(&self) {
        if self.target.is_none() {
            self.budget.report(Standing { best: Some(self.best), bound: self.bound });
        }
    }

    /// The least result that would be news, unless the question is settled.
    fn wanted(&self) -> Option<i64> {
        let wanted = self.target.unwrap_or(self.best.saturating_add(1));
        (self.best < wanted && wanted <= self.bound).then_some(wanted)
    }

    fn goes_on(&self) -> bool {
        self.wanted().is_some() && Instant::now() < self.deadline
    }

    fn search(&mut self, programs: &mut Programs) -> Result<(), Halt> {
        let model = self.model;
        let game = Game::new(model)?;
        let start = Position { stocks: &game.stocks, fleet: &game.fleet(model, &Plan::new(model)) };
        let large = model.rounds * model.activations * model.recipes.len() > LARGE;
        if large && self.goes_on() {
            let advice = self.consult(&Program::new(model, model.rounds, ROUGH_SPANS, ROUGH_WORK), start);
            self.offer(round_off(model, &advice, 1, self.deadline)?)?;
        }
        if !self.goes_on() {
            return Ok(());
        }
        let advice = self.consult(&programs.get(model, model.rounds), start);
        for stages in [1, 8, 64] {
            if large && self.goes_on() {
                self.offer(round_off(model, &advice, stages, self.deadline)?)?;
            }
        }
        let mut shelves = Shelves::default();
        shelves.put(model.rounds, &Arc::new(advice.prices));
        self.widen(start, programs, &mut shelves)
    }

    fn consult(&mut self, program: &Program, start: Position) -> Advice {
        let advice = program.advise(self.model, &[start], self.deadline).swap_remove(0);
        self.tighten(whole(advice.prices.bound(self.model, start, self.model.rounds)));
        advice
    }

    fn widen(&mut self, start: Position, programs: &mut Programs, shelves: &mut Shelves) -> Result<(), Halt> {
        let Self { model, budget, deadline, .. } = *self;
        let widest = widest(model);
        let (mut width, mut dominance) = (FIRST_WIDTH.min(widest), Dominance::Spanned);
        while let Some(wanted) = self.wanted().filter(|_| width > 0) {
            let outcome = Pass { model, wanted, width, dominance, budget, deadline }.run(start, programs, shelves);
            self.tighten(outcome.bound);
            outcome.halt.map_or(Ok(()), Err)?;
            outcome.plans.into_iter().try_for_each(|plan| self.offer(plan))?;
            if outcome.narrowed && width < widest {
                width = (width * WIDENING).min(widest);
            } else if self.best < wanted {
                // More width is no use or not to be had, and all that remains is to rule out phantom plays.
                if dominance == Dominance::Strict {
                    break;
                }
                dominance = Dominance::Strict;
            }
        }
        Ok(())
    }
}

/// The width at which a pass takes all the memory that it may.
fn widest(model: &Model) -> usize {
    let node = 16 * model.resources() + 16;
    let layers = (model.rounds * model.activations).max(1);
    (LAYER_BYTES / ((model.recipes.len() + 2) * node)).min(HISTORY_BYTES / (8 * layers))
}

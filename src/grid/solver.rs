//! Closing the gap between the best plan and the bound at one horizon, with ever wider passes.

use std::time::Instant;

use super::cases::{Cases, Splitter};
use super::game::{Game, Plan};
use super::model::{Model, Position};
use super::relax::{Advice, Program, ceilings, whole};
use super::rounding::round_off;
use super::rules::Overflow;
use super::search::{Halt, Pass, Programs, Shelves};
use crate::budget::{Budget, Standing};

/// With more choices than this in a play, even a narrow pass is slow, and a rounded plan comes first.
const LARGE: usize = 2_000;
/// The spans and the work of a step in a large level's first program.
const ROUGH_SPANS: usize = 32;
const ROUGH_WORK: usize = 1_000_000;

/// The search at one horizon. The goal's greatest final stock is always from `best` to `bound`.
pub struct Solver<'a> {
    model: &'a Model<'a>,
    budget: &'a Budget<'a>,
    deadline: Instant,
    /// If given, all that matters is whether this stock can be made.
    target: Option<i64>,
    pub plan: Plan,
    pub best: i64,
    pub bound: i64,
}

impl<'a> Solver<'a> {
    pub fn new(model: &'a Model, target: Option<i64>, budget: &'a Budget, deadline: Instant) -> Result<Self, Overflow> {
        let plan = Plan::new(model);
        let best = plan.result(model)?.unwrap_or(0);
        let bound = if model.rounds == 0 { best } else { ceilings(model)[model.rounds] };
        Ok(Self { model, budget, deadline, target, plan, best, bound })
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
        self.bound = self.bound.min(self.model.attainable(bound));
        self.report();
    }

    /// `best` and `bound`, in whole ones.
    pub fn results(&self) -> (i64, i64) {
        (self.model.grid.result(self.best), self.model.grid.result(self.bound))
    }

    fn report(&self) {
        if self.target.is_none() {
            let (best, bound) = self.results();
            self.budget.report(Standing { best: Some(best), bound });
        }
    }

    /// The least final stock that would be news, unless the question is settled.
    fn wanted(&self) -> Option<i64> {
        let grid = self.model.grid;
        let same_result = || grid.stock_for(grid.result(self.best)).saturating_add(grid.stock_for(1) - 1);
        let enough = self.target.map_or_else(same_result, |target| target - 1);
        (self.best <= enough && enough < self.bound)
            .then(|| self.model.attainable(enough).saturating_add(self.model.goal_step()))
    }

    fn goes_on(&self) -> bool {
        self.wanted().is_some() && Instant::now() < self.deadline
    }

    /// Searches until the question is settled, or time or memory runs out.
    pub fn run(&mut self, programs: &mut Programs) -> Result<(), Overflow> {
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
        shelves.put(model.rounds, &advice.prices);
        self.widen(start, programs, &mut shelves)
    }

    fn consult(&mut self, program: &Program, start: Position) -> Advice {
        let advice = program.advise(self.model, &[start], self.deadline).swap_remove(0);
        self.tighten(whole(advice.prices.bound(self.model, start, self.model.rounds)));
        advice
    }

    fn widen(&mut self, start: Position, programs: &mut Programs, shelves: &mut Shelves) -> Result<(), Overflow> {
        let Self { budget, deadline, .. } = *self;
        let mut cases = Cases::new(self.model, self.bound);
        while let Some(wanted) = self.wanted().filter(|_| self.goes_on()) {
            let Some(mut case) = cases.take(wanted) else { break };
            let pass = Pass { model: &case.model, wanted, width: case.width, budget, deadline };
            let outcome = pass.run(start, programs, shelves);
            if let Some(Halt::Overflow(overflow)) = outcome.halt {
                return Err(overflow);
            }
            if let Some(plan) = &outcome.plan {
                self.offer(plan.clone())?;
            }
            case.learn(&outcome, self.best >= wanted);
            if let Some(probes) =
                outcome.probes.filter(|_| self.goes_on() && self.wanted().is_some_and(|wanted| case.bound >= wanted))
            {
                let program = programs.get(self.model, probes.left);
                cases.divide(case, &Splitter { program: &program, probes: &probes, budget, deadline });
            } else {
                cases.put(case);
            }
            self.tighten(cases.bound());
        }
        Ok(())
    }
}

//! Closing the gap between the best plan and the bound at one horizon, with ever wider passes.
//!
//! Work is counted, and whatever the deadline cuts short is thrown away or is a beginning of what more time would do.
//! So more time never gives a worse plan.

use std::time::Instant;

use super::cases::{Cases, Splitter};
use super::fallback::{Fallback, HEAD_START};
use super::game::{Game, Plan};
use super::model::{Model, Position};
use super::purchases::{self, Bounds, Payback, Rule, Shop, greedy};
use super::relax::{Advice, Program, ceilings, whole};
use super::rounding::round_off;
use super::rules::Overflow;
use super::search::{Halt, Pass, Programs, Shelves};
use crate::budget::{Budget, Standing};

/// With more choices than this in a play, even a narrow pass is slow, and a rounded plan comes first.
const LARGE: usize = 2_000;
/// In a game of up to so many rounds, any first pass is quick.
const SHORT_GAME: usize = 30;
/// The spans and the work of a step in a large level's first program.
const ROUGH_SPANS: usize = 32;
const ROUGH_WORK: usize = 1_000_000;

/// The work, in positions, that passes over purchases get where the linear program may do better.
const SHORT_TRY: usize = 100_000;
const LONG_TRY: usize = 20_000_000;
/// Each of those passes is so many times as wide as the last, and so many times again after one with little work.
const FIRST_WIDTH: usize = 2;
const WIDENING: usize = 8;
const QUICK_PASS: usize = 4_000;
/// The payback bound is fitted again once the best plan has gained one part in so many.
const REFIT: i64 = 200;

/// Making a position takes about as long as so many of a program's multiplications.
const POSITION_WORK: usize = 250;

/// The search at one horizon. The goal's greatest final stock is always from `best` to `bound`.
pub struct Solver<'a> {
    model: &'a Model<'a>,
    budget: &'a Budget<'a>,
    deadline: Instant,
    /// If given, all that matters is whether this stock can be made.
    target: Option<i64>,
    fallback: Fallback<'a>,
    pub plan: Plan,
    pub best: i64,
    pub bound: i64,
}

impl<'a> Solver<'a> {
    pub fn new(model: &'a Model, target: Option<i64>, budget: &'a Budget, deadline: Instant) -> Result<Self, Overflow> {
        let plan = Plan::new(model);
        let best = plan.result(model)?.unwrap_or(0);
        let bound = if model.rounds == 0 { best } else { ceilings(model)[model.rounds] };
        Ok(Self { model, budget, deadline, target, fallback: Fallback::new(model), plan, best, bound })
    }

    /// Takes a plan if a replay shows it to be legal and better.
    pub fn offer(&mut self, plan: Plan) -> Result<(), Overflow> {
        if let Some(result) = plan.result(self.model)?.filter(|&result| result > self.best) {
            (self.plan, self.best) = (plan, result);
            self.report();
        }
        Ok(())
    }

    fn offer_any(&mut self, plan: Option<Plan>) -> Result<(), Overflow> {
        plan.map_or(Ok(()), |plan| self.offer(plan))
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
        let above = |target: i64| self.model.attainable(target - 1).saturating_add(self.model.goal_step());
        let wanted = self.target.map_or_else(|| self.model.better_than(self.best), above);
        (self.best < wanted && wanted <= self.bound).then_some(wanted)
    }

    fn goes_on(&self) -> bool {
        self.wanted().is_some() && Instant::now() < self.deadline
    }

    /// Searches until the question is settled, or time or memory runs out.
    pub fn run(&mut self, programs: &mut Programs) -> Result<(), Overflow> {
        if self.goes_on() {
            let opening = self.fallback.open();
            self.offer_any(opening)?;
        }
        if let Some(shop) = Shop::new(self.model).filter(|_| self.goes_on()) {
            self.jump(&shop)?;
        }
        if !self.model.is_linear() && self.model.rounds > SHORT_GAME {
            // The linear program is a poor guide here, and its first pass takes long.
            self.anneal(HEAD_START)?;
        }
        if self.goes_on() { self.step(programs) } else { Ok(()) }
    }

    /// Makes passes from purchase to purchase, for as long as they are likely to be the quicker kind.
    fn jump(&mut self, shop: &Shop) -> Result<(), Overflow> {
        let (model, deadline) = (self.model, self.deadline);
        let is_linear = model.is_linear();
        let mut allowance = match (is_linear, shop.has_one_currency()) {
            (false, _) => usize::MAX,
            (true, true) => LONG_TRY,
            (true, false) => SHORT_TRY,
        };
        for rule in [Rule::QuickestPayback, Rule::SoonestRepaid] {
            self.offer_any(greedy(shop, rule, deadline)?)?;
        }
        let (mut bounds, mut width, mut fitted) = (Bounds::new(shop), FIRST_WIDTH, None);
        while let Some(wanted) = self.wanted().filter(|_| self.goes_on()) {
            if fitted.is_none_or(|fitted| self.best - fitted > fitted / REFIT) {
                (bounds.payback, fitted) = (Payback::new(model, &self.plan, self.best), Some(self.best));
            }
            let pass = purchases::Pass { shop, wanted, is_enough: self.target.is_some(), width, allowance, deadline };
            let outcome = pass.run(&bounds)?;
            self.offer_any(outcome.plan)?;
            self.tighten(outcome.bound);
            if bounds.payback.is_none() && !is_linear {
                self.anneal(outcome.work * POSITION_WORK)?;
            }
            if !outcome.is_finished {
                break;
            }
            let widening = if outcome.work < QUICK_PASS { WIDENING * WIDENING } else { WIDENING };
            (width, allowance) = (width.saturating_mul(widening), allowance.saturating_sub(outcome.work));
        }
        Ok(())
    }

    /// Makes passes minute by minute, under the bounds of the linear program.
    fn step(&mut self, programs: &mut Programs) -> Result<(), Overflow> {
        let model = self.model;
        let game = Game::new(model)?;
        let start = Position { stocks: &game.stocks, fleet: &game.fleet(model, &Plan::new(model)) };
        let large = model.rounds * model.activations * model.recipes.len() > LARGE;
        if large && self.goes_on() {
            let advice = self.consult(&Program::new(model, model.rounds, ROUGH_SPANS, ROUGH_WORK), start);
            self.offer_any(round_off(model, &advice, 1, self.deadline)?)?;
        }
        if !self.goes_on() {
            return Ok(());
        }
        let advice = self.consult(&programs.get(model, model.rounds), start);
        for stages in [1, 8, 64] {
            if large && self.goes_on() {
                self.offer_any(round_off(model, &advice, stages, self.deadline)?)?;
            }
        }
        let mut shelves = Shelves::default();
        shelves.put(model.rounds, &advice.prices);
        self.widen(start, programs, &mut shelves)
    }

    /// Counts the `work` of a pass that settled nothing, and gives annealing its share.
    fn anneal(&mut self, work: usize) -> Result<(), Overflow> {
        if !self.goes_on() {
            return Ok(());
        }
        let (gap, enough) = ((self.bound - self.best) as f64 / self.bound as f64, self.target.unwrap_or(self.bound));
        let plan = self.fallback.after_pass(work, gap, &self.plan, enough, self.deadline);
        self.offer_any(plan)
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
            self.offer_any(outcome.plan.clone())?;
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
            self.anneal(outcome.work)?;
        }
        Ok(())
    }
}

//! Closing the gap between the best plan and the bound at one horizon, with ever wider passes.
//!
//! Work is counted, and whatever the deadline cuts short is thrown away or is a beginning of what more time would do.
//! So more time never gives a worse plan.

use std::cell::OnceCell;

use super::anneal::{AnnealingShare, HEAD_START};
use super::idle::{LocalSearch, Play, Sketch};
use super::level::{Grid, Purchase, made_before};
use super::minutes::{Cases, Halt, MinutePass, PriceCache, ProgramCache, Splitter};
use super::model::{Model, Snapshot};
use super::purchases::{Assignment, GreedyRule, Offers, Payback, PurchasePass, QuickBounds, greedy};
use super::relax::{Program, RelaxedPlay, RelaxedSolution, ceilings, whole};
use super::rounding::round_off;
use super::rules::Overflow;
use super::simulation::{BuildPlan, Simulation};
use crate::support::budget::{Budget, Deadline, Standing};
use crate::support::limits;

/// With more choices than this in a play, even a narrow pass is slow, and a rounded plan comes first.
const LARGE: usize = 2_000;
/// In a game of up to this many rounds, any first pass is quick.
const SHORT_GAME: usize = 30;
/// The spans and the work of a step in a large level's first program.
const ROUGH_SPANS: usize = 32;
const ROUGH_WORK: usize = 1_000_000;
/// A large level's relaxed play is rounded in each of these numbers of stages.
const ROUNDING_STAGES: [usize; 3] = [1, 8, 64];

/// The work, in positions, that passes by purchase get where the linear program may do better. The long try is for
/// levels with one currency.
const SHORT_TRY: usize = 100_000;
const LONG_TRY: usize = 20_000_000;
/// The width of the first pass by purchase.
const FIRST_WIDTH: usize = 2;
/// Each pass by purchase is wider than the last by this factor, or by its square after a quick pass.
const WIDENING: usize = 8;
/// A pass with less work than this is quick.
const QUICK_PASS: usize = 4_000;
/// The payback bound is fitted again once the best plan has gained more than its result divided by this.
const REFIT: i64 = 200;

/// The work of making a position, in a linear program's multiplications.
const POSITION_WORK: usize = 250;

/// Passes by purchase do this much work before local search and the bound by assignment join in.
const PURCHASES_HEAD_START: usize = 30_000;
/// Local search goes on while their gap is above this share of the bound.
const LOCAL_GAP: f64 = 0.02;
/// For each position of those passes, it then gets the work of so many purchases.
const LOCAL_SHARE: usize = 3;

/// Past the usual limit on the horizon, the solver takes a level with up to so many minutes times components.
const LONG_GAME_SIZE: usize = 1_000_000;

/// Whether this solver can take a level. Its plans and tables have entries for every minute.
pub fn suits_solver(grid: &Grid, horizon: u32) -> bool {
    let components = grid.components.len();
    let is_short = horizon <= limits::HORIZON || horizon as usize * components.max(8) <= LONG_GAME_SIZE;
    is_short && components <= limits::GRID_PARTS && grid.is_simple()
}

/// The search at one horizon. The goal's greatest final stock is always from `best` to `bound`.
pub struct GridSolver<'a> {
    model: &'a Model<'a>,
    budget: &'a Budget<'a>,
    deadline: Deadline<'a>,
    /// If given, all that matters is whether this stock can be made.
    target: Option<i64>,
    annealing: AnnealingShare<'a>,
    pub plan: BuildPlan,
    pub best: i64,
    pub bound: i64,
}

impl<'a> GridSolver<'a> {
    pub fn new(
        model: &'a Model,
        target: Option<i64>,
        budget: &'a Budget,
        deadline: Deadline<'a>,
    ) -> Result<Self, Overflow> {
        let plan = BuildPlan::new(model);
        let best = plan.result(model)?.unwrap_or(0);
        let bound = if model.rounds == 0 { best } else { ceilings(model)[model.rounds] };
        let annealing = AnnealingShare::new(model);
        let mut solver = Self { model, budget, deadline, target, annealing, plan, best, bound };
        solver.offer_purchases(&model.grid.known_play)?;
        Ok(solver)
    }

    /// Searches until the question is settled, or time or memory runs out.
    pub fn run(&mut self, programs: &mut ProgramCache) -> Result<(), Overflow> {
        if self.goes_on()
            && let Some(opening) = self.annealing.best_opening(self.deadline)
        {
            self.offer(opening)?;
        }
        if self.goes_on()
            && let Some(offers) = Offers::new(self.model)
        {
            self.offer_greedy_plans(&offers)?;
            self.search_purchases(&offers)?;
        }
        if self.model.minute(0) > limits::HORIZON {
            // Passes by minute would not get far. What time is left goes to plans.
            let sketch = Sketch::new(self.model.grid, self.model.minute(0));
            let mut local = LocalSearch::new(&sketch, self.deadline);
            while self.goes_on() {
                let work = local.work() + 1;
                self.search_locally(&mut local, work)?;
            }
            return Ok(());
        }
        if !self.model.is_linear() && self.model.rounds > SHORT_GAME {
            // The linear program is a poor guide here, and its first pass takes long.
            self.anneal(HEAD_START)?;
        }
        if self.goes_on() {
            self.search_minutes(programs)?;
        }
        Ok(())
    }

    /// Takes a plan if a replay shows it to be legal and better.
    pub fn offer(&mut self, plan: BuildPlan) -> Result<(), Overflow> {
        if let Some(result) = plan.result(self.model)?
            && result > self.best
        {
            self.plan = plan;
            self.best = result;
            self.report();
        }
        Ok(())
    }

    fn offer_purchases(&mut self, purchases: &[Purchase]) -> Result<(), Overflow> {
        if purchases.is_empty() {
            return Ok(());
        }
        let mut plan = BuildPlan::new(self.model);
        for purchase in made_before(purchases, self.model.minute(0)) {
            plan.round_mut(purchase.minute as usize - 1)[purchase.component] += 1;
        }
        self.offer(plan)
    }

    /// `best`, in whole ones.
    pub fn best_result(&self) -> i64 {
        self.model.grid.result(self.best)
    }

    /// `bound`, in whole ones.
    pub fn result_bound(&self) -> i64 {
        self.model.grid.result(self.bound)
    }

    fn tighten(&mut self, bound: i64) {
        self.bound = self.bound.min(self.model.attainable(bound));
        self.report();
    }

    fn report(&self) {
        if self.target.is_none() {
            self.budget.report(Standing::Searching { best: Some(self.best_result()), bound: self.result_bound() });
        }
    }

    /// The least final stock that is worth searching for. `None` once the question is settled or time has run out.
    fn wanted(&self) -> Option<i64> {
        let wanted = match self.target {
            Some(target) => self.model.attainable(target - 1).saturating_add(self.model.goal_step()),
            None => self.model.better_than(self.best),
        };
        let is_open = self.best < wanted && wanted <= self.bound;
        (is_open && !self.deadline.has_passed()).then_some(wanted)
    }

    fn goes_on(&self) -> bool {
        self.wanted().is_some()
    }

    fn offer_greedy_plans(&mut self, offers: &Offers) -> Result<(), Overflow> {
        for rule in [GreedyRule::QuickestPayback, GreedyRule::SoonestRepaid] {
            if let Some(plan) = greedy(offers, rule, self.deadline)? {
                self.offer(plan)?;
            }
        }
        Ok(())
    }

    /// Makes passes from purchase to purchase, for as long as they are likely to be the quicker kind.
    fn search_purchases(&mut self, offers: &Offers) -> Result<(), Overflow> {
        let is_linear = self.model.is_linear();
        let allowance = match (is_linear, offers.has_one_currency()) {
            (false, _) => usize::MAX,
            (true, true) => LONG_TRY,
            (true, false) => SHORT_TRY,
        };
        let stops_at_first = self.target.is_some();
        let mut pass = PurchasePass {
            offers,
            wanted: 0,
            stops_at_first,
            width: FIRST_WIDTH,
            assigns: false,
            allowance,
            deadline: self.deadline,
        };
        let mut bounds = QuickBounds::new(offers);
        let mut fitted_to = None;
        let sketch = OnceCell::new();
        let mut local = None;
        let mut work = 0;
        while let Some(wanted) = self.wanted() {
            if fitted_to.is_none_or(|stock| self.best - stock > stock / REFIT) {
                bounds.payback = Payback::new(self.model, &self.plan, self.best, self.deadline);
                fitted_to = Some(self.best);
            }
            pass.wanted = wanted;
            let result = pass.run(&bounds)?;
            if let Some(plan) = result.plan {
                self.offer(plan)?;
            }
            self.tighten(result.bound);
            work += result.work;
            if !is_linear && work >= PURCHASES_HEAD_START && self.goes_on() && self.gap() > LOCAL_GAP {
                let sketch = sketch.get_or_init(|| Sketch::new(self.model.grid, self.model.minute(0)));
                let local = local.get_or_insert_with(|| LocalSearch::new(sketch, self.deadline));
                self.search_locally(local, work * LOCAL_SHARE)?;
            }
            pass.assigns = !is_linear && work >= PURCHASES_HEAD_START && Assignment::is_worthwhile(offers, &self.plan);
            if bounds.payback.is_none() && !is_linear {
                self.anneal(result.work * POSITION_WORK)?;
            }
            if !result.is_finished {
                break;
            }
            let widening = if result.work < QUICK_PASS { WIDENING * WIDENING } else { WIDENING };
            pass.width = pass.width.saturating_mul(widening);
            pass.allowance = pass.allowance.saturating_sub(result.work);
        }
        Ok(())
    }

    /// Lets the local search go on from the best plan, until it has done `work` in all.
    fn search_locally(&mut self, local: &mut LocalSearch, work: usize) -> Result<(), Overflow> {
        let order: Vec<usize> = self.plan.purchases().map(|(_, component)| component).collect();
        local.adopt(&order);
        while local.work() < work && !self.deadline.has_passed() {
            local.cool(self.deadline);
        }
        match Play::of_order(self.model.grid, local.best(), self.model.minute(0)) {
            Ok(play) => self.offer_purchases(&play.purchases),
            Err(_) => Ok(()),
        }
    }

    /// What the best plan may fall short by, as a share of the bound.
    fn gap(&self) -> f64 {
        (self.bound - self.best) as f64 / self.bound as f64
    }

    /// Solves the linear program for the start, and then searches minute by minute under its bounds.
    fn search_minutes(&mut self, programs: &mut ProgramCache) -> Result<(), Overflow> {
        let model = self.model;
        let game = Simulation::new(model)?;
        let start = Snapshot { stocks: &game.stocks, fleet: &game.fleet(model, &BuildPlan::new(model)) };
        let is_large = model.rounds * model.activations * model.recipes.len() > LARGE;
        if is_large && self.goes_on() {
            let rough = self.relax(&Program::new(model, model.rounds, ROUGH_SPANS, ROUGH_WORK), start);
            self.offer_rounded(&rough.play, 1)?;
        }
        if !self.goes_on() {
            return Ok(());
        }
        let relaxed = self.relax(&programs.get(model, model.rounds), start);
        for stages in ROUNDING_STAGES {
            if is_large && self.goes_on() {
                self.offer_rounded(&relaxed.play, stages)?;
            }
        }
        let mut prices = PriceCache::default();
        prices.put(model.rounds, &relaxed.prices);
        self.make_minute_passes(start, programs, &mut prices)
    }

    /// Solves a program for the start, and takes the bound that it proves.
    fn relax(&mut self, program: &Program, start: Snapshot) -> RelaxedSolution {
        let relaxed = program.solve(self.model, &[start], self.deadline).swap_remove(0);
        self.tighten(whole(relaxed.prices.bound(self.model, start, self.model.rounds)));
        relaxed
    }

    fn offer_rounded(&mut self, play: &RelaxedPlay, stages: usize) -> Result<(), Overflow> {
        if let Some(plan) = round_off(self.model, play, stages, self.deadline)? {
            self.offer(plan)?;
        }
        Ok(())
    }

    /// Makes ever wider passes through the minutes, and splits the question into cases where that promises to pay.
    fn make_minute_passes(
        &mut self,
        start: Snapshot,
        programs: &mut ProgramCache,
        prices: &mut PriceCache,
    ) -> Result<(), Overflow> {
        let Self { budget, deadline, .. } = *self;
        let mut cases = Cases::new(self.model, self.bound);
        while let Some(wanted) = self.wanted() {
            let Some(mut case) = cases.take(wanted) else { break };
            let pass = MinutePass { model: &case.model, wanted, width: case.width, budget, deadline };
            let mut result = pass.run(start, programs, prices);
            if let Some(Halt::Overflow(overflow)) = result.halt {
                return Err(overflow);
            }
            if let Some(plan) = result.plan.take() {
                self.offer(plan)?;
            }
            case.learn(&result, self.best >= wanted);
            let is_open = self.wanted().is_some_and(|wanted| case.bound >= wanted);
            if is_open && let Some(probes) = &result.probes {
                let program = programs.get(self.model, probes.left);
                cases.divide(case, &Splitter { program: &program, probes, budget, deadline });
            } else {
                cases.put(case);
            }
            self.tighten(cases.bound());
            self.anneal(result.work)?;
        }
        Ok(())
    }

    /// Counts the `work` of a pass that settled nothing, and gives annealing its share.
    fn anneal(&mut self, work: usize) -> Result<(), Overflow> {
        if !self.goes_on() {
            return Ok(());
        }
        let gap = self.gap();
        let enough = self.target.unwrap_or(self.bound);
        if let Some(plan) = self.annealing.after_pass(work, gap, &self.plan, enough, self.deadline) {
            self.offer(plan)?;
        }
        Ok(())
    }
}

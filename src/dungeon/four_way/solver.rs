//! The best path and the bound so far, and the rounds of questions that bring them together.
//!
//! All of it is in terms of a path's cost: the health that it needs, or minus the health that it leaves.

use super::anneal::{Annealer, RUNS_AT_ONCE};
use super::health::HealthRules;
use super::search::OrderSearch;
use super::steiner::SteinerSweep;
use super::{greedy, witness};
use crate::dungeon::effort::{Effort, GaveUp, unless_too_large};
use crate::dungeon::graph::{Detail, MOST_NODES, MapEvents, MapGraph, NodeId};
use crate::dungeon::{Aim, MaxHealth, Path, Solution, path};
use crate::support::budget::{Budget, Deadline, Standing};
use crate::support::limits;

/// The work that a question gets in the first round. Each round has four times as much.
const FIRST_ALLOWANCE: u64 = 1 << 17;
/// More health than any map has damage.
const ENOUGH: i64 = limits::GRANT + 1;
/// Nodes in the smallest surroundings of the start that are searched for a bound.
const FIRST_SURROUNDINGS: usize = 64;
/// Nodes up to which a proof is the first aim.
const SMALL_MAP: usize = 1000;
/// How many questions in a row ask about 1 health less than the best path needs. After them the steps down double.
const SINGLE_STEPS: u32 = 8;
/// Nodes from which a map may be a tower.
const TOWER: usize = 150;
/// The rounds in which a map that is no tower is most often proven. Annealing would only slow them down.
const ROUNDS_FOR_A_PROOF: u32 = 3;
/// Nodes past which greedy players do better than the annealer, unless the map has what they are poor at.
const LARGEST_ANNEALED: usize = 5000;
/// The annealer's work in a round, in questions, and what it gets on top on a tower that is past proving.
const ANNEALING: u64 = 4;
const ANNEALING_A_TOWER: u64 = 512;

pub struct FourWaySolver<'a> {
    events: &'a MapEvents<'a>,
    budget: &'a Budget<'a>,
    deadline: Deadline<'a>,
    effort: Effort<'a>,
    /// The work that a question gets in this round.
    allowance: u64,
    /// The least cost of any known win, and its path.
    best: Option<(i64, Path)>,
    /// Whether the annealer has ever found a better path than all before it.
    has_annealing_paid: bool,
    /// No win costs less.
    bound: i64,
    /// The least cost that there is no need to ask about.
    ceiling: i64,
    /// The seed of the next greedy player.
    seed: u64,
}

/// What the search says about one cost.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reply {
    Wins,
    Loses,
    /// The allowance ran out.
    Open,
}

impl<'a> FourWaySolver<'a> {
    pub fn new(events: &'a MapEvents<'a>, budget: &'a Budget<'a>, deadline: Deadline<'a>) -> Self {
        let dungeon = events.dungeon;
        let least_health = 1 + events.in_cell(dungeon.start).loss();
        let (bound, ceiling) = match (dungeon.aim, dungeon.max_health) {
            (Aim::MostLeft(health), _) => (-dungeon.cap(health).min(health + dungeon.total_healing()), 0),
            (Aim::LeastHealth, MaxHealth::Fixed(cap)) => (least_health, cap + 1),
            (Aim::LeastHealth, _) => (least_health, ENOUGH + 1),
        };
        Self {
            events,
            budget,
            deadline,
            effort: Effort::until(deadline),
            allowance: FIRST_ALLOWANCE,
            best: None,
            has_annealing_paid: false,
            bound,
            ceiling,
            seed: 0,
        }
    }

    pub fn into_solution(self) -> Solution {
        match self.best {
            Some((health, path)) => Solution::Found { health, bound: self.bound, path },
            None => Solution::Unknown { bound: self.bound },
        }
    }

    /// Keeps a legal path if it costs less than the best, or as much and is shorter.
    pub fn offer_path(&mut self, path: Path) {
        let Some(cost) = path::cost(self.events.dungeon, &path) else { return };
        if self.best.as_ref().is_none_or(|(least, best)| (cost, path.len()) < (*least, best.len())) {
            self.best = Some((cost, path));
            self.ceiling = cost;
            self.report();
        }
    }

    /// Searches until the best path is proven best, or it is proven that there is none.
    pub fn close_in(&mut self) -> Result<(), GaveUp> {
        if self.events.dungeon.map.cells.len() > MOST_NODES {
            // Time may run out while the graph is built, so get some bound first.
            self.search_surroundings(2 * FIRST_SURROUNDINGS)?;
        }
        if self.is_done() && !self.path_may_be_shortened() {
            return Ok(());
        }
        let graph = self.graph(MOST_NODES)?;
        if graph.is_whole && self.ceiling > ENOUGH {
            // A hero who loses with more health than all the damage there is loses with any.
            self.ceiling = graph.total_threat() + 2;
        }
        // With less, not even the search's bound could look at the whole graph.
        self.allowance = self.allowance.max(2 * graph.size() as u64);
        let mut search = OrderSearch::default();
        let mut steiner = SteinerSweep::new(&graph);
        let mut annealer = None;
        let first_annealed_round = if is_tower(&graph) { 1 } else { ROUNDS_FOR_A_PROOF };
        let mut round = 0;
        loop {
            if graph.is_whole {
                if round >= first_annealed_round {
                    self.anneal(&graph, &mut annealer)?;
                }
                self.raise_bound(&graph, &mut search)?;
                self.lower_ceiling(&graph, &mut search)?;
                self.go_on_with_steiner(&graph, &mut steiner)?;
                self.play_greedily(&graph)?;
            }
            let may_raise_bound = self.search_surroundings(graph.nodes.len() / 2)?;
            if self.is_done() {
                return self.shorten_path(&graph, &mut search);
            }
            if !graph.is_whole && !may_raise_bound {
                return Err(GaveUp::TooLarge);
            }
            self.allowance = self.allowance.saturating_mul(4);
            round += 1;
        }
    }

    /// The graph of about so many nodes nearest the start.
    fn graph(&mut self, most_nodes: usize) -> Result<MapGraph<'a>, GaveUp> {
        let dungeon = self.events.dungeon;
        let detail =
            if dungeon.is_plain() && dungeon.map.stacked.is_empty() { Detail::Simplified } else { Detail::Events };
        MapGraph::new(self.events, detail, most_nodes, &mut self.effort)
    }

    /// Whether work is better spent on the path than on a proof, since those are not within a factor of two.
    fn is_past_proving(&self, graph: &MapGraph) -> bool {
        let is_gap_wide = self.ceiling - self.bound >= self.ceiling.abs().min(self.bound.abs());
        is_tower(graph) && is_gap_wide && self.has_annealing_paid
    }

    /// Lets the annealer look for a better path, for its share of a round.
    fn anneal(&mut self, graph: &MapGraph<'a>, annealer: &mut Option<Annealer<'a>>) -> Result<(), GaveUp> {
        if graph.nodes.len() > LARGEST_ANNEALED && graph.is_simplified() {
            return Ok(());
        }
        let annealer = annealer.get_or_insert_with(|| Annealer::new(graph));
        self.anneal_for(graph, annealer, ANNEALING)?;
        if self.is_past_proving(graph) {
            self.anneal_for(graph, annealer, ANNEALING_A_TOWER)?;
        }
        Ok(())
    }

    /// Anneals for a `share` of so many questions.
    fn anneal_for(&mut self, graph: &MapGraph, annealer: &mut Annealer, share: u64) -> Result<(), GaveUp> {
        let work = self.allowance.saturating_mul(share) / RUNS_AT_ONCE;
        let length = work.min(annealer.longest_run());
        for _ in 0..work / length {
            if self.is_done() {
                break;
            }
            if let Some((cost, order)) = annealer.run(graph, length, self.bound, self.budget.threads(), self.deadline)
                && cost < self.ceiling
            {
                // A win that was found just before the deadline is worth the moment that its path takes.
                if let Some(path) = witness::path_of(graph, order, &mut Effort::at_most(u64::MAX, self.budget))? {
                    self.offer_path(path);
                    self.has_annealing_paid = true;
                }
            }
            if self.deadline.has_passed() && !self.is_done() {
                return Err(GaveUp::OutOfTime);
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.bound >= self.ceiling
    }

    fn path_may_be_shortened(&self) -> bool {
        let dungeon = self.events.dungeon;
        self.best.as_ref().is_some_and(|(_, path)| path.len() != 1 + dungeon.steps_to_goal(dungeon.start))
    }

    /// Gives the search a chance to win as well with a shorter path, since the survey's goes back over its own tracks.
    fn shorten_path(&mut self, graph: &MapGraph, search: &mut OrderSearch) -> Result<(), GaveUp> {
        if let Some((cost, _)) = self.best
            && graph.is_whole
        {
            self.ask(graph, search, cost, self.allowance)?;
        }
        Ok(())
    }

    /// Raises the bound in growing steps, and then in halving ones. Gives whether a question was left open.
    fn raise_bound(&mut self, graph: &MapGraph, search: &mut OrderSearch) -> Result<bool, GaveUp> {
        let mut top = self.ceiling;
        let mut step = 0_i64;
        let mut is_open = false;
        while self.bound < top.min(self.ceiling) {
            let cost = self.bound + step.min((top.min(self.ceiling) - self.bound) / 2);
            match self.ask(graph, search, cost, self.allowance)? {
                Reply::Loses => step = step.saturating_mul(4).saturating_add(1),
                Reply::Wins => top = cost,
                Reply::Open => {
                    top = cost;
                    is_open = true;
                }
            }
        }
        Ok(is_open)
    }

    /// Asks about less than the best path costs, until a question is left open.
    fn lower_ceiling(&mut self, graph: &MapGraph, search: &mut OrderSearch) -> Result<(), GaveUp> {
        // Only a loss just below the best path proves it best. On a small map that is in reach, and gets most of the
        // work.
        let is_small = graph.nodes.len() <= SMALL_MAP && !self.is_past_proving(graph);
        let allowance = self.allowance.saturating_mul(if is_small { 16 } else { 1 });
        let mut answered = 0_u32;
        while !self.is_done() {
            let step = 2_i64.saturating_pow(answered.saturating_sub(SINGLE_STEPS));
            let cost = (self.ceiling - step).max(self.bound.midpoint(self.ceiling - 1));
            if self.ask(graph, search, cost, allowance)? == Reply::Open {
                break;
            }
            answered += 1;
        }
        Ok(())
    }

    /// Asks what it takes to get out of ever wider surroundings of the start, where the hero is weakest and a search
    /// is quick. Gives whether more work might raise the bound.
    fn search_surroundings(&mut self, most_nodes: usize) -> Result<bool, GaveUp> {
        if self.events.dungeon.aim != Aim::LeastHealth {
            return Ok(false);
        }
        let mut nodes = FIRST_SURROUNDINGS;
        while nodes < most_nodes && !self.is_done() {
            let graph = self.graph(nodes)?;
            if self.raise_bound(&graph, &mut OrderSearch::default())? {
                return Ok(true);
            }
            nodes *= 4;
        }
        Ok(false)
    }

    /// Gives the Steiner sweep some questions' worth of work. Once it ends, this takes its bound and path, and drops
    /// it.
    fn go_on_with_steiner(&mut self, graph: &MapGraph, steiner: &mut Option<SteinerSweep>) -> Result<(), GaveUp> {
        let Some(sweep) = steiner else { return Ok(()) };
        if self.is_done() {
            return Ok(());
        }
        let result = self.effort.within(self.allowance.saturating_mul(16), |effort| sweep.finish(effort));
        let Some(finished) = unless_too_large(result)? else { return Ok(()) };
        *steiner = None;
        if let Some((on_credit, order)) = finished {
            self.bound = self.bound.max(match self.events.dungeon.aim {
                Aim::LeastHealth => on_credit,
                // A hero who starts with `on_credit` ends with 1.
                Aim::MostLeft(health) => on_credit - 1 - health,
            });
            self.offer_order(graph, order)?;
            self.report();
        }
        Ok(())
    }

    /// Lets greedy players look for a better path, for a few questions' worth of work.
    fn play_greedily(&mut self, graph: &MapGraph) -> Result<(), GaveUp> {
        let until = self.effort.spent().saturating_add(self.allowance.saturating_mul(2));
        while !self.is_done() && self.effort.spent() < until {
            // Each player bisects, but begins just below the best path. One that loses there is not asked again.
            let mut least = self.bound;
            let mut cost = self.ceiling - 1;
            while cost >= least {
                match greedy::play(HealthRules::new(graph, cost), self.seed, &mut self.effort)? {
                    Some(order) => self.offer_order(graph, order)?,
                    None => least = cost + 1,
                }
                cost = least.midpoint(self.ceiling).min(self.ceiling - 1);
            }
            self.seed += 1;
        }
        Ok(())
    }

    /// Asks whether some win has at most this `cost` on `graph`, and takes the path or the bound that the answer gives.
    fn ask(&mut self, graph: &MapGraph, search: &mut OrderSearch, cost: i64, allowance: u64) -> Result<Reply, GaveUp> {
        let rules = HealthRules::new(graph, cost);
        let result = self.effort.within(allowance, |effort| search.run(rules, effort));
        match unless_too_large(result)? {
            Some(Some(order)) => {
                if graph.is_whole {
                    self.offer_order(graph, order)?;
                }
                Ok(Reply::Wins)
            }
            Some(None) => {
                self.bound = cost + 1;
                self.report();
                Ok(Reply::Loses)
            }
            None => Ok(Reply::Open),
        }
    }

    fn offer_order(&mut self, graph: &MapGraph, order: Vec<NodeId>) -> Result<(), GaveUp> {
        if let Some(path) = witness::path_of(graph, order, &mut self.effort)? {
            self.offer_path(path);
        }
        Ok(())
    }

    fn report(&self) {
        let best = self.best.as_ref().map(|(cost, _)| cost.abs());
        self.budget.report(Standing::Searching { best, bound: self.bound.abs() });
    }
}

/// Whether a map is large, and has what the bounds are weak on: gains, shops or one-way steps.
fn is_tower(graph: &MapGraph) -> bool {
    let dungeon = graph.events.dungeon;
    graph.nodes.len() >= TOWER && (!dungeon.foes.gains.is_empty() || !dungeon.is_plain())
}

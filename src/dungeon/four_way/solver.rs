//! The best path and the bound so far, and the rounds of questions that bring them together.

use super::health::HealthRules;
use super::search::OrderSearch;
use super::steiner::SteinerSweep;
use super::{greedy, witness};
use crate::dungeon::effort::{Effort, GaveUp, unless_too_large};
use crate::dungeon::graph::{Detail, MOST_NODES, MapEvents, MapGraph, NodeId};
use crate::dungeon::{MaxHealth, Solution, path};
use crate::support::budget::{Budget, Standing};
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

pub struct FourWaySolver<'a> {
    events: &'a MapEvents<'a>,
    budget: &'a Budget<'a>,
    effort: Effort<'a>,
    /// The work that a question gets in this round.
    allowance: u64,
    /// The least health known to win, and its path.
    best: Option<(i64, Vec<usize>)>,
    /// No less health than this wins.
    bound: i64,
    /// The least health that there is no need to ask about.
    ceiling: i64,
    /// The seed of the next greedy player.
    seed: u64,
}

/// What the search says about one health.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reply {
    Wins,
    Loses,
    /// The allowance ran out.
    Open,
}

impl<'a> FourWaySolver<'a> {
    pub fn new(events: &'a MapEvents<'a>, budget: &'a Budget<'a>, effort: Effort<'a>) -> Self {
        let ceiling = if let MaxHealth::Fixed(cap) = events.dungeon.max_health { cap + 1 } else { ENOUGH + 1 };
        let bound = 1 + events.in_cell(events.dungeon.start).loss();
        Self { events, budget, effort, allowance: FIRST_ALLOWANCE, best: None, bound, ceiling, seed: 0 }
    }

    pub fn into_solution(self) -> Solution {
        match self.best {
            Some((health, path)) => Solution::Found { health, bound: self.bound, path },
            None => Solution::Unknown { bound: self.bound },
        }
    }

    /// Keeps a legal path if it needs less health than the best, or as much and is shorter.
    pub fn offer_path(&mut self, path: Vec<usize>) {
        let Some(health) = path::least_health(self.events.dungeon, &path) else { return };
        if self.best.as_ref().is_none_or(|(least, best)| (health, path.len()) < (*least, best.len())) {
            self.best = Some((health, path));
            self.ceiling = health;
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
        let graph = MapGraph::new(self.events, Detail::Simplified, MOST_NODES, &mut self.effort)?;
        if graph.is_whole && self.ceiling > ENOUGH {
            // A hero who loses with more health than all the damage there is loses with any.
            self.ceiling = graph.total_threat() + 2;
        }
        // With less, not even the search's bound could look at the whole graph.
        self.allowance = self.allowance.max(2 * graph.size() as u64);
        let mut search = OrderSearch::default();
        let mut steiner = SteinerSweep::new(&graph);
        loop {
            if graph.is_whole {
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
        }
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
        if let Some((health, _)) = self.best
            && graph.is_whole
        {
            self.ask(graph, search, health, self.allowance)?;
        }
        Ok(())
    }

    /// Raises the bound in growing steps, and then in halving ones. Gives whether a question was left open.
    fn raise_bound(&mut self, graph: &MapGraph, search: &mut OrderSearch) -> Result<bool, GaveUp> {
        let mut top = self.ceiling;
        let mut step = 0_i64;
        let mut is_open = false;
        while self.bound < top.min(self.ceiling) {
            let health = self.bound + step.min((top.min(self.ceiling) - self.bound) / 2);
            match self.ask(graph, search, health, self.allowance)? {
                Reply::Loses => step = step.saturating_mul(4).saturating_add(1),
                Reply::Wins => top = health,
                Reply::Open => {
                    top = health;
                    is_open = true;
                }
            }
        }
        Ok(is_open)
    }

    /// Asks about less health than the best path needs, until a question is left open.
    fn lower_ceiling(&mut self, graph: &MapGraph, search: &mut OrderSearch) -> Result<(), GaveUp> {
        // Only a loss just below the best path proves it best. On a small map that is in reach, and gets most of the
        // work.
        let allowance = self.allowance.saturating_mul(if graph.nodes.len() <= SMALL_MAP { 16 } else { 1 });
        let mut answered = 0_u32;
        while !self.is_done() {
            let step = 2_i64.saturating_pow(answered.saturating_sub(SINGLE_STEPS));
            let health = (self.ceiling - step).max(self.bound.midpoint(self.ceiling - 1));
            if self.ask(graph, search, health, allowance)? == Reply::Open {
                break;
            }
            answered += 1;
        }
        Ok(())
    }

    /// Asks what it takes to get out of ever wider surroundings of the start, where the hero is weakest and a search
    /// is quick. Gives whether more work might raise the bound.
    fn search_surroundings(&mut self, most_nodes: usize) -> Result<bool, GaveUp> {
        let mut nodes = FIRST_SURROUNDINGS;
        while nodes < most_nodes && !self.is_done() {
            let graph = MapGraph::new(self.events, Detail::Simplified, nodes, &mut self.effort)?;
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
        if let Some((health, order)) = finished {
            self.bound = self.bound.max(health);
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
            let mut health = self.ceiling - 1;
            while health >= least {
                match greedy::play(HealthRules::new(graph, health), health, self.seed, &mut self.effort)? {
                    Some(order) => self.offer_order(graph, order)?,
                    None => least = health + 1,
                }
                health = least.midpoint(self.ceiling).min(self.ceiling - 1);
            }
            self.seed += 1;
        }
        Ok(())
    }

    /// Asks whether `health` wins on `graph`, and takes the path or the bound that the answer gives.
    fn ask(
        &mut self,
        graph: &MapGraph,
        search: &mut OrderSearch,
        health: i64,
        allowance: u64,
    ) -> Result<Reply, GaveUp> {
        let rules = HealthRules::new(graph, health);
        let result = self.effort.within(allowance, |effort| search.run(rules, health, effort));
        match unless_too_large(result)? {
            Some(Some(order)) => {
                if graph.is_whole {
                    self.offer_order(graph, order)?;
                }
                Ok(Reply::Wins)
            }
            Some(None) => {
                self.bound = health + 1;
                self.report();
                Ok(Reply::Loses)
            }
            None => Ok(Reply::Open),
        }
    }

    fn offer_order(&mut self, graph: &MapGraph, order: Vec<NodeId>) -> Result<(), GaveUp> {
        if let Some(order) = witness::trim(graph, order, &mut self.effort)? {
            let path = witness::walk(graph, &order, &mut self.effort)?;
            self.offer_path(path);
        }
        Ok(())
    }

    fn report(&self) {
        self.budget
            .report(Standing::Searching { best: self.best.as_ref().map(|(health, _)| *health), bound: self.bound });
    }
}

//! The best path and the bound so far, and the rounds of questions that bring them together.

use super::game::Game;
use super::graph::{Graph, MOST_NODES, NodeId};
use super::haul::Haul;
use super::search::Search;
use super::{forage, trim, walk};
use crate::budget::{Budget, Standing};
use crate::dungeon::cells::Cells;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::{MaxHealth, Solution, need};
use crate::limits;

/// The work that a question gets in the first round. Each round has four times as much.
const FIRST_ALLOWANCE: u64 = 1 << 17;
/// More health than any map has damage.
const ENOUGH: i64 = limits::GRANT + 1;
/// Nodes in the smallest surroundings of the start that are searched for a bound.
const FIRST_SURROUNDINGS: usize = 64;
/// Nodes up to which a proof is the first aim.
const SMALL_MAP: usize = 1000;
/// Wins with 1 less than the best path needs, after which the steps down double.
const SINGLE_STEPS: u32 = 8;

pub struct Solver<'a> {
    cells: &'a Cells<'a>,
    budget: &'a Budget<'a>,
    effort: Effort,
    allowance: u64,
    /// The least health known to win, and its path.
    best: Option<(i64, Vec<usize>)>,
    bound: i64,
    /// The least health that there is no need to ask about.
    ceiling: i64,
    /// The seed of the next greedy player.
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Wins,
    Loses,
    Open,
}

impl<'a> Solver<'a> {
    pub fn new(cells: &'a Cells<'a>, budget: &'a Budget<'a>, effort: Effort) -> Self {
        let ceiling = if let MaxHealth::Fixed(cap) = cells.dungeon.max_health { cap + 1 } else { ENOUGH + 1 };
        let bound = 1 + cells.deed(cells.dungeon.start).damage();
        Self { cells, budget, effort, allowance: FIRST_ALLOWANCE, best: None, bound, ceiling, seed: 0 }
    }

    pub fn into_solution(self) -> Solution {
        match self.best {
            Some((health, path)) => Solution::Found { health, bound: self.bound, path },
            None => Solution::Unknown { bound: self.bound },
        }
    }

    /// Searches until the best path is proven best, or it is proven that there is none.
    pub fn close_in(&mut self) -> Result<(), Exhausted> {
        if self.cells.count() > MOST_NODES {
            // Time may run out while the graph is built.
            self.search_surroundings(2 * FIRST_SURROUNDINGS)?;
        }
        let is_direct = |path: &[usize]| path.len() == 1 + self.cells.steps_to_goal(path[0]);
        if self.is_done() && self.best.as_ref().is_none_or(|(_, path)| is_direct(path)) {
            return Ok(());
        }
        let graph = Graph::new(self.cells, MOST_NODES, &mut self.effort)?;
        if graph.is_whole && self.ceiling > ENOUGH {
            // Who loses with more health than all the damage there is loses with any.
            self.ceiling = graph.nodes.iter().map(|node| self.cells.threat(node.deed)).sum::<i64>() + 2;
        }
        // With less, not even the bound could look at the whole graph.
        self.allowance = self.allowance.max(2 * graph.size() as u64);
        let mut search = Search::default();
        let mut haul = Haul::new(self.cells, &graph);
        loop {
            if graph.is_whole {
                self.narrow(&graph, &mut search)?;
                self.sweep(&graph, &mut haul)?;
                self.play_greedily(&graph)?;
            }
            let is_stuck = !self.search_surroundings(graph.nodes.len() / 2)? && !graph.is_whole;
            if self.is_done() {
                return self.tidy(&graph, &mut search);
            } else if is_stuck {
                return Err(Exhausted);
            }
            self.allowance = self.allowance.saturating_mul(4);
        }
    }

    /// Gives the search a chance to win as well with a shorter path: the survey's goes back over its own tracks.
    fn tidy(&mut self, graph: &Graph, search: &mut Search) -> Result<(), Exhausted> {
        match self.best {
            Some((health, _)) if graph.is_whole => self.ask(graph, search, health, self.allowance).map(drop),
            _ => Ok(()),
        }
    }

    fn is_done(&self) -> bool {
        self.bound >= self.ceiling
    }

    /// Settles what this round's allowance can, from above and from below. Questions near the answer are the hardest.
    fn narrow(&mut self, graph: &Graph, search: &mut Search) -> Result<(), Exhausted> {
        self.raise_bound(graph, search)?;
        // Only a loss just below the best path proves it best. On a small map that is in reach, and gets most of the work.
        let allowance = self.allowance.saturating_mul(if graph.nodes.len() <= SMALL_MAP { 16 } else { 1 });
        for answered in 0_u32.. {
            let step = 2_i64.saturating_pow(answered.saturating_sub(SINGLE_STEPS));
            let health = (self.ceiling - step).max(self.bound.midpoint(self.ceiling - 1));
            if self.is_done() || self.ask(graph, search, health, allowance)? == Answer::Open {
                break;
            }
        }
        Ok(())
    }

    /// Raises the bound in growing steps, then in halving ones. Gives whether a question was left open.
    fn raise_bound(&mut self, graph: &Graph, search: &mut Search) -> Result<bool, Exhausted> {
        let (mut top, mut step, mut is_open) = (self.ceiling, 0_i64, false);
        while self.bound < top.min(self.ceiling) {
            let health = self.bound + step.min((top.min(self.ceiling) - self.bound) / 2);
            match self.ask(graph, search, health, self.allowance)? {
                Answer::Loses => step = step.saturating_mul(4).saturating_add(1),
                answer => (top, is_open) = (health, is_open || answer == Answer::Open),
            }
        }
        Ok(is_open)
    }

    /// Asks what it takes to get out of ever wider surroundings of the start, where the hero is weakest and a search
    /// is quick. Gives whether more work might raise the bound.
    fn search_surroundings(&mut self, most_nodes: usize) -> Result<bool, Exhausted> {
        let mut nodes = FIRST_SURROUNDINGS;
        while nodes < most_nodes && !self.is_done() {
            let graph = Graph::new(self.cells, nodes, &mut self.effort)?;
            if self.raise_bound(&graph, &mut Search::default())? {
                return Ok(true);
            }
            nodes *= 4;
        }
        Ok(false)
    }

    /// Goes on with the sweep for the best haul, for some questions' worth of work, and takes what it gives.
    fn sweep(&mut self, graph: &Graph, haul: &mut Option<Haul>) -> Result<(), Exhausted> {
        let Some(sweep) = haul.as_mut().filter(|_| !self.is_done()) else { return Ok(()) };
        match self.effort.within(self.allowance.saturating_mul(16), |effort| sweep.finish(effort)) {
            Ok(Some((health, order))) => {
                (*haul, self.bound) = (None, self.bound.max(health));
                self.offer_order(graph, order)?;
                self.report();
            }
            Ok(None) => *haul = None,
            Err(Exhausted) if self.effort.is_late() => return Err(Exhausted),
            Err(Exhausted) => {}
        }
        Ok(())
    }

    /// Lets greedy players look for a better path, for a few questions' worth of work.
    fn play_greedily(&mut self, graph: &Graph) -> Result<(), Exhausted> {
        let until = self.effort.spent().saturating_add(self.allowance.saturating_mul(2));
        while !self.is_done() && self.effort.spent() < until {
            // A player that cannot beat the best path by 1 is not asked again.
            let (mut least, mut health) = (self.bound, self.ceiling - 1);
            while health >= least {
                let game = Game::new(self.cells, graph, health);
                match forage::play(game, health, self.seed, &mut self.effort)? {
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
    fn ask(&mut self, graph: &Graph, search: &mut Search, health: i64, allowance: u64) -> Result<Answer, Exhausted> {
        let game = Game::new(self.cells, graph, health);
        match self.effort.within(allowance, |effort| search.run(game, game.start(health), effort)) {
            Ok(Some(order)) if graph.is_whole => self.offer_order(graph, order).map(|()| Answer::Wins),
            Ok(Some(_)) => Ok(Answer::Wins),
            Ok(None) => {
                self.bound = health + 1;
                self.report();
                Ok(Answer::Loses)
            }
            Err(Exhausted) if self.effort.is_late() => Err(Exhausted),
            Err(Exhausted) => Ok(Answer::Open),
        }
    }

    fn offer_order(&mut self, graph: &Graph, order: Vec<NodeId>) -> Result<(), Exhausted> {
        let Some(order) = trim::trim(self.cells, graph, order, &mut self.effort)? else { return Ok(()) };
        let path = walk::walk(self.cells, graph, &order, &mut self.effort)?;
        self.offer_path(path);
        Ok(())
    }

    /// Keeps a legal path if it needs less health than the best, or as much and is shorter.
    pub fn offer_path(&mut self, path: Vec<usize>) {
        let Some(health) = need::for_path(self.cells.dungeon, &path) else { return };
        if self.best.as_ref().is_none_or(|best| (health, path.len()) < (best.0, best.1.len())) {
            (self.best, self.ceiling) = (Some((health, path)), health);
            self.report();
        }
    }

    fn report(&self) {
        self.budget.report(Standing { best: self.best.as_ref().map(|best| best.0), bound: self.bound });
    }
}

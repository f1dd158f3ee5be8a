//! Four-way dungeons: which fights to take for which potions, and in which order.
//!
//! More health never hurts, so the answer is closed in on from both sides by asking whether a given health wins. A win
//! gives a path; a loss raises the bound. Each question gets a fixed amount of work, and those left open are asked
//! again with more, so there is always an answer to give when time runs out.
//!
//! - `survey` finds a first path, or the reason why there is none.
//! - `graph` collapses the floor, and `game` has the rules on what is left.
//! - `search` answers the question exactly, with the bounds of `outlook`.
//! - `trim` and `walk` turn a winning order into a tidy path.

mod cells;
mod effort;
mod game;
mod graph;
mod outlook;
mod search;
mod survey;
mod trim;
mod walk;

use std::time::Instant;

use self::cells::Cells;
use self::effort::{Effort, Exhausted};
use self::game::Game;
use self::graph::{Graph, NodeId};
use self::search::Search;
use self::survey::Survey;
use super::{Dungeon, MaxHealth, Solution, need, right_down};
use crate::budget::{Budget, Standing};

/// Nodes in the largest graph. A larger map gets its path from the survey, and its bound from the start's surroundings.
const MOST_NODES: usize = 1 << 20;
/// The work that a question gets at first.
const FIRST_ALLOWANCE: u64 = 1 << 17;

/// A level that needs more than its fixed cap comes back as `Unknown`, with a bound above the cap.
pub fn solve(dungeon: &Dungeon, budget: &Budget, deadline: Instant) -> Solution {
    let cells = Cells::new(dungeon);
    let mut solver = Solver { cells: &cells, budget, effort: Effort::until(deadline), best: None, bound: 1 };
    let mut short_of_keys = None;
    match survey::survey(&cells, &mut solver.effort) {
        Ok(Survey::Impossible(why)) => return Solution::Impossible(why),
        Ok(Survey::ShortOfKeys(why)) => short_of_keys = Some(why),
        Ok(Survey::Path(path)) => solver.offer_path(path),
        Err(Exhausted) => {}
    }
    if !solver.effort.is_late()
        && let Some(path) = right_down::uncapped_path(dungeon, deadline)
    {
        solver.offer_path(path);
    }
    let is_lost = matches!(solver.close_in(), Ok(false));
    match (solver.best, short_of_keys) {
        (Some((health, path)), _) => Solution::Found { health, bound: solver.bound, path },
        (None, Some(why)) if is_lost && !matches!(dungeon.max_health, MaxHealth::Fixed(_)) => Solution::Impossible(why),
        (None, _) => Solution::Unknown { bound: solver.bound },
    }
}

struct Solver<'a> {
    cells: &'a Cells<'a>,
    budget: &'a Budget<'a>,
    effort: Effort,
    /// The least health known to win, and its path.
    best: Option<(i64, Vec<usize>)>,
    bound: i64,
}

impl Solver<'_> {
    /// Searches until the bound meets the best path, and gives whether there is one.
    fn close_in(&mut self) -> Result<bool, Exhausted> {
        let graph = Graph::new(self.cells, MOST_NODES, &mut self.effort)?;
        let mut search = Search::default();
        let mut allowance = FIRST_ALLOWANCE;
        while self.bound < self.ceiling(&graph) {
            self.round(&graph, &mut search, allowance)?;
            allowance = allowance.saturating_mul(4);
        }
        Ok(self.best.is_some())
    }

    /// The least health that there is no need to ask about.
    fn ceiling(&self, graph: &Graph) -> i64 {
        match (&self.best, self.cells.dungeon.max_health) {
            (Some((health, _)), _) => *health,
            (None, MaxHealth::Fixed(cap)) => cap + 1,
            // Who loses with more health than all the damage there is loses with any.
            (None, _) => graph.nodes.iter().map(|node| node.deed.damage()).sum::<i64>() + 2,
        }
    }

    fn round(&mut self, graph: &Graph, search: &mut Search, allowance: u64) -> Result<(), Exhausted> {
        let mut open_from = i64::MAX;
        while let top = open_from.min(self.ceiling(graph))
            && self.bound < top
        {
            let health = self.bound + (top - self.bound) / 2;
            if !self.ask(graph, search, health, allowance)? {
                open_from = health;
            }
        }
        while self.bound < self.ceiling(graph) && self.ask(graph, search, self.ceiling(graph) - 1, allowance)? {}
        Ok(())
    }

    /// Asks whether `health` wins, and gives whether that was settled.
    fn ask(&mut self, graph: &Graph, search: &mut Search, health: i64, allowance: u64) -> Result<bool, Exhausted> {
        let game = match self.cells.dungeon.max_health {
            MaxHealth::Unlimited => Game { graph, cap: i64::MAX, spills: false },
            MaxHealth::Start => Game { graph, cap: health, spills: true },
            MaxHealth::Fixed(cap) => Game { graph, cap, spills: true },
        };
        match self.effort.within(allowance, |effort| search.run(game, game.start(health), effort)) {
            Ok(Some(order)) if graph.is_whole => self.offer_order(graph, order)?,
            Ok(None) => {
                self.bound = health + 1;
                self.report();
            }
            Ok(Some(_)) | Err(Exhausted) => return self.effort.spend(0).map(|()| false),
        }
        Ok(true)
    }

    fn offer_order(&mut self, graph: &Graph, order: Vec<NodeId>) -> Result<(), Exhausted> {
        if let Some(order) = trim::trim(graph, order, self.cells.dungeon.max_health, &mut self.effort)? {
            let path = walk::walk(self.cells, graph, &order, &mut self.effort)?;
            self.offer_path(path);
        }
        Ok(())
    }

    /// Keeps a legal path if it needs less health than the best, or as much and is shorter.
    fn offer_path(&mut self, path: Vec<usize>) {
        let Some(health) = need::for_path(self.cells.dungeon, &path) else { return };
        if self.best.as_ref().is_none_or(|best| (health, path.len()) < (best.0, best.1.len())) {
            self.best = Some((health, path));
            self.report();
        }
    }

    fn report(&self) {
        self.budget.report(Standing { best: self.best.as_ref().map(|best| best.0), bound: self.bound });
    }
}

//! A search that tries every schedule by the rules themselves, but for those that another is sure to match.
//!
//! Positions are taken in order of time. In general each either buys a unit or waits one minute. Where
//! [`sooner_is_never_worse`], it only chooses the next unit, and buys that as early as it can.
//!
//! Formulas read units and never stocks. So where nothing is consumed, a position with the same units as another, and
//! no less in stock or earned, can do all that the other does. With the same units they have the same incomes, so the
//! difference between them stays as it is, and the better one may even be at an earlier minute.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bound::ranges_within;
use super::order::{Play, Scoring, buy_soonest};
use crate::formula::Interval;
use crate::grid::level::{Component, Grid, Purchase};
use crate::grid::rules::{Failure, GridState, Illegal};
use crate::support::budget::Deadline;
use crate::support::pruning::fired;

/// The memory for the positions to come, the fronts and the history.
const BYTES: usize = 120 << 20;
/// Making a position takes about as long as this many purchases of a sketch, and one more for each component.
const POSITION_WORK: usize = 30;
/// A position is compared with this many of the latest others with its units.
const NEIGHBOURS: usize = 64;

/// Whether any play does no worse if it keeps the order of its purchases, and makes each as early as it can.
///
/// Each unit then arrives no later. That can only hurt if a unit consumes, if a product falls as units are added, if a
/// cost depends on which units are active, or if a cap cuts off a grant for which there would later be room.
pub fn sooner_is_never_worse(grid: &Grid, horizon: u32) -> bool {
    let active = ranges_within(grid, horizon);
    let is_harmless = |component: &Component| {
        let mut products = component.product_formulas.iter();
        let mut grants = component.grants.iter().zip(&grid.resources);
        products.all(|(_, formula)| !formula.interval(&active, Interval::exactly(0.0)).may_fall)
            && component.cost_formulas.iter().all(|(_, formula)| formula.components().next().is_none())
            && grants.all(|(&amount, resource)| amount == 0 || resource.cap.is_none())
    };
    !grid.has_consumers() && grid.components.iter().all(is_harmless)
}

/// How far the search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Unfinished,
    Finished,
    OutOfMemory,
}

/// A purchase, and the place in the history of the one before it.
#[derive(Clone, Copy)]
struct Link {
    purchase: Purchase,
    before: Option<usize>,
}

struct Position {
    state: GridState,
    /// The place in the history of its last purchase.
    last: Option<usize>,
}

pub struct Exhaustive<'a> {
    grid: &'a Grid,
    horizon: u32,
    scoring: Scoring,
    /// Whether a position only chooses its next unit, and buys it as early as it can.
    jumps: bool,
    has_consumers: bool,
    /// The positions to come, by their minute and the activations that they have made in it.
    queue: BTreeMap<(u32, u32), Vec<Position>>,
    /// The rest of the positions that are being expanded, the richest last.
    layer: Vec<Position>,
    /// For each set of units, the [`Self::wealth`] of each position that has been expanded.
    fronts: FxHashMap<Vec<i64>, Vec<i128>>,
    history: Vec<Link>,
    queued: usize,
    front_bytes: usize,
    best_score: i128,
    best_last: Option<usize>,
    best_minute: u32,
    work: usize,
}

impl<'a> Exhaustive<'a> {
    pub fn new(grid: &'a Grid, horizon: u32, scoring: Scoring) -> Result<Self, Failure> {
        let mut search = Self {
            grid,
            horizon,
            scoring,
            jumps: sooner_is_never_worse(grid, horizon),
            has_consumers: grid.has_consumers(),
            queue: BTreeMap::new(),
            layer: Vec::new(),
            fronts: FxHashMap::default(),
            history: Vec::new(),
            queued: 0,
            front_bytes: 0,
            best_score: -1,
            best_last: None,
            best_minute: horizon,
            work: 0,
        };
        let mut state = GridState::new(grid);
        state.produce(grid)?;
        search.enqueue(Position { state, last: None });
        Ok(search)
    }

    /// Goes on until it has done `work` in all.
    pub fn run(&mut self, work: usize, deadline: Deadline) -> Result<Progress, Failure> {
        while self.work < work && !deadline.has_passed() {
            if self.bytes() > BYTES {
                return Ok(Progress::OutOfMemory);
            }
            let Some(position) = self.next_position() else { return Ok(Progress::Finished) };
            if self.joins_front(&position.state) {
                self.note_score(&position)?;
                self.expand(position)?;
            }
        }
        Ok(Progress::Unfinished)
    }

    /// The best play so far.
    pub fn best(&self) -> Play {
        let links = std::iter::successors(self.best_last, |&place| self.history[place].before);
        let mut purchases: Vec<Purchase> = links.map(|place| self.history[place].purchase).collect();
        purchases.reverse();
        Play { purchases, score: self.best_score, minute: self.best_minute }
    }

    fn bytes(&self) -> usize {
        let position =
            2 * size_of::<Position>() + 320 + 16 * self.grid.components.len() + 32 * self.grid.resources.len();
        self.queued * position + self.front_bytes + self.history.capacity() * size_of::<Link>()
    }

    fn enqueue(&mut self, position: Position) {
        self.queued += 1;
        self.queue.entry((position.state.minute, position.state.activations)).or_default().push(position);
    }

    fn next_position(&mut self) -> Option<Position> {
        if self.layer.is_empty() {
            (_, self.layer) = self.queue.pop_first()?;
            self.layer.sort_by(|a, b| (a.state.earned, &a.state.stocks).cmp(&(b.state.earned, &b.state.stocks)));
            if !self.jumps {
                // A position that waits must not be taken for a worse copy of itself.
                self.fronts.clear();
                self.front_bytes = 0;
            }
        }
        self.queued -= 1;
        self.layer.pop()
    }

    /// What a position has earned and has in stock. Where positions of different minutes are compared, these are traced
    /// back to minute 0 at its present income.
    fn wealth(&self, state: &GridState) -> Vec<i128> {
        let minutes = if self.jumps { i128::from(state.minute) } else { 0 };
        // A higher income than the limit fills any cap at once, just as the limit does.
        let accrued = |resource: usize| state.income[resource].min(self.grid.resources[resource].limit()) * minutes;
        let earned = if self.grid.earned { state.earned - accrued(self.grid.maximize) } else { 0 };
        let stocks = state.stocks.iter().enumerate().map(|(resource, stock)| stock - accrued(resource));
        std::iter::once(earned).chain(stocks).collect()
    }

    /// Adds a position to its front, unless one that is there does as well. Returns whether it did.
    fn joins_front(&mut self, state: &GridState) -> bool {
        let mut key = state.active.clone();
        key.push(state.activations.into());
        for (&(arrival, component), &units) in &state.waiting {
            key.extend([arrival.into(), component as i64, units]);
        }
        if self.has_consumers {
            // A larger stock may set off a unit that starves a more useful one, so only equal stocks are compared.
            key.extend(state.stocks.iter().flat_map(|&stock| [(stock >> 64) as i64, stock as i64]));
        }
        let wealth = self.wealth(state);
        let key_bytes = 160 + key.capacity() * size_of::<i64>();
        let front = self.fronts.entry(key).or_default();
        let is_as_good = |other: &[i128]| other.iter().zip(&wealth).all(|(theirs, ours)| theirs >= ours);
        if front.rchunks_exact(wealth.len()).take(NEIGHBOURS).any(is_as_good) {
            fired(if self.jumps { "orders: an earlier position is as good" } else { "orders: a position is as good" });
            return false;
        }
        self.front_bytes += 2 * size_of_val(&wealth[..]) + if front.is_empty() { key_bytes } else { 0 };
        front.extend(wealth);
        true
    }

    /// Keeps a position as the best if it ends with more than any before, without a further purchase.
    fn note_score(&mut self, position: &Position) -> Result<(), Failure> {
        let mut minute = position.state.minute;
        let mut score = position.state.score(self.grid);
        if self.jumps {
            let mut end = position.state.clone();
            end.wait_until(self.grid, self.horizon)?;
            minute = self.horizon;
            score = end.score(self.grid);
        }
        if score > self.best_score && (self.scoring == Scoring::Peak || minute == self.horizon) {
            self.best_score = score;
            self.best_last = position.last;
            self.best_minute = minute;
        }
        Ok(())
    }

    /// Queues every position that can follow one.
    fn expand(&mut self, mut position: Position) -> Result<(), Failure> {
        let grid = self.grid;
        if position.state.minute == self.horizon {
            return Ok(());
        }
        for component in 0..grid.components.len() {
            let Some(mut state) = self.after_buying(&position.state, component)? else { continue };
            self.history.push(Link { purchase: Purchase { minute: state.minute, component }, before: position.last });
            if state.activations == grid.activations_per_minute {
                state.produce(grid)?;
            }
            self.enqueue(Position { state, last: Some(self.history.len() - 1) });
        }
        self.work += POSITION_WORK + grid.components.len();
        if !self.jumps {
            position.state.produce(grid)?;
            self.enqueue(position);
        }
        Ok(())
    }

    /// The game after buying a unit of a component, unless that is impossible or sure to be of no use.
    fn after_buying(&mut self, state: &GridState, component: usize) -> Result<Option<GridState>, Failure> {
        let grid = self.grid;
        match state.check(grid, component) {
            Err(Illegal::Unpriced(failure)) => return Err(failure),
            Err(Illegal::AtMax | Illegal::TooDear) => return Ok(None),
            Err(_) if !self.jumps => return Ok(None),
            Ok(_) | Err(_) => {}
        }
        self.work += POSITION_WORK + grid.components.len();
        let mut next = state.clone();
        let is_bought = if self.has_consumers {
            // Even a unit that comes too late to run can help, by spending what a harmful unit would consume.
            next.activate(grid, component).is_ok()
        } else {
            buy_soonest(grid, &mut next, component, self.horizon)?
        };
        if is_bought && next.minute > state.minute {
            fired("orders: a unit is bought as early as it can be");
        }
        Ok(is_bought.then_some(next))
    }
}

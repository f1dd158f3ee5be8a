//! A pass that jumps from purchase to purchase, for levels in which no unit consumes anything.
//!
//! There every unit always runs, and more of a stock or of a unit never hurts. So take any play, keep the order of its
//! purchases, and make each as early as the rules allow. Each unit then arrives no later, and what is spent sooner
//! cannot be cut off by a cap, so every later purchase can still be paid for and the result is no lower. A position
//! therefore only chooses *which* unit comes next, and the length of the waits costs nothing.
//!
//! The exception is a unit that grants a resource with a cap. If it arrives sooner, the cap may cut off a grant for
//! which there would later be room. So leave each such purchase in its round, and move only the others: the argument
//! still holds. For such a unit, a position therefore also chooses *when* to buy it.
//!
//! Positions are taken in order of time. Like a pass through all the [`minutes`](super::minutes), this drops those that
//! a bound or another position rules out, and keeps at most `width` of the rest at each point of the game.

mod assignment;
mod bounds;
mod clock;
mod economy;
mod front;
mod greedy;
mod no_competition;
mod offers;
mod payback;
#[cfg(test)]
mod tests;

pub use assignment::Assignment;
pub use bounds::QuickBounds;
use economy::Economy;
use front::Fronts;
pub use greedy::{GreedyRule, greedy};
use no_competition::NoCompetition;
pub use offers::Offers;
pub use payback::Payback;

use super::rules::Overflow;
use super::simulation::BuildPlan;
use crate::support::budget::Deadline;
use crate::support::limits;
use crate::support::pruning::fired;

/// The memory for the positions to come, the fronts and the history.
const BYTES: usize = 600 << 20;
/// The same for a game that is past the usual limit on the horizon, which more memory would seldom prove.
const LONG_GAME_BYTES: usize = 100 << 20;
/// Making a position takes about as long as this many steps of a bound or a front.
const STEPS_PER_POSITION: usize = 16;
/// The work, in positions, between checks of the time and the memory.
const WORK_BETWEEN_CHECKS: usize = 256;

/// The terms of a pass.
pub struct PurchasePass<'a> {
    pub offers: &'a Offers<'a>,
    pub wanted: i64,
    /// Whether to stop at the first play that makes `wanted`.
    pub stops_at_first: bool,
    pub width: usize,
    /// Whether to use the bound of an [`Assignment`].
    pub assigns: bool,
    /// The most work, in positions made.
    pub allowance: usize,
    pub deadline: Deadline<'a>,
}

/// What a pass found.
pub struct PurchaseResult {
    /// The best plan that makes at least `wanted`, if the pass came upon one.
    pub plan: Option<BuildPlan>,
    /// No play makes more.
    pub bound: i64,
    /// About how long it took, in positions made.
    pub work: usize,
    /// Whether it came to the end within its time, work and memory.
    pub is_finished: bool,
}

/// A purchase, and the number in the history of the one before it.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    round: u32,
    component: u8,
}

/// The start has no purchase behind it.
const ROOT: Link = Link { parent: u32::MAX, round: 0, component: 0 };

/// A position in a layer.
#[derive(Clone, Copy)]
struct Node {
    /// No play from here makes more.
    bound: i64,
    link: Link,
    /// Where its row starts and ends among the layer's.
    row: (u32, u32),
}

/// The positions at one point of the game.
#[derive(Default)]
struct Layer {
    slots: usize,
    nodes: Vec<Node>,
    rows: Vec<i64>,
}

impl Layer {
    fn row(&self, node: &Node) -> &[i64] {
        &self.rows[node.row.0 as usize..node.row.1 as usize]
    }

    #[inline]
    fn push(&mut self, at: &Economy, link: Link, bound: i64) {
        let start = self.rows.len() as u32;
        self.rows.extend_from_slice(&at.row);
        self.nodes.push(Node { bound, link, row: (start, self.rows.len() as u32) });
        self.slots = at.slots;
    }

    fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.rows.capacity() * size_of::<i64>()
    }
}

/// How far a pass has come.
struct Progress<'a> {
    pass: &'a PurchasePass<'a>,
    bounds: &'a QuickBounds<'a>,
    /// Slower bounds for the positions that survive the others, in levels where they help.
    assignment: Option<Assignment>,
    no_competition: Option<NoCompetition>,
    /// Two layers for each round: one for its start, and one for the next point within it.
    layers: Vec<Layer>,
    layer_bytes: usize,
    fronts: Fronts,
    /// The last purchase of each position that has been expanded.
    history: Vec<Link>,
    /// The least final stock that is still of interest. It rises with each better play.
    wanted: i64,
    /// The last purchase of the best play so far.
    best: Option<Link>,
    /// The highest bound of any position that was dropped for want of width.
    dropped_bound: i64,
    /// The number of positions made.
    made: usize,
    /// The number of positions compared in fronts.
    compared: usize,
    /// The work at which the time and the memory are next checked.
    next_check: usize,
}

impl PurchasePass<'_> {
    pub fn run(&self, bounds: &QuickBounds) -> Result<PurchaseResult, Overflow> {
        let mut progress = Progress {
            pass: self,
            bounds,
            assignment: self.assigns.then(|| Assignment::new(self.offers)),
            no_competition: NoCompetition::is_worthwhile(self.offers).then(NoCompetition::default),
            layers: (0..2 * self.offers.model.rounds).map(|_| Layer::default()).collect(),
            layer_bytes: 0,
            fronts: Fronts::default(),
            history: Vec::new(),
            wanted: self.wanted,
            best: None,
            dropped_bound: 0,
            made: 0,
            compared: 0,
            next_check: 0,
        };
        let is_finished = progress.search()?;
        // Every play that makes `wanted` goes through a position that is still to come, or that was dropped on the way.
        let open = progress.layers.iter().flat_map(|layer| &layer.nodes).map(|node| node.bound);
        let bound = open.fold(progress.dropped_bound.max(progress.wanted - 1), i64::max);
        Ok(PurchaseResult { plan: progress.plan(), bound, work: progress.work(), is_finished })
    }
}

impl Progress<'_> {
    /// Expands the layers in order of time. Returns whether it came to the end.
    fn search(&mut self) -> Result<bool, Overflow> {
        let mut at = Economy::new(self.pass.offers.model)?;
        self.consider(&at, ROOT, i64::MAX)?;
        for index in 0..self.layers.len() {
            // A purchase that leaves activations in its round can fill the same layer again.
            while !self.layers[index].nodes.is_empty() {
                let layer = std::mem::take(&mut self.layers[index]);
                if !self.expand(&layer, index / 2, &mut at)? {
                    // Its positions are still open, so their bounds count.
                    self.layers.push(layer);
                    return Ok(false);
                }
                self.layer_bytes -= layer.bytes();
            }
        }
        Ok(true)
    }

    /// Notes what a position makes by waiting, and keeps it if it could make more.
    #[inline]
    fn consider(&mut self, at: &Economy, link: Link, parent_bound: i64) -> Result<(), Overflow> {
        let model = self.pass.offers.model;
        // After any other purchase, waiting makes no more than it did before.
        if link.parent == ROOT.parent || self.pass.offers.adds_goal[usize::from(link.component)] {
            let result = at.idle_result(model)?;
            if result >= self.wanted {
                self.best = Some(link);
                self.wanted = model.better_than(result);
            }
        }
        if at.round >= model.rounds {
            return Ok(());
        }
        let bound = parent_bound.min(self.bounds.of(at));
        if bound < self.wanted {
            fired("purchases: the bound is too low");
            return Ok(());
        }
        let layer = &mut self.layers[2 * at.round + usize::from(at.slots < model.activations)];
        let bytes_before = layer.bytes();
        layer.push(at, link, bound);
        self.layer_bytes += layer.bytes() - bytes_before;
        Ok(())
    }

    /// Makes each next purchase from the positions of a layer that are worth it. Returns whether the pass may go on.
    /// `at` is room to work in.
    fn expand(&mut self, layer: &Layer, round: usize, at: &mut Economy) -> Result<bool, Overflow> {
        let offers = self.pass.offers;
        let mut next = at.clone();
        let mut nodes = self.undominated(layer, round, at)?;
        if !self.prune_by_slow_bounds(&mut nodes, layer, round, at) {
            return Ok(false);
        }
        self.narrow(&mut nodes);
        for node in nodes {
            if !self.may_go_on() {
                return Ok(false);
            }
            let parent = self.history.len() as u32;
            self.history.push(node.link);
            at.load(round, layer.slots, layer.row(&node));
            for &component in &offers.for_sale {
                if offers.is_pointless(at, component) {
                    continue;
                }
                next.load(round, layer.slots, &at.row);
                self.made += at.work();
                let Some(bought_in) = next.buy(offers.model, component)? else { continue };
                let link = Link { parent, round: bought_in as u32, component: component as u8 };
                self.consider(&next, link, node.bound)?;
                if offers.grant_may_spill[component] {
                    self.buy_later(at, link, node.bound)?;
                }
            }
        }
        Ok(true)
    }

    /// Tries a purchase in the rounds after its `earliest`. A narrow pass tries only the first few of them.
    fn buy_later(&mut self, at: &Economy, earliest: Link, parent_bound: i64) -> Result<(), Overflow> {
        let model = self.pass.offers.model;
        let component = usize::from(earliest.component);
        let delay = model.recipes[component].delay;
        let first_round = earliest.round as usize + 1;
        let mut waited = at.clone();
        for round in first_round..model.rounds - delay {
            waited.wait_until(model, round)?;
            // Only a cap that rises, or another purchase before the unit arrives, can make room for the grant. Here
            // neither can happen, so buying a round sooner is as good, and the same holds for every later round.
            if delay == 0 && model.activations == 1 && waited.waiting().next().is_none() {
                fired("purchases: waiting makes no room");
                break;
            }
            // This bounds the purchases in all later rounds too.
            let bound = parent_bound.min(self.bounds.of(&waited));
            if bound < self.wanted {
                break;
            }
            if round - first_round >= self.pass.width.isqrt() {
                self.dropped_bound = self.dropped_bound.max(bound);
                break;
            }
            let mut next = waited.clone();
            self.made += waited.work();
            if let Some(round) = next.buy(model, component)? {
                self.consider(&next, Link { round: round as u32, ..earliest }, bound)?;
            }
        }
        Ok(())
    }

    /// The nodes of a layer whose bound is still high enough, and that no other position dominates.
    fn undominated(&mut self, layer: &Layer, round: usize, at: &mut Economy) -> Result<Vec<Node>, Overflow> {
        let offers = self.pass.offers;
        let alive: Vec<&Node> = layer.nodes.iter().filter(|node| node.bound >= self.wanted).collect();
        for node in &alive {
            at.load(round, layer.slots, layer.row(node));
            self.fronts.enter(offers, at)?;
        }
        let (kept, compared) = self.fronts.merge(offers.model.resources(), round);
        self.compared += compared;
        if kept.len() < alive.len() {
            fired("purchases: another position is as good");
        }
        Ok(kept.into_iter().map(|place| *alive[place]).collect())
    }

    /// Drops the nodes that the slower bounds rule out. Returns whether the pass may go on.
    fn prune_by_slow_bounds(&mut self, nodes: &mut Vec<Node>, layer: &Layer, round: usize, at: &mut Economy) -> bool {
        if self.assignment.is_none() && self.no_competition.is_none() {
            return true;
        }
        for node in nodes.iter_mut() {
            if !self.may_go_on() {
                return false;
            }
            at.load(round, layer.slots, layer.row(node));
            if let Some(assignment) = &mut self.assignment {
                let gain = assignment.most_gain(self.pass.offers.model, at);
                node.bound = node.bound.min(self.bounds.without_purchases(at).saturating_add(gain));
                if node.bound < self.wanted {
                    fired("purchases: the bound by assignment is too low");
                    continue;
                }
            }
            if let Some(no_competition) = &mut self.no_competition {
                node.bound = node.bound.min(no_competition.bound(self.pass.offers, at));
            }
            if node.bound < self.wanted {
                fired("purchases: the bound without competition is too low");
            }
        }
        nodes.retain(|node| node.bound >= self.wanted);
        true
    }

    /// Keeps the nodes with the highest bounds, as many as the pass is wide.
    fn narrow(&mut self, nodes: &mut Vec<Node>) {
        let width = self.pass.width;
        if nodes.len() > width {
            let (_, first_dropped, _) = nodes.select_nth_unstable_by_key(width, |node| (-node.bound, node.row));
            self.dropped_bound = self.dropped_bound.max(first_dropped.bound);
            nodes.truncate(width);
        }
    }

    fn work(&self) -> usize {
        let mut steps = self.compared + self.no_competition.as_ref().map_or(0, |bound| bound.steps);
        steps += self.assignment.as_ref().map_or(0, |bound| bound.steps);
        self.made + steps / STEPS_PER_POSITION
    }

    fn may_go_on(&mut self) -> bool {
        let work = self.work();
        if work >= self.next_check {
            self.next_check = work + WORK_BETWEEN_CHECKS;
            let bytes = self.layer_bytes + self.fronts.bytes + self.history.capacity() * size_of::<Link>();
            let is_long = self.pass.offers.model.minute(0) > limits::HORIZON;
            let room = if is_long { LONG_GAME_BYTES } else { BYTES };
            if work >= self.pass.allowance || bytes > room || self.pass.deadline.has_passed() {
                return false;
            }
        }
        !(self.pass.stops_at_first && self.best.is_some())
    }

    /// The plan of the best play so far.
    fn plan(&self) -> Option<BuildPlan> {
        let mut link = self.best?;
        let mut plan = BuildPlan::new(self.pass.offers.model);
        while let Some(&before) = self.history.get(link.parent as usize) {
            plan.round_mut(link.round as usize)[usize::from(link.component)] += 1;
            link = before;
        }
        Some(plan)
    }
}

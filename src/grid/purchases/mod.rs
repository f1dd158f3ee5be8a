//! A pass that jumps from purchase to purchase, for levels in which no unit consumes anything.
//!
//! There every unit always runs, and more of a stock or of a unit never hurts. So take any play, keep the order of its
//! purchases, and make each as early as the rules allow. Each unit then arrives no later, and what is spent sooner
//! cannot be cut off by a cap, so every later purchase can still be paid for and the result is no lower. A position
//! therefore only chooses *which* unit comes next, and the length of the waits costs nothing.
//!
//! The exception is a unit that grants a resource with a cap. If it arrives sooner, the cap may cut off a grant for
//! which there would later be room. The argument above leaves such a purchase in its round, so a position also chooses
//! *when* to make it.
//!
//! Positions are taken in order of time. Like a pass of [`search`](super::search), this drops those that a bound or
//! another position rules out, and keeps at most `width` of the rest at each point of the game.

mod bounds;
mod clock;
mod front;
mod greedy;
mod payback;
mod position;
mod purses;
mod shop;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub use bounds::Bounds;
use front::Fronts;
pub use greedy::{Rule, greedy};
pub use payback::Payback;
use position::Position;
use purses::Purses;
pub use shop::Shop;

use super::game::Plan;
use super::rules::Overflow;
use crate::pruning::fired;

/// The memory for the positions to come, the fronts and the history.
const BYTES: usize = 600 << 20;
/// Making a position takes about as long as so many steps of a bound or a front.
const STEPS_PER_POSITION: usize = 16;
/// The clock is read once in so much work.
const GLANCE: usize = 256;

/// The terms of a pass.
pub struct Pass<'a> {
    pub shop: &'a Shop<'a>,
    pub wanted: i64,
    /// Whether to stop at the first play that makes `wanted`.
    pub is_enough: bool,
    pub width: usize,
    /// The most work, in positions made.
    pub allowance: usize,
    pub deadline: Instant,
}

/// What a pass found.
pub struct Outcome {
    /// The best plan that makes at least `wanted`, if the pass came upon one.
    pub plan: Option<Plan>,
    /// No play makes more.
    pub bound: i64,
    pub work: usize,
    /// Whether it came to the end within its time, work and memory.
    pub is_finished: bool,
}

/// A purchase, and the number in the history of the one before it.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    round: u16,
    component: u8,
}

/// The start has no purchase behind it.
const ROOT: Link = Link { parent: u32::MAX, round: 0, component: 0 };

#[derive(Clone, Copy)]
struct Node {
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

    fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.rows.capacity() * size_of::<i64>()
    }
}

/// How far a pass has come.
struct Progress<'a> {
    pass: &'a Pass<'a>,
    bounds: &'a Bounds<'a>,
    purses: Option<Purses>,
    /// Two for each round: its start, and the next point within it.
    layers: Vec<Layer>,
    layer_bytes: usize,
    fronts: Fronts,
    history: Vec<Link>,
    wanted: i64,
    best: Option<Link>,
    /// The highest bound of any position that was dropped for want of width.
    lost: i64,
    /// Positions made, and positions compared in fronts.
    made: usize,
    compared: usize,
    next_glance: usize,
}

impl Pass<'_> {
    pub fn run(&self, bounds: &Bounds) -> Result<Outcome, Overflow> {
        let model = self.shop.model;
        let mut progress = Progress {
            pass: self,
            bounds,
            purses: Purses::are_worthwhile(self.shop).then(Purses::default),
            layers: (0..2 * model.rounds).map(|_| Layer::default()).collect(),
            layer_bytes: 0,
            fronts: Fronts::default(),
            history: Vec::new(),
            wanted: self.wanted,
            best: None,
            lost: 0,
            made: 0,
            compared: 0,
            next_glance: 0,
        };
        let mut at = Position::new(model)?;
        progress.consider(&at, ROOT, i64::MAX)?;
        let (mut index, mut is_finished) = (0, true);
        while index < progress.layers.len() && is_finished {
            let layer = std::mem::take(&mut progress.layers[index]);
            if layer.nodes.is_empty() {
                index += 1;
                continue;
            }
            is_finished = progress.expand(&layer, index / 2, &mut at)?;
            progress.layer_bytes -= layer.bytes();
            if !is_finished {
                progress.layers.push(layer);
            }
        }
        // Every play that makes `wanted` goes through a position that is still to come, or that was lost on the way.
        let open = progress.layers.iter().flat_map(|layer| &layer.nodes).map(|node| node.bound);
        let bound = open.fold(progress.lost.max(progress.wanted - 1), i64::max);
        Ok(Outcome { plan: progress.plan(), bound, work: progress.work(), is_finished })
    }
}

impl Progress<'_> {
    /// Notes what a position makes by waiting, and keeps it if it could make more.
    #[inline]
    fn consider(&mut self, at: &Position, link: Link, bound: i64) -> Result<(), Overflow> {
        let model = self.pass.shop.model;
        let may_be_news = link.parent == ROOT.parent || self.pass.shop.adds_goal[usize::from(link.component)];
        let result = if may_be_news { at.idle_result(model)? } else { i64::MIN };
        if result >= self.wanted {
            (self.best, self.wanted) = (Some(link), model.better_than(result));
        }
        let bound = if at.round < model.rounds { bound.min(self.bounds.of(at)) } else { return Ok(()) };
        if bound >= self.wanted {
            let layer = &mut self.layers[2 * at.round + usize::from(at.slots < model.activations)];
            let (start, before) = (layer.rows.len() as u32, layer.bytes());
            layer.rows.extend_from_slice(&at.row);
            layer.nodes.push(Node { bound, link, row: (start, layer.rows.len() as u32) });
            layer.slots = at.slots;
            self.layer_bytes += layer.bytes() - before;
        } else {
            fired("purchases: the bound is too low");
        }
        Ok(())
    }

    /// Makes each next purchase from the positions of a layer that are worth it. Returns whether the pass may go on.
    fn expand(&mut self, layer: &Layer, round: usize, at: &mut Position) -> Result<bool, Overflow> {
        let (shop, mut next) = (self.pass.shop, at.clone());
        let Some(survivors) = self.survivors(layer, round, at)? else { return Ok(false) };
        for node in survivors {
            if !self.may_go_on() {
                return Ok(false);
            }
            let parent = self.history.len() as u32;
            self.history.push(node.link);
            at.load(round, layer.slots, layer.row(&node));
            for &ware in shop.wares.iter().filter(|&&ware| !shop.is_pointless(at, ware)) {
                next.load(round, layer.slots, &at.row);
                self.made += at.work();
                let Some(round) = next.buy(shop.model, ware)? else { continue };
                let link = Link { parent, round: round as u16, component: ware as u8 };
                self.consider(&next, link, node.bound)?;
                if shop.grant_may_spill[ware] {
                    self.buy_later(at, link, node.bound)?;
                }
            }
        }
        Ok(true)
    }

    /// Tries a purchase in the rounds after its `earliest`. A narrow pass tries only the first few of them.
    fn buy_later(&mut self, at: &Position, earliest: Link, bound: i64) -> Result<(), Overflow> {
        let model = self.pass.shop.model;
        let ware = usize::from(earliest.component);
        let delay = model.recipes[ware].delay;
        let first_round = usize::from(earliest.round) + 1;
        let mut waited = at.clone();
        for round in first_round..model.rounds - delay {
            waited.wait_until(model, round)?;
            // Only a cap that rises, or a purchase while the unit is on its way, can make room for the grant.
            if delay == 0 && model.activations == 1 && waited.waiting().next().is_none() {
                fired("purchases: waiting makes no room");
                break;
            }
            let bound = bound.min(self.bounds.of(&waited));
            if bound < self.wanted {
                break;
            }
            if round - first_round >= self.pass.width.isqrt() {
                self.lost = self.lost.max(bound);
                break;
            }
            let mut next = waited.clone();
            self.made += waited.work();
            if let Some(round) = next.buy(model, ware)? {
                self.consider(&next, Link { round: round as u16, ..earliest }, bound)?;
            }
        }
        Ok(())
    }

    /// The best `width` nodes of those that no bound and no other position rules out, unless the pass must stop.
    fn survivors(&mut self, layer: &Layer, round: usize, at: &mut Position) -> Result<Option<Vec<Node>>, Overflow> {
        let Pass { shop, width, .. } = *self.pass;
        let alive: Vec<&Node> = layer.nodes.iter().filter(|node| node.bound >= self.wanted).collect();
        for node in &alive {
            at.load(round, layer.slots, layer.row(node));
            self.fronts.enter(shop, at)?;
        }
        let (kept, compared) = self.fronts.sift(shop.model.resources(), round);
        self.compared += compared;
        if kept.len() < alive.len() {
            fired("purchases: another position is as good");
        }
        let mut nodes: Vec<Node> = kept.into_iter().map(|place| *alive[place]).collect();
        if self.purses.is_some() {
            for node in &mut nodes {
                if !self.may_go_on() {
                    return Ok(None);
                }
                at.load(round, layer.slots, layer.row(node));
                node.bound = node.bound.min(self.purses.as_mut().map_or(i64::MAX, |purses| purses.bound(shop, at)));
                if node.bound < self.wanted {
                    fired("purchases: the purses' bound is too low");
                }
            }
            nodes.retain(|node| node.bound >= self.wanted);
        }
        if nodes.len() > width {
            let (_, first_lost, _) = nodes.select_nth_unstable_by_key(width, |node| (-node.bound, node.row));
            self.lost = self.lost.max(first_lost.bound);
            nodes.truncate(width);
        }
        Ok(Some(nodes))
    }

    fn work(&self) -> usize {
        self.made + (self.compared + self.purses.as_ref().map_or(0, |purses| purses.steps)) / STEPS_PER_POSITION
    }

    fn may_go_on(&mut self) -> bool {
        let (pass, work) = (self.pass, self.work());
        if work >= self.next_glance {
            self.next_glance = work + GLANCE;
            let bytes = self.layer_bytes + self.fronts.bytes + self.history.capacity() * size_of::<Link>();
            if work >= pass.allowance || bytes > BYTES || Instant::now() >= pass.deadline {
                return false;
            }
        }
        !(pass.is_enough && self.best.is_some())
    }

    fn plan(&self) -> Option<Plan> {
        let (mut link, mut plan) = (self.best?, Plan::new(self.pass.shop.model));
        while let Some(&before) = self.history.get(link.parent as usize) {
            plan.round_mut(link.round.into())[usize::from(link.component)] += 1;
            link = before;
        }
        Some(plan)
    }
}

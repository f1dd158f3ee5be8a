//! The search's bound: an optimistic hero, who has at least the health that any real one could, and may still not win.
//!
//! The optimist spreads out from the frontier and collects every potion within reach, but not for nothing. Each potion
//! is charged with damage that every way to it must cross, its *moat*, and that damage is struck off the fights. What
//! is left of a fight is its *toll*. This is dual ascent, as for Steiner trees. No damage is charged twice, so a real
//! hero who has entered only nodes that the optimist has passed has at most
//!
//! > the health of now + all the potions − their moats − the tolls on the cheapest way to the next node,
//!
//! and must survive that node's whole damage on it. So no real hero is the first to pass a node.
//!
//! Doors of a colour that the hero lacks stay shut until there is nothing else to do. Whoever gets further must then
//! have fetched a key of some shut colour, so the moat round all such keys is charged as well. The optimist then opens
//! every door of one colour with one key.
//!
//! An optimist who is stuck, and has passed gains, starts again with them from the outset. So a real hero who has
//! entered only what the last optimist passed is never the stronger. Where gains may hurt, every enemy is at its
//! weakest.
//!
//! A compound node gives the optimist its rewards, and costs neither health nor keys. An offer gives at once all that
//! it can still sell, for nothing. The moats grow against the one-way steps, and the optimist spreads along them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::FAR;
use super::health::{HealthRules, HeroState};
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{Colour, MapEvent, NodeId};
use crate::hero::foes::Strength;

/// Nodes that a moat may take in. Stopping early only weakens the bound.
const WIDEST_MOAT: usize = 64;

/// Whether the game is certainly lost. Healing past the cap must not be lost in it.
pub fn is_hopeless(rules: HealthRules, state: &HeroState, effort: &mut Effort) -> Result<bool, GaveUp> {
    let graph = rules.graph;
    let mut strength = state.position.strength;
    let mut gains_taken = Vec::new();
    loop {
        effort.spend(graph.nodes.len() / 4)?;
        let mut optimist = Optimist::new(rules, state, strength);
        if optimist.finds_an_exit(effort)? {
            return Ok(false);
        }
        let taken_before = gains_taken.len();
        for node in optimist.gains {
            effort.spend(gains_taken.len() / 8)?;
            for thing in graph.things_to_meet(&state.position, node) {
                if matches!(thing.event, MapEvent::Gain(_)) && !gains_taken.contains(&thing.number) {
                    gains_taken.push(thing.number);
                    for _ in 0..times_left(rules, state, node) {
                        strength = graph.events.strength_after(thing.event, strength);
                    }
                }
            }
        }
        if gains_taken.len() == taken_before || graph.events.gains_may_hurt() {
            return Ok(true);
        }
    }
}

/// How often a node can still give what it has.
#[inline]
fn times_left(rules: HealthRules, state: &HeroState, node: NodeId) -> u32 {
    rules.graph.offer(node).map_or(1, |offer| offer.left(&state.position.purchases))
}

/// What the optimist knows of one node.
#[derive(Clone, Copy)]
struct NodeCost {
    /// The damage that entering is sure to do.
    damage: i64,
    /// The part of that which no moat has been charged with.
    toll: i64,
    /// The tolls on the cheapest way here, without its own.
    distance: i64,
    /// While a moat grows, the tolls between here and its middle.
    depth: i64,
    is_passed: bool,
    /// Whether it is an enemy that cannot be beaten, or not under the cap.
    is_barred: bool,
}

impl NodeCost {
    #[inline]
    fn new(rules: HealthRules, state: &HeroState, id: NodeId, strength: Strength) -> Self {
        let node = &rules.graph.nodes[id];
        let events = rules.graph.events;
        let event = if node.has_shared_thing || state.position.has_left(id) {
            // It has acted, or may have done so elsewhere by the time the hero comes.
            MapEvent::Nothing
        } else if events.gains_may_hurt() {
            events.at_best(node.event)
        } else {
            events.at_strength(node.event, strength)
        };
        let mut damage = event.loss();
        let is_barred = matches!(event, MapEvent::Foe(_)) || damage >= rules.cap;
        if node.is_exit && rules.left > 1 {
            let healing: i64 = rules.graph.things(id).iter().map(|thing| thing.event.healing()).sum();
            damage += (rules.left - 1 - healing).max(0);
        }
        Self { damage, toll: damage, distance: FAR, depth: FAR, is_passed: false, is_barred }
    }
}

struct Optimist<'a> {
    rules: HealthRules<'a>,
    state: &'a HeroState,
    /// The health of now and the potions passed, less all moats.
    health: i64,
    costs: Vec<NodeCost>,
    /// The nodes to pass, or to pass on a shorter distance from, by the health that it takes.
    ahead: BinaryHeap<Reverse<(i64, NodeId)>>,
    /// For each colour, whether its doors open.
    is_open: Vec<bool>,
    /// The doors met of colours that are still shut.
    doors: Vec<(NodeId, Colour)>,
    /// The keys passed of colours that were shut.
    keys: Vec<(NodeId, Colour)>,
    /// The nodes with gains that were passed.
    gains: Vec<NodeId>,
    /// The nodes in the moat that is growing. It and `rim` are kept between moats to spare the allocations.
    moat: Vec<NodeId>,
    /// The nodes from which the moat grows on, by the depth of their far side.
    rim: BinaryHeap<Reverse<(i64, NodeId)>>,
}

impl<'a> Optimist<'a> {
    fn new(rules: HealthRules<'a>, state: &'a HeroState, strength: Strength) -> Self {
        let mut optimist = Self {
            rules,
            state,
            health: state.health,
            costs: (0..rules.graph.nodes.len()).map(|node| NodeCost::new(rules, state, node, strength)).collect(),
            ahead: BinaryHeap::new(),
            is_open: state.position.keys().iter().map(|&keys| keys > 0).collect(),
            doors: Vec::new(),
            keys: Vec::new(),
            gains: Vec::new(),
            moat: Vec::new(),
            rim: BinaryHeap::new(),
        };
        for node in state.position.frontier() {
            optimist.costs[node].distance = 0;
            optimist.queue(node);
        }
        optimist
    }

    fn finds_an_exit(&mut self, effort: &mut Effort) -> Result<bool, GaveUp> {
        loop {
            if self.spread(effort)? {
                return Ok(true);
            }
            if !self.fetch_a_key(effort)? {
                return Ok(false);
            }
        }
    }

    /// The health that passing a node takes. Once passed it is free for good, though health may shrink.
    fn price(&self, node: NodeId) -> i64 {
        let cost = &self.costs[node];
        cost.distance + if cost.is_passed { i64::MIN / 2 } else { cost.damage }
    }

    fn queue(&mut self, node: NodeId) {
        self.ahead.push(Reverse((self.price(node), node)));
    }

    /// Passes every node that can be passed, and gives true on passing an exit.
    fn spread(&mut self, effort: &mut Effort) -> Result<bool, GaveUp> {
        let graph = self.rules.graph;
        while let Some(&Reverse((price, node))) = self.ahead.peek()
            && price < self.health
        {
            self.ahead.pop();
            effort.spend(2)?;
            let is_outdated = price > self.price(node);
            if is_outdated || (!self.costs[node].is_passed && !self.pass(node, effort)?) {
                continue;
            }
            if graph.nodes[node].is_exit {
                return Ok(true);
            }
            let beyond = self.costs[node].distance + self.costs[node].toll;
            for next in graph.around(node) {
                if beyond < self.costs[next].distance && !self.state.position.reached[next] {
                    self.costs[next].distance = beyond;
                    self.queue(next);
                }
            }
        }
        Ok(false)
    }

    /// Enters a node that there is health enough for. Gives false if something else is in the way.
    fn pass(&mut self, node: NodeId, effort: &mut Effort) -> Result<bool, GaveUp> {
        let graph = self.rules.graph;
        if self.costs[node].is_barred {
            return Ok(false);
        }
        if graph.nodes[node].is_compound {
            for thing in graph.things_to_meet(&self.state.position, node) {
                self.collect(node, thing.event, effort)?;
            }
        } else {
            match graph.only_event(&self.state.position, node) {
                MapEvent::Door(colour, _) if !self.is_open[colour] => {
                    self.doors.push((node, colour));
                    return Ok(false);
                }
                event => self.collect(node, event, effort)?,
            }
        }
        self.costs[node].is_passed = true;
        Ok(true)
    }

    /// Takes the reward that an event gives, if any.
    #[inline]
    fn collect(&mut self, node: NodeId, event: MapEvent, effort: &mut Effort) -> Result<(), GaveUp> {
        match event {
            MapEvent::Gain(_) => self.gains.push(node),
            MapEvent::Key(colour, _) | MapEvent::MasterKey(colour) if !self.is_open[colour] => {
                self.keys.push((node, colour));
            }
            MapEvent::Potion(healing) => {
                let healing = healing.min(self.rules.cap - 1) * i64::from(times_left(self.rules, self.state, node));
                self.health += healing - self.dig_moat(&[node], healing, effort)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Opens the colour with the nearest key, of those that have a door waiting. Gives false if there is none.
    fn fetch_a_key(&mut self, effort: &mut Effort) -> Result<bool, GaveUp> {
        effort.spend(self.keys.len() + self.doors.len() + self.is_open.len())?;
        let mut is_wanted = vec![false; self.is_open.len()];
        for &(_, colour) in &self.doors {
            is_wanted[colour] = true;
        }
        let wanted = self.keys.iter().filter(|&&(_, colour)| is_wanted[colour]);
        let nearest = wanted.clone().min_by_key(|&&(key, _)| self.costs[key].distance);
        let Some(&(_, colour)) = nearest else { return Ok(false) };
        let keys: Vec<NodeId> = wanted.map(|&(key, _)| key).collect();
        self.health -= self.dig_moat(&keys, FAR, effort)?;
        self.is_open[colour] = true;
        let opened: Vec<_> = self.doors.extract_if(.., |(_, own)| *own == colour).collect();
        for (door, _) in opened {
            self.queue(door);
        }
        Ok(true)
    }

    /// Grows a moat round `middle`, strikes it off the tolls, and gives its width, which is at most `widest`. Every way
    /// from the frontier to the middle crosses the whole of it.
    fn dig_moat(&mut self, middle: &[NodeId], widest: i64, effort: &mut Effort) -> Result<i64, GaveUp> {
        let width = self.grow_moat(middle, widest);
        effort.spend(self.moat.len())?;
        while let Some(node) = self.moat.pop() {
            let cost = &mut self.costs[node];
            let struck = (width - cost.depth).clamp(0, cost.toll);
            cost.depth = FAR;
            cost.toll -= struck;
            if struck > 0 && cost.is_passed {
                self.queue(node);
            }
        }
        Ok(width)
    }

    /// Fills `moat` until it meets the frontier or is `widest` wide, and gives its width.
    #[inline]
    fn grow_moat(&mut self, middle: &[NodeId], widest: i64) -> i64 {
        let graph = self.rules.graph;
        self.rim.clear();
        for &node in middle {
            self.costs[node].depth = 0;
            self.moat.push(node);
            self.rim.push(Reverse((0, node)));
        }
        while let Some(Reverse((far_side, node))) = self.rim.pop()
            && far_side < widest
        {
            if self.state.position.reached[node] || self.moat.len() > WIDEST_MOAT {
                return far_side;
            }
            for next in graph.leading_to(node) {
                let cost = &mut self.costs[next];
                if cost.depth == FAR && !cost.is_barred && !graph.nodes[next].is_exit {
                    cost.depth = far_side;
                    self.moat.push(next);
                    self.rim.push(Reverse((far_side + cost.toll, next)));
                }
            }
        }
        widest
    }
}

//! The bound: a lucky hero, who has at least the health that any real one could, and sometimes still cannot win.
//!
//! The lucky hero spreads out from the frontier and collects every potion within reach, but not for nothing. Each potion
//! is charged with damage that every way to it must cross, its *moat*, and that damage is struck off the fights; what
//! is left of a fight is its *toll*, and of the potion its *prize*. (This is dual ascent, as for Steiner trees.) No
//! damage is charged twice, so a real hero who has entered only nodes that the lucky one has passed has at most
//!
//! > the health of now + all the prizes − the tolls on the cheapest way to the next node,
//!
//! and must survive that node's whole damage on it. So no real hero is the first to pass a node.
//!
//! Doors of a colour that the hero lacks stay shut until there is nothing else to do. Whoever gets further must then
//! have fetched a key of some shut colour, so the moat round all such keys is charged as well. The lucky hero then
//! opens every door of one colour with one key.
//!
//! A lucky hero who is stuck, and has passed gains, starts again with them from the outset. So a real hero who has
//! entered only what the last of them passed is never the stronger. Where gains may hurt, every enemy is at its weakest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::game::{Game, State};
use super::graph::{FAR, NodeId};
use crate::dungeon::cells::Deed;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::hero::foes::Strength;

/// Nodes that a moat may take in. Stopping early only weakens the bound.
const WIDEST_MOAT: usize = 64;

/// Whether the game is certainly lost. Healing past the cap must not be lost in it.
pub fn is_hopeless(game: Game, state: &State, effort: &mut Effort) -> Result<bool, Exhausted> {
    let (mut strength, mut taken) = (state.strength, Vec::new());
    loop {
        effort.spend(game.graph.nodes.len() / 4)?;
        let mut hero = LuckyHero::new(game, state, strength);
        loop {
            if hero.spread(effort)? {
                return Ok(false);
            } else if !hero.fetch_a_key(effort)? {
                break;
            }
        }
        let known = taken.len();
        for node in hero.gains {
            let object = game.graph.nodes[node].split.ok_or(node);
            effort.spend(taken.len() / 8)?;
            if !taken.contains(&object) {
                taken.push(object);
                strength = game.cells.strength_after(game.graph.nodes[node].deed, strength);
            }
        }
        if taken.len() == known || game.cells.gains_may_hurt() {
            return Ok(true);
        }
    }
}

#[derive(Clone, Copy)]
struct Place {
    /// The damage that entering is sure to do. Another piece of a split object may have done it before.
    damage: i64,
    toll: i64,
    /// The tolls on the cheapest way here, without its own.
    distance: i64,
    /// While a moat grows, the tolls between here and its middle.
    depth: i64,
    is_passed: bool,
    /// Whether it is an enemy that cannot be beaten, or not under the cap.
    is_barred: bool,
}

struct LuckyHero<'a> {
    game: Game<'a>,
    state: &'a State,
    /// Health and prizes, less the moats of keys.
    purse: i64,
    places: Vec<Place>,
    /// The nodes to pass, or to pass on a shorter distance from, by the purse that it takes.
    ahead: BinaryHeap<Reverse<(i64, NodeId)>>,
    is_open: Vec<bool>,
    /// The doors met and the keys passed of colours that are still shut, with those colours.
    doors: Vec<(NodeId, u32)>,
    keys: Vec<(NodeId, u32)>,
    gains: Vec<NodeId>,
    /// Kept between moats to spare the allocations.
    moat: Vec<NodeId>,
    rim: BinaryHeap<Reverse<(i64, NodeId)>>,
}

impl<'a> LuckyHero<'a> {
    fn new(game: Game<'a>, state: &'a State, strength: Strength) -> Self {
        let places = game.graph.nodes.iter().map(|node| {
            let deed = match node.deed {
                _ if node.split.is_some() => Deed::Nothing,
                deed if game.cells.gains_may_hurt() => game.cells.at_best(deed),
                deed => game.cells.at_strength(deed, strength),
            };
            let (damage, is_barred) = (deed.damage(), matches!(deed, Deed::Foe(_)) || deed.damage() >= game.cap);
            Place { damage, toll: damage, distance: FAR, depth: FAR, is_passed: false, is_barred }
        });
        let mut hero = Self {
            game,
            state,
            purse: state.health,
            places: places.collect(),
            ahead: BinaryHeap::new(),
            is_open: state.keys().iter().map(|&keys| keys > 0).collect(),
            doors: Vec::new(),
            keys: Vec::new(),
            gains: Vec::new(),
            moat: Vec::new(),
            rim: BinaryHeap::new(),
        };
        for node in state.frontier() {
            hero.places[node].distance = 0;
            hero.queue(node);
        }
        hero
    }

    /// What it takes to pass a node. Once passed it is free for good, though the purse may shrink.
    fn price(&self, node: NodeId) -> i64 {
        let place = &self.places[node];
        place.distance + if place.is_passed { i64::MIN / 2 } else { place.damage }
    }

    fn queue(&mut self, node: NodeId) {
        self.ahead.push(Reverse((self.price(node), node)));
    }

    /// Passes every node that can be, and gives true on passing an exit.
    fn spread(&mut self, effort: &mut Effort) -> Result<bool, Exhausted> {
        while let Some(&Reverse((price, node))) = self.ahead.peek()
            && price < self.purse
        {
            self.ahead.pop();
            effort.spend(2)?;
            if price > self.price(node) || !(self.places[node].is_passed || self.pass(node, effort)?) {
                continue;
            }
            if self.game.graph.nodes[node].is_exit {
                return Ok(true);
            }
            let beyond = self.places[node].distance + self.places[node].toll;
            for next in self.game.graph.around(node) {
                if beyond < self.places[next].distance && !self.state.reached[next] {
                    self.places[next].distance = beyond;
                    self.queue(next);
                }
            }
        }
        Ok(false)
    }

    /// Enters a node that the purse can pay for, unless something else is in the way.
    fn pass(&mut self, node: NodeId, effort: &mut Effort) -> Result<bool, Exhausted> {
        match self.game.deed(self.state, node) {
            _ if self.places[node].is_barred => return Ok(false),
            Deed::Gain(_) => self.gains.push(node),
            Deed::Door(colour) if !self.is_open[colour as usize] => {
                self.doors.push((node, colour));
                return Ok(false);
            }
            Deed::Key(colour) | Deed::MasterKey(colour) if !self.is_open[colour as usize] => {
                self.keys.push((node, colour));
            }
            Deed::Potion(heal) => self.purse += heal - self.dig_moat(&[node], heal, effort)?,
            _ => {}
        }
        self.places[node].is_passed = true;
        Ok(true)
    }

    /// Opens the colour with the nearest key, of those that have a door waiting. Gives false if there is none.
    fn fetch_a_key(&mut self, effort: &mut Effort) -> Result<bool, Exhausted> {
        effort.spend(self.keys.len() + self.doors.len() + self.is_open.len())?;
        let mut is_wanted = vec![false; self.is_open.len()];
        for &(_, colour) in &self.doors {
            is_wanted[colour as usize] = true;
        }
        let wanted = || self.keys.iter().filter(|&&(_, colour)| is_wanted[colour as usize]);
        let Some(&(_, colour)) = wanted().min_by_key(|&&(key, _)| self.places[key].distance) else { return Ok(false) };
        let keys: Vec<NodeId> = wanted().map(|&(key, _)| key).collect();
        self.purse -= self.dig_moat(&keys, FAR, effort)?;
        self.is_open[colour as usize] = true;
        let opened: Vec<_> = self.doors.extract_if(.., |door| door.1 == colour).collect();
        for (door, _) in opened {
            self.queue(door);
        }
        Ok(true)
    }

    /// Grows a moat round `middle` until it meets the frontier or is `width` wide, strikes it off the tolls, and gives
    /// its width. Every way from the frontier to the middle crosses the whole of it.
    fn dig_moat(&mut self, middle: &[NodeId], mut width: i64, effort: &mut Effort) -> Result<i64, Exhausted> {
        self.rim.clear();
        for &node in middle {
            self.places[node].depth = 0;
            self.moat.push(node);
            self.rim.push(Reverse((0, node)));
        }
        while let Some(Reverse((far_side, node))) = self.rim.pop().filter(|entry| entry.0.0 < width) {
            if self.state.reached[node] || self.moat.len() > WIDEST_MOAT {
                width = far_side;
                break;
            }
            for next in self.game.graph.around(node) {
                if self.places[next].depth == FAR
                    && !self.places[next].is_barred
                    && !self.game.graph.nodes[next].is_exit
                {
                    self.places[next].depth = far_side;
                    self.moat.push(next);
                    self.rim.push(Reverse((far_side + self.places[next].toll, next)));
                }
            }
        }
        effort.spend(self.moat.len())?;
        while let Some(node) = self.moat.pop() {
            let place = &mut self.places[node];
            let struck = (width - std::mem::replace(&mut place.depth, FAR)).clamp(0, place.toll);
            place.toll -= struck;
            if struck > 0 && place.is_passed {
                self.queue(node);
            }
        }
        Ok(width)
    }
}

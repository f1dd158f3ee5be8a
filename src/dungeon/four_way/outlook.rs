//! What lies beyond the frontier: whether even a lucky hero could win, and which moves lead anywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cells::Deed;
use super::effort::{Effort, Exhausted};
use super::game::{Game, State};
use super::graph::NodeId;

/// Nodes that one potion's price is spread over at most. Stopping early only weakens the bound.
const WIDEST_MOAT: usize = 48;
const FAR: i64 = i64::MAX;

/// Tables with an entry for each node, kept between calls to spare the allocations.
#[derive(Default)]
pub struct Outlook {
    /// Damage that no potion has been charged with.
    tolls: Vec<i64>,
    /// Healing, less what the potion has been charged.
    prizes: Vec<i64>,
    distances: Vec<i64>,
    heap: BinaryHeap<Reverse<(i64, NodeId)>>,
    moat: Vec<NodeId>,
}

impl Outlook {
    /// Whether the game is certainly lost.
    ///
    /// Each potion is first charged with damage that any way to it must cross, and that damage is struck off the fights
    /// (dual ascent, as for Steiner trees). No damage is charged twice, so whatever the hero has entered, health is at
    /// most what it is now, plus the prizes of the potions entered, minus the tolls of the fights entered. The lucky
    /// hero of [`Self::reaches_exit`] has at least that much.
    pub fn is_hopeless(&mut self, game: Game, state: &State, effort: &mut Effort) -> Result<bool, Exhausted> {
        let nodes = 0..game.graph.nodes.len();
        effort.spend(nodes.len())?;
        self.tolls.clear();
        self.tolls.extend(nodes.clone().map(|node| sure_damage(game, node)));
        self.prizes.clear();
        self.prizes.extend(nodes.clone().map(|node| game.deed(state, node).heal()));
        self.distances.clear();
        self.distances.resize(nodes.len(), FAR);
        for potion in state.reached.zeroes() {
            if self.prizes[potion] > 0 && !game.graph.nodes[potion].is_exit {
                effort.spend(self.charge(game, state, potion))?;
            }
        }
        Ok(!self.reaches_exit(game, state, effort)?)
    }

    /// Grows a moat round a potion until it meets the frontier or is as wide as the potion heals. Every way to the
    /// potion crosses the whole width. Gives the work done.
    fn charge(&mut self, game: Game, state: &State, potion: NodeId) -> usize {
        let mut width = self.prizes[potion];
        self.heap.clear();
        self.heap.push(Reverse((0, potion)));
        self.distances[potion] = 0;
        self.moat.push(potion);
        // The heap holds the far side of each node; `distances` its near side.
        while let Some(Reverse((far_side, node))) = self.heap.pop().filter(|entry| entry.0.0 < width) {
            if state.reached[node] || self.moat.len() > WIDEST_MOAT {
                width = far_side;
                break;
            }
            for next in game.graph.around(node) {
                if self.distances[next] == FAR && !game.graph.nodes[next].is_exit {
                    self.distances[next] = far_side;
                    self.moat.push(next);
                    self.heap.push(Reverse((far_side + self.tolls[next], next)));
                }
            }
        }
        self.prizes[potion] -= width;
        let work = self.moat.len();
        for node in self.moat.drain(..) {
            self.tolls[node] -= (width - self.distances[node]).clamp(0, self.tolls[node]);
            self.distances[node] = FAR;
        }
        work
    }

    /// Whether a hero wins who has the prize of every potion within reach, pays only the tolls on the cheapest way to a
    /// node and then that node's whole damage, and opens all doors of a colour with one key.
    fn reaches_exit(&mut self, game: Game, state: &State, effort: &mut Effort) -> Result<bool, Exhausted> {
        let mut purse = state.health;
        // The doors that wait for each colour, until a key is within reach.
        let mut waiting: Vec<Option<Vec<_>>> = state.locks.iter().map(|lock| (lock.keys == 0).then(Vec::new)).collect();
        self.heap.clear();
        for node in state.frontier() {
            self.distances[node] = 0;
            self.heap.push(Reverse((sure_damage(game, node), node)));
        }
        while let Some(entry @ Reverse((cost, node))) = self.heap.pop().filter(|entry| entry.0.0 < purse) {
            if cost > self.distances[node] + sure_damage(game, node) {
                continue;
            }
            effort.spend(2)?;
            match game.deed(state, node) {
                Deed::Fight(damage) if damage >= game.cap => continue,
                Deed::Door(colour) if let Some(doors) = &mut waiting[colour as usize] => {
                    doors.push(entry);
                    continue;
                }
                Deed::Key(colour) => self.heap.extend(waiting[colour as usize].take().into_iter().flatten()),
                _ => purse += std::mem::take(&mut self.prizes[node]),
            }
            if game.graph.nodes[node].is_exit {
                return Ok(true);
            }
            let beyond = self.distances[node] + self.tolls[node];
            for next in game.graph.around(node) {
                if !state.reached[next] && beyond < self.distances[next] {
                    self.distances[next] = beyond;
                    self.heap.push(Reverse((beyond + sure_damage(game, next), next)));
                }
            }
        }
        Ok(false)
    }

    /// The nodes of the frontier that lead to something, the most promising last, and then the others.
    ///
    /// A node leads to something if a potion, key or exit lies behind it that is not on the frontier yet, by a way that
    /// does not touch the frontier again. Whatever else lies behind the others can be entered without them. An exit
    /// counts itself, and so does a piece of a split object, which acts for pieces elsewhere.
    pub fn leads(&mut self, game: Game, state: &State) -> (Vec<NodeId>, Vec<NodeId>) {
        self.distances.clear();
        self.distances.resize(game.graph.nodes.len(), FAR);
        self.heap.clear();
        for id in state.entered.zeroes() {
            let node = &game.graph.nodes[id];
            if node.is_exit || node.split.is_some() || (node.deed.is_reward() && !state.reached[id]) {
                self.distances[id] = node.deed.damage() - node.deed.heal().min(game.cap);
                self.heap.push(Reverse((self.distances[id], id)));
            }
        }
        while let Some(Reverse((distance, node))) = self.heap.pop() {
            if distance > self.distances[node] || state.reached[node] {
                continue;
            }
            for next in game.graph.around(node) {
                let through = distance + game.graph.nodes[next].deed.damage();
                if through < self.distances[next] && !game.graph.nodes[next].is_exit {
                    self.distances[next] = through;
                    self.heap.push(Reverse((through, next)));
                }
            }
        }
        let (mut leads, idle): (Vec<_>, Vec<_>) = state.frontier().partition(|&node| self.distances[node] != FAR);
        leads.sort_by_key(|&node| Reverse(self.distances[node]));
        (leads, idle)
    }
}

/// The damage that entering a node is sure to do. Another piece of a split object may have done it before.
#[inline]
fn sure_damage(game: Game, id: NodeId) -> i64 {
    let node = &game.graph.nodes[id];
    if node.split.is_some() { 0 } else { node.deed.damage() }
}

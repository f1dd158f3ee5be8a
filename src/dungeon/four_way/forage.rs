//! A quick player, for maps too large for the search to finish. It proves nothing, but what it wins is won.
//!
//! It heads for the goal by the way with the least damage, fetches a key when a door stops it, and when health runs low
//! takes the side trips that heal more than they cost. It never takes a move back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::game::{Game, State};
use super::graph::{FAR, NodeId};
use crate::dungeon::cells::Deed;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::hero::foes::Strength;

/// Nodes beyond the frontier that are looked at for side trips.
const SIGHT: usize = 2000;

/// A winning order, if this player finds one with `health`. Each `noise_seed` other than 0 weighs the fights a little
/// differently, and so takes other ways.
pub fn play(game: Game, health: i64, noise_seed: u64, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, Exhausted> {
    let seen = vec![false; game.graph.nodes.len()];
    let mut player = Player { game, state: game.start(health), order: Vec::new(), seen };
    let hardest = (0..game.graph.nodes.len()).map(|node| player.deed(node).damage()).max().unwrap_or(0);
    let to_goal = distances_to_goal(game, hardest, noise_seed, effort)?;
    let mut errand: Vec<NodeId> = Vec::new();
    while !game.settle(&mut player.state, &mut player.order) {
        effort.spend(to_goal.len() / 64 + player.state.frontier().count())?;
        errand.retain(|&node| !player.state.entered[node]);
        let next = match errand.last().copied() {
            Some(next) if !player.is_locked(next) => next,
            _ if let Some(next) = player.choose(&to_goal, &mut errand, effort)? => next,
            _ => return Ok(None),
        };
        let left = player.worth() - game.deed(&player.state, next).damage();
        let is_low = left <= health.max(3 * hardest) && (left <= to_goal[next] || !errand.is_empty());
        if is_low && player.take_side_trips(effort)? {
            continue;
        }
        if !player.enter(next) {
            return Ok(None);
        }
        if game.graph.nodes[next].is_exit {
            break;
        }
    }
    Ok(Some(player.order))
}

/// The damage on the best way from each node to the goal, its own included. A door counts as a fight, for its key.
fn distances_to_goal(game: Game, hardest: i64, noise_seed: u64, effort: &mut Effort) -> Result<Vec<i64>, Exhausted> {
    let nodes = &game.graph.nodes;
    let weight = |node: NodeId| {
        let plain = match game.cells.at_strength(nodes[node].deed, Strength::default()) {
            Deed::Door(_) | Deed::Foe(_) => hardest,
            deed => deed.damage(),
        };
        let mut hasher = DefaultHasher::new();
        (noise_seed, node).hash(&mut hasher);
        if noise_seed == 0 { plain } else { plain + plain.saturating_mul((hasher.finish() % 256) as i64) / 128 }
    };
    let mut distances = vec![FAR; nodes.len()];
    let mut heap: BinaryHeap<_> = (0..nodes.len()).filter(|&id| nodes[id].is_exit).map(|id| Reverse((0, id))).collect();
    for &Reverse((_, exit)) in &heap {
        distances[exit] = 0;
    }
    while let Some(Reverse((distance, node))) = heap.pop() {
        effort.spend(4)?;
        for next in game.graph.around(node) {
            if distances[next] == FAR && nodes[next].deed.damage() < game.cap {
                distances[next] = weight(next).saturating_add(distance).min(FAR - 1);
                heap.push(Reverse((distances[next], next)));
            }
        }
    }
    Ok(distances)
}

struct Player<'a> {
    game: Game<'a>,
    state: State,
    order: Vec<NodeId>,
    /// All false between two looks.
    seen: Vec<bool>,
}

/// A node in sight, and the place in the list of the one before it on the cheapest way there.
#[derive(Clone, Copy)]
struct Sighting {
    node: NodeId,
    from: Option<usize>,
}

impl Player<'_> {
    fn deed(&self, node: NodeId) -> Deed {
        self.game.deed(&self.state, node)
    }

    fn is_locked(&self, node: NodeId) -> bool {
        matches!(self.deed(node), Deed::Door(_)) && !self.game.can_enter(&self.state, node)
    }

    /// The potions on the frontier, and what they heal.
    fn potions(&self) -> impl Iterator<Item = (NodeId, i64)> {
        let nodes = self.state.frontier().filter(|&node| !self.game.graph.nodes[node].is_exit);
        nodes.map(|node| (node, self.deed(node).heal())).filter(|&(_, heal)| heal > 0)
    }

    fn worth(&self) -> i64 {
        self.state.health + self.potions().map(|(_, heal)| heal).sum::<i64>()
    }

    /// Enters a node of the frontier, after drinking what that takes. Gives false if it cannot be done.
    fn enter(&mut self, node: NodeId) -> bool {
        while !self.game.can_enter(&self.state, node) {
            // Nodes are numbered outwards from the start, so a near number tends to be a short walk.
            let fit = |&(potion, heal): &(NodeId, i64)| {
                ((self.state.health + heal).max(self.game.cap), Reverse(heal), potion.abs_diff(node))
            };
            let Some((potion, _)) = self.potions().min_by_key(fit) else { return false };
            self.enter(potion);
        }
        self.order.push(node);
        self.game.enter(&mut self.state, node, |_| {});
        true
    }

    /// The next node towards the goal. If that is a locked door, it is the first of an `errand` for a key instead.
    fn choose(
        &mut self,
        to_goal: &[i64],
        errand: &mut Vec<NodeId>,
        effort: &mut Effort,
    ) -> Result<Option<NodeId>, Exhausted> {
        errand.clear();
        let Some(best) = self.state.frontier().min_by_key(|&node| to_goal[node]) else { return Ok(None) };
        let (Deed::Door(colour), true) = (self.deed(best), self.is_locked(best)) else { return Ok(Some(best)) };
        let sightings = self.look(FAR, Some(Deed::Key(colour)), effort)?;
        let place = |is_it: &dyn Fn(Deed) -> bool| sightings.iter().position(|seen| is_it(self.deed(seen.node)));
        let key = place(&|deed| deed == Deed::Key(colour)).or_else(|| place(&|deed| matches!(deed, Deed::Key(_))));
        errand.extend(std::iter::successors(key, |&at| sightings[at].from).map(|at| sightings[at].node));
        let open = || self.state.frontier().filter(|&node| !self.is_locked(node)).min_by_key(|&node| to_goal[node]);
        Ok(errand.last().copied().or_else(open))
    }

    /// The nodes that less than `most` damage leads to, nearest first. Keys are spent only on the way to a `sought` one.
    fn look(&mut self, most: i64, sought: Option<Deed>, effort: &mut Effort) -> Result<Vec<Sighting>, Exhausted> {
        let graph = self.game.graph;
        let (game, strength) = (self.game, self.state.strength);
        let damage = |node: NodeId| game.cells.at_strength(graph.nodes[node].deed, strength).damage();
        let mut heap: BinaryHeap<_> = self.state.frontier().map(|node| Reverse((damage(node), node, None))).collect();
        let (mut sightings, mut marked) = (Vec::new(), Vec::new());
        let sight = if sought.is_some() { usize::MAX } else { heap.len() + SIGHT };
        while let Some(Reverse((distance, node, from))) = heap.pop().filter(|entry| entry.0.0 < most) {
            let is_barred = matches!(self.deed(node), Deed::Door(_)) && (sought.is_none() || self.is_locked(node));
            if is_barred
                || matches!(self.deed(node), Deed::Foe(_))
                || graph.nodes[node].is_exit
                || damage(node) >= self.game.cap
            {
                continue;
            }
            sightings.push(Sighting { node, from });
            if sightings.len() >= sight || Some(self.deed(node)) == sought {
                break;
            }
            for next in graph.around(node).filter(|&next| !self.state.reached[next]) {
                if !std::mem::replace(&mut self.seen[next], true) {
                    marked.push(next);
                    heap.push(Reverse((distance + damage(next), next, Some(sightings.len() - 1))));
                }
            }
        }
        effort.spend(heap.len() + 4 * sightings.len())?;
        for node in marked {
            self.seen[node] = false;
        }
        Ok(sightings)
    }

    /// Makes the side trips that leave the hero better off, and gives whether there was one.
    fn take_side_trips(&mut self, effort: &mut Effort) -> Result<bool, Exhausted> {
        let sightings = self.look(self.worth(), None, effort)?;
        // What lies behind each node is worth, taking only the branches that pay.
        let mut behind = vec![0; sightings.len()];
        let gain = |at: usize, behind: &[i64]| {
            let deed = self.deed(sightings[at].node);
            behind[at] + deed.heal() - deed.damage()
        };
        for at in (0..sightings.len()).rev() {
            if let Some(from) = sightings[at].from {
                behind[from] += gain(at, &behind).max(0);
            }
        }
        // A potion at the end of a branch is not entered: it is drunk when it is needed.
        let (mut trips, mut trip_of) = (Vec::<Vec<NodeId>>::new(), vec![None; sightings.len()]);
        for at in (0..sightings.len()).filter(|&at| behind[at] > 0 && gain(at, &behind) > 0) {
            trip_of[at] = sightings[at].from.map_or(Some(trips.len()), |from| trip_of[from]);
            trips.extend(sightings[at].from.is_none().then(Vec::new));
            trip_of[at].into_iter().for_each(|trip| trips[trip].push(sightings[at].node));
        }
        let played = self.order.len();
        for trip in trips {
            effort.spend(self.seen.len() / 32 + trip.len())?;
            let (before, length, worth) = (self.state.clone(), self.order.len(), self.worth());
            for node in trip {
                if !self.state.entered[node] && !self.enter(node) {
                    break;
                }
            }
            if self.worth() <= worth {
                self.state = before;
                self.order.truncate(length);
            }
        }
        Ok(self.order.len() > played)
    }
}

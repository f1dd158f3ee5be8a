//! A greedy player, for maps too large for the search to finish. It proves nothing, but what it wins is won.
//!
//! It heads for the goal by the way with the least damage, fetches a key when a door stops it, and when health runs low
//! takes the side trips that heal more than they cost. It never takes a move back. It buys only healing, and makes no
//! side trip over a one-way step.
//!
//! It pays on the benchmark's 500 × 500 maps, where the best path without it can need twenty to forty times the health.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::FAR;
use super::health::{HealthRules, HeroState};
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{Colour, MapEvent, MapGraph, NodeId};
use crate::hero::foes::Strength;

/// Nodes beyond the frontier that are looked at for side trips.
const SIGHT: usize = 2000;

/// A winning order, if this player finds one. Each `seed` other than 0 weighs the fights a little differently, and so
/// takes other ways.
pub fn play(rules: HealthRules, seed: u64, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let nodes = &rules.graph.nodes;
    let mut player = GreedyPlayer { rules, state: rules.start(), order: Vec::new(), is_seen: vec![false; nodes.len()] };
    let hardest_fight = (0..nodes.len()).map(|node| player.event(node).loss()).max().unwrap_or(0);
    let to_goal = distances_to_goal(rules, hardest_fight, seed, effort)?;
    // The nodes on the way to a key, the next one last.
    let mut errand: Vec<NodeId> = Vec::new();
    while !rules.make_safe_moves(&mut player.state, &mut player.order) {
        effort.spend(nodes.len() / 64 + player.state.position.frontier().count())?;
        let Some(next) = player.choose(&to_goal, &mut errand, effort)? else { return Ok(None) };
        let spare = player.health_with_potions() - player.event(next).loss() - (rules.left - 1);
        let is_low = spare <= rules.health.max(3 * hardest_fight) && (spare <= to_goal[next] || !errand.is_empty());
        if is_low && player.take_side_trips(effort)? {
            continue;
        }
        if !player.enter(next) {
            return Ok(None);
        }
        if nodes[next].is_exit {
            break;
        }
    }
    Ok(Some(player.order))
}

/// The damage on the best way from each node to the goal, its own included. A door counts as the hardest fight, for its
/// key, and so does an enemy that cannot be beaten yet.
fn distances_to_goal(
    rules: HealthRules,
    hardest_fight: i64,
    seed: u64,
    effort: &mut Effort,
) -> Result<Vec<i64>, GaveUp> {
    let graph = rules.graph;
    let weight = |node: NodeId| match graph.events.at_strength(first_event(graph, node), Strength::default()) {
        MapEvent::Door(..) | MapEvent::Foe(_) => with_noise(hardest_fight, seed, node),
        event => with_noise(event.loss(), seed, node),
    };
    let mut distances = vec![FAR; graph.nodes.len()];
    let mut heap = BinaryHeap::new();
    for exit in (0..graph.nodes.len()).filter(|&node| graph.nodes[node].is_exit) {
        distances[exit] = 0;
        heap.push(Reverse((0, exit)));
    }
    while let Some(Reverse((distance, node))) = heap.pop() {
        effort.spend(4)?;
        for next in graph.leading_to(node) {
            if distances[next] == FAR && first_event(graph, next).loss() < rules.cap {
                distances[next] = weight(next).saturating_add(distance).min(FAR - 1);
                heap.push(Reverse((distances[next], next)));
            }
        }
    }
    Ok(distances)
}

/// Multiplies a weight by 1 to 3, unless the seed is 0.
fn with_noise(weight: i64, seed: u64, node: NodeId) -> i64 {
    if seed == 0 {
        return weight;
    }
    let mut hasher = DefaultHasher::new();
    (seed, node).hash(&mut hasher);
    weight + weight.saturating_mul((hasher.finish() % 256) as i64) / 128
}

/// This player judges a compound node by its first thing. That is most often an enemy who then drops keys.
#[inline]
fn first_event(graph: &MapGraph, node: NodeId) -> MapEvent {
    if graph.nodes[node].is_compound { graph.things(node)[0].event } else { graph.nodes[node].event }
}

struct GreedyPlayer<'a> {
    rules: HealthRules<'a>,
    state: HeroState,
    order: Vec<NodeId>,
    /// For each node, whether the present look around has come to it. All are false between two looks.
    is_seen: Vec<bool>,
}

/// A node in sight.
#[derive(Clone, Copy)]
struct Sighting {
    node: NodeId,
    /// The place in the list of the node before it on the cheapest way there. A node of the frontier has none.
    from: Option<usize>,
}

impl GreedyPlayer<'_> {
    fn event(&self, node: NodeId) -> MapEvent {
        let graph = self.rules.graph;
        if graph.nodes[node].is_compound {
            let first = graph.meetings_in(&self.state.position, node).next();
            return first
                .map_or(MapEvent::Nothing, |(thing, strength)| graph.events.at_strength(thing.event, strength));
        }
        self.rules.event(&self.state, node)
    }

    fn gives_key(&self, node: NodeId, colour: Colour) -> bool {
        self.rules.graph.things_to_meet(&self.state.position, node).any(|thing| thing.event.key() == Some(colour))
    }

    /// The frontier without the offers.
    fn ways_on(&self) -> impl Iterator<Item = NodeId> {
        self.state.position.frontier().filter(|&node| self.rules.graph.offer(node).is_none())
    }

    fn is_locked(&self, node: NodeId) -> bool {
        matches!(self.event(node), MapEvent::Door(..)) && !self.rules.can_enter(&self.state, node)
    }

    /// The potions on the frontier that can be drunk or bought without leaving the zone, and what they heal.
    fn potions(&self) -> impl Iterator<Item = (NodeId, i64)> {
        let graph = self.rules.graph;
        let position = &self.state.position;
        let is_at_hand = move |node: NodeId| {
            !graph.nodes[node].is_exit && graph.is_reversible(position, node) && graph.can_unlock(position, node)
        };
        let healings = position.frontier().map(|node| (node, self.rules.event(&self.state, node).healing()));
        healings.filter(move |&(node, healing)| healing > 0 && is_at_hand(node))
    }

    fn health_with_potions(&self) -> i64 {
        self.state.health + self.potions().map(|(_, healing)| healing).sum::<i64>()
    }

    /// Enters a node of the frontier, after drinking what that takes. Gives false if it cannot be done.
    fn enter(&mut self, node: NodeId) -> bool {
        while !self.rules.can_enter(&self.state, node) {
            // The best potion spills least, then heals most, and then is nearest. Nodes are numbered outwards from the
            // start, so a near number tends to be a short walk.
            let rank = |&(potion, healing): &(NodeId, i64)| {
                ((self.state.health + healing).max(self.rules.cap), Reverse(healing), potion.abs_diff(node))
            };
            let Some((potion, _)) = self.potions().min_by_key(rank) else { return false };
            self.enter(potion);
        }
        self.order.push(node);
        self.rules.enter(&mut self.state, node, |_| {});
        true
    }

    /// The next node of the `errand`, or else towards the goal. If a door is in the way, an errand for a key begins.
    fn choose(
        &mut self,
        to_goal: &[i64],
        errand: &mut Vec<NodeId>,
        effort: &mut Effort,
    ) -> Result<Option<NodeId>, GaveUp> {
        errand.retain(|&node| !self.state.position.entered[node]);
        if let Some(&next) = errand.last()
            && self.state.position.reached[next]
            && !self.is_locked(next)
        {
            return Ok(Some(next));
        }
        errand.clear();
        let Some(best) = self.ways_on().min_by_key(|&node| to_goal[node]) else { return Ok(None) };
        match self.event(best) {
            MapEvent::Door(colour, _) if self.is_locked(best) => *errand = self.way_to_a_key(colour, effort)?,
            _ => return Ok(Some(best)),
        }
        if let Some(&next) = errand.last() {
            return Ok(Some(next));
        }
        Ok(self.ways_on().filter(|&node| !self.is_locked(node)).min_by_key(|&node| to_goal[node]))
    }

    /// The nodes from the nearest key of this colour, or else of any, back to the frontier.
    fn way_to_a_key(&mut self, colour: Colour, effort: &mut Effort) -> Result<Vec<NodeId>, GaveUp> {
        let sightings = self.look_around(FAR, Some(colour), effort)?;
        let key = sightings
            .iter()
            .position(|seen| self.gives_key(seen.node, colour))
            .or_else(|| sightings.iter().position(|seen| self.rules.graph.has_key(&self.state.position, seen.node)));
        Ok(std::iter::successors(key, |&at| sightings[at].from).map(|at| sightings[at].node).collect())
    }

    /// The nodes that less than `most_damage` leads to, nearest first. With a colour that is `sought`, the list ends at
    /// its first key, and the ways may lead through doors and over one-way steps.
    fn look_around(
        &mut self,
        most_damage: i64,
        sought: Option<Colour>,
        effort: &mut Effort,
    ) -> Result<Vec<Sighting>, GaveUp> {
        let graph = self.rules.graph;
        let position = &self.state.position;
        let damage = |node: NodeId| graph.events.at_strength(first_event(graph, node), position.strength).loss();
        let first_steps = self.ways_on().filter(|&node| sought.is_some() || graph.is_reversible(position, node));
        let mut heap: BinaryHeap<_> = first_steps.map(|node| Reverse((damage(node), node, None))).collect();
        let sight = if sought.is_some() { usize::MAX } else { heap.len() + SIGHT };
        let mut sightings = Vec::new();
        let mut seen = Vec::new();
        while let Some(Reverse((distance, node, from))) = heap.pop()
            && distance < most_damage
        {
            let is_barred = match self.event(node) {
                MapEvent::Door(..) => sought.is_none() || self.is_locked(node),
                MapEvent::Foe(_) => true,
                _ => damage(node) >= self.rules.cap,
            };
            if is_barred || graph.nodes[node].is_exit || graph.offer(node).is_some() {
                continue;
            }
            sightings.push(Sighting { node, from });
            if sightings.len() >= sight || sought.is_some_and(|colour| self.gives_key(node, colour)) {
                break;
            }
            for next in graph.around(node) {
                if !position.reached[next] && !self.is_seen[next] && (sought.is_some() || !graph.is_one_way(node, next))
                {
                    self.is_seen[next] = true;
                    seen.push(next);
                    heap.push(Reverse((distance + damage(next), next, Some(sightings.len() - 1))));
                }
            }
        }
        effort.spend(heap.len() + 4 * sightings.len())?;
        for node in seen {
            self.is_seen[node] = false;
        }
        Ok(sightings)
    }

    /// Makes the side trips that leave the hero better off, and gives whether there was one.
    fn take_side_trips(&mut self, effort: &mut Effort) -> Result<bool, GaveUp> {
        let sightings = self.look_around(self.health_with_potions(), None, effort)?;
        let played = self.order.len();
        for trip in self.plan_side_trips(&sightings) {
            effort.spend(self.is_seen.len() / 32 + trip.len())?;
            self.try_side_trip(&trip);
        }
        Ok(self.order.len() > played)
    }

    /// The branches in sight that heal more than they cost, each from the frontier outwards. A potion at the end of a
    /// branch is left out, because it is drunk when it is needed.
    fn plan_side_trips(&self, sightings: &[Sighting]) -> Vec<Vec<NodeId>> {
        let own_profit = |at: usize| {
            let event = self.event(sightings[at].node);
            event.healing() - event.loss()
        };
        // The profit from all that lies behind each node, if only the branches that pay are taken.
        let mut behind = vec![0; sightings.len()];
        for at in (0..sightings.len()).rev() {
            if let Some(from) = sightings[at].from {
                behind[from] += (behind[at] + own_profit(at)).max(0);
            }
        }
        let mut trips: Vec<Vec<NodeId>> = Vec::new();
        let mut trip_of = vec![None; sightings.len()];
        for at in (0..sightings.len()).filter(|&at| behind[at] > 0 && behind[at] + own_profit(at) > 0) {
            if let Some(from) = sightings[at].from {
                trip_of[at] = trip_of[from];
            } else {
                trip_of[at] = Some(trips.len());
                trips.push(Vec::new());
            }
            if let Some(trip) = trip_of[at] {
                trips[trip].push(sightings[at].node);
            }
        }
        trips
    }

    /// Makes as much of a trip as can be made, and undoes it unless it has paid.
    fn try_side_trip(&mut self, trip: &[NodeId]) {
        let state_before = self.state.clone();
        let played_before = self.order.len();
        let health_before = self.health_with_potions();
        for &node in trip {
            if !self.state.position.entered[node] && !self.enter(node) {
                break;
            }
        }
        if self.health_with_potions() <= health_before {
            self.state = state_before;
            self.order.truncate(played_before);
        }
    }
}

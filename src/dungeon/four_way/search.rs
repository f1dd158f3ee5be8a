//! The exact search: does a given starting health win? It is depth first over the order of nodes, with two kinds of
//! move.
//!
//! **Where no healing is lost,** a fight or a door can always be put off until just before it is needed: health and
//! keys are then no lower at any time. So if any order wins, then a series of errands does. An errand is a chain of
//! nodes from the frontier to a potion, a key, a gain or an exit, in which each node was brought within reach by the
//! one before. That fails where a gain may hurt, since a fight may then be dearer later, and any move may be next.
//!
//! **Under a cap** a fight may have to come early, to make room for a potion, so any fight may be next. But a potion
//! that opens no way can always be put off past a fight that the hero survives without it, since less of it spills
//! later. So such potions are drunk only before a fight that needs them, and no more of them than it needs. Every state
//! is first tried in the game in which nothing spills: what is lost there is lost.
//!
//! **A purchase** is a reward that is never put off, since its price depends on when it is made. Putting off a door or
//! a fight leaves the hero able to pay for it.
//!
//! **With one-way steps** a fight is still put off only until the hero first walks through it. But an errand may also
//! end at such a step, and no potion is put off, since the hero may not come back to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::health::{HealthRules, HeroState};
use super::{FAR, dual_ascent};
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{GraphPosition, MapEvent, NodeId};
use crate::support::pruning::fired;

/// Bytes for each of the two transposition tables, and for the line of play being tried.
const MOST_BYTES: usize = 80 << 20;

/// What is known of one position. States in the same position differ only in health and the cap.
#[derive(Clone, Copy)]
struct Known {
    cap: i64,
    /// The health that had to be left.
    left: i64,
    /// It is lost with this much health under `cap`, and so with less of either, or if more must be left.
    lost_with: i64,
    /// It is won with this much health under `cap`.
    won_with: i64,
}

impl Known {
    fn is_under(&self, rules: HealthRules) -> bool {
        self.cap == rules.cap && self.left == rules.left
    }
}

/// The searches on one graph, and what they have learnt. That holds for every starting health.
#[derive(Default)]
pub struct OrderSearch {
    /// What is known of each position. The first table is for the game in which nothing spills, and the
    /// second for the game in which healing does.
    tables: [FxHashMap<FixedBitSet, Known>; 2],
}

/// What a search is to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    WinningOrder,
    /// Only whether some order wins. A state that is known to win ends the search, and the order is left unfinished.
    OnlyWhether,
}

#[derive(Clone, Copy)]
enum Branch {
    Enter(NodeId),
    /// Sets about drinking for a fight that would kill the hero now.
    PrepareFor(NodeId),
    /// Drinks the potion at this place among the fork's.
    Drink {
        potion: usize,
        fight: NodeId,
    },
}

/// A state and the branches still to try in it, the most promising last.
struct Fork {
    state: HeroState,
    /// How many nodes the order has in this state.
    played: usize,
    branches: Vec<Branch>,
    /// The potions on the frontier that open no way, largest first.
    potions: Vec<NodeId>,
    /// Whether the branches are all that there are, and not just those that carry on an errand or a drink.
    is_complete: bool,
}

/// Where a branch leads.
#[expect(clippy::large_enum_variant, reason = "it is only ever returned, and a box would cost an allocation a fork")]
enum Arrival {
    Won,
    Lost,
    Fork(Fork),
}

impl OrderSearch {
    /// A winning order of nodes, or `None` if there is none.
    pub fn run(&mut self, rules: HealthRules, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, GaveUp> {
        self.explore(rules, rules.start(), Wanted::WinningOrder, effort)
    }

    fn explore(
        &mut self,
        rules: HealthRules,
        state: HeroState,
        wanted: Wanted,
        effort: &mut Effort,
    ) -> Result<Option<Vec<NodeId>>, GaveUp> {
        let mut order = Vec::new();
        let mut forks: Vec<Fork> = Vec::new();
        let mut bytes = 0;
        let mut arrival = self.arrive(rules, state, None, &mut order, wanted, effort)?;
        loop {
            match arrival {
                Arrival::Won => {
                    for fork in &forks {
                        self.remember_win(rules, &fork.state);
                    }
                    return Ok(Some(order));
                }
                Arrival::Lost => {}
                Arrival::Fork(fork) => {
                    bytes += fork.bytes();
                    forks.push(fork);
                }
            }
            if bytes > MOST_BYTES {
                return Err(GaveUp::TooLarge);
            }
            while let Some(fork) = forks.pop_if(|fork| fork.branches.is_empty()) {
                bytes -= fork.bytes();
                if fork.is_complete {
                    self.remember_loss(rules, &fork.state);
                }
            }
            let Some(fork) = forks.last_mut() else { return Ok(None) };
            let branch = fork.branches.pop().expect("forks without branches are gone");
            arrival = self.follow(rules, fork, branch, &mut order, wanted, effort)?;
        }
    }

    fn follow(
        &mut self,
        rules: HealthRules,
        fork: &Fork,
        branch: Branch,
        order: &mut Vec<NodeId>,
        wanted: Wanted,
        effort: &mut Effort,
    ) -> Result<Arrival, GaveUp> {
        order.truncate(fork.played);
        effort.spend(8 + fork.state.bytes() / 64)?;
        let mut state = fork.state.clone();
        match branch {
            Branch::Enter(node) => {
                order.push(node);
                if rules.graph.nodes[node].is_exit {
                    return Ok(Arrival::Won);
                }
                rules.enter(&mut state, node, |_| {});
                self.arrive(rules, state, Some(fork), order, wanted, effort)
            }
            Branch::PrepareFor(fight) => {
                Ok(Arrival::Fork(Fork::drinking(rules, state, order.len(), fight, &fork.potions)))
            }
            Branch::Drink { potion, fight } => {
                order.push(fork.potions[potion]);
                rules.enter(&mut state, fork.potions[potion], |_| {});
                Ok(Arrival::Fork(Fork::drinking(rules, state, order.len(), fight, &fork.potions[potion + 1..])))
            }
        }
    }

    /// Makes the safe moves in a state that was reached `from` a fork, and sees what there is to choose from.
    fn arrive(
        &mut self,
        rules: HealthRules,
        mut state: HeroState,
        from: Option<&Fork>,
        order: &mut Vec<NodeId>,
        wanted: Wanted,
        effort: &mut Effort,
    ) -> Result<Arrival, GaveUp> {
        if rules.make_safe_moves(&mut state, order) {
            return Ok(Arrival::Won);
        }
        if let Some(arrival) = self.recall(rules, &state, wanted) {
            return Ok(arrival);
        }
        if self.is_lost_in_a_kinder_game(rules, &state, effort)? {
            self.remember_loss(rules, &state);
            return Ok(Arrival::Lost);
        }
        effort.spend(rules.graph.size())?;
        let (useful, useless) = split_frontier(rules, &state.position);
        if !useless.is_empty() {
            fired("dungeons: a node opens no way");
        }
        if rules.spills {
            return Ok(Arrival::Fork(Fork::under_cap(rules, state, order.len(), &useful, useless)));
        }
        let errand_from = match from {
            Some(from) if is_on_errand(rules, &order[from.played..]) => Some(&from.state.position),
            _ => None,
        };
        Ok(Arrival::Fork(Fork::without_cap(rules, state, order.len(), useful, errand_from)))
    }

    fn is_lost_in_a_kinder_game(
        &mut self,
        rules: HealthRules,
        state: &HeroState,
        effort: &mut Effort,
    ) -> Result<bool, GaveUp> {
        if rules.spills {
            let kinder = HealthRules { spills: false, ..rules };
            if self.explore(kinder, state.clone(), Wanted::OnlyWhether, effort)?.is_none() {
                fired("dungeons: lost even if nothing spills");
                return Ok(true);
            }
        } else if dual_ascent::is_hopeless(rules, state, effort)? {
            fired("dungeons: the outlook is hopeless");
            return Ok(true);
        }
        Ok(false)
    }

    fn recall(&self, rules: HealthRules, state: &HeroState, wanted: Wanted) -> Option<Arrival> {
        let known = self.tables[usize::from(rules.spills)].get(&*state.position.identity())?;
        if rules.cap <= known.cap && rules.left >= known.left && state.health <= known.lost_with {
            fired("dungeons: lost before with as much health");
            Some(Arrival::Lost)
        } else if wanted == Wanted::OnlyWhether && known.is_under(rules) && state.health >= known.won_with {
            fired("dungeons: won before with as little health");
            Some(Arrival::Won)
        } else {
            None
        }
    }

    fn remember_win(&mut self, rules: HealthRules, state: &HeroState) {
        let known = self.entry(rules, &state.position);
        known.won_with = known.won_with.min(state.health);
    }

    fn remember_loss(&mut self, rules: HealthRules, state: &HeroState) {
        let known = self.entry(rules, &state.position);
        known.lost_with = known.lost_with.max(state.health);
    }

    /// What is known of a position under the present rules. A table that is full is emptied first.
    fn entry(&mut self, rules: HealthRules, position: &GraphPosition) -> &mut Known {
        let table = &mut self.tables[usize::from(rules.spills)];
        let identity = position.identity().into_owned();
        if table.len() * (128 + identity.len() / 8) > MOST_BYTES {
            table.clear();
        }
        let nothing = Known { cap: rules.cap, left: rules.left, lost_with: 0, won_with: i64::MAX };
        let known = table.entry(identity).or_insert(nothing);
        if !known.is_under(rules) {
            *known = nothing;
        }
        known
    }
}

impl Fork {
    /// A hero who is on an errand may enter only the nodes that have joined the frontier since `errand_from`.
    fn without_cap(
        rules: HealthRules,
        state: HeroState,
        played: usize,
        mut useful: Vec<NodeId>,
        errand_from: Option<&GraphPosition>,
    ) -> Self {
        if let Some(before) = errand_from {
            let all = useful.len();
            useful.retain(|&node| !before.reached[node]);
            if useful.len() < all {
                fired("dungeons: an errand is finished first");
            }
        }
        let branches = useful.into_iter().filter(|&node| rules.can_enter(&state, node)).map(Branch::Enter).collect();
        Self { state, played, branches, potions: Vec::new(), is_complete: errand_from.is_none() }
    }

    fn under_cap(rules: HealthRules, state: HeroState, played: usize, useful: &[NodeId], useless: Vec<NodeId>) -> Self {
        let mut potions = useless;
        potions.retain(|&node| rules.event(&state, node).healing() > 0);
        potions.sort_by_key(|&node| Reverse(rules.event(&state, node).healing()));
        let branch = |&node: &NodeId| {
            let needed = rules.health_to_enter(&state, node)?;
            Some(if needed <= state.health { Branch::Enter(node) } else { Branch::PrepareFor(node) })
        };
        let branches = useful.iter().filter_map(branch).collect();
        Self { state, played, branches, potions, is_complete: true }
    }

    /// The next step towards surviving `fight`. Drinking the larger potions first, and stopping as soon as it is
    /// enough, gives each set of potions with none to spare exactly once. Of equal potions, one stands for all.
    fn drinking(rules: HealthRules, state: HeroState, played: usize, fight: NodeId, potions: &[NodeId]) -> Self {
        let healing = |potion: usize| rules.event(&state, potions[potion]).healing();
        let branches = if rules.can_enter(&state, fight) {
            vec![Branch::Enter(fight)]
        } else {
            let mut choices: Vec<usize> =
                (0..potions.len()).filter(|&at| at == 0 || healing(at) != healing(at - 1)).collect();
            // Large potions are the hardest to use without spilling, so the largest that fits is tried first.
            choices.sort_by_key(|&at| (Reverse((state.health + healing(at)).max(rules.cap)), healing(at)));
            choices.into_iter().map(|potion| Branch::Drink { potion, fight }).collect()
        };
        Self { state, played, branches, potions: potions.to_vec(), is_complete: false }
    }

    fn bytes(&self) -> usize {
        self.state.bytes() + self.branches.capacity() * size_of::<Branch>() + size_of_val(self.potions.as_slice())
    }
}

/// Whether a hero who has just entered these nodes must go on behind them.
fn is_on_errand(rules: HealthRules, entered: &[NodeId]) -> bool {
    let graph = rules.graph;
    let ends_errand = |&node: &NodeId| graph.nodes[node].has_reward || graph.nodes[node].is_junction;
    !entered.iter().any(ends_errand) && !graph.events.gains_may_hurt()
}

/// The nodes of the frontier that lead to something, the most promising last, and then the others.
///
/// A node leads to something if it is a target, or if one lies behind it by a way that does not touch the frontier
/// again. Whatever else lies behind the others can be entered without them.
fn split_frontier(rules: HealthRules, position: &GraphPosition) -> (Vec<NodeId>, Vec<NodeId>) {
    let distances = distances_to_targets(rules, position);
    let (mut useful, useless): (Vec<_>, Vec<_>) = position.frontier().partition(|&node| distances[node] != FAR);
    useful.sort_by_key(|&node| Reverse(distances[node]));
    (useful, useless)
}

/// Whether a node that is not entered may be worth entering for its own sake. A shared thing is, because it acts for
/// nodes elsewhere. A lone potion on the frontier is not, because it is drunk when a fight needs it, as long as
/// the hero is sure to be able to come back to it.
fn is_target(rules: HealthRules, position: &GraphPosition, id: NodeId) -> bool {
    let node = &rules.graph.nodes[id];
    if node.is_exit || node.is_junction {
        return true;
    }
    let can_wait = !rules.graph.is_directed() && rules.graph.offer(id).is_none();
    let is_waiting_potion = matches!(node.event, MapEvent::Potion(_)) && position.reached[id] && can_wait;
    !position.has_left(id) && (node.has_shared_thing || (node.has_reward && !is_waiting_potion))
}

/// The damage on the best way from each node to a target, less what the target heals. It is Dijkstra's algorithm.
fn distances_to_targets(rules: HealthRules, position: &GraphPosition) -> Vec<i64> {
    let graph = rules.graph;
    let damage = |node: NodeId| graph.events.at_strength(graph.nodes[node].event, position.strength).loss();
    let mut distances = vec![FAR; graph.nodes.len()];
    let mut heap = BinaryHeap::new();
    for node in position.entered.zeroes().filter(|&node| is_target(rules, position, node)) {
        distances[node] = damage(node) - graph.nodes[node].event.healing().min(rules.cap);
        heap.push(Reverse((distances[node], node)));
    }
    while let Some(Reverse((distance, node))) = heap.pop() {
        if distance > distances[node] || position.reached[node] {
            continue;
        }
        for next in graph.leading_to(node) {
            let through = distance + damage(next);
            if through < distances[next] && !graph.nodes[next].is_exit {
                distances[next] = through;
                heap.push(Reverse((through, next)));
            }
        }
    }
    distances
}

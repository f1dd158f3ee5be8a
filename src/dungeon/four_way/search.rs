//! The exact search: does a given starting health win? Depth first over the order of nodes, with two kinds of move.
//!
//! **Where no healing is lost,** a fight or a door can always be put off until just before it is needed: health and
//! keys are then no lower at any time. So some winning order, if any, is a series of errands, each a chain of nodes
//! from the frontier to a potion, a key, a gain or an exit, in which each node was brought within reach by the one
//! before. That fails where a gain may hurt, since a fight may then be dearer later, and any move may be next.
//!
//! **Under a cap** a fight may have to come early, to make room for a potion, so any fight may be next. But a potion
//! that opens no way can always be put off past a fight that the hero survives without it, since less of it spills
//! later. So such potions are drunk only before a fight that needs them, and no more of them than it needs. Every state
//! is first tried in the game in which nothing spills: what is lost there is lost.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::game::{Game, State};
use super::graph::NodeId;
use super::leads::leads;
use super::outlook;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::pruning::fired;

/// Bytes for each of the two memories, and for the line of play being tried.
const MOST_BYTES: usize = 80 << 20;

/// What is known of one set of entered nodes. Keys and strength follow from the set, so only health and the cap can differ.
#[derive(Clone, Copy)]
struct Known {
    cap: i64,
    /// Lost with this much health under `cap`, and so with less of either.
    lost_with: i64,
    /// Won with this much health under `cap`.
    won_with: i64,
}

/// What the searches on one graph have learnt. It holds for every starting health.
#[derive(Default)]
pub struct Search {
    /// For the game in which nothing spills, and for the one in which healing does.
    memories: [FxHashMap<FixedBitSet, Known>; 2],
}

#[derive(Clone, Copy)]
enum Move {
    Enter(NodeId),
    /// Sets about drinking for a fight that would kill the hero now.
    Prepare(NodeId),
    /// Drinks this one of the fork's potions.
    Drink {
        potion: usize,
        fight: NodeId,
    },
}

/// A state and the moves still to try in it, the most promising last.
struct Fork {
    state: State,
    /// How many nodes the order has in this state.
    played: usize,
    moves: Vec<Move>,
    /// Potions on the frontier that open no way, largest first.
    potions: Vec<NodeId>,
    /// Whether the moves are all that there are, not just those that carry on an errand or a drink.
    is_complete: bool,
}

enum Arrival {
    Won,
    Lost,
    Fork(Fork),
}

impl Search {
    /// A winning order of nodes from `state`, or `None` if there is none.
    pub fn run(&mut self, game: Game, state: State, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, Exhausted> {
        self.explore(game, state, false, effort)
    }

    /// With `verdict_only`, a state known to win ends the search, and the order is left unfinished.
    fn explore(
        &mut self,
        game: Game,
        state: State,
        verdict_only: bool,
        effort: &mut Effort,
    ) -> Result<Option<Vec<NodeId>>, Exhausted> {
        let (mut order, mut forks, mut bytes) = (Vec::new(), Vec::<Fork>::new(), 0);
        let mut arrival = self.arrive(game, state, None, &mut order, verdict_only, effort)?;
        loop {
            match arrival {
                Arrival::Won => {
                    for fork in &forks {
                        self.remember(game, &fork.state, true);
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
                return Err(Exhausted);
            }
            while let Some(fork) = forks.pop_if(|fork| fork.moves.is_empty()) {
                bytes -= fork.bytes();
                if fork.is_complete {
                    self.remember(game, &fork.state, false);
                }
            }
            let Some((next, fork)) = forks.last_mut().and_then(|fork| Some((fork.moves.pop()?, &*fork))) else {
                return Ok(None);
            };
            order.truncate(fork.played);
            effort.spend(8 + fork.state.bytes() / 64)?;
            let mut state = fork.state.clone();
            arrival = match next {
                Move::Enter(node) => {
                    order.push(node);
                    if game.graph.nodes[node].is_exit {
                        Arrival::Won
                    } else {
                        game.enter(&mut state, node, |_| {});
                        self.arrive(game, state, Some(fork), &mut order, verdict_only, effort)?
                    }
                }
                Move::Prepare(fight) => Arrival::Fork(Fork::drinking(game, state, order.len(), fight, &fork.potions)),
                Move::Drink { potion, fight } => {
                    order.push(fork.potions[potion]);
                    game.enter(&mut state, fork.potions[potion], |_| {});
                    Arrival::Fork(Fork::drinking(game, state, order.len(), fight, &fork.potions[potion + 1..]))
                }
            };
        }
    }

    /// Makes the safe moves, and sees what there is to choose from.
    fn arrive(
        &mut self,
        game: Game,
        mut state: State,
        from: Option<&Fork>,
        order: &mut Vec<NodeId>,
        verdict_only: bool,
        effort: &mut Effort,
    ) -> Result<Arrival, Exhausted> {
        if game.settle(&mut state, order) {
            return Ok(Arrival::Won);
        }
        match self.memories[usize::from(game.spills)].get(&state.entered) {
            Some(known) if game.cap <= known.cap && state.health <= known.lost_with => {
                fired("dungeons: lost before with as much health");
                return Ok(Arrival::Lost);
            }
            Some(known) if verdict_only && game.cap == known.cap && state.health >= known.won_with => {
                fired("dungeons: won before with as little health");
                return Ok(Arrival::Won);
            }
            _ => {}
        }
        let is_lost = if game.spills {
            self.explore(Game { spills: false, ..game }, state.clone(), true, effort)?.is_none()
        } else {
            outlook::is_hopeless(game, &state, effort)?
        };
        if is_lost {
            fired(if game.spills {
                "dungeons: lost even if nothing spills"
            } else {
                "dungeons: the outlook is hopeless"
            });
            self.remember(game, &state, false);
            return Ok(Arrival::Lost);
        }
        effort.spend(game.graph.size())?;
        let (leads, idle) = leads(game, &state);
        if !idle.is_empty() {
            fired("dungeons: a node opens no way");
        }
        if game.spills {
            return Ok(Arrival::Fork(Fork::under_cap(game, state, order.len(), &leads, idle)));
        }
        let is_reward = |&node: &NodeId| game.graph.nodes[node].deed.is_reward();
        let errand = from.filter(|from| !game.cells.gains_may_hurt() && !order[from.played..].iter().any(is_reward));
        let carries_on = |node: NodeId| errand.is_none_or(|from| !from.state.reached[node]);
        if !leads.iter().all(|&node| carries_on(node)) {
            fired("dungeons: an errand is finished first");
        }
        let moves = leads.into_iter().filter(|&node| carries_on(node) && game.can_enter(&state, node));
        let moves = moves.map(Move::Enter).collect();
        Ok(Arrival::Fork(Fork {
            state,
            played: order.len(),
            moves,
            potions: Vec::new(),
            is_complete: errand.is_none(),
        }))
    }

    fn remember(&mut self, game: Game, state: &State, is_won: bool) {
        let memory = &mut self.memories[usize::from(game.spills)];
        if memory.len() * (128 + state.entered.len() / 8) > MOST_BYTES {
            memory.clear();
        }
        let unknown = Known { cap: game.cap, lost_with: 0, won_with: i64::MAX };
        let known = memory.entry(state.entered.clone()).or_insert(unknown);
        if known.cap != game.cap {
            *known = unknown;
        }
        if is_won {
            known.won_with = known.won_with.min(state.health);
        } else {
            known.lost_with = known.lost_with.max(state.health);
        }
    }
}

impl Fork {
    fn under_cap(game: Game, state: State, played: usize, leads: &[NodeId], mut potions: Vec<NodeId>) -> Self {
        potions.retain(|&node| game.deed(&state, node).heal() > 0);
        potions.sort_by_key(|&node| Reverse(game.deed(&state, node).heal()));
        let moves = leads.iter().filter_map(|&node| match game.deed(&state, node).damage() {
            _ if game.can_enter(&state, node) => Some(Move::Enter(node)),
            damage => (1..game.cap).contains(&damage).then_some(Move::Prepare(node)),
        });
        Self { moves: moves.collect(), state, played, potions, is_complete: true }
    }

    /// The next step towards surviving `fight`. Drinking the larger potions first, and stopping as soon as it is enough,
    /// gives each set of potions with none to spare exactly once. Of equal potions, one stands for all.
    fn drinking(game: Game, state: State, played: usize, fight: NodeId, potions: &[NodeId]) -> Self {
        let heal = |potion: usize| game.deed(&state, potions[potion]).heal();
        let lacking = game.deed(&state, fight).damage() + 1 - state.health;
        let moves = if lacking <= 0 {
            vec![Move::Enter(fight)]
        } else {
            let mut choices: Vec<usize> =
                (0..potions.len()).filter(|&at| at == 0 || heal(at) != heal(at - 1)).collect();
            // Large potions are the hardest to use without spilling, so the largest that fits is tried first.
            choices.sort_by_key(|&at| (Reverse((state.health + heal(at)).max(game.cap)), heal(at)));
            choices.into_iter().map(|potion| Move::Drink { potion, fight }).collect()
        };
        Self { state, played, moves, potions: potions.to_vec(), is_complete: false }
    }

    fn bytes(&self) -> usize {
        self.state.bytes() + self.moves.capacity() * size_of::<Move>() + size_of_val(self.potions.as_slice())
    }
}

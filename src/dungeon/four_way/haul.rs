//! The most health that a hero on credit could bring to the goal: one who may be in debt until then, and needs no keys.
//!
//! Order no longer matters to such a hero, only the connected set of nodes that is entered. No real hero ends with more,
//! so the best set gives a bound. Where the last fight is the hardest, it is the answer.
//!
//! This is the prize-collecting Steiner tree problem, which dynamic programming solves on a narrow map. A line sweeps
//! over it, and all that the nodes ahead need to know of those behind is which nodes on the line are in the set, and
//! which of those are joined already.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::graph::{FAR, Graph, NodeId, START};
use crate::dungeon::cells::{Cells, Deed};
use crate::dungeon::effort::{Effort, Exhausted};

/// Four bits for each seat on the line: 0 if its node is not in the set, and else 1 more than its group's first seat.
type Line = u64;
const SEATS: usize = 15;
/// Set once a node next to the goal is in the set. The goal itself leads nowhere, so it has no seat.
const AT_GOAL: Line = 1 << (4 * SEATS);
/// Lines that may be remembered, at four bytes each.
const MOST_LINES: usize = 20_000_000;
/// Putting a set in order takes time in the square of its nodes.
const MOST_NODES: usize = 3000;

/// A sweep that can be taken up again when there is more work to spare.
pub struct Haul<'a> {
    graph: &'a Graph,
    goal: NodeId,
    /// The most that each node can add to health; nothing for an enemy that cannot be beaten.
    changes: Vec<Option<i64>>,
    turns: Vec<Turn>,
    /// With the best change in health behind each.
    lines: IndexMap<Line, i64, FxBuildHasher>,
    /// For each turn taken and each line after it: twice the place of the line before, and 1 if the node was taken.
    trails: Vec<Vec<u32>>,
    /// The best finished set: its change in health, and its last turn and step.
    best: Option<(i64, usize, u32)>,
}

/// A node's turn to be taken or left. Sets of seats are lines with 15 in each.
struct Turn {
    node: NodeId,
    seat: usize,
    /// Its neighbours on the line; those of them that do no harm; and the nodes that have no neighbour ahead after this.
    around: Line,
    harmless: Line,
    leaving: Line,
    is_at_goal: bool,
    is_past_start: bool,
}

impl<'a> Haul<'a> {
    /// Nothing if the map is too wide or too large.
    pub fn new(cells: &Cells, graph: &'a Graph) -> Option<Self> {
        let goal = graph.nodes.iter().position(|node| node.is_exit)?;
        if goal == START || !graph.is_whole || graph.nodes.len() > MOST_NODES {
            return None;
        }
        let changes = graph.nodes.iter().map(|node| match cells.at_best(node.deed) {
            // Another piece of a split object may have acted for this one.
            deed if node.split.is_some() => Some(deed.heal()),
            Deed::Foe(_) => None,
            deed => Some(deed.heal() - deed.damage()),
        });
        let changes: Vec<Option<i64>> = changes.collect();
        let sweep = |axis: usize| {
            let mut order: Vec<NodeId> = (0..changes.len()).filter(|&node| node != goal).collect();
            order.sort_by_key(|&node| {
                let position = cells.position(graph.nodes[node].cell);
                (position[axis], position[1 - axis])
            });
            turns(graph, &changes, &order)
        };
        let turns = [0, 1].into_iter().filter_map(sweep).min_by_key(|turns| turns.iter().map(|it| it.seat).max())?;
        let lines = [(0, 0)].into_iter().collect();
        Some(Self { graph, goal, changes, turns, lines, trails: Vec::new(), best: None })
    }

    /// The least health of a hero on credit, and an order of their set. Nothing if there is none, or the sweep is too large.
    pub fn finish(&mut self, effort: &mut Effort) -> Result<Option<(i64, Vec<NodeId>)>, Exhausted> {
        while self.trails.len() < self.turns.len() {
            if self.trails.iter().map(Vec::len).sum::<usize>() + 2 * self.lines.len() > MOST_LINES {
                return Ok(None);
            }
            effort.spend(2 * self.lines.len())?;
            self.take_turn();
        }
        let Some(((change, last, mut step), at_goal)) = self.best.zip(self.changes[self.goal]) else { return Ok(None) };
        let mut is_taken = vec![false; self.changes.len()];
        for turn in (0..=last).rev() {
            is_taken[self.turns[turn].node] = step % 2 == 1;
            step = turn.checked_sub(1).map_or(0, |before| self.trails[before][step as usize / 2]);
        }
        Ok(Some((1 - change - at_goal, self.order(is_taken, effort)?)))
    }

    fn take_turn(&mut self) {
        let (turn, mut trail) = (&self.turns[self.trails.len()], Vec::new());
        let (change, mut lines) = (self.changes[turn.node], IndexMap::<Line, i64, FxBuildHasher>::default());
        lines.reserve(self.lines.len());
        for (place, (&line, &before)) in self.lines.iter().enumerate() {
            // A set may as well have every harmless node that it touches.
            let may_leave = turn.node != START && (line & turn.around == 0 || change.is_none_or(|change| change < 0));
            let taken = change.filter(|_| seats(turn.harmless).all(|seat| group(line, seat) != 0));
            for (is_taken, change) in [(false, may_leave.then_some(0)), (true, taken)] {
                let Some(total) = change.map(|change| before + change) else { continue };
                let (step, joined) = (2 * place as u32 + u32::from(is_taken), turn.join(line, is_taken));
                let (next, closed) = leave(joined, turn.leaving);
                if closed == 0 {
                    let entry = lines.entry(next);
                    let (at, known) = (entry.index(), entry.or_insert(i64::MIN));
                    trail.extend((at == trail.len()).then_some(step));
                    if total > *known {
                        (*known, trail[at]) = (total, step);
                    }
                } else if closed == 1 && next == AT_GOAL && turn.is_past_start {
                    self.best = self.best.max(Some((total, self.trails.len(), step)));
                }
            }
        }
        self.lines = lines;
        self.trails.push(trail);
    }

    /// The set in an order that can be walked: always on to the nearest reward, and last to the goal.
    fn order(&self, mut is_ahead: Vec<bool>, effort: &mut Effort) -> Result<Vec<NodeId>, Exhausted> {
        let (mut order, graph) = (vec![START], self.graph);
        (is_ahead[START], is_ahead[self.goal]) = (false, true);
        while is_ahead[self.goal] {
            effort.spend(graph.size())?;
            let mut before = vec![None; is_ahead.len()];
            let mut heap: BinaryHeap<_> = order.iter().map(|&node| Reverse((0, node))).collect();
            let mut end = self.goal;
            while let Some(Reverse((damage, node))) = heap.pop() {
                if is_ahead[node] && (node == self.goal || graph.nodes[node].deed.is_reward()) {
                    end = node;
                    break;
                }
                for next in graph.around(node).filter(|&next| is_ahead[next]) {
                    if before[next].is_none() {
                        before[next] = Some(node);
                        let more = self.changes[next].map_or(0, |change| (-change).max(0));
                        heap.push(Reverse((if next == self.goal { FAR } else { damage + more }, next)));
                    }
                }
            }
            let way: Vec<NodeId> =
                std::iter::successors(Some(end), |&node| before[node]).take_while(|&node| is_ahead[node]).collect();
            for &node in &way {
                is_ahead[node] = false;
            }
            order.extend(way.iter().rev());
        }
        Ok(order)
    }
}

/// Seats each node from its turn until that of its last neighbour; nothing if there are too few seats.
fn turns(graph: &Graph, changes: &[Option<i64>], order: &[NodeId]) -> Option<Vec<Turn>> {
    let neighbours = |node: NodeId| graph.around(node).filter(|&next| !graph.nodes[next].is_exit);
    let (mut seated, mut taken, mut turns) = (vec![None; changes.len()], 0, Vec::new());
    for &node in order {
        let seat = (0..SEATS).find(|&seat| group(taken, seat) == 0)?;
        seated[node] = Some(seat);
        let line = |is_in: &dyn Fn(NodeId) -> bool| {
            let nodes = neighbours(node).chain([node]).filter(|&other| is_in(other));
            nodes.filter_map(|other| seated[other]).fold(0, |line, seat| line | 15 << (4 * seat))
        };
        let turn = Turn {
            node,
            seat,
            around: line(&|other| other != node),
            harmless: line(&|other| other != node && changes[other].is_some_and(|change| change >= 0)),
            leaving: line(&|other| neighbours(other).all(|next| seated[next].is_some())),
            is_at_goal: graph.around(node).any(|next| graph.nodes[next].is_exit),
            is_past_start: seated[START].is_some(),
        };
        taken = (taken | 15 << (4 * seat)) & !turn.leaving;
        turns.push(turn);
    }
    Some(turns)
}

impl Turn {
    /// The line with this node seated, in one group with its neighbours if it is taken.
    fn join(&self, line: Line, is_taken: bool) -> Line {
        if !is_taken {
            return line;
        }
        let groups = seats(line & self.around).map(|seat| members(line, group(line, seat)));
        let joined = groups.fold(15 << (4 * self.seat), |all, members| all | members);
        name(line, joined) | if self.is_at_goal { AT_GOAL } else { 0 }
    }
}

/// The line without the `leaving` seats, and how many groups have no seat left: those can never be joined.
fn leave(mut line: Line, leaving: Line) -> (Line, u32) {
    let mut closed = 0;
    while let Some(seat) = seats(line & leaving).next() {
        let staying = members(line, group(line, seat)) & !leaving;
        line &= !members(line, group(line, seat));
        if staying == 0 { closed += 1 } else { line = name(line, staying) }
    }
    (line, closed)
}

/// 1 in every seat.
const ONES: Line = (AT_GOAL - 1) / 15;

fn group(line: Line, seat: usize) -> Line {
    line >> (4 * seat) & 15
}

/// 1 in each seat that is not 0.
fn occupied(line: Line) -> Line {
    (line | line >> 1 | line >> 2 | line >> 3) & ONES
}

fn seats(line: Line) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(occupied(line)), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize / 4)
}

fn members(line: Line, group: Line) -> Line {
    (occupied(line ^ (ONES * group)) ^ ONES) * 15
}

/// The line with these `members` as one group.
fn name(line: Line, members: Line) -> Line {
    line & !members | (ONES * Line::from(members.trailing_zeros() / 4 + 1)) & members
}

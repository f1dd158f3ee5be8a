//! From one layer to the next: every node activates one unit or passes, and at the end of a round the units run.
//!
//! The work is arranged by the fleet that results, so that each new group is made, bounded and thinned in one go, in
//! cache, and independently of the others.

use super::dominance::{Dominance, thin};
use super::layer::{Group, Layer, Link, Node};
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass, span};
use crate::grid::model::Model;

use crate::grid::rules::Overflow;

/// One choice, made by every node of a group that can afford it.
#[derive(Clone, Copy)]
pub struct Move {
    /// A hash of the fleet that results.
    key: u64,
    group: u32,
    /// The number of the group's first node.
    first: u32,
    pub activated: Option<u8>,
}

/// The moves worth trying from a layer.
pub fn moves(model: &Model, layer: &Layer) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut first = 0;
    // A unit that would never run can still help, by spending what a harmful unit would have run on. If nothing
    // consumes what it costs, though, passing leaves the same units running and at least as much in stock.
    let useful = |&component: &usize| {
        let recipe = &model.recipes[component];
        recipe.delay < layer.left || recipe.cost.iter().any(|&(resource, _)| model.consumed[resource])
    };
    for (index, group) in layer.groups.iter().enumerate() {
        let possible = |&component: &usize| {
            let affords = |span: &[i64]| model.recipes[component].cost.iter().all(|&(r, amount)| span[r] >= amount);
            model.allows(&group.fleet, component) && group.spans.chunks_exact(2 * model.resources()).any(affords)
        };
        let choices = (0..model.recipes.len()).filter(useful).filter(possible).map(|component| Some(component as u8));
        let group_move = |activated| Move { key: 0, group: index as u32, first, activated };
        moves.extend(std::iter::once(None).chain(choices).map(group_move));
        first += group.nodes.len() as u32;
    }
    moves
}

/// What making the next layer takes.
pub struct Expansion<'a> {
    pub pass: &'a Pass<'a>,
    pub parents: &'a Layer,
    pub ends_round: bool,
    pub bounds: &'a Bounds,
}

/// Part of a new layer.
pub struct Offspring {
    pub groups: Vec<Group>,
    /// How often each of the pool's prices gave the bound.
    pub uses: Vec<u32>,
}

impl Expansion<'_> {
    /// Orders the moves by the fleet that results, and cuts them into batches of about `size` nodes between fleets.
    pub fn batches<'m>(&self, moves: &'m mut [Move], size: usize) -> Vec<&'m [Move]> {
        let mut fleet = Vec::new();
        for step in moves.iter_mut() {
            self.fleet_after(*step, &mut fleet);
            step.key = fleet
                .iter()
                .fold(0, |key: u64, &n| (key.rotate_left(23) ^ n as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        }
        moves.sort_unstable_by_key(|step| (step.key, step.group, step.activated));
        let mut nodes = 0;
        let same_batch = |step: &Move, next: &Move| {
            nodes += self.parents.groups[step.group as usize].nodes.len();
            step.key == next.key || nodes < size || std::mem::take(&mut nodes) == 0
        };
        moves.chunk_by(same_batch).collect()
    }

    fn fleet_after(&self, step: Move, fleet: &mut Vec<i64>) {
        fleet.clone_from(&self.parents.groups[step.group as usize].fleet);
        if let Some(component) = step.activated {
            fleet[self.pass.model.recipes[usize::from(component)].queue.end - 1] += 1;
        }
        if self.ends_round {
            self.pass.model.advance(fleet);
        }
    }

    pub fn offspring(&self, mut moves: &[Move]) -> Result<Offspring, Halt> {
        let mut appraiser = Appraiser::new(self.pass.model, self.bounds);
        let mut groups = Vec::new();
        let (mut brood, mut other) = (Group::default(), Vec::new());

        while let [first, rest @ ..] = moves {
            self.fleet_after(*first, &mut brood.fleet);
            let same_fleet = |step: &&Move| {
                step.key == first.key && {
                    self.fleet_after(**step, &mut other);
                    other == brood.fleet
                }
            };
            let (siblings, later) = moves.split_at(1 + rest.iter().take_while(same_fleet).count());
            moves = later;
            self.pass.check_time()?;
            self.breed(siblings, &mut brood)?;
            appraiser.sift(&mut brood, self.pass.wanted, |_, _| {});
            if !brood.nodes.is_empty() {
                self.pass.check_time()?;
                groups.push(thin(self.pass.model, self.pass.dominance, &brood));
            }
        }
        Ok(Offspring { groups, uses: appraiser.uses })
    }

    /// Fills `brood` with the outcomes of moves that all lead to its fleet.
    fn breed(&self, moves: &[Move], brood: &mut Group) -> Result<(), Halt> {
        let Group { fleet, nodes, spans, .. } = brood;
        nodes.clear();
        spans.clear();
        for &Move { group, first, activated, .. } in moves {
            let parents = self.parents.groups[group as usize].spans.chunks_exact(2 * self.pass.model.resources());
            for (parent, span) in (first..).zip(parents) {
                let at = spans.len();
                spans.extend_from_slice(span);
                if activated.is_none_or(|component| {
                    span::pay(&self.pass.model.recipes[usize::from(component)], &mut spans[at..])
                }) {
                    nodes.push(Node { bound: f64::INFINITY, link: Link { parent, activated } });
                } else {
                    spans.truncate(at);
                }
            }
        }
        if self.ends_round {
            let minute = self.pass.model.minute(self.parents.left - 1);
            span::produce(self.pass.model, fleet, spans, nodes).map_err(|failure| {
                match (failure, self.pass.dominance) {
                    (span::Failure::Overflow { resource }, Dominance::Strict) => {
                        Halt::Overflow(Overflow { resource, minute })
                    }
                    // What overflows in a span may be a position that no play reaches.
                    _ => Halt::Blurred,
                }
            })?;
        }
        Ok(())
    }
}

//! The moves among which the best player chooses. Each is a choice, and all that then follows without one.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use crate::dungeon::Dungeon;
use crate::dungeon::damage::{FairDice, ThingDamage};
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::safe::{self, HealthRisk};
use crate::dungeon::graph::{Exploration, GraphPosition, MapGraph, MapThing, NodeId, START};
use crate::dungeon::map::{Actor, WAY_DOWN, WAY_RIGHT};
use crate::dungeon::path::Path;
use crate::hero::foes::Strength;
use crate::support::budget::Budget;

/// Cells looked at, past which a path through given stops is given up.
const MOST_WALKING: u64 = 200_000_000;

/// One choice, and what follows from it.
pub struct Choice<P> {
    pub damages: Vec<ThingDamage>,
    /// The cells or nodes in which things act, for [`Choices::path`].
    pub stops: Vec<usize>,
    /// The position that it leads to, unless it ends in the goal.
    pub next: Option<P>,
}

/// The positions and moves of one way of moving.
pub trait Choices {
    type Position;
    /// It is equal for equivalent positions, and rises with every move.
    type Key: Ord;

    fn key(&self, position: &Self::Position) -> Self::Key;
    /// The move into the start, if that is legal.
    fn opening(&self) -> Option<Choice<Self::Position>>;
    /// The moves are in the same order for equivalent positions.
    fn moves(&self, position: &Self::Position) -> Vec<Choice<Self::Position>>;
    /// The time that finding a move takes, in multiplications.
    fn cost(&self) -> u64;
    /// Every cell walked by a hero who makes these stops.
    fn path(&self, stops: Vec<usize>, budget: &Budget<'_>) -> Result<Path, GaveUp>;
}

/// Where a hero who moves right and down is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RightDownPosition {
    cell: usize,
    /// The objects of many cells that have acted and may be met again, in order.
    spent: Vec<usize>,
}

pub struct RightDownChoices<'a> {
    dungeon: &'a Dungeon,
    dice: &'a FairDice<'a>,
    /// The last row and column of each object of many cells.
    ends: HashMap<usize, [usize; 2]>,
}

impl<'a> RightDownChoices<'a> {
    pub fn new(dungeon: &'a Dungeon, dice: &'a FairDice<'a>) -> Self {
        let map = &dungeon.map;
        let mut ends = HashMap::new();
        if map.features.iter().any(|feature| feature.is_one_object) {
            for cell in 0..map.cells.len() {
                for (_, actor) in map.actors(cell) {
                    if let Actor::Object(object) = actor {
                        let [row, column] = map.position(cell);
                        let end = ends.entry(object).or_insert([0, 0]);
                        *end = [row, column.max(end[1])];
                    }
                }
            }
        }
        Self { dungeon, dice, ends }
    }

    fn enter(&self, cell: usize, mut spent: Vec<usize>) -> Choice<RightDownPosition> {
        let map = &self.dungeon.map;
        let mut damages = Vec::new();
        for (content, actor) in map.actors(cell) {
            if let Actor::Object(object) = actor {
                let Err(place) = spent.binary_search(&object) else { continue };
                spent.insert(place, object);
            }
            damages.push(self.dice.damage(content, Strength::default()));
        }
        let [row, column] = map.position(cell);
        spent.retain(|object| row <= self.ends[object][0] && column <= self.ends[object][1]);
        let next = (!self.dungeon.is_goal(cell)).then_some(RightDownPosition { cell, spent });
        Choice { damages, stops: vec![cell], next }
    }
}

impl Choices for RightDownChoices<'_> {
    type Position = RightDownPosition;
    type Key = RightDownPosition;

    fn key(&self, position: &RightDownPosition) -> RightDownPosition {
        position.clone()
    }

    fn opening(&self) -> Option<Choice<RightDownPosition>> {
        Some(self.enter(self.dungeon.start, Vec::new()))
    }

    fn moves(&self, position: &RightDownPosition) -> Vec<Choice<RightDownPosition>> {
        let map = &self.dungeon.map;
        let [bottom, right] = map.position(self.dungeon.goal());
        let mut moves = Vec::new();
        for (next, way) in map.around(position.cell) {
            let [row, column] = map.position(next);
            if matches!(way, WAY_RIGHT | WAY_DOWN) && row <= bottom && column <= right {
                moves.push(self.enter(next, position.spent.clone()));
            }
        }
        moves
    }

    fn cost(&self) -> u64 {
        5_000
    }

    fn path(&self, stops: Vec<usize>, _: &Budget<'_>) -> Result<Path, GaveUp> {
        Ok(stops.into())
    }
}

pub struct FourWayChoices<'a, 'd> {
    graph: &'a MapGraph<'a>,
    dice: &'a FairDice<'d>,
    /// The goals, the offers, the ends of one-way steps, and the nodes that may do a hero some good or that act for
    /// nodes elsewhere.
    targets: FixedBitSet,
}

impl<'a, 'd> FourWayChoices<'a, 'd> {
    /// The graph must be whole, and keep every thing.
    pub fn new(graph: &'a MapGraph<'a>, dice: &'a FairDice<'d>) -> Self {
        let is_worth_meeting = |thing: &MapThing| {
            !thing.is_obstacle
                || thing.event.is_reward()
                || (graph.has_shared_things && graph.events.dungeon.map.is_object(thing.content))
        };
        let mut targets = graph.empty_set();
        for node in 0..graph.nodes.len() {
            let is_way_on = graph.is_goal(node) || graph.nodes[node].is_junction || graph.offer(node).is_some();
            targets.set(node, is_way_on || graph.things(node).iter().any(is_worth_meeting));
        }
        Self { graph, dice, targets }
    }

    /// A path that meets what this one does, and also takes all that is safe as soon as it can. There is none if the
    /// hero cannot enter the start.
    pub fn with_all_that_is_safe(&self, path: &Path, budget: &Budget<'_>) -> Result<Option<Path>, GaveUp> {
        let graph = self.graph;
        let Some(Choice { mut stops, mut next, .. }) = self.opening() else { return Ok(None) };
        let mut meter = budget.meter();
        let mut offers = path.offers.iter();
        for &[from, to] in path.array_windows() {
            let Some(exploration) = next else { break };
            let Some(mut node) = graph.node_at(to) else { return Ok(None) };
            if from == to {
                let Some(offer) = offers.next().and_then(|&index| graph.node_of_offer(node, index)) else {
                    return Ok(None);
                };
                node = offer;
            }
            if exploration.position.entered[node] {
                next = Some(exploration);
                continue;
            }
            meter.spend(10 * exploration.frontier.len())?;
            let Some(place) = exploration.place_of(node) else { return Ok(None) };
            let choice = self.enter(exploration, place);
            stops.extend(choice.stops);
            next = choice.next;
        }
        self.path(stops, budget).map(Some)
    }

    fn is_safe(&self, position: &GraphPosition, node: NodeId) -> bool {
        let risk = HealthRisk::unknown(self.graph.events.dungeon.max_health);
        let damage_now = |content, _| self.dice.damage(content, position.strength);
        self.graph.can_unlock(position, node) && safe::for_winning(self.graph, position, node, risk, damage_now)
    }

    /// Enters the node at this place in the frontier, and then all that is safe.
    fn enter(&self, mut exploration: Exploration, place: usize) -> Choice<Exploration> {
        let chosen = exploration.frontier[place];
        let mut damages = Vec::new();
        let mut stops = Vec::new();
        let mut meet = |node, thing: &MapThing, strength| {
            let damage = self.dice.damage(thing.content, strength);
            if !damage.is_zero() {
                damages.push(damage);
            }
            stops.push(node);
        };
        exploration.enter(self.graph, place, &mut meet);
        if self.graph.is_goal(chosen) {
            stops.push(chosen);
            return Choice { damages, stops, next: None };
        }
        exploration.enter_all(self.graph, |position, node| self.is_safe(position, node), &mut meet);
        Choice { damages, stops, next: Some(exploration) }
    }

    /// The place in the frontier of a goal, if entering it now is a certain win.
    fn harmless_goal(&self, exploration: &Exploration) -> Option<usize> {
        let graph = self.graph;
        let position = &exploration.position;
        let never_hurts = |thing: &MapThing| {
            self.dice.damage(thing.content, position.strength).most().is_some_and(|amount| amount <= 0)
        };
        let is_harmless = |&&goal: &&NodeId| {
            let is_open = position.reached[goal] && graph.can_unlock(position, goal);
            is_open && graph.things(goal).len() <= 1 && graph.things_to_meet(position, goal).all(never_hurts)
        };
        exploration.place_of(*graph.goals.iter().find(is_harmless)?)
    }

    /// The targets, and the nodes from which one that is not reached yet can be, by a way that does not touch the
    /// frontier again. Any other node can only cost health or a key, and its roll tells nothing about the rest.
    fn worth_entering(&self, position: &GraphPosition) -> FixedBitSet {
        let mut stack: Vec<NodeId> = self.targets.difference(&position.reached).collect();
        let mut is_worth_it = self.targets.clone();
        while let Some(node) = stack.pop() {
            for next in self.graph.leading_to(node) {
                if !is_worth_it.put(next) && !position.reached[next] {
                    stack.push(next);
                }
            }
        }
        is_worth_it
    }
}

impl Choices for FourWayChoices<'_, '_> {
    type Position = Exploration;
    type Key = (usize, FixedBitSet);

    fn key(&self, exploration: &Exploration) -> Self::Key {
        self.graph.progress(&exploration.position)
    }

    fn opening(&self) -> Option<Choice<Exploration>> {
        let exploration = Exploration::new(self.graph);
        self.graph.can_unlock(&exploration.position, START).then(|| self.enter(exploration, 0))
    }

    fn moves(&self, exploration: &Exploration) -> Vec<Choice<Exploration>> {
        if let Some(place) = self.harmless_goal(exploration) {
            return vec![self.enter(exploration.clone(), place)];
        }
        let Exploration { position, frontier } = exploration;
        let is_worth_it = self.worth_entering(position);
        let is_choice =
            |&place: &usize| is_worth_it[frontier[place]] && self.graph.can_unlock(position, frontier[place]);
        let mut places: Vec<usize> = (0..frontier.len()).filter(is_choice).collect();
        // The frontier's own order depends on how the position came about.
        places.sort_unstable_by_key(|&place| frontier[place]);
        places.into_iter().map(|place| self.enter(exploration.clone(), place)).collect()
    }

    fn cost(&self) -> u64 {
        5_000 + 50 * self.graph.nodes.len() as u64
    }

    fn path(&self, stops: Vec<usize>, budget: &Budget<'_>) -> Result<Path, GaveUp> {
        self.graph.path_through(&stops, &mut Effort::at_most(MOST_WALKING, budget))
    }
}

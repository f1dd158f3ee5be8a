//! The moves among which the best player chooses. Each is a choice, and all that then follows without one.

use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet;

use super::blow::{Blow, Blows};
use crate::dungeon::cells::Deed;
use crate::dungeon::layout::{Layout, Progress, Thing};
use crate::dungeon::map::Actor;
use crate::dungeon::need::meetings;
use crate::dungeon::regions::NodeId;
use crate::dungeon::{Action, Dungeon, MaxHealth};
use crate::hero::Effect;
use crate::hero::foes::Strength;

pub struct Move<P> {
    pub blows: Vec<Blow>,
    /// The cells or nodes in which things act, for [`Choices::path`].
    pub stops: Vec<usize>,
    /// Missing if it ends in the goal.
    pub next: Option<P>,
}

pub trait Choices {
    type Position;
    /// Equal for equivalent positions. It rises with every move.
    type Key: Ord;

    fn key(position: &Self::Position) -> Self::Key;
    /// The move into the start, if that is legal.
    fn opening(&self) -> Option<Move<Self::Position>>;
    /// In the same order for equivalent positions.
    fn moves(&self, position: &Self::Position) -> Vec<Move<Self::Position>>;
    /// The time that finding a move takes, in multiplications.
    fn cost(&self) -> u64;
    fn path(&self, stops: Vec<usize>) -> Option<Vec<usize>>;
}

/// A position is a cell, and the objects that have acted and may be met again.
pub struct RightDown<'a> {
    dungeon: &'a Dungeon,
    blows: Blows<'a>,
    /// The last row and column of each object.
    ends: HashMap<usize, [usize; 2]>,
}

impl<'a> RightDown<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        let (map, mut ends) = (&dungeon.map, HashMap::new());
        for cell in (0..map.cells.len()).take_while(|_| !map.features.is_empty()) {
            for content in map.contents(cell) {
                if let Some(Actor::Object(object)) = map.actor_of(cell, content) {
                    let ([row, column], end) = (map.position(cell), ends.entry(object).or_insert([0, 0]));
                    *end = [row, column.max(end[1])];
                }
            }
        }
        Self { dungeon, blows: Blows::new(dungeon), ends }
    }

    fn enter(&self, cell: usize, mut spent: Vec<usize>) -> Move<(usize, Vec<usize>)> {
        let (map, mut blows) = (&self.dungeon.map, Vec::new());
        for content in map.contents(cell) {
            let acts = match map.actor_of(cell, content) {
                Some(Actor::Object(object)) => {
                    spent.binary_search(&object).map_err(|at| spent.insert(at, object)).is_err()
                }
                actor => actor.is_some(),
            };
            blows.extend(acts.then(|| self.blows.of(content, Strength::default())));
        }
        let [row, column] = map.position(cell);
        spent.retain(|object| row <= self.ends[object][0] && column <= self.ends[object][1]);
        Move { blows, stops: vec![cell], next: (cell != self.dungeon.goal).then_some((cell, spent)) }
    }
}

impl Choices for RightDown<'_> {
    type Position = (usize, Vec<usize>);
    type Key = Self::Position;

    fn key(position: &Self::Position) -> Self::Key {
        position.clone()
    }

    fn opening(&self) -> Option<Move<Self::Position>> {
        Some(self.enter(self.dungeon.start, Vec::new()))
    }

    fn moves(&self, (cell, spent): &Self::Position) -> Vec<Move<Self::Position>> {
        let (map, [bottom, right]) = (&self.dungeon.map, self.dungeon.map.position(self.dungeon.goal));
        let is_ahead =
            |&(next, way): &(usize, u8)| way <= 2 && map.position(next)[0] <= bottom && map.position(next)[1] <= right;
        map.around(*cell).filter(is_ahead).map(|(next, _)| self.enter(next, spent.clone())).collect()
    }

    fn cost(&self) -> u64 {
        5_000
    }

    fn path(&self, stops: Vec<usize>) -> Option<Vec<usize>> {
        Some(stops)
    }
}

/// A position is the things that have acted.
pub struct FourWay<'a> {
    layout: &'a Layout<'a>,
    blows: Blows<'a>,
    /// For each colour, the nodes with a door of it.
    doors: Vec<Vec<NodeId>>,
    /// The nodes that may do a hero some good, or that act for nodes elsewhere.
    rewards: FixedBitSet,
}

impl<'a> FourWay<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        let mut doors = vec![Vec::new(); layout.cells.start_keys.len()];
        for node in 0..layout.count() {
            layout.things(node).filter_map(|thing| thing.deeds[0].door()).for_each(|colour| doors[colour].push(node));
        }
        let is_reward = |thing: &Thing| {
            !thing.is_obstacle
                || thing.deeds.iter().any(|deed| deed.is_reward())
                || (layout.has_shared_things && layout.cells.dungeon.map.is_object(thing.content))
        };
        let rewards =
            (0..layout.count()).filter(|&node| Some(node) == layout.goal || layout.things(node).any(is_reward));
        let mut rewards: FixedBitSet = rewards.collect();
        rewards.grow(layout.count());
        Self { layout, blows: Blows::new(layout.cells.dungeon), doors, rewards }
    }

    /// Whether entering a node now is as good as entering it later or never, whatever the dice do. The arguments are
    /// those for the worst dice; a potion that cannot spill also shows its roll sooner, which can only help.
    fn is_safe(&self, progress: &Progress, node: NodeId) -> bool {
        let (layout, dungeon) = (self.layout, self.layout.cells.dungeon);
        layout.can_unlock(progress, node)
            && layout.fresh(progress, node).all(|thing| match (thing.deeds[0], dungeon.map.action(thing.content)) {
                (Deed::Door(colour), _) => {
                    let doors = self.doors[colour as usize].iter();
                    progress.keys[colour as usize] as usize
                        >= doors.filter(|&&door| layout.has_door(progress, door)).count()
                }
                (Deed::Gain(_), _) => !layout.cells.gains_may_hurt(),
                (Deed::Potion(_), _) | (_, Some(Action::Effect(Effect::Heal(_)))) => {
                    dungeon.max_health == MaxHealth::Unlimited
                }
                _ => matches!(self.blows.of(thing.content, progress.strength), Blow::Fixed(0)),
            })
    }

    /// Enters the node at this place in the frontier, and then all that is safe.
    fn enter(&self, mut progress: Progress, place: usize) -> Move<Progress> {
        let (layout, mut blows, mut stops) = (self.layout, Vec::new(), Vec::new());
        let is_goal = Some(progress.frontier[place]) == layout.goal;
        let mut meet = |node, thing: &Thing, strength| {
            blows.extend(Some(self.blows.of(thing.content, strength)).filter(|blow| !matches!(blow, Blow::Fixed(0))));
            stops.push(node);
        };
        layout.enter(&mut progress, place, &mut meet);
        while !is_goal && layout.sweep(&mut progress, 0, |progress, node| self.is_safe(progress, node), &mut meet) {}
        Move { blows, stops, next: (!is_goal).then_some(progress) }
    }

    /// A path that meets what this one does, and also takes all that is safe as soon as it can.
    pub fn enriched(&self, path: &[usize]) -> Option<Vec<usize>> {
        let Move { mut stops, mut next, .. } = self.opening()?;
        for meeting in meetings(self.layout.cells.dungeon, path) {
            let node = self.layout.regions.node(path[meeting.step])?;
            if let Some(place) = next.as_ref().and_then(|progress| progress.place(node)) {
                let taken = self.enter(next?, place);
                stops.extend(taken.stops);
                next = taken.next;
            }
        }
        self.path(stops)
    }
}

impl Choices for FourWay<'_> {
    type Position = Progress;
    type Key = (usize, FixedBitSet);

    fn key(progress: &Progress) -> Self::Key {
        (progress.acted.count_ones(..), progress.acted.clone())
    }

    fn opening(&self) -> Option<Move<Progress>> {
        let progress = self.layout.begin();
        self.layout.can_unlock(&progress, progress.frontier[0]).then(|| self.enter(progress, 0))
    }

    /// A node is worth entering if it is a reward, or one lies behind it by a way that does not touch the frontier
    /// again. Any other can only cost health or a key, and its roll tells nothing about the rest.
    fn moves(&self, progress: &Progress) -> Vec<Move<Progress>> {
        let layout = self.layout;
        let is_end = |goal: NodeId| {
            progress.reached[goal] && layout.can_unlock(progress, goal) && {
                let mut blows =
                    layout.fresh(progress, goal).map(|thing| self.blows.of(thing.content, progress.strength));
                layout.held(goal).len() < 2 && blows.all(|blow| blow.most().is_some_and(|damage| damage <= 0))
            }
        };
        if let Some(place) = layout.goal.filter(|&goal| is_end(goal)).and_then(|goal| progress.place(goal)) {
            return vec![self.enter(progress.clone(), place)];
        }
        let mut stack: Vec<NodeId> = self.rewards.difference(&progress.reached).collect();
        let mut leads = self.rewards.clone();
        while let Some(node) = stack.pop() {
            let ways = layout.links.around(node).filter(|&next| Some(next) != layout.goal && !leads.put(next));
            stack.extend(ways.filter(|&next| !progress.reached[next]));
        }
        let places = progress.frontier.iter().enumerate();
        let places = places.filter(|&(_, &node)| leads[node] && layout.can_unlock(progress, node));
        // The frontier's own order depends on how the position came about.
        let places: BTreeMap<NodeId, usize> = places.map(|(place, &node)| (node, place)).collect();
        places.into_values().map(|place| self.enter(progress.clone(), place)).collect()
    }

    fn cost(&self) -> u64 {
        5_000 + 50 * self.layout.count() as u64
    }

    fn path(&self, stops: Vec<usize>) -> Option<Vec<usize>> {
        self.layout.path(&stops)
    }
}

//! The hero's health on top of the positions of the graph, with every roll as the level's luck has it.

use std::collections::VecDeque;

use crate::dungeon::damage::HealthNeed;
use crate::dungeon::graph::safe::{self, HealthRisk};
use crate::dungeon::graph::{GraphPosition, MapEvent, MapGraph, MapThing, NodeId};
use crate::dungeon::{Aim, MaxHealth};
use crate::hero::foes::Strength;
use crate::support::pruning::fired;

/// A graph, and what the cap on health does in it.
#[derive(Clone, Copy)]
pub struct HealthRules<'a> {
    pub graph: &'a MapGraph<'a>,
    /// No fight of this much can be survived, and no potion gives this much.
    pub cap: i64,
    /// Whether healing past the cap is lost. A game in which it is not is kinder than the real one, and much simpler.
    pub spills: bool,
    /// The health that the hero starts with.
    pub health: i64,
    /// The health that the hero must have left in an exit. To the pruning rules that is one more fight, after the exit.
    pub left: i64,
}

/// A position and the health that the hero has in it.
#[derive(Clone)]
pub struct HeroState {
    pub position: GraphPosition,
    pub health: i64,
    /// The most damage in all the nodes not yet entered.
    threat: i64,
}

impl HeroState {
    /// Roughly the memory that it takes. Work is counted by this, so it is the same on every machine.
    pub fn bytes(&self) -> usize {
        104 + self.position.entered.len() / 4 + 8 * self.position.keys().len()
    }
}

impl<'a> HealthRules<'a> {
    /// The rules under which a win has at most this `cost`.
    pub fn new(graph: &'a MapGraph<'a>, cost: i64) -> Self {
        let dungeon = graph.events.dungeon;
        let (health, left) = match dungeon.aim {
            Aim::LeastHealth => (cost, 1),
            Aim::MostLeft(health) => (health, -cost),
        };
        Self { graph, cap: dungeon.cap(health), spills: dungeon.max_health != MaxHealth::Unlimited, health, left }
    }

    /// The hero about to enter the start.
    pub fn start(&self) -> HeroState {
        let threat = self.graph.total_threat() + self.left - 1;
        HeroState { position: self.graph.first_position(), health: self.health, threat }
    }

    /// What entering a node for the first time would do now. It is `Nothing` for a compound node.
    #[inline]
    pub fn event(&self, state: &HeroState, node: NodeId) -> MapEvent {
        if self.graph.nodes[node].is_compound {
            return MapEvent::Nothing;
        }
        self.resolve(self.graph.only_event(&state.position, node), state.position.strength)
    }

    /// Cuts a potion down to what the cap allows, and turns a foe that can be beaten into a fight.
    #[inline]
    fn resolve(&self, event: MapEvent, strength: Strength) -> MapEvent {
        match event {
            MapEvent::Potion(healing) => MapEvent::Potion(healing.min(self.cap - 1)),
            event => self.graph.events.at_strength(event, strength),
        }
    }

    /// The least health with which the hero could enter a node now. No health does if a key is missing, an enemy cannot
    /// be beaten, or the cap is too low.
    #[inline]
    pub fn health_to_enter(&self, state: &HeroState, node: NodeId) -> Option<i64> {
        let facts = &self.graph.nodes[node];
        if facts.is_compound || (facts.is_exit && self.left > 1) || self.graph.offer(node).is_some() {
            return self.health_to_get_through(&state.position, node);
        }
        match self.event(state, node) {
            MapEvent::Fight(damage) => (damage < self.cap).then_some(damage + 1),
            MapEvent::Door(colour, count) if state.position.keys()[colour] < count => None,
            MapEvent::Foe(_) => None,
            _ => Some(1),
        }
    }

    fn health_to_get_through(&self, position: &GraphPosition, node: NodeId) -> Option<i64> {
        if !self.graph.can_unlock(position, node) {
            return None;
        }
        let meetings = self.graph.meetings_in(position, node);
        let amounts: Vec<Option<i64>> =
            meetings.map(|(thing, strength)| self.resolve(thing.event, strength).damage().most()).collect();
        // A real hero may get through a stack in two goes, by meeting one of its things elsewhere and healing in
        // between. So in the kinder game a stack may take more health than the cap.
        let most_health = if self.spills { self.cap } else { i64::MAX };
        let left = if self.graph.nodes[node].is_exit { self.left } else { 1 };
        HealthNeed::of(amounts.into_iter(), left)?.under_cap(most_health)
    }

    #[inline]
    pub fn can_enter(&self, state: &HeroState, node: NodeId) -> bool {
        self.health_to_enter(state, node).is_some_and(|needed| needed <= state.health)
    }

    /// Enters a node of the frontier, and tells `found` of each node that joins the frontier by it.
    pub fn enter(&self, state: &mut HeroState, node: NodeId, found: impl FnMut(NodeId)) {
        let health = &mut state.health;
        let change_health = |thing: &MapThing, strength| match self.resolve(thing.event, strength) {
            MapEvent::Fight(damage) => *health -= damage,
            MapEvent::Potion(healing) if self.spills => *health = self.cap.min(*health + healing),
            MapEvent::Potion(healing) => *health += healing,
            _ => {}
        };
        if !state.position.has_left(node) {
            state.threat -= self.graph.threat(node);
        }
        self.graph.enter(&mut state.position, node, change_health, found);
    }

    /// Makes safe moves until none is left, and adds them to `order`. Gives true if that ends in an exit.
    pub fn make_safe_moves(&self, state: &mut HeroState, order: &mut Vec<NodeId>) -> bool {
        let mut queue = VecDeque::new();
        loop {
            let moves_before = order.len();
            queue.extend(state.position.frontier());
            while let Some(node) = queue.pop_front() {
                if state.position.entered[node] {
                    continue;
                }
                let is_exit = self.graph.nodes[node].is_exit;
                if !(is_exit || self.is_safe(state, node)) || !self.can_enter(state, node) {
                    continue;
                }
                order.push(node);
                if is_exit {
                    return true;
                }
                if cfg!(test) {
                    self.note_safe_move(state, node);
                }
                self.enter(state, node, |next| queue.push_back(next));
            }
            if order.len() == moves_before {
                return false;
            }
        }
    }

    #[inline]
    fn is_safe(&self, state: &HeroState, node: NodeId) -> bool {
        let risk = HealthRisk { spills: self.spills, outlasts_all_fights: state.health > state.threat };
        let damage_now = |_, event| self.graph.events.at_strength(event, state.position.strength).damage();
        safe::for_winning(self.graph, &state.position, node, risk, damage_now)
    }

    fn note_safe_move(&self, state: &HeroState, node: NodeId) {
        match self.event(state, node) {
            MapEvent::Potion(_) => fired("dungeons: a potion is safe to drink"),
            MapEvent::Fight(1..) => fired("dungeons: the hero outlasts every fight"),
            MapEvent::Door(..) => fired("dungeons: there is a key for every door"),
            _ => {}
        }
    }
}

//! Which moves are safe: they can be made at once, because making them later or never cannot be better.
//!
//! What is better depends on the question, so there is a rule for winning, one for reaching a place and one for getting
//! stranded. A purchase is never safe, and nor is a step that cannot be taken straight back. Any other move leaves the
//! hero able to walk to all that was in reach before.

use super::{DoorFacts, GraphPosition, MapEvent, MapEvents, MapGraph, NodeId};
use crate::dungeon::damage::ThingDamage;
use crate::dungeon::{Cell, MaxHealth};

/// What the rule for winning needs to know of the hero's health.
#[derive(Clone, Copy)]
pub struct HealthRisk {
    /// Whether healing past a cap is lost.
    pub spills: bool,
    /// Whether the hero has more health than all the fights that are left can take.
    pub outlasts_all_fights: bool,
}

impl HealthRisk {
    /// For a hero whose health is not known.
    pub fn unknown(max_health: MaxHealth) -> Self {
        Self { spills: max_health != MaxHealth::Unlimited, outlasts_all_fights: false }
    }
}

/// Whether entering a node now can neither turn a win into a loss nor lower its chance, provided that the hero has the
/// keys and the health to enter it. `damage_of` says what a thing would do to health now.
#[inline]
pub fn for_winning(
    graph: &MapGraph,
    position: &GraphPosition,
    node: NodeId,
    risk: HealthRisk,
    damage_of: impl Fn(Cell, MapEvent) -> ThingDamage,
) -> bool {
    is_a_step_aside(graph, position, node)
        && graph.things_to_meet(position, node).all(|thing| match thing.event {
            // With keys for every door of a colour that buys nothing, no other door can miss this one's.
            MapEvent::Door(colour, _) => position.keys()[colour] >= position.doors_ahead(colour),
            event => is_safe_event(graph.events, event, &damage_of(thing.content, event), risk),
        })
}

/// Whether entering a node is neither a purchase nor a step that cannot be taken straight back.
#[inline]
fn is_a_step_aside(graph: &MapGraph, position: &GraphPosition, node: NodeId) -> bool {
    graph.offer(node).is_none() && graph.is_reversible(position, node)
}

/// Whether an event is safe for winning in every position, so that a path may cross its cell at any time.
#[inline]
pub fn in_any_position(events: &MapEvents, event: MapEvent) -> bool {
    is_safe_event(events, event, &event.damage(), HealthRisk::unknown(events.dungeon.max_health))
}

#[inline]
fn is_safe_event(events: &MapEvents, event: MapEvent, damage: &ThingDamage, risk: HealthRisk) -> bool {
    match (event, damage.least()) {
        (MapEvent::Door(..), _) | (_, None) => false,
        // Every fight after it is as easy or easier, and none becomes unwinnable.
        (MapEvent::Gain(_), _) => !events.gains_may_hurt(),
        // Healing that cannot spill is as good early as late. It also shows its roll sooner, which can only help.
        (_, Some(..0)) => !risk.spills || risk.outlasts_all_fights,
        _ => damage.is_zero() || risk.outlasts_all_fights,
    }
}

/// Whether a node is no door, enemy, offer or one-way step. The novice takes that for safe, though a potion in it may
/// spill.
#[inline]
pub fn for_a_novice(graph: &MapGraph, position: &GraphPosition, node: NodeId) -> bool {
    !graph.things_to_meet(position, node).any(|thing| thing.is_obstacle) && graph.is_reversible(position, node)
}

/// Whether entering a node costs a hero who cannot be hurt nothing: no key, and no way back.
#[inline]
pub fn when_unhurt(doors: &DoorFacts, position: &GraphPosition, node: NodeId) -> bool {
    !doors.graph.has_shut_door(position, node) && is_a_step_aside(doors.graph, position, node)
}

/// Whether a hero who cannot be hurt can enter a node now, and then still reach every node that was within reach.
/// A door that repays its key never leaves fewer keys, now or later.
#[inline]
pub fn for_reaching(doors: &DoorFacts, position: &GraphPosition, node: NodeId) -> bool {
    when_unhurt(doors, position, node) || (doors.repaid[node] && doors.graph.can_unlock(position, node))
}

/// Whether a hero who cannot be hurt can enter a node now, and then still get stranded if that was possible.
///
/// A barren door changes no count of keys, and whatever is opened behind it at the end brings back no colour that has
/// run out. `spare_keys` is empty or else the result of [`DoorFacts::spare_keys`]. A colour with a spare key never runs
/// out, so no door of it stays shut, and each may be opened at once.
///
/// A hero who `may_be_cut_off` by a one-way step can get stranded by leaving a key behind, so no key is safe then.
#[inline]
pub fn for_stranding(
    doors: &DoorFacts,
    position: &GraphPosition,
    node: NodeId,
    spare_keys: &[u32],
    may_be_cut_off: bool,
) -> bool {
    if when_unhurt(doors, position, node) {
        return !(may_be_cut_off && doors.graph.has_key(position, node));
    }
    (doors.barren[node] || doors.has_spare_key(node, spare_keys)) && doors.graph.can_unlock(position, node)
}

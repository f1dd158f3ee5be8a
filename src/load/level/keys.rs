//! The keys of a level that modes and sweeps can set.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::battles::COMBAT_KEYS_OF_BATTLES;
use super::definition::LevelDefinition;
use super::lints::mentions;
use crate::load::battle::spec::BattleSpec;
use crate::load::combat::Combat;
use crate::load::common::like::Lineage;
use crate::load::common::spec::{CombatSpec, RangesSpec};
use crate::load::dungeon::spec::DungeonSpec;
use crate::load::energy::spec::EnergySpec;
use crate::load::grid::spec::{ComponentSpec, GridSpec, ResourceSpec};
use crate::load::toml::{Key, Node, field_names};
use crate::result::kind::Kind;

/// The keys that choose and vary a level, and so cannot be varied.
const FIXED_KEYS: [&str; 5] = ["kind", "name", "modes", "lints", "meta"];
/// An encounter with one of these keys may be given `times`.
const ENCOUNTER_KEYS: [&str; 8] = ["thing", "damage", "heal", "fight", "troop", "map", "rest", "one_of"];
/// The keys of a component that hold an amount for each resource.
const FLOWS: [&str; 5] = ["cost", "consumes", "produces", "grants", "raises_cap"];

impl LevelDefinition {
    /// Whether a sweep of `key` means anything for this level.
    pub fn accepts(&self, key: &Key) -> bool {
        let Ok(kind) = self.kind() else { return false };
        let key = &*self.project.respelt(key);
        let steps = key.steps();
        if FIXED_KEYS.contains(&steps[0]) {
            return false;
        }
        let level = self.site().node;
        let is_implied = match steps[..] {
            ["encounters", index, "times"] => ENCOUNTER_KEYS.iter().any(|key| level.has(&["encounters", index, key])),
            ["things", name, key] => {
                kind.has_hero() && (self.is_effect_of_shared_thing(name, key) || self.takes_effect(name, key))
            }
            ["things", name, "drops", colour] if kind.has_map() => {
                let drops = self.project.things.get(name).and_then(|thing| thing.drops.as_ref().ok());
                drops.is_some_and(|drops| drops.iter().any(|(own, _)| own == colour))
            }
            ["start_keys", colour] if kind.has_map() => level.has(&steps) || self.takes_keys_of(colour),
            _ => false,
        };
        let may_be_of_fights =
            matches!(steps[0], "things" | "heroes" | "combat" | "expect" | "actions" | "conditions" | "supplies");
        is_implied
            || level.has(&steps)
            || self.own_keys(kind).contains(key)
            || (may_be_of_fights && self.keys_for_fights().contains(key))
    }

    /// Whether a door or a shop on its maps takes keys of this colour.
    fn takes_keys_of(&self, colour: &str) -> bool {
        let loaded = self.load_outline(&self.first_variation());
        let mut on_maps = loaded.dungeons().flat_map(|dungeon| dungeon.map.census());
        on_maps.any(|(feature, _)| feature.colours_taken().contains(&colour))
    }

    /// Whether `key` is the `damage` or `heal` that the project's thing has. If that cannot be read, any key may be.
    fn is_effect_of_shared_thing(&self, name: &str, key: &str) -> bool {
        let Some(thing) = self.project.things.get(name) else { return false };
        thing.effect.as_ref().ok().is_none_or(|effect| effect.key() == key)
    }

    /// Whether `key` is the `damage` or `heal` that its own thing takes from one that it is like.
    fn takes_effect(&self, name: &str, key: &str) -> bool {
        let Lineage { own, outer } = Lineage::of(self.site().node, name);
        let is_written = own.iter().any(|(_, table)| table.get(key).is_some());
        matches!(key, "damage" | "heal")
            && (is_written || outer.is_some_and(|outer| self.is_effect_of_shared_thing(outer, key)))
    }

    /// The keys that can be swept, written or not, except those of single encounters and cells.
    pub fn keys(&self) -> Vec<Key> {
        let Ok(kind) = self.kind() else { return Vec::new() };
        let mut keys = self.own_keys(kind);
        if kind.has_hero() {
            for (name, thing) in self.project.things.iter() {
                if let Ok(effect) = &thing.effect {
                    keys.push(Key::new(["things", name, effect.key()]));
                }
            }
        }
        keys.extend(self.keys_for_fights());
        keys
    }

    /// The same, without the keys of fights and of the project's things, which may be thousands.
    fn own_keys(&self, kind: Kind) -> Vec<Key> {
        let level = self.site().node;
        let mut keys: Vec<Key> = variable_keys(kind).map(|key| Key::new([key])).collect();
        keys.extend(field_names::<RangesSpec>().iter().map(|&field| Key::new(["expect", field])));
        match kind {
            Kind::Energy | Kind::Battle => add_entries("things", level.entries_of("things"), &mut keys),
            Kind::Grid => add_grid_keys(level, &mut keys),
            Kind::Dungeon => {
                add_entries("legend", level.entries_of("legend"), &mut keys);
                add_entries("legend", self.project.legend_entries(), &mut keys);
                add_entries("start_keys", level.entries_of("start_keys"), &mut keys);
                add_entries("things", level.entries_of("things"), &mut keys);
            }
        }
        keys
    }

    /// The stats of its heroes and enemies, and its formulas.
    fn keys_for_fights(&self) -> Vec<Key> {
        if self.has_party() {
            return self.keys_of_battle();
        }
        let enemies = self.enemies();
        let combat = match Combat::read(self.site(), self.project.combat.as_ref()) {
            Ok(combat) if !enemies.is_empty() => combat,
            _ => None,
        };
        let stats: Vec<&str> = combat.iter().flat_map(|combat| combat.named()).collect();
        let stats_and_hp = [&stats[..], &["hp"]].concat();
        let mut keys = Vec::new();
        if combat.is_some() || self.is_granted_by_heroes(self.site()) {
            for hero in self.heroes() {
                keys.extend(stats_and_hp.iter().map(|&stat| Key::new(["heroes", hero, stat])));
                let ranges = field_names::<RangesSpec>();
                keys.extend(ranges.iter().map(|&range| Key::new(["expect", "heroes", hero, range])));
            }
        }
        for enemy in &enemies {
            // The level's own things follow a change to those that they are like.
            let Lineage { own, outer } = Lineage::of(self.site().node, enemy);
            for name in own.iter().map(|&(name, _)| name).chain(outer) {
                keys.extend(stats_and_hp.iter().map(|&stat| Key::new(["things", name, stat])));
            }
        }
        if combat.is_some() {
            let own = field_names::<CombatSpec>().iter().filter(|key| !COMBAT_KEYS_OF_BATTLES.contains(key));
            keys.extend(own.map(|&key| Key::new(["combat", key])));
            keys.extend(stats.iter().map(|&stat| Key::new(["combat", "defaults", stat])));
        }
        keys
    }

    /// The things with `hp` that it fights.
    fn enemies(&self) -> Vec<String> {
        if !self.has_combat() {
            return Vec::new();
        }
        match self.kind() {
            Ok(Kind::Energy) => {
                let level = self.site().node;
                let mut names = FxHashSet::default();
                mentions(level, &mut names);
                names.into_iter().filter(|name| self.has_hp(level, name) == Some(true)).map(String::from).collect()
            }
            Ok(Kind::Dungeon) => {
                // Only its maps know.
                let loaded = self.load_outline(&self.first_variation());
                let fighters = loaded.dungeons().flat_map(|dungeon| dungeon.foes.enemies.keys());
                fighters.map(|fighter| fighter.thing.clone()).collect()
            }
            Ok(Kind::Grid | Kind::Battle) | Err(_) => Vec::new(),
        }
    }
}

/// Adds the key of each entry of the table `group`, and the keys inside each.
fn add_entries(group: &str, entries: &[(String, Node)], keys: &mut Vec<Key>) {
    for (name, node) in entries {
        keys.push(Key::new([group, name]));
        keys.extend(node.entries().iter().map(|(key, _)| Key::new([group, name, key])));
    }
}

fn add_grid_keys(level: &Node, keys: &mut Vec<Key>) {
    let components = level.items_of("component");
    let mut resources: BTreeSet<&str> = level.entries_of("resources").iter().map(|(name, _)| name.as_str()).collect();
    for component in components {
        for flow in FLOWS {
            resources.extend(component.entries_of(flow).iter().map(|(name, _)| name.as_str()));
        }
    }
    for &resource in &resources {
        keys.extend(field_names::<ResourceSpec>().iter().map(|&field| Key::new(["resources", resource, field])));
    }
    for name in components.iter().filter_map(Node::item_name) {
        keys.extend(field_names::<ComponentSpec>().iter().map(|&field| Key::new(["component", name, field])));
        for flow in FLOWS {
            keys.extend(resources.iter().map(|&resource| Key::new(["component", name, flow, resource])));
        }
    }
    for component in components {
        let Some(name) = component.item_name() else { continue };
        for table in ["boosts", "requires"] {
            keys.extend(
                component.entries_of(table).iter().map(|(other, _)| Key::new(["component", name, table, other])),
            );
        }
    }
}

/// The keys at the top of a level that can be set.
pub fn variable_keys(kind: Kind) -> impl Iterator<Item = &'static str> {
    let fields = match kind {
        Kind::Energy => field_names::<EnergySpec>(),
        Kind::Grid => field_names::<GridSpec>(),
        Kind::Dungeon => field_names::<DungeonSpec>(),
        Kind::Battle => field_names::<BattleSpec>(),
    };
    fields.iter().copied().filter(|key| !FIXED_KEYS.contains(key))
}

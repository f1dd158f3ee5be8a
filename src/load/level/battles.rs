//! What a battle is made of: the keys that can be swept, and those of its project that it reads.

use std::collections::BTreeSet;

use super::definition::{LevelDefinition, Variation};
use crate::battle::level::{Battle, RankedStats};
use crate::level::Puzzle;
use crate::load::battle::Asset;
use crate::load::battle::spec::{ACTION_KEYS, ConditionSpec};
use crate::load::common::profile::BATTLE_KEYS;
use crate::load::common::spec::{CombatSpec, RangesSpec};
use crate::load::project::FAULT;
use crate::load::rpg_maker::EQUIPMENT;
use crate::load::toml::{Key, Node, Value, field_names};
use crate::support::words::{column_key, plain_key};

/// The tables of a project that only battles read. The last two are an RPG Maker game's.
pub const TABLES_OF_BATTLES: [&str; 6] = ["actions", "conditions", "supplies", "parties", "party", "troops"];
/// The keys of `[combat]` that only battles read.
pub const COMBAT_KEYS_OF_BATTLES: [&str; 4] = ["order", "initiative", "threat", "action_defaults"];

/// What comes into play in a battle, with any of its parties.
#[derive(Clone, Debug, Default)]
pub struct InPlay {
    /// Each with the party that has it, if the level has a result for each party.
    pub assets: BTreeSet<(String, Option<String>)>,
    /// Each hero, enemy, action, condition and supply, after the table that describes it.
    members: BTreeSet<(&'static str, String)>,
    /// The stats that any fighter has, with the maxima of its pools.
    stats: BTreeSet<String>,
    action_stats: BTreeSet<String>,
}

impl InPlay {
    pub(super) fn add(&mut self, party: Option<&str>, battle: &Battle) {
        let keys = |stats: &RankedStats| stats.0.keys().cloned().collect::<Vec<_>>();
        for asset in Asset::all_of(battle) {
            self.assets.insert((asset.name(battle), party.map(String::from)));
        }
        for fighter in &battle.fighters {
            self.members.insert((if fighter.is_hero { "heroes" } else { "things" }, fighter.name.clone()));
            self.stats.extend(keys(&fighter.stats));
        }
        for action in &battle.actions {
            self.members.insert(("actions", action.name.clone()));
            self.action_stats.extend(keys(&action.stats));
        }
        self.action_stats.extend(keys(&battle.action_defaults));
        self.members.extend(battle.conditions.iter().map(|condition| ("conditions", condition.name.clone())));
        // A pool that nobody has is a supply in waiting.
        let spent = battle.supplies.iter().map(|supply| &supply.name).chain(&battle.pools);
        self.members.extend(spent.map(|name| ("supplies", name.clone())));
        for gauge in battle.pools.iter().map(String::as_str).chain(["hp"]) {
            self.stats.extend([gauge.to_owned(), format!("max_{gauge}")]);
        }
    }

    pub(super) fn add_troop(&mut self, name: String) {
        self.members.insert(("troops", name));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.assets.extend(other.assets);
        self.members.extend(other.members);
        self.stats.extend(other.stats);
        self.action_stats.extend(other.action_stats);
    }

    fn names<'a>(&'a self, table: &'a str) -> impl Iterator<Item = &'a str> {
        self.members.iter().filter(move |(own, _)| *own == table).map(|(_, name)| name.as_str())
    }

    fn has(&self, table: &str, name: &str) -> bool {
        self.names(table).any(|own| own == name)
    }
}

impl LevelDefinition {
    /// The battle for each party that has a result of its own. It is missing where it is broken.
    pub(super) fn battles(&self, mode: Option<&str>) -> Vec<(Option<&str>, Option<Battle>)> {
        let mut parties: Vec<Option<&str>> = self.heroes().into_iter().map(Some).collect();
        if parties.is_empty() || self.own_value(mode, &["party"]).is_some() {
            parties = vec![None];
        }
        let load = |hero| {
            let (_, level) = self.load_outline(&Variation { mode, hero, ..Variation::default() }).levels.pop()?;
            if let Puzzle::Battle(battle) = level.ok()?.puzzle { Some(battle) } else { None }
        };
        parties.into_iter().map(|party| (party, load(party))).collect()
    }

    /// The keys of its heroes, enemies, actions, conditions, supplies and formulas.
    pub(super) fn keys_of_battle(&self) -> Vec<Key> {
        let play = self.outline().in_battle;
        let mut keys: Vec<Key> = field_names::<CombatSpec>().iter().map(|&key| Key::new(["combat", key])).collect();
        keys.extend(play.stats.iter().map(|stat| Key::new(["combat", "defaults", stat])));
        keys.extend(play.action_stats.iter().map(|stat| Key::new(["combat", "action_defaults", stat])));
        for party in self.heroes() {
            let ranges = field_names::<RangesSpec>();
            keys.extend(ranges.iter().map(|&range| Key::new(["expect", "heroes", party, range])));
        }
        keys.extend(play.names("supplies").map(|supply| Key::new(["supplies", supply])));
        if let Some(game) = self.project.game() {
            keys.extend(game.names.items.keys().map(|item| Key::new(["supplies", item])));
            keys.extend(play.names("heroes").map(|hero| Key::new(["heroes", hero, EQUIPMENT])));
        }
        for table in ["heroes", "things"] {
            for name in play.names(table) {
                let own = play.stats.iter().map(String::as_str).chain(BATTLE_KEYS);
                keys.extend(own.map(|key| Key::new([table, name, key])));
                self.add_shared_keys(table, name, &mut keys);
            }
        }
        // The `attack` of [combat] is not among these: giving it one key would take away all its others.
        for name in self.names_in("actions").filter(|name| self.is_action_read(&play, name)) {
            let own = play.action_stats.iter().map(String::as_str).chain(ACTION_KEYS);
            keys.extend(own.map(|key| Key::new(["actions", name, key])));
            self.add_shared_keys("actions", name, &mut keys);
        }
        for name in play.names("conditions") {
            keys.extend(field_names::<ConditionSpec>().iter().map(|&key| Key::new(["conditions", name, key])));
            self.add_shared_keys("conditions", name, &mut keys);
        }
        keys
    }

    /// The project's file, the level and its modes.
    fn roots(&self) -> impl Iterator<Item = &Node> {
        let modes = self.own_modes().iter().map(|(_, mode)| mode);
        self.project.site().into_iter().chain([self.site()]).map(|root| root.node).chain(modes)
    }

    fn names_in<'a>(&'a self, table: &'a str) -> impl Iterator<Item = &'a str> {
        self.roots().flat_map(move |root| root.entries_of(table)).map(|(name, _)| name.as_str())
    }

    /// Adds every key that the project's file has inside one entry of a `table`, such as `actions.mend.cost.mp`.
    fn add_shared_keys(&self, table: &str, name: &str, keys: &mut Vec<Key>) {
        if let Some(node) = self.project.site().and_then(|project| project.node.entry_of(table, name)) {
            add_inner_keys(&[table, name], node, keys);
        }
    }

    /// Whether the action is in play, or one that is in play is like it.
    fn is_action_read(&self, play: &InPlay, name: &str) -> bool {
        let mut read: BTreeSet<&str> = play.names("actions").collect();
        let mut waiting: Vec<&str> = read.iter().copied().collect();
        while let Some(action) = waiting.pop() {
            for like in self.roots().filter_map(|root| root.entry_of("actions", action)?.get("like")?.text()) {
                if read.insert(like) {
                    waiting.push(like);
                }
            }
        }
        read.contains(name)
    }

    /// Whether the battle's results can depend on this key of its project. `None` if that is as for any other level.
    pub(super) fn battle_reads(&self, play: &InPlay, steps: &[&str]) -> Option<bool> {
        let is_read = match (&*plain_key(steps[0]), &steps[1..]) {
            ("actions", [name, ..]) => self.is_action_read(play, name),
            ("conditions", [name, ..]) => play.has("conditions", name),
            ("troops", [name, ..]) => play.has("troops", name),
            ("party", _) => self.site().node.get("party").is_none() && self.project.parties.is_empty(),
            ("supplies", [name, ..]) => play.has("supplies", &column_key(name)),
            ("parties", [name, ..]) => {
                self.site().node.get("party").is_none()
                    || self.roots().any(|root| root.get("party").and_then(Node::text) == Some(name))
            }
            ("heroes", [name]) => play.has("heroes", name) || self.site().node.get("party").is_none(),
            ("heroes", [name, ..]) => play.has("heroes", name) && self.is_key_read(play, steps),
            ("actions" | "conditions" | "supplies" | "parties" | "combat", _) => true,
            ("legend", _) => false,
            _ => return None,
        };
        Some(is_read && !self.overrides(&steps[..steps.len().min(3)]) && !self.overrides(steps))
    }

    /// Whether a fight would read a key such as `heroes.elf.hp.1`, or be refused because of it. Every rank counts, since
    /// any of them may be the one that is required.
    pub(super) fn is_key_read(&self, play: &InPlay, steps: &[&str]) -> bool {
        let Some(key) = steps.get(2) else { return true };
        let stat = column_key(key.split('.').next().unwrap_or(key));
        let is_basic = BATTLE_KEYS.contains(&&*stat) || ["damage", "heal", "like", FAULT].contains(&&*stat);
        let may_be_refused = !self.project.is_in_table(steps) && !self.project.battle_names.has_use_for(&stat);
        is_basic || play.stats.contains(&stat) || may_be_refused
    }
}

/// Adds the keys of all that is inside `node`, to which these `steps` lead.
fn add_inner_keys(steps: &[&str], node: &Node, keys: &mut Vec<Key>) {
    let mut add = |step: &str, inner: Option<&Node>| {
        let steps = [steps, &[step]].concat();
        keys.push(Key::new(steps.iter().copied()));
        if let Some(inner) = inner {
            add_inner_keys(&steps, inner, keys);
        }
    };
    for (key, inner) in node.entries() {
        add(key, Some(inner));
    }
    for (index, item) in node.items().iter().enumerate() {
        add(&index.to_string(), Some(item));
    }
    if let Value::Numbers(numbers) = &node.value {
        for index in 0..numbers.len() {
            add(&index.to_string(), None);
        }
    }
}

//! The numbers, dice and formulas that a level reads, in its own table and in its project.

use std::collections::HashSet;

use super::definition::LevelDefinition;
use super::outline::Outline;
use crate::formula::{Dialect, Dice, Formula};
use crate::load::difference::text;
use crate::load::project::FAULT;
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node, Value};
use crate::support::cache::fingerprint;
use crate::support::words::plain_key;

/// Only so many items of a list are offered. A level may have a million encounters.
pub const MOST_ITEMS: usize = 100;
/// Of a longer list by rank, only the items at the level's own ranks are offered.
const MOST_RANKS: usize = 6;
/// The tables of a project that hold amounts, beside its things and heroes.
const SHARED_TABLES: [&str; 7] = ["actions", "conditions", "supplies", "legend", "combat", "modes", "confidence"];
/// Keys that hold names, maps or paths, even where those look like numbers.
const NAMING_KEYS: [&str; 12] =
    ["name", "like", "thing", "troop", "party", "key", "door", "floors", "curve", "meta", "lints", FAULT];

impl LevelDefinition {
    /// The key of each amount that it reads, with the place where it is written. Its own come first.
    pub fn amounts(&self, outline: &Outline) -> Vec<(Key, Slot)> {
        let mut keys = Vec::new();
        for (key, node) in self.rules() {
            add_keys(&[key], node, &mut keys);
        }
        let own = keys.len();
        self.add_keys_of_project(outline, &mut keys);

        let mut amounts = Vec::new();
        let mut seen = HashSet::new();
        for (index, mut key) in keys.into_iter().enumerate() {
            let slot = if index < own {
                self.slot(&key)
            } else {
                // A cell goes by the first of its keys in every level.
                let keys = self.project.keys_of_cell(&key);
                key = keys[0].clone();
                if self.reads_shared(outline, &keys) { self.project.slot(&key) } else { None }
            };
            if let Some(slot) = slot
                && !self.is_at_other_rank(outline, &key)
                && seen.insert((slot.location(), slot.span.start))
            {
                amounts.push((key, slot));
            }
        }
        amounts
    }

    /// A fingerprint of the list or the unnamed level in which an own value is known only by its position, if it is.
    pub fn surroundings(&self, key: &Key) -> Option<u128> {
        let steps = key.steps();
        let depth = if self.is_numbered() { 0 } else { steps.iter().position(|step| step.parse::<usize>().is_ok())? };
        Some(fingerprint(&text(self.site().node.descend(&steps[..depth])?)))
    }

    /// Adds the keys of those entries of the project that the level may read.
    fn add_keys_of_project(&self, outline: &Outline, keys: &mut Vec<Key>) {
        let heroes = self.project.heroes.keys().map(|name| ("heroes", name));
        let things = outline.shared_things.keys().map(|name| ("things", name));
        for (group, name) in heroes.chain(things) {
            if let Some(table) = self.project.as_table(group, name) {
                add_keys(&[group, name], &table, keys);
            }
        }
        let Some(project) = self.project.site() else { return };
        for table in SHARED_TABLES {
            let Some(node) = project.node.get(table) else { continue };
            if is_amount(node) {
                keys.push(Key::new([table]));
            }
            for (name, entry) in node.entries() {
                if self.reads(outline, &[table, name]) {
                    add_keys(&[table, name], entry, keys);
                }
            }
        }
    }

    /// Whether `key` is an item of a long list by rank, such as `heroes.elf.hp.40`, at a rank that the level lacks.
    fn is_at_other_rank(&self, outline: &Outline, key: &Key) -> bool {
        let [group @ ("heroes" | "things" | "actions"), name, stat, index] = key.steps()[..] else { return false };
        let Ok(index) = index.parse::<usize>() else { return false };
        let past_short = Key::new([group, name, stat, &MOST_RANKS.to_string()]);
        !outline.ranks.contains(&(index + 1))
            && (self.slot(&past_short).is_some() || self.project.slot(&past_short).is_some())
    }
}

/// Whether a value is a number, dice or a formula.
pub fn is_amount(node: &Node) -> bool {
    match &node.value {
        Value::Integer(_) | Value::Float(_) => true,
        Value::Text(text) if !text.contains('\n') => {
            let number = text.trim_end_matches('%').trim().replace(',', ".").parse::<f64>();
            let is_formula = |dialect| Formula::parse("", text, dialect).is_ok();
            number.is_ok_and(f64::is_finite)
                || text.parse::<Dice>().is_ok()
                || [Dialect::Battle, Dialect::Economy, Dialect::Price].into_iter().any(is_formula)
        }
        _ => false,
    }
}

/// Adds the key of each amount in `node`, to which these `steps` lead.
fn add_keys(steps: &[&str], node: &Node, keys: &mut Vec<Key>) {
    if holds_names(steps) {
        return;
    }
    if is_amount(node) {
        keys.push(Key::new(steps.iter().copied()));
    }
    for (key, inner) in node.entries() {
        add_keys(&[steps, &[key]].concat(), inner, keys);
    }
    for (index, item) in node.items().iter().enumerate().take(MOST_ITEMS) {
        let index = index.to_string();
        add_keys(&[steps, &[item.item_name().unwrap_or(&index)]].concat(), item, keys);
    }
    if let Value::Numbers(numbers) = &node.value {
        for index in 0..numbers.len().min(MOST_ITEMS) {
            keys.push(Key::new([steps, &[&index.to_string()]].concat()));
        }
    }
}

/// Whether the last of these `steps` is a key for names, maps or paths.
fn holds_names(steps: &[&str]) -> bool {
    // The keys in these tables are the designer's own names, and one may well be `key` or `map`.
    if let [.., "things" | "heroes" | "actions" | "supplies" | "legend" | "component" | "resources" | "start_keys", _] =
        steps
    {
        return false;
    }
    let last = plain_key(steps[steps.len() - 1]);
    NAMING_KEYS.contains(&&*last) || last == "map" || last.starts_with("map_")
}

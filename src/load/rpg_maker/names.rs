//! What each record of a game is called: its name, or its number where the name would not tell it from another.

use std::collections::{BTreeMap, HashMap};

use super::database::Database;
use super::files::{Id, Table};
use crate::support::error::Error;
use crate::support::paths::composed;
use crate::support::words::{column_key, did_you_mean, list, quote};

#[derive(Debug)]
pub struct Names {
    pub actors: Register,
    pub enemies: Register,
    pub skills: Register,
    pub items: Register,
    pub states: Register,
    pub troops: Register,
    pub weapons: Register,
    pub armors: Register,
}

impl Names {
    /// `is_reserved` says whether the rules have their own use for a word, which no action or state may then go by.
    pub fn new(database: &Database, is_reserved: fn(&str) -> bool) -> Self {
        fn all<T>(table: &Table<T>, name: fn(&T) -> &String) -> Vec<(Id, String)> {
            table.iter().map(|record| (record.id, name(record).clone())).collect()
        }
        let skills = all(&database.skills, |skill| &skill.name);
        let items = all(&database.items, |item| &item.name);
        let weapons = all(&database.weapons, |weapon| &weapon.name);
        let armors = all(&database.armors, |armor| &armor.name);
        let states = all(&database.states, |state| &state.name);
        Self {
            actors: Register::new("actor", "", &all(&database.actors, |actor| &actor.name)),
            enemies: Register::new("enemy", "", &all(&database.enemies, |enemy| &enemy.name)),
            troops: Register::new("troop", "", &all(&database.troops, |troop| &troop.name)),
            skills: Register::beside("skill", "", &skills, &items, is_reserved),
            items: Register::beside("item", "item ", &items, &skills, is_reserved),
            states: Register::beside("state", "", &states, &[], is_reserved),
            weapons: Register::beside("weapon", "weapon ", &weapons, &armors, |_| false),
            armors: Register::beside("armor", "armor ", &armors, &weapons, |_| false),
        }
    }
}

/// The names of one kind of record.
#[derive(Debug)]
pub struct Register {
    noun: &'static str,
    /// What stands before the `#` of a number.
    prefix: &'static str,
    /// What each goes by in calibra's tables.
    keys: BTreeMap<Id, String>,
    /// The records that have each name in the editor.
    named: HashMap<String, Vec<Id>>,
}

impl Register {
    pub fn new(noun: &'static str, prefix: &'static str, records: &[(Id, String)]) -> Self {
        Self::beside(noun, prefix, records, &[], |_| false)
    }

    /// The `rivals` are records of another kind that share a table with these.
    fn beside(
        noun: &'static str,
        prefix: &'static str,
        records: &[(Id, String)],
        rivals: &[(Id, String)],
        is_reserved: fn(&str) -> bool,
    ) -> Self {
        // Supplies and conditions are matched in any letter case, so names that differ only in that are alike.
        let mut counts: HashMap<String, usize> = HashMap::new();
        for (_, name) in records.iter().chain(rivals) {
            *counts.entry(column_key(&tidy(name))).or_default() += 1;
        }
        let mut register = Self { noun, prefix, keys: BTreeMap::new(), named: HashMap::new() };
        for (id, name) in records {
            let name = tidy(name);
            let word = column_key(&name);
            let is_plain = !name.is_empty() && !name.contains(['"', '\0']) && number_in(&name).is_none();
            let is_own = is_plain && counts[&word] == 1 && !is_reserved(&word);
            register.keys.insert(*id, if is_own { name.clone() } else { format!("{prefix}#{id}") });
            if is_plain {
                register.named.entry(name).or_default().push(*id);
            }
        }
        register
    }

    /// What the record goes by. One that does not exist goes by its number.
    pub fn of(&self, id: Id) -> String {
        self.keys.get(&id).cloned().unwrap_or_else(|| format!("{}#{id}", self.prefix))
    }

    /// The record with this number, or the only one with this name.
    pub fn find(&self, text: &str) -> Option<Id> {
        if let Some((prefix, id)) = number_in(text) {
            return (prefix.eq_ignore_ascii_case(self.prefix.trim()) && self.keys.contains_key(&id)).then_some(id);
        }
        match self.called(text) {
            [id] => Some(*id),
            _ => None,
        }
    }

    /// All the records that have this name in the editor.
    pub fn called(&self, text: &str) -> &[Id] {
        self.named.get(&tidy(text)).map_or(&[], Vec::as_slice)
    }

    #[cfg(feature = "cli")]
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.keys.keys().copied()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.values().map(String::as_str)
    }

    /// Why `find` gives nothing for `text`.
    pub fn unknown(&self, text: &str) -> Error {
        let namesakes: Vec<String> = self.called(text).iter().map(|&id| self.of(id)).collect();
        if namesakes.len() > 1 {
            return shared_name(text, &namesakes);
        }
        let by_number = format!("write its name as it is in the editor, or its number, such as \"{}#1\"", self.prefix);
        Error::invalid(format!("the game has no {} called {}", self.noun, quote(text)))
            .fix(by_number)
            .or_fix(did_you_mean(text, self.keys()))
    }
}

/// The error for a name that several records have, whose `keys` are these.
pub fn shared_name(name: &str, keys: &[String]) -> Error {
    Error::invalid(format!("the game has {} called {}", keys.len(), quote(name))).fix(format!(
        "write the number of the one that you mean: {}",
        list(keys.iter().map(|key| format!("\"{key}\"")))
    ))
}

fn tidy(name: &str) -> String {
    composed(name.trim())
}

/// The two parts of `#12` or `item #12`.
fn number_in(text: &str) -> Option<(&str, Id)> {
    let (prefix, digits) = text.split_once('#')?;
    let prefix = prefix.trim();
    let is_known = ["", "item", "weapon", "armor"].iter().any(|known| prefix.eq_ignore_ascii_case(known));
    if is_known { Some((prefix, digits.trim().parse().ok()?)) } else { None }
}

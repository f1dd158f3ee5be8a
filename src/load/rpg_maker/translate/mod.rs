//! A game's database as the tables of a project.
//!
//! The `traits` of actors, classes, gear, enemies and states all become stats. `actions` and `combat` are the engine's
//! rules as formulas over those, with each skill's own `script` inside. `fighters` and `conditions` then get the stats
//! that some formula reads. A factor that nothing in the game can change is left out of the formulas.

mod actions;
mod combat;
mod conditions;
mod fighters;
mod script;
mod strike;
#[cfg(test)]
mod tests;
mod traits;
mod undefined;

use std::collections::BTreeSet;

use self::traits::{PARAMETERS, Stats};
use super::database::{Database, Version};
use super::names::Names;
use super::translation::{Equipment, Gap, Subject, Translation, Unreadable};
use crate::load::toml::Node;

/// The state of those who have fallen.
const KNOCKOUT: usize = 1;
/// The skills behind the commands Attack and Guard.
const ATTACK: usize = 1;
const GUARD: usize = 2;

/// Whether the tables have their own use for this word, so that no skill, item or state may go by it.
pub fn is_reserved(word: &str) -> bool {
    let parameter = word.strip_suffix("_up").or(word.strip_suffix("_down")).unwrap_or(word);
    PARAMETERS.contains(&parameter)
        || matches!(word, "tp" | "max_hp" | "max_mp" | "max_tp" | "hp_drain")
        || traits::is_stat(word)
}

pub fn translate(database: &Database, names: &Names, equipment: &Equipment) -> Translation {
    let mut translator = Translator {
        database,
        names,
        possible: traits::all_in(database),
        attack_skills: traits::ids(traits::each_in(database), traits::code::ATTACK_SKILL).collect(),
        read: BTreeSet::new(),
        gaps: Vec::new(),
        unreadable: Vec::new(),
    };
    let actions = translator.actions();
    translator.note_stats_in(&actions);
    let is_tp_read = translator.read.contains("tp");
    let mut combat = translator.combat_rules();
    for (_, formula) in &combat {
        translator.note_stats_in(formula);
    }
    let things = translator.things(is_tp_read);
    let heroes = translator.heroes(equipment, is_tp_read);
    let conditions = translator.conditions();
    combat.extend(translator.defaults());
    let tables = Node::table([
        ("combat", Node::table(combat)),
        ("heroes", heroes),
        ("things", things),
        ("actions", actions),
        ("conditions", conditions),
    ]);
    Translation { tables, gaps: translator.gaps, unreadable: translator.unreadable }
}

struct Translator<'a> {
    database: &'a Database,
    names: &'a Names,
    /// The stats that some trait in the game changes.
    possible: Stats,
    /// The skills that some trait puts behind the command Attack.
    attack_skills: BTreeSet<usize>,
    /// The stats that the formulas so far name.
    read: BTreeSet<String>,
    gaps: Vec<Gap>,
    unreadable: Vec<Unreadable>,
}

impl Translator<'_> {
    fn is_mv(&self) -> bool {
        self.database.version == Version::Mv
    }

    fn gap(&mut self, subject: Subject, what: &str) {
        if !self.gaps.iter().any(|gap| gap.subject == subject && gap.what == what) {
            self.gaps.push(Gap { subject, what: what.to_owned() });
        }
    }

    fn can_change(&self, stat: &str) -> bool {
        self.possible.contains_key(stat)
    }

    /// ` * b.pdr`, or nothing where that rate is always 1.
    fn times(&self, owner: char, rate: &str) -> String {
        if self.can_change(rate) { format!(" * {owner}.{rate}") } else { String::new() }
    }

    fn note_stats_in(&mut self, node: &Node) {
        let is_between_words = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '.';
        for word in node.text().unwrap_or_default().split(is_between_words) {
            if let Some(("a" | "b", stat)) = word.split_once('.')
                && !self.read.contains(stat)
            {
                self.read.insert(stat.to_owned());
            }
        }
        for inner in node.items().iter().chain(node.entries().iter().map(|(_, inner)| inner)) {
            self.note_stats_in(inner);
        }
    }
}

/// A number without the noise that adding and multiplying decimals leaves in it.
fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}

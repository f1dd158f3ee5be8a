//! Traits, as the stats that they change.

use indexmap::IndexMap;

use super::{ATTACK, tidy};
use crate::load::rpg_maker::database::{Database, Trait};

/// The editor's three lists of parameters, in its order.
pub const PARAMETERS: [&str; 8] = ["hp", "mp", "atk", "def", "mat", "mdf", "agi", "luk"];
pub const EX_PARAMETERS: [&str; 10] = ["hit", "eva", "cri", "cev", "mev", "mrf", "cnt", "hrg", "mrg", "trg"];
pub const SP_PARAMETERS: [&str; 10] = ["tgr", "grd", "rec", "pha", "mcr", "tcr", "pdr", "mdr", "fdr", "exr"];

/// The other stats. They are 0 unless something changes them.
const PLAIN: [&str; 9] =
    ["attack_speed", "attack_times", "guards", "covers", "keeps_tp", "cannot_move", "has_element", "is_actor", "level"];
/// The stats that have a number after them, such as `element_3`. Those of the first list are 1 by default.
const NUMBERED_RATES: [&str; 3] = ["element", "debuff_rate", "state_rate"];
const NUMBERED: [&str; 8] =
    ["resists", "deals", "inflicts", "tries", "sealed_type", "sealed_skill", "extra_actions", "state"];

pub mod code {
    pub const ELEMENT_RATE: u32 = 11;
    pub const DEBUFF_RATE: u32 = 12;
    pub const STATE_RATE: u32 = 13;
    pub const STATE_RESIST: u32 = 14;
    pub const PARAMETER: u32 = 21;
    pub const EX_PARAMETER: u32 = 22;
    pub const SP_PARAMETER: u32 = 23;
    pub const ATTACK_ELEMENT: u32 = 31;
    pub const ATTACK_STATE: u32 = 32;
    pub const ATTACK_SPEED: u32 = 33;
    pub const ATTACK_TIMES: u32 = 34;
    /// Only MZ has it.
    pub const ATTACK_SKILL: u32 = 35;
    pub const ADD_SKILL_TYPE: u32 = 41;
    pub const SEAL_SKILL_TYPE: u32 = 42;
    pub const ADD_SKILL: u32 = 43;
    pub const SEAL_SKILL: u32 = 44;
    pub const EQUIP_WEAPON: u32 = 51;
    pub const EQUIP_ARMOR: u32 = 52;
    pub const SEAL_SLOT: u32 = 54;
    pub const ACTION_TIMES: u32 = 61;
    pub const SPECIAL_FLAG: u32 = 62;
}

/// The special flag of an actor whom the player does not command.
pub const AUTO_BATTLE: usize = 0;

/// What some traits do to one stat.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Add(f64),
    Multiply(f64),
    /// It becomes 1.
    Raise,
}

impl Change {
    /// The value of a stat that was at its default.
    pub fn value(self) -> f64 {
        match self {
            Self::Add(value) | Self::Multiply(value) => tidy(value),
            Self::Raise => 1.0,
        }
    }

    /// The formula that stands in for `stat`.
    pub fn formula(self, stat: &str) -> String {
        match self {
            Self::Add(amount) if amount < 0.0 => format!("a.{stat} - {}", tidy(-amount)),
            Self::Add(amount) => format!("a.{stat} + {}", tidy(amount)),
            Self::Multiply(factor) => format!("a.{stat} * {}", tidy(factor)),
            Self::Raise => "1".to_owned(),
        }
    }
}

pub type Stats = IndexMap<String, Change>;

/// The stem and the number of a stat such as `element_3`.
pub fn numbered(stat: &str) -> Option<(&str, usize)> {
    let (stem, number) = stat.rsplit_once('_')?;
    Some((stem, number.parse().ok()?))
}

/// The value of a stat that nothing changes. There is none for a word that is no stat, or is one of the `PARAMETERS`.
pub fn default_of(stat: &str) -> Option<f64> {
    match numbered(stat) {
        Some((stem, _)) if NUMBERED_RATES.contains(&stem) => Some(1.0),
        Some((stem, _)) if NUMBERED.contains(&stem) => Some(0.0),
        _ if stat == "attack_skill" => Some(ATTACK as f64),
        _ if SP_PARAMETERS.contains(&stat) => Some(1.0),
        _ => (EX_PARAMETERS.contains(&stat) || PLAIN.contains(&stat)).then_some(0.0),
    }
}

pub fn is_stat(word: &str) -> bool {
    default_of(word).is_some()
}

/// What these traits do together.
pub fn stats_of<'a>(traits: impl IntoIterator<Item = &'a Trait>) -> Stats {
    let mut stats = Stats::new();
    for (stat, change) in traits.into_iter().flat_map(changes) {
        let both = match (stats.get(&stat), change) {
            (Some(Change::Add(earlier)), Change::Add(amount)) => Change::Add(earlier + amount),
            (Some(Change::Multiply(earlier)), Change::Multiply(factor)) => Change::Multiply(earlier * factor),
            _ => change,
        };
        stats.insert(stat, both);
    }
    stats
}

fn changes(it: &Trait) -> Vec<(String, Change)> {
    let id = it.data_id;
    let with_id = |stem: &str, change| (format!("{stem}_{id}"), change);
    let plain = |stat: &str, change| (stat.to_owned(), change);
    let listed = |names: &[&str], change| names.get(id).map(|name| plain(name, change)).into_iter().collect();
    let factor = Change::Multiply(it.value);
    let amount = Change::Add(it.value);
    match it.code {
        code::ELEMENT_RATE => vec![with_id("element", factor)],
        code::DEBUFF_RATE => vec![with_id("debuff_rate", factor)],
        code::STATE_RATE => vec![with_id("state_rate", factor)],
        code::STATE_RESIST => vec![with_id("resists", Change::Raise)],
        code::PARAMETER => listed(&PARAMETERS, factor),
        code::EX_PARAMETER if it.value != 0.0 => listed(&EX_PARAMETERS, amount),
        code::SP_PARAMETER => listed(&SP_PARAMETERS, factor),
        code::ATTACK_ELEMENT => vec![with_id("deals", Change::Raise), plain("has_element", Change::Raise)],
        // The engine tries once for each such trait, each time with the sum of their chances.
        code::ATTACK_STATE => vec![with_id("inflicts", amount), with_id("tries", Change::Add(1.0))],
        code::ATTACK_SPEED => vec![plain("attack_speed", amount)],
        code::ATTACK_TIMES => vec![plain("attack_times", amount)],
        code::SEAL_SKILL_TYPE => vec![with_id("sealed_type", Change::Raise)],
        code::SEAL_SKILL => vec![with_id("sealed_skill", Change::Raise)],
        // Each is a chance of its own, so they are counted by their percentages.
        code::ACTION_TIMES => {
            vec![(format!("extra_actions_{}", (it.value * 100.0).round().clamp(0.0, 100.0)), Change::Add(1.0))]
        }
        code::SPECIAL_FLAG if id != AUTO_BATTLE => listed(&["", "guards", "covers", "keeps_tp"], Change::Raise),
        _ => Vec::new(),
    }
}

/// Every trait in the game.
pub fn each_in(database: &Database) -> impl Iterator<Item = &Trait> {
    let gear = database.weapons.iter().chain(database.armors.iter()).map(|gear| &gear.traits);
    let actors = database.actors.iter().map(|actor| &actor.traits);
    let classes = database.classes.iter().map(|class| &class.traits);
    let enemies = database.enemies.iter().map(|enemy| &enemy.traits);
    let states = database.states.iter().map(|state| &state.traits);
    gear.chain(actors).chain(classes).chain(enemies).chain(states).flatten()
}

/// The stats that some trait in the game changes, and the element of bare hands.
pub fn all_in(database: &Database) -> Stats {
    stats_of(each_in(database).chain([&BARE_HANDS]))
}

/// An actor without a weapon has this trait.
pub const BARE_HANDS: Trait = Trait { code: code::ATTACK_ELEMENT, data_id: 1, value: 0.0 };

/// The numbers that the traits with this `code` name.
pub fn ids<'a>(traits: impl IntoIterator<Item = &'a Trait>, code: u32) -> impl Iterator<Item = usize> {
    traits.into_iter().filter(move |it| it.code == code).map(|it| it.data_id)
}

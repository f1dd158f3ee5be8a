//! A battle as the brute force reads it from TOML, with none of calibra's code.

use serde::Deserialize;
use toml::{Table, Value};

use crate::formula::Formula;

pub type Map<T> = indexmap::IndexMap<String, T, rustc_hash::FxBuildHasher>;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Game {
    pub party: Vec<String>,
    pub rank: i64,
    pub supplies: Map<i32>,
    pub encounters: Vec<Encounter>,
    /// Whether an encounter was written out more than once.
    pub has_times: bool,
    pub combat: Combat,
    /// The heroes, and then the things.
    pub sheets: Map<Sheet>,
    pub actions: Map<Action>,
    pub conditions: Map<Condition>,
    #[serde(skip)]
    pub mode: Mode,
    pub names_round: bool,
}

/// Percentages.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub damage: i32,
    pub heal: i32,
    pub hp: i32,
}

impl Default for Mode {
    fn default() -> Self {
        Self { damage: 100, heal: 100, hp: 100 }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Encounter {
    Thing(String),
    Fight { fight: Vec<String> },
    Rest { rest: String },
    Damage { damage: Formula },
    Heal { heal: Formula },
    OneOf { one_of: Vec<Encounter>, weights: Vec<f64> },
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Combat {
    pub order: Order,
    pub first: Option<Formula>,
    pub initiative: Option<Formula>,
    pub threat: Option<Formula>,
    pub defaults: Map<Formula>,
    pub action_defaults: Map<Formula>,
    pub extra_actions: Option<Formula>,
    pub weight_window: Option<f64>,
    pub cost_rates: Map<Formula>,
    pub start_with: Map<Formula>,
    pub when_hurt: Map<Formula>,
    pub regenerate: Map<Formula>,
    pub counter: Option<Formula>,
    pub reflect: Option<Formula>,
    pub cover: Option<Formula>,
}

#[derive(Deserialize, Default, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Sides,
    Initiative,
    Commands,
}

#[derive(Deserialize)]
pub struct Sheet {
    /// With their weights.
    pub actions: Map<Vec<Formula>>,
    pub tactics: Vec<Rule>,
    #[serde(default)]
    pub learns: Map<i64>,
    pub basic_attack: Option<String>,
    #[serde(flatten)]
    pub stats: Map<Formula>,
}

#[derive(Deserialize)]
pub struct Rule {
    #[serde(rename = "use")]
    pub action: String,
    pub when: Option<Formula>,
    pub chance: Option<f64>,
    pub prefer: Option<Formula>,
    #[serde(default)]
    pub is_default: bool,
}

#[derive(Deserialize, Default, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    Enemy,
    Ally,
    Fallen,
    #[serde(rename = "self")]
    User,
    Enemies,
    Allies,
    RandomEnemy,
    AllFallen,
    AnyAlly,
    WholeSide,
    Everyone,
}

impl Target {
    pub fn is_chosen(self) -> bool {
        matches!(self, Self::Enemy | Self::Ally | Self::Fallen | Self::AnyAlly)
    }

    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Enemy | Self::Enemies | Self::RandomEnemy | Self::Everyone)
    }

    pub fn may_have_fallen(self) -> bool {
        matches!(self, Self::Fallen | Self::AllFallen | Self::AnyAlly | Self::WholeSide)
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "they are separate keys of the level")]
pub struct Action {
    pub like: Option<String>,
    pub target: Target,
    pub cost: Map<i32>,
    pub when: Option<Formula>,
    pub strikes: Option<Formula>,
    pub roll: Option<Formula>,
    pub hit: Option<Formula>,
    pub damage: Option<Formula>,
    pub heal: Option<Formula>,
    pub restore: Map<Formula>,
    pub gain: Map<Formula>,
    pub cure: Map<Formula>,
    pub lasts: Map<i32>,
    pub draws: Option<usize>,
    pub wasteful: bool,
    pub painless: bool,
    pub inflict: Map<Formula>,
    pub then: Vec<String>,
    pub spill: bool,
    pub quick: bool,
    pub between: bool,
    #[serde(flatten)]
    pub stats: Map<Formula>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Condition {
    pub stats: Map<Formula>,
    pub skips: Option<Formula>,
    pub damage: Option<Formula>,
    pub heal: Option<Formula>,
    pub ends: Option<Formula>,
    pub turns: Option<Formula>,
    pub rounds: Option<Formula>,
    pub ends_on_damage: Option<Formula>,
    pub lasting: bool,
    pub lingers: bool,
    pub disables: bool,
    pub must_attack: Option<Victim>,
    pub blocks: Vec<String>,
    pub stacks: Option<u8>,
    pub opposite: Option<String>,
}

/// Of several, the last counts.
#[derive(Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Victim {
    Enemy,
    Anyone,
    Ally,
}

impl Game {
    /// Writes out every default and shorthand of the level, and reads the result.
    pub fn read(level: &Table, mode: Mode) -> Self {
        let part = |key: &str| level.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
        let rank = level.get("rank").and_then(Value::as_integer).unwrap_or(1);
        let actions = whole_actions(part("actions"), &part("combat"));
        let mut sheets = Table::new();
        for (key, is_hero) in [("heroes", true), ("things", false)] {
            for (name, sheet) in part(key) {
                sheets.insert(name, whole_sheet(sheet.as_table().unwrap(), is_hero, rank, &actions).into());
            }
        }
        let mut encounters = Vec::new();
        for encounter in level["encounters"].as_array().unwrap() {
            let times = encounter.get("times").and_then(Value::as_integer).unwrap_or(1);
            encounters.extend(vec![encounter.clone(); times as usize]);
        }

        let mut whole = level.clone();
        whole.entry("party").or_insert(part("heroes").keys().cloned().collect::<Vec<_>>().into());
        whole.insert("rank".into(), rank.into());
        whole.insert("actions".into(), actions.into());
        whole.insert("sheets".into(), sheets.into());
        whole.insert("encounters".into(), encounters.into());
        let names_round = level.to_string().contains("fight.round");
        let has_times = level.to_string().contains("times");
        Self { has_times, mode, names_round, ..whole.try_into().unwrap() }
    }
}

fn whole_actions(mut actions: Table, combat: &Table) -> Table {
    let mut attack = combat.clone();
    attack.retain(|key, _| ["roll", "hit", "damage", "strikes"].contains(&key));
    actions.entry("attack").or_insert(attack.into());
    let mut whole = Table::new();
    for (name, mut model) in &actions {
        let mut action = model.as_table().unwrap().clone();
        while let Some(like) = model.get("like") {
            model = &actions[like.as_str().unwrap()];
            for (key, value) in model.as_table().unwrap() {
                action.entry(key).or_insert(value.clone());
            }
        }
        if let Some(Value::Array(names)) = action.get("cure") {
            let certain: Table = names.iter().map(|name| (name.as_str().unwrap().to_owned(), true.into())).collect();
            action.insert("cure".into(), certain.into());
        }
        whole.insert(name.clone(), action.into());
    }
    whole
}

fn whole_sheet(sheet: &Table, is_hero: bool, rank: i64, actions: &Table) -> Table {
    let mut whole = Table::new();
    whole.insert("actions".into(), toml::toml! { attack = 1 }.into());
    for (key, value) in sheet {
        let value = match (key.as_str(), value) {
            ("actions", Value::Array(names)) => {
                names.iter().map(|name| (name.as_str().unwrap().to_owned(), 1.into())).collect::<Table>().into()
            }
            (stat, Value::Array(by_rank)) if stat != "tactics" => by_rank[rank as usize - 1].clone(),
            _ => value.clone(),
        };
        whole.insert(key.clone(), value);
    }
    for (_, weight) in whole["actions"].as_table_mut().unwrap() {
        if !weight.is_array() {
            *weight = vec![weight.clone()].into();
        }
    }
    let mut default_rules = Vec::new();
    for name in whole["actions"].as_table().unwrap().keys() {
        let target = actions[name].get("target").and_then(Value::as_str);
        if is_hero && actions[name].get("heal").is_some() && matches!(target, Some("ally" | "self")) {
            let rule = format!("use = '{name}'\nwhen = 'b.hp * 2 <= b.max_hp'\nis_default = true");
            default_rules.push(rule.parse::<Table>().unwrap());
        }
    }
    whole.entry("tactics").or_insert(default_rules.into());
    whole
}

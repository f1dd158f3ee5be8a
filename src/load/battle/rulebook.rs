//! All that a project and a level say about battles, merged, whether or not it comes into play.

use indexmap::{IndexMap, IndexSet};

use super::entry::{Merged, Name, unknown};
use crate::load::combat::BattleNames;
use crate::load::common::profile::Profile;
use crate::load::common::spec::Amount;
use crate::load::toml::Site;
use crate::support::error::{Error, Place, Result};
use crate::support::limits;
use crate::support::words::{column_key, quote};

/// The action that every game has.
pub const ATTACK: &str = "attack";
/// The keys of `[combat]` that make up `attack`, unless `[actions]` defines it.
const ATTACK_KEYS: [&str; 4] = ["roll", "hit", "damage", "strikes"];

pub struct Rulebook<'a> {
    pub combat: Merged<'a>,
    pub actions: Merged<'a>,
    pub conditions: Merged<'a>,
    /// The name of each condition, by what formulas call it.
    pub condition_names: IndexMap<String, String>,
    /// By their names in lower case.
    pub supplies: IndexMap<String, i64>,
    pub defaults: Profile,
    pub action_defaults: Profile,
    pub names: &'a BattleNames,
    /// Where to point for what is written nowhere.
    pub place: Place,
}

/// An action's keys, with those of the actions that it is like.
pub struct ActionTable<'a> {
    pub keys: Merged<'a>,
    /// Whether it is, or is like, the `attack` of `[combat]`.
    pub is_plain_attack: bool,
}

impl<'a> Rulebook<'a> {
    pub fn new(project: Option<Site<'a>>, level: Site<'a>, names: &'a BattleNames) -> Result<Self> {
        let tables =
            |key| -> Vec<Site<'a>> { project.iter().chain([&level]).filter_map(|root| root.find(key)).collect() };
        let combat = Merged::of_keys(&tables("combat"))?;
        let mut supplies = IndexMap::new();
        for (name, count) in Merged::of_keys(&tables("supplies"))?.iter() {
            supplies.insert(name.to_owned(), count.read::<Amount>()?.0);
        }
        let mut book = Self {
            defaults: Merged::of_keys(combat.layers("defaults"))?.profile("defaults", |_| true)?,
            action_defaults: Merged::of_keys(combat.layers("action_defaults"))?.profile("action_defaults", |_| true)?,
            combat,
            actions: Merged::of_names(&tables("actions"))?,
            conditions: Merged::of_names(&tables("conditions"))?,
            condition_names: IndexMap::new(),
            supplies,
            names,
            place: level.get("kind").place(),
        };
        book.condition_names = book.name_conditions()?;
        Ok(book)
    }

    fn name_conditions(&self) -> Result<IndexMap<String, String>> {
        let mut names: IndexMap<String, String> = IndexMap::new();
        for (name, entry) in self.conditions.iter() {
            let key = column_key(name);
            let rival = match names.get(&key) {
                Some(other) => Some(format!("the condition {}", quote(other))),
                None if self.is_gauge(&key) => Some("hit points or a pool".to_owned()),
                None => None,
            };
            if let Some(rival) = rival {
                let error = Error::invalid(format!("formulas could not tell {} from {rival}", quote(name)));
                return Err(error.fix("give this condition another name").at(entry.key_place()));
            }
            names.insert(key, name.to_owned());
        }
        Ok(names)
    }

    /// Whether an action spends or restores a stat with this name.
    pub fn is_pool(&self, name: &str) -> bool {
        name != "hp" && self.names.pools.contains(name) && !self.supplies.contains_key(name)
    }

    /// Whether `stat` is `hp`, a pool, or the maximum of one of those.
    pub fn is_gauge(&self, stat: &str) -> bool {
        let is_spent = |name: &str| name == "hp" || self.is_pool(name);
        is_spent(stat) || stat.strip_prefix("max_").is_some_and(is_spent)
    }

    pub fn check_action(&self, name: &Name) -> Result<()> {
        if name.text == ATTACK || self.actions.get(&name.text).is_some() {
            return Ok(());
        }
        Err(unknown("action", "actions", name, self.actions.keys().chain([ATTACK])))
    }

    pub fn check_condition(&self, name: &Name) -> Result<()> {
        match self.conditions.get(&name.text) {
            Some(_) => Ok(()),
            None => Err(unknown("condition", "conditions", name, self.conditions.keys())),
        }
    }

    /// The keys of an action that exists.
    pub fn action(&self, name: &str) -> Result<ActionTable<'a>> {
        let mut keys = Merged::default();
        let mut chain = IndexSet::from([name.to_owned()]);
        let mut current = name.to_owned();
        while self.actions.get(&current).is_some() {
            let own = Merged::of_keys(self.actions.layers(&current))?;
            keys.fill_from(&own, |_| true);
            let Some(like) = own.get("like") else { return Ok(ActionTable { keys, is_plain_attack: false }) };
            let next = Name { text: like.read()?, place: like.place() };
            self.check_action(&next)?;
            // An `attack` that is like `attack` adds to the one of `[combat]`.
            if current == ATTACK && next.text == ATTACK {
                break;
            }
            check_chain(&chain, &next)?;
            chain.insert(next.text.clone());
            current = next.text;
        }
        keys.fill_from(&self.combat, |key| ATTACK_KEYS.contains(&key));
        Ok(ActionTable { keys, is_plain_attack: true })
    }
}

/// Refuses to go on from a `chain` of actions, each like the one after it, to the `next`.
fn check_chain(chain: &IndexSet<String>, next: &Name) -> Result<()> {
    if let Some(start) = chain.get_index_of(&next.text) {
        let ring: Vec<String> = chain.iter().skip(start).chain([&next.text]).map(|name| quote(name)).collect();
        let error = Error::invalid(format!("`like` goes round in a ring: {}", ring.join(" is like ")));
        return Err(error.fix("write one of these actions out in full").at(next.place.clone()));
    }
    if chain.len() > limits::LIKES {
        let error = Error::invalid(format!("this chain of `like` is past the limit of {} actions", limits::LIKES));
        return Err(error.fix("write one of them out in full").at(next.place.clone()));
    }
    Ok(())
}

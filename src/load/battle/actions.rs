//! Reads the actions and conditions that come into play, with the pools and supplies that they use.

use indexmap::{IndexMap, IndexSet};

use super::entry::{Entry, Merged, Name};
use super::rulebook::{ActionTable, Rulebook};
use super::rules::{Rules, Sight};
use super::spec::{ACTION_KEYS, TargetSpec};
use crate::battle::level::{Action, ActionId, Condition, ConditionId, Duration, Resource, RuleId, Target};
use crate::formula::Combatant;
use crate::load::common::profile::Profile;
use crate::load::common::spec::Amount;
use crate::support::error::{Error, Place, Result};
use crate::support::limits;
use crate::support::words::{column_key, did_you_mean, quote, suggest};

/// What has come into play so far. Each part is known by its place in its list.
pub struct Repertoire<'a> {
    pub book: &'a Rulebook<'a>,
    pub rules: Rules,
    pub actions: Vec<Action>,
    /// The stats that each action is written with.
    pub action_stats: Vec<Profile>,
    /// The names of the actions, each with the place that first named it. Some may not have been read yet.
    named_actions: IndexMap<String, Place>,
    /// By name, in the order in which they were met. Only one that is inflicted has any formulas.
    pub conditions: IndexMap<String, Condition>,
    inflicted: IndexSet<ConditionId>,
    /// The conditions that each action cures, which may never come into play.
    cures: Vec<Vec<Name>>,
    pub pools: IndexSet<String>,
    pub supplies: IndexSet<String>,
}

impl<'a> Repertoire<'a> {
    pub fn new(book: &'a Rulebook<'a>) -> Self {
        Self {
            book,
            rules: Rules::default(),
            actions: Vec::new(),
            action_stats: Vec::new(),
            named_actions: IndexMap::new(),
            conditions: IndexMap::new(),
            inflicted: IndexSet::new(),
            cures: Vec::new(),
            pools: IndexSet::new(),
            supplies: IndexSet::new(),
        }
    }

    /// Brings an action into play, with all that follow it.
    pub fn action(&mut self, name: &Name) -> Result<ActionId> {
        let id = self.name_action(name)?;
        while let Some((name, _)) = self.named_actions.get_index(self.actions.len()) {
            self.read_action(&name.clone())?;
        }
        Ok(id)
    }

    fn name_action(&mut self, name: &Name) -> Result<ActionId> {
        self.book.check_action(name)?;
        let entry = self.named_actions.entry(name.text.clone());
        let id = entry.index();
        entry.or_insert_with(|| name.place.clone());
        check_count(id + 1, limits::ACTIONS, "actions", &name.place)?;
        Ok(id)
    }

    fn read_action(&mut self, name: &str) -> Result<()> {
        let ActionTable { keys, is_plain_attack } = self.book.action(name)?;
        let stats = keys.profile(name, |key| !ACTION_KEYS.contains(&key))?;
        self.check_stats(&stats)?;
        let strike = Sight::Strike { has_roll: keys.get("roll").is_some() };
        let mut action = Action {
            name: name.to_owned(),
            target: keys.get("target").map_or(Ok(Target::Enemy), target)?,
            cost: self.cost(&keys)?,
            when: self.rules.optional("when", keys.get("when"), Sight::Pair)?,
            strikes: self.rules.optional("strikes", keys.get("strikes"), Sight::Pair)?,
            roll: self.rules.optional("roll", keys.get("roll"), Sight::Pair)?,
            hit: self.rules.optional("hit", keys.get("hit"), strike)?,
            damage: self.rules.optional("damage", keys.get("damage"), strike)?,
            heal: self.rules.optional("heal", keys.get("heal"), strike)?,
            restore: self.restore(&keys, strike)?,
            inflict: self.inflict(&keys, strike)?,
            spills: keys.flag("spill")?,
            is_quick: keys.flag("quick")?,
            is_usable_between: keys.flag("between")?,
            ..Action::default()
        };
        if is_plain_attack && action.damage.is_none() {
            action.damage = Some(self.rules.supply("damage", "a.damage", self.book.place.clone())?);
        }
        for follower in names(&keys, "then")? {
            action.then.push(self.name_action(&follower)?);
            check_count(action.then.len(), limits::FOLLOWERS, "actions in one `then`", &follower.place)?;
        }
        let cures = names(&keys, "cure")?;
        for condition in &cures {
            self.book.check_condition(condition)?;
        }
        self.check_action(&action, &keys)?;
        self.actions.push(action);
        self.action_stats.push(stats);
        self.cures.push(cures);
        Ok(())
    }

    /// Refuses a stat of an action that no formula names. It is most often a misspelt key.
    pub fn check_stats(&self, stats: &Profile) -> Result<()> {
        let named = &self.book.names.action_stats;
        let Some((key, place)) = stats.keys().find(|(key, _)| !named.contains(*key)) else { return Ok(()) };
        let known = ACTION_KEYS.into_iter().chain(named.iter().map(String::as_str));
        let cause = format!("unknown key {}: no formula names {}", quote(key), quote(&format!("action.{key}")));
        Err(Error::invalid(cause).or_fix(suggest(key, known)).at(place()))
    }

    fn check_action(&self, action: &Action, keys: &Merged<'_>) -> Result<()> {
        if action.is_usable_between
            && let Some(between) = keys.get("between")
        {
            let refuse = |cause: &str, remedy: &str| {
                Err(Error::invalid(cause).about(quote(&action.name)).fix(remedy).at(between.key_place()))
            };
            if action.target.is_hostile() {
                return refuse(
                    "between encounters there are no enemies to aim at",
                    "give it a `target` such as \"ally\", or set between = false",
                );
            }
            if action.cost.is_empty() {
                return refuse(
                    "a free action could be used for ever between encounters",
                    "give it a `cost`, or set between = false and use it in a { rest = … }",
                );
            }
        }
        if action.target == Target::RandomEnemy
            && let Some(strikes) = action.strikes
            && let Some(mention) = self.rules.formula(strikes).mentions_of(Combatant::Target).next()
        {
            let cause = format!("the strikes of {} are counted before any target is drawn", quote(&action.name));
            let error = Error::invalid(cause).fix("give it `strikes` that do not name `b`");
            return Err(self.rules.blame(strikes, mention.span.clone(), error));
        }
        Ok(())
    }

    /// What costs 0 is left out.
    fn cost(&mut self, keys: &Merged<'_>) -> Result<Vec<(Resource, i64)>> {
        let mut cost = Vec::new();
        for (name, entry) in Merged::of_keys(keys.layers("cost"))?.iter() {
            let amount = entry.read::<Amount>()?.0;
            if name == "hp" {
                let remedy = "follow it with `then` by an action that has target = \"self\" and a `damage`";
                return Err(Error::invalid("hit points cannot be a cost").fix(remedy).at(entry.key_place()));
            }
            if amount == 0 {
                continue;
            }
            if self.book.supplies.contains_key(name) {
                let (supply, _) = self.supplies.insert_full(name.to_owned());
                check_count(supply + 1, limits::SUPPLIES, "supplies", &entry.key_place())?;
                cost.push((Resource::Supply(supply), amount));
            } else {
                cost.push((Resource::Pool(self.pool(name, &entry.key_place())?), amount));
            }
        }
        Ok(cost)
    }

    fn pool(&mut self, name: &str, place: &Place) -> Result<usize> {
        if name.strip_prefix("max_").is_some_and(|gauge| self.book.is_gauge(gauge)) {
            let error = Error::invalid(format!("{} is a maximum, which never changes", quote(name)));
            return Err(error.fix("spend or restore the pool itself").at(place.clone()));
        }
        let (pool, _) = self.pools.insert_full(name.to_owned());
        check_count(pool + 1, limits::POOLS, "pools", place)?;
        Ok(pool)
    }

    fn restore(&mut self, keys: &Merged<'_>, sight: Sight) -> Result<Vec<(usize, RuleId)>> {
        let mut restore = Vec::new();
        for (name, entry) in Merged::of_keys(keys.layers("restore"))?.iter() {
            if !self.book.is_pool(name) {
                let error = match name {
                    "hp" => Error::invalid("hit points are not a pool").fix("use `heal` or `damage`"),
                    _ => Error::invalid(format!("{} is a supply, which cannot be restored", quote(name)))
                        .fix("take it out of `supplies`, and give it to the heroes as a stat"),
                };
                return Err(error.at(entry.key_place()));
            }
            restore.push((self.pool(name, &entry.key_place())?, self.rules.read("restore", entry, sight)?));
        }
        Ok(restore)
    }

    fn inflict(&mut self, keys: &Merged<'_>, sight: Sight) -> Result<Vec<(ConditionId, RuleId)>> {
        let mut inflict = Vec::new();
        for (name, entry) in Merged::of_names(keys.layers("inflict"))?.iter() {
            let condition = self.condition(&Name { text: name.to_owned(), place: entry.key_place() })?;
            inflict.push((condition, self.rules.read("inflict", entry, sight)?));
        }
        Ok(inflict)
    }

    /// Brings into play a condition that can be inflicted.
    pub fn condition(&mut self, name: &Name) -> Result<ConditionId> {
        self.book.check_condition(name)?;
        let id = self.name_condition(&name.text, &name.place)?;
        if self.inflicted.insert(id) {
            self.conditions[id] = self.read_condition(&name.text)?;
        }
        Ok(id)
    }

    fn name_condition(&mut self, name: &str, place: &Place) -> Result<ConditionId> {
        let entry = self.conditions.entry(name.to_owned());
        let id = entry.index();
        entry.or_insert_with(|| Condition { name: name.to_owned(), key: column_key(name), ..Condition::default() });
        check_count(id + 1, limits::CONDITIONS, "conditions", place)?;
        Ok(id)
    }

    fn read_condition(&mut self, name: &str) -> Result<Condition> {
        let layers = self.book.conditions.layers(name);
        let keys = Merged::of_keys(layers)?;
        let mut stats = Vec::new();
        for (stat, entry) in Merged::of_keys(keys.layers("stats"))?.iter() {
            self.check_stand_in(stat, entry)?;
            stats.push((stat.to_owned(), self.rules.read("stats", entry, Sight::Own)?));
        }
        // A level's count replaces the project's, whichever of the two keys each has.
        let mut duration = None;
        for layer in layers {
            duration = match (layer.find("turns"), layer.find("rounds")) {
                (None, None) => continue,
                (Some(turns), None) => Some(("turns", turns, Duration::Turns as fn(RuleId) -> Duration)),
                (None, Some(rounds)) => Some(("rounds", rounds, Duration::Rounds as fn(RuleId) -> Duration)),
                (Some(_), Some(rounds)) => {
                    return Err(rounds.key_error("this has both `turns` and `rounds`").fix("keep one of them"));
                }
            };
        }
        let duration = match duration {
            Some((key, site, of)) => Some(of(self.rules.read(key, site.into(), Sight::Own)?)),
            None => None,
        };
        let mut formula = |key| self.rules.optional(key, keys.get(key), Sight::Own);
        Ok(Condition {
            name: name.to_owned(),
            key: column_key(name),
            stats,
            skips: formula("skips")?,
            damage: formula("damage")?,
            heal: formula("heal")?,
            ends: formula("ends")?,
            duration,
            ends_on_damage: formula("ends_on_damage")?,
            is_lasting: keys.flag("lasting")?,
        })
    }

    /// Refuses a `stat` that a condition cannot stand in for.
    fn check_stand_in(&self, stat: &str, entry: Entry<'_>) -> Result<()> {
        let named = &self.book.names.stats;
        let error = if self.book.is_gauge(stat) {
            Error::invalid(format!("a condition cannot stand in for {}", quote(stat)))
                .fix("hit points and pools change only by `damage`, `heal`, `cost` and `restore`")
        } else if self.book.condition_names.contains_key(stat) {
            Error::invalid(format!("{} is a condition, and not a stat", quote(stat)))
                .fix("have the action inflict both")
        } else if !named.contains(stat) && stat != "damage" {
            Error::invalid(format!("unknown key {}: no formula names it", quote(stat)))
                .fix("name it in a formula, or remove it")
                .or_fix(did_you_mean(stat, named.iter().map(String::as_str)))
        } else {
            return Ok(());
        };
        Err(error.at(entry.key_place()))
    }

    /// Adds the pools and conditions that formulas only name, and puts the conditions in the order of `[conditions]`.
    /// No action or formula may be added afterwards.
    pub fn close(&mut self) -> Result<()> {
        let book = self.book;
        for rule in self.rules.list.clone() {
            for mention in &rule.formula.mentions {
                let gauge = mention.stat.strip_prefix("max_").unwrap_or(&mention.stat);
                if book.is_pool(gauge) {
                    self.pool(gauge, &rule.place)?;
                } else if let Some(name) = book.condition_names.get(&mention.stat) {
                    self.name_condition(name, &rule.place)?;
                }
            }
        }
        let as_met: Vec<String> = self.conditions.keys().cloned().collect();
        self.conditions.sort_by_cached_key(|name, _| book.conditions.position(name));
        for (action, cures) in self.actions.iter_mut().zip(&self.cures) {
            for (condition, _) in &mut action.inflict {
                *condition = self.conditions.get_index_of(&as_met[*condition]).expect("sorting keeps every name");
            }
            action.cure = cures.iter().filter_map(|name| self.conditions.get_index_of(&name.text)).collect();
        }
        Ok(())
    }
}

fn target(entry: Entry<'_>) -> Result<Target> {
    Ok(match entry.read()? {
        TargetSpec::Enemy => Target::Enemy,
        TargetSpec::Ally => Target::Ally,
        TargetSpec::Fallen => Target::Fallen,
        TargetSpec::User => Target::User,
        TargetSpec::Enemies => Target::Enemies,
        TargetSpec::Allies => Target::Allies,
        TargetSpec::RandomEnemy => Target::RandomEnemy,
    })
}

fn names(keys: &Merged<'_>, key: &str) -> Result<Vec<Name>> {
    keys.get(key).map_or(Ok(Vec::new()), Entry::names)
}

/// Refuses a `count` of `things` that is past its `limit`.
pub fn check_count(count: usize, limit: usize, things: &str, place: &Place) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let error = Error::invalid(format!("this takes the battle past the limit of {limit} {things}"));
    Err(error.fix("use fewer").at(place.clone()))
}

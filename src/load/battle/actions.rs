//! Reads the actions that come into play, with the pools and supplies that they use.

use indexmap::{IndexMap, IndexSet};

use super::conditions::Links;
use super::entry::{Entry, Merged, Name};
use super::rulebook::{ActionTable, Rulebook};
use super::rules::{Rules, Sight};
use super::spec::{ACTION_KEYS, TargetSpec};
use crate::battle::level::{Action, ActionId, Condition, ConditionId, Resource, RuleId, Target};
use crate::formula::Combatant;
use crate::load::common::profile::Profile;
use crate::load::common::spec::Amount;
use crate::load::toml::Value;
use crate::support::error::{Error, Place, Result};
use crate::support::limits;
use crate::support::words::{quote, suggest};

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
    /// By name, for each condition that is inflicted.
    pub links: IndexMap<String, Links>,
    /// The conditions that each action cures, which may never come into play, each with its test.
    cures: Vec<Vec<(Name, Option<RuleId>)>>,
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
            links: IndexMap::new(),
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
            restore: self.changes_of_pools("restore", &keys, strike)?,
            gain: self.changes_of_pools("gain", &keys, strike)?,
            inflict: self.inflict(&keys, strike)?,
            spills: keys.flag("spill")?,
            can_be_wasted: keys.flag("wasteful")?,
            is_painless: keys.flag("painless")?,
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
        action.draws = keys.get("draws").map(|entry| draws(entry, action.target)).transpose()?;
        action.lasts = self.lasts(&keys, &action)?;
        let cures = self.cures(&keys, strike)?;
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
        if action.can_be_wasted
            && !matches!(action.target, Target::Fallen | Target::AllFallen)
            && let Some(wasteful) = keys.get("wasteful")
        {
            let error = Error::invalid("only an action for the fallen can lack a target").about(quote(&action.name));
            return Err(error.fix("give it target = \"fallen\", or set wasteful = false").at(wasteful.key_place()));
        }
        if action.target == Target::RandomEnemy
            && action.draws.is_none()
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

    /// The formulas under `key`, each of which is for a pool.
    pub fn changes_of_pools(
        &mut self,
        key: &'static str,
        keys: &Merged<'_>,
        sight: Sight,
    ) -> Result<Vec<(usize, RuleId)>> {
        let pools = Merged::of_keys(keys.layers(key))?;
        pools.iter().map(|(name, entry)| self.change_of_pool(key, name, entry, sight)).collect()
    }

    pub fn change_of_pool(
        &mut self,
        key: &'static str,
        name: &str,
        entry: Entry<'_>,
        sight: Sight,
    ) -> Result<(usize, RuleId)> {
        let error = if self.book.is_pool(name) {
            return Ok((self.pool(name, &entry.key_place())?, self.rules.read(key, entry, sight)?));
        } else if name == "hp" {
            Error::invalid("hit points are not a pool").fix("use `heal` or `damage`")
        } else if self.book.supplies.contains_key(name) {
            let cause = if key == "restore" { "which cannot be restored" } else { "and not a pool" };
            Error::invalid(format!("{} is a supply, {cause}", quote(name)))
                .fix("take it out of `supplies`, and give it to the heroes as a stat")
        } else {
            Error::invalid(format!("no action costs any {}", quote(name))).fix("name a pool that is in some `cost`")
        };
        Err(error.at(entry.key_place()))
    }

    fn inflict(&mut self, keys: &Merged<'_>, sight: Sight) -> Result<Vec<(ConditionId, RuleId)>> {
        let mut inflict = Vec::new();
        for (name, entry) in Merged::of_names(keys.layers("inflict"))?.iter() {
            let condition = self.condition(&Name { text: name.to_owned(), place: entry.key_place() })?;
            // For a condition that stacks, the formula is a number and no test.
            let key = if self.links[name].stacks > 1 { "stacks" } else { "inflict" };
            inflict.push((condition, self.rules.read(key, entry, sight)?));
        }
        Ok(inflict)
    }

    fn lasts(&self, keys: &Merged<'_>, action: &Action) -> Result<Vec<(ConditionId, i64)>> {
        let mut lasts = Vec::new();
        for (name, entry) in Merged::of_names(keys.layers("lasts"))?.iter() {
            let refuse = |cause: String, remedy: &str| Err(Error::invalid(cause).fix(remedy).at(entry.key_place()));
            self.book.check_condition(&Name { text: name.to_owned(), place: entry.key_place() })?;
            let mut inflicted = action.inflict.iter().map(|&(condition, _)| condition);
            let Some(condition) = inflicted.find(|&condition| self.conditions[condition].name == name) else {
                return refuse(
                    format!("{} does not inflict {}", quote(&action.name), quote(name)),
                    "add it to `inflict`",
                );
            };
            if self.conditions[condition].duration.is_none() {
                return refuse(format!("{} has no count to replace", quote(name)), "give it `turns` or `rounds`");
            }
            lasts.push((condition, entry.read::<Amount>()?.0));
        }
        Ok(lasts)
    }

    fn cures(&mut self, keys: &Merged<'_>, sight: Sight) -> Result<Vec<(Name, Option<RuleId>)>> {
        let mut cures = Vec::new();
        match keys.get("cure") {
            Some(table) if matches!(table.node.value, Value::Table(_)) => {
                for (name, node) in table.node.entries() {
                    let entry = table.inner(node);
                    let test = self.rules.read("cure", entry, sight)?;
                    cures.push((Name { text: name.clone(), place: entry.key_place() }, Some(test)));
                }
            }
            _ => cures.extend(names(keys, "cure")?.into_iter().map(|name| (name, None))),
        }
        for (condition, _) in &cures {
            self.book.check_condition(condition)?;
        }
        Ok(cures)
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
            let counted = action.lasts.iter_mut().map(|(condition, _)| condition);
            for condition in action.inflict.iter_mut().map(|(condition, _)| condition).chain(counted) {
                *condition = self.conditions.get_index_of(&as_met[*condition]).expect("sorting keeps every name");
            }
            for (name, test) in cures {
                let Some(condition) = self.conditions.get_index_of(&name.text) else { continue };
                action.cure.push(condition);
                action.cure_tests.extend(test.map(|test| (condition, test)));
            }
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
        TargetSpec::AllFallen => Target::AllFallen,
        TargetSpec::AnyAlly => Target::AnyAlly,
        TargetSpec::WholeSide => Target::WholeSide,
        TargetSpec::Everyone => Target::Everyone,
    })
}

fn draws(entry: Entry<'_>, target: Target) -> Result<usize> {
    let draws = entry.read::<Amount>()?.0;
    let error = if target != Target::RandomEnemy {
        Error::invalid("only an action at random enemies draws its targets").fix("give it target = \"random_enemy\"")
    } else if !(1..=limits::STRIKES).contains(&draws) {
        Error::invalid(format!("`draws` goes from 1 up to the limit of {}", limits::STRIKES))
            .fix("use a number in that range")
    } else {
        return Ok(draws as usize);
    };
    Err(error.at(entry.place()))
}

pub fn names(keys: &Merged<'_>, key: &str) -> Result<Vec<Name>> {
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

//! Reads the conditions that come into play, and links them to one another.

use indexmap::IndexMap;

use super::actions::{Repertoire, check_count, names};
use super::entry::{Entry, Merged, Name};
use super::rules::Sight;
use super::spec::VictimSpec;
use crate::battle::level::{Condition, ConditionId, Duration, Restraint, RuleId};
use crate::load::common::spec::Amount;
use crate::support::error::{Error, Place, Result};
use crate::support::limits;
use crate::support::words::{column_key, did_you_mean, quote};

/// What a condition says of others, which may never come into play, and how many stacks it can have.
pub struct Links {
    blocks: Vec<Name>,
    opposite: Option<Name>,
    pub stacks: usize,
    place: Place,
}

impl Repertoire<'_> {
    /// Brings into play a condition that can be inflicted.
    pub fn condition(&mut self, name: &Name) -> Result<ConditionId> {
        self.book.check_condition(name)?;
        let id = self.name_condition(&name.text, &name.place)?;
        if !self.links.contains_key(&name.text) {
            self.conditions[id] = self.read_condition(&name.text)?;
            let links = self.read_links(name, &Merged::of_keys(self.book.conditions.layers(&name.text))?)?;
            self.links.insert(name.text.clone(), links);
        }
        Ok(id)
    }

    pub fn name_condition(&mut self, name: &str, place: &Place) -> Result<ConditionId> {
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
            lingers: lingers(&keys, duration)?,
            restraint: restraint(&keys)?,
            ..Condition::default()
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

    /// Whether a condition in play can make its bearer attack.
    pub fn forces_attacks(&self) -> bool {
        self.conditions.values().any(|condition| condition.restraint.is_some_and(|it| it != Restraint::Disabled))
    }

    fn read_links(&self, name: &Name, keys: &Merged<'_>) -> Result<Links> {
        let mut links = Links { blocks: names(keys, "blocks")?, opposite: None, stacks: 1, place: name.place.clone() };
        if let Some(entry) = keys.get("opposite") {
            let opposite = Name { text: entry.read()?, place: entry.place() };
            if opposite.text == name.text {
                let error = Error::invalid(format!("{} cannot be its own opposite", quote(&name.text)));
                return Err(error.fix("name another condition").at(opposite.place));
            }
            links.opposite = Some(opposite);
        }
        for other in links.blocks.iter().chain(&links.opposite) {
            self.book.check_condition(other)?;
        }
        if let Some(entry) = keys.get("stacks") {
            links.stacks = entry.read::<Amount>()?.0 as usize;
            links.place = entry.place();
            if !(1..=limits::STACKS).contains(&links.stacks) {
                let error = Error::invalid(format!("`stacks` goes from 1 up to the limit of {}", limits::STACKS));
                return Err(error.fix("use a number in that range").at(entry.place()));
            }
        }
        Ok(links)
    }
}

fn restraint(keys: &Merged<'_>) -> Result<Option<Restraint>> {
    let disables = keys.flag("disables")?;
    let Some(victim) = keys.get("must_attack") else { return Ok(disables.then_some(Restraint::Disabled)) };
    if disables {
        let error = Error::invalid("one who is disabled cannot attack");
        return Err(error.fix("keep either `disables` or `must_attack`").at(victim.key_place()));
    }
    Ok(Some(match victim.read()? {
        VictimSpec::Enemy => Restraint::AttacksEnemy,
        VictimSpec::Anyone => Restraint::AttacksAnyone,
        VictimSpec::Ally => Restraint::AttacksAlly,
    }))
}

fn lingers(keys: &Merged<'_>, duration: Option<Duration>) -> Result<bool> {
    let Some(entry) = keys.get("lingers") else { return Ok(false) };
    let lingers = entry.read()?;
    if lingers && !matches!(duration, Some(Duration::Rounds(_))) {
        let error = Error::invalid("only a condition with `rounds` can linger past them");
        return Err(error.fix("give it `rounds`, or set lingers = false").at(entry.key_place()));
    }
    Ok(lingers)
}

/// The conditions in their order, linked to one another, and then the layers of those that stack.
pub fn linked(conditions: &IndexMap<String, Condition>, links: &IndexMap<String, Links>) -> Result<Vec<Condition>> {
    let id_of = |name: &Name| conditions.get_index_of(&name.text);
    let mut all: Vec<Condition> = conditions.values().cloned().collect();
    for (id, name) in conditions.keys().enumerate() {
        let Some(links) = links.get(name) else { continue };
        all[id].blocks = links.blocks.iter().filter_map(id_of).collect();
        all[id].opposite = links.opposite.as_ref().and_then(id_of);
        for _ in 1..links.stacks {
            let layer = all.len();
            check_count(layer + 1, limits::CONDITIONS, "conditions, counting each stack", &links.place)?;
            all[id].layers.insert(layer);
            all.push(Condition {
                name: name.clone(),
                is_lasting: all[id].is_lasting,
                is_layer: true,
                ..Condition::default()
            });
        }
    }
    Ok(all)
}

//! Reads what a hero or an enemy can do, and its tactics. Its stats wait until all the formulas are known.

use super::actions::{Repertoire, check_count};
use super::cells;
use super::entry::{Entry, Name};
use super::rulebook::ATTACK;
use super::rules::Sight;
use super::spec::TacticSpec;
use crate::battle::level::{Fighter, FighterId, RankedStats, RuleId, Skill, Tactic, Target};
use crate::load::combat::stat;
use crate::load::common::profile::Profile;
use crate::load::common::spec::Amount;
use crate::load::toml::{Node, Value};
use crate::support::error::{Error, Place, Result};
use crate::support::limits;
use crate::support::words::{quote, suggest};

/// When a hero without tactics heals.
const BADLY_HURT: &str = "b.hp * 2 <= b.max_hp";

/// A fighter, with where it is written.
pub struct Member {
    pub fighter: Fighter,
    pub profile: Profile,
    /// Where its actions stand, or else where it was first named.
    pub place: Place,
    /// One for each tactic that is written.
    pub tactic_places: Vec<Place>,
    /// The tactics that are passed over, since it never learns their skills.
    pub unlearned: Vec<Name>,
}

/// The fighters that have come into play so far.
#[derive(Default)]
pub struct Cast {
    pub members: Vec<Member>,
}

impl Cast {
    /// Brings a fighter into play, with its actions.
    pub fn add(
        &mut self,
        name: &Name,
        profile: &Profile,
        is_hero: bool,
        repertoire: &mut Repertoire<'_>,
    ) -> Result<FighterId> {
        let is_same = |member: &Member| member.fighter.is_hero == is_hero && member.fighter.name == name.text;
        if let Some(known) = self.members.iter().position(is_same) {
            return Ok(known);
        }
        check_count(self.members.len() + 1, limits::FIGHTERS, "kinds of fighter", &name.place)?;
        let stats = RankedStats::default();
        let fighter = Fighter {
            name: name.text.clone(),
            is_hero,
            stats,
            skills: Vec::new(),
            tactics: Vec::new(),
            basic_attack: None,
        };
        let mut member = Member {
            fighter,
            profile: profile.clone(),
            place: name.place.clone(),
            tactic_places: Vec::new(),
            unlearned: Vec::new(),
        };

        let mut cells = None;
        match written(profile, "actions", &mut cells, repertoire)? {
            Some(actions) => member.read_skills(actions, repertoire)?,
            None => member.add_skill(&Name { text: ATTACK.to_owned(), place: name.place.clone() }, None, repertoire)?,
        }
        if let Some(learns) = in_toml(profile, "learns", repertoire) {
            member.read_learns(learns, repertoire)?;
        }
        match written(profile, "tactics", &mut cells, repertoire)? {
            Some(tactics) => member.read_tactics(tactics, repertoire)?,
            None if is_hero => member.add_usual_tactics(repertoire)?,
            None => {}
        }
        self.members.push(member);
        Ok(self.members.len() - 1)
    }

    /// Brings into play what each fighter counters with, and uses when it must attack.
    pub fn add_basic_attacks(&mut self, repertoire: &mut Repertoire<'_>) -> Result<()> {
        for member in &mut self.members {
            let name = match in_toml(&member.profile, "basic_attack", repertoire) {
                Some(entry) => Name { text: entry.read()?, place: entry.place() },
                None => Name { text: ATTACK.to_owned(), place: member.place.clone() },
            };
            let attack = repertoire.action(&name)?;
            member.fighter.basic_attack = Some(attack);
        }
        Ok(())
    }
}

/// A game may have a stat with the name of a key, such as the `actions` in a turn.
fn is_stat(profile: &Profile, key: &str, repertoire: &Repertoire<'_>) -> bool {
    profile.stat(key, 1, stat).is_ok() && repertoire.book.names.stats.contains(key)
}

fn in_toml<'a>(profile: &'a Profile, key: &str, repertoire: &Repertoire<'_>) -> Option<Entry<'a>> {
    if is_stat(profile, key, repertoire) { None } else { profile.as_written(key).map(Entry::from) }
}

/// A fighter's `actions` or `tactics`. If they are in a table, `cells` holds what is made of them.
fn written<'a>(
    profile: &'a Profile,
    key: &str,
    cells: &'a mut Option<Node>,
    repertoire: &Repertoire<'_>,
) -> Result<Option<Entry<'a>>> {
    if is_stat(profile, key, repertoire) {
        return Ok(None);
    }
    if let Some(site) = profile.as_written(key) {
        return Ok(Some(site.into()));
    }
    let Some(record) = &profile.record else { return Ok(None) };
    *cells = cells::value(record, key)?;
    Ok(cells.as_ref().map(|node| Entry::in_row(node, record)))
}

fn listed_weights(list: Entry<'_>, repertoire: &mut Repertoire<'_>) -> Result<Vec<Option<RuleId>>> {
    let numbers: Vec<Node>;
    let items = if let Value::Numbers(plain) = &list.node.value {
        numbers =
            plain.iter().map(|&number| Node { span: list.node.span.clone(), ..i64::from(number).into() }).collect();
        &numbers
    } else {
        list.node.items()
    };
    if items.is_empty() {
        return Err(Error::invalid("this list has no weight").fix("write one, such as 1").at(list.place()));
    }
    check_count(items.len(), limits::TACTICS, "weights for one action", &list.place())?;
    items.iter().map(|item| repertoire.rules.read("weight", list.inner(item), Sight::Own).map(Some)).collect()
}

impl Member {
    fn read_skills(&mut self, actions: Entry<'_>, repertoire: &mut Repertoire<'_>) -> Result<()> {
        self.place = actions.key_place();
        if let Value::Table(weights) = &actions.node.value {
            for (name, node) in weights {
                let weight = actions.inner(node);
                self.add_skill(&Name { text: name.clone(), place: weight.key_place() }, Some(weight), repertoire)?;
            }
            return Ok(());
        }
        let as_names = |error: Error| {
            error.about(quote(&self.fighter.name)).fix("list its `actions` by name, such as [\"attack\", \"mend\"]")
        };
        for name in actions.names().map_err(as_names)? {
            self.add_skill(&name, None, repertoire)?;
        }
        Ok(())
    }

    fn add_skill(&mut self, name: &Name, weight: Option<Entry<'_>>, repertoire: &mut Repertoire<'_>) -> Result<()> {
        let action = repertoire.action(name)?;
        if self.fighter.skills.iter().any(|skill| skill.action == action) {
            let error =
                Error::invalid(format!("{} is given twice", quote(&name.text))).about(quote(&self.fighter.name));
            let remedy = "keep one; to make an enemy use it more often, write weights: { attack = 2, roar = 1 }";
            return Err(error.fix(remedy).at(name.place.clone()));
        }
        // Heroes choose their actions, and never draw them.
        let weights = match weight {
            Some(list) if !self.fighter.is_hero && matches!(list.node.value, Value::List(_) | Value::Numbers(_)) => {
                listed_weights(list, repertoire)?
            }
            Some(weight) if !self.fighter.is_hero => vec![Some(repertoire.rules.read("weight", weight, Sight::Own)?)],
            _ => vec![None],
        };
        self.fighter.skills.extend(weights.into_iter().map(|weight| Skill { action, weight, from_rank: 1 }));
        Ok(())
    }

    /// An action that the fighter lacks is passed over, so that a level can give it other `actions`.
    fn read_learns(&mut self, learns: Entry<'_>, repertoire: &Repertoire<'_>) -> Result<()> {
        if !matches!(learns.node.value, Value::Table(_)) {
            let error = Error::invalid("`learns` must give a rank for each action").about(quote(&self.fighter.name));
            return Err(error.fix("write { mend = 3 }").at(learns.place()));
        }
        for (name, node) in learns.node.entries() {
            let entry = learns.inner(node);
            repertoire.book.check_action(&Name { text: name.clone(), place: entry.key_place() })?;
            let rank = entry.read::<Amount>()?.0 as usize;
            for skill in self.fighter.skills.iter_mut().filter(|skill| repertoire.actions[skill.action].name == *name) {
                skill.from_rank = rank;
            }
        }
        Ok(())
    }

    fn read_tactics(&mut self, tactics: Entry<'_>, repertoire: &mut Repertoire<'_>) -> Result<()> {
        let rules = match &tactics.node.value {
            Value::List(rules) => &rules[..],
            Value::Numbers(numbers) if numbers.is_empty() => &[],
            Value::Table(_) => std::slice::from_ref(tactics.node),
            _ => {
                let error = Error::invalid("`tactics` must be a list of rules").about(quote(&self.fighter.name));
                return Err(error.fix("write [{ use = \"mend\", when = \"b.hp < 5\" }]").at(tactics.place()));
            }
        };
        check_count(rules.len(), limits::TACTICS, "tactics for one fighter", &tactics.key_place())?;
        for rule in rules {
            let rule = tactics.inner(rule);
            if self.passes_over(rule, repertoire) {
                continue;
            }
            let tactic = self.read_tactic(rule, repertoire)?;
            self.fighter.tactics.push(tactic);
            self.tactic_places.push(rule.place());
        }
        Ok(())
    }

    /// Whether the tactic is for an action of a game that the fighter does not have.
    fn passes_over(&mut self, rule: Entry<'_>, repertoire: &Repertoire<'_>) -> bool {
        let Some(action) = rule.find("use").and_then(|action| action.node.text()) else { return false };
        if self.fighter.skills.iter().any(|skill| repertoire.actions[skill.action].name == action) {
            return false;
        }
        let names = repertoire.book.names;
        if names.optional_actions.contains(action) {
            return true;
        }
        let is_teachable = self.fighter.is_hero && names.teachable_actions.contains(action);
        if is_teachable {
            self.unlearned.push(Name { text: action.to_owned(), place: rule.place() });
        }
        is_teachable
    }

    fn read_tactic(&self, rule: Entry<'_>, repertoire: &mut Repertoire<'_>) -> Result<Tactic> {
        let spec: TacticSpec = rule.read()?;
        let name = Name { text: spec.action, place: rule.find("use").unwrap_or(rule).place() };
        let own = self.fighter.skills.iter();
        let name_of = |skill: &Skill| repertoire.actions[skill.action].name.as_str();
        let Some(&Skill { action, from_rank, .. }) = own.clone().find(|skill| name_of(skill) == name.text) else {
            let remedy = match repertoire.book.check_action(&name) {
                Ok(()) => Some("add it to them".to_owned()),
                Err(_) => suggest(&name.text, own.map(name_of)),
            };
            let cause = format!("{} is not among the `actions` of {}", quote(&name.text), quote(&self.fighter.name));
            return Err(Error::invalid(cause).or_fix(remedy).at(name.place));
        };
        if let Some(chance) = rule.find("chance")
            && chance.read::<f64>().is_ok_and(|chance| !(0.0..=1.0).contains(&chance))
        {
            return Err(Error::invalid("a `chance` goes from 0 to 1").fix("write 25% as 0.25").at(chance.place()));
        }
        let when = repertoire.rules.optional("when", rule.find("when"), Sight::Pair)?;
        let chance = repertoire.rules.optional("chance", rule.find("chance"), Sight::Own)?;
        let prefer = repertoire.rules.optional("prefer", rule.find("prefer"), Sight::Pair)?;
        let prefer = if repertoire.actions[action].target.is_chosen() { prefer } else { None };
        Ok(Tactic { action, when, chance, prefer, from_rank })
    }

    fn add_usual_tactics(&mut self, repertoire: &mut Repertoire<'_>) -> Result<()> {
        for skill in &self.fighter.skills {
            let action = &repertoire.actions[skill.action];
            if action.heal.is_some() && matches!(action.target, Target::Ally | Target::User) {
                let when = repertoire.rules.supply("when", BADLY_HURT, repertoire.book.place.clone())?;
                self.fighter.tactics.push(Tactic {
                    action: skill.action,
                    when: Some(when),
                    chance: None,
                    prefer: None,
                    from_rank: skill.from_rank,
                });
            }
        }
        Ok(())
    }
}

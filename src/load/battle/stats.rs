//! Gives each fighter and action the stats that formulas can read of it, at every rank.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexSet;

use super::fighters::Member;
use super::readings::{Readings, Reads, Spot};
use super::rulebook::Rulebook;
use super::rules::{Rules, without_dice};
use crate::battle::level::{Battle, ConditionId, RankedStats};
use crate::formula::{Dice, Stat};
use crate::hero::turn::percent_of;
use crate::load::combat::{missing_stat, stat};
use crate::load::common::profile::Profile;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{did_you_mean, quote};
use crate::text::numbers::dice;

pub struct StatReader<'a> {
    book: &'a Rulebook<'a>,
    rules: &'a Rules,
    rank: usize,
    /// The length of the shortest list of stats so far.
    shortest: Option<usize>,
}

impl<'a> StatReader<'a> {
    pub fn new(book: &'a Rulebook<'a>, rules: &'a Rules, rank: usize) -> Self {
        Self { book, rules, rank, shortest: None }
    }

    /// Fills in all the stats of `battle`, and its top rank.
    pub fn fill(
        mut self,
        battle: &mut Battle,
        readings: &Readings,
        members: &[Member],
        action_stats: &[Profile],
    ) -> Result<()> {
        // The heroes' lists are read first, since only they make a battle one of ranks.
        let mut heroes_grow = false;
        for are_heroes in [true, false] {
            for (id, member) in members.iter().enumerate().filter(|(_, member)| member.fighter.is_hero == are_heroes) {
                battle.fighters[id].stats = self.of_fighter(battle, member, &readings.of_fighters[id])?;
            }
            for (id, profile) in action_stats.iter().enumerate() {
                if is_of_heroes(battle, id) == are_heroes {
                    battle.actions[id].stats =
                        self.of_action(profile, &battle.actions[id].name, &readings.of_actions[id])?;
                }
            }
            heroes_grow |= are_heroes && self.shortest.is_some();
        }
        battle.action_defaults = self.action_defaults(&readings.of_defaults)?;
        battle.top_rank = if heroes_grow { self.shortest } else { None };

        for (id, member) in members.iter().enumerate() {
            let dice = DiceSearch { battle, stats: &battle.fighters[id].stats, borne: &readings.borne[id] };
            self.check_without_dice(&member.fighter.name, &readings.of_fighters[id], |stat| dice.is_rolled(stat))?;
        }
        for (action, reads) in battle.actions.iter().zip(&readings.of_actions) {
            self.check_without_dice(&action.name, reads, |stat| has_dice(&action.stats, stat))?;
        }
        self.check_without_dice("action_defaults", &readings.of_defaults, |stat| {
            has_dice(&battle.action_defaults, stat)
        })
    }

    fn of_fighter(&mut self, battle: &Battle, member: &Member, reads: &Reads) -> Result<RankedStats> {
        let book = self.book;
        let sources = [&member.profile, &book.defaults];
        let percent = if member.fighter.is_hero { 100 } else { battle.enemy_hp };
        let mut stats = RankedStats::default();
        for key in ["hp", "max_hp"] {
            self.add(&mut stats, key, &sources, &|text| hit_points(text, percent))?;
        }
        if !stats.0.contains_key("hp") {
            return Err(missing_stat(&member.profile, "hp").at(member.place.clone()));
        }
        for pool in &battle.pools {
            self.add(&mut stats, pool, &sources, &pool_size)?;
            self.add(&mut stats, &format!("max_{pool}"), &sources, &pool_size)?;
        }
        for (key, spots) in reads.iter().filter(|(key, _)| !book.is_gauge(key)) {
            if let Some(condition) = book.condition_names.get(key) {
                self.check_not_both(key, condition, &sources, &spots[0])?;
            } else if !self.add(&mut stats, key, &sources, &stat)? {
                return Err(self.blame(&spots[0], self.lacking(&member.profile, key)));
            }
        }
        Ok(stats)
    }

    fn lacking(&self, fighter: &Profile, key: &str) -> Error {
        let error = missing_stat(fighter, key);
        if self.book.supplies.contains_key(key) {
            return error.fix("formulas cannot name a supply; an action that costs one is used only while it lasts");
        }
        error.or_fix(did_you_mean(key, self.book.condition_names.keys().map(String::as_str)))
    }

    /// Refuses a `key` that is a condition's, if it is a stat as well.
    fn check_not_both(&self, key: &str, condition: &str, sources: &[&Profile], spot: &Spot) -> Result<()> {
        let Some(owner) = sources.iter().find(|source| matches!(source.stat(key, 1, stat), Ok(Some(_)))) else {
            return Ok(());
        };
        let cause = format!("{} is both a condition and a stat of {}", quote(condition), quote(&owner.name));
        Err(self.blame(spot, Error::invalid(cause).fix("rename one of the two")))
    }

    fn of_action(&mut self, own: &Profile, name: &str, reads: &Reads) -> Result<RankedStats> {
        let mut stats = RankedStats::default();
        for (key, spots) in reads {
            if !self.add(&mut stats, key, &[own, &self.book.action_defaults], &stat)? {
                let error = Error::invalid(format!("the action {} has no {}", quote(name), quote(key)));
                return Err(self.blame(&spots[0], error.fix("give it one, or give `action_defaults` in [combat] one")));
            }
        }
        Ok(stats)
    }

    fn action_defaults(&mut self, reads: &Reads) -> Result<RankedStats> {
        let mut stats = RankedStats::default();
        for (key, spots) in reads {
            if !self.add(&mut stats, key, &[&self.book.action_defaults], &stat)? {
                let cause =
                    format!("this is also worked out where no action is in use, and {} has no default", quote(key));
                let remedy = format!("add one to [combat], such as action_defaults = {{ {key} = 0 }}");
                return Err(self.blame(&spots[0], Error::invalid(cause).fix(remedy)));
            }
        }
        Ok(stats)
    }

    /// Adds the stat from the first of `sources` that has it, and says whether any has.
    fn add(
        &mut self,
        stats: &mut RankedStats,
        key: &str,
        sources: &[&Profile],
        parse: &dyn Fn(&str) -> Result<Stat>,
    ) -> Result<bool> {
        for source in sources {
            // This also refuses a list that is too short for the level's rank.
            let Some(value) = source.stat(key, self.rank, parse)? else { continue };
            let mut values = vec![value];
            if let Some(ranks) = source.ranks(key) {
                source.stat(key, self.rank, |_| check_ranks(ranks))?;
                values =
                    (1..=ranks).filter_map(|rank| source.stat(key, rank, parse).transpose()).collect::<Result<_>>()?;
                self.shortest = Some(self.shortest.map_or(ranks, |shortest| shortest.min(ranks)));
            }
            stats.0.insert(key.to_owned(), values);
            return Ok(true);
        }
        Ok(false)
    }

    /// Refuses a formula that may not roll dice, and that reads a stat of `owner` which `is_rolled`.
    fn check_without_dice(&self, owner: &str, reads: &Reads, is_rolled: impl Fn(&str) -> bool) -> Result<()> {
        for (key, spots) in reads.iter().filter(|(key, _)| !self.book.is_gauge(key)) {
            if let Some(spot) = self.first_without_dice(spots)
                && is_rolled(key)
            {
                let cause = format!("it may not roll dice, and the {} of {} does", quote(key), quote(owner));
                let remedy = without_dice(self.rules.formula(spot.rule).key);
                return Err(
                    self.blame(spot, Error::invalid(cause).fix(format!("name a stat without dice; or {remedy}")))
                );
            }
        }
        Ok(())
    }

    fn first_without_dice<'s>(&self, spots: &'s IndexSet<Spot>) -> Option<&'s Spot> {
        spots.iter().find(|spot| !self.rules.may_roll(spot.rule))
    }

    fn blame(&self, spot: &Spot, error: Error) -> Error {
        self.rules.blame(spot.rule, spot.span.clone(), error)
    }
}

/// Whether a hero has the action, or one that it follows.
fn is_of_heroes(battle: &Battle, action: usize) -> bool {
    let mut skills = battle.party.iter().flat_map(|&hero| &battle.fighters[hero].skills);
    skills.any(|skill| skill.action == action || battle.actions[skill.action].then.contains(&action))
}

fn has_dice(stats: &RankedStats, key: &str) -> bool {
    stats.0.get(key).into_iter().flatten().any(|value| matches!(value, Stat::Dice(dice) if dice.span() > 0))
}

/// Looks for dice in one fighter's stats, and in the formulas that can stand in for them.
struct DiceSearch<'a> {
    battle: &'a Battle,
    stats: &'a RankedStats,
    borne: &'a BTreeSet<ConditionId>,
}

impl DiceSearch<'_> {
    fn is_rolled(&self, stat: &str) -> bool {
        let mut seen = HashSet::from([stat]);
        let mut waiting = vec![stat];
        while let Some(stat) = waiting.pop() {
            // Hit points and pools are rolled once, as a fighter comes into play.
            let gauge = stat.strip_prefix("max_").unwrap_or(stat);
            if gauge == "hp" || self.battle.pools.iter().any(|pool| pool == gauge) {
                continue;
            }
            if has_dice(self.stats, stat) {
                return true;
            }
            let stand_ins = self.borne.iter().flat_map(|&condition| &self.battle.conditions[condition].stats);
            for (_, rule) in stand_ins.filter(|(own, _)| own == stat) {
                let formula = &self.battle.rules[*rule].formula;
                if formula.rolls_dice().is_some() {
                    return true;
                }
                for mention in &formula.mentions {
                    if seen.insert(&mention.stat) {
                        waiting.push(&mention.stat);
                    }
                }
            }
        }
        false
    }
}

fn check_ranks(ranks: usize) -> Result<()> {
    if ranks <= limits::RANKS {
        return Ok(());
    }
    Err(Error::invalid(format!("{ranks} ranks are past the limit of {}", limits::RANKS)).fix("shorten the list"))
}

/// Hit points must be within the limit both as they are and at a mode's `percent`.
fn hit_points(text: &str, percent: u32) -> Result<Stat> {
    let dice = dice(text)?;
    let (_, highest) = dice.sums();
    if highest < 1 || highest.max(percent_of(highest, percent)) > limits::AMOUNT {
        let cause = format!("hit points go from 1 up to the limit of {}", limits::AMOUNT);
        return Err(Error::invalid(cause).fix("use a number in that range"));
    }
    Ok(whole_or_dice(dice))
}

fn pool_size(text: &str) -> Result<Stat> {
    let dice = dice(text)?;
    if dice.sums().1 > limits::AMOUNT {
        let cause = format!("a pool goes from 0 up to the limit of {}", limits::AMOUNT);
        return Err(Error::invalid(cause).fix("use a number in that range"));
    }
    Ok(whole_or_dice(dice))
}

fn whole_or_dice(dice: Dice) -> Stat {
    match dice.sums() {
        (lowest, highest) if lowest == highest => Stat::Number(i128::from(highest.max(0)).into()),
        _ => Stat::Dice(dice),
    }
}

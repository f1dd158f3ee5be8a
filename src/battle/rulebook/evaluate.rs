//! Works a formula out in one state of a battle. This is slow, and the rulebook keeps what it gives.

use std::collections::BTreeSet;

use super::inputs::{Meaning, Scene};
use crate::battle::level::{Battle, RuleId};
use crate::battle::state::{State, UnitId};
use crate::formula::{Combatant, Evaluator, Fault, Outcomes, Rational, Stat, Stats};
use crate::support::budget::Meter;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::words::quote;

/// All that some formulas name, with its values in one scene.
pub struct Bindings<'a> {
    battle: &'a Battle,
    state: &'a State,
    scene: Scene,
    striker: Stats,
    target: Stats,
    variables: Stats,
}

impl<'a> Bindings<'a> {
    pub fn new(
        battle: &'a Battle,
        state: &'a State,
        scene: Scene,
        rules: &[RuleId],
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let striker = stats_of(battle, state, scene.a, named(battle, rules, Combatant::Striker), meter)?;
        let target = stats_of(battle, state, scene.b, named(battle, rules, Combatant::Target), meter)?;
        Self::with_stats(battle, state, scene, rules, [striker, target])
    }

    fn with_stats(
        battle: &'a Battle,
        state: &'a State,
        scene: Scene,
        rules: &[RuleId],
        [striker, target]: [Stats; 2],
    ) -> Result<Self> {
        let mut bindings = Self { battle, state, scene, striker, target, variables: Stats::new() };
        for &rule in rules {
            bindings.check_stats(rule)?;
            for variable in &battle.rules[rule].formula.variables {
                let value = bindings.variable(&variable.name).ok_or_else(|| {
                    let error = Error::invalid(format!("nothing gives {} a value", quote(&variable.name)));
                    error.fix("add it to `action_defaults` in [combat]").at(battle.rules[rule].place.clone())
                })?;
                bindings.variables.insert(variable.name.clone(), value);
            }
        }
        Ok(bindings)
    }

    fn check_stats(&self, rule: RuleId) -> Result<()> {
        let rule = &self.battle.rules[rule];
        for mention in &rule.formula.mentions {
            let stats = if mention.owner == Combatant::Striker { &self.striker } else { &self.target };
            if !stats.contains_key(&mention.stat) {
                let name = self.name(self.scene.unit(mention.owner));
                let error = Error::invalid(format!("{name} has no stat {}", quote(&mention.stat)));
                return Err(error.fix("give it one, or add it to `defaults` in [combat]").at(rule.place.clone()));
            }
        }
        Ok(())
    }

    fn variable(&self, name: &str) -> Option<Stat> {
        let rank = self.battle.rank;
        if let Some(stat) = name.strip_prefix("action.") {
            let own = self.scene.action.and_then(|action| self.battle.actions[action].stats.get(stat, rank));
            return own.or(self.battle.action_defaults.get(stat, rank)).cloned();
        }
        match name {
            "fight.round" => Some(number(self.state.round.into())),
            "fight.allies" => Some(number(self.state.allies_of(self.scene.a).len() as i64)),
            "fight.enemies" => Some(number(self.state.foes_of(self.scene.a).len() as i64)),
            "rank" => Some(number(rank as i64)),
            "dealt" => Some(number(self.state.dealt)),
            "taken" => Some(number(self.scene.taken.into())),
            _ => None,
        }
    }

    pub fn evaluator<'e, 'm>(&'e self, meter: &'e mut Meter<'m>) -> Evaluator<'e, 'm> {
        Evaluator::new(&self.striker, &self.target, meter).with_variables(&self.variables)
    }

    pub fn outcomes(&self, rule: RuleId, roll: Rational, meter: &mut Meter<'_>) -> Result<Outcomes> {
        let outcomes = self.evaluator(meter).outcomes(&self.battle.rules[rule].formula, roll);
        outcomes.map_err(|fault| self.locate(rule, fault))
    }

    /// Says where the formula is written, which part of it failed, and for whom.
    pub fn locate(&self, rule: RuleId, fault: Fault) -> Error {
        if fault.error.kind() == ErrorKind::Stopped {
            return fault.error;
        }
        let rule = &self.battle.rules[rule];
        let part = quote(rule.text.get(fault.span).unwrap_or(&rule.text));
        let mut context = format!("{part}, for {}", self.name(self.scene.a));
        if self.scene.b != self.scene.a {
            context = format!("{context} against {}", self.name(self.scene.b));
        }
        fault.error.about(context).at(rule.place.clone())
    }

    fn name(&self, unit: UnitId) -> String {
        quote(&self.battle.fighters[self.state.units[unit].fighter].name)
    }
}

fn number(value: i64) -> Stat {
    Stat::Number(i128::from(value).into())
}

fn named<'a>(battle: &'a Battle, rules: &[RuleId], owner: Combatant) -> BTreeSet<&'a str> {
    let mentions = rules.iter().flat_map(|&rule| battle.rules[rule].formula.mentions_of(owner));
    mentions.map(|mention| mention.stat.as_str()).collect()
}

/// The values of some words for a unit, under its conditions. A stat that it lacks is left out.
fn stats_of<'a>(
    battle: &'a Battle,
    state: &State,
    unit: UnitId,
    mut words: BTreeSet<&'a str>,
    meter: &mut Meter<'_>,
) -> Result<Stats> {
    // From the last condition back, this finds the stand-ins that matter, and what they read in turn.
    let mut layers: Vec<Vec<&(String, RuleId)>> = Vec::new();
    let conditions: Vec<usize> = state.units[unit].conditions.into_iter().collect();
    for &condition in conditions.iter().rev() {
        let stand_ins = battle.conditions[condition].stats.iter();
        let layer: Vec<_> = stand_ins.filter(|(stat, _)| words.contains(stat.as_str())).collect();
        let rules: Vec<RuleId> = layer.iter().map(|(_, rule)| *rule).collect();
        words.extend(named(battle, &rules, Combatant::Striker));
        layers.push(layer);
    }

    let mut values = Stats::new();
    for word in words {
        if let Some(stat) = plain_stat(battle, state, unit, word) {
            values.insert(word.to_owned(), stat);
        }
    }
    for layer in layers.iter().rev().filter(|layer| !layer.is_empty()) {
        let rules: Vec<RuleId> = layer.iter().map(|(_, rule)| *rule).collect();
        let before = Bindings::with_stats(battle, state, Scene::of(unit), &rules, [values.clone(), Stats::new()])?;
        for (stat, rule) in layer {
            let outcomes = before.outcomes(*rule, Rational::ZERO, meter)?;
            let value = match *outcomes {
                [(value, _)] => Stat::Number(value),
                _ => Stat::Derived(outcomes.as_ref().into()),
            };
            values.insert(stat.clone(), value);
        }
    }
    Ok(values)
}

/// The value of a word before any condition stands in for it.
fn plain_stat(battle: &Battle, state: &State, id: UnitId, word: &str) -> Option<Stat> {
    let unit = &state.units[id];
    match Meaning::of(battle, word) {
        Meaning::Hp => Some(number(unit.hp)),
        Meaning::MaxHp => Some(number(unit.max_hp)),
        Meaning::Pool(pool) => Some(number(state.pool(id, pool).left)),
        Meaning::MaxPool(pool) => Some(number(state.pool(id, pool).most)),
        Meaning::Condition(condition) if unit.conditions.contains(condition) => {
            Some(number(battle.conditions[condition].stacks_in(unit.conditions) as i64))
        }
        Meaning::Condition(_) => Some(number(0)),
        Meaning::Stat => battle.fighters[unit.fighter].stats.get(word, battle.rank).cloned(),
    }
}

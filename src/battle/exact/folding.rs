//! What a situation leaves out of a state: the hit points, and whatever no rule of this battle can tell apart.

use crate::battle::level::{ActionId, Battle, Order, RuleId, Target};
use crate::battle::rulebook::{Input, Inputs, Rulebook};
use crate::battle::state::State;
use crate::formula::{Combatant, Period};
use crate::support::budget::Budget;
use crate::support::error::Result;

#[derive(Clone, Debug)]
pub struct Folding {
    /// How the rounds repeat, as formulas see them.
    pub rounds: Option<Period>,
    /// For each fighter, a `max_hp` that stands in for any that it rolls. An enemy has one if nothing reads its own.
    common_max_hp: Vec<Option<i64>>,
}

impl Folding {
    pub fn of(battle: &Battle, budget: &Budget<'_>) -> Result<Self> {
        let mut common_max_hp = vec![None; battle.fighters.len()];
        if !enemies_max_hp_matters(battle) {
            let mut book = Rulebook::new(battle, budget.meter());
            for enemy in (0..battle.fighters.len()).filter(|&fighter| !battle.fighters[fighter].is_hero) {
                let hp = book.reserve(enemy, None)?;
                common_max_hp[enemy] = Some(book.tables[hp.start].most());
            }
        }
        let mut periods = battle.rules.iter().map(|rule| rule.formula.period("fight.round"));
        Ok(Self { rounds: periods.try_fold(Period::NONE, |so_far, period| so_far.with(period?)), common_max_hp })
    }

    /// The `max_hp` that a unit has in a situation.
    pub fn max_hp(&self, state: &State, unit: usize) -> i64 {
        self.common_max_hp[state.units[unit].fighter].unwrap_or(state.units[unit].max_hp)
    }

    /// Makes a state the one that stands for its whole situation.
    pub fn generalise(&self, state: &mut State) {
        for unit in 0..state.units.len() {
            state.units[unit].max_hp = self.max_hp(state, unit);
        }
        for unit in state.standing {
            state.units[unit].hp = state.units[unit].max_hp;
        }
        if let Some(period) = self.rounds {
            state.round = period.fold(state.round);
        }
    }
}

/// Whether an enemy may be healed, or a formula may read an enemy's `max_hp`. In doubt, it says so.
fn enemies_max_hp_matters(battle: &Battle) -> bool {
    let reaches_everyone = battle.actions.iter().any(|action| action.target == Target::Everyone);
    if reaches_everyone || battle.has_stray_strikes() || battle.customs.regenerate_hp.is_some() {
        return true;
    }
    let mut rules: Vec<RuleId> = battle.threat.into_iter().chain(battle.customs.own_rules()).collect();
    match battle.order {
        Order::Sides { first: rule }
        | Order::Initiative { initiative: rule }
        | Order::Commands { initiative: rule } => {
            rules.extend(rule);
        }
    }
    for condition in &battle.conditions {
        if condition.heal.is_some() {
            return true;
        }
        rules.extend(condition.rules());
    }
    for fighter in &battle.fighters {
        let involves_enemy = |action: ActionId| !fighter.is_hero || battle.actions[action].target.is_hostile();
        for tactic in fighter.tactics.iter().filter(|tactic| involves_enemy(tactic.action)) {
            rules.extend([tactic.when, tactic.chance, tactic.prefer].iter().flatten());
        }
        for skill in &fighter.skills {
            rules.extend(skill.weight);
            let parts = std::iter::once(&skill.action).chain(&battle.actions[skill.action].then);
            for action in parts.filter(|&&part| involves_enemy(part)).map(|&part| &battle.actions[part]) {
                let is_aimed_at_enemy = action.target.is_hostile() == fighter.is_hero;
                if is_aimed_at_enemy && action.heal.is_some() {
                    return true;
                }
                rules.extend(action.when);
                rules.extend(action.strike_rules());
            }
        }
    }
    rules.sort_unstable();
    rules.dedup();
    let reads_max_hp =
        |inputs: Inputs| [Combatant::Striker, Combatant::Target].iter().any(|&it| inputs.has(Input::MaxHp(it)));
    rules.into_iter().any(|rule| reads_max_hp(Inputs::of(battle, rule)))
}

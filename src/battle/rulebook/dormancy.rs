//! When a formula need not be looked up, since the stats of `a` make it 0. A rule such as `counter` is asked about at
//! every strike, and in most fights nobody has what it takes.

use num_traits::Zero;

use super::inputs::Meaning;
use crate::battle::level::{Battle, RuleId};
use crate::battle::set::Conditions;
use crate::battle::state::Unit;
use crate::formula::{Combatant, Stat};

#[derive(Default)]
pub struct Dormancy {
    /// For each fighter, whether its own stats make the formula 0. It is empty for a formula that is not watched.
    is_zero: Vec<bool>,
    /// The conditions under which that may no longer be so.
    wakers: Conditions,
}

impl Dormancy {
    pub fn of(battle: &Battle, rule: RuleId) -> Self {
        let formula = &battle.rules[rule].formula;
        let is_named = |stat: &str| formula.mentions_of(Combatant::Striker).any(|mention| mention.stat == stat);
        if formula.mentions_of(Combatant::Striker).next().is_none() {
            return Self::default();
        }
        let mut is_zero = Vec::new();
        for fighter in &battle.fighters {
            is_zero.push(formula.is_zero_given(&|stat| {
                let value = fighter.stats.get(stat, battle.rank);
                matches!(value, Some(Stat::Number(number)) if number.is_zero())
                    && Meaning::of(battle, stat) == Meaning::Stat
            }));
        }
        let wakes = |&id: &usize| battle.conditions[id].stats.iter().any(|(stat, _)| is_named(stat));
        Self { is_zero, wakers: (0..battle.conditions.len()).filter(wakes).collect() }
    }

    #[inline]
    pub fn holds_for(&self, unit: &Unit) -> bool {
        self.is_zero.get(unit.fighter) == Some(&true) && (unit.conditions & self.wakers).is_empty()
    }
}

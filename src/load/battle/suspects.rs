//! The lint `suspect_formula`, for a battle's formulas and the fighters that each is worked out for.

use std::collections::BTreeMap;

use super::readings::{Case, Readings};
use super::rulebook::Rulebook;
use super::rules::Rules;
use crate::battle::level::{Battle, RankedStats, RuleId};
use crate::formula::{Sample, Stats, Usage};
use crate::support::budget::Budget;
use crate::support::error::Error;

/// The keys of the formulas of which it only counts whether they hold.
const TESTS: [&str; 11] =
    ["when", "hit", "inflict", "cure", "first", "skips", "ends", "ends_on_damage", "counter", "reflect", "cover"];

pub fn find(
    battle: &Battle,
    readings: &Readings,
    rules: &Rules,
    book: &Rulebook<'_>,
    budget: &Budget<'_>,
) -> Vec<Error> {
    let mut meter = budget.meter();
    let mut lints = Vec::new();
    for (rule, cases) in readings.cases.iter().enumerate() {
        let formula = rules.formula(rule);
        // Actions that are alike share a formula, and may each have a `roll` of their own.
        let mut by_roll: BTreeMap<Option<RuleId>, Vec<Sample>> = BTreeMap::new();
        for &case in cases {
            let roll = formula.roll.as_ref().and_then(|_| battle.actions[case.action?].roll);
            by_roll.entry(roll).or_default().push(sample(battle, book, case));
        }
        for (roll, samples) in &by_roll {
            let usage = Usage {
                is_test: TESTS.contains(&formula.key),
                may_roll: rules.may_roll(rule),
                roll: roll.map(|roll| rules.formula(roll)),
                samples,
            };
            for fault in formula.suspects(usage, &mut meter) {
                lints.push(rules.blame(rule, fault.span, fault.error));
            }
        }
    }
    lints
}

/// Hit points, pools and conditions change during a fight, so they are left out.
fn sample(battle: &Battle, book: &Rulebook<'_>, case: Case) -> Sample {
    let at_rank = |stats: &RankedStats, prefix: &str| -> Stats {
        let keys = stats.0.keys().filter(|key| !prefix.is_empty() || !book.is_gauge(key));
        keys.filter_map(|key| Some((format!("{prefix}{key}"), stats.get(key, battle.rank)?.clone()))).collect()
    };
    let action = case.action.map_or(&battle.action_defaults, |action| &battle.actions[action].stats);
    Sample {
        striker: at_rank(&battle.fighters[case.user].stats, ""),
        target: case.target.map(|target| at_rank(&battle.fighters[target].stats, "")).unwrap_or_default(),
        variables: at_rank(action, "action."),
    }
}

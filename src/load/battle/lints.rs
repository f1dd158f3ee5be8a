//! What is legal in a battle and probably a mistake: a fighter who never acts, a tactic that never applies, and names
//! that nothing uses.

use super::entry::Merged;
use super::fighters::Member;
use super::rulebook::{ATTACK, Rulebook};
use crate::battle::level::{Action, Battle, Fighter, Resource, RuleId, Tactic, Target};
use crate::formula::{Evaluator, Rational, Stat, Stats};
use crate::load::toml::{Node, Site};
use crate::support::budget::Budget;
use crate::support::error::Error;
use crate::support::lint::Lint;
use crate::support::words::{column_key, did_you_mean, quote};

/// The fighters who can never act, and the tactics that can never apply.
pub fn idle(battle: &Battle, members: &[Member]) -> Vec<Error> {
    let mut lints = Vec::new();
    for (fighter, member) in battle.fighters.iter().zip(members) {
        if let Some(why) = why_idle(battle, fighter) {
            let error = Error::invalid(format!("{} can never act: {why}", quote(&fighter.name)));
            let error = error.fix("give it an action that it can use, such as \"attack\"");
            lints.push(error.at(member.place.clone()).linted(Lint::NeverActs));
        }
        for skill in &member.unlearned {
            let [hero, name] = [&fighter.name, &skill.text].map(|name| quote(name));
            let error = Error::invalid(format!("this tactic of {hero} can never apply: no level teaches them {name}"));
            let error = error.fix("if an event teaches it, list all of their `actions` here; or remove the tactic");
            lints.push(error.at(skill.place.clone()).linted(Lint::NeverApplies));
        }
        for (index, place) in member.tactic_places.iter().enumerate() {
            if let Some((why, remedy)) = why_never(battle, fighter, index) {
                let error = Error::invalid(format!("this tactic of {} can never apply: {why}", quote(&fighter.name)));
                lints.push(error.fix(remedy).at(place.clone()).linted(Lint::NeverApplies));
            }
        }
    }
    lints
}

fn why_idle(battle: &Battle, fighter: &Fighter) -> Option<String> {
    let mut reasons = Vec::new();
    for skill in &fighter.skills {
        let action = &battle.actions[skill.action];
        let is_chosen = fighter.is_hero || fighter.tactics.iter().any(|tactic| tactic.action == skill.action);
        reasons.push(match why_unusable(battle, fighter, action) {
            Some(why) => why,
            None if is_chosen => return None,
            None if action.is_quick => format!("only a tactic could choose the quick {}", quote(&action.name)),
            None if is_never(battle, skill.weight) => format!("the weight of {} is 0", quote(&action.name)),
            None => return None,
        });
    }
    Some(if reasons.is_empty() { "it has no actions".to_owned() } else { reasons.join(", and ") })
}

fn why_unusable(battle: &Battle, fighter: &Fighter, action: &Action) -> Option<String> {
    let name = quote(&action.name);
    if is_never(battle, action.when) {
        return Some(format!("the `when` of {name} never holds"));
    }
    let (resource, amount) = unpaid(battle, fighter, action)?;
    Some(match resource {
        Resource::Pool(pool) => format!("{name} costs {amount} {}, which it never has", quote(&battle.pools[pool])),
        Resource::Supply(supply) if fighter.is_hero => {
            format!("{name} costs {amount} {}, which the party lacks", quote(&battle.supplies[supply].name))
        }
        Resource::Supply(supply) => {
            format!("{name} costs {}, and enemies have no supplies", quote(&battle.supplies[supply].name))
        }
    })
}

/// A part of the action's cost that the fighter cannot pay at any rank.
fn unpaid(battle: &Battle, fighter: &Fighter, action: &Action) -> Option<(Resource, i64)> {
    action.cost.iter().copied().find(|&(resource, amount)| match resource {
        Resource::Supply(supply) => !fighter.is_hero || battle.supplies[supply].count < amount,
        Resource::Pool(pool) => {
            let has_rate = battle.customs.cost_rates.iter().any(|&(rated, _)| rated == pool);
            !has_rate && most_of_pool(battle, fighter, pool) < amount
        }
    })
}

fn most_of_pool(battle: &Battle, fighter: &Fighter, pool: usize) -> i64 {
    let highest = |key: &str| {
        let values = fighter.stats.0.get(key)?.iter().map(|value| match value {
            Stat::Number(number) => number.to_integer() as i64,
            Stat::Dice(dice) => dice.sums().1,
            Stat::Derived(_) => i64::MAX,
        });
        values.max()
    };
    let name = &battle.pools[pool];
    let start = highest(name).unwrap_or(0);
    let most = highest(&format!("max_{name}")).unwrap_or(start);
    let customs = &battle.customs;
    let by_actions = battle.actions.iter().flat_map(|action| [&action.restore, &action.gain]);
    let mut changes = by_actions.chain([&customs.start_with, &customs.when_hurt, &customs.regenerate]).flatten();
    let is_restored = changes.any(|&(restored, _)| restored == pool);
    if is_restored { most } else { start.min(most) }
}

/// Why the tactic with this `index` never applies, and what to do about it.
fn why_never(battle: &Battle, fighter: &Fighter, index: usize) -> Option<(String, &'static str)> {
    let tactic = &fighter.tactics[index];
    let action = &battle.actions[tactic.action];
    if is_never(battle, tactic.when) {
        return Some(("its `when` never holds".to_owned(), "change that, or remove the tactic"));
    }
    if is_never(battle, tactic.chance) {
        return Some(("its `chance` is 0".to_owned(), "raise that, or remove the tactic"));
    }
    if !waits_for_supplies(battle, fighter, action)
        && let Some(why) = why_unusable(battle, fighter, action)
    {
        return Some((why, "change the action or the fighter, or remove the tactic"));
    }
    if fighter.is_hero && action.is_usable_between {
        return None;
    }
    // After a quick action the list is gone through again, but only for the actions that are not quick.
    let hides = |earlier: &&Tactic| {
        always_applies(battle, earlier) && (action.is_quick || !battle.actions[earlier.action].is_quick)
    };
    let earlier = fighter.tactics[..index].iter().find(hides)?;
    let why =
        format!("the one for {} comes before it, and always applies", quote(&battle.actions[earlier.action].name));
    Some((why, "move it above that one, or give that one a `when` or a `chance`"))
}

/// Whether a hero lacks only what another level may well supply.
fn waits_for_supplies(battle: &Battle, fighter: &Fighter, action: &Action) -> bool {
    match unpaid(battle, fighter, action) {
        Some((Resource::Supply(_), _)) => fighter.is_hero,
        Some((Resource::Pool(pool), _)) => {
            fighter.is_hero && battle.fighters.iter().all(|other| !other.stats.0.contains_key(&battle.pools[pool]))
        }
        None => false,
    }
}

fn always_applies(battle: &Battle, tactic: &Tactic) -> bool {
    let action = &battle.actions[tactic.action];
    let holds = |rule: Option<RuleId>| rule.is_none_or(|rule| constant(battle, rule) >= Some(Rational::ONE));
    holds(tactic.when)
        && holds(tactic.chance)
        && holds(action.when)
        && action.cost.is_empty()
        && tactic.from_rank <= 1
        && !matches!(action.target, Target::Fallen | Target::AllFallen)
}

fn is_never(battle: &Battle, rule: Option<RuleId>) -> bool {
    rule.is_some_and(|rule| constant(battle, rule) == Some(Rational::ZERO))
}

/// The value of a formula without dice, if it names nothing.
fn constant(battle: &Battle, rule: RuleId) -> Option<Rational> {
    let formula = &battle.rules[rule].formula;
    if !formula.mentions.is_empty() || !formula.variables.is_empty() {
        return None;
    }
    let none = Stats::new();
    let budget = Budget::unlimited();
    let outcomes = Evaluator::new(&none, &none, &mut budget.meter()).outcomes(formula, Rational::ZERO).ok()?;
    outcomes.first().map(|&(value, _)| value)
}

/// The level's own actions, conditions and supplies that nothing refers to. Each is most often a misspelt override.
pub fn unused(level: Site<'_>, book: &Rulebook<'_>, battle: &Battle) -> Vec<Error> {
    // An encounter that is not drawn, or a mode, may name it as well.
    let others = ["encounters", "modes"].map(|key| level.node.get(key));
    let is_named =
        |name: &str| book.names.words.contains(name) || others.iter().flatten().any(|node| node.contains_text(name));
    let mut lints = Vec::new();
    let mut check = |table: &str, is_used: &dyn Fn(&str) -> bool, known: Vec<&str>| {
        for (name, node) in level.node.entries_of(table).iter().filter(|(name, _)| !is_used(name)) {
            let nearest = did_you_mean(name, known.iter().copied().filter(|known| known != name));
            lints.push(unused_name(level, name, node).or_fix(nearest));
        }
    };
    let is_in_play = |name: &str| name == ATTACK || battle.actions.iter().any(|action| action.name == name);
    check("actions", &|name| is_in_play(name) || is_named(name), book.actions.keys().collect());
    let is_read = |name: &str| is_named(name) || book.names.stats.contains(&column_key(name));
    check("conditions", &is_read, book.conditions.keys().collect());
    let spent = &book.names.costs;
    check("supplies", &|name| spent.contains(&column_key(name)), spent.iter().map(String::as_str).collect());
    lints
}

fn unused_name(level: Site<'_>, name: &str, node: &Node) -> Error {
    let error = Site { node, ..level }.key_error(format!("nothing uses {}", quote(name)));
    error.fix("use it, or remove it").linted(Lint::UnusedName)
}

/// The pools that nobody has, and whose names are a slip away from a supply's or from a pool that somebody has.
pub fn mistyped_pools(book: &Rulebook<'_>, battle: &Battle) -> Vec<Error> {
    let is_held = |pool: &str| {
        let most = format!("max_{pool}");
        battle.fighters.iter().any(|fighter| fighter.stats.0.contains_key(pool) || fighter.stats.0.contains_key(&most))
    };
    let held = book.supplies.keys().chain(battle.pools.iter().filter(|pool| is_held(pool)));
    let mut lints = Vec::new();
    for action in &battle.actions {
        let Ok(table) = book.action(&action.name) else { continue };
        let tables = ["cost", "restore", "gain"].map(|key| Merged::of_keys(table.keys.layers(key)).unwrap_or_default());
        for (name, entry) in tables.iter().flat_map(Merged::iter) {
            if battle.pools.iter().any(|pool| pool == name)
                && !is_held(name)
                && let Some(meant) =
                    held.clone().find(|held| held.len() > 2 && strsim::damerau_levenshtein(held, name) == 1)
            {
                let error = Error::invalid(format!("nobody has any {}", quote(name)));
                let error = error.fix(format!("did you mean {}?", quote(meant)));
                lints.push(error.at(entry.key_place()).linted(Lint::UnusedName));
            }
        }
    }
    lints
}

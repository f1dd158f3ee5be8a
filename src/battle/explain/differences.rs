//! How the best play differs from the novice's. A difference must be large enough to matter, and too large for chance.

use std::collections::{BTreeMap, BTreeSet};

use super::mean::Mean;
use super::statistics::{Statistics, Stock, Usage};
use crate::battle::level::{ActionId, Battle, FighterId};

/// The least gaps that matter: in the share of fights, of a hero's hit points, of the fallen, and of a stock.
const FIGHTS_GAP: f64 = 0.25;
const HP_GAP: f64 = 0.08;
const FALLEN_GAP: f64 = 0.15;
const STOCK_GAP: f64 = 0.15;
/// The least gap in uses a run.
const USES_GAP: f64 = 0.2;
/// One play must also give an action so many times the share of the hero's moves that the other does.
const USES_RATIO: f64 = 2.0;

/// Two figures of the same thing.
#[derive(Clone, Debug)]
pub struct Difference {
    pub topic: Topic,
    pub best: f64,
    pub novice: f64,
}

#[derive(Clone, Debug)]
pub enum Topic {
    /// The share of the fights against this `group` in which this `enemy` is the first to fall, where any does.
    FelledFirst { group: String, enemy: FighterId },
    /// The share of their hit points that a hero has when healed in a fight.
    HpWhenHealed,
    /// The share of the fallen who are raised.
    Raised,
    /// What is left as the last fight begins.
    AtLastFight(Stock),
    /// How many times in a run.
    Uses(Usage),
    /// Neither play ever uses this hero's action, so both figures are 0.
    Unused(FighterId, ActionId),
}

impl Difference {
    /// There is one if the two means are at least `gap` apart.
    fn of(topic: Topic, best: Mean, novice: Mean, gap: f64) -> Option<Self> {
        best.apart_from(novice, gap).map(|(best, novice)| Self { topic, best, novice })
    }
}

pub fn between(battle: &Battle, best: &Statistics, novice: &Statistics) -> Vec<Difference> {
    let mut differences = targets(best, novice);
    differences.extend(Difference::of(Topic::HpWhenHealed, best.hp_when_healed, novice.hp_when_healed, HP_GAP));
    let raised = |play: &Statistics| Mean::of_share(play.raised, play.fallen);
    differences.extend(Difference::of(Topic::Raised, raised(best), raised(novice), FALLEN_GAP));
    differences.extend(savings(best, novice));
    differences.extend(uses(battle, best, novice));
    differences.extend(unused(battle, best, novice));
    differences
}

/// The groups of enemies in which the best play mostly fells one first, and the novice much less often that one.
fn targets(best: &Statistics, novice: &Statistics) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (group, best_counts) in &best.felled_first {
        let Some(novice_counts) = novice.felled_first.get(group) else { continue };
        for &enemy in best_counts.keys() {
            let share = |counts: &BTreeMap<FighterId, u64>| {
                Mean::of_share(counts.get(&enemy).copied().unwrap_or(0), counts.values().sum())
            };
            let topic = Topic::FelledFirst { group: group.clone(), enemy };
            if let Some(found) = Difference::of(topic, share(best_counts), share(novice_counts), FIGHTS_GAP)
                && found.best > found.novice.max(0.5)
            {
                differences.push(found);
            }
        }
    }
    differences
}

fn savings(best: &Statistics, novice: &Statistics) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (own, others) in best.stocks.iter().zip(&novice.stocks) {
        if !matches!(own.stock, Stock::Hp(_)) {
            let gap = STOCK_GAP * own.at_start.value().unwrap_or(0.0).max(1.0);
            let topic = Topic::AtLastFight(own.stock);
            differences.extend(Difference::of(topic, own.at_last_fight, others.at_last_fight, gap));
        }
    }
    differences
}

/// The largest gaps come first.
fn uses(battle: &Battle, best: &Statistics, novice: &Statistics) -> Vec<Difference> {
    let usages: BTreeSet<Usage> = best.uses.keys().chain(novice.uses.keys()).copied().collect();
    let mut differences = Vec::new();
    for usage in usages.into_iter().filter(|usage| battle.fighters[usage.fighter].is_hero) {
        let Some(found) = Difference::of(Topic::Uses(usage), best.uses_of(usage), novice.uses_of(usage), USES_GAP)
        else {
            continue;
        };
        // A play that merely lasts longer uses everything more often.
        let best_share = share_of_moves(best, usage);
        let novice_share = share_of_moves(novice, usage);
        let is_more = found.best > found.novice && best_share >= USES_RATIO * novice_share;
        let is_less = found.best < found.novice && novice_share >= USES_RATIO * best_share;
        if is_more || is_less {
            differences.push(found);
        }
    }
    let gap = |difference: &Difference| (difference.best - difference.novice).abs();
    differences.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    differences
}

fn share_of_moves(play: &Statistics, usage: Usage) -> f64 {
    let moves: f64 = play.uses.iter().filter(|(other, _)| other.fighter == usage.fighter).map(|it| it.1.sum).sum();
    play.uses_of(usage).sum / moves.max(1.0)
}

fn unused(battle: &Battle, best: &Statistics, novice: &Statistics) -> Vec<Difference> {
    let mut differences = Vec::new();
    for &hero in battle.party.iter().collect::<BTreeSet<_>>() {
        for skill in battle.skills_of(hero) {
            if best.never_uses(hero, skill.action) && novice.never_uses(hero, skill.action) {
                differences.push(Difference { topic: Topic::Unused(hero, skill.action), best: 0.0, novice: 0.0 });
            }
        }
    }
    differences
}

//! What the heroes of a sampled battle may use or leave alone, and whether the best play uses it.
//!
//! A battle without one of these is learned afresh, and two plays that are learned apart differ a little by luck. So
//! the two chances alone can make a useless skill seem to matter.

use std::collections::HashMap;

use crate::battle::explain::statistics::Statistics;
use crate::battle::level::{Battle, Resource};
use crate::calibrate::Solved;
use crate::level::Answer;
use crate::load::battle::Asset;
use crate::result::row::Status;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Sometimes,
    Never,
}

/// By the name of each skill and supply. It is empty unless the level is a sampled battle that some play wins.
pub fn usage(solved: &Solved) -> HashMap<String, Usage> {
    let mut usages = HashMap::new();
    let Some((battle, play)) = best_play(solved) else { return usages };
    for asset in Asset::all_of(battle) {
        let is_unused = match asset {
            Asset::Hero(_) => continue,
            Asset::Skill(hero, action) => play.never_uses(hero, action),
            Asset::Supply(supply) => is_never_spent(battle, play, supply),
        };
        usages.insert(asset.name(battle), if is_unused { Usage::Never } else { Usage::Sometimes });
    }
    usages
}

fn best_play(solved: &Solved) -> Option<(&Battle, &Statistics)> {
    let row = solved.rows.last()?;
    let calibration = solved.calibration.as_ref()?;
    let Answer::Battle(battle) = calibration.answer() else { return None };
    if row.status != Status::Sampled || row.win_chance? == 0.0 {
        return None;
    }
    let solution = battle.solution.as_ref().ok()?;
    let statistics = battle.analyst.statistics(&battle.level, solution, &calibration.time.budget()).ok()?;
    Some((&battle.level, statistics.as_ref().ok()?))
}

fn is_never_spent(battle: &Battle, play: &Statistics, supply: usize) -> bool {
    for &hero in &battle.party {
        for skill in battle.skills_of(hero) {
            let costs = &battle.actions[skill.action].cost;
            let spends_it = costs.iter().any(|&(resource, _)| resource == Resource::Supply(supply));
            if spends_it && !play.never_uses(hero, skill.action) {
                return false;
            }
        }
    }
    true
}

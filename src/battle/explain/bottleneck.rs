//! What costs a play the most runs.

use super::names;
use super::statistics::{Source, Statistics};
use crate::battle::level::Battle;
use crate::support::words::clip;

/// Fewer lost runs than this could have ended anywhere.
const FEWEST_LOSSES: u64 = 10;

/// The encounter at which the most runs end, and what does the most damage there in those runs.
pub fn describe(battle: &Battle, statistics: &Statistics) -> Option<String> {
    let index = statistics.deadliest()?;
    let encounter = &statistics.encounters[index];
    if encounter.losses < FEWEST_LOSSES {
        return None;
    }
    let place = format!("encounter {} ({})", index + 1, clip(&battle.encounters[index].name, 60));
    if encounter.cut_off * 2 > encounter.losses {
        return Some(format!("{place}: it does not come to an end"));
    }
    let source = match encounter.fatal_damage.iter().max_by_key(|&(_, amount)| amount) {
        Some((&Source::Action(fighter, action), _)) => {
            format!("{}'s {}", names::fighter(battle, fighter), names::action(battle, action))
        }
        Some((&Source::Condition(condition), _)) => format!("being {}", battle.conditions[condition].name),
        Some((Source::Encounter, _)) | None => return Some(format!("{place}: the most runs end here")),
    };
    if battle.encounters.len() == 1 {
        return Some(format!("{source} does the most damage in lost runs"));
    }
    Some(format!("{place}: the most runs end here, and {source} does the most damage in them"))
}

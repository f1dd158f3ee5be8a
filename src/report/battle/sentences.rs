//! A battle's analysis in sentences.

use std::mem::discriminant;

use super::{average, rough};
use crate::battle::explain::Analysis;
use crate::battle::explain::advice::Advice;
use crate::battle::explain::differences::{Difference, Topic};
use crate::battle::explain::names;
use crate::battle::explain::statistics::Usage;
use crate::battle::level::Battle;
use crate::result::row::{Row, Status};
use crate::support::error::Error;
use crate::support::limits;
use crate::support::words::{count, list, with_margin};

/// So many differences are told of each topic. The tables have the rest.
const MOST_OF_A_TOPIC: usize = 6;

pub const DIFFERENCES: &str = "How the best play differs from the novice's";

/// How the row's chances are known. `has_better_play` says whether any play beats the novice's.
pub fn basis(row: &Row, has_better_play: bool) -> Vec<&'static str> {
    const SAMPLED: &str = "The chances are sampled, and within their margins nineteen times in twenty.";
    match (row.status, has_better_play) {
        (Status::Optimal, true) => vec!["Both chances are exact."],
        (Status::Optimal, false) => vec!["The chance is exact, and no play does better than the novice's."],
        (Status::Sampled, true) => {
            vec![SAMPLED, "The best play is the best that calibra found: the true best is at least that."]
        }
        (Status::Sampled, false) => {
            vec![SAMPLED, "calibra found no better play than the novice's: the true best is at least that."]
        }
        _ => Vec::new(),
    }
}

/// Where the analysis comes from, and what it cut off.
pub fn sampling(analysis: &Analysis) -> Vec<String> {
    let runs = |runs| count(runs, "run", "runs");
    let watched = match &analysis.best {
        Some(best) if best.runs == analysis.novice.runs => format!("{} of each player", runs(best.runs)),
        Some(best) => format!("{} of the best player and {} of the novice", runs(best.runs), analysis.novice.runs),
        None => format!("{} of the novice", runs(analysis.novice.runs)),
    };
    let mut sentences = vec![format!("What follows is sampled, from {watched}.")];
    for (player, play) in analysis.plays() {
        if play.cut_off() > 0 {
            let whose = if player == "best" { "best player's" } else { "novice's" };
            sentences.push(format!(
                "{} of the {whose} runs do not come to an end. They are lost, and a fight counts as {} rounds.",
                rough(play.share(play.cut_off())),
                limits::SAMPLED_ROUNDS
            ));
        }
    }
    sentences
}

/// What stands in place of an analysis that met a fault.
pub fn fault(error: &Error) -> String {
    format!("Its runs are not described, since a formula fails in one of them: {}.", error.advice())
}

/// There are none unless a play beats the novice's.
pub fn differences(battle: &Battle, analysis: &Analysis) -> Vec<String> {
    let mut sentences = Vec::new();
    let is_same_topic = |one: &Difference, other: &Difference| discriminant(&one.topic) == discriminant(&other.topic);
    for of_a_topic in analysis.differences.chunk_by(is_same_topic) {
        sentences.extend(of_a_topic.iter().take(MOST_OF_A_TOPIC).filter_map(|it| difference(battle, it)));
    }
    if sentences.is_empty() && analysis.best.is_some() {
        sentences.push("No one habit sets it apart clearly: it does much the same, at better moments.".to_owned());
    }
    sentences.extend(unused(battle, &analysis.differences));
    sentences
}

/// Actions that nobody uses share one sentence, and have none here.
fn difference(battle: &Battle, difference: &Difference) -> Option<String> {
    let &Difference { best, novice, .. } = difference;
    let either = |higher: &'static str, lower: &'static str| if best > novice { higher } else { lower };
    Some(match &difference.topic {
        Topic::FelledFirst { group, enemy } => format!(
            "Against {group}, it fells {} first: in {} of those fights, and the novice in {}.",
            names::fighter(battle, *enemy),
            rough(best),
            rough(novice)
        ),
        Topic::HpWhenHealed => format!(
            "It heals {} in a fight: a hero with {} of their hit points on average, and the novice one with {}.",
            either("sooner", "later"),
            rough(best),
            rough(novice)
        ),
        Topic::Raised => format!("It raises {} of the heroes who fall, and the novice {}.", rough(best), rough(novice)),
        Topic::AtLastFight(stock) => {
            let stock = stock.full_name(battle);
            format!(
                "It {} {stock} {} the last fight: {} left as that begins, and the novice {}.",
                either("saves", "spends"),
                either("for", "before"),
                average(best),
                average(novice)
            )
        }
        Topic::Uses(usage) => uses(battle, *usage, best, novice),
        Topic::Unused(..) => return None,
    })
}

fn uses(battle: &Battle, usage: Usage, best: f64, novice: f64) -> String {
    let hero = names::fighter(battle, usage.fighter);
    let deed = match usage.action.map(|action| &battle.actions[action]) {
        None => "wait".to_owned(),
        Some(action) if usage.is_between_fights => format!("use {} between fights", action.name),
        Some(action) if action.is_usable_between => format!("use {} in a fight", action.name),
        Some(action) => format!("use {}", action.name),
    };
    if novice == 0.0 {
        return format!("It has {hero} {deed}, {} times a run. The novice never does.", average(best));
    }
    if best == 0.0 {
        return format!("It never has {hero} {deed}. The novice does, {} times a run.", average(novice));
    }
    let how = if best > novice { "more" } else { "less" };
    format!("It has {hero} {deed} {how} often: {} times a run, and the novice {}.", average(best), average(novice))
}

fn unused(battle: &Battle, differences: &[Difference]) -> Option<String> {
    let mut actions = Vec::new();
    for difference in differences {
        if let Topic::Unused(hero, action) = difference.topic {
            actions.push(format!("{}'s {}", names::fighter(battle, hero), names::action(battle, action)));
        }
    }
    (!actions.is_empty()).then(|| format!("Neither player ever uses {}.", list(actions)))
}

/// How to read the advice, and what it is worth.
pub fn advice(advice: &Advice) -> [String; 2] {
    let wins = with_margin(advice.win.value, advice.win.basis.margin());
    [
        "Follow the first line that applies, and whose action can be used.".to_owned(),
        format!("These rules give {} of the best play's choices, and win {wins} of runs.", rough(advice.agreement())),
    ]
}

//! An analysis as the figures that scripts and the library get.

use super::advice::{Advice, HERO};
use super::differences::{Difference, Topic};
use super::names;
use super::statistics::Statistics;
use crate::battle::level::Battle;
use crate::result::outcome::{AdviceRange, Insight};

pub fn of_play(battle: &Battle, player: &'static str, play: &Statistics) -> Vec<Insight> {
    let mut insights = vec![Insight::Runs {
        player,
        runs: play.runs,
        wins: play.share(play.wins),
        cut_off: play.share(play.cut_off()),
    }];
    for (index, encounter) in play.encounters.iter().enumerate() {
        let health = encounter.health_by_round();
        insights.push(Insight::Stage {
            player,
            index,
            run_ends: play.share(encounter.losses),
            rounds: encounter.rounds.value(),
            heroes_hp: health.iter().map(|health| health.heroes).collect(),
            enemies_hp: health.iter().map(|health| health.enemies).collect(),
        });
    }
    for (hero, &falls) in names::heroes(battle).into_iter().zip(&play.falls) {
        insights.push(Insight::Falls { player, hero, chance: play.share(falls) });
    }
    for stock in play.stocks.iter().filter(|stock| stock.is_held()) {
        insights.push(Insight::Left {
            player,
            hero: stock.stock.owner(battle),
            name: stock.stock.name(battle).to_owned(),
            at_start: stock.at_start.value().unwrap_or_default(),
            at_last_fight: stock.at_last_fight.value(),
            after_win: stock.after_win.value(),
        });
    }
    for &usage in play.uses.keys() {
        insights.push(Insight::Uses {
            player,
            fighter: names::fighter(battle, usage.fighter),
            action: usage.action.map(|action| names::action(battle, action).to_owned()),
            between: usage.is_between_fights,
            times: play.uses_of(usage).value().unwrap_or_default(),
        });
    }
    insights
}

pub fn of_difference(battle: &Battle, difference: &Difference) -> Insight {
    let fighter = |id| Some(names::fighter(battle, id));
    let action = |id| names::action(battle, id).to_owned();
    let (topic, who, what) = match &difference.topic {
        Topic::FelledFirst { group, enemy } => ("felled_first", fighter(*enemy), Some(group.clone())),
        Topic::HpWhenHealed => ("hp_when_healed", None, None),
        Topic::Raised => ("raised", None, None),
        Topic::AtLastFight(stock) => ("at_last_fight", stock.owner(battle), Some(stock.name(battle).to_owned())),
        Topic::Uses(usage) => {
            let topic = if usage.is_between_fights { "uses_between" } else { "uses" };
            (topic, fighter(usage.fighter), usage.action.map(action))
        }
        Topic::Unused(hero, unused) => ("unused", fighter(*hero), Some(action(*unused))),
    };
    Insight::Difference { topic, who, what, best: difference.best, novice: difference.novice }
}

pub fn of_advice(battle: &Battle, advice: &Advice) -> Vec<Insight> {
    let mut insights = Vec::new();
    for step in &advice.steps {
        let when = step.when.iter().map(|bounds| AdviceRange {
            of: bounds.feature.owner().map(|unit| if unit == HERO { "hero" } else { "enemy" }),
            name: bounds.feature.name(battle).to_owned(),
            least: bounds.least,
            most: bounds.most,
        });
        insights.push(Insight::Advice {
            action: step.action.map(|action| names::action(battle, action).to_owned()),
            when: when.collect(),
            covers: step.covers,
            agrees: step.agrees,
        });
    }
    let margin = advice.win.basis.margin().unwrap_or_default();
    insights.push(Insight::AdviceFollowed { wins: advice.win.value, margin });
    insights
}

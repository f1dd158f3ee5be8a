//! An energy level, encounter by encounter.

use super::fights;
use super::layout::Align::{Left, Right};
use super::layout::{Explanation, Table, cell, difficulty};
use crate::energy::rules::Step;
use crate::energy::{Energy, Event, Replay, SolvedEnergy};
use crate::hero::{Effect, Scaling};
use crate::result::outcome::Insight;
use crate::result::row::Row;
use crate::support::words::{count, list, percent, share};

fn lives(lives: i64) -> String {
    count(lives, "life", "lives")
}

pub fn explain(row: &Row, answer: &SolvedEnergy) -> String {
    let level = &answer.level;
    let label = row.label();
    let Some(required) = row.required else {
        return Explanation::new(format!("{label} is impossible: {}.", cell(row.message.as_ref()))).render();
    };
    let is_certain = level.confidence.0 >= 1.0;
    let aim = if is_certain {
        "survive the worst dice".to_owned()
    } else {
        format!("win {} of runs", share(level.confidence.0))
    };
    let mut text = Explanation::new(format!("{label} needs {required} energy to {aim} with {}.", lives(level.lives)));
    if let Some(granted) = row.available {
        let chance = row.win_chance.map(|chance| format!(", win chance {}", percent(chance))).unwrap_or_default();
        text.say(format!("It grants {granted}{}{chance}.", difficulty(row)));
    }
    if let Some(chance) = row.novice_chance {
        text.say(format!("A novice, who drinks at half energy or less, wins {}.", percent(chance)));
    }
    text.say_message(row);
    text.say_bottleneck(row);
    say_other_grants(row, &mut text);
    if let Some(odds) = fights::odds(row, level) {
        text.show(&odds);
    }
    if let Some(drinks) = fights::drinks(row, level) {
        text.show(&drinks);
    }
    // Finding when to drink takes work, and a row that was cut short gets no more.
    if is_certain && (row.missing.is_empty() || level.flasks.is_none()) {
        text.show(&steps(&Replay::new(answer, required), true));
    }
    text.render()
}

/// Says what energy it would take with other numbers of lives, and for other win chances.
fn say_other_grants(row: &Row, text: &mut Explanation) {
    let mut by_lives = Vec::new();
    let mut by_chance = Vec::new();
    for insight in &row.insights {
        match *insight {
            Insight::OtherLives { lives: count, required } => {
                by_lives.push(format!("{required} with {}", lives(count)));
            }
            Insight::GrantForChance { chance, grant } => by_chance.push(format!("{grant} for {:.0}%", chance * 100.0)),
            _ => {}
        }
    }
    if !by_lives.is_empty() {
        text.say(format!("It would need {}.", by_lives.join(", and ")));
    }
    if !by_chance.is_empty() {
        text.say(format!("Energy for a win under fair dice: {}.", list(by_chance)));
    } else if row.missing.is_empty() {
        text.say(
            "The energy for a 50, 90 or 99% win takes long to find at this size: ask `calibra tune --win-chance`.",
        );
    }
}

pub fn replay(row: &Row, run: &Replay<'_>) -> String {
    let label = row.label();
    let start = run.start;
    let required = row.required.unwrap_or_default();
    let mut text = Explanation::new(match run.lost_at() {
        Some(index) => {
            format!(
                "{label} is lost with {start} energy: the worst dice take the last life at encounter {}.",
                index + 1
            )
        }
        None => format!("{label} is won with {start} energy, even under the worst dice."),
    });
    let confidence = share(run.level.confidence.0);
    if !run.level.has_worst_dice() {
        text.say(format!(
            "A fight that could go on for ever counts at the damage that it stays within in {confidence} of runs."
        ));
    }
    let aim = if run.level.confidence.0 < 1.0 { format!(" to win {confidence} of runs") } else { String::new() };
    text.say(match start - required {
        0 if aim.is_empty() => "No less would do.".to_owned(),
        0 => format!("It needs just that{aim}."),
        spare @ 1.. => format!("It needs {required}{aim}, which leaves {spare} to spare."),
        short => format!("It needs {required}{aim}, which is {} more.", -short),
    });
    text.show(&steps(run, start == required));
    text.render()
}

/// The run as a table. If it `is_tight`, it has no energy to spare, and its bottleneck is marked.
fn steps(run: &Replay<'_>, is_tight: bool) -> String {
    let bottleneck = if is_tight { run.tightest_stretch() } else { None };
    let marks: Vec<usize> = bottleneck.iter().flat_map(|stretch| [*stretch.start(), *stretch.end()]).collect();
    let mut table = Table::new([
        ("#", Right),
        ("encounter", Left),
        ("dice", Left),
        ("worst", Right),
        ("energy", Right),
        ("lives", Right),
        ("", Left),
    ]);
    table.push(["", "start", "", "", &run.start.to_string(), &run.level.lives.to_string(), ""].map(String::from));
    table.push_steps(run.steps(), run.steps().count(), &marks, |index, step| {
        let (sort, dice) = sort_and_dice(run.level, index);
        let is_bottleneck = bottleneck.as_ref().is_some_and(|stretch| stretch.contains(&index));
        vec![
            (index + 1).to_string(),
            run.level.name(index).unwrap_or(sort).to_owned(),
            dice,
            format!("{:+}", run.changes[index]),
            step.energy.to_string(),
            step.lives.to_string(),
            remarks(run, index, step, is_bottleneck),
        ]
    });
    table.render()
}

/// What to call an encounter that has no name, and what it rolls.
fn sort_and_dice(level: &Energy, index: usize) -> (&'static str, String) {
    let rolled = |effect: &Effect, percent| match percent {
        100 => effect.dice().to_string(),
        _ => format!("{} × {percent}%", effect.dice()),
    };
    match level.event(level.encounters[index]) {
        Event::Effect(effect @ Effect::Damage(_)) => ("enemy", rolled(&effect, level.scaling.damage)),
        Event::Effect(effect) if effect.extremes(Scaling::NONE) == (0, 0) => ("nothing", rolled(&effect, 100)),
        Event::Effect(effect) => ("medkit", rolled(&effect, level.scaling.heal)),
        Event::Fight(_) => ("", "a fight".to_owned()),
        Event::OneOf(_) => ("", "the worst draw".to_owned()),
    }
}

fn remarks(run: &Replay<'_>, index: usize, step: Step, is_bottleneck: bool) -> String {
    let mut remarks = Vec::new();
    if is_bottleneck {
        remarks.push("< bottleneck".to_owned());
    }
    if let Some(&heal) = run.drunk.get(index)
        && heal > 0
    {
        let flasks = heal / run.level.flask_heals().0;
        remarks.push(format!("first drinks {} (+{heal})", count(flasks, "flask", "flasks")));
    }
    if step.lives == 0 {
        remarks.push("the last life is lost".to_owned());
    } else if step.lives_lost > 0 {
        remarks.push("a life is lost; refilled and rolled again".to_owned());
    }
    remarks.join(": ")
}

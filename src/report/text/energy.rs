//! An energy level, encounter by encounter.

use super::fights;
use super::page::{bottleneck, difficulty, page};
use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::energy::rules::Step;
use crate::energy::{Answer, Event, Replay};
use crate::hero::{Effect, Scaling};
use crate::outcome::Insight;
use crate::row::Row;
use crate::words::{count, list, percent, share};

fn lives(lives: i64) -> String {
    count(lives, "life", "lives")
}

pub fn explain(row: &Row, answer: &Answer) -> String {
    let (level, label) = (&answer.level, row.label());
    let Some(required) = answer.energy() else {
        return page(&[format!("{label} is impossible: {}.", cell(row.message.as_ref()))], &[]);
    };
    let is_certain = level.confidence.0 >= 1.0;
    let aim = if is_certain {
        "survive the worst dice".to_owned()
    } else {
        format!("win {} of runs", share(level.confidence.0))
    };
    let mut sentences = vec![format!("{label} needs {required} energy to {aim} with {}.", lives(level.lives))];
    if let Some(granted) = row.available {
        let chance = row.win_chance.map(|chance| format!(", win chance {}", percent(chance))).unwrap_or_default();
        sentences.push(format!("It grants {granted}{}{chance}.", difficulty(row)));
    }
    sentences.extend(
        row.novice_chance
            .map(|chance| format!("A novice, who drinks at half energy or less, wins {}.", percent(chance))),
    );
    sentences.extend(row.message.as_ref().map(|message| format!("Note: {message}.")));
    sentences.extend(bottleneck(row));
    let (mut others, mut wins) = (Vec::new(), Vec::new());
    for insight in &row.insights {
        match *insight {
            Insight::OtherLives { lives: count, required } => others.push(format!("{required} with {}", lives(count))),
            Insight::GrantForChance { chance, grant } => wins.push(format!("{grant} for {:.0}%", chance * 100.0)),
            _ => {}
        }
    }
    sentences.extend((!others.is_empty()).then(|| format!("It would need {}.", others.join(", and "))));
    sentences.push(if wins.is_empty() {
        "The energy for a 50, 90 or 99% win takes long to find at this size: ask `calibra tune --win-chance`."
            .to_owned()
    } else {
        format!("Energy for a win under fair dice: {}.", list(wins))
    });
    let steps = is_certain.then(|| steps(&Replay::new(answer, required), true));
    page(
        &sentences,
        &[fights::odds(row, level), fights::drinks(row, level), steps].into_iter().flatten().collect::<Vec<_>>(),
    )
}

pub fn replay(row: &Row, run: &Replay<'_>) -> String {
    let (label, start, required) = (row.label(), run.start, row.required.unwrap_or_default());
    let mut sentences = vec![match run.lost_at() {
        Some(index) => format!(
            "{label} is lost with {start} energy: the worst dice take the last life at encounter {}.",
            index + 1
        ),
        None => format!("{label} is won with {start} energy, even under the worst dice."),
    }];
    let confidence = share(run.level.confidence.0);
    if !run.level.has_worst_dice() {
        sentences.push(format!(
            "A fight that could go on for ever counts at the damage that it stays within in {confidence} of runs."
        ));
    }
    let aim = if run.level.confidence.0 < 1.0 { format!(" to win {confidence} of runs") } else { String::new() };
    sentences.push(match start - required {
        0 if aim.is_empty() => "No less would do.".to_owned(),
        0 => format!("It needs just that{aim}."),
        spare @ 1.. => format!("It needs {required}{aim}, which leaves {spare} to spare."),
        short => format!("It needs {required}{aim}, which is {} more.", -short),
    });
    page(&sentences, &[steps(run, start == required)])
}

fn steps(run: &Replay<'_>, is_tight: bool) -> String {
    let (level, start, stretch) = (run.level, run.start, run.tightest_stretch().filter(|_| is_tight));
    let marks: Vec<usize> = stretch.iter().flat_map(|stretch| [*stretch.start(), *stretch.end()]).collect();
    let columns =
        [("#", Right), ("encounter", Left), ("dice", Left), ("worst", Right), ("energy", Right), ("lives", Right)];
    let mut table = Table::new(columns.into_iter().chain([("", Left)]));
    table.push(["", "start", "", "", &start.to_string(), &level.lives.to_string(), ""].map(String::from));
    let cells = |index: usize, step: Step| {
        let rolled = |effect: &Effect, percent| {
            format!("{}{}", effect.dice(), cell((percent != 100).then(|| format!(" × {percent}%"))))
        };
        let (sort, dice) = match level.event(level.encounters[index]) {
            Event::Effect(effect @ Effect::Damage(_)) => ("enemy", rolled(&effect, level.scaling.damage)),
            Event::Effect(effect) if effect.extremes(Scaling::NONE) == (0, 0) => ("nothing", rolled(&effect, 100)),
            Event::Effect(effect) => ("medkit", rolled(&effect, level.scaling.heal)),
            Event::Fight(_) => ("", "a fight".to_owned()),
            Event::OneOf(_) => ("", "the worst draw".to_owned()),
        };
        let drunk = run
            .drunk
            .get(index)
            .filter(|&&heal| heal > 0)
            .map(|heal| format!("first drinks {} (+{heal})", count(heal / level.flasks().1.0, "flask", "flasks")));
        let fate = match step {
            Step { lives: 0, .. } => Some("the last life is lost"),
            Step { lives_lost: 1.., .. } => Some("a life is lost; refilled and rolled again"),
            _ => None,
        };
        let mark = stretch.as_ref().filter(|stretch| stretch.contains(&index)).map(|_| "< bottleneck");
        vec![
            (index + 1).to_string(),
            level.name(index).unwrap_or(sort).to_owned(),
            dice,
            format!("{:+}", run.changes[index]),
            step.energy.to_string(),
            step.lives.to_string(),
            mark.into_iter().chain(drunk.as_deref()).chain(fate).collect::<Vec<_>>().join(": "),
        ]
    };
    table.push_steps(run.steps(), run.steps().count(), &marks, cells);
    table.render()
}

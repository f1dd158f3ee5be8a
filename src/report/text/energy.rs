//! An energy level, encounter by encounter.

use super::page::{bottleneck, difficulty, page};
use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::energy::rules::{Step, play, tightest_stretch};
use crate::energy::{Answer, Energy};
use crate::hero::{Effect, Scaling};
use crate::outcome::Insight;
use crate::row::Row;
use crate::words::{count, list, percent};

fn lives(lives: i64) -> String {
    count(lives, "life", "lives")
}

pub fn explain(row: &Row, Answer { level, required, .. }: &Answer) -> String {
    let mut sentences =
        vec![format!("{} needs {required} energy to survive the worst dice with {}.", row.label(), lives(level.lives))];
    if let Some(granted) = row.available {
        let chance = row.win_chance.map(|chance| format!(", win chance {}", percent(chance))).unwrap_or_default();
        sentences.push(format!("It grants {granted}{}{chance}.", difficulty(row)));
    }
    sentences.extend(row.message.as_ref().map(|message| format!("Note: {message}.")));
    sentences.extend(bottleneck(row));
    let (mut others, mut wins) = (Vec::new(), Vec::new());
    for insight in &row.insights {
        match *insight {
            Insight::OtherLives { lives: count, required } => others.push(format!("{required} with {}", lives(count))),
            Insight::GrantForChance { chance, grant } => wins.push(format!("{grant} for {:.0}%", chance * 100.0)),
            Insight::Earliest { .. } => {}
        }
    }
    sentences.push(format!("It would need {}.", others.join(", and ")));
    sentences.push(if wins.is_empty() {
        "The energy for a 50, 90 or 99% win takes long to find at this size: ask `calibra tune --win-chance`."
            .to_owned()
    } else {
        format!("Energy for a win under fair dice: {}.", list(wins))
    });
    page(&sentences, &[steps(level, *required, true)])
}

/// The worst dice, played with `start` energy.
pub fn replay(row: &Row, Answer { level, required, .. }: &Answer, start: i64) -> String {
    let (label, required) = (row.label(), *required);
    let sentences = match play(&level.worst(), level.lives, start).position(|step| step.lives == 0) {
        Some(index) => [
            format!(
                "{label} is lost with {start} energy: the worst dice take the last life at encounter {}.",
                index + 1
            ),
            format!("It needs {required}, which is {} more.", required - start),
        ],
        None if start == required => {
            [format!("{label} is won with {start} energy, even under the worst dice."), "No less would do.".to_owned()]
        }
        None => [
            format!("{label} is won with {start} energy, even under the worst dice."),
            format!("It needs {required}, which leaves {} to spare.", start - required),
        ],
    };
    page(&sentences, &[steps(level, start, start == required)])
}

fn steps(level: &Energy, start: i64, is_tight: bool) -> String {
    let changes = level.worst();
    let run = || play(&changes, level.lives, start);
    let stretch = is_tight.then(|| tightest_stretch(&changes, level.lives, start)).flatten();
    let marks: Vec<usize> = stretch.iter().flat_map(|stretch| [*stretch.start(), *stretch.end()]).collect();
    let columns =
        [("#", Right), ("encounter", Left), ("dice", Left), ("worst", Right), ("energy", Right), ("lives", Right)];
    let mut table = Table::new(columns.into_iter().chain([("", Left)]));
    table.push(["", "start", "", "", &start.to_string(), &level.lives.to_string(), ""].map(String::from));
    let cells = |index: usize, step: Step| {
        let (effect, change) = (level.effect(level.encounters[index]), changes[index]);
        let (sort, percent) = match effect {
            Effect::Damage(_) => ("enemy", level.scaling.damage),
            Effect::Heal(_) if effect.extremes(Scaling::NONE) == (0, 0) => ("nothing", 100),
            Effect::Heal(_) => ("medkit", level.scaling.heal),
        };
        let fate = match step {
            Step { lives: 0, .. } => Some("the last life is lost"),
            Step { lives_lost: 1.., .. } => Some("a life is lost; refilled and rolled again"),
            _ => None,
        };
        let mark = stretch.as_ref().filter(|stretch| stretch.contains(&index)).map(|_| "< bottleneck");
        vec![
            (index + 1).to_string(),
            level.name(index).unwrap_or(sort).to_owned(),
            format!("{}{}", effect.dice(), cell((percent != 100).then(|| format!(" × {percent}%")))),
            format!("{change:+}"),
            step.energy.to_string(),
            step.lives.to_string(),
            mark.into_iter().chain(fate).collect::<Vec<_>>().join(": "),
        ]
    };
    table.push_steps(run(), run().count(), &marks, cells);
    table.render()
}

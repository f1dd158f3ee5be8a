//! An energy level, encounter by encounter.

use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use super::{bottleneck, difficulty, page};
use crate::calibrate::replay::EnergyRun;
use crate::calibrate::{Row, insight};
use crate::dice::{Effect, Scaling};
use crate::energy::rules::{Step, tightest_stretch};
use crate::energy::{Energy, Odds};
use crate::words::{count, list, percent};

fn lives(lives: i64) -> String {
    count(lives, "life", "lives")
}

pub fn explain(row: &Row, level: &Energy, required: i64) -> String {
    let mut sentences =
        vec![format!("{} needs {required} energy to survive the worst dice with {}.", row.label(), lives(level.lives))];
    if let Some(granted) = row.available {
        let chance = row.win_chance.map(|chance| format!(", win chance {}", percent(chance))).unwrap_or_default();
        sentences.push(format!("It grants {granted}{}{chance}.", difficulty(row)));
    }
    sentences.extend(row.message.as_ref().map(|message| format!("Note: {message}.")));
    sentences.extend(bottleneck(row));
    let other = |(count, energy): (i64, i64)| format!("{energy} with {}", lives(count));
    let others: Vec<String> = insight::with_other_lives(level).into_iter().map(other).collect();
    sentences.push(format!("It would need {}.", others.join(", and ")));
    let percents = [50, 90, 99];
    sentences.push(match insight::energies_for(&Odds::new(level, required), &percents) {
        Some(energies) => {
            let wins = energies.iter().zip(percents).map(|(energy, percent)| format!("{energy} for {percent}%"));
            format!("Energy for a win under fair dice: {}.", list(wins))
        }
        None => "The energy for a 50, 90 or 99% win takes long to find at this size: ask `calibra tune --win-chance`."
            .to_owned(),
    });
    page(&sentences, &[steps(&EnergyRun::new(level, required), true)])
}

pub fn replay(row: &Row, run: &EnergyRun<'_>) -> String {
    let (label, start, required) = (row.label(), run.start, row.required.unwrap_or_default());
    let sentences = match run.lost_at() {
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
    page(&sentences, &[steps(run, start == required)])
}

fn steps(run: &EnergyRun<'_>, is_tight: bool) -> String {
    let level = run.level;
    let stretch = is_tight.then(|| tightest_stretch(&run.changes, level.lives, run.start)).flatten();
    let marks: Vec<usize> = stretch.iter().flat_map(|stretch| [*stretch.start(), *stretch.end()]).collect();
    let columns =
        [("#", Right), ("encounter", Left), ("dice", Left), ("worst", Right), ("energy", Right), ("lives", Right)];
    let mut table = Table::new(columns.into_iter().chain([("", Left)]));
    table.push(["", "start", "", "", &run.start.to_string(), &level.lives.to_string(), ""].map(String::from));
    let cells = |index: usize, step: Step| {
        let (effect, change) = (level.effect(level.encounters[index]), run.changes[index]);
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
    table.push_steps(run.steps(), run.steps().count(), &marks, cells);
    table.render()
}

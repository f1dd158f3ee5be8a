//! What the picture of a level shows beyond its row. These figures take work, so they are asked for only when a level
//! is drawn. All the figures of one picture share one budget, and a row that was cut short gets no more work.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::calibration::Calibration;
use crate::battle::explain::Analysis;
use crate::battle::level::Battle;
use crate::battle::outcome::SolvedBattle;
use crate::level::Answer;
use crate::result::outcome::{Insight, Outcome, Proof};
use crate::result::row::Row;
use crate::support::budget::{Budget, Stopped};
use crate::support::error::Error;
use crate::{dungeon, energy, grid};

/// The most lives × flasks × encounters × energy for which to find where runs end. A page may draw hundreds of levels.
const MOST_POSITIONS: u64 = 500_000;
/// The search time is divided by this when a grid's earliest minute is only shown, and not checked.
const EARLIEST_SHARE: u32 = 10;

/// A figure, or why it is left out.
pub enum Figure<T> {
    Known(T),
    TooLarge,
    /// The time limit passed, or the run was cancelled.
    Stopped,
}

/// The figures of one solved level.
pub enum Figures<'a> {
    Energy(EnergyFigures<'a>),
    Grid(GridFigures<'a>),
    Dungeon(DungeonFigures<'a>),
    Battle(BattleFigures<'a>),
}

/// A field is `None` where its figure does not apply to the level.
pub struct EnergyFigures<'a> {
    pub level: &'a energy::Energy,
    /// The run under the worst dice, with the energy that is required.
    pub worst_run: Option<Figure<energy::Replay<'a>>>,
    /// For each encounter, the share of runs with the granted energy that end there.
    pub endings: Option<Figure<Vec<f64>>>,
    /// The win chance by starting energy.
    pub chances: Option<Figure<Vec<(i64, f64)>>>,
}

pub struct GridFigures<'a> {
    pub solved: &'a grid::SolvedGrid,
    /// The best output by horizon.
    pub outputs: Vec<(f64, f64)>,
}

pub struct DungeonFigures<'a> {
    pub level: &'a dungeon::Dungeon,
    pub path: &'a dungeon::Path,
    /// The cell that sets the health that is required.
    pub tightest: Option<usize>,
    /// The door, purchase or one-way step after which no goal can be reached.
    pub fatal: Option<dungeon::Choice>,
    /// By cell, the share of novices who die or get stuck there.
    pub novice_endings: BTreeMap<usize, f64>,
    /// Whether some of these are missing because the work was stopped.
    pub was_stopped: bool,
    /// False if it was stopped so early that not even the map can be drawn.
    pub has_map: bool,
}

pub struct BattleFigures<'a> {
    pub level: &'a Battle,
    /// The error is that of a formula which failed in one of the runs that were watched.
    pub analysis: Result<&'a Result<Analysis, Error>, Stopped>,
}

impl<'a> Figures<'a> {
    /// Works out the figures of the level's last `row`. A grid's earliest minute is added to the row.
    pub fn work_out(calibration: &'a Calibration, row: &mut Row, known: &mut EarliestMinutes) -> Self {
        let budget = calibration.time.budget();
        match calibration.answer() {
            Answer::Energy(solved) => Self::Energy(of_energy(solved, row, &budget)),
            Answer::Dungeon(solved) => Self::Dungeon(of_dungeon(solved, row, &budget)),
            Answer::Battle(solved) => Self::Battle(of_battle(solved, row, &budget)),
            Answer::Grid(solved) => {
                let short_budget = budget.with_search_time(budget.time_limit() / EARLIEST_SHARE);
                known.add_to(row, calibration, &short_budget);
                Self::Grid(GridFigures { solved, outputs: outputs_by_horizon(calibration) })
            }
        }
    }
}

/// Does the `work` for a figure, unless the row was cut short. The work gives `None` if the level is too large.
fn attempt<T>(row: &Row, work: impl FnOnce() -> Result<Option<T>, Stopped>) -> Figure<T> {
    if !row.missing.is_empty() {
        return Figure::Stopped;
    }
    match work() {
        Ok(Some(figure)) => Figure::Known(figure),
        Ok(None) => Figure::TooLarge,
        Err(Stopped) => Figure::Stopped,
    }
}

fn of_energy<'a>(solved: &'a energy::SolvedEnergy, row: &Row, budget: &Budget<'_>) -> EnergyFigures<'a> {
    let mut figures = EnergyFigures { level: &solved.level, worst_run: None, endings: None, chances: None };
    // The worst dice would lose a run that is only meant to be won with some confidence.
    if let Some(required) = row.required
        && solved.level.confidence.0 >= 1.0
    {
        figures.worst_run = Some(attempt(row, || Ok(Some(energy::Replay::new(solved, required)))));
    }
    if let Some(granted) = row.available
        && row.win_chance.is_some_and(|chance| chance < 1.0)
    {
        figures.endings = Some(attempt(row, || solved.ends(granted, MOST_POSITIONS, budget)));
    }
    if let Some(odds) = solved.odds()
        && row.required.is_some()
    {
        figures.chances = Some(attempt(row, || odds.curve(budget)));
    }
    figures
}

fn of_battle<'a>(solved: &'a SolvedBattle, row: &Row, budget: &Budget<'_>) -> BattleFigures<'a> {
    let analysis = if row.missing.is_empty() { solved.analyse(budget) } else { Err(Stopped) };
    BattleFigures { level: &solved.level, analysis }
}

fn of_dungeon<'a>(solved: &'a dungeon::SolvedDungeon, row: &Row, budget: &Budget<'_>) -> DungeonFigures<'a> {
    let level = &solved.level;
    let path = solved.path();
    let mut figures = DungeonFigures {
        level,
        path,
        tightest: None,
        fatal: None,
        novice_endings: BTreeMap::new(),
        was_stopped: !row.missing.is_empty() || solved.lacks_fights(),
        has_map: !solved.lacks_fights(),
    };
    if !figures.was_stopped {
        figures.was_stopped = add_marks(&mut figures, solved, level.fixed_start().or(row.available), budget).is_err();
    }
    figures
}

/// Finds the cells to mark. If it is stopped, those that it has found still hold.
fn add_marks(
    figures: &mut DungeonFigures<'_>,
    solved: &dungeon::SolvedDungeon,
    health: Option<i64>,
    budget: &Budget<'_>,
) -> Result<(), Stopped> {
    figures.tightest = solved.tightest_step(budget)?.map(|step| solved.path()[step]);
    figures.fatal = solved.fatal_order(budget)?.and_then(|choices| choices.last().copied());
    if let Some(health) = health
        && let Some(novice) = solved.novice(health, budget)?
    {
        for (&cell, share) in novice.deaths.iter().chain(&novice.stuck) {
            *figures.novice_endings.entry(cell).or_default() += share;
        }
    }
    Ok(())
}

/// The earliest minutes that have been found, each with its solved grid and its target. A grid's modes often share
/// both, and then they share the search.
#[derive(Default)]
pub struct EarliestMinutes(Vec<(Arc<[Answer]>, i64, Insight)>);

impl EarliestMinutes {
    fn add_to(&mut self, row: &mut Row, calibration: &Calibration, budget: &Budget<'_>) {
        let Some(target) = row.grant() else { return };
        // Where the horizon itself could not be proven, this search would only use up its time. A long run is told by
        // its pace, though, so there a good minute is worth having without a proof.
        let is_short = row.horizon.is_some_and(|horizon| horizon < grid::pacing::LONG_RUN);
        if row.earliest().is_some() || (row.is_unproven() && is_short) || !row.missing.is_empty() {
            return;
        }
        let known =
            self.0.iter().find(|(answers, other, _)| Arc::ptr_eq(answers, &calibration.answers) && *other == target);
        if let Some((.., earliest)) = known {
            row.insights.push(earliest.clone());
        } else if let Some(earliest) = calibration.outcome().earliest(target, budget) {
            self.0.push((calibration.answers.clone(), target, earliest.clone()));
            row.insights.push(earliest);
        }
    }
}

fn outputs_by_horizon(calibration: &Calibration) -> Vec<(f64, f64)> {
    let mut outputs = Vec::new();
    for outcome in calibration.answers.iter().map(Answer::outcome) {
        if let (Some(horizon), Proof::Found { value, .. } | Proof::Unbounded { value }) =
            (outcome.horizon(), outcome.proof())
        {
            outputs.push((f64::from(horizon), value as f64));
        }
    }
    outputs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_was_cut_short_gets_no_more_work() {
        let row = Row { missing: vec!["`win_chance`"], ..Row::default() };
        assert!(matches!(attempt::<()>(&row, || panic!("the work was started")), Figure::Stopped));
        assert!(matches!(attempt(&Row::default(), || Ok(Some(7))), Figure::Known(7)));
        assert!(matches!(attempt::<()>(&Row::default(), || Err(Stopped)), Figure::Stopped));
    }
}

//! `calibra replay`: plays a designer's own run by the rules, and compares it with the best; or tells a battle's run.

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::battle::explain::better_play;
use crate::battle::outcome::SolvedBattle;
use crate::battle::solution::Play;
use crate::calibrate::Calibration;
use crate::grid::{self, Schedule};
use crate::level::Answer;
use crate::report::text;
use crate::result::row::{Row, Status};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{list, quote};
use crate::{dungeon, energy, load};

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.value_name("LEVEL").help("The level's file; with --level, a file of many or a folder")))]
pub struct Replay {
    /// The starting energy or health, played under the worst dice [default: the level's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..=limits::GRANT))]
    start: Option<i64>,
    /// A dungeon's moves, as the letters U, D, L and R, T for stairs or a portal, and B1 to buy [default: the best path]
    #[arg(long, value_name = "MOVES")]
    path: Option<String>,
    /// A grid's activations by minute, a,b,-,a+b, where a dash waits; or with their times, 3:a,20:b [default: the best]
    #[arg(long, value_name = "MINUTES", allow_hyphen_values = true)]
    schedule: Option<String>,
    /// Which run of a battle to tell: the same number always rolls the same dice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Tell the novice's run of a battle, and not the best player's
    #[arg(long)]
    novice: bool,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

impl Replay {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let mut options = self.selection.options(&self.whatif.set, &[]);
        options.sampling.is_unwanted = self.novice;
        options.has_own_schedule = self.schedule.is_some();
        options.time.is_hurried = self.path.is_some();
        let results = session.collect(&options, |mut solved| Some((solved.rows.pop()?, solved.calibration)))?;
        let (row, calibration) = match &results[..] {
            [(row, Some(calibration))] if row.error.is_none() => (row, calibration),
            [(row, None)] if row.error.is_none() => return Err(unsolved(row)),
            // The error has been told already.
            [] | [_] => return Ok(Exit::Error),
            _ => {
                let names = list(results.iter().map(|(row, _)| quote(&row.label())));
                let error = Error::usage(format!("replay plays one level, and this is {}: {names}", results.len()));
                return Err(error.fix(
                    "name one file, and choose one --level, one --mode, one --hero and one value for each --set",
                ));
            }
        };
        let (text, is_won) = self.play(row, calibration)?;
        session.console.print(&text);
        Ok(Exit::unmet_if(!is_won))
    }

    /// What came of the run, and whether it wins. What the designer left out is taken from the level, or the best play.
    fn play(&self, row: &Row, calibration: &Calibration) -> Result<(String, bool)> {
        let grant = self.start.or(calibration.grant);
        match calibration.answer() {
            Answer::Energy(answer) => self.play_energy(row, answer, grant),
            Answer::Dungeon(answer) => self.play_dungeon(row, answer, grant, &calibration.time.budget()),
            Answer::Grid(answer) => self.play_grid(row, answer, grant),
            Answer::Battle(answer) => self.play_battle(row, answer, &calibration.time.budget()),
        }
    }

    fn play_energy(&self, row: &Row, answer: &energy::SolvedEnergy, start: Option<i64>) -> Result<(String, bool)> {
        self.allow_only(&["--start"], "energy")?;
        let required = row.required.ok_or_else(|| unsolved(row))?;
        let run = energy::Replay::new(answer, start.unwrap_or(required));
        Ok((text::energy::replay(row, &run), run.lost_at().is_none()))
    }

    fn play_dungeon(
        &self,
        row: &Row,
        answer: &dungeon::SolvedDungeon,
        grant: Option<i64>,
        budget: &Budget<'_>,
    ) -> Result<(String, bool)> {
        self.allow_only(&["--path", "--start"], "dungeon")?;
        let level = &answer.level;
        let directions = match &self.path {
            Some(path) => dungeon::moves::parse(path)?,
            None if answer.path().is_empty() => {
                return Err(Error::usage("no path is known to win").fix("give one with --path"));
            }
            None => dungeon::rules::directions(level, answer.path()).collect(),
        };
        let start = self.start.or(level.fixed_start()).or(grant);
        if start.is_some_and(|start| start > level.highest_health()) {
            let error = Error::usage(format!("--start is above the `max_health` of {}", level.highest_health()));
            return Err(error.fix("start with less"));
        }
        let run = dungeon::replay::Replay::new(level, start, directions.clone());
        let with_least = dungeon::replay::Replay::new(level, None, directions);
        let least = if with_least.is_won() { Some(with_least.start) } else { None };
        let is_won = run.health_left().is_some_and(|left| left >= row.health_target().unwrap_or(1));
        Ok((text::dungeon::replay(row, &run, least, budget), is_won))
    }

    fn play_grid(&self, row: &Row, answer: &grid::SolvedGrid, target: Option<i64>) -> Result<(String, bool)> {
        self.allow_only(&["--schedule"], "grid")?;
        let schedule = match (&self.schedule, &answer.solution) {
            (Some(text), _) => load::grid::schedule::schedule(&answer.level, text)?,
            (None, Ok(best)) => best.schedule.clone(),
            (None, Err(_)) => Schedule::new(),
        };
        let run = grid::replay::GridReplay::new(&answer.level, &schedule, answer.horizon)
            .map_err(|failure| failure.error(&answer.level))?;
        let is_won = run.output().is_some_and(|output| output >= target.unwrap_or(0));
        Ok((text::grid::replay(row, &run), is_won))
    }

    fn play_battle(&self, row: &Row, answer: &SolvedBattle, budget: &Budget<'_>) -> Result<(String, bool)> {
        self.allow_only(&["--seed", "--novice"], "battle")?;
        let best = match &answer.solution {
            _ if self.novice => None,
            Ok(solution) if solution.win.is_some() => Some(better_play(solution).unwrap_or(&Play::Novice)),
            _ => return Err(unsolved(row).fix("allow more time with --time-limit, or ask for the --novice")),
        };
        text::battle_run::replay(row, &answer.level, best, self.seed.unwrap_or(1), budget)
    }

    /// Refuses any flag but these. The first is the one to advise.
    fn allow_only(&self, flags: &[&str], kind: &str) -> Result<()> {
        let given = [
            ("--path", self.path.is_some()),
            ("--schedule", self.schedule.is_some()),
            ("--start", self.start.is_some()),
            ("--seed", self.seed.is_some()),
            ("--novice", self.novice),
        ];
        for (flag, is_given) in given {
            if is_given && !flags.contains(&flag) {
                let error = Error::usage(format!("{flag} means nothing for a level of kind `{kind}`"));
                return Err(error.fix(format!("use {}", flags[0])));
            }
        }
        Ok(())
    }
}

/// Why there is no run to play, where the row has no computed number.
fn unsolved(row: &Row) -> Error {
    let error = Error::usage(format!("it is {}: {}", row.status, row.message.as_deref().unwrap_or_default()));
    error.fix(if row.status == Status::Impossible { "change the level" } else { "allow more time with --time-limit" })
}

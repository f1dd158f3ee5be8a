//! A level solved in one mode and variant, and the rows that it gives.

use std::path::PathBuf;
use std::sync::Arc;

use super::answer::Answer;
use super::insight;
use super::row::{Row, Status, Witness};
use crate::dungeon::{self, Dungeon};
use crate::energy::{self, Energy, LEAST_CHANCE, Odds};
use crate::error::Error;
use crate::grid::rules::Overflow;
use crate::grid::{self, Grid};
use crate::level::Expect;
use crate::limits;
use crate::load::Written;
use crate::words::quote;

/// All that came of one level in one mode and variant.
#[derive(Debug, Default)]
pub struct Solved {
    /// One, or one for each horizon. There are none for an unreadable file that nobody asked for.
    pub rows: Vec<Row>,
    /// Missing where the level did not load.
    pub case: Option<Case>,
    /// The map files that were read or looked for.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub written: Written,
    pub answer: Arc<Answer>,
    /// The keys that sweeps set, each with its value.
    pub settings: Vec<(String, String)>,
    pub grant: Option<i64>,
    /// The level's own ranges, or else the curve's.
    pub expect: Option<Expect>,
    pub follows_curve: bool,
    /// Whether the grant also serves the other maps of an LDtk project.
    pub shares_grant: bool,
}

impl Case {
    /// Fills in `blank`, which says which level this is.
    pub fn rows(&self, blank: Row, with_witness: bool) -> Vec<Row> {
        match &*self.answer {
            Answer::Energy(level, required) => vec![self.energy_row(blank, level, *required, with_witness)],
            Answer::Dungeon(level, solution) => vec![self.dungeon_row(blank, level, solution, with_witness)],
            Answer::Grid(level, solutions) => {
                let row = |(horizon, solution): &(u32, _)| {
                    self.grid_row(Row { horizon: Some(*horizon), ..blank.clone() }, level, solution, with_witness)
                };
                solutions.iter().map(row).collect()
            }
        }
    }

    fn energy_row(&self, blank: Row, level: &Energy, required: i64, with_witness: bool) -> Row {
        let win_chance = self.grant.map(|energy| Odds::new(level, required).chance(energy));
        let message = match win_chance {
            Some(None) => Some(format!(
                "too large for an exact win chance: the limits are {} for lives × energy × encounters and {} for \
                 energy, and less for scaled dice with many faces",
                limits::CHANCE_SIZE,
                limits::CHANCE_ENERGY
            )),
            Some(Some(chance)) if chance > 0.0 && chance <= LEAST_CHANCE => {
                Some(format!("the win chance is above 0, but below {LEAST_CHANCE:e}"))
            }
            _ => None,
        };
        let worst = level.worst();
        Row {
            status: Status::Optimal,
            unit: Some("energy".to_owned()),
            required: Some(required),
            available: self.grant,
            bound: Some(required),
            win_chance: win_chance.flatten(),
            bottleneck: Some(insight::energy_bottleneck(level, &worst, required)),
            message,
            witness: with_witness.then(|| Witness::Deaths(energy::rules::deaths(&worst, level.lives, required))),
            ..blank
        }
    }

    fn dungeon_row(&self, blank: Row, level: &Dungeon, solution: &dungeon::Solution, with_witness: bool) -> Row {
        let row = Row { unit: Some("health".to_owned()), available: self.grant, ..blank };
        match solution {
            dungeon::Solution::Found { health, bound, path } => Row {
                status: status(*health, *bound),
                required: Some(*health),
                bound: Some(*bound),
                bottleneck: Some(insight::dungeon_bottleneck(level, path, *health)),
                witness: with_witness
                    .then(|| Witness::Path(path.iter().map(|&cell| level.map.position(cell)).collect())),
                ..row
            },
            dungeon::Solution::Unknown { bound } => {
                let message = Some("time ran out before any way to win was found".to_owned());
                Row { status: Status::Unknown, bound: Some(*bound), message, ..row }
            }
            dungeon::Solution::Impossible(why) => Row { status: Status::Impossible, message: Some(why.clone()), ..row },
        }
    }

    fn grid_row(
        &self,
        blank: Row,
        level: &Grid,
        solution: &Result<grid::Solution, Overflow>,
        with_witness: bool,
    ) -> Row {
        let solution = match solution {
            Ok(solution) => solution,
            Err(overflow) => return blank.failed(self.overflow(level, *overflow), &self.written.project.root),
        };
        let names = |minute: &Vec<usize>| minute.iter().map(|&unit| level.components[unit].name.clone()).collect();
        Row {
            status: status(solution.best, solution.bound),
            unit: Some(level.resources[level.maximize].name.clone()),
            required: self.grant,
            available: Some(solution.best),
            bound: Some(solution.bound),
            bottleneck: Some(grid::bottleneck(level, &solution.schedule)),
            witness: with_witness.then(|| Witness::Schedule(solution.schedule.iter().map(names).collect())),
            ..blank
        }
    }

    pub fn overflow(&self, level: &Grid, Overflow { resource, minute }: Overflow) -> Error {
        let name = quote(&level.resources[resource].name);
        Error::invalid(format!("the stock of {name} can overflow by minute {minute}, past the limit of {}", i64::MAX))
            .fix("use smaller amounts, a `cap` or a shorter horizon")
            .at(self.written.place(None, &[&["horizon"]]))
    }
}

fn status(value: i64, bound: i64) -> Status {
    if value == bound { Status::Optimal } else { Status::Bounded }
}

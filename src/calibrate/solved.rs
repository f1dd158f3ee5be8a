//! What a batch gives for each level, mode and variant.

use std::path::PathBuf;

use super::calibration::Calibration;
use super::check::Checked;
use super::tune::Decision;
use crate::load::level::LevelDefinition;
use crate::load::level::edit::Edit;
use crate::result::row::Row;
use crate::support::error::Warning;

/// Which level of a batch a result is of, whatever it is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LevelId {
    pub file: usize,
    /// Among the file's levels.
    pub table: usize,
    /// Among the maps that the table names.
    pub map: usize,
}

/// All that came of one level in one mode and variant.
#[derive(Debug, Default)]
pub struct Solved {
    pub id: LevelId,
    /// One, or one for each horizon. There are none for an unreadable file that nobody asked for.
    pub rows: Vec<Row>,
    /// Missing where the level did not load.
    pub calibration: Option<Calibration>,
    /// Only for pointing into the level's file, and for writing to it.
    pub written: Option<LevelDefinition>,
    /// The keys that sweeps set, each with its value.
    pub settings: Vec<(String, String)>,
    /// Whether it was solved only to stand beside its sweep, and is no row of the report.
    pub is_unswept: bool,
    /// Whether its horizons are not the level's own, and the level is solved at those too.
    pub has_swept_horizons: bool,
    /// The map files that were read or looked for.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Warning>,
    /// For a check: one for each row.
    pub checked: Vec<Checked>,
    /// For tuning, where the level was solved.
    pub decision: Option<Decision>,
}

impl Solved {
    /// The change to the level's file that tuning calls for.
    pub fn edit(&self) -> Option<Edit> {
        Some(Edit {
            grant: self.decision.as_ref()?.grant()?,
            level: self.written.clone()?,
            row: self.rows.last()?.clone(),
        })
    }
}

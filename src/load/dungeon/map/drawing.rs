//! A map as it was drawn: its cells, and whatever starts and goals are marked on it.

use std::collections::HashMap;
use std::path::PathBuf;

use super::legend::Meaning;
use crate::dungeon::{Cell, Feature, Map};
use crate::error::{Error, Result};
use crate::limits;

/// A map with its marks. The level's own keys decide later which start and goal count.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub map: Map,
    pub starts: Vec<Mark>,
    pub goals: Vec<Mark>,
    /// The feature that the copies of each name share.
    copies: HashMap<String, Vec<usize>>,
}

/// A start or a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub cell: usize,
    /// The symbol or object that marks it, for errors.
    pub name: String,
}

/// What a map file holds.
#[derive(Debug, Default)]
pub struct MapFile {
    /// One map without a name; or, from an LDtk project, each level under its identifier. One broken level does not
    /// spoil the others.
    pub drawings: Vec<(Option<String>, Result<Drawing>)>,
    /// Each kind of object that was passed over, once, such as ``object `Torch` ``.
    pub ignored: Vec<String>,
}

/// Every file that reading a map needed or looked for, so that a change to any of them is noticed.
pub type Inputs = Vec<PathBuf>;

impl Drawing {
    /// A map of nothing but `fill`, unless it is empty or past the limit.
    pub fn filled(rows: usize, columns: usize, fill: Cell) -> Result<Self> {
        Ok(Self::from_cells(columns, vec![fill.pack(); cell_count(rows, columns)?]))
    }

    /// A map of cells that are packed already.
    pub fn from_cells(columns: usize, cells: Vec<i32>) -> Self {
        let map = Map::plain(columns, cells);
        Self { map, starts: Vec::new(), goals: Vec::new(), copies: HashMap::new() }
    }

    /// Draws over a cell with a copy of what `name` means. A start or a goal stands on plain floor.
    pub fn draw(&mut self, cell: usize, name: &str, meaning: &Meaning) {
        let mark = || Mark { cell, name: name.to_owned() };
        let drawn = match meaning {
            Meaning::Scenery => return,
            Meaning::Wall => Cell::Wall,
            Meaning::Floor => Cell::Amount(0),
            Meaning::Amount(amount) => Cell::Amount(*amount),
            Meaning::Start => {
                self.starts.push(mark());
                Cell::Amount(0)
            }
            Meaning::Goal => {
                self.goals.push(mark());
                Cell::Amount(0)
            }
            Meaning::Action { name, action } => {
                let features = &mut self.map.features;
                let alike = self.copies.get(name).into_iter().flatten().find(|&&at| features[at].action == *action);
                Cell::Feature(alike.copied().unwrap_or_else(|| {
                    self.copies.entry(name.clone()).or_default().push(features.len());
                    features.push(Feature { name: name.clone(), action: action.clone(), is_one_object: false });
                    features.len() - 1
                }))
            }
        };
        self.map.cells[cell] = drawn.pack();
    }
}

/// The number of cells in a map of this size, unless it is empty or past the limit.
pub fn cell_count(rows: usize, columns: usize) -> Result<usize> {
    match rows.checked_mul(columns) {
        Some(0) => Err(Error::invalid("the map has no cells").fix("draw at least one")),
        Some(cells) if cells <= limits::CELLS => Ok(cells),
        _ => Err(Error::invalid(format!("a map of {rows} × {columns} is past the limit of {} cells", limits::CELLS))
            .fix("split it into smaller maps")),
    }
}

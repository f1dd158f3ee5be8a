//! A map as it was drawn: its cells, and whatever starts, goals, stairs and portals are marked on it.

use std::collections::HashMap;

use super::meaning::{Meaning, Sign};
use crate::dungeon::{Action, Cell, Feature, Map};
use crate::error::{Error, Result};
use crate::limits;
use crate::words::quote;

/// Cells of one map that hold more than one thing.
const MOST_STACKS: usize = 1_000_000;

/// A map with its marks. The level's own keys decide later which start and goal count.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub map: Map,
    pub marks: Vec<Mark>,
    /// The feature that the copies of each name share.
    copies: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub sign: Sign,
    pub cell: usize,
    /// The symbol or object that marks it, as errors name it.
    pub name: String,
}

/// One map without a name; or, from an LDtk project, each level under its identifier. One broken level does not spoil
/// the others.
pub type Drawings = Vec<(Option<String>, Result<Drawing>)>;

impl Drawing {
    /// A map of nothing but `fill`, unless it is empty or past the limit.
    pub fn filled(rows: usize, columns: usize, fill: Cell) -> Result<Self> {
        Ok(Self::from_cells(columns, vec![fill.pack(); cell_count(rows, columns)?]))
    }

    /// A map of cells that are packed already.
    pub fn from_cells(columns: usize, cells: Vec<i32>) -> Self {
        Self { map: Map::plain(columns, cells), marks: Vec::new(), copies: HashMap::new() }
    }

    /// Draws over a cell with a copy of what `name` means.
    pub fn draw(&mut self, cell: usize, name: &str, meaning: &Meaning) {
        match meaning {
            Meaning::Scenery => return,
            Meaning::Mark(sign) => self.marks.push(Mark { sign: sign.clone(), cell, name: quote(name) }),
            _ => {}
        }
        let content = self.copy(meaning);
        self.set(cell, content);
    }

    /// Adds things to cells, each to act once in all and after what is there. `name` is for one that is a bare amount.
    pub fn put(&mut self, cells: &[usize], name: &str, meanings: &[Meaning]) -> Result<()> {
        for meaning in meanings {
            let content = if cells.len() > 1 { self.object(name, meaning) } else { self.copy(meaning) };
            cells.iter().try_for_each(|&cell| self.stack(cell, content))?;
        }
        Ok(())
    }

    /// What a cell holds that has a copy of this to itself.
    fn copy(&mut self, meaning: &Meaning) -> Cell {
        match meaning {
            Meaning::Wall => Cell::Wall,
            Meaning::Floor | Meaning::Mark(_) | Meaning::Scenery => Cell::Amount(0),
            Meaning::Amount(amount) => Cell::Amount(*amount),
            Meaning::Thing(feature) => {
                let features = &mut self.map.features;
                let alike = self.copies.get(&feature.name).into_iter().flatten().find(|&&at| features[at] == *feature);
                Cell::Feature(alike.copied().unwrap_or_else(|| {
                    self.copies.entry(feature.name.clone()).or_default().push(features.len());
                    features.push(feature.clone());
                    features.len() - 1
                }))
            }
        }
    }

    /// What the cells hold of a new object that acts once in all.
    fn object(&mut self, name: &str, meaning: &Meaning) -> Cell {
        let feature = match *meaning {
            Meaning::Thing(ref feature) => feature.clone(),
            Meaning::Amount(amount) if amount != 0 => Feature::new(name, Action::fixed(amount.into())),
            _ => return self.copy(meaning),
        };
        self.map.features.push(Feature { is_one_object: true, ..feature });
        Cell::Feature(self.map.features.len() - 1)
    }

    /// Replaces all that a cell holds.
    #[inline]
    pub fn set(&mut self, cell: usize, content: Cell) {
        self.map.cells[cell] = content.pack();
        self.map.stacked.remove(&cell);
    }

    /// Makes cells plain floor.
    pub fn clear(&mut self, cells: &[usize]) {
        for &cell in cells {
            self.set(cell, Cell::Amount(0));
        }
    }

    /// Adds something that acts after what a cell holds. It replaces a wall.
    fn stack(&mut self, cell: usize, content: Cell) -> Result<()> {
        if !self.acts(cell) {
            self.set(cell, content);
        } else if content != Cell::Amount(0) {
            let above = self.map.stacked.entry(cell).or_default();
            above.push(content);
            let cause = if above.len() >= Map::DEEPEST_STACK {
                format!("cell {:?} is past the limit of {} things", self.map.position(cell), Map::DEEPEST_STACK)
            } else if self.map.stacked.len() > MOST_STACKS {
                format!("the map is past the limit of {MOST_STACKS} cells with more than one thing")
            } else {
                return Ok(());
            };
            return Err(Error::invalid(cause).fix("put fewer things on top of one another"));
        }
        Ok(())
    }

    /// Whether a cell is neither a wall nor plain floor.
    pub fn acts(&self, cell: usize) -> bool {
        !matches!(self.map.cell(cell), Cell::Wall | Cell::Amount(0))
    }

    pub fn is_wall(&self, cell: usize) -> bool {
        self.map.cell(cell) == Cell::Wall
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

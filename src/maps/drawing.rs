//! A map as it was drawn: its cells, and the starts, goals, stairs and portals that are marked on it.

use std::collections::HashMap;

use super::legend::{MarkKind, Meaning};
use crate::dungeon::{Action, Cell, Feature, Floor, Map};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{count, quote};

/// The most cells of one map that may hold more than one thing.
const MOST_STACKS: usize = 1_000_000;

/// A map with its marks. The level's own keys decide later which start and goal count.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub map: Map,
    pub marks: Vec<Mark>,
    /// For each name, the indices of the features that its copies share.
    copies: HashMap<String, Vec<usize>>,
}

/// A start, a goal, stairs, a portal or one-way floor in one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub cell: usize,
    /// The symbol or object that marks it, as errors name it.
    pub name: String,
}

/// The maps in one file. Each level of an LDtk project has a name, and can fail without spoiling the others. Any other
/// file gives one map without a name.
pub type Drawings = Vec<(Option<String>, Result<Drawing>)>;

impl Mark {
    /// Its name and its cell, for messages.
    pub fn title(&self, map: &Map) -> String {
        format!("{} at {:?}", self.name, map.address(self.cell))
    }
}

impl Drawing {
    /// A map of nothing but `fill`. Fails if it would be empty or past the limit.
    pub fn filled(rows: usize, columns: usize, fill: Cell) -> Result<Self> {
        Ok(Self::from_cells(columns, vec![fill.pack(); cell_count(rows, columns)?]))
    }

    /// A map of cells that are packed already.
    pub fn from_cells(columns: usize, cells: Vec<i32>) -> Self {
        Self { map: Map::plain(columns, cells), marks: Vec::new(), copies: HashMap::new() }
    }

    /// One map that holds these floors in its rows, with a row of walls between each two.
    pub fn tower(parts: &[(&Map, &[Mark])]) -> Result<Self> {
        let mut floors = Vec::new();
        let mut top = 0;
        for (map, _) in parts {
            floors.push(Floor { top, rows: map.rows(), columns: map.columns });
            top += map.rows() + 1;
        }
        let rows = floors.last().map_or(0, |floor| floor.top + floor.rows);
        let columns = floors.iter().map(|floor| floor.columns).max().unwrap_or(0);
        let mut tower = Self::filled(rows, columns, Cell::Wall)?;
        for ((map, marks), floor) in parts.iter().zip(&floors) {
            tower.paste(map, marks, [floor.top, 0]);
        }
        if floors.len() > 1 {
            tower.map.floors = floors;
        }
        Ok(tower)
    }

    /// Draws another map over this one, with its first cell at `[top, left]`. It must fit.
    pub fn paste(&mut self, map: &Map, marks: &[Mark], [top, left]: [usize; 2]) {
        let columns = self.map.columns;
        let moved = |cell: usize| (top + cell / map.columns) * columns + left + cell % map.columns;
        let first_feature = self.map.features.len();
        let renumbered = |content| match content {
            Cell::Feature(feature) => Cell::Feature(first_feature + feature),
            other => other,
        };
        self.map.features.extend_from_slice(&map.features);
        for cell in 0..map.cells.len() {
            self.set(moved(cell), renumbered(map.cell(cell)));
        }
        for (&cell, above) in &map.stacked {
            self.map.stacked.insert(moved(cell), above.iter().copied().map(renumbered).collect());
        }
        for mark in marks {
            self.marks.push(Mark { cell: moved(mark.cell), ..mark.clone() });
        }
    }

    /// Draws over a cell with a copy of what `name` means.
    pub fn draw(&mut self, cell: usize, name: &str, meaning: &Meaning) {
        match meaning {
            Meaning::Scenery => return,
            Meaning::Mark(kind) => self.marks.push(Mark { kind: kind.clone(), cell, name: quote(name) }),
            _ => {}
        }
        let content = self.copy_of(meaning);
        self.set(cell, content);
    }

    /// Adds things that cover all of `cells`. Each acts once in all, after what is there already. A bare amount that
    /// covers several cells is called `name`.
    pub fn put(&mut self, cells: &[usize], name: &str, meanings: &[Meaning]) -> Result<()> {
        for meaning in meanings {
            let content = if cells.len() > 1 { self.new_object(name, meaning) } else { self.copy_of(meaning) };
            for &cell in cells {
                self.stack(cell, content)?;
            }
        }
        Ok(())
    }

    /// The content for one cell that acts on its own, whatever other cells have the same.
    fn copy_of(&mut self, meaning: &Meaning) -> Cell {
        match meaning {
            Meaning::Wall => Cell::Wall,
            Meaning::Floor | Meaning::Mark(_) | Meaning::Scenery => Cell::Amount(0),
            Meaning::Amount(amount) => Cell::Amount(*amount),
            Meaning::Thing(feature) => Cell::Feature(self.shared_feature(feature)),
        }
    }

    /// The index that all copies of a feature share. The first copy adds the feature to the map.
    fn shared_feature(&mut self, feature: &Feature) -> usize {
        let features = &mut self.map.features;
        if let Some(known) = self.copies.get(&feature.name)
            && let Some(&index) = known.iter().find(|&&index| features[index] == *feature)
        {
            return index;
        }
        self.copies.entry(feature.name.clone()).or_default().push(features.len());
        features.push(feature.clone());
        features.len() - 1
    }

    /// The content for the cells of a new object that acts once in all.
    fn new_object(&mut self, name: &str, meaning: &Meaning) -> Cell {
        let feature = match *meaning {
            Meaning::Thing(ref feature) => feature.clone(),
            Meaning::Amount(amount) if amount != 0 => Feature::new(name, Action::fixed(amount.into())),
            _ => return self.copy_of(meaning),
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
            return Ok(());
        }
        if content == Cell::Amount(0) {
            return Ok(());
        }
        let above = self.map.stacked.entry(cell).or_default();
        above.push(content);
        let cause = if above.len() >= Map::DEEPEST_STACK {
            format!("cell {:?} is past the limit of {} things", self.map.position(cell), Map::DEEPEST_STACK)
        } else if self.map.stacked.len() > MOST_STACKS {
            format!("the map is past the limit of {MOST_STACKS} cells with more than one thing")
        } else {
            return Ok(());
        };
        Err(Error::invalid(cause).fix("put fewer things on top of one another"))
    }

    /// Whether a cell is neither a wall nor plain floor.
    pub fn acts(&self, cell: usize) -> bool {
        !matches!(self.map.cell(cell), Cell::Wall | Cell::Amount(0))
    }

    pub fn is_wall(&self, cell: usize) -> bool {
        self.map.cell(cell) == Cell::Wall
    }
}

/// The number of cells in a map of this size. Fails if that is 0 or past the limit.
pub fn cell_count(rows: usize, columns: usize) -> Result<usize> {
    match rows.checked_mul(columns) {
        Some(0) => Err(Error::invalid("the map has no cells").fix("draw at least one")),
        Some(cells) if cells <= limits::CELLS => Ok(cells),
        _ => Err(Error::invalid(format!("a map of {rows} × {columns} is past the limit of {} cells", limits::CELLS))
            .fix("split it into smaller maps")),
    }
}

/// The error for a row whose length differs from that of the others.
pub fn ragged(row: usize, length: usize, wanted: usize) -> Error {
    Error::invalid(format!("the map is ragged: row {row} has {}, not {wanted}", count(length, "cell", "cells")))
        .fix("make every row the same length (rows count from 0)")
}

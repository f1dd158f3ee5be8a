//! Finds a dungeon's start and goal. Each comes from its key, or else from its mark, or else is a corner.

use super::passages::JoinedMap;
use super::spec::Coordinate;
use crate::dungeon::Cell;
use crate::load::toml::Site;
use crate::maps::{Mark, MarkKind};
use crate::support::error::{Error, Result};
use crate::support::words::list;

pub struct Ends<'a> {
    /// The level's table.
    pub site: Site<'a>,
    pub joined: &'a JoinedMap,
    /// Whether a map without marks goes from corner to corner.
    pub has_defaults: bool,
    /// Points an error at the map.
    pub blame: &'a dyn Fn(Error) -> Error,
}

impl Ends<'_> {
    pub fn start(&self, given: Option<&[Coordinate]>) -> Result<usize> {
        match given {
            Some(given) => self.given("start", given),
            None => self.marked("start", &MarkKind::Start, 0).map_err(self.blame),
        }
    }

    pub fn goal(&self, given: Option<&[Coordinate]>) -> Result<usize> {
        match given {
            Some(given) => self.given("goal", given),
            None => self.marked("goal", &MarkKind::Goal, self.last_corner()).map_err(self.blame),
        }
    }

    /// The bottom right cell of the highest floor, which may be narrower than the map.
    fn last_corner(&self) -> usize {
        let map = &self.joined.map;
        let (_, floor) = map.floor_of(map.cells.len() - 1);
        map.cells.len() - map.columns + floor.columns - 1
    }

    /// How a cell of this map is written.
    fn notation(&self) -> &'static str {
        if self.joined.map.floors.is_empty() { "[row, column]" } else { "[floor, row, column]" }
    }

    /// The one cell that is marked as `kind`, or else the `corner`.
    fn marked(&self, key: &str, kind: &MarkKind, corner: usize) -> Result<usize> {
        let map = &self.joined.map;
        let notation = self.notation();
        let marks: Vec<&Mark> = self.joined.marks.iter().filter(|mark| mark.kind == *kind).collect();
        if marks.is_empty() && !self.has_defaults {
            let remedy = format!("mark one (a legend entry can be \"{key}\"), or add {key} = {notation}");
            return Err(Error::invalid(format!("the map has no {key}")).fix(remedy));
        }
        let cell = marks.first().map_or(corner, |mark| mark.cell);
        if marks.iter().any(|mark| mark.cell != cell) {
            let cause = format!("the map has more than one {key}: {}", list(marks.iter().map(|mark| mark.title(map))));
            return Err(Error::invalid(cause).fix(format!("keep one, or choose with {key} = {notation}")));
        }
        if map.cell(cell) == Cell::Wall {
            let name = match marks.first() {
                Some(mark) => mark.title(map),
                None => format!("the corner {:?}", map.address(cell)),
            };
            let remedy = format!("move it onto the floor, or choose a cell with {key} = {notation}");
            return Err(Error::invalid(format!("the {key}, {name}, is in a wall")).fix(remedy));
        }
        Ok(cell)
    }

    /// The cell that the level gives under `key`.
    fn given(&self, key: &str, given: &[Coordinate]) -> Result<usize> {
        let map = &self.joined.map;
        let notation = self.notation();
        let floors = map.storeys();
        let given: Vec<usize> = given.iter().map(|number| number.0 as usize).collect();
        let error = |why: &str| self.site.get(key).error(format!("the {key}, {given:?}, is {why}"));
        let (number, row, column) = match given[..] {
            [row, column] if floors.len() == 1 => (0, row, column),
            [number, row, column] => (number, row, column),
            _ => return Err(error("not a cell").fix(format!("write {notation}, from 0"))),
        };
        let floor = floors[number.min(floors.len() - 1)];
        let cell_at = |row: usize, column: usize| (floor.top + row) * map.columns + column;
        if number >= floors.len() || row >= floor.rows || column >= floor.columns {
            let first = map.address(cell_at(0, 0));
            let last = map.address(cell_at(floor.rows - 1, floor.columns - 1));
            return Err(error("outside the map").fix(format!("cells are {notation}, from {first:?} to {last:?}")));
        }
        let cell = cell_at(row, column);
        if map.cell(cell) == Cell::Wall {
            return Err(error("in a wall").fix(format!("choose another cell; they are {notation}, from 0")));
        }
        Ok(cell)
    }
}

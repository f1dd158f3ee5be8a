//! Finds a dungeon's start and goals. Each comes from its key, or else from its mark, or else is a corner.

use super::passages::JoinedMap;
use super::spec::Coordinate;
use crate::dungeon::{Cell, Moves};
use crate::load::toml::{Site, Value};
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
            Some(given) => self.given("start", self.site.get("start"), given),
            None => self.marked("start", &MarkKind::Start, 0).map_err(self.blame),
        }
    }

    /// In order. Only a hero who moves in all four ways can have several.
    pub fn goals(&self, moves: Moves) -> Result<Vec<usize>> {
        let mut goals = match self.site.find("goal") {
            Some(site) => self.given_goals(site, moves)?,
            None => self.marked_goals(moves).map_err(self.blame)?,
        };
        goals.sort_unstable();
        goals.dedup();
        Ok(goals)
    }

    fn given_goals(&self, site: Site<'_>, moves: Moves) -> Result<Vec<usize>> {
        let cell = |site: Site<'_>| self.given("goal", site, &site.read::<Vec<Coordinate>>()?);
        let items = site.node.items();
        if !items.first().is_some_and(|first| matches!(first.value, Value::List(_) | Value::Numbers(_))) {
            return Ok(vec![cell(site)?]);
        }
        if items.len() > 1 && moves == Moves::RightDown {
            return Err(site.error("several goals need four-way moves").fix("set moves = \"four-way\", or keep one"));
        }
        (0..items.len()).map(|index| cell(site.item(index))).collect()
    }

    fn marked_goals(&self, moves: Moves) -> Result<Vec<usize>> {
        let marks: Vec<&Mark> = self.joined.marks.iter().filter(|mark| mark.kind == MarkKind::Goal).collect();
        if marks.len() < 2 || moves == Moves::RightDown {
            return Ok(vec![self.marked("goal", &MarkKind::Goal, self.last_corner())?]);
        }
        marks.into_iter().map(|mark| self.off_the_walls("goal", mark.cell, Some(mark))).collect()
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
            let otherwise = if *kind == MarkKind::Goal { "; several goals need moves = \"four-way\"" } else { "" };
            return Err(Error::invalid(cause).fix(format!("keep one, or choose with {key} = {notation}{otherwise}")));
        }
        self.off_the_walls(key, cell, marks.first().copied())
    }

    /// The cell of a `mark` or of a corner, unless it is a wall.
    fn off_the_walls(&self, key: &str, cell: usize, mark: Option<&Mark>) -> Result<usize> {
        let map = &self.joined.map;
        let notation = self.notation();
        if map.cell(cell) == Cell::Wall {
            let name = match mark {
                Some(mark) => mark.title(map),
                None => format!("the corner {:?}", map.address(cell)),
            };
            let remedy = format!("move it onto the floor, or choose a cell with {key} = {notation}");
            return Err(Error::invalid(format!("the {key}, {name}, is in a wall")).fix(remedy));
        }
        Ok(cell)
    }

    /// The cell that the level gives at `site`, under `key`.
    fn given(&self, key: &str, site: Site<'_>, given: &[Coordinate]) -> Result<usize> {
        let map = &self.joined.map;
        let notation = self.notation();
        let floors = map.storeys();
        let given: Vec<usize> = given.iter().map(|number| number.0 as usize).collect();
        let error = |why: &str| site.error(format!("the {key}, {given:?}, is {why}"));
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

//! A dungeon's start and goal: each from its key, or else its mark, or else its corner.

use super::map::{Mark, Sign};
use super::plan::Plan;
use super::spec::Coordinate;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::load::toml::Site;
use crate::words::list;

pub struct Ends<'a> {
    /// The level's.
    pub site: Site<'a>,
    pub plan: &'a Plan,
    /// Whether the corners will do.
    pub has_defaults: bool,
    /// Points an error at the map.
    pub blame: &'a dyn Fn(Error) -> Error,
}

impl Ends<'_> {
    pub fn start(&self, given: Option<&[Coordinate]>) -> Result<usize> {
        given.map_or_else(|| self.marked("start", &Sign::Start, 0), |given| self.chosen("start", given))
    }

    pub fn goal(&self, given: Option<&[Coordinate]>) -> Result<usize> {
        let map = &self.plan.map;
        let corner = map.cells.len() - map.columns + map.floor_of(map.cells.len() - 1).1.columns - 1;
        given.map_or_else(|| self.marked("goal", &Sign::Goal, corner), |given| self.chosen("goal", given))
    }

    fn shape(&self) -> &'static str {
        if self.plan.map.floors.is_empty() { "[row, column]" } else { "[floor, row, column]" }
    }

    fn marked(&self, key: &str, sign: &Sign, corner: usize) -> Result<usize> {
        let (map, shape) = (&self.plan.map, self.shape());
        let refuse = |cause: String, remedy: String| Err((self.blame)(Error::invalid(cause).fix(remedy)));
        let marks: Vec<&Mark> = self.plan.marks.iter().filter(|mark| mark.sign == *sign).collect();
        let cell = match &marks[..] {
            [] if self.has_defaults => corner,
            [] => {
                let remedy = format!("mark one (a legend entry can be \"{key}\"), or add {key} = {shape}");
                return refuse(format!("the map has no {key}"), remedy);
            }
            [first, rest @ ..] if rest.iter().all(|mark| mark.cell == first.cell) => first.cell,
            _ => {
                let cause =
                    format!("the map has more than one {key}: {}", list(marks.iter().map(|mark| mark.title(map))));
                return refuse(cause, format!("keep one, or choose with {key} = {shape}"));
            }
        };
        if map.cell(cell) != Cell::Wall {
            return Ok(cell);
        }
        let name = marks.first().map_or_else(|| format!("the corner {:?}", map.address(cell)), |mark| mark.title(map));
        refuse(
            format!("the {key}, {name}, is in a wall"),
            format!("move it onto the floor, or choose a cell with {key} = {shape}"),
        )
    }

    fn chosen(&self, key: &str, given: &[Coordinate]) -> Result<usize> {
        let (map, shape) = (&self.plan.map, self.shape());
        let (given, floors): (Vec<usize>, _) = (given.iter().map(|number| number.0 as usize).collect(), map.storeys());
        let error = |why: &str| self.site.get(key).error(format!("the {key}, {given:?}, is {why}"));
        let (number, row, column) = match given[..] {
            [row, column] if floors.len() == 1 => (0, row, column),
            [number, row, column] => (number, row, column),
            _ => return Err(error("not a cell").fix(format!("write {shape}, from 0"))),
        };
        let floor = floors[number.min(floors.len() - 1)];
        if number >= floors.len() || row >= floor.rows || column >= floor.columns {
            let [first, last] =
                [floor.top * map.columns, (floor.top + floor.rows - 1) * map.columns + floor.columns - 1];
            let remedy = format!("cells are {shape}, from {:?} to {:?}", map.address(first), map.address(last));
            return Err(error("outside the map").fix(remedy));
        }
        let cell = (floor.top + row) * map.columns + column;
        if map.cell(cell) == Cell::Wall {
            return Err(error("in a wall").fix(format!("choose another cell; they are {shape}, from 0")));
        }
        Ok(cell)
    }
}

//! Draws the levels of a world as one map. Each depth is a floor, and what no level covers is wall.

use std::collections::BTreeMap;

use super::raster::Rasterizer;
use super::scene::PlacedLevel;
use crate::dungeon::Cell;
use crate::maps::drawing::{Drawing, cell_count};
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::quote;

/// A level, and the cells of the world that it takes. Pairs are `[column, row]`.
struct LevelArea {
    level: PlacedLevel,
    start: [i64; 2],
    /// The column and the row after its last.
    end: [i64; 2],
}

pub fn draw(levels: Vec<PlacedLevel>, rasterizer: &mut Rasterizer<'_>) -> Result<Drawing> {
    let Some(finest_cell) = levels.iter().map(|level| level.scene.cell[0]).reduce(f64::min) else {
        return Err(Error::invalid("the world has no levels").fix("add one in LDtk"));
    };
    let mut by_depth: BTreeMap<i32, Vec<LevelArea>> = BTreeMap::new();
    for level in levels {
        by_depth.entry(level.depth).or_default().push(LevelArea::new(level, finest_cell));
    }
    let mut floors = Vec::new();
    let mut cells = 0;
    for areas in by_depth.values() {
        floors.push(draw_floor(areas, &mut cells, rasterizer)?);
    }
    rasterizer.warnings.enter_level(None);
    let parts: Vec<_> = floors.iter().map(|floor| (&floor.map, &floor.marks[..])).collect();
    let world = Drawing::tower(&parts)?;
    rasterizer.warn_if_no_walls(&world);
    Ok(world)
}

impl LevelArea {
    /// Puts a level on the world's grid, whose cells are `cell` pixels wide.
    fn new(mut level: PlacedLevel, cell: f64) -> Self {
        let size = level.pixels.map(|pixels| (pixels as f64 / cell).ceil() as usize);
        level.scene.cell = [cell; 2];
        level.scene.size = Some(size);
        let start = [0, 1].map(|axis| ((level.corner[axis] as f64 + level.scene.origin[axis]) / cell).round() as i64);
        let end = [0, 1].map(|axis| start[axis] + size[axis] as i64);
        Self { level, start, end }
    }
}

/// Draws the levels at one depth. `cells` counts the cells of all floors so far.
fn draw_floor(areas: &[LevelArea], cells: &mut usize, rasterizer: &mut Rasterizer<'_>) -> Result<Drawing> {
    let [left, top] = [0, 1].map(|axis| areas.iter().map(|area| area.start[axis]).min().unwrap_or(0));
    let [right, bottom] = [0, 1].map(|axis| areas.iter().map(|area| area.end[axis]).max().unwrap_or(0));
    let mut floor = Drawing::filled((bottom - top) as usize, (right - left) as usize, Cell::Wall)?;
    *cells += floor.map.cells.len();
    cell_count(*cells, 1)?;
    for (index, LevelArea { level, start: [column, row], .. }) in areas.iter().enumerate() {
        let name = quote(&level.name);
        rasterizer.warnings.enter_level(Some(&level.name));
        let part = rasterizer.draw(&level.scene).map_err(|error| error.about(format!("level {name}")))?;
        floor.paste(&part.map, &part.marks, [(row - top) as usize, (column - left) as usize]);
        if let Some(under) = areas[..index].iter().find(|earlier| earlier.level.overlaps(level)) {
            let cause = format!("level {name} lies over level {}, and hides that part", quote(&under.level.name));
            let remedy = "move one of them, or give it another depth";
            rasterizer.warnings.warn(Lint::AmbiguousMap, cause, None, None, remedy);
        }
    }
    Ok(floor)
}

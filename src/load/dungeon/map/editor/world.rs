//! The levels of a world as one map. Each depth is a floor, and what no level covers is wall.

use std::collections::BTreeSet;

use super::layering::Layering;
use super::scene::Placed;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::load::dungeon::map::drawing::{Drawing, cell_count};
use crate::words::quote;

pub fn draw(mut levels: Vec<Placed>, layering: &mut Layering<'_>) -> Result<Drawing> {
    let finest = levels.iter().map(|level| level.scene.cell[0]).reduce(f64::min);
    let cell = finest.ok_or_else(|| Error::invalid("the world has no levels").fix("add one in LDtk"))?;
    // Each level's first column and row, and those after its last.
    let mut boxes = Vec::new();
    for Placed { scene, corner, pixels, .. } in &mut levels {
        let size = pixels.map(|pixels| (pixels as f64 / cell).ceil() as usize);
        (scene.cell, scene.size) = ([cell; 2], Some(size));
        let first = [0, 1].map(|axis| ((corner[axis] as f64 + scene.origin[axis]) / cell).round() as i64);
        boxes.push([first, [0, 1].map(|axis| first[axis] + size[axis] as i64)]);
    }
    let (mut floors, mut cells) = (Vec::new(), 0);
    for depth in levels.iter().map(|level| level.depth).collect::<BTreeSet<_>>() {
        let here: Vec<_> = levels.iter().zip(&boxes).filter(|(level, _)| level.depth == depth).collect();
        let ends = |side: usize, axis: usize| here.iter().map(move |(_, bounds)| bounds[side][axis]);
        let [left, top] = [0, 1].map(|axis| ends(0, axis).min().unwrap_or(0));
        let [right, bottom] = [0, 1].map(|axis| ends(1, axis).max().unwrap_or(0));
        let mut floor = Drawing::filled((bottom - top) as usize, (right - left) as usize, Cell::Wall)?;
        cells += floor.map.cells.len();
        cell_count(cells, 1)?;
        for (at, (level, [[column, row], _])) in here.iter().enumerate() {
            layering.remarks.level = format!(" in level {}", quote(&level.name));
            let part =
                layering.draw(&level.scene).map_err(|error| error.about(format!("level {}", quote(&level.name))))?;
            floor.paste(&part.map, &part.marks, [(row - top) as usize, (column - left) as usize]);
            if let Some((under, _)) = here[..at].iter().find(|(other, _)| other.overlaps(level)) {
                let cause =
                    format!("level {} lies over level {}, and hides that part", quote(&level.name), quote(&under.name));
                layering.remarks.warn(
                    Lint::AmbiguousMap,
                    cause,
                    None,
                    None,
                    "move one of them, or give it another depth",
                );
            }
        }
        floors.push(floor);
    }
    layering.remarks.level.clear();
    let world = Drawing::tower(floors.iter().map(|floor| (&floor.map, &floor.marks[..])))?;
    layering.expect_walls(&world);
    Ok(world)
}

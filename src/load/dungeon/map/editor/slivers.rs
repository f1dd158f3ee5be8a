//! Which of the cells that a thin wall passes through it only grazes.
//!
//! A wall that is drawn freehand pokes a little into the cells around it, and must not close a doorway for that. A cell
//! is left open if all of the wall in it lies close to a neighbour that has more of the wall and is closed. Every point
//! of the wall is then in or close to a closed cell. Those cells touch at least by their corners, so no gap opens for a
//! hero who cannot step diagonally.

use std::collections::BTreeMap;

use super::lattice::SLACK;
use super::shape::extent;

/// How far into a cell a wall can reach and still only graze it, as a part of the cell.
const MARGIN: f64 = 0.25;

/// A column and a row, which may be just off the map.
type Place = [i64; 2];

/// The box around what a wall has in each cell, from `[0, 0]` at the cell's top left to `[1, 1]`.
#[derive(Default)]
pub struct Footprint(BTreeMap<Place, [[f64; 2]; 2]>);

impl Footprint {
    /// Adds a straight piece of the outline that lies in one cell. Its ends are counted in cells from the map's corner.
    pub fn add(&mut self, place: Place, ends: [[f64; 2]; 2]) {
        let ends = ends.map(|end| [0, 1].map(|axis| (end[axis] - place[axis] as f64).clamp(0.0, 1.0)));
        let bounds = self.0.entry(place).or_insert(ends);
        *bounds = extent(bounds.iter().copied().chain(ends));
    }

    /// The cells that the outline closes. `is_inside` tells of a cell whose centre lies in the wall.
    pub fn closed(self, is_inside: impl Fn(Place) -> bool) -> impl Iterator<Item = Place> {
        let mut touched: Vec<_> = self.0.into_iter().filter(|&(place, _)| !is_inside(place)).collect();
        touched.sort_by(|a, b| depth(b.1).total_cmp(&depth(a.1)));
        let mut depths: BTreeMap<Place, f64> = BTreeMap::new();
        for (place, bounds) in touched {
            let has_more = |other| is_inside(other) || depths.get(&other).is_some_and(|&it| it > depth(bounds) + SLACK);
            if !close_neighbours(place, bounds).into_iter().any(has_more) {
                depths.insert(place, depth(bounds));
            }
        }
        depths.into_keys()
    }
}

/// How far a box reaches into its cell from the nearer side, summed over both axes.
fn depth([low, high]: [[f64; 2]; 2]) -> f64 {
    (0..2).map(|axis| high[axis].min(1.0 - low[axis])).sum()
}

/// The cells beside and diagonal to a cell that all of a box in it lies close to. The cell stands in for any it lacks.
fn close_neighbours([column, row]: Place, [low, high]: [[f64; 2]; 2]) -> [Place; 3] {
    let [across, down] = [0, 1].map(|axis| if high[axis] < MARGIN { -1 } else { i64::from(low[axis] > 1.0 - MARGIN) });
    [[column + across, row], [column, row + down], [column + across, row + down]]
}

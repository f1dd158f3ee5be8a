//! Decides which cells a thin wall closes, and which it only grazes.
//!
//! A wall that is drawn freehand pokes a little into the cells around it, and must not close a doorway for that. A cell
//! is left open if all of the wall in it lies close to a neighbour that has more of the wall and is closed. Every point
//! of the wall is then in or close to a closed cell. Those cells touch at least by their corners, so no gap opens for a
//! hero who cannot step diagonally.

use std::collections::BTreeMap;

use super::shape::{Bounds, Edge, bounding_box};

/// The part of a cell that is put down to rounding.
pub const SLACK: f64 = 1e-6;
/// How far into a cell a wall can reach and still only graze it, as a part of the cell.
const MARGIN: f64 = 0.25;

/// The column and the row of a cell, which may be just off the map.
type Square = [i64; 2];

/// For each cell, the box around the wall's outline in it, from `[0, 0]` at the cell's top left to `[1, 1]`.
#[derive(Default)]
pub struct WallTrace(BTreeMap<Square, Bounds>);

impl WallTrace {
    /// Adds a straight piece of the outline that lies in one cell. Its ends are measured in cells from the map's
    /// corner.
    pub fn add(&mut self, square: Square, piece: Edge) {
        let ends = piece.map(|end| [0, 1].map(|axis| (end[axis] - square[axis] as f64).clamp(0.0, 1.0)));
        let bounds = self.0.entry(square).or_insert(ends);
        *bounds = bounding_box(bounds.iter().copied().chain(ends));
    }

    /// The cells that the outline closes. `is_inside` tells whether a cell is closed already, by having its centre in
    /// the wall.
    pub fn closed(self, is_inside: impl Fn(Square) -> bool) -> impl Iterator<Item = Square> {
        let mut touched: Vec<_> = self.0.into_iter().filter(|&(square, _)| !is_inside(square)).collect();
        // The deepest come first, so that a cell is decided after every neighbour that has more of the wall.
        touched.sort_by(|(_, a), (_, b)| depth(*b).total_cmp(&depth(*a)));
        let mut closed: BTreeMap<Square, f64> = BTreeMap::new();
        for (square, bounds) in touched {
            let own_depth = depth(bounds);
            let has_more = |other| is_inside(other) || closed.get(&other).is_some_and(|&it| it > own_depth + SLACK);
            if !close_neighbours(square, bounds).into_iter().any(has_more) {
                closed.insert(square, own_depth);
            }
        }
        closed.into_keys()
    }
}

/// How far a box reaches into its cell from the nearer side, summed over both axes.
fn depth([low, high]: Bounds) -> f64 {
    (0..2).map(|axis| high[axis].min(1.0 - low[axis])).sum()
}

/// The neighbours of a cell, diagonal ones too, that all of a box in it lies close to. If there are fewer than three,
/// the list repeats them or holds the cell itself, which is harmless since that is not closed yet.
fn close_neighbours([column, row]: Square, [low, high]: Bounds) -> [Square; 3] {
    let across = close_side(low[0], high[0]);
    let down = close_side(low[1], high[1]);
    [[column + across, row], [column, row + down], [column + across, row + down]]
}

/// -1 if a span lies within the margin at the start of its cell, 1 if within that at the end, and otherwise 0.
fn close_side(low: f64, high: f64) -> i64 {
    if high < MARGIN { -1 } else { i64::from(low > 1.0 - MARGIN) }
}

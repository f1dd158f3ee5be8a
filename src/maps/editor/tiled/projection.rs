//! How a map's plane lies on the screen. An isometric map is a square grid seen from a corner, and an oblique map is
//! a square grid that is sheared.

use super::damaged;
use super::element::Element;
use crate::maps::editor::shape::Point;
use crate::support::error::{Error, Result};
use crate::support::words::quote;

#[derive(Clone, Copy)]
pub struct Projection {
    pub is_isometric: bool,
    /// The size of a cell on the screen.
    pub tile: [f64; 2],
    /// How far right the plane moves for each pixel down, and how far down for each pixel to the right.
    shear: [f64; 2],
}

impl Projection {
    pub fn of(map: &Element) -> Result<Self> {
        let is_isometric = match map.get("orientation") {
            "orthogonal" | "oblique" => false,
            "isometric" => true,
            "" => return Err(damaged("the map has no `orientation`")),
            other => {
                return Err(Error::invalid(format!("the map is {}, not a square grid", quote(other))).fix(
                    "the hero moves up, down, left and right, so draw it as an orthogonal, isometric or oblique map",
                ));
            }
        };
        let tile = [map.whole("tilewidth", 1)?, map.whole("tileheight", 1)?].map(f64::from);
        let mut shear = [0.0; 2];
        if map.get("orientation") == "oblique" {
            shear = [map.number("skewx")? / tile[1], map.number("skewy")? / tile[0]];
        }
        if (1.0 - shear[0] * shear[1]).abs() < 1e-9 {
            return Err(Error::invalid("the map is skewed so far that its cells are flat")
                .fix("change the skew in the map's properties in Tiled"));
        }
        Ok(Self { is_isometric, tile, shear })
    }

    /// The size of a cell in the plane where objects are placed. Both axes of an isometric one count in tile heights.
    pub fn cell(self) -> [f64; 2] {
        if self.is_isometric { [self.tile[1]; 2] } else { self.tile }
    }

    /// Turns a vector on the screen into one on the plane.
    pub fn to_plane(self, [x, y]: Point) -> Point {
        if self.is_isometric {
            let across = x * self.tile[1] / self.tile[0];
            return [y + across, y - across];
        }
        let determinant = 1.0 - self.shear[0] * self.shear[1];
        [(x - self.shear[0] * y) / determinant, (y - self.shear[1] * x) / determinant]
    }

    pub fn to_screen(self, [x, y]: Point) -> Point {
        if self.is_isometric {
            [(x - y) * self.tile[0] / self.tile[1] / 2.0, x.midpoint(y)]
        } else {
            [x + self.shear[0] * y, y + self.shear[1] * x]
        }
    }

    /// Where a clockwise rotation on the screen takes the plane's two axes.
    pub fn rotated_axes(self, degrees: f64) -> [Point; 2] {
        let (mut sin, mut cos) = degrees.to_radians().sin_cos();
        // A quarter turn must be exact, or an edge that runs through the centres of cells falls on either side.
        if degrees % 90.0 == 0.0 {
            sin = sin.round();
            cos = cos.round();
        }
        let rotate = |axis: Point| {
            let [x, y] = self.to_screen(axis);
            self.to_plane([x * cos - y * sin, x * sin + y * cos])
        };
        [rotate([1.0, 0.0]), rotate([0.0, 1.0])]
    }
}

//! What an editor's map holds, before the legend gives it a meaning. Pairs are `[x, y]`, in pixels.

use rustc_hash::FxHashMap;

use super::keys::TakenNames;
use super::label::Label;
use super::shape::{Bounds, Figure, Point, minus, plus};
use crate::support::error::{Error, Result};

#[derive(Default)]
pub struct Scene {
    /// The size of a cell.
    pub cell: [f64; 2],
    /// The top left corner of the first cell. On an infinite map it is that of any cell.
    pub origin: Point,
    /// The number of columns and rows. An infinite map has `None`, and is as large as what is drawn on it.
    pub size: Option<[usize; 2]>,
    /// Whether a cell with no tile is solid, as in Tiled.
    pub is_void_solid: bool,
    /// The layers of tiles, from the lowest up.
    pub layers: Vec<TileLayer>,
    /// The objects, from the lowest up.
    pub objects: Vec<Object>,
    /// The warnings that came up while the file was read.
    pub warnings: Vec<Error>,
}

/// A level in its world.
pub struct PlacedLevel {
    pub name: String,
    pub corner: [i64; 2],
    /// Its width and height.
    pub pixels: [i64; 2],
    pub depth: i32,
    pub scene: Scene,
}

pub struct TileLayer {
    /// How errors call it, such as ``layer `Ground` ``.
    pub description: String,
    pub tile_size: [f64; 2],
    /// How far the layer is moved. The corners of its patches include this.
    pub offset: Point,
    /// The kinds of tile in the layer.
    pub palette: Vec<Label>,
    pub patches: Vec<Patch>,
}

/// A rectangle of tiles: a whole layer, or a chunk of an infinite one.
pub struct Patch {
    /// Its top left corner.
    pub corner: Point,
    pub columns: usize,
    /// The tiles, row by row. 0 is no tile, and any other number is 1 more than an index into the palette.
    pub tiles: Vec<u32>,
}

pub struct Object {
    pub label: Label,
    /// What tells it from the others of its kind in the editor, such as `id 7`.
    pub identity: String,
    /// The name of its layer.
    pub layer: String,
    /// How far its layer is moved. The figure includes this.
    pub offset: Point,
    pub figure: Figure,
}

impl Scene {
    /// The legend's key for a cell with no tile.
    pub const VOID: &str = "empty";

    /// Takes away the offsets of all layers, and those of the tilesets in layers of tiles.
    pub fn remove_offsets(&mut self) {
        self.origin = [0.0; 2];
        for layer in &mut self.layers {
            let offset = std::mem::take(&mut layer.offset);
            for patch in &mut layer.patches {
                patch.corner = minus(patch.corner, offset);
            }
            for tile in layer.palette.iter_mut().filter_map(|label| label.tile.as_mut()) {
                tile.offset = [0.0; 2];
            }
        }
        for object in &mut self.objects {
            object.figure.move_back(std::mem::take(&mut object.offset));
        }
    }

    pub fn taken_names(&self) -> TakenNames<'_> {
        let tiles = self.layers.iter().flat_map(|layer| &layer.palette);
        let objects = self.objects.iter().map(|object| &object.label);
        let names = tiles.chain(objects).flat_map(|label| &label.names);
        names.filter(|name| !name.role.yields_its_name()).map(|name| name.text.as_str()).collect()
    }
}

impl PlacedLevel {
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_before = |a: &Self, b: &Self, axis: usize| a.corner[axis] + a.pixels[axis] <= b.corner[axis];
        (0..2).all(|axis| !is_before(self, other, axis) && !is_before(other, self, axis))
    }
}

impl TileLayer {
    /// The bounds of each tile and its index in the palette. Parallax tiles are left out, since they lie in no cell.
    pub fn ground_tiles(&self) -> impl Iterator<Item = (Bounds, usize)> {
        self.patches.iter().flat_map(move |patch| {
            patch.numbers().filter_map(move |(position, number)| {
                let tile = number.checked_sub(1)? as usize;
                if self.palette[tile].is_parallax {
                    return None;
                }
                let origin = plus(patch.corner, self.tileset_offset(tile));
                let [column, row] = position;
                Some(([self.corner(origin, position), self.corner(origin, [column + 1, row + 1])], tile))
            })
        })
    }

    /// The top left corner of the tile at `[column, row]` in a grid that starts at `origin`.
    fn corner(&self, origin: Point, position: [usize; 2]) -> Point {
        [0, 1].map(|axis| origin[axis] + position[axis] as f64 * self.tile_size[axis])
    }

    fn tileset_offset(&self, tile: usize) -> Point {
        self.palette[tile].tile.as_ref().map_or([0.0; 2], |tile| tile.offset)
    }

    /// How far the offsets of the layer and of its tileset move a tile of the palette.
    pub fn offset_of(&self, tile: usize) -> Point {
        plus(self.offset, self.tileset_offset(tile))
    }

    pub fn bounds_of(&self, patch: &Patch) -> Bounds {
        let rows = patch.tiles.len() / patch.columns.max(1);
        [patch.corner, self.corner(patch.corner, [patch.columns, rows])]
    }

    /// Names one of its kinds of tile in an error.
    pub fn blame(&self, label: &Label, error: Error) -> Error {
        label.locate(error.about(label.title()).about(&self.description))
    }
}

impl Object {
    /// The object, as errors name it.
    pub fn title(&self) -> String {
        format!("{} ({})", self.label.description, self.identity)
    }

    pub fn blame(&self, error: Error) -> Error {
        self.label.locate(error.about(self.title()))
    }
}

impl Patch {
    /// The `[column, row]` and the number of each tile.
    fn numbers(&self) -> impl Iterator<Item = ([usize; 2], u32)> {
        let rows = self.tiles.chunks(self.columns.max(1)).enumerate();
        rows.flat_map(|(row, tiles)| tiles.iter().enumerate().map(move |(column, &number)| ([column, row], number)))
    }

    /// Builds a palette for patches that still hold an editor's own numbers, and renumbers their tiles to refer to it.
    /// Only the bits of `mask` count. `label` is called once for each number, with the first `[row, column]` that has
    /// it.
    pub fn build_palette(
        patches: &mut [Self],
        mask: u32,
        mut label: impl FnMut(u32, [usize; 2]) -> Result<Label>,
    ) -> Result<Vec<Label>> {
        let mut palette = Vec::new();
        let mut new_numbers = FxHashMap::from_iter([(0, 0)]);
        for Self { columns, tiles, .. } in patches {
            for (index, tile) in tiles.iter_mut().enumerate() {
                let number = *tile & mask;
                if let Some(&new_number) = new_numbers.get(&number) {
                    *tile = new_number;
                } else {
                    palette.push(label(number, [index / *columns, index % *columns])?);
                    *tile = palette.len() as u32;
                    new_numbers.insert(number, *tile);
                }
            }
        }
        Ok(palette)
    }
}

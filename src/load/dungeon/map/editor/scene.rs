//! What an editor's map holds, before the legend gives it a meaning. Pairs are `[x, y]`, in pixels.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::label::{Label, Role};
use super::shape::Figure;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Scene {
    /// The size of a cell.
    pub cell: [f64; 2],
    /// The top left corner of some cell: the first, unless the map is infinite.
    pub origin: [f64; 2],
    /// Columns and rows. An infinite map has none, and is as large as what is drawn on it.
    pub size: Option<[usize; 2]>,
    /// Whether a cell with no tile is solid, as in Tiled.
    pub is_void_solid: bool,
    /// The lowest first.
    pub layers: Vec<TileLayer>,
    /// The lowest first.
    pub objects: Vec<Object>,
    /// On what its reader passed over.
    pub warnings: Vec<Error>,
}

/// A level in its world.
pub struct Placed {
    pub name: String,
    pub corner: [i64; 2],
    /// Its width and height.
    pub pixels: [i64; 2],
    pub depth: i32,
    pub scene: Scene,
}

impl Placed {
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_before = |a: &Self, b: &Self, axis: usize| a.corner[axis] + a.pixels[axis] <= b.corner[axis];
        (0..2).all(|axis| !is_before(self, other, axis) && !is_before(other, self, axis))
    }
}

pub struct TileLayer {
    /// How errors call it.
    pub kind: String,
    /// The size of a tile.
    pub tile: [f64; 2],
    /// How far the layer is moved. The corners of its patches include this.
    pub offset: [f64; 2],
    /// The kinds of tile in the layer.
    pub palette: Vec<Label>,
    pub patches: Vec<Patch>,
}

/// A rectangle of tiles: a whole layer, or a chunk of an infinite one.
pub struct Patch {
    /// Its top left corner.
    pub corner: [f64; 2],
    pub columns: usize,
    /// Row by row: 0 for no tile, or else 1 more than a place in the palette.
    pub tiles: Vec<u32>,
}

pub struct Object {
    pub label: Label,
    /// What tells it from the others of its kind in the editor, such as `id 7`.
    pub identity: String,
    /// The name of its layer.
    pub layer: String,
    /// How far its layer is moved. The figure includes this.
    pub offset: [f64; 2],
    pub figure: Figure,
}

impl Scene {
    /// The legend's key for a cell with no tile.
    pub const VOID: &str = "empty";

    /// Puts everything where it would be if no layer had an offset, nor any tileset in a layer of tiles.
    pub fn remove_offsets(&mut self) {
        self.origin = [0.0; 2];
        for layer in &mut self.layers {
            let offset = std::mem::take(&mut layer.offset);
            for patch in &mut layer.patches {
                patch.corner = [0, 1].map(|axis| patch.corner[axis] - offset[axis]);
            }
            for tile in layer.palette.iter_mut().filter_map(|label| label.tile.as_mut()) {
                tile.shift = [0.0; 2];
            }
        }
        for object in &mut self.objects {
            object.figure.move_back(std::mem::take(&mut object.offset));
        }
    }

    /// The names of all but tilesets and auto-layers.
    pub fn taken_names(&self) -> HashSet<&str> {
        let tiles = self.layers.iter().flat_map(|layer| &layer.palette);
        let names = tiles.chain(self.objects.iter().map(|object| &object.label)).flat_map(|label| &label.names);
        names
            .filter(|name| !matches!(name.role, Role::Tileset | Role::AutoLayer))
            .map(|name| name.text.as_str())
            .collect()
    }
}

impl TileLayer {
    /// The top left and bottom right corners of each tile, and its place in the palette.
    pub fn placed(&self) -> impl Iterator<Item = ([[f64; 2]; 2], usize)> {
        self.patches.iter().flat_map(move |patch| {
            let rows = patch.tiles.chunks(patch.columns.max(1)).enumerate();
            let tiles =
                rows.flat_map(|(row, tiles)| tiles.iter().enumerate().map(move |(column, tile)| ([column, row], tile)));
            tiles.filter_map(move |(place, tile)| {
                let tile = tile.checked_sub(1)? as usize;
                let shift = self.palette[tile].tile.as_ref().map_or([0.0; 2], |tile| tile.shift);
                let corner = |side: usize| {
                    [0, 1].map(|axis| patch.corner[axis] + shift[axis] + (place[axis] + side) as f64 * self.tile[axis])
                };
                Some(([corner(0), corner(1)], tile))
            })
        })
    }

    /// How far the offsets of the layer and of its tileset move a tile of the palette.
    pub fn offset_of(&self, tile: usize) -> [f64; 2] {
        let shift = self.palette[tile].tile.as_ref().map_or([0.0; 2], |tile| tile.shift);
        [0, 1].map(|axis| self.offset[axis] + shift[axis])
    }

    /// The top left and bottom right corners of a patch.
    pub fn extent(&self, patch: &Patch) -> [[f64; 2]; 2] {
        let size = [patch.columns, patch.tiles.len() / patch.columns.max(1)];
        [patch.corner, [0, 1].map(|axis| patch.corner[axis] + size[axis] as f64 * self.tile[axis])]
    }

    /// Names one of its kinds of tile in an error.
    pub fn blame(&self, label: &Label, error: Error) -> Error {
        label.locate(error.about(label.title()).about(&self.kind))
    }
}

impl Object {
    /// The object, as errors name it.
    pub fn title(&self) -> String {
        format!("{} ({})", self.label.kind, self.identity)
    }

    pub fn blame(&self, error: Error) -> Error {
        self.label.locate(error.about(self.title()))
    }
}

impl Patch {
    /// The palette of patches that hold an editor's own numbers, in the bits of `mask`. Each number becomes its place.
    /// `label` is given a number and the first `[row, column]` that has it.
    pub fn palette(
        patches: &mut [Self],
        mask: u32,
        mut label: impl FnMut(u32, [usize; 2]) -> Result<Label>,
    ) -> Result<Vec<Label>> {
        let (mut palette, mut places) = (Vec::new(), FxHashMap::from_iter([(0, 0)]));
        for Self { columns, tiles, .. } in patches {
            for (index, tile) in tiles.iter_mut().enumerate() {
                let number = *tile & mask;
                if let Some(&place) = places.get(&number) {
                    *tile = place;
                } else {
                    palette.push(label(number, [index / *columns, index % *columns])?);
                    *tile = palette.len() as u32;
                    places.insert(number, *tile);
                }
            }
        }
        Ok(palette)
    }
}

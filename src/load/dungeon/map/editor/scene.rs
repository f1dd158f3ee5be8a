//! What an editor's map holds, before the legend gives it a meaning. Pairs are `[x, y]`, in pixels.

use super::label::Label;
use super::shape::Figure;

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
}

pub struct TileLayer {
    /// What a tile of this layer is if its own label means nothing.
    pub label: Label,
    /// The size of a tile.
    pub tile: [f64; 2],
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
    pub figure: Figure,
}

impl Scene {
    pub fn patches(&self) -> impl Iterator<Item = (&TileLayer, &Patch)> {
        self.layers.iter().flat_map(|layer| layer.patches.iter().map(move |patch| (layer, patch)))
    }
}

impl TileLayer {
    /// The top left and bottom right corners of the tile in a column and row of a patch.
    pub fn bounds(&self, patch: &Patch, place: [usize; 2]) -> [[f64; 2]; 2] {
        [0, 1].map(|side| [0, 1].map(|axis| patch.corner[axis] + (place[axis] + side) as f64 * self.tile[axis]))
    }
}

impl Object {
    /// The object, as errors name it.
    pub fn title(&self) -> String {
        format!("{} ({})", self.label.kind, self.identity)
    }
}

impl Patch {
    /// The column and row of each tile that is there, and its place in the palette.
    pub fn placed(&self) -> impl Iterator<Item = ([usize; 2], usize)> {
        self.tiles.chunks(self.columns.max(1)).enumerate().flat_map(|(row, tiles)| {
            let tiles = tiles.iter().enumerate();
            tiles.filter_map(move |(column, &tile)| Some(([column, row], tile.checked_sub(1)? as usize)))
        })
    }
}

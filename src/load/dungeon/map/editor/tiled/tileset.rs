//! Tilesets, and the tile that a number in a map stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::element::Element;
use super::files::Files;
use crate::error::{Error, Result};
use crate::load::dungeon::map::editor::files::beside;
use crate::load::dungeon::map::editor::label::{Label, Role, Tile};

/// The bits of a tile's number that are left when those for flips and turns are cleared.
pub const UNFLIPPED: u32 = 0x0fff_ffff;

pub struct Tileset {
    name: String,
    /// The size of a tile; in a collection of images, of the largest.
    size: [f64; 2],
    /// How far from their places its tiles are drawn.
    pub offset: [f64; 2],
    /// The point of a tile object that its position gives, from `[0, 0]` at its top left to `[1, 1]`.
    pub pivot: Option<[f64; 2]>,
    /// The tiles that it says anything about.
    tiles: HashMap<u32, Element>,
    /// The terrains of each tile, and the terrain sets that it is in.
    terrains: HashMap<u32, Vec<(Role, String)>>,
}

/// The tilesets of a map or a template, each with the number of its first tile, in that order.
pub struct Tilesets(Vec<(u32, Rc<Tileset>)>);

/// The tilesets that have been read from files of their own.
pub type Known = HashMap<PathBuf, Rc<Tileset>>;

impl Tilesets {
    /// Takes the tilesets out of `root`, which is the file at `path`.
    pub fn take(root: &mut Element, path: &Path, files: &mut Files<'_>, known: &mut Known) -> Result<Self> {
        let mut listed = Vec::new();
        for element in root.children.extract_if(.., |child| child.name == "tileset") {
            listed.push((element.whole("firstgid", 1)? as u32, element));
        }
        listed.sort_by_key(|(first, _)| *first);
        let read = |(first, element): (u32, Element)| {
            let Some(source) = element.attributes.get("source").map(|source| beside(path, source)) else {
                return Ok((first, Rc::new(Tileset::new(element)?)));
            };
            if !known.contains_key(&source) {
                known.insert(source.clone(), Rc::new(files.read(&source, "tileset", |_, root| Tileset::new(root))?));
            }
            Ok((first, known[&source].clone()))
        };
        listed.into_iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// The tileset of the tile with this number, and its id there.
    pub fn find(&self, number: u32) -> Result<(&Tileset, u32)> {
        let (first, tileset) =
            self.0[..self.0.partition_point(|(first, _)| *first <= number)].last().ok_or_else(|| {
                Error::invalid(format!("tile {number} belongs to no tileset")).fix("add its tileset to the map again")
            })?;
        Ok((tileset, number - first))
    }
}

impl Tileset {
    fn new(element: Element) -> Result<Self> {
        let size = [element.whole("tilewidth", 0)?, element.whole("tileheight", 0)?].map(f64::from);
        let offset = element.children_named("tileoffset").next();
        let offset =
            offset.map_or(Ok([0.0; 2]), |offset| Ok::<_, Error>([offset.number("x")?, offset.number("y")?]))?;
        let alignments =
            ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
        let pivot = alignments.iter().position(|&name| name == element.get("objectalignment"));
        let pivot = pivot.map(|place| [place % 3, place / 3].map(|halves| halves as f64 / 2.0));
        let (name, terrains, mut tiles) = (element.get("name").to_owned(), terrains(&element), HashMap::new());
        for mut tile in element.children.into_iter().filter(|child| child.name == "tile") {
            let id = tile.whole("id", 0)? as u32;
            tile.forget_lines();
            tiles.insert(id, tile);
        }
        Ok(Self { name, size, offset, pivot, tiles, terrains })
    }

    pub fn tile(&self, id: u32) -> Option<&Element> {
        self.tiles.get(&id)
    }

    /// A tile in a collection has the size of its image, or of the part of that which it shows.
    pub fn size_of(&self, id: u32) -> Result<[f64; 2]> {
        let sizes = self.tile(id).into_iter().flat_map(|tile| [tile].into_iter().chain(tile.children_named("image")));
        for element in sizes {
            let size = [element.number("width")?, element.number("height")?];
            if size.iter().all(|&length| length > 0.0) {
                return Ok(size);
            }
        }
        Ok(self.size)
    }

    /// Adds what the tileset says of a tile, besides its class and its properties.
    pub fn describe(&self, id: u32, label: Label) -> Label {
        let mut shapes = self.tile(id).into_iter().flat_map(|tile| tile.children_named("objectgroup"));
        let has_collision = shapes.any(|group| group.children_named("object").next().is_some());
        let label =
            Label { tile: Some(Tile { tileset: self.name.clone(), id, has_collision, shift: [0.0; 2] }), ..label };
        let terrains = self.terrains.get(&id).into_iter().flatten();
        terrains.fold(label.named(Role::Tileset, [&self.name]), |label, (role, name)| label.named(*role, [name]))
    }
}

/// Terrain sets give a tile eight terrains, counted from 1. Before Tiled 1.5 each tile listed four, counted from 0.
fn terrains(tileset: &Element) -> HashMap<u32, Vec<(Role, String)>> {
    let mut found: HashMap<u32, Vec<(Role, String)>> = HashMap::new();
    let mut add = |id: &str, places: &str, names: &[&str], set: &str| {
        let Ok(id) = id.parse() else { return };
        let first = usize::from(places.split(',').count() == 8);
        let name = |place: &str| names.get(place.trim().parse::<usize>().ok()?.checked_sub(first)?).copied();
        let mut parts: Vec<&str> = places.split(',').take(8).filter_map(name).collect();
        parts.sort_unstable();
        let shares = parts.chunk_by(|a, b| a == b).map(|same| (Role::Terrain(8 - same.len() as u8), same[0]));
        let all = shares.chain([(Role::Terrain(8), set)]).map(|(role, name)| (role, name.to_owned()));
        found.entry(id).or_default().extend(all);
    };
    let old = tileset.children_named("terraintypes").flat_map(|list| list.children_named("terrain"));
    let old: Vec<&str> = old.map(|terrain| terrain.get("name")).collect();
    for tile in tileset.children_named("tile").filter(|tile| !tile.get("terrain").is_empty()) {
        add(tile.get("id"), tile.get("terrain"), &old, "");
    }
    for set in tileset.children_named("wangsets").flat_map(|list| list.children_named("wangset")) {
        let names: Vec<&str> = set.children_named("wangcolor").map(|colour| colour.get("name")).collect();
        set.children_named("wangtile")
            .for_each(|tile| add(tile.get("tileid"), tile.get("wangid"), &names, set.get("name")));
    }
    found
}

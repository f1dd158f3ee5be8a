//! Tilesets, and the tile that a number in a map stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Files;
use super::element::Element;
use crate::maps::editor::beside;
use crate::maps::editor::label::{Label, Role, Tile};
use crate::maps::editor::shape::Point;
use crate::support::error::{Error, Result};

/// The bits of a tile's number that are left when those for flips and turns are cleared.
pub const WITHOUT_FLIPS: u32 = 0x0fff_ffff;

/// The values of `objectalignment`, as three rows of three.
const ALIGNMENTS: [&str; 9] =
    ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];

pub struct Tileset {
    name: String,
    /// The size of a tile. In a collection of images it is that of the largest.
    size: [f64; 2],
    /// How far from their places its tiles are drawn.
    pub offset: Point,
    /// The point of a tile object that its position gives, from `[0, 0]` at its top left to `[1, 1]`.
    pub pivot: Option<Point>,
    /// The tiles that it says anything about.
    tiles: HashMap<u32, Element>,
    terrains: Terrains,
}

/// For each tile, the names of its terrains and of the terrain sets that it is in.
type Terrains = HashMap<u32, Vec<(Role, String)>>;

/// The tilesets of a map or a template, each with the number of its first tile, in that order.
pub struct Tilesets(Vec<(u32, Rc<Tileset>)>);

/// The tilesets that have been read from files of their own.
pub type ExternalTilesets = HashMap<PathBuf, Rc<Tileset>>;

impl Tilesets {
    /// Takes the tilesets out of `root`, which is the file at `path`.
    pub(super) fn take(
        root: &mut Element,
        path: &Path,
        files: &Files<'_>,
        external: &mut ExternalTilesets,
    ) -> Result<Self> {
        let mut listed = Vec::new();
        for element in root.children.extract_if(.., |child| child.name == "tileset") {
            listed.push((element.whole("firstgid", 1)? as u32, element));
        }
        listed.sort_by_key(|(first, _)| *first);
        let mut tilesets = Vec::new();
        for (first, element) in listed {
            if !element.has("source") {
                tilesets.push((first, Rc::new(Tileset::new(element)?)));
                continue;
            }
            let source = beside(path, element.get("source"));
            if !external.contains_key(&source) {
                let tileset = files.read(&source, "tileset", |_, root| Tileset::new(root))?;
                external.insert(source.clone(), Rc::new(tileset));
            }
            tilesets.push((first, external[&source].clone()));
        }
        Ok(Self(tilesets))
    }

    /// The tileset of the tile with this number, and its id there.
    pub fn find(&self, number: u32) -> Result<(&Tileset, u32)> {
        let not_after = self.0.partition_point(|(first, _)| *first <= number);
        let Some((first, tileset)) = self.0[..not_after].last() else {
            let error = Error::invalid(format!("tile {number} belongs to no tileset"));
            return Err(error.fix("add its tileset to the map again"));
        };
        Ok((tileset, number - first))
    }
}

impl Tileset {
    fn new(element: Element) -> Result<Self> {
        let name = element.get("name").to_owned();
        let size = [element.whole("tilewidth", 0)?, element.whole("tileheight", 0)?].map(f64::from);
        let offset = match element.child("tileoffset") {
            Some(offset) => offset.pair("x", "y")?,
            None => [0.0; 2],
        };
        let alignment = ALIGNMENTS.iter().position(|&name| name == element.get("objectalignment"));
        let pivot = alignment.map(|index| [(index % 3) as f64 / 2.0, (index / 3) as f64 / 2.0]);
        let terrains = terrains(&element);
        let mut tiles = HashMap::new();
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

    /// The class of a tile, which is empty if it has none.
    pub fn class_of(&self, id: u32) -> &str {
        self.tile(id).map_or("", Element::class)
    }

    /// The size of a tile. One in a collection has the size of its image, or of the part of that which it shows.
    pub fn size_of(&self, id: u32) -> Result<[f64; 2]> {
        let Some(tile) = self.tile(id) else { return Ok(self.size) };
        for element in std::iter::once(tile).chain(tile.children_named("image")) {
            let size = element.pair("width", "height")?;
            if size.iter().all(|&length| length > 0.0) {
                return Ok(size);
            }
        }
        Ok(self.size)
    }

    /// Adds to a label what the tileset says of a tile besides its class and its properties. It is drawn `offset` away.
    pub fn describe(&self, id: u32, offset: Point, label: &mut Label) {
        let has_shapes = |tile: &Element| tile.children_named("objectgroup").any(|it| it.child("object").is_some());
        let has_collision = self.tile(id).is_some_and(has_shapes);
        let source = self.tile(id).and_then(|tile| tile.child("image")).map(|image| image.get("source"));
        let image = source.and_then(|path| path.rsplit(['/', '\\']).next()).filter(|name| !name.is_empty());
        label.tile =
            Some(Tile { tileset: self.name.clone(), id, image: image.map(String::from), has_collision, offset });
        label.add_names(Role::Tileset, [&self.name]);
        for (role, name) in self.terrains.get(&id).into_iter().flatten() {
            label.add_names(*role, [name]);
        }
    }
}

fn terrains(tileset: &Element) -> Terrains {
    let mut terrains = Terrains::new();
    // Before Tiled 1.5, a tileset had one list of terrains, and each tile named its own.
    let old = tileset.children_named("terraintypes").flat_map(|list| list.children_named("terrain"));
    let old_names: Vec<&str> = old.map(|terrain| terrain.get("name")).collect();
    for tile in tileset.children_named("tile") {
        if let Ok(id) = tile.get("id").parse()
            && !tile.get("terrain").is_empty()
        {
            terrains.entry(id).or_default().extend(terrain_shares(tile.get("terrain"), &old_names));
        }
    }
    for set in tileset.children_named("wangsets").flat_map(|list| list.children_named("wangset")) {
        let names: Vec<&str> = set.children_named("wangcolor").map(|colour| colour.get("name")).collect();
        for tile in set.children_named("wangtile") {
            let Ok(id) = tile.get("tileid").parse() else { continue };
            let found = terrains.entry(id).or_default();
            found.extend(terrain_shares(tile.get("wangid"), &names));
            found.push((Role::Terrain(8), set.get("name").to_owned()));
        }
    }
    terrains
}

/// The terrains of one tile, each with a role that tells its share. `parts` lists an index into `names` for each part
/// of the tile: eight that count from 1, or in old tilesets four that count from 0.
fn terrain_shares(parts: &str, names: &[&str]) -> Vec<(Role, String)> {
    let first_index = usize::from(parts.split(',').count() == 8);
    let name = |part: &str| names.get(part.trim().parse::<usize>().ok()?.checked_sub(first_index)?).copied();
    let mut found: Vec<&str> = parts.split(',').take(8).filter_map(name).collect();
    found.sort_unstable();
    found.chunk_by(|a, b| a == b).map(|same| (Role::Terrain(8 - same.len() as u8), same[0].to_owned())).collect()
}

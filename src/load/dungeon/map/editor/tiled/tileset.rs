//! Tilesets, and the tile that a number in a map stands for.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::element::Element;
use super::files::{Files, beside};
use crate::error::{Error, Result};

/// The bits of a tile's number that are left when those for flips and turns are cleared.
pub const UNFLIPPED: u32 = 0x0fff_ffff;

pub struct Tileset {
    /// The size of a tile.
    pub size: [f64; 2],
    /// The point of a tile object that its position gives, from `[0, 0]` at its top left to `[1, 1]`.
    pub pivot: [f64; 2],
    /// The tiles that it says anything about.
    pub tiles: HashMap<u32, Element>,
}

/// The tilesets of a map or a template, each with the number of its first tile, in that order.
pub struct Tilesets(Vec<(u32, Rc<Tileset>)>);

/// The tilesets that have been read from files of their own.
pub type Known = HashMap<std::path::PathBuf, Rc<Tileset>>;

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
        let pivot = match element.get("objectalignment") {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        let tiles = element.children.into_iter().filter(|child| child.name == "tile");
        let tiles = tiles.map(|tile| Ok((tile.whole("id", 0)? as u32, tile))).collect::<Result<_>>()?;
        Ok(Self { size, pivot, tiles })
    }
}

//! A map's layers, as a scene.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::element::Element;
use super::files::{Files, beside};
use super::object::object;
use super::tileset::{Known, Tilesets, UNFLIPPED};
use super::{damaged, data};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::dungeon::map::drawing::{Inputs, cell_count};
use crate::load::dungeon::map::editor::label::Label;
use crate::load::dungeon::map::editor::scene::{Patch, Scene, TileLayer};
use crate::words::quote;

pub fn read(path: &Path, inputs: &mut Inputs) -> Result<Scene> {
    Files { map: path, inputs }.read(path, "map", |files, mut map| {
        let (scene, mut known) = (empty_scene(&map)?, Known::new());
        let tilesets = Tilesets::take(&mut map, path, files, &mut known)?;
        let mut reader = Reader { files, known, tilesets, templates: HashMap::new(), scene, tiles: 0 };
        reader.add_layers(&map, [0.0; 2])?;
        Ok(reader.scene)
    })
}

fn empty_scene(map: &Element) -> Result<Scene> {
    match map.get("orientation") {
        "orthogonal" => {}
        "" => return Err(damaged("the map has no `orientation`")),
        other => {
            return Err(Error::invalid(format!("the map is {}, not a square grid", quote(other)))
                .fix("the hero moves up, down, left and right, so draw it as an orthogonal map"));
        }
    }
    let size = [map.whole("width", 0)? as usize, map.whole("height", 0)? as usize];
    Ok(Scene {
        cell: [map.whole("tilewidth", 1)?, map.whole("tileheight", 1)?].map(f64::from),
        origin: [0.0; 2],
        size: (map.get("infinite") != "1").then_some(size),
        is_void_solid: true,
        layers: Vec::new(),
        objects: Vec::new(),
    })
}

struct Reader<'a, 'f> {
    files: &'a mut Files<'f>,
    known: Known,
    tilesets: Tilesets,
    templates: HashMap<PathBuf, (Element, Tilesets)>,
    scene: Scene,
    /// In all layers so far.
    tiles: usize,
}

impl Reader<'_, '_> {
    /// Adds the layers in a map or a group, hidden or not: designers often hide the one that holds the walls.
    fn add_layers(&mut self, group: &Element, outer: [f64; 2]) -> Result<()> {
        for layer in &group.children {
            let offset = [outer[0] + layer.number("offsetx")?, outer[1] + layer.number("offsety")?];
            match layer.name.as_str() {
                "group" => self.add_layers(layer, offset)?,
                "objectgroup" => self.add_objects(layer, offset)?,
                "layer" => self.add_tiles(layer, offset)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_objects(&mut self, layer: &Element, offset: [f64; 2]) -> Result<()> {
        for element in layer.children_named("object") {
            let path = element.attributes.get("template").map(|path| beside(self.files.map, path));
            if let Some(path) = path.as_ref().filter(|&path| !self.templates.contains_key(path)) {
                let template = self.read_template(path)?;
                self.templates.insert(path.clone(), template);
            }
            let template = path.map(|path| &self.templates[&path]).map(|(object, tilesets)| (object, tilesets));
            let written: Vec<_> = [(element, &self.tilesets)].into_iter().chain(template).collect();
            self.scene.objects.push(object(&written, layer.get("name"), offset)?);
        }
        Ok(())
    }

    fn read_template(&mut self, path: &Path) -> Result<(Element, Tilesets)> {
        self.files.read(path, "template", |files, mut root| {
            let tilesets = Tilesets::take(&mut root, path, files, &mut self.known)?;
            let object = root.children.into_iter().find(|child| child.name == "object");
            let object = object.ok_or_else(|| damaged("the template holds no object"))?;
            if object.attributes.contains_key("template") {
                return Err(damaged("the template is itself made from a template"));
            }
            Ok((object, tilesets))
        })
    }

    fn add_tiles(&mut self, layer: &Element, offset: [f64; 2]) -> Result<()> {
        let (tile, mut patches) = (self.scene.cell, Vec::new());
        for data in layer.children_named("data") {
            if self.scene.size.is_some() {
                patches.push(self.patch(layer, data, data, offset)?);
            } else if !data.text.trim().is_empty() || data.children_named("tile").next().is_some() {
                return Err(layer.blame(damaged("the map is infinite, but the layer's tiles are not in chunks")));
            }
            for chunk in data.children_named("chunk") {
                let first = [chunk.whole("x", i32::MIN)?, chunk.whole("y", i32::MIN)?];
                let corner = [0, 1].map(|axis| offset[axis] + f64::from(first[axis]) * tile[axis]);
                patches.push(self.patch(layer, data, chunk, corner)?);
            }
        }
        let palette = self.palette(&mut patches).map_err(|error| layer.blame(error))?;
        let label = Label::new("layer", &[layer.get("name"), layer.class()], Element::properties([layer]));
        let label = Label { kind: format!("layer {}", quote(layer.get("name"))), ..label };
        self.scene.layers.push(TileLayer { label, tile, palette, patches });
        Ok(())
    }

    /// The tiles that `holder` has, still under the map's numbers. It is a chunk, or else the layer's `data`.
    fn patch(&mut self, layer: &Element, data: &Element, holder: &Element, corner: [f64; 2]) -> Result<Patch> {
        let sized = if holder.name == "chunk" { holder } else { layer };
        let (rows, columns) = (sized.whole("height", 1)? as usize, sized.whole("width", 1)? as usize);
        self.tiles += cell_count(rows, columns).map_err(|error| layer.blame(error))?;
        if self.tiles > limits::CELLS {
            let cause = format!("the layers are together past the limit of {} tiles", limits::CELLS);
            return Err(layer.blame(Error::invalid(cause).fix("use fewer layers, or a smaller map")));
        }
        let tiles = data::decode(data, holder, rows * columns).map_err(|error| layer.blame(error))?;
        Ok(Patch { corner, columns, tiles })
    }

    /// The kinds of tile in a layer. Each tile's number becomes its place among them, from 1.
    fn palette(&self, patches: &mut [Patch]) -> Result<Vec<Label>> {
        let (mut palette, mut places) = (Vec::new(), FxHashMap::from_iter([(0, 0)]));
        for Patch { columns, tiles, .. } in patches {
            for (index, tile) in tiles.iter_mut().enumerate() {
                let number = *tile & UNFLIPPED;
                if let Entry::Vacant(place) = places.entry(number) {
                    let at = |error: Error| error.about(format!("cell {:?}", [index / *columns, index % *columns]));
                    let (tileset, id) = self.tilesets.find(number).map_err(at)?;
                    let label = |tile: &Element| Label::new("tile", &[tile.class()], Element::properties([tile]));
                    palette.push(tileset.tiles.get(&id).map(label).unwrap_or_default());
                    place.insert(palette.len() as u32);
                }
                *tile = places[&number];
            }
        }
        Ok(palette)
    }
}

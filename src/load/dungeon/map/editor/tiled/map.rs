//! A map's layers, as a scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::element::Element;
use super::files::Files;
use super::layer::Layer;
use super::object::WrittenObject;
use super::projection::Projection;
use super::tileset::{Known, Tilesets, UNFLIPPED};
use super::types::{Types, Usage};
use super::{damaged, data, properties};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::dungeon::map::drawing::cell_count;
use crate::load::dungeon::map::editor::files::beside;
use crate::load::dungeon::map::editor::label::{Label, Role};
use crate::load::dungeon::map::editor::scene::{Patch, Scene, TileLayer};
use crate::load::dungeon::map::notes::Inputs;
use crate::words::quote;

/// The names and values of all the objects and kinds of tile in a map. A class or a layer lends its own to each.
const MOST_VALUES: usize = 10_000_000;

/// `project` is `map_project`.
pub fn read(path: &Path, project: Option<&Path>, inputs: &mut Inputs) -> Result<Scene> {
    Files { map: path, inputs }.read(path, "map", |files, mut map| {
        let (projection, mut known) = (Projection::of(&map)?, Known::new());
        let size = [map.whole("width", 0)? as usize, map.whole("height", 0)? as usize];
        let size = (map.get("infinite") != "1").then_some(size);
        let mut scene = Scene { cell: projection.cell(), size, is_void_solid: true, ..Scene::default() };
        let tilesets = Tilesets::take(&mut map, path, files, &mut known)?;
        let types = &Types::of(path, project, files.inputs, &mut scene.warnings)?;
        let templates = HashMap::new();
        let mut reader = Reader { files, types, projection, known, tilesets, templates, scene, tiles: 0, values: 0 };
        reader.add_layers(&map, &Layer::default())?;
        Ok(reader.scene)
    })
}

struct Reader<'a, 'f> {
    files: &'a mut Files<'f>,
    types: &'a Types,
    projection: Projection,
    known: Known,
    tilesets: Tilesets,
    templates: HashMap<PathBuf, (Element, Tilesets)>,
    scene: Scene,
    /// In all layers so far.
    tiles: usize,
    values: usize,
}

impl Reader<'_, '_> {
    /// Adds the layers in a map or a group, hidden or not: designers often hide the one that holds the walls.
    fn add_layers(&mut self, group: &Element, outer: &Layer) -> Result<()> {
        for element in &group.children {
            let add = match element.name.as_str() {
                "group" => Self::add_layers,
                "objectgroup" => Self::add_objects,
                "layer" => Self::add_tiles,
                _ => continue,
            };
            let layer = outer.inner(element, self.types, self.projection)?;
            count_values(&mut self.values, layer.properties.len())?;
            add(self, element, &layer)?;
        }
        Ok(())
    }

    fn add_objects(&mut self, group: &Element, layer: &Layer) -> Result<()> {
        let mut objects = Vec::new();
        for element in group.children_named("object") {
            let path = element.attributes.get("template").map(|path| beside(self.files.map, path));
            if let Some(path) = path.as_ref().filter(|&path| !self.templates.contains_key(path)) {
                let template = self.read_template(path)?;
                self.templates.insert(path.clone(), template);
            }
            let template = path.map(|path| &self.templates[&path]).map(|(object, tilesets)| (object, tilesets));
            let written = WrittenObject([(element, &self.tilesets)].into_iter().chain(template).collect());
            let object = written.object(layer, self.types, self.projection)?;
            count_values(&mut self.values, object.label.size())?;
            objects.push((self.projection.to_screen([element.number("x")?, element.number("y")?])[1], object));
        }
        // Unless the layer says otherwise, what is further down the screen is drawn on top.
        if group.get("draworder") != "index" {
            objects.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        self.scene.objects.extend(objects.into_iter().map(|(_, object)| object));
        Ok(())
    }

    fn read_template(&mut self, path: &Path) -> Result<(Element, Tilesets)> {
        self.files.read(path, "template", |files, mut root| {
            let tilesets = Tilesets::take(&mut root, path, files, &mut self.known)?;
            let object = root.children.into_iter().find(|child| child.name == "object");
            let mut object = object.ok_or_else(|| damaged("the template holds no object"))?;
            if object.attributes.contains_key("template") {
                return Err(damaged("the template is itself made from a template"));
            }
            object.forget_lines();
            Ok((object, tilesets))
        })
    }

    fn add_tiles(&mut self, element: &Element, layer: &Layer) -> Result<()> {
        let (tile, mut patches) = (self.scene.cell, Vec::new());
        for data in element.children_named("data") {
            if self.scene.size.is_some() {
                patches.push(self.patch(element, data, data, layer.offset)?);
            } else if !data.text.trim().is_empty() || data.children_named("tile").next().is_some() {
                return Err(element.blame(damaged("the map is infinite, but the layer's tiles are not in chunks")));
            }
            for chunk in data.children_named("chunk") {
                let first = [chunk.whole("x", i32::MIN)?, chunk.whole("y", i32::MIN)?];
                let corner = [0, 1].map(|axis| layer.offset[axis] + f64::from(first[axis]) * tile[axis]);
                patches.push(self.patch(element, data, chunk, corner)?);
            }
        }
        let palette = Patch::palette(&mut patches, UNFLIPPED, |number, cell| {
            let label = self.tile(number, element, layer).map_err(|error| error.about(format!("cell {cell:?}")))?;
            count_values(&mut self.values, label.size()).map(|()| label)
        });
        let (kind, palette) = (format!("layer {}", quote(&layer.name)), palette.map_err(|error| element.blame(error))?);
        self.scene.layers.push(TileLayer { kind, tile, offset: layer.offset, palette, patches });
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

    fn tile(&self, number: u32, element: &Element, layer: &Layer) -> Result<Label> {
        let (tileset, id) = self.tilesets.find(number)?;
        let class = tileset.tile(id).map(Element::class).unwrap_or_default();
        let label = layer.around(Label::new("tile", &[class]).named(Role::Layer, [&layer.name, element.class()]));
        let defaults = self.types.class(Usage::Tile, class);
        let properties = properties::resolve(self.types, tileset.tile(id), defaults, &layer.properties)?;
        let mut label = tileset.describe(id, Label { properties, line: element.line, ..label });
        // An offset on a picture of another size only fits that picture to its cell.
        let is_cell =
            tileset.size_of(id)?.iter().zip(self.projection.tile).all(|(size, cell)| (size - cell).abs() < 0.5);
        if let Some(tile) = label.tile.as_mut().filter(|_| is_cell) {
            tile.shift = self.projection.to_plane(tileset.offset);
        }
        Ok(label)
    }
}

fn count_values(total: &mut usize, more: usize) -> Result<()> {
    *total += more;
    if *total > MOST_VALUES {
        let cause = format!("the tiles and objects are together past the limit of {MOST_VALUES} names and properties");
        return Err(Error::invalid(cause).fix("use fewer objects or properties"));
    }
    Ok(())
}

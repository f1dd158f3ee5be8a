//! Turns the layers of a Tiled map into a scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::element::Element;
use super::inherited::Inherited;
use super::object::{ObjectSource, WrittenObject};
use super::projection::Projection;
use super::tileset::{ExternalTilesets, Tilesets, WITHOUT_FLIPS};
use super::types::{Types, Usage};
use super::{Files, damaged, data, project, properties};
use crate::maps::drawing::cell_count;
use crate::maps::editor::beside;
use crate::maps::editor::label::{Label, Role};
use crate::maps::editor::scene::{Object, Patch, Scene, TileLayer};
use crate::maps::editor::shape::Point;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;

/// The most names and values that all objects and kinds of tile in a map may have. A class or a layer lends its own to
/// each of them, so a small file can have very many.
const MOST_VALUES: usize = 10_000_000;

/// Reads the map at `path`. `map_project` is its Tiled project, if the level names one.
pub fn read(path: &Path, map_project: Option<&Path>) -> Result<Scene> {
    Files { map: path }.read(path, "map", |files, mut map| {
        let projection = Projection::of(&map)?;
        let size = [map.whole("width", 0)? as usize, map.whole("height", 0)? as usize];
        let mut scene = Scene { cell: projection.cell(), is_void_solid: true, ..Scene::default() };
        if map.get("infinite") != "1" {
            scene.size = Some(size);
        }
        let mut external_tilesets = ExternalTilesets::new();
        let tilesets = Tilesets::take(&mut map, path, files, &mut external_tilesets)?;
        let types = project::types_for(path, map_project, &mut scene.warnings)?;
        let mut reader = MapReader {
            files,
            types: &types,
            projection,
            external_tilesets,
            tilesets,
            templates: HashMap::new(),
            scene,
            tile_count: 0,
            value_count: 0,
        };
        reader.add_layers(&map, &Inherited::ROOT)?;
        Ok(reader.scene)
    })
}

struct MapReader<'a> {
    files: &'a Files<'a>,
    types: &'a Types,
    projection: Projection,
    external_tilesets: ExternalTilesets,
    tilesets: Tilesets,
    /// The object and the tilesets of each template that has been read.
    templates: HashMap<PathBuf, (Element, Tilesets)>,
    scene: Scene,
    /// The tiles in all layers so far.
    tile_count: usize,
    /// The names and values in all labels so far.
    value_count: usize,
}

impl MapReader<'_> {
    /// Adds the layers in a map or a group, hidden or not: designers often hide the one that holds the walls.
    fn add_layers(&mut self, group: &Element, outer: &Inherited) -> Result<()> {
        for element in &group.children {
            let add = match element.name.as_str() {
                "group" => Self::add_layers,
                "objectgroup" => Self::add_objects,
                "layer" => Self::add_tiles,
                _ => continue,
            };
            let inherited = outer.inner(element, self.types, self.projection)?;
            self.count_values(inherited.properties.len())?;
            add(self, element, &inherited)?;
        }
        Ok(())
    }

    fn add_objects(&mut self, layer: &Element, inherited: &Inherited) -> Result<()> {
        let mut objects = Vec::new();
        for element in layer.children_named("object") {
            let object = self.object(element, inherited)?;
            self.count_values(object.label.size())?;
            let [_, screen_y] = self.projection.to_screen(element.pair("x", "y")?);
            objects.push((screen_y, object));
        }
        // Unless the layer says otherwise, what is further down the screen is drawn on top.
        if layer.get("draworder") != "index" {
            objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        }
        self.scene.objects.extend(objects.into_iter().map(|(_, object)| object));
        Ok(())
    }

    fn object(&mut self, element: &Element, inherited: &Inherited) -> Result<Object> {
        let mut template = None;
        if element.has("template") {
            let path = beside(self.files.map, element.get("template"));
            if !self.templates.contains_key(&path) {
                let read = self.read_template(&path)?;
                self.templates.insert(path.clone(), read);
            }
            let (element, tilesets) = &self.templates[&path];
            template = Some(ObjectSource { element, tilesets });
        }
        let own = ObjectSource { element, tilesets: &self.tilesets };
        WrittenObject { own, template }.object(inherited, self.types, self.projection)
    }

    fn read_template(&mut self, path: &Path) -> Result<(Element, Tilesets)> {
        self.files.read(path, "template", |files, mut root| {
            let tilesets = Tilesets::take(&mut root, path, files, &mut self.external_tilesets)?;
            let object = root.children.into_iter().find(|child| child.name == "object");
            let mut object = object.ok_or_else(|| damaged("the template holds no object"))?;
            if object.has("template") {
                return Err(damaged("the template is itself made from a template"));
            }
            object.forget_lines();
            Ok((object, tilesets))
        })
    }

    fn add_tiles(&mut self, layer: &Element, inherited: &Inherited) -> Result<()> {
        let mut patches = self.patches(layer, inherited.offset)?;
        let palette = Patch::build_palette(&mut patches, WITHOUT_FLIPS, |number, cell| {
            let label = self.tile(number, layer, inherited).map_err(|error| error.about(format!("cell {cell:?}")))?;
            self.count_values(label.size())?;
            Ok(label)
        });
        self.scene.layers.push(TileLayer {
            description: format!("layer {}", quote(&inherited.layer_name)),
            tile_size: self.scene.cell,
            offset: inherited.offset,
            palette: palette.map_err(|error| layer.blame(error))?,
            patches,
        });
        Ok(())
    }

    /// The tiles of a layer, still under the map's numbers.
    fn patches(&mut self, layer: &Element, offset: Point) -> Result<Vec<Patch>> {
        let mut patches = Vec::new();
        for data in layer.children_named("data") {
            if self.scene.size.is_some() {
                patches.push(self.patch(layer, data, data, offset)?);
            } else if !data.text.trim().is_empty() || data.child("tile").is_some() {
                return Err(layer.blame(damaged("the map is infinite, but the layer's tiles are not in chunks")));
            }
            for chunk in data.children_named("chunk") {
                let first = [chunk.whole("x", i32::MIN)?, chunk.whole("y", i32::MIN)?];
                let corner = [0, 1].map(|axis| offset[axis] + f64::from(first[axis]) * self.scene.cell[axis]);
                patches.push(self.patch(layer, data, chunk, corner)?);
            }
        }
        Ok(patches)
    }

    /// The tiles in `holder`, which is a chunk or else the layer's `data` itself.
    fn patch(&mut self, layer: &Element, data: &Element, holder: &Element, corner: Point) -> Result<Patch> {
        let sized = if holder.name == "chunk" { holder } else { layer };
        let rows = sized.whole("height", 1)? as usize;
        let columns = sized.whole("width", 1)? as usize;
        self.tile_count += cell_count(rows, columns).map_err(|error| layer.blame(error))?;
        if self.tile_count > limits::CELLS {
            let cause = format!("the layers are together past the limit of {} tiles", limits::CELLS);
            return Err(layer.blame(Error::invalid(cause).fix("use fewer layers, or a smaller map")));
        }
        let tiles = data::decode(data, holder, rows * columns).map_err(|error| layer.blame(error))?;
        Ok(Patch { corner, columns, tiles })
    }

    /// The label of the tile with this number in a layer.
    fn tile(&self, number: u32, layer: &Element, inherited: &Inherited) -> Result<Label> {
        let (tileset, id) = self.tilesets.find(number)?;
        let class = tileset.class_of(id);
        let defaults = self.types.class(Usage::Tile, class);
        let mut label = Label::new("tile", &[class]);
        label.add_names(Role::Layer, [&inherited.layer_name, layer.class()]);
        label.properties = properties::resolve(self.types, tileset.tile(id), defaults, &inherited.properties)?;
        label.line = layer.line;
        inherited.apply_to(&mut label);
        // An offset on a picture of another size than a cell only fits that picture to its cell.
        let size = tileset.size_of(id)?;
        let fills_cell = (0..2).all(|axis| (size[axis] - self.projection.tile[axis]).abs() < 0.5);
        let offset = if fills_cell { self.projection.to_plane(tileset.offset) } else { [0.0; 2] };
        tileset.describe(id, offset, &mut label);
        Ok(label)
    }

    fn count_values(&mut self, more: usize) -> Result<()> {
        self.value_count += more;
        if self.value_count > MOST_VALUES {
            let cause =
                format!("the tiles and objects are together past the limit of {MOST_VALUES} names and properties");
            return Err(Error::invalid(cause).fix("use fewer objects or properties"));
        }
        Ok(())
    }
}

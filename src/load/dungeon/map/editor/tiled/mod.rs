//! Tiled maps, in XML or JSON.
//!
//! The `tiled` crate resolves tilesets, templates, flips and chunks. But it reads only XML, and trusts what it reads. So
//! each file that it asks for is first parsed here (`element`, `json`), checked and cut down to what matters (`plain`,
//! `data`), and handed over as plain XML. A map in either format can thus use tilesets and templates in either.

mod data;
mod element;
mod json;
mod plain;

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::path::Path;

use tiled::{ChunkData, LayerTile, LayerType, ObjectAlignment, ObjectShape, Properties, PropertyValue};

use self::element::Element;
use super::label::Label;
use super::read_input;
use super::scene::{Object, Patch, Scene, TileLayer};
use super::shape::{Figure, Outline};
use crate::error::{Error, Result};
use crate::load::dungeon::map::drawing::Inputs;
use crate::words::quote;

const EDITOR: &str = "Tiled";

fn damaged(cause: impl Into<String>) -> Error {
    super::damaged(EDITOR, cause)
}

pub fn read(path: &Path, inputs: &mut Inputs) -> Result<Scene> {
    let loaded = tiled::Loader::with_reader(Files { map: path, inputs }).load_tmx_map(path);
    let map = loaded.map_err(|error| match &error {
        tiled::Error::ResourceLoadingError { err, .. } if let Some(ours) = err.downcast_ref::<Error>() => ours.clone(),
        other => damaged(format!("it, or a tileset or template of it, is not as Tiled writes it: {other}")),
    })?;
    let mut scene = Scene {
        cell: [map.tile_width, map.tile_height].map(f64::from),
        origin: [0.0; 2],
        size: (!map.infinite()).then_some([map.width as usize, map.height as usize]),
        is_void_solid: true,
        layers: Vec::new(),
        objects: Vec::new(),
    };
    map.layers().for_each(|layer| add_layer(&mut scene, layer, [0.0; 2]));
    Ok(scene)
}

/// Serves the crate a map and the files that it refers to.
struct Files<'a> {
    map: &'a Path,
    inputs: &'a mut Inputs,
}

impl tiled::ResourceReader for Files<'_> {
    type Resource = Cursor<String>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Cursor<String>> {
        let root = read_input(path, self.inputs).and_then(|text| {
            if text.trim_start().starts_with('{') { json::parse(&text) } else { Element::parse(&text) }
        });
        root.and_then(plain::write).map(Cursor::new).map_err(|error| match error.in_file(path) {
            error if path == self.map => error,
            error => error.about(format!("a tileset or template of {}", self.map.display())),
        })
    }
}

/// Adds a layer, hidden or not: designers often hide the one that holds the walls.
fn add_layer(scene: &mut Scene, layer: tiled::Layer, outer: [f64; 2]) {
    let offset = [outer[0] + f64::from(layer.offset_x), outer[1] + f64::from(layer.offset_y)];
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|inner| add_layer(scene, inner, offset)),
        LayerType::Objects(objects) => {
            scene.objects.extend(objects.objects().map(|it| object(it, &layer.name, offset)));
        }
        LayerType::Tiles(tiles) => {
            let mut palette = Palette::default();
            let patches = patches(&tiles, scene.cell, offset, &mut palette);
            let label = Label::new("layer", &[&layer.name, &layer.user_type], texts([&layer.properties]));
            let label = Label { kind: format!("layer {}", quote(&layer.name)), ..label };
            scene.layers.push(TileLayer { label, tile: scene.cell, palette: palette.labels, patches });
        }
        LayerType::Image(_) => {}
    }
}

fn patches(layer: &tiled::TileLayer, tile: [f64; 2], offset: [f64; 2], palette: &mut Palette) -> Vec<Patch> {
    let mut patch = |first: [i32; 2], [columns, rows]: [u32; 2]| {
        let places = (0..rows as i32).flat_map(|y| (0..columns as i32).map(move |x| (first[0] + x, first[1] + y)));
        Patch {
            corner: [0, 1].map(|axis| offset[axis] + f64::from(first[axis]) * tile[axis]),
            columns: columns as usize,
            tiles: places.map(|(x, y)| layer.get_tile(x, y).map_or(0, |tile| palette.number(tile))).collect(),
        }
    };
    match layer {
        tiled::TileLayer::Finite(finite) => vec![patch([0, 0], [finite.width(), finite.height()])],
        tiled::TileLayer::Infinite(infinite) => {
            let size = [ChunkData::WIDTH, ChunkData::HEIGHT];
            // The crate keeps chunks in an order that differs from run to run.
            let mut chunks: Vec<(i32, i32)> = infinite.chunks().map(|((x, y), _)| (y, x)).collect();
            chunks.sort_unstable();
            chunks.into_iter().map(|(y, x)| patch([x * size[0] as i32, y * size[1] as i32], size)).collect()
        }
    }
}

/// The kinds of tile met in a layer.
#[derive(Default)]
struct Palette {
    numbers: HashMap<(usize, u32), u32>,
    labels: Vec<Label>,
}

impl Palette {
    /// The tile's place among the labels, from 1.
    fn number(&mut self, tile: LayerTile) -> u32 {
        // Tiles that their tileset says nothing about are all alike.
        let data = tile.get_tile();
        let identity = if data.is_some() { (tile.tileset_index(), tile.id()) } else { (usize::MAX, 0) };
        *self.numbers.entry(identity).or_insert_with(|| {
            let label = data.map(|data| Label::new("tile", &[&data.user_type], texts([&data.properties])));
            self.labels.push(label.unwrap_or_default());
            self.labels.len() as u32
        })
    }
}

/// Properties in the order of their names. Those of a later set replace those of an earlier one.
fn texts<'a>(sets: impl IntoIterator<Item = &'a Properties>) -> Vec<(String, String)> {
    let texts = sets.into_iter().flatten().filter_map(|(name, value)| match value {
        PropertyValue::StringValue(text) => Some((name.clone(), text.clone())),
        _ => None,
    });
    texts.collect::<BTreeMap<_, _>>().into_iter().collect()
}

fn object(object: tiled::Object, layer: &str, offset: [f64; 2]) -> Object {
    // A tile object inherits its tile's class and properties.
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let class = match &tile {
        Some(tile) if object.user_type.is_empty() => &tile.user_type,
        _ => &object.user_type,
    };
    let properties = texts(tile.iter().map(|tile| &tile.properties).chain([&object.properties]));
    let label = if object.name.is_empty() && class.is_empty() {
        Label::new("unnamed object in layer", &[if layer.is_empty() { "unnamed" } else { layer }], properties)
    } else {
        Label::new("object", &[&object.name, class], properties)
    };
    let figure = figure(object, [offset[0] + f64::from(object.x), offset[1] + f64::from(object.y)]);
    Object { label, identity: format!("id {}", object.id()), figure: figure.turned_clockwise(object.rotation.into()) }
}

fn figure(object: tiled::Object, anchor: [f64; 2]) -> Figure {
    let corners = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| [x.into(), y.into()]).collect::<Vec<_>>();
    let (outline, size) = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. } => {
            (Outline::Rectangle, [width, height])
        }
        ObjectShape::Ellipse { width, height } => (Outline::Ellipse, [width, height]),
        ObjectShape::Capsule { width, height } => (Outline::Capsule, [width, height]),
        ObjectShape::Point(..) => (Outline::Rectangle, [0.0; 2]),
        ObjectShape::Polygon { ref points } => {
            return Figure::around(Outline::Polygon(corners(points)), anchor, &corners(points));
        }
        ObjectShape::Polyline { ref points } => return Figure::around(Outline::Line, anchor, &corners(points)),
    };
    let Some(tileset) = object.get_tile().map(|tile| tile.get_tileset()) else {
        return Figure::boxed(outline, anchor, size.map(f64::from), [0.0; 2]);
    };
    // Old maps give a tile object no size of its own.
    let natural = [tileset.tile_width, tileset.tile_height];
    let size = [0, 1].map(|axis| if size[axis] == 0.0 { natural[axis].into() } else { size[axis].into() });
    let pivot = match tileset.object_alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    };
    Figure::boxed(outline, anchor, size, pivot)
}

//! Turns the layers of an LDtk level into a scene.

use std::collections::HashMap;

use serde_json::Value;

use super::EDITOR;
use super::json::{Definitions, Entity, Field, Layer, LayerDefinition, LdtkLevel, ValueDefinition};
use crate::maps::editor::keys::TakenNames;
use crate::maps::editor::label::{Label, Property, Role, Tile};
use crate::maps::editor::scene::{Object, Patch, Scene, TileLayer};
use crate::maps::editor::shape::{Figure, Point, Shape, minus, plus};
use crate::maps::editor::{damaged, json_text};
use crate::support::error::Result;
use crate::support::words::quote;

/// Tells whether a tile means anything, given the names that are taken in its scene.
pub type Matters<'a> = &'a dyn Fn(&Label, &TakenNames<'_>) -> bool;

/// A project's definitions, for looking up.
#[derive(Default)]
pub struct Catalogue {
    layers: HashMap<i64, LayerDefinition>,
    tileset_names: HashMap<i64, String>,
    /// The tags of each tile, by its tileset and its id.
    enum_tags: HashMap<(i64, u32), Vec<String>>,
    custom_data: HashMap<(i64, u32), String>,
    entity_tags: HashMap<String, Vec<String>>,
}

impl Catalogue {
    pub fn new(definitions: Definitions) -> Self {
        let mut catalogue = Self {
            layers: definitions.layers.into_iter().map(|layer| (layer.uid, layer)).collect(),
            entity_tags: definitions.entities.into_iter().map(|entity| (entity.identifier, entity.tags)).collect(),
            ..Self::default()
        };
        for tileset in definitions.tilesets {
            for tag in &tileset.enum_tags {
                for &id in &tag.tile_ids {
                    catalogue.enum_tags.entry((tileset.uid, id)).or_default().push(tag.enum_value_id.clone());
                }
            }
            for custom in tileset.custom_data {
                catalogue.custom_data.insert((tileset.uid, custom.tile_id), custom.data);
            }
            catalogue.tileset_names.insert(tileset.uid, tileset.identifier);
        }
        catalogue
    }

    pub fn scene(&self, level: &LdtkLevel, matters: Matters<'_>) -> Result<Scene> {
        let mut scene = Scene::default();
        // Each layer from the lowest up, with the index of its pictures among the scene's layers.
        let mut layers = Vec::new();
        for layer in level.layer_instances.iter().flatten().rev() {
            layers.push((layer, scene.layers.len()));
            scene.layers.push(self.pictures(layer));
            // An IntGrid's own values say more than the tiles that its rules paint on them, so they lie on top.
            if layer.kind == "IntGrid" {
                scene.layers.push(self.values(layer)?);
            }
            scene.objects.extend(layer.entity_instances.iter().map(|entity| self.object(layer, entity)));
        }
        let grid = self.grid_layer(&scene, &layers, matters).ok_or_else(|| damaged(EDITOR, "it has no layers"))?;
        let cell = f64::from(grid.grid_size.get());
        scene.cell = [cell; 2];
        // The cells line up with that layer's, as near to the level's corner as they can.
        scene.origin = offset(grid).map(|offset| offset - (offset / cell - 0.5).ceil() * cell);
        scene.size = Some([level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(grid.grid_size.get()) as usize));
        Ok(scene)
    }

    /// The layer whose grid gives the cells. The finest one that matters loses no detail, and is not upset by finer
    /// decoration. If none matters, the kind of layer decides before the size.
    fn grid_layer<'a>(&self, scene: &Scene, layers: &[(&'a Layer, usize)], matters: Matters<'_>) -> Option<&'a Layer> {
        let taken = scene.taken_names();
        let mut in_use = Vec::new();
        for &(layer, pictures) in layers {
            let values: Vec<Label> = self.defined_values(layer).iter().map(|it| self.value_label(layer, it)).collect();
            let mut labels = values.iter().chain(&scene.layers[pictures].palette);
            if labels.any(|label| !label.is_parallax && matters(label, &taken)) {
                in_use.push(layer);
            }
        }
        let kind_order = |layer: &Layer| match layer.kind.as_str() {
            "IntGrid" => 0,
            "Entities" => 1,
            _ => 2,
        };
        if in_use.is_empty() {
            return layers.iter().map(|&(layer, _)| layer).min_by_key(|layer| (kind_order(layer), layer.grid_size));
        }
        in_use.into_iter().min_by_key(|layer| (layer.grid_size, kind_order(layer)))
    }

    fn defined_values(&self, layer: &Layer) -> &[ValueDefinition] {
        match self.layers.get(&layer.definition) {
            Some(definition) if layer.kind == "IntGrid" => &definition.int_grid_values,
            _ => &[],
        }
    }

    fn is_parallax(&self, layer: &Layer) -> bool {
        self.layers.get(&layer.definition).is_some_and(|it| it.parallax_factor_x != 0.0 || it.parallax_factor_y != 0.0)
    }

    /// A value that was given no identifier goes by its layer's: `Collisions:1`, or just `Collisions`.
    fn value_label(&self, layer: &Layer, value: &ValueDefinition) -> Label {
        let name = value.identifier.clone().unwrap_or_else(|| format!("{}:{}", layer.identifier, value.value));
        let mut label = Label::new("IntGrid value", &[&name]);
        label.is_parallax = self.is_parallax(layer);
        if value.identifier.is_none() {
            label.add_names(Role::Own, [&layer.identifier]);
        }
        let groups = self.layers.get(&layer.definition).into_iter().flat_map(|it| &it.int_grid_values_groups);
        let own_groups = groups.filter(|group| Some(group.uid) == value.group_uid);
        label.add_names(Role::Tag, own_groups.filter_map(|group| group.identifier.as_ref()));
        label
    }

    /// The values of an IntGrid, as tiles.
    fn values(&self, layer: &Layer) -> Result<TileLayer> {
        let mut values = empty_layer(layer);
        let description = &values.description;
        let Layer { rows, columns, .. } = *layer;
        let found = layer.int_grid_csv.len();
        if found as u64 != u64::from(rows) * u64::from(columns) {
            return Err(damaged(EDITOR, format!("{description} has {found} values for its {rows} × {columns} cells")));
        }
        let defined: HashMap<u32, _> = self.defined_values(layer).iter().map(|value| (value.value, value)).collect();
        let tiles = layer.int_grid_csv.clone();
        values.patches.push(Patch { corner: offset(layer), columns: columns as usize, tiles });
        values.palette =
            Patch::build_palette(&mut values.patches, u32::MAX, |value, cell| match defined.get(&value) {
                Some(definition) => Ok(self.value_label(layer, definition)),
                None => Err(damaged(EDITOR, format!("{description} does not define the value {value} at {cell:?}"))),
            })?;
        Ok(values)
    }

    /// The tiles that were placed by hand or by rules. Those side by side share a patch.
    fn pictures(&self, layer: &Layer) -> TileLayer {
        let mut pictures = empty_layer(layer);
        let tile_width = pictures.tile_size[0];
        let mut numbers = HashMap::new();
        for placed in layer.auto_tiles.iter().chain(&layer.grid_tiles) {
            let number = *numbers.entry(placed.id).or_insert_with(|| {
                pictures.palette.push(self.picture_label(layer, placed.id));
                pictures.palette.len() as u32
            });
            let corner = plus(placed.px.map(f64::from), pictures.offset);
            match pictures.patches.last_mut() {
                Some(patch) if continues(patch, corner, tile_width) => {
                    patch.columns += 1;
                    patch.tiles.push(number);
                }
                _ => pictures.patches.push(Patch { corner, columns: 1, tiles: vec![number] }),
            }
        }
        pictures
    }

    fn picture_label(&self, layer: &Layer, id: Option<u32>) -> Label {
        let mut label = Label { is_parallax: self.is_parallax(layer), ..Label::default() };
        match layer.kind.as_str() {
            "Tiles" => label.add_names(Role::TilesLayer, [&layer.identifier]),
            "AutoLayer" => label.add_names(Role::AutoLayer, [&layer.identifier]),
            _ => {}
        }
        let Some(id) = id else { return label };
        let uid = layer.tileset.unwrap_or(-1);
        if let Some(data) = self.custom_data.get(&(uid, id)) {
            let values = vec![data.clone()];
            label.properties.push(Property { name: "data".to_owned(), values, ..Property::default() });
        }
        let tileset = self.tileset_names.get(&uid).cloned().unwrap_or_default();
        label.add_names(Role::Tag, self.enum_tags.get(&(uid, id)).into_iter().flatten());
        label.add_names(Role::Tileset, [&tileset]);
        label.tile = Some(Tile { tileset, id, image: None, has_collision: false, offset: [0.0; 2] });
        label
    }

    fn object(&self, layer: &Layer, entity: &Entity) -> Object {
        let name = if entity.identifier.is_empty() { "unnamed" } else { &entity.identifier };
        let mut label = Label::new("entity", &[name]);
        label.properties = entity.field_instances.iter().map(property).collect();
        label.is_object = true;
        label.is_parallax = self.is_parallax(layer);
        if let Some(tags) = entity.tags.as_ref().or_else(|| self.entity_tags.get(&entity.identifier)) {
            label.add_names(Role::Tag, tags);
        }
        let anchor = plus(entity.px.map(f64::from), offset(layer));
        let size = [entity.width, entity.height].map(f64::from);
        Object {
            label,
            identity: format!("x {}, y {}", entity.px[0], entity.px[1]),
            layer: layer.identifier.clone(),
            offset: offset(layer),
            figure: Figure::boxed(Shape::Rectangle, anchor, size, entity.pivot.map(f64::from)),
        }
    }
}

fn offset(layer: &Layer) -> Point {
    [layer.offset_x, layer.offset_y].map(f64::from)
}

fn empty_layer(layer: &Layer) -> TileLayer {
    TileLayer {
        description: format!("layer {}", quote(&layer.identifier)),
        tile_size: [layer.grid_size.get().into(); 2],
        offset: offset(layer),
        palette: Vec::new(),
        patches: Vec::new(),
    }
}

/// Whether a tile at `corner` comes right after a patch of one row.
fn continues(patch: &Patch, corner: Point, tile_width: f64) -> bool {
    let [across, down] = minus(corner, patch.corner);
    across - patch.columns as f64 * tile_width == 0.0 && down == 0.0
}

fn property(field: &Field) -> Property {
    let items = match &field.value {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    let mut values: Vec<String> = items.iter().filter_map(json_text).collect();
    let has_parts = items.iter().any(Value::is_object);
    if has_parts {
        values.push(Property::PARTS.to_owned());
    }
    let is_opaque = has_parts || field.kind.contains("FilePath");
    Property { name: field.identifier.clone(), values, is_opaque, ..Property::default() }
}

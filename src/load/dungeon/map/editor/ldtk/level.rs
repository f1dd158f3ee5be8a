//! A level's layers, as a scene.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::EDITOR;
use super::json::{Definitions, Entity, Field, Layer, LayerDefinition, Level, ValueDefinition};
use crate::error::Result;
use crate::load::dungeon::map::editor::files::damaged;
use crate::load::dungeon::map::editor::label::{Label, Property, Role, Tile, json_text};
use crate::load::dungeon::map::editor::scene::{Object, Patch, Scene, TileLayer};
use crate::load::dungeon::map::editor::shape::{Figure, Outline};
use crate::words::quote;

/// Whether a tile means anything, among the names that are taken in its scene.
pub type HasUse<'a> = &'a dyn Fn(&Label, &HashSet<&str>) -> bool;

/// A project's definitions, for looking up.
#[derive(Default)]
pub struct Catalogue {
    layers: HashMap<i64, LayerDefinition>,
    tilesets: HashMap<i64, String>,
    /// By tileset and tile.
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
            catalogue
                .custom_data
                .extend(tileset.custom_data.into_iter().map(|it| ((tileset.uid, it.tile_id), it.data)));
            catalogue.tilesets.insert(tileset.uid, tileset.identifier);
        }
        catalogue
    }

    pub fn scene(&self, level: &Level, has_use: HasUse<'_>) -> Result<Scene> {
        let layers: Vec<&Layer> = level.layer_instances.iter().flatten().rev().collect();
        let (mut scene, mut pictures) = (Scene::default(), Vec::new());
        for &layer in &layers {
            // An IntGrid's own values say more than the tiles that its rules paint on them.
            pictures.push(scene.layers.len());
            scene.layers.push(self.pictures(layer));
            if layer.kind == "IntGrid" {
                scene.layers.push(self.values(layer)?);
            }
            scene.objects.extend(layer.entity_instances.iter().map(|entity| self.object(layer, entity)));
        }
        // The finest grid that the legend has a use for loses no detail, and is not upset by finer decoration.
        let taken = scene.taken_names();
        let rank = |&(layer, pictures): &(&&Layer, usize)| {
            let values: Vec<Label> = self.defined(layer).iter().map(|value| self.label_of(layer, value)).collect();
            let mut labels = values.iter().chain(&scene.layers[pictures].palette);
            let is_idle = !labels.any(|label| !label.is_parallax && has_use(label, &taken));
            let kind = ["IntGrid", "Entities"].map(|kind| layer.kind != kind);
            (is_idle.then_some(kind), layer.grid_size, kind)
        };
        let (grid, _) =
            layers.iter().zip(pictures).min_by_key(rank).ok_or_else(|| damaged(EDITOR, "it has no layers"))?;
        let size = f64::from(grid.grid_size.get());
        Ok(Scene {
            cell: [size; 2],
            // The cells line up with that layer's, as near to the level's corner as they can.
            origin: offset(grid).map(|offset| offset - (offset / size - 0.5).ceil() * size),
            size: Some([level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(grid.grid_size.get()) as usize)),
            ..scene
        })
    }

    fn defined(&self, layer: &Layer) -> &[ValueDefinition] {
        self.layers.get(&layer.definition).filter(|_| layer.kind == "IntGrid").map_or(&[], |it| &it.int_grid_values)
    }

    fn is_parallax(&self, layer: &Layer) -> bool {
        self.layers.get(&layer.definition).is_some_and(|it| it.parallax_factor_x != 0.0 || it.parallax_factor_y != 0.0)
    }

    /// A value that was given no identifier goes by its layer's: `Collisions:1`, or just `Collisions`.
    fn label_of(&self, layer: &Layer, value: &ValueDefinition) -> Label {
        let name = value.identifier.clone().unwrap_or_else(|| format!("{}:{}", layer.identifier, value.value));
        let groups = self.layers.get(&layer.definition).into_iter().flat_map(|it| &it.int_grid_values_groups);
        let group = groups.filter(|group| Some(group.uid) == value.group_uid).filter_map(|it| it.identifier.as_ref());
        Label { is_parallax: self.is_parallax(layer), ..Label::new("IntGrid value", &[&name]) }
            .named(Role::Own, value.identifier.is_none().then_some(&layer.identifier))
            .named(Role::Tag, group)
    }

    fn values(&self, layer: &Layer) -> Result<TileLayer> {
        let mut values = empty(layer);
        let (kind, found, rows, columns) = (&values.kind, layer.int_grid_csv.len(), layer.rows, layer.columns);
        if found as u64 != u64::from(rows) * u64::from(columns) {
            return Err(damaged(EDITOR, format!("{kind} has {found} values for its {rows} × {columns} cells")));
        }
        let defined: HashMap<u32, _> = self.defined(layer).iter().map(|value| (value.value, value)).collect();
        let mut patch = Patch { corner: offset(layer), columns: columns as usize, tiles: layer.int_grid_csv.clone() };
        values.palette = Patch::palette(std::slice::from_mut(&mut patch), u32::MAX, |value, cell| {
            let undefined = || damaged(EDITOR, format!("{kind} does not define the value {value} at {cell:?}"));
            Ok(self.label_of(layer, defined.get(&value).ok_or_else(undefined)?))
        })?;
        values.patches.push(patch);
        Ok(values)
    }

    /// The tiles that were placed by hand or by rules. Those side by side share a patch.
    fn pictures(&self, layer: &Layer) -> TileLayer {
        let (mut pictures, mut places) = (empty(layer), HashMap::new());
        let role = match layer.kind.as_str() {
            "Tiles" => Some(Role::TilesLayer),
            "AutoLayer" => Some(Role::AutoLayer),
            _ => None,
        };
        for placed in layer.auto_tiles.iter().chain(&layer.grid_tiles) {
            let place = *places.entry(placed.id).or_insert_with(|| {
                let label = placed.id.map(|id| self.tile(layer.tileset.unwrap_or(-1), id)).unwrap_or_default();
                let label = role.into_iter().fold(label, |label, role| label.named(role, [&layer.identifier]));
                pictures.palette.push(Label { is_parallax: self.is_parallax(layer), ..label });
                pictures.palette.len() as u32
            });
            let corner = [0, 1].map(|axis| f64::from(placed.px[axis]) + offset(layer)[axis]);
            let is_next = |patch: &Patch| {
                let way = [
                    corner[0] - patch.corner[0] - patch.columns as f64 * pictures.tile[0],
                    corner[1] - patch.corner[1],
                ];
                way.iter().all(|&pixels| pixels == 0.0)
            };
            match pictures.patches.last_mut().filter(|patch| is_next(patch)) {
                Some(patch) => {
                    patch.columns += 1;
                    patch.tiles.push(place);
                }
                None => pictures.patches.push(Patch { corner, columns: 1, tiles: vec![place] }),
            }
        }
        pictures
    }

    fn tile(&self, tileset: i64, id: u32) -> Label {
        let name = self.tilesets.get(&tileset).cloned().unwrap_or_default();
        let data = self.custom_data.get(&(tileset, id));
        let data =
            data.map(|data| Property { name: "data".to_owned(), values: vec![data.clone()], ..Property::default() });
        let tile = Tile { tileset: name.clone(), id, has_collision: false, shift: [0.0; 2] };
        Label { tile: Some(tile), properties: data.into_iter().collect(), ..Label::default() }
            .named(Role::Tag, self.enum_tags.get(&(tileset, id)).into_iter().flatten())
            .named(Role::Tileset, [name])
    }

    fn object(&self, layer: &Layer, entity: &Entity) -> Object {
        let tags = entity.tags.as_ref().or_else(|| self.entity_tags.get(&entity.identifier));
        let label = Label {
            properties: entity.field_instances.iter().map(property).collect(),
            is_object: true,
            is_parallax: self.is_parallax(layer),
            ..Label::new("entity", &[if entity.identifier.is_empty() { "unnamed" } else { &entity.identifier }])
                .named(Role::Tag, tags.into_iter().flatten())
        };
        let anchor = [0, 1].map(|axis| f64::from(entity.px[axis]) + offset(layer)[axis]);
        let size = [entity.width, entity.height].map(f64::from);
        Object {
            label,
            identity: format!("x {}, y {}", entity.px[0], entity.px[1]),
            layer: layer.identifier.clone(),
            offset: offset(layer),
            figure: Figure::boxed(Outline::Rectangle, anchor, size, entity.pivot.map(f64::from)),
        }
    }
}

fn offset(layer: &Layer) -> [f64; 2] {
    [layer.offset_x, layer.offset_y].map(f64::from)
}

fn empty(layer: &Layer) -> TileLayer {
    let kind = format!("layer {}", quote(&layer.identifier));
    TileLayer {
        kind,
        tile: [layer.grid_size.get().into(); 2],
        offset: offset(layer),
        palette: Vec::new(),
        patches: Vec::new(),
    }
}

fn property(field: &Field) -> Property {
    let items = field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice);
    let has_parts = items.iter().any(Value::is_object);
    Property {
        name: field.identifier.clone(),
        values: items.iter().filter_map(json_text).chain(has_parts.then(|| Property::PARTS.to_owned())).collect(),
        is_opaque: has_parts || field.kind.contains("FilePath"),
        ..Property::default()
    }
}

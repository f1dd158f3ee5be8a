//! Projects of the `LDtk` editor. Of each level only the `IntGrid` and entity layers are read; the others are pictures.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::label::{Label, json_text};
use super::layering::Layering;
use super::scene::{Object, Patch, Scene, TileLayer};
use super::shape::{Figure, Outline};
use super::{damaged, parse_json, read_input};
use crate::error::{Error, Result};
use crate::load::dungeon::map::drawing::{Drawing, Inputs};
use crate::load::dungeon::map::legend::{Legend, Meaning};
use crate::words::{list, quote, suggest};

const EDITOR: &str = "LDtk";

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    /// The topmost first.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    grid_size: NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: i32,
    #[serde(rename = "layerDefUid")]
    definition: i64,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__pivot", default)]
    pivot: [f32; 2],
    px: [i32; 2],
    width: u32,
    height: u32,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

/// The levels of a project under their names, or only `map_level`.
pub fn read(
    path: &Path,
    map_level: Option<&str>,
    layering: &mut Layering,
    inputs: &mut Inputs,
) -> Result<Vec<(Option<String>, Result<Drawing>)>> {
    let project: Project = parse_json(EDITOR, &read_input(path, inputs)?)?;
    let drawings = project.choose(map_level)?.into_iter().map(|(name, level)| {
        let drawing = draw_level(path, &project.defs, level, layering, inputs);
        let drawing = drawing.map_err(|error| error.about(format!("level {}", quote(&name))).in_file(path));
        (Some(name), drawing)
    });
    Ok(drawings.collect())
}

impl Project {
    /// A level is named by its identifier, or as `World/Level` where two worlds share that.
    fn choose(&self, map_level: Option<&str>) -> Result<Vec<(String, &Level)>> {
        let in_worlds = self.worlds.iter().flat_map(|world| {
            world.levels.iter().map(|level| (format!("{}/{}", world.identifier, level.identifier), level))
        });
        let all: Vec<_> = self.levels.iter().map(|level| (level.identifier.clone(), level)).chain(in_worlds).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for (_, level) in &all {
            *uses.entry(&level.identifier).or_default() += 1;
        }
        let name = |(full, level): &(String, &Level)| {
            if uses[level.identifier.as_str()] > 1 { full } else { &level.identifier }.clone()
        };
        let is_chosen = |(full, level): &&(String, &Level)| {
            map_level.is_none_or(|wanted| wanted == full || wanted == level.identifier)
        };
        let chosen: Vec<_> = all.iter().filter(is_chosen).map(|entry| (name(entry), entry.1)).collect();
        match (map_level, chosen.len()) {
            (None, 0) => Err(Error::invalid("the project has no levels").fix("add one in LDtk")),
            (Some(wanted), 0) => {
                let names: Vec<String> = all.iter().map(name).collect();
                Err(Error::invalid(format!("the project has no level {}", quote(wanted)))
                    .or_fix(suggest(wanted, names.iter().map(String::as_str))))
            }
            (Some(wanted), 2..) => Err(Error::invalid(format!("more than one world has a level {}", quote(wanted)))
                .fix(format!("set `map_level` to one of {}", list(chosen.iter().map(|(name, _)| quote(name)))))),
            _ => Ok(chosen),
        }
    }
}

fn draw_level(
    project: &Path,
    definitions: &Definitions,
    level: &Level,
    layering: &mut Layering,
    inputs: &mut Inputs,
) -> Result<Drawing> {
    let mut draw = |level: &Level| layering.draw(&level.scene(definitions, layering.legend)?);
    match &level.external_rel_path {
        Some(relative) if level.layer_instances.is_none() => {
            let path = project.with_file_name("").join(relative.replace('\\', "/"));
            let level = read_input(&path, inputs).and_then(|text| parse_json(EDITOR, &text));
            level.and_then(|level| draw(&level)).map_err(|error| error.in_file(&path))
        }
        _ => draw(level),
    }
}

impl Level {
    fn scene(&self, definitions: &Definitions, legend: &Legend) -> Result<Scene> {
        let layers = self.layer_instances.as_deref().unwrap_or_default();
        // The finest grid that the legend has a use for loses no detail, and is not upset by finer decoration.
        let rank = |layer: &&Layer| {
            let matters = |label: Label| !matches!(label.meaning(legend), Ok(None | Some(Meaning::Scenery)));
            let has_use = layer.values(definitions).iter().any(|value| matters(layer.label_of(value)));
            (!has_use, layer.kind != "IntGrid", layer.kind != "Entities", layer.grid_size)
        };
        let grid = layers.iter().rev().min_by_key(rank).ok_or_else(|| damaged(EDITOR, "it has no layers"))?;
        let size = f64::from(grid.grid_size.get());
        let int_grids = layers.iter().rev().filter(|layer| layer.kind == "IntGrid");
        Ok(Scene {
            cell: [size; 2],
            // The cells line up with that layer's, as near to the level's corner as they can.
            origin: grid.offset().map(|offset| offset - (offset / size - 0.5).ceil() * size),
            size: Some([self.px_wid, self.px_hei].map(|pixels| pixels.div_ceil(grid.grid_size.get()) as usize)),
            is_void_solid: false,
            layers: int_grids.map(|layer| layer.tiles(definitions)).collect::<Result<_>>()?,
            objects: layers.iter().rev().flat_map(Layer::objects).collect(),
        })
    }
}

impl Layer {
    fn offset(&self) -> [f64; 2] {
        [self.offset_x, self.offset_y].map(f64::from)
    }

    fn values<'a>(&self, definitions: &'a Definitions) -> &'a [ValueDefinition] {
        let definition = definitions.layers.iter().find(|definition| definition.uid == self.definition);
        definition.filter(|_| self.kind == "IntGrid").map_or(&[], |definition| &definition.int_grid_values)
    }

    /// A value that was given no identifier goes by its layer's: `Collisions:1`, or just `Collisions`.
    fn label_of(&self, value: &ValueDefinition) -> Label {
        let name = value.identifier.clone().unwrap_or_else(|| format!("{}:{}", self.identifier, value.value));
        let mut label = Label::new("IntGrid value", &[&name], Vec::new());
        label.names.extend(value.identifier.is_none().then(|| self.identifier.clone()));
        label
    }

    fn tiles(&self, definitions: &Definitions) -> Result<TileLayer> {
        let kind = format!("layer {}", quote(&self.identifier));
        let (found, rows, columns) = (self.int_grid_csv.len(), self.rows, self.columns);
        if found as u64 != u64::from(rows) * u64::from(columns) {
            return Err(damaged(EDITOR, format!("{kind} has {found} values for its {rows} × {columns} cells")));
        }
        let defined: HashMap<u32, _> = self.values(definitions).iter().map(|value| (value.value, value)).collect();
        let (mut palette, mut places) = (Vec::new(), HashMap::from([(0, 0)]));
        let place = |(index, &value): (usize, &u32)| {
            if let Some(&place) = places.get(&value) {
                return Ok(place);
            }
            let cell = [index / columns as usize, index % columns as usize];
            let undefined = || damaged(EDITOR, format!("{kind} does not define the value {value} at {cell:?}"));
            palette.push(self.label_of(defined.get(&value).ok_or_else(undefined)?));
            places.insert(value, palette.len() as u32);
            Ok(palette.len() as u32)
        };
        let tiles = self.int_grid_csv.iter().enumerate().map(place).collect::<Result<_>>()?;
        Ok(TileLayer {
            label: Label { kind, ..Label::default() },
            tile: [self.grid_size.get().into(); 2],
            palette,
            patches: vec![Patch { corner: self.offset(), columns: columns as usize, tiles }],
        })
    }

    fn objects(&self) -> impl Iterator<Item = Object> {
        self.entity_instances.iter().map(|entity| {
            let fields = entity.field_instances.iter().flat_map(|field| {
                let values = field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice);
                values.iter().filter_map(json_text).map(|value| (field.identifier.clone(), value))
            });
            let anchor = [0, 1].map(|axis| f64::from(entity.px[axis]) + self.offset()[axis]);
            let size = [entity.width, entity.height].map(f64::from);
            Object {
                label: Label::new("entity", &[&entity.identifier], fields.collect()),
                identity: format!("x {}, y {}", entity.px[0], entity.px[1]),
                figure: Figure::boxed(Outline::Rectangle, anchor, size, entity.pivot.map(f64::from)),
            }
        })
    }
}

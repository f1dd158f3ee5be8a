//! Turns Tiled's JSON into the elements of its XML. The two formats use the same names for nearly everything.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::element::Element;
use super::{EDITOR, damaged};
use crate::maps::editor::{json_text, parse_json};
use crate::support::error::Result;

/// A map, layer, chunk, object, tileset, tile or template.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct JsonNode {
    tilesets: Vec<JsonNode>,
    layers: Vec<JsonNode>,
    chunks: Vec<JsonNode>,
    objects: Vec<JsonNode>,
    /// A list. Before Tiled 1.2 it was a table by id, and the tiles' properties were in `tileproperties`.
    tiles: Value,
    tileproperties: BTreeMap<String, Value>,
    tileoffset: Option<Box<JsonNode>>,
    terrains: Vec<JsonNode>,
    wangsets: Vec<JsonNode>,
    colors: Vec<JsonNode>,
    wangtiles: Vec<JsonNode>,
    objectgroup: Option<Box<JsonNode>>,
    tileset: Option<Box<JsonNode>>,
    object: Option<Box<JsonNode>>,
    properties: Value,
    polygon: Option<Vec<JsonPoint>>,
    polyline: Option<Vec<JsonPoint>>,
    /// This stays text, since a large layer would take many times the memory as values.
    data: Option<Box<RawValue>>,
    #[serde(flatten)]
    attributes: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct JsonPoint {
    x: f64,
    y: f64,
}

/// The root of a map, tileset or template.
pub fn parse(text: &str) -> Result<Element> {
    let root: JsonNode = parse_json(EDITOR, text)?;
    let name = match &root.attributes {
        _ if root.object.is_some() => "template",
        keys if keys.contains_key("orientation") || !root.layers.is_empty() => "map",
        keys if keys.contains_key("tilewidth") => "tileset",
        _ => return Err(damaged("it is not a map, a tileset or a template")),
    };
    root.into_element(name)
}

impl JsonNode {
    fn into_element(self, name: &str) -> Result<Element> {
        let mut element = Element::named(name);
        copy_attributes(&self.attributes, &mut element);
        if let Some(points) = &self.polygon {
            element.children.push(outline("polygon", points));
        }
        if let Some(points) = &self.polyline {
            element.children.push(outline("polyline", points));
        }
        if !self.properties.is_null() {
            element.children.push(properties(&self.properties));
        }
        add_layers(&mut element, self.layers)?;
        if name == "tile" {
            move_image_to_child(&mut element);
        }

        let tiles = tiles(self.tiles, self.tileproperties)?;
        add_children(&mut element, "tileset", self.tilesets)?;
        add_children(&mut element, "tileset", self.tileset.map(|node| *node))?;
        add_children(&mut element, "object", self.objects)?;
        add_children(&mut element, "object", self.object.map(|node| *node))?;
        add_children(&mut element, "objectgroup", self.objectgroup.map(|node| *node))?;
        add_children(&mut element, "tile", tiles)?;
        add_children(&mut element, "tileoffset", self.tileoffset.map(|node| *node))?;
        add_children(&mut element, "wangcolor", self.colors)?;
        add_children(&mut element, "wangtile", self.wangtiles)?;
        add_list(&mut element, "terraintypes", "terrain", self.terrains)?;
        add_list(&mut element, "wangsets", "wangset", self.wangsets)?;

        if let Some(data) = &self.data {
            element.text = data_text(data)?;
        }
        if name == "layer" {
            move_tiles_to_data(&mut element, self.chunks)?;
        }
        Ok(element)
    }
}

fn copy_attributes(attributes: &BTreeMap<String, Value>, element: &mut Element) {
    for (key, value) in attributes {
        match (key.as_str(), value) {
            ("ellipse" | "capsule" | "point", Value::Bool(true)) => element.children.push(Element::named(key)),
            (_, Value::Bool(flag)) => element.set(key, u8::from(*flag).to_string()),
            // Anything but an object or a tile has its class under `class`; its `type` says what it is.
            ("type", _) if !matches!(element.name.as_str(), "object" | "tile") => {}
            ("wangid" | "terrain", Value::Array(parts)) => {
                element.set(key, parts.iter().filter_map(json_text).collect::<Vec<_>>().join(","));
            }
            _ if let Some(text) = json_text(value) => element.set(key, text),
            _ => {}
        }
    }
}

fn add_children(parent: &mut Element, name: &str, nodes: impl IntoIterator<Item = JsonNode>) -> Result<()> {
    for node in nodes {
        parent.children.push(node.into_element(name)?);
    }
    Ok(())
}

/// Adds children that XML wraps in an element for the whole list.
fn add_list(parent: &mut Element, list_name: &str, item_name: &str, nodes: Vec<JsonNode>) -> Result<()> {
    if !nodes.is_empty() {
        let mut list = Element::named(list_name);
        add_children(&mut list, item_name, nodes)?;
        parent.children.push(list);
    }
    Ok(())
}

fn add_layers(parent: &mut Element, layers: Vec<JsonNode>) -> Result<()> {
    for layer in layers {
        let name = match layer.attributes.get("type").and_then(Value::as_str) {
            Some("tilelayer") => "layer",
            Some("objectgroup") => "objectgroup",
            Some("group") => "group",
            Some("imagelayer") => continue,
            _ => return Err(damaged("a layer has no known `type`")),
        };
        parent.children.push(layer.into_element(name)?);
    }
    Ok(())
}

/// In XML, the file and the size of a tile's image belong to a child called `image`.
fn move_image_to_child(tile: &mut Element) {
    let mut image = Element::named("image");
    for (in_json, in_xml) in [("image", "source"), ("imagewidth", "width"), ("imageheight", "height")] {
        if let Some(value) = tile.attributes.remove(in_json) {
            image.set(in_xml, value);
        }
    }
    tile.children.push(image);
}

/// In XML, a layer's tiles, its chunks and their encoding belong to a child called `data`.
fn move_tiles_to_data(layer: &mut Element, chunks: Vec<JsonNode>) -> Result<()> {
    let mut data = Element::named("data");
    data.text = std::mem::take(&mut layer.text);
    add_children(&mut data, "chunk", chunks)?;
    let encoding = layer.get("encoding");
    data.set("encoding", if encoding.is_empty() { "csv" } else { encoding });
    data.set("compression", layer.get("compression"));
    layer.children.push(data);
    Ok(())
}

/// The text of a layer's tiles: base64, or numbers with commas between.
fn data_text(data: &RawValue) -> Result<String> {
    match data.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(numbers) => Ok(numbers.to_owned()),
        None => serde_json::from_str(data.get()).map_err(|_| damaged("a layer's `data` is neither a list nor text")),
    }
}

fn outline(name: &str, points: &[JsonPoint]) -> Element {
    let mut outline = Element::named(name);
    outline.set("points", points.iter().map(|JsonPoint { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" "));
    outline
}

/// The tiles of a tileset, from either layout. `old_properties` is empty from Tiled 1.2 on.
fn tiles(written: Value, old_properties: BTreeMap<String, Value>) -> Result<Vec<JsonNode>> {
    let node =
        |tile| JsonNode::deserialize(tile).map_err(|_| damaged("a tileset has a tile that is not as Tiled writes it"));
    let mut by_id = BTreeMap::new();
    match written {
        Value::Array(list) => return list.into_iter().map(node).collect(),
        Value::Object(table) => {
            for (id, tile) in table {
                by_id.insert(id, node(tile)?);
            }
        }
        _ => {}
    }
    for (id, properties) in old_properties {
        by_id.entry(id).or_default().properties = properties;
    }
    let mut tiles = Vec::new();
    for (id, mut tile) in by_id {
        tile.attributes.insert("id".to_owned(), id.into());
        tiles.push(tile);
    }
    Ok(tiles)
}

/// A `properties` element. Properties and the members of a class are written as a list. The value of a class is a table
/// of values by name, as all properties were before Tiled 1.2.
pub fn properties(properties: &Value) -> Element {
    let children = match properties {
        Value::Array(list) => list.iter().map(property).collect(),
        Value::Object(table) => {
            table.iter().map(|(name, value)| property(&json!({"name": name, "value": value}))).collect()
        }
        _ => Vec::new(),
    };
    Element { children, ..Element::named("properties") }
}

/// A property, or an item of a list.
fn property(written: &Value) -> Element {
    let mut element = Element::named("property");
    for key in ["name", "type", "propertytype", "propertyType", "value"] {
        if let Some(text) = json_text(&written[key]) {
            element.set(&key.to_lowercase(), text);
        }
    }
    match &written["value"] {
        Value::Array(items) => {
            element.set("type", "list");
            let item = |item: &Value| if item.is_object() { property(item) } else { property(&json!({"value": item})) };
            element.children = items.iter().map(item).collect();
        }
        members @ Value::Object(_) => {
            element.set("type", "class");
            element.children.push(properties(members));
        }
        _ => {}
    }
    element
}

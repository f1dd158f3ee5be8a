//! Tiled's JSON as the elements of its XML. The two formats use the same names for nearly everything.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::element::Element;
use super::{EDITOR, damaged};
use crate::error::Result;
use crate::load::dungeon::map::editor::label::json_text;
use crate::load::dungeon::map::editor::parse_json;

/// A map, layer, chunk, object, tileset, tile or template.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Node {
    tilesets: Vec<Node>,
    layers: Vec<Node>,
    chunks: Vec<Node>,
    objects: Vec<Node>,
    tiles: Vec<Node>,
    tileset: Option<Box<Node>>,
    object: Option<Box<Node>>,
    properties: Vec<Property>,
    polygon: Option<Vec<Point>>,
    polyline: Option<Vec<Point>>,
    /// Left as text: parsed into values, a large layer would take many times the memory.
    data: Option<Box<RawValue>>,
    #[serde(flatten)]
    attributes: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    #[serde(default)]
    value: Value,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// The root of a map, tileset or template.
pub fn parse(text: &str) -> Result<Element> {
    let root: Node = parse_json(EDITOR, text)?;
    let name = match &root.attributes {
        _ if root.object.is_some() => "template",
        keys if keys.contains_key("orientation") || !root.layers.is_empty() => "map",
        keys if keys.contains_key("tilewidth") => "tileset",
        _ => return Err(damaged("it is not a map, a tileset or a template")),
    };
    root.into_element(name)
}

impl Node {
    fn into_element(self, name: &str) -> Result<Element> {
        let mut element = Element::named(name);
        for (key, value) in &self.attributes {
            match (key.as_str(), value) {
                ("ellipse" | "capsule" | "point", Value::Bool(true)) => element.children.push(Element::named(key)),
                (_, Value::Bool(flag)) => element.set(key, u8::from(*flag).to_string()),
                // Anything but an object or a tile has its class under `class`; its `type` says what it is.
                ("type", _) if !matches!(name, "object" | "tile") => {}
                _ => json_text(value).into_iter().for_each(|text| element.set(key, text)),
            }
        }
        for (name, points) in [("polygon", &self.polygon), ("polyline", &self.polyline)] {
            element.children.extend(points.as_deref().map(|points| outline(name, points)));
        }
        element.children.push(properties(&self.properties));
        for layer in self.layers {
            let name = match layer.attributes.get("type").and_then(Value::as_str) {
                Some("tilelayer") => "layer",
                Some("objectgroup") => "objectgroup",
                Some("group") => "group",
                Some("imagelayer") => continue,
                _ => return Err(damaged("a layer has no known `type`")),
            };
            element.children.push(layer.into_element(name)?);
        }
        let tilesets = self.tilesets.into_iter().chain(self.tileset.map(|node| *node)).map(|node| (node, "tileset"));
        let objects = self.objects.into_iter().chain(self.object.map(|node| *node)).map(|node| (node, "object"));
        for (node, name) in tilesets.chain(objects).chain(self.tiles.into_iter().map(|node| (node, "tile"))) {
            element.children.push(node.into_element(name)?);
        }
        let text = self.data.as_deref().map(data_text).transpose()?.unwrap_or_default();
        if name == "layer" {
            let chunks = self.chunks.into_iter().map(|chunk| chunk.into_element("chunk"));
            let mut data = Element { text, children: chunks.collect::<Result<_>>()?, ..Element::named("data") };
            data.set("encoding", Some(element.get("encoding")).filter(|name| !name.is_empty()).unwrap_or("csv"));
            data.set("compression", element.get("compression"));
            element.children.push(data);
        } else {
            element.text = text;
        }
        Ok(element)
    }
}

/// Base64, or numbers with commas between.
fn data_text(data: &RawValue) -> Result<String> {
    match data.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(numbers) => Ok(numbers.to_owned()),
        None => serde_json::from_str(data.get()).map_err(|_| damaged("a layer's `data` is neither a list nor text")),
    }
}

fn outline(name: &str, points: &[Point]) -> Element {
    let mut outline = Element::named(name);
    outline.set("points", points.iter().map(|Point { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" "));
    outline
}

fn properties(properties: &[Property]) -> Element {
    let children = properties.iter().filter_map(|Property { name, value }| {
        let mut property = Element::named("property");
        property.set("name", name);
        property.set("value", json_text(value)?);
        Some(property)
    });
    Element { children: children.collect(), ..Element::named("properties") }
}

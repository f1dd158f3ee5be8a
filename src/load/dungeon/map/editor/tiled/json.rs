//! Tiled's JSON as the elements of its XML. The two formats use the same names for nearly everything.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::element::Element;
use super::{EDITOR, damaged};
use crate::error::Result;
use crate::load::dungeon::map::editor::files::parse_json;
use crate::load::dungeon::map::editor::label::json_text;

/// A map, layer, chunk, object, tileset, tile or template.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Node {
    tilesets: Vec<Node>,
    layers: Vec<Node>,
    chunks: Vec<Node>,
    objects: Vec<Node>,
    /// A list; before Tiled 1.2, a table by id, with the tiles' properties in another.
    tiles: Value,
    tileproperties: BTreeMap<String, Value>,
    tileoffset: Option<Box<Node>>,
    terrains: Vec<Node>,
    wangsets: Vec<Node>,
    colors: Vec<Node>,
    wangtiles: Vec<Node>,
    objectgroup: Option<Box<Node>>,
    tileset: Option<Box<Node>>,
    object: Option<Box<Node>>,
    properties: Value,
    polygon: Option<Vec<Point>>,
    polyline: Option<Vec<Point>>,
    /// Left as text: parsed into values, a large layer would take many times the memory.
    data: Option<Box<RawValue>>,
    #[serde(flatten)]
    attributes: BTreeMap<String, Value>,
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
                ("wangid" | "terrain", Value::Array(places)) => {
                    element.set(key, places.iter().filter_map(json_text).collect::<Vec<_>>().join(","));
                }
                _ => json_text(value).into_iter().for_each(|text| element.set(key, text)),
            }
        }
        for (name, points) in [("polygon", &self.polygon), ("polyline", &self.polyline)] {
            element.children.extend(points.as_deref().map(|points| outline(name, points)));
        }
        element.children.extend((!self.properties.is_null()).then(|| properties(&self.properties)));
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
        if name == "tile" {
            let mut image = Element::named("image");
            for side in ["width", "height"] {
                image
                    .attributes
                    .extend(element.attributes.remove(&format!("image{side}")).map(|it| (side.to_owned(), it)));
            }
            element.children.push(image);
        }
        let elements = |name, nodes: Vec<Self>| nodes.into_iter().map(move |node| node.into_element(name));
        let one = |node: Option<Box<Self>>| node.into_iter().map(|node| *node).collect();
        for (name, nodes) in [
            ("tileset", self.tilesets),
            ("tileset", one(self.tileset)),
            ("object", self.objects),
            ("object", one(self.object)),
            ("objectgroup", one(self.objectgroup)),
            ("tile", tiles(self.tiles, self.tileproperties)?),
            ("tileoffset", one(self.tileoffset)),
            ("wangcolor", self.colors),
            ("wangtile", self.wangtiles),
        ] {
            element.children.extend(elements(name, nodes).collect::<Result<Vec<_>>>()?);
        }
        for (list, name, nodes) in [("terraintypes", "terrain", self.terrains), ("wangsets", "wangset", self.wangsets)]
        {
            if !nodes.is_empty() {
                element
                    .children
                    .push(Element { children: elements(name, nodes).collect::<Result<_>>()?, ..Element::named(list) });
            }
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

fn tiles(tiles: Value, properties: BTreeMap<String, Value>) -> Result<Vec<Node>> {
    let node =
        |tile| Node::deserialize(tile).map_err(|_| damaged("a tileset has a tile that is not as Tiled writes it"));
    let mut by_id = match tiles {
        Value::Array(tiles) => return tiles.into_iter().map(node).collect(),
        Value::Object(tiles) => tiles.into_iter().map(|(id, tile)| Ok((id, node(tile)?))).collect::<Result<_>>()?,
        _ => BTreeMap::new(),
    };
    for (id, properties) in properties {
        by_id.entry(id).or_default().properties = properties;
    }
    let with_id = |(id, mut tile): (String, Node)| {
        tile.attributes.insert("id".to_owned(), id.into());
        tile
    };
    Ok(by_id.into_iter().map(with_id).collect())
}

/// From a list of properties or of a class's members; or from a table of values by name, as a class's value is
/// written, and as all properties were before Tiled 1.2.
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
        element.attributes.extend(json_text(&written[key]).map(|text| (key.to_lowercase(), text)));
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

//! Checks one of Tiled's files, and writes what matters of it in the plainest XML.
//!
//! Only the elements and attributes listed here get through, so the `tiled` crate never sees a size that it would
//! allocate blindly, a layer that is too short, or a reference that could lead in a circle.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;

use super::element::Element;
use super::{damaged, data};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::dungeon::map::drawing::cell_count;
use crate::words::quote;

/// How far from the origin anything may lie, in pixels or in tiles.
const FARTHEST: f64 = 1e9;

/// What an attribute must be.
#[derive(Clone, Copy)]
enum Form {
    /// Any text, if it is there.
    Text,
    /// A path, if it is there.
    Path,
    /// A number, if it is there.
    Number,
    /// A whole number of at least this.
    Whole(i32),
    /// Pairs of numbers.
    Points,
}

/// The attributes and the children that are kept of each element.
fn kept(element: &Element) -> (&'static [(&'static str, Form)], &'static [&'static str]) {
    use Form::{Number, Path, Points, Text, Whole};
    const LAYERS: &[&str] = &["tileset", "layer", "objectgroup", "group"];
    const PLACED: &[(&str, Form)] = &[("name", Text), ("offsetx", Number), ("offsety", Number)];
    match element.name.as_str() {
        "map" => (
            &[
                ("version", Text),
                ("orientation", Text),
                ("infinite", Text),
                ("width", Whole(0)),
                ("height", Whole(0)),
                ("tilewidth", Whole(1)),
                ("tileheight", Whole(1)),
            ],
            LAYERS,
        ),
        "tileset" if element.attributes.contains_key("source") => (&[("firstgid", Whole(1)), ("source", Path)], &[]),
        "tileset" => (
            &[
                ("firstgid", Whole(1)),
                ("tilewidth", Whole(0)),
                ("tileheight", Whole(0)),
                ("tilecount", Text),
                ("columns", Text),
                ("objectalignment", Text),
            ],
            &["tile"],
        ),
        "tile" => (&[("id", Whole(0)), ("type", Text)], &["properties"]),
        "template" => (&[], &["tileset", "object"]),
        "group" => (PLACED, &LAYERS[1..]),
        "objectgroup" => (PLACED, &["object"]),
        "layer" => (
            &[
                ("name", Text),
                ("type", Text),
                ("offsetx", Number),
                ("offsety", Number),
                ("width", Whole(0)),
                ("height", Whole(0)),
            ],
            &["properties", "data"],
        ),
        "data" => (&[("encoding", Text)], &["chunk"]),
        "chunk" => (&[("x", Whole(i32::MIN)), ("y", Whole(i32::MIN)), ("width", Whole(1)), ("height", Whole(1))], &[]),
        "object" => (
            &[
                ("id", Number),
                ("name", Text),
                ("type", Text),
                ("template", Path),
                ("gid", Text),
                ("x", Number),
                ("y", Number),
                ("width", Number),
                ("height", Number),
                ("rotation", Number),
            ],
            &["properties", "ellipse", "capsule", "point", "polygon", "polyline"],
        ),
        "polygon" | "polyline" => (&[("points", Points)], &[]),
        "properties" => (&[], &["property"]),
        // Without its `type`, every value is read as text.
        "property" => (&[("name", Text), ("value", Text)], &[]),
        _ => (&[], &[]),
    }
}

pub fn write(mut root: Element) -> Result<String> {
    let first_gids = root.children_named("tileset").filter_map(|tileset| tileset.get("firstgid").parse().ok());
    let mut writer = Writer {
        xml: String::new(),
        is_infinite: root.get("infinite") == "1",
        first_gid: first_gids.min().unwrap_or(u32::MAX),
        tiles: 0,
    };
    match root.name.as_str() {
        "map" => check_grid(&root)?,
        "tileset" => root.set("firstgid", "1"),
        "template" if root.children.iter().any(|object| object.attributes.contains_key("template")) => {
            return Err(damaged("the template is itself made from a template"));
        }
        "template" => {}
        other => return Err(damaged(format!("it holds a {}, not a map, a tileset or a template", quote(other)))),
    }
    // The crate looks tiles up among the tilesets that it has met, and takes those to be in order.
    root.children.sort_by_cached_key(|child| child.get("firstgid").parse().unwrap_or(u32::MAX));
    writer.element(root)?;
    Ok(writer.xml)
}

fn check_grid(map: &Element) -> Result<()> {
    match map.get("orientation") {
        "orthogonal" => Ok(()),
        "" => Err(damaged("the map has no `orientation`")),
        other => Err(Error::invalid(format!("the map is {}, not a square grid", quote(other)))
            .fix("the hero moves up, down, left and right, so draw it as an orthogonal map")),
    }
}

struct Writer {
    xml: String,
    is_infinite: bool,
    /// Tiles with lower numbers belong to no tileset.
    first_gid: u32,
    /// In all layers so far.
    tiles: usize,
}

impl Writer {
    fn element(&mut self, mut element: Element) -> Result<()> {
        let (attributes, children) = kept(&element);
        self.simplify(&mut element).map_err(|error| error.about(element.title()))?;
        let _ = write!(self.xml, "<{}", element.name);
        for &(name, form) in attributes {
            if let Some(value) = checked(&element, name, form).map_err(|error| error.about(element.title()))? {
                let _ = write!(self.xml, " {name}=\"{}\"", escape(&value));
            }
        }
        // The crate would take the closing tag of a reference to a tileset for the end of the map.
        if children.is_empty() && element.name != "chunk" {
            self.xml += "/>";
            return Ok(());
        }
        self.xml.push('>');
        if matches!(element.name.as_str(), "data" | "chunk") {
            self.xml += &element.text;
        }
        for child in element.children.into_iter().filter(|child| children.contains(&child.name.as_str())) {
            self.element(child)?;
        }
        let _ = write!(self.xml, "</{}>", element.name);
        Ok(())
    }

    /// Of several ways to say a thing, leaves the one that the crate gets right.
    fn simplify(&mut self, element: &mut Element) -> Result<()> {
        if element.get("type").is_empty() {
            element.attributes.remove("type");
            if let Some(class) = element.attributes.remove("class").filter(|class| !class.is_empty()) {
                element.set("type", class);
            }
        }
        match element.name.as_str() {
            "map" => element.set("version", "1"),
            // Both describe the tileset's image, which is of no use here.
            "tileset" => ["tilecount", "columns"].into_iter().for_each(|name| element.set(name, "0")),
            "property" if !element.attributes.contains_key("value") => element.set("value", element.text.clone()),
            "object" if let Some(gid) = element.attributes.get("gid") => {
                let gid = gid.parse().map_err(|_| damaged(format!("{} is not the number of a tile", quote(gid))))?;
                element.set("gid", self.known_tile(gid)?.to_string());
            }
            "layer" => self.simplify_layer(element)?,
            _ => {}
        }
        Ok(())
    }

    fn simplify_layer(&mut self, layer: &mut Element) -> Result<()> {
        let size = size(layer);
        for data in layer.children.iter_mut().filter(|child| child.name == "data") {
            if self.is_infinite {
                if !data.text.trim().is_empty() || data.children_named("tile").next().is_some() {
                    return Err(damaged("the map is infinite, but the layer's tiles are not in chunks"));
                }
                let mut chunks = std::mem::take(&mut data.children);
                for chunk in chunks.iter_mut().filter(|child| child.name == "chunk") {
                    let [rows, columns] = self::size(chunk)?;
                    // The crate stores whole blocks of 16 × 16, however little of them a chunk fills.
                    self.count_tiles(rows.next_multiple_of(16), columns.next_multiple_of(16))?;
                    chunk.text = self.plain_tiles(data, chunk, rows, columns)?;
                }
                data.children = chunks;
            } else {
                let [rows, columns] = size.clone()?;
                self.count_tiles(rows, columns)?;
                data.text = self.plain_tiles(data, data, rows, columns)?;
                data.children.clear();
            }
            data.set("encoding", "base64");
        }
        if self.is_infinite {
            // Only the chunks have a size that means anything.
            layer.set("width", "0");
            layer.set("height", "0");
        }
        Ok(())
    }

    fn count_tiles(&mut self, rows: usize, columns: usize) -> Result<()> {
        self.tiles += cell_count(rows, columns)?;
        if self.tiles > limits::CELLS {
            let cause = format!("the layers are together past the limit of {} tiles", limits::CELLS);
            return Err(Error::invalid(cause).fix("use fewer layers, or a smaller map"));
        }
        Ok(())
    }

    /// The tiles as base64, neither compressed nor flipped.
    fn plain_tiles(&self, data: &Element, holder: &Element, rows: usize, columns: usize) -> Result<String> {
        let mut bytes = data::decode(data, holder, rows * columns)?;
        for (index, tile) in bytes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let at = |error: Error| error.about(format!("cell {:?}", [index / columns, index % columns]));
            *tile = self.known_tile(u32::from_le_bytes(*tile)).map_err(at)?.to_le_bytes();
        }
        Ok(BASE64_STANDARD.encode(bytes))
    }

    /// A tile's number without its flips. The crate would take one from a missing tileset for no tile at all.
    fn known_tile(&self, gid: u32) -> Result<u32> {
        match gid & data::UNFLIPPED {
            gid if (1..self.first_gid).contains(&gid) => {
                Err(Error::invalid(format!("tile {gid} belongs to no tileset")).fix("add its tileset to the map again"))
            }
            gid => Ok(gid),
        }
    }
}

/// The rows and columns of a layer or a chunk.
fn size(element: &Element) -> Result<[usize; 2]> {
    let length = |name| Ok::<_, Error>(checked(element, name, Form::Whole(1))?.and_then(|text| text.parse().ok()));
    Ok([length("height")?.unwrap_or(1), length("width")?.unwrap_or(1)])
}

/// An attribute as the crate is to see it.
fn checked(element: &Element, name: &str, form: Form) -> Result<Option<String>> {
    let Some(value) = element.attributes.get(name) else {
        let is_required = matches!(form, Form::Whole(_) | Form::Points);
        return if is_required { Err(damaged(format!("`{name}` is missing"))) } else { Ok(None) };
    };
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.abs() <= FARTHEST);
    let is_point = |point: &str| point.split_once(',').and_then(|(x, y)| number(x).and(number(y))).is_some();
    let plain = match form {
        Form::Text => Some(value.clone()),
        Form::Path => Some(value.replace('\\', "/")),
        Form::Number => number(value).map(|number| number.to_string()),
        Form::Whole(least) => {
            number(value).filter(|&whole| whole.fract() == 0.0 && whole >= least.into()).map(|whole| whole.to_string())
        }
        Form::Points => {
            let points: Vec<&str> = value.split_ascii_whitespace().collect();
            (!points.is_empty() && points.iter().copied().all(is_point)).then(|| points.join(" "))
        }
    };
    let unfit = || damaged(format!("`{name}` is {}, which is not a fitting number within ±{FARTHEST}", quote(value)));
    plain.map(Some).ok_or_else(unfit)
}

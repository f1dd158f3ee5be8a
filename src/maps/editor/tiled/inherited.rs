//! What the layers and groups of a Tiled map pass on to what lies in them.

use super::element::Element;
use super::projection::Projection;
use super::properties;
use super::types::{Types, Usage};
use crate::maps::editor::label::{Label, Property, Role};
use crate::maps::editor::shape::{Point, plus};
use crate::support::error::Result;

/// What a layer, and the groups round it, pass on to their tiles and objects.
pub struct Inherited {
    pub layer_name: String,
    pub offset: Point,
    pub properties: Vec<Property>,
    /// The names and classes of the groups, the innermost first. An object layer's class comes before them.
    groups: Vec<String>,
    /// How fast the layer scrolls across and down, where 1 is with the ground.
    speed: [f64; 2],
    is_parallax: bool,
}

impl Inherited {
    /// The map itself passes on nothing.
    pub const ROOT: Self = Self {
        layer_name: String::new(),
        offset: [0.0; 2],
        properties: Vec::new(),
        groups: Vec::new(),
        speed: [1.0; 2],
        is_parallax: false,
    };

    /// What is passed on by `element`, a layer or a group inside this one.
    pub fn inner(&self, element: &Element, types: &Types, projection: Projection) -> Result<Self> {
        let offset = projection.to_plane(element.pair("offsetx", "offsety")?);
        let factor = |name| if element.has(name) { element.number(name) } else { Ok(1.0) };
        let speed = [self.speed[0] * factor("parallaxx")?, self.speed[1] * factor("parallaxy")?];
        let mut groups = match element.name.as_str() {
            "group" => vec![element.get("name").to_owned(), element.class().to_owned()],
            "objectgroup" => vec![element.class().to_owned()],
            _ => Vec::new(),
        };
        groups.extend_from_slice(&self.groups);
        let defaults = types.class(Usage::Layer, element.class());
        let properties = properties::resolve(types, [element], defaults, &self.properties);
        Ok(Self {
            layer_name: element.get("name").to_owned(),
            offset: plus(self.offset, offset),
            properties: properties.map_err(|error| element.blame(error))?,
            groups,
            speed,
            is_parallax: speed.iter().any(|factor| (factor - 1.0).abs() > 1e-6),
        })
    }

    /// Adds to a label the groups that it lies in, and whether they scroll.
    pub fn apply_to(&self, label: &mut Label) {
        label.add_names(Role::Group, &self.groups);
        label.is_parallax = self.is_parallax;
    }
}

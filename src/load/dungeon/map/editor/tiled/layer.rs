//! What a layer, and the groups round it, pass on to their tiles and objects.

use super::element::Element;
use super::projection::Projection;
use super::properties;
use super::types::{Types, Usage};
use crate::error::Result;
use crate::load::dungeon::map::editor::label::{Label, Property, Role};

#[derive(Default)]
pub struct Layer {
    pub name: String,
    pub offset: [f64; 2],
    pub properties: Vec<Property>,
    /// The names and classes of the groups, the innermost first. An object layer's class comes before them.
    groups: Vec<String>,
    /// How fast it scrolls across and down, where 1 is with the ground. None is 1 for both.
    speed: Option<[f64; 2]>,
}

impl Layer {
    /// A layer or a group inside this one.
    pub fn inner(&self, element: &Element, types: &Types, projection: Projection) -> Result<Self> {
        let offset = projection.to_plane([element.number("offsetx")?, element.number("offsety")?]);
        let speed = |name| if element.attributes.contains_key(name) { element.number(name) } else { Ok(1.0) };
        let (speed, outer) = ([speed("parallaxx")?, speed("parallaxy")?], self.speed.unwrap_or([1.0; 2]));
        let own: &[&str] = match element.name.as_str() {
            "group" => &[element.get("name"), element.class()],
            "objectgroup" => &[element.class()],
            _ => &[],
        };
        let defaults = types.class(Usage::Layer, element.class());
        Ok(Self {
            name: element.get("name").to_owned(),
            offset: [0, 1].map(|axis| self.offset[axis] + offset[axis]),
            properties: properties::resolve(types, [element], defaults, &self.properties)
                .map_err(|error| element.blame(error))?,
            groups: own.iter().map(|&name| name.to_owned()).chain(self.groups.iter().cloned()).collect(),
            speed: Some([0, 1].map(|axis| speed[axis] * outer[axis]))
                .filter(|speed| speed.iter().any(|it| (it - 1.0).abs() > 1e-6)),
        })
    }

    /// The label of something in this layer.
    pub fn around(&self, label: Label) -> Label {
        Label { is_parallax: self.speed.is_some(), ..label.named(Role::Group, &self.groups) }
    }
}

//! Reads an object, with what it takes from its template, its tile and its layer.

use super::element::Element;
use super::inherited::Inherited;
use super::projection::Projection;
use super::tileset::{Tileset, Tilesets, WITHOUT_FLIPS};
use super::types::{Types, Usage};
use super::{data, properties};
use crate::maps::editor::label::Label;
use crate::maps::editor::scene::Object;
use crate::maps::editor::shape::{Figure, Point, Shape, plus};
use crate::support::error::Result;

/// An object as the map writes it, and its template if it has one.
pub struct WrittenObject<'a> {
    pub own: ObjectSource<'a>,
    pub template: Option<ObjectSource<'a>>,
}

/// An `object` element, and the tilesets that its `gid` refers to.
#[derive(Clone, Copy)]
pub struct ObjectSource<'a> {
    pub element: &'a Element,
    pub tilesets: &'a Tilesets,
}

impl<'a> ObjectSource<'a> {
    /// The tileset and the id of the tile that it shows, if it shows one.
    fn tile(self) -> Result<Option<(&'a Tileset, u32)>> {
        if !self.element.has("gid") {
            return Ok(None);
        }
        let blame = |error| self.element.blame(error);
        let number = data::tile_number(self.element.get("gid")).map_err(blame)? & WITHOUT_FLIPS;
        if number == 0 {
            return Ok(None);
        }
        Ok(Some(self.tilesets.find(number).map_err(blame)?))
    }
}

impl<'a> WrittenObject<'a> {
    pub fn object(&self, inherited: &Inherited, types: &Types, projection: Projection) -> Result<Object> {
        let own = self.own.element;
        Ok(Object {
            label: self.label(inherited, types)?,
            identity: format!("id {}", own.number("id")?),
            layer: inherited.layer_name.clone(),
            offset: inherited.offset,
            figure: self.figure(plus(inherited.offset, own.pair("x", "y")?), projection)?,
        })
    }

    fn label(&self, inherited: &Inherited, types: &Types) -> Result<Label> {
        let tile = self.tile()?;
        let name = self.source_of("name").get("name");
        let class = self.class()?;
        let mut label = if name.is_empty() && class.is_empty() {
            let layer = if inherited.layer_name.is_empty() { "unnamed" } else { &inherited.layer_name };
            Label::new("unnamed object in layer", &[layer])
        } else {
            Label::new("object", &[name, class])
        };
        let owners = self.elements().chain(tile.and_then(|(tileset, id)| tileset.tile(id)));
        let properties = properties::resolve(types, owners, types.class(Usage::Object, class), &inherited.properties);
        label.properties = properties.map_err(|error| self.own.element.blame(error))?;
        label.is_object = true;
        label.line = self.own.element.line;
        inherited.apply_to(&mut label);
        if let Some((tileset, id)) = tile {
            tileset.describe(id, [0.0; 2], &mut label);
        }
        Ok(label)
    }

    /// The object's element, and then its template's.
    fn elements(&self) -> impl Iterator<Item = &'a Element> {
        std::iter::once(self.own).chain(self.template).map(|source| source.element)
    }

    /// The element to take an attribute from: the template's if only that has it, and otherwise the object's.
    fn source_of(&self, attribute: &str) -> &'a Element {
        self.elements().find(|element| element.has(attribute)).unwrap_or(self.own.element)
    }

    /// The tile that it shows: its own, or else its template's.
    fn tile(&self) -> Result<Option<(&'a Tileset, u32)>> {
        match (self.own.tile()?, self.template) {
            (None, Some(template)) => template.tile(),
            (own, _) => Ok(own),
        }
    }

    /// Its own class or its template's, or else that of a tile. With a template it is the template's tile that counts,
    /// even if the object shows another.
    fn class(&self) -> Result<&'a str> {
        if let Some(class) = self.elements().map(Element::class).find(|class| !class.is_empty()) {
            return Ok(class);
        }
        let tile = self.template.unwrap_or(self.own).tile()?;
        Ok(tile.map_or("", |(tileset, id)| tileset.class_of(id)))
    }

    fn figure(&self, anchor: Point, projection: Projection) -> Result<Figure> {
        let number = |attribute| self.source_of(attribute).number(attribute);
        let size = [number("width")?, number("height")?];
        let axes = projection.rotated_axes(number("rotation")?);
        let figure = match self.tile()? {
            Some((tileset, id)) => tile_figure(tileset, id, anchor, size, projection)?,
            None => self.shape_figure(anchor, size)?,
        };
        Ok(figure.rotated(axes))
    }

    fn shape_figure(&self, anchor: Point, size: [f64; 2]) -> Result<Figure> {
        let boxed = |shape, size| Figure::boxed(shape, anchor, size, [0.0; 2]);
        for child in self.elements().flat_map(|element| &element.children) {
            return Ok(match child.name.as_str() {
                "polygon" => Figure::through(child.points()?, anchor, Shape::Polygon),
                "polyline" => Figure::through(child.points()?, anchor, Shape::Line),
                "ellipse" => boxed(Shape::Ellipse, size),
                "capsule" => boxed(Shape::Capsule, size),
                "point" => boxed(Shape::Rectangle, [0.0; 2]),
                _ => continue,
            });
        }
        Ok(boxed(Shape::Rectangle, size))
    }
}

/// Where a tile object is drawn. On an isometric map it stands upright, on the one cell at its foot.
fn tile_figure(tileset: &Tileset, id: u32, anchor: Point, size: [f64; 2], projection: Projection) -> Result<Figure> {
    let natural = tileset.size_of(id)?;
    // Old maps give a tile object no size of its own.
    let size = [0, 1].map(|axis| if size[axis] == 0.0 { natural[axis] } else { size[axis] });
    let pivot = tileset.pivot.unwrap_or([if projection.is_isometric { 0.5 } else { 0.0 }, 1.0]);
    // The tileset's offset is stretched with the picture.
    let pivot = [0, 1].map(|axis| pivot[axis] - tileset.offset[axis] / natural[axis].max(1.0));
    if !projection.is_isometric {
        return Ok(Figure::boxed(Shape::Rectangle, anchor, size, pivot));
    }
    let foot = [(0.5 - pivot[0]) * size[0], (1.0 - pivot[1]) * size[1] - size[1].min(projection.tile[1]) / 2.0];
    Ok(Figure::through(vec![projection.to_plane(foot)], anchor, Shape::Line))
}

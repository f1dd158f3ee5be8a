//! An object, with what it takes from its template, its tile and its layer.

use super::element::Element;
use super::layer::Layer;
use super::projection::Projection;
use super::tileset::{Tileset, Tilesets, UNFLIPPED};
use super::types::{Types, Usage};
use super::{data, properties};
use crate::error::Result;
use crate::load::dungeon::map::editor::label::Label;
use crate::load::dungeon::map::editor::scene::Object;
use crate::load::dungeon::map::editor::shape::{Figure, Outline};

/// An object as the map writes it, and then its template if it has one. Each has the tilesets that its `gid` counts in.
pub struct WrittenObject<'a>(pub Vec<(&'a Element, &'a Tilesets)>);

impl WrittenObject<'_> {
    pub fn object(&self, layer: &Layer, types: &Types, projection: Projection) -> Result<Object> {
        let own = self.0[0].0;
        let tile = first_tile(&self.0)?;
        let sources = self.elements().chain(tile.and_then(|(tileset, id)| tileset.tile(id)));
        let name = self.having("name").get("name");
        let class = self.class()?;
        let label = if name.is_empty() && class.is_empty() {
            Label::new("unnamed object in layer", &[if layer.name.is_empty() { "unnamed" } else { &layer.name }])
        } else {
            Label::new("object", &[name, class])
        };
        let properties = properties::resolve(types, sources, types.class(Usage::Object, class), &layer.properties)
            .map_err(|error| own.blame(error))?;
        let label = Label { properties, is_object: true, line: own.line, ..layer.around(label) };
        Ok(Object {
            label: tile.into_iter().fold(label, |label, (tileset, id)| tileset.describe(id, label)),
            identity: format!("id {}", own.number("id")?),
            layer: layer.name.clone(),
            offset: layer.offset,
            figure: self
                .figure([layer.offset[0] + own.number("x")?, layer.offset[1] + own.number("y")?], projection)?,
        })
    }

    fn elements(&self) -> impl Iterator<Item = &Element> {
        self.0.iter().map(|(element, _)| *element)
    }

    /// The first that has an attribute, or else the object.
    fn having(&self, attribute: &str) -> &Element {
        self.elements().find(|element| element.attributes.contains_key(attribute)).unwrap_or(self.0[0].0)
    }

    /// Its own class or its template's, or else that of a tile. With a template it is the template's tile that counts,
    /// even if the object shows another.
    fn class(&self) -> Result<&str> {
        if let Some(class) = self.elements().map(Element::class).find(|class| !class.is_empty()) {
            return Ok(class);
        }
        let tile = first_tile(&self.0[self.0.len() - 1..])?;
        Ok(tile.and_then(|(tileset, id)| tileset.tile(id)).map(Element::class).unwrap_or_default())
    }

    fn figure(&self, anchor: [f64; 2], projection: Projection) -> Result<Figure> {
        let number = |attribute| self.having(attribute).number(attribute);
        let (size, turn) = ([number("width")?, number("height")?], projection.turn(number("rotation")?));
        if let Some((tileset, id)) = first_tile(&self.0)? {
            return Ok(picture(tileset, id, anchor, size, projection)?.turned(turn));
        }
        let is_shape =
            |child: &&Element| ["ellipse", "capsule", "point", "polygon", "polyline"].contains(&&*child.name);
        let shape = self.elements().flat_map(|element| &element.children).find(is_shape);
        let figure = match shape.map(|shape| (shape.name.as_str(), shape)) {
            Some(("polygon", shape)) => Figure::through(shape.points()?, anchor, Outline::Polygon),
            Some(("polyline", shape)) => Figure::through(shape.points()?, anchor, Outline::Line),
            Some(("ellipse", _)) => Figure::boxed(Outline::Ellipse, anchor, size, [0.0; 2]),
            Some(("capsule", _)) => Figure::boxed(Outline::Capsule, anchor, size, [0.0; 2]),
            Some(_) => Figure::boxed(Outline::Rectangle, anchor, [0.0; 2], [0.0; 2]),
            None => Figure::boxed(Outline::Rectangle, anchor, size, [0.0; 2]),
        };
        Ok(figure.turned(turn))
    }
}

/// The tile of the first of these that has one.
fn first_tile<'a>(written: &[(&Element, &'a Tilesets)]) -> Result<Option<(&'a Tileset, u32)>> {
    for (element, tilesets) in written {
        let Some(gid) = element.attributes.get("gid") else { continue };
        let number = data::number(gid).map_err(|error| element.blame(error))? & UNFLIPPED;
        if number != 0 {
            return tilesets.find(number).map(Some).map_err(|error| element.blame(error));
        }
    }
    Ok(None)
}

/// Where a tile object is drawn. On an isometric map it stands upright, on the cell at its foot.
fn picture(tileset: &Tileset, id: u32, anchor: [f64; 2], size: [f64; 2], projection: Projection) -> Result<Figure> {
    let natural = tileset.size_of(id)?;
    // Old maps give a tile object no size of its own.
    let size = [0, 1].map(|axis| if size[axis] == 0.0 { natural[axis] } else { size[axis] });
    let pivot = tileset.pivot.unwrap_or([if projection.is_isometric { 0.5 } else { 0.0 }, 1.0]);
    // The tileset's offset is stretched with the picture.
    let pivot = [0, 1].map(|axis| pivot[axis] - tileset.offset[axis] / natural[axis].max(1.0));
    if !projection.is_isometric {
        return Ok(Figure::boxed(Outline::Rectangle, anchor, size, pivot));
    }
    let foot = [(0.5 - pivot[0]) * size[0], (1.0 - pivot[1]) * size[1] - size[1].min(projection.tile[1]) / 2.0];
    Ok(Figure::through(vec![projection.to_plane(foot)], anchor, Outline::Line))
}

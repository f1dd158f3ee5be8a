//! An object, with what it takes from its template and its tile.

use super::data;
use super::element::Element;
use super::tileset::{Tileset, Tilesets, UNFLIPPED};
use crate::error::Result;
use crate::load::dungeon::map::editor::label::Label;
use crate::load::dungeon::map::editor::scene::Object;
use crate::load::dungeon::map::editor::shape::{Figure, Outline};

/// An object as a map or a template writes it, and the tilesets that its `gid` counts in.
pub type Written<'a> = (&'a Element, &'a Tilesets);

/// `written` is the object and then its template, if it has one.
pub fn object(written: &[Written<'_>], layer: &str, offset: [f64; 2]) -> Result<Object> {
    let (own, elements) = (written[0].0, || written.iter().map(|(element, _)| *element));
    let having = |name: &str| elements().find(|element| element.attributes.contains_key(name)).unwrap_or(own);
    let tile = tile(written)?;
    let sources = || elements().chain(tile.and_then(|(tileset, id)| tileset.tiles.get(&id)));
    let name = having("name").get("name");
    let class = sources().map(Element::class).find(|class| !class.is_empty()).unwrap_or_default();
    let properties = Element::properties(sources());
    let label = if name.is_empty() && class.is_empty() {
        Label::new("unnamed object in layer", &[if layer.is_empty() { "unnamed" } else { layer }], properties)
    } else {
        Label::new("object", &[name, class], properties)
    };

    let number = |name| having(name).number(name);
    let (anchor, size) =
        ([offset[0] + own.number("x")?, offset[1] + own.number("y")?], [number("width")?, number("height")?]);
    let is_shape = |child: &&Element| ["ellipse", "capsule", "point", "polygon", "polyline"].contains(&&*child.name);
    let shape = elements().flat_map(|element| &element.children).find(is_shape);
    let boxed = |outline, size: [f64; 2]| match tile {
        // Old maps give a tile object no size of its own.
        Some((tileset, _)) => {
            let size = [0, 1].map(|axis| if size[axis] == 0.0 { tileset.size[axis] } else { size[axis] });
            Figure::boxed(outline, anchor, size, tileset.pivot)
        }
        None => Figure::boxed(outline, anchor, size, [0.0; 2]),
    };
    let figure = match shape.map(|shape| (shape.name.as_str(), shape)) {
        Some(("polygon", shape)) => Figure::around(Outline::Polygon(shape.points()?), anchor, &shape.points()?),
        Some(("polyline", shape)) => Figure::around(Outline::Line, anchor, &shape.points()?),
        Some(("ellipse", _)) => boxed(Outline::Ellipse, size),
        Some(("capsule", _)) => boxed(Outline::Capsule, size),
        Some(_) => boxed(Outline::Rectangle, [0.0; 2]),
        None => boxed(Outline::Rectangle, size),
    };
    Ok(Object {
        label,
        identity: format!("id {}", own.number("id")?),
        figure: figure.turned_clockwise(number("rotation")?),
    })
}

fn tile<'a>(written: &[Written<'a>]) -> Result<Option<(&'a Tileset, u32)>> {
    for (element, tilesets) in written {
        let Some(gid) = element.attributes.get("gid") else { continue };
        let gid = data::number(gid).map_err(|error| element.blame(error))?;
        if gid & UNFLIPPED != 0 {
            return tilesets.find(gid & UNFLIPPED).map(Some).map_err(|error| element.blame(error));
        }
    }
    Ok(None)
}

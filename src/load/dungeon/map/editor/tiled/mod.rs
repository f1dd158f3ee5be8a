//! Tiled maps. XML and JSON are parsed into the same tree, so a map in either can use tilesets and templates in either.

mod data;
mod element;
mod files;
mod json;
mod layer;
mod map;
mod object;
mod project;
mod projection;
mod properties;
mod tileset;
mod types;

pub use self::map::read;
use crate::error::Error;

const EDITOR: &str = "Tiled";

fn damaged(cause: impl Into<String>) -> Error {
    super::files::damaged(EDITOR, cause)
}

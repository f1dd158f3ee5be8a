//! Tiled maps. XML and JSON are parsed into the same tree, so a map in either can use tilesets and templates in either.

mod data;
mod element;
mod files;
mod json;
mod map;
mod object;
mod tileset;

pub use self::map::read;
use crate::error::Error;

const EDITOR: &str = "Tiled";

fn damaged(cause: impl Into<String>) -> Error {
    super::damaged(EDITOR, cause)
}

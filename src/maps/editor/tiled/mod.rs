//! Reads Tiled maps. XML and JSON are parsed into the same tree, so a map in either format can use tilesets and
//! templates in either.

mod data;
mod element;
mod inherited;
mod json;
mod map;
mod object;
mod project;
mod projection;
mod properties;
mod tileset;
mod types;

use std::path::Path;

use self::element::Element;
pub use self::map::read;
use crate::support::error::{Error, Result};
use crate::support::words::quote;
use crate::text;

const EDITOR: &str = "Tiled";

fn damaged(cause: impl Into<String>) -> Error {
    super::damaged(EDITOR, cause)
}

/// Opens a map's file, and the files that it refers to.
struct Files<'a> {
    map: &'a Path,
}

impl Files<'_> {
    /// What `read` makes of the file at `path`, which must hold a `kind`: a map, a tileset or a template.
    fn read<T>(&self, path: &Path, kind: &str, read: impl FnOnce(&Self, Element) -> Result<T>) -> Result<T> {
        let result = Self::parse(path, kind).and_then(|root| read(self, root));
        result.map_err(|error| match error.file() {
            Some(file) if file != path => error,
            _ if kind == "map" => error.in_file(path),
            _ => error.in_file(path).about(format!("a {kind} of {}", self.map.display())),
        })
    }

    fn parse(path: &Path, kind: &str) -> Result<Element> {
        let text = text::read(path)?;
        let root = if text.trim_start().starts_with('{') { json::parse(&text)? } else { Element::parse(&text)? };
        if root.name != kind {
            let found = quote(&root.name);
            return Err(damaged(format!("it is not as Tiled writes it: it holds a {found}, not a {kind}")));
        }
        Ok(root)
    }
}

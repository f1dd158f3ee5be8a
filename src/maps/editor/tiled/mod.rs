//! Reads Tiled maps. XML and JSON are parsed into the same tree, so a map in either format can use tilesets and
//! templates in either.

mod data;
mod element;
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
use super::read_input;
use crate::maps::file::Inputs;
use crate::support::error::{Error, Result};
use crate::support::words::quote;

const EDITOR: &str = "Tiled";

fn damaged(cause: impl Into<String>) -> Error {
    super::damaged(EDITOR, cause)
}

/// Opens a map's file, and the files that it refers to.
struct Files<'a> {
    map: &'a Path,
    inputs: &'a mut Inputs,
}

impl Files<'_> {
    /// What `read` makes of the file at `path`, which must hold a `kind`: a map, a tileset or a template.
    fn read<T>(&mut self, path: &Path, kind: &str, read: impl FnOnce(&mut Self, Element) -> Result<T>) -> Result<T> {
        let result = self.parse(path, kind).and_then(|root| read(self, root));
        result.map_err(|error| match error.file() {
            Some(file) if file != path => error,
            _ if kind == "map" => error.in_file(path),
            _ => error.in_file(path).about(format!("a {kind} of {}", self.map.display())),
        })
    }

    fn parse(&mut self, path: &Path, kind: &str) -> Result<Element> {
        let text = read_input(path, self.inputs)?;
        let root = if text.trim_start().starts_with('{') { json::parse(&text)? } else { Element::parse(&text)? };
        if root.name != kind {
            let found = quote(&root.name);
            return Err(damaged(format!("it is not as Tiled writes it: it holds a {found}, not a {kind}")));
        }
        Ok(root)
    }
}

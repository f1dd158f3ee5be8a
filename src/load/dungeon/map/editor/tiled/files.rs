//! A map's file, and the files that it refers to.

use std::path::Path;

use super::element::Element;
use super::{damaged, json};
use crate::error::Result;
use crate::load::dungeon::map::editor::files::read_input;
use crate::load::dungeon::map::notes::Inputs;
use crate::words::quote;

pub struct Files<'a> {
    pub map: &'a Path,
    pub inputs: &'a mut Inputs,
}

impl Files<'_> {
    /// What `read` makes of the file at `path`, which must hold a `kind`: a map, a tileset or a template.
    pub fn read<T>(
        &mut self,
        path: &Path,
        kind: &str,
        read: impl FnOnce(&mut Self, Element) -> Result<T>,
    ) -> Result<T> {
        let root = read_input(path, self.inputs).and_then(|text| {
            if text.trim_start().starts_with('{') { json::parse(&text) } else { Element::parse(&text) }
        });
        let found = root.and_then(|root| {
            if root.name != kind {
                return Err(damaged(format!(
                    "it is not as Tiled writes it: it holds a {}, not a {kind}",
                    quote(&root.name)
                )));
            }
            read(self, root)
        });
        found.map_err(|error| match error.file() {
            Some(file) if file != path => error,
            _ if kind == "map" => error.in_file(path),
            _ => error.in_file(path).about(format!("a {kind} of {}", self.map.display())),
        })
    }
}

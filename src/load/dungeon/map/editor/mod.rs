//! Maps from level editors. A reader for each editor gives a `Scene`: tiles and objects, placed in pixels and under
//! the editor's own names. One layering step then turns any scene into cells by the legend.

mod label;
mod layering;
mod ldtk;
mod scene;
mod shape;
#[cfg(test)]
mod tests;
mod tiled;

use std::path::Path;

use serde::de::DeserializeOwned;

use self::layering::Layering;
use super::drawing::{Inputs, MapFile};
use super::legend::Legend;
use crate::error::{Error, Result};
use crate::load::text;
use crate::words::clip;

/// Reads a `.tmx`, `.tmj` or `.ldtk` file. Every file that it opens or looks for is added to `inputs`.
pub fn read(path: &Path, legend: &Legend, map_level: Option<&str>, inputs: &mut Inputs) -> Result<MapFile> {
    let mut layering = Layering::new(legend);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let drawings = match (extension.as_str(), map_level) {
        ("ldtk", _) => ldtk::read(path, map_level, &mut layering, inputs),
        ("tmx" | "tmj", None) => {
            tiled::read(path, inputs).and_then(|scene| layering.draw(&scene)).map(|drawing| vec![(None, Ok(drawing))])
        }
        ("tmx" | "tmj", Some(_)) => Err(Error::invalid("a Tiled map holds one level, so there is none to choose")
            .fix("remove `map_level`, which is for LDtk projects")),
        _ => Err(Error::invalid("it is not an editor's map").fix("use a .tmx, .tmj or .ldtk file")),
    };
    Ok(MapFile { drawings: drawings.map_err(|error| error.in_file(path))?, ignored: layering.into_ignored() })
}

fn read_input(path: &Path, inputs: &mut Inputs) -> Result<String> {
    inputs.push(path.to_owned());
    text::read(path)
}

/// An error in a file that `editor` would not have written.
fn damaged(editor: &str, cause: impl Into<String>) -> Error {
    Error::invalid(cause).fix(format!("open the file in a current version of {editor} and save it again"))
}

fn parse_json<T: DeserializeOwned>(editor: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // The message may quote a whole layer.
        let cause = error.to_string().replace("recursion limit exceeded", "it is nested too deeply");
        damaged(editor, format!("it is not JSON as {editor} writes it: {}", clip(&cause, 200))).on_line(error.line())
    })
}

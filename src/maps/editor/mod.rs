//! Reads maps from level editors.
//!
//! The reader for each editor gives a `Scene`: tiles and objects, placed in pixels and under the editor's own names.
//! `keys` and `reading` work out what each of them means, and `raster` then turns any scene into cells. This file holds
//! the helpers that both readers use.

#[cfg(feature = "cli")]
pub mod count;
pub mod keys;
mod label;
mod lattice;
mod ldtk;
mod objects;
mod offsets;
mod raster;
mod read;
mod reading;
mod scene;
mod shape;
mod slivers;
#[cfg(test)]
mod tests;
mod tiled;
mod warnings;
mod world;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::read::{read_levels, read_worlds};
use crate::support::error::{Error, Result};
use crate::support::words::clip;

/// The file that `reference` leads to, where that is written in the file at `from`.
fn beside(from: &Path, reference: &str) -> PathBuf {
    from.with_file_name("").join(reference.replace('\\', "/"))
}

/// The error for a file that `editor` would not have written.
fn damaged(editor: &str, cause: impl Into<String>) -> Error {
    Error::invalid(cause).fix(format!("open the file in a current version of {editor} and save it again"))
}

fn parse_json<T: DeserializeOwned>(editor: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace("recursion limit exceeded", "it is nested too deeply");
        // The message is clipped, since it may quote a whole layer.
        damaged(editor, format!("it is not JSON as {editor} writes it: {}", clip(&cause, 200))).on_line(error.line())
    })
}

/// A JSON string, flag or number as text.
fn json_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// Gives an error its line, if that is known.
fn on_line(error: Error, line: Option<usize>) -> Error {
    match line {
        Some(line) => error.on_line(line),
        None => error,
    }
}

//! Reading an editor's files.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::load::dungeon::map::notes::Inputs;
use crate::load::text;
use crate::words::clip;

pub fn read_input(path: &Path, inputs: &mut Inputs) -> Result<String> {
    inputs.push(path.to_owned());
    text::read(path)
}

/// The file that `reference`, written in the file at `from`, leads to.
pub fn beside(from: &Path, reference: &str) -> PathBuf {
    from.with_file_name("").join(reference.replace('\\', "/"))
}

/// An error in a file that `editor` would not have written.
pub fn damaged(editor: &str, cause: impl Into<String>) -> Error {
    Error::invalid(cause).fix(format!("open the file in a current version of {editor} and save it again"))
}

pub fn parse_json<T: DeserializeOwned>(editor: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // The message may quote a whole layer.
        let cause = error.to_string().replace("recursion limit exceeded", "it is nested too deeply");
        damaged(editor, format!("it is not JSON as {editor} writes it: {}", clip(&cause, 200))).on_line(error.line())
    })
}

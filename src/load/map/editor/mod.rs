//! Maps from level editors: Tiled and LDtk.

use std::path::Path;

use super::drawing::{Inputs, MapFile};
use super::legend::Legend;
use crate::error::{Error, Result};

/// Reads a `.tmx`, `.tmj` or `.ldtk` file. Every file that it opens or looks for is added to `inputs`.
pub fn read(path: &Path, _legend: &Legend, _map_level: Option<&str>, inputs: &mut Inputs) -> Result<MapFile> {
    inputs.push(path.to_owned());
    Err(Error::invalid("editors' maps cannot be read yet").in_file(path))
}

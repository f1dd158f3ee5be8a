//! What reading a map finds out besides its cells.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::Error;

/// Every file that reading a map needed or looked for, so that a change to any of them is noticed.
pub type Inputs = Vec<PathBuf>;

#[derive(Debug, Default)]
pub struct Notes {
    pub inputs: Inputs,
    pub warnings: Vec<Error>,
    /// The symbols and names in the map, and every other key of the legend that matches something there.
    pub names: BTreeSet<String>,
}

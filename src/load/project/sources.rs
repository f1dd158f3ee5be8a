//! The texts of a project file and its tables.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::load::toml::Source;

pub struct Sources<'a> {
    /// Every file that was read or looked for.
    pub inputs: &'a mut Vec<PathBuf>,
    /// These stand in for their files, and those that are read join them.
    pub known: Vec<Source>,
}

impl Sources<'_> {
    pub fn read(&mut self, path: &Path) -> Result<Source> {
        if let Some(known) = self.known.iter().find(|source| source.path == path) {
            return Ok(known.clone());
        }
        let source = Source::read(path)?;
        self.known.push(source.clone());
        Ok(source)
    }
}

//! Reading a map file, in whichever form.

use std::path::PathBuf;

use super::drawing::Drawings;
use super::form::Form;
use super::legend::Legend;
use super::notes::Notes;
use super::symbols::Symbols;
use super::{editor, picture, sheet};
use crate::error::Result;
use crate::load::text;

/// A map file, and all that decides how it is read.
#[derive(Debug, PartialEq)]
pub struct Request {
    pub path: PathBuf,
    pub form: Form,
    pub legend: Legend,
    /// `map_level`.
    pub level: Option<String>,
    /// `map_labels`.
    pub labels: Option<bool>,
    pub options: editor::Options,
    /// `map_world`.
    pub is_world: bool,
}

impl Request {
    pub fn read(&self, notes: &mut Notes) -> Result<Drawings> {
        let mut symbols = Symbols::new(&self.legend);
        let drawing = match self.form {
            Form::Matrix | Form::Sheet => sheet::read(&self.path, &mut symbols, self.labels, &mut notes.warnings),
            Form::Picture => picture::picture(&text::read(&self.path)?, &mut symbols),
            Form::Ldtk if self.is_world => {
                return editor::read_worlds(&self.path, self.level.as_deref(), &self.legend, &self.options, notes);
            }
            Form::Tiled | Form::Ldtk => {
                return editor::read(&self.path, self.form, self.level.as_deref(), &self.legend, &self.options, notes);
            }
        };
        notes.names = symbols.into_names();
        Ok(vec![(None, drawing)])
    }
}

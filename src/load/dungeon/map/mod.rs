//! Maps, however they are drawn, to cells.

mod drawing;
mod editor;
mod legend;
mod matrix;
mod picture;
mod plain_sheet;
mod sheet;

use std::path::{Path, PathBuf};

use self::drawing::Inputs;
pub use self::drawing::{Drawing, Mark};
pub use self::legend::Legend;
pub use self::matrix::matrix;
#[cfg(feature = "cli")]
pub use self::matrix::ragged;
pub use self::picture::inline_picture;
use crate::error::{Error, Result};
use crate::lint::Lint;

/// How a map is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Matrix,
    Sheet,
    Picture,
    Tiled,
    Ldtk,
}

impl Form {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "csv" | "tsv" => Ok(Self::Sheet),
            "txt" => Ok(Self::Picture),
            "tmx" | "tmj" => Ok(Self::Tiled),
            "ldtk" => Ok(Self::Ldtk),
            _ => Err(Error::invalid("calibra does not read maps with this ending")
                .fix("save or export it as .csv, .tsv, .txt, .tmx, .tmj or .ldtk")),
        }
    }

    /// Whether the hero walks right and down from corner to corner, unless told otherwise.
    pub fn has_defaults(self) -> bool {
        matches!(self, Self::Matrix | Self::Sheet)
    }
}

/// A map file, and all that decides how it is read.
#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    pub path: PathBuf,
    pub form: Form,
    pub legend: Legend,
    /// `map_level`.
    pub level: Option<String>,
    /// `map_labels`.
    pub labels: Option<bool>,
}

pub fn read(
    request: &Request,
    inputs: &mut Inputs,
    warnings: &mut Vec<Error>,
) -> Result<Vec<(Option<String>, Result<Drawing>)>> {
    let Request { path, legend, .. } = request;
    match request.form {
        Form::Matrix | Form::Sheet => Ok(vec![(None, sheet::read(path, legend, request.labels, warnings))]),
        Form::Picture => Ok(vec![(None, picture::picture(&crate::load::text::read(path)?, legend))]),
        Form::Tiled | Form::Ldtk => {
            let file = editor::read(path, legend, request.level.as_deref(), inputs)?;
            let warning = |ignored| {
                let error = Error::invalid(format!("ignored {ignored}"));
                error
                    .linted(Lint::IgnoredInMap)
                    .fix("give it a meaning in the legend, or call it \"scenery\" there")
                    .in_file(path)
            };
            warnings.extend(file.ignored.iter().map(warning));
            Ok(file.drawings)
        }
    }
}

//! The format of a map file, how a level wants it read, and what reading it finds out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file_cache::FileCache;
use crate::support::error::{Error, Result};
use crate::support::words::clip;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFormat {
    /// Rows of numbers and names in the level file itself.
    Matrix,
    Sheet,
    Picture,
    Tiled,
    Ldtk,
}

/// The keys of a level that say how its map files are read.
#[derive(Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// `map_level`: the one level or world of an LDtk project to read.
    pub level: Option<String>,
    /// The sheet of a workbook, which `map_file` names after a `#`.
    pub sheet: Option<String>,
    /// `map_world`: whether the levels of an LDtk world are one map.
    pub is_world: bool,
    /// `map_labels`: whether a sheet's first row or column holds labels.
    pub labels: Option<bool>,
    /// `map_stack`: whether everything in a cell acts, and not only the topmost thing.
    pub stacks: bool,
    /// `map_offsets`: whether the offsets of layers count.
    pub offsets: Option<bool>,
    /// `map_project`: the Tiled project to use, instead of looking for one.
    pub project: Option<PathBuf>,
}

/// What reading a map finds out besides its cells.
#[derive(Debug, Default)]
pub struct Notes {
    pub warnings: Vec<Error>,
    /// The symbols and names in the map, and every other key of the legend that matches something there.
    pub names: BTreeSet<String>,
}

impl MapFormat {
    /// The format of a file, going by its ending. Both editors write `.json`, so there the content decides.
    pub fn of(path: &Path) -> Result<Self> {
        static JSON_FILES: FileCache<MapFormat> = FileCache::new();
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match ending.as_str() {
            "csv" | "tsv" => Ok(Self::Sheet),
            _ if text::workbook::has_ending(path) => Ok(Self::Sheet),
            "txt" => Ok(Self::Picture),
            "tmx" | "tmj" | "xml" => Ok(Self::Tiled),
            "ldtk" => Ok(Self::Ldtk),
            "json" => Ok(*JSON_FILES.get(path, || Self::of_json(path).map_err(|error| error.in_file(path)))?),
            "ldtkl" => Err(Error::invalid("this is one level of an LDtk project, without the project's definitions")
                .fix("name the .ldtk file, and choose the level with `map_level`")),
            _ => Err(Error::invalid("calibra does not read maps with this ending")
                .fix("save or export it as .csv, .tsv, .xlsx, .xls, .ods, .txt, .tmx, .tmj, .xml, .ldtk or .json")),
        }
    }

    fn of_json(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a map")]
        struct TopKeys {
            defs: Option<IgnoredAny>,
            orientation: Option<IgnoredAny>,
        }
        let error = match serde_json::from_str(&text::read(path)?) {
            Ok(TopKeys { defs: Some(_), .. }) => return Ok(Self::Ldtk),
            Ok(TopKeys { orientation: Some(_), .. }) => return Ok(Self::Tiled),
            Ok(_) => Error::invalid("it is neither a Tiled map nor an LDtk project"),
            Err(error) => {
                let cause = format!("it is not an editor's JSON: {}", clip(&error.to_string(), 200));
                Error::invalid(cause).on_line(error.line())
            }
        };
        Err(error.fix("save it again from Tiled or LDtk"))
    }

    /// Whether the hero walks right and down from corner to corner, unless the level says otherwise.
    pub fn has_defaults(self) -> bool {
        matches!(self, Self::Matrix | Self::Sheet)
    }
}

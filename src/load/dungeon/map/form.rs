//! How a map is drawn, going by its file's ending or its content.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::shared::FileCache;
use crate::error::{Error, Result};
use crate::load::text;
use crate::words::clip;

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
        static JSON: FileCache<Form> = FileCache::new();
        match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "csv" | "tsv" => Ok(Self::Sheet),
            "txt" => Ok(Self::Picture),
            "tmx" | "tmj" | "xml" => Ok(Self::Tiled),
            "ldtk" => Ok(Self::Ldtk),
            "json" => JSON.get(path, || Self::of_json(path).map_err(|error| error.in_file(path))).map(|form| *form),
            "ldtkl" => Err(Error::invalid("this is one level of an LDtk project, without the project's definitions")
                .fix("name the .ldtk file, and choose the level with `map_level`")),
            _ => Err(Error::invalid("calibra does not read maps with this ending")
                .fix("save or export it as .csv, .tsv, .txt, .tmx, .tmj, .xml, .ldtk or .json")),
        }
    }

    fn of_json(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a map")]
        struct Keys {
            defs: Option<IgnoredAny>,
            orientation: Option<IgnoredAny>,
        }
        let refusal = |cause: String| Error::invalid(cause).fix("save it again from Tiled or LDtk");
        match serde_json::from_str(&text::read(path)?) {
            Ok(Keys { defs: Some(_), .. }) => Ok(Self::Ldtk),
            Ok(Keys { orientation: Some(_), .. }) => Ok(Self::Tiled),
            Ok(_) => Err(refusal("it is neither a Tiled map nor an LDtk project".to_owned())),
            Err(error) => {
                Err(refusal(format!("it is not an editor's JSON: {}", clip(&error.to_string(), 200)))
                    .on_line(error.line()))
            }
        }
    }

    /// Whether the hero walks right and down from corner to corner, unless told otherwise.
    pub fn has_defaults(self) -> bool {
        matches!(self, Self::Matrix | Self::Sheet)
    }
}

//! The files that a project names as its tables: which they are, their formats, and their texts.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{json, yaml};
use crate::load::common::{existing_file_and_sheet, named_path};
use crate::load::toml::{self, Node, Site, Source};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::paths::{absolute, composed};
use crate::support::words::quote;
use crate::text::{self, disk, workbook};

/// The files in a folder that are tables.
const ENDINGS: [&str; 10] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "json", "toml", "yaml", "yml"];
const FORMATS: &str = ".csv, .tsv, .xlsx, .xls, .ods, .json, .toml or .yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// CSV or TSV, or a workbook.
    Sheet,
    Json,
    Toml,
    Yaml,
    /// It is read as a sheet if it proves to be one.
    Unknown,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Self::Json,
            Some("toml") => Self::Toml,
            Some("yaml" | "yml") => Self::Yaml,
            Some("csv" | "tsv" | "tab" | "txt" | "") => Self::Sheet,
            _ if workbook::has_ending(path) => Self::Sheet,
            _ => Self::Unknown,
        }
    }

    /// The tree of a table in this format. `None` for a sheet.
    pub fn parse(self, source: &Source) -> Option<Result<Node>> {
        match self {
            Self::Json => Some(json::parse(source)),
            Self::Toml => Some(toml::parse(source)),
            Self::Yaml => Some(yaml::parse(source)),
            Self::Sheet | Self::Unknown => None,
        }
    }
}

pub struct TableFile {
    pub path: PathBuf,
    /// What stands after the `#` of a workbook.
    pub sheet: Option<String>,
    /// Whether it was found in a folder, where it is most often one record.
    pub is_in_folder: bool,
}

impl TableFile {
    /// What its one record is called, if that has no name of its own. macOS may store a file's accents apart.
    pub fn record_name(&self) -> String {
        composed(&self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// `error`, unless the file's ending suggests that it is no table at all. Then that is said instead.
    pub fn doubt_format(&self, error: Error) -> Error {
        if Format::of(&self.path) != Format::Unknown || error.kind() == ErrorKind::Io {
            return error;
        }
        let ending = format!(".{}", self.path.extension().unwrap_or_default().to_string_lossy());
        Error::invalid(format!("calibra does not read tables that end in {}", quote(&ending)))
            .fix(format!("save or export it as {FORMATS}"))
    }
}

/// The table that the `name` at `site` stands for, or all those in that folder.
pub fn named(site: Site<'_>, name: &str) -> Result<Vec<TableFile>> {
    let missing = match existing_file_and_sheet(site, name) {
        Ok((path, sheet)) => return Ok(vec![TableFile { path, sheet, is_in_folder: false }]),
        Err(error) => error,
    };
    let folder = named_path(site, name);
    // The search is recorded even if there is no such folder yet.
    let mut paths = disk::search(&folder, &ENDINGS);
    if !disk::is_folder(&folder) {
        return Err(missing);
    }
    let project = &site.source.path;
    let is_project = |path: &Path| path.file_name() == project.file_name() && absolute(path) == absolute(project);
    paths.retain(|path| !is_hidden(path) && !is_project(path) && !disk::is_folder(path));
    if paths.is_empty() {
        let error = site.error(format!("the folder {} holds no table", quote(name)));
        return Err(error.fix(format!("name each folder that itself holds files in {FORMATS}")));
    }
    Ok(paths.into_iter().map(|path| TableFile { path, sheet: None, is_in_folder: true }).collect())
}

/// While a workbook is open, Excel keeps a file beside it whose name starts with `~$`.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$")
}

/// The texts of a project file and its tables, by their files. A workbook has one for each sheet that is read.
#[derive(Default)]
pub struct Sources(IndexMap<PathBuf, Vec<Source>>);

impl Sources {
    /// These stand in for their files. Of two versions of one text, the first does.
    pub fn new(known: Vec<Source>) -> Self {
        let mut sources = Self::default();
        for source in known {
            sources.0.entry(source.path.clone()).or_default().push(source);
        }
        sources
    }

    pub fn read(&mut self, path: &Path, sheet: Option<&str>) -> Result<Source> {
        let of_file = self.0.entry(path.to_owned()).or_default();
        if let Some(known) = of_file.iter().find(|source| source.sheet.as_ref().is_none_or(|own| own.is(sheet))) {
            return Ok(known.clone());
        }
        let bytes = text::read_bytes(path)?;
        let source = if workbook::has_ending(path) && (sheet.is_some() || workbook::is_workbook(&bytes)) {
            let (text, sheet) = workbook::export(&bytes, sheet)?;
            Source::of_sheet(path, sheet, &text)?
        } else {
            Source::decode(path, &bytes)?
        };
        of_file.push(source.clone());
        Ok(source)
    }

    pub fn into_all(self) -> Vec<Source> {
        self.0.into_values().flatten().collect()
    }
}

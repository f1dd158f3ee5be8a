//! The Tiled project that a map belongs to. A map does not name its project, so that has to be looked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::EDITOR;
use super::types::{Definition, Types};
use crate::error::Result;
use crate::load::dungeon::map::editor::files::{beside, parse_json};
use crate::load::dungeon::map::shared::FileCache;
use crate::load::text::{self, disk};
use crate::paths::absolute;

/// How many folders above the map's own have their subfolders searched.
const FOLDERS_UP: usize = 2;
/// A folder with more subfolders is not searched. If each level has a folder, each would otherwise search all others.
const MOST_SUBFOLDERS: usize = 100;

pub struct Project {
    pub path: PathBuf,
    /// The folders of its maps, as absolute paths.
    folders: Vec<PathBuf>,
    /// The file in which Tiled kept the classes of objects before version 1.9.
    pub object_types: Option<PathBuf>,
    pub types: Arc<Types>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    folders: Vec<String>,
    object_types_file: String,
    property_types: Vec<Definition>,
}

impl Project {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        static PROJECTS: FileCache<Project> = FileCache::new();
        PROJECTS.get(path, || {
            let written: Written = parse_json(EDITOR, &text::read(path)?).map_err(|error| error.in_file(path))?;
            let object_types = written.object_types_file;
            Ok(Self {
                path: path.to_owned(),
                folders: written.folders.iter().map(|folder| absolute(&beside(path, folder))).collect(),
                object_types: (!object_types.is_empty()).then(|| beside(path, &object_types)),
                types: Arc::new(Types::new(written.property_types)),
            })
        })
    }

    /// The nearest projects above or near the map that list its folder, or else the nearest one above it.
    pub fn find(map: &Path) -> Vec<PathBuf> {
        let map = absolute(map);
        let nearest = map.ancestors().skip(1).flat_map(projects_in).next();
        // A damaged project is most likely the map's own, and its error must not be lost.
        if nearest.as_ref().is_some_and(|path| Self::open(path).is_err()) {
            return Vec::from_iter(nearest);
        }
        let above = map.ancestors().skip(1).map(projects_in);
        let nearby = searched_folders(&map).into_iter().map(|folder| projects_below(folder, &map));
        for mut projects in above.chain(nearby) {
            projects.retain(|path| Self::open(path).is_ok_and(|project| project.lists(&map)));
            if !projects.is_empty() {
                return projects;
            }
        }
        Vec::from_iter(nearest)
    }

    fn lists(&self, map: &Path) -> bool {
        self.folders.iter().any(|folder| map.starts_with(folder))
    }

    /// Whether a map is read in the same way with either project.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.types == other.types
            && self.object_types.as_deref().map(absolute) == other.object_types.as_deref().map(absolute)
    }
}

/// The map's folder and those just above it, the nearest first.
fn searched_folders(map: &Path) -> Vec<&Path> {
    let mut folders = Vec::new();
    for folder in map.ancestors().skip(1).take(1 + FOLDERS_UP).filter(|folder| folder.parent().is_some()) {
        folders.push(folder);
        // No revision holds `.git`, so this asks today's disk where the repository ends.
        if folder.join(".git").exists() {
            break;
        }
    }
    folders
}

/// The projects in those subfolders of `folder` that do not hold the map.
fn projects_below(folder: &Path, map: &Path) -> Vec<PathBuf> {
    let subfolders = subfolders(folder);
    if subfolders.len() > MOST_SUBFOLDERS {
        return Vec::new();
    }
    subfolders.iter().filter(|folder| !map.starts_with(folder)).flat_map(|folder| projects_in(folder)).collect()
}

/// Those that are not hidden, in the order of their names.
fn subfolders(folder: &Path) -> Arc<Vec<PathBuf>> {
    static FOLDERS: FileCache<Vec<PathBuf>> = FileCache::new();
    let found = FOLDERS.get(folder, || {
        let mut entries = disk::list(folder).unwrap_or_default();
        entries.retain(|(name, kind)| *kind == disk::FileKind::Folder && !name.as_encoded_bytes().starts_with(b"."));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries.into_iter().map(|(name, _)| folder.join(name)).collect())
    });
    found.unwrap_or_default()
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    static FOLDERS: FileCache<Vec<PathBuf>> = FileCache::new();
    let found = FOLDERS.get(folder, || Ok(disk::search(folder, &["tiled-project"])));
    found.map(Arc::unwrap_or_clone).unwrap_or_default()
}

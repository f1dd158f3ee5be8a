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

    /// The first project above or near the map that lists its folder, or else the nearest one above it.
    pub fn find(map: &Path) -> Option<PathBuf> {
        let map = absolute(map);
        let lists_map = |path: &PathBuf| {
            Self::open(path).is_ok_and(|project| project.folders.iter().any(|folder| map.starts_with(folder)))
        };
        let mut above = map.ancestors().skip(1).flat_map(projects_in).peekable();
        let nearest = above.peek().cloned();
        // A damaged project is most likely the map's own, and its error must not be lost.
        if nearest.as_ref().is_some_and(|path| Self::open(path).is_err()) {
            return nearest;
        }
        above
            .find(lists_map)
            .or_else(|| folders_near(&map).iter().flat_map(|folder| projects_in(folder)).find(lists_map))
            .or(nearest)
    }
}

/// The subfolders of the map's folder and of those just above it, the nearest first.
fn folders_near(map: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for parent in map.ancestors().skip(1).take(1 + FOLDERS_UP).filter(|parent| parent.parent().is_some()) {
        found.extend(subfolders(parent).into_iter().filter(|folder| !map.starts_with(folder)));
        // No revision holds `.git`, so this asks today's disk where the repository ends.
        if parent.join(".git").exists() {
            break;
        }
    }
    found
}

/// Those that are not hidden, in the order of their names.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    static FOLDERS: FileCache<Vec<PathBuf>> = FileCache::new();
    let found = FOLDERS.get(folder, || {
        let mut entries = disk::list(folder).unwrap_or_default();
        entries.retain(|(name, kind)| *kind == disk::Kind::Folder && !name.as_encoded_bytes().starts_with(b"."));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries.into_iter().map(|(name, _)| folder.join(name)).collect())
    });
    found.map(Arc::unwrap_or_clone).unwrap_or_default()
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    static FOLDERS: FileCache<Vec<PathBuf>> = FileCache::new();
    let found = FOLDERS.get(folder, || Ok(disk::search(folder, &["tiled-project"])));
    found.map(Arc::unwrap_or_clone).unwrap_or_default()
}

//! The Tiled project that a map belongs to. A map does not name its project, so that has to be looked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::EDITOR;
use super::types::{TypeDefinition, Types};
use crate::maps::editor::{beside, parse_json};
use crate::maps::file_cache::FileCache;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::paths::absolute;
use crate::text::{self, disk};

/// How many folders above the map's own have their subfolders searched.
const FOLDERS_UP: usize = 2;
/// A folder with more subfolders is not searched. If each level has a folder, each would otherwise search all others.
const MOST_SUBFOLDERS: usize = 100;

struct TiledProject {
    /// The folders of its maps, as absolute paths.
    folders: Vec<PathBuf>,
    /// The file in which Tiled kept the classes of objects before version 1.9.
    object_types: Option<PathBuf>,
    types: Arc<Types>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectJson {
    folders: Vec<String>,
    object_types_file: String,
    property_types: Vec<TypeDefinition>,
}

/// The types for the map at `map`. Its project is looked for unless it is `given`.
pub fn types_for(map: &Path, given: Option<&Path>, warnings: &mut Vec<Error>) -> Result<Arc<Types>> {
    let candidates = match given {
        Some(path) => vec![path.to_owned()],
        None => TiledProject::find(map),
    };
    let [path, rivals @ ..] = &candidates[..] else { return Ok(Arc::default()) };
    let project = TiledProject::open(path)?;
    if let Some(rival) = rivals.iter().find(|rival| TiledProject::open(rival).is_ok_and(|it| !it.agrees_with(&project)))
    {
        let both = format!("{} and {}", path.display(), rival.display());
        let cause = format!("{both} both list the map and define different types; the first was used");
        warnings.push(Error::invalid(cause).fix("choose one with `map_project`").linted(Lint::UnknownType));
    }
    let mut types = project.types.clone();
    if let Some(file) = &project.object_types
        && let Err(error) = text::read(file).and_then(|text| Arc::make_mut(&mut types).add_object_types(&text))
    {
        // This is only a warning, since Tiled also opens the project without them.
        let cause = format!("ignored the object types in {}: {}", file.display(), error.message());
        let remedy = "restore that file, or remove `objectTypesFile` from the project";
        warnings.push(Error::invalid(cause).fix(remedy).linted(Lint::UnknownType).in_file(path));
    }
    Ok(types)
}

impl TiledProject {
    fn open(path: &Path) -> Result<Arc<Self>> {
        static PROJECTS: FileCache<TiledProject> = FileCache::new();
        PROJECTS.get(path, || {
            let written: ProjectJson = parse_json(EDITOR, &text::read(path)?).map_err(|error| error.in_file(path))?;
            let object_types = written.object_types_file;
            Ok(Self {
                folders: written.folders.iter().map(|folder| absolute(&beside(path, folder))).collect(),
                object_types: (!object_types.is_empty()).then(|| beside(path, &object_types)),
                types: Arc::new(Types::new(written.property_types)),
            })
        })
    }

    /// The nearest projects above or near the map that list its folder, or else the nearest one above it.
    fn find(map: &Path) -> Vec<PathBuf> {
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
    fn agrees_with(&self, other: &Self) -> bool {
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

/// The subfolders that are not hidden, in the order of their names.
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

//! Finding level files, and the project that each belongs to.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::document::Document;
use super::paths::{absolute, natural_order, relative};
use super::project::{PROJECT_FILE, Project};
use super::written::Written;
use crate::error::{Error, Result};

/// Folders that hold other tools' files. Hidden ones are passed over too.
const FOREIGN_FOLDERS: [&str; 2] = ["target", "node_modules"];
/// The stems of TOML files that are not levels.
const FOREIGN_FILES: [&str; 16] = [
    "calibra",
    "cargo",
    "rustfmt",
    "clippy",
    "rust-toolchain",
    "deny",
    "taplo",
    "tombi",
    "typos",
    "_typos",
    "pyproject",
    "ruff",
    "uv",
    "pixi",
    "netlify",
    "stylua",
];

/// A level file that was found, or a path that should have led to one.
#[derive(Clone, Debug)]
pub struct LevelFile {
    pub path: PathBuf,
    /// What reports call it: its path from the project's folder.
    pub name: String,
    pub project: Arc<Project>,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Disk,
    Memory(Arc<str>),
    Unreachable(Error),
}

impl LevelFile {
    /// Levels that are not on disk, as if they were at `path`.
    pub fn in_memory(path: PathBuf, text: &str, project: Arc<Project>) -> Self {
        Self { name: path.to_string_lossy().into_owned(), path, project, origin: Origin::Memory(text.into()) }
    }

    /// Whether it was asked for by a path that leads to no level.
    pub fn is_unreachable(&self) -> bool {
        matches!(self.origin, Origin::Unreachable(_))
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.origin, Origin::Disk)
    }

    pub fn levels(&self) -> Result<Vec<Written>> {
        let document = Arc::new(match &self.origin {
            Origin::Disk => Document::read(&self.path)?,
            Origin::Memory(text) => Document::from_text(&self.path, text.to_string())?,
            Origin::Unreachable(error) => return Err(error.clone()),
        });
        let written = |index| Written { document: document.clone(), index, project: self.project.clone() };
        Ok((0..document.level_count()).map(written).collect())
    }

    /// What its one row is called when it cannot be read.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }
}

/// Level files in natural order, each once.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<LevelFile>,
    /// The paths that were asked for, and the project files and bestiaries read on the way.
    pub inputs: Vec<PathBuf>,
    config: Option<Arc<Project>>,
    /// By the folder of their file; levels without one are under `None`.
    projects: HashMap<Option<PathBuf>, Arc<Project>>,
    /// Files and folders, with links followed.
    seen: FxHashSet<OsString>,
}

impl Listing {
    /// Lists the levels at `paths`, or without any, those of the project here. `config` is the project file for all.
    ///
    /// A path that leads to no level is listed as an unreadable file, unless none leads to one: that is an error.
    pub fn add(&mut self, paths: &[PathBuf], config: Option<&Path>) -> Result<()> {
        if let Some(config) = config {
            let project = Project::read(config, &mut self.inputs)?;
            self.pass_over(&project);
            self.config = Some(Arc::new(project));
        }
        if paths.is_empty() {
            let project = self.project_above(Path::new(""))?;
            self.add_project(&project)?;
        }
        for path in paths {
            let project = self.project_above(path)?;
            if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE)) && path.is_file() {
                self.add_project(&project)?;
            } else {
                self.add_path(path, &project)?;
            }
        }
        if !self.files.iter().all(LevelFile::is_unreachable) {
            return Ok(());
        }
        let error = self.files.first().and_then(|file| file.levels().err());
        let error = error.unwrap_or_else(|| Error::usage("there are no levels").fix("list some under `levels`"));
        let is_lost = paths.is_empty() && self.projects.contains_key(&None);
        Err(error.or_fix(is_lost.then_some("name a level file or folder, or start a project with `calibra init`")))
    }

    /// The first file's project, which speaks for all where only one can. There must be a file.
    pub fn project(&self) -> &Arc<Project> {
        &self.files[0].project
    }

    /// The projects that the files belong to.
    pub fn projects(&self) -> impl Iterator<Item = &Arc<Project>> {
        self.config.iter().chain(self.projects.values())
    }

    /// All the level files of one of the projects, listed here or not.
    pub fn levels_of(&self, project: &Arc<Project>) -> Vec<LevelFile> {
        let mut all = Self { config: self.config.clone(), projects: self.projects.clone(), ..Self::default() };
        all.pass_over(project);
        // A nested project that cannot be read has no levels in this one.
        _ = all.add_project(project);
        all.files.retain(|file| Arc::ptr_eq(&file.project, project) && !file.is_unreachable());
        all.files
    }

    /// A project file is never a level, whatever it is called.
    fn pass_over(&mut self, project: &Project) {
        self.seen.extend(project.path().and_then(|path| fs::canonicalize(path).ok()).map(PathBuf::into_os_string));
    }

    /// Adds the files and folders that a project calls its levels.
    fn add_project(&mut self, project: &Arc<Project>) -> Result<()> {
        project.levels.iter().try_for_each(|path| self.add_path(path, project))
    }

    fn project_above(&mut self, path: &Path) -> Result<Arc<Project>> {
        if let Some(config) = &self.config {
            return Ok(config.clone());
        }
        let path = absolute(path);
        let folder = path.ancestors().find(|folder| folder.join(PROJECT_FILE).is_file()).map(Path::to_owned);
        if let Some(project) = self.projects.get(&folder) {
            return Ok(project.clone());
        }
        let project = Arc::new(match &folder {
            Some(folder) => Project::read(&nearby(&folder.join(PROJECT_FILE)), &mut self.inputs)?,
            None => Project::bare(),
        });
        self.projects.insert(folder, project.clone());
        Ok(project)
    }

    fn add_path(&mut self, path: &Path, project: &Arc<Project>) -> Result<()> {
        self.inputs.push(path.to_owned());
        let file = |origin| LevelFile {
            path: path.to_owned(),
            name: relative(path, &project.root),
            project: project.clone(),
            origin,
        };
        match fs::metadata(path) {
            Err(error) => self.files.push(file(Origin::Unreachable(Error::io("read", path, &error)))),
            Ok(metadata) => {
                let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                if !metadata.is_dir() {
                    self.add_file(file(Origin::Disk), real);
                } else if !self.add_folder(file(Origin::Disk), &real)? {
                    let error = Error::usage("this folder holds no levels").fix("level files end in .toml");
                    self.files.push(file(Origin::Unreachable(error.in_file(path))));
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: LevelFile, real: PathBuf) {
        if self.seen.insert(real.into_os_string()) {
            self.files.push(file);
        }
    }

    /// Whether the folder may hold levels: false only if it has been searched now, in vain.
    fn add_folder(&mut self, mut folder: LevelFile, real: &Path) -> Result<bool> {
        if !self.seen.insert(real.into()) {
            return Ok(true);
        }
        let entries = match sorted_entries(&folder.path) {
            Ok(entries) => entries,
            Err(error) => {
                self.files
                    .push(LevelFile { origin: Origin::Unreachable(Error::io("read", &folder.path, &error)), ..folder });
                return Ok(true);
            }
        };
        if entries.iter().any(|entry| entry.name == PROJECT_FILE) {
            folder.project = self.project_above(&folder.path)?;
            folder.name = relative(&folder.path, &folder.project.root);
        }
        let mut has_levels = false;
        for Entry { name, text, mut kind } in entries {
            let (path, mut target) = (folder.path.join(&name), real.join(&name));
            // A link that leads nowhere stays a link, and is reported if it is named like a level.
            if kind.is_symlink()
                && let (Ok(metadata), Ok(real)) = (fs::metadata(&path), fs::canonicalize(&path))
            {
                (kind, target) = (metadata.file_type(), real);
            }
            let name = if folder.name.is_empty() { text.clone() } else { [&folder.name, "/", &text].concat() };
            let inner = LevelFile { path, name, project: folder.project.clone(), origin: Origin::Disk };
            if kind.is_dir() {
                let is_foreign = FOREIGN_FOLDERS.contains(&text.as_str());
                has_levels |= !is_foreign && self.add_folder(inner, &target)?;
            } else if is_level(&text) && (kind.is_file() || kind.is_symlink()) {
                has_levels = true;
                self.add_file(inner, target);
            }
        }
        Ok(has_levels)
    }
}

struct Entry {
    name: OsString,
    text: String,
    kind: fs::FileType,
}

/// What a folder holds that is not hidden, in natural order.
fn sorted_entries(folder: &Path) -> std::io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let text = name.to_string_lossy().into_owned();
        if !text.starts_with('.') {
            entries.push(Entry { name, text, kind: entry.file_type()? });
        }
    }
    entries.sort_unstable_by(|a, b| {
        natural_order(stem(&a.text).unwrap_or(&a.text), stem(&b.text).unwrap_or(&b.text)).then(a.name.cmp(&b.name))
    });
    Ok(entries)
}

/// A TOML file's name without its ending.
fn stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.split_at_checked(name.len().checked_sub(".toml".len())?)?;
    ending.eq_ignore_ascii_case(".toml").then_some(stem)
}

fn is_level(name: &str) -> bool {
    stem(name).is_some_and(|stem| !FOREIGN_FILES.iter().any(|foreign| stem.eq_ignore_ascii_case(foreign)))
}

/// The absolute `path` as messages should show it: from the working directory, if that is no longer.
fn nearby(path: &Path) -> PathBuf {
    let near = relative(path, &absolute(Path::new("")));
    if near.len() <= path.as_os_str().len() { near.into() } else { path.to_owned() }
}

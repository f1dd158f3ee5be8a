//! Finding level files, and the project that each belongs to.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::level::{LevelFile, Origin};
use super::project::{PROJECT_FILE, Project};
use super::skipped;
use crate::support::error::{Error, Result, Warning};
use crate::support::lint::Policy;
use crate::support::paths::{absolute, natural_order, relative};
use crate::text::disk::{self, FileKind};

/// Folders that hold other tools' files. Hidden ones are passed over too.
const FOREIGN_FOLDERS: [&str; 2] = ["target", "node_modules"];
/// The stems of TOML files that are not levels.
const FOREIGN_FILES: &str =
    "calibra cargo rustfmt clippy rust-toolchain deny taplo tombi typos _typos pyproject ruff uv pixi netlify stylua";

/// Level files in natural order, each once.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<LevelFile>,
    /// The paths that were asked for, and the project files and tables read on the way.
    pub inputs: Vec<PathBuf>,
    /// These are opened only if warnings are asked for.
    skipped: Vec<Skipped>,
    config: Option<Arc<Project>>,
    /// By the folder of their file; levels without one are under `None`.
    projects: HashMap<Option<PathBuf>, Arc<Project>>,
    /// What was found in folders that have no `calibra.toml` in lower case.
    searched: HashMap<PathBuf, Option<PathBuf>>,
    /// Files and folders, with links followed.
    seen: FxHashSet<OsString>,
}

/// A file or folder that the search passed over.
#[derive(Debug)]
struct Skipped {
    path: PathBuf,
    is_folder: bool,
    policy: Policy,
}

impl Listing {
    /// Lists the levels at `paths`, or without any, those of the project here. `config` is the project file for all.
    ///
    /// A path that leads to no level is listed as an unreadable file, unless none leads to one: that is an error.
    pub fn add(&mut self, paths: &[PathBuf], config: Option<&Path>) -> Result<()> {
        if let Some(config) = config {
            let project = self.read_project(config)?;
            self.pass_over(&project);
            self.config = Some(Arc::new(project));
        }
        if paths.is_empty() {
            let project = self.project_above(Path::new(""))?;
            self.add_project(&project)?;
        }
        for path in paths {
            let project = self.project_above(path)?;
            if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE)) && disk::is_file(path) {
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
        if paths.is_empty() && self.projects.contains_key(&None) {
            return Err(error.fix("name a level file or folder, or start a project with `calibra init`"));
        }
        Err(error)
    }

    /// The project here, or that of `config`.
    #[cfg(feature = "cli")]
    pub fn project_here(config: Option<&Path>) -> Result<Arc<Project>> {
        match config {
            Some(file) => Project::read(file).map(Arc::new),
            None => Self::default().project_above(Path::new("")),
        }
    }

    /// The project in just this folder. Its file may have the `name` of another's.
    pub fn project_in(folder: &Path, name: Option<&OsStr>) -> Result<Project> {
        let named = name.map(|name| folder.join(name)).filter(|file| disk::is_file(file));
        match named.or_else(|| Self::default().project_file_in(folder)) {
            Some(file) => Project::read(&file),
            None => Ok(Project::bare_in(folder)),
        }
    }

    /// All the levels of a project and of those inside it. There may be none.
    pub fn of_project(project: &Arc<Project>) -> Result<Self> {
        let mut listing = Self::default();
        listing.pass_over(project);
        listing.projects.insert(Some(project.root.clone()), project.clone());
        listing.add_project(project)?;
        Ok(listing)
    }

    /// The first file's project, which speaks for all where only one can. There must be a file.
    pub fn project(&self) -> &Arc<Project> {
        &self.files[0].project
    }

    /// The lints of the folders and projects. Each row of a table that cannot be read is among them, used or not.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for Skipped { path, is_folder, policy } in &self.skipped {
            for lint in skipped::lints(path, *is_folder) {
                // The file may have been asked for by name as well.
                if !self.files.iter().any(|file| lint.file() == Some(&file.path)) {
                    warnings.extend(Warning::new(lint, *policy));
                }
            }
        }
        let mut projects: Vec<&Project> =
            self.projects().chain(self.files.first().map(|file| &file.project)).map(Arc::as_ref).collect();
        projects.sort_by_key(|project| &project.root);
        projects.dedup_by_key(|project| &project.root);
        for project in projects {
            warnings.extend(project.lints.iter().filter_map(|lint| Warning::new(lint.clone(), project.policy)));
        }
        warnings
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

    /// The files that are listed, and then the other level files of these `projects`.
    pub fn with_all_levels_of(&self, projects: &[&Arc<Project>]) -> Vec<LevelFile> {
        let mut files = self.files.clone();
        let mut listed: FxHashSet<_> = files.iter().map(|file| absolute(&file.path)).collect();
        for project in projects {
            for file in self.levels_of(project) {
                if listed.insert(absolute(&file.path)) {
                    files.push(file);
                }
            }
        }
        files
    }

    /// Reads a project file. What that reads or looks for is among the inputs even if it fails.
    fn read_project(&mut self, path: &Path) -> Result<Project> {
        let (project, accesses) = disk::record(|| Project::read(path));
        self.inputs.extend(disk::files(accesses));
        project
    }

    /// A project file and its tables are never levels, whatever they are called.
    fn pass_over(&mut self, project: &Project) {
        self.seen.extend(project.inputs.iter().flat_map(|path| project.real_path(path)).map(PathBuf::into_os_string));
    }

    /// Adds the files and folders that a project calls its levels.
    fn add_project(&mut self, project: &Arc<Project>) -> Result<()> {
        project.disk.enter(|| project.levels.iter().try_for_each(|path| self.add_path(path, project)))
    }

    fn project_above(&mut self, path: &Path) -> Result<Arc<Project>> {
        if let Some(config) = &self.config {
            return Ok(config.clone());
        }
        let path = absolute(path);
        let file = path.ancestors().find_map(|folder| self.project_file_in(folder));
        let folder = file.as_deref().and_then(Path::parent).map(Path::to_owned);
        if let Some(project) = self.projects.get(&folder) {
            return Ok(project.clone());
        }
        let project = Arc::new(match &file {
            Some(file) => self.read_project(&nearby(file))?,
            None => Project::bare(),
        });
        self.pass_over(&project);
        self.projects.insert(folder, project.clone());
        Ok(project)
    }

    /// The project file, in any letter case: it must count on every system alike.
    fn project_file_in(&mut self, folder: &Path) -> Option<PathBuf> {
        let exact = folder.join(PROJECT_FILE);
        if disk::is_file(&exact) {
            return Some(exact);
        }
        let found = self.searched.entry(folder.to_owned()).or_insert_with(|| {
            let names = disk::list(folder).into_iter().flatten().map(|(name, _)| name);
            let paths = names.filter(|name| name.eq_ignore_ascii_case(PROJECT_FILE)).map(|name| folder.join(name));
            paths.filter(|file| disk::is_file(file)).min()
        });
        found.clone()
    }

    fn add_path(&mut self, path: &Path, project: &Arc<Project>) -> Result<()> {
        self.inputs.push(path.to_owned());
        if !self.walk(path, project)? {
            let error = Error::usage("this folder holds no levels").fix("level files end in .toml");
            self.files.push(found(path, project, Origin::Unreachable(error.in_file(path))));
        }
        Ok(())
    }

    /// Adds the levels at `path`. Gives false if it is a folder that this call has searched without finding any.
    fn walk(&mut self, path: &Path, project: &Arc<Project>) -> Result<bool> {
        match disk::kind(path) {
            Ok(FileKind::Folder) => return self.walk_folder(path, project),
            Ok(_) => self.add_file(path, project),
            Err(error) => self.add_unreachable(path, project, &error),
        }
        Ok(true)
    }

    fn walk_folder(&mut self, folder: &Path, project: &Arc<Project>) -> Result<bool> {
        let project =
            if self.project_file_in(folder).is_some() { self.project_above(folder)? } else { project.clone() };
        let real = real_path(folder);
        if !self.seen.insert(real.clone().into()) {
            return Ok(true);
        }
        let mut entries = match disk::list(folder) {
            Ok(entries) => entries,
            Err(error) => {
                self.add_unreachable(folder, &project, &error);
                return Ok(true);
            }
        };
        entries.sort_by(|(a, _), (b, _)| order(a, b));
        let mut prefix = relative(folder, &project.root);
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let mut has_levels = false;
        for (name, kind) in entries {
            let path = folder.join(&name);
            let is_folder = kind == FileKind::Folder || (kind == FileKind::Link && disk::is_folder(&path));
            if !is_wanted(&name, if is_folder { FileKind::Folder } else { kind }) {
                self.skipped.push(Skipped { path, is_folder, policy: project.policy });
            } else if is_folder {
                has_levels |= self.walk_folder(&path, &project)?;
            } else if kind == FileKind::Link {
                self.add_file(&path, &project);
                has_levels = true;
            } else {
                // There may be a hundred thousand of these, so their names are made without asking the system.
                if self.seen.insert(real.join(&name).into()) {
                    let name = format!("{prefix}{}", name.to_string_lossy());
                    self.files.push(LevelFile { path, name, project: project.clone(), origin: Origin::Disk });
                }
                has_levels = true;
            }
        }
        Ok(has_levels)
    }

    fn add_file(&mut self, path: &Path, project: &Arc<Project>) {
        if self.seen.insert(real_path(path).into()) {
            self.files.push(found(path, project, Origin::Disk));
        }
    }

    fn add_unreachable(&mut self, path: &Path, project: &Arc<Project>, cause: &std::io::Error) {
        self.files.push(found(path, project, Origin::Unreachable(Error::io("read", path, cause))));
    }
}

fn found(path: &Path, project: &Arc<Project>, origin: Origin) -> LevelFile {
    LevelFile { path: path.to_owned(), name: relative(path, &project.root), project: project.clone(), origin }
}

fn real_path(path: &Path) -> PathBuf {
    disk::real_path(path).unwrap_or_else(|_| path.to_owned())
}

fn order(a: &OsStr, b: &OsStr) -> Ordering {
    let a = a.as_encoded_bytes();
    let b = b.as_encoded_bytes();
    natural_order(stem(a).unwrap_or(a), stem(b).unwrap_or(b)).then(a.cmp(b))
}

/// A TOML file's name without its ending.
fn stem(name: &[u8]) -> Option<&[u8]> {
    name.split_last_chunk::<5>().filter(|(_, ending)| ending.eq_ignore_ascii_case(b".toml")).map(|(stem, _)| stem)
}

/// Whether this is a level, or may hold some.
fn is_wanted(name: &OsStr, kind: FileKind) -> bool {
    let name = name.as_encoded_bytes();
    let is_level = |stem: &[u8]| !FOREIGN_FILES.split(' ').any(|foreign| stem.eq_ignore_ascii_case(foreign.as_bytes()));
    match name {
        [b'.', ..] => false,
        _ if kind == FileKind::Folder => !FOREIGN_FOLDERS.iter().any(|foreign| foreign.as_bytes() == name),
        _ => kind != FileKind::Other && stem(name).is_some_and(is_level),
    }
}

/// The absolute `path` as messages should show it: from the working directory, if that is no longer.
fn nearby(path: &Path) -> PathBuf {
    let near = relative(path, &absolute(Path::new("")));
    if near.len() <= path.as_os_str().len() { near.into() } else { path.to_owned() }
}

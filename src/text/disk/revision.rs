//! The files as they were in a Git revision, under today's paths.
//!
//! A path is followed one name at a time. Inside the work tree each name is looked up in the revision, so an absolute
//! path or a link that leads there finds the old file too. Git is asked only for the folders on the way, and for the
//! files that are opened. What lies outside the work tree, and what Git ignores, has no old version: today's stands in.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

use super::super::encoding::is_same_content;
use super::git::{Object, ObjectMode, Repository, os_string};
use super::{FileKind, MOST_LINKS, list_today};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::paths::{absolute, composed};
use crate::support::words::quote;

#[derive(Debug)]
pub struct Revision(Mutex<Tree>);

/// What is known of the revision so far. Its paths are absolute and free of links.
#[derive(Debug, Default)]
struct Tree {
    /// The project's repository, then the submodules that were entered.
    repositories: Vec<Repository>,
    root: Option<Entry>,
    folders: HashMap<PathBuf, Folder>,
    /// Where the old contents of each file that was opened are.
    files: HashMap<PathBuf, PathBuf>,
    /// Holds those that differ from today's.
    scratch: Option<TempDir>,
    unversioned: BTreeSet<PathBuf>,
    failure: Option<Error>,
}

type Folder = HashMap<OsString, Entry>;

#[derive(Clone, Debug)]
enum Entry {
    /// Today's stands in for it.
    Unversioned,
    /// With the index of its repository.
    Stored(usize, Object),
    /// A folder of today's that the revision lacks, with the index of its repository. Git keeps no folder whose files
    /// it all ignores, so this holds what is ignored in it, and nothing else.
    NewFolder(usize),
}

impl Revision {
    /// The revision called `name` of the repository that holds the project in `folder`.
    pub fn open(name: &OsStr, folder: &Path) -> Result<Self> {
        let shown = quote(&name.to_string_lossy());
        let mut tree = Tree::default();
        let (folder, _) = tree.resolve(folder).map_err(|error| Error::io("read", folder, &error))?;
        let mut repository = find_repository(&folder).map_err(|error| no_repository(&shown, &error))?;
        let id = repository.choose(name).map_err(|_| no_revision(&shown, &repository))?;
        tree.repositories.push(repository);
        tree.root = Some(Entry::Stored(0, Object { mode: ObjectMode::Folder, id }));
        if let Ok((_, Entry::Unversioned)) = tree.resolve(&folder) {
            let error = Error::usage("Git ignores the project's folder, so it holds no earlier version");
            return Err(error.fix("name a folder that holds the earlier version"));
        }
        Ok(Self(Mutex::new(tree)))
    }

    /// The top of the work tree.
    pub fn top(&self) -> PathBuf {
        self.tree().repositories[0].top.clone()
    }

    /// The files for which today's version had to stand in.
    pub fn unversioned(&self) -> Vec<PathBuf> {
        self.tree().unversioned.iter().cloned().collect()
    }

    /// The first thing that the revision holds and Git could not give.
    pub fn failure(&self) -> Option<Error> {
        self.tree().failure.clone()
    }

    pub(super) fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.tree().resolve(path)?.0)
    }

    pub(super) fn kind(&self, path: &Path) -> io::Result<FileKind> {
        let (real, entry) = self.tree().resolve(path)?;
        entry.kind(&real)
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut tree = self.tree();
        let (real, entry) = tree.resolve(folder)?;
        let Some(entries) = tree.folder(&real, &entry)? else { return list_today(&real) };
        let mut listed = Vec::new();
        for (name, entry) in entries {
            listed.push((name.clone(), entry.kind(&real.join(name))?));
        }
        Ok(listed)
    }

    pub(super) fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        let mut tree = self.tree();
        let (real, entry) = tree.resolve(path)?;
        match entry {
            Entry::Unversioned => {
                if real.is_file() {
                    tree.unversioned.insert(real.clone());
                }
                Ok(real)
            }
            Entry::Stored(repository, Object { mode: ObjectMode::File, id }) => tree.file(real, repository, &id),
            Entry::Stored(..) | Entry::NewFolder(_) => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry {
    /// What it is, without following a link. It lies at `path`.
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self {
            Self::Unversioned => Ok(path.symlink_metadata()?.file_type().into()),
            Self::Stored(_, object) => Ok(object.mode.into()),
            Self::NewFolder(_) => Ok(FileKind::Folder),
        }
    }
}

fn no_repository(shown: &str, error: &Error) -> Error {
    if error.kind() == ErrorKind::Usage {
        return Error::usage(format!("{shown} is no project's folder, and {}", error.message()))
            .fix("install Git, or name a folder that holds the earlier version");
    }
    let cause = format!("{shown} is no project's folder, and there is no Git repository to find it in");
    Error::usage(format!("{cause} ({})", error.message()))
        .fix("name a folder that holds the earlier version, or run this in a Git repository")
}

fn no_revision(shown: &str, repository: &Repository) -> Error {
    let remedy = if repository.is_shallow {
        "this is a shallow clone: run `git fetch --unshallow`, or on GitHub check out with `fetch-depth: 0`"
    } else {
        "name a commit, branch or tag that exists, such as HEAD or origin/main"
    };
    Error::usage(format!("{shown} is neither a project's folder nor a revision of this repository")).fix(remedy)
}

/// `GIT_DIR` alone makes Git take any folder for the top of the work tree, so it counts only as a last resort.
fn find_repository(folder: &Path) -> Result<Repository> {
    let named = || Repository::of_environment().filter(|repository| folder.starts_with(&repository.top));
    if std::env::var_os("GIT_WORK_TREE").is_some()
        && let Some(repository) = named()
    {
        return Ok(repository);
    }
    Repository::holding(folder).or_else(|error| named().ok_or(error))
}

impl Tree {
    /// Where `path` leads in the revision, and what is there.
    fn resolve(&mut self, path: &Path) -> io::Result<(PathBuf, Entry)> {
        self.follow(&std::path::absolute(Path::new(".").join(path))?, &mut 0)
    }

    fn follow(&mut self, path: &Path, links: &mut usize) -> io::Result<(PathBuf, Entry)> {
        let mut real = PathBuf::new();
        let mut entry = Entry::Unversioned;
        for component in path.components() {
            (real, entry) = match component {
                Component::CurDir => continue,
                Component::ParentDir => self.follow(real.parent().unwrap_or(&real), links)?,
                Component::Normal(name) => self.step(&real, &entry, name, links)?,
                Component::Prefix(_) | Component::RootDir => self.arrive(real.join(component)),
            };
        }
        Ok((real, entry))
    }

    /// Goes from a folder to a name in it, and on to its target if that is a link.
    fn step(&mut self, folder: &Path, entry: &Entry, name: &OsStr, links: &mut usize) -> io::Result<(PathBuf, Entry)> {
        let (path, entry) = match self.folder(folder, entry)? {
            Some(entries) => find_name(entries, folder, name)?,
            None => self.arrive(folder.join(name)),
        };
        let target = match &entry {
            Entry::Unversioned if path.symlink_metadata()?.is_symlink() => fs::read_link(&path)?,
            Entry::Stored(repository, Object { mode: ObjectMode::Link, id }) => {
                let target = self.repositories[*repository].blob(id);
                os_string(&self.keep_failure(target, &path)?).into()
            }
            _ => return Ok((path, entry)),
        };
        *links += 1;
        if *links > MOST_LINKS {
            return Err(io::Error::other("the links go round in a circle"));
        }
        self.follow(&folder.join(target), links)
    }

    /// What is at a path that is reached from outside the work tree.
    fn arrive(&self, path: PathBuf) -> (PathBuf, Entry) {
        match (&self.root, self.repositories.first()) {
            (Some(root), Some(Repository { top, .. })) if *top == path || is_other_spelling(&path, top) => {
                (top.clone(), root.clone())
            }
            _ => (path, Entry::Unversioned),
        }
    }

    /// What the folder at `path` holds in the revision. `None` if today's folder stands in for it.
    fn folder(&mut self, path: &Path, entry: &Entry) -> io::Result<Option<&Folder>> {
        let (repository, object) = match entry {
            Entry::Unversioned => return Ok(None),
            Entry::Stored(_, Object { mode: ObjectMode::File | ObjectMode::Link, .. }) => {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            Entry::Stored(repository, object) => (*repository, Some(object)),
            Entry::NewFolder(repository) => (*repository, None),
        };
        if !self.folders.contains_key(path) {
            let entries = match object {
                Some(Object { mode: ObjectMode::Submodule, id }) => self.read_submodule(path, id),
                _ => self.read_folder(path, repository, object.map(|object| object.id.as_str())),
            };
            let entries = self.keep_failure(entries, path)?;
            self.folders.insert(path.to_owned(), entries);
        }
        Ok(self.folders.get(path))
    }

    fn read_submodule(&mut self, path: &Path, commit: &str) -> Result<Folder> {
        if let Ok(mut submodule) = Repository::holding(path)
            && let Ok(tree) = submodule.choose(commit.as_ref())
        {
            self.repositories.push(submodule);
            return self.read_folder(path, self.repositories.len() - 1, Some(&tree));
        }
        // It is not checked out, or lacks that commit. That is no failure, since it may hold nothing that is read.
        let today = list_today(path).unwrap_or_default();
        Ok(today.into_iter().map(|(name, _)| (name, Entry::Unversioned)).collect())
    }

    /// What Git's `tree` holds, if there is one, with what Git ignores in today's folder and the folders that are new.
    fn read_folder(&self, path: &Path, index: usize, tree: Option<&str>) -> Result<Folder> {
        let repository = &self.repositories[index];
        let mut entries = Folder::new();
        if let Some(tree) = tree {
            for (name, object) in repository.list(tree)? {
                entries.insert(name, Entry::Stored(index, object));
            }
        }
        let mut others = Vec::new();
        for (name, kind) in list_today(path).unwrap_or_default() {
            if name == ".git" || entries.contains_key(&name) {
                continue;
            }
            // A stored folder whose name is spelt otherwise today is not new.
            if kind == FileKind::Folder && find_name(&entries, path, &name).is_err() {
                entries.insert(name.clone(), Entry::NewFolder(index));
            }
            others.push(name);
        }
        if !others.is_empty() {
            for name in repository.ignored(path, &others)? {
                entries.insert(name, Entry::Unversioned);
            }
        }
        Ok(entries)
    }

    fn file(&mut self, path: PathBuf, repository: usize, id: &str) -> io::Result<PathBuf> {
        if let Some(known) = self.files.get(&path) {
            return Ok(known.clone());
        }
        let place = self.fetch(&path, repository, id);
        let place = self.keep_failure(place, &path)?;
        self.files.insert(path, place.clone());
        Ok(place)
    }

    /// Gives a file that holds the old contents of `path`. Most files have not changed, and serve for themselves.
    fn fetch(&mut self, path: &Path, repository: usize, id: &str) -> Result<PathBuf> {
        let repository = &mut self.repositories[repository];
        let stored = repository.blob(id)?;
        if path.is_file() && fs::read(path).is_ok_and(|today| is_same_content(&stored, &today)) {
            return Ok(path.to_owned());
        }
        let bytes = repository.filtered(id, stored, path)?;
        let failed = |error| Error::io("write into", &std::env::temp_dir(), &error);
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(tempfile::Builder::new().prefix("calibra-").tempdir().map_err(failed)?),
        };
        let place = absolute(&scratch.path().join(self.files.len().to_string()));
        fs::write(&place, bytes).map_err(failed)?;
        Ok(place)
    }

    /// A failure of Git is kept apart, so that it does not pass for a level that was broken in the revision.
    fn keep_failure<T>(&mut self, result: Result<T>, path: &Path) -> io::Result<T> {
        result.map_err(|error| {
            self.failure.get_or_insert_with(|| error.about("cannot read its earlier version").in_file(path));
            io::ErrorKind::Other.into()
        })
    }
}

/// The entry called `name` in a folder. It may be spelt otherwise, where the system takes both for the same name.
fn find_name(entries: &Folder, folder: &Path, name: &OsStr) -> io::Result<(PathBuf, Entry)> {
    let path = folder.join(name);
    let mut found = entries.get_key_value(name);
    if found.is_none() && path.exists() {
        found = entries.iter().find(|(own, _)| is_other_spelling(&path, &folder.join(own)));
    }
    let (name, entry) = found.ok_or(io::ErrorKind::NotFound)?;
    Ok((folder.join(name), entry.clone()))
}

/// Windows and macOS overlook letter case, and macOS also how accents are composed.
fn is_other_spelling(a: &Path, b: &Path) -> bool {
    let name = |path: &Path| composed(&path.file_name().unwrap_or_default().to_string_lossy()).to_lowercase();
    name(a) == name(b) && matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

impl From<ObjectMode> for FileKind {
    fn from(mode: ObjectMode) -> Self {
        match mode {
            ObjectMode::File => Self::File,
            ObjectMode::Folder | ObjectMode::Submodule => Self::Folder,
            ObjectMode::Link => Self::Link,
        }
    }
}

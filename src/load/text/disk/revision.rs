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

use super::git::{Mode, Object, Repository, os_string};
use super::{Kind, kind_today, list_today};
use crate::error::{Error, ErrorKind, Result};
use crate::load::text::file::is_same_content;
use crate::paths::{absolute, composed};
use crate::words::quote;

/// Systems give up on a chain of links at about this length.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub struct Revision(Mutex<Tree>);

/// What is known of the revision so far. Its paths are absolute and free of links.
#[derive(Debug, Default)]
struct Tree {
    /// The project's repository, then the submodules that were entered.
    repositories: Vec<Repository>,
    root: Option<Entry>,
    folders: HashMap<PathBuf, HashMap<OsString, Entry>>,
    /// Where the old contents of each file that was opened are.
    files: HashMap<PathBuf, PathBuf>,
    /// Holds those that differ from today's.
    scratch: Option<TempDir>,
    unversioned: BTreeSet<PathBuf>,
    failure: Option<Error>,
}

#[derive(Clone, Debug)]
enum Entry {
    Unversioned,
    /// With the index of its repository.
    Stored(usize, Object),
}

impl Revision {
    /// The revision called `name` of the repository that holds the project in `folder`.
    pub fn open(name: &OsStr, folder: &Path) -> Result<Self> {
        let shown = quote(&name.to_string_lossy());
        let mut tree = Tree::default();
        let (folder, _) = tree.resolve(folder).map_err(|error| Error::io("read", folder, &error))?;
        let mut repository = find_repository(&folder).map_err(|error| {
            if error.kind() == ErrorKind::Usage {
                return Error::usage(format!("{shown} is no project's folder, and {}", error.message()))
                    .fix("install Git, or name a folder that holds the earlier version");
            }
            let cause = format!("{shown} is no project's folder, and there is no Git repository to find it in");
            Error::usage(format!("{cause} ({})", error.message()))
                .fix("name a folder that holds the earlier version, or run this in a Git repository")
        })?;
        let id = repository.choose(name).map_err(|_| {
            let error =
                Error::usage(format!("{shown} is neither a project's folder nor a revision of this repository"));
            error.fix(if repository.is_shallow {
                "this is a shallow clone: run `git fetch --unshallow`, or on GitHub check out with `fetch-depth: 0`"
            } else {
                "name a commit, branch or tag that exists, such as HEAD or origin/main"
            })
        })?;
        tree.repositories.push(repository);
        tree.root = Some(Entry::Stored(0, Object { mode: Mode::Folder, id }));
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

    pub(super) fn kind(&self, path: &Path) -> io::Result<Kind> {
        let (real, entry) = self.tree().resolve(path)?;
        match entry {
            Entry::Unversioned => kind_today(&real),
            Entry::Stored(_, object) => Ok(object.mode.into()),
        }
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut tree = self.tree();
        let (real, entry) = tree.resolve(folder)?;
        let Entry::Stored(repository, object) = entry else { return list_today(&real) };
        let with_kind = |(name, entry): (&OsString, &Entry)| match entry {
            Entry::Unversioned => Ok((name.clone(), real.join(name).symlink_metadata()?.file_type().into())),
            Entry::Stored(_, object) => Ok((name.clone(), object.mode.into())),
        };
        tree.folder(&real, repository, &object)?.iter().map(with_kind).collect()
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
            Entry::Stored(repository, Object { mode: Mode::File, id }) => tree.file(real, repository, &id),
            Entry::Stored(..) => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
        let (path, entry) = match entry {
            Entry::Unversioned => self.arrive(folder.join(name)),
            Entry::Stored(repository, object) => find_name(self.folder(folder, *repository, object)?, folder, name)?,
        };
        let target = match &entry {
            Entry::Unversioned if path.symlink_metadata()?.is_symlink() => fs::read_link(&path)?,
            Entry::Stored(repository, Object { mode: Mode::Link, id }) => {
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

    fn folder(&mut self, path: &Path, repository: usize, object: &Object) -> io::Result<&HashMap<OsString, Entry>> {
        if matches!(object.mode, Mode::File | Mode::Link) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        if !self.folders.contains_key(path) {
            let entries = self.read_folder(path, repository, object);
            let entries = self.keep_failure(entries, path)?;
            self.folders.insert(path.to_owned(), entries);
        }
        Ok(&self.folders[path])
    }

    fn read_folder(&mut self, path: &Path, mut index: usize, object: &Object) -> Result<HashMap<OsString, Entry>> {
        let today = list_today(path).unwrap_or_default().into_iter().map(|(name, _)| name);
        if object.mode == Mode::Submodule {
            let at_commit = |mut submodule: Repository| submodule.choose(object.id.as_ref()).map(|_| submodule);
            // One that is not checked out, or lacks that commit, may well hold nothing that is read.
            let Ok(submodule) = Repository::holding(path).and_then(at_commit) else {
                return Ok(today.map(|name| (name, Entry::Unversioned)).collect());
            };
            index = self.repositories.len();
            self.repositories.push(submodule);
        }
        let repository = &self.repositories[index];
        let stored = repository.list(&object.id)?.into_iter();
        let mut entries: HashMap<_, _> = stored.map(|(name, object)| (name, Entry::Stored(index, object))).collect();
        let others: Vec<OsString> = today.filter(|name| name != ".git" && !entries.contains_key(name)).collect();
        if !others.is_empty() {
            entries.extend(repository.ignored(path, &others)?.into_iter().map(|name| (name, Entry::Unversioned)));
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
fn find_name(entries: &HashMap<OsString, Entry>, folder: &Path, name: &OsStr) -> io::Result<(PathBuf, Entry)> {
    let path = folder.join(name);
    let respelt = || entries.iter().find(|(own, _)| is_other_spelling(&path, &folder.join(own)));
    let found = entries.get_key_value(name).or_else(|| if path.exists() { respelt() } else { None });
    let (name, entry) = found.ok_or(io::ErrorKind::NotFound)?;
    Ok((folder.join(name), entry.clone()))
}

/// Windows and macOS overlook letter case, and macOS also how accents are composed.
fn is_other_spelling(a: &Path, b: &Path) -> bool {
    let name = |path: &Path| composed(&path.file_name().unwrap_or_default().to_string_lossy()).to_lowercase();
    name(a) == name(b) && matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

impl From<Mode> for Kind {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::File => Self::File,
            Mode::Folder | Mode::Submodule => Self::Folder,
            Mode::Link => Self::Link,
        }
    }
}

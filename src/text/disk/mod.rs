//! The one way by which loading reaches files: opening one, listing a folder, or asking what is at a path.
//!
//! A reader that keeps to these functions, or to `text::read`, needs no code for `diff` or `--watch`. What it reads is
//! recorded, and it is served from the [`Disk`] that its project was read from, which may be an earlier version.
//! A cache must keep what [`record`] gives beside each value, and [`replay`] it whenever the value is used.

mod copy;
mod git;
#[cfg(feature = "cli")]
mod journal;
mod revision;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::copy::FolderCopy;
#[cfg(feature = "cli")]
pub use self::journal::Journal;
pub use self::revision::Revision;

/// Systems give up on a chain of links at about this length.
const MOST_LINKS: usize = 40;

/// A version of all files. Every version goes by the same paths.
#[derive(Clone, Debug, Default)]
pub enum Disk {
    #[default]
    Today,
    /// Today's files, with a note of what each looked like when it was read.
    #[cfg(feature = "cli")]
    Watched(Arc<Journal>),
    Copy(Arc<FolderCopy>),
    Revision(Arc<Revision>),
}

/// Something that loading has depended on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// A file that was read or looked for.
    File(PathBuf),
    /// A folder that was searched for files with these endings.
    Search(PathBuf, &'static [&'static str]),
}

pub type Accesses = BTreeSet<Access>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Other,
}

thread_local! {
    static CURRENT: RefCell<Disk> = const { RefCell::new(Disk::Today) };
    /// One set for each call of `record` that has not returned.
    static RECORDINGS: RefCell<Vec<Accesses>> = const { RefCell::new(Vec::new()) };
}

impl Disk {
    /// The one that this thread is reading from.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Does `work` with this thread reading from this version.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        /// Puts the former disk back, also after a panic.
        struct Restore(Disk);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }
}

/// Does `work`, and gives all that it accessed on this thread.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Accesses) {
    /// Ends the recording, also after a panic.
    struct Stop;
    impl Drop for Stop {
        fn drop(&mut self) {
            RECORDINGS.with_borrow_mut(Vec::pop);
        }
    }
    RECORDINGS.with_borrow_mut(|recordings| recordings.push(Accesses::new()));
    let _stop = Stop;
    let value = work();
    let accesses = RECORDINGS.with_borrow_mut(|recordings| recordings.last_mut().map(std::mem::take));
    (value, accesses.unwrap_or_default())
}

/// Counts these accesses as made again.
pub fn replay(accesses: &Accesses) {
    for access in accesses {
        note(access);
    }
}

/// The files among `accesses`.
pub fn files(accesses: Accesses) -> Vec<PathBuf> {
    let file = |access| match access {
        Access::File(path) => Some(path),
        Access::Search(..) => None,
    };
    accesses.into_iter().filter_map(file).collect()
}

fn note(access: &Access) {
    RECORDINGS.with_borrow_mut(|recordings| {
        for recording in recordings {
            recording.insert(access.clone());
        }
    });
    #[cfg(feature = "cli")]
    if let Disk::Watched(journal) = Disk::current() {
        journal.note(access);
    }
}

pub fn open(path: &Path) -> io::Result<File> {
    note(&Access::File(path.to_owned()));
    File::open(locate(path)?)
}

pub fn is_file(path: &Path) -> bool {
    note(&Access::File(path.to_owned()));
    kind(path).is_ok_and(|kind| kind == FileKind::File)
}

pub fn is_folder(path: &Path) -> bool {
    kind(path).is_ok_and(|kind| kind == FileKind::Folder)
}

/// What is in `folder` under a name with one of these `endings` in any letter case, sorted. An ending has no dot.
pub fn search(folder: &Path, endings: &'static [&'static str]) -> Vec<PathBuf> {
    note(&Access::Search(folder.to_owned(), endings));
    let has_ending =
        |path: &PathBuf| path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let entries = list(folder).unwrap_or_default();
    let mut paths: Vec<PathBuf> = entries.into_iter().map(|(name, _)| folder.join(name)).filter(has_ending).collect();
    paths.sort();
    paths
}

/// All the names in a folder, in no order. This is not recorded: a reader that looks for its files calls [`search`].
pub fn list(folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
    match Disk::current() {
        Disk::Revision(revision) => revision.list(folder),
        _ => list_today(&locate(folder)?),
    }
}

/// What `path` leads to, with links followed.
pub fn kind(path: &Path) -> io::Result<FileKind> {
    match Disk::current() {
        Disk::Revision(revision) => revision.kind(path),
        _ => kind_today(&locate(path)?),
    }
}

/// `path` from the root, with links followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match Disk::current() {
        Disk::Revision(revision) => revision.real_path(path),
        _ => fs::canonicalize(locate(path)?),
    }
}

/// Where the system keeps this version of a file, for its size and times. This is not recorded.
pub fn locate(path: &Path) -> io::Result<PathBuf> {
    match Disk::current() {
        Disk::Revision(revision) => revision.locate(path),
        Disk::Copy(copy) => Ok(copy.locate(path)),
        Disk::Today => Ok(path.to_owned()),
        #[cfg(feature = "cli")]
        Disk::Watched(_) => Ok(path.to_owned()),
    }
}

fn list_today(folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
    let entry = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name(), entry.file_type()?.into()))
    };
    fs::read_dir(folder)?.map(entry).collect()
}

fn kind_today(path: &Path) -> io::Result<FileKind> {
    Ok(fs::metadata(path)?.file_type().into())
}

impl From<FileType> for FileKind {
    fn from(kind: FileType) -> Self {
        if kind.is_file() {
            Self::File
        } else if kind.is_dir() {
            Self::Folder
        } else if kind.is_symlink() {
            Self::Link
        } else {
            Self::Other
        }
    }
}

//! What the files of a run looked like when it read them, to tell when it is out of date.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::{Access, Disk, search};

#[derive(Debug, Default)]
pub struct Journal(Mutex<BTreeMap<Access, Stamp>>);

#[derive(Debug, PartialEq)]
enum Stamp {
    Missing,
    File { length: u64, modified: Option<SystemTime>, created: Option<SystemTime> },
    Found(Vec<PathBuf>),
}

impl Journal {
    /// The first stamp is kept, and it is taken before the file is read. So a save during the run is not missed.
    pub fn note(&self, access: &Access) {
        self.stamps().entry(access.clone()).or_insert_with(|| Stamp::of(access));
    }

    pub fn is_out_of_date(&self) -> bool {
        self.stamps().iter().any(|(access, stamp)| Stamp::of(access) != *stamp)
    }

    fn stamps(&self) -> MutexGuard<'_, BTreeMap<Access, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stamp {
    fn of(access: &Access) -> Self {
        match access {
            Access::File(path) => match path.metadata() {
                Ok(file) if !file.is_dir() => {
                    Self::File { length: file.len(), modified: file.modified().ok(), created: file.created().ok() }
                }
                _ => Self::Missing,
            },
            Access::Search(folder, endings) => Self::Found(Disk::Today.enter(|| search(folder, endings))),
        }
    }
}

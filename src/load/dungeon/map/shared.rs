//! What was made of a file, kept for the other levels that name it.
//!
//! An entry counts only while the file's size and times are as they were. Those times come in steps, so a file that was
//! saved just now could be saved again and look the same: it is read afresh each time, until that moment has passed.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use crate::error::{ErrorKind, Result};
use crate::load::text::disk::{self, Accesses};
use crate::paths::absolute;

/// The files that are kept of each sort, and their bytes. The latest is kept whatever its size.
const MOST_FILES: usize = 64;
const MOST_BYTES: u64 = 64 << 20;

/// The least recently used first.
pub struct FileCache<T>(Mutex<Vec<Entry<T>>>);

struct Entry<T> {
    /// As the level spells it, since errors repeat that, and from the root.
    paths: [PathBuf; 2],
    stamp: Stamp,
    value: Slot<T>,
}

type Slot<T> = Arc<OnceLock<(Result<Arc<T>>, Accesses)>>;

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
    /// Unlike `modified`, a copy or a checkout cannot set this back.
    changed: SystemTime,
}

impl<T> FileCache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// What `read` makes of the file or folder at `path`. Threads that ask together wait for one of them to read it.
    pub fn get(&self, path: &Path, read: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let Ok(stored) = disk::locate(path) else { return read().map(Arc::new) };
        let Some(stamp) = stored.metadata().ok().as_ref().and_then(Stamp::of).filter(Stamp::is_settled) else {
            return read().map(Arc::new);
        };
        let value = self.slot([path.to_owned(), absolute(&stored)], stamp);
        let (found, accesses) = value.get_or_init(|| disk::record(|| read().map(Arc::new)));
        disk::replay(accesses);
        // Another program may have held the file open.
        if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::Io) {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|entry| !Arc::ptr_eq(&entry.value, &value));
        }
        found.clone()
    }

    fn slot(&self, paths: [PathBuf; 2], stamp: Stamp) -> Slot<T> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().position(|entry| entry.paths == paths).map(|at| entries.remove(at));
        let value = known.filter(|entry| entry.stamp == stamp).map(|entry| entry.value).unwrap_or_default();
        entries.push(Entry { paths, stamp, value: value.clone() });
        let bytes = |entries: &[Entry<T>]| entries.iter().map(|entry| entry.stamp.bytes).sum::<u64>();
        while entries.len() > MOST_FILES || (entries.len() > 1 && bytes(&entries) > MOST_BYTES) {
            entries.remove(0);
        }
        value
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            SystemTime::UNIX_EPOCH.checked_add(Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32))?
        };
        #[cfg(not(unix))]
        let changed = modified;
        Some(Self { bytes: metadata.len(), modified, changed })
    }

    /// Whether any later save would give another stamp. Some file systems count in steps of two seconds.
    fn is_settled(&self) -> bool {
        let is_coarse = self.changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|age| age.subsec_nanos() == 0);
        let age = self.changed.elapsed().unwrap_or_else(|ahead| ahead.duration());
        age > Duration::from_millis(if is_coarse { 2100 } else { 40 })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use super::*;

    fn settle(path: &Path) {
        while !Stamp::of(&path.metadata().unwrap()).unwrap().is_settled() {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn a_file_is_read_once_until_it_changes() {
        let (folder, shared, reads) = (tempfile::tempdir().unwrap(), FileCache::new(), Cell::new(0));
        let path = folder.path().join("a");
        let get = || {
            let read = || Ok(fs::read_to_string(&path).unwrap()).inspect(|_| reads.set(reads.get() + 1));
            shared.get(&path, read).unwrap().to_string()
        };
        for text in ["1", "2", "3"] {
            fs::write(&path, text).unwrap();
            assert_eq!(get(), text);
        }
        fs::write(&path, "4").unwrap();
        settle(&path);
        reads.set(0);
        assert_eq!(([get(), get(), get()].concat().as_str(), reads.get()), ("444", 1));
        fs::write(&path, "5").unwrap();
        settle(&path);
        assert_eq!(get(), "5");
    }

    #[test]
    fn only_so_many_files_are_kept() {
        let (folder, shared) = (tempfile::tempdir().unwrap(), FileCache::new());
        let paths: Vec<PathBuf> = (0..=MOST_FILES).map(|number| folder.path().join(number.to_string())).collect();
        paths.iter().try_for_each(|path| fs::write(path, "")).unwrap();
        settle(&paths[MOST_FILES]);
        let values: Vec<_> = paths.iter().map(|path| Arc::downgrade(&shared.get(path, || Ok(())).unwrap())).collect();
        assert_eq!([values[0].strong_count(), values[1].strong_count()], [0, 1]);
    }
}

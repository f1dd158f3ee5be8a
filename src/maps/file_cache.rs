//! Keeps what was made of a file for the other levels that name it.
//!
//! An entry counts only while the file's size and times are as they were. Those times come in steps, so a file that was
//! saved just now could be saved again and look the same. Such a file is read afresh until that moment has passed.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use crate::support::cache::Cache;
use crate::support::error::{ErrorKind, Result};
use crate::support::paths::absolute;
use crate::text::disk::{self, Accesses};

/// How large the files of one cache may be together. The latest file is kept whatever its size.
const MOST_BYTES: usize = 64 << 20;

pub struct FileCache<T>(LazyLock<Cache<FileVersion, Arc<Parsed<T>>>>);

#[derive(PartialEq, Eq, Hash)]
struct FileVersion {
    /// The path as the level spells it, since errors repeat that.
    spelling: PathBuf,
    /// The absolute path at which this version is stored.
    stored: PathBuf,
    stamp: Stamp,
}

struct Parsed<T> {
    value: Result<Arc<T>>,
    accesses: Accesses,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
    /// Unlike `modified`, a copy or a checkout cannot set this back.
    changed: SystemTime,
}

impl<T> FileCache<T> {
    pub const fn new() -> Self {
        // The cache counts in numbers of eight bytes.
        Self(LazyLock::new(|| Cache::new(MOST_BYTES / 8, |parsed| (parsed.bytes / 8) as usize)))
    }

    /// What `read` makes of the file or folder at `path`. Threads that ask together wait for one of them to read it.
    pub fn get(&self, path: &Path, read: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let Some(version) = FileVersion::of(path) else { return read().map(Arc::new) };
        let bytes = version.stamp.bytes;
        let parsed = self.0.get_or_make(version, || match disk::record(read) {
            // This is not kept, since another program may only have held the file open for a moment.
            (Err(error), _) if error.kind() == ErrorKind::Io => Err(error),
            (value, accesses) => Ok(Arc::new(Parsed { value: value.map(Arc::new), accesses, bytes })),
        })?;
        disk::replay(&parsed.accesses);
        parsed.value.clone()
    }
}

impl FileVersion {
    /// The present version of a file, unless it could not be told from the next.
    fn of(path: &Path) -> Option<Self> {
        let stored = disk::locate(path).ok()?;
        let stamp = Stamp::of(&stored.metadata().ok()?).filter(Stamp::is_settled)?;
        Some(Self { spelling: path.to_owned(), stored: absolute(&stored), stamp })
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
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let cache = FileCache::new();
        let reads = Cell::new(0);
        let get = || {
            let read = || Ok(fs::read_to_string(&path).unwrap()).inspect(|_| reads.set(reads.get() + 1));
            cache.get(&path, read).unwrap().to_string()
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
    fn only_so_many_bytes_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = FileCache::new();
        let values = ["a", "b"].map(|name| {
            let path = folder.path().join(name);
            fs::File::create(&path).unwrap().set_len(MOST_BYTES as u64).unwrap();
            settle(&path);
            Arc::downgrade(&cache.get(&path, || Ok(())).unwrap())
        });
        assert_eq!(values.map(|value| value.strong_count()), [0, 1]);
    }
}

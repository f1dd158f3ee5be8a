//! Replacing a file so that it is always either the old one or the new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::support::error::{Error, ErrorKind, Result};
use crate::support::words::list;

/// A file's next contents, whole and on disk beside it. Dropping this leaves the file as it was.
pub struct Staged {
    path: PathBuf,
    /// Where links lead: replacing the link itself would cut it.
    target: PathBuf,
    /// Closed, since thousands may wait at once.
    file: TempPath,
}

impl Staged {
    pub fn new(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            let error = Error::new(ErrorKind::Io, "cannot write it: the file is read-only");
            return Err(error.fix("make it writable, or check it out of version control").in_file(path));
        }
        let stage = || {
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let folder = target.parent().unwrap_or(Path::new(""));
            // Created the ordinary way, so that a new file gets the ordinary permissions.
            let mut file =
                tempfile::Builder::new().prefix(".calibra-").make_in(folder, |path| File::create_new(path))?;
            if let Some(old) = &old {
                keep_owner(file.as_file(), old);
                file.as_file().set_permissions(old.permissions())?;
            }
            write(file.as_file_mut())?;
            file.as_file().sync_all()?;
            Ok(file.into_temp_path())
        };
        let file = stage().map_err(|error| Error::io("write", path, &error))?;
        Ok(Self { path: path.to_owned(), target, file })
    }

    pub fn commit(self) -> Result<()> {
        self.file.persist(&self.target).map_err(|failure| Error::io("write", &self.path, &failure.error))
    }

    /// Commits, unless the file no longer holds `expected`.
    pub fn commit_over(self, expected: &[u8]) -> Result<()> {
        self.check_holds(expected)?;
        self.commit()
    }

    /// Fails if someone has saved the file since `expected` was read from it.
    pub fn check_holds(&self, expected: &[u8]) -> Result<()> {
        if fs::read(&self.target).is_ok_and(|bytes| bytes == expected) {
            return Ok(());
        }
        let error = Error::new(ErrorKind::Io, "the file has changed since it was read, so it is left as it is");
        Err(error.fix("run the command again").in_file(&self.path))
    }
}

/// Replaces all of the files or none. Each comes with its old bytes, which are put back if a later one fails.
pub fn commit_together(files: Vec<(Staged, Vec<u8>)>) -> Result<()> {
    let mut replaced = Vec::new();
    for (file, old) in files {
        let path = file.path.clone();
        if let Err(error) = file.commit() {
            return Err(put_back(&replaced, error));
        }
        replaced.push((path, old));
    }
    Ok(())
}

/// Gives the `error` that stopped the writing, with word of what became of the files that were `replaced` before it.
fn put_back(replaced: &[(PathBuf, Vec<u8>)], error: Error) -> Error {
    let mut stuck = Vec::new();
    for (path, old) in replaced {
        if Staged::new(path, |file| file.write_all(old)).and_then(Staged::commit).is_err() {
            stuck.push(path.display().to_string());
        }
    }
    if stuck.is_empty() {
        return error.about("no file was changed");
    }
    error.about(format!("the new values are in {}, which could not be put back, but not in this file", list(stuck)))
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away; anyone else keeps at most the group.
    _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes two files, of which the second has become a folder. Gives the error, and what the first holds.
    fn fail_at_second_rename(locks_first: bool) -> (String, String) {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["first.csv", "second.csv"].map(|name| folder.path().join(name));
        let stage = |path: &Path| {
            fs::write(path, "old").unwrap();
            let write = |file: &mut File| {
                if locks_first {
                    let mut permissions = file.metadata()?.permissions();
                    permissions.set_readonly(true);
                    file.set_permissions(permissions)?;
                }
                file.write_all(b"new")
            };
            (Staged::new(path, write).unwrap(), b"old".to_vec())
        };
        let files = vec![stage(&first), stage(&second)];
        fs::remove_file(&second).unwrap();
        fs::create_dir(&second).unwrap();
        let error = commit_together(files).unwrap_err();
        assert_eq!(error.file(), Some(&*second));
        (error.message().to_owned(), fs::read_to_string(first).unwrap())
    }

    #[test]
    fn a_failed_rename_puts_the_earlier_files_back_or_names_them() {
        let (message, first) = fail_at_second_rename(false);
        assert!(message.starts_with("no file was changed") && first == "old", "{message}");
        let (message, first) = fail_at_second_rename(true);
        assert!(message.contains("first.csv, which could not be put back") && first == "new", "{message}");
    }

    #[test]
    fn a_full_disk_or_a_newer_save_leaves_the_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.toml");
        fs::write(&path, "saved meanwhile").unwrap();
        let full = Staged::new(&path, |file| file.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(full.err().unwrap().remedy(), Some("free some space and try again"));
        let stale = Staged::new(&path, |file| file.write_all(b"tuned")).unwrap().commit_over(b"as read");
        assert!(stale.unwrap_err().message().contains("changed since it was read"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "saved meanwhile");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

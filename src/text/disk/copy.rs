//! An earlier version of a project that is kept in another folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::MOST_LINKS;
use crate::support::paths::absolute;

/// A copy keeps the absolute paths and links of its original, which still lead to today's files.
#[derive(Debug)]
pub struct FolderCopy {
    original: PathBuf,
    copy: PathBuf,
}

impl FolderCopy {
    pub fn new(original: &Path, copy: &Path) -> Self {
        Self { original: real(original), copy: real(copy) }
    }

    /// The copy's own file, if `path` leads into the original and the copy has one. Otherwise `path`.
    pub(super) fn locate(&self, path: &Path) -> PathBuf {
        let real = real(path);
        let is_in_nested_copy = self.copy.starts_with(&self.original) && real.starts_with(&self.copy);
        match real.strip_prefix(&self.original) {
            Ok(rest) if !is_in_nested_copy && self.copy.join(rest).exists() => self.copy.join(rest),
            _ => path.to_owned(),
        }
    }
}

/// Where `path` leads, even if there is nothing there any more.
fn real(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let mut path = absolute(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = absolute(&path.with_file_name("").join(target));
    }
    let through_folder = |folder: &Path| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().find_map(through_folder).unwrap_or_else(|| path.clone())
}

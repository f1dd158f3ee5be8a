//! Files that the search for levels passes over, though they look like levels.

use std::path::Path;

use crate::result::kind::Kind;
use crate::support::error::Error;
use crate::support::lint::Lint;
use crate::text::{self, disk};

/// Larger files are not opened just to look.
const LARGEST: u64 = 4 << 20;
/// What editors and merges leave beside a file.
const COPIES: [&str; 7] = ["~", "#", ".bak", ".orig", ".swp", ".meta", ".tmp"];

/// A lint if the file at `path` looks like a level; or, for a folder that is not hidden, for each such file in it.
pub fn lints(path: &Path, is_folder: bool) -> Vec<Error> {
    let name = name(path);
    if is_folder {
        if name.starts_with('.') {
            return Vec::new();
        }
        let mut files: Vec<_> = disk::list(path).into_iter().flatten().map(|(name, _)| path.join(name)).collect();
        files.sort();
        files.retain(|file| looks_like_level(file));
        let why = format!("folders called `{name}` belong to other tools");
        return files.iter().map(|file| lint(file, &why, "rename the folder")).collect();
    }
    if !looks_like_level(path) {
        return Vec::new();
    }
    let why = match name.rsplit_once('.') {
        _ if name.starts_with('.') => "it is hidden",
        Some((_, "toml")) => "another tool's file has that name",
        _ => "its name does not end in .toml",
    };
    vec![lint(path, why, "rename it, or move it out of the levels' folder")]
}

fn lint(path: &Path, why: &str, remedy: &str) -> Error {
    let error = Error::invalid(format!("this looks like a level, but was passed over: {why}"));
    error.fix(remedy).in_file(path).linted(Lint::SkippedFile)
}

/// The last part of `path`, in lower case.
fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn looks_like_level(path: &Path) -> bool {
    let name = name(path);
    let is_named_so =
        name.contains(".toml") || matches!(name.rsplit_once('.'), None | Some((_, "txt" | "tml" | "tom" | "tmol")));
    let says_its_kind = |line: &str| {
        let line = line.to_lowercase().replace([' ', '\t', '"', '\''], "");
        line.strip_prefix("kind=").is_some_and(|rest| Kind::ALL.iter().any(|kind| rest.starts_with(kind.as_str())))
    };
    is_named_so
        && !COPIES.iter().any(|ending| name.ends_with(ending))
        && !name.starts_with(".calibra-")
        && disk::locate(path).and_then(std::fs::metadata).is_ok_and(|file| file.is_file() && file.len() <= LARGEST)
        && text::read(path).is_ok_and(|text| text.lines().filter(|line| line.contains('=')).any(says_its_kind))
}

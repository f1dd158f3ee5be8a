//! Paths as people write them in files.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::load::text::disk;
use crate::load::toml::Site;
use crate::paths::absolute;
use crate::words::{did_you_mean, quote};

/// The path that the `text` at `site` names, from that file's folder. Backslashes part folders.
pub fn named_path(site: Site<'_>, text: &str) -> PathBuf {
    // In "maps\tower.csv", TOML has read a tab.
    let spelling = site.spelling().filter(|_| text.contains(char::is_control));
    let text = spelling.map_or(text, |spelling| spelling.trim_matches('"')).replace('\\', "/");
    let path = site.source.path.parent().unwrap_or(Path::new("")).join(text.trim());
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// [`existing_file`], for a caller that keeps its own list of `inputs`.
pub fn named_file(site: Site<'_>, text: &str, inputs: &mut Vec<PathBuf>) -> Result<PathBuf> {
    inputs.push(named_path(site, text));
    existing_file(site, text)
}

/// Like [`named_path`], for a file that must exist.
pub fn existing_file(site: Site<'_>, text: &str) -> Result<PathBuf> {
    let path = named_path(site, text);
    if disk::is_file(&path) {
        return Ok(path);
    }
    let siblings = absolute(&path).parent().and_then(|folder| disk::list(folder).ok()).unwrap_or_default();
    let siblings: Vec<String> = siblings.iter().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = did_you_mean(&name, siblings.iter().map(String::as_str));
    let error = site.error(format!("there is no file {}", quote(text)));
    Err(error.fix("write its path from the folder of this file").or_fix(nearest))
}

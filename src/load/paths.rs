//! Paths: as people write them in files, and as reports name them.

use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf};

use super::toml::Site;
use crate::error::Result;
use crate::words::{near, quote};

/// `path` from the root, without `.` and `..`. Links are not followed, so a linked folder keeps its place.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            Component::CurDir => {}
            part => tidy.push(part),
        }
    }
    tidy
}

/// The way to `path` from the absolute folder `from`, with `/` on every system.
pub fn relative(path: &Path, from: &Path) -> String {
    let path = absolute(path);
    let shared = path.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The path that the `text` at `site` names, from that file's folder. Backslashes part folders.
pub fn named_path(site: Site<'_>, text: &str) -> PathBuf {
    // In "maps\tower.csv", TOML has read a tab.
    let spelling = site.spelling().filter(|_| text.contains(char::is_control));
    let text = spelling.map_or(text, |spelling| spelling.trim_matches('"')).replace('\\', "/");
    let path = site.source.path.parent().unwrap_or(Path::new("")).join(text.trim());
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Like [`named_path`], for a file that must exist. It is added to `inputs` either way.
pub fn named_file(site: Site<'_>, text: &str, inputs: &mut Vec<PathBuf>) -> Result<PathBuf> {
    let path = named_path(site, text);
    inputs.push(path.clone());
    if path.is_file() {
        return Ok(path);
    }
    let siblings = absolute(&path).parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let siblings: Vec<String> = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest =
        near(&name, siblings.iter().map(String::as_str)).first().map(|name| format!("did you mean {}?", quote(name)));
    let error = site.error(format!("there is no file {}", quote(text)));
    Err(error.fix("write its path from the folder of this file").or_fix(nearest))
}

/// The order in which people count: `level2` before `level10`, whatever the letter case.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&digit| digit == b'0').count()..], rest)
    }
    // Names in a folder mostly start alike. A number must be compared whole, though.
    let alike = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y && !x.is_ascii_digit()).count();
    let (mut left, mut right) = (&a.as_bytes()[alike..], &b.as_bytes()[alike..]);
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (left, right) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y);
            ((x, left), (y, right)) = (number(left), number(right));
            (x.len(), x).cmp(&(y.len(), y))
        } else {
            (left, right) = (after_x, after_y);
            x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then(a.cmp(b))
}

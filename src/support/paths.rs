//! Paths as reports name them, and the order in which they are listed.

use std::cmp::Ordering;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// `path` from the root, without `.` and `..`. Links are not followed, so a linked folder keeps its place.
pub fn absolute(path: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(Path::new(".").join(path)).as_deref().unwrap_or(path))
}

/// The way to `path` from the absolute folder `from`, with `/` on every system.
pub fn relative(path: &Path, from: &Path) -> String {
    pathdiff::diff_paths(absolute(path), from).unwrap_or_default().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A name with its accents composed. macOS may store `é` as `e` and an accent.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// The order in which people count: `level2` before `level10`, whatever the letter case.
pub fn natural_order(a: &[u8], b: &[u8]) -> Ordering {
    let digit = |byte: &u8| byte.is_ascii_digit().then(|| isize::from(byte - b'0'));
    // Names in one folder mostly start with the same word, which decides nothing.
    let alike = a.iter().zip(b).take_while(|(a, b)| a == b && !a.is_ascii_digit()).count();
    natord::compare_iter(sort_key(&a[alike..]), sort_key(&b[alike..]), |_| false, u8::cmp, digit).then(a.cmp(b))
}

/// A name in lower case and without leading zeros. `natord` would read `010` as a fraction and put it before `9`.
fn sort_key(name: &[u8]) -> impl Iterator<Item = u8> {
    let mut is_in_number = false;
    name.iter().enumerate().filter_map(move |(index, &byte)| {
        let is_padding = byte == b'0' && !is_in_number && name.get(index + 1).is_some_and(u8::is_ascii_digit);
        is_in_number = byte.is_ascii_digit() && !is_padding;
        if is_padding { None } else { Some(byte.to_ascii_lowercase()) }
    })
}

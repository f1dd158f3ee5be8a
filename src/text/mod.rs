//! Files to text, and text to sheets and numbers. Nothing here knows of levels.

pub mod disk;
mod encoding;
pub mod fast;
pub mod numbers;
pub mod sheet;
pub mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use self::encoding::{Encoding, decode, is_same_content};
use crate::support::error::{Error, Result};
use crate::support::limits;

/// Opens a regular file within the size limit, and gives its length.
pub fn open(path: &Path) -> Result<(File, u64)> {
    let failed = |error| Error::io("read", path, &error);
    let file = disk::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    if length > limits::FILE_BYTES { Err(too_large(path)) } else { Ok((file, length)) }
}

fn too_large(path: &Path) -> Error {
    Error::invalid(format!("the file is past the limit of {} bytes", limits::FILE_BYTES)).fix("split it").in_file(path)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (mut file, length) = open(path)?;
    let failed = |error| Error::io("read", path, &error);
    // One read that stops at the expected length has seen the end, which spares small files a second.
    let mut bytes = vec![0; length as usize + 1];
    let read = file.read(&mut bytes).map_err(failed)?;
    bytes.truncate(read);
    if read as u64 != length {
        file.take(limits::FILE_BYTES).read_to_end(&mut bytes).map_err(failed)?;
    }
    if bytes.len() as u64 > limits::FILE_BYTES { Err(too_large(path)) } else { Ok(bytes) }
}

/// A file's text, whatever its encoding.
pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?).map_err(|error| error.in_file(path))?.0)
}

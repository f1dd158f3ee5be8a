//! Bytes to text and back, in the encodings that Notepad, PowerShell and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::disk;
use crate::error::{Error, Result};
use crate::limits;

/// How a file's text was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_mark: bool,
}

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
    let ((mut file, length), failed) = (open(path)?, |error| Error::io("read", path, &error));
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

/// The text that `bytes` hold, and how it was stored.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding)> {
    // A detector such as `chardetng` would change files that open today: it reads the map `S¤¤G` as Chinese.
    let (text, charset, is_damaged) = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8).decode(bytes);
    if is_damaged || text.contains('\0') {
        let cause = "it is not text, or is damaged, or is UTF-16 without a byte-order mark";
        return Err(Error::invalid(cause).fix("save it again as plain text in UTF-8"));
    }
    Ok((text.into_owned(), Encoding { charset, has_mark: encoding_rs::Encoding::for_bom(bytes).is_some() }))
}

/// Whether two files say the same. Git may change a text's line ends and encoding as it checks it out.
pub fn is_same_content(a: &[u8], b: &[u8]) -> bool {
    let text = |bytes| decode(bytes).ok().map(|(text, _)| text.replace("\r\n", "\n"));
    a == b || text(a).is_some_and(|a| Some(a) == text(b))
}

impl Encoding {
    /// The bytes of `text` stored this way, unless the encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.has_mark { format!("\u{feff}{text}") } else { text.to_owned() };
        if self.charset == UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.charset == UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, lossy) = self.charset.encode(&text);
            (!lossy).then(|| bytes.into_owned())
        }
    }
}

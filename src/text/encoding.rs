//! Bytes to text and back, in the encodings that Notepad, PowerShell and spreadsheets save.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::support::error::{Error, Result};

/// How a file's text was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_mark: bool,
}

/// The text that `bytes` hold, and how it was stored.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding)> {
    // A detector such as `chardetng` would change files that open today: it reads the map `S¤¤G` as Chinese.
    let guess = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    // A byte-order mark overrules the guess.
    let (text, charset, is_damaged) = guess.decode(bytes);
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

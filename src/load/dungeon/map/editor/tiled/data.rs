//! The tiles of a layer or a chunk, in any of Tiled's encodings.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::damaged;
use super::element::Element;
use crate::error::{Error, Result};
use crate::words::quote;

/// The `count` tile numbers that `holder` has, stored as `data` says.
pub fn decode(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>> {
    let tiles = match data.get("encoding") {
        "" => {
            numbers(holder.children_named("tile").map(|tile| tile.attributes.get("gid").map_or("0", String::as_str)))?
        }
        "csv" => numbers(holder.text.trim().split_terminator(','))?,
        "base64" => {
            let packed = BASE64_STANDARD.decode(holder.text.split_ascii_whitespace().collect::<String>());
            inflate(&packed.map_err(|_| damaged("its tiles are not valid base64"))?, data.get("compression"), count)?
        }
        other => return Err(unknown("encoding", other)),
    };
    if tiles.len() == count {
        Ok(tiles)
    } else {
        Err(damaged(format!("it has {} tiles for its {count} cells", tiles.len())))
    }
}

fn unknown(what: &str, name: &str) -> Error {
    Error::invalid(format!("its tiles have the unknown {what} {}", quote(name)))
        .fix("choose another tile layer format in the map's properties in Tiled")
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<u32>> {
    words.map(|word| number(word.trim())).collect()
}

pub fn number(word: &str) -> Result<u32> {
    word.parse().map_err(|_| damaged(format!("{} is not the number of a tile", quote(word))))
}

fn inflate(packed: &[u8], compression: &str, count: usize) -> Result<Vec<u32>> {
    let broken = |_| damaged(format!("its tiles are not valid {compression} data"));
    let open = || -> Result<Box<dyn Read + '_>> {
        Ok(match compression {
            "" => Box::new(packed),
            "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
            "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
            "zstd" => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other).map_err(broken)?)
            }
            other => return Err(unknown("compression", other)),
        })
    };
    // A dry run first, so that data which inflates without end takes no memory.
    let length = io::copy(&mut open()?.take(count as u64 * 4 + 1), &mut io::sink()).map_err(broken)? as usize;
    if length > count * 4 {
        return Err(damaged(format!("it has more tiles than its {count} cells")));
    }
    let mut bytes = Vec::with_capacity(length);
    open()?.read_to_end(&mut bytes).map_err(broken)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

//! Decodes the tiles of a layer or a chunk, in any of Tiled's encodings.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::damaged;
use super::element::Element;
use crate::support::error::{Error, Result};
use crate::support::words::quote;

/// The `count` tile numbers in `holder`, which is a chunk or `data` itself. `data` says how they are stored.
pub fn decode(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>> {
    let tiles = match data.get("encoding") {
        "" => numbers(holder.children_named("tile").map(|tile| if tile.has("gid") { tile.get("gid") } else { "0" }))?,
        "csv" => numbers(holder.text.trim().split_terminator(','))?,
        "base64" => {
            let text: String = holder.text.split_ascii_whitespace().collect();
            let packed = BASE64_STANDARD.decode(text).map_err(|_| damaged("its tiles are not valid base64"))?;
            inflate(&packed, data.get("compression"), count)?
        }
        other => return Err(unknown("encoding", other)),
    };
    if tiles.len() != count {
        return Err(damaged(format!("it has {} tiles for its {count} cells", tiles.len())));
    }
    Ok(tiles)
}

fn unknown(what: &str, name: &str) -> Error {
    Error::invalid(format!("its tiles have the unknown {what} {}", quote(name)))
        .fix("choose another tile layer format in the map's properties in Tiled")
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<u32>> {
    words.map(|word| tile_number(word.trim())).collect()
}

pub fn tile_number(word: &str) -> Result<u32> {
    word.parse().map_err(|_| damaged(format!("{} is not the number of a tile", quote(word))))
}

fn inflate(packed: &[u8], compression: &str, count: usize) -> Result<Vec<u32>> {
    let broken = |_| not_valid(compression);
    // The length is measured first, so that data which inflates without end takes no memory.
    let mut trial = decompressor(packed, compression)?.take(count as u64 * 4 + 1);
    let length = io::copy(&mut trial, &mut io::sink()).map_err(broken)? as usize;
    drop(trial);
    if length > count * 4 {
        return Err(damaged(format!("it has more tiles than its {count} cells")));
    }
    let mut bytes = Vec::with_capacity(length);
    decompressor(packed, compression)?.read_to_end(&mut bytes).map_err(broken)?;
    let (words, _) = bytes.as_chunks();
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

fn decompressor<'a>(packed: &'a [u8], compression: &str) -> Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|_| not_valid(compression))?),
        other => return Err(unknown("compression", other)),
    })
}

fn not_valid(compression: &str) -> Error {
    damaged(format!("its tiles are not valid {compression} data"))
}

//! The keys that an enemy drops, as a level, a project or a table gives them.

use indexmap::IndexMap;

use super::record::Record;
use crate::dungeon::Drops;
use crate::load::toml::forms::Whole;
use crate::load::toml::{Site, Value};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{column_key, quote};
use crate::text::numbers::whole;

/// Reads the value of `drops`: a colour for one key, or a table of colours and counts. What it does not name is kept
/// from `base`.
pub fn read(site: Site<'_>, mut base: Drops) -> Result<Drops> {
    if !matches!(site.node.value, Value::Table(_)) {
        let colour = site.read().map_err(|error| error.fix("write a colour in \"quotes\", or { gold = 3 }"))?;
        return Ok(vec![(colour, 1)]);
    }
    for (colour, count) in site.read::<IndexMap<String, Whole<0, { limits::KEYS }>>>()? {
        base.retain(|(known, _)| *known != colour);
        if count.0 > 0 {
            base.push((colour, count.0 as u32));
        }
    }
    Ok(base)
}

/// What a row of a table drops. In most games' tables a column called `drops` lists loot, so only mapped keys count:
/// `drops` for a colour, and `drops.COLOUR` for a count.
pub fn of_record(record: &Record) -> Result<Drops> {
    let mut drops = Drops::new();
    for written in record.columns.mapped_as_written() {
        let key = &column_key(written);
        let (colour, count) = match written.split_once('.') {
            Some((_, colour)) if key.starts_with("drops.") => (colour, count_in(record, key)?),
            None if key == "drops"
                && let Ok(Some(colour)) = record.cell(key) =>
            {
                (colour, 1)
            }
            _ => continue,
        };
        match drops.iter_mut().find(|(known, _)| known == colour) {
            Some((_, known)) => *known += count,
            None if count > 0 => drops.push((colour.to_owned(), count)),
            None => {}
        }
    }
    Ok(drops)
}

fn count_in(record: &Record, key: &str) -> Result<u32> {
    let Some(text) = record.cell(key)? else { return Ok(0) };
    if let Some(count @ 0..=limits::KEYS) = whole(text) {
        return Ok(count as u32);
    }
    let error = Error::invalid(format!("{} cannot be {}", quote(key), quote(text)));
    Err(record.blame_cell(key, error.fix(format!("write a whole number from 0 up to the limit of {}", limits::KEYS))))
}

//! The project's `things_file`: the designers' table of monsters and medkits.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::hero::{Dice, Effect};
use crate::load::common::things::dice;
use crate::load::text::sheet::{Record, Sheet};
use crate::words::{is_minus, quote};

pub fn read(path: &Path) -> Result<BTreeMap<String, Effect>> {
    things(&Sheet::read(path)?).map_err(|error| error.in_file(path))
}

fn things(sheet: &Sheet) -> Result<BTreeMap<String, Effect>> {
    let ([names, damage, heal], rows) = sheet.table(["name", "damage", "heal"], &["name"])?;
    if damage.or(heal).is_none() {
        return Err(Error::invalid("the sheet has no `damage` or `heal` column").fix("name the columns in its header"));
    }
    let mut things = BTreeMap::new();
    for row in rows {
        let name = row.cell(names);
        if name.is_empty() {
            if [damage, heal].iter().all(|&column| row.cell(column).is_empty()) {
                continue;
            }
            return Err(Error::invalid("this row has no name").fix("name it, or remove it").on_line(row.line));
        }
        let locate = |error: Error| error.about(quote(name)).on_line(row.line);
        if things.insert(name.to_owned(), effect(&row, damage, heal).map_err(locate)?).is_some() {
            return Err(locate(Error::invalid("an earlier row has the same name").fix("rename one of them")));
        }
    }
    Ok(things)
}

fn effect(row: &Record, damage: Option<usize>, heal: Option<usize>) -> Result<Effect> {
    // A dash is how people leave a cell empty.
    let read = |column| Some(row.value(column)).filter(|text| !text.chars().all(is_minus)).map(|text| dice(&text));
    match (read(damage).transpose()?, read(heal).transpose()?) {
        (Some(damage), heal) if heal.as_ref().is_none_or(|heal| *heal == Dice::fixed(0)) => Ok(Effect::Damage(damage)),
        (damage, Some(heal)) if damage.as_ref().is_none_or(|damage| *damage == Dice::fixed(0)) => {
            Ok(Effect::Heal(heal))
        }
        (None, None) => {
            Err(Error::invalid("it has neither damage nor heal").fix("fill in one, with 0 if it is harmless"))
        }
        _ => Err(Error::invalid("it has both damage and heal").fix("empty one of the two cells")),
    }
}

//! The rows of the project's `things_file`, as things.

use super::headers::hit_points_header;
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect};
use crate::lint::Lint;
use crate::load::combat::{Combat, check_fighter};
use crate::load::common::profile::Profile;
use crate::load::common::record::Record;
use crate::load::common::things::{Described, Shared, dice};

/// The things by name, and a lint for each row that cannot be read or that may do more than it seems to.
pub fn from_records(records: &[Record], combat: Option<&Combat>) -> (Shared, Vec<Error>) {
    let (mut things, mut lints) = (Shared::new(), Vec::new());
    for record in records {
        let is_empty = |key| record.cell(key) == Ok(None);
        if record.name.is_empty() && is_empty("damage") && is_empty("heal") && is_empty("hp") {
            continue;
        }
        let (profile, mut doubts) = (Profile::from_record(record), Vec::new());
        let (effect, has_hp) =
            (effect(record, combat, &mut doubts).map_err(|error| record.blame(error)), profile.has_hp());
        // Without a column for damage, a row with hit points is meant for fights, if only by some level's own rules.
        let fault = if has_hp && (combat.is_some() || record.columns.find("damage") == Ok(None)) {
            check_fighter(&profile, combat).err()
        } else {
            lints.extend(doubts);
            effect.clone().err()
        };
        let fault = fault.or_else(|| record.doubt.clone().map(|doubt| record.blame(doubt)));
        lints.extend(fault.map(|error| error.linted(Lint::BadRow)));
        if !record.name.is_empty() {
            // In most games' tables, a column of this name lists loot.
            let drops =
                record.cell("drops").ok().flatten().filter(|_| record.columns.is_mapped("drops")).map(String::from);
            things.insert(record.name.clone(), Described { effect, profile: Some(profile.into()), has_hp, drops });
        }
    }
    lints.dedup();
    (things, lints)
}

fn effect(record: &Record, combat: Option<&Combat>, lints: &mut Vec<Error>) -> Result<Effect> {
    record.fault.clone().map_or(Ok(()), Err)?;
    let read = |key| record.cell(key)?.map(dice).transpose();
    let (damage, heal) = (read("damage")?, read("heal")?);
    let acts = |dice: &Option<Dice>| dice.as_ref().is_some_and(|dice| *dice != Dice::fixed(0));
    if let (None, None, Some(combat)) = (&damage, &heal, combat) {
        check_fights(record, combat)?;
    }
    if !acts(&damage) && !acts(&heal) {
        check_harmless(record, damage.is_none() && heal.is_none(), lints)?;
    }
    match (damage, heal) {
        (Some(damage), heal) if !acts(&heal) => Ok(Effect::Damage(damage)),
        (damage, Some(heal)) if !acts(&damage) => Ok(Effect::Heal(heal)),
        (None, None) => {
            Err(Error::invalid("it has neither damage nor heal").fix("fill in one, with 0 if it is harmless"))
        }
        _ => Err(Error::invalid("it has both damage and heal").fix("empty one of the two cells")),
    }
}

/// A row that has hit points under another header, or a stat of the formulas, is meant to fight. What it lacks is `hp`.
fn check_fights(record: &Record, combat: &Combat) -> Result<()> {
    let columns = &record.columns;
    let header = hit_points_header(columns, Some(combat));
    let has_stat = combat.named().any(|stat| record.cell(stat) != Ok(None));
    if header.is_some() || (has_stat && !columns.provides("hp")) {
        return Err(columns.missing("hp", header));
    }
    Ok(())
}

/// A row that does nothing may only seem to, if its damage or healing is under another header.
fn check_harmless(record: &Record, is_empty: bool, lints: &mut Vec<Error>) -> Result<()> {
    let columns = &record.columns;
    let amounts = || {
        let amounts =
            record.cells.iter().filter_map(|(at, text)| Some((columns.headers[*at].as_str(), dice(text).ok()?)));
        amounts.filter(|(_, dice)| *dice != Dice::fixed(0))
    };
    let under_likely = |key| amounts().map(|(header, _)| header).find(|&header| Some(header) == columns.likely(key));
    if columns.find("damage")?.is_none() {
        let rolled = amounts().find(|(_, dice)| !dice.groups.is_empty()).map(|(header, _)| header);
        match under_likely("damage").or(rolled) {
            None if !is_empty => {
                lints.extend(amounts().next().map(|_| columns.missing("damage", None).linted(Lint::MissingColumn)));
            }
            header => return Err(columns.missing("damage", header)),
        }
    }
    match under_likely("heal").filter(|_| columns.find("heal") == Ok(None)) {
        Some(header) if is_empty => return Err(columns.missing("heal", Some(header))),
        header => lints.extend(header.map(|header| columns.missing("heal", Some(header)).linted(Lint::MissingColumn))),
    }
    Ok(())
}

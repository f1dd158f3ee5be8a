//! The rows of the project's `things_file`, as things.

use std::collections::HashSet;

use super::headers::hit_points_header;
use crate::formula::Dice;
use crate::hero::Effect;
use crate::load::combat::{Combat, check_fighter};
use crate::load::common::drops;
use crate::load::common::like::base_name;
use crate::load::common::profile::Profile;
use crate::load::common::record::Record;
use crate::load::common::things::{Described, Shared};
use crate::load::toml::Node;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::quote;
use crate::text::numbers::{dice, whole};

/// The names under the `[things]` of the `project` file, but for those that are like the row of their own name.
pub fn replaced_rows(project: &Node) -> HashSet<&str> {
    let things = project.entries_of("things").iter();
    things.filter(|(name, table)| base_name(name, table) != Some(name)).map(|(name, _)| name.as_str()).collect()
}

/// The things by name, and a lint for each row that cannot be read or that may do more than it seems to.
pub fn from_records(records: &[Record], combat: Option<&Combat>) -> (Shared, Vec<Error>) {
    let mut things = Shared::new();
    let mut lints = Vec::new();
    for record in records {
        if !record.name.is_empty() {
            things.insert(record.name.clone(), describe(record, combat, &mut lints));
        } else if ["damage", "heal", "hp"].iter().any(|key| record.cell(key) != Ok(None)) {
            // It is no thing, but it gets its lints.
            describe(record, combat, &mut lints);
        }
    }
    lints.dedup();
    (things, lints)
}

fn describe(record: &Record, combat: Option<&Combat>, lints: &mut Vec<Error>) -> Described {
    let profile = Profile::from_record(record);
    let has_hp = profile.has_hp();
    let mut effect_lints = Vec::new();
    let effect = effect(record, combat, &mut effect_lints).map_err(|error| record.blame(error));
    // Without a column for damage, a row with hit points is meant for fights, if only by some level's own rules.
    let fault = if has_hp && (combat.is_some() || record.columns.find("damage") == Ok(None)) {
        check_fighter(&profile, combat).err()
    } else {
        lints.extend(effect_lints);
        match &effect {
            Ok(Effect::Damage(_)) => combat.and_then(|combat| forgotten_hp(record, combat)),
            Ok(Effect::Heal(_)) => None,
            Err(error) => Some(error.clone()),
        }
    };
    if let Some(error) = fault.or_else(|| record.doubt.clone().map(|doubt| record.blame(doubt))) {
        lints.push(error.linted(Lint::BadRow));
    }
    let drops = drops::of_record(record);
    if let Err(error) = &drops {
        lints.push(error.clone().linted(Lint::BadRow));
    }
    Described { effect, profile: Some(profile.into()), has_hp, drops }
}

/// What the row does where it does not fight.
fn effect(record: &Record, combat: Option<&Combat>, lints: &mut Vec<Error>) -> Result<Effect> {
    if let Some(fault) = &record.fault {
        return Err(fault.clone());
    }
    let read = |key| record.cell(key)?.map(dice).transpose().map_err(|error| record.blame_cell(key, error));
    let damage = read("damage")?;
    let heal = read("heal")?;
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
    let header = hit_points_header(columns, combat);
    let has_stat = combat.named().any(|stat| record.cell(stat) != Ok(None));
    if header.is_some() || (has_stat && !columns.provides("hp")) {
        return Err(columns.missing("hp", header));
    }
    forgotten_hp(record, combat).map_or(Ok(()), Err)
}

/// The error for a row whose `hp` is empty, though it has a stat that only counts in a fight. A 0 or a dash there says
/// that it is meant not to fight.
fn forgotten_hp(record: &Record, combat: &Combat) -> Option<Error> {
    let hp = record.columns.find("hp").ok()??;
    if record.text(hp).is_some() || record.columns.provides("hp.0") {
        return None;
    }
    let has_value = |stat: &str| record.cell(stat).ok().flatten().is_some_and(|text| whole(text) != Some(0));
    let is_plain_amount = |stat: &str| ["damage", "heal"].iter().any(|key| record.origins(key) == record.origins(stat));
    let stat = combat.named().find(|stat| has_value(stat) && !is_plain_amount(stat))?;
    let error = Error::invalid(format!("it has {} and no `hp`, so it does not fight", quote(stat)));
    Some(record.blame_cell("hp", error.fix("fill in its `hp`, or write 0 there if it only does its `damage` once")))
}

/// A row that does nothing may only seem to, if its damage or healing is under another header.
fn check_harmless(record: &Record, is_empty: bool, lints: &mut Vec<Error>) -> Result<()> {
    let columns = &record.columns;
    // The cells that could be amounts, with their headers.
    let mut amounts = Vec::new();
    for (column, text) in &record.cells {
        if let Some(header) = columns.headers.get(*column)
            && let Ok(amount) = dice(text)
            && amount != Dice::fixed(0)
        {
            amounts.push((header.as_str(), amount));
        }
    }
    let likely_header =
        |key| amounts.iter().map(|(header, _)| *header).find(|&header| Some(header) == columns.likely(key));
    if columns.find("damage")?.is_none() {
        let with_dice = amounts.iter().find(|(_, dice)| !dice.groups.is_empty()).map(|(header, _)| *header);
        let header = likely_header("damage").or(with_dice);
        if is_empty || header.is_some() {
            return Err(columns.missing("damage", header));
        }
        if !amounts.is_empty() {
            lints.push(columns.missing("damage", None).linted(Lint::MissingColumn));
        }
    }
    if columns.find("heal") == Ok(None)
        && let Some(header) = likely_header("heal")
    {
        let error = columns.missing("heal", Some(header));
        if is_empty {
            return Err(error);
        }
        lints.push(error.linted(Lint::MissingColumn));
    }
    Ok(())
}

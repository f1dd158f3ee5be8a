//! The properties by which one enemy differs from the others of its kind.

use super::label::Label;
use crate::dungeon::{Action, Feature};
use crate::error::{Error, Result};
use crate::load::combat::{hit_points, stat};
use crate::load::common::record::column_key;
use crate::load::dungeon::map::meaning::Meaning;

/// Gives a fighter those of `stats` that the label sets, or else its layer.
pub fn overrule(meaning: &mut Meaning, label: &Label, stats: &[String]) -> Result<()> {
    let Meaning::Thing(Feature { action: Action::Fight(fighter), .. }) = meaning else { return Ok(()) };
    let [own, inherited] = [false, true].map(|is| label.properties.iter().filter(move |it| it.is_from_layer == is));
    for property in own.chain(inherited) {
        let key = column_key(&property.name);
        let values: Vec<&str> = property.set_values().collect();
        if values.is_empty() || !stats.contains(&key) || fighter.stats.iter().any(|(known, _)| *known == key) {
            continue;
        }
        let value = values[0].parse::<f64>().map_or_else(|_| values[0].to_owned(), |number| number.to_string());
        match &*key {
            _ if values.len() > 1 || property.is_opaque => {
                Err(Error::invalid("it is a list or a reference, and is not a stat").fix("make it a number or dice"))
            }
            "hp" => hit_points(&value, 100).map(drop),
            _ => stat(&value).map(drop),
        }
        .map_err(|error| error.about(format!("`{key}`")))?;
        fighter.stats.push((key, value));
    }
    fighter.stats.sort();
    Ok(())
}

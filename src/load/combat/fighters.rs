//! Heroes and enemies as people write them: `[heroes]`, hit points, and stats.

use std::sync::Arc;

use indexmap::IndexMap;

use super::rules::Combat;
use crate::formula::{Dice, Rational, Stat, decimal};
use crate::hero::turn::percent_of;
use crate::load::common::profile::Profile;
use crate::load::common::things::dice;
use crate::load::toml::{Node, Site};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{is_minus, quote, suggest};
use crate::text::numbers::whole;

/// A project's heroes, by name.
pub type Heroes = IndexMap<String, Arc<Profile>>;

/// The hero with this name. What the table at `site` says of them overrides what the `shared` heroes say.
pub fn hero(site: Site<'_>, shared: &Heroes, name: &str) -> Result<Arc<Profile>> {
    let base = shared.get(name);
    match own_heroes(site).iter().find(|(own, _)| own == name) {
        Some((_, node)) => Profile::from_toml(name, Site { node, ..site }, base.map(Arc::as_ref)).map(Arc::new),
        None => Ok(base.cloned().unwrap_or_default()),
    }
}

fn own_heroes(site: Site<'_>) -> &[(String, Node)] {
    site.node.entries_of("heroes")
}

/// The energy or health that a hero brings, if they have `hp`.
pub fn hero_hp(hero: &Profile, rank: usize) -> Result<Option<i64>> {
    hero.stat("hp", rank, |text| match whole(text) {
        Some(hp @ 1..=limits::GRANT) => Ok(hp),
        _ => Err(Error::invalid(format!("{} is not a hero's hit points", quote(text)))
            .fix("write a whole number from 1 up, or a list with one for each rank")),
    })
}

/// Refuses two things in the level at `site`: a hero's key that means nothing, and an expectation of an unknown hero.
pub fn check_heroes(site: Site<'_>, shared: &Heroes, combat: Option<&Combat>) -> Result<()> {
    for (name, node) in own_heroes(site) {
        Combat::check_keys(combat, &Profile::from_toml(name, Site { node, ..site }, None)?)?;
    }
    let Some(expect) = site.node.get("expect") else { return Ok(()) };
    let names = shared.keys().chain(own_heroes(site).iter().map(|(name, _)| name)).map(String::as_str);
    for (name, node) in expect.entries_of("heroes") {
        if names.clone().all(|known| known != name) {
            let error = Site { node, ..site }.key_error(format!("there is no hero called {}", quote(name)));
            return Err(error.fix("describe them under [heroes]").or_fix(suggest(name, names)));
        }
    }
    Ok(())
}

/// Refuses a row of a table if its hit points cannot be read, or any stat of it that the formulas name.
pub fn check_fighter(fighter: &Profile, combat: Option<&Combat>) -> Result<()> {
    fighter.stat("hp", 1, dice)?;
    for key in combat.into_iter().flat_map(Combat::named) {
        fighter.stat(key, 1, stat)?;
    }
    Ok(())
}

/// Reads an enemy's hit points. They must be within the limit both as they are and at a mode's `percent`.
pub fn hit_points(text: &str, percent: u32) -> Result<Dice> {
    let dice = dice(text)?;
    let (lowest, highest) = dice.sums();
    if highest < 1 || highest.max(percent_of(highest, percent)) > limits::HP || lowest < -limits::HP {
        let cause = format!("hit points go from 1 up to the limit of {}", limits::HP);
        return Err(Error::invalid(cause).fix("use a number in that range"));
    }
    Ok(dice)
}

/// Reads a stat. It is dice, `true` or `false`, or a number, which may be below 0 or have decimals.
pub fn stat(text: &str) -> Result<Stat> {
    let text = text.trim();
    let Some(number) = number(text)? else { return dice(text).map(Stat::Dice) };
    if number.to_integer().abs() > limits::AMOUNT.into() {
        let cause = format!("{} is past the limit of ±{}", quote(text), limits::AMOUNT);
        return Err(Error::invalid(cause).fix("use a smaller one"));
    }
    Ok(Stat::Number(number))
}

/// `None` if `text` is no number, and an error if it could be either of two.
fn number(text: &str) -> Result<Option<Rational>> {
    if let Some(number) = whole(text) {
        return Ok(Some(i128::from(number).into()));
    }
    if text.eq_ignore_ascii_case("false") {
        return Ok(Some(Rational::ZERO));
    }
    if text.eq_ignore_ascii_case("true") {
        return Ok(Some(Rational::ONE));
    }
    let (sign, unsigned) = match text.strip_prefix(is_minus) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.trim_start_matches('+')),
    };
    if let Some((units, places)) = unsigned.split_once(['.', ','])
        && let Some(number) = decimal(&format!("{units}.{places}"))
    {
        let may_be_thousands = places.len() == 3 && units != "0" && (places.ends_with('0') || unsigned.contains(','));
        if may_be_thousands {
            let error = Error::invalid(format!("{} is a different number in different countries", quote(text)));
            return Err(error.fix("write it without a separator for thousands, and without zeros at the end"));
        }
        return Ok(Some(number * sign));
    }
    // This reads a spreadsheet's `1.25E+00`, and JSON's `5e-2`.
    let Ok(scientific) = text.parse::<f64>() else { return Ok(None) };
    Ok(decimal(&scientific.abs().to_string()).map(|number| number * sign))
}

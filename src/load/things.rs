//! What every kind of level may hold: things, amounts and expectations.

use std::collections::BTreeMap;

use super::project::Project;
use super::spec::{ExpectSpec, Number, Pair, Stock, Things, Word};
use super::toml::Site;
use crate::dice::{Dice, Effect, Scaling};
use crate::error::{Error, Result};
use crate::fraction::{decimal, fraction};
use crate::level::{Band, Expect, Measure};
use crate::limits;
use crate::words::{quote, suggest};

/// The things that a level can name, and the mode's percentages.
pub struct Vocabulary<'a> {
    pub project: &'a Project,
    pub scaling: Scaling,
    own: BTreeMap<String, Effect>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(project: &'a Project, scaling: Scaling) -> Self {
        Self { project, scaling, own: BTreeMap::new() }
    }

    /// Adds the `[things]` of the level at `site`.
    pub fn with(self, site: Site<'_>, written: &Things) -> Result<Self> {
        Ok(Self { own: things(site, written)?, ..self })
    }

    /// Every thing; a level's own come after the project's, which they override.
    pub fn all(&self) -> impl Iterator<Item = (&String, &Effect)> {
        self.project.things.iter().chain(&self.own)
    }

    pub fn thing(&self, name: &str) -> Result<&Effect> {
        self.own.get(name).or_else(|| self.project.things.get(name)).ok_or_else(|| {
            let as_dice = name.parse::<Dice>().ok().filter(|dice| !dice.groups.is_empty());
            Error::invalid(format!("there is no thing called {}", quote(name)))
                .fix("describe it under [things], here or in calibra.toml")
                .or_fix(suggest(name, self.all().map(|(name, _)| name.as_str())))
                .or_fix(
                    as_dice.map(|dice| format!("for dice, write {{ damage = \"{dice}\" }} or {{ heal = \"{dice}\" }}")),
                )
        })
    }
}

/// The `[things]` of the level or project at `site`.
pub fn things(site: Site<'_>, written: &Things) -> Result<BTreeMap<String, Effect>> {
    let mut things = BTreeMap::new();
    for (name, thing) in written {
        let site = site.get("things").get(name);
        let found = effects(site, thing.damage.as_ref(), thing.heal.as_ref())?;
        things.insert(name.clone(), only(site, found, "`damage` and `heal`")?);
    }
    Ok(things)
}

/// Those of `damage` and `heal` that the table at `site` has.
pub fn effects(site: Site<'_>, damage: Option<&Word>, heal: Option<&Word>) -> Result<Vec<Effect>> {
    let dice = |key, word: &Word| dice(&word.to_string()).map_err(|error| site.get(key).blame(error));
    let damage = damage.map(|word| dice("damage", word).map(Effect::Damage));
    damage.into_iter().chain(heal.map(|word| dice("heal", word).map(Effect::Heal))).collect()
}

/// Dice, or a fixed amount in any spelling of a whole number.
pub fn dice(text: &str) -> Result<Dice> {
    super::numbers::whole(text).map_or_else(|| text.parse(), |number| number.to_string().parse())
}

/// The one choice that the table at `site` made among `keys`.
pub fn only<T>(site: Site<'_>, found: Vec<T>, keys: &str) -> Result<T> {
    let cause = if found.is_empty() { "none" } else { "more than one" };
    let wrong = |_| site.error(format!("this has {cause} of {keys}")).fix("give it exactly one");
    <[T; 1]>::try_from(found).map(|[one]| one).map_err(wrong)
}

/// A bare number in a list of encounters or in a map.
#[inline]
pub fn amount(number: i64) -> Result<i32> {
    if number.unsigned_abs() <= limits::AMOUNT as u64 {
        return Ok(number as i32);
    }
    Err(Error::invalid(format!("this amount is past the limit of ±{}", limits::AMOUNT)).fix("use a smaller one"))
}

/// Refuses a level whose changes to energy or health could add up to more than a grant can hold.
pub fn check_total(changes: impl Iterator<Item = i64>) -> Result<()> {
    if changes.map(|change| i128::from(change.abs())).sum::<i128>() < limits::GRANT.into() {
        return Ok(());
    }
    Err(Error::invalid(format!("the amounts in this level add up past the limit of {}", limits::GRANT))
        .fix("use smaller ones"))
}

/// The `[expect]` of the level at `site`.
pub fn expect(site: Site<'_>, written: Option<&ExpectSpec>) -> Result<Option<Expect>> {
    let Some(written) = written else { return Ok(None) };
    let decimals = |Pair(low, high): Pair<Number>| Band { low: decimal(low.0), high: decimal(high.0) };
    let wholes = |Pair(low, high): Pair<Stock>| Band { low: fraction(low.0, 1), high: fraction(high.0, 1) };
    let bands = [
        (Measure::Difficulty, written.difficulty.map(decimals)),
        (Measure::WinChance, written.win_chance.map(decimals)),
        (Measure::Required, written.required.map(wholes)),
        (Measure::Available, written.available.map(wholes)),
    ];
    let bands: Expect = bands.into_iter().filter_map(|(measure, band)| Some((measure, band?))).collect();
    for (measure, band) in &bands {
        let site = site.get("expect").get(measure.key());
        if band.low > band.high {
            return Err(site.error("this range runs backwards").fix("put the lower end first"));
        }
        if *measure == Measure::WinChance && band.high > fraction(1, 1) {
            return Err(chance_above_one(site));
        }
    }
    Ok(Some(bands))
}

pub fn chance_above_one(site: Site<'_>) -> Error {
    site.error("a win chance cannot be above 1").fix("write 80% as 0.8")
}

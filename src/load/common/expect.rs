//! The ranges that a level is held to.

use super::spec::{ExpectSpec, RangesSpec, Stock};
use crate::error::{Error, Result};
use crate::fraction::{decimal, fraction};
use crate::level::{Expect, Interval, Measure};
use crate::load::toml::forms::{Number, Pair};
use crate::load::toml::{Node, Site};

/// The `[expect]` of the level at `site`. An empty one is none.
pub fn expect(site: Site<'_>, written: Option<&ExpectSpec>) -> Result<Option<Expect>> {
    let Some(&ExpectSpec { difficulty, win_chance, required, available, ref heroes }) = written else {
        return Ok(None);
    };
    for (hero, written) in heroes {
        ranges(site.get("expect").get("heroes").get(hero), written)?;
    }
    ranges(site.get("expect"), &RangesSpec { difficulty, win_chance, required, available })
}

/// What the level at `site` expects of one hero in particular.
pub fn expect_of_hero(site: Site<'_>, hero: &str) -> Result<Option<Expect>> {
    let heroes = site.node.get("expect").and_then(|expect| expect.get("heroes")).map_or(&[][..], Node::entries);
    let Some((_, node)) = heroes.iter().find(|(name, _)| name == hero) else { return Ok(None) };
    ranges(Site { node, ..site }, &Site { node, ..site }.read()?)
}

fn ranges(site: Site<'_>, written: &RangesSpec) -> Result<Option<Expect>> {
    let decimals = |Pair(low, high): Pair<Number>| Interval { low: decimal(low.0), high: decimal(high.0) };
    let wholes = |Pair(low, high): Pair<Stock>| Interval { low: fraction(low.0, 1), high: fraction(high.0, 1) };
    let ranges = [
        (Measure::Difficulty, written.difficulty.map(decimals)),
        (Measure::WinChance, written.win_chance.map(decimals)),
        (Measure::Required, written.required.map(wholes)),
        (Measure::Available, written.available.map(wholes)),
    ];
    let ranges: Expect = ranges.into_iter().filter_map(|(measure, range)| Some((measure, range?))).collect();
    for (measure, range) in &ranges {
        let site = site.get(measure.key());
        if range.low > range.high {
            return Err(site.error("this range runs backwards").fix("put the lower end first"));
        }
        if *measure == Measure::WinChance && range.high > fraction(1, 1) {
            return Err(chance_above_one(site));
        }
    }
    Ok(Some(ranges).filter(|ranges| !ranges.is_empty()))
}

pub fn chance_above_one(site: Site<'_>) -> Error {
    site.error("a win chance cannot be above 1").fix("write 80% as 0.8")
}

//! The ranges that a level is held to.

use super::spec::{ExpectSpec, RangesSpec, Stock};
use crate::level::{Expect, Interval, Measure};
use crate::load::toml::Site;
use crate::load::toml::forms::{Number, OneOrMany, Pair};
use crate::result::kind::Kind;
use crate::support::error::{Error, Result};
use crate::support::numbers::{decimal, fraction};
use crate::support::words::plain_key;

/// The `[expect]` of the level at `site`. An empty one is none.
pub fn expect(site: Site<'_>, written: Option<&ExpectSpec>) -> Result<Option<Expect>> {
    let Some(written) = written else { return Ok(None) };
    for (hero, written) in &written.heroes {
        ranges(site.get("expect").get("heroes").get(hero), written, kind(site))?;
    }
    let ExpectSpec { difficulty, win_chance, novice_chance, required, available, earliest, rounds, .. } = *written;
    let must_meet = written.must_meet.as_ref().map(|names| OneOrMany(names.0.clone()));
    ranges(
        site.get("expect"),
        &RangesSpec { difficulty, win_chance, novice_chance, must_meet, required, available, earliest, rounds },
        kind(site),
    )
}

/// Each name in a `must_meet` of the level at `site`, for any hero, and where it stands.
pub fn names_to_meet<'a>(site: Site<'a>, written: Option<&'a ExpectSpec>) -> Vec<(&'a str, Site<'a>)> {
    let Some(written) = written else { return Vec::new() };
    let expect = site.get("expect");
    let mut lists = vec![(&written.must_meet, expect)];
    for (hero, ranges) in &written.heroes {
        lists.push((&ranges.must_meet, expect.get("heroes").get(hero)));
    }
    let mut names = Vec::new();
    for (list, ranges) in lists {
        let Some(OneOrMany(list)) = list else { continue };
        for (index, name) in list.iter().enumerate() {
            names.push((name.as_str(), ranges.get("must_meet").item(index)));
        }
    }
    names
}

/// What the level at `site` expects of one hero in particular.
pub fn expect_of_hero(site: Site<'_>, hero: &str) -> Result<Option<Expect>> {
    let Some(node) = site.node.get("expect").and_then(|expect| expect.entry_of("heroes", hero)) else {
        return Ok(None);
    };
    let own = Site { node, ..site };
    ranges(own, &own.read()?, kind(site))
}

fn kind(level: Site<'_>) -> Option<Kind> {
    let written = plain_key(level.node.get("kind")?.text()?);
    Kind::ALL.into_iter().find(|kind| kind.as_str() == written)
}

fn ranges(site: Site<'_>, written: &RangesSpec, kind: Option<Kind>) -> Result<Option<Expect>> {
    let decimals = |Pair(low, high): Pair<Number>| Interval { low: decimal(low.0), high: decimal(high.0) };
    let wholes = |Pair(low, high): Pair<Stock>| Interval { low: fraction(low.0, 1), high: fraction(high.0, 1) };
    let ranges = [
        (Measure::Difficulty, written.difficulty.map(decimals)),
        (Measure::WinChance, written.win_chance.map(decimals)),
        (Measure::NoviceChance, written.novice_chance.map(decimals)),
        (Measure::Rounds, written.rounds.map(decimals)),
        (Measure::Earliest, written.earliest.map(wholes)),
        (Measure::Required, written.required.map(wholes)),
        (Measure::Available, written.available.map(wholes)),
    ];
    let ranges: Vec<_> = ranges.into_iter().filter_map(|(measure, range)| Some((measure, range?))).collect();
    for (measure, range) in &ranges {
        let site = site.get(measure.key());
        if range.low > range.high {
            return Err(site.error("this range runs backwards").fix("put the lower end first"));
        }
        if measure.is_chance() && range.high > fraction(1, 1) {
            return Err(chance_above_one(site));
        }
    }
    if written.earliest.is_some() && !kind.is_some_and(Kind::has_horizons) {
        return Err(site.get("earliest").key_error("`earliest` is only for grids").fix("remove it"));
    }
    if written.rounds.is_some() && !kind.is_some_and(Kind::has_party) {
        return Err(site.get("rounds").key_error("`rounds` is only for battles").fix("remove it"));
    }
    let must_meet = written.must_meet.as_ref().map(|names| names.0.clone()).unwrap_or_default();
    if !must_meet.is_empty() && !kind.is_some_and(Kind::has_map) {
        return Err(site.get("must_meet").key_error("`must_meet` is only for dungeons").fix("remove it"));
    }
    if ranges.is_empty() && must_meet.is_empty() {
        return Ok(None);
    }
    Ok(Some(Expect { ranges, must_meet }))
}

pub fn chance_above_one(site: Site<'_>) -> Error {
    site.error("a win chance cannot be above 1").fix("write 80% as 0.8")
}

//! Applies a dungeon's own keys, such as `moves` and `max_health`, to its map.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::ends::Ends;
use super::passages::JoinedMap;
use super::prices::{misspelt_currencies, price_lists};
use super::sources::MapCache;
use super::spec::{DungeonSpec, LegendSpec, MovesSpec};
use crate::dungeon::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Moves, stock};
use crate::hero::Scaling;
use crate::hero::foes::Foes;
use crate::level::{Level, Puzzle};
use crate::load::combat::Arena;
use crate::load::common::things::Vocabulary;
use crate::load::common::{Asked, check_total, expect, names_to_meet};
use crate::load::toml::Site;
use crate::maps::MapFormat;
use crate::result::confidence::Confidence;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{plain_key, quote, suggest};

/// What a dungeon takes from outside its own table.
pub struct Context<'a> {
    /// The project's legend.
    pub legend: Option<(Site<'a>, &'a LegendSpec)>,
    /// The project's confidence.
    pub confidence: Option<(Site<'a>, f64)>,
    /// The rules and the hero for fights. It is `None` without `[combat]`.
    pub arena: Option<Arena<'a>>,
    pub cache: &'a MapCache,
}

/// What a level says that holds for each of its maps.
pub struct MapSettings<'a> {
    site: Site<'a>,
    spec: &'a DungeonSpec,
    vocabulary: &'a Vocabulary,
    context: &'a Context<'a>,
    /// Whether the hero walks right and down from corner to corner, unless told otherwise.
    has_defaults: bool,
    moves: Moves,
    max_health: MaxHealth,
}

impl<'a> MapSettings<'a> {
    /// Checks the level's keys against the `formats` of its maps.
    pub fn new(
        site: Site<'a>,
        spec: &'a DungeonSpec,
        formats: &[MapFormat],
        vocabulary: &'a Vocabulary,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let has_defaults = formats.iter().all(|format| format.has_defaults());
        let moves = moves(site, spec, has_defaults)?;
        check_keys_fit_formats(site, spec, formats)?;
        check_aim(site, spec, moves)?;
        Ok(Self { site, spec, vocabulary, context, has_defaults, moves, max_health: max_health(site, spec)? })
    }

    /// Points an error at the level's map.
    pub fn blame(&self, error: Error) -> Error {
        let error = match &self.spec.map_file {
            Some(file) => error.about(file),
            None => error,
        };
        map_site(self.site).blame(error)
    }

    /// The level that these settings make of one map.
    pub fn level(&self, joined: &JoinedMap, warnings: &mut Vec<Error>) -> Result<Level> {
        let Self { site, spec, .. } = *self;
        let map = &joined.map;
        let ends = Ends { site, joined, has_defaults: self.has_defaults, blame: &|error| self.blame(error) };
        let start = ends.start(spec.start.as_deref())?;
        let goals = ends.goals(self.moves)?;
        let census: Vec<(&Feature, usize)> = map.census().collect();
        self.check_moves(map, &census)?;
        let start_keys = spec.start_keys.iter().map(|(colour, count)| (colour.clone(), count.0 as u32)).collect();
        let prices = price_lists(map, &start_keys).map_err(|error| self.blame(error))?;
        warnings.extend(misspelt_currencies(map, &prices, &start_keys).into_iter().map(|warning| self.blame(warning)));
        let with_wares = if prices.is_empty() { census.clone() } else { stock(map, &prices) };
        let foes = self.foes(&with_wares).map_err(|error| map_site(site).blame(error))?;
        let confidence = self.confidence(&foes)?;
        let dungeon = Dungeon {
            start,
            goals,
            max_health: self.max_health,
            scaling: self.vocabulary.scaling,
            start_keys,
            prices: Arc::new(prices),
            foes: Arc::new(foes),
            confidence,
            ..Dungeon::new(map.clone(), self.moves)
        };
        // Bare amounts as they are written cannot add up past the limit.
        if !map.features.is_empty() || dungeon.scaling != Scaling::NONE {
            check_total(largest_changes(&dungeon)).map_err(|error| site.blame(error))?;
        }
        self.check_must_meet(&census)?;
        let expect = expect(site, spec.expect.as_ref())?;
        Ok(Level { puzzle: Puzzle::Dungeon(dungeon), grant: spec.health.map(|grant| grant.0), expect })
    }

    /// The health that is left is always that under the worst dice.
    fn confidence(&self, foes: &Foes) -> Result<Confidence> {
        let Self { site, spec, .. } = *self;
        let endless = foes.without_worst_dice().map(|fighter| fighter.thing.as_str());
        if spec.maximize.is_none() {
            let asked = Asked::new(site, spec.confidence, self.context.confidence, !foes.enemies.is_empty())?;
            asked.check_endless(endless, "health")?;
            return Ok(asked.confidence);
        }
        let Some(name) = endless else { return Ok(Confidence(1.0)) };
        let cause = format!(
            "no health is sure to be left: against {name} the hero may miss for ever, so there are no worst dice"
        );
        Err(site.get("maximize").error(cause).fix("remove `maximize`, and hold the level to a `win_chance`"))
    }

    /// Refuses a name in `must_meet` that nothing on the map has.
    fn check_must_meet(&self, census: &[(&Feature, usize)]) -> Result<()> {
        let on_map = || census.iter().flat_map(|(feature, _)| feature.names());
        for (name, site) in names_to_meet(self.site, self.spec.expect.as_ref()) {
            if on_map().all(|known| known != name) {
                let in_legend = self.spec.legend.keys().map(String::as_str);
                let known: IndexSet<&str> = on_map().chain(in_legend).filter(|&known| known != name).collect();
                let error = site.error(format!("nothing on the map is called {}, or can be met", quote(name)));
                return Err(error.fix("name a thing, or a key of the legend").or_fix(suggest(name, known)));
            }
        }
        Ok(())
    }

    /// Refuses a right-down map with something that only a hero who can turn back has a use for.
    fn check_moves(&self, map: &Map, census: &[(&Feature, usize)]) -> Result<()> {
        if self.moves == Moves::FourWay {
            return Ok(());
        }
        let cause = match first_four_way_cell(map, census) {
            Some((cell, what)) => format!("cell {:?} is {what}, which needs four-way moves", map.address(cell)),
            None if map.floors.is_empty() => return Ok(()),
            None => "the world has levels at several depths, which need four-way moves".to_owned(),
        };
        Err(self.blame(Error::invalid(cause).fix("set moves = \"four-way\"")))
    }

    fn foes(&self, census: &[(&Feature, usize)]) -> Result<Foes> {
        let mut enemies = IndexMap::new();
        let mut gains = IndexMap::new();
        for &(feature, count) in census {
            match &feature.action {
                Action::Fight(fighter) if let Some(thing) = self.vocabulary.fighter(&fighter.thing) => {
                    enemies.entry(fighter).or_insert_with(|| thing.with_stats(&fighter.stats));
                }
                Action::Gain(gain) => *gains.entry(gain).or_default() += count,
                _ => {}
            }
        }
        let Some(arena) = self.context.arena else { return Ok(Foes::default()) };
        if enemies.is_empty() {
            return Ok(Foes::default());
        }
        let foes = arena.foes(&enemies, &Vec::from_iter(gains))?;
        for enemy in enemies.values() {
            arena.check_keys(enemy)?;
        }
        Ok(foes)
    }
}

fn moves(site: Site<'_>, spec: &DungeonSpec, has_defaults: bool) -> Result<Moves> {
    let has_floors = spec.floors.is_some();
    match spec.moves {
        Some(MovesSpec::FourWay) => Ok(Moves::FourWay),
        Some(MovesSpec::RightDown) if has_floors => {
            Err(site.get("moves").error("`floors` need four-way moves").fix("set moves = \"four-way\""))
        }
        Some(MovesSpec::RightDown) => Ok(Moves::RightDown),
        None if has_floors => Ok(Moves::FourWay),
        None if has_defaults => Ok(Moves::RightDown),
        None => {
            let error = map_site(site).error("a picture or an editor's map must say how the hero moves");
            Err(error.fix("add moves = \"four-way\" or moves = \"right-down\""))
        }
    }
}

/// Refuses a key that does not go with what the level computes.
fn check_aim(site: Site<'_>, spec: &DungeonSpec, moves: Moves) -> Result<()> {
    if spec.maximize.is_none() {
        if spec.target.is_some() {
            let error = site.get("target").key_error("a dungeon's `target` is the health that must be left");
            return Err(error.fix("add maximize = \"health\", or remove it"));
        }
        return Ok(());
    }
    if moves == Moves::RightDown {
        return Err(site.get("maximize").key_error("`maximize` needs four-way moves").fix("set moves = \"four-way\""));
    }
    if spec.confidence.is_some_and(|confidence| confidence.0 < 1.0) {
        let error = site.get("confidence").key_error("`maximize` is always for the worst dice");
        return Err(error.fix("remove `confidence`"));
    }
    Ok(())
}

/// Refuses a key that is for another format than those of the level's maps.
fn check_keys_fit_formats(site: Site<'_>, spec: &DungeonSpec, formats: &[MapFormat]) -> Result<()> {
    let has_tiled = formats.contains(&MapFormat::Tiled);
    let has_ldtk = formats.contains(&MapFormat::Ldtk);
    for (key, is_given, fits, format) in [
        ("map_world", spec.map_world == Some(true), has_ldtk, "an LDtk project"),
        ("map_labels", spec.map_labels.is_some(), formats.contains(&MapFormat::Sheet), "a sheet"),
        ("map_stack", spec.map_stack == Some(true), has_tiled || has_ldtk, "a Tiled or LDtk map"),
        ("map_offsets", spec.map_offsets.is_some(), has_tiled || has_ldtk, "a Tiled or LDtk map"),
        ("map_project", spec.map_project.is_some(), has_tiled, "a Tiled map"),
    ] {
        if is_given && !fits {
            return Err(site.get(key).key_error(format!("`{key}` is only for {format}")).fix("remove it"));
        }
    }
    Ok(())
}

/// The first cell that needs four-way moves, and what it is.
fn first_four_way_cell(map: &Map, census: &[(&Feature, usize)]) -> Option<(usize, &'static str)> {
    let describe = |action: &Action| match action {
        Action::Gain(_) => Some("a gain"),
        Action::Shop(_) => Some("a shop"),
        action => action.is_lock().then_some("a key or a door"),
    };
    // The census is asked first, so that a large map without any such thing is not searched.
    if census.iter().any(|(feature, _)| describe(&feature.action).is_some()) {
        for cell in 0..map.cells.len() {
            if let Some(what) = map.contents(cell).find_map(|content| describe(map.action(content)?)) {
                return Some((cell, what));
            }
        }
    }
    let passage = map.passages.keys().next().map(|&cell| (cell, "stairs or a portal"));
    passage.or(map.one_ways.keys().next().map(|&cell| (cell, "one-way floor")))
}

/// The key that holds the level's map.
fn map_site(site: Site<'_>) -> Site<'_> {
    site.get(["map", "floors"].into_iter().find(|key| site.node.get(key).is_some()).unwrap_or("map_file"))
}

/// The most that each of a map's contents, and all purchases of each offer, can change health.
fn largest_changes(dungeon: &Dungeon) -> impl Iterator<Item = i64> {
    let fights: Vec<i64> =
        dungeon.foes.enemies.values().map(|enemy| enemy.extremes().map_or(0, |it| it.most)).collect();
    let largest = |feature: &Feature| match &feature.action {
        Action::Effect(effect) => effect.change(effect.dice().sums().1, dungeon.scaling),
        Action::Fight(fighter) => dungeon.foes.enemies.get_index_of(fighter).map_or(0, |enemy| fights[enemy]),
        _ => 0,
    };
    let map = &dungeon.map;
    let features: Vec<i64> = map.features.iter().map(largest).collect();
    let mut purchases = Vec::new();
    let counts = if dungeon.prices.is_empty() { Vec::new() } else { map.feature_counts() };
    for (&shop, lists) in dungeon.prices.iter() {
        for (offer, list) in lists.iter().enumerate() {
            let times = i64::from(list.most) * counts[shop] as i64;
            purchases.push(features[map.wares[&shop] + offer].saturating_mul(times));
        }
    }
    let contents = (0..map.cells.len()).flat_map(|cell| map.contents(cell)).map(move |content| match content {
        Cell::Wall => 0,
        Cell::Amount(amount) => dungeon.scaling.apply(amount.into()),
        Cell::Feature(feature) => features[feature],
    });
    contents.chain(purchases)
}

fn max_health(site: Site<'_>, spec: &DungeonSpec) -> Result<MaxHealth> {
    let Some(word) = &spec.max_health else { return Ok(MaxHealth::Unlimited) };
    match (word.number(), spec.health) {
        (Some(cap @ 1..), Some(health)) if health.0 > cap => Err(site
            .get("health")
            .error(format!("`health` is {}, above the `max_health` of {cap}", health.0))
            .fix("lower `health` or raise `max_health`")),
        (Some(cap @ 1..=limits::GRANT), _) => Ok(MaxHealth::Fixed(cap)),
        (None, _) if plain_key(&word.to_string()) == "start" => Ok(MaxHealth::Start),
        _ => Err(site
            .get("max_health")
            .error(format!("`max_health` cannot be {}", quote(&word.to_string())))
            .fix(format!("write \"start\", or a whole number from 1 up to the limit of {}", limits::GRANT))),
    }
}

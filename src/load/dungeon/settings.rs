//! A dungeon's own keys, applied to a map.

use std::sync::Arc;

use indexmap::IndexMap;

use super::cache::MapCache;
use super::ends::Ends;
use super::map::Form;
use super::plan::Plan;
use super::spec::{DungeonSpec, LegendSpec, MovesSpec};
use crate::dungeon::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Moves};
use crate::error::{Error, Result};
use crate::hero::Scaling;
use crate::hero::foes::Foes;
use crate::level::{Level, Puzzle};
use crate::limits;
use crate::load::combat::{Arena, Combat};
use crate::load::common::things::Vocabulary;
use crate::load::common::{Asked, check_total, expect, names_to_meet};
use crate::load::toml::Site;
use crate::words::{plain_key, quote, suggest};

/// What a dungeon takes from outside its own table.
pub struct Context<'a> {
    /// The project's.
    pub legend: Option<(Site<'a>, &'a LegendSpec)>,
    /// The project's.
    pub confidence: Option<(Site<'a>, f64)>,
    /// Missing without `[combat]`.
    pub arena: Option<Arena<'a>>,
    pub cache: &'a MapCache,
}

/// What a level says that holds for each of its maps.
pub struct Settings<'a> {
    site: Site<'a>,
    spec: &'a DungeonSpec,
    vocabulary: &'a Vocabulary,
    context: &'a Context<'a>,
    /// Whether the hero walks right and down from corner to corner, unless told otherwise.
    has_defaults: bool,
    moves: Moves,
    max_health: MaxHealth,
}

impl<'a> Settings<'a> {
    /// `forms` are those of its maps.
    pub fn new(
        site: Site<'a>,
        spec: &'a DungeonSpec,
        forms: &[Form],
        vocabulary: &'a Vocabulary,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let has_defaults = forms.iter().all(|form| form.has_defaults());
        let moves = match (spec.moves, &spec.floors) {
            (Some(MovesSpec::FourWay), _) | (None, Some(_)) => Moves::FourWay,
            (Some(MovesSpec::RightDown), Some(_)) => {
                return Err(site.get("moves").error("`floors` need four-way moves").fix("set moves = \"four-way\""));
            }
            (Some(MovesSpec::RightDown), None) => Moves::RightDown,
            (None, None) if has_defaults => Moves::RightDown,
            (None, None) => {
                let error = map_site(site).error("a picture or an editor's map must say how the hero moves");
                return Err(error.fix("add moves = \"four-way\" or moves = \"right-down\""));
            }
        };
        for (key, is_given, owners, name) in [
            ("map_world", spec.map_world == Some(true), &[Form::Ldtk][..], "an LDtk project"),
            ("map_labels", spec.map_labels.is_some(), &[Form::Sheet], "a sheet"),
            ("map_stack", spec.map_stack == Some(true), &[Form::Tiled, Form::Ldtk], "a Tiled or LDtk map"),
            ("map_offsets", spec.map_offsets.is_some(), &[Form::Tiled, Form::Ldtk], "a Tiled or LDtk map"),
            ("map_project", spec.map_project.is_some(), &[Form::Tiled], "a Tiled map"),
        ] {
            if is_given && !owners.iter().any(|owner| forms.contains(owner)) {
                return Err(site.get(key).key_error(format!("`{key}` is only for {name}")).fix("remove it"));
            }
        }
        Ok(Self { site, spec, vocabulary, context, has_defaults, moves, max_health: max_health(site, spec)? })
    }

    /// Points an error at the level's map.
    pub fn blame(&self, error: Error) -> Error {
        map_site(self.site).blame(self.spec.map_file.iter().fold(error, Error::about))
    }

    pub fn level(&self, plan: &Plan) -> Result<Level> {
        let (site, spec, map) = (self.site, self.spec, &plan.map);
        let ends = Ends { site, plan, has_defaults: self.has_defaults, blame: &|error| self.blame(error) };
        let (start, goal) = (ends.start(spec.start.as_deref())?, ends.goal(spec.goal.as_deref())?);
        let census: Vec<(&Feature, usize)> = map.census().collect();
        self.check_moves(map, &census)?;
        let foes = self.foes(&census).map_err(|error| map_site(site).blame(error))?;
        let asked = Asked::new(site, spec.confidence, self.context.confidence, !foes.enemies.is_empty())?;
        let endless =
            foes.enemies.iter().find(|(_, enemy)| enemy.extremes().is_some_and(|damage| !damage.has_worst_dice));
        asked.check_endless(endless.map(|(fighter, _)| fighter.thing.as_str()), "health")?;
        let dungeon = Dungeon {
            start,
            goal,
            max_health: self.max_health,
            scaling: self.vocabulary.scaling,
            start_keys: spec.start_keys.iter().map(|(colour, count)| (colour.clone(), count.0 as u32)).collect(),
            foes: Arc::new(foes),
            confidence: asked.confidence,
            ..Dungeon::new(map.clone(), self.moves)
        };
        // Bare amounts as they are written cannot add up past the limit.
        if !map.features.is_empty() || dungeon.scaling != Scaling::NONE {
            check_total(largest_changes(&dungeon)).map_err(|error| site.blame(error))?;
        }
        for (name, site) in names_to_meet(site, spec.expect.as_ref()) {
            let names = || census.iter().flat_map(|(feature, _)| feature.names());
            if names().all(|known| known != name) {
                let known: indexmap::IndexSet<&str> =
                    names().chain(spec.legend.keys().map(String::as_str)).filter(|&it| it != name).collect();
                let error = site.error(format!("nothing on the map is called {}, or can be met", quote(name)));
                return Err(error.fix("name a thing, or a key of the legend").or_fix(suggest(name, known)));
            }
        }
        let expect = expect(site, spec.expect.as_ref())?;
        Ok(Level { puzzle: Puzzle::Dungeon(dungeon), grant: spec.health.map(|grant| grant.0), expect })
    }

    /// Refuses what only a hero who can turn back has a use for.
    fn check_moves(&self, map: &Map, census: &[(&Feature, usize)]) -> Result<()> {
        let sort = |action: &Action| match action {
            Action::Gain(_) => Some("a gain"),
            action => action.is_lock().then_some("a key or a door"),
        };
        if self.moves == Moves::FourWay {
            return Ok(());
        }
        let cells =
            0..if census.iter().any(|(feature, _)| sort(&feature.action).is_some()) { map.cells.len() } else { 0 };
        let mut things =
            cells.filter_map(|cell| Some((cell, map.contents(cell).find_map(|it| sort(map.action(it)?))?)));
        let cause = match things.next().or_else(|| Some((*map.passages.keys().next()?, "stairs or a portal"))) {
            Some((cell, sort)) => format!("cell {:?} is {sort}, which needs four-way moves", map.address(cell)),
            None if map.floors.is_empty() => return Ok(()),
            None => "the world has levels at several depths, which need four-way moves".to_owned(),
        };
        Err(self.blame(Error::invalid(cause).fix("set moves = \"four-way\"")))
    }

    fn foes(&self, census: &[(&Feature, usize)]) -> Result<Foes> {
        let (mut enemies, mut gains) = (IndexMap::new(), IndexMap::new());
        for &(feature, count) in census {
            match &feature.action {
                Action::Fight(fighter) if let Some(thing) = self.vocabulary.fighter(&fighter.thing) => {
                    enemies.entry(fighter).or_insert_with(|| thing.with_stats(&fighter.stats));
                }
                Action::Gain(gain) => *gains.entry(gain).or_default() += count,
                _ => {}
            }
        }
        let Some(arena) = self.context.arena.filter(|_| !enemies.is_empty()) else { return Ok(Foes::default()) };
        let foes = arena.foes(&enemies, &Vec::from_iter(gains))?;
        enemies.values().try_for_each(|enemy| Combat::check_keys(Some(arena.combat), enemy))?;
        Ok(foes)
    }
}

fn map_site(site: Site<'_>) -> Site<'_> {
    site.get(["map", "floors"].into_iter().find(|key| site.node.get(key).is_some()).unwrap_or("map_file"))
}

/// The most that each of a map's contents can change health.
fn largest_changes(dungeon: &Dungeon) -> impl Iterator<Item = i64> {
    let fights: Vec<i64> =
        dungeon.foes.enemies.values().map(|enemy| enemy.extremes().map_or(0, |it| it.most)).collect();
    let largest = |feature: &Feature| match &feature.action {
        Action::Effect(effect) => effect.change(effect.dice().sums().1, dungeon.scaling),
        Action::Fight(fighter) => dungeon.foes.enemies.get_index_of(fighter).map_or(0, |enemy| fights[enemy]),
        _ => 0,
    };
    let (map, features) = (&dungeon.map, dungeon.map.features.iter().map(largest).collect::<Vec<_>>());
    (0..map.cells.len()).flat_map(|cell| map.contents(cell)).map(move |content| match content {
        Cell::Wall => 0,
        Cell::Amount(amount) => dungeon.scaling.apply(amount.into()),
        Cell::Feature(feature) => features[feature],
    })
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

//! Which levels are asked for, in which modes and with which values.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::definition::{LevelDefinition, Variation};
use super::file::LevelFile;
use super::sweep::Sweep;
use crate::load::common::HeroRole;
use crate::load::toml::Key;
use crate::result::kind::Kind;
use crate::support::error::{Error, Result};
use crate::support::paths::composed;
use crate::support::words::{list, near, quote, suggest};
use crate::support::{limits, parallel};

/// The mode that stands for the level as written and then each of its modes.
pub const ALL_MODES: &str = "all";

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The names of the levels to solve. If it is empty, all are solved.
    pub levels: Vec<String>,
    /// The modes to solve them in. If it is empty, they are solved as written.
    pub modes: Vec<String>,
    /// The heroes to solve them for. If it is empty, they are solved for all.
    pub heroes: Vec<String>,
    pub sweeps: Vec<Sweep>,
    /// Whether a level that is swept, or given other horizons, is also solved without that.
    pub adds_unswept: bool,
    pub horizons: Option<Vec<u32>>,
}

/// The modes, heroes and sweeps that apply to one level.
pub struct Variations<'a> {
    modes: IndexSet<Option<String>>,
    /// Never empty. If none of the level's heroes is asked for, this holds its first, and `wants_heroes` is false.
    pub heroes: Vec<Option<String>>,
    wants_heroes: bool,
    sweeps: Vec<&'a Sweep>,
    combinations: usize,
    /// 1 if the level is also solved without the sweeps, after their combinations, and otherwise 0.
    unswept: usize,
    pub horizons: Option<&'a [u32]>,
}

impl Variations<'_> {
    pub fn count(&self) -> usize {
        self.modes.len() * self.heroes.len() * (self.combinations + self.unswept)
    }

    /// Whether the user asked for more than one. The unswept level that is added for comparison does not count.
    pub fn are_several(&self) -> bool {
        self.modes.len() * self.heroes.len() * self.combinations > 1
    }

    pub fn modes(&self) -> impl Iterator<Item = Option<&str>> {
        self.modes.iter().map(Option::as_deref)
    }

    /// Whether the level as written is among them.
    pub fn has_plain(&self) -> bool {
        self.modes.contains(&None)
    }

    /// Whether a result is asked for, given the hero's `role` in it. One that is the same for all heroes is solved only
    /// for the first.
    pub fn wants(&self, variation: &Variation<'_>, role: HeroRole) -> bool {
        if role == HeroRole::None {
            variation.hero == self.heroes[0].as_deref()
        } else {
            self.wants_heroes || variation.hero.is_none()
        }
    }

    pub fn is_unswept(&self, variation: &Variation<'_>) -> bool {
        self.unswept > 0 && variation.settings.is_empty() && variation.horizons.is_none()
    }

    /// Whether the level is solved both at other horizons and at its own.
    pub fn sweeps_horizons(&self) -> bool {
        self.unswept > 0 && self.horizons.is_some()
    }

    /// The last sweep turns fastest, then the hero, then the mode.
    pub fn get(&self, index: usize) -> Variation<'_> {
        let per_hero = self.combinations + self.unswept;
        let mode = self.modes[index / per_hero / self.heroes.len()].as_deref();
        let hero = self.heroes[index / per_hero % self.heroes.len()].as_deref();
        let combination = index % per_hero;
        if combination >= self.combinations {
            return Variation { mode, hero, ..Variation::default() };
        }
        let mut settings = Vec::with_capacity(self.sweeps.len());
        let mut stride = self.combinations;
        for sweep in &self.sweeps {
            stride /= sweep.count();
            settings.push(sweep.setting(combination / stride % sweep.count()));
        }
        Variation { mode, hero, settings, horizons: self.horizons }
    }
}

impl Scope {
    /// Every level, as written and in each of its modes.
    pub fn all_modes() -> Self {
        Self { modes: vec![ALL_MODES.to_owned()], ..Self::default() }
    }

    /// Whether the level with this name is asked for, however the accents of either are stored.
    pub fn selects(&self, name: &str) -> bool {
        self.levels.is_empty() || self.levels.iter().any(|level| composed(level) == composed(name))
    }

    pub fn selects_hero(&self, name: &str) -> bool {
        self.heroes.is_empty() || self.heroes.iter().any(|hero| hero == name)
    }

    /// Whether the level, or one of its maps, is asked for.
    pub fn includes(&self, level: &LevelDefinition) -> bool {
        self.selects(level.name()) || level.names().iter().any(|name| self.selects(name))
    }

    pub fn variations(&self, level: &LevelDefinition) -> Variations<'_> {
        let sweeps: Vec<&Sweep> = self.sweeps.iter().filter(|sweep| level.accepts(&sweep.key)).collect();
        let combinations = sweeps.iter().map(|sweep| sweep.count()).product();
        let all = level.heroes();
        let mut heroes: Vec<_> =
            all.iter().filter(|hero| self.selects_hero(hero)).map(|&hero| Some(hero.to_owned())).collect();
        let wants_heroes = !heroes.is_empty();
        if !wants_heroes {
            heroes.push(all.first().map(|&hero| hero.to_owned()));
        }
        let horizons = if level.kind().is_ok_and(Kind::has_horizons) { self.horizons.as_deref() } else { None };
        let unswept = usize::from(self.adds_unswept && (!sweeps.is_empty() || horizons.is_some()));
        Variations { modes: self.modes_of(level), heroes, wants_heroes, sweeps, combinations, unswept, horizons }
    }

    /// `None` stands for the level as written.
    fn modes_of(&self, level: &LevelDefinition) -> IndexSet<Option<String>> {
        if self.modes.is_empty() {
            return IndexSet::from([None]);
        }
        let mut modes = IndexSet::new();
        for mode in &self.modes {
            if mode == ALL_MODES {
                modes.insert(None);
                modes.extend(level.modes().map(|mode| Some(mode.to_owned())));
            } else {
                modes.insert(Some(mode.clone()));
            }
        }
        modes
    }

    /// Makes sure, before anything is solved, that every level, mode, hero and key asked for is in `files`.
    pub fn validate(&self, files: &[LevelFile], threads: usize) -> Result<()> {
        let search = NameSearch { scope: self, files, threads };
        for name in &self.levels {
            search.level(name)?;
        }
        for mode in self.modes.iter().filter(|&mode| mode != ALL_MODES) {
            search.mode(mode)?;
        }
        for hero in &self.heroes {
            search.hero(hero)?;
        }
        check_combinations(&self.sweeps)?;
        for sweep in &self.sweeps {
            search.key(&sweep.key)?;
        }
        Ok(())
    }
}

/// Looks through level files for the names that a scope asks for.
struct NameSearch<'a> {
    scope: &'a Scope,
    files: &'a [LevelFile],
    threads: usize,
}

impl NameSearch<'_> {
    fn level(&self, name: &str) -> Result<()> {
        let wanted = composed(name);
        let names = |level: &LevelDefinition| {
            if composed(level.name()) == wanted {
                return vec![wanted.clone()];
            }
            level.names().iter().map(|name| composed(name)).collect()
        };
        self.require(&wanted, &names, |known| {
            let error = Error::usage(format!("no level is called {}", quote(name)));
            error.or_fix(suggest(name, known.iter().map(String::as_str)))
        })
    }

    fn mode(&self, mode: &str) -> Result<()> {
        let modes = |level: &LevelDefinition| {
            if self.scope.includes(level) { level.modes().map(String::from).collect() } else { Vec::new() }
        };
        self.require(mode, &modes, |known| {
            Error::usage(format!("there is no mode called {}", quote(mode)))
                .fix(format!("add [modes.{mode}] to calibra.toml or to a level"))
                .or_fix(suggest(mode, known.iter().map(String::as_str)))
        })
    }

    fn hero(&self, hero: &str) -> Result<()> {
        let heroes = |level: &LevelDefinition| {
            let shared = level.project.heroes.keys().chain(&level.project.parties).map(String::as_str);
            shared.chain(level.heroes()).map(String::from).collect()
        };
        self.require(hero, &heroes, |known| {
            Error::usage(format!("there is no hero called {}", quote(hero)))
                .fix("describe them under [heroes]")
                .or_fix(suggest(hero, known.iter().map(String::as_str)))
        })
    }

    fn key(&self, key: &Key) -> Result<()> {
        let wanted = key.to_string();
        let keys = |level: &LevelDefinition| {
            if !self.scope.includes(level) {
                Vec::new()
            } else if level.accepts(key) && level.project.header_for_key(key).is_none() {
                vec![wanted.clone()]
            } else {
                level.keys().iter().map(ToString::to_string).collect()
            }
        };
        self.require(&wanted, &keys, |known| {
            let mapped = self.files.first().and_then(|file| file.project.header_for_key(key));
            mapped.unwrap_or_else(|| unknown_key(&wanted, known))
        })
    }

    /// Fails unless `wanted` is among the `names` of some level. `error` is given all the names that were found.
    fn require(
        &self,
        wanted: &str,
        names: &(dyn Fn(&LevelDefinition) -> Vec<String> + Sync),
        error: impl FnOnce(&BTreeSet<String>) -> Error,
    ) -> Result<()> {
        let mut known = BTreeSet::new();
        let names_in = |file: &LevelFile| file.levels().iter().flatten().flat_map(names).collect::<Vec<_>>();
        parallel::map(self.threads, self.files, names_in, |names| {
            known.extend(names);
            if known.contains(wanted) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if known.contains(wanted) {
            return Ok(());
        }
        // The name may well be in a file that cannot be read, so that file's error is the more useful one.
        let unreadable = self.files.iter().find_map(|file| file.levels().err());
        Err(unreadable.unwrap_or_else(|| error(&known)))
    }
}

/// Refuses a key that is swept twice, and too many combinations of values.
pub fn check_combinations(sweeps: &[Sweep]) -> Result<()> {
    for (index, sweep) in sweeps.iter().enumerate() {
        if sweeps[..index].iter().any(|earlier| earlier.key == sweep.key) {
            let error = Error::usage(format!("{} is set twice", quote(&sweep.key.to_string())));
            return Err(error.fix("give all of its values at once, with commas between"));
        }
    }
    if sweeps.iter().fold(1_usize, |count, sweep| count.saturating_mul(sweep.count())) > limits::COMBINATIONS {
        let error = Error::usage(format!("the values set go past the limit of {} combinations", limits::COMBINATIONS));
        return Err(error.fix("use shorter ranges"));
    }
    Ok(())
}

pub fn unknown_key(key: &str, known: &BTreeSet<String>) -> Error {
    let known = || known.iter().map(String::as_str);
    let nearest: Vec<&str> = near(key, known()).into_iter().take(5).collect();
    let remedy = if nearest.is_empty() {
        format!("their keys include {}", list(known().filter(|key| !key.contains('.')).map(quote)))
    } else {
        format!("the nearest are {}", list(nearest.into_iter().map(quote)))
    };
    Error::usage(format!("none of these levels has the key {}", quote(key))).fix(remedy)
}

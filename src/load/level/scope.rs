//! Which levels are asked for, in which modes and with which values.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::definition::{LevelDefinition, Variation};
use super::file::LevelFile;
use super::sweep::Sweep;
use crate::error::{Error, Result};
use crate::level::Kind;
use crate::load::common::HeroRole;
use crate::paths::composed;
use crate::words::{list, near, quote, suggest};
use crate::{limits, parallel};

/// The mode that stands for the level as written and then each of its modes.
pub const ALL_MODES: &str = "all";

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The names of the levels to solve; none stands for all.
    pub levels: Vec<String>,
    /// The modes to solve them in; none stands for the level as written.
    pub modes: Vec<String>,
    /// The heroes to solve them for; none stands for all.
    pub heroes: Vec<String>,
    pub sweeps: Vec<Sweep>,
    /// Whether a level that is swept, or given other horizons, is also solved without that.
    pub adds_unswept: bool,
    pub horizons: Option<Vec<u32>>,
}

/// The modes, heroes and sweeps that apply to one level.
pub struct Variations<'a> {
    modes: IndexSet<Option<String>>,
    /// At least one. If the level has heroes and none of them is asked for, that is its first, and `wants_heroes` is false.
    pub heroes: Vec<Option<String>>,
    wants_heroes: bool,
    sweeps: Vec<&'a Sweep>,
    combinations: usize,
    /// 1 if the level without the sweep follows those.
    unswept: usize,
    pub horizons: Option<&'a [u32]>,
}

impl Variations<'_> {
    pub fn count(&self) -> usize {
        self.modes.len() * self.heroes.len() * (self.combinations + self.unswept)
    }

    /// Whether more than one was asked for. The level beside its sweep was not.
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

    /// Whether a result to which the hero is this `role` is asked for. One that is the same for all is solved for the first.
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
        let (mut stride, each) = (self.combinations, self.combinations + self.unswept);
        let is_swept = index % each < self.combinations;
        let settings = self.sweeps.iter().filter(|_| is_swept).map(|sweep| {
            stride /= sweep.count();
            sweep.setting(index % each / stride % sweep.count())
        });
        let mode = self.modes[index / each / self.heroes.len()].as_deref();
        let hero = self.heroes[index / each % self.heroes.len()].as_deref();
        Variation { mode, hero, settings: settings.collect(), horizons: if is_swept { self.horizons } else { None } }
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
        let mut modes = IndexSet::from_iter(self.modes.is_empty().then_some(None));
        for mode in &self.modes {
            if mode == ALL_MODES {
                modes.extend([None].into_iter().chain(level.modes().map(|mode| Some(mode.to_owned()))));
            } else {
                modes.insert(Some(mode.clone()));
            }
        }
        let sweeps: Vec<&Sweep> = self.sweeps.iter().filter(|sweep| level.accepts(&sweep.key)).collect();
        let combinations = sweeps.iter().map(|sweep| sweep.count()).product();
        let all = level.heroes();
        let mut heroes: Vec<_> =
            all.iter().filter(|hero| self.selects_hero(hero)).map(|&hero| Some(hero.to_owned())).collect();
        let wants_heroes = !heroes.is_empty();
        heroes.extend((!wants_heroes).then(|| all.first().map(|&hero| hero.to_owned())));
        let horizons = if level.kind() == Ok(Kind::Grid) { self.horizons.as_deref() } else { None };
        let unswept = usize::from(self.adds_unswept && (!sweeps.is_empty() || horizons.is_some()));
        Variations { modes, heroes, wants_heroes, sweeps, combinations, unswept, horizons }
    }

    /// Makes sure, before anything is solved, that every level, mode, hero and key asked for is in `files`.
    pub fn validate(&self, files: &[LevelFile], threads: usize) -> Result<()> {
        // Nothing if `offers` gives `wanted` for some level; otherwise all that it gives.
        let lacking = |wanted: &str, offers: &(dyn Fn(&LevelDefinition) -> Vec<String> + Sync)| {
            let mut known = BTreeSet::new();
            let offered = |file: &LevelFile| file.levels().iter().flatten().flat_map(offers).collect::<Vec<_>>();
            parallel::map(threads, files, offered, |names| {
                known.extend(names);
                if known.contains(wanted) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            (!known.contains(wanted)).then_some(known)
        };
        // What is missing may well be in a file that cannot be read, and then that is the news.
        let missing = |error: Error| Err(files.iter().find_map(|file| file.levels().err()).unwrap_or(error));
        for name in &self.levels {
            let wanted = composed(name);
            let names = |level: &LevelDefinition| {
                let names = if composed(level.name()) == wanted { vec![wanted.clone()] } else { level.names() };
                names.iter().map(|name| composed(name)).collect()
            };
            if let Some(known) = lacking(&wanted, &names) {
                let error = Error::usage(format!("no level is called {}", quote(name)));
                return missing(error.or_fix(suggest(name, known.iter().map(String::as_str))));
            }
        }
        for mode in self.modes.iter().filter(|&mode| mode != ALL_MODES) {
            if let Some(known) =
                lacking(mode, &|level| level.modes().filter(|_| self.includes(level)).map(String::from).collect())
            {
                let error = Error::usage(format!("there is no mode called {}", quote(mode)));
                let error = error.fix(format!("add [modes.{mode}] to calibra.toml or to a level"));
                return missing(error.or_fix(suggest(mode, known.iter().map(String::as_str))));
            }
        }
        for hero in &self.heroes {
            let heroes = |level: &LevelDefinition| {
                level.project.heroes.keys().map(String::as_str).chain(level.heroes()).map(String::from).collect()
            };
            if let Some(known) = lacking(hero, &heroes) {
                let error = Error::usage(format!("there is no hero called {}", quote(hero)))
                    .fix("describe them under [heroes]");
                return missing(error.or_fix(suggest(hero, known.iter().map(String::as_str))));
            }
        }
        check_combinations(&self.sweeps)?;
        for Sweep { key, .. } in &self.sweeps {
            let keys = |level: &LevelDefinition| match level {
                _ if !self.includes(level) => Vec::new(),
                _ if level.accepts(key) => vec![key.to_string()],
                _ => level.keys().iter().map(ToString::to_string).collect(),
            };
            if let Some(known) = lacking(&key.to_string(), &keys) {
                return missing(unknown_key(&key.to_string(), &known));
            }
        }
        Ok(())
    }
}

pub fn check_combinations(sweeps: &[Sweep]) -> Result<()> {
    if let Some((_, twice)) =
        sweeps.iter().enumerate().find(|(at, sweep)| sweeps[..*at].iter().any(|s| s.key == sweep.key))
    {
        let error = Error::usage(format!("{} is set twice", quote(&twice.key.to_string())));
        return Err(error.fix("give all of its values at once, with commas between"));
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

//! A level as it is written, before a mode or a sweep has had its say.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::document::{Document, Entry};
use super::keys::{self, variable_keys};
use super::sweep::Setting;
use super::{numbers, unused};
use crate::budget::{Budget, Stopped};
use crate::error::{Error, Place, Result, guarded};
use crate::hero::Scaling;
use crate::level::{Kind, Part};
use crate::lint::Policy;
use crate::load::combat::{Arena, Combat, check_heroes, hero};
use crate::load::common::profile::PATCH;
use crate::load::common::spec::Rank;
use crate::load::common::things::{Described, Vocabulary};
use crate::load::common::{Loaded, policy};
use crate::load::project::{Mode, Project, check_mode_name};
use crate::load::slot::Slot;
use crate::load::text::disk;
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Key, Node, Site, Value};
use crate::load::{dungeon, energy, grid};
use crate::row::Row;
use crate::words::{plain_key, quote, suggest};

#[derive(Clone, Debug)]
pub struct LevelDefinition {
    pub document: Arc<Document>,
    pub index: usize,
    pub project: Arc<Project>,
    /// Its table with other values, which then stands in for the document's.
    pub(super) edited: Option<Arc<Entry>>,
    /// The thing, legend entry or component that it is to do without.
    pub without: Option<Arc<str>>,
}

/// What to change in a level before it is validated.
#[derive(Clone, Default)]
pub struct Variation<'a> {
    pub mode: Option<&'a str>,
    pub hero: Option<&'a str>,
    pub settings: Vec<Setting<'a>>,
    /// These replace a grid's own.
    pub horizons: Option<&'a [u32]>,
}

impl LevelDefinition {
    pub(super) fn entry(&self) -> &Entry {
        self.edited.as_deref().unwrap_or(&self.document.entries[self.index])
    }

    pub(super) fn site(&self) -> Site<'_> {
        Site { source: &self.document.source, node: &self.entry().node }
    }

    pub fn name(&self) -> &str {
        &self.entry().name
    }

    pub fn path(&self) -> &Path {
        &self.document.source.path
    }

    pub fn kind(&self) -> Result<Kind> {
        let site = self.site();
        let Some(node) = site.node.get("kind") else {
            let error = site.error("this level does not say its `kind`");
            return Err(error.fix("add kind = \"energy\", kind = \"grid\" or kind = \"dungeon\" at its top"));
        };
        let text = node.text().unwrap_or_else(|| site.get("kind").spelling().unwrap_or_default());
        Kind::ALL.into_iter().find(|kind| kind.as_str() == plain_key(text)).ok_or_else(|| {
            let error = site.get("kind").error(format!("{} is not a kind of level", quote(text)));
            error.or_fix(suggest(text, Kind::ALL.map(Kind::as_str)))
        })
    }

    /// The names of its results: its own, or those of the maps in an LDtk project.
    pub fn names(&self) -> Vec<String> {
        if !self.project.disk.enter(|| dungeon::names_a_project(self.site())) {
            return vec![self.name().to_owned()];
        }
        let levels = self.load(&Variation::default()).levels;
        levels.into_iter().map(|(name, _)| name.unwrap_or_else(|| self.name().to_owned())).collect()
    }

    fn own_modes(&self) -> &[(String, Node)] {
        self.site().node.entries_of("modes")
    }

    pub(super) fn own_mode(&self, mode: Option<&str>) -> Option<&Node> {
        self.own_modes().iter().find(|(name, _)| Some(name.as_str()) == mode).map(|(_, table)| table)
    }

    /// The project's modes, then those that only this level has.
    pub fn modes(&self) -> impl Iterator<Item = &str> {
        let own = self.own_modes().iter().map(|(name, _)| name).filter(|&name| !self.project.modes.contains_key(name));
        self.project.modes.keys().chain(own).map(String::as_str)
    }

    /// The value of `steps` in the mode's own table, or without a mode in the level's.
    pub(super) fn own_value(&self, mode: Option<&str>, steps: &[&str]) -> Option<&Node> {
        let descend = |node, steps: &[&str]| steps.iter().try_fold(node, |node: &Node, step| node.get(step));
        if mode.is_none() {
            return descend(self.site().node, steps);
        }
        let overrides = self.own_mode(mode)?.overrides();
        overrides.into_iter().find_map(|(key, node)| descend(node, steps.strip_prefix(&key.steps()[..])?))
    }

    /// Its `rank` as it is `written`, or else 1.
    pub(super) fn rank(&self, written: Option<&Node>) -> Result<usize> {
        written.map_or(Ok(1), |node| Site { node, ..self.site() }.read().map(|rank: Rank| rank.0 as usize))
    }

    /// The keys that lead to the grant of `row`.
    pub(super) fn grant_steps<'a>(&self, row: &'a Row) -> Vec<&'a str> {
        match &row.hero {
            Some(hero) if row.is_granted_by_hero => vec!["heroes", hero, "hp"],
            _ => vec![self.kind().map_or("", Kind::grant_key)],
        }
    }

    /// The grant of `row` in its mode's own table, or without a mode in the level's.
    pub fn own_grant(&self, row: &Row) -> Option<Node> {
        let mode = row.mode.as_deref();
        let grant = self.own_value(mode, &self.grant_steps(row))?;
        let rank = self.rank(self.own_value(mode, &["rank"]).or(self.own_value(None, &["rank"]))).unwrap_or(1);
        let at_rank = Slot::find(Site { node: grant, ..self.site() }, &Key::new([(rank - 1).to_string()]));
        Some(at_rank.map_or_else(|| grant.clone(), |slot| slot.today))
    }

    /// Where a part of the level stands for `row`, in its mode or else in the level; failing both, where the level does.
    pub fn place(&self, row: &Row, part: Part) -> Place {
        let (grant, hero) = (self.grant_steps(row), row.hero.as_deref().unwrap_or_default());
        let keys: &[&[&str]] = match part {
            Part::Name => &[&["name"]],
            Part::Grant => &[&grant],
            Part::Rules => &[&["map"], &["map_file"], &["floors"], &["horizon"], &["encounters"]],
            Part::Expectation(key) => &[&["expect", "heroes", hero, key], &["expect", key], &grant],
        };
        let find = |steps: &&[&str]| self.own_value(row.mode.as_deref(), steps).or_else(|| self.own_value(None, steps));
        let site = self.site();
        keys.iter().find_map(find).map_or(site.get("kind"), |node| Site { node, ..site }).place()
    }

    /// The level's `[lints]` over the project's.
    pub fn policy(&self) -> Policy {
        policy(self.site(), self.project.policy).unwrap_or(self.project.policy)
    }

    pub fn meta(&self) -> Option<serde_json::Value> {
        self.site().node.get("meta").map(Node::to_json)
    }

    /// Whether a grant that fits `variation` also fits the file: nothing but the grant and the mode is varied.
    pub fn fits_file(&self, variation: &Variation<'_>, row: &Row) -> bool {
        let horizons =
            self.site().node.get("horizon").and_then(|node| Site { node, ..self.site() }.read::<OneOrMany<i64>>().ok());
        let longest = horizons.and_then(|horizons| horizons.0.into_iter().max());
        let asked = variation.horizons.and_then(<[u32]>::last).map(|&minutes| i64::from(minutes));
        longest.zip(asked).is_none_or(|(longest, asked)| longest == asked)
            && variation.settings.iter().all(|setting| setting.key.steps() == self.grant_steps(row))
    }

    /// Whether a sweep of `key` means anything for this level.
    pub fn accepts(&self, key: &Key) -> bool {
        self.kind()
            .is_ok_and(|kind| keys::accepts(self.site().node, kind, &self.project, key) || self.accepts_for_fights(key))
    }

    pub fn keys(&self) -> Vec<Key> {
        self.kind()
            .map(|kind| [keys::all(self.site().node, kind, &self.project), self.keys_for_fights()].concat())
            .unwrap_or_default()
    }

    /// The level as written, for its first hero.
    pub fn first_variation(&self) -> Variation<'_> {
        Variation { hero: self.heroes().first().copied(), ..Variation::default() }
    }

    /// Loads it to see what it is made of, where no time limit applies.
    pub fn load(&self, variation: &Variation<'_>) -> Loaded {
        self.load_within(variation, &Budget::unlimited())
    }

    /// Loads it to be solved. Working out its formulas counts towards the `budget`.
    pub fn load_within(&self, variation: &Variation<'_>, budget: &Budget<'_>) -> Loaded {
        self.load_into(variation, Loaded::default(), budget)
    }

    /// `loaded` is empty, and says whether symbols are to be listed.
    pub(super) fn load_into(&self, variation: &Variation<'_>, mut loaded: Loaded, budget: &Budget<'_>) -> Loaded {
        if budget.is_cancelled() {
            loaded.levels = vec![(None, Err(Stopped.into()))];
            return loaded;
        }
        let load = || guarded(|| self.try_load(variation, &mut loaded, budget));
        let (outcome, accesses) = self.project.disk.enter(|| disk::record(load));
        loaded.inputs = disk::files(accesses);
        if let Err(error) = outcome {
            loaded.levels = vec![(None, Err(error))];
        } else if self.without.is_some() {
            self.keep_terms(variation, &mut loaded);
        }
        loaded
    }

    fn try_load(&self, variation: &Variation<'_>, loaded: &mut Loaded, budget: &Budget<'_>) -> Result<()> {
        let kind = self.kind()?;
        if self.entry().is_name_taken {
            let error =
                self.site().get("name").error(format!("two levels in this file are called {}", quote(self.name())));
            return Err(error.fix("rename one of them"));
        }
        self.check_modes(kind)?;
        policy(self.site(), self.project.policy)?;
        let node = self.varied(variation)?;
        let site = Site { node: &node, ..self.site() };
        let (project, unscaled) = (&self.project, Mode { scaling: Scaling::NONE, hp: 100 });
        let Mode { scaling, hp } = variation.mode.and_then(|mode| project.modes.get(mode)).copied().unwrap_or(unscaled);
        let combat = Combat::read(site, project.combat.as_ref())?;
        let hero = variation.hero.map(|name| hero(site, &project.heroes, name)).transpose()?.unwrap_or_default();
        let rank = self.rank(node.get("rank"))?;
        let arena = combat.as_deref().map(|combat| Arena {
            combat,
            hero: &hero,
            rank,
            damage: scaling.damage,
            hp,
            cache: &project.fights,
            budget,
        });
        let mut vocabulary = Vocabulary::new(&project.things, scaling);
        vocabulary.without.clone_from(&self.without);
        vocabulary.stats = combat.as_deref().map(|combat| combat.named().chain(["hp"]).map(String::from).collect());
        match kind {
            Kind::Energy => {
                let level = energy::level(site, vocabulary, arena, project.confidence(), &mut loaded.hero)?;
                loaded.levels.push((None, Ok(level)));
            }
            Kind::Grid => loaded.levels.push((None, grid::level(site, variation.horizons, &mut loaded.warnings))),
            Kind::Dungeon => {
                let (legend, confidence, cache) = (project.legend(), project.confidence(), &self.entry().maps);
                dungeon::levels(site, vocabulary, &dungeon::Context { legend, confidence, arena, cache }, loaded)?;
            }
        }
        check_heroes(site, &project.heroes, combat.as_deref())?;
        self.apply_hero(site, variation.hero.map(|_| (&*hero, rank)), loaded)?;
        let mut lints = unused::modes(self.site(), &self.project);
        lints.extend(match (variation.mode, self.own_mode(variation.mode)) {
            // A sweep may well leave a thing unused.
            _ if !variation.settings.is_empty() => Vec::new(),
            (None, _) => unused::things(site, &self.project, loaded),
            (_, mode) => mode
                .map(|mode| unused::overrides(site, mode, &self.heroes(), &self.project, loaded))
                .unwrap_or_default(),
        });
        lints.extend(numbers::taken_for_amounts(site, project, loaded));
        if let Some(combat) = &combat
            && node.get("combat").is_some()
        {
            lints.extend(project.misplaced_columns(combat));
        }
        loaded.warnings.extend(lints);
        Ok(())
    }

    /// Finds mistyped modes and keys, also in modes that are not being run.
    fn check_modes(&self, kind: Kind) -> Result<()> {
        for (name, table) in self.own_modes() {
            let site = Site { node: table, ..self.site() };
            check_mode_name(site, name)?;
            if let Some(twin) = self.project.modes.keys().find(|&mode| mode != name && mode.eq_ignore_ascii_case(name))
            {
                return Err(site
                    .key_error(format!("the project spells this mode {}", quote(twin)))
                    .fix("spell it alike"));
            }
            for (key, node) in table.overrides() {
                let first = key.steps()[0];
                if !variable_keys(kind).any(|known| known == first) {
                    let error = Site { node, ..site }.key_error(format!("a mode cannot set {}", quote(first)));
                    let percentages = matches!(first, "damage" | "heal").then_some("put percentages in calibra.toml");
                    return Err(error.or_fix(suggest(first, variable_keys(kind))).or_fix(percentages));
                }
            }
        }
        Ok(())
    }

    pub(super) fn varied(&self, variation: &Variation<'_>) -> Result<Cow<'_, Node>> {
        let mut level = Cow::Borrowed(self.site().node);
        // A mode is held to its own expectations only.
        if variation.mode.is_some() {
            drop_expect(&mut level);
        }
        let overrides = self.own_mode(variation.mode).map(Node::overrides).unwrap_or_default();
        let overrides = overrides.iter().map(|(key, value)| (key, *value));
        for (key, value) in overrides.chain(variation.settings.iter().map(|setting| (setting.key, setting.value))) {
            let blame = |error: Error| Site { node: value, ..self.site() }.blame(error.about(quote(&key.to_string())));
            self.keep_shared_keys(level.to_mut(), &key.steps()).map_err(blame)?;
            level.to_mut().set(&key.steps(), value).map_err(blame)?;
        }
        if let Some(part) = &self.without {
            drop_expect(&mut level);
            for key in ["start", "max"].into_iter().filter(|_| self.kind() == Ok(Kind::Grid)) {
                level.to_mut().set(&["component", part, key], &Node::from(0))?;
            }
        }
        Ok(level)
    }

    /// Before one key of a project's thing or legend entry is set in `level`, sees to it that the others stay.
    fn keep_shared_keys(&self, level: &mut Node, steps: &[&str]) -> Result<()> {
        match *steps {
            [group, name, _] if level.has(&[group, name]) => Ok(()),
            ["things", name, key] => match self.project.things.get(name) {
                Some(thing) if thing.has_hp && self.has_combat() => level.set(&["things", name, PATCH], &Node::from(1)),
                Some(Described { drops: Some(colour), .. }) if key == "damage" => {
                    level.set(&["things", name, "drops"], &Node::from(colour.as_str()))
                }
                _ => Ok(()),
            },
            ["legend", name, key] => {
                let shared =
                    self.project.legend_entries().iter().find(|(symbol, entry)| symbol == name && entry.has(&[key]));
                let Some((_, mut entry)) = shared.cloned() else { return Ok(()) };
                // Its places are in another file.
                entry.forget_spans();
                level.set(&["legend", name], &entry)
            }
            _ => Ok(()),
        }
    }
}

fn drop_expect(level: &mut Cow<'_, Node>) {
    if level.get("expect").is_some()
        && let Value::Table(entries) = &mut level.to_mut().value
    {
        entries.retain(|(key, _)| key != "expect");
    }
}

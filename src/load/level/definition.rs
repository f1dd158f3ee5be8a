//! A level as its file defines it, before a mode or a sweep changes it and before it is validated.

use std::path::Path;
use std::sync::Arc;

use super::document::{Document, LevelTable};
use super::sweep::Setting;
use crate::level::Part;
use crate::load::common::policy;
use crate::load::common::spec::Rank;
use crate::load::dungeon;
use crate::load::project::Project;
use crate::load::slot::Slot;
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Key, Node, Site};
use crate::result::kind::Kind;
use crate::result::row::Row;
use crate::support::error::{Place, Result};
use crate::support::lint::Policy;
use crate::support::words::{plain_key, quote, suggest};

#[derive(Clone, Debug)]
pub struct LevelDefinition {
    pub document: Arc<Document>,
    /// Which of the document's levels it is.
    pub index: usize,
    pub project: Arc<Project>,
    /// Its table with other values, which then stands in for the document's.
    pub(super) edited: Option<Arc<LevelTable>>,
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
    pub(super) fn table(&self) -> &LevelTable {
        self.edited.as_deref().unwrap_or(&self.document.tables[self.index])
    }

    pub(super) fn site(&self) -> Site<'_> {
        Site { source: &self.document.source, node: &self.table().node }
    }

    pub fn name(&self) -> &str {
        &self.table().name
    }

    pub fn path(&self) -> &Path {
        &self.document.source.path
    }

    pub fn kind(&self) -> Result<Kind> {
        let site = self.site();
        let Some(node) = site.node.get("kind") else {
            let error = site.error("this level does not say its `kind`");
            return Err(
                error.fix("add kind = \"energy\", kind = \"grid\", kind = \"dungeon\" or kind = \"battle\" at its top")
            );
        };
        let text = node.text().unwrap_or_else(|| site.get("kind").spelling().unwrap_or_default());
        Kind::ALL.into_iter().find(|kind| kind.as_str() == plain_key(text)).ok_or_else(|| {
            let error = site.get("kind").error(format!("{} is not a kind of level", quote(text)));
            error.or_fix(suggest(text, Kind::ALL.map(Kind::as_str)))
        })
    }

    /// The same level without one of its things, legend entries or components.
    pub fn without(&self, part: &str) -> Self {
        Self { without: Some(Arc::from(part)), ..self.clone() }
    }

    /// The names of its results: its own, or those of the maps in an LDtk project.
    pub fn names(&self) -> Vec<String> {
        if !self.project.disk.enter(|| dungeon::names_a_project(self.site())) {
            return vec![self.name().to_owned()];
        }
        let levels = self.load_outline(&Variation::default()).levels;
        levels.into_iter().map(|(name, _)| name.unwrap_or_else(|| self.name().to_owned())).collect()
    }

    pub(super) fn own_modes(&self) -> &[(String, Node)] {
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
        if mode.is_none() {
            return self.site().node.descend(steps);
        }
        let overrides = self.own_mode(mode)?.overrides();
        overrides.into_iter().find_map(|(key, node)| node.descend(steps.strip_prefix(&key.steps()[..])?))
    }

    /// The value of `steps` in the mode's own table, or else in the level's.
    fn value_in(&self, mode: Option<&str>, steps: &[&str]) -> Option<&Node> {
        self.own_value(mode, steps).or_else(|| self.own_value(None, steps))
    }

    /// Reads a `rank`, which is 1 if none is `written`.
    pub(super) fn rank(&self, written: Option<&Node>) -> Result<usize> {
        let Some(node) = written else { return Ok(1) };
        let rank: Rank = Site { node, ..self.site() }.read()?;
        Ok(rank.0 as usize)
    }

    /// The keys that lead to the grant of `row`.
    pub(super) fn grant_steps<'a>(&self, row: &'a Row) -> Vec<&'a str> {
        match &row.hero {
            Some(hero) if row.is_granted_by_hero => vec!["heroes", hero, "hp"],
            _ if row.maximizes_health => vec![row.own_grant_key()],
            _ => vec![self.kind().map_or("", Kind::grant_key)],
        }
    }

    /// The grant of `row` in its mode's own table, or without a mode in the level's. Of a list, it is the item at the
    /// level's rank.
    pub fn own_grant(&self, row: &Row) -> Option<Node> {
        let mode = row.mode.as_deref();
        let grant = self.own_value(mode, &self.grant_steps(row))?;
        let rank = self.rank(self.value_in(mode, &["rank"])).unwrap_or(1);
        match Slot::find(Site { node: grant, ..self.site() }, &Key::new([(rank - 1).to_string()])) {
            Some(item) => Some(item.today),
            None => Some(grant.clone()),
        }
    }

    /// Where a part of the level stands for `row`. If it is not written, that is where the level's `kind` stands.
    pub fn place(&self, row: &Row, part: Part) -> Place {
        let grant = self.grant_steps(row);
        let hero = row.hero.as_deref().unwrap_or_default();
        let keys: &[&[&str]] = match part {
            Part::Name => &[&["name"]],
            Part::Grant => &[&grant],
            Part::Rules => &[&["map"], &["map_file"], &["floors"], &["horizon"], &["encounters"]],
            Part::Expectation(key) => &[&["expect", "heroes", hero, key], &["expect", key], &grant],
        };
        match keys.iter().find_map(|steps| self.value_in(row.mode.as_deref(), steps)) {
            Some(node) => Site { node, ..self.site() }.place(),
            None => self.site().get("kind").place(),
        }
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
        if let Some(&asked) = variation.horizons.and_then(<[u32]>::last)
            && self.longest_horizon().is_some_and(|own| own != i64::from(asked))
        {
            return false;
        }
        variation.settings.iter().all(|setting| setting.key.steps() == self.grant_steps(row))
    }

    fn longest_horizon(&self) -> Option<i64> {
        let horizons: OneOrMany<i64> = self.site().find("horizon")?.read().ok()?;
        horizons.0.into_iter().max()
    }
}

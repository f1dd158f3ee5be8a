//! What heroes are to a level: whom it is solved for, and whose `hp` is its grant.

use super::definition::LevelDefinition;
use crate::level::Puzzle;
use crate::load::combat::{hero, hero_hp};
use crate::load::common::like::Lineage;
use crate::load::common::profile::Profile;
use crate::load::common::{HeroRole, Loaded, expect_of_hero};
use crate::load::toml::{Node, Site};
use crate::result::kind::Kind;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::{quote, suggest};

/// Whom a level is solved for.
pub struct Player<'a> {
    /// Of a hero, or of a party.
    pub name: &'a str,
    /// A party has none.
    pub stats: &'a Profile,
    pub rank: usize,
}

impl LevelDefinition {
    /// Whether it or one of its modes may have fights.
    pub(super) fn has_combat(&self) -> bool {
        self.project.combat.is_some()
            || self.has_party()
            || self.site().node.get("combat").is_some()
            || self.modes().any(|mode| self.own_value(Some(mode), &["combat"]).is_some())
    }

    pub(super) fn has_party(&self) -> bool {
        self.kind().is_ok_and(Kind::has_party)
    }

    /// Whom it is solved for, one at a time: its heroes, or in a battle the project's parties.
    pub fn heroes(&self) -> Vec<&str> {
        if !self.has_party() {
            return self.fighting_heroes();
        }
        if self.site().node.get("party").is_some() {
            return Vec::new();
        }
        self.project.parties.iter().map(String::as_str).collect()
    }

    /// The project's heroes and then its own, unless it cannot depend on any.
    pub(super) fn fighting_heroes(&self) -> Vec<&str> {
        let names = self.heroes_in(self.site());
        if !names.is_empty() && self.may_depend_on_heroes() { names } else { Vec::new() }
    }

    fn heroes_in<'a>(&'a self, level: Site<'a>) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.project.heroes.keys().map(String::as_str).collect();
        for (name, _) in level.node.entries_of("heroes") {
            if !self.project.heroes.contains_key(name) {
                names.push(name);
            }
        }
        names
    }

    /// Refuses an expectation of an unknown hero, or in a battle of an unknown party.
    pub(super) fn check_expected_heroes(&self, level: Site<'_>) -> Result<()> {
        let Some(expect) = level.node.get("expect") else { return Ok(()) };
        let (noun, remedy, known) = if self.has_party() {
            let parties = self.project.parties.iter().map(String::as_str).collect();
            ("party", "describe it under [parties] in calibra.toml", parties)
        } else {
            ("hero", "describe them under [heroes]", self.heroes_in(level))
        };
        for (name, node) in expect.entries_of("heroes") {
            if !known.contains(&name.as_str()) {
                let error = Site { node, ..level }.key_error(format!("there is no {noun} called {}", quote(name)));
                return Err(error.fix(remedy).or_fix(suggest(name, known)));
            }
        }
        Ok(())
    }

    fn may_depend_on_heroes(&self) -> bool {
        let may_have_hero = self.kind().ok().is_none_or(Kind::has_hero);
        self.lacks_grant(self.site()) || (may_have_hero && self.has_combat())
    }

    /// Whether the `level` has no grant of its own, where a hero's `hp` could be one.
    fn lacks_grant(&self, level: Site<'_>) -> bool {
        self.kind().is_ok_and(|kind| kind.may_grant_hp() && level.node.get(kind.grant_key()).is_none())
    }

    pub(super) fn is_granted_by_heroes(&self, level: Site<'_>) -> bool {
        let has_hp = |name: &&str| hero(level, &self.project.heroes, name).is_ok_and(|hero| hero.has_hp());
        self.lacks_grant(level) && self.heroes().iter().any(has_hp)
    }

    /// Gives the levels that `site` has loaded the grant and the expectations of the hero.
    pub(super) fn apply_hero(&self, site: Site<'_>, hero: Option<Player<'_>>, loaded: &mut Loaded) -> Result<()> {
        if hero.is_some() && self.is_granted_by_heroes(site) {
            loaded.hero = HeroRole::Grants;
        }
        let (hero, hp) = match (hero, loaded.hero) {
            (None, _) | (_, HeroRole::None) => {
                loaded.warnings.extend(unused_hero_ranges(site));
                return Ok(());
            }
            (Some(hero), HeroRole::Fights) => (hero.name, None),
            (Some(hero), HeroRole::Grants) => (hero.name, hero_hp(hero.stats, hero.rank)?),
        };
        let expect = expect_of_hero(site, hero)?;
        for level in loaded.levels.iter_mut().filter_map(|(_, level)| level.as_mut().ok()) {
            if let Some(hp) = hp {
                check_hp_fits(site, &level.puzzle, hero, hp)?;
                level.grant.get_or_insert(hp);
            }
            if expect.is_some() {
                level.expect.clone_from(&expect);
            }
        }
        Ok(())
    }

    /// Whether the thing with this name has `hp`, in `level` or else in the project. `None` if there is no such thing.
    pub(super) fn has_hp(&self, level: &Node, name: &str) -> Option<bool> {
        let Lineage { own, outer } = Lineage::of(level, name);
        let shared = outer.and_then(|name| self.project.things.get(name));
        if own.is_empty() && shared.is_none() {
            return None;
        }
        Some(own.iter().any(|(_, table)| table.get("hp").is_some()) || shared.is_some_and(|thing| thing.has_hp))
    }
}

/// The lint for `[expect.heroes]`, in a level that does not depend on its hero.
fn unused_hero_ranges(level: Site<'_>) -> Option<Error> {
    let ranges = level.find("expect")?.find("heroes")?;
    let error = ranges.key_error("this level is the same for every hero, so these ranges hold nothing");
    Some(error.fix("move them up into [expect]").linted(Lint::UnusedName))
}

/// Refuses a hero who has more `hp` than the level lets anyone have.
fn check_hp_fits(level: Site<'_>, puzzle: &Puzzle, hero: &str, hp: i64) -> Result<()> {
    match puzzle {
        Puzzle::Dungeon(dungeon) if hp > dungeon.highest_health() => {
            let error = level.get("max_health").error(format!("{} has {hp} `hp`, above the `max_health`", quote(hero)));
            Err(error.fix("raise `max_health`, or give the level a `health`"))
        }
        Puzzle::Dungeon(_) | Puzzle::Energy(_) | Puzzle::Grid(..) | Puzzle::Battle(_) => Ok(()),
    }
}

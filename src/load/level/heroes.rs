//! What heroes and fights are to a level: whom it is solved for, whose `hp` is its grant, and what can be swept.

use rustc_hash::FxHashSet;

use super::definition::{LevelDefinition, Variation};
use super::unused::mentions;
use crate::error::Result;
use crate::level::{Kind, Level, Puzzle};
use crate::lint::Lint;
use crate::load::combat::{Combat, hero, hero_hp};
use crate::load::common::profile::{PATCH, Profile};
use crate::load::common::spec::{CombatSpec, RangesSpec};
use crate::load::common::{HeroRole, Loaded, expect_of_hero};
use crate::load::toml::{Key, Node, Site, field_names};
use crate::words::quote;

impl LevelDefinition {
    /// Whether it or one of its modes may have fights.
    pub(super) fn has_combat(&self) -> bool {
        let in_modes = || self.modes().any(|mode| self.own_value(Some(mode), &["combat"]).is_some());
        self.project.combat.is_some() || self.site().node.get("combat").is_some() || in_modes()
    }

    /// The project's heroes and then its own, unless it cannot depend on any.
    pub fn heroes(&self) -> Vec<&str> {
        let own = self.site().node.entries_of("heroes").iter().map(|(name, _)| name);
        let all = self.project.heroes.keys().chain(own.filter(|&name| !self.project.heroes.contains_key(name)));
        let all: Vec<&str> = all.map(String::as_str).collect();
        let may_matter = || self.lacks_grant(self.site()) || (self.kind() != Ok(Kind::Grid) && self.has_combat());
        if !all.is_empty() && may_matter() { all } else { Vec::new() }
    }

    fn lacks_grant(&self, level: Site<'_>) -> bool {
        self.kind().is_ok_and(|kind| kind != Kind::Grid && level.node.get(kind.grant_key()).is_none())
    }

    pub(super) fn is_granted_by_heroes(&self, level: Site<'_>) -> bool {
        let has_hp = |name: &&str| hero(level, &self.project.heroes, name).is_ok_and(|hero| hero.has_hp());
        self.lacks_grant(level) && self.heroes().iter().any(has_hp)
    }

    /// Gives the levels that `site` has loaded the grant and the expectations of the hero, who comes with a rank.
    pub(super) fn apply_hero(
        &self,
        site: Site<'_>,
        hero: Option<(&Profile, usize)>,
        loaded: &mut Loaded,
    ) -> Result<()> {
        if hero.is_some() && self.is_granted_by_heroes(site) {
            loaded.hero = HeroRole::Grants;
        }
        let Some((hero, rank)) = hero.filter(|_| loaded.hero != HeroRole::None) else {
            let idle =
                site.node.get("expect").and_then(|expect| expect.get("heroes")).map(|node| Site { node, ..site });
            let lint =
                idle.map(|site| site.key_error("this level is the same for every hero, so these ranges hold nothing"));
            loaded.warnings.extend(lint.map(|lint| lint.fix("move them up into [expect]").linted(Lint::UnusedName)));
            return Ok(());
        };
        let hp = (loaded.hero == HeroRole::Grants).then(|| hero_hp(hero, rank)).transpose()?.flatten();
        let expect = expect_of_hero(site, &hero.name)?;
        for level in loaded.levels.iter_mut().filter_map(|(_, level)| level.as_mut().ok()) {
            if let (Puzzle::Dungeon(dungeon), Some(hp)) = (&level.puzzle, hp)
                && hp > dungeon.highest_health()
            {
                let error = site
                    .get("max_health")
                    .error(format!("{} has {hp} `hp`, above the `max_health`", quote(&hero.name)));
                return Err(error.fix("raise `max_health`, or give the level a `health`"));
            }
            (level.grant, level.expect) = (level.grant.or(hp), expect.clone().or(level.expect.take()));
        }
        Ok(())
    }

    /// The things with `hp` that it names.
    fn enemies(&self) -> Vec<String> {
        if self.kind() == Ok(Kind::Dungeon) && self.has_combat() {
            // Only its maps know.
            let levels = self.load(&Variation { hero: self.heroes().first().copied(), ..Variation::default() }).levels;
            let things = |level: Level| match level.puzzle {
                Puzzle::Dungeon(dungeon) => dungeon.foes.enemies.keys().map(|fighter| fighter.thing.clone()).collect(),
                _ => Vec::new(),
            };
            return levels.into_iter().filter_map(|(_, level)| level.ok()).flat_map(things).collect();
        }
        let (level, mut names) = (self.site().node, FxHashSet::default());
        if self.kind() == Ok(Kind::Energy) && self.has_combat() {
            mentions(level, &mut names);
        }
        names.into_iter().filter(|name| self.has_hp(level, name) == Some(true)).map(String::from).collect()
    }

    /// Whether the thing with this name, in `level` or else in the project, has `hp`; if there is such a thing.
    pub(super) fn has_hp(&self, level: &Node, name: &str) -> Option<bool> {
        let own = level.entries_of("things").iter().find(|(own, _)| own == name);
        let own = own.map(|(_, thing)| thing).filter(|thing| thing.get(PATCH).is_none());
        own.map(|thing| thing.get("hp").is_some()).or_else(|| Some(self.project.things.get(name)?.has_hp))
    }

    pub(super) fn accepts_for_fights(&self, key: &Key) -> bool {
        matches!(key.steps()[0], "things" | "heroes" | "combat" | "expect") && self.keys_for_fights().contains(key)
    }

    /// The stats of its heroes and enemies, and its formulas.
    pub(super) fn keys_for_fights(&self) -> Vec<Key> {
        let (enemies, mut keys) = (self.enemies(), Vec::new());
        let combat =
            Combat::read(self.site(), self.project.combat.as_ref()).ok().flatten().filter(|_| !enemies.is_empty());
        let stats = || combat.iter().flat_map(|combat| combat.named());
        for hero in self.heroes().into_iter().filter(|_| combat.is_some() || self.is_granted_by_heroes(self.site())) {
            keys.extend(stats().chain(["hp"]).map(|stat| Key::new(["heroes", hero, stat])));
            keys.extend(field_names::<RangesSpec>().iter().map(|&range| Key::new(["expect", "heroes", hero, range])));
        }
        keys.extend(
            enemies.iter().flat_map(|enemy| stats().chain(["hp"]).map(move |stat| Key::new(["things", enemy, stat]))),
        );
        keys.extend(combat.iter().flat_map(|_| field_names::<CombatSpec>()).map(|&key| Key::new(["combat", key])));
        keys.extend(stats().map(|stat| Key::new(["combat", "defaults", stat])));
        keys
    }
}

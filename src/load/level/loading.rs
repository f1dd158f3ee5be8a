//! From a level's definition to validated levels: the steps that all kinds share, and the call to each kind's loader.

use std::cell::RefCell;

use super::definition::{LevelDefinition, Variation};
use super::heroes::Player;
use super::lints;
use crate::hero::Scaling;
use crate::level::Puzzle;
use crate::load::combat::{Arena, Combat, check_heroes, hero};
use crate::load::common::things::Vocabulary;
use crate::load::common::{HeroRole, Loaded, policy};
use crate::load::project::Mode;
use crate::load::rpg_maker::Review;
use crate::load::toml::Site;
use crate::load::{battle, dungeon, energy, grid};
use crate::result::kind::Kind;
use crate::support::budget::{Budget, Stopped};
use crate::support::cache::fingerprint;
use crate::support::error::{Error, ErrorKind, Result, guarded};
use crate::support::words::quote;
use crate::text::disk;

impl LevelDefinition {
    /// Loads it to see what it is made of, and not to solve it. That is quick, so no time limit applies.
    pub fn load_outline(&self, variation: &Variation<'_>) -> Loaded {
        self.load_into(variation, Loaded { is_outline: true, ..Loaded::default() }, &Budget::unlimited())
    }

    /// Loads it to be solved. Working out its formulas counts towards the `budget`.
    pub fn load_within(&self, variation: &Variation<'_>, budget: &Budget<'_>) -> Loaded {
        self.load_into(variation, Loaded::default(), budget)
    }

    /// `loaded` is empty, and says whether symbols are to be listed and whether it is only an outline.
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
            self.keep_terms(variation, &mut loaded, budget);
        }
        loaded
    }

    fn try_load(&self, variation: &Variation<'_>, loaded: &mut Loaded, budget: &Budget<'_>) -> Result<()> {
        let kind = self.kind()?;
        self.check_name()?;
        self.check_modes(kind)?;
        policy(self.site(), self.project.policy)?;

        let mut node = self.varied(variation)?;
        let of_game = self.fill_from_game(&mut node)?;
        let site = Site { node: &node, ..self.site() };
        let project = &self.project.set_up_for(site)?;
        let Mode { scaling, hp } = self.percentages(variation.mode);
        let combat = Combat::read(site, project.combat.as_ref())?;
        let battle_names = project.battle_names.with(&node);
        // A battle is played by a party, whose name stands where a hero's would.
        let (hero_name, party) = if kind.has_party() { (None, variation.hero) } else { (variation.hero, None) };
        let hero = hero_name.map(|name| hero(site, &project.heroes, name)).transpose()?.unwrap_or_default();
        let rank = self.rank(node.get("rank"))?;
        let met = RefCell::default();
        let arena = combat.as_deref().map(|combat| Arena {
            combat,
            battle_names: &battle_names,
            hero: &hero,
            rank,
            damage: scaling.damage,
            hp,
            cache: &project.fights,
            budget,
            is_outline: loaded.is_outline,
            met: &met,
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
                let cache = &self.table().maps;
                let context =
                    dungeon::Context { legend: project.legend(), confidence: project.confidence(), arena, cache };
                dungeon::levels(site, vocabulary, &context, loaded)?;
            }
            Kind::Battle => {
                if party.is_some() && node.get("party").is_none() {
                    loaded.hero = HeroRole::Fights;
                }
                // Things with `hp` fight in a battle even without `[combat]`.
                vocabulary.stats.get_or_insert_default();
                let context = battle::Context {
                    project: project.site(),
                    heroes: &project.heroes,
                    party,
                    combat: combat.as_deref(),
                    names: &battle_names,
                    confidence: project.confidence(),
                    rank,
                    enemy_hp: hp,
                    budget,
                };
                let level = battle::level(site, vocabulary, &context, &mut loaded.warnings)?;
                if let (Some((game, tables)), Puzzle::Battle(battle)) = (project.game_and_tables(), &level.puzzle) {
                    let review = Review { game, tables, battle, met: &of_game };
                    review.check_formulas()?;
                    loaded.warnings.extend(review.lint(site));
                }
                loaded.levels.push((None, Ok(level)));
            }
        }
        check_heroes(site, combat.as_deref(), &battle_names)?;
        self.check_expected_heroes(site)?;
        self.apply_hero(site, variation.hero.map(|name| Player { name, stats: &hero, rank }), loaded)?;
        if kind.has_map() {
            dungeon::add_aim_and_known_play(site, loaded)?;
        }
        let lints = self.lints(site, variation, combat.as_deref(), loaded);
        loaded.warnings.extend(lints);
        loaded.warnings.extend(arena.into_iter().flat_map(Arena::suspects));
        Ok(())
    }

    fn check_name(&self) -> Result<()> {
        if self.table().is_name_taken {
            let cause = format!("two levels in this file are called {}", quote(self.name()));
            return Err(self.site().get("name").error(cause).fix("rename one of them"));
        }
        Ok(())
    }

    /// The project's percentages for a mode. All are 100 if it has none.
    fn percentages(&self, mode: Option<&str>) -> Mode {
        let shared = mode.and_then(|mode| self.project.modes.get(mode));
        shared.copied().unwrap_or(Mode { scaling: Scaling::NONE, hp: 100 })
    }

    /// The lints that all kinds share. `site` is the level with the `variation` applied.
    fn lints(&self, site: Site<'_>, variation: &Variation<'_>, combat: Option<&Combat>, loaded: &Loaded) -> Vec<Error> {
        let project = &self.project;
        let mut found = lints::mistyped_modes(self.site(), project);
        // A sweep may well leave a thing unused.
        if variation.settings.is_empty() {
            if variation.mode.is_none() {
                found.extend(lints::unused_things(site, project, loaded));
            } else if let Some(mode) = self.own_mode(variation.mode) {
                found.extend(lints::unused_overrides(site, mode, &self.fighting_heroes(), project, loaded));
            }
        }
        found.extend(lints::name_read_as_amount(site, project, loaded));
        if let Some(combat) = combat
            && site.node.get("combat").is_some()
        {
            found.extend(project.misplaced_columns(combat));
        }
        found
    }

    /// Gives a level that was `loaded` without a part the heroes and the confidence of the whole level. Without its last
    /// fight it would have others, and could not be compared. Of several maps, those that never had the part are dropped.
    fn keep_terms(&self, variation: &Variation<'_>, loaded: &mut Loaded, budget: &Budget<'_>) {
        let whole = Self { without: None, ..self.clone() }.load_within(variation, budget);
        if whole.error().is_some_and(|error| error.kind() == ErrorKind::Stopped) {
            *loaded = whole;
            return;
        }
        loaded.hero = whole.hero;
        let has_one_map = whole.levels.len() == 1;
        let mut whole_maps = whole.levels.iter();
        loaded.levels.retain_mut(|(_, level)| {
            let (Ok(level), Some((_, Ok(whole)))) = (level, whole_maps.next()) else { return true };
            copy_confidence(&whole.puzzle, &mut level.puzzle);
            has_one_map || fingerprint(&level.puzzle) != fingerprint(&whole.puzzle)
        });
    }
}

fn copy_confidence(from: &Puzzle, to: &mut Puzzle) {
    let confidence = match from {
        Puzzle::Energy(level) => level.confidence,
        Puzzle::Dungeon(level) => level.confidence,
        // A battle's does not depend on its fights.
        Puzzle::Grid(..) | Puzzle::Battle(_) => return,
    };
    match to {
        Puzzle::Energy(level) => level.confidence = confidence,
        Puzzle::Dungeon(level) => level.confidence = confidence,
        Puzzle::Grid(..) | Puzzle::Battle(_) => {}
    }
}

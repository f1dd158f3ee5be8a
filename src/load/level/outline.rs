//! What a level is made of and what it reads of its project, found without solving it or working out its fights.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::unused::mentions;
use super::written::{Variation, Written};
use crate::level::{Kind, Puzzle};
use crate::load::combat::Combat;
use crate::load::common::record::column_key;
use crate::load::common::{HeroRole, Loaded};
use crate::load::project::FAULT;
use crate::load::toml::{Node, Site, Value};
use crate::words::plain_key;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The things that it meets, the entries of the legend that act in it, or its components.
    pub parts: BTreeSet<String>,
    /// The names in its maps.
    symbols: BTreeSet<String>,
    /// The stats that its formulas name, if it has a fight.
    stats: Option<BTreeSet<String>>,
    ranks: BTreeSet<usize>,
    is_granted_by_heroes: bool,
    /// What a broken level would read is not known.
    is_broken: bool,
    pub rows: usize,
}

impl Outline {
    pub fn depends_on_heroes(&self) -> bool {
        self.is_granted_by_heroes || self.stats.is_some()
    }

    fn heeds(&self, stat: &str) -> bool {
        self.stats.as_ref().is_some_and(|stats| stats.contains(stat))
    }
}

impl Written {
    /// Its outline as written and in all its modes together.
    pub fn outline(&self) -> Outline {
        let mut all = self.outline_in(None);
        let plain_rows = all.rows;
        for mode in self.modes() {
            // A mode's percentages change no part.
            let Some(other) = self.own_mode(Some(mode)).map(|_| self.outline_in(Some(mode))) else {
                all.rows += plain_rows;
                continue;
            };
            all.parts.extend(other.parts);
            all.symbols.extend(other.symbols);
            all.stats = all.stats.take().into_iter().chain(other.stats).reduce(|a, b| &a | &b);
            all.ranks.extend(other.ranks);
            all.is_granted_by_heroes |= other.is_granted_by_heroes;
            all.is_broken |= other.is_broken;
            all.rows += other.rows;
        }
        all
    }

    pub fn outline_in(&self, mode: Option<&str>) -> Outline {
        let heroes = self.heroes();
        let variation = Variation { mode, hero: heroes.first().copied(), ..Variation::default() };
        let (Ok(kind), Ok(node)) = (self.kind(), self.varied(&variation)) else {
            return Outline { is_broken: true, rows: 1, ..Outline::default() };
        };
        let site = Site { node: &node, ..self.site() };
        let combat = Combat::read(site, self.project.combat.as_ref());
        let rank = self.rank(node.get("rank")).unwrap_or(1);
        let is_granted_by_heroes = self.is_granted_by_heroes(site);
        let mut outline =
            Outline { is_granted_by_heroes, is_broken: combat.is_err(), ranks: [rank].into(), ..Outline::default() };
        let rows_for = |fights: bool| if fights || is_granted_by_heroes { heroes.len().max(1) } else { 1 };
        let has_fight = if kind == Kind::Energy {
            let fights = self.note_encounters(&node, &mut outline) && matches!(combat, Ok(Some(_)));
            outline.rows = rows_for(fights);
            fights
        } else {
            let loaded = self.load_into(
                &variation,
                Loaded { symbols: Some(Vec::new()), ..Loaded::default() },
                &crate::budget::Budget::unlimited(),
            );
            for (_, level) in &loaded.levels {
                outline.is_broken |= level.is_err();
                outline.rows += match level.as_ref().map(|level| &level.puzzle) {
                    Ok(Puzzle::Grid(_, horizons)) => horizons.len(),
                    puzzle => rows_for(puzzle.is_ok_and(Puzzle::has_fight)),
                };
            }
            let (symbols, parts): (_, Vec<_>) = loaded.symbols.into_iter().flatten().unzip();
            let components = node.get("component").map_or(&[][..], Node::items).iter().filter_map(Node::item_name);
            outline.parts = parts.into_iter().flatten().chain(components.map(String::from)).collect();
            outline.symbols = symbols;
            loaded.hero != HeroRole::None && loaded.levels.iter().flat_map(|it| &it.1).any(|it| it.puzzle.has_fight())
        };
        outline.stats =
            has_fight.then(|| combat.iter().flatten().flat_map(|it| it.named()).map(String::from).collect());
        outline
    }

    /// Notes the things among the encounters, and gives whether one has `hp`.
    fn note_encounters(&self, level: &Node, outline: &mut Outline) -> bool {
        let (mut names, mut has_hp) = (FxHashSet::default(), false);
        level.get("encounters").into_iter().for_each(|encounters| mentions(encounters, &mut names));
        for name in names {
            if let Some(fights) = self.has_hp(level, name) {
                outline.parts.insert(name.to_owned());
                has_hp |= fights;
            }
        }
        has_hp
    }

    /// Whether its results can depend on this key of its project. They can, unless the key is known to be of no use to it.
    pub fn reads(&self, outline: &Outline, steps: &[&str]) -> bool {
        let own = |steps: &[&str]| steps.iter().try_fold(self.site().node, |node, step| node.get(step));
        let overrides = |steps: &[&str]| own(steps).is_some_and(|node| !matches!(node.value, Value::Table(_)));
        let (is_grid, has_fight) = (self.kind() == Ok(Kind::Grid), outline.stats.is_some());
        // A column of a list is called `hp.0`, and an item of one is a step of its own.
        let stat = steps.get(2..).map(|rest| rest.join(".")).unwrap_or_default();
        let (stat, index) =
            stat.split_once('.').map_or((&*stat, None), |(stat, index)| (stat, index.parse::<usize>().ok()));
        let (stat, is_at_rank) = (&*column_key(stat), index.is_none_or(|index| outline.ranks.contains(&(index + 1))));
        // In TOML a key that nothing reads is an error, and so changes the results too.
        let is_heeded = outline.heeds(stat) || stat == FAULT || !self.project.is_in_table(steps);
        match (&*plain_key(steps[0]), &steps[1..]) {
            ("modes", [_]) => true,
            ("modes", [mode, key, ..]) if plain_key(key) == "curve" => !self.has_own_expect(Some(mode)),
            ("curve", _) => !self.has_own_expect(None),
            ("things" | "legend" | "heroes" | "combat" | "modes" | "confidence", _) if is_grid => false,
            ("things" | "legend" | "heroes" | "combat", _) if outline.is_broken => true,
            ("things", [name, ..]) => {
                let is_used = outline.parts.contains(*name) && own(&["things", name]).is_none();
                is_used && is_at_rank && (is_heeded || matches!(stat, "hp" | "damage" | "heal" | "drops"))
            }
            ("legend", [key, ..]) => outline.symbols.contains(*key) && own(&["legend", key]).is_none(),
            ("heroes", [name]) => {
                let expects = |mode| self.own_value(mode, &["expect", "heroes", name]).is_some();
                outline.depends_on_heroes() || self.modes().map(Some).chain([None]).any(expects)
            }
            ("heroes", [name, key, ..]) => {
                let is_used = if stat == "hp" { outline.is_granted_by_heroes } else { has_fight && is_heeded };
                is_used && is_at_rank && !overrides(&["heroes", name, key])
            }
            ("combat", _) => has_fight && !overrides(steps),
            ("modes", [_, key, ..]) => has_fight || plain_key(key) != "hp",
            ("confidence", _) => !overrides(steps),
            _ => true,
        }
    }

    /// For each of its maps, whether it follows a curve's win chances rather than its difficulties.
    pub fn follows_chance_curve(&self) -> Vec<bool> {
        if self.kind() != Ok(Kind::Dungeon) || !self.has_combat() {
            return vec![self.kind() == Ok(Kind::Energy); self.names().len()];
        }
        let levels = self.load(&Variation { hero: self.heroes().first().copied(), ..Variation::default() }).levels;
        let follows = |puzzle: Puzzle| matches!(puzzle, Puzzle::Dungeon(level) if level.has_fight_and_dice());
        levels.into_iter().map(|(_, level)| level.is_ok_and(|level| follows(level.puzzle))).collect()
    }

    /// Whether it, or this mode of it, has an `[expect]` for all heroes.
    pub fn has_own_expect(&self, mode: Option<&str>) -> bool {
        self.own_value(mode, &["expect"]).is_some_and(|expect| expect.entries().iter().any(|(key, _)| key != "heroes"))
    }
}

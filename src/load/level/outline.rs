//! What a level is made of and what it reads of its project, found without solving it or working out its fights.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::battles::{COMBAT_KEYS_OF_BATTLES, InPlay, TABLES_OF_BATTLES};
use super::definition::{LevelDefinition, Variation};
use super::lints::mentions;
use crate::level::Puzzle;
use crate::load::combat::Combat;
use crate::load::common::like::{LIKE, Lineage};
use crate::load::common::{HeroRole, Loaded};
use crate::load::project::FAULT;
use crate::load::toml::{Key, Node, Site, Value};
use crate::result::kind::Kind;
use crate::support::budget::Budget;
use crate::support::words::{column_key, plain_key};
use crate::text::disk;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The things that it meets, the entries of the legend that act in it, or its components.
    pub parts: BTreeSet<String>,
    /// The files that it reads or looks for, besides its own and those of its project.
    pub inputs: BTreeSet<PathBuf>,
    /// How many results it has.
    pub rows: usize,
    /// The project's things that its parts are, or are like. Each comes with the keys that are changed on the way to
    /// it, once for each way.
    pub(super) shared_things: BTreeMap<String, BTreeSet<Vec<String>>>,
    /// What comes into play, if it is a battle.
    pub in_battle: InPlay,
    /// The names in its maps.
    symbols: BTreeSet<String>,
    has_fight: bool,
    /// The stats that its formulas name, if it has a fight.
    stats: BTreeSet<String>,
    pub(super) ranks: BTreeSet<usize>,
    is_granted_by_heroes: bool,
    /// What a broken level would read is not known.
    is_broken: bool,
}

impl Outline {
    pub fn depends_on_heroes(&self) -> bool {
        self.is_granted_by_heroes || self.has_fight
    }

    fn merge(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.inputs.extend(other.inputs);
        self.rows += other.rows;
        for (name, ways) in other.shared_things {
            self.shared_things.entry(name).or_default().extend(ways);
        }
        self.in_battle.merge(other.in_battle);
        self.symbols.extend(other.symbols);
        self.has_fight |= other.has_fight;
        self.stats.extend(other.stats);
        self.ranks.extend(other.ranks);
        self.is_granted_by_heroes |= other.is_granted_by_heroes;
        self.is_broken |= other.is_broken;
    }

    /// Counts the results of one map, which has one for each hero if it depends on them.
    fn count_rows(&mut self, has_fight: bool, heroes: usize) {
        self.rows += if has_fight || self.is_granted_by_heroes { heroes.max(1) } else { 1 };
    }
}

/// What the rest of a key such as `heroes.elf.hp.1` means to a level.
struct Stat {
    name: String,
    /// False for an item of a list by rank, if the level never has that rank.
    is_at_rank: bool,
    /// Whether a fight would read it, or be refused because of it.
    is_read_in_fight: bool,
}

impl LevelDefinition {
    /// Its outline as written and in all its modes together.
    pub fn outline(&self) -> Outline {
        let mut outline = self.outline_in(None);
        let plain_rows = outline.rows;
        for mode in self.modes() {
            if self.own_mode(Some(mode)).is_some() {
                outline.merge(self.outline_in(Some(mode)));
            } else {
                // A mode's percentages change no part.
                outline.rows += plain_rows;
            }
        }
        outline
    }

    pub fn outline_in(&self, mode: Option<&str>) -> Outline {
        let variation = Variation { mode, ..self.first_variation() };
        let (Ok(kind), Ok(mut node)) = (self.kind(), self.varied(&variation)) else {
            return Outline { is_broken: true, rows: 1, ..Outline::default() };
        };
        let (met, accesses) = disk::record(|| self.fill_from_game(&mut node));
        let site = Site { node: &node, ..self.site() };
        let combat = Combat::read(site, self.project.combat.as_ref());
        let mut outline = Outline {
            is_granted_by_heroes: self.is_granted_by_heroes(site),
            is_broken: combat.is_err() || met.is_err(),
            inputs: disk::files(accesses).into_iter().collect(),
            ranks: [self.rank(node.get("rank")).unwrap_or(1)].into(),
            ..Outline::default()
        };
        if let (Some(game), Ok(met)) = (self.project.game(), met) {
            for troop in met.troops {
                outline.in_battle.add_troop(game.names.troops.of(troop));
            }
        }
        let combat = combat.ok().flatten();
        match kind {
            Kind::Energy => self.outline_encounters(&node, combat.is_some(), &mut outline),
            Kind::Dungeon => self.outline_by_loading(&variation, &mut outline),
            Kind::Battle => self.outline_battle(&variation, &node, &mut outline),
            Kind::Grid => {
                self.outline_by_loading(&variation, &mut outline);
                outline.parts.extend(node.items_of("component").iter().filter_map(Node::item_name).map(String::from));
            }
        }
        self.outline_shared_things(&node, &mut outline);
        if outline.has_fight
            && let Some(combat) = combat
        {
            outline.stats = combat.named().map(String::from).collect();
        }
        outline
    }

    fn outline_shared_things(&self, level: &Node, outline: &mut Outline) {
        for part in &outline.parts {
            let Lineage { own, outer: Some(name) } = Lineage::of(level, part) else { continue };
            let mut changed: Vec<String> = own.iter().flat_map(|(_, table)| changed_keys(table)).collect();
            let shared = self.project.lineage(name);
            for &(name, table) in &shared.own {
                outline.shared_things.entry(name.to_owned()).or_default().insert(changed.clone());
                changed.extend(changed_keys(table));
            }
            if let Some(row) = shared.outer {
                outline.shared_things.entry(row.to_owned()).or_default().insert(changed);
            }
        }
    }

    fn outline_encounters(&self, level: &Node, has_combat: bool, outline: &mut Outline) {
        let mut names = FxHashSet::default();
        if let Some(encounters) = level.get("encounters") {
            mentions(encounters, &mut names);
        }
        for name in names {
            if let Some(has_hp) = self.has_hp(level, name) {
                outline.parts.insert(name.to_owned());
                outline.has_fight |= has_hp && has_combat;
            }
        }
        outline.count_rows(outline.has_fight, self.heroes().len());
    }

    fn outline_battle(&self, variation: &Variation<'_>, level: &Node, outline: &mut Outline) {
        self.outline_encounters(level, true, outline);
        outline.has_fight = true;
        let battles = self.battles(variation.mode);
        outline.rows = battles.len();
        for (party, battle) in battles {
            match battle {
                Some(battle) => outline.in_battle.add(party, &battle),
                None => outline.is_broken = true,
            }
        }
    }

    fn outline_by_loading(&self, variation: &Variation<'_>, outline: &mut Outline) {
        let with_symbols = Loaded { symbols: Some(Vec::new()), is_outline: true, ..Loaded::default() };
        let loaded = self.load_into(variation, with_symbols, &Budget::unlimited());
        let heroes = self.heroes().len();
        for (_, level) in &loaded.levels {
            let Ok(level) = level else {
                outline.is_broken = true;
                outline.count_rows(false, heroes);
                continue;
            };
            let has_fight = level.puzzle.has_fight();
            outline.has_fight |= has_fight && loaded.hero != HeroRole::None;
            match &level.puzzle {
                Puzzle::Grid(_, horizons) => outline.rows += horizons.len(),
                Puzzle::Energy(_) | Puzzle::Dungeon(_) | Puzzle::Battle(_) => outline.count_rows(has_fight, heroes),
            }
        }
        for (symbol, part) in loaded.symbols.into_iter().flatten() {
            outline.symbols.insert(symbol);
            outline.parts.extend(part);
        }
        outline.inputs.extend(loaded.inputs);
    }

    /// Whether it is certain that the level never looks up any of these things of its project.
    pub fn is_independent_of(&self, outline: &Outline, things: &[String]) -> bool {
        let legend = self.project.legend_entries().iter().filter(|(symbol, _)| outline.symbols.contains(symbol));
        let may_look_up = |name: &String| {
            outline.parts.contains(name)
                || outline.symbols.contains(name)
                || self.site().node.contains_text(name)
                || legend.clone().any(|(_, entry)| entry.contains_text(name))
        };
        !outline.is_broken && !things.iter().any(may_look_up)
    }

    /// Whether its results can depend on this key of its project. They can, unless the key is known to be of no use to it.
    pub fn reads(&self, outline: &Outline, steps: &[&str]) -> bool {
        let key = Key::new(steps.iter().copied());
        let key = self.project.respelt(&key);
        let steps = &key.steps()[..];
        let has_own = |steps: &[&str]| self.own_value(None, steps).is_some();
        let lacks_hero = self.kind().is_ok_and(|kind| !kind.has_hero());
        if self.has_party()
            && let Some(is_read) = self.battle_reads(&outline.in_battle, steps)
        {
            return is_read || outline.is_broken;
        }
        match (&*plain_key(steps[0]), &steps[1..]) {
            (table, _) if TABLES_OF_BATTLES.contains(&table) => false,
            ("combat", [key, ..]) if COMBAT_KEYS_OF_BATTLES.contains(&&*plain_key(key)) => false,
            ("modes", [_]) => true,
            ("modes", [mode, key, ..]) if plain_key(key) == "curve" => !self.has_own_expect(Some(mode)),
            ("curve", _) => !self.has_own_expect(None),
            ("things" | "legend" | "heroes" | "combat" | "modes" | "confidence", _) if lacks_hero => false,
            ("things" | "legend" | "heroes" | "combat", _) if outline.is_broken => true,
            ("things", [name, ..]) => {
                let stat = self.stat(outline, steps);
                let mut ways = outline.shared_things.get(*name).into_iter().flatten();
                let is_met = ways.any(|changed| !changed.contains(&stat.name));
                let is_basic = matches!(&*stat.name, "hp" | "damage" | "heal" | "drops");
                if self.has_party() {
                    return is_met && self.is_key_read(&outline.in_battle, steps);
                }
                is_met && stat.is_at_rank && (is_basic || stat.is_read_in_fight)
            }
            ("legend", [key, ..]) => outline.symbols.contains(*key) && !has_own(&["legend", key]),
            ("heroes", [name]) => {
                let expects = |mode| self.own_value(mode, &["expect", "heroes", name]).is_some();
                outline.depends_on_heroes() || expects(None) || self.modes().map(Some).any(expects)
            }
            ("heroes", [name, key, ..]) => {
                let stat = self.stat(outline, steps);
                let is_used = match &*stat.name {
                    "hp" => outline.is_granted_by_heroes,
                    _ => outline.has_fight && stat.is_read_in_fight,
                };
                is_used && stat.is_at_rank && !self.overrides(&["heroes", name, key])
            }
            ("combat", _) => outline.has_fight && !self.overrides(steps),
            ("modes", [_, key, ..]) => outline.has_fight || plain_key(key) != "hp",
            ("confidence", _) => !self.overrides(steps),
            _ => true,
        }
    }

    /// `steps` is the whole key, from `things` or `heroes` on.
    fn stat(&self, outline: &Outline, steps: &[&str]) -> Stat {
        // The index into a list is a step of its own in TOML, and a part of the header `hp.0` in a table.
        let rest = self.project.range_of(steps).map_or_else(|| steps[2..].join("."), String::from);
        let (name, index) = match rest.split_once('.') {
            Some((name, index)) => (column_key(name), index.parse::<usize>().ok()),
            None => (column_key(&rest), None),
        };
        // In TOML a key that nothing reads is an error, and so changes the results too.
        let may_be_refused = !self.project.is_in_table(steps) && !self.project.battle_names.has_use_for(&name);
        let is_read_in_fight = outline.stats.contains(&name) || name == FAULT || may_be_refused;
        Stat { name, is_at_rank: index.is_none_or(|index| outline.ranks.contains(&(index + 1))), is_read_in_fight }
    }

    /// Whether the level has its own value for this key. A table is merged with the project's, so it does not count.
    pub(super) fn overrides(&self, steps: &[&str]) -> bool {
        self.own_value(None, steps).is_some_and(|node| !matches!(node.value, Value::Table(_)))
    }

    /// For each of its maps, whether it follows a curve's win chances rather than its difficulties.
    pub fn follows_chance_curve(&self) -> Vec<bool> {
        match self.kind() {
            Ok(Kind::Energy | Kind::Battle) => vec![true; self.names().len()],
            Ok(Kind::Dungeon) if self.has_combat() => {
                let levels = self.load_outline(&self.first_variation()).levels;
                levels.iter().map(|(_, level)| level.as_ref().is_ok_and(|it| follows_chance(&it.puzzle))).collect()
            }
            Ok(Kind::Dungeon | Kind::Grid) | Err(_) => vec![false; self.names().len()],
        }
    }

    /// Whether it, or this mode of it, has an `[expect]` for all heroes.
    pub fn has_own_expect(&self, mode: Option<&str>) -> bool {
        self.own_value(mode, &["expect"]).is_some_and(|expect| expect.entries().iter().any(|(key, _)| key != "heroes"))
    }
}

/// The keys that a thing's `table` does not take from the thing that it is like.
fn changed_keys(table: &Node) -> impl Iterator<Item = String> {
    table.entries().iter().map(|(key, _)| column_key(key)).filter(|key| key != LIKE)
}

fn follows_chance(puzzle: &Puzzle) -> bool {
    match puzzle {
        Puzzle::Energy(_) | Puzzle::Battle(_) => true,
        Puzzle::Grid(..) => false,
        Puzzle::Dungeon(dungeon) => dungeon.follows_chance_curve(),
    }
}

//! The map as the four-way searches see it: colours, enemies and gains by number, and dice as the level's luck has them.

use std::cell::RefCell;
use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::{Action, Cell, Dungeon, Feature, need};
use crate::hero::Luck;
use crate::hero::foes::{Enemy, Extremes, Strength};

/// The keys that a master key counts as: more than a map has doors.
const ENDLESS: u32 = 1 << 30;

/// What entering a place does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Nothing,
    Fight(i64),
    Potion(i64),
    Key(u32),
    MasterKey(u32),
    Door(u32),
    /// An enemy whose damage depends on the hero's strength, or that the hero cannot beat.
    Foe(u32),
    Gain(u32),
}

impl Deed {
    fn of_change(change: i64) -> Self {
        match change {
            0 => Self::Nothing,
            1.. => Self::Potion(change),
            _ => Self::Fight(-change),
        }
    }

    pub fn damage(self) -> i64 {
        if let Self::Fight(damage) = self { damage } else { 0 }
    }

    pub fn heal(self) -> i64 {
        if let Self::Potion(heal) = self { heal } else { 0 }
    }

    /// The colour of the key that it gives.
    pub fn key(self) -> Option<usize> {
        if let Self::Key(colour) | Self::MasterKey(colour) = self { Some(colour as usize) } else { None }
    }

    pub fn door(self) -> Option<usize> {
        if let Self::Door(colour) = self { Some(colour as usize) } else { None }
    }

    pub fn is_reward(self) -> bool {
        matches!(self, Self::Potion(_) | Self::Key(_) | Self::MasterKey(_) | Self::Gain(_))
    }

    /// Adds to the keys of each colour, or spends one. Gives false if there is none to spend.
    pub fn turn(self, keys: &mut [u32]) -> bool {
        match self {
            Self::Key(colour) => keys[colour as usize] += 1,
            Self::MasterKey(colour) => keys[colour as usize] = ENDLESS,
            Self::Door(colour) if keys[colour as usize] == 0 => return false,
            Self::Door(colour) => keys[colour as usize] -= 1,
            _ => {}
        }
        true
    }
}

pub struct Cells<'a> {
    pub dungeon: &'a Dungeon,
    /// For each colour.
    pub start_keys: Vec<u32>,
    /// For each feature, its deed and the key that it then drops, or `Nothing`.
    features: Vec<[Deed; 2]>,
    extremes: Vec<Option<Extremes>>,
    damages: RefCell<FxHashMap<(u32, Strength), Option<i64>>>,
}

impl<'a> Cells<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        let (foes, mut colours) = (&dungeon.foes, HashMap::new());
        let mut number = |colour: &'a str| {
            let next = colours.len() as u32;
            *colours.entry(colour).or_insert(next)
        };
        let grows = !foes.gains.is_empty() && !foes.enemies.is_empty() && dungeon.luck != Luck::Unhurt;
        let deeds = |(index, feature): (usize, &'a Feature)| {
            let deed = match (&feature.action, dungeon.change(Cell::Feature(index), Strength::default())) {
                (Action::Key(colour), _) => Some(Deed::Key(number(colour))),
                (Action::MasterKey(colour), _) => Some(Deed::MasterKey(number(colour))),
                (Action::Door(colour), _) => Some(Deed::Door(number(colour))),
                (Action::Gain(gain), _) if grows => foes.gains.get_index_of(gain).map(|gain| Deed::Gain(gain as u32)),
                (Action::Fight(fighter), change) if grows || change.is_none() => {
                    foes.enemies.get_index_of(fighter).map(|enemy| Deed::Foe(enemy as u32))
                }
                (_, change) => change.map(Deed::of_change),
            };
            let dropped = feature.drops.as_ref().map_or(Deed::Nothing, |colour| Deed::Key(number(colour)));
            deed.filter(|&deed| deed != Deed::Nothing).map_or([dropped, Deed::Nothing], |deed| [deed, dropped])
        };
        let features = dungeon.map.features.iter().enumerate().map(deeds).collect();
        let mut start_keys = vec![0; colours.len()];
        for (colour, number) in colours {
            start_keys[number as usize] = dungeon.start_keys.get(colour).copied().unwrap_or(0);
        }
        let extremes = foes.enemies.values().map(Enemy::extremes).collect();
        Self { dungeon, start_keys, features, extremes, damages: RefCell::default() }
    }

    pub fn count(&self) -> usize {
        self.dungeon.map.cells.len()
    }

    /// What one of a cell's contents does, and the key that it then drops, or `Nothing`.
    #[inline]
    pub fn deeds(&self, content: Cell) -> [Deed; 2] {
        match content {
            Cell::Wall | Cell::Amount(0) => [Deed::Nothing; 2],
            Cell::Amount(_) => [
                self.dungeon.change(content, Strength::default()).map_or(Deed::Nothing, Deed::of_change),
                Deed::Nothing,
            ],
            Cell::Feature(feature) => self.features[feature],
        }
    }

    /// The deed of a cell that holds one thing at most.
    #[inline]
    pub fn deed(&self, cell: usize) -> Deed {
        self.deeds(self.dungeon.map.cell(cell))[0]
    }

    /// The key that the thing in such a cell drops, or `Nothing`.
    #[inline]
    pub fn dropped(&self, cell: usize) -> Deed {
        self.deeds(self.dungeon.map.cell(cell))[1]
    }

    /// A foe that the hero can beat at this strength is a plain fight.
    #[inline]
    pub fn at_strength(&self, deed: Deed, strength: Strength) -> Deed {
        let Deed::Foe(enemy) = deed else { return deed };
        let Dungeon { foes, luck, confidence, .. } = self.dungeon;
        let work_out = || foes.damage(enemy as usize, strength, *luck, *confidence);
        self.damages.borrow_mut().entry((enemy, strength)).or_insert_with(work_out).map_or(deed, Deed::Fight)
    }

    /// A foe that the hero can beat at any strength is a fight of the least damage that it can do.
    pub fn at_best(&self, deed: Deed) -> Deed {
        let Deed::Foe(enemy) = deed else { return deed };
        self.extremes[enemy as usize].map_or(deed, |damage| Deed::Fight(damage.least))
    }

    /// The most damage of a deed that can be survived.
    pub fn threat(&self, deed: Deed) -> i64 {
        let Deed::Foe(enemy) = deed else { return deed.damage() };
        self.extremes[enemy as usize].map_or(0, |damage| damage.most)
    }

    pub fn strength_after(&self, deed: Deed, strength: Strength) -> Strength {
        if let Deed::Gain(gain) = deed { self.dungeon.foes.after(strength, gain as usize) } else { strength }
    }

    pub fn gains_may_hurt(&self) -> bool {
        self.dungeon.foes.gains_may_hurt
    }

    /// The least starting health that gets through `deeds` in this order, if any does.
    pub fn least_health(&self, deeds: impl Iterator<Item = Deed>) -> Option<i64> {
        let (mut keys, mut strength, mut changes) = (self.start_keys.clone(), Strength::default(), Vec::new());
        for deed in deeds {
            match self.at_strength(deed, strength) {
                Deed::Foe(_) => return None,
                deed @ (Deed::Fight(_) | Deed::Potion(_)) => changes.push(deed.heal() - deed.damage()),
                deed if deed.turn(&mut keys) => strength = self.strength_after(deed, strength),
                _ => return None,
            }
        }
        need::for_changes(changes.into_iter(), self.dungeon.max_health)
    }

    pub fn position(&self, cell: usize) -> [usize; 2] {
        self.dungeon.map.position(cell)
    }

    /// The steps from a cell to the goal, were nothing in the way.
    pub fn steps_to_goal(&self, cell: usize) -> usize {
        let [here, goal] = [cell, self.dungeon.goal].map(|cell| self.position(cell));
        here[0].abs_diff(goal[0]) + here[1].abs_diff(goal[1])
    }
}

//! The map as the four-way solver sees it, cell by cell.

use std::collections::HashMap;

use crate::dungeon::{Action, Cell, Dungeon, need};

/// What entering a place does, under the worst dice. Colours are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Nothing,
    Fight(i64),
    Potion(i64),
    Key(u32),
    Door(u32),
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

    pub fn is_reward(self) -> bool {
        matches!(self, Self::Potion(_) | Self::Key(_))
    }
}

pub struct Cells<'a> {
    pub dungeon: &'a Dungeon,
    pub colours: usize,
    features: Vec<Deed>,
}

impl<'a> Cells<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        let mut colours = HashMap::new();
        let mut number = |colour: &'a str| {
            let next = colours.len() as u32;
            *colours.entry(colour).or_insert(next)
        };
        let features = dungeon.map.features.iter().map(|feature| match &feature.action {
            Action::Effect(effect) => Deed::of_change(effect.worst(dungeon.scaling)),
            Action::Key(colour) => Deed::Key(number(colour)),
            Action::Door(colour) => Deed::Door(number(colour)),
        });
        Self { dungeon, features: features.collect(), colours: colours.len() }
    }

    pub fn count(&self) -> usize {
        self.dungeon.map.cells.len()
    }

    #[inline]
    pub fn deed(&self, cell: usize) -> Deed {
        match self.dungeon.map.cell(cell) {
            Cell::Wall | Cell::Amount(0) => Deed::Nothing,
            Cell::Amount(amount) => Deed::of_change(self.dungeon.scaling.apply(amount.into())),
            Cell::Feature(feature) => self.features[feature],
        }
    }

    /// The least starting health that gets through `deeds` in this order, unless a key is lacking or the cap too low.
    pub fn least_health(&self, deeds: impl Iterator<Item = Deed>) -> Option<i64> {
        let (mut keys, mut changes) = (vec![0_u32; self.colours], Vec::new());
        for deed in deeds {
            match deed {
                Deed::Key(colour) => keys[colour as usize] += 1,
                Deed::Door(colour) => keys[colour as usize] = keys[colour as usize].checked_sub(1)?,
                _ => changes.push(deed.heal() - deed.damage()),
            }
        }
        need::for_changes(changes.into_iter(), self.dungeon.max_health)
    }

    /// The neighbours of a cell that are not walls, each with the way to it: a number from 1 to 4.
    #[inline]
    pub fn around(&self, cell: usize) -> impl Iterator<Item = (usize, u8)> + use<'a> {
        self.dungeon.map.around(cell)
    }

    /// The steps from a cell to the goal, were nothing in the way.
    pub fn steps_to_goal(&self, cell: usize) -> usize {
        let [here, goal] = [cell, self.dungeon.goal].map(|cell| self.dungeon.map.position(cell));
        here[0].abs_diff(goal[0]) + here[1].abs_diff(goal[1])
    }

    /// The cell from which `way` leads to `cell`.
    pub fn before(&self, cell: usize, way: u8) -> usize {
        match way {
            1 => cell - 1,
            2 => cell - self.dungeon.map.columns,
            3 => cell + 1,
            _ => cell + self.dungeon.map.columns,
        }
    }
}

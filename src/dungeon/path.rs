//! Paths of cells: what a hero meets on one, the health that it takes, and building one leg by leg.

use std::collections::HashSet;
use std::ops::Deref;

use super::damage::cost_of;
use super::effort::{Effort, GaveUp};
use super::map::Actor;
use super::{Cell, Dungeon, Map};
use crate::hero::foes::Strength;

/// Cells in a path, past which it is given up for the memory that it takes.
pub const LONGEST_PATH: usize = 1 << 23;

/// Every cell that a hero is in, from the start on. A purchase is a step that stays in its cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    pub cells: Vec<usize>,
    /// For each purchase, its offer, from 0.
    pub offers: Vec<usize>,
}

/// What stands for a path where none is known.
pub static NO_PATH: Path = Path { cells: Vec::new(), offers: Vec::new() };

impl Path {
    /// Whether the step to the cell at this place is a purchase.
    pub fn is_purchase(&self, step: usize) -> bool {
        step > 0 && self.cells[step - 1] == self.cells[step]
    }
}

impl From<Vec<usize>> for Path {
    fn from(cells: Vec<usize>) -> Self {
        Self { cells, offers: Vec::new() }
    }
}

impl Deref for Path {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.cells
    }
}

/// Something that acts on a path.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The place of its cell in the path.
    pub step: usize,
    pub content: Cell,
    /// The hero's strength before it acts.
    pub strength: Strength,
}

/// All that acts on a hero who walks a legal path and lives.
pub fn meetings<'a>(dungeon: &'a Dungeon, path: &'a Path) -> impl Iterator<Item = Meeting> + 'a {
    let mut spent: HashSet<Actor> = HashSet::new();
    let mut strength = Strength::default();
    let mut offers = path.offers.iter();
    path.iter().enumerate().flat_map(move |(step, &cell)| {
        let mut met = Vec::new();
        if path.is_purchase(step)
            && let (Some(shop), Some(&offer)) = (dungeon.map.shop_at(cell), offers.next())
        {
            let content = dungeon.map.ware(shop, offer);
            met.push(Meeting { step, content, strength });
            strength = dungeon.strength_after(content, strength);
        }
        for (content, actor) in dungeon.map.actors(cell) {
            if !spent.contains(&actor) {
                met.push(Meeting { step, content, strength });
                strength = dungeon.strength_after(content, strength);
            }
        }
        spent.extend(dungeon.map.actors(cell).map(|(_, actor)| actor));
        met
    })
}

/// The cost of a legal path, as [`cost_of`] has it, unless the path cannot be survived.
pub fn cost(dungeon: &Dungeon, path: &Path) -> Option<i64> {
    let mut amounts = Vec::new();
    for meeting in meetings(dungeon, path) {
        amounts.push(dungeon.damage(meeting.content, meeting.strength).most()?);
    }
    cost_of(dungeon, &amounts)
}

/// A path from the start that grows leg by leg, each by the shortest way.
pub struct PathBuilder<'a> {
    map: &'a Map,
    path: Vec<usize>,
    offers: Vec<usize>,
    /// During one leg, the way by which each cell was reached, as [`Map::around`] gives it, or else 0.
    ways: Vec<u8>,
}

impl<'a> PathBuilder<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        Self {
            map: &dungeon.map,
            path: vec![dungeon.start],
            offers: Vec::new(),
            ways: vec![0; dungeon.map.cells.len()],
        }
    }

    pub fn last_cell(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    pub fn into_path(self) -> Path {
        Path { cells: self.path, offers: self.offers }
    }

    /// Buys an offer of the shop underfoot.
    pub fn buy(&mut self, offer: usize) {
        self.path.push(self.last_cell());
        self.offers.push(offer);
    }

    /// Walks to the nearest target over open cells, and gives the cells of that leg. A target must be within reach.
    pub fn go_to(
        &mut self,
        mut is_target: impl FnMut(usize) -> bool,
        is_open: impl Fn(usize) -> bool,
        effort: &mut Effort,
    ) -> Result<&[usize], GaveUp> {
        let from = self.last_cell();
        let mut seen = vec![from as u32];
        self.ways[from] = 1;
        let mut head = 0;
        let target = loop {
            effort.spend(1)?;
            let cell = seen[head] as usize;
            if head > 0 && is_target(cell) {
                break cell;
            }
            if is_open(cell) {
                for (next, way) in self.map.around(cell) {
                    if self.ways[next] == 0 {
                        self.ways[next] = way;
                        seen.push(next as u32);
                    }
                }
            }
            head += 1;
        };

        let walked = self.path.len();
        let mut cell = target;
        while cell != from {
            self.path.push(cell);
            cell = self.map.before(cell, self.ways[cell]);
        }
        self.path[walked..].reverse();
        for cell in seen {
            self.ways[cell as usize] = 0;
        }
        if self.path.len() > LONGEST_PATH {
            return Err(GaveUp::TooLarge);
        }
        Ok(&self.path[walked..])
    }
}

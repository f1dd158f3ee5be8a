//! The values of cells that lead to one another, through misses and heals: a strongly connected component.
//!
//! The values are the least solution of the equations "a cell is worth what its best option is worth", as a player who
//! stays for ever loses. Sweeps raise them from 0, and each value on the way is one that the current choices achieve, so
//! it is a lower bound. Values that a sweep cannot raise are an upper bound too, since the least solution lies below any
//! such values. So the sweeps go on until one raises nothing. That needs no special care for a player who can stall.
//!
//! "Nothing" is `TOLERANCE`, which is a few roundings. A value is then short by at most that for each cell that best play
//! passes through on average.
//!
//! Where the sweeps are slow, the value of the current choices is found by elimination, which is policy iteration.

use std::ops::Range;

use super::effort::{Effort, Halt};

/// A value that rises by less than this part of itself has not risen.
const TOLERANCE: f64 = 1e-14;
/// A chance above 0 is at least this, so that no product makes it 0.
const LEAST_VALUE: f64 = 1e-200;
/// Elimination takes the square of this in room.
const MOST_CELLS_TO_ELIMINATE: usize = 1_500;

/// A cell's win chance, and then, for the novice, the rounds that are still to begin on average.
pub type Value<const N: usize> = [f64; N];

/// The part of an option that leads to cells whose values are known.
#[derive(Clone, Copy, Debug)]
pub struct Exits<const N: usize> {
    /// Their values times their chances.
    pub value: Value<N>,
    pub chance: f64,
}

impl<const N: usize> Exits<N> {
    pub const NONE: Self = Self { value: [0.0; N], chance: 0.0 };

    #[inline]
    pub fn add(&mut self, chance: f64, value: Value<N>) {
        add_scaled(&mut self.value, chance, value);
        self.chance += chance;
    }

    /// Adds `others`, which come about with this chance.
    #[inline]
    pub fn add_all(&mut self, chance: f64, others: Self) {
        add_scaled(&mut self.value, chance, others.value);
        self.chance += chance * others.chance;
    }
}

#[inline]
fn add_scaled<const N: usize>(sum: &mut Value<N>, factor: f64, value: Value<N>) {
    for (sum, value) in sum.iter_mut().zip(value) {
        *sum += factor * value;
    }
}

/// The best of some options so far. A later one must be better by more than rounding.
#[derive(Clone, Copy)]
pub struct Best<const N: usize> {
    pub place: usize,
    value: Value<N>,
}

impl<const N: usize> Best<N> {
    pub const NONE: Self = Self { place: 0, value: [-1.0; N] };

    #[inline]
    pub fn offer(&mut self, place: usize, value: Value<N>) {
        if value[0] > self.value[0] * (1.0 + TOLERANCE / 4.0) {
            *self = Self { place, value };
        }
    }

    #[inline]
    pub fn value(&self) -> Value<N> {
        let mut value = self.value;
        if value[0] > 0.0 {
            value[0] = value[0].clamp(LEAST_VALUE, 1.0);
        }
        value
    }
}

struct Choice<const N: usize> {
    /// Its place among its cell's options.
    number: u8,
    exits: Exits<N>,
    links: Range<usize>,
}

/// It is filled anew for each component, cell by cell, and option by option.
#[derive(Default)]
pub struct Component<const N: usize> {
    /// Each cell's places in `options`.
    cells: Vec<Range<usize>>,
    options: Vec<Choice<N>>,
    /// A cell of the component, and the chance of going there.
    links: Vec<(u32, f64)>,
    values: Vec<Value<N>>,
    /// Each cell's place in `options`.
    chosen: Vec<usize>,
    matrix: Vec<f64>,
    right_sides: Vec<Exits<N>>,
}

impl<const N: usize> Component<N> {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.options.clear();
        self.links.clear();
    }

    pub fn add_cell(&mut self) {
        self.cells.push(self.options.len()..self.options.len());
    }

    /// Adds an option to the last cell.
    #[inline]
    pub fn add_option(&mut self, number: u8, exits: Exits<N>, links: impl Iterator<Item = (u32, f64)>) {
        let first = self.links.len();
        self.links.extend(links);
        self.options.push(Choice { number, exits, links: first..self.links.len() });
        if let Some(cell) = self.cells.last_mut() {
            cell.end = self.options.len();
        }
    }

    /// A cell's value and its best option, once the component is solved.
    pub fn result(&self, cell: usize) -> (Value<N>, u8) {
        (self.values[cell], self.options[self.chosen[cell]].number)
    }

    #[inline(never)]
    pub fn solve(&mut self, effort: &mut Effort<'_>) -> Result<(), Halt> {
        let size = self.cells.len();
        self.chosen.clear();
        self.chosen.extend(self.cells.iter().map(|options| options.start));
        self.values.clear();
        if self.options.iter().all(|option| option.exits.chance == 0.0) {
            self.values.resize(size, std::array::from_fn(|lane| if lane == 0 { 0.0 } else { f64::INFINITY }));
            return Ok(());
        }
        self.values.resize(size, [0.0; N]);

        let sweep_work = self.links.len() + 3 * self.options.len();
        let elimination_work = size.saturating_pow(3) / 4;
        let mut work_since_elimination = 0;
        while self.sweep() {
            effort.spend(sweep_work)?;
            work_since_elimination += sweep_work;
            if size <= MOST_CELLS_TO_ELIMINATE && work_since_elimination >= elimination_work {
                effort.spend(elimination_work + 50)?;
                self.eliminate();
                work_since_elimination = 0;
            }
        }
        Ok(())
    }

    /// Says whether any value rose. A choice changes only when its value rises, so no choices lead round for ever.
    fn sweep(&mut self) -> bool {
        let mut has_risen = false;
        for (cell, options) in self.cells.iter().enumerate().rev() {
            let mut best = Best::NONE;
            for place in options.clone() {
                let option = &self.options[place];
                let mut value = option.exits.value;
                for &(to, chance) in &self.links[option.links.clone()] {
                    add_scaled(&mut value, chance, self.values[to as usize]);
                }
                best.offer(place, value);
            }
            let value = best.value();
            if value.iter().zip(self.values[cell]).any(|(&new, old)| new > old * (1.0 + TOLERANCE)) {
                self.values[cell] = value;
                self.chosen[cell] = best.place;
                has_risen = true;
            }
        }
        has_risen
    }

    /// Raises the values to those of the current choices. The elimination is Grassmann, Taksar and Heyman's, which
    /// subtracts nothing, and so stays accurate however rarely a cycle is left.
    fn eliminate(&mut self) {
        let size = self.cells.len();
        self.matrix.clear();
        self.matrix.resize(size * size, 0.0);
        self.right_sides.clear();
        for (row, &chosen) in self.matrix.chunks_exact_mut(size).zip(&self.chosen) {
            let option = &self.options[chosen];
            self.right_sides.push(option.exits);
            for &(to, chance) in &self.links[option.links.clone()] {
                row[to as usize] += chance;
            }
        }
        for cell in (0..size).rev() {
            self.bypass(cell);
        }
        for cell in 0..size {
            let mut value = self.right_sides[cell].value;
            for (earlier, &chance) in self.matrix[cell * size..][..cell].iter().enumerate() {
                if chance > 0.0 {
                    add_scaled(&mut value, chance, self.right_sides[earlier].value);
                }
            }
            self.right_sides[cell].value = value;
            value[0] = value[0].min(1.0);
            for (known, found) in self.values[cell].iter_mut().zip(value) {
                *known = known.max(found);
            }
        }
    }

    /// Rewrites the equations of the earlier cells, so that none of them leads to this one.
    fn bypass(&mut self, cell: usize) {
        let size = self.cells.len();
        let (earlier_rows, row) = self.matrix.split_at_mut(cell * size);
        let row = &mut row[..cell];
        let exits = &mut self.right_sides[cell];
        let leaving = exits.chance + row.iter().sum::<f64>();
        if leaving < LEAST_VALUE {
            // These choices never leave the cell, which is a loss.
            *exits = Exits { value: [0.0; N], chance: 1.0 };
            row.fill(0.0);
        } else {
            let scale = 1.0 / leaving;
            *exits = Exits { value: exits.value.map(|value| value * scale), chance: exits.chance * scale };
            for chance in row.iter_mut() {
                *chance *= scale;
            }
        }
        let exits = *exits;
        for (earlier_row, earlier_exits) in earlier_rows.chunks_exact_mut(size).zip(&mut self.right_sides) {
            let through = earlier_row[cell];
            if through > 0.0 {
                for (chance, onward) in earlier_row.iter_mut().zip(row.iter()) {
                    *chance += through * onward;
                }
                earlier_exits.add_all(through, exits);
            }
        }
    }
}

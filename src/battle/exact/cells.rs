//! A *situation* is a state without its hit points, but for who stands. Each way for the standing units to have hit
//! points is one of its *cells*.

use rustc_hash::FxHashMap;

use crate::battle::state::{State, UnitId};

/// An array is used once one cell in so many has a value.
const SPARSEST_ARRAY: i64 = 32;
/// A hash table takes about so many bytes for an entry, besides the value.
const BYTES_PER_ENTRY: usize = 24;

/// How a situation's cells are numbered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub axes: Vec<Axis>,
    pub cells: i64,
}

/// The hit points of one standing unit, from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub unit: UnitId,
    pub max_hp: i64,
    pub stride: i64,
}

impl Layout {
    /// Gives nothing if the cells are too many to number.
    pub fn of(state: &State) -> Option<Self> {
        let mut layout = Self { axes: Vec::new(), cells: 1 };
        let units: Vec<UnitId> = state.standing.into_iter().collect();
        for &unit in units.iter().rev() {
            let max_hp = state.units[unit].max_hp;
            layout.axes.push(Axis { unit, max_hp, stride: layout.cells });
            layout.cells = layout.cells.checked_mul(max_hp)?;
        }
        Some(layout)
    }

    #[inline]
    pub fn cell(&self, hp: impl Fn(UnitId) -> i64) -> i64 {
        self.axes.iter().map(|axis| (hp(axis.unit) - 1) * axis.stride).sum()
    }

    #[inline]
    pub fn axis(&self, unit: UnitId) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.unit == unit)
    }

    /// Writes the hit points of the standing units.
    #[inline]
    pub fn read(&self, cell: i64, hp: &mut [i64]) {
        let mut rest = cell;
        for axis in &self.axes {
            hp[axis.unit] = rest % axis.max_hp + 1;
            rest /= axis.max_hp;
        }
    }
}

/// A value for some of a situation's cells.
#[derive(Clone, Debug)]
pub enum Cells<T> {
    Few(FxHashMap<i64, T>),
    Many(Vec<T>),
}

impl<T> Default for Cells<T> {
    fn default() -> Self {
        Self::Few(FxHashMap::default())
    }
}

impl<T: Copy> Cells<T> {
    /// A cell that was never set is `missing`.
    #[inline]
    pub fn get(&self, cell: i64, missing: T) -> T {
        match self {
            Self::Few(values) => values.get(&cell).copied().unwrap_or(missing),
            Self::Many(values) => values[cell as usize],
        }
    }

    /// Sets one of so many `cells`, and keeps `bytes` up to date with the room that they take.
    #[inline]
    pub fn set(&mut self, cell: i64, value: T, (cells, missing): (i64, T), bytes: &mut usize) {
        match self {
            Self::Many(values) => values[cell as usize] = value,
            Self::Few(values) => {
                if values.insert(cell, value).is_none() {
                    *bytes += BYTES_PER_ENTRY + size_of::<T>();
                }
                if values.len() as i64 >= cells / SPARSEST_ARRAY {
                    *bytes -= self.bytes();
                    self.make_array(cells, missing);
                    *bytes += self.bytes();
                }
            }
        }
    }

    #[cold]
    fn make_array(&mut self, cells: i64, missing: T) {
        if let Self::Few(values) = self {
            let mut array = vec![missing; cells as usize];
            for (&cell, &value) in values.iter() {
                array[cell as usize] = value;
            }
            *self = Self::Many(array);
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Few(values) => values.len() * (BYTES_PER_ENTRY + size_of::<T>()),
            Self::Many(values) => size_of_val(values.as_slice()),
        }
    }
}

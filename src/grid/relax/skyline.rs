//! Cholesky factoring of a symmetric matrix whose rows each start a short way left of the diagonal.
//!
//! The factor has the same outline as the matrix, so a program whose rounds only touch their neighbours is solved in
//! time proportional to its number of rounds.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use super::lanes::Lanes;

/// Each pivot is raised by this share of its diagonal entry, which is about what round-off may have taken from it.
const DAMPING: f64 = 2e-15;

/// The lower triangle, row after row. Once factored, the diagonal holds reciprocals.
pub struct Skyline<'a> {
    /// The first column of each row.
    first: &'a [usize],
    /// Entry `(row, column)` is at `origin[row] + column`.
    origin: Vec<usize>,
    entries: Vec<Lanes>,
}

impl<'a> Skyline<'a> {
    pub fn new(first: &'a [usize]) -> Self {
        let mut origin = Vec::with_capacity(first.len());
        let mut len = 0;
        for (row, first_column) in first.iter().enumerate() {
            origin.push(len - first_column);
            len += row + 1 - first_column;
        }
        Self { first, origin, entries: vec![Lanes::ZERO; len] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.fill(Lanes::ZERO);
    }

    /// Adds `weight` times the outer product of a sparse vector, given in ascending order, with itself.
    #[inline(always)]
    pub fn add_square(&mut self, terms: &[(usize, f64)], weight: Lanes) {
        for (index, &(row, factor)) in terms.iter().enumerate() {
            let origin = self.origin[row];
            let weight = weight * factor;
            for &(column, factor) in &terms[..=index] {
                self.entries[origin + column] += weight * factor;
            }
        }
    }

    /// Replaces the matrix with its Cholesky factor.
    #[inline(always)]
    pub fn factor(&mut self) {
        for (row, (&first, &origin)) in self.first.iter().zip(&self.origin).enumerate() {
            let (above, entries) = self.entries[..=origin + row].split_at_mut(origin + first);
            for column in first..row {
                let shared = first.max(self.first[column]);
                let other = &above[self.origin[column] + shared..=self.origin[column] + column];
                let known = Lanes::dot(&entries[shared - first..column - first], other);
                entries[column - first] = (entries[column - first] - known) * other[column - shared];
            }
            let (left, diagonal) = entries.split_at_mut(row - first);
            let pivot = diagonal[0] - Lanes::dot(left, left);
            // A pivot lost to cancellation marks a direction in which the solution had better not move.
            let damped = Lanes::ZERO.select_below(pivot, pivot + diagonal[0] * DAMPING, Lanes::all(1e128));
            diagonal[0] = Lanes::ONE / damped.sqrt();
        }
    }

    /// Replaces `vector` with the factored matrix's inverse times it.
    #[inline(always)]
    pub fn solve(&self, vector: &mut [Lanes]) {
        for (row, (&first, &origin)) in self.first.iter().zip(&self.origin).enumerate() {
            let known = Lanes::dot(&self.entries[origin + first..origin + row], &vector[first..row]);
            vector[row] = (vector[row] - known) * self.entries[origin + row];
        }
        for (row, (&first, &origin)) in self.first.iter().zip(&self.origin).enumerate().rev() {
            let value = vector[row] * self.entries[origin + row];
            vector[row] = value;
            for (earlier, &entry) in vector[first..row].iter_mut().zip(&self.entries[origin + first..origin + row]) {
                *earlier -= entry * value;
            }
        }
    }
}

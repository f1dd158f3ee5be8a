//! When two results of a battle differ by no more than sampling can explain.

use crate::result::row::Row;

/// A chance, with its margin if it was sampled.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub chance: f64,
    pub margin: Option<f64>,
}

impl Estimate {
    pub fn of_win(row: &Row) -> Option<Self> {
        Some(Self { chance: row.win_chance?, margin: row.margin })
    }

    pub fn of_novice(row: &Row) -> Option<Self> {
        Some(Self { chance: row.novice_chance?, margin: row.novice_margin })
    }

    /// Whether one of the two is sampled, and their intervals meet or lie no more than `slack` apart.
    pub fn may_be(self, other: Self, slack: f64) -> bool {
        let is_sampled = self.margin.is_some() || other.margin.is_some();
        let reach = self.margin.unwrap_or(0.0) + other.margin.unwrap_or(0.0);
        is_sampled && (self.chance - other.chance).abs() <= reach + slack
    }
}

/// Whether two required ranks may be the same, if one rests on sampled chances. Such a rank can be one off.
pub fn may_be_same_rank(one: Option<i64>, other: Option<i64>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one.abs_diff(other) <= 1)
}

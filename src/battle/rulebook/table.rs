//! The whole numbers that a roll can give, with their chances.

use std::ops::Index;

use rustc_hash::FxHashMap;

/// Whatever can happen has at least this chance, so that products of chances do not round to 0.
pub const SLIMMEST: f64 = 1e-30;

/// A place in [`Tables`]. Equal tables have the same one.
pub type TableId = u32;

#[derive(Debug)]
pub struct Table {
    pub id: TableId,
    /// In rising order. There is at least one.
    pub values: Vec<i64>,
    pub chances: Vec<f64>,
    least: i64,
    most: i64,
    /// Whether some number between those two is not among the values.
    has_gaps: bool,
    /// For each place, and one past the last, the chance of the values from there on.
    tails: Vec<f64>,
    /// For each place, and one past the last, the sum of the earlier values times their chances.
    partial_means: Vec<f64>,
    /// The range from 0 to 1 is cut into equal parts. For each, this is the place of the least value that it can draw.
    guide: Vec<u32>,
}

impl Table {
    fn new(id: TableId, outcomes: &[(i64, f64)]) -> Self {
        let (values, chances): (Vec<i64>, Vec<f64>) = outcomes.iter().copied().unzip();
        let mut tails = vec![0.0; values.len() + 1];
        for index in (0..values.len()).rev() {
            tails[index] = tails[index + 1] + chances[index];
        }
        let mut partial_means = vec![0.0];
        for (index, &(value, chance)) in outcomes.iter().enumerate() {
            partial_means.push(partial_means[index] + value as f64 * chance);
        }
        let parts = (2 * values.len()).next_power_of_two();
        let place_for = |part: usize| tails[1..].partition_point(|&tail| tail > part as f64 / parts as f64) as u32;
        let guide = (1..=parts).map(place_for).collect();
        let least = values[0];
        let most = values[values.len() - 1];
        let has_gaps = most.abs_diff(least) >= values.len() as u64;
        Self { id, values, chances, least, most, has_gaps, tails, partial_means, guide }
    }

    #[inline]
    pub fn least(&self) -> i64 {
        self.least
    }

    #[inline]
    pub fn most(&self) -> i64 {
        self.most
    }

    /// How many of its values are below `limit`.
    #[inline]
    pub fn count_below(&self, limit: i64) -> usize {
        if limit > self.most {
            return self.values.len();
        }
        if self.has_gaps {
            return self.values.partition_point(|&value| value < limit);
        }
        (limit - self.least).max(0) as usize
    }

    /// The chance of the values from this place on.
    #[inline]
    pub fn tail(&self, place: usize) -> f64 {
        self.tails[place]
    }

    pub fn mean(&self) -> f64 {
        self.partial_means[self.values.len()]
    }

    /// Its mean where every value is cut down to `cap`, and the chance of reaching that.
    #[inline]
    pub fn capped(&self, cap: i64) -> (f64, f64) {
        let place = self.count_below(cap);
        (self.partial_means[place] + self.tails[place] * cap as f64, self.tails[place])
    }

    /// The value for a number from 0 up to 1. A higher number never gives a higher value.
    #[inline]
    pub fn at(&self, share: f64) -> i64 {
        if self.least == self.most {
            return self.least;
        }
        let mut place = self.guide[(share * self.guide.len() as f64) as i32 as usize] as usize;
        place += usize::from(self.tails[place + 1] > share);
        while self.tails[place + 1] > share {
            place += 1;
        }
        if self.has_gaps { self.values[place] } else { self.least + place as i64 }
    }
}

/// Every table that has been made.
#[derive(Default)]
pub struct Tables {
    list: Vec<Table>,
    ids: FxHashMap<Vec<(i64, u64)>, TableId>,
    certain: FxHashMap<i64, TableId>,
    entries: usize,
}

impl Tables {
    /// `outcomes` may be in any order, may repeat a value, and may add up to anything above 0.
    pub fn add(&mut self, mut outcomes: Vec<(i64, f64)>) -> TableId {
        for (_, chance) in &mut outcomes {
            *chance = chance.max(SLIMMEST);
        }
        outcomes.sort_by_key(|&(value, _)| value);
        let mut merged: Vec<(i64, f64)> = Vec::new();
        for run in outcomes.chunk_by(|one, other| one.0 == other.0) {
            merged.push((run[0].0, run.iter().map(|(_, chance)| chance).sum()));
        }
        let total: f64 = merged.iter().map(|(_, chance)| chance).sum();
        for (_, chance) in &mut merged {
            *chance /= total;
        }
        let key = merged.iter().map(|&(value, chance)| (value, chance.to_bits())).collect();
        *self.ids.entry(key).or_insert_with(|| {
            let id = self.list.len() as TableId;
            self.list.push(Table::new(id, &merged));
            self.entries += merged.len();
            id
        })
    }

    /// The table that always gives `value`.
    #[inline]
    pub fn certain(&mut self, value: i64) -> TableId {
        match self.certain.get(&value) {
            Some(&id) => id,
            None => self.new_certain(value),
        }
    }

    #[cold]
    fn new_certain(&mut self, value: i64) -> TableId {
        let id = self.add(vec![(value, 1.0)]);
        self.certain.insert(value, id);
        id
    }

    /// How many values they hold in all.
    pub fn entries(&self) -> usize {
        self.entries
    }
}

impl Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, id: TableId) -> &Table {
        &self.list[id as usize]
    }
}

//! The average of some sampled values, and whether two averages really differ.

/// Two averages differ clearly if they are so many standard errors apart. Dozens of pairs are compared for one level,
/// and chance alone should set none of them apart.
const STANDARD_ERRORS: f64 = 4.0;
/// Fewer values say too little of their own spread.
const FEWEST_VALUES: u64 = 30;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    pub count: u64,
    pub sum: f64,
    squares: f64,
}

impl Mean {
    /// The mean of `count` values, of which `ones` are 1 and the others 0.
    pub fn of_share(ones: u64, count: u64) -> Self {
        Self { count, sum: ones as f64, squares: ones as f64 }
    }

    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    /// With as many zeros added as it takes to have `count` values.
    pub fn padded_to(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// Missing if there are no values.
    pub fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// Both averages, if they are at least `gap` apart, and too far apart for chance.
    pub fn apart_from(self, other: Self, gap: f64) -> Option<(f64, f64)> {
        if self.count.min(other.count) < FEWEST_VALUES {
            return None;
        }
        let own = self.value()?;
        let others = other.value()?;
        let error = (self.squared_error() + other.squared_error()).sqrt();
        ((own - others).abs() >= gap.max(STANDARD_ERRORS * error)).then_some((own, others))
    }

    fn squared_error(self) -> f64 {
        let count = self.count as f64;
        let variance = (self.squares - self.sum * self.sum / count) / (count - 1.0);
        variance.max(0.0) / count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averages_are_apart_only_by_the_gap_and_beyond_chance() {
        let apart = |ones, others, count| Mean::of_share(ones, count).apart_from(Mean::of_share(others, count), 0.2);
        assert_eq!(apart(700, 400, 1000), Some((0.7, 0.4)));
        assert_eq!(apart(700, 600, 1000), None);
        assert_eq!(apart(35, 20, 50), None);
        assert_eq!(apart(10, 0, 10), None);
    }
}

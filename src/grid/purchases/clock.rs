//! A price in time for each level of income, as a Lagrangian multiplier for [`payback`](super::payback).
//!
//! At an income of `x`, one more of income is priced at `μ(x)`, the integral of `ρ / x²` from `x` up, where the *payback
//! time* `ρ` is a step function that never falls. `M(x)`, the integral of `μ`, is the time that the clock allows for
//! growing to `x`. Any such `ρ` gives a true bound. A tight one comes from a good plan: its purchases' `cost / gain +
//! cost / income`, made to rise by isotonic regression.

/// A purchase: the income before it, what it adds to that, and its cost.
#[derive(Clone, Copy)]
pub struct Step {
    pub income: f64,
    pub gain: f64,
    pub cost: f64,
}

/// From the income `from` to the next piece's, `μ(x) = offset + payback / x`.
#[derive(Clone, Copy)]
struct Piece {
    from: f64,
    payback: f64,
    offset: f64,
    /// `M(from)`.
    time: f64,
}

pub struct Clock {
    pieces: Vec<Piece>,
}

impl Clock {
    /// The clock of a plan that ends with this `income` and `result`, both above 0. Its `steps` each start from an
    /// income above 0, and add to it.
    pub fn new(steps: &[Step], income: f64, result: f64) -> Self {
        // Each pool is the income at which it starts, its weight, and its mean payback time.
        let mut pools: Vec<(f64, f64, f64)> = Vec::new();
        let steps = steps.iter().map(|&Step { income, gain, cost }| {
            (income, gain / (income * (income + gain)), cost / gain + cost / income)
        });
        for mut pool in steps.chain([(income, 1.0 / income, result / income)]) {
            while let Some((from, weight, payback)) = pools.pop_if(|last| last.2 >= pool.2 || last.0 >= pool.0) {
                pool = (from, weight + pool.1, (weight * payback + pool.1 * pool.2) / (weight + pool.1));
            }
            pools.push(pool);
        }
        let piece =
            |&(from, _, payback): &(f64, f64, f64)| Piece { from, payback: payback.max(1e-3), offset: 0.0, time: 0.0 };
        let mut pieces: Vec<Piece> = pools.iter().map(piece).collect();
        for index in (1..pieces.len()).rev() {
            let next = pieces[index];
            pieces[index - 1].offset = next.offset + (next.payback - pieces[index - 1].payback) / next.from;
        }
        for index in 1..pieces.len() {
            pieces[index].time = pieces[index - 1].time_at(pieces[index].from);
        }
        Self { pieces }
    }

    #[inline]
    fn piece(&self, income: f64) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.from <= income).saturating_sub(1)]
    }

    /// `M(income)`.
    #[inline]
    pub fn time(&self, income: f64) -> f64 {
        self.piece(income).time_at(income)
    }

    /// `μ(income)`.
    pub fn price(&self, income: f64) -> f64 {
        let piece = self.piece(income);
        piece.offset + piece.payback / income
    }

    /// By how much a purchase beats the clock: the time allowed for its gain, less the time to save up for it.
    pub fn lead(&self, Step { income, gain, cost }: Step) -> f64 {
        self.time(income + gain) - self.time(income) - cost / income
    }

    /// The income, from `least` up, at which a purchase has its greatest lead. As `ρ` never falls, the lead is concave
    /// in `1 / income`, so it rises up to there and falls after.
    pub fn best_income(&self, gain: f64, cost: f64, least: f64) -> f64 {
        let (mut low, mut high) = (least, 1e30);
        for _ in 0..48 {
            let income = (low * high).sqrt();
            let (near, far) = (self.piece(income), self.piece(income + gain));
            // Within one piece, this form of the fall in price loses no digits.
            let fall = if std::ptr::eq(near, far) {
                near.payback * gain / (income * (income + gain))
            } else {
                self.price(income) - self.price(income + gain)
            };
            if fall * income * income < cost { low = income } else { high = income }
        }
        low
    }

    /// An income above `least`, and above any `y` for which `M(y) + result / y` is within `time`. That sum rises for
    /// good once `y² μ(y)` has passed `result`.
    pub fn highest_income(&self, result: f64, time: f64, least: f64) -> f64 {
        let (mut low, mut high) = (least, 1e30);
        for _ in 0..16 {
            let income = (low * high).sqrt();
            let is_rising = income * income * self.price(income) > result;
            if is_rising && self.time(income) + result / income > time { high = income } else { low = income }
        }
        high * 1.001
    }
}

impl Piece {
    #[inline]
    fn time_at(&self, income: f64) -> f64 {
        self.time + self.offset * (income - self.from) + self.payback * (income / self.from).ln()
    }
}

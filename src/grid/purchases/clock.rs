//! A price in time for each level of income, as a Lagrangian multiplier for [`payback`](super::payback).
//!
//! The *payback time* `ρ` is a step function of the income that never falls. At an income of `x`, one more of income is
//! priced at `μ(x)`, the integral of `ρ / x²` from `x` up. The integral of `μ` is `M(x)`, the time that the clock
//! allows for growing to `x`.
//!
//! Any such `ρ` gives a true bound. A tight one comes from a good plan: take `cost / gain + cost / income` for each of
//! its purchases, and make that rise by isotonic regression.

/// Searches for an income go up to this, which no stock could hold.
const HIGHEST_INCOME: f64 = 1e30;

/// A purchase: the income before it, what it adds to that, and its cost.
#[derive(Clone, Copy)]
pub struct Investment {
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

/// The functions `μ` and `M`, in pieces on which `ρ` is constant.
pub struct Clock {
    pieces: Vec<Piece>,
}

/// Neighbouring purchases that the regression has given one payback time.
#[derive(Clone, Copy)]
struct Pool {
    /// The income at which it starts.
    from: f64,
    weight: f64,
    payback: f64,
}

/// Isotonic regression, by pooling adjacent violators: the payback times of the pools that it returns rise.
fn pool_until_rising(points: impl Iterator<Item = Pool>) -> Vec<Pool> {
    let mut pools: Vec<Pool> = Vec::new();
    for mut pool in points {
        while let Some(last) = pools.pop_if(|last| last.payback >= pool.payback || last.from >= pool.from) {
            let weight = last.weight + pool.weight;
            let payback = (last.weight * last.payback + pool.weight * pool.payback) / weight;
            pool = Pool { from: last.from, weight, payback };
        }
        pools.push(pool);
    }
    pools
}

impl Clock {
    /// The clock of a plan that ends with this `income` and `result`, both above 0. Its `investments` each start from
    /// an income above 0, and add to it.
    pub fn new(investments: &[Investment], income: f64, result: f64) -> Self {
        let points = investments.iter().map(|&Investment { income, gain, cost }| Pool {
            from: income,
            weight: gain / (income * (income + gain)),
            payback: cost / gain + cost / income,
        });
        let end = Pool { from: income, weight: 1.0 / income, payback: result / income };
        let piece = |pool: &Pool| Piece { from: pool.from, payback: pool.payback.max(1e-3), offset: 0.0, time: 0.0 };
        let mut pieces: Vec<Piece> = pool_until_rising(points.chain([end])).iter().map(piece).collect();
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
    pub fn lead(&self, Investment { income, gain, cost }: Investment) -> f64 {
        self.time(income + gain) - self.time(income) - cost / income
    }

    /// The income, from `least` up, at which a purchase has its greatest lead. As `ρ` never falls, the lead is concave
    /// in `1 / income`, so it rises up to there and falls after.
    pub fn best_income(&self, gain: f64, cost: f64, least: f64) -> f64 {
        let mut low = least;
        let mut high = HIGHEST_INCOME;
        for _ in 0..48 {
            let income = (low * high).sqrt();
            let piece = self.piece(income);
            // Within one piece, this form of the fall in price loses no digits.
            let fall = if std::ptr::eq(piece, self.piece(income + gain)) {
                piece.payback * gain / (income * (income + gain))
            } else {
                self.price(income) - self.price(income + gain)
            };
            if fall * income * income < cost {
                low = income;
            } else {
                high = income;
            }
        }
        low
    }

    /// An income above `least`, and above any `y` for which `M(y) + result / y` is within `time`. That sum rises for
    /// good once `y² μ(y)` has passed `result`.
    pub fn highest_income(&self, result: f64, time: f64, least: f64) -> f64 {
        let mut low = least;
        let mut high = HIGHEST_INCOME;
        for _ in 0..16 {
            let income = (low * high).sqrt();
            let is_rising = income * income * self.price(income) > result;
            if is_rising && self.time(income) + result / income > time {
                high = income;
            } else {
                low = income;
            }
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

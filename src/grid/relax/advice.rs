//! What the linear program makes of one position.

use std::sync::Arc;

use super::Prices;

/// Prices that bound the position, and the play that the relaxed game would make from it.
pub struct Advice {
    pub prices: Arc<Prices>,
    /// About how much that play adds to the goal's stock.
    pub gain: f64,
    /// The rounds at which `activated` is known, from 0.
    pub(super) knots: Vec<usize>,
    /// For each component and knot, how many units the relaxed game has activated by then.
    pub(super) activated: Vec<Vec<f64>>,
}

impl Advice {
    /// How many units of a component the relaxed game activates in so many rounds.
    pub fn activated_by(&self, component: usize, rounds: f64) -> f64 {
        let totals = &self.activated[component];
        let next = self.knots.partition_point(|&knot| (knot as f64) < rounds).clamp(1, self.knots.len() - 1);
        let (from, to) = (self.knots[next - 1] as f64, self.knots[next] as f64);
        totals[next - 1] + (totals[next] - totals[next - 1]) * ((rounds - from) / (to - from)).min(1.0)
    }

    /// After how many rounds the relaxed game has activated so many units of a component.
    pub fn round_of(&self, component: usize, units: f64) -> f64 {
        let totals = &self.activated[component];
        let next = totals.partition_point(|&total| total < units).clamp(1, totals.len() - 1);
        let (from, to) = (self.knots[next - 1] as f64, self.knots[next] as f64);
        from + (to - from) * (units - totals[next - 1]) / (totals[next] - totals[next - 1]).max(1e-9)
    }
}

//! Breaking ties in a beam by following the relaxed game.
//!
//! Many fleets tie on their bounds. A beam that chose among them blindly would drift, all together, to where its
//! prices no longer fit, and find that out too late. This only ranks nodes, and has no part in any proof.

use super::layer::Layer;
use crate::grid::model::{Model, Position};
use crate::grid::relax::Advice;

/// The handicap for being one unit off course, as a share of what one run adds to the goal.
const STRAYING: f64 = 0.01;

/// The relaxed game's play from one position.
pub struct Course {
    left: usize,
    owned: Vec<i64>,
    advice: Advice,
}

impl Course {
    /// The course from the most promising of some positions, each with `left` rounds to play.
    pub fn best(model: &Model, left: usize, positions: &[Position], advice: Vec<Advice>) -> Option<Self> {
        let promise = |(at, advice): &(&Position, Advice)| at.stocks[model.goal()] as f64 + advice.gain;
        let (at, advice) = positions.iter().zip(advice).max_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        Some(Self { left, owned: (0..model.recipes.len()).map(|c| model.owned(at.fleet, c)).collect(), advice })
    }

    /// Handicaps each group of a later layer by how far its fleet is off course.
    pub fn handicap(&self, model: &Model, layer: &mut Layer) {
        let rounds = (self.left + 1 - layer.left) as f64 - layer.slots as f64 / model.activations as f64;
        let aim = |component: usize| self.owned[component] as f64 + self.advice.activated_by(component, rounds);
        let aims: Vec<f64> = (0..self.owned.len()).map(aim).collect();
        let weight = STRAYING * model.grain();
        for group in &mut layer.groups {
            let offs = aims.iter().enumerate().map(|(c, aim)| model.owned(&group.fleet, c) as f64 - aim);
            let handicap = weight * offs.map(|off| off * off).sum::<f64>();
            // A program that broke down gives no course.
            group.handicap = if handicap.is_finite() { handicap } else { 0.0 };
        }
    }
}

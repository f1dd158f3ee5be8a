//! A good plan for a level of any size: play along with the relaxed game's activations, rounded.
//!
//! Rounding makes the real game drift from the relaxed one, so the horizon is cut into stages. Each stage is played
//! in a few styles, the relaxation is solved afresh from where each ends, and the most promising goes on.
//!
//! It pays on the benchmark's three large levels, which without it have next to no plan after three seconds.

use super::model::{Model, Snapshot};
use super::relax::lanes::LANES;
use super::relax::{Program, RelaxedPlay};
use super::rules::Overflow;
use super::simulation::{BuildPlan, Simulation};
use crate::support::budget::Deadline;

/// The spans of the program that is solved at each stage, and the most work that a step of it may take.
const SPANS: usize = 40;
const STEP_WORK: usize = 8_000_000;

/// One way to round.
#[derive(Clone, Copy)]
struct Style {
    /// A unit is due once the relaxed game has activated this much of it.
    share: f64,
    /// How many rounds before it is due a unit may be activated.
    lead: f64,
    /// Whether to save up for the most overdue unit, or spend on the next.
    saves: bool,
}

const STYLES: [Style; LANES] = [
    Style { share: 0.5, lead: 0.0, saves: false },
    Style { share: 0.1, lead: 0.0, saves: false },
    Style { share: 0.5, lead: 8.0, saves: true },
    Style { share: 0.9, lead: 2.0, saves: false },
];

/// A game, and the plan that has led to it.
#[derive(Clone)]
struct Attempt {
    game: Simulation,
    plan: BuildPlan,
}

/// Units of a component that the relaxed game has activated, and the real game has not.
struct Due {
    component: usize,
    units: i64,
    /// The round in which the first of them fell due.
    since: f64,
}

/// A legal plan, made in at most `stages` stages from the relaxed play from the start. `None` if time runs out.
pub fn round_off(
    model: &Model,
    first_play: &RelaxedPlay,
    stages: usize,
    deadline: Deadline,
) -> Result<Option<BuildPlan>, Overflow> {
    let mut so_far = Attempt { game: Simulation::new(model)?, plan: BuildPlan::new(model) };
    let mut latest_play = None;
    for stage in 1..=stages {
        let play = latest_play.as_ref().unwrap_or(first_play);
        // Rounding matters most while the economy is small, so the stages lengthen.
        let end = (model.rounds * stage.pow(2) / stages.pow(2)).max(so_far.game.round + 2).min(model.rounds);
        let mut attempts = Vec::new();
        for style in STYLES {
            if deadline.has_passed() {
                return Ok(None);
            }
            let mut attempt = so_far.clone();
            attempt.play_until(model, end, play, style)?;
            attempts.push(attempt);
        }
        if end == model.rounds {
            attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.game.stocks[model.goal()]));
            return Ok(Some(attempts.swap_remove(0).plan));
        }
        let (best, play) = most_promising(model, &attempts, deadline);
        so_far = attempts.swap_remove(best);
        latest_play = Some(play);
    }
    Ok(Some(so_far.plan))
}

/// The index of the attempt from which the relaxed game makes most, and that game's play.
fn most_promising(model: &Model, attempts: &[Attempt], deadline: Deadline) -> (usize, RelaxedPlay) {
    let left = model.rounds - attempts[0].game.round;
    let fleets: Vec<Vec<i64>> = attempts.iter().map(|attempt| attempt.game.fleet(model, &attempt.plan)).collect();
    let positions: Vec<Snapshot> =
        attempts.iter().zip(&fleets).map(|(attempt, fleet)| Snapshot { stocks: &attempt.game.stocks, fleet }).collect();
    let mut solutions = Program::new(model, left, SPANS, STEP_WORK).solve(model, &positions, deadline);
    let promise = |index: usize| positions[index].stocks[model.goal()] as f64 + solutions[index].gain;
    // Going backwards gives a tie to the first.
    let best = (0..attempts.len()).rev().max_by(|&a, &b| promise(a).total_cmp(&promise(b))).unwrap_or(0);
    (best, solutions.swap_remove(best).play)
}

impl Attempt {
    /// Plays until round `end`, following a relaxed `play` that starts from the present position.
    fn play_until(&mut self, model: &Model, end: usize, play: &RelaxedPlay, style: Style) -> Result<(), Overflow> {
        let start = self.game.clone();
        let mut dues = Vec::new();
        while self.game.round < end {
            let rounds = (self.game.round + 1 - start.round) as f64;
            dues.clear();
            for component in 0..model.recipes.len() {
                let next = (self.game.owned[component] - start.owned[component]) as f64 + style.share;
                let behind = play.activated_by(component, rounds + style.lead) - next;
                if behind >= 0.0 {
                    let units = (behind as i64).saturating_add(1);
                    dues.push(Due { component, units, since: play.round_of(component, next) });
                }
            }
            dues.sort_by(|a, b| a.since.total_cmp(&b.since));
            self.activate(model, &dues, style);
            self.game.end_round(model, &self.plan)?;
        }
        Ok(())
    }

    /// Activates as many of the units that are due as the rules allow, in their order.
    fn activate(&mut self, model: &Model, dues: &[Due], style: Style) {
        for &Due { component, units, .. } in dues {
            let count = units.min(self.game.most(model, component));
            self.game.activate(model, component, count);
            self.plan.round_mut(self.game.round)[component] = count as u16;
            if count == 0 && style.saves {
                return;
            }
        }
    }
}

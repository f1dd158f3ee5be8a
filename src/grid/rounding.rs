//! A good plan for a level of any size: play along with the relaxed game's activations, rounded.
//!
//! Rounding makes the real game drift from the relaxed one, so the horizon is cut into stages. Each stage is played
//! in a few styles, the relaxation is solved afresh from where each ends, and the most promising goes on.

use std::time::Instant;

use super::game::{Game, Plan};
use super::model::{Model, Position};
use super::relax::lanes::LANES;
use super::relax::{Advice, Program};
use super::rules::Overflow;

/// How finely the relaxation is solved at each stage, and the most work that a step of that may take.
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

/// A legal plan, made in at most `stages` stages from `advice` on the start. `None` if time runs out.
pub fn round_off(model: &Model, advice: &Advice, stages: usize, deadline: Instant) -> Result<Option<Plan>, Overflow> {
    let (mut game, mut plan, mut latest) = (Game::new(model)?, Plan::new(model), None);
    for stage in 1..=stages {
        let advice = latest.as_ref().unwrap_or(advice);
        // Rounding matters most while the economy is small, so the stages lengthen.
        let end = (model.rounds * stage.pow(2) / stages.pow(2)).max(game.round + 2).min(model.rounds);
        let mut tries = Vec::new();
        for style in STYLES {
            if Instant::now() >= deadline {
                return Ok(None);
            }
            tries.push(play(model, game.clone(), plan.clone(), advice, style, end)?);
        }
        if end == model.rounds {
            tries.sort_by_key(|(game, _)| std::cmp::Reverse(game.stocks[model.goal()]));
            return Ok(Some(tries.swap_remove(0).1));
        }
        let (best, advice) = most_promising(model, &tries, deadline);
        ((game, plan), latest) = (tries.swap_remove(best), Some(advice));
    }
    Ok(Some(plan))
}

fn most_promising(model: &Model, tries: &[(Game, Plan)], deadline: Instant) -> (usize, Advice) {
    let left = model.rounds - tries[0].0.round;
    let fleets: Vec<Vec<i64>> = tries.iter().map(|(game, plan)| game.fleet(model, plan)).collect();
    let positions = tries.iter().zip(&fleets).map(|((game, _), fleet)| Position { stocks: &game.stocks, fleet });
    let positions: Vec<Position> = positions.collect();
    let mut advice = Program::new(model, left, SPANS, STEP_WORK).advise(model, &positions, deadline);
    let promise = |index: usize| tries[index].0.stocks[model.goal()] as f64 + advice[index].gain;
    let best = (0..tries.len()).rev().max_by(|&a, &b| promise(a).total_cmp(&promise(b))).unwrap_or(0);
    (best, advice.swap_remove(best))
}

/// Plays until round `end`, from the position that `advice` was given on.
fn play(
    model: &Model,
    mut game: Game,
    mut plan: Plan,
    advice: &Advice,
    style: Style,
    end: usize,
) -> Result<(Game, Plan), Overflow> {
    let (start, owned) = (game.round, game.owned.clone());
    let mut due = Vec::new();
    while game.round < end {
        let now = (game.round + 1 - start) as f64;
        due.clear();
        for (component, owned) in owned.iter().enumerate() {
            let next = (game.owned[component] - owned) as f64 + style.share;
            let behind = advice.activated_by(component, now + style.lead) - next;
            if behind >= 0.0 {
                due.push((advice.round_of(component, next), component, (behind as i64).saturating_add(1)));
            }
        }
        due.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(_, component, behind) in &due {
            let count = behind.min(game.most(model, component));
            game.activate(model, component, count);
            plan.round_mut(game.round)[component] = count as u16;
            if count == 0 && style.saves {
                break;
            }
        }
        game.end_round(model, &plan)?;
    }
    Ok((game, plan))
}

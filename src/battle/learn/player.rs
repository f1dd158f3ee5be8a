//! The player who scores each move by some weights.

use std::ops::Range;

use super::features::{FEATURES, Features, View, is_idle};
use super::scale::Scale;
use super::weights::{CONTEXT, EFFECTS, ROUND_PERIODS, Shape};
use crate::battle::level::Resource;
use crate::battle::random::Random;
use crate::battle::rules::{Driver, Game};
use crate::battle::run::Player;
use crate::battle::set::Conditions;
use crate::battle::state::{Move, Phase, State};
use crate::support::error::Result;

/// Rough nanoseconds for looking at a choice, and for scoring one move.
const WORK_PER_CHOICE: usize = 220;
const WORK_PER_MOVE: usize = 70;
/// It remembers no more moves than this, which bounds its memory in a very long level.
const MOST_CANDIDATES: usize = 400_000;
/// A move that is drawn with less than this chance is left out of the gradient.
const NEGLIGIBLE: f32 = 0.002;

/// The moves of one slot at a choice.
struct Group {
    /// Where the slot's row begins.
    row: usize,
    context: Features,
    /// Its places in the list of candidates.
    candidates: Range<usize>,
}

struct Candidate {
    chosen: Option<Move>,
    effects: Features,
    /// The place in a row of the weight for its target, if it chooses one.
    target: Option<usize>,
    score: f32,
    /// With which it was drawn.
    chance: f32,
}

/// A choice that was drawn.
struct Decision {
    groups: Range<usize>,
    signals: Range<usize>,
    drawn: usize,
    mean_score: f32,
}

/// It takes the move with the highest score, unless it is exploring.
pub struct Scorer<'w> {
    shape: &'w Shape,
    weights: &'w [f32],
    reads_round: bool,
    view: View<'w>,
    moves: Vec<Move>,
    /// While it explores, these four lists keep the choices that it has made.
    decisions: Vec<Decision>,
    groups: Vec<Group>,
    candidates: Vec<Candidate>,
    signals: Vec<usize>,
    /// What it draws its moves with, which has nothing to do with the game's dice.
    exploration: Option<Random>,
    /// Roughly the nanoseconds that it has taken.
    pub work: usize,
}

impl<'w> Scorer<'w> {
    pub fn new(shape: &'w Shape, scale: &'w Scale, weights: &'w [f32]) -> Self {
        Self {
            shape,
            weights,
            reads_round: scale.reads_round,
            view: View::new(scale),
            moves: Vec::new(),
            decisions: Vec::new(),
            groups: Vec::new(),
            candidates: Vec::new(),
            signals: Vec::new(),
            exploration: None,
            work: 0,
        }
    }

    /// From now on it draws each move, with a chance that grows exponentially with the score, and remembers it.
    pub fn explore(&mut self, random: Random) {
        self.exploration = Some(random);
    }

    /// How many choices it remembers.
    pub fn decisions(&self) -> usize {
        self.decisions.len()
    }

    pub fn forget(&mut self) {
        self.decisions.clear();
        self.groups.clear();
        self.candidates.clear();
        self.signals.clear();
    }

    /// Adds the gradient, by the slots' rows, of some decisions' log-likelihood times `advantage`, and of their entropy
    /// times `curiosity`.
    pub fn add_gradient(&self, decisions: Range<usize>, advantage: f32, curiosity: f32, gradient: &mut [f32]) {
        for decision in &self.decisions[decisions] {
            for group in &self.groups[decision.groups.clone()] {
                let row = &mut gradient[group.row..][..self.shape.width];
                let mut total = 0.0;
                for place in group.candidates.clone() {
                    let candidate = &self.candidates[place];
                    let is_drawn = place == decision.drawn;
                    if !is_drawn && candidate.chance < NEGLIGIBLE {
                        continue;
                    }
                    let entropy = -candidate.chance * (candidate.score - decision.mean_score);
                    let slope = advantage * (f32::from(is_drawn) - candidate.chance) + curiosity * entropy;
                    add_scaled(&mut row[EFFECTS], slope, &candidate.effects);
                    if let Some(target) = candidate.target {
                        row[target] += slope;
                    }
                    total += slope;
                }
                if total != 0.0 {
                    add_scaled(&mut row[CONTEXT], total, &group.context);
                    for &signal in &self.signals[decision.signals.clone()] {
                        row[signal] += total;
                    }
                }
            }
        }
    }

    fn list_signals(&mut self, state: &State) {
        let mut on_enemies = Conditions::EMPTY;
        for (id, unit) in state.units.iter().enumerate() {
            let is_fallen_hero = state.is_hero(id) && !state.stands(id);
            let is_standing_enemy = !state.is_hero(id) && state.stands(id);
            if is_fallen_hero || is_standing_enemy {
                self.signals.push(self.shape.presence_signal(unit.fighter));
                on_enemies = on_enemies | unit.conditions;
            }
        }
        self.signals.extend(on_enemies.into_iter().map(|condition| self.shape.enemy_condition_signal(condition)));
        if let Phase::Act { unit, .. } | Phase::Command { unit } = state.phase {
            let own = state.units[unit].conditions.into_iter();
            self.signals.extend(own.map(|condition| self.shape.own_condition_signal(condition)));
        }
        if self.reads_round {
            let mut first = 0;
            for period in ROUND_PERIODS {
                self.signals.push(self.shape.round_signal(first + state.round as usize % period));
                first += period;
            }
        }
    }

    /// Lists and scores the moves that could do something, and doing nothing.
    fn score_moves<D: Driver>(&mut self, game: &mut Game<'_, D>, first_signal: usize) -> Result<()> {
        let context = self.view.look(game)?;
        let is_between = !game.state.is_in_fight();
        let mut moves = std::mem::take(&mut self.moves);
        drop_idle_moves(game, &mut moves)?;
        if is_between {
            drop_repeated_supplies(game, &mut moves);
        }
        for same_action in moves.chunk_by(|one, other| (one.user, one.action) == (other.user, other.action)) {
            let Move { user, action, .. } = same_action[0];
            let mut context = context;
            if !self.view.add_cost(game, user, action, &mut context) {
                continue;
            }
            let slot = self.shape.slot(game.state.units[user].fighter, action, is_between);
            let (row, base) = self.begin_group(slot, context, same_action.len(), first_signal);
            let has_target = game.battle.actions[action].target.is_chosen();
            for &chosen in same_action {
                let mut effects = [0.0; FEATURES];
                self.view.add_effects(game, chosen, &mut effects)?;
                let target = has_target.then(|| Shape::target(game.state.units[chosen.target].fighter));
                let score = base + dot(&row[EFFECTS], &effects) + target.map_or(0.0, |target| row[target]);
                self.candidates.push(Candidate { chosen: Some(chosen), effects, target, score, chance: 0.0 });
            }
        }
        let (_, score) = self.begin_group(Shape::slot_of_nothing(is_between), context, 1, first_signal);
        self.candidates.push(Candidate { chosen: None, effects: [0.0; FEATURES], target: None, score, chance: 0.0 });
        self.work += WORK_PER_CHOICE + WORK_PER_MOVE * moves.len();
        self.moves = moves;
        Ok(())
    }

    /// Notes that so many candidates of a slot come next. Gives its row, and the part of the score that they share.
    #[inline]
    fn begin_group(&mut self, slot: usize, context: Features, count: usize, first_signal: usize) -> (&'w [f32], f32) {
        let start = slot * self.shape.width;
        let row = &self.weights[start..start + self.shape.width];
        let signals: f32 = self.signals[first_signal..].iter().map(|&signal| row[signal]).sum();
        if self.exploration.is_some() {
            let first = self.candidates.len();
            self.groups.push(Group { row: start, context, candidates: first..first + count });
        }
        (row, signals + dot(&row[CONTEXT], &context))
    }
}

impl Player for Scorer<'_> {
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()> {
        game.moves(&mut self.moves)?;
        if self.moves.is_empty() {
            game.play(None);
            return Ok(());
        }
        let first_group = self.groups.len();
        let first_candidate = self.candidates.len();
        let first_signal = self.signals.len();
        self.list_signals(&game.state);
        self.score_moves(game, first_signal)?;

        let candidates = &mut self.candidates[first_candidate..];
        let mut place = highest(candidates);
        if let Some(random) = &mut self.exploration {
            let mean_score = set_chances(candidates, candidates[place].score);
            place = draw(candidates, random.share() as f32).unwrap_or(place);
            if first_candidate < MOST_CANDIDATES {
                self.decisions.push(Decision {
                    groups: first_group..self.groups.len(),
                    signals: first_signal..self.signals.len(),
                    drawn: first_candidate + place,
                    mean_score,
                });
            }
        }
        game.play(candidates[place].chosen);
        if self.exploration.is_none() || first_candidate >= MOST_CANDIDATES {
            self.groups.truncate(first_group);
            self.candidates.truncate(first_candidate);
            self.signals.truncate(first_signal);
        }
        Ok(())
    }
}

#[inline]
fn drop_idle_moves<D>(game: &mut Game<'_, D>, moves: &mut Vec<Move>) -> Result<()> {
    let mut kept = 0;
    for place in 0..moves.len() {
        if !is_idle(game, moves[place])? {
            moves[kept] = moves[place];
            kept += 1;
        }
    }
    moves.truncate(kept);
    Ok(())
}

/// Between fights it hardly matters who hands out a supply, so only the first who can is kept.
fn drop_repeated_supplies<D>(game: &Game<'_, D>, moves: &mut Vec<Move>) {
    let mut kept = 0;
    for place in 0..moves.len() {
        let Move { action, target, .. } = moves[place];
        let is_supply = game.battle.actions[action].cost.iter().all(|cost| matches!(cost.0, Resource::Supply(_)));
        if !is_supply || !moves[..kept].iter().any(|other| (other.action, other.target) == (action, target)) {
            moves[kept] = moves[place];
            kept += 1;
        }
    }
    moves.truncate(kept);
}

/// The first of those with the highest score.
fn highest(candidates: &[Candidate]) -> usize {
    let mut best = 0;
    for (place, candidate) in candidates.iter().enumerate() {
        if candidate.score > candidates[best].score {
            best = place;
        }
    }
    best
}

/// Sets the chances to the softmax of the scores, and gives the mean score by those chances.
fn set_chances(candidates: &mut [Candidate], highest: f32) -> f32 {
    let mut total = 0.0;
    for candidate in candidates.iter_mut() {
        candidate.chance = exp(candidate.score - highest);
        total += candidate.chance;
    }
    let scale = 1.0 / total;
    let mut mean = 0.0;
    for candidate in candidates {
        candidate.chance *= scale;
        mean += candidate.chance * candidate.score;
    }
    mean
}

fn draw(candidates: &[Candidate], mut share: f32) -> Option<usize> {
    candidates.iter().position(|candidate| {
        share -= candidate.chance;
        share < 0.0
    })
}

/// The exponential of a number that is at most 0, to three digits. Unlike the platform's, it is the same everywhere.
#[inline]
fn exp(power: f32) -> f32 {
    let twos = (power * std::f32::consts::LOG2_E).max(-60.0) + 127.0;
    let whole = twos as i32;
    let rest = twos - whole as f32;
    f32::from_bits((whole as u32) << 23) * (1.0 + rest * (0.695_1 + rest * (0.226_3 + rest * 0.078_6)))
}

/// It adds in a fixed order, which is also one that vector instructions can follow.
#[inline]
fn dot(weights: &[f32], features: &Features) -> f32 {
    let mut lanes = [0.0; 4];
    for (weights, features) in weights[..FEATURES].chunks_exact(4).zip(features.chunks_exact(4)) {
        for lane in 0..4 {
            lanes[lane] += weights[lane] * features[lane];
        }
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

#[inline]
fn add_scaled(sums: &mut [f32], factor: f32, features: &Features) {
    for (sum, feature) in sums[..FEATURES].iter_mut().zip(features) {
        *sum += factor * feature;
    }
}

//! Improves one set of weights by policy gradient: Williams's REINFORCE.
//!
//! A few runs are played with the same dice, each drawing its moves by the scores. The moves of a run that did better
//! than the others are made more likely, and those of one that did worse less so. Since the dice are shared, most of the
//! difference comes from the moves.

use std::ops::{ControlFlow, Range};

use super::adam::Adam;
use super::player::Scorer;
use super::scale::Scale;
use super::weights::{Shape, add};
use crate::battle::random::Random;
use crate::battle::run::{Ending, Run, Runner};
use crate::battle::sample::Sampler;
use crate::battle::state::{State, Unit};
use crate::support::error::Result;
use crate::support::parallel;

/// So many runs share their dice.
const RUNS_PER_SEED: u64 = 4;
/// Each step of the weights rests on so many seeds. They are shared out among threads in parts.
const SEEDS_PER_PART: u64 = 2;
const PARTS: u64 = 4;
/// Learning takes the seeds from here up. Chances are measured on those from 0 up.
const FIRST_SEED: u64 = 1 << 40;

/// What a stretch of learning is to be like. All of it fades as `progress` goes from 0 to 1.
#[derive(Clone, Copy)]
struct Settings {
    /// The size of a step.
    rate: f32,
    /// The worth of keeping the choices open.
    curiosity: f32,
    /// What a loss earns for getting all but through, where a win earns 1. It shows the way while no run is won.
    consolation: f32,
    /// What a win earns besides for ending unhurt. It shows the way while most runs are won.
    bonus: f32,
}

impl Settings {
    fn at(progress: f32) -> Self {
        Self {
            rate: 0.06 * (1.0 - progress),
            curiosity: 0.025 * (1.0 - 1.3 * progress).max(0.0),
            consolation: 0.5 * (1.0 - 0.7 * progress),
            bonus: 0.5 * (1.0 - 0.8 * progress),
        }
    }
}

/// What some runs add up to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub runs: u64,
    pub wins: u64,
    /// The sum of the shares of the level that the runs got through.
    pub distance: f32,
    /// In rough nanoseconds.
    pub work: u64,
}

impl Record {
    pub fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.wins += other.wins;
        self.distance += other.distance;
        self.work += other.work;
    }

    pub fn win_share(&self) -> f64 {
        self.wins as f64 / self.runs as f64
    }

    pub fn mean_distance(&self) -> f64 {
        f64::from(self.distance) / self.runs as f64
    }
}

/// A battle, with all that students of it share.
pub struct School<'s, 'a> {
    pub sampler: &'s Sampler<'a>,
    pub shape: &'s Shape,
    pub scale: &'s Scale,
}

#[derive(Clone)]
pub struct Student {
    adam: Adam,
    next_seed: u64,
    /// All the runs that it has learned from.
    pub record: Record,
}

impl Student {
    pub fn new(parameters: Vec<f32>) -> Self {
        Self { adam: Adam::new(parameters), next_seed: FIRST_SEED, record: Record::default() }
    }

    pub fn parameters(&self) -> &[f32] {
        &self.adam.parameters
    }

    /// Plays one batch of runs, and takes a step. The result does not depend on the number of threads.
    pub fn step(&mut self, school: &School<'_, '_>, progress: f32) -> Result<Record> {
        let settings = Settings::at(progress);
        let weights = school.shape.sum_rows(self.parameters());
        let first_seeds = (0..PARTS).map(|part| self.next_seed + part * SEEDS_PER_PART);
        let parts: Vec<Range<u64>> = first_seeds.map(|first| first..first + SEEDS_PER_PART).collect();
        self.next_seed += PARTS * SEEDS_PER_PART;

        let play = |seeds: &Range<u64>| {
            school.sampler.with_runner(|runner| play_part(runner, school, &weights, seeds.clone(), settings))
        };
        let mut results = Vec::new();
        parallel::map(school.sampler.budget.threads(), &parts, play, |result| {
            results.push(result);
            ControlFlow::Continue(())
        });
        let mut gradient = vec![0.0; weights.len()];
        let mut record = Record { work: 4 * self.parameters().len() as u64, ..Record::default() };
        for result in results {
            let (part_gradient, part_record) = result?;
            add(&mut gradient, &part_gradient);
            record.add(part_record);
        }
        school.shape.share_out(&mut gradient);
        self.adam.step(&gradient, settings.rate);
        self.record.add(record);
        Ok(record)
    }
}

/// The gradient from the runs of some seeds.
fn play_part(
    runner: &mut Runner<'_, ()>,
    school: &School<'_, '_>,
    weights: &[f32],
    seeds: Range<u64>,
    settings: Settings,
) -> Result<(Vec<f32>, Record)> {
    let mut gradient = vec![0.0; weights.len()];
    let mut record = Record::default();
    let mut player = Scorer::new(school.shape, school.scale, weights);
    for seed in seeds {
        player.forget();
        let mut rewards = Vec::new();
        let mut decisions = Vec::new();
        for stream in 0..RUNS_PER_SEED {
            player.explore(Random::new(!seed, stream));
            let first = player.decisions();
            let run = runner.run(&mut player, seed)?;
            let distance = distance(&run, runner.state(), school.scale);
            let is_won = run.ending == Ending::Won;
            let reward = if is_won {
                1.0 + settings.bonus * health(&runner.state().units)
            } else {
                settings.consolation * distance
            };
            rewards.push(reward);
            decisions.push(first..player.decisions());
            record.add(Record { runs: 1, wins: is_won.into(), distance, work: run.work as u64 });
        }
        for (decisions, advantage) in decisions.into_iter().zip(advantages(&rewards)) {
            player.add_gradient(decisions, advantage, settings.curiosity, &mut gradient);
        }
    }
    record.work += player.work as u64;
    Ok((gradient, record))
}

/// How far each reward is above their mean. Small differences are magnified, so that they still teach something.
fn advantages(rewards: &[f32]) -> impl Iterator<Item = f32> {
    let count = rewards.len() as f32;
    let mean = rewards.iter().sum::<f32>() / count;
    let deviation = (rewards.iter().map(|reward| (reward - mean) * (reward - mean)).sum::<f32>() / count).sqrt();
    rewards.iter().map(move |reward| 1.2 * (reward - mean) / (deviation + 0.1))
}

/// The share of the level's enemies that a run has got through, by their hit points. Stalling counts for nothing.
fn distance(run: &Run, state: &State, scale: &Scale) -> f32 {
    match run.ending {
        Ending::Won => 1.0,
        Ending::CutOff => 0.0,
        Ending::Lost => {
            let after = scale.ahead[state.encounter];
            let before = state.encounter.checked_sub(1).map_or(1.0, |earlier| scale.ahead[earlier]);
            1.0 - after - (before - after) * health(&state.units[state.heroes..])
        }
    }
}

/// The share of their hit points that some units have left.
fn health(units: &[Unit]) -> f32 {
    let most: f32 = units.iter().map(|unit| unit.max_hp as f32).sum();
    units.iter().map(|unit| unit.hp as f32).sum::<f32>() / most.max(1.0)
}

//! Finds good play for a battle that is too large to solve, knowing nothing of the particular game.
//!
//! The `player` gives each move a score, from its `features` and some `weights`. A `student` improves the weights by
//! playing. Several students start, each in one of the `styles`, and the worse half drop out, twice. All the work is
//! counted, and all the arithmetic is of the sort that every machine does alike, so the result is always the same.

mod adam;
mod features;
mod player;
mod scale;
mod student;
mod styles;
mod weights;

use self::player::Scorer;
use self::scale::Scale;
use self::student::{Record, School, Student};
use self::weights::Shape;
use super::level::Battle;
use super::sample::Sampler;
use crate::support::budget::Standing;
use crate::support::error::Result;

/// The student who stays to the end learns from so many runs for each action of the party, within two limits: on runs,
/// and on rough nanoseconds.
const RUNS_PER_ACTION: usize = 6_000;
const MOST_RUNS: usize = 40_000;
const MOST_WORK: f64 = 4e9;
/// The limit on runs where there are several fights. What to save for which is slow to learn.
const MOST_RUNS_OF_FIGHTS: usize = 60_000;
/// How far through the course the students are looked at. Each time, the worse half drop out.
const STOPS: [f64; 7] = [0.06, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0];
/// A play that wins so often has nothing left to gain that the margin would show.
pub const GOOD_ENOUGH: f64 = 0.998;
/// The seeds of the runs that try whether a play is that good. They are neither learned from nor reported.
const TRIAL_SEEDS: std::ops::Range<u64> = 1 << 39..(1 << 39) + 1_000;
/// Students who have won nothing, and get through less than this share of the level, give up at the first stop.
const HOPELESS: f64 = 0.6;

/// A play, for a battle at one rank.
#[derive(Clone, Debug)]
pub struct Learned {
    shape: Shape,
    scale: Scale,
    parameters: Vec<f32>,
    /// The parameters, summed into each slot's row.
    weights: Vec<f32>,
}

impl Learned {
    /// The plain style, before any learning.
    pub fn untrained(sampler: &Sampler<'_>) -> Result<Self> {
        let shape = Shape::of(sampler.battle);
        let parameters = shape.parameters(&styles::styles()[0]);
        let scale = Scale::of(sampler)?;
        Ok(Self { weights: shape.sum_rows(&parameters), shape, scale, parameters })
    }

    /// Learns from the start.
    pub fn new(sampler: &Sampler<'_>) -> Result<Self> {
        let untrained = Self::untrained(sampler)?;
        let students = styles::styles().map(|style| Student::new(untrained.shape.parameters(&style)));
        untrained.teach(students.into(), sampler, 1.0)
    }

    /// The same weights, for the sampler's battle, which differs only in its rank.
    pub fn carried_over(&self, sampler: &Sampler<'_>) -> Result<Self> {
        Ok(Self { scale: Scale::of(sampler)?, ..self.clone() })
    }

    /// Learns further, in this share of a whole course.
    pub fn improved(&self, sampler: &Sampler<'_>, length: f64) -> Result<Self> {
        self.teach(vec![Student::new(self.parameters.clone())], sampler, length)
    }

    pub fn player(&self) -> Scorer<'_> {
        Scorer::new(&self.shape, &self.scale, &self.weights)
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        self.parameters.len()
    }

    fn with(&self, student: &Student) -> Self {
        let parameters = student.parameters().to_vec();
        Self { weights: self.shape.sum_rows(&parameters), parameters, ..self.clone() }
    }

    /// The play of the best of some students, after a course of this `length`. It ends early where the answer is plain.
    fn teach(&self, mut students: Vec<Student>, sampler: &Sampler<'_>, length: f64) -> Result<Self> {
        let school = School { sampler, shape: &self.shape, scale: &self.scale };
        let mut best = self.clone();
        for stop in STOPS {
            if best.is_good_enough(sampler)? {
                break;
            }
            let mut ranking = Vec::new();
            for mut student in students {
                let recent = study(&mut student, &school, stop, length)?;
                ranking.push((recent, student));
            }
            ranking.sort_by(|one, other| merit(&other.0).total_cmp(&merit(&one.0)));
            let (recent, leader) = &ranking[0];
            best = self.with(leader);
            sampler.budget.report(Standing::Learning { done: stop, wins: recent.win_share() });
            let has_no_win = ranking.iter().all(|(_, student)| student.record.wins == 0);
            if has_no_win && (stop > STOPS[0] || recent.mean_distance() < HOPELESS) {
                break;
            }
            ranking.truncate(ranking.len().div_ceil(2));
            students = ranking.into_iter().map(|(_, student)| student).collect();
        }
        Ok(best)
    }

    /// It gives up as soon as too many runs are lost.
    fn is_good_enough(&self, sampler: &Sampler<'_>) -> Result<bool> {
        let allowed_losses = ((1.0 - GOOD_ENOUGH) * TRIAL_SEEDS.count() as f64) as u64;
        let mut losses = 0;
        let mut start = TRIAL_SEEDS.start;
        while start < TRIAL_SEEDS.end && losses <= allowed_losses {
            let end = (2 * start - TRIAL_SEEDS.start + 16).min(TRIAL_SEEDS.end);
            let tally = sampler.tally(|| self.player(), start..end)?;
            losses += tally.runs - tally.wins;
            start = end;
        }
        Ok(losses <= allowed_losses)
    }
}

/// Has a student learn until it is this far through a course. Gives the record of the later half of those runs.
fn study(student: &mut Student, school: &School<'_, '_>, stop: f64, length: f64) -> Result<Record> {
    let most_runs = if school.scale.has_several_fights() { MOST_RUNS_OF_FIGHTS } else { MOST_RUNS };
    let runs = (RUNS_PER_ACTION * hero_actions(school.sampler.battle)).min(most_runs) as f64;
    let progress = |record: Record| (record.runs as f64 / runs).max(record.work as f64 / MOST_WORK) / length;
    let halfway = progress(student.record).midpoint(stop);
    let mut recent = Record::default();
    loop {
        let record = student.step(school, progress(student.record).min(1.0) as f32)?;
        if progress(student.record) >= halfway.min(stop) {
            recent.add(record);
        }
        if progress(student.record) >= stop {
            return Ok(recent);
        }
    }
}

/// How many actions the heroes have between them. Waiting counts as one.
fn hero_actions(battle: &Battle) -> usize {
    let heroes = (0..battle.fighters.len()).filter(|&fighter| battle.fighters[fighter].is_hero);
    1 + heroes.map(|hero| battle.skills_of(hero).count()).sum::<usize>()
}

/// Wins count most. How far the runs get tells apart students who hardly win.
fn merit(record: &Record) -> f64 {
    record.win_share() + 0.2 * record.mean_distance()
}

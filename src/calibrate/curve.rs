//! Where each level stands on its project's curve, and what is intended there.

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::fraction::{Fraction, fraction};
use crate::level::{Expect, Interval, Measure};
use crate::load::Listing;
use crate::load::level::{LevelFile, Written};
use crate::load::project::Curve;
use crate::outcome::Outcome;
use crate::parallel;

/// The places of all the levels in every project that has a curve, whichever of them are being solved.
#[derive(Default)]
pub struct Places(HashMap<PathBuf, FilePlaces>);

pub struct FilePlaces {
    /// The place of the first result of each level in the file.
    firsts: Vec<usize>,
    /// How many there are in the project.
    total: usize,
}

impl Places {
    pub fn count(listing: &Listing, threads: usize) -> Self {
        let mut places = HashMap::new();
        for project in listing.projects().filter(|project| project.curve.is_some()) {
            let files = listing.levels_of(project);
            // A broken file holds one place, as it has one row.
            let counts = |file: &LevelFile| {
                file.levels().map_or(vec![1], |levels| levels.iter().map(|level| level.names().len()).collect())
            };
            let mut counts_by_file: Vec<(_, Vec<usize>)> = Vec::new();
            parallel::map(
                threads,
                &files,
                |file| (fs::canonicalize(&file.path), counts(file)),
                |counts| {
                    counts_by_file.push(counts);
                    ControlFlow::Continue(())
                },
            );
            let (total, mut next) = (counts_by_file.iter().flat_map(|(_, counts)| counts).sum(), 0);
            for (path, counts) in counts_by_file {
                let mut firsts = Vec::new();
                for count in counts {
                    firsts.push(next);
                    next += count;
                }
                places.extend(path.map(|path| (path, FilePlaces { firsts, total })));
            }
        }
        Self(places)
    }

    /// What the curve asks of the result numbered `map` of a level, if the level is on a curve.
    pub fn expect(&self, level: &Written, map: usize, outcome: &dyn Outcome) -> Option<Expect> {
        let Curve { difficulty, win_chance, tolerance } =
            level.project.curve.as_ref().filter(|_| !self.0.is_empty())?;
        let places = self.0.get(&fs::canonicalize(level.path()).ok()?)?;
        let by_chance = outcome.follows_chance_curve() && !win_chance.is_empty();
        let (measure, points) =
            if by_chance { (Measure::WinChance, win_chance) } else { (Measure::Difficulty, difficulty) };
        let middle = point(points, places.firsts.get(level.index)? + map, places.total)?;
        let ranges = vec![(measure, Interval { low: &middle - tolerance, high: middle + tolerance })];
        Some(Expect { ranges, ..Expect::default() })
    }
}

/// The curve's value at `place` among `total` levels.
fn point(points: &[Fraction], place: usize, total: usize) -> Option<Fraction> {
    let (along, gaps) = (place * points.len().checked_sub(1)?, total.max(2) - 1);
    let before = points.get(along / gaps)?;
    let after = points.get(along / gaps + 1).unwrap_or(before);
    Some(before + (after - before) * fraction((along % gaps) as i64, gaps as i64))
}

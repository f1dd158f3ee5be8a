//! Where each level stands on its project's curves, and what is intended there.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::fraction::{Fraction, fraction};
use crate::level::{Expect, Interval, Measure};
use crate::load::Listing;
use crate::load::level::{LevelFile, Written};
use crate::load::project::{Points, Project};
use crate::parallel;
use crate::words::{quote, suggest};

/// The places of all the levels in every project that has a curve, whichever of them are being solved.
#[derive(Default)]
pub struct Places {
    /// A file's course, and the place on it of the first result of each of its levels.
    files: HashMap<PathBuf, (usize, Vec<usize>)>,
    courses: Vec<Course>,
}

/// A project's levels, in order.
struct Course {
    total: usize,
    by_name: HashMap<String, Vec<usize>>,
    /// For each line that is pinned, by its mode and measure: how far along it each level is.
    distances: Vec<(Option<String>, Measure, Vec<Fraction>)>,
}

/// What decides the lines that a level follows. It is worked out only where a line is pinned.
#[derive(Default)]
struct Stop {
    name: String,
    prefers_chance: bool,
    /// The modes in which it has an `[expect]` of its own.
    excused: Vec<Option<String>>,
}

impl Places {
    pub fn count(listing: &Listing, threads: usize) -> Result<Self> {
        let mut places = Self::default();
        for project in listing.projects().filter(|project| !project.curves.is_empty()) {
            let is_pinned = lines(project).any(|(.., points)| matches!(points, Points::Pinned(_)));
            let read = |file: &LevelFile| {
                let stops =
                    |levels: Vec<Written>| levels.iter().map(|level| stops(level, is_pinned)).collect::<Vec<_>>();
                (file.real_path(), file.stem(), file.levels().map(stops))
            };
            let (mut all, mut broken) = (Vec::new(), None);
            parallel::map(threads, &listing.levels_of(project), read, |(path, name, levels)| {
                // A broken file holds one place, as it has one row.
                let levels = levels.unwrap_or_else(|error| {
                    broken.get_or_insert(error);
                    vec![vec![Stop { name, ..Stop::default() }]]
                });
                let mut firsts = Vec::new();
                for stops in levels {
                    firsts.push(all.len());
                    all.extend(stops);
                }
                places.files.extend(path.map(|path| (path, (places.courses.len(), firsts))));
                ControlFlow::Continue(())
            });
            // A level that is missing may well be in a file that cannot be read, and then that is the news.
            places.courses.push(Course::new(project, &all).map_err(|error| broken.unwrap_or(error))?);
        }
        Ok(places)
    }

    /// What the curve of a mode asks of the result numbered `map` of a level, if the level is on one.
    pub fn expect(&self, level: &Written, map: usize, mode: Option<&str>, prefers_chance: bool) -> Option<Expect> {
        let curve = level.project.curve(mode).filter(|_| !self.files.is_empty())?;
        let (course, firsts) = self.files.get(&level.project.real_path(level.path()).ok()?)?;
        let (course, place) = (&self.courses[*course], firsts.get(level.index)? + map);
        let (measure, points) = curve.line_for(prefers_chance)?;
        let middle = match points {
            Points::Even(points) => {
                let along = |at: usize, of: usize| fraction(at as i64, of.max(2) as i64 - 1);
                let spread = points.iter().enumerate().map(|(at, point)| (along(at, points.len()), point));
                between(spread.collect(), &along(place, course.total))
            }
            Points::Pinned(pins) => {
                let (.., distances) = course.distances.iter().find(|it| (it.0.as_deref(), it.1) == (mode, *measure))?;
                let pins = pins.iter().filter_map(|(name, (point, _))| Some((course.by_name.get(name)?[0], point)));
                between(pins.map(|(place, point)| (distances[place].clone(), point)).collect(), distances.get(place)?)
            }
        }?;
        let ranges = vec![(*measure, Interval { low: &middle - &curve.tolerance, high: middle + &curve.tolerance })];
        Some(Expect { ranges, ..Expect::default() })
    }
}

fn lines(project: &Project) -> impl Iterator<Item = (&Option<String>, Measure, &Points)> {
    let curves = project.curves.iter();
    curves.flat_map(|(mode, curve)| curve.lines.iter().map(move |(measure, points)| (mode, *measure, points)))
}

fn stops(level: &Written, is_pinned: bool) -> Vec<Stop> {
    let modes = level.project.curves.iter().map(|(mode, _)| mode.clone()).chain([None]).filter(|_| is_pinned);
    let excused: Vec<Option<String>> = modes.filter(|mode| level.has_own_expect(mode.as_deref())).collect();
    let mut preferences = if is_pinned { level.follows_chance_curve() } else { Vec::new() }.into_iter();
    let stop = |name| Stop { name, prefers_chance: preferences.next().unwrap_or(false), excused: excused.clone() };
    level.names().into_iter().map(stop).collect()
}

impl Course {
    fn new(project: &Project, stops: &[Stop]) -> Result<Self> {
        let mut course = Self { total: stops.len(), by_name: HashMap::new(), distances: Vec::new() };
        for (mode, measure, points) in lines(project) {
            let Points::Pinned(pins) = points else { continue };
            course.by_name.clear();
            stops.iter().zip(0..).for_each(|(stop, at)| course.by_name.entry(stop.name.clone()).or_default().push(at));
            for (name, (_, place)) in pins {
                let error = match course.by_name.get(name).map(Vec::len) {
                    Some(1) => continue,
                    Some(_) => {
                        Error::invalid(format!("several levels are called {}", quote(name))).fix("rename all but one")
                    }
                    None => {
                        Error::invalid(format!("the curve is pinned to {}, and no level is called that", quote(name)))
                            .or_fix(suggest(name, stops.iter().map(|stop| stop.name.as_str())))
                    }
                };
                return Err(error.at(place.clone()));
            }
            let follows = |stop: &Stop| {
                let line = project.curve(mode.as_deref()).and_then(|curve| curve.line_for(stop.prefers_chance));
                line.is_some_and(|line| line.0 == measure)
                    && !stop.excused.contains(mode)
                    && !stop.excused.contains(&None)
            };
            let counts: Vec<bool> = stops.iter().map(|stop| pins.contains_key(&stop.name) || follows(stop)).collect();
            // Those that do not count move no other: they share the way between two that do.
            let runs = counts.split_inclusive(|&counts| counts).zip(0..);
            let distances = runs.flat_map(|(run, before)| {
                let parts = run.len() as i64 + i64::from(run.last() != Some(&true));
                (1..=run.len() as i64).map(move |part| fraction(before * parts + part, parts))
            });
            course.distances.push((mode.clone(), measure, distances.collect()));
        }
        Ok(course)
    }
}

/// The value at `here` of straight lines through the `points`, which are flat beyond the ends.
fn between(mut points: Vec<(Fraction, &Fraction)>, here: &Fraction) -> Option<Fraction> {
    points.sort();
    let (before, after) = points.split_at(points.partition_point(|(at, _)| at <= here));
    Some(match (before.last(), after.first()) {
        (Some((from, low)), Some((to, high))) => *low + (*high - *low) * (here - from) / (to - from),
        (before, after) => before.or(after)?.1.clone(),
    })
}

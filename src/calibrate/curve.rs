//! Where each level stands on its project's curves, and what is intended there.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::level::{Expect, Interval, Measure};
use crate::load::Listing;
use crate::load::level::{LevelDefinition, LevelFile};
use crate::load::project::{Points, Project};
use crate::result::kind::Kind;
use crate::support::error::{Error, Result};
use crate::support::numbers::{Fraction, fraction};
use crate::support::parallel;
use crate::support::words::{quote, suggest};

/// The places of all the levels in every project that has a curve, whichever of them are being solved.
#[derive(Default)]
pub struct Places {
    files: HashMap<PathBuf, FilePlaces>,
    /// One for each project.
    sequences: Vec<Sequence>,
}

struct FilePlaces {
    sequence: usize,
    /// For each level of the file, the place in the sequence of its first map.
    firsts: Vec<usize>,
}

/// A project's levels in order. Each map of a level counts as a level.
struct Sequence {
    total: usize,
    by_name: HashMap<String, Vec<usize>>,
    pinned_lines: Vec<PinnedLine>,
}

/// A line of a curve whose points are pinned to levels by name.
struct PinnedLine {
    mode: Option<String>,
    measure: Measure,
    /// How far along the line each level is.
    distances: Vec<Fraction>,
}

/// One level of a sequence. All but its name is worked out only where a line is pinned.
#[derive(Default)]
struct Member {
    name: String,
    prefers_chance: bool,
    needs_chance: bool,
    /// The modes in which it has an `[expect]` of its own, and so follows no curve.
    excused: Vec<Option<String>>,
}

impl Places {
    pub fn count(listing: &Listing, threads: usize) -> Result<Self> {
        let mut places = Self::default();
        for project in listing.projects().filter(|project| !project.curves.is_empty()) {
            places.add(project, &listing.levels_of(project), threads)?;
        }
        Ok(places)
    }

    fn add(&mut self, project: &Project, files: &[LevelFile], threads: usize) -> Result<()> {
        let is_pinned = lines(project).any(|(.., points)| matches!(points, Points::Pinned(_)));
        let read = |file: &LevelFile| {
            let levels = file.levels().map(|levels| levels.iter().map(|level| members(level, is_pinned)).collect());
            (file.real_path(), file.stem(), levels)
        };
        let mut all = Vec::new();
        let mut first_error = None;
        parallel::map(threads, files, read, |(path, name, levels): (_, _, Result<Vec<Vec<Member>>>)| {
            // A broken file holds one place, as it has one row.
            let levels = levels.unwrap_or_else(|error| {
                first_error.get_or_insert(error);
                vec![vec![Member { name, ..Member::default() }]]
            });
            let mut firsts = Vec::new();
            for members in levels {
                firsts.push(all.len());
                all.extend(members);
            }
            if let Ok(path) = path {
                self.files.insert(path, FilePlaces { sequence: self.sequences.len(), firsts });
            }
            ControlFlow::Continue(())
        });
        // A level that is missing may well be in a file that cannot be read, and then that is the error to give.
        self.sequences.push(Sequence::new(project, &all).map_err(|error| first_error.unwrap_or(error))?);
        Ok(())
    }

    /// What the curve of a mode asks of the result numbered `map` of a level, if the level is on one.
    pub fn expect(
        &self,
        level: &LevelDefinition,
        map: usize,
        mode: Option<&str>,
        prefers_chance: bool,
    ) -> Option<Expect> {
        if self.files.is_empty() {
            return None;
        }
        let curve = level.project.curve(mode)?;
        let file = self.files.get(&level.project.real_path(level.path()).ok()?)?;
        let place = file.firsts.get(level.index)? + map;
        let (measure, points) = curve.line_for(prefers_chance)?;
        if needs_chance(level) && !measure.is_chance() {
            return None;
        }
        let middle = self.sequences[file.sequence].value_at(place, mode, *measure, points)?;
        let ranges = vec![(*measure, Interval { low: &middle - &curve.tolerance, high: middle + &curve.tolerance })];
        Some(Expect { ranges, ..Expect::default() })
    }
}

/// Every line of the project's curves, with its mode and measure.
fn lines(project: &Project) -> impl Iterator<Item = (&Option<String>, Measure, &Points)> {
    let curves = project.curves.iter();
    curves.flat_map(|(mode, curve)| curve.lines.iter().map(move |(measure, points)| (mode, *measure, points)))
}

/// Whether only a line of win chances can hold the level.
fn needs_chance(level: &LevelDefinition) -> bool {
    level.kind().is_ok_and(Kind::is_judged_by_chance)
}

/// A member for each of the level's maps.
fn members(level: &LevelDefinition, is_pinned: bool) -> Vec<Member> {
    let mut members: Vec<Member> = level.names().into_iter().map(|name| Member { name, ..Member::default() }).collect();
    if is_pinned {
        let modes = level.project.curves.iter().map(|(mode, _)| mode.clone()).chain([None]);
        let excused: Vec<Option<String>> = modes.filter(|mode| level.has_own_expect(mode.as_deref())).collect();
        let preferences = level.follows_chance_curve();
        for (index, member) in members.iter_mut().enumerate() {
            member.prefers_chance = preferences.get(index) == Some(&true);
            member.needs_chance = needs_chance(level);
            member.excused.clone_from(&excused);
        }
    }
    members
}

impl Member {
    fn follows(&self, project: &Project, mode: Option<&str>, measure: Measure) -> bool {
        let line = project.curve(mode).and_then(|curve| curve.line_for(self.prefers_chance));
        let is_excused = self.excused.iter().any(|excused| excused.is_none() || excused.as_deref() == mode);
        line.is_some_and(|(own, _)| *own == measure) && !is_excused && (measure.is_chance() || !self.needs_chance)
    }
}

impl Sequence {
    fn new(project: &Project, members: &[Member]) -> Result<Self> {
        let mut sequence = Self { total: members.len(), by_name: HashMap::new(), pinned_lines: Vec::new() };
        for (mode, measure, points) in lines(project) {
            let Points::Pinned(pins) = points else { continue };
            if sequence.by_name.is_empty() {
                for (place, member) in members.iter().enumerate() {
                    sequence.by_name.entry(member.name.clone()).or_default().push(place);
                }
            }
            for (name, (_, place)) in pins {
                sequence.check_pin(name, members).map_err(|error| error.at(place.clone()))?;
            }
            let counts =
                |member: &Member| pins.contains_key(&member.name) || member.follows(project, mode.as_deref(), measure);
            let distances = distances(&members.iter().map(counts).collect::<Vec<_>>());
            sequence.pinned_lines.push(PinnedLine { mode: mode.clone(), measure, distances });
        }
        Ok(sequence)
    }

    /// Fails unless exactly one level has this name.
    fn check_pin(&self, name: &str, members: &[Member]) -> Result<()> {
        match self.by_name.get(name).map(Vec::len) {
            Some(1) => Ok(()),
            Some(_) => {
                Err(Error::invalid(format!("several levels are called {}", quote(name))).fix("rename all but one"))
            }
            None => {
                let error =
                    Error::invalid(format!("the curve is pinned to {}, and no level is called that", quote(name)));
                Err(error.or_fix(suggest(name, members.iter().map(|member| member.name.as_str()))))
            }
        }
    }

    /// The value of a line at the level in this `place`.
    fn value_at(&self, place: usize, mode: Option<&str>, measure: Measure, points: &Points) -> Option<Fraction> {
        match points {
            Points::Even(points) => {
                let along = |at: usize, of: usize| fraction(at as i64, of.max(2) as i64 - 1);
                let spread = points.iter().enumerate().map(|(at, point)| (along(at, points.len()), point));
                interpolate(spread.collect(), &along(place, self.total))
            }
            Points::Pinned(pins) => {
                let is_wanted = |line: &&PinnedLine| line.mode.as_deref() == mode && line.measure == measure;
                let distances = &self.pinned_lines.iter().find(is_wanted)?.distances;
                let mut placed = Vec::new();
                for (name, (point, _)) in pins {
                    placed.push((distances[self.by_name.get(name)?[0]].clone(), point));
                }
                interpolate(placed, distances.get(place)?)
            }
        }
    }
}

/// How far along a line each level is, given which levels count. Each that counts is one step past the last. The others
/// are spread evenly between those, so that adding one moves no level that counts.
fn distances(counts: &[bool]) -> Vec<Fraction> {
    let mut distances = Vec::with_capacity(counts.len());
    for (steps_before, run) in (0..).zip(counts.split_inclusive(|&counts| counts)) {
        let length = run.len() as i64;
        let parts = if run.last() == Some(&true) { length } else { length + 1 };
        distances.extend((1..=length).map(|part| fraction(steps_before * parts + part, parts)));
    }
    distances
}

/// The value at `here` of straight lines through the `points`. Beyond the ends it is flat.
fn interpolate(mut points: Vec<(Fraction, &Fraction)>, here: &Fraction) -> Option<Fraction> {
    points.sort();
    let (before, after) = points.split_at(points.partition_point(|(at, _)| at <= here));
    match (before.last(), after.first()) {
        (Some((from, low)), Some((to, high))) => Some(*low + (*high - *low) * (here - from) / (to - from)),
        (Some((_, end)), None) | (None, Some((_, end))) => Some((*end).clone()),
        (None, None) => None,
    }
}

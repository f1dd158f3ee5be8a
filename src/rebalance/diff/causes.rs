//! What has changed between two versions, and which results each change can reach.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::{Cause, Level, Side};
use crate::calibrate::Reach;
use crate::error::Place;
use crate::load::difference::Difference;
use crate::load::toml::Key;
use crate::paths::relative;
use crate::rebalance::identity;
use crate::words::plain_key;

pub struct Causes<'a> {
    /// The old version and the new.
    sides: [&'a Side<'a>; 2],
    pub all: Vec<Cause>,
    /// The differences between two projects, each with its cause.
    of_projects: HashMap<[usize; 2], Vec<(Key, usize)>>,
    /// The cause that a map file is, if it differs.
    of_files: HashMap<String, Option<usize>>,
    of_curve: Option<usize>,
}

impl<'a> Causes<'a> {
    pub fn new(sides: [&'a Side<'a>; 2]) -> Self {
        Self { sides, all: Vec::new(), of_projects: HashMap::new(), of_files: HashMap::new(), of_curve: None }
    }

    /// The causes that bear on a level, each with the results that it can reach.
    pub fn of(&mut self, levels: [Option<&Level<'_>>; 2]) -> Vec<(usize, Reach)> {
        let names = levels.map(|level| level.map(|level| level.written.name().to_owned()));
        let [Some(old), Some(new)] = levels else {
            let at = usize::from(levels[1].is_some());
            let place = levels[at].map(|level| level.written.line()).unwrap_or_default();
            return vec![(self.add(at, "level", names, &place), Reach::default())];
        };
        let mut found = Vec::new();
        let is_renamed = names[0] != names[1] && !(old.written.is_numbered() && new.written.is_numbered());
        if is_renamed || old.name != new.name {
            let names = if is_renamed { names } else { [Some(old.name.clone()), Some(new.name.clone())] };
            self.add(1, if is_renamed { "name" } else { "file" }, names, &new.written.line());
        }
        // A level that starts or stops depending on its hero has other rows for all of them.
        let keeps_heroes = old.outline.depends_on_heroes() == new.outline.depends_on_heroes();
        let reach = |key: &Key, is_own: bool| match (&*plain_key(key.steps()[0]), &key.steps()[1..]) {
            ("modes", [mode, ..]) => Reach::mode(Some(mode)),
            ("curve", _) if !is_own => Reach::mode(None),
            ("heroes", [hero, _, ..]) if keeps_heroes => Reach::hero(hero),
            _ => Reach::default(),
        };
        let projects = [old, new].map(|level| identity(&level.written.project));
        if !self.of_projects.contains_key(&projects) {
            let differences = new.written.project.differences(&old.written.project);
            let causes = differences.into_iter().map(|it| (it.key.clone(), self.add_difference(it, None))).collect();
            self.of_projects.insert(projects, causes);
        }
        let is_read = |key: &Key| [old, new].iter().any(|level| level.written.reads(&level.outline, &key.steps()));
        let shared = self.of_projects[&projects].iter().filter(|(key, _)| is_read(key));
        found.extend(shared.map(|(key, cause)| (*cause, reach(key, false))));
        for difference in new.written.differences(&old.written) {
            found.push((self.all.len(), reach(&difference.key, true)));
            self.add_difference(difference, Some(new.written.name()));
        }
        found.extend(self.of_maps([old, new], found.is_empty()).into_iter().map(|cause| (cause, Reach::default())));
        for mode in self.shifted_curves([old, new]) {
            let is_curve = |cause: usize| {
                let steps: Vec<&str> = self.all[cause].key.split('.').collect();
                self.of_curve == Some(cause) || matches!(steps[..], ["curve", ..] | ["modes", _, "curve", ..])
            };
            if !found.iter().any(|(cause, reach)| reach.covers(mode.as_deref(), None) && is_curve(*cause)) {
                let place = Place { file: new.written.project.path().map(Path::to_owned), ..Place::default() };
                self.of_curve = self
                    .of_curve
                    .or_else(|| Some(self.add(1, "the levels' places on the curve", [None, None], &place)));
                found.extend(self.of_curve.map(|cause| (cause, Reach::mode(mode.as_deref()))));
            }
        }
        found
    }

    /// The map files that differ. One that only one version reads is a cause if that `is_all` that differs.
    fn of_maps(&mut self, levels: [&Level<'_>; 2], is_all: bool) -> Vec<usize> {
        let [old, new]: [BTreeSet<String>; 2] =
            [0, 1].map(|at| levels[at].outline.inputs.iter().map(|path| relative(path, self.sides[at].root)).collect());
        let mut found = Vec::new();
        for name in old.union(&new) {
            let is_shared = old.contains(name) && new.contains(name);
            let place = Place { file: Some(self.sides[1].root.join(name)), ..Place::default() };
            if is_shared && !self.of_files.contains_key(name) {
                let [before, after] = [0, 1].map(|at| {
                    levels[at]
                        .written
                        .project
                        .disk
                        .enter(|| crate::load::read_bytes(&self.sides[at].root.join(name)).ok())
                });
                let cause = (before != after).then(|| self.add(1, "the map", [None, None], &place));
                self.of_files.insert(name.clone(), cause);
            }
            if is_shared {
                found.extend(self.of_files[name]);
            } else if is_all && new.contains(name) {
                found.push(self.add(1, "the map", [None, None], &place));
            }
        }
        found
    }

    /// The modes in which a curve asks something else of the level.
    fn shifted_curves(&self, levels: [&Level<'_>; 2]) -> Vec<Option<String>> {
        let modes = levels[1].written.project.curves.iter().map(|(mode, _)| mode);
        let is_shifted = |mode: &&Option<String>| {
            let [old, new]: [Vec<_>; 2] = [0, 1].map(|at| {
                let (level, places) = (&levels[at].written, &self.sides[at].places);
                let expect = |(prefers_chance, map)| places.expect(level, map, mode.as_deref(), prefers_chance);
                level.follows_chance_curve().into_iter().zip(0..).map(|it| expect(it).map(|it| it.ranges)).collect()
            });
            old != new
        };
        modes.filter(|mode| !levels[1].written.has_own_expect(mode.as_deref())).filter(is_shifted).cloned().collect()
    }

    fn add_difference(&mut self, Difference { key, values, place }: Difference, level: Option<&str>) -> usize {
        let cause = self.add(1, &key.to_string(), values, &place);
        self.all[cause].level = level.map(String::from);
        cause
    }

    fn add(&mut self, side: usize, key: &str, [old, new]: [Option<String>; 2], place: &Place) -> usize {
        let file = place.file.as_ref().map(|file| relative(file, self.sides[side].root)).unwrap_or_default();
        let line = place.line.filter(|_| side == 1);
        self.all.push(Cause { key: key.to_owned(), old, new, level: None, file, line, rows: Vec::new() });
        self.all.len() - 1
    }
}

//! What has changed between two versions, and which results each change can reach.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Cause, Level, Side};
use crate::calibrate::Reach;
use crate::error::Place;
use crate::level::Kind;
use crate::load::difference::Difference;
use crate::load::toml::Key;
use crate::load::{is_same_content, read_bytes};
use crate::paths::relative;
use crate::rebalance::identity;
use crate::words::plain_key;

/// The old version of a level, and the new.
type Versions<'a> = [&'a Level<'a>; 2];
/// Causes, by their places in the list of all, each with the results that it can reach.
type Found = Vec<(usize, Reach)>;

pub struct Causes<'a> {
    /// The old version and the new.
    sides: [&'a Side<'a>; 2],
    pub all: Vec<Cause>,
    /// The differences between two projects: the keys by which each may be read, and its cause.
    of_projects: HashMap<[usize; 2], Vec<(Vec<Key>, usize)>>,
    /// The cause that a file is, if it differs.
    of_files: HashMap<String, Option<usize>>,
    of_curve: Option<usize>,
}

impl<'a> Causes<'a> {
    pub fn new(sides: [&'a Side<'a>; 2]) -> Self {
        Self { sides, all: Vec::new(), of_projects: HashMap::new(), of_files: HashMap::new(), of_curve: None }
    }

    /// The causes that bear on a level.
    pub fn of(&mut self, levels: [Option<&Level<'_>>; 2]) -> Found {
        let [Some(old), Some(new)] = levels else {
            let side = usize::from(levels[1].is_some());
            let names = levels.map(|level| level.map(|level| level.written.name().to_owned()));
            let place = levels[side].map(|level| level.written.line()).unwrap_or_default();
            return vec![(self.add(side, "level", names, &place), Reach::default())];
        };
        let levels = [old, new];
        self.add_renaming(levels);
        let (mut found, unread) = self.of_project(levels);
        for difference in new.written.differences(&old.written) {
            let reach = reach(levels, &difference.key);
            found.push((self.add_difference(difference, Some(new.written.name())), reach));
        }
        let what = if new.written.kind() == Ok(Kind::Dungeon) { "the map" } else { "the file" };
        for (name, paths) in self.pair_files(&levels.map(|level| level.reading.files.iter().collect())) {
            found.extend(self.of_file(levels, name, &paths, what).map(|cause| (cause, Reach::default())));
        }
        self.add_shifted_curves(levels, &mut found);
        self.add_unexplained(levels, &unread, &mut found);
        found
    }

    /// A new name or file moves no result.
    fn add_renaming(&mut self, [old, new]: Versions<'_>) {
        let names = [old, new].map(|level| Some(level.written.name().to_owned()));
        let are_numbered = old.written.is_numbered() && new.written.is_numbered();
        if names[0] != names[1] && !are_numbered {
            self.add(1, "name", names, &new.written.line());
        } else if old.name != new.name {
            self.add(1, "file", [Some(old.name.clone()), Some(new.name.clone())], &new.written.line());
        }
    }

    /// The changes to the project that the level may read, and those that it is known not to.
    fn of_project(&mut self, levels @ [old, new]: Versions<'_>) -> (Found, Vec<usize>) {
        let projects = levels.map(|level| identity(&level.written.project));
        if !self.of_projects.contains_key(&projects) {
            let differences = new.written.project.differences(&old.written.project).into_iter();
            let causes = differences.map(|(change, keys)| (keys, self.add_difference(change, None))).collect();
            self.of_projects.insert(projects, causes);
        }
        let is_read = |key: &&Key| levels.iter().any(|level| level.written.reads(&level.outline, &key.steps()));
        let mut found = Found::new();
        let mut unread = Vec::new();
        for (keys, cause) in &self.of_projects[&projects] {
            match keys.iter().find(is_read) {
                Some(key) => found.push((*cause, reach(levels, key))),
                None => unread.push(*cause),
            }
        }
        (found, unread)
    }

    /// If the level loads otherwise and no cause accounts for that, every other change that it could see is blamed.
    fn add_unexplained(&mut self, levels @ [old, new]: Versions<'_>, unread: &[usize], found: &mut Found) {
        let mut cases = new.reading.changed_cases(&old.reading);
        cases.retain(|(mode, hero)| !found.iter().any(|(_, reach)| reach.covers(mode.as_deref(), hero.as_deref())));
        if cases.is_empty() {
            return;
        }
        let mut suspects = unread.to_vec();
        let files = levels.map(|level| level.written.project.inputs.iter().chain([&level.file.path]).collect());
        let files = self.pair_files(&files);
        let named = |cause: usize| self.all[cause].file.clone();
        let keyed: HashSet<String> =
            unread.iter().chain(found.iter().map(|(cause, _)| cause)).copied().map(named).collect();
        for (name, paths) in files {
            // A file whose keys are among the suspects need not be named as a whole.
            if unread.is_empty() || !keyed.contains(&name) {
                suspects.extend(self.of_file(levels, name, &paths, "the file"));
            }
        }
        for (mode, hero) in cases {
            found.extend(suspects.iter().map(|&cause| (cause, Reach::case(mode.as_deref(), hero.as_deref()))));
        }
    }

    /// Each file that either version reads, by its name from the project's folder, with its path in both.
    fn pair_files(&self, files: &[Vec<&PathBuf>; 2]) -> BTreeMap<String, [PathBuf; 2]> {
        let mut pairs = BTreeMap::new();
        let [old_paths, new_paths] = files.each_ref().map(|paths| paths.iter().collect::<HashSet<_>>());
        for (side, paths) in files.iter().enumerate() {
            for path in paths {
                // An absolute path is the same in both, wherever the old version is kept.
                let is_shared = old_paths.contains(path) && new_paths.contains(path);
                let name = relative(path, self.sides[if is_shared { 1 } else { side }].root);
                let pair = pairs.entry(name).or_insert_with_key(|name| self.sides.map(|side| side.root.join(name)));
                pair[side].clone_from(path);
            }
        }
        pairs
    }

    /// The cause that a file is, if it came, went or changed.
    fn of_file(&mut self, levels: Versions<'_>, name: String, paths: &[PathBuf; 2], what: &str) -> Option<usize> {
        if let Some(&known) = self.of_files.get(&name) {
            return known;
        }
        let contents = [0, 1].map(|side| levels[side].written.project.disk.enter(|| read_bytes(&paths[side]).ok()));
        let place = Place { file: Some(self.sides[1].root.join(&name)), ..Place::default() };
        let file_name = Path::new(&name).file_name().map(|name| name.to_string_lossy().into_owned());
        let cause = match contents {
            [None, None] => None,
            [Some(old), Some(new)] if is_same_content(&old, &new) => None,
            [Some(_), Some(_)] => Some(self.add(1, what, [None, None], &place)),
            [None, Some(_)] => Some(self.add(1, "input", [None, file_name], &place)),
            [Some(_), None] => Some(self.add(1, "input", [file_name, None], &place)),
        };
        self.of_files.insert(name, cause);
        cause
    }

    /// Other levels that come or go move a level along the curve.
    fn add_shifted_curves(&mut self, levels: Versions<'_>, found: &mut Found) {
        for mode in self.shifted_curves(levels) {
            let is_curve = |cause: usize| {
                let steps: Vec<&str> = self.all[cause].key.split('.').collect();
                self.of_curve == Some(cause) || matches!(steps[..], ["curve", ..] | ["modes", _, "curve", ..])
            };
            if found.iter().any(|(cause, reach)| reach.covers(mode.as_deref(), None) && is_curve(*cause)) {
                continue;
            }
            let place = Place { file: levels[1].written.project.path().map(Path::to_owned), ..Place::default() };
            let known = self.of_curve;
            let cause = known.unwrap_or_else(|| self.add(1, "the levels' places on the curve", [None, None], &place));
            self.of_curve = Some(cause);
            found.push((cause, Reach::mode(mode.as_deref())));
        }
    }

    /// The modes in which a curve asks something else of the level.
    fn shifted_curves(&self, levels: Versions<'_>) -> Vec<Option<String>> {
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

/// The results that a key of the level or of its project can reach.
fn reach([old, new]: Versions<'_>, key: &Key) -> Reach {
    // A level that starts or stops depending on its hero has other rows for all of them.
    let keeps_heroes = old.outline.depends_on_heroes() && new.outline.depends_on_heroes();
    match (&*plain_key(key.steps()[0]), &key.steps()[1..]) {
        ("modes", [mode, ..]) => Reach::mode(Some(mode)),
        ("curve", _) => Reach::mode(None),
        ("heroes", [hero, _, ..]) if keeps_heroes => Reach::hero(hero),
        _ => Reach::default(),
    }
}

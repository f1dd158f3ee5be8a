//! What has changed between two versions, and which results each change can reach.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::moved::Cause;
use super::reload::Unexplained;
use super::versions::{LevelVersion, NEW, OLD, Pair, ProjectVersion};
use crate::calibrate::Reach;
use crate::level::{Interval, Measure};
use crate::load::difference::Difference;
use crate::load::toml::Key;
use crate::rebalance::identity;
use crate::result::kind::Kind;
use crate::support::error::Place;
use crate::support::paths::relative;
use crate::support::words::plain_key;
use crate::text::{is_same_content, read_bytes, workbook};

/// The old version of a level and the new.
type Versions<'a> = [&'a LevelVersion<'a>; 2];
/// Causes, by their indexes in the list of all, each with the results that it can reach.
type Found = Vec<(usize, Reach)>;

/// The causes that have been found so far. One that bears on many levels is listed once.
pub struct Causes<'a> {
    sides: [&'a ProjectVersion<'a>; 2],
    pub all: Vec<Cause>,
    /// By the identities of the old project and the new.
    of_projects: HashMap<[usize; 2], Rc<ProjectChanges>>,
    /// By the file's name. `None` stands for a file that has not changed.
    of_files: HashMap<String, Option<usize>>,
    of_curve: Option<usize>,
}

/// What differs between two versions of a project.
struct ProjectChanges {
    /// Each cause, with all the keys by which a level may read it.
    causes: Vec<(usize, Vec<Key>)>,
    /// The names of the things that differ, if nothing else does.
    only_things: Option<Vec<String>>,
}

/// A level that may load differently for some other reason than the causes that were found for it.
pub struct Suspect<'a> {
    pub levels: Versions<'a>,
    /// The changes to its project that it is thought not to read.
    unread: Vec<usize>,
}

impl<'a> Causes<'a> {
    pub fn new(sides: [&'a ProjectVersion<'a>; 2]) -> Self {
        Self { sides, all: Vec::new(), of_projects: HashMap::new(), of_files: HashMap::new(), of_curve: None }
    }

    /// The causes that are known to bear on a level. Unless those must be all, it is also a suspect.
    pub fn of<'l>(&mut self, pair: Pair<'l>) -> (Found, Option<Suspect<'l>>) {
        let [Some(old), Some(new)] = pair else {
            return (vec![(self.add_level(pair), Reach::default())], None);
        };
        let levels = [old, new];
        self.add_renaming(levels);
        let project = self.of_project(levels);
        let mut found = Found::new();
        let mut unread = Vec::new();
        for (cause, keys) in &project.causes {
            match keys.iter().find(|key| reads(old, key) || reads(new, key)) {
                Some(key) => found.push((*cause, reach(levels, key))),
                None => unread.push(*cause),
            }
        }
        for difference in new.definition.differences(&old.definition) {
            let reach = reach(levels, &difference.key);
            found.push((self.add_difference(difference, Some(new.definition.name())), reach));
        }
        let what = if new.definition.kind().is_ok_and(Kind::has_map) { "the map" } else { "the file" };
        for (name, paths) in self.pair_files([&old.outline.inputs, &new.outline.inputs]) {
            if !has_same_sheets(levels, &paths)
                && let Some(cause) = self.of_file(levels, name, &paths, what)
            {
                found.push((cause, Reach::default()));
            }
        }
        self.add_shifted_curves(levels, &mut found);
        let suspect = if self.sees_no_other_change(levels, &project) { None } else { Some(Suspect { levels, unread }) };
        (found, suspect)
    }

    /// Whether the level says the same, reads the same files, and can see no change in its project. Then it need not
    /// be loaded again: a change inside one of its files is a cause already.
    fn sees_no_other_change(&self, [old, new]: Versions<'_>, project: &ProjectChanges) -> bool {
        let Some(things) = &project.only_things else { return false };
        let input_names = |level: &LevelVersion<'_>, side: usize| -> BTreeSet<String> {
            level.outline.inputs.iter().map(|path| relative(path, self.sides[side].root)).collect()
        };
        new.definition.says_the_same(&old.definition)
            && input_names(old, OLD) == input_names(new, NEW)
            && old.definition.is_independent_of(&old.outline, things)
            && new.definition.is_independent_of(&new.outline, things)
    }

    /// For the cases that no `known` cause explains, blames every other change that the level could see.
    pub fn blame(&mut self, suspect: &Suspect<'_>, known: &[usize], unexplained: &Unexplained) -> Found {
        if unexplained.cases.is_empty() {
            return Found::new();
        }
        let Suspect { levels, unread } = suspect;
        let mut files = unexplained.inputs.clone();
        for (files, level) in files.iter_mut().zip(levels) {
            files.extend(level.definition.project.inputs.iter().cloned());
            files.insert(level.file.path.clone());
        }
        // If some keys are blamed, a file whose keys are listed need not be named as a whole.
        let mut listed = HashSet::new();
        if !unread.is_empty() {
            listed.extend(unread.iter().chain(known).map(|&cause| self.all[cause].file.clone()));
        }
        let mut blamed = unread.clone();
        for (name, paths) in self.pair_files(files.each_ref()) {
            if !listed.contains(&name) {
                blamed.extend(self.of_file(*levels, name, &paths, "the file"));
            }
        }
        let mut found = Found::new();
        for case in &unexplained.cases {
            for &cause in &blamed {
                found.push((cause, Reach::case(case.mode.as_deref(), case.hero.as_deref())));
            }
        }
        found
    }

    /// Adds the cause that a level has come or gone.
    fn add_level(&mut self, pair: Pair<'_>) -> usize {
        let side = if pair[NEW].is_some() { NEW } else { OLD };
        let names = pair.map(|level| Some(level?.definition.name().to_owned()));
        let place = pair[side].map(|level| level.definition.line()).unwrap_or_default();
        self.add(side, "level", names, &place)
    }

    /// A new name or file is listed, but reaches no result.
    fn add_renaming(&mut self, [old, new]: Versions<'_>) {
        let are_numbered = old.definition.is_numbered() && new.definition.is_numbered();
        if old.name() != new.name() && !are_numbered {
            self.add(NEW, "name", [Some(old.name()), Some(new.name())], &new.definition.line());
        } else if old.file_name != new.file_name {
            self.add(NEW, "file", [Some(old.file_name.clone()), Some(new.file_name.clone())], &new.definition.line());
        }
    }

    fn of_project(&mut self, levels: Versions<'_>) -> Rc<ProjectChanges> {
        let old = &levels[OLD].definition.project;
        let new = &levels[NEW].definition.project;
        let identities = [identity(old), identity(new)];
        if let Some(known) = self.of_projects.get(&identities) {
            return known.clone();
        }
        let mut causes = Vec::new();
        for (difference, keys) in new.differences(old) {
            causes.push((self.add_difference(difference, None), keys));
        }
        let changes = Rc::new(ProjectChanges { causes, only_things: new.differs_only_in_things(old) });
        self.of_projects.insert(identities, changes.clone());
        changes
    }

    /// Each file that either version reads, by its name from the project's folder, with its path in both versions.
    fn pair_files(&self, files: [&BTreeSet<PathBuf>; 2]) -> BTreeMap<String, [PathBuf; 2]> {
        let mut pairs = BTreeMap::new();
        for side in [OLD, NEW] {
            for path in files[side] {
                // An absolute path is the same in both, wherever the old version is kept.
                let is_shared = files[OLD].contains(path) && files[NEW].contains(path);
                let root = if is_shared { self.sides[NEW].root } else { self.sides[side].root };
                let name = relative(path, root);
                let pair = pairs.entry(name).or_insert_with_key(|name| self.sides.map(|side| side.root.join(name)));
                pair[side].clone_from(path);
            }
        }
        pairs
    }

    /// The cause that a file is, if it came, went or changed. `what` is what to call it if it changed.
    fn of_file(&mut self, levels: Versions<'_>, name: String, paths: &[PathBuf; 2], what: &str) -> Option<usize> {
        if let Some(&known) = self.of_files.get(&name) {
            return known;
        }
        let place = Place { file: Some(self.sides[NEW].root.join(&name)), ..Place::default() };
        let file_name = Path::new(&name).file_name().map(|name| name.to_string_lossy().into_owned());
        let cause = match contents(levels, paths) {
            [None, None] => None,
            [Some(old), Some(new)] if is_same_content(&old, &new) => None,
            [Some(_), Some(_)] => Some(self.add(NEW, what, [None, None], &place)),
            [None, Some(_)] => Some(self.add(NEW, "input", [None, file_name], &place)),
            [Some(_), None] => Some(self.add(NEW, "input", [file_name, None], &place)),
        };
        self.of_files.insert(name, cause);
        cause
    }

    /// Other levels that come or go move a level along the curve. That is a cause unless the curve itself has changed.
    fn add_shifted_curves(&mut self, levels: Versions<'_>, found: &mut Found) {
        let level = &levels[NEW].definition;
        for (mode, _) in &level.project.curves {
            let mode = mode.as_deref();
            if level.has_own_expect(mode) || self.asked(levels, OLD, mode) == self.asked(levels, NEW, mode) {
                continue;
            }
            if !found.iter().any(|(cause, reach)| reach.covers(mode, None) && self.is_of_curve(*cause)) {
                found.push((self.shift_of_curve(level.project.path()), Reach::mode(mode)));
            }
        }
    }

    /// What the curve of a mode asks of each map in one version of a level.
    fn asked(&self, levels: Versions<'_>, side: usize, mode: Option<&str>) -> Vec<Option<Vec<(Measure, Interval)>>> {
        let level = &levels[side].definition;
        let mut asked = Vec::new();
        for (map, by_chance) in level.follows_chance_curve().into_iter().enumerate() {
            asked.push(self.sides[side].places.expect(level, map, mode, by_chance).map(|expect| expect.ranges));
        }
        asked
    }

    fn is_of_curve(&self, cause: usize) -> bool {
        let steps: Vec<&str> = self.all[cause].key.split('.').collect();
        matches!(steps[..], ["curve", ..] | ["modes", _, "curve", ..])
    }

    /// The one cause that stands for all shifts along a curve.
    fn shift_of_curve(&mut self, project_file: Option<&Path>) -> usize {
        if let Some(known) = self.of_curve {
            return known;
        }
        let place = Place { file: project_file.map(Path::to_owned), ..Place::default() };
        let cause = self.add(NEW, "the levels' places on the curve", [None, None], &place);
        self.of_curve = Some(cause);
        cause
    }

    fn add_difference(&mut self, Difference { key, values, place }: Difference, level: Option<&str>) -> usize {
        let cause = self.add(NEW, &key.to_string(), values, &place);
        self.all[cause].level = level.map(String::from);
        cause
    }

    /// Adds a cause whose `place` is in the version `side`, and gives its index.
    fn add(&mut self, side: usize, key: &str, [old, new]: [Option<String>; 2], place: &Place) -> usize {
        let file = place.file.as_ref().map(|file| relative(file, self.sides[side].root)).unwrap_or_default();
        let line = if side == NEW { place.line } else { None };
        self.all.push(Cause { key: key.to_owned(), old, new, level: None, file, line, rows: Vec::new(), unproven: 0 });
        self.all.len() - 1
    }
}

/// The old version of a file and the new, as far as they can be read.
fn contents(levels: Versions<'_>, paths: &[PathBuf; 2]) -> [Option<Vec<u8>>; 2] {
    [OLD, NEW].map(|side| levels[side].definition.project.disk.enter(|| read_bytes(&paths[side]).ok()))
}

/// Whether a file is a workbook in which the level's maps are unchanged, whatever has happened to its other sheets.
fn has_same_sheets(levels: Versions<'_>, paths: &[PathBuf; 2]) -> bool {
    if !workbook::has_ending(&paths[NEW]) {
        return false;
    }
    let [Some(old), Some(new)] = contents(levels, paths) else { return false };
    if old == new {
        return true;
    }
    let level = &levels[NEW].definition;
    let maps = level.modes().map(Some).chain([None]).flat_map(|mode| level.map_files(mode));
    let sheets: BTreeSet<Option<String>> =
        maps.filter(|(path, _)| path.file_name() == paths[NEW].file_name()).map(|(_, sheet)| sheet).collect();
    !sheets.is_empty()
        && sheets.iter().all(|sheet| {
            let text = |bytes| workbook::export(bytes, sheet.as_deref()).ok().map(|(text, _)| text);
            text(&old).is_some_and(|old| Some(old) == text(&new))
        })
}

fn reads(level: &LevelVersion<'_>, key: &Key) -> bool {
    level.definition.reads(&level.outline, &key.steps())
}

/// The results that a key of the level or of its project can reach.
fn reach([old, new]: Versions<'_>, key: &Key) -> Reach {
    // A level that starts or stops depending on its hero has other rows for all of them.
    let keeps_heroes = old.outline.depends_on_heroes() && new.outline.depends_on_heroes();
    // A battle's rows are those of parties, and a hero may be in any of them.
    let has_parties = [old, new].iter().any(|level| level.definition.kind().is_ok_and(Kind::has_party));
    match (&*plain_key(key.steps()[0]), &key.steps()[1..]) {
        ("modes", [mode, ..]) => Reach::mode(Some(mode)),
        ("curve", _) => Reach::mode(None),
        ("heroes", [hero, _, ..]) if keeps_heroes && !has_parties => Reach::hero(hero),
        _ => Reach::default(),
    }
}

//! Lists every key that a legend could have for a map, for `calibra legend`: how much the key covers, where, and what
//! it seems to be.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::editor::count::{self, Occurrence};
pub use super::editor::keys::KeyKind;
use super::editor::keys::PossibleKey;
use super::file::MapFormat;
pub use super::guess::Guess;
use super::symbols::built_in;
use super::{guess, picture, sheet};
use crate::support::error::{Error, Result};
use crate::support::paths::natural_order;
use crate::text;

pub struct Census {
    /// Sorted by their kinds, and then by their keys.
    pub entries: Vec<CensusEntry>,
    /// How many cells of a Tiled map have no tile, and the first of them.
    pub void: Option<(usize, [usize; 2])>,
    /// Whether the map is a picture or a sheet, whose entries are its symbols.
    pub has_symbols: bool,
    /// Whether the map needs a start, and a goal, for which no entry was chosen.
    pub lacks: [bool; 2],
}

pub struct CensusEntry {
    pub kind: KeyKind,
    pub key: String,
    /// The file that a tile is drawn from, if it has one of its own.
    pub image: Option<String>,
    pub cells: usize,
    /// The first cell, and its level in an LDtk project. It is `None` for what lies off the map.
    pub first: Option<([usize; 2], Option<String>)>,
    pub guess: Option<Guess>,
    /// Whether the guess can be used as it is.
    pub is_chosen: bool,
    /// Whether all that the key matches has a meaning even without the key.
    pub acts: bool,
    /// How doubtful the guess is.
    doubt: usize,
    /// How many tiles or objects the key matches in each level.
    counts: HashMap<Option<String>, usize>,
}

/// The entries so far, by their keys.
type Entries = IndexMap<String, CensusEntry>;

impl Census {
    /// Counts the map at `path`, which may name a sheet. `level` chooses one level of an LDtk project.
    pub fn of(path: &Path, level: Option<&str>) -> Result<Self> {
        let (path, sheet) = &text::workbook::split_sheet(path);
        let format = MapFormat::of(path).map_err(|error| error.in_file(path))?;
        if level.is_some() && format != MapFormat::Ldtk {
            let error = Error::usage("only an LDtk project has levels to choose from");
            return Err(error.fix("leave out --level").in_file(path));
        }
        let has_symbols = !matches!(format, MapFormat::Tiled | MapFormat::Ldtk);
        let mut entries = Entries::new();
        let void = if has_symbols {
            add_symbols(&mut entries, path, sheet.as_deref(), format)?;
            None
        } else {
            count::each_occurrence(path, format, level, &mut |occurrence| add(&mut entries, occurrence))?
        };
        let mut entries: Vec<CensusEntry> = entries.into_values().collect();
        entries.sort_by(|a, b| a.kind.cmp(&b.kind).then_with(|| natural_order(a.key.as_bytes(), b.key.as_bytes())));
        let mut census = Self { entries, void, has_symbols, lacks: [false; 2] };
        let has_start = census.choose_end("S", Guess::Start);
        let has_goal = census.choose_end("G", Guess::Goal);
        if !format.has_defaults() {
            census.lacks = [!has_start, !has_goal];
        }
        Ok(census)
    }

    /// Chooses an entry for the start or the goal, unless the map has its built-in `symbol`. Returns whether it now has
    /// one. No level may have two; beyond that, the entry in the most levels wins, and then the least doubtful.
    fn choose_end(&mut self, symbol: &str, end: Guess) -> bool {
        if self.has_symbols && self.entries.iter().any(|entry| entry.key == symbol) {
            return true;
        }
        let candidates = self.entries.iter_mut().filter(|entry| {
            entry.guess == Some(end) && entry.first.is_some() && entry.counts.values().all(|&count| count == 1)
        });
        let Some(best) = candidates.min_by_key(|entry| (Reverse(entry.counts.len()), entry.doubt)) else {
            return false;
        };
        best.is_chosen = true;
        true
    }
}

/// Adds an entry for each symbol of a picture or a sheet.
fn add_symbols(entries: &mut Entries, path: &Path, sheet: Option<&str>, format: MapFormat) -> Result<()> {
    // How often each symbol occurs, and its first cell.
    let mut tallies: IndexMap<String, (usize, [usize; 2])> = IndexMap::new();
    let mut see = |symbol: &str, cell| {
        if let Some((count, _)) = tallies.get_mut(symbol) {
            *count += 1;
        } else {
            tallies.insert(symbol.to_owned(), (1, cell));
        }
    };
    if format == MapFormat::Picture {
        picture::each_symbol(&text::read(path)?, &mut see);
    } else {
        sheet::each_symbol(path, sheet, &mut see).map_err(|error| error.in_file(path))?;
    }
    for (key, (count, first)) in tallies {
        let acts = built_in(&key).is_some();
        let keys = vec![PossibleKey { kind: KeyKind::Class, guess: guess::of_name(&key), key }];
        add(entries, Occurrence { level: None, keys, image: None, count, cells: count, first: Some(first), acts });
    }
    Ok(())
}

/// Counts an occurrence in the entry of each key that would match it.
fn add(entries: &mut Entries, mut occurrence: Occurrence<'_>) {
    let mut keys = std::mem::take(&mut occurrence.keys);
    // An object may have the same name as its class or its layer, and must count only once.
    keys.sort_by(|a, b| a.key.cmp(&b.key).then(a.kind.cmp(&b.kind)));
    keys.dedup_by(|a, b| a.key == b.key);
    for PossibleKey { kind, key, guess } in keys {
        let entry = entries.entry(key).or_insert_with_key(|key| CensusEntry::new(kind, key));
        // A tileset does not answer to a name that something else has.
        match (entry.kind == KeyKind::Tileset, kind == KeyKind::Tileset) {
            (true, false) => *entry = CensusEntry::new(kind, &entry.key),
            (false, true) => continue,
            _ => {}
        }
        // Once a key has matched something that may not be solid, it is never offered as a sure wall.
        if let Some((guess, doubt)) = guess
            && entry.guess != Some(Guess::WallPicture)
        {
            entry.guess = Some(guess);
            entry.doubt = doubt;
            entry.is_chosen = guess == Guess::Wall;
        }
        if kind == KeyKind::Tile {
            entry.image = occurrence.image.map(String::from);
        }
        entry.count(&occurrence);
    }
}

impl CensusEntry {
    fn new(kind: KeyKind, key: &str) -> Self {
        Self {
            kind,
            key: key.to_owned(),
            image: None,
            cells: 0,
            first: None,
            guess: None,
            is_chosen: false,
            acts: true,
            doubt: 0,
            counts: HashMap::new(),
        }
    }

    fn count(&mut self, occurrence: &Occurrence<'_>) {
        let level = occurrence.level.map(str::to_owned);
        self.cells += occurrence.cells;
        self.acts &= occurrence.acts;
        *self.counts.entry(level.clone()).or_default() += occurrence.count;
        if let Some(cell) = occurrence.first
            && self.first.as_ref().is_none_or(|(first, first_level)| *first_level == level && cell < *first)
        {
            self.first = Some((cell, level));
        }
    }
}

//! Every key that a legend could have for a map: how much each covers, where, and what it plainly is.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::editor::census::{self, Sighting};
use super::editor::offers::Offer;
pub use super::editor::offers::Sort;
use super::form::Form;
use super::guess;
pub use super::guess::Guess;
use super::symbols::built_in;
use super::{picture, sheet};
use crate::error::{Error, Result};
use crate::load::text;
use crate::paths::natural_order;

pub struct Census {
    /// In the order of their sorts.
    pub entries: Vec<Entry>,
    /// How many cells of a Tiled map have no tile, and the first.
    pub void: Option<(usize, [usize; 2])>,
    /// Whether it is a picture or a sheet, whose entries are its symbols.
    pub has_symbols: bool,
    /// Whether the map needs a start, and a goal, that no entry was chosen for.
    pub lacks: [bool; 2],
}

pub struct Entry {
    pub sort: Sort,
    pub key: String,
    pub cells: usize,
    /// The first cell, and its level in an LDtk project. None for what lies off the map.
    pub first: Option<([usize; 2], Option<String>)>,
    pub guess: Option<Guess>,
    /// Whether the guess can be used as it is.
    pub is_chosen: bool,
    /// Whether properties give all of it a meaning without any key.
    pub acts: bool,
    /// The lower, the plainer the guess.
    doubt: usize,
    /// How many there are in each level.
    counts: HashMap<Option<String>, usize>,
}

impl Census {
    /// `level` chooses one level of an LDtk project.
    pub fn of(path: &Path, level: Option<&str>) -> Result<Self> {
        let form = Form::of(path).map_err(|error| error.in_file(path))?;
        if level.is_some() && form != Form::Ldtk {
            return Err(Error::usage("only an LDtk project has levels to choose from")
                .fix("leave out --level")
                .in_file(path));
        }
        let mut entries: IndexMap<String, Entry> = IndexMap::new();
        let (has_symbols, mut void) = (!matches!(form, Form::Tiled | Form::Ldtk), None);
        if has_symbols {
            let mut tallies: IndexMap<String, (usize, [usize; 2])> = IndexMap::new();
            let mut see = |symbol: &str, cell| match tallies.get_mut(symbol) {
                Some((count, _)) => *count += 1,
                None => _ = tallies.insert(symbol.to_owned(), (1, cell)),
            };
            if form == Form::Picture {
                picture::each_symbol(&text::read(path)?, &mut see);
            } else {
                sheet::each_symbol(path, &mut see).map_err(|error| error.in_file(path))?;
            }
            for (key, (count, first)) in tallies {
                let offers = vec![Offer { sort: Sort::Class, guess: guess::of_name(&key), key }];
                let acts = built_in(&offers[0].key).is_some();
                add(&mut entries, Sighting { level: None, offers, count, cells: count, first: Some(first), acts });
            }
        } else {
            void = census::count(path, form, level, &mut |sighting| add(&mut entries, sighting))?;
        }
        let is_marked = ["S", "G"].map(|symbol| has_symbols && entries.contains_key(symbol));
        let mut entries: Vec<Entry> = entries.into_values().collect();
        entries.sort_by(|a, b| a.sort.cmp(&b.sort).then_with(|| natural_order(a.key.as_bytes(), b.key.as_bytes())));
        let lacks = [0, 1].map(|end| {
            !is_marked[end] && !choose(&mut entries, [Guess::Start, Guess::Goal][end]) && !form.has_defaults()
        });
        Ok(Self { entries, void, has_symbols, lacks })
    }
}

fn add(entries: &mut IndexMap<String, Entry>, mut sighting: Sighting<'_>) {
    // An object may have the same name as its class or its layer.
    sighting.offers.sort_by(|a, b| a.key.cmp(&b.key).then(a.sort.cmp(&b.sort)));
    sighting.offers.dedup_by(|a, b| a.key == b.key);
    let level = sighting.level.map(str::to_owned);
    for Offer { sort, key, guess } in sighting.offers {
        let blank = |key: &String| Entry {
            sort,
            key: key.clone(),
            cells: 0,
            first: None,
            guess: None,
            is_chosen: false,
            acts: true,
            doubt: 0,
            counts: HashMap::new(),
        };
        let entry = entries.entry(key).or_insert_with_key(blank);
        // A tileset does not answer to a name that something else has.
        match (entry.sort == Sort::Tileset, sort == Sort::Tileset) {
            (true, false) => *entry = blank(&entry.key),
            (false, true) => continue,
            _ => {}
        }
        if let Some((guess, doubt)) = guess.filter(|_| entry.guess != Some(Guess::WallPicture)) {
            (entry.guess, entry.doubt, entry.is_chosen) = (Some(guess), doubt, guess == Guess::Wall);
        }
        entry.cells += sighting.cells;
        entry.acts &= sighting.acts;
        *entry.counts.entry(level.clone()).or_default() += sighting.count;
        if let Some(cell) = sighting.first
            && entry.first.as_ref().is_none_or(|(first, known)| *known == level && cell < *first)
        {
            entry.first = Some((cell, level.clone()));
        }
    }
}

/// Chooses the plainest start or goal of which no level has two. Gives whether there is one.
fn choose(entries: &mut [Entry], end: Guess) -> bool {
    let fits = |entry: &&mut Entry| {
        entry.guess == Some(end) && entry.first.is_some() && entry.counts.values().all(|&count| count == 1)
    };
    let best = entries.iter_mut().filter(fits).min_by_key(|entry| (Reverse(entry.counts.len()), entry.doubt));
    best.map(|entry| entry.is_chosen = true).is_some()
}

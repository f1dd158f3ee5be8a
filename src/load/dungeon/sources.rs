//! Fetches a dungeon's map from where the level has it: in its own table, in a file, or as several floors of either.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::passages::JoinedMap;
use super::spec::{DungeonSpec, FloorSpec};
use crate::dungeon::Cell;
use crate::load::common::things::Vocabulary;
use crate::load::common::{Loaded, existing_file, existing_file_and_sheet};
use crate::load::toml::Site;
use crate::load::toml::forms::{Matrix, Shorthand, Word};
use crate::maps::{self, Drawing, Legend, MapFormat, Notes, ReadOptions, Symbols, picture, ragged};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{list, quote};
use crate::text::disk::{self, Accesses};
use crate::text::numbers::amount;

/// The maps of a level. Each level of an LDtk project has a name; anything else gives one map without a name.
pub type NamedMaps = Vec<(Option<String>, Result<Arc<JoinedMap>>)>;

/// Reads the maps of one level, and notes what they use.
pub struct MapSources<'a> {
    spec: &'a DungeonSpec,
    vocabulary: &'a Arc<Vocabulary>,
    build_legend: &'a dyn Fn() -> Result<Legend>,
    /// The file that `map_project` names.
    project: Option<PathBuf>,
    cache: &'a MapCache,
    loaded: &'a mut Loaded,
    /// The format of each map that was read.
    pub formats: Vec<MapFormat>,
    /// The symbols and names in those maps, and every other key of the legend that matches something there.
    pub names: BTreeSet<String>,
}

impl<'a> MapSources<'a> {
    pub fn new(
        site: Site<'_>,
        spec: &'a DungeonSpec,
        vocabulary: &'a Arc<Vocabulary>,
        build_legend: &'a dyn Fn() -> Result<Legend>,
        cache: &'a MapCache,
        loaded: &'a mut Loaded,
    ) -> Result<Self> {
        let project = match &spec.map_project {
            Some(name) => Some(existing_file(site.get("map_project"), name)?),
            None => None,
        };
        Ok(Self { spec, vocabulary, build_legend, project, cache, loaded, formats: Vec::new(), names: BTreeSet::new() })
    }

    /// The maps of the dungeon at `site`.
    pub fn read(&mut self, site: Site<'_>) -> Result<NamedMaps> {
        let DungeonSpec { map, map_file, map_level, floors, .. } = self.spec;
        match floors {
            Some(floors) => Ok(vec![(None, Ok(Arc::new(self.tower(site, floors)?)))]),
            None => self.map_or_file(site, "dungeon", map.as_ref(), map_file.as_deref(), map_level.as_deref()),
        }
    }

    fn tower(&mut self, site: Site<'_>, floors: &[Shorthand<FloorSpec>]) -> Result<JoinedMap> {
        for key in ["map", "map_file", "map_level", "map_world"] {
            if site.node.get(key).is_some() {
                let error = site.get(key).key_error(format!("this dungeon has both `floors` and `{key}`"));
                return Err(error.fix("keep one; each floor names its own map"));
            }
        }
        let site = site.get("floors");
        if !(1..=limits::FLOORS).contains(&floors.len()) {
            let cause =
                format!("a dungeon has from 1 floor up to the limit of {}, not {}", limits::FLOORS, floors.len());
            return Err(site.error(cause).fix("list its maps, from the lowest up"));
        }
        let mut maps = Vec::new();
        for (index, floor) in floors.iter().enumerate() {
            maps.push(self.floor(site.item(index), floor)?);
        }
        let parts: Vec<_> = maps.iter().map(|floor| (&*floor.map, &floor.marks[..])).collect();
        Drawing::tower(&parts).and_then(JoinedMap::new).map_err(|error| site.blame(error))
    }

    fn floor(&mut self, site: Site<'_>, floor: &Shorthand<FloorSpec>) -> Result<Arc<JoinedMap>> {
        let mut maps = match floor {
            Shorthand::Word(Word::Text(text)) if text.contains('\n') => {
                self.inline(site, &Matrix::Picture(text.to_string()))?
            }
            Shorthand::Word(name) => self.file(site, &name.to_string(), None)?,
            Shorthand::Table(table) => {
                let file = table.map_file.as_deref();
                self.map_or_file(site, "floor", table.map.as_ref(), file, table.map_level.as_deref())?
            }
        };
        if maps.len() > 1 {
            let names = list(maps.iter().filter_map(|(name, _)| name.as_deref()).map(quote));
            let error = site.error(format!("a floor is one map, and this project has several: {names}"));
            return Err(error.fix("write { map_file = \"…\", map_level = \"…\" }"));
        }
        maps.swap_remove(0).1
    }

    /// Reads whichever of `map` and `map_file` the table at `site` has. `noun` says whether it is a dungeon or a floor.
    fn map_or_file(
        &mut self,
        site: Site<'_>,
        noun: &str,
        map: Option<&Matrix>,
        file: Option<&str>,
        level: Option<&str>,
    ) -> Result<NamedMaps> {
        let maps = match (map, file) {
            (Some(matrix), None) => self.inline(site.get("map"), matrix)?,
            (None, Some(file)) => self.file(site.get("map_file"), file, level)?,
            (None, None) => {
                return Err(site.get("kind").error(format!("this {noun} has no map")).fix("add `map` or `map_file`"));
            }
            (Some(_), Some(_)) => {
                let error = site.get("map_file").key_error(format!("this {noun} has both `map` and `map_file`"));
                return Err(error.fix("keep one"));
            }
        };
        if level.is_some() && self.formats.last() != Some(&MapFormat::Ldtk) {
            return Err(site.get("map_level").key_error("`map_level` is only for an LDtk project").fix("remove it"));
        }
        Ok(maps)
    }

    fn inline(&mut self, site: Site<'_>, matrix: &Matrix) -> Result<NamedMaps> {
        // Generated levels come by the thousand and hold only numbers, for which no legend is built.
        let is_numbers =
            matches!(matrix, Matrix::Rows(rows) if rows.iter().flatten().all(|cell| matches!(cell, Word::Number(_))));
        let legend = if is_numbers && self.spec.legend.is_empty() { Legend::default() } else { (self.build_legend)()? };
        let mut symbols = Symbols::new(&legend);
        let (format, drawing) = match matrix {
            Matrix::Picture(text) => (MapFormat::Picture, inline_picture(site, text, &mut symbols)?),
            Matrix::Rows(rows) => (MapFormat::Matrix, inline_matrix(site, rows, &mut symbols)?),
        };
        self.formats.push(format);
        self.names.append(&mut symbols.into_names());
        let joined = JoinedMap::new(drawing).map_err(|error| site.blame(error))?;
        Ok(vec![(None, Ok(Arc::new(joined)))])
    }

    fn file(&mut self, site: Site<'_>, name: &str, level: Option<&str>) -> Result<NamedMaps> {
        let spec = self.spec;
        let (path, sheet) = existing_file_and_sheet(site, name)?;
        let format = MapFormat::of(&path).map_err(|error| site.blame(error))?;
        let options = ReadOptions {
            level: level.map(String::from),
            sheet,
            is_world: spec.map_world == Some(true),
            labels: spec.map_labels,
            stacks: spec.map_stack == Some(true),
            offsets: spec.map_offsets,
            project: self.project.clone(),
        };
        let legend = (self.build_legend)()?;
        let request = MapRequest { path, format, options, legend, vocabulary: self.vocabulary.clone() };
        let file = self.cache.read(request, spec.floors.as_ref().map_or(1, Vec::len));
        self.formats.push(format);
        self.names.extend(file.notes.names.iter().cloned());
        self.loaded.warnings.extend_from_slice(&file.notes.warnings);
        let mut maps = file.maps.clone();
        // A map that was chosen with `map_level` is the only result, and needs no name.
        if level.is_some() {
            for (name, _) in &mut maps {
                *name = None;
            }
        }
        Ok(maps)
    }
}

/// Reads a map that is written as rows of numbers and names.
fn inline_matrix(site: Site<'_>, rows: &[Vec<Word>], symbols: &mut Symbols<'_>) -> Result<Drawing> {
    let columns = rows.first().map_or(0, Vec::len);
    if let Some(row) = rows.iter().position(|row| row.len() != columns) {
        return Err(site.item(row).blame(ragged(row, rows[row].len(), columns)));
    }
    let mut drawing = Drawing::filled(rows.len(), columns, Cell::Amount(0)).map_err(|error| site.blame(error))?;
    for (row, words) in rows.iter().enumerate() {
        for (column, word) in words.iter().enumerate() {
            let cell = row * columns + column;
            let blame =
                |error: Error| site.item(row).item(column).blame(error.about(format!("cell [{row}, {column}]")));
            match word {
                Word::Number(number) => drawing.map.cells[cell] = amount(*number).map_err(blame)?,
                Word::Text(text) => symbols.fill(&mut drawing, cell, text).map_err(blame)?,
            }
        }
    }
    Ok(drawing)
}

/// Reads a picture that is the value at `site`. An error points at its row in the level's file.
fn inline_picture(site: Site<'_>, text: &str, symbols: &mut Symbols<'_>) -> Result<Drawing> {
    picture::read(text, symbols).map_err(|error| {
        let row = error.line().and_then(|line| span_of_line(site, line));
        error.at(site.source.place(row.or(site.node.span.clone())))
    })
}

/// Where a line of the string at `site` stands in its file. Lines count from 1.
fn span_of_line(site: Site<'_>, line: usize) -> Option<Range<usize>> {
    let spelling = site.spelling()?;
    // TOML drops a line break that comes straight after the opening quotes.
    let dropped = usize::from(spelling.get(3..)?.starts_with(['\r', '\n']));
    let mut lines = spelling.split_inclusive('\n');
    let before: usize = lines.by_ref().take(line - 1 + dropped).map(str::len).sum();
    let start = site.node.span.as_ref()?.start + before;
    Some(start..start + lines.next()?.len())
}

/// A map file, and all that decides how it is read.
#[derive(Debug)]
struct MapRequest {
    path: PathBuf,
    format: MapFormat,
    options: ReadOptions,
    legend: Legend,
    /// The things in the legend.
    vocabulary: Arc<Vocabulary>,
}

impl PartialEq for MapRequest {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
            && self.format == other.format
            && self.options == other.options
            && self.legend.has_same_entries(&other.legend)
            && self.vocabulary == other.vocabulary
    }
}

/// All that reading a map file gave.
#[derive(Debug)]
struct MapFile {
    request: MapRequest,
    accesses: Accesses,
    maps: NamedMaps,
    notes: Notes,
}

impl MapFile {
    fn read(request: MapRequest) -> Self {
        let MapRequest { path, format, options, legend, .. } = &request;
        let mut notes = Notes::default();
        let (drawings, accesses) = disk::record(|| maps::read(path, *format, legend, options, &mut notes));
        let mut maps = Vec::new();
        for (name, drawing) in drawings.unwrap_or_else(|error| vec![(None, Err(error))]) {
            let joined = drawing.and_then(JoinedMap::new).map_err(|error| error.in_file(path));
            maps.push((name, joined.map(Arc::new)));
        }
        Self { request, accesses, maps, notes }
    }
}

/// The map files that a level read last, so that its modes and sweeps do not each read them again. It keeps one file
/// for each floor, however large, and compares requests instead of hashing them, since a legend has no hash.
#[derive(Debug, Default)]
pub struct MapCache(Mutex<VecDeque<Arc<MapFile>>>);

impl MapCache {
    fn read(&self, request: MapRequest, floors: usize) -> Arc<MapFile> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = latest.iter().find(|file| file.request == request) {
            disk::replay(&file.accesses);
            return file.clone();
        }
        let file = Arc::new(MapFile::read(request));
        latest.truncate(floors - 1);
        latest.push_front(file.clone());
        file
    }
}

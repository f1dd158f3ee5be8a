//! The game's own tables to named records: sheets, workbooks, JSON, TOML and YAML, and folders of those.

mod files;
mod json;
mod sheet;
mod tree;
mod yaml;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

pub use self::files::Sources;
use self::files::{Format, TableFile};
use crate::load::common::columns::{Columns, Mapping};
use crate::load::common::record::Record;
use crate::load::slot::{Slot, Syntax};
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Key, Node, Site, Source};
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, list, quote, suggest};
use crate::text::numbers::{dice, fraction};
use crate::text::sheet::{Sheet, cell_span};

/// The keys of the project file that name some tables, and their columns.
pub struct Keys {
    pub files: &'static str,
    pub columns: &'static str,
}

/// A table's columns, and its rows.
type Table = (Arc<Columns>, Vec<Record>);

/// The records of `files`, in order. One without a name, or with the name of an earlier one, has a fault.
pub fn read(
    project: Site<'_>,
    keys: &Keys,
    files: Option<&OneOrMany<String>>,
    mapping: &IndexMap<String, OneOrMany<String>>,
    sources: &mut Sources,
) -> Result<Vec<Record>> {
    let mapping = Arc::new(read_mapping(project, keys, mapping)?);
    let mut records = Vec::new();
    let mut tables = Vec::new();
    for (index, name) in files.iter().flat_map(|files| &files.0).enumerate() {
        for file in files::named(project.get(keys.files).item(index), name)? {
            let (columns, mut rows) = read_file(&file, &mapping, sources).map_err(|error| error.in_file(&file.path))?;
            mark_dates(&mut rows);
            tables.push(columns);
            records.append(&mut rows);
        }
    }
    check_mapping(project, keys, &mapping, &tables)?;
    mark_bad_names(&mut records);
    Ok(records)
}

fn read_mapping(project: Site<'_>, keys: &Keys, written: &IndexMap<String, OneOrMany<String>>) -> Result<Mapping> {
    let mut mapping = Mapping { key: keys.columns, headers: IndexMap::new(), spellings: Vec::new() };
    for (key, OneOrMany(headers)) in written {
        if !(1..=2).contains(&headers.len()) {
            let error = project.get(keys.columns).get(key).error(format!("this is a list of {}", headers.len()));
            return Err(error.fix(r#"name one header, or the two ends of a range: ["dmg_min", "dmg_max"]"#));
        }
        mapping.spellings.push(key.trim().to_owned());
        mapping.headers.insert(column_key(key), headers.iter().map(|header| header.trim().to_owned()).collect());
    }
    Ok(mapping)
}

/// Refuses a key that is mapped to a header which none of the `tables` has.
fn check_mapping(project: Site<'_>, keys: &Keys, mapping: &Mapping, tables: &[Arc<Columns>]) -> Result<()> {
    for (key, mapped) in &mapping.headers {
        let is_missing = |header: &String| !tables.iter().any(|columns| columns.has(header));
        let Some(index) = mapped.iter().position(is_missing) else { continue };
        let header = &mapped[index];
        let headers: IndexSet<&str> = tables.iter().flat_map(|columns| &columns.headers).map(String::as_str).collect();
        let shown = list(headers.iter().map(|header| quote(header)));
        let site = project.get(keys.columns).get(key).item(index);
        let error = site.error(format!("there is no column {}: the headers are {shown}", quote(header)));
        return Err(error.fix(format!("name a table with `{}`", keys.files)).or_fix(suggest(header, headers)));
    }
    Ok(())
}

/// In a column that holds dice or ranges, `3/4` is what a spreadsheet has made of `3-4`.
fn mark_dates(records: &mut [Record]) {
    let fractions = |record: &Record| -> Vec<usize> {
        record.cells.iter().filter(|(_, text)| fraction(text).is_some()).map(|(column, _)| *column).collect()
    };
    let with_fractions: HashSet<usize> = records.iter().flat_map(fractions).collect();
    let mut with_both = HashSet::new();
    for (column, text) in records.iter().flat_map(|record| &record.cells) {
        if with_fractions.contains(column) && dice(text).is_ok_and(|dice| !dice.groups.is_empty()) {
            with_both.insert(*column);
        }
    }
    for record in records {
        record.dates = fractions(record).into_iter().filter(|column| with_both.contains(column)).collect();
    }
}

fn mark_bad_names(records: &mut [Record]) {
    let mut earlier: HashMap<String, usize> = HashMap::new();
    for index in 0..records.len() {
        if records[index].name.is_empty() {
            records[index].fault = Some(Error::invalid("this row has no name").fix("name it, or remove it"));
        } else if let Some(other) = earlier.insert(records[index].name.clone(), index) {
            let error = Error::invalid(format!("the row at {} has the same name", records[other].location()));
            records[index].fault = Some(error.fix("rename one of them"));
        }
    }
}

fn read_file(file: &TableFile, mapping: &Arc<Mapping>, sources: &mut Sources) -> Result<Table> {
    let source = sources.read(&file.path, file.sheet.as_deref()).map_err(|error| file.doubt_format(error))?;
    let columns = |headers, line| {
        let place = Place { file: Some(file.path.clone()), line, excerpt: None };
        Arc::new(Columns::new(headers, place, source.sheet.clone(), mapping))
    };
    match Format::of(&file.path).parse(&source) {
        Some(root) => tree::read(Site { source: &source, node: &root? }, file, &|headers| columns(headers, None)),
        None => sheet::read(&source, file, &columns)
            .map_err(|error| if sheet::has_columns(&source) { error } else { file.doubt_format(error) }),
    }
}

/// The cell of `record` that is read as `stat`, if its `source` has a place for one. It is an error if the value is
/// there, and cannot be changed by itself.
pub fn slot(source: &Source, record: &Record, stat: &str, key: &Key) -> Result<Option<Slot>> {
    let headers = &record.columns.headers;
    let column = match record.origins(stat)[..] {
        [column] => column,
        [low, high] => {
            let steps = key.steps();
            let [low, high] = [low, high].map(|end| Key::new([steps[0], steps[1], &column_key(&headers[end])]));
            let error = Error::usage(format!("{} is the range between two columns", quote(&key.to_string())));
            return Err(error.fix(format!("vary `{low}` or `{high}`")));
        }
        _ => return Ok(None),
    };
    let format = Format::of(&source.path);
    let Some(root) = format.parse(source) else {
        let delimiter = Sheet::new(source.text.to_string()).delimiter;
        let (span, lacking) = cell_span(&source.text, delimiter, record.start, column);
        let syntax = Syntax::Sheet { delimiter, column, lacking };
        let today = Node::from(record.cell(stat).ok().flatten().unwrap_or_default());
        return Ok(Some(Slot { key: key.clone(), source: source.clone(), span, syntax, today }));
    };
    let root = root?;
    let Some((node, steps)) = tree::locate(&root, record.start, &headers[column]) else { return Ok(None) };
    let Some(slot) = Slot::find(Site { source, node }, &Key::new(steps)) else { return Ok(None) };
    let syntax = match format {
        Format::Json => Syntax::Json,
        Format::Yaml => Syntax::Yaml,
        Format::Toml | Format::Sheet | Format::Unknown => Syntax::Toml,
    };
    let slot = Slot { key: key.clone(), syntax, ..slot };
    if format == Format::Yaml {
        yaml::check_variable(&slot)?;
    }
    Ok(Some(slot))
}

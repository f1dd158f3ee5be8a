//! The game's own tables, in CSV, TSV, JSON or TOML, to named records.

mod json;
mod sheet;
mod tree;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::load::common::existing_file;
use crate::load::common::record::{Columns, Record};
use crate::load::slot::{Slot, Syntax};
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Key, Node, Site, Source, parse};
use crate::support::error::{Error, Place, Result};
use crate::support::words::{list, quote, suggest};
use crate::text::sheet::{Sheet, cell_span};

/// The texts of a project file and its tables.
#[derive(Default)]
pub struct Sources {
    /// These stand in for their files, and those that are read join them.
    pub known: Vec<Source>,
}

impl Sources {
    pub fn read(&mut self, path: &Path) -> Result<Source> {
        if let Some(known) = self.known.iter().find(|source| source.path == path) {
            return Ok(known.clone());
        }
        let source = Source::read(path)?;
        self.known.push(source.clone());
        Ok(source)
    }
}

/// The keys of the project file that name some tables, and their columns.
pub struct Keys {
    pub files: &'static str,
    pub columns: &'static str,
}

/// The records of `files`, in order. One without a name, or with the name of an earlier one, has a fault.
pub fn read(
    project: Site<'_>,
    keys: &Keys,
    files: Option<&OneOrMany<String>>,
    mapping: &IndexMap<String, String>,
    sources: &mut Sources,
) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut tables = Vec::new();
    for (index, file) in files.iter().flat_map(|files| &files.0).enumerate() {
        let path = existing_file(project.get(keys.files).item(index), file)?;
        let columns = |headers, line| {
            let place = Place { file: Some(path.clone()), line, excerpt: None };
            Arc::new(Columns::new(headers, place, keys.columns, mapping))
        };
        let (columns, rows) = read_file(&sources.read(&path)?, &columns).map_err(|error| error.in_file(&path))?;
        tables.push(columns);
        records.extend(rows);
    }
    check_mapping(project, keys, mapping, &tables)?;
    mark_bad_names(&mut records);
    Ok(records)
}

/// Refuses a key that is mapped to a header which none of the `tables` has.
fn check_mapping(
    project: Site<'_>,
    keys: &Keys,
    mapping: &IndexMap<String, String>,
    tables: &[Arc<Columns>],
) -> Result<()> {
    for (key, header) in mapping {
        if tables.iter().any(|columns| columns.has(header)) {
            continue;
        }
        let headers = tables.iter().flat_map(|columns| &columns.headers).map(String::as_str);
        let cause =
            format!("there is no column {}: the headers are {}", quote(header), list(headers.clone().map(quote)));
        let error = project.get(keys.columns).get(key).error(cause).fix(format!("name a table with `{}`", keys.files));
        return Err(error.or_fix(suggest(header, headers)));
    }
    Ok(())
}

fn mark_bad_names(records: &mut [Record]) {
    let mut earlier: HashMap<String, Place> = HashMap::new();
    for record in records {
        if record.name.is_empty() {
            record.fault = Some(Error::invalid("this row has no name").fix("name it, or remove it"));
        } else if let Some(place) = earlier.insert(record.name.clone(), record.place.clone()) {
            let error = Error::invalid(format!("the row at {place} has the same name"));
            record.fault = Some(error.fix("rename one of them"));
        }
    }
}

/// `columns` makes a table's columns from its headers and the line that they are on.
fn read_file(
    source: &Source,
    columns: &dyn Fn(Vec<String>, Option<usize>) -> Arc<Columns>,
) -> Result<(Arc<Columns>, Vec<Record>)> {
    let Some((parse, _)) = parser(&source.path) else { return sheet::read(source, columns) };
    tree::read(Site { source, node: &parse(source)? }, &|headers| columns(headers, None))
}

type Parser = fn(&Source) -> Result<Node>;

/// How to parse a table in JSON or TOML. `None` for a sheet.
fn parser(path: &Path) -> Option<(Parser, Syntax)> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => Some((json::parse, Syntax::Json)),
        Some("toml") => Some((parse, Syntax::Toml)),
        _ => None,
    }
}

/// The cell of `record` that is read as `stat`, if its `source` has a place for one.
pub fn slot(source: &Source, record: &Record, stat: &str, key: &Key) -> Option<Slot> {
    let column = record.columns.find(stat).ok()??;
    if let Some((parse, syntax)) = parser(&source.path) {
        let root = parse(source).ok()?;
        let (node, steps) = tree::locate(&root, record.start, &record.columns.headers[column])?;
        let slot = Slot::find(Site { source, node }, &Key::new(steps))?;
        return Some(Slot { key: key.clone(), syntax, ..slot });
    }
    let delimiter = Sheet::new(source.text.to_string()).delimiter;
    let (span, lacking) = cell_span(&source.text, delimiter, record.start, column);
    let today = Node::from(record.cell(stat).ok()?.unwrap_or_default());
    Some(Slot { key: key.clone(), source: source.clone(), span, syntax: Syntax::Sheet { delimiter, lacking }, today })
}

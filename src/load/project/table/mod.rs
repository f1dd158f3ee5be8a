//! The game's own tables, in CSV, TSV, JSON or TOML, to named records.

mod json;
mod sheet;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::error::{Error, Place, Result};
use crate::load::common::named_file;
use crate::load::common::record::{Columns, Record};
use crate::load::toml::{Site, Source, parse};
use crate::words::{list, quote, suggest};

/// The keys of the project file that name some tables, and their columns.
pub struct Keys {
    pub files: &'static str,
    pub columns: &'static str,
}

/// The records of `files`, in order. One without a name, or with the name of an earlier one, has a fault.
pub fn read(
    project: Site<'_>,
    keys: &Keys,
    files: &[String],
    mapping: &IndexMap<String, String>,
    inputs: &mut Vec<PathBuf>,
) -> Result<Vec<Record>> {
    let (mut records, mut tables) = (Vec::new(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let path = named_file(project.get(keys.files).item(index), file, inputs)?;
        let columns = |headers, line| {
            Arc::new(Columns::new(
                headers,
                Place { file: Some(path.clone()), line, excerpt: None },
                keys.columns,
                mapping,
            ))
        };
        let (columns, rows) = read_file(&path, &columns).map_err(|error| error.in_file(&path))?;
        tables.push(columns);
        records.extend(rows);
    }
    if let Some((key, header)) = mapping.iter().find(|(_, header)| !tables.iter().any(|columns| columns.has(header))) {
        let headers = || tables.iter().flat_map(|columns| &columns.headers).map(String::as_str);
        let cause = format!("there is no column {}: the headers are {}", quote(header), list(headers().map(quote)));
        let error = project.get(keys.columns).get(key).error(cause).fix(format!("name a table with `{}`", keys.files));
        return Err(error.or_fix(suggest(header, headers())));
    }
    let mut earlier: HashMap<String, Place> = HashMap::new();
    for record in &mut records {
        let fault = match earlier.insert(record.name.clone(), record.place.clone()) {
            _ if record.name.is_empty() => Error::invalid("this row has no name").fix("name it, or remove it"),
            Some(place) => Error::invalid(format!("the row at {place} has the same name")).fix("rename one of them"),
            None => continue,
        };
        record.fault = Some(fault);
    }
    Ok(records)
}

fn read_file(
    path: &Path,
    columns: &dyn Fn(Vec<String>, Option<usize>) -> Arc<Columns>,
) -> Result<(Arc<Columns>, Vec<Record>)> {
    let parse = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => json::parse,
        Some("toml") => parse,
        _ => return sheet::read(path, columns),
    };
    let source = Source::read(path)?;
    tree::read(Site { source: &source, node: &parse(&source)? }, &|headers| columns(headers, None))
}

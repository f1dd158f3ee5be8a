//! A named row of one of the game's own tables.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::support::cache::fingerprint;
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, is_minus, list, quote};

/// A table's headers, and which of them the designer has said that a key is in.
#[derive(Debug)]
pub struct Columns {
    pub headers: Vec<String>,
    /// Where the headers stand.
    pub place: Place,
    /// The project's key for `mapping`.
    mapping_key: &'static str,
    mapping: IndexMap<String, String>,
    by_key: HashMap<String, Vec<usize>>,
    /// Alike for two tables only if each key is in the same column of both.
    pub fingerprint: u128,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub columns: Arc<Columns>,
    /// Those that hold anything, each with its column.
    pub cells: Vec<(usize, String)>,
    pub place: Place,
    /// Where it starts in its file's text.
    pub start: usize,
    /// Why none of its cells can be trusted.
    pub fault: Option<Error>,
    /// Why its cells, which are still read, may not be what was meant.
    pub doubt: Option<Error>,
}

impl Columns {
    pub fn new(
        headers: Vec<String>,
        place: Place,
        mapping_key: &'static str,
        mapping: &IndexMap<String, String>,
    ) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (column, header) in headers.iter().enumerate() {
            by_key.entry(column_key(header)).or_default().push(column);
        }
        let mapping: IndexMap<String, String> =
            mapping.iter().map(|(key, header)| (column_key(key), header.trim().to_owned())).collect();
        let fingerprint = fingerprint(&(&headers, mapping.as_slice()));
        Self { headers, place, mapping_key, mapping, by_key, fingerprint }
    }

    pub fn has(&self, header: &str) -> bool {
        self.by_key.contains_key(&column_key(header))
    }

    pub fn is_mapped(&self, key: &str) -> bool {
        self.mapping.contains_key(key)
    }

    /// The column of `key`: the one that it is mapped to, or else the one of its own name.
    pub fn find(&self, key: &str) -> Result<Option<usize>> {
        let header = self.mapping.get(&column_key(key)).map(String::as_str).filter(|header| self.has(header));
        let alike = self.by_key.get(&column_key(header.unwrap_or(key))).map_or(&[][..], Vec::as_slice);
        let exact: Vec<usize> = alike.iter().copied().filter(|&at| Some(self.headers[at].as_str()) == header).collect();
        match (alike, &exact[..]) {
            ([], _) => Ok(None),
            (&[only], _) | (_, &[only]) => Ok(Some(only)),
            _ => {
                let error = Error::invalid(format!("two columns are called {}", quote(header.unwrap_or(key))));
                Err(error.fix("rename one of them").at(self.place.clone()))
            }
        }
    }

    /// Every key that may have a column.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.mapping.keys().cloned().chain(self.headers.iter().map(|header| column_key(header)))
    }

    /// The header that `key` may well be under, going by its spelling.
    pub fn likely(&self, key: &str) -> Option<&str> {
        let mut headers: Vec<&str> = self.headers.iter().map(String::as_str).collect();
        if key == "heal" {
            headers.retain(|header| !column_key(header).starts_with("health"));
        }
        let synonyms: &[&str] = if key == "damage" { &["dmg", "schaden", "dégâts", "daño"] } else { &[] };
        for word in [key].iter().chain(synonyms) {
            if let Some(&header) = headers.iter().find(|header| column_key(header).contains(word)) {
                return Some(header);
            }
        }
        headers
            .into_iter()
            .find(|header| header.len() < 200 && strsim::damerau_levenshtein(&column_key(header), key) <= 1)
    }

    /// Whether `key`, or a list of it by rank, has a column.
    pub fn provides(&self, key: &str) -> bool {
        self.find(key) != Ok(None) || self.find(&format!("{key}.0")) != Ok(None)
    }

    /// The headers that are not known to hold one of `keys`, or anything that is mapped.
    pub fn spare_headers<'a>(&'a self, keys: &[&str]) -> Vec<&'a str> {
        let keys = keys.iter().copied().chain(self.mapping.keys().map(String::as_str));
        let taken: Vec<usize> = keys.filter_map(|key| self.find(key).ok().flatten()).collect();
        let spare = self.headers.iter().enumerate().filter(|(column, _)| !taken.contains(column));
        spare.map(|(_, header)| header.as_str()).collect()
    }

    /// The error that there is no column for `key`. Its remedy maps the key to the header `example`, or to a likely one.
    pub fn missing(&self, key: &str, example: Option<&str>) -> Error {
        let headers = list(self.headers.iter().filter(|header| !header.is_empty()).map(|header| quote(header)));
        let example = toml::Value::from(example.or(self.likely(key)).unwrap_or("its header"));
        Error::invalid(format!("the table has no {} column: its headers are {headers}", quote(key)))
            .fix(format!("in calibra.toml, say where it is: {} = {{ {key} = {example} }}", self.mapping_key))
            .at(self.place.clone())
    }
}

impl Record {
    /// The cell of `key`, unless it is empty or there is no such column. A dash is how people leave a cell empty.
    pub fn cell(&self, key: &str) -> Result<Option<&str>> {
        let column = self.columns.find(key)?;
        let cell = self.cells.iter().find(|(at, _)| Some(*at) == column).map(|(_, text)| text.as_str());
        Ok(cell.filter(|text| !text.chars().all(is_minus)))
    }

    /// Points `error` at this row, and names the row unless the error is about another place.
    pub fn blame(&self, mut error: Error) -> Error {
        if !self.name.is_empty() && error.file().is_none() {
            error = error.about(quote(&self.name));
        }
        error.at(self.place.clone())
    }
}

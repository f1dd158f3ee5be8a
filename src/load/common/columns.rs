//! A table's headers, and the column that each key is read from.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::support::cache::fingerprint;
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, is_minus, list, quote};
use crate::text::numbers::whole;
use crate::text::workbook::SheetName;

/// In a mapped header, the step that stands for the first item which has the rest.
const ANY_ITEM: &str = "*";

/// The cells of a row that hold anything, each with its column.
pub type Cells = Vec<(usize, String)>;

/// Where the designer has said that keys are.
#[derive(Debug)]
pub struct Mapping {
    /// The project's key for it.
    pub key: &'static str,
    /// For each key its header, or the two headers that it is the range between.
    pub headers: IndexMap<String, Vec<String>>,
    /// The keys as they are written, for those that hold a name of the designer's.
    pub spellings: Vec<String>,
}

#[derive(Debug)]
pub struct Columns {
    pub headers: Vec<String>,
    /// Where the headers stand.
    pub place: Place,
    pub sheet: Option<Arc<SheetName>>,
    mapping: Arc<Mapping>,
    by_key: HashMap<String, Vec<usize>>,
    /// The keys that are mapped to a range or through a `*`. Their columns are numbered on from the written ones.
    derived: IndexMap<String, Result<Derived>>,
    /// Alike for two tables only if each key is in the same column of both.
    pub fingerprint: u128,
}

/// For each mapped header of a key, the columns that it may stand for, ascending.
type Derived = Vec<Vec<usize>>;

/// A dash is how people leave a cell empty.
pub fn is_dash(text: &str) -> bool {
    text.chars().all(is_minus)
}

impl Columns {
    pub fn new(headers: Vec<String>, place: Place, sheet: Option<Arc<SheetName>>, mapping: &Arc<Mapping>) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (column, header) in headers.iter().enumerate() {
            by_key.entry(column_key(header)).or_default().push(column);
        }
        let fingerprint = fingerprint(&(&headers, mapping.headers.as_slice()));
        let mut columns =
            Self { headers, place, sheet, mapping: mapping.clone(), by_key, derived: IndexMap::new(), fingerprint };
        for (key, headers) in &mapping.headers {
            let is_plain = matches!(&headers[..], [only] if columns.is_written(only));
            if !is_plain && headers.iter().any(|header| columns.has(header)) {
                let derived = headers.iter().map(|header| columns.matching(header)).collect();
                columns.derived.insert(key.clone(), derived);
            }
        }
        columns
    }

    /// Whether a mapped `header` stands for any column.
    pub fn has(&self, header: &str) -> bool {
        self.matching(header) != Ok(Vec::new())
    }

    fn is_written(&self, header: &str) -> bool {
        self.by_key.contains_key(&column_key(header))
    }

    /// The columns that a mapped `header` stands for. Only one with a `*` has several.
    fn matching(&self, header: &str) -> Result<Vec<usize>> {
        if let Some(column) = self.written(header, Some(header))? {
            return Ok(vec![column]);
        }
        if !header.contains(ANY_ITEM) {
            return Ok(Vec::new());
        }
        let pattern = column_key(header);
        let fits = |header: &str| {
            let mut steps = header.split('.');
            let fits_next = |wanted| steps.next().is_some_and(|step| wanted == ANY_ITEM || wanted == step);
            pattern.split('.').all(fits_next) && steps.next().is_none()
        };
        Ok((0..self.headers.len()).filter(|&column| fits(&column_key(&self.headers[column]))).collect())
    }

    pub fn is_mapped(&self, key: &str) -> bool {
        self.mapping.headers.contains_key(key)
    }

    /// The keys that are mapped, each with its header or with the two of its range.
    pub fn mapped(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.mapping.headers.iter().map(|(key, headers)| (key.as_str(), headers.as_slice()))
    }

    /// The keys that are mapped, as they are written.
    pub fn mapped_as_written(&self) -> &[String] {
        &self.mapping.spellings
    }

    /// The column of `key`: the one that it is mapped to, or else the one of its own name.
    pub fn find(&self, key: &str) -> Result<Option<usize>> {
        if self.mapping.headers.is_empty() {
            return self.written(key, None);
        }
        let plain = column_key(key);
        if let Some((index, _, derived)) = self.derived.get_full(&plain) {
            return derived.as_ref().map(|_| Some(self.headers.len() + index)).map_err(Error::clone);
        }
        match self.mapping.headers.get(&plain).map(Vec::as_slice) {
            Some([header]) if self.is_written(header) => self.written(header, Some(header)),
            _ => self.written(key, None),
        }
    }

    /// The column with this `name`. Among several, it is the one that is spelt as `exact`.
    fn written(&self, name: &str, exact: Option<&str>) -> Result<Option<usize>> {
        let alike = self.by_key.get(&column_key(name)).map_or(&[][..], Vec::as_slice);
        let exact: Vec<usize> = alike.iter().copied().filter(|&at| Some(self.headers[at].as_str()) == exact).collect();
        match (alike, &exact[..]) {
            ([], _) => Ok(None),
            (&[only], _) | (_, &[only]) => Ok(Some(only)),
            _ => {
                let error = Error::invalid(format!("two columns are called {}", quote(name)));
                Err(self.blame(error.fix("rename one of them")))
            }
        }
    }

    /// Adds the derived cells to the written ones of a row. A range whose ends are unfit gets none.
    pub fn derive(&self, cells: &mut Cells) {
        for column in self.headers.len()..self.headers.len() + self.derived.len() {
            let text = match self.origins(column, cells)[..] {
                [Some((_, text))] => Some(text.clone()),
                [Some((_, low)), Some((_, high))] => range(low, high),
                _ => None,
            };
            if let Some(text) = text {
                cells.push((column, text));
            }
        }
    }

    /// The cells that a derived `column` is made of: one, or the two ends of a range. A written column has none.
    pub fn origins<'a>(&self, column: usize, cells: &'a Cells) -> Vec<Option<&'a (usize, String)>> {
        let derived = column.checked_sub(self.headers.len()).and_then(|index| self.derived[index].as_ref().ok());
        let first =
            |columns: &Vec<usize>| cells.iter().find(|(at, text)| columns.binary_search(at).is_ok() && !is_dash(text));
        derived.into_iter().flatten().map(first).collect()
    }

    /// Every key that may have a column.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.mapping.headers.keys().cloned().chain(self.headers.iter().map(|header| column_key(header)))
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
        let keys = keys.iter().copied().chain(self.mapping.headers.keys().map(String::as_str));
        let mut taken: Vec<usize> = keys.filter_map(|key| self.find(key).ok().flatten()).collect();
        taken.extend(self.derived.values().flatten().flatten().flatten());
        let spare = self.headers.iter().enumerate().filter(|(column, _)| !taken.contains(column));
        spare.map(|(_, header)| header.as_str()).collect()
    }

    /// The error that there is no column for `key`. Its remedy maps the key to the header `example`, or to a likely one.
    pub fn missing(&self, key: &str, example: Option<&str>) -> Error {
        let headers = list(self.headers.iter().filter(|header| !header.is_empty()).map(|header| quote(header)));
        let example = self.suggested_mapping(example.or(self.likely(key)).unwrap_or("its header"));
        let error = Error::invalid(format!("the table has no {} column: its headers are {headers}", quote(key)));
        self.blame(
            error.fix(format!("in calibra.toml, say where it is: {} = {{ {key} = {example} }}", self.mapping.key)),
        )
    }

    /// `header`, or the range that it is one end of, as `dmg_min` is beside `dmg_max`.
    fn suggested_mapping(&self, header: &str) -> toml::Value {
        let plain = column_key(header);
        let written = |key: String| Some(self.headers[*self.by_key.get(&key)?.first()?].as_str());
        match (written(plain.replace("max", "min")), written(plain.replace("min", "max"))) {
            (Some(low), Some(high)) if low != high => vec![low, high].into(),
            _ => header.into(),
        }
    }

    /// Points `error` at the headers.
    pub fn blame(&self, mut error: Error) -> Error {
        if let Some(sheet) = &self.sheet {
            error = error.about(sheet);
        }
        error.at(self.place.clone())
    }
}

/// The range between two cells, as dice are written.
fn range(low: &str, high: &str) -> Option<String> {
    let low = whole(low)?;
    let high = whole(high)?;
    if low == high {
        return Some(low.to_string());
    }
    (0..high).contains(&low).then(|| format!("{low}..{high}"))
}

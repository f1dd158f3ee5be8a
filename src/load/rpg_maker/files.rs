//! Finds a game's JSON files and reads them into records, each of which keeps its place.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::load::toml::{Node, Source};
use crate::support::error::{Error, Result};
use crate::text::disk;

/// The folder that holds `data` and `js`: the game's own, or the `www` of one that has been deployed.
pub fn game_folder(folder: &Path) -> Option<PathBuf> {
    let folder = if folder == Path::new(".") { Path::new("") } else { folder };
    [folder.to_owned(), folder.join("www")].into_iter().find(|inner| disk::is_file(&inner.join("data/System.json")))
}

/// The engine only multiplies, divides and compares these, so to it `"3"` is 3. Where it adds, text is joined instead.
const QUOTABLE_NUMBERS: [&str; 5] = ["mpCost", "tpCost", "tpGain", "successRate", "variance"];

/// The editor's number for a record, from 1.
pub type Id = usize;

/// One record of a file, with its number and its place.
#[derive(Clone, Debug)]
pub struct Record<T> {
    pub id: Id,
    /// Among the annexes of the project's file.
    pub span: Range<usize>,
    pub data: T,
}

impl<T> std::ops::Deref for Record<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

/// The records of one file. As in the engine, a record's number is its place in the list.
#[derive(Clone, Debug)]
pub struct Table<T>(Vec<Option<Record<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Table<T> {
    pub fn get(&self, id: Id) -> Option<&Record<T>> {
        self.0.get(id)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record<T>> {
        self.0.iter().flatten()
    }
}

/// Reads a file that holds one object.
pub fn object<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let json = serde_json::from_str(&source.text).map_err(|error| not_json(source, &error))?;
    typed(json).map_err(|error| unfit(&error).in_file(&source.path))
}

/// Reads a file that holds a list of records. Their spans count from `start`.
pub fn table<T: DeserializeOwned>(source: &Source, start: usize) -> Result<Table<T>> {
    let raws: Vec<Option<&RawValue>> = serde_json::from_str(&source.text).map_err(|error| not_json(source, &error))?;
    let mut records = Vec::with_capacity(raws.len());
    for (id, raw) in raws.into_iter().enumerate() {
        let (Some(raw), 1..) = (raw, id) else {
            records.push(None);
            continue;
        };
        let span = span_in(&source.text, raw.get());
        let data = serde_json::from_str(raw.get())
            .and_then(typed)
            .map_err(|error| unfit(&error).about(format!("#{id}")).at(source.line(Some(&span))))?;
        records.push(Some(Record { id, span: start + span.start..start + span.end, data }));
    }
    Ok(Table(records))
}

/// The number to which `steps` lead from the record at `span` of `source`, with its own span.
pub fn number(source: &Source, span: &Range<usize>, steps: &[&str]) -> Option<Node> {
    let (file, local) = source.resolve(span.clone());
    let mut raw: &RawValue = serde_json::from_str(file.text.get(local.clone())?).ok()?;
    for step in steps {
        raw = match step.parse::<usize>() {
            Ok(index) => *serde_json::from_str::<Vec<&RawValue>>(raw.get()).ok()?.get(index)?,
            Err(_) => *serde_json::from_str::<indexmap::IndexMap<String, &RawValue>>(raw.get()).ok()?.get(*step)?,
        };
    }
    let digits = raw.get().trim_matches('"');
    let number: serde_json::Number = digits.parse().ok()?;
    let node = number.as_i64().map(Node::from).or(number.as_f64().map(Node::from))?;
    let inner = span_in(&file.text, digits);
    let shift = span.start - local.start;
    Some(node.at(&(inner.start + shift..inner.end + shift)))
}

fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Plugins and other tools leave `null` where the editor writes a value. Such a key counts as missing. They may
/// also write `3.0`, which to the engine is 3.
fn typed<T: DeserializeOwned>(mut json: Json) -> serde_json::Result<T> {
    tidy(&mut json);
    serde_json::from_value(json)
}

fn tidy(json: &mut Json) {
    match json {
        Json::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            for (key, value) in entries {
                if QUOTABLE_NUMBERS.contains(&key.as_str())
                    && let Some(number) = value.as_str().and_then(|text| text.parse().ok())
                {
                    *value = Json::Number(number);
                }
                tidy(value);
            }
        }
        Json::Array(items) => items.iter_mut().for_each(tidy),
        Json::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0) {
                *json = Json::from(whole as i64);
            }
        }
        _ => {}
    }
}

fn not_json(source: &Source, error: &serde_json::Error) -> Error {
    let cause = if error.is_data() {
        format!("this is not as RPG Maker writes it: {error}")
    } else {
        format!("this is not valid JSON: {error}")
    };
    let remedy = "save the game again in RPG Maker, or put back a copy of this file; an encrypted game cannot be read";
    Error::invalid(cause).fix(remedy).on_line(error.line().max(1)).in_file(&source.path)
}

fn unfit(error: &serde_json::Error) -> Error {
    Error::invalid(format!("this is not as RPG Maker writes it: {error}"))
        .fix("open it in RPG Maker, mend that value, and save the game")
}

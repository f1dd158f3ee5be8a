//! The stats of a hero or an enemy, as TOML or a table gives them. They are read when a fight needs them.

use std::ops::Range;
use std::sync::Arc;

use super::like::PATCH;
use super::record::Record;
use crate::load::toml::{Node, Site, Source, Value};
use crate::support::cache::fingerprint;
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, count, quote};
use crate::text::numbers::{dice, fraction, whole};

/// The keys of a fighter that say what it does in a battle.
pub const BATTLE_KEYS: [&str; 4] = ["actions", "tactics", "learns", "basic_attack"];

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    /// From TOML; they win over the row of a table.
    fields: Vec<Field>,
    pub record: Option<Arc<Record>>,
    /// Alike for two profiles only if they say the same.
    pub fingerprint: u128,
}

#[derive(Clone, Debug)]
struct Field {
    key: String,
    /// One, or one for each rank.
    values: Vec<String>,
    is_list: bool,
    /// The whole value of counted `drops` or one of the `BATTLE_KEYS`, which only a formula that names it makes a stat.
    node: Option<Node>,
    /// Missing for what an object in a map says.
    source: Option<Source>,
    span: Option<Range<usize>>,
}

impl Profile {
    pub fn from_record(record: &Record) -> Self {
        let Record { name, columns, cells, dates, fault, .. } = record;
        let fingerprint = fingerprint(&(columns.fingerprint, name, cells, dates, fault.is_some()));
        Self { name: record.name.clone(), fields: Vec::new(), record: Some(Arc::new(record.clone())), fingerprint }
    }

    /// `base`, with the keys of the table at `site` over it.
    pub fn from_toml(name: &str, site: Site<'_>, base: Option<&Self>) -> Result<Self> {
        if !matches!(site.node.value, Value::Table(_)) {
            return Err(site.error(format!("{} must be a table of stats", quote(name))).fix("write { key = value }"));
        }
        let mut profile = Self { name: name.to_owned(), ..base.cloned().unwrap_or_default() };
        let entries = site.node.entries().iter().filter(|(key, _)| key != PATCH);
        let fields: Vec<Field> =
            entries.map(|(key, node)| Field::new(key, Site { node, ..site })).collect::<Result<_>>()?;
        for (index, field) in fields.iter().enumerate() {
            if fields[..index].iter().any(|earlier| earlier.key == field.key) {
                let error = Error::invalid(format!("{} is given twice", quote(&field.key)));
                return Err(error.fix("keep one").at(field.place()));
            }
        }
        let whole = |field: &Field| field.node.as_ref().map(|node| node.to_json().to_string());
        let said: Vec<_> =
            fields.iter().map(|field| (&field.key, &field.values, field.is_list, whole(field))).collect();
        profile.fingerprint = fingerprint(&(profile.fingerprint, name, said));
        profile.fields.retain(|old| fields.iter().all(|new| new.key != old.key));
        profile.fields.extend(fields);
        Ok(profile)
    }

    /// Without a `key` that was taken from TOML, and is no stat.
    pub fn without(mut self, key: &str) -> Self {
        self.fields.retain(|field| field.key != key);
        self
    }

    /// With these stats in place of its own.
    pub fn with_stats(&self, stats: &[(String, String)]) -> Self {
        let field = |(key, value): &(String, String)| Field {
            key: key.clone(),
            values: vec![value.clone()],
            is_list: false,
            node: None,
            source: None,
            span: None,
        };
        let fingerprint = if stats.is_empty() { self.fingerprint } else { fingerprint(&(self.fingerprint, stats)) };
        Self {
            fields: stats.iter().map(field).chain(self.fields.iter().cloned()).collect(),
            fingerprint,
            ..self.clone()
        }
    }

    /// In a table, an `hp` that is empty or 0 is none.
    pub fn has_hp(&self) -> bool {
        if self.fields.iter().any(|field| field.key == "hp") {
            return true;
        }
        let Some(record) = &self.record else { return false };
        match record.cell("hp") {
            Ok(Some(hp)) if whole(hp) != Some(0) => true,
            Ok(_) => record.cell("hp.0") != Ok(None),
            // The fault is reported when the stat is read.
            Err(_) => true,
        }
    }

    /// The stat at `rank`, from 1, as `parse` reads it. `None` if there is no such stat.
    pub fn stat<T>(&self, key: &str, rank: usize, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let is_amount = matches!(key, "damage" | "heal" | "hp");
        if let Some(field) = self.fields.iter().find(|field| field.key == key) {
            let text =
                if field.is_list { at_rank(&field.values, rank) } else { field.values.first().ok_or_else(no_stat) };
            let stat = text.and_then(|text| unless_date(text, is_amount)).and_then(parse);
            return stat.map(Some).map_err(|error| error.about(quote(key)).about(quote(&self.name)).at(field.place()));
        }
        let Some(record) = &self.record else { return Ok(None) };
        if let Some(fault) = &record.fault {
            return Err(record.blame(fault.clone()));
        }
        let text = match record.cell(key)? {
            Some(text) if let Some(list) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) => {
                at_rank(&list.split([',', ';']).collect::<Vec<_>>(), rank).copied()
            }
            Some(text) => Ok(text),
            None => {
                // A list may also be spread over the columns `hp.0`, `hp.1` and so on.
                let cells = (0..).map_while(|index| record.cell(&format!("{key}.{index}")).transpose());
                let values: Vec<&str> = cells.collect::<Result<_>>()?;
                if values.is_empty() {
                    return Ok(None);
                }
                at_rank(&values, rank).copied()
            }
        };
        let text = text.and_then(|text| unless_date(text, is_amount || record.has_date_under(key)));
        text.and_then(parse).map(Some).map_err(|error| record.blame_cell(key, error.about(quote(key))))
    }

    /// How many values the stat has, if it is a list by rank.
    pub fn ranks(&self, key: &str) -> Option<usize> {
        if let Some(field) = self.fields.iter().find(|field| field.key == key) {
            return field.is_list.then_some(field.values.len());
        }
        let record = self.record.as_ref()?;
        match record.cell(key).ok()? {
            Some(text) => Some(text.strip_prefix('[')?.strip_suffix(']')?.split([',', ';']).count()),
            None => Some((0..).map_while(|index| record.cell(&format!("{key}.{index}")).ok()?).count()),
        }
    }

    /// One of its `BATTLE_KEYS`, if that is in TOML.
    pub fn as_written(&self, key: &str) -> Option<Site<'_>> {
        let field = self.fields.iter().find(|field| field.key == key)?;
        Some(Site { source: field.source.as_ref()?, node: field.node.as_ref()? })
    }

    /// Its keys in TOML, each with its place.
    pub fn keys(&self) -> impl Iterator<Item = (&str, impl Fn() -> Place)> {
        self.fields.iter().map(|field| (field.key.as_str(), || field.place()))
    }
}

fn no_stat() -> Error {
    Error::invalid("it is not a stat").fix("write a number, dice in \"quotes\", or a list of those")
}

/// Refuses `3/4` where dice are expected, since that is what a spreadsheet makes of the range `3-4`.
fn unless_date(text: &str, expects_dice: bool) -> Result<&str> {
    if expects_dice && fraction(text).is_some() {
        dice(text)?;
    }
    Ok(text)
}

fn at_rank<T>(values: &[T], rank: usize) -> Result<&T> {
    values.get(rank - 1).ok_or_else(|| {
        let cause = format!("it has {}, and the level's `rank` is {rank}", count(values.len(), "value", "values"));
        Error::invalid(cause).fix("add a value for each rank, or lower `rank`")
    })
}

impl Field {
    fn new(key: &str, site: Site<'_>) -> Result<Self> {
        let text = |node: &Node| match &node.value {
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Flag(flag) => Ok(flag.to_string()),
            Value::Text(text) | Value::Date(text) => Ok(text.clone()),
            _ => Err(site.error(format!("{} is not a stat", quote(key))).or_fix(no_stat().remedy())),
        };
        let (values, is_list) = match &site.node.value {
            Value::List(items) => (items.iter().map(text).collect(), true),
            Value::Numbers(numbers) => (Ok(numbers.iter().map(i32::to_string).collect()), true),
            _ => (text(site.node).map(|text| vec![text]), false),
        };
        let is_counted_drops = key == "drops" && matches!(site.node.value, Value::Table(_));
        let node =
            if is_counted_drops || BATTLE_KEYS.contains(&&*column_key(key)) { Some(site.node.clone()) } else { None };
        let (values, is_list) = match values {
            Err(_) if node.is_some() => (Vec::new(), false),
            values => (values?, is_list),
        };
        let span = match (&site.node.key_span, &site.node.span) {
            (Some(key), Some(value)) => Some(key.start..value.end),
            (_, value) => value.clone(),
        };
        Ok(Self { key: column_key(key), values, is_list, node, source: Some(site.source.clone()), span })
    }

    fn place(&self) -> Place {
        self.source.as_ref().map(|source| source.place(self.span.clone())).unwrap_or_default()
    }
}

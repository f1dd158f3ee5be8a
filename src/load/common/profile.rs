//! The stats of a hero or an enemy, as TOML or a table gives them. They are read when a fight needs them.

use std::ops::Range;

use super::record::{Record, column_key};
use crate::error::{Error, Place, Result};
use crate::fingerprint::fingerprint;
use crate::load::text::numbers::whole;
use crate::load::toml::{Node, Site, Source, Value};
use crate::words::{count, quote};

/// Marks a table that changes some keys of a project's thing, and keeps the rest. No file can hold it.
pub const PATCH: &str = "\0";

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    /// From TOML; they win over the row of a table.
    fields: Vec<Field>,
    pub record: Option<Record>,
    /// Alike for two profiles only if they say the same.
    pub fingerprint: u128,
}

#[derive(Clone, Debug)]
struct Field {
    key: String,
    /// One, or one for each rank.
    values: Vec<String>,
    is_list: bool,
    /// Missing for what an object in a map says.
    source: Option<Source>,
    span: Option<Range<usize>>,
}

impl Profile {
    pub fn from_record(record: &Record) -> Self {
        let fingerprint =
            fingerprint(&(record.columns.fingerprint, &record.name, &record.cells, record.fault.is_some()));
        Self { name: record.name.clone(), fields: Vec::new(), record: Some(record.clone()), fingerprint }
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
        if let Some((_, twin)) =
            fields.iter().enumerate().find(|(at, field)| fields[..*at].iter().any(|other| other.key == field.key))
        {
            return Err(Error::invalid(format!("{} is given twice", quote(&twin.key)))
                .fix("keep one")
                .at(twin.place()));
        }
        let said: Vec<_> = fields.iter().map(|field| (&field.key, &field.values, field.is_list)).collect();
        profile.fingerprint = fingerprint(&(profile.fingerprint, name, said));
        profile.fields.retain(|old| fields.iter().all(|new| new.key != old.key));
        profile.fields.extend(fields);
        Ok(profile)
    }

    /// With these stats in place of its own.
    pub fn with_stats(&self, stats: &[(String, String)]) -> Self {
        let field = |(key, value): &(String, String)| Field {
            key: key.clone(),
            values: vec![value.clone()],
            is_list: false,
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
        let in_table = |record: &Record| {
            record.cell("hp").map_or(true, |hp| hp.is_some_and(|hp| whole(hp) != Some(0)))
                || record.cell("hp.0") != Ok(None)
        };
        self.fields.iter().any(|field| field.key == "hp") || self.record.as_ref().is_some_and(in_table)
    }

    /// The stat at `rank`, from 1, as `parse` reads it; if there is such a stat.
    pub fn stat<T>(&self, key: &str, rank: usize, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let at_rank = |values: &[&str]| {
            let cause = format!("it has {}, and the level's `rank` is {rank}", count(values.len(), "value", "values"));
            parse(
                values
                    .get(rank - 1)
                    .ok_or_else(|| Error::invalid(cause).fix("add a value for each rank, or lower `rank`"))?,
            )
        };
        let about = |error: Error| error.about(quote(key));
        if let Some(field) = self.fields.iter().find(|field| field.key == key) {
            let values: Vec<&str> = field.values.iter().map(String::as_str).collect();
            let stat = if field.is_list { at_rank(&values) } else { parse(values[0]) };
            return stat.map(Some).map_err(|error| about(error).about(quote(&self.name)).at(field.place()));
        }
        let Some(record) = &self.record else { return Ok(None) };
        record.fault.clone().map_or(Ok(()), |fault| Err(record.blame(fault)))?;
        let stat = match record.cell(key)? {
            Some(text) if let Some(list) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) => {
                at_rank(&list.split([',', ';']).collect::<Vec<_>>())
            }
            Some(text) => parse(text),
            None => {
                match &(0..).map_while(|index| record.cell(&format!("{key}.{index}")).ok()?).collect::<Vec<_>>()[..] {
                    [] => return Ok(None),
                    values => at_rank(values),
                }
            }
        };
        stat.map(Some).map_err(|error| record.blame(about(error)))
    }

    /// Its keys in TOML, each with its place.
    pub fn keys(&self) -> impl Iterator<Item = (&str, impl Fn() -> Place)> {
        self.fields.iter().map(|field| (field.key.as_str(), || field.place()))
    }
}

impl Field {
    fn new(key: &str, site: Site<'_>) -> Result<Self> {
        let text = |node: &Node| match &node.value {
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Flag(flag) => Ok(flag.to_string()),
            Value::Text(text) | Value::Date(text) => Ok(text.clone()),
            _ => Err(site
                .error(format!("{} is not a stat", quote(key)))
                .fix("write a number, dice in \"quotes\", or a list of those")),
        };
        let (values, is_list) = match &site.node.value {
            Value::List(items) => (items.iter().map(text).collect::<Result<_>>()?, true),
            Value::Numbers(numbers) => (numbers.iter().map(i32::to_string).collect(), true),
            _ => (vec![text(site.node)?], false),
        };
        let (key_span, span) = (site.node.key_span.as_ref(), site.node.span.as_ref());
        let span = key_span.zip(span).map(|(key, value)| key.start..value.end).or(span.cloned());
        Ok(Self { key: column_key(key), values, is_list, source: Some(site.source.clone()), span })
    }

    fn place(&self) -> Place {
        self.source.as_ref().map(|source| source.place(self.span.clone())).unwrap_or_default()
    }
}

//! The one list of columns. CSV, JSON, the tables of text and HTML, and baselines all go by it.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::result::row::Row;
use crate::support::words;

#[derive(Debug)]
pub struct Column {
    pub key: &'static str,
    pub role: Role,
    read: Read,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It tells a row from the others.
    Identity,
    Status,
    /// It must not drift from a baseline.
    Figure,
    Detail,
}

#[derive(Debug)]
enum Read {
    Text(fn(&Row) -> Option<&str>),
    Count(fn(&Row) -> Option<i64>),
    Chance(fn(&Row) -> Option<f64>),
    /// A chance that the designer typed.
    Setting(fn(&Row) -> Option<f64>),
    /// An average of whole numbers.
    Mean(fn(&Row) -> Option<f64>),
    Difficulty,
}

const fn column(key: &'static str, role: Role, read: Read) -> Column {
    Column { key, role, read }
}

/// In the order of the reports. A new one goes at the end.
pub const COLUMNS: [Column; 21] = [
    column("level", Role::Identity, Read::Text(|row| Some(&row.level))),
    column("file", Role::Identity, Read::Text(|row| Some(&row.file))),
    column("kind", Role::Detail, Read::Text(|row| Some(row.kind?.as_str()))),
    column("mode", Role::Identity, Read::Text(|row| row.mode.as_deref())),
    column("variant", Role::Identity, Read::Text(|row| row.variant.as_deref())),
    column("horizon", Role::Identity, Read::Count(|row| row.horizon.map(i64::from))),
    column("status", Role::Status, Read::Text(|row| Some(row.status.as_str()))),
    column("unit", Role::Detail, Read::Text(|row| row.unit.as_deref())),
    column("required", Role::Figure, Read::Count(|row| row.required)),
    column("available", Role::Figure, Read::Count(|row| row.available)),
    column("bound", Role::Detail, Read::Count(|row| row.bound)),
    column("difficulty", Role::Detail, Read::Difficulty),
    column("win_chance", Role::Figure, Read::Chance(|row| row.win_chance)),
    column("bottleneck", Role::Detail, Read::Text(|row| row.bottleneck.as_deref())),
    column("message", Role::Detail, Read::Text(|row| row.message.as_deref())),
    column("hero", Role::Identity, Read::Text(|row| row.hero.as_deref())),
    column("confidence", Role::Figure, Read::Setting(|row| row.confidence)),
    column("novice_chance", Role::Detail, Read::Chance(|row| row.novice_chance)),
    column("soft_lock", Role::Figure, Read::Text(|row| row.soft_lock.as_deref())),
    column("margin", Role::Detail, Read::Chance(|row| row.margin)),
    column("rounds", Role::Detail, Read::Mean(|row| row.rounds)),
];

/// The first release had this many columns, so every stored report has at least those.
pub const FIRST_RELEASED: usize = 15;

pub fn with_role(role: Role) -> impl Iterator<Item = &'static Column> {
    COLUMNS.iter().filter(move |column| column.role == role)
}

/// The columns whose keys are the words of `keys`, in that order.
pub fn named(keys: &str) -> impl Iterator<Item = &'static Column> {
    keys.split(' ').map(|key| COLUMNS.iter().find(|column| column.key == key).expect("it is a column"))
}

impl Column {
    pub fn is_text(&self) -> bool {
        matches!(self.read, Read::Text(_))
    }

    pub fn is_chance(&self) -> bool {
        matches!(self.read, Read::Chance(_) | Read::Setting(_))
    }

    pub fn title(&self) -> String {
        self.key.replace('_', " ")
    }

    /// The value as the CSV has it.
    pub fn text<'a>(&self, row: &'a Row) -> Option<Cow<'a, str>> {
        Some(match self.read {
            Read::Text(read) => read(row)?.into(),
            Read::Count(read) => read(row)?.to_string().into(),
            Read::Chance(read) => words::chance(read(row)?).into(),
            Read::Setting(read) => read(row)?.to_string().into(),
            Read::Mean(read) => format!("{:.4}", read(row)?).into(),
            Read::Difficulty => words::difficulty(row.ratio()?).into(),
        })
    }

    /// The value as a table for people has it.
    pub fn shown(&self, row: &Row) -> Option<String> {
        if self.key == "win_chance" && row.margin.is_some() {
            return row.win_chance.map(|chance| words::with_margin(chance, row.margin));
        }
        if self.key == "novice_chance" && row.novice_margin.is_some() {
            return row.novice_chance.map(words::estimate);
        }
        if let Read::Mean(read) = self.read {
            return read(row).map(|mean| format!("{mean:.1}"));
        }
        if let Read::Chance(read) = self.read {
            return read(row).map(words::percent);
        }
        if self.role == Role::Status
            && row.is_unproven()
            && let Some(bound) = row.bound
        {
            return Some(format!("{} (bound {bound})", row.status));
        }
        self.text(row).map(Cow::into_owned)
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let optional = usize::from(self.moves.is_some()) + usize::from(!self.insights.is_empty());
        let mut map = serializer.serialize_map(Some(COLUMNS.len() + 2 + optional))?;
        for Column { key, read, .. } in &COLUMNS {
            match read {
                Read::Text(read) => map.serialize_entry(key, &read(self)),
                Read::Count(read) => map.serialize_entry(key, &read(self)),
                Read::Chance(read) | Read::Setting(read) | Read::Mean(read) => map.serialize_entry(key, &read(self)),
                Read::Difficulty => map.serialize_entry(key, &self.difficulty()),
            }?;
        }
        map.serialize_entry("witness", &self.witness)?;
        if let Some(moves) = &self.moves {
            map.serialize_entry("moves", moves)?;
        }
        map.serialize_entry("meta", &self.meta)?;
        if !self.insights.is_empty() {
            map.serialize_entry("insights", &self.insights)?;
        }
        map.end()
    }
}

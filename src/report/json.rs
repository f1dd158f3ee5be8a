//! Rows as a JSON array, an object to a line.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use crate::calibrate::{Row, Witness};
use crate::words::steers_terminals;

#[derive(Serialize)]
pub struct Object<'a> {
    level: &'a str,
    file: &'a str,
    kind: Option<&'a str>,
    mode: Option<&'a str>,
    variant: Option<&'a str>,
    horizon: Option<u32>,
    status: &'a str,
    unit: Option<&'a str>,
    required: Option<i64>,
    available: Option<i64>,
    bound: Option<i64>,
    difficulty: Option<f64>,
    win_chance: Option<f64>,
    bottleneck: Option<&'a str>,
    message: Option<&'a str>,
    witness: Option<Play<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Play<'a> {
    Deaths(&'a [usize]),
    Path(&'a [[usize; 2]]),
    Schedule(&'a [Vec<String>]),
}

impl<'a> From<&'a Row> for Object<'a> {
    fn from(row: &'a Row) -> Self {
        Self {
            level: &row.level,
            file: &row.file,
            kind: row.kind.map(crate::Kind::as_str),
            mode: row.mode.as_deref(),
            variant: row.variant.as_deref(),
            horizon: row.horizon,
            status: row.status.as_str(),
            unit: row.unit.as_deref(),
            required: row.required,
            available: row.available,
            bound: row.bound,
            difficulty: row.difficulty(),
            win_chance: row.win_chance,
            bottleneck: row.bottleneck.as_deref(),
            message: row.message.as_deref(),
            witness: row.witness.as_ref().map(|witness| match witness {
                Witness::Deaths(deaths) => Play::Deaths(deaths),
                Witness::Path(path) => Play::Path(path),
                Witness::Schedule(schedule) => Play::Schedule(schedule),
            }),
        }
    }
}

/// One line of JSON, in which even the control characters that JSON allows are escapes.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is text");
    if !json.contains(steers_terminals) {
        return json;
    }
    json.chars().fold(String::new(), |mut safe, c| {
        _ = if steers_terminals(c) { write!(safe, "\\u{:04x}", u32::from(c)) } else { safe.write_char(c) };
        safe
    })
}

pub fn objects(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| line(&Object::from(row))).collect()
}

/// An array that is written as its items come.
#[derive(Default)]
pub struct Array {
    is_open: bool,
}

impl Array {
    pub fn extend(&mut self, out: &mut impl Write, items: &[String]) -> io::Result<()> {
        for item in items {
            write!(out, "{}\n{item}", if self.is_open { "," } else { "[" })?;
            self.is_open = true;
        }
        Ok(())
    }

    pub fn close(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(if self.is_open { b"\n]\n" } else { b"[]\n" })
    }
}

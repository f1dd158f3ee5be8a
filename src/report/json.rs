//! Rows as a JSON array, an object to a line.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use crate::row::Row;
use crate::words::steers_terminals;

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
    rows.iter().map(line).collect()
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

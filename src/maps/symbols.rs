//! What the symbols of one picture, matrix or sheet stand for. Each is looked up in the legend once.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::drawing::Drawing;
use super::legend::{Legend, MarkKind, Meaning};
use crate::support::error::{Error, Result};
use crate::support::words::{near, quote};
use crate::text::numbers::{amount, whole};

pub struct Symbols<'a> {
    pub legend: &'a Legend,
    seen: IndexMap<String, Meaning, FxBuildHasher>,
}

impl<'a> Symbols<'a> {
    pub fn new(legend: &'a Legend) -> Self {
        Self { legend, seen: IndexMap::default() }
    }

    /// What a symbol stands for, in the legend or else as a built-in symbol.
    pub fn meaning(&mut self, symbol: &str) -> Result<&Meaning> {
        let index = match self.seen.get_index_of(symbol) {
            Some(index) => index,
            None => self.seen.insert_full(symbol.to_owned(), self.look_up(symbol)?).0,
        };
        Ok(&self.seen[index])
    }

    /// Fills a cell of a matrix or a sheet from its text, which is a name, a number, or nothing for floor.
    pub fn fill(&mut self, drawing: &mut Drawing, cell: usize, text: &str) -> Result<()> {
        let text = text.trim();
        match whole(text) {
            Some(number) if !self.legend.has(text) => drawing.map.cells[cell] = amount(number)?,
            None if text.is_empty() => {}
            _ => drawing.draw(cell, text, self.meaning(text)?),
        }
        Ok(())
    }

    fn look_up(&self, symbol: &str) -> Result<Meaning> {
        if let Some(meaning) = self.legend.get(symbol) {
            return meaning;
        }
        built_in(symbol).ok_or_else(|| self.unknown(symbol))
    }

    fn unknown(&self, symbol: &str) -> Error {
        let error = Error::invalid(format!("unknown symbol {}", quote(symbol)));
        if let Some(nearest) = near(symbol, self.legend.names().chain(["S", "G"])).first() {
            error.fix(format!("did you mean {}? If not, add it to [legend]", quote(nearest)))
        } else if symbol == " " {
            error.fix(
                "draw floor as `.` and start every row in the same column, or add \" \" = \"wall\" or \"floor\" to [legend]",
            )
        } else if symbol.contains(|c: char| c.is_ascii_digit()) && symbol.len() > 1 {
            error.fix("write a whole number without separators, or add it to [legend]")
        } else {
            error.fix("add it to [legend]")
        }
    }

    /// The symbols that have been looked up.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.seen.keys().map(String::as_str)
    }

    pub fn into_names(self) -> BTreeSet<String> {
        self.seen.into_keys().collect()
    }
}

pub fn built_in(symbol: &str) -> Option<Meaning> {
    match symbol {
        "." => Some(Meaning::Floor),
        "#" => Some(Meaning::Wall),
        "S" => Some(Meaning::Mark(MarkKind::Start)),
        "G" => Some(Meaning::Mark(MarkKind::Goal)),
        _ => None,
    }
}

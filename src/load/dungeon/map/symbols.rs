//! What the symbols of one picture, matrix or sheet stand for. Each is looked up once.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::legend::Legend;
use super::meaning::{Meaning, Sign};
use crate::error::{Error, Result};
use crate::words::{near, quote};

pub struct Symbols<'a> {
    pub legend: &'a Legend,
    met: IndexMap<String, Meaning, FxBuildHasher>,
}

impl<'a> Symbols<'a> {
    pub fn new(legend: &'a Legend) -> Self {
        Self { legend, met: IndexMap::default() }
    }

    /// The built-in symbols count too.
    pub fn meaning(&mut self, symbol: &str) -> Result<&Meaning> {
        let place = match self.met.get_index_of(symbol) {
            Some(place) => place,
            None => self.met.insert_full(symbol.to_owned(), self.look_up(symbol)?).0,
        };
        Ok(&self.met[place])
    }

    fn look_up(&self, symbol: &str) -> Result<Meaning> {
        if let Some(meaning) = self.legend.get(symbol).or_else(|| built_in(symbol).map(Ok)) {
            return meaning;
        }
        let remedy = match near(symbol, self.legend.names().chain(["S", "G"])).first() {
            Some(nearest) => format!("did you mean {}? If not, add it to [legend]", quote(nearest)),
            None if symbol == " " => {
                "draw floor as `.` and start every row in the same column, or add \" \" = \"wall\" or \"floor\" to [legend]"
                    .to_owned()
            }
            None if symbol.contains(|c: char| c.is_ascii_digit()) && symbol.len() > 1 => {
                "write a whole number without separators, or add it to [legend]".to_owned()
            }
            None => "add it to [legend]".to_owned(),
        };
        Err(Error::invalid(format!("unknown symbol {}", quote(symbol))).fix(remedy))
    }

    /// Those that have been looked up.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.met.keys().map(String::as_str)
    }

    pub fn into_names(self) -> BTreeSet<String> {
        self.met.into_keys().collect()
    }
}

pub fn built_in(symbol: &str) -> Option<Meaning> {
    match symbol {
        "." => Some(Meaning::Floor),
        "#" => Some(Meaning::Wall),
        "S" => Some(Meaning::Mark(Sign::Start)),
        "G" => Some(Meaning::Mark(Sign::Goal)),
        _ => None,
    }
}

//! The values that a battle is made of, which stand in the level's file, in the project's or in a row of a table.

use std::ops::Range;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use crate::load::common::profile::Profile;
use crate::load::common::record::Record;
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Node, Site, Source, Value};
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, did_you_mean, quote};

/// A value, and where it stands.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub node: &'a Node,
    home: Home<'a>,
}

#[derive(Clone, Copy)]
enum Home<'a> {
    File(&'a Source),
    Row(&'a Record),
}

impl<'a> From<Site<'a>> for Entry<'a> {
    fn from(site: Site<'a>) -> Self {
        Self { node: site.node, home: Home::File(site.source) }
    }
}

impl<'a> Entry<'a> {
    /// A value that was made of the cells of a row.
    pub fn in_row(node: &'a Node, record: &'a Record) -> Self {
        Self { node, home: Home::Row(record) }
    }

    /// A value inside this one.
    pub fn inner(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn find(self, key: &str) -> Option<Self> {
        Some(self.inner(self.node.get(key)?))
    }

    /// The item at `index`, or else this value.
    pub fn item(self, index: usize) -> Self {
        self.inner(self.node.items().get(index).unwrap_or(self.node))
    }

    fn place_of(self, span: Option<Range<usize>>) -> Place {
        match self.home {
            Home::File(source) => source.place(span),
            Home::Row(record) => record.place.clone(),
        }
    }

    pub fn place(self) -> Place {
        self.place_of(self.node.span.clone())
    }

    pub fn key_place(self) -> Place {
        self.place_of(self.node.key_span.clone().or(self.node.span.clone()))
    }

    /// The file in which the value's `text` stands letter for letter, and the byte at which it starts there.
    pub fn start_of(self, text: &str) -> Option<(Source, usize)> {
        let Home::File(source) = self.home else { return None };
        let span = self.node.span.clone()?;
        let offset = source.text.get(span.clone())?.find(text)?;
        Some((source.clone(), span.start + offset))
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(self.node).map_err(|mismatch| mismatch.error.at(self.place_of(mismatch.span)))
    }

    /// Reads a name or a list of them, each with its place.
    pub fn names(self) -> Result<Vec<Name>> {
        let OneOrMany(names) = self.read::<OneOrMany<String>>()?;
        Ok(names.into_iter().enumerate().map(|(index, text)| Name { text, place: self.item(index).place() }).collect())
    }
}

/// A name that refers to a hero, an action or a condition.
pub struct Name {
    pub text: String,
    pub place: Place,
}

/// Tables that are laid over one another, key by key: the level's over the project's.
#[derive(Clone, Default)]
pub struct Merged<'a> {
    /// The values that each key has been given. The last one counts.
    entries: IndexMap<String, Vec<Site<'a>>>,
}

impl<'a> Merged<'a> {
    /// Tables whose keys are calibra's words or stats, which may be in any letter case.
    pub fn of_keys(tables: &[Site<'a>]) -> Result<Self> {
        Self::of(tables, column_key)
    }

    /// Tables whose keys are the designer's names, which are taken as they are spelt.
    pub fn of_names(tables: &[Site<'a>]) -> Result<Self> {
        Self::of(tables, str::to_owned)
    }

    fn of(tables: &[Site<'a>], spell: fn(&str) -> String) -> Result<Self> {
        let mut entries: IndexMap<String, Vec<Site<'a>>> = IndexMap::new();
        for &table in tables {
            if !matches!(table.node.value, Value::Table(_)) {
                return Err(table.error("this must be a table").fix("write { key = value }"));
            }
            let mut own = IndexMap::new();
            for (key, node) in table.node.entries() {
                let site = Site { node, ..table };
                if own.insert(spell(key), site).is_some() {
                    return Err(site.key_error(format!("{} is given twice", quote(key))).fix("keep one"));
                }
            }
            for (key, site) in own {
                entries.entry(key).or_default().push(site);
            }
        }
        Ok(Self { entries })
    }

    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        Some((*self.layers(key).last()?).into())
    }

    /// All the values of `key`, from the lowest table up.
    pub fn layers(&self, key: &str) -> &[Site<'a>] {
        self.entries.get(key).map_or(&[], Vec::as_slice)
    }

    /// Where `key` comes in the order of the keys.
    pub fn position(&self, key: &str) -> Option<usize> {
        self.entries.get_index_of(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Entry<'a>)> {
        self.entries.iter().map(|(key, layers)| (key.as_str(), layers[layers.len() - 1].into()))
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Entry::read)
    }

    /// Takes from `other` the keys that are `wanted` and that it lacks.
    pub fn fill_from(&mut self, other: &Self, wanted: impl Fn(&str) -> bool) {
        for (key, layers) in &other.entries {
            if wanted(key) && !self.entries.contains_key(key) {
                self.entries.insert(key.clone(), layers.clone());
            }
        }
    }

    /// The keys that are `wanted`, as the stats of something with this `name`.
    pub fn profile(&self, name: &str, wanted: impl Fn(&str) -> bool) -> Result<Profile> {
        let mut profile = Profile::default();
        for (key, layers) in self.entries.iter().filter(|(key, _)| wanted(key)) {
            let site = layers[layers.len() - 1];
            let table = Node::new(Value::Table(vec![(key.clone(), site.node.clone())]));
            profile = Profile::from_toml(name, Site { node: &table, ..site }, Some(&profile))?;
        }
        Ok(profile)
    }
}

/// The error that there is no `noun` with this name. They are described under `[table]`.
pub fn unknown<'a>(noun: &str, table: &str, name: &Name, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::invalid(format!("there is no {noun} called {}", quote(&name.text)))
        .fix(format!("describe it under [{table}], here or in calibra.toml"))
        .or_fix(did_you_mean(&name.text, known))
        .at(name.place.clone())
}

//! What the symbols and names in a map stand for.

use std::collections::BTreeMap;

use super::pattern::Pattern;
use crate::dungeon::Action;
use crate::error::Result;
use crate::load::common::amount;
use crate::load::common::things::{self, Vocabulary};
use crate::load::dungeon::spec::{LegendSpec, SymbolSpec};
use crate::load::toml::Site;
use crate::load::toml::forms::{Shorthand, Word};
use crate::words::{near, plain_key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Floor,
    Start,
    Goal,
    /// Ignored without a warning.
    Scenery,
    /// A fixed change to health, within the limit on amounts.
    Amount(i32),
    /// `name` is what step tables call it.
    Action {
        name: String,
        action: Action,
    },
}

/// The level's legend over the project's, and under both the names of things.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    /// An entry for a thing whose row cannot be read is that row's error, for a map that has the thing.
    entries: BTreeMap<String, Result<Meaning>>,
    patterns: Vec<Pattern>,
    /// Looked up as the map asks for them: there may be thousands.
    things: Option<Vocabulary>,
}

impl Meaning {
    /// Whether the two do the same, whatever they are called.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Action { action, .. }, Self::Action { action: other, .. }) => action == other,
            _ => self == other,
        }
    }
}

impl Legend {
    /// The legends of the tables at these sites, each over those before it.
    pub fn new<'a>(legends: impl Iterator<Item = (Site<'a>, &'a LegendSpec)>, vocabulary: &Vocabulary) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (site, written) in legends {
            for (symbol, entry) in written {
                let site = site.get("legend").get(symbol);
                let meaning = match entry {
                    Shorthand::Word(word) => named(word, vocabulary).map_err(|error| site.blame(error))?,
                    Shorthand::Table(table) => described(site, symbol, table, vocabulary)?,
                };
                entries.insert(symbol.clone(), meaning);
            }
        }
        Ok(Self { things: Some(vocabulary.clone()), ..Self::of(entries) })
    }

    /// A legend without things.
    pub fn of(entries: BTreeMap<String, Result<Meaning>>) -> Self {
        Self { patterns: entries.keys().flat_map(|key| Pattern::all(key)).collect(), entries, things: None }
    }

    /// What a key of the legend itself stands for.
    pub fn entry(&self, key: &str) -> Option<Result<Meaning>> {
        self.entries.get(key).cloned()
    }

    /// What a key of the legend, or else the thing with that name, stands for.
    pub fn get(&self, name: &str) -> Option<Result<Meaning>> {
        self.entry(name).or_else(|| thing(name, self.things.as_ref()?))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name) || self.things.as_ref().is_some_and(|things| things.get(name).is_some())
    }

    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Its keys, and the names of things.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keys().chain(self.things.as_ref().map(Vocabulary::names).into_iter().flatten())
    }

    /// About how many [`Self::names`] there are.
    pub fn size(&self) -> usize {
        self.entries.len() + self.things.as_ref().map_or(0, |things| things.names().size_hint().0)
    }
}

fn thing(name: &str, vocabulary: &Vocabulary) -> Option<Result<Meaning>> {
    Some(vocabulary.get(name)?.map(|effect| acts(name, Action::Effect(effect))))
}

/// The outer error is for a thing that does not exist, and the inner for one that cannot be read.
fn existing_thing(name: &str, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    thing(name, vocabulary)
        .map_or_else(|| vocabulary.thing(name).map(|effect| Ok(acts(name, Action::Effect(effect)))), Ok)
}

fn acts(name: &str, action: Action) -> Meaning {
    Meaning::Action { name: name.to_owned(), action }
}

fn named(word: &Word, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    const BUILT_IN: [(&str, Meaning); 5] = [
        ("wall", Meaning::Wall),
        ("floor", Meaning::Floor),
        ("start", Meaning::Start),
        ("goal", Meaning::Goal),
        ("scenery", Meaning::Scenery),
    ];
    if let Some(number) = word.number() {
        return amount(number).map(|amount| Ok(Meaning::Amount(amount)));
    }
    let name = word.to_string();
    if let Some((_, meaning)) = BUILT_IN.into_iter().find(|(built_in, _)| *built_in == plain_key(&name)) {
        return Ok(Ok(meaning));
    }
    let built_in = || near(&name, BUILT_IN.map(|(word, _)| word)).first().map(|word| format!("did you mean `{word}`?"));
    existing_thing(&name, vocabulary).map_err(|error| error.or_fix(built_in()))
}

fn described(site: Site<'_>, symbol: &str, table: &SymbolSpec, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?.into_iter().map(Action::Effect);
    let locks = table.key.clone().map(Action::Key).into_iter().chain(table.door.clone().map(Action::Door));
    let mut found: Vec<_> = effects.chain(locks).map(|action| Ok(acts(symbol, action))).collect();
    if let Some(name) = &table.thing {
        found.push(existing_thing(name, vocabulary).map_err(|error| site.get("thing").blame(error))?);
    }
    things::only(site, found, "`thing`, `damage`, `heal`, `key` and `door`")
}

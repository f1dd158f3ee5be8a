//! What the symbols and names in a map stand for.

use std::collections::BTreeMap;

use super::entry::{meaning, thing};
use super::meaning::{Meaning, Sign};
use super::pattern::Pattern;
use crate::dungeon::{Action, Feature};
use crate::error::Result;
use crate::load::common::things::Vocabulary;
use crate::load::dungeon::spec::LegendSpec;
use crate::load::toml::Site;

/// The level's legend over the project's, and under both the names of things.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    /// An entry for a thing whose row cannot be read is that row's error, for a map that has the thing.
    entries: BTreeMap<String, Result<Meaning>>,
    patterns: Vec<Pattern>,
    /// Looked up as the map asks for them: there may be thousands.
    things: Option<Vocabulary>,
    /// The names in `must_meet`. What has one keeps it, even if it is only an amount.
    pub watched: Vec<String>,
}

impl Legend {
    /// The legends of the tables at these sites, each over those before it.
    pub fn new<'a>(legends: impl Iterator<Item = (Site<'a>, &'a LegendSpec)>, vocabulary: &Vocabulary) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (site, written) in legends {
            for (symbol, entry) in written {
                entries.insert(symbol.clone(), meaning(site.get("legend").get(symbol), symbol, entry, vocabulary)?);
            }
        }
        Ok(Self { things: Some(vocabulary.clone()), ..Self::of(entries) })
    }

    /// A legend without things.
    pub fn of(entries: BTreeMap<String, Result<Meaning>>) -> Self {
        Self { patterns: entries.keys().flat_map(|key| Pattern::all(key)).collect(), entries, ..Self::default() }
    }

    /// What a key of the legend itself stands for.
    pub fn entry(&self, key: &str) -> Option<Result<Meaning>> {
        Some(self.entries.get(key)?.clone().map(|meaning| self.watch(key, meaning)))
    }

    fn watch(&self, key: &str, meaning: Meaning) -> Meaning {
        if self.things.as_ref().zip(part(key, &meaning)).is_some_and(|(things, part)| things.lacks(part)) {
            // A door leaves its gap in the wall. Anything else leaves what it lay on.
            let is_door = matches!(meaning, Meaning::Thing(Feature { action: Action::Door(_), .. }));
            return if is_door { Meaning::Floor } else { Meaning::Scenery };
        }
        let is_watched = |name: &str| self.watched.iter().any(|watched| watched == name);
        let feature = match meaning {
            Meaning::Thing(feature) => feature,
            Meaning::Amount(amount) if is_watched(key) => Feature::new(key, Action::fixed(amount.into())),
            Meaning::Floor if is_watched(key) => Feature::new(key, Action::fixed(0)),
            meaning => return meaning,
        };
        let aliases = [key, &feature.name].into_iter().filter(|name| is_watched(name)).map(String::from).collect();
        Meaning::Thing(Feature { aliases, ..feature })
    }

    /// What a name in a map is called as a part that the level could do without, if it is one.
    pub fn part(&self, name: &str) -> Option<String> {
        part(name, &self.get(name)?.ok()?).map(String::from)
    }

    /// The stats that an object's properties may override, if there are fights.
    pub fn stats(&self) -> &[String] {
        self.things.as_ref().and_then(|things| things.stats.as_deref()).unwrap_or_default()
    }

    /// What a key of the legend, or else the thing with that name, stands for.
    pub fn get(&self, name: &str) -> Option<Result<Meaning>> {
        self.entry(name).or_else(|| Some(thing(name, self.things.as_ref()?)?.map(|meaning| self.watch(name, meaning))))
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

/// A thing goes by its own name, under whatever key. Walls, the ends and stairs are no parts.
fn part<'a>(key: &'a str, meaning: &'a Meaning) -> Option<&'a str> {
    match meaning {
        Meaning::Thing(feature) => Some(&feature.name),
        Meaning::Amount(0) => None,
        Meaning::Amount(_) | Meaning::Mark(Sign::Portal(_)) => Some(key),
        _ => None,
    }
}

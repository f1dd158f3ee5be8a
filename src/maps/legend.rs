//! What the symbols and names in a map stand for.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use super::pattern::Pattern;
use crate::dungeon::{Action, Feature, Heading};
use crate::support::error::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Floor,
    /// A mark stands on plain floor, in one cell.
    Mark(MarkKind),
    /// Something that is ignored without a warning.
    Scenery,
    /// A fixed change to health, within the limit on amounts.
    Amount(i32),
    Thing(Feature),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkKind {
    Start,
    Goal,
    Up,
    Down,
    Portal(String),
    /// A cell of a portal at which one only arrives.
    PortalExit(String),
    OneWay(Heading),
}

impl MarkKind {
    pub fn is_one_way(&self) -> bool {
        matches!(self, Self::OneWay(_))
    }
}

impl Meaning {
    /// A thing that does `action`. Step tables call it `name`.
    pub fn thing(name: &str, action: Action) -> Self {
        Self::Thing(Feature::new(name, action))
    }

    /// What it does, if it is a thing.
    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Thing(feature) => Some(&feature.action),
            _ => None,
        }
    }

    pub fn is_door(&self) -> bool {
        matches!(self.action(), Some(Action::Door(_)))
    }

    /// Whether the two do the same, whatever they are called.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Thing(one), Self::Thing(other)) => {
                (&one.action, one.count, &one.drops) == (&other.action, other.count, &other.drops)
            }
            _ => self == other,
        }
    }
}

/// The named things of a level, which a map may use without an entry in the legend. There can be thousands, so each is
/// looked up only when a map asks for it.
pub trait ThingLookup: Debug + Send + Sync {
    /// What the thing with this name is, if there is one. It is an error if its description cannot be read.
    fn meaning(&self, name: &str) -> Option<Result<Meaning>>;

    fn has(&self, name: &str) -> bool;

    fn all_names(&self) -> Box<dyn Iterator<Item = &str> + '_>;

    /// How many names there are, roughly.
    fn count(&self) -> usize;

    /// Whether the level is being tried without the part that has this name.
    fn is_left_out(&self, part: &str) -> bool;

    /// The stats that an object's properties may override. There are none in a level without fights.
    fn stat_names(&self) -> &[String];

    /// Fails if `value` is not one that the stat can have.
    fn check_stat(&self, stat: &str, value: &str) -> Result<()>;
}

/// The entries of a legend, and the things that a map can name besides.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    /// An entry is an error if its thing cannot be read. That fails only a map that uses the entry.
    entries: BTreeMap<String, Result<Meaning>>,
    patterns: Vec<Pattern>,
    pub things: Option<Arc<dyn ThingLookup>>,
    /// The names in `must_meet`. Whatever has such a name keeps it on the map, even if it is only an amount.
    pub must_meet: Vec<String>,
}

impl Legend {
    /// A legend without things.
    pub fn new(entries: BTreeMap<String, Result<Meaning>>) -> Self {
        let patterns = entries.keys().flat_map(|key| Pattern::all(key)).collect();
        Self { entries, patterns, ..Self::default() }
    }

    /// Whether the two are the same in all but their things.
    pub fn has_same_entries(&self, other: &Self) -> bool {
        self.entries == other.entries && self.must_meet == other.must_meet
    }

    /// What a key of the legend stands for. Things do not count.
    pub fn entry(&self, key: &str) -> Option<Result<Meaning>> {
        let meaning = self.entries.get(key)?.clone();
        Some(meaning.map(|meaning| self.adjust(key, meaning)))
    }

    /// What a key of the legend stands for, or else the thing with that name.
    pub fn get(&self, name: &str) -> Option<Result<Meaning>> {
        if let Some(entry) = self.entry(name) {
            return Some(entry);
        }
        let meaning = self.things.as_ref()?.meaning(name)?;
        Some(meaning.map(|meaning| self.adjust(name, meaning)))
    }

    /// Removes the part that the level is tried without, and keeps the names that `must_meet` asks about.
    fn adjust(&self, key: &str, meaning: Meaning) -> Meaning {
        if let Some(things) = &self.things
            && part_name(key, &meaning).is_some_and(|part| things.is_left_out(part))
        {
            // A door and one-way floor leave their gap in the wall. Anything else leaves what it lay on.
            let is_gap = meaning.is_door() || matches!(meaning, Meaning::Mark(MarkKind::OneWay(_)));
            return if is_gap { Meaning::Floor } else { Meaning::Scenery };
        }
        let must_meet = |name: &str| self.must_meet.iter().any(|wanted| wanted == name);
        let feature = match meaning {
            Meaning::Thing(feature) => feature,
            Meaning::Amount(amount) if must_meet(key) => Feature::new(key, Action::fixed(amount.into())),
            Meaning::Floor if must_meet(key) => Feature::new(key, Action::fixed(0)),
            meaning => return meaning,
        };
        let aliases = [key, &feature.name].into_iter().filter(|name| must_meet(name)).map(String::from).collect();
        Meaning::Thing(Feature { aliases, ..feature })
    }

    /// Whether a key is written as one-way floor, even if the level is tried without that.
    pub fn is_one_way(&self, key: &str) -> bool {
        matches!(self.entries.get(key), Some(Ok(Meaning::Mark(MarkKind::OneWay(_)))))
    }

    /// The part of the level that a name in a map stands for, if it is one that the level can be tried without.
    pub fn part(&self, name: &str) -> Option<String> {
        let meaning = self.get(name)?.ok()?;
        part_name(name, &meaning).map(String::from)
    }

    /// The stats that an object's properties may override.
    pub fn stat_names(&self) -> &[String] {
        self.things.as_ref().map_or(&[], |things| things.stat_names())
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name) || self.things.as_ref().is_some_and(|things| things.has(name))
    }

    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Its keys, and the names of things.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keys().chain(self.things.iter().flat_map(|things| things.all_names()))
    }

    /// About how many [`Self::names`] there are.
    pub fn size(&self) -> usize {
        self.entries.len() + self.things.as_ref().map_or(0, |things| things.count())
    }
}

/// As a part of a level, a thing goes by its own name, and an amount, a portal or one-way floor by its key.
/// Nothing else is a part.
fn part_name<'a>(key: &'a str, meaning: &'a Meaning) -> Option<&'a str> {
    match meaning {
        Meaning::Thing(feature) => Some(&feature.name),
        Meaning::Amount(0) => None,
        Meaning::Amount(_) | Meaning::Mark(MarkKind::Portal(_) | MarkKind::PortalExit(_) | MarkKind::OneWay(_)) => {
            Some(key)
        }
        _ => None,
    }
}

//! What the symbols and names in a map stand for.

use std::collections::BTreeMap;

use crate::dungeon::Action;
use crate::error::{Error, Result};
use crate::load::common::amount;
use crate::load::common::things::{self, Vocabulary};
use crate::load::dungeon::spec::{LegendSpec, SymbolSpec};
use crate::load::toml::Site;
use crate::load::toml::forms::{Shorthand, Word};
use crate::words::{near, plain_key, quote};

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    pub entries: BTreeMap<String, Meaning>,
}

impl Legend {
    /// The legends of the tables at these sites, each over those before it.
    pub fn new<'a>(legends: impl Iterator<Item = (Site<'a>, &'a LegendSpec)>, vocabulary: &Vocabulary) -> Result<Self> {
        let things = vocabulary
            .names()
            .filter_map(|name| Some((name.to_owned(), acts(name, Action::Effect(vocabulary.get(name)?.ok()?)))));
        let mut entries: BTreeMap<String, Meaning> = things.collect();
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
        Ok(Self { entries })
    }

    /// What the designer has said that `name` stands for. This is all that an editor's map goes by.
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.entries.get(name)
    }

    /// What a symbol in a picture, matrix or sheet stands for: the built-in ones count too.
    pub fn symbol(&self, symbol: &str) -> Result<&Meaning> {
        match (self.get(symbol), symbol) {
            (Some(meaning), _) => Ok(meaning),
            (None, ".") => Ok(&Meaning::Floor),
            (None, "#") => Ok(&Meaning::Wall),
            (None, "S") => Ok(&Meaning::Start),
            (None, "G") => Ok(&Meaning::Goal),
            (None, _) => {
                let remedy = match near(symbol, self.names().chain(["S", "G"])).first() {
                    Some(nearest) => format!("did you mean {}? If not, add it to [legend]", quote(nearest)),
                    None if symbol == " " => "draw floor as `.`, and start every row in the same column".to_owned(),
                    None if symbol.contains(|c: char| c.is_ascii_digit()) && symbol.len() > 1 => {
                        "write a whole number without separators, or add it to [legend]".to_owned()
                    }
                    None => "add it to [legend]".to_owned(),
                };
                Err(Error::invalid(format!("unknown symbol {}", quote(symbol))).fix(remedy))
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }
}

fn acts(name: &str, action: Action) -> Meaning {
    Meaning::Action { name: name.to_owned(), action }
}

fn named(word: &Word, vocabulary: &Vocabulary) -> Result<Meaning> {
    const BUILT_IN: [(&str, Meaning); 5] = [
        ("wall", Meaning::Wall),
        ("floor", Meaning::Floor),
        ("start", Meaning::Start),
        ("goal", Meaning::Goal),
        ("scenery", Meaning::Scenery),
    ];
    if let Some(number) = word.number() {
        return amount(number).map(Meaning::Amount);
    }
    let name = word.to_string();
    if let Some((_, meaning)) = BUILT_IN.into_iter().find(|(built_in, _)| *built_in == plain_key(&name)) {
        return Ok(meaning);
    }
    let built_in = || near(&name, BUILT_IN.map(|(word, _)| word)).first().map(|word| format!("did you mean `{word}`?"));
    let effect = vocabulary.thing(&name).map_err(|error| error.or_fix(built_in()))?;
    Ok(acts(&name, Action::Effect(effect)))
}

fn described(site: Site<'_>, symbol: &str, table: &SymbolSpec, vocabulary: &Vocabulary) -> Result<Meaning> {
    let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?.into_iter().map(Action::Effect);
    let locks = table.key.clone().map(Action::Key).into_iter().chain(table.door.clone().map(Action::Door));
    let mut found: Vec<Meaning> = effects.chain(locks).map(|action| acts(symbol, action)).collect();
    if let Some(name) = &table.thing {
        let effect = vocabulary.thing(name).map_err(|error| site.get("thing").blame(error))?;
        found.push(acts(name, Action::Effect(effect)));
    }
    things::only(site, found, "`thing`, `damage`, `heal`, `key` and `door`")
}

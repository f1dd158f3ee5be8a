//! What the encounters of energy levels and of battles have in common: their form, groups of enemies, and `one_of`.

use super::profile::Profile;
use super::spec::table;
use super::things::Vocabulary;
use crate::load::toml::Site;
use crate::load::toml::forms::{Number, OneOrMany, Shorthand, Whole, Word};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;

/// The heaviest choice of a `one_of` gets this weight. Weights are whole numbers, so that a level can be hashed, and
/// these are as fine as the digits of a double.
pub const HEAVIEST_WEIGHT: f64 = (1_u64 << 60) as f64;

table! {
    /// An encounter with one of `thing`, `damage`, `heal`, `fight`, `troop`, `map`, `rest` and `one_of`.
    pub struct EncounterSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
        /// The things with `hp` to fight at once, in order. A lone hero strikes them in that order.
        pub fight: Option<OneOrMany<String>>,
        /// In an RPG Maker game, the troop to fight, by its name or its number.
        troop: Option<Word>,
        /// In an RPG Maker game, the map from whose encounters a troop is drawn, by its name or its number.
        map: Option<Word>,
        /// In a battle, the action that every hero, fallen or not, uses on themselves at no cost.
        pub rest: Option<String>,
        /// Encounters, of which one is drawn afresh each time.
        #[cfg_attr(feature = "cli", schemars(with = "Option<Vec<crate::load::toml::forms::Anything>>"))]
        pub one_of: Option<Vec<Shorthand<EncounterSpec>>>,
        /// How likely each of `one_of` is, beside the others; by default all alike.
        pub weights: Option<Vec<Number>>,
        /// How many times in a row it is met; 1 by default.
        pub times: Option<Whole<0, { limits::ENCOUNTERS as i64 }>>,
    }
}

/// How many times in a row an encounter is met.
pub fn times(written: &Shorthand<EncounterSpec>) -> usize {
    match written {
        Shorthand::Table(table) => table.times.map_or(1, |times| times.0 as usize),
        Shorthand::Word(_) => 1,
    }
}

/// Refuses a `troop` or a `map`. In the project of an RPG Maker game, those have been turned into fights by now.
pub fn check_not_of_game(site: Site<'_>, table: &EncounterSpec) -> Result<()> {
    let key = match table {
        EncounterSpec { troop: Some(_), .. } => "troop",
        EncounterSpec { map: Some(_), .. } => "map",
        _ => return Ok(()),
    };
    let error = site.get(key).key_error(format!("only an RPG Maker game has a `{key}`"));
    Err(error.fix("name the game's folder in calibra.toml, such as rpg_maker = \".\"; or write { fight = [\"wolf\"] }"))
}

pub fn check_group(site: Site<'_>, names: &[&str]) -> Result<()> {
    if (1..=limits::GROUP).contains(&names.len()) {
        return Ok(());
    }
    let cause = format!("a group has from 1 enemy up to the limit of {}, not {}", limits::GROUP, names.len());
    Err(site.error(cause).fix("name each enemy once for each of its kind: [\"wolf\", \"wolf\"]"))
}

/// The stats of the thing with this name, which must be one that fights.
pub fn enemy<'a>(vocabulary: &'a Vocabulary, name: &str) -> Result<&'a Profile> {
    if let Some(fighter) = vocabulary.fighter(name) {
        return Ok(fighter);
    }
    if vocabulary.get(name).is_none() {
        // This refuses the name, and suggests another.
        vocabulary.thing(name)?;
    }
    Err(Error::invalid(format!("{} has no `hp`, so it cannot fight", quote(name)))
        .fix("give it some, or meet it alone"))
}

/// Such as `2 × wolf + ogre`.
pub fn group_name(names: &[&str]) -> String {
    let mut parts = Vec::new();
    for alike in names.chunk_by(|a, b| a == b) {
        match alike {
            [name] => parts.push((*name).to_owned()),
            _ => parts.push(format!("{} × {}", alike.len(), alike[0])),
        }
    }
    parts.join(" + ")
}

/// The weight of each of the `count` choices of a `one_of`. Only a weight that is written as 0 is 0.
pub fn weights(site: Site<'_>, count: usize, written: Option<&[Number]>) -> Result<Vec<u64>> {
    let written: Vec<f64> = match written {
        Some(weights) => weights.iter().map(|weight| weight.0).collect(),
        None => vec![1.0; count],
    };
    if written.len() != count {
        let cause = format!("there are {} weights for {count} encounters", written.len());
        return Err(site.get("weights").error(cause).fix("give each encounter one"));
    }
    let heaviest = written.iter().copied().fold(0.0, f64::max);
    if heaviest == 0.0 {
        let error = site.get("one_of").error("nothing can be drawn");
        return Err(error.fix("list an encounter with a weight above 0"));
    }
    let whole = |weight: f64| if weight > 0.0 { ((weight / heaviest * HEAVIEST_WEIGHT) as u64).max(1) } else { 0 };
    Ok(written.into_iter().map(whole).collect())
}

pub fn weights_in_vain(encounter: Site<'_>) -> Error {
    encounter.get("weights").key_error("`weights` is only for `one_of`").fix("remove it")
}

pub fn times_in_vain(choice: Site<'_>) -> Error {
    choice.get("times").key_error("`times` cannot be inside `one_of`").fix("put it beside `one_of`")
}

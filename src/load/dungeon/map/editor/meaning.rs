//! What a tile or an object means, going by the keys that match it and by its properties.

use super::keys::{Match, Rank};
use super::label::{Label, Property, Role};
use super::stats::overrule;
use crate::dungeon::{Action, Feature};
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect};
use crate::load::common::things;
use crate::load::dungeon::map::meaning::Meaning;

/// The properties that act without an entry in the legend.
pub const PROPERTIES: [&str; 4] = ["damage", "heal", "key", "door"];

#[derive(Debug, Default)]
pub struct Reading {
    /// None, if neither the legend nor a property says. A list of keys gives several, which all act.
    pub meanings: Vec<Meaning>,
    /// What step tables call it, if it is a bare amount.
    pub name: String,
    /// The key that won, and one with another meaning that had as good a claim.
    pub rivals: Option<[String; 2]>,
}

impl Reading {
    /// `matches` are in the order in which they win.
    pub fn of(label: &Label, mut matches: Vec<Match>) -> Result<Self> {
        let mut rivals = None;
        let is_layer =
            |found: &&Match| matches!(found.rank, Rank::Plain(role, _) if role.is_container() && role != Role::Tileset);
        let walls =
            matches.iter().find(is_layer).filter(|layer| !label.is_object && layer.meaning == Ok(Meaning::Wall));
        if let Some(layer) = walls.map(|layer| layer.key.clone()) {
            let is_property = |found: &Match| matches!(found.rank, Rank::Property(_));
            let overruled = matches.first().filter(|first| is_property(first) && first.meaning != Ok(Meaning::Wall));
            rivals = overruled.map(|first| [layer, first.key.clone()]);
            matches.retain(|found| !is_property(found));
        }
        let Some(first) = matches.first() else {
            return Ok(Self { meanings: by_properties(label, &PROPERTIES, &PROPERTIES)?, ..Self::default() });
        };
        let listed = first.meaning.clone()?;
        let tied: Vec<&Match> = matches.iter().take_while(|found| found.rank == first.rank).collect();
        let is_key =
            |found: &Match| matches!(found.meaning, Ok(Meaning::Thing(Feature { action: Action::Key(_), .. })));
        let is_list = first.property.is_some_and(|at| label.properties[at].values.len() > 1);
        let name = label.name(Role::Own).filter(|_| !is_layer(&first)).unwrap_or(&first.key).to_owned();
        if is_list && tied.iter().all(|found| is_key(found) && found.property == first.property) {
            return Ok(Self {
                meanings: tied.iter().map(|found| found.meaning.clone()).collect::<Result<_>>()?,
                name,
                rivals,
            });
        }
        let rival = tied.iter().find(|found| !found.meaning.as_ref().is_ok_and(|other| other.is_like(&listed)));
        let rivals = rivals.or(rival.map(|rival| [first.key.clone(), rival.key.clone()]));

        // A property refines a plain name but never contradicts it: `damage` on one goblin replaces the goblins' usual
        // damage, while `damage` on the player, or `key` on a door, is the game's own business.
        let refining: &[&str] = match &listed {
            _ if first.property.is_some() || !matches!(first.rank, Rank::Plain(..)) => &[],
            Meaning::Amount(_) | Meaning::Thing(Feature { action: Action::Effect(_), .. }) => &["damage", "heal"],
            Meaning::Thing(Feature { action: Action::Key(_) | Action::MasterKey(_), .. }) => &["key"],
            Meaning::Thing(Feature { action: Action::Door(_), .. }) => &["door"],
            _ => &[],
        };
        // What something lies in says less about it than its own properties do, unless that is a wall.
        let is_overruled = matches!(first.rank, Rank::Plain(role, _) if role.is_container()) && listed != Meaning::Wall;
        // To a fighter, `damage` is a stat.
        let fights = matches!(listed, Meaning::Thing(Feature { action: Action::Fight(_), .. }));
        let mut refined =
            by_properties(label, if is_overruled { &PROPERTIES[fights.into()..] } else { refining }, refining)?;
        for meaning in &mut refined {
            if let (Meaning::Thing(own), Meaning::Thing(usual)) = (meaning, &listed) {
                own.aliases.clone_from(&usual.aliases);
                own.drops = usual.drops.clone().filter(|_| own.action.is_enemy());
                if let (Action::Key(colour), Action::MasterKey(_)) = (&own.action, &usual.action) {
                    own.action = Action::MasterKey(colour.clone());
                }
            }
        }
        Ok(Self { meanings: if refined.is_empty() { vec![listed] } else { refined }, name, rivals })
    }

    /// The same, with those of a fighter's `stats` that the label sets.
    pub fn with_stats(label: &Label, matches: Vec<Match>, stats: &[String]) -> Result<Self> {
        let mut reading = Self::of(label, matches)?;
        reading.meanings.iter_mut().try_for_each(|meaning| overrule(meaning, label, stats))?;
        Ok(reading)
    }

    /// Whether it changes the cells that it covers.
    pub fn is_drawn(&self) -> bool {
        self.meanings.first().is_some_and(|meaning| *meaning != Meaning::Scenery)
    }

    pub fn is(&self, meaning: &Meaning) -> bool {
        self.meanings.first() == Some(meaning)
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Mark(_)))
    }

    pub fn is_door(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Thing(Feature { action: Action::Door(_), .. })))
    }
}

/// What the properties among `own` do; or, if they do nothing, those of its layer among `inherited`.
fn by_properties(label: &Label, own: &[&str], inherited: &[&str]) -> Result<Vec<Meaning>> {
    for (is_from_layer, heeded) in [(false, own), (true, inherited)] {
        let mut acting = Vec::new();
        for property in label.properties.iter().filter(|property| property.is_from_layer == is_from_layer) {
            if let Some(&word) = heeded.iter().find(|word| word.eq_ignore_ascii_case(property.name.trim())) {
                let actions = actions(word, property).map_err(|error| error.about(format!("`{word}`")))?;
                acting.extend((!actions.is_empty()).then_some((word, actions)));
            }
        }
        if let [(one, _), (other, _), ..] = acting[..] {
            return Err(Error::invalid(format!("it has both `{one}` and `{other}`"))
                .fix("keep one of them, or say in the legend what it is"));
        }
        if let Some((word, actions)) = acting.pop() {
            let name = label.name(Role::Layer).filter(|_| is_from_layer).or(label.name(Role::Own)).unwrap_or(word);
            return Ok(actions.into_iter().map(|action| Meaning::acts(name, action)).collect());
        }
    }
    Ok(Vec::new())
}

/// What a property does.
fn actions(word: &str, property: &Property) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    for value in property.set_values() {
        let colour = || if value == "true" { "plain" } else { value }.to_owned();
        let dice =
            || things::dice(&value.parse::<f64>().map_or_else(|_| value.to_owned(), |number| number.to_string()));
        actions.push(match word {
            "key" | "door" if property.is_opaque => continue,
            "key" => Action::Key(colour()),
            "door" => Action::Door(colour()),
            _ if property.is_opaque => {
                return Err(Error::invalid("it is a reference or has members, and is not an amount")
                    .fix("make it a number or dice, or give this a key of the legend such as \"Name:field=value\""));
            }
            _ if dice()? == Dice::fixed(0) => continue,
            "damage" => Action::Effect(Effect::Damage(dice()?)),
            _ => Action::Effect(Effect::Heal(dice()?)),
        });
    }
    Ok(actions)
}

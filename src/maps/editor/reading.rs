//! Works out what a tile or an object means, from the keys that match it and from its properties.

use std::collections::HashSet;

use super::keys::{KeyMatch, Precedence, TakenNames, matches};
use super::label::{Label, Property, Role};
use crate::dungeon::{Action, Feature};
use crate::formula::Dice;
use crate::hero::Effect;
use crate::hero::foes::Fighter;
use crate::maps::legend::{Legend, Meaning, ThingLookup};
use crate::support::error::{Error, Result};
use crate::support::words::column_key;
use crate::text::numbers::dice;

/// The properties that act without an entry in the legend.
const ACTIVE_PROPERTIES: &[&str] = &["damage", "heal", "key", "door"];
/// To a fighter, `damage` is a stat instead.
const ACTIVE_ON_FIGHTERS: &[&str] = &["heal", "key", "door"];

/// How a label was understood.
#[derive(Debug, Default)]
pub struct Reading {
    /// This is empty if neither the legend nor a property gives a meaning. A list of keys gives several, which all act.
    pub meanings: Vec<Meaning>,
    /// What step tables call it, if it is a bare amount.
    pub name: String,
    /// The key that won, and a key with another meaning that had as good a claim.
    pub rivals: Option<[String; 2]>,
}

impl Reading {
    /// Reads a label, given its `matches` in the order in which they win.
    pub fn of(label: &Label, mut matches: Vec<KeyMatch>) -> Result<Self> {
        let wall_rivals = prefer_wall_layer(label, &mut matches);
        let Some(winner) = matches.first() else {
            let meanings = property_meanings(label, ACTIVE_PROPERTIES, ACTIVE_PROPERTIES)?;
            return Ok(Self { meanings, ..Self::default() });
        };
        let usual = winner.meaning.clone()?;
        let name = match label.name(Role::Own) {
            Some(own) if !is_layer_name(winner) => own.to_owned(),
            _ => winner.key.clone(),
        };
        let tied = &matches[..matches.partition_point(|found| found.precedence == winner.precedence)];
        if is_list_of_door_keys(label, tied) {
            let meanings = tied.iter().map(|found| found.meaning.clone()).collect::<Result<_>>()?;
            return Ok(Self { meanings, name, rivals: wall_rivals });
        }
        let rival = tied.iter().find(|found| !found.meaning.as_ref().is_ok_and(|other| other.is_like(&usual)));
        let rivals = wall_rivals.or(rival.map(|rival| [winner.key.clone(), rival.key.clone()]));
        Ok(Self { meanings: refine(label, winner, usual)?, name, rivals })
    }

    /// Like [`Self::of`], and a fighter also gets the stats that the label's properties set.
    pub fn with_stats(label: &Label, matches: Vec<KeyMatch>, legend: &Legend) -> Result<Self> {
        let is_one_way_object = label.is_object && matches.first().is_some_and(|winner| legend.is_one_way(&winner.key));
        let mut reading = Self::of(label, matches)?;
        // A one-way object opens no wall and hides no thing, so it leaves no floor when the level is tried without it.
        if is_one_way_object && reading.is_floor() {
            reading.meanings = vec![Meaning::Scenery];
        }
        for meaning in &mut reading.meanings {
            if let Meaning::Thing(Feature { action: Action::Fight(fighter), .. }) = meaning
                && let Some(things) = legend.things.as_deref()
            {
                override_stats(fighter, label, things)?;
            }
        }
        Ok(reading)
    }

    /// Whether it changes the cells that it covers.
    pub fn is_drawn(&self) -> bool {
        self.meanings.first().is_some_and(|meaning| *meaning != Meaning::Scenery)
    }

    pub fn is_wall(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Wall))
    }

    pub fn is_floor(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Floor))
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Mark(_)))
    }

    pub fn is_one_way(&self) -> bool {
        matches!(self.meanings.first(), Some(Meaning::Mark(kind)) if kind.is_one_way())
    }

    pub fn is_door(&self) -> bool {
        self.meanings.first().is_some_and(Meaning::is_door)
    }
}

/// Whether the key is the name of a layer or a group.
fn is_layer_name(found: &KeyMatch) -> bool {
    matches!(found.precedence, Precedence::Plain(role, _) if role.is_container() && role != Role::Tileset)
}

/// A tile in a layer of walls is a wall whatever its properties, so this drops its matches by `property=value`. If one
/// of those would have won with another meaning, it returns the layer's key and that one.
fn prefer_wall_layer(label: &Label, matches: &mut Vec<KeyMatch>) -> Option<[String; 2]> {
    let layer = matches.iter().find(|found| is_layer_name(found))?;
    if label.is_object || layer.meaning != Ok(Meaning::Wall) {
        return None;
    }
    let is_by_property = |found: &KeyMatch| matches!(found.precedence, Precedence::Property(_));
    let first = &matches[0];
    let mut rivals = None;
    if is_by_property(first) && first.meaning != Ok(Meaning::Wall) {
        rivals = Some([layer.key.clone(), first.key.clone()]);
    }
    matches.retain(|found| !is_by_property(found));
    rivals
}

/// Whether the `tied` winners are all items of one list, such as a chest's contents, and all stand for keys to doors.
fn is_list_of_door_keys(label: &Label, tied: &[KeyMatch]) -> bool {
    let Some(list) = tied[0].property else { return false };
    let is_key = |meaning: &Meaning| matches!(meaning.action(), Some(Action::Key(_)));
    label.properties[list].values.len() > 1
        && tied.iter().all(|found| found.property == Some(list) && found.meaning.as_ref().is_ok_and(is_key))
}

/// The `usual` meaning of the key that won, as the label's properties change it.
fn refine(label: &Label, winner: &KeyMatch, usual: Meaning) -> Result<Vec<Meaning>> {
    let Precedence::Plain(role, _) = winner.precedence else { return Ok(vec![usual]) };
    let refining = if winner.property.is_some() { &[] } else { refining_properties(&usual) };
    // What something lies in says less about it than its own properties do, unless that is a wall.
    let own = if !role.is_container() || usual == Meaning::Wall {
        refining
    } else if matches!(usual.action(), Some(Action::Fight(_))) {
        ACTIVE_ON_FIGHTERS
    } else {
        ACTIVE_PROPERTIES
    };
    let mut refined = property_meanings(label, own, refining)?;
    if refined.is_empty() {
        return Ok(vec![usual]);
    }
    for meaning in &mut refined {
        if let (Meaning::Thing(feature), Meaning::Thing(usual)) = (meaning, &usual) {
            inherit(feature, usual);
        }
    }
    Ok(refined)
}

/// The properties that may change a meaning without contradicting it. `damage` on one goblin replaces the goblins'
/// usual damage, while `damage` on the player, or `key` on a door, is the game's own business.
fn refining_properties(meaning: &Meaning) -> &'static [&'static str] {
    match (meaning, meaning.action()) {
        (Meaning::Amount(_), _) | (_, Some(Action::Effect(_))) => &["damage", "heal"],
        (_, Some(Action::Key(_) | Action::MasterKey(_))) => &["key"],
        (_, Some(Action::Door(_))) => &["door"],
        _ => &[],
    }
}

/// Gives a feature that a property made all else that the legend says of the `usual` one.
fn inherit(feature: &mut Feature, usual: &Feature) {
    feature.aliases.clone_from(&usual.aliases);
    if std::mem::discriminant(&feature.action) == std::mem::discriminant(&usual.action) {
        feature.count = usual.count;
    }
    if feature.action.is_enemy() {
        feature.drops.clone_from(&usual.drops);
    }
    if let (Action::Key(colour), Action::MasterKey(_)) = (&feature.action, &usual.action) {
        feature.action = Action::MasterKey(colour.clone());
    }
}

/// What the label's own properties do, of those named in `own`. If they do nothing, it is what its layer's properties
/// do, of those named in `inherited`.
fn property_meanings(label: &Label, own: &[&str], inherited: &[&str]) -> Result<Vec<Meaning>> {
    let things = |name: &str, actions: Vec<Action>| actions.into_iter().map(|it| Meaning::thing(name, it)).collect();
    if let Some((word, actions)) = acting_property(label.own_properties(), own)? {
        return Ok(things(label.name(Role::Own).unwrap_or(word), actions));
    }
    if let Some((word, actions)) = acting_property(label.layer_properties(), inherited)? {
        return Ok(things(label.name(Role::Layer).or(label.name(Role::Own)).unwrap_or(word), actions));
    }
    Ok(Vec::new())
}

/// The one among `properties` that is called one of `words` and does something, and what it does. Two are an error.
fn acting_property<'a, 'w>(
    properties: impl Iterator<Item = &'a Property>,
    words: &[&'w str],
) -> Result<Option<(&'w str, Vec<Action>)>> {
    let mut acting = Vec::new();
    for property in properties {
        let Some(&word) = words.iter().find(|word| word.eq_ignore_ascii_case(property.name.trim())) else { continue };
        let actions = actions(word, property).map_err(|error| error.about(format!("`{word}`")))?;
        if !actions.is_empty() {
            acting.push((word, actions));
        }
    }
    if let [(one, _), (other, _), ..] = acting[..] {
        return Err(Error::invalid(format!("it has both `{one}` and `{other}`"))
            .fix("keep one of them, or say in the legend what it is"));
    }
    Ok(acting.pop())
}

/// What a property called `word` does: an action for each of its values.
fn actions(word: &str, property: &Property) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    for value in property.set_values() {
        if word == "key" || word == "door" {
            if !property.is_opaque {
                let colour = if value == "true" { "plain" } else { value }.to_owned();
                actions.push(if word == "key" { Action::Key(colour) } else { Action::Door(colour) });
            }
            continue;
        }
        if property.is_opaque {
            return Err(Error::invalid("it is a reference or has members, and is not an amount")
                .fix("make it a number or dice, or give this a key of the legend such as \"Name:field=value\""));
        }
        let dice = dice(&shortest_spelling(value))?;
        if dice != Dice::fixed(0) {
            actions.push(Action::Effect(if word == "damage" { Effect::Damage(dice) } else { Effect::Heal(dice) }));
        }
    }
    Ok(actions)
}

/// Turns an editor's `12.0` into `12`. Text that is no number stays as it is.
fn shortest_spelling(value: &str) -> String {
    value.parse::<f64>().map_or_else(|_| value.to_owned(), |number| number.to_string())
}

/// Gives a fighter each stat that the label sets, or else its layer.
fn override_stats(fighter: &mut Fighter, label: &Label, things: &dyn ThingLookup) -> Result<()> {
    for property in label.own_properties().chain(label.layer_properties()) {
        let stat = column_key(&property.name);
        let values: Vec<&str> = property.set_values().collect();
        let is_given = fighter.stats.iter().any(|(given, _)| *given == stat);
        if values.is_empty() || !things.stat_names().contains(&stat) || is_given {
            continue;
        }
        let about_stat = |error: Error| error.about(format!("`{stat}`"));
        if values.len() > 1 || property.is_opaque {
            let error = Error::invalid("it is a list or a reference, and is not a stat");
            return Err(about_stat(error.fix("make it a number or dice")));
        }
        let value = shortest_spelling(values[0]);
        things.check_stat(&stat, &value).map_err(about_stat)?;
        fighter.stats.push((stat, value));
    }
    fighter.stats.sort();
    Ok(())
}

/// The members that would change the label's `reading` if they were properties of its own, such as `damage` inside
/// `stats`. Members do not act, since the same one could as well describe the sword in a chest.
///
/// A member is left out if the label has a property of that name, or if a matching key of the legend asks for it.
pub fn ignored_members<'a>(
    label: &'a Label,
    reading: &Reading,
    legend: &Legend,
    taken: &TakenNames<'_>,
) -> Vec<&'a Property> {
    let mut members: Vec<&Property> = label.properties.iter().filter(|it| is_active_member(it, legend)).collect();
    if members.is_empty() {
        return members;
    }
    let found = matches(label, legend, taken);
    let own = label.own_properties().filter(|property| !property.is_member && property.is_set());
    let own: HashSet<String> = own.map(|property| column_key(&property.name)).collect();
    let patterns = legend.patterns().iter().filter(|pattern| found.iter().any(|found| found.key == pattern.key));
    let asked_for: HashSet<&String> = patterns.flat_map(|pattern| &pattern.fields).map(|(field, _)| field).collect();
    members.retain(|member| !own.contains(&column_key(member.last_name())) && !asked_for.contains(&member.name));

    let mut promoted = label.clone();
    for &member in &members {
        promoted.properties.push(Property { name: member.last_name().to_owned(), ..member.clone() });
    }
    if Reading::with_stats(&promoted, found, legend).is_ok_and(|other| other.meanings == reading.meanings) {
        members.clear();
    }
    members
}

/// Whether a property is a member that is set, and is named like an active property or a stat.
fn is_active_member(property: &Property, legend: &Legend) -> bool {
    if !property.is_member || property.is_opaque || !property.is_set() {
        return false;
    }
    let name = column_key(property.last_name());
    ACTIVE_PROPERTIES.contains(&name.as_str()) || legend.stat_names().contains(&name)
}

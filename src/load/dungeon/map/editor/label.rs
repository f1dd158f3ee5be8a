//! What a tile or an object means, going by its names and its properties.

use crate::dungeon::Action;
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect};
use crate::load::dungeon::map::legend::{Legend, Meaning};
use crate::words::quote;

/// All that the editor says about a tile or an object.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// How warnings and errors call it, such as ``object `Torch` ``. Empty for a tile that is only a picture.
    pub kind: String,
    /// What the legend may call it, the most particular first.
    pub names: Vec<String>,
    /// Properties or fields, and their values as text.
    pub properties: Vec<(String, String)>,
}

impl Label {
    /// A label that messages call by the last of its `names` that is not empty.
    pub fn new(noun: &str, names: &[&str], properties: Vec<(String, String)>) -> Self {
        let names: Vec<String> = names.iter().filter(|name| !name.is_empty()).map(|&name| name.to_owned()).collect();
        let kind = names.last().map(|name| format!("{noun} {}", quote(name))).unwrap_or_default();
        Self { kind, names, properties }
    }

    /// The name that step tables and marks go by.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    /// What this stands for, unless neither the legend nor a property says.
    ///
    /// A property refines the legend but never contradicts it: `damage` on one goblin replaces the goblins' usual
    /// damage, while `damage` on the player, or `key` on a door, is the game's own business.
    pub fn meaning(&self, legend: &Legend) -> Result<Option<Meaning>> {
        let values = || self.properties.iter().map(|(_, value)| value);
        let mut qualified = self.names.iter().flat_map(|name| values().map(move |value| format!("{name}:{value}")));
        if let Some(meaning) = qualified.find_map(|key| legend.get(&key)) {
            return Ok(Some(meaning.clone()));
        }
        let listed = self.names.iter().find_map(|name| legend.get(name));
        let heeded: &[&str] = match listed {
            None => &["damage", "heal", "key", "door"],
            Some(Meaning::Amount(_) | Meaning::Action { action: Action::Effect(_), .. }) => &["damage", "heal"],
            Some(Meaning::Action { action: Action::Key(_), .. }) => &["key"],
            Some(Meaning::Action { action: Action::Door(_), .. }) => &["door"],
            Some(_) => &[],
        };
        let mut actions = Vec::new();
        for (name, value) in &self.properties {
            if let Some(&property) = heeded.iter().find(|property| property.eq_ignore_ascii_case(name.trim())) {
                let action = action(property, value.trim()).map_err(|error| error.about(format!("`{property}`")))?;
                actions.extend(action.map(|action| (property, action)));
            }
        }
        match actions.as_slice() {
            [] => Ok(listed.cloned()),
            [(property, action)] => {
                let name = self.names.first().map_or(*property, String::as_str).to_owned();
                Ok(Some(Meaning::Action { name, action: action.clone() }))
            }
            [(one, _), (other, _), ..] => Err(Error::invalid(format!("it has both `{one}` and `{other}`"))
                .fix("keep one of them, or say in the legend what it is")),
        }
    }
}

/// What a property does. Editors give every instance every field, so one that is empty, false or 0 is not set.
fn action(property: &str, value: &str) -> Result<Option<Action>> {
    let colour = || if value == "true" { "plain" } else { value }.to_owned();
    let dice = || value.parse::<f64>().map_or_else(|_| value.parse::<Dice>(), |number| number.to_string().parse());
    Ok(Some(match property {
        _ if matches!(value, "" | "false") => return Ok(None),
        "key" => Action::Key(colour()),
        "door" => Action::Door(colour()),
        _ if dice()? == Dice::fixed(0) => return Ok(None),
        "damage" => Action::Effect(Effect::Damage(dice()?)),
        _ => Action::Effect(Effect::Heal(dice()?)),
    }))
}

/// A JSON value as the text of a property, unless it has parts.
pub fn json_text(value: &serde_json::Value) -> Option<String> {
    use serde_json::Value;
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

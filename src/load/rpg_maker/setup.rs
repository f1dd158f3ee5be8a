//! What a project or a level says that changes the game's own tables: the gear that is worn, the items that are in
//! stock, and the formulas that it gives in place of unreadable ones.

use std::collections::BTreeSet;

use super::database::Gear;
use super::files::Id;
use super::names::{Names, shared_name};
use super::translation::Equipment;
use crate::load::toml::forms::OneOrMany;
use crate::load::toml::{Site, Value};
use crate::support::error::{Error, Result};
use crate::support::words::{column_key, did_you_mean, quote};

pub const EQUIPMENT: &str = "equipment";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setup {
    pub equipment: Equipment,
    /// The items of which the party has any.
    pub stock: BTreeSet<Id>,
    /// The actions whose `damage`, `heal` or `restore` is given, each with that key.
    pub overrides: BTreeSet<(String, String)>,
}

impl Setup {
    /// This, with what the project or level at `root` says over it.
    pub fn with(&self, root: Site<'_>, names: &Names) -> Result<Self> {
        let mut setup = self.clone();
        for (name, node) in root.node.entries_of("heroes") {
            let Some(list) = (Site { node, ..root }).find(EQUIPMENT) else { continue };
            let Some(actor) = names.actors.find(name) else {
                let error = list.key_error(format!("{} is no actor of the game, and has no equipment", quote(name)));
                return Err(error.fix("give this hero stats instead").or_fix(did_you_mean(name, names.actors.keys())));
            };
            setup.equipment.insert(actor, gear(list, names)?);
        }
        for (name, count) in root.node.entries_of("supplies") {
            // Supplies may be written in any letter case.
            let key = names.items.keys().find(|key| column_key(key) == column_key(name));
            let Some(item) = key.and_then(|key| names.items.find(key)) else { continue };
            if matches!(count.value, Value::Integer(0)) {
                setup.stock.remove(&item);
            } else {
                setup.stock.insert(item);
            }
        }
        for (name, action) in root.node.entries_of("actions") {
            setup.overrides.extend(action.entries().iter().map(|(key, _)| (name.clone(), column_key(key))));
        }
        Ok(setup)
    }
}

fn gear(list: Site<'_>, names: &Names) -> Result<Vec<Gear>> {
    let OneOrMany(texts) = list.read::<OneOrMany<String>>()?;
    let mut gear = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        gear.push(piece(text, names).map_err(|error| list.item(index).blame(error))?);
    }
    Ok(gear)
}

fn piece(text: &str, names: &Names) -> Result<Gear> {
    let weapons = names.weapons.called(text).iter().map(|&id| names.weapons.of(id));
    let namesakes: Vec<String> =
        weapons.chain(names.armors.called(text).iter().map(|&id| names.armors.of(id))).collect();
    if namesakes.len() > 1 {
        return Err(shared_name(text, &namesakes));
    }
    names.weapons.find(text).map(Gear::Weapon).or(names.armors.find(text).map(Gear::Armor)).ok_or_else(|| {
        Error::invalid(format!("the game has no weapon or armor called {}", quote(text)))
            .fix("write its name as it is in the editor, or its number, such as \"weapon #1\" or \"armor #1\"")
            .or_fix(did_you_mean(text, names.weapons.keys().chain(names.armors.keys())))
    })
}

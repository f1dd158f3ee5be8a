//! What battles need of a game's database, as the editor writes it. The codes are the engine's own.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::files::{self, Id, Record, Table};
use crate::load::toml::{Node, Source};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Mv,
    Mz,
}

#[derive(Debug)]
pub struct Database {
    pub version: Version,
    pub system: Record<System>,
    pub actors: Table<Actor>,
    pub classes: Table<Class>,
    pub skills: Table<Usable>,
    pub items: Table<Usable>,
    pub weapons: Table<GearData>,
    pub armors: Table<GearData>,
    pub enemies: Table<Enemy>,
    pub troops: Table<Troop>,
    pub states: Table<State>,
    /// The project's file, with the files of the database as its annexes.
    pub source: Source,
}

impl Database {
    /// Reads the files in the folder `data`, for the project whose file is `project`.
    pub fn read(data: &Path, project: &Source, read: &mut dyn FnMut(&Path) -> Result<Source>) -> Result<Self> {
        let mut reader = Reader { data, source: project.clone(), read };
        let system: Record<System> = reader.object("System.json")?;
        Ok(Self {
            version: if system.advanced.is_some() || system.battle_system.is_some() {
                Version::Mz
            } else {
                Version::Mv
            },
            system,
            actors: reader.table("Actors.json")?,
            classes: reader.table("Classes.json")?,
            skills: reader.table("Skills.json")?,
            items: reader.table("Items.json")?,
            weapons: reader.table("Weapons.json")?,
            armors: reader.table("Armors.json")?,
            enemies: reader.table("Enemies.json")?,
            troops: reader.table("Troops.json")?,
            states: reader.table("States.json")?,
            source: reader.source,
        })
    }

    /// The number to which `steps` lead from a `record`, such as `["params", "0"]`. It keeps its place in the game's file,
    /// where `tune` may write another. A number that is missing is 0.
    pub fn number(&self, record: &Range<usize>, steps: &[&str]) -> Node {
        files::number(&self.source, record, steps).unwrap_or_else(|| Node::from(0).at(record))
    }

    pub fn gear(&self, gear: Gear) -> Option<&Record<GearData>> {
        match gear {
            Gear::Weapon(id) => self.weapons.get(id),
            Gear::Armor(id) => self.armors.get(id),
        }
    }

    /// What the editor has put in the actor's slots and belongs there, whether or not the actor may wear it.
    pub fn starting_gear(&self, actor: &Actor) -> Vec<Gear> {
        const SLOT_TYPE: u32 = 55;
        let class_traits = self.classes.get(actor.class_id).into_iter().flat_map(|class| &class.traits);
        let has_two_weapons = class_traits.chain(&actor.traits).any(|it| it.code == SLOT_TYPE && it.data_id == 1);
        let mut gear = Vec::new();
        for (slot, &id) in actor.equips.iter().enumerate() {
            let id = usize::try_from(id.unwrap_or(0)).unwrap_or(0);
            let is_weapon = slot == 0 || (slot == 1 && has_two_weapons);
            let (piece, slot_type) = if is_weapon { (Gear::Weapon(id), 1) } else { (Gear::Armor(id), slot + 1) };
            if self.gear(piece).is_some_and(|data| data.etype_id == slot_type) {
                gear.push(piece);
            }
        }
        gear
    }
}

struct Reader<'a> {
    data: &'a Path,
    source: Source,
    read: &'a mut dyn FnMut(&Path) -> Result<Source>,
}

impl Reader<'_> {
    fn object<T: DeserializeOwned>(&mut self, name: &str) -> Result<Record<T>> {
        let file = (self.read)(&self.data.join(name))?;
        let start = self.source.annex(file.clone());
        Ok(Record { id: 0, span: start..start + file.text.len(), data: files::object(&file)? })
    }

    fn table<T: DeserializeOwned>(&mut self, name: &str) -> Result<Table<T>> {
        let file = (self.read)(&self.data.join(name))?;
        files::table(&file, self.source.annex(file.clone()))
    }
}

/// A record whose keys are spelt as the editor spells them, and may be missing.
macro_rules! record {
    ($item:item) => {
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $item
    };
}

pub(super) use record;

record! {
    #[expect(clippy::struct_field_names, reason = "they are the editor's keys")]
    pub struct System {
        /// Some may be of actors who do not exist.
        pub party_members: Vec<Option<Id>>,
        /// Only MZ has it: 0 is turn-based, and 1 and 2 are time-progress.
        pub battle_system: Option<u32>,
        /// Only MZ has it.
        pub advanced: Option<Json>,
        pub opt_slip_death: bool,
    }
}

record! {
    pub struct Trait {
        pub code: u32,
        pub data_id: usize,
        pub value: f64,
    }
}

record! {
    pub struct Actor {
        pub name: String,
        pub class_id: Id,
        pub max_level: usize,
        /// For each slot, the number of its weapon or armor.
        pub equips: Vec<Option<i64>>,
        pub traits: Vec<Trait>,
    }
}

record! {
    pub struct Class {
        /// For each of the eight parameters, its value at each level from 0.
        pub params: Vec<Vec<Option<f64>>>,
        pub learnings: Vec<Learning>,
        pub traits: Vec<Trait>,
    }
}

record! {
    pub struct Learning {
        pub level: usize,
        pub skill_id: Id,
    }
}

record! {
    /// A skill or an item.
    pub struct Usable {
        pub name: String,
        pub scope: u32,
        /// 0 is always, 1 only in battle, 2 only from the menu, and 3 never.
        pub occasion: u32,
        pub speed: f64,
        pub success_rate: f64,
        pub repeats: u32,
        pub tp_gain: f64,
        /// 0 is certain, 1 physical and 2 magical.
        pub hit_type: u32,
        pub damage: Damage,
        pub effects: Vec<Effect>,
        /// This and the next four are only for skills.
        pub stype_id: usize,
        pub mp_cost: f64,
        pub tp_cost: f64,
        pub required_wtype_id1: usize,
        pub required_wtype_id2: usize,
        /// Only for items.
        pub consumable: bool,
    }
}

record! {
    pub struct Damage {
        #[serde(rename = "type")]
        pub kind: u32,
        /// -1 is that of the user's plain attack.
        pub element_id: i64,
        #[serde(deserialize_with = "as_text")]
        pub formula: String,
        pub variance: f64,
        pub critical: bool,
    }
}

/// A formula that is only a number may be written without quotes.
fn as_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Json::deserialize(deserializer)? {
        Json::String(text) => text,
        other => other.to_string(),
    })
}

record! {
    pub struct Effect {
        pub code: u32,
        pub data_id: usize,
        pub value1: f64,
        pub value2: f64,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gear {
    Weapon(Id),
    Armor(Id),
}

record! {
    /// A weapon or an armor.
    pub struct GearData {
        pub name: String,
        /// The slot that it goes in.
        pub etype_id: usize,
        pub wtype_id: usize,
        pub atype_id: usize,
        pub params: Vec<Option<f64>>,
        pub traits: Vec<Trait>,
    }
}

record! {
    pub struct Enemy {
        pub name: String,
        pub params: Vec<Option<f64>>,
        pub actions: Vec<EnemyAction>,
        pub traits: Vec<Trait>,
    }
}

record! {
    pub struct EnemyAction {
        pub skill_id: Id,
        pub rating: f64,
        pub condition_type: u32,
        pub condition_param1: f64,
        pub condition_param2: f64,
    }
}

record! {
    pub struct Troop {
        pub name: String,
        pub members: Vec<Member>,
        pub pages: Vec<TroopPage>,
    }
}

record! {
    pub struct Member {
        pub enemy_id: Id,
        /// It appears only when an event says so.
        pub hidden: bool,
    }
}

record! {
    pub struct TroopPage {
        pub conditions: serde_json::Map<String, Json>,
        pub list: Vec<Command>,
    }
}

record! {
    /// One line of an event.
    pub struct Command {
        pub code: u32,
        pub parameters: Vec<Json>,
    }
}

record! {
    pub struct State {
        pub name: String,
        pub restriction: u32,
        pub remove_at_battle_end: bool,
        pub remove_by_restriction: bool,
        /// 0 is never, 1 at the end of the bearer's action, and 2 at the end of the turn.
        pub auto_removal_timing: u32,
        pub min_turns: i64,
        pub max_turns: i64,
        pub remove_by_damage: bool,
        pub chance_by_damage: f64,
        pub traits: Vec<Trait>,
    }
}

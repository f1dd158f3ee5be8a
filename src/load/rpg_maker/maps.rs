//! A game's maps, as far as they start battles and change the party. Each is read only when it is asked for.

use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
use super::database::Command;
use super::database::record;
use super::files::{self, Id, Table};
use super::names::Register;
use crate::load::toml::Source;
use crate::support::error::Result;

record! {
    pub struct MapInfo {
        pub name: String,
    }
}

record! {
    pub struct Map {
        pub encounter_list: Vec<RandomEncounter>,
        #[cfg(feature = "cli")]
        pub events: Vec<Option<Event>>,
    }
}

record! {
    pub struct RandomEncounter {
        pub troop_id: Id,
        pub weight: f64,
        /// The regions to which it is confined, if any.
        pub region_set: Vec<u32>,
    }
}

record! {
    #[cfg(feature = "cli")]
    pub struct Event {
        pub pages: Vec<Page>,
    }
}

record! {
    #[cfg(feature = "cli")]
    pub struct Page {
        pub list: Vec<Command>,
    }
}

/// The names of the maps in the folder `data`.
pub fn register(data: &Path) -> Result<Register> {
    let infos: Table<MapInfo> = files::table(&Source::read(&data.join("MapInfos.json"))?, 0)?;
    let names: Vec<(Id, String)> = infos.iter().map(|info| (info.id, info.name.clone())).collect();
    Ok(Register::new("map", "", &names))
}

fn path(data: &Path, id: Id) -> PathBuf {
    data.join(format!("Map{id:03}.json"))
}

pub fn read(data: &Path, id: Id) -> Result<Map> {
    files::object(&Source::read(&path(data, id))?)
}

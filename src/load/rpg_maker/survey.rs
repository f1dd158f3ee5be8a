//! Goes through all of a game's maps and events, for the troops that they start and the actors who join.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::database::Command;
use super::encounters::{BATTLE_MEMBERS, enemies_of, starting_party};
use super::events::common_events;
use super::files::Id;
use super::game::Game;
use super::maps;
use crate::load::common::encounters::group_name;
use crate::support::error::Error;

const SET_VARIABLES: u32 = 122;
const CHANGE_PARTY: u32 = 129;
const START_BATTLE: u32 = 301;

pub struct Survey {
    pub troops: Vec<SurveyedTroop>,
    /// The starting party, and then that with the actors who join, unless that is the same. Neither is empty.
    pub parties: Vec<Vec<String>>,
    /// The files that could not be read, and were passed over.
    pub faults: Vec<Error>,
}

pub struct SurveyedTroop {
    pub id: Id,
    /// It differs from every other troop's.
    pub title: String,
    /// Such as `2 × Bat`.
    pub enemies: String,
}

#[derive(Default)]
struct Findings {
    troops: BTreeSet<Id>,
    /// The variables from which events take the number of a troop.
    troop_variables: BTreeSet<Id>,
    /// The numbers that each variable is set to.
    values: HashMap<Id, Vec<RangeInclusive<Id>>>,
    joiners: IndexSet<Id>,
}

impl Findings {
    fn add(&mut self, commands: &[Command]) {
        for command in commands {
            match (command.code, [0, 1, 2, 3, 4, 5].map(|index| command.number(index))) {
                (START_BATTLE, [Some(0), Some(troop), ..]) => _ = self.troops.insert(troop),
                (START_BATTLE, [Some(1), Some(variable), ..]) => _ = self.troop_variables.insert(variable),
                (CHANGE_PARTY, [Some(actor), Some(0), ..]) => _ = self.joiners.insert(actor),
                (SET_VARIABLES, [Some(variable), _, Some(0), Some(0), Some(value), _]) => {
                    self.values.entry(variable).or_default().push(value..=value);
                }
                (SET_VARIABLES, [Some(variable), _, Some(0), Some(2), Some(least), Some(most)]) => {
                    self.values.entry(variable).or_default().push(least..=most);
                }
                _ => {}
            }
        }
    }

    fn starts(&self, troop: Id) -> bool {
        let mut ranges = self.troop_variables.iter().filter_map(|variable| self.values.get(variable)).flatten();
        self.troops.contains(&troop) || ranges.any(|range| range.contains(&troop))
    }
}

impl Game {
    pub fn survey(&self) -> Survey {
        let mut faults = Vec::new();
        let findings = self.findings(&mut faults);
        let started = self.database.troops.iter().filter(|troop| findings.starts(troop.id));
        let troops = started.map(|troop| self.surveyed(troop.id, &troop.name)).collect();

        let starting = starting_party(&self.database);
        let joiners = findings.joiners.iter().filter(|&&id| self.database.actors.get(id).is_some());
        let everyone: IndexSet<Id> = starting.iter().chain(joiners).copied().collect();
        let mut parties = vec![starting, everyone.into_iter().take(BATTLE_MEMBERS).collect()];
        parties.dedup();
        parties.retain(|party| !party.is_empty());
        let named = |party: Vec<Id>| party.into_iter().map(|id| self.names.actors.of(id)).collect();
        Survey { troops, parties: parties.into_iter().map(named).collect(), faults }
    }

    fn findings(&self, faults: &mut Vec<Error>) -> Findings {
        let data = self.data();
        let mut findings = Findings::default();
        let ids: Vec<Id> = maps::register(&data).map_or_else(
            |fault| {
                faults.push(fault);
                Vec::new()
            },
            |register| register.ids().collect(),
        );
        for id in ids {
            match maps::read(&data, id) {
                Ok(map) => {
                    let drawn = map.encounter_list.iter().filter(|encounter| encounter.weight > 0.0);
                    findings.troops.extend(drawn.map(|encounter| encounter.troop_id));
                    for page in map.events.iter().flatten().flat_map(|event| &event.pages) {
                        findings.add(&page.list);
                    }
                }
                Err(fault) => faults.push(fault),
            }
        }
        match common_events(&data) {
            Ok(events) => events.iter().for_each(|event| findings.add(&event.list)),
            Err(fault) => faults.push(fault),
        }
        for page in self.database.troops.iter().flat_map(|troop| &troop.pages) {
            findings.add(&page.list);
        }
        findings
    }

    fn surveyed(&self, id: Id, name: &str) -> SurveyedTroop {
        let names: Vec<String> =
            enemies_of(&self.database, id).into_iter().map(|id| self.names.enemies.of(id)).collect();
        let enemies = group_name(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let key = self.names.troops.of(id);
        let title = match name.trim() {
            _ if key != format!("#{id}") => key,
            "" => format!("{enemies} {key}").trim().to_owned(),
            name => format!("{name} {key}"),
        };
        SurveyedTroop { id, title, enemies }
    }
}

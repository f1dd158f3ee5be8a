//! Whether an event can change how a battle goes. Most only show text or play sounds.

use std::collections::HashSet;
use std::path::Path;

use super::database::{Command, Troop, record};
use super::files::{self, Id, Table};
use crate::load::toml::Source;
use crate::support::error::Result;
use crate::text::disk;

const CALL_COMMON_EVENT: u32 = 117;

record! {
    pub struct CommonEvent {
        pub list: Vec<Command>,
    }
}

pub fn common_events(data: &Path) -> Result<Table<CommonEvent>> {
    let path = data.join("CommonEvents.json");
    if disk::is_file(&path) { files::table(&Source::read(&path)?, 0) } else { Ok(Table::default()) }
}

impl Command {
    /// The parameter at `index`, if it is a whole number.
    pub fn number(&self, index: usize) -> Option<Id> {
        self.parameters.get(index)?.as_u64().map(|number| number as Id)
    }

    fn changes_battles(&self) -> bool {
        let changes_party = matches!(self.code, 126..=129 | 311..=319 | 321 | 326);
        let changes_enemies = matches!(self.code, 331..=336 | 342);
        let forces_or_ends = matches!(self.code, 339 | 340 | 353 | 354);
        let runs_code = matches!(self.code, 355..=357);
        changes_party || changes_enemies || forces_or_ends || runs_code
    }
}

/// Judges events. Without the common events, any call of one may change a battle.
#[derive(Clone, Copy)]
pub struct Judge<'a>(pub Option<&'a Table<CommonEvent>>);

impl Judge<'_> {
    /// A page with no condition ticked never runs.
    pub fn troop_changes_battles(self, troop: &Troop) -> bool {
        let mut pages = troop.pages.iter().filter(|page| page.conditions.values().any(|value| *value == true));
        pages.any(|page| self.changes_battles(&page.list))
    }

    pub fn common_event_changes_battles(self, id: Id) -> bool {
        self.changes_battles(&[Command { code: CALL_COMMON_EVENT, parameters: vec![id.into()] }])
    }

    fn changes_battles(self, list: &[Command]) -> bool {
        let mut waiting: Vec<&Command> = list.iter().collect();
        let mut called = HashSet::new();
        while let Some(command) = waiting.pop() {
            if command.changes_battles() {
                return true;
            }
            if command.code == CALL_COMMON_EVENT
                && let Some(id) = command.number(0)
                && called.insert(id)
            {
                let Some(events) = self.0 else { return true };
                waiting.extend(events.get(id).into_iter().flat_map(|event| &event.list));
            }
        }
        false
    }
}

//! What changes a level's battles in the engine and is not in its tables.

use indexmap::IndexSet;

use super::database::Usable;
use super::encounters::Met;
use super::events::Judge;
use super::game::{Game, Tables};
use super::translation::{Subject, Unreadable};
use crate::battle::level::Battle;
use crate::load::toml::Site;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::{clip, quote};

/// The effect of a skill or an item that calls a common event.
const COMMON_EVENT: u32 = 44;
/// The condition of an enemy's action that a switch is on.
const SWITCH: u32 = 6;
/// The most names, and the most parts, that a lint lists.
const MOST_NAMES: usize = 3;
const MOST_PARTS: usize = 8;

/// A level that has been loaded from a game.
pub struct Review<'a> {
    pub game: &'a Game,
    pub tables: &'a Tables,
    pub battle: &'a Battle,
    pub met: &'a Met,
}

impl Review<'_> {
    /// Refuses a battle in which anyone has an action whose formula cannot be read.
    pub fn check_formulas(&self) -> Result<()> {
        for unreadable in &self.tables.unreadable {
            let name = self.game.name_of(unreadable.subject);
            if let Some(action) = self.battle.actions.iter().position(|action| action.name == name) {
                let mut fighters = self.battle.fighters.iter();
                let user = fighters.find(|fighter| fighter.skills.iter().any(|skill| skill.action == action));
                return Err(self.refusal(unreadable, &name, user.map(|user| user.name.as_str())));
            }
        }
        Ok(())
    }

    fn refusal(&self, unreadable: &Unreadable, action: &str, user: Option<&str>) -> Error {
        let Unreadable { key, formula, example, .. } = unreadable;
        let by_whom = user.map(|user| format!(", which {} uses,", quote(user))).unwrap_or_default();
        let formula = clip(formula.trim(), 60);
        let cause = format!("the formula of {}{by_whom} is a script, and calibra runs none: {formula}", quote(action));
        let action_key = toml_edit::Key::new(action);
        let remedy = format!(
            "give a plain formula in its place, under [actions] in calibra.toml: {action_key} = {{ {key} = {example} }}"
        );
        let record = self.tables.root.entry_of("actions", action).and_then(|node| node.span.as_ref());
        Error::invalid(cause).fix(remedy).at(self.game.database.source.line(record))
    }

    /// One lint for all that touches the `level`, if anything does.
    pub fn lint(&self, level: Site<'_>) -> Option<Error> {
        let mut parts = self.of_game();
        parts.extend(self.of_encounters());
        parts.extend(self.of_actions());
        parts.extend(self.of_translation());
        if parts.is_empty() {
            return None;
        }
        if parts.len() > MOST_PARTS {
            let more = parts.split_off(MOST_PARTS - 1).len();
            parts.push(format!("and {more} more"));
        }
        let error = Error::invalid(format!("left out of this fight: {}", parts.join("; ")))
            .fix("playtest this fight; to hide this, set not_modelled = \"allow\" under [lints]");
        Some(error.at(level.source.line(level.get("encounters").node.span.as_ref())).linted(Lint::NotModelled))
    }

    fn of_game(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.game.database.system.battle_system.is_some_and(|system| system != 0) {
            parts.push("time-progress (it is solved as turn-based)".to_owned());
        }
        match self.game.plugins() {
            Ok(plugins) => parts.extend(part("the plugin", "the plugins", plugins.iter().cloned())),
            Err(_) => parts.push("any plugins, since js/plugins.js cannot be read".to_owned()),
        }
        parts
    }

    fn of_encounters(&self) -> Vec<String> {
        let Game { database, names, .. } = self.game;
        let judge = Judge(self.game.common_events());
        let troops = || self.met.troops.iter().filter_map(|&id| database.troops.get(id));
        let with_events = troops().filter(|troop| judge.troop_changes_battles(troop));
        let with_hidden = troops().filter(|troop| troop.members.iter().any(|member| member.hidden));
        let with_switches = database.enemies.iter().filter(|enemy| {
            enemy.actions.iter().any(|action| action.condition_type == SWITCH)
                && self.is_in_play(Subject::Enemy(enemy.id))
        });
        let regions = self.met.maps_with_regions.iter().cloned();
        let parts = [
            part("the events of", "the events of", with_events.map(|troop| names.troops.of(troop.id))),
            part("the hidden enemies of", "the hidden enemies of", with_hidden.map(|troop| names.troops.of(troop.id))),
            part("the regions of", "the regions of", regions),
            part(
                "the switches, taken as off, of",
                "the switches, taken as off, of",
                with_switches.map(|enemy| names.enemies.of(enemy.id)),
            ),
        ];
        parts.into_iter().flatten().collect()
    }

    fn of_actions(&self) -> Vec<String> {
        let database = &self.game.database;
        let judge = Judge(self.game.common_events());
        let calls_event = |usable: &Usable| {
            let mut calls = usable.effects.iter().filter(|effect| effect.code == COMMON_EVENT);
            calls.any(|effect| judge.common_event_changes_battles(effect.data_id))
        };
        let skills = database.skills.iter().filter(|skill| calls_event(skill)).map(|skill| Subject::Skill(skill.id));
        let items = database.items.iter().filter(|item| calls_event(item)).map(|item| Subject::Item(item.id));
        let callers = skills.chain(items).filter(|&subject| self.is_in_play(subject));
        let left_out = self.tables.left_out.iter().filter(|it| it.rank <= self.battle.rank && self.has(&it.hero, true));
        let parts = [
            part("the common event of", "the common events of", callers.map(|subject| self.game.name_of(subject))),
            part("the scripted, and so unused,", "the scripted, and so unused,", left_out.map(|it| it.action.clone())),
        ];
        parts.into_iter().flatten().collect()
    }

    /// The translation's gaps, each with all that it lies in.
    fn of_translation(&self) -> Vec<String> {
        let gaps: Vec<_> = self.tables.gaps.iter().filter(|gap| self.is_in_play(gap.subject)).collect();
        let mut parts = Vec::new();
        for what in gaps.iter().map(|gap| &gap.what).collect::<IndexSet<_>>() {
            let subjects = gaps.iter().filter(|gap| gap.what == *what);
            if let Some((names, _)) = some_names(subjects.map(|gap| self.game.name_of(gap.subject))) {
                parts.push(format!("{what} ({names})"));
            }
        }
        parts
    }

    fn has(&self, name: &str, is_hero: bool) -> bool {
        self.battle.fighters.iter().any(|fighter| fighter.is_hero == is_hero && fighter.name == name)
    }

    fn is_in_play(&self, subject: Subject) -> bool {
        let name = self.game.name_of(subject);
        let battle = self.battle;
        match subject {
            Subject::Actor(_) => self.has(&name, true),
            Subject::Enemy(_) => self.has(&name, false),
            Subject::Skill(_) | Subject::Item(_) => {
                let mut skills = battle.fighters.iter().flat_map(|fighter| &fighter.skills);
                skills.any(|skill| skill.from_rank <= battle.rank && battle.actions[skill.action].name == name)
            }
            Subject::State(_) => battle.conditions.iter().any(|condition| condition.name == name),
        }
    }
}

/// Such as "the plugins `A`, `B`, `C` and 4 more". There is no part without names.
fn part(one: &str, many: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let (names, count) = some_names(names)?;
    Some(format!("{} {names}", if count == 1 { one } else { many }))
}

/// The first few of the names, and how many there are.
fn some_names(names: impl Iterator<Item = String>) -> Option<(String, usize)> {
    let names: IndexSet<String> = names.collect();
    let shown: Vec<String> = names.iter().take(MOST_NAMES).map(|name| quote(name)).collect();
    match names.len() {
        0 => None,
        count @ ..=MOST_NAMES => Some((shown.join(", "), count)),
        count => Some((format!("{} and {} more", shown.join(", "), count - MOST_NAMES), count)),
    }
}

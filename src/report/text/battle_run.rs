//! One run of a battle, turn by turn. Of whatever is too long to read, the middle is left out.

use std::fmt::Write;

use super::abridged::{Abridged, Part};
use super::layout::{BOLD, Explanation};
use crate::battle::event::{Cause, Event, Observer};
use crate::battle::explain::names;
use crate::battle::level::{self, Battle, ConditionId, Resource, Target};
use crate::battle::run::{Ending, Run, Runner};
use crate::battle::solution::Play;
use crate::battle::state::{Move, State, UnitId};
use crate::result::row::Row;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::words::{count, printable, with_margin};

/// The run with this seed, and whether it is won. Without a `best` play it is the novice's.
pub fn replay(
    row: &Row,
    battle: &Battle,
    best: Option<&Play>,
    seed: u64,
    budget: &Budget<'_>,
) -> Result<(String, bool)> {
    let mut runner = Runner::new(battle, Narrator::new(battle), budget);
    let run = best.unwrap_or(&Play::Novice).run(&mut runner, seed)?;
    let end = runner.state().clone();
    let narrator = runner.into_observer();

    let player = if best.is_some() { "the best player" } else { "the novice" };
    let mut text = Explanation::new(format!("{}, with seed {seed}: {player} {}.", row.label(), result(run, &end)));
    let odds = row.win_chance.map(|chance| format!(", who wins {} of them", with_margin(chance, row.margin)));
    text.say(format!("This is one run of {player}{}. Another --seed rolls other dice.", odds.unwrap_or_default()));
    for part in narrator.encounters.parts() {
        match part {
            Part::Item(encounter) => text.show(&encounter.render()),
            Part::Gap(encounters) => text.show(&gap("", encounters, "encounter", "encounters")),
        }
    }
    text.show(&format!("At the end: {}\n", printable(&narrator.standing(&end))));
    Ok((text.render(), run.ending == Ending::Won))
}

fn result(run: Run, end: &State) -> String {
    let rounds = count(run.rounds, "round", "rounds");
    let encounter = end.encounter + 1;
    match run.ending {
        Ending::Won => format!("wins, after {rounds}"),
        Ending::Lost => format!("loses at encounter {encounter}, after {rounds}"),
        Ending::CutOff => format!("loses at encounter {encounter}, which does not come to an end"),
    }
}

fn gap(indent: &str, number: usize, one: &str, many: &str) -> String {
    format!("{indent}… {} left out …\n", count(number, one, many))
}

/// An encounter, with the preparing for it.
struct Encounter {
    title: String,
    passages: Abridged<Passage>,
}

/// A round, or what happens outside any.
struct Passage {
    heading: String,
    lines: Abridged<Line>,
}

/// What one unit does, and all that comes of it. Effects that are nobody's doing have no opening.
struct Line {
    opening: String,
    effects: Abridged<String>,
}

impl Encounter {
    fn render(&self) -> String {
        let mut text = format!("{BOLD}{}{BOLD:#}\n", printable(&self.title));
        for passage in self.passages.parts() {
            match passage {
                Part::Item(passage) => text += &passage.render(),
                Part::Gap(rounds) => text += &gap("", rounds, "round", "rounds"),
            }
        }
        text
    }
}

impl Passage {
    fn render(&self) -> String {
        let mut text = format!("{}\n", printable(&self.heading));
        for line in self.lines.parts() {
            match line {
                Part::Item(line) => text += &line.render(),
                Part::Gap(lines) => text += &gap("  ", lines, "line", "lines"),
            }
        }
        text
    }
}

impl Line {
    fn render(&self) -> String {
        let mut effects = Vec::new();
        for effect in self.effects.parts() {
            effects.push(match effect {
                Part::Item(effect) => effect.clone(),
                Part::Gap(left_out) => format!("… {left_out} more …"),
            });
        }
        let sentence = match (self.opening.as_str(), effects.join("; ")) {
            ("", effects) if effects.is_empty() => "Nothing happens".to_owned(),
            ("", effects) => effects,
            (opening, effects) if effects.is_empty() => opening.to_owned(),
            (opening, effects) => format!("{opening}: {effects}"),
        };
        format!("  {}.\n", printable(&sentence))
    }
}

/// The observer that puts a run into words.
struct Narrator<'a> {
    battle: &'a Battle,
    /// Of the heroes, and then of the enemies of the latest fight.
    names: Vec<String>,
    encounters: Abridged<Encounter>,
    /// How many encounters have been begun, or prepared for.
    begun: usize,
    /// Whom the latest line names already as the one whom it befalls.
    subject: Option<UnitId>,
    /// Whether the next change of hit points or pools is a regeneration, which gets a line of its own.
    is_regenerating: bool,
}

impl Observer for Narrator<'_> {
    fn see(&mut self, event: Event, state: &State) {
        if std::mem::take(&mut self.is_regenerating)
            && matches!(event, Event::Damage { .. } | Event::Healing { .. } | Event::Restored { .. })
        {
            self.begin_line("As the round ends".to_owned());
        }
        match event {
            Event::Start | Event::Turn { .. } | Event::Chooses(_) => {}
            Event::Encounter { choice } => self.meet(choice, state),
            Event::Round => self.begin_passage(format!("Round {}: {}", state.round, self.standing(state))),
            Event::Skips { unit, condition } => {
                self.begin_line(format!("{} is {}, and loses the turn", self.names[unit], self.condition(condition)));
            }
            Event::Waits { unit } => self.begin_line(format!("{} waits", self.names[unit])),
            Event::Fails { unit, action } => {
                let action = names::action(self.battle, action);
                self.begin_line(format!("{} can no longer use {action}, and loses the turn", self.names[unit]));
            }
            Event::Uses(chosen) => self.tell_use(chosen, state),
            Event::Follows { action, .. } => self.add_effect(format!("{} follows", names::action(self.battle, action))),
            Event::Counters { unit } => self.tell_defence(format!("{} counters", self.names[unit])),
            Event::Reflects { unit } => self.tell_defence(format!("{} reflects it", self.names[unit])),
            Event::Covers { unit, ally } => {
                self.tell_defence(format!("{} covers {}", self.names[unit], self.names[ally]));
            }
            Event::Regenerates => self.is_regenerating = true,
            Event::Misses { target, .. } => self.add_effect(format!("a miss{}", self.whom("at", target))),
            Event::Damage { unit, amount, cause } => {
                self.tell_cause(unit, cause);
                let left = state.units[unit].hp;
                self.add_effect(format!("{amount} damage{} (now {left} hp)", self.whom("to", unit)));
            }
            Event::Healing { unit, amount, cause } => {
                self.tell_cause(unit, cause);
                let left = state.units[unit].hp;
                self.add_effect(format!("{amount} healing{} (now {left} hp)", self.whom("for", unit)));
            }
            Event::Falls { unit } => self.add_effect(format!("{} falls", self.names[unit])),
            Event::Rises { unit } => self.add_effect(format!("{} rises", self.names[unit])),
            Event::Restored { unit, pool, amount } => {
                let verb = if amount < 0 { "loses" } else { "regains" };
                let left = state.pool(unit, pool).left;
                let pool = &self.battle.pools[pool];
                self.add_effect(format!("{} {verb} {} {pool} (now {left})", self.names[unit], amount.abs()));
            }
            Event::Inflicted { unit, condition } => {
                self.add_effect(format!("{} is {}", self.names[unit], self.stacked(condition, unit, state)));
            }
            Event::Eases { unit, condition } => self.tell_condition(unit, "loses a stack of", condition),
            Event::Resists { unit, condition } => self.tell_condition(unit, "resists being", condition),
            Event::Recovers { unit, condition } => {
                if state.using.is_none() && state.is_in_fight() {
                    self.begin_line(String::new());
                }
                self.tell_condition(unit, "is no longer", condition);
            }
            Event::Victory => self.begin_line("The fight is won".to_owned()),
        }
    }
}

impl<'a> Narrator<'a> {
    fn new(battle: &'a Battle) -> Self {
        let encounters = Abridged::keeping(12, 4);
        Self { battle, names: names::heroes(battle), encounters, begun: 0, subject: None, is_regenerating: false }
    }

    fn condition(&self, condition: ConditionId) -> &'a str {
        &self.battle.conditions[condition].name
    }

    /// `dazed`, or `poisoned ×2`.
    fn stacked(&self, condition: ConditionId, bearer: UnitId, state: &State) -> String {
        match self.battle.conditions[condition].stacks_in(state.units[bearer].conditions) {
            1 => self.condition(condition).to_owned(),
            stacks => format!("{} ×{stacks}", self.condition(condition)),
        }
    }

    /// Begins the state's encounter, unless preparing for it has done so. It says whether it did.
    fn begin_encounter(&mut self, state: &State) -> bool {
        if self.begun > state.encounter {
            return false;
        }
        self.begun = state.encounter + 1;
        let title = format!("Encounter {}", self.begun);
        self.encounters.push(Encounter { title, passages: Abridged::keeping(25, 5) });
        true
    }

    fn begin_passage(&mut self, heading: String) {
        if let Some(encounter) = self.encounters.last_mut() {
            encounter.passages.push(Passage { heading, lines: Abridged::keeping(100, 30) });
        }
    }

    fn lines(&mut self) -> Option<&mut Abridged<Line>> {
        Some(&mut self.encounters.last_mut()?.passages.last_mut()?.lines)
    }

    fn begin_line(&mut self, opening: String) {
        self.subject = None;
        if let Some(lines) = self.lines() {
            lines.push(Line { opening, effects: Abridged::keeping(12, 4) });
        }
    }

    fn add_effect(&mut self, effect: String) {
        if let Some(line) = self.lines().and_then(Abridged::last_mut) {
            line.effects.push(effect);
        }
    }

    fn meet(&mut self, choice: usize, state: &State) {
        let choice = &self.battle.encounters[state.encounter].choices[choice];
        self.begin_encounter(state);
        if let Some(encounter) = self.encounters.last_mut() {
            _ = write!(encounter.title, ": {}", choice.name);
        }
        self.names.truncate(state.heroes);
        match &choice.event {
            level::Event::Fight(enemies) => self.names.extend(names::enemies(self.battle, enemies)),
            level::Event::Effect(_) | level::Event::Rest(_) => {
                self.begin_passage(format!("As it begins: {}", self.standing(state)));
                self.begin_line(String::new());
            }
        }
    }

    fn tell_use(&mut self, Move { user, action, target }: Move, state: &State) {
        if self.begin_encounter(state) {
            self.begin_passage("Before it:".to_owned());
        }
        let action = &self.battle.actions[action];
        let mut opening = format!("{} uses {}", self.names[user], action.name);
        if action.target.is_chosen() && target != user {
            _ = write!(opening, " on {}", self.names[target]);
        }
        let cost = |&(resource, amount): &(Resource, i64)| match resource {
            Resource::Pool(pool) if self.battle.customs.cost_rates.iter().any(|&(rated, _)| rated == pool) => {
                format!("{} (now {})", self.battle.pools[pool], state.pool(user, pool).left)
            }
            Resource::Pool(pool) => format!("{amount} {}", self.battle.pools[pool]),
            Resource::Supply(supply) => format!("{amount} {}", self.battle.supplies[supply].name),
        };
        if !action.cost.is_empty() {
            _ = write!(opening, ", for {}", action.cost.iter().map(cost).collect::<Vec<_>>().join(" and "));
        }
        self.begin_line(opening);
        // An action with more to it may reach others too, and then each is named.
        if (action.target.is_chosen() || action.target == Target::User) && action.then.is_empty() {
            self.subject = Some(target);
        }
    }

    /// From here on the line is no longer about one unit.
    fn tell_defence(&mut self, effect: String) {
        self.subject = None;
        self.add_effect(effect);
    }

    /// What a condition does gets a line of its own.
    fn tell_cause(&mut self, unit: UnitId, cause: Cause) {
        if let Cause::Condition(condition) = cause {
            self.begin_line(format!("{} is {}", self.names[unit], self.condition(condition)));
            self.subject = Some(unit);
        }
    }

    /// ` to goblin`, unless the line says so already.
    fn whom(&self, preposition: &str, unit: UnitId) -> String {
        if self.subject == Some(unit) { String::new() } else { format!(" {preposition} {}", self.names[unit]) }
    }

    fn tell_condition(&mut self, unit: UnitId, verb: &str, condition: ConditionId) {
        self.add_effect(format!("{} {verb} {}", self.names[unit], self.condition(condition)));
    }

    /// How the heroes stand and what supplies they have, and then the enemies who still stand.
    fn standing(&self, state: &State) -> String {
        let mut party: Vec<String> = (0..state.heroes).map(|hero| self.unit(hero, state)).collect();
        for (supply, left) in self.battle.supplies.iter().zip(&state.supplies) {
            party.push(format!("{left} {}", supply.name));
        }
        let enemies: Vec<String> = state.standing_enemies().into_iter().map(|enemy| self.unit(enemy, state)).collect();
        if enemies.is_empty() { party.join("; ") } else { format!("{} | {}", party.join("; "), enemies.join("; ")) }
    }

    /// `cleric 9/15 hp, 4 mp, dazed`.
    fn unit(&self, id: UnitId, state: &State) -> String {
        if !state.stands(id) {
            return format!("{} fallen", self.names[id]);
        }
        let unit = &state.units[id];
        let mut text = format!("{} {}/{} hp", self.names[id], unit.hp, unit.max_hp);
        for (place, name) in self.battle.pools.iter().enumerate() {
            let pool = state.pool(id, place);
            if pool.most > 0 {
                _ = write!(text, ", {} {name}", pool.left);
            }
        }
        for condition in unit.conditions.into_iter().filter(|&it| !self.battle.conditions[it].is_layer) {
            _ = write!(text, ", {}", self.stacked(condition, id, state));
        }
        text
    }
}

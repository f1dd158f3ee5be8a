//! Who does what: the moves that the player has, and how enemies and the novice choose theirs.

use super::{Driver, Game};
use crate::battle::event::Event;
use crate::battle::level::{Action, ActionId, Fighter, RuleId, Skill, Tactic, Target};
use crate::battle::rulebook::Scene;
use crate::battle::set::Set;
use crate::battle::state::{Command, Move, Phase, UnitId};
use crate::support::error::Result;

/// Rough nanoseconds for looking up a `when`. One step may look up thousands, so the budget is told of them.
const WORK_PER_TEST: usize = 10;

/// Which of a unit's actions may be used just now.
#[derive(Clone, Copy)]
enum Allowed {
    All,
    NotQuick,
    Between,
}

impl Allowed {
    fn in_turn(may_be_quick: bool) -> Self {
        if may_be_quick { Self::All } else { Self::NotQuick }
    }

    #[inline]
    fn admits(self, action: &Action) -> bool {
        match self {
            Self::All => true,
            Self::NotQuick => !action.is_quick,
            Self::Between => action.is_usable_between,
        }
    }
}

/// An action that has been chosen, and the targets that are still in question. Only a wasted one has none.
#[derive(Clone, Copy)]
struct Intent {
    action: ActionId,
    targets: Set,
    /// Whether a `prefer` has settled the target.
    is_aimed: bool,
}

impl<'a, D: Driver> Game<'a, D> {
    #[inline]
    pub(super) fn fighter(&self, unit: UnitId) -> &'a Fighter {
        &self.battle.fighters[self.state.units[unit].fighter]
    }

    /// The skills that a unit has at the level's rank.
    #[inline]
    fn skills(&self, unit: UnitId) -> impl Iterator<Item = &'a Skill> + use<'a, D> {
        self.battle.skills_of(self.state.units[unit].fighter)
    }

    /// Lists what the player can do at a choice, other than to wait or to go on.
    pub fn moves(&mut self, moves: &mut Vec<Move>) -> Result<()> {
        moves.clear();
        let (users, allowed) = match self.state.phase {
            Phase::Act { unit, may_be_quick } => (Set::of(unit), Allowed::in_turn(may_be_quick)),
            Phase::Command { unit } => (Set::of(unit), Allowed::All),
            _ => (self.state.standing, Allowed::Between),
        };
        for user in users {
            for skill in self.skills(user) {
                let action = skill.action;
                let targets = self.usable_on(user, action, allowed)?;
                if self.battle.actions[action].target.is_chosen() {
                    moves.extend(targets.into_iter().map(|target| Move { user, action, target }));
                } else if !targets.is_empty() {
                    moves.push(Move { user, action, target: user });
                }
            }
        }
        Ok(())
    }

    /// Makes a move at a choice. Without one, the unit waits, or the party goes on to the encounter.
    #[inline]
    pub fn play(&mut self, chosen: Option<Move>) {
        self.tell(Event::Chooses(chosen));
        self.make_move(chosen);
    }

    #[inline]
    fn make_move(&mut self, chosen: Option<Move>) {
        match (self.state.phase, chosen) {
            (Phase::Command { unit }, _) => {
                let command = chosen.map(|chosen| Command { action: chosen.action, target: Some(chosen.target) });
                self.give_command(unit, command);
            }
            (Phase::Act { unit, .. }, Some(chosen)) => {
                let is_quick = self.battle.actions[chosen.action].is_quick;
                self.state.phase =
                    if is_quick { Phase::Act { unit, may_be_quick: false } } else { Phase::EndTurn { unit } };
                self.begin_use(chosen, false);
            }
            (Phase::Act { unit, .. }, None) => {
                self.tell(Event::Waits { unit });
                self.state.phase = self.after_main_action(unit);
            }
            (_, Some(chosen)) => self.begin_use(chosen, false),
            (_, None) => self.state.phase = Phase::Meet,
        }
    }

    /// Makes the novice's move at a choice.
    #[inline]
    pub fn play_as_novice(&mut self) -> Result<()> {
        let chosen = self.novice_move()?;
        if let (Phase::Prepare { .. }, Some(chosen)) = (self.state.phase, chosen) {
            self.state.phase = Phase::Prepare { hero: chosen.user };
        }
        self.play(chosen);
        Ok(())
    }

    /// What the novice would do at a choice. The `chance` of a tactic is drawn.
    #[inline]
    pub fn novice_move(&mut self) -> Result<Option<Move>> {
        let (hero, allowed) = match self.state.phase {
            Phase::Act { unit, may_be_quick } => (unit, Allowed::in_turn(may_be_quick)),
            Phase::Command { unit } => (unit, Allowed::All),
            Phase::Prepare { hero } => return self.novice_preparation(hero),
            _ => return Ok(None),
        };
        let intent = match self.follow_tactics(hero, allowed)? {
            Some(intent) => Some(intent),
            None => self.first_attack(hero)?,
        };
        Ok(intent.map(|intent| self.at_first_target(hero, intent)))
    }

    fn novice_preparation(&mut self, from: UnitId) -> Result<Option<Move>> {
        for hero in self.state.standing - Set::range(0..from) {
            if let Some(intent) = self.follow_tactics(hero, Allowed::Between)? {
                return Ok(Some(self.at_first_target(hero, intent)));
            }
        }
        Ok(None)
    }

    #[inline]
    fn first_attack(&mut self, hero: UnitId) -> Result<Option<Intent>> {
        for skill in self.skills(hero) {
            if self.battle.actions[skill.action].target.is_hostile() {
                let targets = self.usable_on(hero, skill.action, Allowed::NotQuick)?;
                if !targets.is_empty() {
                    return Ok(Some(Intent { action: skill.action, targets, is_aimed: false }));
                }
            }
        }
        Ok(None)
    }

    #[inline]
    fn at_first_target(&self, user: UnitId, intent: Intent) -> Move {
        let is_chosen = self.battle.actions[intent.action].target.is_chosen();
        let target = if is_chosen { intent.targets.first().unwrap_or(user) } else { user };
        Move { user, action: intent.action, target }
    }

    #[inline]
    pub(super) fn act_as_enemy(&mut self, enemy: UnitId, may_be_quick: bool) -> Result<()> {
        let chosen = match self.enemy_intent(enemy, Allowed::in_turn(may_be_quick))? {
            Some(intent) => Some(self.at_drawn_target(enemy, intent)?),
            None => None,
        };
        self.make_move(chosen);
        Ok(())
    }

    #[inline]
    fn enemy_intent(&mut self, enemy: UnitId, allowed: Allowed) -> Result<Option<Intent>> {
        if let Some(intent) = self.follow_tactics(enemy, allowed)? {
            return Ok(Some(intent));
        }
        let skills = &self.fighter(enemy).skills;
        self.weights.clear();
        for skill in skills {
            let is_usable = skill.from_rank <= self.battle.rank
                && (!self.usable_on(enemy, skill.action, Allowed::NotQuick)?.is_empty()
                    || self.may_waste(enemy, skill.action)?);
            let weight = match skill.weight {
                _ if !is_usable => 0.0,
                Some(rule) => self.book.number(rule, &self.state, Scene::acting(enemy, skill.action, enemy))?,
                None => 1.0,
            };
            self.weights.push(weight.max(0.0));
        }
        if let Some(window) = self.battle.customs.weight_window {
            keep_top(&mut self.weights, window as f64);
        }
        let Some(place) = self.pick_by_weights() else { return Ok(None) };
        let action = skills[place].action;
        Ok(Some(Intent { action, targets: self.usable_on(enemy, action, Allowed::All)?, is_aimed: false }))
    }

    /// Whether a unit can spend its turn on an action for the fallen while nobody has fallen. The user stands in for `b`.
    #[inline]
    fn may_waste(&mut self, user: UnitId, id: ActionId) -> Result<bool> {
        let action = &self.battle.actions[id];
        Ok(action.can_be_wasted
            && !action.is_quick
            && self.fitting(user, action.target).is_empty()
            && self.can_pay(user, id)?
            && !self.those_for_whom(action.when, user, id, Set::of(user))?.is_empty())
    }

    /// A place in `self.weights`, unless they are all 0.
    #[inline]
    fn pick_by_weights(&mut self) -> Option<usize> {
        let first = self.weights.iter().position(|&weight| weight > 0.0)?;
        let is_only = self.weights[first + 1..].iter().all(|&weight| weight == 0.0);
        Some(if is_only { first } else { self.driver.pick(&self.weights) })
    }

    #[inline]
    fn at_drawn_target(&mut self, user: UnitId, intent: Intent) -> Result<Move> {
        let is_chosen = self.battle.actions[intent.action].target.is_chosen();
        let target = if is_chosen { self.draw_by_threat(user, intent.action, intent.targets)? } else { user };
        Ok(Move { user, action: intent.action, target })
    }

    /// Without `targets`, it gives the user.
    #[inline]
    pub(super) fn draw_by_threat(&mut self, user: UnitId, action: ActionId, targets: Set) -> Result<UnitId> {
        let mut place = 0;
        if targets.has_several() {
            self.weights.clear();
            for target in targets {
                let threat = match self.battle.threat {
                    Some(rule) => self.book.number(rule, &self.state, Scene::acting(user, action, target))?,
                    None => 1.0,
                };
                self.weights.push(threat.max(0.0));
            }
            if self.weights.iter().all(|&weight| weight == 0.0) {
                self.weights.fill(1.0);
            }
            place = self.pick_by_weights().unwrap_or_default();
        }
        Ok(targets.into_iter().nth(place).unwrap_or(user))
    }

    #[inline]
    fn follow_tactics(&mut self, unit: UnitId, allowed: Allowed) -> Result<Option<Intent>> {
        for tactic in &self.fighter(unit).tactics {
            if tactic.from_rank > self.battle.rank {
                continue;
            }
            let usable = self.usable_on(unit, tactic.action, allowed)?;
            let targets = self.those_for_whom(tactic.when, unit, tactic.action, usable)?;
            if targets.is_empty() {
                continue;
            }
            if let Some(rule) = tactic.chance {
                let chance = self.book.number(rule, &self.state, Scene::acting(unit, tactic.action, unit))?;
                if !self.happens(chance) {
                    continue;
                }
            }
            return self.narrow_by_preference(unit, tactic, targets).map(Some);
        }
        Ok(None)
    }

    fn narrow_by_preference(&mut self, user: UnitId, tactic: &Tactic, targets: Set) -> Result<Intent> {
        let action = tactic.action;
        let (Some(prefer), true) = (tactic.prefer, self.battle.actions[action].target.is_chosen()) else {
            return Ok(Intent { action, targets, is_aimed: false });
        };
        let mut best = targets;
        let mut highest = f64::NEG_INFINITY;
        if targets.has_several() {
            for target in targets {
                let preference = self.book.number(prefer, &self.state, Scene::acting(user, action, target))?;
                if preference > highest {
                    highest = preference;
                    best = Set::of(target);
                }
            }
        }
        Ok(Intent { action, targets: best, is_aimed: true })
    }

    /// Those whom an action could be aimed at, but for its cost and its `when`.
    #[inline]
    pub fn fitting(&self, user: UnitId, target: Target) -> Set {
        match target {
            Target::Enemy | Target::Enemies | Target::RandomEnemy => self.state.foes_of(user),
            Target::Ally | Target::Allies => self.state.allies_of(user),
            Target::Fallen | Target::AllFallen => self.state.side_of(user) - self.state.standing,
            Target::AnyAlly | Target::WholeSide => self.state.side_of(user),
            Target::Everyone => self.state.standing,
            Target::User => Set::of(user),
        }
    }

    /// The targets for whom an action's `when` holds. There are none if it is not allowed, or cannot be paid for.
    #[inline]
    fn usable_on(&mut self, user: UnitId, id: ActionId, allowed: Allowed) -> Result<Set> {
        let action = &self.battle.actions[id];
        if !allowed.admits(action) || !self.can_pay(user, id)? {
            return Ok(Set::EMPTY);
        }
        self.those_for_whom(action.when, user, id, self.fitting(user, action.target))
    }

    #[inline]
    fn those_for_whom(
        &mut self,
        when: Option<RuleId>,
        user: UnitId,
        action: ActionId,
        mut targets: Set,
    ) -> Result<Set> {
        if let Some(when) = when {
            self.book.spend(WORK_PER_TEST * self.state.units.len())?;
            if !self.book.reads_target(when) && !targets.is_empty() {
                let holds = self.book.chance(when, &self.state, Scene::acting(user, action, user))? > 0.0;
                return Ok(if holds { targets } else { Set::EMPTY });
            }
            for target in targets {
                if self.book.chance(when, &self.state, Scene::acting(user, action, target))? == 0.0 {
                    targets.remove(target);
                }
            }
        }
        Ok(targets)
    }

    #[inline]
    pub(super) fn give_command(&mut self, unit: UnitId, command: Option<Command>) {
        match (self.state.units[unit].command, command) {
            (Some(_), Some(later)) => self.state.later_commands.push((unit, later)),
            (Some(_), None) => {}
            (None, _) => self.state.units[unit].command = command,
        }
        if self.state.actions_left > 0 {
            self.state.actions_left -= 1;
        } else {
            self.ask_for_command(unit + 1);
        }
    }

    #[inline]
    pub(super) fn enemy_command(&mut self, enemy: UnitId) -> Result<Option<Command>> {
        Ok(self.enemy_intent(enemy, Allowed::All)?.map(|intent| {
            let target = if intent.is_aimed { intent.targets.first() } else { None };
            Command { action: intent.action, target }
        }))
    }

    pub(super) fn command_enemy(&mut self, enemy: UnitId) -> Result<()> {
        let command = self.enemy_command(enemy)?;
        self.give_command(enemy, command);
        Ok(())
    }

    pub(super) fn carry_out_command(&mut self, user: UnitId) -> Result<()> {
        let Some(command) = self.state.take_command(user) else {
            self.make_move(None);
            return Ok(());
        };
        let action = command.action;
        let kind = self.battle.actions[action].target;
        let mut targets = self.usable_on(user, action, Allowed::All)?;
        if let (Some(target), true) = (command.target, kind.is_chosen()) {
            let fitting = self.fitting(user, kind);
            let target = if fitting.contains(target) { Some(target) } else { fitting.first() };
            targets = targets & target.map_or(Set::EMPTY, Set::of);
        }
        if targets.is_empty() && !self.may_waste(user, action)? {
            self.tell(Event::Fails { unit: user, action });
            self.state.phase = self.after_main_action(user);
            return Ok(());
        }
        let chosen = self.at_drawn_target(user, Intent { action, targets, is_aimed: false })?;
        self.state.phase = Phase::EndTurn { unit: user };
        self.begin_use(chosen, false);
        Ok(())
    }
}

/// Moves each weight above 0 up or down by as much as leaves the highest at `window`. None goes below 0.
fn keep_top(weights: &mut [f64], window: f64) {
    let floor = weights.iter().copied().fold(0.0, f64::max) - window;
    for weight in weights.iter_mut().filter(|weight| **weight > 0.0) {
        *weight = (*weight - floor).max(0.0);
    }
}

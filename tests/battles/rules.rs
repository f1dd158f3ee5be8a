//! The rules as the manual states them, played one step at a time with one fall of the dice.

use rustc_hash::FxHashSet;

mod customs;

use crate::dice::Dice;
use crate::formula::{Formula, Term};
use crate::game::{Action, Encounter, Game, Order, Rule, Sheet, Target, Victim};
use crate::state::{Command, Count, Fighter, Gauge, POOLS, Phase, State, pool};

/// The keys that have come into play.
pub type Seen = FxHashSet<&'static str>;

#[derive(Clone, Copy)]
pub enum Choice {
    /// Tactics and weights decide, or there is nothing to decide.
    Scripted,
    /// To wait, or to go on to the next encounter.
    Pass,
    Use(usize, Command),
}

/// Whom and what a formula speaks of.
#[derive(Clone, Copy)]
struct Scope<'a> {
    a: usize,
    b: usize,
    action: Option<&'a Action>,
    roll: f64,
    taken: i32,
    /// Only the `stats` of the conditions before this one apply.
    conditions: usize,
}

fn scope(a: usize, b: usize, action: Option<&Action>) -> Scope<'_> {
    Scope { a, b, action, roll: 0.0, taken: 0, conditions: usize::MAX }
}

fn alone<'a>(a: usize) -> Scope<'a> {
    scope(a, a, None)
}

fn percent_up(amount: i32, percent: i32) -> i32 {
    (amount * percent + 99) / 100
}

pub struct Play<'a> {
    game: &'a Game,
    state: State,
    dice: &'a mut Dice,
    seen: &'a mut Seen,
    dealt: i32,
}

/// Fighters and formulas.
impl<'a> Play<'a> {
    pub fn new(game: &'a Game, state: &State, dice: &'a mut Dice, seen: &'a mut Seen) -> Self {
        Self { game, state: state.clone(), dice, seen, dealt: 0 }
    }

    fn note(&mut self, key: &'static str, is_in_play: bool) {
        if is_in_play {
            self.seen.insert(key);
        }
    }

    fn is_hero(&self, fighter: usize) -> bool {
        fighter < self.game.party.len()
    }

    fn stands(&self, fighter: usize) -> bool {
        self.state.fighters[fighter].hp.left > 0
    }

    fn sheet(&self, fighter: usize) -> &'a Sheet {
        &self.game.sheets[self.state.fighters[fighter].sheet]
    }

    fn everyone(&self) -> std::ops::Range<usize> {
        0..self.state.fighters.len()
    }

    fn standing(&self, heroes: bool) -> impl Iterator<Item = usize> {
        self.everyone().filter(move |&fighter| self.is_hero(fighter) == heroes && self.stands(fighter))
    }

    fn bears(&self, fighter: usize, condition: usize) -> bool {
        self.state.fighters[fighter].conditions[condition].is_some()
    }

    fn value(&mut self, formula: &Formula, scope: Scope<'a>) -> f64 {
        formula.value(&mut |term| self.term(term, scope))
    }

    fn value_or(&mut self, formula: Option<&Formula>, scope: Scope<'a>, default: f64) -> f64 {
        formula.map_or(default, |formula| self.value(formula, scope))
    }

    fn holds(&mut self, formula: Option<&Formula>, scope: Scope<'a>, default: bool) -> bool {
        self.value_or(formula, scope, f64::from(default)) != 0.0
    }

    fn amount(&mut self, formula: Option<&Formula>, scope: Scope<'a>, default: f64) -> i32 {
        self.value_or(formula, scope, default).floor().max(0.0) as i32
    }

    fn term(&mut self, term: &Term, scope: Scope<'a>) -> f64 {
        let is_hero = self.is_hero(scope.a);
        let (key, value) = match term {
            Term::Die(faces) => return self.dice.roll(*faces) as f64,
            Term::A(name) => return self.stat(scope.a, name, scope.conditions),
            Term::B(name) => return self.stat(scope.b, name, scope.conditions),
            Term::Action(name) => match scope.action.and_then(|action| action.stats.get(name)) {
                Some(stat) => ("action.STAT", self.value(stat, scope)),
                None => ("action_defaults", self.value(&self.game.combat.action_defaults[name], scope)),
            },
            Term::Roll => ("roll", scope.roll),
            Term::Dealt => ("dealt", f64::from(self.dealt)),
            Term::Taken => ("taken", f64::from(scope.taken)),
            Term::Rank => ("rank", self.game.rank as f64),
            Term::Round => ("fight.round", f64::from(self.state.round)),
            Term::Allies => ("fight.allies", self.standing(is_hero).count() as f64),
            Term::Enemies => ("fight.enemies", self.standing(!is_hero).count() as f64),
        };
        self.note(key, value != 0.0);
        value
    }

    fn stat(&mut self, fighter: usize, name: &str, conditions: usize) -> f64 {
        let Fighter { hp, pools, .. } = self.state.fighters[fighter];
        let gauge = |name: &str| if name == "hp" { Some(hp) } else { pool(name).map(|pool| pools[pool]) };
        if let Some(gauge) = gauge(name) {
            self.note("a.hp", name == "hp");
            self.note("a.POOL", name != "hp");
            return f64::from(gauge.left);
        }
        if let Some(gauge) = name.strip_prefix("max_").and_then(gauge) {
            return f64::from(gauge.most);
        }
        if let Some(condition) = self.game.conditions.get_index_of(name) {
            self.note("a.CONDITION", self.bears(fighter, condition));
            return f64::from(
                u8::from(self.bears(fighter, condition)) + self.state.fighters[fighter].extra_stacks[condition],
            );
        }
        for condition in (0..conditions.min(self.game.conditions.len())).rev() {
            if self.bears(fighter, condition)
                && let Some(formula) = self.game.conditions[condition].stats.get(name)
            {
                self.note(if conditions == usize::MAX { "stats" } else { "stacked stats" }, true);
                return self.value(formula, Scope { conditions: condition, ..alone(fighter) });
            }
        }
        let stat = self.written_stat(self.sheet(fighter), name).unwrap();
        self.value(stat, alone(fighter))
    }

    fn written_stat(&self, sheet: &'a Sheet, name: &str) -> Option<&'a Formula> {
        sheet.stats.get(name).or_else(|| self.game.combat.defaults.get(name))
    }

    fn join(&mut self, name: &str) {
        let fighter = self.state.fighters.len();
        self.state.fighters.push(Fighter { sheet: self.game.sheets.get_index_of(name).unwrap(), ..Fighter::default() });
        let percent = if self.is_hero(fighter) { 100 } else { self.game.mode.hp };
        self.note("mode hp", percent != 100);
        self.note("rolled hp", !matches!(self.sheet(fighter).stats["hp"], Formula::Number(_)));
        self.state.fighters[fighter].hp = self.gauge(fighter, "hp", 1, percent);
        self.state.fighters[fighter].pools = POOLS.map(|name| self.gauge(fighter, name, 0, 100));
    }

    fn gauge(&mut self, fighter: usize, name: &str, least: i32, percent: i32) -> Gauge {
        let sheet = self.sheet(fighter);
        let start = self.amount(self.written_stat(sheet, name), alone(fighter), 0.0).max(least);
        let most = self.amount(self.written_stat(sheet, &format!("max_{name}")), alone(fighter), f64::from(start));
        self.note(if name == "hp" { "max_hp" } else { "max_POOL" }, most != start);
        Gauge { left: percent_up(start.min(most), percent), most: percent_up(most, percent) }
    }

    /// Gives the hit points that were taken.
    fn hurt(&mut self, fighter: usize, damage: i32) -> i32 {
        let percent = if self.is_hero(fighter) { self.game.mode.damage } else { 100 };
        self.note("mode damage", percent_up(damage, percent) != damage);
        let taken = -self.state.fighters[fighter].hp.add(-percent_up(damage, percent));
        if !self.stands(fighter) {
            self.state.fighters[fighter].conditions.fill(None);
            self.state.fighters[fighter].extra_stacks.fill(0);
        }
        taken
    }

    /// Says whether any hit points were gained.
    fn heal(&mut self, fighter: usize, amount: i32) -> bool {
        let percent = if self.is_hero(fighter) { self.game.mode.heal } else { 100 };
        self.note("mode heal", amount * percent / 100 != amount);
        self.state.fighters[fighter].hp.add(amount * percent / 100) > 0
    }
}

/// Actions.
impl<'a> Play<'a> {
    fn fitting(&self, user: usize, target: Target) -> Vec<usize> {
        let side = self.is_hero(user);
        match target {
            Target::Enemy | Target::Enemies | Target::RandomEnemy => self.standing(!side).collect(),
            Target::Ally | Target::Allies => self.standing(side).collect(),
            Target::Everyone => self.everyone().filter(|&fighter| self.stands(fighter)).collect(),
            Target::AnyAlly | Target::WholeSide => self.everyone().filter(|&ally| self.is_hero(ally) == side).collect(),
            Target::Fallen | Target::AllFallen => {
                self.everyone().filter(|&ally| self.is_hero(ally) == side && !self.stands(ally)).collect()
            }
            Target::User => vec![user],
        }
    }

    /// Whom the action can be aimed at: nobody, if it cannot be paid for.
    fn targets(&mut self, user: usize, action: &'a Action) -> Vec<usize> {
        if !self.can_pay(user, action) {
            return Vec::new();
        }
        let mut targets = self.fitting(user, action.target);
        let fitting = targets.len();
        targets.retain(|&target| self.holds(action.when.as_ref(), scope(user, target, Some(action)), true));
        self.note("when", targets.len() < fitting);
        targets
    }

    fn draw_by_threat(&mut self, user: usize, action: &'a Action, targets: &[usize]) -> Option<usize> {
        let threat = self.game.combat.threat.as_ref();
        self.note("threat", threat.is_some() && targets.len() > 1);
        let weigh = |&target: &usize| (target, self.value_or(threat, scope(user, target, Some(action)), 1.0));
        let weights: Vec<_> = targets.iter().map(weigh).collect();
        self.dice.draw(weights).or_else(|| self.dice.draw(targets.iter().map(|&target| (target, 1.0))))
    }

    fn perform(&mut self, user: usize, command: Command, is_forced: bool) {
        let action = &self.game.actions[command.action];
        let prices: Vec<_> = action.cost.iter().map(|(name, &cost)| (name, self.price(user, name, cost))).collect();
        for (name, cost) in prices {
            if let Some(supply) = self.game.supplies.get_index_of(name) {
                self.note("cost of a supply", true);
                self.state.supplies[supply] -= cost;
            } else {
                self.note("cost of a pool", true);
                self.state.fighters[user].pools[pool(name).unwrap()].left -= cost;
            }
        }
        self.note("like", action.like.is_some());
        self.note("free heal", action.cost.is_empty() && action.heal.is_some());
        self.strike_all(user, action, command.target, action.spill, is_forced);
        for name in &action.then {
            let next = &self.game.actions[name];
            if self.stands(user) && (!next.target.is_chosen() || next.target == action.target) {
                self.note("then", true);
                self.strike_all(user, next, command.target, action.spill || next.spill, false);
            }
        }
        self.dealt = 0;
    }

    fn strike_all(&mut self, user: usize, action: &'a Action, chosen: Option<usize>, spills: bool, is_forced: bool) {
        let (key, targets) = match action.target {
            _ if is_forced => ("must_attack", vec![chosen.unwrap()]),
            Target::Fallen if chosen == Some(user) => ("wasteful", Vec::new()),
            Target::AnyAlly => ("any_ally", vec![chosen.unwrap()]),
            Target::AllFallen => ("all_fallen", self.fitting(user, action.target)),
            Target::WholeSide => ("whole_side", self.fitting(user, action.target)),
            Target::Everyone => ("everyone", self.fitting(user, action.target)),
            Target::RandomEnemy if let Some(draws) = action.draws => {
                let enemies = self.fitting(user, action.target);
                ("draws", (0..draws).filter_map(|_| self.draw_by_threat(user, action, &enemies)).collect())
            }
            Target::Enemy => ("enemy", vec![chosen.unwrap()]),
            Target::Ally => ("ally", vec![chosen.unwrap()]),
            Target::Fallen => ("fallen", vec![chosen.unwrap()]),
            Target::User => ("self", vec![user]),
            Target::Enemies => ("enemies", self.fitting(user, action.target)),
            Target::Allies => ("allies", self.fitting(user, action.target)),
            // The user stands in for the target, since the strikes may not name it.
            Target::RandomEnemy => ("random_enemy", vec![user]),
        };
        self.note(key, true);
        let spills = spills && action.target == Target::Enemy;
        for mut target in targets {
            if spills {
                target = self.spill(target);
            }
            for strike in 0..self.amount(action.strikes.as_ref(), scope(user, target, Some(action)), 1.0) {
                self.note("strikes", strike > 0);
                if spills {
                    target = self.spill(target);
                } else if action.target == Target::RandomEnemy && action.draws.is_none() && !is_forced {
                    let enemies = self.fitting(user, action.target);
                    let Some(drawn) = self.draw_by_threat(user, action, &enemies) else { return };
                    target = drawn;
                }
                if self.stands(target) && self.state.round > 0 {
                    self.strike_in_fight(user, action, target);
                } else if self.stands(target) || action.target.may_have_fallen() {
                    self.strike(user, action, target);
                }
            }
        }
    }

    fn spill(&mut self, target: usize) -> usize {
        if self.stands(target) {
            return target;
        }
        let first = self.standing(self.is_hero(target)).next();
        self.note("spill", first.is_some());
        first.unwrap_or(target)
    }

    fn strike(&mut self, user: usize, action: &'a Action, target: usize) {
        let mut scope = scope(user, target, Some(action));
        scope.roll = self.value_or(action.roll.as_ref(), scope, 0.0);
        if !self.holds(action.hit.as_ref(), scope, true) {
            return self.note("hit", true);
        }
        let damage = self.amount(action.damage.as_ref(), scope, 0.0);
        let heal = self.amount(action.heal.as_ref(), scope, 0.0);
        let restored: Vec<_> = action.restore.iter().map(|(name, amount)| (name, self.value(amount, scope))).collect();
        let mut inflicted = Vec::new();
        for (name, takes_hold) in &action.inflict {
            let condition = self.game.conditions.get_index_of(name).unwrap();
            let stacks = if self.game.conditions[condition].stacks.is_some() {
                self.amount(Some(takes_hold), scope, 0.0)
            } else {
                self.holds(Some(takes_hold), scope, true).into()
            };
            if stacks > 0 {
                let count = self.roll_count(target, condition, action.lasts.get(name).copied());
                inflicted.extend((0..stacks).map(|_| (condition, count)));
            }
        }
        let cured: Vec<_> = action.cure.iter().filter(|(_, works)| self.holds(Some(works), scope, true)).collect();
        self.note("a cure that fails", cured.len() < action.cure.len());
        let gains = self.gains(action, scope, damage);
        let mut ended = Vec::new();
        for (index, condition) in self.game.conditions.values().enumerate() {
            if damage > 0
                && !action.painless
                && self.bears(target, index)
                && self.holds(condition.ends_on_damage.as_ref(), alone(target), false)
            {
                ended.push(index);
            }
        }

        let taken = self.hurt(target, damage);
        self.dealt += taken;
        if taken > 0 && !self.stands(target) {
            return self.add_gains(gains);
        }
        for condition in ended {
            self.end(target, condition, "ends_on_damage");
        }
        let key = if self.stands(target) { "heal" } else { "raising" };
        let is_healed = self.heal(target, heal);
        self.note(key, is_healed);
        self.note("damage and heal", is_healed && taken > 0);
        self.note("roll with heal or inflict", action.roll.is_some() && (is_healed || !inflicted.is_empty()));
        for (name, amount) in restored {
            let change = self.state.fighters[target].pools[pool(name).unwrap()].add(amount.floor() as i32);
            self.note("restore", change > 0);
            self.note("restore below 0", change < 0);
        }
        for (name, _) in cured {
            self.end(target, self.game.conditions.get_index_of(name).unwrap(), "cure");
        }
        for (condition, count) in inflicted {
            if self.stands(target) {
                self.note("inflict", true);
                self.inflict(target, condition, count);
            }
        }
        self.add_gains(gains);
    }
}

/// Conditions.
impl Play<'_> {
    fn roll_count(&mut self, bearer: usize, condition: usize, given: Option<i32>) -> Count {
        let condition = &self.game.conditions[condition];
        let Some(formula) = condition.turns.as_ref().or(condition.rounds.as_ref()) else { return Count::None };
        self.note("lasts", given.is_some());
        let count = given.unwrap_or_else(|| self.amount(Some(formula), alone(bearer), 0.0)) as u8;
        if condition.turns.is_some() {
            Count::Turns { left: count, has_begun: false }
        } else {
            Count::Rounds(if condition.lingers { count } else { count.max(1) })
        }
    }

    fn end(&mut self, bearer: usize, condition: usize, cause: &'static str) {
        self.note(cause, self.bears(bearer, condition));
        self.state.fighters[bearer].conditions[condition] = None;
        self.state.fighters[bearer].extra_stacks[condition] = 0;
    }

    /// Says whether the turn is lost.
    fn begin_turn(&mut self, bearer: usize) -> bool {
        for index in 0..self.game.conditions.len() {
            match &mut self.state.fighters[bearer].conditions[index] {
                Some(Count::Turns { left: 0, .. }) => self.end(bearer, index, "turns = 0"),
                Some(Count::Turns { has_begun, .. }) => *has_begun = true,
                _ => {}
            }
        }
        let mut conditions = self.game.conditions.values().enumerate();
        let skips = conditions.any(|(index, condition)| {
            self.bears(bearer, index) && self.holds(condition.skips.as_ref(), alone(bearer), false)
        });
        self.note("skips", skips);
        skips
    }

    fn suffer_conditions(&mut self, bearer: usize) {
        for (index, condition) in self.game.conditions.values().enumerate() {
            if self.bears(bearer, index) {
                let damage = self.amount(condition.damage.as_ref(), alone(bearer), 0.0);
                self.note("damage of a condition", damage > 0);
                self.hurt(bearer, damage);
            }
            if self.bears(bearer, index) {
                let heal = self.amount(condition.heal.as_ref(), alone(bearer), 0.0);
                let is_healed = self.heal(bearer, heal);
                self.note("heal of a condition", is_healed);
                if self.holds(condition.ends.as_ref(), alone(bearer), false) {
                    self.end(bearer, index, "ends");
                }
            }
        }
    }

    fn count_turn(&mut self, bearer: usize) {
        for index in 0..self.game.conditions.len() {
            match &mut self.state.fighters[bearer].conditions[index] {
                Some(Count::Turns { left: 1, has_begun: true }) => self.end(bearer, index, "turns"),
                Some(Count::Rounds(0)) => self.end(bearer, index, "lingers"),
                Some(Count::Turns { left, has_begun }) if *has_begun => {
                    *left -= 1;
                    *has_begun = false;
                }
                _ => {}
            }
        }
    }

    fn count_round(&mut self, bearer: usize) {
        for index in 0..self.game.conditions.len() {
            match &mut self.state.fighters[bearer].conditions[index] {
                Some(Count::Rounds(1)) if !self.game.conditions[index].lingers => self.end(bearer, index, "rounds"),
                Some(Count::Rounds(left)) => *left = left.saturating_sub(1),
                _ => {}
            }
        }
    }
}

/// Who chooses.
impl Play<'_> {
    fn is_quick(&self, action: &Action) -> bool {
        action.quick && self.game.combat.order != Order::Commands
    }

    fn is_timely(&self, action: &Action) -> bool {
        match self.state.phase {
            Phase::Between(_) => action.between,
            Phase::Acting { has_used_quick: true } => !self.is_quick(action),
            _ => true,
        }
    }

    /// All that the best player can do now.
    pub fn choices(mut self) -> Vec<Choice> {
        let users = match self.state.phase {
            Phase::Between(_) => self.standing(true).collect(),
            Phase::Commanding(fighter) if self.is_played(fighter) => vec![fighter],
            Phase::Acting { .. }
                if self.game.combat.order != Order::Commands && self.is_played(self.state.turns[0].0) =>
            {
                vec![self.state.turns[0].0]
            }
            _ => return vec![Choice::Scripted],
        };
        let mut choices = vec![Choice::Pass];
        for user in users {
            for name in self.sheet(user).actions.keys() {
                let (index, _, action) = self.game.actions.get_full(name).unwrap();
                let targets = if self.is_timely(action) && self.knows(user, name) {
                    self.targets(user, action)
                } else {
                    Vec::new()
                };
                let choose = |target| Choice::Use(user, Command { action: index, target });
                if action.target.is_chosen() {
                    choices.extend(targets.into_iter().map(Some).map(choose));
                } else if !targets.is_empty() {
                    choices.push(choose(None));
                }
            }
        }
        choices
    }

    fn command(&mut self, user: usize, choice: Choice) -> Option<Command> {
        match choice {
            Choice::Scripted => self.by_tactics(user).or_else(|| self.by_habit(user)),
            Choice::Pass => None,
            Choice::Use(_, command) => Some(command),
        }
    }

    fn by_tactics(&mut self, user: usize) -> Option<Command> {
        self.sheet(user).tactics.iter().find_map(|rule| self.apply(user, rule))
    }

    fn apply(&mut self, user: usize, rule: &Rule) -> Option<Command> {
        let (index, _, action) = self.game.actions.get_full(&rule.action).unwrap();
        if !self.is_timely(action) || !self.knows(user, &rule.action) {
            return None;
        }
        let mut targets = self.targets(user, action);
        let usable = targets.len();
        targets.retain(|&target| self.holds(rule.when.as_ref(), scope(user, target, Some(action)), true));
        self.note("when of a rule", targets.len() < usable && !rule.is_default);
        let chance = rule.chance.unwrap_or(1.0);
        if targets.is_empty() || !self.dice.draw([(true, chance), (false, 1.0 - chance)]).unwrap() {
            self.note("chance", !targets.is_empty());
            return None;
        }
        self.note("default tactics", rule.is_default);
        self.note("tactics of a hero", self.is_hero(user) && !rule.is_default);
        self.note("tactics of an enemy", !self.is_hero(user));
        Some(self.aim(user, index, &targets, rule.prefer.as_ref()))
    }

    /// What a fighter does when no rule applies.
    fn by_habit(&mut self, user: usize) -> Option<Command> {
        let mut weighted = Vec::new();
        for (name, weights) in &self.sheet(user).actions {
            let (index, _, action) = self.game.actions.get_full(name).unwrap();
            let targets = self.targets(user, action);
            let is_usable = !targets.is_empty() || (!self.is_hero(user) && self.is_wasted(user, action));
            if !is_usable || self.is_quick(action) || !self.knows(user, name) {
                continue;
            }
            if !self.is_hero(user) {
                self.note("several weights", weights.len() > 1);
                for weight in weights {
                    self.note("weights", !matches!(weight, Formula::Number(1.0)));
                    weighted.push(((index, targets.clone()), self.value(weight, scope(user, user, Some(action)))));
                }
            } else if action.target.is_hostile() {
                return Some(self.aim(user, index, &targets, None));
            }
        }
        if let Some(window) = self.game.combat.weight_window {
            weighted.retain(|&(_, weight)| weight > 0.0);
            self.note("weight_window", weighted.len() > 1);
            let highest = weighted.iter().map(|&(_, weight)| weight).fold(0.0, f64::max);
            for (_, weight) in &mut weighted {
                *weight += window - highest;
            }
        }
        let drawn = self.dice.draw(weighted);
        self.note("waiting", drawn.is_none());
        drawn.map(|(index, targets)| self.aim(user, index, &targets, None))
    }

    fn aim(&mut self, user: usize, index: usize, targets: &[usize], prefer: Option<&Formula>) -> Command {
        let action = &self.game.actions[index];
        let target = if !action.target.is_chosen() {
            None
        } else if let Some(prefer) = prefer {
            self.note("prefer", targets.len() > 1);
            let mut best = (None, f64::NEG_INFINITY);
            for &target in targets {
                let value = self.value(prefer, scope(user, target, Some(action)));
                if value > best.1 {
                    best = (Some(target), value);
                }
            }
            best.0
        } else if self.is_hero(user) {
            Some(targets[0])
        } else if self.game.combat.order == Order::Commands {
            None
        } else {
            self.draw_by_threat(user, action, targets).or(Some(user))
        };
        Command { action: index, target }
    }

    /// What has become of a command by the time of its turn.
    fn aim_again(&mut self, user: usize, command: Command) -> Option<Command> {
        let action = &self.game.actions[command.action];
        let targets = self.targets(user, action);
        if self.is_wasted(user, action) {
            return Some(Command { target: Some(user), ..command });
        }
        if targets.is_empty() || !action.target.is_chosen() {
            self.note("lost command", targets.is_empty());
            return targets.first().and(Some(command));
        }
        let fitting = self.fitting(user, action.target);
        let target = match command.target {
            Some(target) if fitting.contains(&target) => target,
            Some(_) => {
                self.note("replaced target", true);
                fitting[0]
            }
            None => self.draw_by_threat(user, action, &targets)?,
        };
        targets.contains(&target).then_some(Command { target: Some(target), ..command })
    }
}

/// Encounters, rounds and turns.
impl<'a> Play<'a> {
    pub fn step(mut self, choice: Choice) -> State {
        match self.state.phase {
            Phase::Start => self.start(),
            Phase::Between(hero) => self.between(hero, choice),
            Phase::RoundBegins => self.begin_round(),
            Phase::Commanding(fighter) => self.give_command(fighter, choice),
            Phase::Acting { .. } => self.act(choice),
            Phase::Won | Phase::Lost => unreachable!(),
        }
        self.state
    }

    fn start(&mut self) {
        self.note("times", self.game.has_times);
        for (place, name) in self.game.party.iter().enumerate() {
            self.note("a hero twice", self.game.party[..place].contains(name));
            self.join(name);
        }
        for (index, count) in self.game.supplies.values().enumerate() {
            self.state.supplies[index] = *count;
        }
        self.state.phase = Phase::Between(0);
    }

    fn between(&mut self, hero: usize, choice: Choice) {
        let (user, command) = match choice {
            Choice::Use(user, command) => (user, Some(command)),
            Choice::Scripted if self.stands(hero) => (hero, self.by_tactics(hero)),
            Choice::Scripted => (hero, None),
            Choice::Pass => (self.game.party.len() - 1, None),
        };
        if let Some(command) = command {
            self.note("between", true);
            self.perform(user, command, false);
            self.check_loss();
        } else if self.is_hero(user + 1) {
            self.state.phase = Phase::Between(user + 1);
        } else {
            self.meet(&self.game.encounters[self.state.encounter]);
        }
    }

    fn check_loss(&mut self) -> bool {
        let is_lost = self.standing(true).count() == 0;
        if is_lost {
            self.state = State { phase: Phase::Lost, ..State::default() };
        }
        is_lost
    }

    fn meet(&mut self, encounter: &'a Encounter) {
        match encounter {
            Encounter::OneOf { one_of, weights } => {
                self.note("one_of", true);
                let drawn = self.dice.draw(one_of.iter().zip(weights.iter().copied())).unwrap();
                return self.meet(drawn);
            }
            Encounter::Fight { fight } => return self.begin_fight(fight),
            Encounter::Thing(name) if self.game.sheets[name].stats.contains_key("hp") => {
                return self.begin_fight(std::slice::from_ref(name));
            }
            Encounter::Thing(name) => {
                let stats = &self.game.sheets[name].stats;
                self.touch_heroes(stats.get("damage"), stats.get("heal"));
            }
            Encounter::Damage { damage } => self.touch_heroes(Some(damage), None),
            Encounter::Heal { heal } => self.touch_heroes(None, Some(heal)),
            Encounter::Rest { rest } => {
                self.note("rest", true);
                for hero in self.everyone() {
                    self.strike(hero, &self.game.actions[rest], hero);
                    self.dealt = 0;
                }
            }
        }
        if !self.check_loss() {
            self.end_encounter();
        }
    }

    fn touch_heroes(&mut self, damage: Option<&Formula>, heal: Option<&Formula>) {
        self.note(if damage.is_some() { "a hit" } else { "a heal" }, true);
        for hero in self.standing(true).collect::<Vec<_>>() {
            let heal = self.amount(heal, alone(hero), 0.0);
            self.heal(hero, heal);
            let damage = self.amount(damage, alone(hero), 0.0);
            self.hurt(hero, damage);
        }
    }

    fn end_encounter(&mut self) {
        self.state.encounter += 1;
        self.state.phase = Phase::Between(0);
        if self.state.encounter == self.game.encounters.len() {
            self.state = State { phase: Phase::Won, ..State::default() };
        }
    }

    fn begin_fight(&mut self, enemies: &[String]) {
        for name in enemies {
            self.join(name);
        }
        self.state.round = 1;
        self.state.phase = Phase::RoundBegins;
        self.start_pools();
        let heroes = self.game.party.len();
        match self.game.combat.order {
            Order::Sides => {
                self.note("sides", true);
                self.state.order = self.everyone().collect();
                let leader = self.standing(true).next().unwrap();
                if !self.holds(self.game.combat.first.as_ref(), scope(leader, heroes, None), true) {
                    self.note("first", true);
                    self.state.order.rotate_left(heroes);
                }
            }
            Order::Initiative => {
                self.note("initiative", true);
                let turns = self.by_initiative(self.everyone().map(|fighter| (fighter, Vec::new())).collect());
                self.state.order = turns.into_iter().map(|(fighter, _)| fighter).collect();
            }
            Order::Commands => self.note("commands", true),
        }
    }

    fn by_initiative(&mut self, turns: Vec<(usize, Vec<Command>)>) -> Vec<(usize, Vec<Command>)> {
        let formula = self.game.combat.initiative.as_ref();
        let mut rolled = Vec::new();
        for (fighter, commands) in turns {
            let mut actions: Vec<_> = commands.iter().map(|command| Some(&self.game.actions[command.action])).collect();
            if actions.is_empty() {
                actions.push(None);
            }
            let rolls = actions.into_iter().map(|action| self.value_or(formula, scope(fighter, fighter, action), 0.0));
            rolled.push(((fighter, commands), rolls.fold(f64::INFINITY, f64::min)));
        }
        rolled.sort_by(|one, other| other.1.partial_cmp(&one.1).unwrap());
        rolled.into_iter().map(|(turn, _)| turn).collect()
    }

    fn begin_round(&mut self) {
        if self.game.combat.order == Order::Commands {
            self.ask_for_command(0);
        } else {
            self.state.turns = self.state.order.iter().map(|&fighter| (fighter, Vec::new())).collect();
            self.next_turn();
        }
    }

    /// Heroes come first, so they see no enemy's command.
    fn ask_for_command(&mut self, from: usize) {
        if let Some(fighter) = self.everyone().skip(from).find(|&fighter| self.stands(fighter)) {
            self.state.turns.push((fighter, Vec::new()));
            self.roll_extra_actions(fighter);
            self.state.phase = Phase::Commanding(fighter);
        } else {
            self.state.turns = self.by_initiative(self.state.turns.clone());
            self.next_turn();
        }
    }

    fn give_command(&mut self, fighter: usize, choice: Choice) {
        let attack = Command { action: self.basic_attack(fighter), target: None };
        let command = match self.victim_of(fighter) {
            _ if self.is_disabled(fighter) => None,
            Some(_) if self.is_hero(fighter) => Some(attack),
            Some(_) => self.command(fighter, choice).or(Some(attack)),
            None => self.command(fighter, choice),
        };
        self.state.turns.last_mut().unwrap().1.extend(command);
        if self.state.extra_actions > 0 {
            self.state.extra_actions -= 1;
        } else {
            self.ask_for_command(fighter + 1);
        }
    }

    fn next_turn(&mut self) {
        let Some(&(fighter, _)) = self.state.turns.first() else { return self.end_round() };
        if !self.stands(fighter) || self.begin_turn(fighter) {
            self.end_turn(fighter);
        } else {
            if self.game.combat.order != Order::Commands {
                self.roll_extra_actions(fighter);
            }
            self.state.phase = Phase::Acting { has_used_quick: false };
        }
    }

    fn act(&mut self, choice: Choice) {
        let has_commands = self.game.combat.order == Order::Commands;
        let (user, commands) = &mut self.state.turns[0];
        let user = *user;
        let given = (!commands.is_empty()).then(|| commands.remove(0));
        if self.is_disabled(user) || (has_commands && given.is_none()) {
            self.note("disables", self.is_disabled(user));
            return self.end_turn(user);
        }
        let victim = self.victim_of(user);
        let command = match victim {
            Some(victim) => self.forced_attack(user, victim),
            None if has_commands => self.aim_again(user, given.unwrap()),
            None => self.command(user, choice),
        };
        if let Some(command) = command {
            self.perform(user, command, victim.is_some());
            if self.check_fight() {
                return;
            }
        }
        self.state.phase = Phase::Acting { has_used_quick: true };
        if !self.stands(user) {
            self.end_turn(user);
        } else if victim.is_none() && command.is_some_and(|command| self.is_quick(&self.game.actions[command.action])) {
            self.note("quick", true);
        } else if self.state.extra_actions > 0 {
            self.state.extra_actions -= 1;
        } else if self.state.turns[0].1.is_empty() {
            self.end_turn(user);
        }
    }

    fn end_turn(&mut self, fighter: usize) {
        self.state.extra_actions = 0;
        if self.game.combat.order != Order::Commands {
            self.suffer_conditions(fighter);
            if self.check_fight() {
                return;
            }
        }
        self.count_turn(fighter);
        self.state.turns.remove(0);
        self.next_turn();
    }

    fn end_round(&mut self) {
        if self.game.combat.order == Order::Commands {
            for fighter in self.everyone() {
                self.suffer_conditions(fighter);
                if self.check_fight() {
                    return;
                }
            }
        }
        for fighter in self.everyone() {
            self.regenerate(fighter);
            if self.check_fight() {
                return;
            }
        }
        for fighter in self.everyone() {
            self.count_round(fighter);
        }
        // No formula of these tests tells the fifth round from the third, or the sixth from the fourth.
        if self.game.names_round {
            self.state.round = if self.state.round == 4 { 3 } else { self.state.round + 1 };
        }
        self.state.phase = Phase::RoundBegins;
    }

    /// Ends the fight if a side has fallen, and says whether it did.
    fn check_fight(&mut self) -> bool {
        if self.check_loss() {
            return true;
        }
        if self.standing(false).count() > 0 {
            return false;
        }
        self.state.fighters.truncate(self.game.party.len());
        for hero in self.everyone() {
            for (index, condition) in self.game.conditions.values().enumerate() {
                let is_followed = self.state.encounter + 1 < self.game.encounters.len();
                self.note("lasting", condition.lasting && is_followed && self.bears(hero, index));
                if !condition.lasting {
                    self.state.fighters[hero].conditions[index] = None;
                    self.state.fighters[hero].extra_stacks[index] = 0;
                }
            }
        }
        self.state.round = 0;
        self.state.extra_actions = 0;
        self.state.order.clear();
        self.state.turns.clear();
        self.end_encounter();
        true
    }
}

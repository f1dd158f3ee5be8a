//! The rules that most games do without: defences, restraints, stacks, and pools that fill of themselves.

use super::{Action, Command, Count, Play, Scope, Target, Victim, alone, percent_up, pool, scope};

/// What is added to one fighter's pool, and the key that says so.
type Gain = (&'static str, usize, usize, i32);

/// Pools.
impl<'a> Play<'a> {
    pub(super) fn price(&mut self, user: usize, name: &str, cost: i32) -> i32 {
        let rate = self.value_or(self.game.combat.cost_rates.get(name), alone(user), 1.0);
        let price = (f64::from(cost) * rate.max(0.0)).floor() as i32;
        self.note("cost_rates", price != cost);
        price
    }

    pub(super) fn can_pay(&mut self, user: usize, action: &Action) -> bool {
        action.cost.iter().all(|(name, &cost)| {
            let held = match self.game.supplies.get_index_of(name) {
                Some(supply) if self.is_hero(user) => self.state.supplies[supply],
                Some(_) => 0,
                None => self.state.fighters[user].pools[pool(name).unwrap()].left,
            };
            held >= self.price(user, name, cost)
        })
    }

    pub(super) fn start_pools(&mut self) {
        for (name, amount) in &self.game.combat.start_with {
            for fighter in self.everyone() {
                let amount = self.amount(Some(amount), alone(fighter), 0.0);
                let gauge = &mut self.state.fighters[fighter].pools[pool(name).unwrap()];
                let change = gauge.add(amount - gauge.left);
                self.note("start_with", change != 0);
            }
        }
    }

    /// What a strike that lands with this `damage` adds to the pools of its target and its user.
    pub(super) fn gains(&mut self, action: &'a Action, scope: Scope<'a>, damage: i32) -> Vec<Gain> {
        let mut gains = Vec::new();
        self.note("painless", damage > 0 && action.painless);
        if damage > 0 && !action.painless && self.stands(scope.b) {
            let taken = if self.is_hero(scope.b) { percent_up(damage, self.game.mode.damage) } else { damage };
            for (name, amount) in &self.game.combat.when_hurt {
                let amount = self.value(amount, Scope { taken, ..alone(scope.b) });
                gains.push(("when_hurt", scope.b, pool(name).unwrap(), amount.floor() as i32));
            }
        }
        for (name, amount) in &action.gain {
            gains.push(("gain", scope.a, pool(name).unwrap(), self.value(amount, scope).floor() as i32));
        }
        gains
    }

    pub(super) fn add_gains(&mut self, gains: Vec<Gain>) {
        for (key, fighter, pool, amount) in gains {
            let change = self.state.fighters[fighter].pools[pool].add(amount);
            self.note(key, change != 0);
        }
    }

    pub(super) fn regenerate(&mut self, fighter: usize) {
        if !self.stands(fighter) {
            return;
        }
        let regenerate = &self.game.combat.regenerate;
        for (name, amount) in regenerate.iter().filter(|(name, _)| *name != "hp") {
            let amount = self.value(amount, alone(fighter)).floor() as i32;
            self.add_gains(vec![("regenerate a pool", fighter, pool(name).unwrap(), amount)]);
        }
        let amount = self.value_or(regenerate.get("hp"), alone(fighter), 0.0).floor() as i32;
        let has_changed = if amount < 0 { self.hurt(fighter, -amount) > 0 } else { self.heal(fighter, amount) };
        self.note("regenerate hp", has_changed);
    }
}

/// Strikes and conditions.
impl<'a> Play<'a> {
    pub(super) fn strike_in_fight(&mut self, user: usize, action: &'a Action, target: usize) {
        let combat = &self.game.combat;
        let dealt = self.dealt;
        let (key, striker, answer) = if self.holds(combat.counter.as_ref(), scope(target, user, Some(action)), false) {
            self.dealt = 0;
            ("counter", target, &self.game.actions[self.basic_attack(target)])
        } else if self.holds(combat.reflect.as_ref(), scope(target, user, Some(action)), false) {
            ("reflect", user, action)
        } else {
            let mut allies = self.fitting(target, Target::Allies).into_iter();
            let struck =
                allies.find(|&ally| self.holds(combat.cover.as_ref(), scope(ally, target, Some(action)), false));
            self.note("cover", struck.is_some_and(|struck| struck != target));
            return self.strike(user, action, struck.unwrap_or(target));
        };
        self.note(key, true);
        if self.stands(user) {
            self.strike(striker, answer, user);
        }
        self.dealt = dealt;
    }

    pub(super) fn inflict(&mut self, bearer: usize, index: usize, mut count: Count) {
        let conditions = &self.game.conditions;
        let (name, condition) = conditions.get_index(index).unwrap();
        if (0..conditions.len()).any(|other| self.bears(bearer, other) && conditions[other].blocks.contains(name)) {
            return self.note("blocks", true);
        }
        if let Some(opposite) = condition.opposite.as_ref().and_then(|name| conditions.get_index_of(name))
            && self.bears(bearer, opposite)
        {
            match &mut self.state.fighters[bearer].extra_stacks[opposite] {
                0 => self.end(bearer, opposite, "opposite"),
                stacks => *stacks -= 1,
            }
            return;
        }
        if (condition.disables || condition.must_attack.is_some()) && !self.is_restrained(bearer) {
            for (_, commands) in self.state.turns.iter_mut().filter(|(fighter, _)| *fighter == bearer) {
                commands.clear();
            }
        }
        if let (Some(most), Some(earlier)) = (condition.stacks, self.state.fighters[bearer].conditions[index]) {
            self.note("stacks", true);
            let extra = &mut self.state.fighters[bearer].extra_stacks[index];
            *extra = (*extra + 1).min(most - 1);
            if length(earlier) > length(count) {
                count = earlier;
            }
        }
        self.state.fighters[bearer].conditions[index] = Some(count);
        for blocked in &condition.blocks {
            self.end(bearer, conditions.get_index_of(blocked).unwrap(), "blocks");
        }
    }
}

fn length(count: Count) -> u8 {
    match count {
        Count::None => 0,
        Count::Turns { left, .. } | Count::Rounds(left) => left,
    }
}

/// Who may do what.
impl<'a> Play<'a> {
    pub(super) fn is_disabled(&self, fighter: usize) -> bool {
        self.game.conditions.values().enumerate().any(|(index, it)| it.disables && self.bears(fighter, index))
    }

    pub(super) fn victim_of(&self, fighter: usize) -> Option<Victim> {
        let borne = self.game.conditions.values().enumerate().filter(|&(index, _)| self.bears(fighter, index));
        borne.filter_map(|(_, condition)| condition.must_attack).max()
    }

    fn is_restrained(&self, fighter: usize) -> bool {
        self.is_disabled(fighter) || self.victim_of(fighter).is_some()
    }

    pub(super) fn is_played(&self, fighter: usize) -> bool {
        self.is_hero(fighter) && !self.is_restrained(fighter)
    }

    pub(super) fn basic_attack(&self, fighter: usize) -> usize {
        self.game.actions.get_index_of(self.sheet(fighter).basic_attack.as_deref().unwrap_or("attack")).unwrap()
    }

    pub(super) fn forced_attack(&mut self, user: usize, victim: Victim) -> Option<Command> {
        let index = self.basic_attack(user);
        let action = &self.game.actions[index];
        let is_at_ally = victim == Victim::Ally || (victim == Victim::Anyone && self.dice.roll(2) == 1);
        let side = self.fitting(user, if is_at_ally { Target::Allies } else { Target::Enemies });
        let target = self.draw_by_threat(user, action, &side)?;
        let is_usable =
            self.can_pay(user, action) && self.holds(action.when.as_ref(), scope(user, target, Some(action)), true);
        is_usable.then_some(Command { action: index, target: Some(target) })
    }

    pub(super) fn knows(&mut self, fighter: usize, action: &str) -> bool {
        let knows = self.sheet(fighter).learns.get(action).is_none_or(|&rank| rank <= self.game.rank);
        self.note("learns", !knows);
        knows
    }

    /// Whether the action is used although nobody has fallen.
    pub(super) fn is_wasted(&mut self, user: usize, action: &'a Action) -> bool {
        action.wasteful
            && self.fitting(user, action.target).is_empty()
            && self.can_pay(user, action)
            && self.holds(action.when.as_ref(), scope(user, user, Some(action)), true)
    }

    pub(super) fn roll_extra_actions(&mut self, fighter: usize) {
        self.state.extra_actions = self.amount(self.game.combat.extra_actions.as_ref(), alone(fighter), 0.0);
        self.note("extra_actions", self.state.extra_actions > 0);
    }
}

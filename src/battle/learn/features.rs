//! What the learned player sees of a choice: what each move is expected to do, and how the battle stands.

use super::scale::Scale;
use crate::battle::level::{Action, ActionId, Resource, Target};
use crate::battle::rulebook::{Outlook, Rulebook};
use crate::battle::rules::{Driver, Game};
use crate::battle::set::{Conditions, Set};
use crate::battle::state::{Move, Phase, State, UnitId};
use crate::support::error::Result;

/// There are so many features of each of the two sorts.
pub const FEATURES: usize = 16;
pub type Features = [f32; FEATURES];

/// What a move is expected to do, summed over its targets. Harm to the party counts as the negative of harm to enemies.
pub mod effect {
    /// In usual turns, and no more than the target has left.
    pub const DAMAGE: usize = 0;
    pub const KILLS: usize = 1;
    pub const THREAT_KILLED: usize = 2;
    /// The share of the target's remaining hit points that is taken, times its threat.
    pub const THREAT_WORN: usize = 3;
    /// The sleepers who are struck while another enemy is awake.
    pub const WAKINGS: usize = 4;
    /// As a share of the target's `max_hp`.
    pub const HEALING: usize = 5;
    pub const HEALING_OF_HURT: usize = 6;
    pub const HEALING_OF_DYING: usize = 7;
    pub const WASTED_HEALING: usize = 8;
    pub const REVIVALS: usize = 9;
    pub const NEW_CONDITIONS: usize = 10;
    /// The same, by how much the target does and how long it will go on doing it.
    pub const CONDITIONS_THAT_MATTER: usize = 11;
    pub const CURES: usize = 12;
    /// As a share of the pool's maximum.
    pub const RESTORED: usize = 13;
    pub const RESTORED_TO_EMPTY: usize = 14;
    /// The share of its hit points that a single target lacks.
    pub const TARGET_HURT: usize = 15;
}

/// How the battle stands. The last four are about the action's cost.
pub mod context {
    pub const ALWAYS: usize = 0;
    pub const PARTY_HURT: usize = 1;
    pub const WORST_HURT: usize = 2;
    pub const NEAR_DEATH: usize = 3;
    pub const USER_HURT: usize = 4;
    pub const FALLEN: usize = 5;
    pub const ENEMIES_HURT: usize = 6;
    pub const NEAR_VICTORY: usize = 7;
    pub const ENEMY_NUMBERS: usize = 8;
    pub const FIGHTING_AHEAD: usize = 9;
    pub const LAST_FIGHT: usize = 10;
    pub const FIRST_ROUND: usize = 11;
    pub const COST: usize = 12;
    pub const COST_WITH_FIGHTS_AHEAD: usize = 13;
    pub const COST_WHEN_SHORT: usize = 14;
    pub const SHORTAGE: usize = 15;
}

/// A unit as it is expected to be once the commands that were given in this round are carried out.
#[derive(Clone, Copy, Default)]
struct Forecast {
    hp: f32,
    /// 1 over its `max_hp`.
    per_hp: f32,
    /// 1 for a hero, and -1 for an enemy.
    side: f32,
    threat: f32,
    conditions: Conditions,
}

impl Forecast {
    #[inline]
    fn hurt(&self) -> f32 {
        1.0 - self.hp * self.per_hp
    }
}

/// It is 0 down to half of a unit's hit points, and rises to 1 as the rest go.
#[inline]
fn nearness_to_death(hurt: f32) -> f32 {
    (2.0 * hurt - 1.0).max(0.0)
}

/// One choice, as the player sees it.
pub struct View<'s> {
    scale: &'s Scale,
    /// 1 over the damage of a usual turn.
    per_turn: f32,
    units: Vec<Forecast>,
    /// The supplies that no command has claimed.
    supplies: Vec<i64>,
    /// From 0 for a fight that is all but over, towards 1 for a long one.
    fight_left: f32,
    is_an_enemy_awake: bool,
}

impl<'s> View<'s> {
    pub fn new(scale: &'s Scale) -> Self {
        Self {
            scale,
            per_turn: 1.0 / scale.damage,
            units: Vec::new(),
            supplies: Vec::new(),
            fight_left: 0.0,
            is_an_enemy_awake: false,
        }
    }

    /// Takes in the game's state, and gives all of its context but the costs.
    pub fn look<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<Features> {
        let state = &game.state;
        self.units.clear();
        self.units.extend(state.units.iter().enumerate().map(|(id, unit)| Forecast {
            hp: unit.hp as f32,
            per_hp: 1.0 / unit.max_hp as f32,
            side: if state.is_hero(id) { 1.0 } else { -1.0 },
            threat: self.scale.threats[unit.fighter],
            conditions: unit.conditions,
        }));
        self.supplies.clone_from(&state.supplies);
        if let Phase::Command { unit } = state.phase {
            for earlier in 0..unit {
                self.foresee_command(game, earlier)?;
            }
        }
        Ok(self.context(&game.state))
    }

    fn foresee_command<D: Driver>(&mut self, game: &mut Game<'_, D>, user: UnitId) -> Result<()> {
        let Some(command) = game.state.units[user].command else { return Ok(()) };
        let action = &game.battle.actions[command.action];
        for &(resource, amount) in &action.cost {
            if let Resource::Supply(supply) = resource {
                self.supplies[supply] -= amount;
            }
        }
        let (targets, share) = reach(&game.state, action.target, user, command.target.unwrap_or(user));
        for target in targets {
            let outlook = game.book.outlook(&game.state, user, command.action, target)?;
            let unit = &mut self.units[target];
            unit.hp = (unit.hp + share * (outlook.healing - outlook.mean_damage)).clamp(0.0, 1.0 / unit.per_hp);
            for &condition in &action.cure {
                unit.conditions.remove(condition);
            }
            for (&(condition, _), &chance) in action.inflict.iter().zip(inflictions(&game.book, action, &outlook)) {
                if share * chance > 0.5 {
                    unit.conditions.insert(condition);
                }
            }
        }
        Ok(())
    }

    fn context(&mut self, state: &State) -> Features {
        let (heroes, enemies) = self.units.split_at(state.heroes);
        let mut features = [0.0; FEATURES];
        let mut worst: f32 = 0.0;
        for hero in heroes {
            features[context::PARTY_HURT] += 2.0 * hero.hurt() / heroes.len() as f32;
            if hero.hp > 0.0 {
                worst = worst.max(hero.hurt());
            } else {
                features[context::FALLEN] = 1.0;
            }
        }
        features[context::ALWAYS] = 1.0;
        features[context::PARTY_HURT] -= 0.6;
        features[context::WORST_HURT] = 2.0 * worst - 0.8;
        features[context::NEAR_DEATH] = 2.0 * nearness_to_death(worst);
        if let Phase::Act { unit, .. } | Phase::Command { unit } = state.phase {
            features[context::USER_HURT] = 2.0 * heroes[unit].hurt() - 0.6;
        }
        let ahead = self.scale.ahead[state.encounter];
        features[context::FIGHTING_AHEAD] = ahead;
        features[context::LAST_FIGHT] = f32::from(ahead == 0.0 && self.scale.ahead[0] > 0.0);

        self.is_an_enemy_awake = enemies.iter().any(|it| it.hp > 0.0 && (it.conditions & self.scale.sleeps).is_empty());
        self.fight_left = 1.0;
        if !enemies.is_empty() {
            let rounds_left = enemies.iter().map(|enemy| enemy.hp).sum::<f32>() * self.per_turn / heroes.len() as f32;
            let standing = enemies.iter().filter(|enemy| enemy.hp > 0.0).count();
            self.fight_left = rounds_left / (rounds_left + 3.0);
            features[context::ENEMIES_HURT] = 1.0 - 2.0 * self.fight_left;
            features[context::NEAR_VICTORY] = (2.0 - 0.7 * rounds_left).max(0.0);
            features[context::ENEMY_NUMBERS] = 1.0 - 2.0 / standing.max(1) as f32;
            features[context::FIRST_ROUND] = f32::from(state.round == 1);
        }
        features
    }

    /// Adds an action's cost to the context. Says whether the supplies that it needs are still there.
    #[inline]
    pub fn add_cost<D>(&self, game: &Game<'_, D>, user: UnitId, action: ActionId, features: &mut Features) -> bool {
        let ahead = self.scale.ahead[game.state.encounter];
        for &(resource, amount) in &game.battle.actions[action].cost {
            let (left, most) = match resource {
                Resource::Pool(pool) => (game.state.pool(user, pool).left, game.state.pool(user, pool).most),
                Resource::Supply(supply) => (self.supplies[supply], game.battle.supplies[supply].count),
            };
            if left < amount && matches!(resource, Resource::Supply(_)) {
                return false;
            }
            let per_point = 1.0 / most.max(1) as f32;
            let cost = (2.0 * amount as f32 * per_point).sqrt();
            let shortage = 1.0 - left as f32 * per_point;
            features[context::COST] += cost;
            features[context::COST_WITH_FIGHTS_AHEAD] += 2.0 * cost * ahead;
            features[context::COST_WHEN_SHORT] += 2.0 * amount as f32 / left.max(1) as f32;
            features[context::SHORTAGE] += 2.0 * shortage - 0.6;
        }
        true
    }

    /// Adds what a move and the actions that follow it are expected to do.
    #[inline]
    pub fn add_effects<D: Driver>(&self, game: &mut Game<'_, D>, chosen: Move, effects: &mut Features) -> Result<()> {
        let first = &game.battle.actions[chosen.action];
        self.add_part(game, chosen, effects)?;
        if !first.then.is_empty() {
            self.add_following(game, chosen, effects)?;
        }
        if first.target.is_chosen() || first.target == Target::User {
            effects[effect::TARGET_HURT] = 2.0 * self.units[chosen.target].hurt() - 0.6;
        }
        Ok(())
    }

    /// The actions that follow see the damage that is expected so far as `dealt`.
    fn add_following<D: Driver>(&self, game: &mut Game<'_, D>, chosen: Move, effects: &mut Features) -> Result<()> {
        let first = &game.battle.actions[chosen.action];
        for &action in &first.then {
            if game.battle.actions[action].target.can_follow(first.target) {
                game.state.dealt = (effects[effect::DAMAGE].max(0.0) * self.scale.damage + 0.5) as i64;
                let added = self.add_part(game, Move { action, ..chosen }, effects);
                game.state.dealt = 0;
                added?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add_part<D: Driver>(&self, game: &mut Game<'_, D>, part: Move, effects: &mut Features) -> Result<()> {
        let action = &game.battle.actions[part.action];
        let (targets, share) = reach(&game.state, action.target, part.user, part.target);
        for target in targets {
            let outlook = game.book.outlook(&game.state, part.user, part.action, target)?;
            let unit = &self.units[target];
            if outlook.mean_damage > 0.0 && unit.hp > 0.0 {
                self.add_damage(&game.book, &outlook, share, unit, effects);
            }
            if outlook.healing > 0.0 {
                add_healing(share * outlook.healing, unit, effects);
            }
            if !(action.restore.is_empty() && action.cure.is_empty() && action.inflict.is_empty()) {
                self.add_side_effects(game, action, &outlook, (target, share), effects);
            }
        }
        Ok(())
    }

    #[inline]
    fn add_damage(&self, book: &Rulebook<'_>, outlook: &Outlook, share: f32, unit: &Forecast, effects: &mut Features) {
        let (damage, kills) = match outlook.damage {
            _ if unit.hp > outlook.most_damage => (outlook.mean_damage, 0.0),
            Some(table) if outlook.hits <= 1.0 => {
                let (damage, kills) = book.tables[table].capped(unit.hp as i64);
                (outlook.hits * damage as f32, outlook.hits * kills as f32)
            }
            _ => (outlook.mean_damage.min(unit.hp), (1.25 * outlook.mean_damage / unit.hp - 0.75).clamp(0.0, 1.0)),
        };
        let weight = -unit.side * share;
        let turns = weight * damage * if unit.side < 0.0 { self.per_turn } else { 4.0 / self.scale.health };
        effects[effect::DAMAGE] += turns;
        effects[effect::KILLS] += weight * kills;
        effects[effect::THREAT_KILLED] += weight * kills * unit.threat;
        effects[effect::THREAT_WORN] += weight * unit.threat * (damage / unit.hp).sqrt();
        if self.is_an_enemy_awake && !(unit.conditions & self.scale.sleeps).is_empty() {
            effects[effect::WAKINGS] += weight;
        }
    }

    fn add_side_effects<D>(
        &self,
        game: &Game<'_, D>,
        action: &Action,
        outlook: &Outlook,
        (target, share): (UnitId, f32),
        effects: &mut Features,
    ) {
        let unit = &self.units[target];
        let amounts = &game.book.side_effects[outlook.side_effects as usize..];
        for (&(pool, _), &amount) in action.restore.iter().zip(amounts) {
            let pool = game.state.pool(target, pool);
            let per_point = 1.0 / pool.most.max(1) as f32;
            let change = amount.clamp(-pool.left as f32, (pool.most - pool.left) as f32);
            let restored = 2.0 * unit.side * share * change * per_point;
            effects[effect::RESTORED] += restored;
            effects[effect::RESTORED_TO_EMPTY] +=
                2.0 * restored * nearness_to_death(1.0 - pool.left as f32 * per_point);
        }
        for &condition in &action.cure {
            effects[effect::CURES] += share * f32::from(unit.conditions.contains(condition));
        }
        for (&(condition, _), &chance) in action.inflict.iter().zip(inflictions(&game.book, action, outlook)) {
            let all_stacks = Conditions::of(condition) | game.battle.conditions[condition].layers;
            if !(all_stacks - unit.conditions).is_empty() && unit.hp > 0.0 {
                let turns_to_kill = unit.hp * self.per_turn;
                let life = if unit.side < 0.0 { turns_to_kill / (turns_to_kill + 3.0) } else { self.fight_left };
                effects[effect::NEW_CONDITIONS] += share * chance;
                effects[effect::CONDITIONS_THAT_MATTER] += 2.0 * share * chance * unit.threat * life;
            }
        }
    }
}

#[inline]
fn add_healing(amount: f32, unit: &Forecast, effects: &mut Features) {
    let hurt = unit.hurt();
    let offered = (amount * unit.per_hp).min(1.0);
    let healed = offered.min(hurt);
    effects[effect::HEALING] += 3.0 * unit.side * healed;
    effects[effect::WASTED_HEALING] += 3.0 * (offered - healed);
    if unit.hp > 0.0 {
        effects[effect::HEALING_OF_HURT] += 3.0 * unit.side * healed * hurt;
        effects[effect::HEALING_OF_DYING] += 3.0 * unit.side * healed.sqrt() * nearness_to_death(hurt);
    } else {
        effects[effect::REVIVALS] += unit.side;
    }
}

/// The chance of each of an action's conditions.
#[inline]
fn inflictions<'b>(book: &'b Rulebook<'_>, action: &Action, outlook: &Outlook) -> &'b [f32] {
    &book.side_effects[outlook.side_effects as usize + action.restore.len()..]
}

/// Whom an action strikes, and the share of its strikes that each of them gets.
#[inline]
fn reach(state: &State, kind: Target, user: UnitId, target: UnitId) -> (Set, f32) {
    match kind {
        Target::Enemy | Target::Ally | Target::Fallen | Target::AnyAlly => (Set::of(target), 1.0),
        Target::AllFallen => (state.side_of(user) - state.standing, 1.0),
        Target::WholeSide => (state.side_of(user), 1.0),
        Target::Everyone => (state.standing, 1.0),
        Target::User => (Set::of(user), 1.0),
        Target::Enemies => (state.foes_of(user), 1.0),
        Target::Allies => (state.allies_of(user), 1.0),
        Target::RandomEnemy => (state.foes_of(user), 1.0 / state.foes_of(user).len().max(1) as f32),
    }
}

/// Whether all that a move could do is to heal, cure or restore those who have no need of it.
#[inline]
pub fn is_idle<D>(game: &mut Game<'_, D>, chosen: Move) -> Result<bool> {
    let action = &game.battle.actions[chosen.action];
    let does_more = !action.inflict.is_empty() || !action.then.is_empty() || !action.gain.is_empty();
    if action.target.is_hostile() || action.damage.is_some() || does_more {
        return Ok(false);
    }
    for target in reach(&game.state, action.target, chosen.user, chosen.target).0 {
        let unit = &game.state.units[target];
        let heals = action.heal.is_some() && unit.hp < unit.max_hp;
        let cures = action.cure.iter().any(|&condition| unit.conditions.contains(condition));
        if heals || cures || (!action.restore.is_empty() && changes_a_pool(game, chosen, target)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A full pool can still be lowered, and that may be the point, as with a weapon's heat.
fn changes_a_pool<D>(game: &mut Game<'_, D>, chosen: Move, target: UnitId) -> Result<bool> {
    let outlook = game.book.outlook(&game.state, chosen.user, chosen.action, target)?;
    let amounts = &game.book.side_effects[outlook.side_effects as usize..];
    let mut restores = game.battle.actions[chosen.action].restore.iter().zip(amounts);
    Ok(restores.any(|(&(pool, _), &amount)| {
        let pool = game.state.pool(target, pool);
        amount < 0.0 || pool.left < pool.most
    }))
}

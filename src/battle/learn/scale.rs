//! What is much and what is little in one battle. Features are measured against this, so that the same weights mean the
//! same in any game.

use crate::battle::level::{Battle, Condition, Event, FighterId, Target};
use crate::battle::rules::{Driver, Game};
use crate::battle::run::Runner;
use crate::battle::sample::Sampler;
use crate::battle::set::Conditions;
use crate::battle::state::UnitId;
use crate::support::error::Result;

#[derive(Clone, Debug)]
pub struct Scale {
    /// The damage of a hero's usual turn.
    pub damage: f32,
    /// A hero's hit points, on average.
    pub health: f32,
    /// For each fighter, how much it does in a turn. The average on each side is 1.
    pub threats: Vec<f32>,
    /// For each encounter, the share of the level's fighting that comes after it.
    pub ahead: Vec<f32>,
    /// The conditions that can cost their bearer a turn, and that damage can end.
    pub sleeps: Conditions,
    pub reads_round: bool,
}

impl Scale {
    /// It sets each kind of enemy before the fresh party, and looks at what their actions would do.
    pub fn of(sampler: &Sampler<'_>) -> Result<Self> {
        sampler.with_runner(|runner| Self::measure(sampler.battle, runner))
    }

    /// Whether some encounter has fighting both behind it and ahead.
    pub fn has_several_fights(&self) -> bool {
        self.ahead.iter().any(|&share| share > 0.0 && share < 1.0)
    }

    fn measure(battle: &Battle, runner: &mut Runner<'_, ()>) -> Result<Self> {
        let mut power = vec![0.0; battle.fighters.len()];
        let mut hp = vec![0.0; battle.fighters.len()];
        let enemies: Vec<FighterId> = (0..battle.fighters.len()).filter(|&it| !battle.fighters[it].is_hero).collect();
        for &enemy in &enemies {
            let game = runner.stage(enemy)?;
            let units = game.state.units.len();
            for unit in 0..units {
                let fighter = game.state.units[unit].fighter;
                hp[fighter] = game.state.units[unit].max_hp as f32;
                let meetings = if fighter == enemy { 1 } else { enemies.len() * copies(battle, fighter) };
                power[fighter] += usual_damage(game, unit)? / meetings as f32;
            }
        }
        let damage = mean(battle.party.iter().map(|&hero| power[hero]));
        let enemy_damage = mean(enemies.iter().map(|&enemy| power[enemy]));
        let threat = |(fighter, &power): (usize, &f32)| {
            let usual = if battle.fighters[fighter].is_hero { damage } else { enemy_damage };
            (power / usual).clamp(0.3, 3.0)
        };
        Ok(Self {
            damage,
            health: mean(battle.party.iter().map(|&hero| hp[hero])),
            threats: power.iter().enumerate().map(threat).collect(),
            ahead: shares_ahead(battle, &hp),
            sleeps: (0..battle.conditions.len()).filter(|&id| is_sleep(&battle.conditions[id])).collect(),
            reads_round: battle.reads_round(),
        })
    }
}

fn is_sleep(condition: &Condition) -> bool {
    (condition.skips.is_some() || condition.restraint.is_some()) && condition.ends_on_damage.is_some()
}

fn copies(battle: &Battle, hero: FighterId) -> usize {
    battle.party.iter().filter(|&&it| it == hero).count()
}

/// It is 1 where there is nothing to go by.
fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    let sum: f32 = values.sum();
    if sum > 0.0 { sum / count } else { 1.0 }
}

/// The mean damage of those of a unit's actions that do any.
fn usual_damage<D: Driver>(game: &mut Game<'_, D>, user: UnitId) -> Result<f32> {
    let battle = game.battle;
    let foes = game.state.foes_of(user);
    let mut damages = Vec::new();
    for skill in battle.skills_of(game.state.units[user].fighter) {
        let mut damage = 0.0;
        for &part in std::iter::once(&skill.action).chain(&battle.actions[skill.action].then) {
            let target = battle.actions[part].target;
            if target.is_hostile() {
                let share =
                    if matches!(target, Target::Enemies | Target::Everyone) { 1.0 } else { 1.0 / foes.len() as f32 };
                for foe in foes {
                    damage += share * game.book.outlook(&game.state, user, part, foe)?.mean_damage;
                }
            }
        }
        if damage > 0.0 {
            damages.push(damage);
        }
    }
    Ok(damages.iter().sum::<f32>() / damages.len().max(1) as f32)
}

/// Encounters are weighed by their enemies' hit points.
fn shares_ahead(battle: &Battle, hp: &[f32]) -> Vec<f32> {
    let mut ahead = vec![0.0; battle.encounters.len()];
    let mut total = 0.0;
    for (encounter, later) in battle.encounters.iter().zip(&mut ahead).rev() {
        *later = total;
        let weights: f32 = encounter.choices.iter().map(|choice| choice.weight as f32).sum();
        for choice in &encounter.choices {
            if let Event::Fight(enemies) = &choice.event {
                total += choice.weight as f32 / weights * enemies.iter().map(|&enemy| hp[enemy]).sum::<f32>();
            }
        }
    }
    ahead.iter().map(|later| later / total.max(1.0)).collect()
}

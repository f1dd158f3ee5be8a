//! What an action can be expected to do to one target. A player may know this, as it holds no roll.

use super::inputs::{Input, Inputs, Scene};
use super::keys::{Key, KeyPlan};
use super::{Measure, RulePage, Rulebook, TableId};
use crate::battle::level::{Action, ActionId};
use crate::battle::state::{State, UnitId};
use crate::formula::Combatant;
use crate::support::error::{ErrorKind, Result};

#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    /// How many strikes land on average.
    pub hits: f32,
    /// The damage of a strike that lands.
    pub damage: Option<TableId>,
    /// These three are for all the strikes together. The first two are means.
    pub mean_damage: f32,
    pub healing: f32,
    pub most_damage: f32,
    /// Where its figures begin in [`Rulebook::side_effects`]: the mean of each `restore`, and then the chance of each
    /// `inflict`.
    pub side_effects: u32,
}

pub(super) fn plan(action: &Action, rules: &[RulePage]) -> KeyPlan {
    let mut inputs = Inputs::default();
    for rule in action.strike_rules() {
        inputs.add_all(&rules[rule].inputs);
    }
    inputs.remove(Input::Roll);
    inputs.remove(Input::Action);
    inputs.add(Input::Fighter(Combatant::Target));
    KeyPlan::of(&inputs)
}

impl Rulebook<'_> {
    #[inline]
    pub fn outlook(&mut self, state: &State, user: UnitId, action: ActionId, target: UnitId) -> Result<Outlook> {
        let scene = Scene::acting(user, action, target);
        let page = &self.actions[action];
        let key = self.keys.key(&page.outlook_plan, state, scene);
        match page.outlooks.get(&key) {
            Some(&outlook) => Ok(outlook),
            None => self.new_outlook(action, key, state, scene),
        }
    }

    /// A formula may fail here that never would in play, such as one that divides by `dealt`. The action is then
    /// expected to do nothing.
    #[cold]
    fn new_outlook(&mut self, id: ActionId, key: Key, state: &State, scene: Scene) -> Result<Outlook> {
        let action = &self.battle.actions[id];
        let first = self.side_effects.len();
        let mut outlook = match self.work_out_outlook(id, state, scene) {
            Ok(outlook) => outlook,
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            Err(_) => Outlook::default(),
        };
        self.side_effects.resize(first + action.restore.len() + action.inflict.len(), 0.0);
        outlook.side_effects = first as u32;
        self.answers += 2;
        self.actions[id].outlooks.insert(key, outlook);
        Ok(outlook)
    }

    /// Where it matters how a strike lands, this goes by the middle way.
    fn work_out_outlook(&mut self, id: ActionId, state: &State, scene: Scene) -> Result<Outlook> {
        let action = &self.battle.actions[id];
        let strike = self.strike(state, scene.a, id, scene.b)?;
        if strike.chance == 0.0 {
            return Ok(Outlook::default());
        }
        let mut strikes = 1.0;
        if let Some(rule) = action.strikes {
            strikes = self.mean(rule, Measure::Strikes, state, scene)?;
        }
        strikes *= action.draws.unwrap_or(1) as f64;
        let hits = strikes * strike.chance;
        let place = strike.landings.map_or(strike.first_landing as usize, |table| self.tables[table].at(0.5) as usize);
        let landing = self.landings[place];
        let scene = Scene { roll: landing.roll, ..scene };

        let mut outlook = Outlook { hits: hits as f32, damage: landing.damage, ..Outlook::default() };
        if let Some(damage) = landing.damage {
            outlook.mean_damage = (hits * self.tables[damage].mean()) as f32;
            outlook.most_damage = (strikes * self.tables[damage].most() as f64) as f32;
        }
        if let Some(rule) = action.heal {
            outlook.healing = (hits * self.mean(rule, Measure::healing_for(state, scene.b), state, scene)?) as f32;
        }
        for &(_, rule) in &action.restore {
            let mean = self.mean(rule, Measure::Change, state, scene)?;
            self.side_effects.push((hits * mean) as f32);
        }
        for &(_, rule) in &action.inflict {
            let chance = self.chance(rule, state, scene)?;
            self.side_effects.push((hits * chance).min(1.0) as f32);
        }
        Ok(outlook)
    }

    fn mean(&mut self, rule: usize, measure: Measure, state: &State, scene: Scene) -> Result<f64> {
        let table = self.table(rule, measure, state, scene)?;
        Ok(self.tables[table].mean())
    }
}

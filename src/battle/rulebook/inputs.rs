//! What of a state a formula's outcomes depend on. They are worked out once for each value of these inputs.

use std::collections::BTreeSet;

use crate::battle::level::{ActionId, Battle, ConditionId, RuleId};
use crate::battle::set::Conditions;
use crate::battle::state::{State, UnitId};
use crate::formula::Combatant;

/// A place among the values that `roll` has had. The first is 0.
pub type RollId = u32;

/// Whom and what a formula is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub a: UnitId,
    pub b: UnitId,
    pub action: Option<ActionId>,
    pub roll: RollId,
    /// The damage that `when_hurt` is asked about.
    pub taken: u32,
}

impl Scene {
    /// A unit on its own, such as the bearer of a condition.
    pub fn of(unit: UnitId) -> Self {
        Self { a: unit, b: unit, action: None, roll: 0, taken: 0 }
    }

    pub fn acting(user: UnitId, action: ActionId, target: UnitId) -> Self {
        Self { a: user, b: target, action: Some(action), roll: 0, taken: 0 }
    }

    pub fn unit(self, owner: Combatant) -> UnitId {
        match owner {
            Combatant::Striker => self.a,
            Combatant::Target => self.b,
        }
    }
}

/// What a word after `a.` or `b.` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Hp,
    MaxHp,
    Pool(usize),
    MaxPool(usize),
    Condition(ConditionId),
    Stat,
}

impl Meaning {
    pub fn of(battle: &Battle, word: &str) -> Self {
        let pool = |name: &str| battle.pools.iter().position(|pool| pool == name);
        if word == "hp" {
            Self::Hp
        } else if word == "max_hp" {
            Self::MaxHp
        } else if let Some(pool) = pool(word) {
            Self::Pool(pool)
        } else if let Some(pool) = word.strip_prefix("max_").and_then(pool) {
            Self::MaxPool(pool)
        } else if let Some(condition) = battle.conditions.iter().position(|condition| condition.key == word) {
            Self::Condition(condition)
        } else {
            Self::Stat
        }
    }
}

/// One number that a formula may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Fighter(Combatant),
    /// Those of the unit's conditions that are in this mask of one word of the set.
    Conditions {
        owner: Combatant,
        word: u8,
        mask: u32,
    },
    Hp(Combatant),
    MaxHp(Combatant),
    Pool(Combatant, u8),
    MaxPool(Combatant, u8),
    /// How many stand on this unit's side, and on the other.
    Standing(Combatant),
    Action,
    Round,
    Dealt,
    Taken,
    Roll,
}

impl Input {
    #[inline]
    pub(super) fn value(self, state: &State, scene: Scene) -> u32 {
        let unit = |owner| &state.units[scene.unit(owner)];
        match self {
            Self::Fighter(owner) => unit(owner).fighter as u32,
            Self::Conditions { owner, word, mask } => unit(owner).conditions.word(word.into()) & mask,
            Self::Hp(owner) => unit(owner).hp as u32,
            Self::MaxHp(owner) => unit(owner).max_hp as u32,
            Self::Pool(owner, pool) => state.pool(scene.unit(owner), pool.into()).left as u32,
            Self::MaxPool(owner, pool) => state.pool(scene.unit(owner), pool.into()).most as u32,
            Self::Standing(owner) => {
                let unit = scene.unit(owner);
                (state.allies_of(unit).len() << 8 | state.foes_of(unit).len()) as u32
            }
            Self::Action => scene.action.map_or(u32::MAX, |action| action as u32),
            Self::Round => state.round,
            Self::Dealt => state.dealt as u32,
            Self::Taken => scene.taken,
            Self::Roll => scene.roll,
        }
    }
}

/// The inputs of one formula, or of several together.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    /// It includes the inputs of all the conditions that could stand in for the stats that the formula names.
    pub fn of(battle: &Battle, rule: RuleId) -> Self {
        let mut inputs = Self::default();
        let formula = &battle.rules[rule].formula;
        inputs.add_variables(battle, rule, Combatant::Striker);
        if formula.roll.is_some() {
            inputs.add(Input::Roll);
        }
        if formula.variables.iter().any(|variable| variable.name.starts_with("action.")) {
            inputs.add(Input::Action);
        }
        for owner in [Combatant::Striker, Combatant::Target] {
            let mut words: BTreeSet<&str> = formula.mentions_of(owner).map(|mention| mention.stat.as_str()).collect();
            for (id, condition) in battle.conditions.iter().enumerate().rev() {
                let stand_ins: Vec<RuleId> =
                    condition.stats.iter().filter(|(stat, _)| words.contains(stat.as_str())).map(|it| it.1).collect();
                for stand_in in stand_ins {
                    inputs.add_condition(owner, id);
                    inputs.add_variables(battle, stand_in, owner);
                    words.extend(battle.rules[stand_in].formula.mentions.iter().map(|mention| mention.stat.as_str()));
                }
            }
            for word in words {
                inputs.add_word(battle, owner, Meaning::of(battle, word));
            }
        }
        inputs
    }

    /// `owner` is the one whom the formula calls `a`.
    fn add_variables(&mut self, battle: &Battle, rule: RuleId, owner: Combatant) {
        for variable in &battle.rules[rule].formula.variables {
            match variable.name.as_str() {
                "fight.round" => self.add(Input::Round),
                "fight.allies" | "fight.enemies" => self.add(Input::Standing(owner)),
                "dealt" => self.add(Input::Dealt),
                "taken" => self.add(Input::Taken),
                _ => {}
            }
        }
    }

    fn add_word(&mut self, battle: &Battle, owner: Combatant, meaning: Meaning) {
        match meaning {
            Meaning::Hp => self.add(Input::Hp(owner)),
            Meaning::MaxHp => self.add(Input::MaxHp(owner)),
            Meaning::Pool(pool) => self.add(Input::Pool(owner, pool as u8)),
            Meaning::MaxPool(pool) => self.add(Input::MaxPool(owner, pool as u8)),
            Meaning::Condition(condition) => {
                for stack in Conditions::of(condition) | battle.conditions[condition].layers {
                    self.add_condition(owner, stack);
                }
            }
            Meaning::Stat => self.add(Input::Fighter(owner)),
        }
    }

    fn add_condition(&mut self, owner: Combatant, condition: ConditionId) {
        let word = condition / 32;
        self.add(Input::Conditions { owner, word: word as u8, mask: Conditions::of(condition).word(word) });
    }

    pub fn add(&mut self, input: Input) {
        for known in &mut self.0 {
            if let Input::Conditions { owner, word, mask } = known
                && let Input::Conditions { owner: new_owner, word: new_word, mask: new_mask } = input
                && (*owner, *word) == (new_owner, new_word)
            {
                *mask |= new_mask;
                return;
            }
        }
        if !self.has(input) {
            self.0.push(input);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for &input in &other.0 {
            self.add(input);
        }
    }

    pub fn remove(&mut self, input: Input) {
        self.0.retain(|&known| known != input);
    }

    pub fn has(&self, input: Input) -> bool {
        self.0.contains(&input)
    }

    /// Whether any of them is about this unit.
    pub fn reads(&self, unit: Combatant) -> bool {
        self.iter().any(|input| match input {
            Input::Fighter(owner)
            | Input::Conditions { owner, .. }
            | Input::Hp(owner)
            | Input::MaxHp(owner)
            | Input::Pool(owner, _)
            | Input::MaxPool(owner, _)
            | Input::Standing(owner) => owner == unit,
            Input::Action | Input::Round | Input::Dealt | Input::Taken | Input::Roll => false,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Input> {
        self.0.iter().copied()
    }
}

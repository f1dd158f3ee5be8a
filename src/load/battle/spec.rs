//! A battle as it is written.

use indexmap::IndexMap;

use crate::load::common::encounters::EncounterSpec;
use crate::load::common::spec::{Amount, FormulaSpec, level, table};
use crate::load::toml::forms::{Anything, Number, OneOrMany, Shorthand};

pub type Supplies = IndexMap<String, Amount>;
pub type Parties = IndexMap<String, OneOrMany<String>>;
pub type Actions = IndexMap<String, ActionSpec>;
pub type Conditions = IndexMap<String, ConditionSpec>;

level! {
    /// A party against groups of enemies, with choices. calibra finds how often the best player wins, and a novice.
    BattleSpec, "battle", {
        /// The heroes who fight, in order, or the name of a party. By default each of the project's parties, or else all the heroes.
        pub party: Option<OneOrMany<String>>,
        /// What the party shares and spends, such as potion = 2. They add to the project's, and override them.
        supplies: Option<Supplies>,
        /// What is met, in order: `-6` is an enemy that rolls a d6, `4` a medkit, a name a thing. A table says more.
        pub encounters: Vec<Shorthand<EncounterSpec>>,
        /// What fighters can do, by name. They are merged over the project's, key by key.
        actions: Option<Actions>,
        /// What actions can inflict, by name. They are merged over the project's, key by key.
        conditions: Option<Conditions>,
        /// The win chance that the required energy, health or rank must secure: by default 0.99 with a fight, and else 1, the worst dice.
        pub confidence: Option<Number>,
    }
}

/// Something that a fighter can do. Any other key is a stat, which formulas name as `action.KEY`.
#[derive(Debug, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[expect(dead_code, reason = "it is read from the tree, once the project's keys and the level's are merged")]
pub struct ActionSpec {
    /// The action from which it takes every key that it lacks, which may be "attack".
    like: Option<String>,
    /// Whom it is aimed at; "enemy" by default.
    target: Option<TargetSpec>,
    /// The pools and supplies that it spends, such as mp = 2.
    cost: Option<IndexMap<String, Amount>>,
    /// It can be aimed at `b` only if this holds.
    when: Option<FormulaSpec>,
    /// The strikes at each target; 1 by default.
    strikes: Option<FormulaSpec>,
    /// For `random_enemy`: it draws so many targets at the start, and makes its `strikes` at each.
    draws: Option<Amount>,
    /// Rolled once for each strike, and shared by its other formulas, such as "d20".
    roll: Option<FormulaSpec>,
    /// Whether a strike lands; by default always.
    hit: Option<FormulaSpec>,
    /// The damage of a strike that lands.
    damage: Option<FormulaSpec>,
    /// What a strike that lands heals. Healing the fallen raises them.
    heal: Option<FormulaSpec>,
    /// What is added to the target's pools, which may be below 0, such as mp = 2.
    restore: Option<IndexMap<String, FormulaSpec>>,
    /// What each strike that lands adds to the user's pools, such as rage = 1.
    gain: Option<IndexMap<String, FormulaSpec>>,
    /// The conditions that it ends: a list, or for each of them whether it is ended.
    cure: Option<Anything>,
    /// For each condition, whether it takes hold, or how many of its stacks do.
    inflict: Option<IndexMap<String, FormulaSpec>>,
    /// For conditions that it inflicts, the `turns` or `rounds` that they get in place of their own.
    lasts: Option<IndexMap<String, Amount>>,
    /// Actions that follow in order, at no cost.
    then: Option<OneOrMany<String>>,
    /// Whether the strikes that are left when its enemy falls go to the next.
    spill: Option<bool>,
    /// For an action aimed at the fallen: whether an enemy may draw it, and it is paid for, even with nobody fallen.
    wasteful: Option<bool>,
    /// Whether its damage sets off neither `ends_on_damage` nor `when_hurt`.
    painless: Option<bool>,
    /// Whether it leaves the turn's main action to come.
    quick: Option<bool>,
    /// Whether it may also be used between encounters. It then needs a `cost`.
    between: Option<bool>,
}

/// The keys of [`ActionSpec`].
pub const ACTION_KEYS: [&str; 21] = [
    "like", "target", "cost", "when", "strikes", "roll", "hit", "damage", "heal", "restore", "cure", "inflict", "then",
    "spill", "quick", "between", "draws", "gain", "lasts", "wasteful", "painless",
];

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TargetSpec {
    Enemy,
    Ally,
    Fallen,
    #[serde(rename = "self")]
    User,
    Enemies,
    Allies,
    RandomEnemy,
    AllFallen,
    AnyAlly,
    WholeSide,
    Everyone,
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum VictimSpec {
    Enemy,
    Anyone,
    Ally,
}

table! {
    /// Something that a fighter is under for a while. In its formulas `a` is the bearer.
    #[expect(dead_code, reason = "it is read from the tree, once the project's keys and the level's are merged")]
    pub struct ConditionSpec {
        /// For each stat, a formula that stands in for it, such as defence = "a.defence * 2".
        stats: Option<IndexMap<String, FormulaSpec>>,
        /// Whether the bearer's turn is lost, rolled as it begins.
        skips: Option<FormulaSpec>,
        /// The damage at the end of each of the bearer's turns.
        damage: Option<FormulaSpec>,
        /// The healing at the end of each of the bearer's turns.
        heal: Option<FormulaSpec>,
        /// Whether it ends, rolled at the end of each of the bearer's turns.
        ends: Option<FormulaSpec>,
        /// It ends after this many more of the bearer's turns.
        turns: Option<FormulaSpec>,
        /// Instead of `turns`: it ends with this many rounds, counting the one in which it took hold.
        rounds: Option<FormulaSpec>,
        /// Whether it ends, rolled when a strike takes hit points from the bearer.
        ends_on_damage: Option<FormulaSpec>,
        /// Whether it stays after the fight.
        lasting: Option<bool>,
        /// Whether it stays past its `rounds`, until the end of the bearer's next turn.
        lingers: Option<bool>,
        /// Whether the bearer can neither choose nor act.
        disables: Option<bool>,
        /// The bearer cannot choose, and uses its `basic_attack` on a target that is drawn among these.
        must_attack: Option<VictimSpec>,
        /// The conditions that it ends, and keeps from taking hold.
        blocks: Option<OneOrMany<String>>,
        /// How many times over it can be borne; 1 by default. Formulas read the number as `a.NAME`.
        stacks: Option<Amount>,
        /// A condition that loses a stack in place of this one taking hold.
        opposite: Option<String>,
    }
}

table! {
    /// A rule of a fighter's tactics. The first that applies is followed.
    #[expect(dead_code, reason = "formulas are read from the tree, for their places")]
    pub struct TacticSpec {
        /// One of the fighter's actions.
        #[serde(rename = "use")]
        pub action: String,
        /// It applies only to a target `b` for whom this holds.
        when: Option<FormulaSpec>,
        /// How often it applies, from 0 to 1; by default always.
        chance: Option<FormulaSpec>,
        /// The target with the highest value of this is chosen.
        prefer: Option<FormulaSpec>,
    }
}

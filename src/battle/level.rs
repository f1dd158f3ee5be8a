//! A validated battle: who fights, what they can do, and what they meet.
//!
//! It holds only what can come into play in this level, and its parts refer to one another by their places in its lists.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::set::Conditions;
use crate::formula::{Formula, Stat};
use crate::hero::{Effect, Scaling};
use crate::result::confidence::Confidence;
use crate::support::error::Place;

/// A place in [`Battle::rules`].
pub type RuleId = usize;
/// A place in [`Battle::fighters`].
pub type FighterId = usize;
/// A place in [`Battle::actions`].
pub type ActionId = usize;
/// A place in [`Battle::conditions`].
pub type ConditionId = usize;

#[derive(Clone, Debug, Hash)]
pub struct Battle {
    /// The heroes in their order. One may be listed twice.
    pub party: Vec<FighterId>,
    /// With `times` expanded.
    pub encounters: Vec<Arc<Encounter>>,
    pub fighters: Vec<Fighter>,
    pub actions: Vec<Action>,
    /// In the order of `[conditions]`.
    pub conditions: Vec<Condition>,
    /// The stats that are spent or restored, in lower case. `hp` is not among them.
    pub pools: Vec<String>,
    pub supplies: Vec<Supply>,
    /// Every formula of the level.
    pub rules: Vec<Rule>,
    pub order: Order,
    /// How likely `a` is to aim at `b`. Without it, all are alike.
    pub threat: Option<RuleId>,
    pub customs: Box<Customs>,
    /// The stats of an action that lacks them, and of waiting.
    pub action_defaults: RankedStats,
    /// The mode's percentages for what heroes take and are healed.
    pub scaling: Scaling,
    /// The mode's percentage for the enemies' hit points.
    pub enemy_hp: u32,
    /// From 1.
    pub rank: usize,
    /// The highest rank that every list of stats has a value for, if heroes grow by rank.
    pub top_rank: Option<usize>,
    pub confidence: Confidence,
    pub sampling: Sampling,
}

impl Battle {
    /// Whether any formula names `fight.round`.
    pub fn reads_round(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.formula.variables).any(|variable| variable.name == "fight.round")
    }

    /// The skills that a fighter has at the level's rank.
    #[inline]
    pub fn skills_of(&self, fighter: FighterId) -> impl Iterator<Item = &Skill> {
        self.fighters[fighter].skills.iter().filter(|skill| skill.from_rank <= self.rank)
    }

    /// The formulas that are no action's own, and that can be worked out while one is under way.
    pub fn rules_within_actions(&self) -> impl Iterator<Item = RuleId> {
        let of_conditions = self.conditions.iter().flat_map(Condition::strike_rules);
        let when_hurt = self.customs.when_hurt.iter().map(|&(_, rule)| rule);
        of_conditions.chain(when_hurt).chain(self.customs.defences()).chain(self.threat)
    }

    /// Whether a strike can come to someone other than those whom its action is meant for.
    pub fn has_stray_strikes(&self) -> bool {
        self.customs.defences().next().is_some() || self.fighters.iter().any(|fighter| fighter.basic_attack.is_some())
    }
}

/// The rules of `[combat]` that hold for every fighter, and that most games do without. In their formulas `a` is the
/// fighter in question. Each list has formulas by their places among the pools.
#[derive(Clone, Debug, Default, Hash)]
pub struct Customs {
    /// How many actions a turn has beyond the first.
    pub extra_actions: Option<RuleId>,
    /// An enemy's weights count only by how far they are above the highest less this.
    pub weight_window: Option<i64>,
    /// What costs are multiplied by.
    pub cost_rates: Vec<(usize, RuleId)>,
    /// What pools are set to as a fight begins.
    pub start_with: Vec<(usize, RuleId)>,
    /// What is added to the pools of one whom a strike hurts.
    pub when_hurt: Vec<(usize, RuleId)>,
    /// What is added at the end of each round.
    pub regenerate: Vec<(usize, RuleId)>,
    pub regenerate_hp: Option<RuleId>,
    /// In these two, `b` is the one whose strike is stopped.
    pub counter: Option<RuleId>,
    pub reflect: Option<RuleId>,
    /// Here `b` is the ally at whom the strike is aimed.
    pub cover: Option<RuleId>,
}

impl Customs {
    /// The formulas that speak of one fighter, and of no action.
    pub fn own_rules(&self) -> impl Iterator<Item = RuleId> {
        let of_pools = [&self.cost_rates, &self.start_with, &self.when_hurt, &self.regenerate];
        of_pools.into_iter().flatten().map(|&(_, rule)| rule).chain(self.extra_actions).chain(self.regenerate_hp)
    }

    /// The formulas that can turn a strike aside.
    pub fn defences(&self) -> impl Iterator<Item = RuleId> {
        [self.counter, self.reflect, self.cover].into_iter().flatten()
    }
}

/// What the user has asked of sampling.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Sampling {
    /// Whether to sample even a battle that could be solved exactly.
    pub is_forced: bool,
    /// How many runs measure a chance. By default, as many as the usual margin takes.
    pub runs: Option<u32>,
    /// Whether to leave the battle unsolved, since only one run of the novice is wanted.
    pub is_unwanted: bool,
}

/// A formula, with what it takes to point at it.
#[derive(Clone, Debug)]
pub struct Rule {
    pub formula: Arc<Formula>,
    pub text: String,
    /// Where it is written, for a fault that shows only in play.
    pub place: Place,
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// Stats by their names in lower case. Each has one value, or one for each rank.
#[derive(Clone, Debug, Default, Hash)]
pub struct RankedStats(pub BTreeMap<String, Vec<Stat>>);

impl RankedStats {
    /// Past the end of a list, its last value holds.
    pub fn get(&self, name: &str, rank: usize) -> Option<&Stat> {
        let values = self.0.get(name)?;
        values.get(rank - 1).or(values.last())
    }
}

/// A hero, or a kind of enemy.
#[derive(Clone, Debug, Hash)]
pub struct Fighter {
    pub name: String,
    pub is_hero: bool,
    /// `hp`, whichever of the pools and maxima it has, and the stats that formulas can read of it, with the defaults.
    pub stats: RankedStats,
    pub skills: Vec<Skill>,
    /// A hero for whom none are written has the novice's usual ones here.
    pub tactics: Vec<Tactic>,
    /// What it counters with, and uses when it must attack. It is missing if the level has no call for it.
    pub basic_attack: Option<ActionId>,
}

/// One of a fighter's actions. An enemy has the same action once for each of its weights.
#[derive(Clone, Debug, Hash)]
pub struct Skill {
    pub action: ActionId,
    /// How likely an enemy is to draw it. Without it, the weight is 1.
    pub weight: Option<RuleId>,
    /// Below this rank it is not yet learned.
    pub from_rank: usize,
}

#[derive(Clone, Debug, Hash)]
pub struct Tactic {
    pub action: ActionId,
    pub when: Option<RuleId>,
    /// Its value is the chance, from 0 to 1.
    pub chance: Option<RuleId>,
    pub prefer: Option<RuleId>,
    /// That of its skill.
    pub from_rank: usize,
}

/// An action, with all that it takes from the one that it is `like`.
#[derive(Clone, Debug, Default, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "they are separate keys of the level")]
pub struct Action {
    pub name: String,
    pub target: Target,
    pub cost: Vec<(Resource, i64)>,
    pub when: Option<RuleId>,
    pub strikes: Option<RuleId>,
    /// How many targets a `random_enemy` draws at the start. Without it, each strike draws its own.
    pub draws: Option<usize>,
    /// `hit`, `damage` and the [`later_rules`](Self::later_rules) may name it.
    pub roll: Option<RuleId>,
    pub hit: Option<RuleId>,
    pub damage: Option<RuleId>,
    pub heal: Option<RuleId>,
    /// Each with its place among the pools.
    pub restore: Vec<(usize, RuleId)>,
    /// What each strike that lands adds to the user's pools.
    pub gain: Vec<(usize, RuleId)>,
    pub cure: Vec<ConditionId>,
    /// For the cures that may fail, whether they work.
    pub cure_tests: Vec<(ConditionId, RuleId)>,
    pub inflict: Vec<(ConditionId, RuleId)>,
    /// The counts that it gives some of those conditions, in place of their own.
    pub lasts: Vec<(ConditionId, i64)>,
    pub then: Vec<ActionId>,
    pub spills: bool,
    /// Whether its damage sets off neither `ends_on_damage` nor `when_hurt`.
    pub is_painless: bool,
    /// Whether an enemy may draw it, and anyone pays for it, even with nobody fallen to aim it at.
    pub can_be_wasted: bool,
    /// With [`Order::Commands`], no action is.
    pub is_quick: bool,
    pub is_usable_between: bool,
    pub stats: RankedStats,
}

impl Action {
    /// The formulas that decide whether a strike lands, and its damage.
    pub fn damage_rules(&self) -> impl Iterator<Item = RuleId> {
        [self.roll, self.hit, self.damage].into_iter().flatten()
    }

    /// The formulas of what a strike does after its damage.
    pub fn later_rules(&self) -> impl Iterator<Item = RuleId> {
        let lists = [&self.restore, &self.inflict, &self.gain, &self.cure_tests];
        self.heal.into_iter().chain(lists.into_iter().flatten().map(|&(_, rule)| rule))
    }

    /// All the formulas that are worked out once it is used. `when` is not among them.
    pub fn strike_rules(&self) -> impl Iterator<Item = RuleId> {
        self.strikes.into_iter().chain(self.damage_rules()).chain(self.later_rules())
    }
}

/// Whom an action is aimed at, as its user sees the sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Enemy,
    Ally,
    Fallen,
    User,
    Enemies,
    Allies,
    RandomEnemy,
    AllFallen,
    /// One on the user's side, fallen or not.
    AnyAlly,
    WholeSide,
    /// All who stand, on both sides.
    Everyone,
}

impl Target {
    /// Whether the user chooses one target among several.
    pub fn is_chosen(self) -> bool {
        matches!(self, Self::Enemy | Self::Ally | Self::Fallen | Self::AnyAlly)
    }

    /// Whether an action with this target has anyone to strike when it follows one that is aimed at `first`.
    pub fn can_follow(self, first: Self) -> bool {
        !self.is_chosen() || self == first
    }

    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Enemy | Self::Enemies | Self::RandomEnemy | Self::Everyone)
    }

    /// Whether its strikes go on at one who has fallen.
    pub fn reaches_fallen(self) -> bool {
        matches!(self, Self::Fallen | Self::AllFallen | Self::AnyAlly | Self::WholeSide)
    }
}

/// What a cost is paid from: a place among the pools or the supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Pool(usize),
    Supply(usize),
}

#[derive(Clone, Debug, Hash)]
pub struct Supply {
    pub name: String,
    pub count: i64,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Condition {
    /// As it is written.
    pub name: String,
    /// What formulas call it, in lower case.
    pub key: String,
    /// The formulas that stand in for stats, whose names are in lower case.
    pub stats: Vec<(String, RuleId)>,
    pub skips: Option<RuleId>,
    pub damage: Option<RuleId>,
    pub heal: Option<RuleId>,
    pub ends: Option<RuleId>,
    pub duration: Option<Duration>,
    pub ends_on_damage: Option<RuleId>,
    pub is_lasting: bool,
    /// Whether it stays past its `rounds`, until the end of the bearer's next turn.
    pub lingers: bool,
    pub restraint: Option<Restraint>,
    /// The conditions that it ends, and keeps from taking hold.
    pub blocks: Conditions,
    /// The condition that loses a stack in place of this one taking hold.
    pub opposite: Option<ConditionId>,
    /// One for each stack that it can have beyond the first. They are conditions that do nothing but be counted.
    pub layers: Conditions,
    pub is_layer: bool,
}

/// How a condition takes the choice of action from its bearer. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Restraint {
    AttacksEnemy,
    AttacksAnyone,
    AttacksAlly,
    Disabled,
}

impl Condition {
    /// How many stacks of it there are among the conditions of one who bears it.
    pub fn stacks_in(&self, borne: Conditions) -> usize {
        1 + (borne & self.layers).len()
    }

    /// All its formulas but those that stand in for stats.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> {
        [self.skips, self.damage, self.heal, self.ends].into_iter().flatten().chain(self.strike_rules())
    }

    /// Its formulas that a strike sets off.
    fn strike_rules(&self) -> impl Iterator<Item = RuleId> {
        let count = self.duration.map(|(Duration::Turns(rule) | Duration::Rounds(rule))| rule);
        self.ends_on_damage.into_iter().chain(count)
    }
}

/// How long a condition stays.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Duration {
    Turns(RuleId),
    Rounds(RuleId),
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Order {
    /// Without `first`, the heroes begin.
    Sides {
        first: Option<RuleId>,
    },
    /// Without `initiative`, all tie.
    Initiative {
        initiative: Option<RuleId>,
    },
    Commands {
        initiative: Option<RuleId>,
    },
}

/// One step of the level. All but a `one_of` have a single choice.
#[derive(Clone, Debug, Hash)]
pub struct Encounter {
    pub name: String,
    /// A `one_of` within a `one_of` is listed by its own choices.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Hash)]
pub struct Choice {
    pub name: String,
    /// Above 0.
    pub weight: u64,
    pub event: Event,
}

#[derive(Clone, Debug, Hash)]
pub enum Event {
    /// There is at least one enemy.
    Fight(Vec<FighterId>),
    /// It is rolled for each standing hero.
    Effect(Effect),
    Rest(ActionId),
}

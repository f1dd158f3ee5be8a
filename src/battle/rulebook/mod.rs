//! A battle's formulas as chances and tables. Each is worked out once for each value of the `inputs` that it reads, and
//! then looked up. Every thread has a rulebook of its own.

mod dormancy;
mod evaluate;
mod inputs;
mod keys;
mod outlook;
mod table;
mod usual;

use indexmap::IndexSet;
use num_traits::ToPrimitive;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::dormancy::Dormancy;
use self::evaluate::Bindings;
pub use self::inputs::{Input, Inputs, RollId, Scene};
use self::keys::{Key, KeyPlan, Keys};
pub use self::outlook::Outlook;
pub use self::table::{SLIMMEST, Table, TableId, Tables};
use self::usual::{Answers, Usual};
use super::level::{Action, ActionId, Battle, FighterId, RuleId};
use super::set::Set;
use super::state::{State, UnitId};
use crate::formula::{Combatant, Evaluator, Outcomes, Rational, Stat, Stats, Truth, floor};
use crate::hero::Effect;
use crate::hero::turn::percent_of;
use crate::support::budget::Meter;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;

/// Working out a formula takes about as many nanoseconds as this, and each of its outcomes adds the second figure.
const WORK_PER_FORMULA: usize = 2_000;
const WORK_PER_OUTCOME: usize = 100;

/// How the values of a formula become whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// Rounded down, and at least 0.
    Amount,
    /// An amount of damage to a hero, which the mode scales.
    HeroDamage,
    /// An amount of healing for a hero, which the mode scales.
    HeroHealing,
    /// An amount that has a limit of its own.
    Strikes,
    /// Rounded down, and perhaps below 0.
    Change,
    /// Numbers in the same order as the values, for a formula that is only compared.
    Order,
}

impl Measure {
    pub fn damage_to(state: &State, unit: UnitId) -> Self {
        if state.is_hero(unit) { Self::HeroDamage } else { Self::Amount }
    }

    pub fn healing_for(state: &State, unit: UnitId) -> Self {
        if state.is_hero(unit) { Self::HeroHealing } else { Self::Amount }
    }

    /// No fighter has more than `limits::AMOUNT` of anything, so larger amounts are all alike.
    fn apply(self, value: &Rational, battle: &Battle) -> i64 {
        let whole = floor(value).clamp((-100 * limits::AMOUNT).into(), (100 * limits::AMOUNT).into()) as i64;
        let amount = match self {
            Self::Amount | Self::Strikes => whole.max(0),
            Self::HeroDamage => -battle.scaling.apply(-whole.max(0)),
            Self::HeroHealing => battle.scaling.apply(whole.max(0)),
            Self::Change => whole,
            Self::Order => {
                let number = value.to_f64().unwrap_or_default();
                let size = number.abs().to_bits() as i64;
                return if number < 0.0 { -size } else { size };
            }
        };
        amount.clamp(-limits::AMOUNT, limits::AMOUNT)
    }
}

/// One strike of an action, by one unit at another.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    /// The chance that it lands.
    pub chance: f64,
    /// The place in [`Rulebook::landings`] of the first way in which it can land.
    pub first_landing: u32,
    /// Where there are several ways, the chances of their places.
    pub landings: Option<TableId>,
}

/// A way for a strike to land. There is one for each value of `roll` if a formula other than `hit` and `damage` names
/// that, and otherwise one in all.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub roll: RollId,
    pub damage: Option<TableId>,
}

/// What a fighter arrives with: its hit points or a pool.
#[derive(Clone, Copy, Debug)]
pub struct Reserve {
    pub start: TableId,
    /// Without it, the most is what it starts with.
    pub most: Option<TableId>,
}

/// What is known of one formula.
struct RulePage {
    inputs: Inputs,
    plan: KeyPlan,
    reads_target: bool,
    dormancy: Dormancy,
    usual: Option<Usual>,
    usual_numbers: Answers<f64>,
    usual_chances: Answers<f64>,
    usual_tables: Answers<(Measure, TableId)>,
    numbers: FxHashMap<Key, f64>,
    chances: FxHashMap<Key, f64>,
    tables: FxHashMap<(Key, Measure), TableId>,
}

/// What is known of one action.
struct ActionPage {
    /// For the inputs of its `roll`, `hit` and `damage` together.
    plan: KeyPlan,
    strikes: FxHashMap<Key, Strike>,
    outlook_plan: KeyPlan,
    outlooks: FxHashMap<Key, Outlook>,
    /// Whether the value of `roll` still matters once the damage is known.
    keeps_roll: bool,
    /// Whether `dealt` is named by it, by an action that follows it, or by a formula that they can set off.
    counts_dealt: bool,
}

pub struct Rulebook<'a> {
    battle: &'a Battle,
    meter: Meter<'a>,
    keys: Keys,
    rules: Vec<RulePage>,
    actions: Vec<ActionPage>,
    rolls: IndexSet<Rational, FxBuildHasher>,
    /// For each fighter who has arrived, its hit points and then its pools.
    reserves: Vec<Vec<Reserve>>,
    effects: FxHashMap<&'a Effect, TableId>,
    /// How many answers it keeps.
    answers: usize,
    /// Roughly the nanoseconds that it has spent on formulas.
    pub work: usize,
    pub tables: Tables,
    pub landings: Vec<Landing>,
    pub side_effects: Vec<f32>,
}

/// The chance that a test holds. It is 0 or 1 only if that is certain.
fn chance_of(truth: Truth) -> f64 {
    match (truth.no, truth.yes) {
        (_, None) => 0.0,
        (None, _) => 1.0,
        (Some(no), Some(yes)) => (yes / (yes + no)).clamp(SLIMMEST, 1.0 - f64::EPSILON),
    }
}

impl RulePage {
    #[inline]
    fn usual_fighter(&self, state: &State, scene: Scene) -> Option<FighterId> {
        self.usual?.fighter(state, scene)
    }

    fn new(inputs: Inputs) -> Self {
        Self {
            plan: KeyPlan::of(&inputs),
            reads_target: inputs.reads(Combatant::Target),
            dormancy: Dormancy::default(),
            usual: Usual::of(&inputs),
            inputs,
            usual_numbers: Answers::NONE,
            usual_chances: Answers::NONE,
            usual_tables: Answers::NONE,
            numbers: FxHashMap::default(),
            chances: FxHashMap::default(),
            tables: FxHashMap::default(),
        }
    }
}

impl ActionPage {
    fn new(battle: &Battle, action: &Action, rules: &[RulePage]) -> Self {
        let mut inputs = Inputs::default();
        for rule in action.damage_rules() {
            inputs.add_all(&rules[rule].inputs);
        }
        inputs.remove(Input::Roll);
        inputs.remove(Input::Action);
        // The mode scales only what heroes take.
        inputs.add(Input::Fighter(Combatant::Target));

        let parts = std::iter::once(action).chain(action.then.iter().map(|&part| &battle.actions[part]));
        let mut all_rules = parts.flat_map(Action::strike_rules).chain(battle.rules_within_actions());
        Self {
            plan: KeyPlan::of(&inputs),
            strikes: FxHashMap::default(),
            outlook_plan: outlook::plan(action, rules),
            outlooks: FxHashMap::default(),
            keeps_roll: action.later_rules().any(|rule| rules[rule].inputs.has(Input::Roll)),
            counts_dealt: all_rules.any(|rule| rules[rule].inputs.has(Input::Dealt)),
        }
    }
}

impl<'a> Rulebook<'a> {
    pub fn new(battle: &'a Battle, meter: Meter<'a>) -> Self {
        let pages = (0..battle.rules.len()).map(|rule| RulePage::new(Inputs::of(battle, rule)));
        let mut rules: Vec<RulePage> = pages.collect();
        let inflictions = battle.actions.iter().flat_map(|action| &action.inflict).map(|&(_, rule)| rule);
        for rule in battle.customs.own_rules().chain(battle.customs.defences()).chain(inflictions) {
            rules[rule].dormancy = Dormancy::of(battle, rule);
        }
        Self {
            battle,
            meter,
            keys: Keys::default(),
            actions: battle.actions.iter().map(|action| ActionPage::new(battle, action, &rules)).collect(),
            rules,
            rolls: [Rational::ZERO].into_iter().collect(),
            reserves: vec![Vec::new(); battle.fighters.len()],
            effects: FxHashMap::default(),
            answers: 0,
            work: 0,
            tables: Tables::default(),
            landings: Vec::new(),
            side_effects: Vec::new(),
        }
    }

    /// Counts other work against the same budget.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        Ok(self.meter.spend(work)?)
    }

    /// Roughly how many bytes it holds.
    pub fn bytes(&self) -> usize {
        48 * (self.answers + self.landings.len() + self.tables.entries())
    }

    pub fn counts_dealt(&self, action: ActionId) -> bool {
        self.actions[action].counts_dealt
    }

    /// Whether a formula may differ from one `b` to another.
    #[inline]
    pub fn reads_target(&self, rule: RuleId) -> bool {
        self.rules[rule].reads_target
    }

    /// Whether one of the battle's customs, or an `inflict`, is plainly 0 where this unit is `a`.
    #[inline]
    pub fn is_dormant(&self, rule: RuleId, state: &State, unit: UnitId) -> bool {
        self.rules[rule].dormancy.holds_for(&state.units[unit])
    }

    /// A unit's hit points, for a rule that depends on more than whether it stands.
    pub fn read_hp(&mut self, state: &State, unit: UnitId) -> i64 {
        self.keys.hp_read.insert(unit);
        state.units[unit].hp
    }

    /// The units whose hit points have been read since the last call.
    pub fn take_hp_read(&mut self) -> Set {
        std::mem::take(&mut self.keys.hp_read)
    }

    /// The value of a formula that rolls no dice.
    #[inline]
    pub fn number(&mut self, rule: RuleId, state: &State, scene: Scene) -> Result<f64> {
        let usual = self.rules[rule].usual_fighter(state, scene);
        if let Some(number) = self.rules[rule].usual_numbers.get(usual) {
            return Ok(number);
        }
        let number = self.look_up_number(rule, state, scene)?;
        self.rules[rule].usual_numbers.set(usual, number);
        Ok(number)
    }

    fn look_up_number(&mut self, rule: RuleId, state: &State, scene: Scene) -> Result<f64> {
        let key = self.keys.key(&self.rules[rule].plan, state, scene);
        if let Some(&number) = self.rules[rule].numbers.get(&key) {
            return Ok(number);
        }
        self.new_number(rule, key, state, scene)
    }

    /// The chance that a formula is true.
    #[inline]
    pub fn chance(&mut self, rule: RuleId, state: &State, scene: Scene) -> Result<f64> {
        let usual = self.rules[rule].usual_fighter(state, scene);
        if let Some(chance) = self.rules[rule].usual_chances.get(usual) {
            return Ok(chance);
        }
        let chance = self.look_up_chance(rule, state, scene)?;
        self.rules[rule].usual_chances.set(usual, chance);
        Ok(chance)
    }

    fn look_up_chance(&mut self, rule: RuleId, state: &State, scene: Scene) -> Result<f64> {
        let key = self.keys.key(&self.rules[rule].plan, state, scene);
        if let Some(&chance) = self.rules[rule].chances.get(&key) {
            return Ok(chance);
        }
        self.new_chance(rule, key, state, scene)
    }

    #[inline]
    pub fn table(&mut self, rule: RuleId, measure: Measure, state: &State, scene: Scene) -> Result<TableId> {
        let usual = self.rules[rule].usual_fighter(state, scene);
        if let Some((known, table)) = self.rules[rule].usual_tables.get(usual)
            && known == measure
        {
            return Ok(table);
        }
        let table = self.look_up_table(rule, measure, state, scene)?;
        self.rules[rule].usual_tables.set(usual, (measure, table));
        Ok(table)
    }

    fn look_up_table(&mut self, rule: RuleId, measure: Measure, state: &State, scene: Scene) -> Result<TableId> {
        let key = (self.keys.key(&self.rules[rule].plan, state, scene), measure);
        if let Some(&table) = self.rules[rule].tables.get(&key) {
            return Ok(table);
        }
        self.new_table(rule, key, state, scene)
    }

    #[inline]
    pub fn strike(&mut self, state: &State, user: UnitId, action: ActionId, target: UnitId) -> Result<Strike> {
        let scene = Scene::acting(user, action, target);
        let key = self.keys.key(&self.actions[action].plan, state, scene);
        if let Some(&strike) = self.actions[action].strikes.get(&key) {
            return Ok(strike);
        }
        self.new_strike(action, key, state, scene)
    }

    /// What a hit or a heal between fights does to one hero, as an amount from 0 up.
    pub fn effect(&mut self, effect: &'a Effect) -> Result<TableId> {
        if let Some(&table) = self.effects.get(effect) {
            return Ok(table);
        }
        let measure = match effect {
            Effect::Damage(_) => Measure::HeroDamage,
            Effect::Heal(_) => Measure::HeroHealing,
        };
        let outcomes = self.roll_stat(&Stat::Dice(effect.dice().clone())).map_err(|error| error.about(effect))?;
        let table = self.tables.add(measured(&outcomes, measure, self.battle).collect());
        self.effects.insert(effect, table);
        Ok(table)
    }

    /// A fighter's hit points where `pool` is missing, and otherwise that pool.
    pub fn reserve(&mut self, fighter: FighterId, pool: Option<usize>) -> Result<Reserve> {
        if self.reserves[fighter].is_empty() {
            let mut reserves = vec![self.new_reserve(fighter, "hp")?];
            for pool in &self.battle.pools {
                reserves.push(self.new_reserve(fighter, pool)?);
            }
            self.reserves[fighter] = reserves;
        }
        Ok(self.reserves[fighter][pool.map_or(0, |pool| pool + 1)])
    }

    fn new_reserve(&mut self, fighter: FighterId, name: &str) -> Result<Reserve> {
        let battle = self.battle;
        let fighter = &battle.fighters[fighter];
        let hp_percent = if fighter.is_hero { 100 } else { battle.enemy_hp };
        let mut table_of = |stat: &str| -> Result<Option<TableId>> {
            let Some(stat) = fighter.stats.get(stat, battle.rank) else { return Ok(None) };
            let context = format!("the {} of {}", quote(name), quote(&fighter.name));
            let outcomes = self.roll_stat(stat).map_err(|error| error.about(context))?;
            let mut amounts: Vec<(i64, f64)> = measured(&outcomes, Measure::Amount, battle).collect();
            if name == "hp" {
                for (amount, _) in &mut amounts {
                    *amount = percent_of((*amount).max(1), hp_percent).clamp(1, limits::AMOUNT);
                }
            }
            Ok(Some(self.tables.add(amounts)))
        };
        let start = table_of(name)?;
        let most = table_of(&format!("max_{name}"))?;
        Ok(Reserve { start: start.unwrap_or_else(|| self.tables.certain(0)), most })
    }

    fn roll_stat(&mut self, stat: &Stat) -> Result<Outcomes> {
        let none = Stats::new();
        Evaluator::new(&none, &none, &mut self.meter).stat_outcomes("", stat).map_err(|fault| fault.error)
    }

    #[cold]
    fn outcomes(&mut self, rule: RuleId, state: &State, scene: Scene) -> Result<Outcomes> {
        let bindings = Bindings::new(self.battle, state, scene, &[rule], &mut self.meter)?;
        let outcomes = bindings.outcomes(rule, self.rolls[scene.roll as usize], &mut self.meter)?;
        self.answers += 1;
        self.work += WORK_PER_FORMULA + WORK_PER_OUTCOME * outcomes.len();
        self.spend(WORK_PER_FORMULA)?;
        Ok(outcomes)
    }

    #[cold]
    fn new_number(&mut self, rule: RuleId, key: Key, state: &State, scene: Scene) -> Result<f64> {
        let number = self.outcomes(rule, state, scene)?[0].0.to_f64().unwrap_or_default();
        self.rules[rule].numbers.insert(key, number);
        Ok(number)
    }

    #[cold]
    fn new_chance(&mut self, rule: RuleId, key: Key, state: &State, scene: Scene) -> Result<f64> {
        let chance = chance_of(Truth::of(&self.outcomes(rule, state, scene)?));
        self.rules[rule].chances.insert(key, chance);
        Ok(chance)
    }

    #[cold]
    fn new_table(&mut self, rule: RuleId, key: (Key, Measure), state: &State, scene: Scene) -> Result<TableId> {
        let (_, measure) = key;
        let outcomes = self.outcomes(rule, state, scene)?;
        let table = self.tables.add(measured(&outcomes, measure, self.battle).collect());
        if measure == Measure::Strikes && self.tables[table].most() > limits::STRIKES {
            let error = Error::invalid(format!("this goes past the limit of {} strikes", limits::STRIKES));
            return Err(error.fix("use smaller numbers").at(self.battle.rules[rule].place.clone()));
        }
        self.rules[rule].tables.insert(key, table);
        Ok(table)
    }

    #[cold]
    fn new_strike(&mut self, id: ActionId, key: Key, state: &State, scene: Scene) -> Result<Strike> {
        let (truth, mut hits) = self.hits(&self.battle.actions[id], state, scene)?;
        self.answers += 1;
        self.work += WORK_PER_FORMULA + hits.iter().map(|hit| WORK_PER_OUTCOME * (1 + hit.damage.len())).sum::<usize>();
        if !self.actions[id].keeps_roll && !hits.is_empty() {
            let damage = hits.into_iter().flat_map(|hit| hit.damage).collect();
            hits = vec![Hit { roll: Rational::ZERO, chance: 1.0, damage }];
        }
        let first_landing = self.landings.len() as u32;
        let mut places = Vec::new();
        for hit in hits {
            places.push((self.landings.len() as i64, hit.chance));
            let roll = self.rolls.insert_full(hit.roll).0 as RollId;
            let damage = (!hit.damage.is_empty()).then(|| self.tables.add(hit.damage));
            self.landings.push(Landing { roll, damage });
        }
        let landings = (places.len() > 1).then(|| self.tables.add(places));
        let strike = Strike { chance: chance_of(truth), first_landing, landings };
        self.actions[id].strikes.insert(key, strike);
        Ok(strike)
    }

    /// Whether a strike lands, and each value of `roll` with which it can.
    fn hits(&mut self, action: &Action, state: &State, scene: Scene) -> Result<(Truth, Vec<Hit>)> {
        let battle = self.battle;
        let rules: Vec<RuleId> = action.damage_rules().collect();
        let bindings = Bindings::new(battle, state, scene, &rules, &mut self.meter)?;
        let mut evaluator = bindings.evaluator(&mut self.meter);
        let mut outcomes = |rule: RuleId, roll| {
            evaluator.outcomes(&battle.rules[rule].formula, roll).map_err(|fault| bindings.locate(rule, fault))
        };
        let rolls = match action.roll {
            Some(rule) => outcomes(rule, Rational::ZERO)?,
            None => [(Rational::ZERO, 1.0)].into(),
        };
        let mut truth = Truth::default();
        let mut hits = Vec::new();
        for &(roll, share) in rolls.iter() {
            let lands = match action.hit {
                Some(rule) => chance_of(Truth::of(&outcomes(rule, roll)?)),
                None => 1.0,
            };
            if lands < 1.0 {
                *truth.no.get_or_insert(0.0) += share * (1.0 - lands);
            }
            if lands > 0.0 {
                let chance = share * lands;
                *truth.yes.get_or_insert(0.0) += chance;
                let mut damage = Vec::new();
                if let Some(rule) = action.damage {
                    let amounts = outcomes(rule, roll)?;
                    let amounts = measured(&amounts, Measure::damage_to(state, scene.b), battle);
                    damage.extend(amounts.map(|(amount, share)| (amount, share * chance)));
                }
                hits.push(Hit { roll, chance, damage });
            }
        }
        Ok((truth, hits))
    }
}

/// A value of `roll` with which a strike lands.
struct Hit {
    roll: Rational,
    chance: f64,
    /// The chances add up to `chance`. It is empty if the action does no damage.
    damage: Vec<(i64, f64)>,
}

fn measured(outcomes: &Outcomes, measure: Measure, battle: &Battle) -> impl Iterator<Item = (i64, f64)> {
    outcomes.iter().map(move |(value, chance)| (measure.apply(value, battle), *chance))
}

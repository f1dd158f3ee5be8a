//! What some thousands of runs of one play add up to.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::mean::Mean;
use super::names;
use super::watch::watch;
use crate::battle::event::{Cause, Event, Observer};
use crate::battle::level::{self, ActionId, Battle, ConditionId, FighterId, Target};
use crate::battle::run::{Ending, Runner};
use crate::battle::set::Set;
use crate::battle::solution::Play;
use crate::battle::state::{Move, State, UnitId};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// It takes so many runs to say that an action is never used.
const RUNS_FOR_NEVER: u64 = 100;

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub runs: u64,
    pub wins: u64,
    pub encounters: Vec<EncounterStatistics>,
    /// For each hero, the runs in which they fall at least once.
    pub falls: Vec<u64>,
    /// Each hero's hit points and pools, and then the supplies.
    pub stocks: Vec<StockStatistics>,
    /// How many times, over the runs in which it comes up at all.
    pub uses: BTreeMap<Usage, Mean>,
    /// The share of their hit points that a hero has when healed in a fight. Each run gives its average.
    pub hp_when_healed: Mean,
    /// How many times a hero falls in all the runs together, and how many times an action raises one.
    pub fallen: u64,
    pub raised: u64,
    /// By the name of each group of enemies, how often each kind of them is the first to fall.
    pub felled_first: BTreeMap<String, BTreeMap<FighterId, u64>>,
}

#[derive(Clone, Debug, Default)]
pub struct EncounterStatistics {
    /// The runs that are lost here.
    pub losses: u64,
    /// Those of them that are cut off, since they did not end.
    pub cut_off: u64,
    /// The hit points that each source takes from the heroes here, in the runs that are lost here.
    pub fatal_damage: BTreeMap<Source, i64>,
    /// Over the runs in which it is a fight.
    pub rounds: Mean,
    /// For each number of rounds from 0, what the fights add up to that have had just so many.
    progress: Vec<Progress>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    going_on: Health,
    ended: Health,
    endings: u64,
}

/// The share of its hit points that each side has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Health {
    pub heroes: f64,
    pub enemies: f64,
}

/// What takes hit points from a hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// With the actions that follow it.
    Action(FighterId, ActionId),
    Condition(ConditionId),
    Encounter,
}

/// Something that the party carries from one encounter to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Hp(UnitId),
    Pool(UnitId, usize),
    Supply(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct StockStatistics {
    pub stock: Stock,
    pub at_start: Mean,
    /// As the last fight begins. It has no values unless another fight can come before that.
    pub at_last_fight: Mean,
    pub after_win: Mean,
}

/// One thing that a fighter may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Usage {
    pub fighter: FighterId,
    /// `None` is waiting.
    pub action: Option<ActionId>,
    pub is_between_fights: bool,
}

impl Statistics {
    pub fn of(battle: &Battle, play: &Play, budget: &Budget<'_>) -> Result<Self> {
        let mut runner = Runner::new(battle, Counter::new(battle), budget);
        watch(|seed| {
            let run = play.run(&mut runner, seed)?;
            let end = runner.state().clone();
            runner.observer().end_run(run.ending, &end);
            Ok(Some(run))
        })?;
        Ok(runner.into_observer().statistics)
    }

    /// So many runs, as a share of all.
    pub fn share(&self, runs: u64) -> f64 {
        runs as f64 / self.runs as f64
    }

    /// The runs that did not end.
    pub fn cut_off(&self) -> u64 {
        self.encounters.iter().map(|encounter| encounter.cut_off).sum()
    }

    /// How many times it comes up in a run, over all runs.
    pub fn uses_of(&self, usage: Usage) -> Mean {
        self.uses.get(&usage).copied().unwrap_or_default().padded_to(self.runs)
    }

    /// Whether enough runs were watched to tell, and the fighter takes the action in none of them.
    pub fn never_uses(&self, fighter: FighterId, action: ActionId) -> bool {
        let is_used = self.uses.keys().any(|usage| usage.fighter == fighter && usage.action == Some(action));
        self.runs >= RUNS_FOR_NEVER && !is_used
    }

    /// The first of the encounters at which the most runs are lost.
    pub fn deadliest(&self) -> Option<usize> {
        (0..self.encounters.len()).rev().max_by_key(|&index| self.encounters[index].losses)
    }
}

impl EncounterStatistics {
    /// The average health after each number of rounds from 0, until nineteen fights in twenty have ended.
    /// A fight that has ended counts as it ended.
    pub fn health_by_round(&self) -> Vec<Health> {
        let fights = self.rounds.count;
        let mut averages = Vec::new();
        let mut ended = Health::default();
        let mut endings = 0;
        for progress in &self.progress {
            ended.add(progress.ended);
            endings += progress.endings;
            averages.push(Health {
                heroes: (ended.heroes + progress.going_on.heroes) / fights as f64,
                enemies: (ended.enemies + progress.going_on.enemies) / fights as f64,
            });
            if endings * 20 >= fights * 19 {
                break;
            }
        }
        averages
    }

    fn after(&mut self, rounds: u32) -> &mut Progress {
        let rounds = rounds as usize;
        if self.progress.len() <= rounds {
            self.progress.resize(rounds + 1, Progress::default());
        }
        &mut self.progress[rounds]
    }
}

impl Health {
    fn of(state: &State) -> Self {
        let (heroes, enemies) = state.units.split_at(state.heroes);
        let [heroes, enemies] = [heroes, enemies].map(|side| {
            let left: i64 = side.iter().map(|unit| unit.hp).sum();
            let most: i64 = side.iter().map(|unit| unit.max_hp).sum();
            left as f64 / most as f64
        });
        Self { heroes, enemies }
    }

    fn add(&mut self, other: Self) {
        self.heroes += other.heroes;
        self.enemies += other.enemies;
    }
}

impl Stock {
    fn all(battle: &Battle) -> Vec<Self> {
        let mut stocks = Vec::new();
        for hero in 0..battle.party.len() {
            stocks.push(Self::Hp(hero));
            stocks.extend((0..battle.pools.len()).map(|pool| Self::Pool(hero, pool)));
        }
        stocks.extend((0..battle.supplies.len()).map(Self::Supply));
        stocks
    }

    fn left(self, state: &State) -> f64 {
        match self {
            Self::Hp(hero) => state.units[hero].hp as f64,
            Self::Pool(hero, pool) => state.pool(hero, pool).left as f64,
            Self::Supply(supply) => state.supplies[supply] as f64,
        }
    }

    /// The hero who has it, unless it is a supply.
    pub fn owner(self, battle: &Battle) -> Option<String> {
        match self {
            Self::Hp(hero) | Self::Pool(hero, _) => Some(names::heroes(battle).swap_remove(hero)),
            Self::Supply(_) => None,
        }
    }

    pub fn name(self, battle: &Battle) -> &str {
        match self {
            Self::Hp(_) => "hp",
            Self::Pool(_, pool) => &battle.pools[pool],
            Self::Supply(supply) => &battle.supplies[supply].name,
        }
    }

    /// `cleric's mp`, or `potion`.
    pub fn full_name(self, battle: &Battle) -> String {
        match self.owner(battle) {
            Some(owner) => format!("{owner}'s {}", self.name(battle)),
            None => self.name(battle).to_owned(),
        }
    }
}

impl StockStatistics {
    /// Whether the party is ever seen with any of it.
    pub fn is_held(&self) -> bool {
        self.at_start.sum + self.at_last_fight.sum + self.after_win.sum > 0.0
    }
}

/// The observer that adds runs up.
struct Counter<'a> {
    battle: &'a Battle,
    /// The last encounter that can be a fight, if there is another before it.
    last_fight: Option<usize>,
    statistics: Statistics,
    run: RunCounts<'a>,
}

/// What is known so far of the run that is being watched.
#[derive(Default)]
struct RunCounts<'a> {
    uses: FxHashMap<Usage, u32>,
    have_fallen: Set,
    hp_when_healed: Mean,
    /// The damage to the heroes in this encounter.
    damage: FxHashMap<Source, i64>,
    /// The name of this fight's enemies, until one of them falls.
    whole_group: Option<&'a str>,
    /// The unit who counters, if that was the last event.
    countering: Option<UnitId>,
}

impl Observer for Counter<'_> {
    fn see(&mut self, event: Event, state: &State) {
        match event {
            Event::Start => self.count_stocks(state, |stock| &mut stock.at_start),
            Event::Encounter { choice } => self.begin_encounter(choice, state),
            Event::Round => {
                self.statistics.encounters[state.encounter].after(state.round - 1).going_on.add(Health::of(state));
            }
            Event::Waits { unit } => self.count_use(unit, None, state),
            Event::Uses(chosen) => {
                self.count_use(chosen.user, Some(chosen.action), state);
                self.count_healing(chosen, state);
            }
            Event::Damage { unit, amount, cause } if state.is_hero(unit) => {
                let source = self.source_of_damage(unit, cause, state);
                *self.run.damage.entry(source).or_default() += amount;
            }
            Event::Falls { unit } => self.count_fall(unit, state),
            // A rest raises the fallen too, but that is nobody's choice.
            Event::Rises { unit } if state.is_hero(unit) && state.using.is_some() => self.statistics.raised += 1,
            Event::Victory => self.end_fight(state),
            _ => {}
        }
        self.run.countering = if let Event::Counters { unit } = event { Some(unit) } else { None };
    }
}

impl<'a> Counter<'a> {
    fn new(battle: &'a Battle) -> Self {
        let can_be_fight = |&index: &usize| {
            battle.encounters[index].choices.iter().any(|choice| matches!(choice.event, level::Event::Fight(_)))
        };
        let fights: Vec<usize> = (0..battle.encounters.len()).filter(can_be_fight).collect();
        let none = Mean::default();
        let uncounted = |stock| StockStatistics { stock, at_start: none, at_last_fight: none, after_win: none };
        let statistics = Statistics {
            encounters: vec![EncounterStatistics::default(); battle.encounters.len()],
            falls: vec![0; battle.party.len()],
            stocks: Stock::all(battle).into_iter().map(uncounted).collect(),
            ..Statistics::default()
        };
        let last_fight = if fights.len() > 1 { fights.last().copied() } else { None };
        Self { battle, last_fight, statistics, run: RunCounts::default() }
    }

    fn count_stocks(&mut self, state: &State, moment: impl Fn(&mut StockStatistics) -> &mut Mean) {
        for stock in &mut self.statistics.stocks {
            let left = stock.stock.left(state);
            moment(stock).add(left);
        }
    }

    fn begin_encounter(&mut self, choice: usize, state: &State) {
        self.run.damage.clear();
        if state.is_in_fight() {
            self.run.whole_group = Some(&self.battle.encounters[state.encounter].choices[choice].name);
            if self.last_fight == Some(state.encounter) {
                self.count_stocks(state, |stock| &mut stock.at_last_fight);
            }
        }
    }

    fn count_use(&mut self, user: UnitId, action: Option<ActionId>, state: &State) {
        let usage = Usage { fighter: state.units[user].fighter, action, is_between_fights: !state.is_in_fight() };
        *self.run.uses.entry(usage).or_default() += 1;
    }

    /// Healing for the whole party counts for the hero who is most hurt.
    fn count_healing(&mut self, chosen: Move, state: &State) {
        let action = &self.battle.actions[chosen.action];
        if action.heal.is_none() || !state.is_hero(chosen.user) || !state.is_in_fight() {
            return;
        }
        let healed = match action.target {
            Target::Ally | Target::AnyAlly | Target::User => Set::of(chosen.target),
            Target::Allies | Target::WholeSide | Target::Everyone => state.standing_heroes(),
            Target::Fallen | Target::AllFallen | Target::Enemy | Target::Enemies | Target::RandomEnemy => return,
        };
        let shares = healed.into_iter().map(|hero| state.units[hero].hp as f64 / state.units[hero].max_hp as f64);
        self.run.hp_when_healed.add(shares.fold(1.0, f64::min));
    }

    fn source_of_damage(&self, victim: UnitId, cause: Cause, state: &State) -> Source {
        match (cause, state.using) {
            (Cause::Strike, Some(using)) => self.source_of_strike(victim, using.chosen, state),
            (Cause::Condition(condition), _) => Source::Condition(condition),
            (Cause::Strike | Cause::Regeneration | Cause::Encounter, _) => Source::Encounter,
        }
    }

    /// A counter comes while its victim's own action is under way, and is no part of that.
    fn source_of_strike(&self, victim: UnitId, under_way: Move, state: &State) -> Source {
        if victim == under_way.user
            && let Some(unit) = self.run.countering
            && let Some(attack) = self.battle.fighters[state.units[unit].fighter].basic_attack
        {
            return Source::Action(state.units[unit].fighter, attack);
        }
        Source::Action(state.units[under_way.user].fighter, under_way.action)
    }

    fn count_fall(&mut self, unit: UnitId, state: &State) {
        if state.is_hero(unit) {
            self.run.have_fallen.insert(unit);
            self.statistics.fallen += 1;
        } else if let Some(group) = self.run.whole_group.take() {
            let counts = self.statistics.felled_first.entry(group.to_owned()).or_default();
            *counts.entry(state.units[unit].fighter).or_default() += 1;
        }
    }

    fn end_fight(&mut self, state: &State) {
        let encounter = &mut self.statistics.encounters[state.encounter];
        encounter.rounds.add(state.round.into());
        let progress = encounter.after(state.round);
        progress.ended.add(Health::of(state));
        progress.endings += 1;
    }

    fn end_run(&mut self, ending: Ending, state: &State) {
        let run = std::mem::take(&mut self.run);
        self.statistics.runs += 1;
        for hero in run.have_fallen {
            self.statistics.falls[hero] += 1;
        }
        for (usage, times) in run.uses {
            self.statistics.uses.entry(usage).or_default().add(times.into());
        }
        if let Some(share) = run.hp_when_healed.value() {
            self.statistics.hp_when_healed.add(share);
        }
        if ending == Ending::Won {
            self.statistics.wins += 1;
            self.count_stocks(state, |stock| &mut stock.after_win);
            return;
        }
        if state.is_in_fight() {
            self.end_fight(state);
        }
        let encounter = &mut self.statistics.encounters[state.encounter];
        encounter.losses += 1;
        encounter.cut_off += u64::from(ending == Ending::CutOff);
        for (source, amount) in run.damage {
            *encounter.fatal_damage.entry(source).or_default() += amount;
        }
    }
}

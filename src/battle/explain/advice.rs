//! When to do what, for one hero against one enemy.
//!
//! A few rules are learned from the choices that the best play makes in some runs, and compared with its choices in
//! others. Then they are played themselves, so that the designer knows what following them is worth.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rule_list::{self, Example, Rule};
use super::watch::watch;
use crate::battle::event::{Event, Observer};
use crate::battle::level::{self, ActionId, Battle, ConditionId, FighterId, Resource};
use crate::battle::rules::{Driver, Game};
use crate::battle::run::{Ending, Player, Runner};
use crate::battle::sample::Tally;
use crate::battle::set::Set;
use crate::battle::solution::Play;
use crate::battle::state::{Move, State, UnitId};
use crate::result::odds::Chance;
use crate::support::budget::Budget;
use crate::support::error::Result;

pub const HERO: UnitId = 0;
const ENEMY: UnitId = 1;

/// About so many choices are learned from, and as many are compared.
const CHOICES: usize = 6_000;
/// These bound the work of learning. The options that are chosen most often are kept, and the first features.
const MOST_OPTIONS: usize = 10;
const MOST_FEATURES: usize = 12;
/// The share of choices that a rule must put right. Brief advice is tried first. But a rare choice can decide a run,
/// so if that advice falls short of the best play by more than `NEAR_ENOUGH`, fuller advice is tried too.
const BRIEF: f64 = 0.008;
const FULL: f64 = 0.001;
const NEAR_ENOUGH: f64 = 0.03;

#[derive(Debug)]
pub struct Advice {
    pub enemy: FighterId,
    /// The first that applies, and whose action can be used, is followed. The last always applies.
    pub steps: Vec<Step>,
    /// How often a player wins who follows them, and between fights does as the novice does.
    pub win: Chance,
}

#[derive(Debug)]
pub struct Step {
    /// `None` is waiting.
    pub action: Option<ActionId>,
    pub when: Vec<Bounds>,
    /// The share of the best play's choices that fall to this step.
    pub covers: f64,
    /// The share of those in which the best play does as it says. It is missing if there are none.
    pub agrees: Option<f64>,
}

/// Both ends are included, and one that is missing is open.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub feature: Feature,
    pub least: Option<i64>,
    pub most: Option<i64>,
}

/// A number that the player can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Hp(UnitId),
    Resource(UnitId, Resource),
    /// 1 under the condition, and else 0.
    Condition(UnitId, ConditionId),
    Round,
}

impl Advice {
    /// There is none unless the level's only fight is of one hero against one enemy. The `play` has this `chance`.
    pub fn of(battle: &Battle, play: &Play, chance: f64, budget: &Budget<'_>) -> Result<Option<Self>> {
        let Some(enemy) = only_enemy(battle) else { return Ok(None) };
        let [taught, held_back] = record(battle, play, budget)?;
        if taught.is_empty() || held_back.is_empty() {
            return Ok(None);
        }
        let terms = Terms::of(battle, &taught);
        let examples: Vec<Example> = taught.iter().map(|choice| terms.example(choice)).collect();
        let options: Vec<usize> = (0..terms.options.len()).collect();
        let advise = |least_share| -> Result<Self> {
            let rules = rule_list::learn(&examples, &options, terms.fallback(battle), least_share);
            let win = Follower { terms: &terms, rules: &rules, moves: Vec::new() }.measure(battle, budget)?;
            Ok(Self { enemy, steps: terms.steps(&rules, &held_back), win })
        };
        let brief = advise(BRIEF)?;
        if brief.win.value >= chance - NEAR_ENOUGH {
            return Ok(Some(brief));
        }
        let full = advise(FULL)?;
        Ok(Some(if full.win.value > brief.win.value { full } else { brief }))
    }

    /// The share of the best play's choices that are as the steps say.
    pub fn agreement(&self) -> f64 {
        self.steps.iter().map(|step| step.covers * step.agrees.unwrap_or(0.0)).sum()
    }
}

impl Feature {
    fn all(battle: &Battle) -> Vec<Self> {
        let pools = |unit| (0..battle.pools.len()).map(move |pool| Self::Resource(unit, Resource::Pool(pool)));
        let mut features = vec![Self::Hp(HERO), Self::Hp(ENEMY)];
        for condition in 0..battle.conditions.len() {
            features.extend([Self::Condition(HERO, condition), Self::Condition(ENEMY, condition)]);
        }
        features.extend(pools(HERO));
        features.extend((0..battle.supplies.len()).map(|supply| Self::Resource(HERO, Resource::Supply(supply))));
        features.extend(pools(ENEMY));
        if battle.reads_round() {
            features.push(Self::Round);
        }
        features
    }

    fn value(self, state: &State) -> i64 {
        match self {
            Self::Hp(unit) => state.units[unit].hp,
            Self::Resource(unit, resource) => state.available(unit, resource),
            Self::Condition(unit, condition) => state.units[unit].conditions.contains(condition).into(),
            Self::Round => state.round.into(),
        }
    }

    /// Whose it is. A supply and the round are nobody's.
    pub fn owner(self) -> Option<UnitId> {
        match self {
            Self::Resource(_, Resource::Supply(_)) | Self::Round => None,
            Self::Hp(unit) | Self::Resource(unit, _) | Self::Condition(unit, _) => Some(unit),
        }
    }

    pub fn name(self, battle: &Battle) -> &str {
        match self {
            Self::Hp(_) => "hp",
            Self::Resource(_, Resource::Pool(pool)) => &battle.pools[pool],
            Self::Resource(_, Resource::Supply(supply)) => &battle.supplies[supply].name,
            Self::Condition(_, condition) => &battle.conditions[condition].name,
            Self::Round => "round",
        }
    }
}

fn only_enemy(battle: &Battle) -> Option<FighterId> {
    let mut fights = Vec::new();
    for choice in battle.encounters.iter().flat_map(|encounter| &encounter.choices) {
        if let level::Event::Fight(enemies) = &choice.event {
            fights.push(enemies.as_slice());
        }
    }
    match (&battle.party[..], &fights[..]) {
        ([_], [[enemy]]) => Some(*enemy),
        _ => None,
    }
}

/// What the hero did in a fight, and what they saw as they chose it.
struct Choice {
    state: State,
    /// What they could have done.
    moves: Vec<Move>,
    action: Option<ActionId>,
}

/// The choices of the even runs, and those of the odd ones.
fn record(battle: &Battle, play: &Play, budget: &Budget<'_>) -> Result<[Vec<Choice>; 2]> {
    let mut runner = Runner::new(battle, Recorder::default(), budget);
    let mut halves = [Vec::new(), Vec::new()];
    watch(|seed| {
        let run = play.run(&mut runner, seed)?;
        for (state, action) in std::mem::take(&mut runner.observer().choices) {
            let moves = runner.moves_at(&state)?;
            halves[seed as usize % 2].push(Choice { state, moves, action });
        }
        Ok(if halves.iter().all(|half| half.len() >= CHOICES) { None } else { Some(run) })
    })?;
    Ok(halves)
}

#[derive(Default)]
struct Recorder {
    choices: Vec<(State, Option<ActionId>)>,
}

impl Observer for Recorder {
    fn see(&mut self, event: Event, state: &State) {
        if let Event::Chooses(chosen) = event
            && state.is_in_fight()
        {
            self.choices.push((state.clone(), chosen.map(|chosen| chosen.action)));
        }
    }
}

/// What the numbers in rules stand for.
struct Terms {
    /// Those that are not always the same.
    features: Vec<Feature>,
    /// The most often chosen comes first. Waiting is always among them.
    options: Vec<Option<ActionId>>,
}

impl Terms {
    fn of(battle: &Battle, choices: &[Choice]) -> Self {
        let mut features = Feature::all(battle);
        features
            .retain(|feature| choices.iter().any(|it| feature.value(&it.state) != feature.value(&choices[0].state)));
        features.truncate(MOST_FEATURES);

        let mut counts: BTreeMap<Option<ActionId>, usize> = BTreeMap::new();
        for choice in choices {
            *counts.entry(choice.action).or_default() += 1;
        }
        let mut options: Vec<Option<ActionId>> = counts.keys().copied().collect();
        options.sort_by_key(|option| Reverse(counts[option]));
        options.truncate(MOST_OPTIONS);
        if !options.contains(&None) {
            options.push(None);
        }
        Self { features, options }
    }

    /// The first option that can always be taken, and ends the turn.
    fn fallback(&self, battle: &Battle) -> usize {
        let is_plain = |action: &level::Action| action.cost.is_empty() && action.when.is_none() && !action.is_quick;
        self.options.iter().take_while(|option| option.is_some_and(|id| !is_plain(&battle.actions[id]))).count()
    }

    fn values(&self, state: &State) -> Vec<i64> {
        self.features.iter().map(|feature| feature.value(state)).collect()
    }

    /// The options that are waiting, or an action that `is_possible`.
    fn possible(&self, is_possible: impl Fn(ActionId) -> bool) -> Set {
        (0..self.options.len()).filter(|&option| self.options[option].is_none_or(&is_possible)).collect()
    }

    fn example(&self, choice: &Choice) -> Example {
        let possible = self.possible(|action| choice.moves.iter().any(|usable| usable.action == action));
        let chosen = self.options.iter().position(|&option| option == choice.action).unwrap_or(self.options.len());
        Example { features: self.values(&choice.state), possible, chosen }
    }

    /// The rules, each compared with these `choices`.
    fn steps(&self, rules: &[Rule], choices: &[Choice]) -> Vec<Step> {
        let mut covered = vec![0_u32; rules.len()];
        let mut agreed = vec![0_u32; rules.len()];
        for example in choices.iter().map(|choice| self.example(choice)) {
            if let Some(place) = rules.iter().position(|rule| rule.applies(&example.features, example.possible)) {
                covered[place] += 1;
                agreed[place] += u32::from(rules[place].option == example.chosen);
            }
        }
        let mut steps = Vec::new();
        for (place, rule) in rules.iter().enumerate() {
            let bounds = |test: &rule_list::Test| Bounds {
                feature: self.features[test.feature],
                least: test.least,
                most: test.most,
            };
            steps.push(Step {
                action: self.options[rule.option],
                when: rule.tests.iter().map(bounds).collect(),
                covers: f64::from(covered[place]) / choices.len() as f64,
                agrees: (covered[place] > 0).then(|| f64::from(agreed[place]) / f64::from(covered[place])),
            });
        }
        steps
    }
}

/// A player who follows the rules.
struct Follower<'a> {
    terms: &'a Terms,
    rules: &'a [Rule],
    moves: Vec<Move>,
}

impl Player for Follower<'_> {
    fn choose<D: Driver>(&mut self, game: &mut Game<'_, D>) -> Result<()> {
        if !game.state.is_in_fight() {
            return game.play_as_novice();
        }
        game.moves(&mut self.moves)?;
        let move_with = |action: ActionId| self.moves.iter().copied().find(|chosen| chosen.action == action);
        let values = self.terms.values(&game.state);
        let possible = self.terms.possible(|action| move_with(action).is_some());
        let rule = self.rules.iter().find(|rule| rule.applies(&values, possible));
        game.play(rule.and_then(|rule| self.terms.options[rule.option]).and_then(move_with));
        Ok(())
    }
}

impl Follower<'_> {
    /// Its runs are not those that the rules were learned from.
    fn measure(mut self, battle: &Battle, budget: &Budget<'_>) -> Result<Chance> {
        const FIRST_SEED: u64 = 1 << 20;
        let mut runner = Runner::new(battle, (), budget);
        let mut tally = Tally::default();
        watch(|seed| {
            let run = runner.run(&mut self, FIRST_SEED + seed)?;
            tally.runs += 1;
            tally.wins += u64::from(run.ending == Ending::Won);
            Ok(Some(run))
        })?;
        Ok(tally.chance())
    }
}

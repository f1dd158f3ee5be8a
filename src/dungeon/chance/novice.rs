//! The player who does not plan.
//!
//! The novice takes every key, medkit and gain in reach, buys offers in reach at random while they can pay, and enters
//! a goal once one is in reach. Otherwise they choose evenly among the doors that they can open, the enemies that they
//! have any chance to survive, and the one-way steps. A one-way step that they have come round from is floor to them,
//! as a door is once it is open.
//!
//! A small level is worked out exactly, over all positions and healths. Any other is played many times, from a fixed
//! seed.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::dungeon::Dungeon;
use crate::dungeon::damage::{FairDice, HealthNeed, ThingDamage};
use crate::dungeon::effort::{Effort, GaveUp, unless_too_large};
use crate::dungeon::graph::{Detail, Exploration, MOST_NODES, MapEvents, MapGraph, MapThing, NodeId, START, safe};
use crate::formula::Distribution;
use crate::result::odds::{Basis, Chance, USUAL_MARGIN, wilson_margin};
use crate::support::budget::{Budget, Meter, Stopped};

/// Table entries and nodes looked at, past which the exact way gives up.
const EXACT_WORK: u64 = 400_000;
/// Nodes looked at, past which sampling stops with a wider margin.
const SAMPLING_WORK: u64 = 40_000_000;
/// Runs that are sampled whatever work they take.
const FEWEST_RUNS: u32 = 10;
/// Runs between two looks at the margin.
const BATCH: u32 = 250;

/// How the runs of novices end. Each share is of all runs.
#[derive(Clone, Debug, Default)]
pub struct Novice {
    pub wins: f64,
    /// By the cell in which they die.
    pub deaths: BTreeMap<usize, f64>,
    /// By the cell of the last door, enemy, offer or one-way step that they chose, or else the start.
    pub stuck: BTreeMap<usize, f64>,
    /// It is 0 where the shares are exact.
    pub margin: f64,
}

impl Novice {
    /// Gives `None` where the map or the rolls are past all limits.
    pub fn play(dungeon: &Dungeon, health: i64, budget: &Budget<'_>) -> Result<Option<Self>, Stopped> {
        unless_too_large(Self::with_exact_work(dungeon, health, EXACT_WORK, budget))
    }

    pub(in crate::dungeon) fn with_exact_work(
        dungeon: &Dungeon,
        health: i64,
        exact_work: u64,
        budget: &Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let events = MapEvents::new(dungeon);
        // The surroundings of the start will do for a vast map, if no novice gets out of them.
        let graph = &MapGraph::new(&events, Detail::Everything, MOST_NODES, &mut Effort::at_most(u64::MAX, budget))?;
        if !graph.can_unlock(&graph.first_position(), START) {
            return Ok(Self { stuck: [(dungeon.start, 1.0)].into(), ..Self::default() });
        }
        let rules = NoviceRules { graph, dice: FairDice::new(dungeon, budget), health, cap: dungeon.cap(health) };
        let novice = match ExactRuns::new(&rules, exact_work, budget).finish() {
            Err(GaveUp::TooLarge) => SampledRuns::new(&rules, budget).finish(),
            exact => exact,
        };
        rules.dice.check()?;
        novice
    }

    pub fn chance(&self) -> Chance {
        let basis = if self.margin > 0.0 { Basis::Sampled { margin: self.margin } } else { Basis::Exact };
        Chance { value: self.wins, basis }
    }
}

/// What a novice does and may choose.
struct NoviceRules<'a> {
    graph: &'a MapGraph<'a>,
    dice: FairDice<'a>,
    /// The health that the novice starts with.
    health: i64,
    cap: i64,
}

impl NoviceRules<'_> {
    /// Enters the node at this place in the frontier, and then, unless it is the goal, all in reach that is no
    /// obstacle. `take` is given each damage.
    fn enter(
        &self,
        exploration: &mut Exploration,
        place: usize,
        mut take: impl FnMut(ThingDamage),
    ) -> Result<(), GaveUp> {
        let graph = self.graph;
        let node = exploration.frontier[place];
        let first_new = if graph.is_directed() { 0 } else { exploration.frontier.len() - 1 };
        let mut meet = |_, thing: &MapThing, strength| {
            if thing.content != MapThing::DROPPED {
                take(self.dice.damage(thing.content, strength));
            }
        };
        exploration.enter(graph, place, &mut meet);
        if graph.is_directed() && !graph.is_goal(node) {
            // Any node may be the one that makes a way back from a one-way step.
            exploration.enter_all(graph, |position, node| safe::for_a_novice(graph, position, node), &mut meet);
        } else if !graph.is_goal(node) {
            // Only a thing that stands in several nodes can clear one that was in reach before.
            let first = if graph.has_shared_things { 0 } else { first_new };
            exploration.enter_each(graph, first, |position, node| safe::for_a_novice(graph, position, node), &mut meet);
        }
        if !graph.is_whole && exploration.frontier.iter().skip(first_new).any(|&node| graph.nodes[node].is_rim) {
            return Err(GaveUp::TooLarge);
        }
        Ok(())
    }

    /// The places in the frontier of the offers that can be bought, or else of the goals that can be entered. If there
    /// are any, the novice takes one of them.
    #[inline]
    fn first_choices(&self, exploration: &Exploration) -> Vec<usize> {
        let graph = self.graph;
        let Exploration { position, frontier } = exploration;
        if graph.has_offers() {
            let can_buy = |&place: &usize| {
                let node = frontier[place];
                graph.offer(node).is_some()
                    && graph.can_unlock(position, node)
                    && !self.has_earlier_twin(exploration, node)
            };
            let offers: Vec<usize> = (0..frontier.len()).filter(can_buy).collect();
            if !offers.is_empty() {
                return offers;
            }
        }
        let open = graph.goals.iter().filter(|&&goal| position.reached[goal] && graph.can_unlock(position, goal));
        open.filter_map(|&goal| exploration.place_of(goal)).collect()
    }

    /// The least health with which the node at this place in the frontier is a choice, if it is one with any.
    #[inline]
    fn health_to_choose(&self, exploration: &Exploration, place: usize) -> Option<i64> {
        let graph = self.graph;
        let position = &exploration.position;
        let node = exploration.frontier[place];
        if !graph.can_unlock(position, node) || (graph.has_shared_things && self.has_earlier_twin(exploration, node)) {
            return None;
        }
        let mut amounts = graph
            .meetings_in(position, node)
            .map(|(thing, strength)| self.dice.damage(thing.content, strength).least());
        let need = if graph.things(node).len() == 1 {
            HealthNeed::of(std::iter::once(amounts.next().unwrap_or(Some(0))), 1)
        } else {
            HealthNeed::of(amounts.collect::<Vec<_>>().into_iter(), 1)
        };
        need?.under_cap(self.cap)
    }

    /// Whether an earlier node of the frontier holds the very same things. The pieces of an object are only one choice.
    fn has_earlier_twin(&self, exploration: &Exploration, node: NodeId) -> bool {
        let numbers = |node| self.graph.things(node).iter().map(|thing| thing.number);
        let is_twin = |&other: &NodeId| other < node && numbers(other).eq(numbers(node)) && !self.graph.is_goal(other);
        let has_things = self.graph.things_to_meet(&exploration.position, node).next().is_some();
        has_things && exploration.frontier.iter().any(is_twin)
    }

    fn cell(&self, node: NodeId) -> usize {
        self.graph.landmark(node)
    }
}

/// Follows all novices at once. A [`Distribution`] of `runs` gives the share of all runs at each health.
struct ExactRuns<'a> {
    rules: &'a NoviceRules<'a>,
    effort: Effort<'a>,
    meter: Meter<'a>,
    endings: Novice,
    /// Whether no run can have failed so far.
    is_certain: bool,
    /// The runs that have a choice to make, by their position.
    waiting: BTreeMap<(usize, FixedBitSet), (Exploration, Distribution)>,
}

impl<'a> ExactRuns<'a> {
    fn new(rules: &'a NoviceRules<'a>, most_work: u64, budget: &Budget<'a>) -> Self {
        Self {
            rules,
            effort: Effort::at_most(most_work, budget),
            meter: budget.meter(),
            endings: Novice::default(),
            is_certain: true,
            waiting: BTreeMap::new(),
        }
    }

    fn finish(mut self) -> Result<Novice, GaveUp> {
        self.enter(Exploration::of_a_novice(self.rules.graph), 0, Distribution::certain(self.rules.health))?;
        while let Some((_, (exploration, runs))) = self.waiting.pop_first() {
            match self.rules.first_choices(&exploration)[..] {
                [] => self.choose(&exploration, &runs)?,
                [place] => self.enter(exploration, place, runs)?,
                ref places => self.share_out(&exploration, runs, places)?,
            }
        }
        let wins = if self.is_certain { 1.0 } else { self.endings.wins.min(1.0_f64.next_down()) };
        Ok(Novice { wins, ..self.endings })
    }

    /// Shares the runs evenly among the nodes at these places in the frontier.
    fn share_out(&mut self, exploration: &Exploration, mut runs: Distribution, places: &[usize]) -> Result<(), GaveUp> {
        for share in &mut runs.chances {
            *share /= places.len() as f64;
        }
        for &place in places {
            self.enter(exploration.clone(), place, runs.clone())?;
        }
        Ok(())
    }

    /// Shares the runs at each health evenly among the choices that they have.
    fn choose(&mut self, exploration: &Exploration, runs: &Distribution) -> Result<(), GaveUp> {
        let mut choices = Vec::new();
        for place in 0..exploration.frontier.len() {
            if let Some(least) = self.rules.health_to_choose(exploration, place) {
                choices.push((place, least));
            }
        }
        self.effort.spend(choices.len() * (runs.chances.len() + choices.len() / 4))?;
        let choices_with = |health: i64| choices.iter().filter(|&&(_, least)| least <= health).count();
        let shares: Vec<(i64, f64)> =
            runs.outcomes().map(|(health, share)| (health, share / choices_with(health) as f64)).collect();
        for &(place, least) in &choices {
            let choosers = Distribution::below(i64::MAX, shares.iter().copied().filter(|&(health, _)| health >= least));
            if !choosers.chances.is_empty() {
                self.enter(exploration.clone(), place, choosers)?;
            }
        }
        Ok(())
    }

    /// Takes `runs` into the node at this place in the frontier. They end there, or wait for their next choice.
    fn enter(&mut self, mut exploration: Exploration, place: usize, mut runs: Distribution) -> Result<(), GaveUp> {
        let graph = self.rules.graph;
        let node = exploration.frontier[place];
        let mut damages = Vec::new();
        self.rules.enter(&mut exploration, place, |damage| damages.push(damage))?;
        self.effort.spend(40 + graph.nodes.len() / 4)?;
        for damage in &damages {
            runs = self.take_damage(&runs, damage, node)?;
        }
        if graph.is_goal(node) {
            self.endings.wins += runs.total();
            return Ok(());
        }
        self.remove_the_stuck(&mut runs, &exploration, node);
        if runs.chances.is_empty() {
            return Ok(());
        }
        let key = graph.progress(&exploration.position);
        let nobody = Distribution { least: runs.least, chances: Vec::new() };
        let (_, all) = self.waiting.entry(key).or_insert((exploration, nobody));
        self.effort.spend(runs.least.abs_diff(all.least) as usize)?;
        *all = runs.or(all);
        Ok(())
    }

    /// Gives the runs that live, and counts the others as dead in `node`.
    fn take_damage(&mut self, runs: &Distribution, damage: &ThingDamage, node: NodeId) -> Result<Distribution, GaveUp> {
        let amounts = damage.with_distribution(0, |amounts| amounts.chances.len())?;
        self.effort.spend((runs.chances.len() + 1) * (amounts / 16 + 1))?;
        let survivors = damage.apply(runs, self.rules.cap, &mut self.meter)?;
        let may_kill = !runs.chances.is_empty() && damage.most().is_none_or(|most| most >= runs.least);
        if may_kill {
            *self.endings.deaths.entry(self.rules.cell(node)).or_default() +=
                (runs.total() - survivors.total()).max(0.0);
            self.is_certain = false;
        }
        Ok(survivors)
    }

    /// Takes out the runs that have too little health for any choice, and counts them as stuck after `node`.
    fn remove_the_stuck(&mut self, runs: &mut Distribution, exploration: &Exploration, node: NodeId) {
        if !self.rules.first_choices(exploration).is_empty() {
            return;
        }
        let needs = (0..exploration.frontier.len()).filter_map(|place| self.rules.health_to_choose(exploration, place));
        let least = needs.min().unwrap_or(i64::MAX);
        let stuck = least.saturating_sub(runs.least).clamp(0, runs.chances.len() as i64);
        if stuck > 0 {
            let share: f64 = runs.chances.drain(..stuck as usize).sum();
            *self.endings.stuck.entry(self.rules.cell(node)).or_default() += share;
            runs.least += stuck;
            self.is_certain = false;
        }
    }
}

/// Plays one novice after another.
struct SampledRuns<'a> {
    rules: &'a NoviceRules<'a>,
    effort: Effort<'a>,
    random: fastrand::Rng,
    /// It holds counts of runs until they are all played.
    endings: Novice,
}

impl<'a> SampledRuns<'a> {
    fn new(rules: &'a NoviceRules<'a>, budget: &Budget<'a>) -> Self {
        let effort = Effort::at_most(u64::MAX, budget);
        Self { rules, effort, random: fastrand::Rng::with_seed(1), endings: Novice::default() }
    }

    fn finish(mut self) -> Result<Novice, GaveUp> {
        let mut runs = 0;
        while !self.is_enough(runs) {
            self.play_once()?;
            runs += 1;
        }
        let mut novice = self.endings;
        let runs = f64::from(runs);
        novice.margin = wilson_margin(novice.wins, runs, 1.96).max(USUAL_MARGIN);
        novice.wins = (novice.wins / runs * 1e4).round() / 1e4;
        for count in novice.deaths.values_mut().chain(novice.stuck.values_mut()) {
            *count /= runs;
        }
        Ok(novice)
    }

    /// Sampling goes on until an interval that holds 99 times in 100 is narrow enough. That more than makes up for
    /// stopping as soon as it is.
    fn is_enough(&self, runs: u32) -> bool {
        if runs < FEWEST_RUNS {
            return false;
        }
        self.effort.spent() >= SAMPLING_WORK
            || (runs.is_multiple_of(BATCH) && wilson_margin(self.endings.wins, runs.into(), 2.58) <= USUAL_MARGIN)
    }

    /// Plays one run, and counts how it ends.
    fn play_once(&mut self) -> Result<(), GaveUp> {
        let rules = self.rules;
        let mut exploration = Exploration::of_a_novice(rules.graph);
        let mut place = 0;
        let mut health = rules.health;
        self.effort.spend(rules.graph.nodes.len() / 256)?;
        let count = loop {
            let node = exploration.frontier[place];
            health = self.enter(&mut exploration, place, health)?;
            if health <= 0 {
                break self.endings.deaths.entry(rules.cell(node)).or_default();
            }
            if rules.graph.is_goal(node) {
                break &mut self.endings.wins;
            }
            match self.choose(&mut exploration, health)? {
                Some(next) => place = next,
                None => break self.endings.stuck.entry(rules.cell(node)).or_default(),
            }
        };
        *count += 1.0;
        Ok(())
    }

    /// Enters the node at this place in the frontier, and gives the health that is left.
    #[inline]
    fn enter(&mut self, exploration: &mut Exploration, place: usize, mut health: i64) -> Result<i64, GaveUp> {
        let rules = self.rules;
        let mut things = 0;
        let mut failure = None;
        rules.enter(exploration, place, |damage| {
            things += 1;
            if health > 0 {
                match damage.sample(health, &mut self.random) {
                    Ok(amount) => health = rules.cap.min(health - amount),
                    Err(gave_up) => failure = Some(gave_up),
                }
            }
        })?;
        let graph = rules.graph;
        let scans_frontier = graph.has_shared_things || graph.has_offers() || graph.is_directed();
        self.effort.spend(things + if scans_frontier { exploration.frontier.len() } else { 1 })?;
        match failure {
            Some(gave_up) => Err(gave_up),
            None => Ok(health),
        }
    }

    /// The place in the frontier of a choice that is drawn evenly. What is drawn and is no choice
    /// goes to the back, so that it is not drawn again.
    #[inline]
    fn choose(&mut self, exploration: &mut Exploration, health: i64) -> Result<Option<usize>, GaveUp> {
        match self.rules.first_choices(exploration)[..] {
            [] => {}
            [place] => return Ok(Some(place)),
            ref places => return Ok(Some(places[self.random.u32(..places.len() as u32) as usize])),
        }
        let count = exploration.frontier.len();
        for last in (0..count).rev() {
            exploration.frontier.swap(self.random.u32(..=last as u32) as usize, last);
            if self.rules.health_to_choose(exploration, last).is_some_and(|least| least <= health) {
                self.effort.spend(count - last)?;
                return Ok(Some(last));
            }
        }
        self.effort.spend(count)?;
        Ok(None)
    }
}

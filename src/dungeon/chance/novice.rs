//! The player who does not plan.
//!
//! The novice takes every key, medkit and gain in reach, and enters the goal once it is in reach. Otherwise they choose
//! evenly among the doors that they can open and the enemies that they have any chance to survive. A small level is
//! worked out exactly, over all positions and healths. Any other is played many times, from a fixed seed.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::blow::{Blow, Blows, TooWide, need};
use crate::dungeon::Dungeon;
use crate::dungeon::cells::Cells;
use crate::dungeon::layout::{Layout, Progress, Thing};
use crate::dungeon::regions::{NodeId, START};
use crate::hero::Distribution;
use crate::odds::{Basis, Chance, USUAL_MARGIN};

/// Table entries and nodes looked at, past which the exact way gives up.
const EXACT_WORK: usize = 400_000;
/// Nodes looked at, past which sampling stops with a wider margin.
const SAMPLING_WORK: usize = 40_000_000;

/// How runs end. Each share is of all runs.
#[derive(Clone, Debug, Default)]
pub struct Novice {
    pub wins: f64,
    /// By the cell in which they die.
    pub deaths: BTreeMap<usize, f64>,
    /// By the cell of the last door or enemy that they chose, or else the start.
    pub stuck: BTreeMap<usize, f64>,
    /// 0 where the shares are exact.
    pub margin: f64,
}

impl Novice {
    /// Nothing where the map or the rolls are past all limits.
    pub fn new(dungeon: &Dungeon, health: i64) -> Option<Self> {
        Self::within(dungeon, health, EXACT_WORK)
    }

    pub(in crate::dungeon) fn within(dungeon: &Dungeon, health: i64, exact_work: usize) -> Option<Self> {
        let cells = Cells::new(dungeon);
        let layout = &Layout::new(&cells, |_| true)?;
        let player = Player { layout, blows: Blows::new(dungeon), health, cap: dungeon.cap(health) };
        if !layout.can_unlock(&layout.begin(), START) {
            return Some(Self { stuck: [(dungeon.start, 1.0)].into(), ..Self::default() });
        }
        player.exactly(exact_work).or_else(|_| player.by_sampling()).ok()
    }

    pub fn estimate(&self) -> Chance {
        let basis = if self.margin > 0.0 { Basis::Sampled { margin: self.margin } } else { Basis::Exact };
        Chance { value: self.wins, basis }
    }
}

struct Player<'a> {
    layout: &'a Layout<'a>,
    blows: Blows<'a>,
    health: i64,
    cap: i64,
}

impl Player<'_> {
    /// Enters the node at this place in the frontier, and then, unless it is the goal, all in reach that is no obstacle.
    /// `take` is given each blow.
    fn enter(&self, progress: &mut Progress, place: usize, mut take: impl FnMut(Blow)) -> Result<(), TooWide> {
        let (layout, node, first) = (self.layout, progress.frontier[place], progress.frontier.len() - 1);
        let mut meet = |_, thing: &Thing, strength| take(self.blows.of(thing.content, strength));
        layout.enter(progress, place, &mut meet);
        let is_free = |progress: &Progress, node| !layout.fresh(progress, node).any(|thing| thing.is_obstacle);
        if Some(node) != layout.goal {
            // Only a thing that stands in several nodes can clear one that was in reach before.
            layout.sweep(progress, if layout.has_shared_things { 0 } else { first }, is_free, &mut meet);
        }
        // The rim of a map that was cut short.
        let is_cut =
            !layout.regions.is_whole() && progress.frontier.iter().skip(first).any(|&it| it >= layout.regions.rim);
        if is_cut { Err(TooWide) } else { Ok(()) }
    }

    /// The place of the goal in the frontier, if it can be entered.
    fn goal(&self, progress: &Progress) -> Option<usize> {
        let layout = self.layout;
        progress.place(layout.goal.filter(|&goal| progress.reached[goal] && layout.can_unlock(progress, goal))?)
    }

    /// The least health with which the node at this place in the frontier is a choice. Of an object's pieces, one is.
    #[inline]
    fn threshold(&self, progress: &Progress, place: usize) -> Option<i64> {
        let (layout, node) = (self.layout, progress.frontier[place]);
        let is_twin =
            |&other: &NodeId| other < node && layout.held(other) == layout.held(node) && Some(other) != layout.goal;
        if !layout.can_unlock(progress, node) || (layout.has_shared_things && progress.frontier.iter().any(is_twin)) {
            return None;
        }
        let mut strength = progress.strength;
        let mut damages = layout.fresh(progress, node).map(|thing| {
            let damage = self.blows.of(thing.content, strength).least();
            strength = layout.cells.strength_after(thing.deeds[0], strength);
            damage
        });
        match layout.held(node).len() {
            1 => need([damages.next()?].into_iter(), 1, self.cap),
            _ => need(damages.collect::<Vec<_>>().into_iter(), 1, self.cap),
        }
    }

    fn exactly(&self, mut work: usize) -> Result<Novice, TooWide> {
        let (layout, mut novice, mut is_certain) = (self.layout, Novice::default(), true);
        let mut spend = |more: usize| work.checked_sub(more).map(|left| work = left).ok_or(TooWide);
        let mut waiting: BTreeMap<(usize, FixedBitSet), (Progress, Distribution)> = BTreeMap::new();
        let mut moves = vec![(layout.begin(), 0, Distribution::certain(self.health))];
        loop {
            for (mut progress, place, mut runs) in moves.drain(..) {
                let (node, mut blows) = (progress.frontier[place], Vec::new());
                self.enter(&mut progress, place, |blow| blows.push(blow))?;
                spend(40 + layout.count() / 4)?;
                for blow in blows {
                    let alive = runs.total();
                    spend(
                        blow.with_damages(0, |damages| (runs.chances.len() + 1) * (damages.chances.len() / 16 + 1))?,
                    )?;
                    let may_kill = !runs.chances.is_empty() && blow.most().is_none_or(|most| most >= runs.least);
                    runs = blow.carry(&runs, self.cap)?;
                    if may_kill {
                        *novice.deaths.entry(layout.regions.cell(node)).or_default() += (alive - runs.total()).max(0.0);
                        is_certain = false;
                    }
                }
                if Some(node) == layout.goal {
                    novice.wins += runs.total();
                    continue;
                }
                let least = (0..progress.frontier.len()).filter_map(|place| self.threshold(&progress, place)).min();
                let least = if self.goal(&progress).is_some() { 1 } else { least.unwrap_or(i64::MAX) };
                let stuck = least.saturating_sub(runs.least).clamp(0, runs.chances.len() as i64);
                if stuck > 0 {
                    *novice.stuck.entry(layout.regions.cell(node)).or_default() +=
                        runs.chances.drain(..stuck as usize).sum::<f64>();
                    (runs.least, is_certain) = (runs.least + stuck, false);
                }
                if !runs.chances.is_empty() {
                    let key = (progress.acted.count_ones(..), progress.acted.clone());
                    let (_, all) = waiting
                        .entry(key)
                        .or_insert((progress, Distribution { least: runs.least, chances: Vec::new() }));
                    spend(runs.least.abs_diff(all.least) as usize)?;
                    *all = runs.or(all);
                }
            }
            let Some((_, (progress, runs))) = waiting.pop_first() else { break };
            if let Some(place) = self.goal(&progress) {
                moves.push((progress, place, runs));
                continue;
            }
            let choices =
                (0..progress.frontier.len()).filter_map(|place| Some((place, self.threshold(&progress, place)?)));
            let choices: Vec<(usize, i64)> = choices.collect();
            spend(choices.len() * (runs.chances.len() + choices.len() / 4))?;
            let share = |(health, share): (i64, f64)| {
                (health, share / choices.iter().filter(|it| it.1 <= health).count() as f64)
            };
            let shares: Vec<(i64, f64)> = runs.outcomes().map(share).collect();
            for &(place, least) in &choices {
                let runs = Distribution::below(i64::MAX, shares.iter().copied().filter(|&(health, _)| health >= least));
                moves.extend((!runs.chances.is_empty()).then(|| (progress.clone(), place, runs)));
            }
        }
        Ok(Novice { wins: if is_certain { 1.0 } else { novice.wins.min(1.0_f64.next_down()) }, ..novice })
    }

    fn by_sampling(&self) -> Result<Novice, TooWide> {
        let (mut novice, mut random, mut runs, mut work) = (Novice::default(), fastrand::Rng::with_seed(1), 0, 0);
        // Wilson's interval. Sampling goes on until one that holds 99 times in 100 is narrow enough, which more than
        // makes up for stopping as soon as it is.
        let margin = |wins: f64, runs: f64, z: f64| {
            let spread = z * (wins * (runs - wins) / runs + z * z / 4.0).sqrt();
            (spread + z * z * (wins / runs - 0.5).abs()) / (runs + z * z)
        };
        while runs < 10
            || (work < SAMPLING_WORK && (runs % 250 > 0 || margin(novice.wins, runs.into(), 2.58) > USUAL_MARGIN))
        {
            self.run(&mut novice, &mut random, &mut work)?;
            runs += 1;
        }
        novice.margin = margin(novice.wins, runs.into(), 1.96).max(USUAL_MARGIN);
        for count in novice.deaths.values_mut().chain(novice.stuck.values_mut()).chain([&mut novice.wins]) {
            *count /= f64::from(runs);
        }
        Ok(Novice { wins: (novice.wins * 1e4).round() / 1e4, ..novice })
    }

    /// Plays once, and counts how that ends.
    fn run(&self, novice: &mut Novice, random: &mut fastrand::Rng, work: &mut usize) -> Result<(), TooWide> {
        let layout = self.layout;
        let (mut progress, mut place, mut health) = (layout.begin(), 0, Ok(self.health));
        *work += layout.count() / 256;
        loop {
            let node = progress.frontier[place];
            self.enter(&mut progress, place, |blow| {
                health = health.and_then(|it| Ok(if it > 0 { self.cap.min(it - blow.throw(it, random)?) } else { it }));
                *work += 1;
            })?;
            *work += if layout.has_shared_things { progress.frontier.len() } else { 1 };
            let health = health?;
            let end = match self.goal(&progress) {
                _ if health <= 0 => novice.deaths.entry(layout.regions.cell(node)).or_default(),
                _ if Some(node) == layout.goal => &mut novice.wins,
                goal if let Some(next) = goal.or_else(|| self.choose(&mut progress, health, random, work)) => {
                    place = next;
                    continue;
                }
                _ => novice.stuck.entry(layout.regions.cell(node)).or_default(),
            };
            *end += 1.0;
            return Ok(());
        }
    }

    /// The place in the frontier of a choice that is drawn evenly. What is drawn and is no choice goes to the back.
    fn choose(
        &self,
        progress: &mut Progress,
        health: i64,
        random: &mut fastrand::Rng,
        work: &mut usize,
    ) -> Option<usize> {
        (0..progress.frontier.len()).rev().find(|&last| {
            progress.frontier.swap(random.u32(..=last as u32) as usize, last);
            *work += 1;
            self.threshold(progress, last).is_some_and(|least| least <= health)
        })
    }
}

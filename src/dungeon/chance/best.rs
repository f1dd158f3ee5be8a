//! The chance of the best player, who knows the map, sees their health after each thing, and then chooses the next.
//!
//! A pass forwards lists the positions that can occur, each with the healths that it can have. A pass backwards gives
//! each position a table of chances over those healths: the best of its moves, each a convolution of the next table.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::choices::{Choice, Choices, FourWayChoices, RightDownChoices};
use super::route::uncertain;
use crate::dungeon::damage::{FairDice, HealthNeed, ThingDamage};
use crate::dungeon::effort::{GaveUp, unless_too_large};
use crate::dungeon::graph::{Detail, MapEvents, MapGraph};
use crate::dungeon::{Dungeon, Moves, Path};
use crate::formula::Distribution;
use crate::formula::convolution::try_convolve;
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::{limits, memory};

/// Roughly how many multiplications take a nanosecond.
const MULTIPLICATIONS_PER_NANOSECOND: u64 = 4;

/// The best player's chances for some starting healths.
pub struct BestPlay {
    table: ChanceTable,
    /// How the best player goes under middling dice, with the health for which a path was wanted.
    pub path: Option<Path>,
}

impl BestPlay {
    /// Only a certain win gives 1, and only a certain loss 0.
    pub fn chance(&self, health: i64) -> f64 {
        if self.table.certain.is_some_and(|least| health >= least) {
            1.0
        } else if self.table.possible.is_some_and(|least| health >= least) {
            uncertain(self.table.at(health))
        } else {
            0.0
        }
    }
}

/// The best player's chance with one health, unless the level is past the limit on size.
pub fn chance(dungeon: &Dungeon, health: i64, budget: &Budget<'_>) -> Result<Option<f64>, Stopped> {
    let best = unless_too_large(solve(dungeon, health..=health, |_| None, budget))?;
    Ok(best.map(|best| best.chance(health)))
}

/// Under `max_health = "start"` there must be only one health. `choose` picks the health for which a path is wanted.
pub fn solve(
    dungeon: &Dungeon,
    healths: RangeInclusive<i64>,
    choose: impl Fn(&BestPlay) -> Option<i64>,
    budget: &Budget<'_>,
) -> Result<BestPlay, GaveUp> {
    let healths = Healths { low: *healths.start(), high: *healths.end() };
    let cap = dungeon.cap(healths.high);
    let dice = FairDice::new(dungeon, budget);
    let best = match dungeon.moves {
        Moves::RightDown => GameGraph::solve(&RightDownChoices::new(dungeon, &dice), healths, cap, choose, budget),
        Moves::FourWay => {
            let events = MapEvents::new(dungeon);
            let graph = MapGraph::whole(&events, Detail::Everything, budget)?;
            GameGraph::solve(&FourWayChoices::new(&graph, &dice), healths, cap, choose, budget)
        }
    };
    dice.check()?;
    best
}

/// The lowest and the highest health that a hero can have somewhere.
#[derive(Clone, Copy)]
struct Healths {
    low: i64,
    high: i64,
}

impl Healths {
    fn count(self) -> usize {
        (self.high - self.low + 1) as usize
    }
}

/// The chance of a win at each health from `low` up.
#[derive(Default)]
struct ChanceTable {
    low: i64,
    chances: Vec<f64>,
    /// The least health that wins under the luckiest dice, if any does.
    possible: Option<i64>,
    /// The least health that wins under the worst dice, if any does.
    certain: Option<i64>,
}

impl ChanceTable {
    /// A health outside the table is one that has next to no chance to occur.
    fn at(&self, health: i64) -> f64 {
        self.chances[(health - self.low).clamp(0, self.chances.len() as i64 - 1) as usize]
    }

    /// Makes this the table of a player who may also choose `other`.
    fn take_the_better(&mut self, other: Self) {
        for (best, chance) in self.chances.iter_mut().zip(other.chances) {
            *best = chance.max(*best);
        }
        self.possible = self.possible.into_iter().chain(other.possible).min();
        self.certain = self.certain.into_iter().chain(other.certain).min();
    }

    /// The chances with `healths` of a hero who takes damage with these `amounts`, and then has those of this table.
    fn before(&self, amounts: &Distribution, healths: Healths, cap: i64, meter: &mut Meter) -> Result<Self, Stopped> {
        let least_left = (healths.low - amounts.least - amounts.chances.len() as i64 + 1).max(1);
        let after: Vec<f64> = (least_left..=healths.high - amounts.least).map(|left| self.at(left.min(cap))).collect();
        let sums = try_convolve(&amounts.chances, &after, after.len(), meter)?;
        let chance = |health: i64| match usize::try_from(health - amounts.least - least_left) {
            Ok(place) => sums.get(place).copied().unwrap_or(0.0),
            Err(_) => 0.0,
        };
        Ok(Self { low: healths.low, chances: (healths.low..=healths.high).map(chance).collect(), ..Self::default() })
    }
}

/// A position that can occur.
struct Vertex {
    healths: Healths,
    /// The moves that may be survived.
    edges: Vec<Edge>,
    table: ChanceTable,
}

impl Vertex {
    fn new(healths: Healths) -> Self {
        Self { healths, edges: Vec::new(), table: ChanceTable::default() }
    }
}

struct Edge {
    /// Its place among all the moves of its position.
    choice: usize,
    damages: Vec<ThingDamage>,
    /// The vertex that it leads to, unless it ends in the goal.
    next: Option<usize>,
}

/// The positions that can occur, and the moves between them.
struct GameGraph<'a, C> {
    choices: &'a C,
    cap: i64,
    /// The first is before the start.
    vertices: Vec<Vertex>,
    /// Each vertex comes before those that it leads to.
    order: Vec<usize>,
    /// The size of all tables together.
    entries: usize,
}

impl<'a, C: Choices> GameGraph<'a, C> {
    fn solve(
        choices: &'a C,
        healths: Healths,
        cap: i64,
        choose: impl Fn(&BestPlay) -> Option<i64>,
        budget: &Budget<'_>,
    ) -> Result<BestPlay, GaveUp> {
        let mut game = Self { choices, cap, vertices: vec![Vertex::new(healths)], order: Vec::new(), entries: 0 };
        let mut meter = budget.meter();
        game.list_positions(&mut meter)?;
        let _memory = memory::TABLES.reserve(8 * game.entries);
        game.fill_tables(&mut meter)?;
        let mut best = BestPlay { table: std::mem::take(&mut game.vertices[0].table), path: None };
        if let Some(health) = choose(&best)
            && let Some(stops) = game.stops_under_middling_dice(health, &mut meter)?
        {
            best.path = unless_too_large(choices.path(stops, budget))?;
        }
        Ok(best)
    }

    /// The pass forwards.
    fn list_positions(&mut self, meter: &mut Meter) -> Result<(), GaveUp> {
        let cost = self.choices.cost();
        let mut waiting = BTreeMap::new();
        // The multiplications that both passes take for the positions so far.
        let mut work = 0_u64;
        let mut vertex = 0;
        let mut moves = Vec::from_iter(self.choices.opening());
        loop {
            let healths = self.vertices[vertex].healths;
            self.order.push(vertex);
            self.entries += healths.count();
            for (choice, Choice { damages, next, .. }) in moves.into_iter().enumerate() {
                work += cost;
                meter.spend((cost / MULTIPLICATIONS_PER_NANOSECOND) as usize)?;
                let along = self.healths_along(&damages, healths, &mut work)?;
                let Some(&after) = along.get(damages.len()) else { continue };
                let next = next.map(|position| self.vertex_for(position, after, &mut waiting));
                self.vertices[vertex].edges.push(Edge { choice, damages, next });
            }
            // Each position that waits will have a move or two at least.
            let foreseen = work.saturating_add(2 * waiting.len() as u64 * cost);
            if foreseen > limits::DUNGEON_WORK || self.entries > limits::DUNGEON_ENTRIES {
                return Err(GaveUp::TooLarge);
            }
            let Some((_, (next, position))) = waiting.pop_first() else { return Ok(()) };
            vertex = next;
            moves = self.choices.moves(&position);
        }
    }

    /// The vertex of a position that can be reached with `healths`. A new one joins those `waiting` for their moves.
    fn vertex_for(
        &mut self,
        position: C::Position,
        healths: Healths,
        waiting: &mut BTreeMap<C::Key, (usize, C::Position)>,
    ) -> usize {
        let &mut (vertex, _) = waiting.entry(self.choices.key(&position)).or_insert((self.vertices.len(), position));
        if vertex == self.vertices.len() {
            self.vertices.push(Vertex::new(healths));
        }
        let known = &mut self.vertices[vertex].healths;
        known.low = known.low.min(healths.low);
        known.high = known.high.max(healths.high);
        vertex
    }

    /// The healths before each damage and after the last, as far as any hero lives. Adds the `work` of their tables.
    fn healths_along(&self, damages: &[ThingDamage], first: Healths, work: &mut u64) -> Result<Vec<Healths>, GaveUp> {
        let mut along = vec![first];
        let mut before = first;
        for damage in damages {
            let least = match damage.least() {
                Some(least) if least < before.high => least,
                _ => break,
            };
            if before.count() > limits::DUNGEON_ENTRIES {
                return Err(GaveUp::TooLarge);
            }
            let (most, work_per_entry) = damage.with_distribution(before.high, |amounts| {
                (amounts.least + amounts.chances.len() as i64 - 1, amounts.work(before.count()))
            })?;
            let after = Healths {
                low: (before.low - most.max(least)).clamp(1, self.cap),
                high: (before.high - least).min(self.cap),
            };
            let entries = after.count().max(before.count()) as u64;
            *work = work.saturating_add(entries.saturating_mul(work_per_entry as u64));
            along.push(after);
            before = after;
        }
        Ok(along)
    }

    /// The pass backwards.
    fn fill_tables(&mut self, meter: &mut Meter) -> Result<(), GaveUp> {
        for &vertex in self.order.iter().rev() {
            let Vertex { healths, edges, .. } = &self.vertices[vertex];
            let mut best =
                ChanceTable { low: healths.low, chances: vec![0.0; healths.count()], ..ChanceTable::default() };
            for edge in edges {
                meter.spend(300 + 4 * healths.count())?;
                best.take_the_better(self.table_of_move(edge, *healths, meter)?);
            }
            self.vertices[vertex].table = best;
        }
        Ok(())
    }

    /// The table of a player who makes this move with one of these `healths`.
    fn table_of_move(&self, edge: &Edge, healths: Healths, meter: &mut Meter) -> Result<ChanceTable, GaveUp> {
        let at_goal = ChanceTable { low: 1, chances: vec![1.0], possible: Some(1), certain: Some(1) };
        let ahead = edge.next.map_or(&at_goal, |next| &self.vertices[next].table);
        let along = self.healths_along(&edge.damages, healths, &mut 0)?;
        if ahead.possible.is_none() || along.len() <= edge.damages.len() {
            return Ok(ChanceTable::default());
        }
        let mut table = None;
        for (damage, &healths) in edge.damages.iter().zip(&along).rev() {
            let after = table.as_ref().unwrap_or(ahead);
            let before =
                damage.with_distribution(healths.high, |amounts| after.before(amounts, healths, self.cap, meter))?;
            table = Some(before?);
        }
        let chances = match table {
            Some(table) => table.chances,
            None => (healths.low..=healths.high).map(|health| ahead.at(health)).collect(),
        };
        Ok(ChanceTable {
            low: healths.low,
            chances,
            possible: self.health_for(edge, ThingDamage::least, ahead.possible),
            certain: self.health_for(edge, ThingDamage::most, ahead.certain),
        })
    }

    /// The least health that has enough `left` after a move, if each damage has this `amount`.
    fn health_for(&self, edge: &Edge, amount: fn(&ThingDamage) -> Option<i64>, left: Option<i64>) -> Option<i64> {
        HealthNeed::of(edge.damages.iter().map(amount), left?)?.under_cap(self.cap)
    }

    /// The best player's stops if every roll is its median, or as near that as leaves a chance.
    fn stops_under_middling_dice(&self, mut health: i64, meter: &mut Meter) -> Result<Option<Vec<usize>>, GaveUp> {
        let mut vertex = 0;
        let mut moves = Vec::from_iter(self.choices.opening());
        let mut stops = Vec::new();
        loop {
            let Some(edge) = self.best_move(vertex, health, meter)? else { return Ok(None) };
            let choice = moves.swap_remove(edge.choice);
            stops.extend(choice.stops);
            let (Some(position), Some(next)) = (choice.next, edge.next) else { return Ok(Some(stops)) };
            for damage in &edge.damages {
                let median = damage.with_distribution(health, |amounts| amounts.quantile(0.5))?;
                health = (health - median.unwrap_or(health)).clamp(1, self.cap);
            }
            let Vertex { healths, table, .. } = &self.vertices[next];
            let Some(possible) = table.possible else { return Ok(None) };
            health = health.max(possible).clamp(healths.low, healths.high);
            vertex = next;
            moves = self.choices.moves(&position);
        }
    }

    /// The first of the moves that give the best chance with `health`, unless none gives any.
    fn best_move(&self, vertex: usize, health: i64, meter: &mut Meter) -> Result<Option<&Edge>, Stopped> {
        let mut best: Option<(f64, &Edge)> = None;
        for edge in &self.vertices[vertex].edges {
            let table = self.table_of_move(edge, Healths { low: health, high: health }, meter);
            let Some(table) = unless_too_large(table)? else { continue };
            if table.possible.is_some_and(|least| least <= health) {
                let chance = table.at(health);
                if best.is_none_or(|(highest, _)| chance.total_cmp(&highest).is_gt()) {
                    best = Some((chance, edge));
                }
            }
        }
        Ok(best.map(|(_, edge)| edge))
    }
}

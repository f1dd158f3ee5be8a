//! The chance of the best player, who knows the map, sees their health after each thing, and then chooses the next.
//!
//! A pass forwards lists the positions that can occur, each with the healths that it can have. A pass backwards gives
//! each position a table of chances over those healths: the best of its moves, each a convolution of the next table.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::blow::{Blow, need};
use super::choices::{Choices, FourWay, Move, RightDown};
use super::route::uncertain;
use crate::dungeon::cells::Cells;
use crate::dungeon::layout::Layout;
use crate::dungeon::{Dungeon, Moves};
use crate::hero::Distribution;
use crate::hero::convolution::convolve;
use crate::{limits, memory};

/// The lowest and the highest health.
type Window = (i64, i64);

/// The chances for some starting healths.
pub struct Best {
    table: Table,
    /// How the best player goes with the health that was chosen, under middling dice.
    pub path: Option<Vec<usize>>,
}

#[derive(Default)]
struct Table {
    low: i64,
    chances: Vec<f64>,
    /// The least healths that win under the luckiest dice, and under the worst.
    possible: Option<i64>,
    certain: Option<i64>,
}

struct Position {
    window: Window,
    /// The blows of each move that may be survived, and the position that it leads to, unless that is the goal.
    moves: Vec<Edge>,
    table: Table,
}

struct Edge {
    /// Its place among the moves that the position has.
    choice: usize,
    blows: Vec<Blow>,
    next: Option<usize>,
}

/// Nothing past the limit on size. Under `max_health = "start"` there must be one health. `choose` picks the health for
/// which a path is wanted.
pub fn solve(dungeon: &Dungeon, healths: RangeInclusive<i64>, choose: impl Fn(&Best) -> Option<i64>) -> Option<Best> {
    let (window, cap) = ((*healths.start(), *healths.end()), dungeon.cap(*healths.end()));
    if dungeon.moves == Moves::RightDown {
        return Game::list(&RightDown::new(dungeon), window, cap)?.solve(choose);
    }
    let cells = Cells::new(dungeon);
    let layout = Layout::new(&cells, |_| true).filter(|layout| layout.regions.is_whole())?;
    Game::list(&FourWay::new(&layout), window, cap)?.solve(choose)
}

impl Best {
    /// Only a certain win gives 1, and only a certain loss 0.
    pub fn chance(&self, health: i64) -> f64 {
        match &self.table {
            Table { certain: Some(least), .. } if health >= *least => 1.0,
            table @ Table { possible: Some(least), .. } if health >= *least => uncertain(table.at(health)),
            _ => 0.0,
        }
    }
}

impl Table {
    /// A health outside the table is one that has next to no chance to occur.
    fn at(&self, health: i64) -> f64 {
        self.chances[(health - self.low).clamp(0, self.chances.len() as i64 - 1) as usize]
    }
}

struct Game<'a, C> {
    choices: &'a C,
    cap: i64,
    /// The first is before the start.
    positions: Vec<Position>,
    /// Each position comes before those that it leads to.
    order: Vec<usize>,
    entries: usize,
}

impl<'a, C: Choices> Game<'a, C> {
    fn list(choices: &'a C, window: Window, cap: i64) -> Option<Self> {
        let position = |window| Position { window, moves: Vec::new(), table: Table::default() };
        let mut game = Self { choices, cap, positions: vec![position(window)], order: Vec::new(), entries: 0 };
        let (mut waiting, mut work) = (BTreeMap::new(), 0_u64);
        let mut next = Some((0, Vec::from_iter(choices.opening())));
        while let Some((at, moves)) = next {
            let window = game.positions[at].window;
            game.order.push(at);
            game.entries += (window.1 - window.0 + 1) as usize;
            for (choice, Move { blows, next, .. }) in moves.into_iter().enumerate() {
                work += choices.cost();
                let Some(after) = game.windows(&blows, window, &mut work)?.get(blows.len()).copied() else { continue };
                let next = next.map(|next| {
                    let &mut (id, _) = waiting.entry(C::key(&next)).or_insert((game.positions.len(), next));
                    game.positions.extend((id == game.positions.len()).then(|| position(after)));
                    let window = &mut game.positions[id].window;
                    *window = (window.0.min(after.0), window.1.max(after.1));
                    id
                });
                game.positions[at].moves.push(Edge { choice, blows, next });
            }
            // Each position that waits will have a move or two at least.
            let foreseen = work.saturating_add(2 * waiting.len() as u64 * choices.cost());
            if foreseen > limits::DUNGEON_WORK || game.entries > limits::DUNGEON_ENTRIES {
                return None;
            }
            next = waiting.pop_first().map(|(_, (id, position))| (id, choices.moves(&position)));
        }
        Some(game)
    }

    /// The healths before each blow and after the last, as far as any hero lives. Nothing if a roll is too wide.
    fn windows(&self, blows: &[Blow], mut window: Window, work: &mut u64) -> Option<Vec<Window>> {
        let mut windows = vec![window];
        for blow in blows {
            let Some(least) = blow.least().filter(|&least| least < window.1) else { break };
            let width = (window.1 - window.0 + 1) as usize;
            let measure =
                |damages: &Distribution| (damages.least + damages.chances.len() as i64 - 1, damages.work(width));
            let (most, each) =
                blow.with_damages(window.1, measure).ok().filter(|_| width <= limits::DUNGEON_ENTRIES)?;
            window = ((window.0 - most.max(least)).clamp(1, self.cap), (window.1 - least).min(self.cap));
            *work =
                work.saturating_add(((window.1 - window.0 + 1) as u64).max(width as u64).saturating_mul(each as u64));
            windows.push(window);
        }
        Some(windows)
    }

    fn solve(mut self, choose: impl Fn(&Best) -> Option<i64>) -> Option<Best> {
        let _memory = memory::TABLES.reserve(8 * self.entries);
        for &at in self.order.iter().rev() {
            let Position { window, moves, .. } = &self.positions[at];
            let mut best =
                Table { low: window.0, chances: vec![0.0; (window.1 - window.0 + 1) as usize], ..Table::default() };
            for edge in moves {
                let table = self.before(edge, *window)?;
                best.chances.iter_mut().zip(table.chances).for_each(|(best, chance)| *best = chance.max(*best));
                best.possible = best.possible.into_iter().chain(table.possible).min();
                best.certain = best.certain.into_iter().chain(table.certain).min();
            }
            self.positions[at].table = best;
        }
        let mut best = Best { table: std::mem::take(&mut self.positions[0].table), path: None };
        best.path = choose(&best).and_then(|health| self.follow(health));
        Some(best)
    }

    /// The table of a player who makes this move with a health in `window`.
    fn before(&self, Edge { blows, next, .. }: &Edge, window: Window) -> Option<Table> {
        let goal = Table { low: 1, chances: vec![1.0], possible: Some(1), certain: Some(1) };
        let ahead = next.map_or(&goal, |next| &self.positions[next].table);
        let (windows, mut table) = (self.windows(blows, window, &mut 0)?, None);
        if ahead.possible.is_none() || windows.len() <= blows.len() {
            return Some(Table::default());
        }
        for (blow, &(low, high)) in blows.iter().zip(&windows).rev() {
            let after: &Table = table.as_ref().unwrap_or(ahead);
            let convolved = |damages: &Distribution| {
                let first = (low - damages.least - damages.chances.len() as i64 + 1).max(1);
                let left: Vec<f64> =
                    (first..=high - damages.least).map(|health| after.at(health.min(self.cap))).collect();
                let sums = convolve(&damages.chances, &left, left.len());
                let chance =
                    |health: i64| usize::try_from(health - damages.least - first).ok().and_then(|at| sums.get(at));
                (low..=high).map(|health| chance(health).copied().unwrap_or(0.0)).collect()
            };
            table = Some(Table { low, chances: blow.with_damages(high, convolved).ok()?, ..Table::default() });
        }
        let least =
            |after: Option<i64>, damage: fn(&Blow) -> Option<i64>| need(blows.iter().map(damage), after?, self.cap);
        Some(Table {
            low: window.0,
            chances: table
                .map_or_else(|| (window.0..=window.1).map(|health| ahead.at(health)).collect(), |it| it.chances),
            possible: least(ahead.possible, Blow::least),
            certain: least(ahead.certain, Blow::most),
        })
    }

    /// The best player's path if every roll is its median, or as near that as leaves a chance.
    fn follow(&self, mut health: i64) -> Option<Vec<usize>> {
        let (mut at, mut moves, mut stops) = (0, Vec::from_iter(self.choices.opening()), Vec::new());
        loop {
            let worth = |edge| {
                let table = self.before(edge, (health, health))?;
                table.possible.filter(|&least| least <= health).map(|_| (table.at(health), edge))
            };
            let (_, edge) =
                self.positions[at].moves.iter().rev().filter_map(worth).max_by(|a, b| a.0.total_cmp(&b.0))?;
            let Move { stops: more, next, .. } = moves.swap_remove(edge.choice);
            stops.extend(more);
            let Some((next, id)) = next.zip(edge.next) else { return self.choices.path(stops) };
            for blow in &edge.blows {
                let median = blow.with_damages(health, |damages| damages.quantile(0.5)).ok()?;
                health = (health - median.unwrap_or(health)).clamp(1, self.cap);
            }
            let Position { window, table, .. } = &self.positions[id];
            (at, moves, health) =
                (id, self.choices.moves(&next), health.max(table.possible?).clamp(window.0, window.1));
        }
    }
}

//! The least health for a map with several things in one cell.
//!
//! The fast solvers know one thing a cell, so they are given an unfolded map. Each cell becomes a cross with walls in
//! its corners, so that every way through it passes its middle. The last thing of a stack lies in the middle, and the
//! others lie in order along each arm, as objects that act once in all. The arms are as long as the deepest stack in
//! their row or column needs.
//!
//! Under right-down moves the unfolded map is the same puzzle. Under four-way moves a hero there can turn back halfway
//! through a stack, so its answer is a lower bound. If its path wins with that health on the real map too, that proves
//! it. Otherwise the exact search closes the gap on the real map's graph.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::effort::{Effort, GaveUp};
use super::four_way::PathSearch;
use super::graph::{Detail, MOST_NODES, MapEvents, MapGraph};
use super::{Action, Aim, Cell, Dungeon, Feature, Map, Moves, Path, Solution, path, rules};
use crate::hero::Scaling;
use crate::hero::foes::Strength;
use crate::support::budget::Deadline;
use crate::support::limits;

/// The best path so far with its health, and the bound below which no health wins.
struct Gap {
    best: Option<(i64, Path)>,
    bound: i64,
}

/// Whether the unfolded map can stand for this one. Any other is searched as it is, with a node for each stack.
pub fn can_unfold(dungeon: &Dungeon) -> bool {
    dungeon.is_plain() && dungeon.goals.len() == 1 && dungeon.aim == Aim::LeastHealth
}

/// `solve_flat` solves a map without stacks. A level that needs more than its fixed cap comes back as `Unknown`, with a
/// bound above the cap.
pub fn solve(dungeon: &Dungeon, deadline: Deadline, solve_flat: impl Fn(&Dungeon) -> Solution) -> Solution {
    let mut gap = Gap { best: None, bound: 1 };
    if let Some(unfolded) = Unfolded::new(dungeon) {
        match solve_flat(&unfolded.dungeon) {
            Solution::Impossible(_) => return why_impossible(dungeon, solve_flat),
            Solution::Found { bound, path, .. } => {
                let path = unfolded.fold(dungeon, &path);
                gap = Gap { best: health_for(dungeon, &path).map(|health| (health, path)), bound };
            }
            unknown => return unknown,
        }
    }
    if dungeon.moves == Moves::FourWay && gap.is_open(dungeon) {
        let is_closed = gap.close(dungeon, &mut Effort::until(deadline)).is_ok();
        if is_closed && gap.bound > limits::GRANT {
            return why_impossible(dungeon, solve_flat);
        }
    }
    match gap.best {
        Some((health, path)) => Solution::Found { health, bound: gap.bound, path },
        None => Solution::Unknown { bound: gap.bound },
    }
}

impl Gap {
    fn is_open(&self, dungeon: &Dungeon) -> bool {
        match self.best {
            Some((health, _)) => self.bound < health,
            None => self.bound <= dungeon.highest_health(),
        }
    }

    /// Asks the exact search about the highest health until some path is known to win, and then bisects.
    fn close(&mut self, dungeon: &Dungeon, effort: &mut Effort) -> Result<(), GaveUp> {
        let events = MapEvents::new(dungeon);
        let graph = MapGraph::new(&events, Detail::Events, MOST_NODES, effort)?;
        if !graph.is_whole {
            return Err(GaveUp::TooLarge);
        }
        let mut search = PathSearch::new(&graph);
        while self.is_open(dungeon) {
            let health = match self.best {
                Some((health, _)) => self.bound.midpoint(health - 1),
                None => dungeon.highest_health(),
            };
            match search.winning_path(health, effort)? {
                Some(path) => self.best = Some((health_for(dungeon, &path).unwrap_or(health), path)),
                None => self.bound = health + 1,
            }
        }
        Ok(())
    }
}

/// The least health that wins by a path, unless it meets a door without a key, or the cap is too low.
fn health_for(dungeon: &Dungeon, path: &Path) -> Option<i64> {
    let health = path::cost(dungeon, path)?;
    let (_, illegal) = rules::play(dungeon, health, rules::directions(dungeon, path));
    illegal.is_none().then_some(health)
}

/// Says why nothing wins, in terms of the real map's cells. The solver is shown only its walls, and one door or key in
/// each cell, so its reason holds only if no cell has more.
fn why_impossible(dungeon: &Dungeon, solve_flat: impl Fn(&Dungeon) -> Solution) -> Solution {
    let map = &dungeon.map;
    let no_order = || Solution::Impossible("no order of keys and doors leads to the goal".to_owned());
    let mut cells = Vec::with_capacity(map.cells.len());
    for cell in 0..map.cells.len() {
        let mut locks = map.contents(cell).filter(|&content| map.is_lock(content) || map.drops_key(content));
        let ground = if map.cell(cell) == Cell::Wall { Cell::Wall } else { Cell::Amount(0) };
        cells.push(locks.next().unwrap_or(ground).pack());
        if locks.next().is_some() {
            return no_order();
        }
    }
    let bare = Arc::new(Map { cells, stacked: BTreeMap::new(), ..Map::clone(map) });
    match solve_flat(&Dungeon { map: bare, known_play: None, ..dungeon.unhurt() }) {
        impossible @ Solution::Impossible(_) => impossible,
        _ => no_order(),
    }
}

/// A row or a column of the unfolded map.
#[derive(Clone, Copy)]
struct UnfoldedLine {
    /// The row or column of the real map that it lies in.
    real: usize,
    /// How far it is from the middle of that.
    offset: usize,
}

struct Unfolded {
    dungeon: Dungeon,
    rows: Vec<UnfoldedLine>,
    columns: Vec<UnfoldedLine>,
}

impl Unfolded {
    /// Gives `None` if it would be past the limit on cells.
    fn new(real: &Dungeon) -> Option<Self> {
        let mut builder = UnfoldedBuilder::new(real);
        let rows = builder.lines(0, real.map.rows());
        let columns = builder.lines(1, real.map.columns);
        let count = rows.len().checked_mul(columns.len()).filter(|&count| count <= limits::CELLS)?;
        let mut cells = Vec::with_capacity(count);
        for &row in &rows {
            for &column in &columns {
                cells.push(builder.content(row, column).pack());
            }
        }

        let middle = |cell: usize| {
            let [row, column] = real.map.position(cell);
            middle_line(&rows, row) * columns.len() + middle_line(&columns, column)
        };
        // A hero who starts in a cell, or comes by a passage, is at the end of its left arm, and so meets all of it.
        let entrance = |cell: usize| middle(cell) - builder.arm_length(cell);
        let mut passages = BTreeMap::new();
        for (_, joined) in real.map.passages.iter().filter(|&(&cell, joined)| cell == joined[0]) {
            let joined: Arc<[usize]> = joined.iter().map(|&cell| entrance(cell)).collect();
            passages.extend(joined.iter().map(|&cell| (cell, joined.clone())));
        }
        let start = entrance(real.start);
        let goals = vec![middle(real.goal())];
        let map = Arc::new(Map { features: builder.features, passages, ..Map::plain(columns.len(), cells) });
        let dungeon = Dungeon { map, start, goals, scaling: Scaling::NONE, known_play: None, ..real.clone() };
        Some(Self { dungeon, rows, columns })
    }

    /// A path as the real map's cells, as far as the goal.
    fn fold(&self, real: &Dungeon, path: &[usize]) -> Path {
        let real_cell = |&cell: &usize| {
            let [row, column] = self.dungeon.map.position(cell);
            self.rows[row].real * real.map.columns + self.columns[column].real
        };
        let mut path: Vec<usize> = path.iter().map(real_cell).take_while(|&cell| cell != real.goal()).collect();
        path.push(real.goal());
        path.dedup();
        path.into()
    }
}

/// The place among `lines` of the middle of a real row or column.
fn middle_line(lines: &[UnfoldedLine], real: usize) -> usize {
    let first = lines.partition_point(|line| line.real < real);
    first + lines[first].offset
}

/// Makes the contents of the unfolded map. The mode's percentages are applied here, since changes are added up.
struct UnfoldedBuilder<'a> {
    real: &'a Dungeon,
    features: Vec<Feature>,
    /// For each stacked cell, what lies along each of its arms, from the outside to the middle.
    arms: BTreeMap<usize, Vec<Cell>>,
}

impl<'a> UnfoldedBuilder<'a> {
    fn new(real: &'a Dungeon) -> Self {
        let mut features = real.map.features.clone();
        for feature in &mut features {
            if let Action::Effect(effect) = &feature.action {
                feature.action = Action::fixed(effect.with_luck(real.luck, real.scaling));
            }
        }
        let mut builder = Self { real, features, arms: BTreeMap::new() };
        for &cell in real.map.stacked.keys() {
            let arm = builder.arm(cell);
            builder.arms.insert(cell, arm);
        }
        builder
    }

    /// The cells of one arm, without the middle.
    fn arm_length(&self, cell: usize) -> usize {
        self.arms.get(&cell).map_or(0, |arm| arm.len().saturating_sub(1))
    }

    /// The unfolded rows for `axis` 0, and the columns for 1. The real map has `count` of them.
    fn lines(&self, axis: usize, count: usize) -> Vec<UnfoldedLine> {
        let mut longest_arms = vec![0; count];
        for &cell in self.arms.keys() {
            let line = self.real.map.position(cell)[axis];
            longest_arms[line] = self.arm_length(cell).max(longest_arms[line]);
        }
        let mut lines = Vec::new();
        for (real, arm) in longest_arms.into_iter().enumerate() {
            // A line without arms still gets one after its middle, or it would touch the middle of the next.
            lines.extend((0..=(2 * arm).max(1)).map(|at| UnfoldedLine { real, offset: at.abs_diff(arm) }));
        }
        lines
    }

    fn content(&mut self, row: UnfoldedLine, column: UnfoldedLine) -> Cell {
        let cell = row.real * self.real.map.columns + column.real;
        let content = self.real.map.cell(cell);
        let is_corner = row.offset > 0 && column.offset > 0;
        let from_middle = row.offset + column.offset;
        if content == Cell::Wall || is_corner {
            return Cell::Wall;
        }
        if let Some(arm) = self.arms.get(&cell) {
            return arm.iter().rev().nth(from_middle).copied().unwrap_or(Cell::Amount(0));
        }
        if from_middle > 0 {
            return Cell::Amount(0);
        }
        let Cell::Amount(_) = content else { return content };
        let change = self.change(content);
        if change.abs() <= limits::AMOUNT {
            Cell::Amount(change as i32)
        } else {
            self.add(Feature::new("", Action::fixed(change)))
        }
    }

    /// What lies along an arm of a stacked cell.
    fn arm(&mut self, cell: usize) -> Vec<Cell> {
        let real = self.real;
        let map = &real.map;
        let is_amount =
            |content| matches!(map.action(content), None | Some(Action::Effect(_))) && !map.drops_key(content);
        let adds_up = |content| real.moves == Moves::FourWay && !map.is_object(content) && is_amount(content);
        let mut arm = Vec::new();
        for run in costs_first(map, cell).chunk_by(|&one, &next| adds_up(one) && adds_up(next)) {
            match run[0] {
                content if map.is_object(content) => arm.push(content),
                content @ Cell::Feature(feature) if !is_amount(content) => {
                    let object = Feature { is_one_object: true, ..self.features[feature].clone() };
                    arm.push(self.add(object));
                }
                _ => self.add_amounts(run, &mut arm),
            }
        }
        arm
    }

    /// Puts a run of amounts on an arm as two objects: the deepest that health falls, and then what it regains.
    fn add_amounts(&mut self, run: &[Cell], arm: &mut Vec<Cell>) {
        let mut sum = 0;
        let mut lowest = 0;
        for &content in run {
            sum += self.change(content);
            lowest = lowest.min(sum);
        }
        for change in [lowest, sum - lowest] {
            if change != 0 {
                arm.push(self.add(Feature { is_one_object: true, ..Feature::new("", Action::fixed(change)) }));
            }
        }
    }

    /// What an amount or an effect does to health.
    fn change(&self, content: Cell) -> i64 {
        self.real.change(content, Strength::default()).unwrap_or(0)
    }

    fn add(&mut self, feature: Feature) -> Cell {
        self.features.push(feature);
        Cell::Feature(self.features.len() - 1)
    }
}

/// The contents of a cell with doors first and keys last, so that a hero who turns back halfway gains less by it. That
/// is never worse for one who walks on. A door that comes after a key may need it, and so stays behind it.
fn costs_first(map: &Map, cell: usize) -> Vec<Cell> {
    let mut first = Vec::new();
    let mut middle = Vec::new();
    let mut last = Vec::new();
    let mut has_key = false;
    for content in map.contents(cell) {
        has_key |= matches!(map.action(content), Some(Action::Key(_) | Action::MasterKey(_))) || map.drops_key(content);
        if map.is_door(content) && !has_key {
            first.push(content);
        } else if map.is_lock(content) {
            last.push(content);
        } else {
            middle.push(content);
        }
    }
    [first, middle, last].concat()
}

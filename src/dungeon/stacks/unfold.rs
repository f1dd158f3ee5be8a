//! A map with stacks as a larger one without.
//!
//! Each cell becomes a cross with walls in its corners, so that every way through it passes its middle. The last thing
//! of a stack lies in the middle, and the others lie in order along each arm, as objects that act once in all. The
//! arms are as long as the deepest stack in their row or column needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::dungeon::{Action, Cell, Dungeon, Feature, Map, Moves};
use crate::hero::Scaling;
use crate::hero::foes::Strength;
use crate::limits;

pub struct Unfolded {
    pub dungeon: Dungeon,
    /// For the rows and then the columns: the real one that each lies in, and how far it is from that one's middle.
    lines: [Vec<(usize, usize)>; 2],
    columns: usize,
    goal: usize,
}

impl Unfolded {
    /// Nothing, if it would be past the limit on cells.
    pub fn new(dungeon: &Dungeon) -> Option<Self> {
        let map = &dungeon.map;
        // The mode's percentages are applied here, since changes are added up.
        let scaled = |feature: &Feature| match &feature.action {
            Action::Effect(effect) => {
                Feature { action: Action::fixed(effect.with_luck(dungeon.luck, dungeon.scaling)), ..feature.clone() }
            }
            _ => feature.clone(),
        };
        let mut features: Vec<Feature> = map.features.iter().map(scaled).collect();
        let chains: BTreeMap<usize, Vec<Cell>> =
            map.stacked.keys().map(|&cell| (cell, chain(dungeon, cell, &mut features))).collect();

        let mut arms = [vec![0; map.rows()], vec![0; map.columns]];
        for (&cell, chain) in &chains {
            for (arms, line) in arms.iter_mut().zip(map.position(cell)) {
                arms[line] = arms[line].max(chain.len().saturating_sub(1));
            }
        }
        let lines = arms.map(|arms| {
            // A line without arms still gets one after its middle, or it would touch the middle of the next.
            let spread = |(line, arm): (usize, usize)| (0..=(2 * arm).max(1)).map(move |at| (line, at.abs_diff(arm)));
            arms.into_iter().enumerate().flat_map(spread).collect::<Vec<_>>()
        });
        let count = lines[0].len().checked_mul(lines[1].len()).filter(|&count| count <= limits::CELLS)?;

        let mut cells = Vec::with_capacity(count);
        for &(row, down) in &lines[0] {
            for &(column, across) in &lines[1] {
                let (cell, distance) = (row * map.columns + column, down + across);
                let content = match (map.cell(cell), chains.get(&cell)) {
                    (content, _) if content == Cell::Wall || down.min(across) > 0 => Cell::Wall,
                    (_, Some(chain)) => chain.iter().rev().nth(distance).copied().unwrap_or(Cell::Amount(0)),
                    _ if distance > 0 => Cell::Amount(0),
                    (content @ Cell::Amount(_), None) => match change(dungeon, content) {
                        change if change.abs() <= limits::AMOUNT => Cell::Amount(change as i32),
                        change => add(&mut features, fixed(change, false)),
                    },
                    (content, None) => content,
                };
                cells.push(content.pack());
            }
        }
        let middle = |cell: usize| {
            let place = map.position(cell);
            let [row, column] = [0, 1].map(|axis| lines[axis].iter().position(|&line| line == (place[axis], 0)));
            Some(row? * lines[1].len() + column?)
        };
        // A hero who starts in a cell, or comes by a passage, is at the end of its left arm, and so meets all of it.
        let entrance =
            |cell: usize| Some(middle(cell)? - chains.get(&cell).map_or(0, |chain| chain.len().saturating_sub(1)));
        let mut passages = BTreeMap::new();
        for (_, joined) in map.passages.iter().filter(|(cell, joined)| **cell == joined[0]) {
            let joined: Arc<[usize]> = joined.iter().map(|&cell| entrance(cell)).collect::<Option<_>>()?;
            passages.extend(joined.iter().map(|&cell| (cell, joined.clone())));
        }
        let unfolded = Map { features, passages, ..Map::plain(lines[1].len(), cells) };
        let (start, goal) = (entrance(dungeon.start)?, middle(dungeon.goal)?);
        let unfolded = Dungeon { map: Arc::new(unfolded), start, goal, scaling: Scaling::NONE, ..dungeon.clone() };
        Some(Self { dungeon: unfolded, lines, columns: map.columns, goal: dungeon.goal })
    }

    /// A path as the real map's cells, as far as the goal.
    pub fn fold(&self, path: &[usize]) -> Vec<usize> {
        let real = |&cell: &usize| {
            let [row, column] = self.dungeon.map.position(cell);
            self.lines[0][row].0 * self.columns + self.lines[1][column].0
        };
        let mut path: Vec<usize> =
            path.iter().map(real).take_while(|&cell| cell != self.goal).chain([self.goal]).collect();
        path.dedup();
        path
    }
}

/// What lies along an arm of a stacked cell, from the outside in.
///
/// Where the hero can turn back, costs come before rewards as far as that is never worse for one who walks on.
fn chain(dungeon: &Dungeon, cell: usize, features: &mut Vec<Feature>) -> Vec<Cell> {
    let map = &dungeon.map;
    let mut has_key = false;
    let mut ranked = Vec::new();
    for content in map.contents(cell) {
        has_key |= matches!(map.action(content), Some(Action::Key(_) | Action::MasterKey(_))) || map.drops_key(content);
        // A door that comes after a key may need it.
        let is_first = map.is_door(content) && !has_key;
        ranked.push((if is_first { 0 } else { 1 + u8::from(map.is_lock(content)) }, content));
    }
    ranked.sort_by_key(|&(rank, _)| rank);

    let is_amount = |content| matches!(map.action(content), None | Some(Action::Effect(_))) && !map.drops_key(content);
    let adds_up = |content| dungeon.moves == Moves::FourWay && !map.is_object(content) && is_amount(content);
    let mut chain = Vec::new();
    for run in ranked.chunk_by(|a, b| adds_up(a.1) && adds_up(b.1)) {
        match run[0].1 {
            content if map.is_object(content) => chain.push(content),
            content @ Cell::Feature(feature) if !is_amount(content) => {
                let object = Feature { is_one_object: true, ..features[feature].clone() };
                chain.push(add(features, object));
            }
            _ => {
                // The deepest that health falls, and then what it regains.
                let step = |(sum, lowest): (i64, i64), change| (sum + change, lowest.min(sum + change));
                let (sum, lowest) = run.iter().map(|&(_, content)| change(dungeon, content)).fold((0, 0), step);
                let changes = [lowest, sum - lowest].into_iter().filter(|&change| change != 0);
                chain.extend(changes.map(|change| add(features, fixed(change, true))));
            }
        }
    }
    chain
}

fn fixed(change: i64, is_one_object: bool) -> Feature {
    Feature { is_one_object, ..Feature::new("", Action::fixed(change)) }
}

/// Of an amount or an effect.
fn change(dungeon: &Dungeon, content: Cell) -> i64 {
    dungeon.change(content, Strength::default()).unwrap_or(0)
}

fn add(features: &mut Vec<Feature>, feature: Feature) -> Cell {
    features.push(feature);
    Cell::Feature(features.len() - 1)
}

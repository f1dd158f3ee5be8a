//! Whether a hero who cannot be hurt, and whom no enemy can stop, can reach the goal without meeting something.

use std::sync::Arc;

use super::solution::solve;
use super::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Solution, rules};
use crate::budget::Budget;
use crate::outcome::Bypass;

/// The dungeon of such a hero. Only keys and doors act in it, and the cells of what `is_barred` are walls.
pub fn unhurt(dungeon: &Dungeon, is_barred: impl Fn(&Feature) -> bool) -> Dungeon {
    let mut map = Map::clone(&dungeon.map);
    let barred: Vec<bool> = map.features.iter().map(is_barred).collect();
    for feature in map.features.iter_mut().filter(|feature| !feature.action.is_lock()) {
        feature.action = feature.drops.take().map_or(Action::fixed(0), Action::Key);
    }
    map.stacked.clear();
    for cell in 0..map.cells.len() {
        let contents = || dungeon.map.contents(cell);
        let is_wall = contents().any(|it| it == Cell::Wall || matches!(it, Cell::Feature(feature) if barred[feature]));
        let locks: Vec<Cell> = contents().filter(|&content| !is_wall && map.is_lock(content)).collect();
        map.cells[cell] = locks.first().unwrap_or(if is_wall { &Cell::Wall } else { &Cell::Amount(0) }).pack();
        if locks.len() > 1 {
            map.stacked.insert(cell, locks[1..].to_vec());
        }
    }
    let open = |joined: &[usize]| joined.iter().copied().filter(|&cell| map.cells[cell] != Cell::Wall.pack()).collect();
    let passages = map.passages.iter().map(|(&cell, joined)| (cell, open(joined)));
    map.passages = passages.filter(|(cell, joined): &(_, Arc<[usize]>)| joined.contains(cell)).collect();
    Dungeon { map: Arc::new(map), max_health: MaxHealth::Unlimited, foes: Arc::default(), ..dungeon.clone() }
}

pub fn find(dungeon: &Dungeon, name: &str, budget: &Budget<'_>) -> Bypass {
    let without = unhurt(dungeon, |feature| feature.names().any(|own| own == name));
    if [dungeon.start, dungeon.goal].iter().any(|&end| without.map.cell(end) == Cell::Wall) {
        return Bypass::Never;
    }
    match solve(&without, budget) {
        Solution::Found { path, .. } => {
            Bypass::By(rules::directions(dungeon, &path).map(|step| step.to_string()).collect())
        }
        Solution::Impossible(_) => Bypass::Never,
        _ => Bypass::Unknown,
    }
}

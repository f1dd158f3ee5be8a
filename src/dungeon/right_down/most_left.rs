//! The most health that a hero who moves right and down can have left on the goal.

use crate::dungeon::Dungeon;
use crate::dungeon::map::Cell;
use crate::hero::foes::Strength;

/// One sweep from the start keeps the most health in each cell, since more never hurts. The answer is 0 if `health`
/// cannot win. There is none for a map with objects of many cells, on which the way to a cell matters too.
pub fn most_left(dungeon: &Dungeon, health: i64) -> Option<i64> {
    let map = &dungeon.map;
    if map.features.iter().any(|feature| feature.is_one_object) {
        return None;
    }
    let [top, left] = map.position(dungeon.start);
    let [bottom, right] = map.position(dungeon.goal());
    let cap = dungeon.cap(health);
    let after = |health: i64, content: Cell| match dungeon.change(content, Strength::default()) {
        Some(change) if health > 0 && content != Cell::Wall => cap.min(health + change).max(0),
        _ => 0,
    };
    let mut healths = vec![0; map.columns];
    healths[left] = health;
    for row in top..=bottom {
        let mut from_the_left = 0;
        for (column, health) in healths.iter_mut().enumerate().take(right + 1).skip(left) {
            *health = map.contents(row * map.columns + column).fold(from_the_left.max(*health), after);
            from_the_left = *health;
        }
    }
    Some(if top <= bottom { healths[right] } else { 0 })
}

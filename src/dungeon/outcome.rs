//! What a dungeon answers.

use super::level::Dungeon;
use super::rules::{self, Hero};
use super::solution::{Solution, solve};
use crate::budget::Budget;
use crate::odds::Odds;
use crate::outcome::{Insight, Outcome, Proof, Witness};

#[derive(Debug)]
pub struct Answer {
    pub level: Dungeon,
    pub solution: Solution,
}

impl Answer {
    pub fn solve(level: Dungeon, budget: &Budget<'_>) -> Self {
        Self { solution: solve(&level, budget), level }
    }

    /// Every cell of the best path; none if no path is known.
    pub fn path(&self) -> &[usize] {
        if let Solution::Found { path, .. } = &self.solution { path } else { &[] }
    }

    /// The first step of the path that leaves the hero with 1 health. There is none if 1 health is enough.
    pub fn tightest_step(&self) -> Option<usize> {
        let Solution::Found { health: health @ 2.., path, .. } = &self.solution else { return None };
        let (mut hero, start) = Hero::start(&self.level, *health).ok()?;
        let rest = rules::directions(&self.level, path).map_while(|direction| hero.walk(&self.level, direction).ok());
        std::iter::once(start).chain(rest).position(|step| step.health == 1)
    }
}

impl Outcome for Answer {
    fn unit(&self) -> &'static str {
        "health"
    }

    fn horizon(&self) -> Option<u32> {
        None
    }

    fn proof(&self) -> Proof<'_> {
        match self.solution {
            Solution::Found { health, bound, .. } => Proof::Found { value: health, bound },
            Solution::Unknown { bound } => Proof::Unknown { bound },
            Solution::Impossible(ref why) => Proof::Impossible(why),
        }
    }

    fn confidence(&self) -> Option<f64> {
        Some(1.0)
    }

    fn highest_grant(&self) -> i64 {
        self.level.highest_health()
    }

    fn odds(&self) -> Option<&dyn Odds> {
        None
    }

    fn novice_chance(&self, _: i64) -> Option<f64> {
        None
    }

    fn bottleneck(&self) -> Option<String> {
        let Some(cell) = self.tightest_step().map(|step| self.path()[step]) else {
            return self.path().first().map(|_| "health never drops below its start".to_owned());
        };
        let (map, damage) = (&self.level.map, -self.level.change(cell));
        let name = map.feature(cell).map(|feature| format!(" ({})", feature.name)).unwrap_or_default();
        Some(format!("cell {:?}{name}: {damage} damage leaves 1 health", map.position(cell)))
    }

    fn witness(&self) -> Option<Witness> {
        self.path()
            .first()
            .map(|_| Witness::Path(self.path().iter().map(|&cell| self.level.map.position(cell)).collect()))
    }

    fn insights(&self, _: Option<i64>, _: &Budget<'_>) -> Vec<Insight> {
        Vec::new()
    }

    fn size(&self) -> usize {
        self.level.map.cells.len()
    }
}

//! What a dungeon answers.

use std::mem::replace;

use super::level::Dungeon;
use super::rules::{self, Hero, Step};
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
        self.tightest().map(|(index, ..)| index)
    }

    /// That step's place in the path, the step, and the health before it.
    fn tightest(&self) -> Option<(usize, Step, i64)> {
        let Solution::Found { health: health @ 2.., path, .. } = &self.solution else { return None };
        let (mut hero, start) = Hero::start(&self.level, *health).ok()?;
        let rest = rules::directions(&self.level, path).map_while(|direction| hero.walk(&self.level, direction).ok());
        let steps = std::iter::once(start).chain(rest).enumerate();
        let mut steps = steps.scan(*health, |before, (at, step)| Some((at, step, replace(before, step.health))));
        steps.find(|(_, step, _)| step.lowest == 1)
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
        let Some((_, step, before)) = self.tightest() else {
            return self.path().first().map(|_| "health never drops below its start".to_owned());
        };
        let (map, damage) = (&self.level.map, before - 1);
        let names: Vec<&str> = step.met(map).filter_map(|content| Some(&*map.feature_of(content)?.name)).collect();
        let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
        Some(format!("cell {:?}{names}: {damage} damage leaves 1 health", map.position(step.cell)))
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

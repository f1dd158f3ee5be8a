//! What a dungeon answers.

use std::collections::BTreeMap;

use super::answer::{Answer, too_wide};
use super::solution::Solution;
use super::{Cell, Moves, bypass, locks};
use crate::budget::{Budget, Stopped};
use crate::error::Error;
use crate::odds::{Basis, Chance, Odds};
use crate::outcome::{Bypass, Insight, Outcome, Proof, SoftLock, Spot, Witness};

/// The unreachable things that are listed.
const MOST_LISTED: usize = 1000;

impl Outcome for Answer {
    fn bottleneck(&self, _: &Budget<'_>) -> Result<Option<String>, Stopped> {
        Ok(self.plain_bottleneck())
    }

    fn add_insights(
        &self,
        grant: Option<i64>,
        insights: &mut Vec<Insight>,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        insights.extend(self.plain_insights(grant, budget));
        Ok(())
    }

    fn basis(&self) -> Basis {
        if self.plain_rests_on_one_play() { Basis::OnePlay } else { Basis::Exact }
    }

    fn stranding(&self, _: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        Ok(self.plain_stranding())
    }

    fn out_of_reach(&self, _: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        Ok(self.plain_out_of_reach())
    }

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
            Solution::Impossible(ref why) | Solution::Capped { ref why, .. } => Proof::Impossible(why),
            Solution::TooLarge => Proof::Failed(
                Error::invalid(format!("the level is {}", too_wide())).fix("use smaller numbers, or confidence = 1"),
            ),
        }
    }

    fn confidence(&self) -> Option<f64> {
        Some(self.level.confidence.0)
    }

    fn highest_grant(&self) -> i64 {
        self.level.highest_health()
    }

    fn odds(&self) -> Option<&dyn Odds> {
        self.has_dice.then_some(self)
    }

    fn follows_chance_curve(&self) -> bool {
        self.level.has_fight_and_dice()
    }

    fn novice_chance(&self, grant: i64, _: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        Ok(self.novice(grant).map(|novice| novice.estimate()))
    }

    fn soft_lock(&self, _: &Budget<'_>) -> Result<Option<SoftLock>, Stopped> {
        Ok(self.can_strand())
    }

    fn bypass(&self, name: &str, _: &Budget<'_>) -> Bypass {
        bypass::find(&self.level, name, &Budget::new(self.time_limit))
    }

    fn witness(&self) -> Option<Witness> {
        let (map, Solution::Found { path, .. }) = (&self.level.map, &self.solution) else { return None };
        Some(if map.floors.is_empty() {
            Witness::Path(path.iter().map(|&cell| map.position(cell)).collect())
        } else {
            Witness::PathOverFloors(path.iter().filter_map(|&cell| map.address(cell).try_into().ok()).collect())
        })
    }

    fn size(&self) -> usize {
        self.level.map.cells.len()
    }
}

impl Answer {
    /// The cells of doors that strand the hero, in order. The last is the fatal one.
    pub fn fatal_order(&self) -> Option<Vec<usize>> {
        self.can_strand().filter(|&found| found == SoftLock::Yes).and_then(|_| locks::fatal_order(&self.level))
    }

    /// A cell under the name of one of its contents; by default its door, or else its first enemy.
    fn spot(&self, cell: usize, content: Option<Cell>) -> Spot {
        let map = &self.level.map;
        let rank = |&content: &Cell| (!map.is_door(content), !map.is_enemy(content));
        let name = match content.or_else(|| map.contents(cell).min_by_key(rank)) {
            Some(Cell::Feature(feature)) => map.features[feature].title(),
            Some(Cell::Amount(amount)) if amount != 0 => format!("{amount:+}"),
            _ => "start".to_owned(),
        };
        Spot { name, cell: map.address(cell) }
    }
}

impl Answer {
    pub(super) fn plain_bottleneck(&self) -> Option<String> {
        let (map, Solution::Found { health, path, .. }) = (&self.level.map, &self.solution) else { return None };
        let title = |cell: usize, contents: &mut dyn Iterator<Item = Cell>| {
            let names: Vec<&str> = contents.filter_map(|content| Some(&*map.feature_of(content)?.name)).collect();
            let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
            format!("cell {:?}{names}", map.address(cell))
        };
        Some(if let Some((_, step, before)) = self.tightest() {
            let title = title(step.cell, &mut step.met(&self.level).map(|(content, _)| content));
            format!("{title}: {} damage leaves 1 health", before - 1)
        } else if let Some((step, content)) = self.deadliest() {
            format!(
                "{}: most runs that fail with {} health end here",
                title(path[step], &mut [content].into_iter()),
                health - 1
            )
        } else if self.is_gamble() {
            "1 health is enough".to_owned()
        } else {
            "health never drops below its start".to_owned()
        })
    }

    pub(super) fn plain_insights(&self, grant: Option<i64>, _: &Budget<'_>) -> Vec<Insight> {
        let novice = grant.and_then(|grant| self.novice(grant)).map(|novice| {
            let ends = |ends: &BTreeMap<usize, f64>| {
                let mut ends: Vec<(usize, f64)> = ends.iter().map(|(&cell, &share)| (cell, share)).collect();
                ends.retain(|&(_, share)| share > 0.0);
                ends.sort_by(|a, b| b.1.total_cmp(&a.1));
                ends.into_iter().map(|(cell, share)| (self.spot(cell, None), share)).collect()
            };
            Insight::Novice {
                wins: novice.wins,
                margin: novice.margin,
                deaths: ends(&novice.deaths),
                stuck: ends(&novice.stuck),
            }
        });
        [self.plain_stranding(), self.plain_out_of_reach(), novice].into_iter().flatten().collect()
    }

    pub(super) fn plain_stranding(&self) -> Option<Insight> {
        let doors = self.fatal_order()?.into_iter().map(|cell| self.spot(cell, None));
        Some(Insight::SoftLock { doors: doors.collect() })
    }

    pub(super) fn plain_out_of_reach(&self) -> Option<Insight> {
        let things = (self.level.moves == Moves::FourWay).then(|| locks::unreachable(&self.level))?;
        let spots = things.iter().take(MOST_LISTED).map(|&(cell, content)| self.spot(cell, Some(content)));
        (!things.is_empty()).then(|| Insight::Unreachable { things: spots.collect(), count: things.len() })
    }

    pub(super) fn plain_rests_on_one_play(&self) -> bool {
        self.is_gamble()
            && match self.solution {
                Solution::Found { health, bound, .. } => bound < health,
                Solution::Unknown { .. } => true,
                _ => false,
            }
    }
}

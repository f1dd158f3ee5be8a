//! A solved dungeon's answers to the questions that every kind of level is asked.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::locks::Choice;
use super::path::Meeting;
use super::solved::{SolvedDungeon, too_wide};
use super::{Aim, Cell, Moves, Solution, locks, meetings, rules, solution};
use crate::result::odds::{Basis, Chance, Odds};
use crate::result::outcome::{Bypass, ChoiceKind, Insight, Outcome, Proof, SoftLock, Spot, Witness};
use crate::support::budget::{Budget, Stopped};
use crate::support::error::Error;
use crate::support::limits;

/// The unreachable things that are listed.
const MOST_LISTED: usize = 1000;

impl Outcome for SolvedDungeon {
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

    fn basis(&self) -> Basis {
        let is_unproven = match self.solution {
            Solution::Found { health, bound, .. } => bound < health,
            Solution::Unknown { .. } => true,
            _ => false,
        };
        if self.is_gamble() && is_unproven && !self.was_stopped { Basis::OnePlay } else { Basis::Exact }
    }

    fn confidence(&self) -> Option<f64> {
        Some(self.level.confidence.0)
    }

    fn highest_grant(&self) -> i64 {
        if self.level.aim == Aim::LeastHealth { self.level.highest_health() } else { limits::GRANT }
    }

    fn fixed_start(&self) -> Option<i64> {
        self.level.fixed_start()
    }

    fn health_left(&self, grant: i64, budget: &Budget<'_>) -> Option<[i64; 2]> {
        if self.level.aim == Aim::LeastHealth { self.most_left(grant, budget) } else { None }
    }

    fn odds(&self) -> Option<&dyn Odds> {
        self.has_dice.then_some(self)
    }

    fn follows_chance_curve(&self) -> bool {
        self.level.follows_chance_curve()
    }

    fn novice_chance(&self, grant: i64, budget: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        let health = self.fixed_start().unwrap_or(grant);
        Ok(self.novice(health, budget)?.map(|novice| novice.chance()))
    }

    fn soft_lock(&self, budget: &Budget<'_>) -> Result<Option<SoftLock>, Stopped> {
        self.can_strand(budget)
    }

    fn stranding(&self, budget: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        let Some(choices) = self.fatal_order(budget)? else { return Ok(None) };
        Ok(Some(Insight::SoftLock { doors: choices.into_iter().map(|choice| self.name_choice(choice)).collect() }))
    }

    fn out_of_reach(&self, budget: &Budget<'_>) -> Result<Option<Insight>, Stopped> {
        if self.level.moves == Moves::RightDown {
            return Ok(None);
        }
        let things = locks::unreachable(&self.level, budget)?;
        if things.is_empty() {
            return Ok(None);
        }
        let spots = things.iter().take(MOST_LISTED).map(|&(cell, content)| self.spot(cell, content));
        Ok(Some(Insight::Unreachable { things: spots.collect(), count: things.len() }))
    }

    fn bypass(&self, name: &str, budget: &Budget<'_>) -> Bypass {
        solution::bypass(&self.level, name, &self.search_budget(budget, 1))
    }

    fn bottleneck(&self, budget: &Budget<'_>) -> Result<Option<String>, Stopped> {
        let Solution::Found { health, path, .. } = &self.solution else { return Ok(None) };
        if self.level.aim != Aim::LeastHealth {
            return Ok(Some(self.worst_damage()));
        }
        if self.is_gamble() {
            let Some(meeting) = self.deadliest_meeting(budget)? else {
                return Ok(Some("1 health is enough".to_owned()));
            };
            let place = self.describe_cell(path[meeting.step], std::iter::once(meeting.content));
            return Ok(Some(format!("{place}: most runs that fail with {} health end here", health - 1)));
        }
        let Some(tightest) = self.tightest_under_worst_dice() else {
            return Ok(Some("health never drops below its start".to_owned()));
        };
        let met = tightest.step.met(&self.level).map(|(content, _)| content);
        let place = self.describe_cell(tightest.step.cell, met);
        Ok(Some(format!("{place}: {} damage leaves 1 health", tightest.health_before - 1)))
    }

    fn witness(&self) -> Option<Witness> {
        let Solution::Found { path, .. } = &self.solution else { return None };
        let map = &self.level.map;
        // A purchase is no step.
        let mut path = path.cells.clone();
        path.dedup();
        Some(if map.floors.is_empty() {
            Witness::Path(path.iter().map(|&cell| map.position(cell)).collect())
        } else {
            Witness::PathOverFloors(path.iter().filter_map(|&cell| map.address(cell).try_into().ok()).collect())
        })
    }

    fn moves(&self) -> Option<String> {
        let Solution::Found { path, .. } = &self.solution else { return None };
        Some(rules::spell(&self.level, path))
    }

    fn add_insights(
        &self,
        grant: Option<i64>,
        insights: &mut Vec<Insight>,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        insights.extend(self.stranding(budget)?);
        insights.extend(self.out_of_reach(budget)?);
        if let Some(health) = self.fixed_start().or(grant)
            && let Some(novice) = self.novice(health, budget)?
        {
            insights.push(Insight::Novice {
                wins: novice.wins,
                margin: novice.margin,
                deaths: self.largest_first(&novice.deaths),
                stuck: self.largest_first(&novice.stuck),
            });
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.level.map.cells.len()
    }
}

impl SolvedDungeon {
    /// Names what takes the most health on the best path.
    fn worst_damage(&self) -> String {
        let path = self.path();
        let damage = |meeting: &Meeting| -self.level.change(meeting.content, meeting.strength).unwrap_or(0);
        match meetings(&self.level, path).min_by_key(|meeting| Reverse(damage(meeting))) {
            Some(worst) if damage(&worst) > 0 => {
                let place = self.describe_cell(path[worst.step], std::iter::once(worst.content));
                format!("{place}: {} damage is the most on the route", damage(&worst))
            }
            _ => "nothing on the route hurts".to_owned(),
        }
    }

    fn name_choice(&self, Choice { cell, kind }: Choice) -> Spot {
        let map = &self.level.map;
        let name = match kind {
            ChoiceKind::Door => self.obstacle_at(cell).name,
            ChoiceKind::Keys => {
                let source = map.contents(cell).find(|&content| map.is_lock(content) || map.drops_key(content));
                self.spot(cell, source.unwrap_or(map.cell(cell))).name
            }
            ChoiceKind::OneWayStep { .. } if map.one_ways.contains_key(&cell) => "one-way step".to_owned(),
            ChoiceKind::OneWayStep { .. } => "one-way portal".to_owned(),
            ChoiceKind::Purchase(offer) => {
                let shop = map.shop_at(cell).expect("a purchase is made in a shop");
                format!("offer B{} ({})", offer + 1, map.features[shop].offers()[offer].ware.as_ware())
            }
        };
        Spot { name, cell: map.address(cell), choice: Some(kind) }
    }

    /// A cell's address, and the names of those of its `contents` that have one.
    fn describe_cell(&self, cell: usize, contents: impl Iterator<Item = Cell>) -> String {
        let map = &self.level.map;
        let names: Vec<&str> = contents.filter_map(|content| Some(map.feature_of(content)?.name.as_str())).collect();
        if names.is_empty() {
            format!("cell {:?}", map.address(cell))
        } else {
            format!("cell {:?} ({})", map.address(cell), names.join(", "))
        }
    }

    /// The places at which some share of runs end.
    fn largest_first(&self, shares: &BTreeMap<usize, f64>) -> Vec<(Spot, f64)> {
        let mut endings = Vec::new();
        for (&cell, &share) in shares {
            if share > 0.0 {
                endings.push((self.obstacle_at(cell), share));
            }
        }
        endings.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        endings
    }

    /// A cell under the name of its door, or else of its first enemy, or else of its first thing.
    fn obstacle_at(&self, cell: usize) -> Spot {
        let map = &self.level.map;
        let door = map.contents(cell).find(|&content| map.is_door(content));
        let enemy = map.contents(cell).find(|&content| map.is_enemy(content));
        self.spot(cell, door.or(enemy).unwrap_or(map.cell(cell)))
    }

    /// A cell under the name of one of its contents. Plain floor is named only as the start or as a one-way step.
    fn spot(&self, cell: usize, content: Cell) -> Spot {
        let map = &self.level.map;
        let name = match content {
            Cell::Feature(feature) => map.features[feature].title(),
            Cell::Amount(0) if map.one_ways.contains_key(&cell) => "one-way step".to_owned(),
            Cell::Amount(0) if map.exits_only.contains(&cell) => "portal's exit".to_owned(),
            Cell::Wall | Cell::Amount(0) => "start".to_owned(),
            Cell::Amount(amount) => format!("{amount:+}"),
        };
        Spot { name, cell: map.address(cell), choice: None }
    }
}

//! What an energy level answers.

use std::sync::OnceLock;

use super::least::least_energy;
use super::level::Energy;
use super::{chance, rules};
use crate::budget::Budget;
use crate::fraction::decimal;
use crate::limits;
use crate::odds::Odds;
use crate::outcome::{Insight, Outcome, Proof, Witness};

#[derive(Debug)]
pub struct Answer {
    pub level: Energy,
    pub required: i64,
    possible: OnceLock<i64>,
}

impl Answer {
    pub fn solve(level: Energy) -> Self {
        Self { required: least_energy(&level.worst(), level.lives), level, possible: OnceLock::new() }
    }
}

impl Outcome for Answer {
    fn unit(&self) -> &'static str {
        "energy"
    }

    fn horizon(&self) -> Option<u32> {
        None
    }

    fn proof(&self) -> Proof<'_> {
        Proof::Found { value: self.required, bound: self.required }
    }

    fn confidence(&self) -> Option<f64> {
        Some(1.0)
    }

    fn highest_grant(&self) -> i64 {
        limits::GRANT
    }

    fn odds(&self) -> Option<&dyn Odds> {
        Some(self)
    }

    /// Encounters are numbered from 1, as in step tables.
    fn bottleneck(&self) -> Option<String> {
        let Some(stretch) = rules::tightest_stretch(&self.level.worst(), self.level.lives, self.required) else {
            return Some("nothing does damage".to_owned());
        };
        let (first, last, damage) = (stretch.start() + 1, stretch.end() + 1, self.required - 1);
        Some(match self.level.name(first - 1) {
            _ if first < last => format!("encounters {first}-{last}: up to {damage} net damage on one life"),
            Some(name) => format!("encounter {first} ({name}): up to {damage} damage in one blow"),
            None => format!("encounter {first}: up to {damage} damage in one blow"),
        })
    }

    fn witness(&self) -> Option<Witness> {
        Some(Witness::Deaths(rules::deaths(&self.level.worst(), self.level.lives, self.required)))
    }

    fn insights(&self, _: Option<i64>, _: &Budget<'_>) -> Vec<Insight> {
        let (worst, mut grant) = (self.level.worst(), self.possible());
        let lives = [self.level.lives - 1, self.level.lives + 1].into_iter().filter(|&lives| lives > 0);
        let grants = [0.5, 0.9, 0.99].into_iter().filter(|_| self.is_quick_to_search()).map_while(|chance| {
            grant = self.grant_for(&decimal(chance), grant)?;
            Some(Insight::GrantForChance { chance, grant })
        });
        lives.map(|lives| Insight::OtherLives { lives, required: least_energy(&worst, lives) }).chain(grants).collect()
    }

    fn size(&self) -> usize {
        self.level.encounters.len()
    }
}

impl Odds for Answer {
    fn possible(&self) -> i64 {
        *self.possible.get_or_init(|| least_energy(&self.level.luckiest(), self.level.lives))
    }

    fn certain(&self) -> i64 {
        self.required
    }

    fn work(&self) -> u64 {
        chance::work(&self.level, self.required)
    }

    fn chance(&self, energy: i64) -> Result<f64, String> {
        if energy >= self.required || energy < self.possible() {
            return Ok((energy >= self.required).into());
        }
        let (size, most) = (limits::CHANCE_SIZE, limits::CHANCE_ENERGY);
        chance::win_chance(&self.level, energy).ok_or_else(|| {
            format!(
                "too large for an exact win chance: the limits are {size} for lives × energy × encounters and {most} \
                 for energy, and less for scaled dice with many faces or for millions of lives"
            )
        })
    }
}

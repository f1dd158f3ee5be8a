//! What the report of an RPG Maker game leads with: its fights in order of the rank that they require, and the skills
//! that the best play never uses.

use std::collections::{BTreeMap, BTreeSet};

use super::solved::Solved;
use crate::battle::explain::Analysis;
use crate::battle::level::Battle;
use crate::level::Answer;
use crate::result::row::Row;

/// A hero's name, and that of one of their actions.
type Skill = (String, String);

/// One result of a game.
#[derive(Clone, Debug)]
pub struct Fight {
    pub row: Row,
    /// What the best play that is known uses, which may be the novice's.
    used: BTreeSet<Skill>,
    /// What the heroes know and leave unused. It is missing unless some play beats the novice's: where any play will do,
    /// leaving a skill aside says nothing of it.
    unused: Option<BTreeSet<Skill>>,
}

impl Fight {
    /// `None` unless it is a battle of a game, as written or in a mode.
    pub fn of(solved: &Solved) -> Option<Self> {
        solved.written.as_ref()?.project.game()?;
        if !solved.settings.is_empty() {
            return None;
        }
        let calibration = solved.calibration.as_ref()?;
        let Answer::Battle(battle) = calibration.answer() else { return None };
        let row = solved.rows.last().filter(|row| row.error.is_none())?;
        let row = Row { insights: Vec::new(), ..row.clone() };
        let mut fight = Self { row, used: BTreeSet::new(), unused: None };
        if fight.row.missing.is_empty()
            && let Ok(Ok(analysis)) = battle.analyse(&calibration.time.budget())
        {
            fight.count_skills(&battle.level, analysis);
        }
        Some(fight)
    }

    fn count_skills(&mut self, battle: &Battle, analysis: &Analysis) {
        let play = analysis.best.as_ref().unwrap_or(&analysis.novice);
        let mut unused = BTreeSet::new();
        for &id in &battle.party {
            let hero = &battle.fighters[id];
            for skill in battle.skills_of(id) {
                let names = (hero.name.clone(), battle.actions[skill.action].name.clone());
                if play.never_uses(id, skill.action) {
                    unused.insert(names);
                } else {
                    self.used.insert(names);
                }
            }
        }
        if analysis.best.is_some() {
            self.unused = Some(unused);
        }
    }
}

/// The fights of a game. Each comes with something of the caller's, such as its place on a page.
pub struct Troops<T> {
    fights: Vec<(Row, T)>,
    used: BTreeSet<Skill>,
    unused: BTreeSet<Skill>,
    has_tested_skills: bool,
}

impl<T> Default for Troops<T> {
    fn default() -> Self {
        Self { fights: Vec::new(), used: BTreeSet::new(), unused: BTreeSet::new(), has_tested_skills: false }
    }
}

impl<T> Troops<T> {
    pub fn add(&mut self, fight: Fight, note: T) {
        self.used.extend(fight.used);
        if let Some(unused) = fight.unused {
            self.unused.extend(unused);
            self.has_tested_skills = true;
        }
        self.fights.push((fight.row, note));
    }

    pub fn is_empty(&self) -> bool {
        self.fights.is_empty()
    }

    /// From the lowest rank up. Those that no rank wins come last.
    pub fn in_order(&self) -> Vec<&(Row, T)> {
        let mut fights: Vec<_> = self.fights.iter().collect();
        fights.sort_by_key(|(row, _)| row.required.unwrap_or(i64::MAX));
        fights
    }

    /// By hero, the skills that the best play uses in no fight.
    pub fn never_used(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut by_hero: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (hero, action) in self.unused.difference(&self.used) {
            by_hero.entry(hero).or_default().push(action);
        }
        by_hero
    }

    /// Whether some fight has a play that beats the novice's, and so can tell which skills matter.
    pub fn has_tested_skills(&self) -> bool {
        self.has_tested_skills
    }
}

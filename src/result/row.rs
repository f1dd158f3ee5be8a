//! One result.

use std::fmt;
use std::path::Path;

use super::kind::Kind;
use super::odds::Basis;
use crate::result::outcome::{Insight, Sense, Witness};
use crate::support::error::{Error, Place};
use crate::support::paths::relative;

/// How far a result is proven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The computed number is proven.
    Optimal,
    /// Time ran out, or the level is too large. The witness achieves the computed number, and the optimum lies between
    /// that and the bound.
    Bounded,
    /// Time ran out, or the run was cancelled, before any way to win was found.
    #[default]
    Unknown,
    /// The level cannot be won.
    Impossible,
    /// The level could not be read or solved.
    Error,
    /// The battle is too large to solve exactly. The win chance is that of the best play that was found, measured to
    /// within the margin, and the true best is at least that.
    Sampled,
}

impl Status {
    /// The word for it in reports.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Bounded => "bounded",
            Self::Unknown => "unknown",
            Self::Impossible => "impossible",
            Self::Error => "error",
            Self::Sampled => "sampled",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The result for one level, hero, mode, variant and horizon: a row of the report.
///
/// It serializes as an object of the JSON report.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct Row {
    /// The level's name.
    pub level: String,
    /// The level's file, from the project's folder, with `/`.
    pub file: String,
    /// Missing only where the level does not say.
    pub kind: Option<Kind>,
    /// Missing for the level as written.
    pub mode: Option<String>,
    /// The values that a sweep set, such as `lives=3`.
    pub variant: Option<String>,
    /// A grid's minutes.
    pub horizon: Option<u32>,
    /// How far the result is proven.
    pub status: Status,
    /// What the numbers count: `energy`, `health`, `rank`, or a grid's resource.
    pub unit: Option<String>,
    /// The least energy, health or rank that wins, or the `target` of a level with `maximize`.
    pub required: Option<i64>,
    /// The granted `energy`, `health` or `rank`, or the most that a level with `maximize` can make or leave.
    pub available: Option<i64>,
    /// The proven limit on the computed number. A `bounded` grid has none where its formulas leave none.
    pub bound: Option<i64>,
    /// The chance of winning with the grant, under fair dice and the best play.
    pub win_chance: Option<f64>,
    /// A few words on what sets the computed number.
    pub bottleneck: Option<String>,
    /// The error, why the level is impossible, or why a number is missing.
    pub message: Option<String>,
    /// The hero, where the result depends on one; in a battle, the project's party.
    pub hero: Option<String>,
    /// The win chance that `required` secures: 1 is the worst dice. A grid has none.
    pub confidence: Option<f64>,
    /// The win chance of a player who does not plan, where there is a choice to make.
    pub novice_chance: Option<f64>,
    /// How far off `novice_chance` may be, nineteen times in twenty, if it was sampled.
    pub novice_margin: Option<f64>,
    /// Whether a hero can be stranded, in a dungeon that can be won and has doors, shops or one-way steps:
    /// `yes`, `no` or `unknown`.
    pub soft_lock: Option<String>,
    /// How far off `win_chance` may be, nineteen times in twenty, if it was sampled.
    pub margin: Option<f64>,
    /// The rounds that the novice begins in a whole battle, on average, unless they have no end.
    pub rounds: Option<f64>,
    /// The level's `[meta]`.
    pub meta: Option<serde_json::Value>,
    /// The play that achieves the computed number.
    pub witness: Option<Witness>,
    /// A dungeon's best path as `calibra replay --path` takes it, with its purchases.
    pub moves: Option<String>,
    /// What explains the result, if [`Campaign::explain`](crate::Campaign::explain) asked for that.
    pub insights: Vec<Insight>,
    /// Whether it is a dungeon whose computed number is the health that is left.
    pub(crate) maximizes_health: bool,
    /// The most of a dungeon's granted health that can be left, as the best found and its bound, if that was asked for.
    pub(crate) health_left: Option<[i64; 2]>,
    /// Whether the grant is the hero's `hp`.
    pub(crate) is_granted_by_hero: bool,
    /// Whether the level is a `[[level]]` of its file.
    pub(crate) is_listed: bool,
    /// Whether dice may decide the level. Every energy level counts as one that has dice.
    pub(crate) has_dice: bool,
    /// How the chances behind `required` are known.
    pub(crate) required_basis: Basis,
    /// How `win_chance` is known.
    pub(crate) win_basis: Basis,
    /// What the time limit or cancelling left out, as its message names it.
    pub(crate) missing: Vec<&'static str>,
    /// What went wrong, where the status is [`Status::Error`].
    pub error: Option<Error>,
}

impl Row {
    /// `required` divided by `available`. At 1 or below, the best play wins with at least the `confidence`.
    #[must_use]
    pub fn difficulty(&self) -> Option<f64> {
        self.ratio().map(|(required, available)| required as f64 / available as f64)
    }

    /// The number that calibra computed: `available` for a level with `maximize`, and otherwise `required`.
    #[must_use]
    pub fn computed(&self) -> Option<i64> {
        self.sense()?.sides(self.required, self.available).0
    }

    /// The number that the designer chose: `required` for a level with `maximize`, and otherwise `available`.
    #[must_use]
    pub fn grant(&self) -> Option<i64> {
        self.sense()?.sides(self.required, self.available).1
    }

    /// The health that must be left on a dungeon's goal, if it has a `target`.
    #[cfg(feature = "cli")]
    pub(crate) fn health_target(&self) -> Option<i64> {
        if self.maximizes_health { self.required } else { None }
    }

    pub(crate) fn sense(&self) -> Option<Sense> {
        if self.maximizes_health { Some(Sense::Most) } else { self.kind.map(Kind::sense) }
    }

    /// This row with another computed number and grant.
    pub(crate) fn with_sides(&self, computed: Option<i64>, grant: Option<i64>) -> Self {
        let (required, available) = self.sense().map(|sense| sense.sides(computed, grant)).unwrap_or_default();
        Self { required, available, ..self.clone() }
    }

    pub(crate) fn mode_and_hero(&self) -> Option<String> {
        [&self.mode, &self.hero].into_iter().flatten().cloned().reduce(|mode, hero| format!("{mode}, {hero}"))
    }

    /// The grant's key, as a designer would write it.
    pub(crate) fn grant_key(&self) -> String {
        match &self.hero {
            Some(hero) if self.is_granted_by_hero => format!("heroes.{}.hp", toml_edit::Key::new(hero)),
            _ => self.own_grant_key().to_owned(),
        }
    }

    /// The key that holds the grant where the level gives it, and not its hero.
    pub(crate) fn own_grant_key(&self) -> &'static str {
        if self.maximizes_health { "target" } else { self.kind.map_or("", Kind::grant_key) }
    }

    /// Whether its win chance is its answer.
    pub(crate) fn is_judged_by_chance(&self) -> bool {
        self.kind.is_some_and(Kind::is_judged_by_chance)
    }

    /// Adds to its message.
    pub(crate) fn note(&mut self, note: &str) {
        self.message = Some(match self.message.take() {
            Some(message) => format!("{message}; {note}"),
            None => note.to_owned(),
        });
    }

    /// Whether `required` is unproven for the level's size, which more time would not change.
    pub(crate) fn rests_on_one_play(&self) -> bool {
        self.required_basis == Basis::OnePlay
    }

    pub(crate) fn is_chance_of_one_play(&self) -> bool {
        self.win_basis == Basis::OnePlay
    }

    /// Whether it has a play, and no limit on how much more another may make.
    pub(crate) fn lacks_bound(&self) -> bool {
        self.status == Status::Bounded && self.bound.is_none()
    }

    /// The far end of where the optimum may lie: its `bound`, or the largest number if it lacks one.
    pub(crate) fn far_end(&self) -> Option<i64> {
        if self.lacks_bound() { Some(i64::MAX) } else { self.bound }
    }

    /// The range in which the optimum lies, unless the level is broken or was stopped before it had any number. A level
    /// that cannot be won needs `i64::MAX`, or leaves 0.
    pub(crate) fn interval(&self) -> Option<(i64, i64)> {
        let was_stopped = self.status == Status::Unknown && self.bound.is_none();
        if was_stopped || self.status == Status::Error {
            return None;
        }
        let value = self.computed().unwrap_or(if self.maximizes_health { 0 } else { i64::MAX });
        let bound = self.far_end().unwrap_or(value);
        Some((value.min(bound), value.max(bound)))
    }

    pub(crate) fn is_unproven(&self) -> bool {
        matches!(self.status, Status::Bounded | Status::Unknown)
    }

    /// The minute of its [`Insight::Earliest`] and whether that is proven, if it has one.
    pub(crate) fn earliest(&self) -> Option<(Option<u32>, bool)> {
        self.insights.iter().find_map(|insight| match *insight {
            Insight::Earliest { minute, proven } => Some((minute, proven)),
            _ => None,
        })
    }

    pub(crate) fn ratio(&self) -> Option<(i64, i64)> {
        self.required.zip(self.available.filter(|&available| available > 0))
    }

    /// The level's name, with whatever else tells this row from its others.
    pub(crate) fn label(&self) -> String {
        let horizon = self.horizon.map(|minutes| format!("horizon {minutes}"));
        let details: Vec<&str> =
            [&self.hero, &self.mode, &self.variant, &horizon].into_iter().flatten().map(String::as_str).collect();
        if details.is_empty() { self.level.clone() } else { format!("{} ({})", self.level, details.join(", ")) }
    }

    /// This row as an error. Its message names files from the project's `root`, so that it is the same everywhere.
    pub(crate) fn failed(self, error: Error, root: &Path) -> Self {
        let place =
            Place { file: error.file().map(|file| relative(file, root).into()), line: error.line(), excerpt: None };
        let message = if place.file.is_some() { format!("{place}: {}", error.advice()) } else { error.advice() };
        Self { status: Status::Error, message: Some(message), error: Some(error), ..self }
    }
}

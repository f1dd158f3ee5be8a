//! Playing a designer's own run through the plain rules.

use super::answer::Answer;
use super::bisect::first;
use super::case::Case;
use crate::dungeon::rules::{Direction, Illegal, Step};
use crate::dungeon::{self, Dungeon, MaxHealth};
use crate::energy::{self, Energy};
use crate::error::{Error, Result};
use crate::grid::rules::{Overflow, Stall, State};
use crate::grid::{self, Grid, Schedule};
use crate::level::Kind;
use crate::limits;
use crate::words::{quote, suggest};

/// What the designer wants played. What is left out is taken from the level, or from the best play.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub start: Option<i64>,
    pub path: Option<String>,
    pub schedule: Option<String>,
}

pub enum Replay<'a> {
    Energy(EnergyRun<'a>),
    Dungeon(DungeonRun<'a>),
    Grid(GridRun<'a>),
}

/// An energy level played under the worst dice.
pub struct EnergyRun<'a> {
    pub level: &'a Energy,
    pub start: i64,
    pub changes: Vec<i64>,
}

pub struct DungeonRun<'a> {
    pub level: &'a Dungeon,
    pub start: i64,
    pub directions: Vec<Direction>,
    pub steps: Vec<Step>,
    /// The rule that the move after the last step breaks.
    pub illegal: Option<Illegal>,
}

pub struct GridRun<'a> {
    pub level: &'a Grid,
    pub minutes: Vec<Minute>,
    /// The activation that ended the run in its last minute, and the rule that it breaks.
    pub illegal: Option<(usize, grid::rules::Illegal)>,
    /// Whether the schedule activates anything after the horizon.
    pub overruns: bool,
}

pub struct Minute {
    pub stalls: Vec<Stall>,
    pub activated: Vec<usize>,
    /// After the activations.
    pub stocks: Vec<i64>,
}

impl<'a> EnergyRun<'a> {
    pub fn new(level: &'a Energy, start: i64) -> Self {
        Self { level, start, changes: level.worst() }
    }

    pub fn steps(&self) -> impl Iterator<Item = energy::rules::Step> + '_ {
        energy::rules::play(&self.changes, self.level.lives, self.start)
    }

    /// The index of the encounter that takes the last life.
    pub fn lost_at(&self) -> Option<usize> {
        self.steps().position(|step| step.lives == 0)
    }
}

impl<'a> DungeonRun<'a> {
    pub fn new(level: &'a Dungeon, start: i64, directions: Vec<Direction>) -> Self {
        let (steps, illegal) = dungeon::rules::play(level, start, directions.iter().copied());
        Self { level, start, directions, steps, illegal }
    }

    pub fn along(level: &'a Dungeon, start: i64, path: &[usize]) -> Self {
        Self::new(level, start, dungeon::rules::directions(level, path).collect())
    }

    pub fn is_won(&self) -> bool {
        self.illegal.is_none() && self.steps.last().is_some_and(|step| step.cell == self.level.goal && step.health > 0)
    }

    /// The least health with which these same moves win.
    pub fn least_health(&self) -> Option<i64> {
        surviving_health(self.level, &self.directions)
            .filter(|&health| Self::new(self.level, health, self.directions.clone()).is_won())
    }
}

/// The least health that lives through these moves, as far as they are legal.
fn surviving_health(level: &Dungeon, directions: &[Direction]) -> Option<i64> {
    let steps = |health| dungeon::rules::play(level, health, directions.iter().copied()).0;
    first(1..=highest_health(level), |health| steps(health).iter().all(|step| step.health > 0))
}

fn highest_health(level: &Dungeon) -> i64 {
    if let MaxHealth::Fixed(cap) = level.max_health { cap } else { limits::GRANT }
}

impl<'a> GridRun<'a> {
    /// Plays `horizon` minutes, waiting once the schedule runs out, or up to an illegal activation.
    pub fn new(level: &'a Grid, schedule: &Schedule, horizon: u32) -> Result<Self, Overflow> {
        let overruns = schedule.iter().skip(horizon as usize).any(|minute| !minute.is_empty());
        let (mut run, mut state) = (Self { level, minutes: Vec::new(), illegal: None, overruns }, State::new(level));
        while state.minute < horizon && run.illegal.is_none() {
            let wanted = schedule.get(state.minute as usize).map_or(&[][..], Vec::as_slice);
            let (stalls, mut activated) = (state.produce(level)?, Vec::new());
            for &component in wanted {
                if let Err(illegal) = state.activate(level, component) {
                    run.illegal = Some((component, illegal));
                    break;
                }
                activated.push(component);
            }
            run.minutes.push(Minute { stalls, activated, stocks: state.stocks.clone() });
        }
        Ok(run)
    }

    /// The stock that counts, unless a rule was broken.
    pub fn output(&self) -> Option<i64> {
        let last = self.minutes.last().filter(|_| self.illegal.is_none() && !self.overruns)?;
        Some(last.stocks[self.level.maximize])
    }
}

impl<'a> Replay<'a> {
    pub fn new(case: &'a Case, attempt: &Attempt) -> Result<Self> {
        attempt.check_fits(case.answer.kind())?;
        let start = attempt.start.or(case.grant);
        match &*case.answer {
            Answer::Energy(level, required) => Ok(Self::Energy(EnergyRun::new(level, start.unwrap_or(*required)))),
            Answer::Dungeon(level, solution) => {
                let directions = match (&attempt.path, solution) {
                    (Some(path), _) => directions(path)?,
                    (None, dungeon::Solution::Found { path, .. }) => dungeon::rules::directions(level, path).collect(),
                    (None, _) => return Err(Error::usage("no path is known to win").fix("give one with --path")),
                };
                if start.is_some_and(|start| start > highest_health(level)) {
                    let error = Error::usage(format!("--start is above the `max_health` of {}", highest_health(level)));
                    return Err(error.fix("start with less"));
                }
                let start = start.or_else(|| surviving_health(level, &directions)).unwrap_or(highest_health(level));
                Ok(Self::Dungeon(DungeonRun::new(level, start, directions)))
            }
            Answer::Grid(level, solutions) => {
                let (horizon, solution) = &solutions[solutions.len() - 1];
                let schedule = match &attempt.schedule {
                    Some(text) => schedule(level, text)?,
                    None => solution.as_ref().map(|solution| solution.schedule.clone()).unwrap_or_default(),
                };
                GridRun::new(level, &schedule, *horizon)
                    .map(Self::Grid)
                    .map_err(|overflow| case.overflow(level, overflow))
            }
        }
    }

    /// Whether the run breaks no rule and wins; a grid is lost by missing its `target`.
    pub fn is_won(&self, case: &Case) -> bool {
        match self {
            Self::Energy(run) => run.lost_at().is_none(),
            Self::Dungeon(run) => run.is_won(),
            Self::Grid(run) => run.output().is_some_and(|output| output >= case.grant.unwrap_or(0)),
        }
    }
}

impl Attempt {
    fn check_fits(&self, kind: Kind) -> Result<()> {
        let (stray, wanted) = match kind {
            Kind::Energy if self.path.is_some() => ("--path", "--start"),
            Kind::Energy if self.schedule.is_some() => ("--schedule", "--start"),
            Kind::Dungeon if self.schedule.is_some() => ("--schedule", "--path"),
            Kind::Grid if self.path.is_some() => ("--path", "--schedule"),
            Kind::Grid if self.start.is_some() => ("--start", "--schedule"),
            _ => return Ok(()),
        };
        Err(Error::usage(format!("{stray} means nothing for a level of kind `{kind}`")).fix(format!("use {wanted}")))
    }
}

fn directions(text: &str) -> Result<Vec<Direction>> {
    let direction =
        |letter: char| match letter.to_ascii_uppercase() {
            'U' => Ok(Direction::Up),
            'D' => Ok(Direction::Down),
            'L' => Ok(Direction::Left),
            'R' => Ok(Direction::Right),
            _ => Err(Error::usage(format!("`{letter}` is not a move"))
                .fix("write the path with U, D, L and R, such as RRDD")),
        };
    text.chars().filter(|&c| !c.is_whitespace() && c != ',').map(direction).collect()
}

fn schedule(level: &Grid, text: &str) -> Result<Schedule> {
    let names = || level.components.iter().map(|component| component.name.as_str());
    let component = |name: &str| {
        let unknown =
            || Error::usage(format!("there is no component called {}", quote(name))).or_fix(suggest(name, names()));
        names().position(|known| known == name).ok_or_else(unknown)
    };
    let minute = |text: &str| match (text.trim(), component(text.trim())) {
        ("-" | "", _) => Ok(Vec::new()),
        (_, Ok(only)) => Ok(vec![only]),
        (several, _) => several.split('+').map(|name| component(name.trim())).collect(),
    };
    text.split(',').map(minute).collect()
}

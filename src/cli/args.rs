//! The arguments that commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::battle::level::Sampling;
use crate::calibrate::{Extra, Options};
use crate::load::level::sweep::{self, Sweep};
use crate::load::level::{ALL_MODES, Scope};
use crate::support::error::{Error, Result};
use crate::support::limits;

/// Which levels to solve, and how.
#[derive(Args)]
pub struct Selection {
    /// Level files and folders [default: the project's levels]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only the level with this name; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, help_heading = "Levels")]
    level: Vec<String>,
    /// Minutes for grids: 30, or 20,30, or 10..60
    #[arg(long, value_name = "MINUTES", value_parser = horizons, help_heading = "Levels")]
    horizon: Option<Horizons>,
    /// A difficulty mode; repeatable. `all` is the level as written, then every mode: the default for report and check
    #[arg(long, value_name = "NAME", help_heading = "Levels")]
    mode: Vec<String>,
    /// Only this hero, or in battles this party; repeatable [default: each, where a level depends on its hero]
    #[arg(long, value_name = "NAME", help_heading = "Levels")]
    hero: Vec<String>,
    /// The project file [default: the nearest calibra.toml above each path]
    #[arg(long, value_name = "FILE", help_heading = "Levels")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Running {
    /// Seconds for all the work on each result [default: 10 for a search, and no limit on other work]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Running")]
    time_limit: Option<Duration>,
    /// Sample battles, even those that are small enough to solve exactly
    #[arg(long, help_heading = "Running")]
    sample: bool,
    /// The runs that measure a sampled chance [default: enough for a margin of 0.005]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::RUNS)), help_heading = "Running")]
    runs: Option<u32>,
    /// Threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Running")]
    jobs: Option<u16>,
    /// No progress bar and no chatter; results, warnings and errors still show
    #[arg(long, short, help_heading = "Running")]
    pub quiet: bool,
}

/// Trying values out.
#[derive(Args)]
pub struct WhatIf {
    /// Try other values, such as lives=1..5 or component.kiln.cost.coins=2,4; repeatable, with a result for each combination
    #[arg(long, value_name = "KEY=VALUES", help_heading = "Levels")]
    pub set: Vec<Sweep>,
    /// Run again whenever a level, a map or the project file is saved
    #[arg(long, help_heading = "Running")]
    pub watch: bool,
}

#[derive(Clone)]
struct Horizons(Vec<u32>);

impl Running {
    pub fn options(&self) -> Options {
        let mut options = Options { jobs: self.jobs.map(usize::from), ..Options::default() };
        options.time.limit = self.time_limit;
        options.sampling = Sampling { is_forced: self.sample, runs: self.runs, ..Sampling::default() };
        options
    }
}

impl Selection {
    pub fn options(&self, sweeps: &[Sweep], extras: &[Extra]) -> Options {
        let horizons = self.horizon.clone().map(|horizons| horizons.0);
        let scope = Scope {
            levels: self.level.clone(),
            modes: self.mode.clone(),
            heroes: self.hero.clone(),
            sweeps: sweeps.to_vec(),
            horizons,
            adds_unswept: false,
        };
        Options { scope, extras: extras.to_vec(), ..self.running.options() }
    }

    /// Whether only some of the levels, modes, heroes or horizons in the files are asked for.
    pub fn is_partial(&self) -> bool {
        !(self.level.is_empty() && self.mode.is_empty() && self.hero.is_empty() && self.horizon.is_none())
    }

    /// The options of a command that by default runs every mode.
    pub fn options_in_all_modes(&self, sweeps: &[Sweep], extras: &[Extra]) -> Options {
        let mut options = self.options(sweeps, extras);
        if self.mode.is_empty() {
            options.scope.modes.push(ALL_MODES.to_owned());
        }
        options
    }
}

fn horizons(text: &str) -> Result<Horizons> {
    sweep::horizons(text).map(Horizons)
}

fn seconds(text: &str) -> Result<Duration> {
    if let Ok(seconds) = text.parse()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
        && duration <= limits::TIME
    {
        return Ok(duration);
    }
    Err(Error::usage(format!("write seconds from 0 up to the limit of {}, such as 0.5", limits::TIME.as_secs())))
}

/// A number from 0 up, such as `0.8` or `80%`.
pub fn share(text: &str) -> Result<f64> {
    let number = match text.strip_suffix('%') {
        // Dividing by 100 would round twice.
        Some(percent) => format!("{percent}e-2").parse::<f64>(),
        None => text.parse(),
    };
    match number {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
        _ => Err(Error::usage("write a number from 0 up, such as 0.8")),
    }
}

//! `calibra replay`.

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::dungeon::rules::Direction;
use crate::error::{Error, Result};
use crate::grid::{Grid, Schedule};
use crate::level::Answer;
use crate::report::text;
use crate::row::Row;
use crate::words::{list, quote, suggest};
use crate::{dungeon, energy, grid, limits};

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.value_name("LEVEL").help("The level's file; with --level, a file of many or a folder")))]
pub struct Replay {
    /// The starting energy or health, played under the worst dice [default: the level's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..=limits::GRANT))]
    start: Option<i64>,
    /// A dungeon's moves, as the letters U, D, L and R, and T for stairs or a portal [default: the best path]
    #[arg(long, value_name = "MOVES")]
    path: Option<String>,
    /// A grid's activations by minute, a,b,-,a+b, where a dash waits; or with their times, 3:a,20:b [default: the best]
    #[arg(long, value_name = "MINUTES", allow_hyphen_values = true)]
    schedule: Option<String>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

impl Replay {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let options = self.selection.options(&self.whatif.set, &[]);
        let results = session.collect(&options, |mut solved| Some((solved.rows.pop()?, solved.calibration)))?;
        let (row, calibration) = match &results[..] {
            [(row, Some(calibration))] if row.error.is_none() => (row, calibration),
            [] | [_] => return Ok(Exit::Error),
            _ => {
                let names = list(results.iter().map(|(row, _)| quote(&row.label())));
                let error = Error::usage(format!("replay plays one level, and this is {}: {names}", results.len()));
                return Err(error.fix(
                    "name one file, and choose one --level, one --mode, one --hero and one value for each --set",
                ));
            }
        };
        let (text, is_won) = self.play(row, calibration.answer(), self.start.or(calibration.grant))?;
        session.console.print(&text);
        Ok(Exit::unmet_if(!is_won))
    }

    /// What came of the run, and whether it wins. What the designer left out is taken from the level, or the best play.
    fn play(&self, row: &Row, answer: &Answer, grant: Option<i64>) -> Result<(String, bool)> {
        match answer {
            Answer::Energy(answer) => {
                self.allow_only(&["--start"], "energy")?;
                let lost = || {
                    Error::usage(format!("it is impossible: {}", row.message.as_deref().unwrap_or_default()))
                        .fix("change the level")
                };
                let run = energy::Replay::new(
                    answer,
                    answer.energy().map(|required| grant.unwrap_or(required)).ok_or_else(lost)?,
                );
                Ok((text::energy::replay(row, &run), run.lost_at().is_none()))
            }
            Answer::Dungeon(answer @ dungeon::Answer { level, .. }) => {
                self.allow_only(&["--path", "--start"], "dungeon")?;
                let directions = match (&self.path, answer.path()) {
                    (Some(path), _) => directions(path)?,
                    (None, []) => return Err(Error::usage("no path is known to win").fix("give one with --path")),
                    (None, best) => dungeon::rules::directions(level, best).collect(),
                };
                if grant.is_some_and(|start| start > level.highest_health()) {
                    let error =
                        Error::usage(format!("--start is above the `max_health` of {}", level.highest_health()));
                    return Err(error.fix("start with less"));
                }
                let [run, least] =
                    [grant, None].map(|start| dungeon::replay::Replay::new(level, start, directions.clone()));
                Ok((text::dungeon::replay(row, &run, least.is_won().then_some(least.start)), run.is_won()))
            }
            Answer::Grid(answer @ grid::Answer { level, horizon, solution, .. }) => {
                self.allow_only(&["--schedule"], "grid")?;
                let best = || Ok(solution.as_ref().map(|solution| solution.schedule.clone()).unwrap_or_default());
                let schedule = self.schedule.as_ref().map_or_else(best, |text| schedule(level, text))?;
                let run =
                    grid::replay::Replay::new(level, &schedule, *horizon).map_err(|overflow| answer.error(overflow))?;
                Ok((text::grid::replay(row, &run), run.output().is_some_and(|output| output >= grant.unwrap_or(0))))
            }
        }
    }

    fn allow_only(&self, flags: &[&str], kind: &str) -> Result<()> {
        let given = [
            ("--path", self.path.is_some()),
            ("--schedule", self.schedule.is_some()),
            ("--start", self.start.is_some()),
        ];
        given.into_iter().find(|(flag, is_given)| *is_given && !flags.contains(flag)).map_or(Ok(()), |(stray, _)| {
            Err(Error::usage(format!("{stray} means nothing for a level of kind `{kind}`"))
                .fix(format!("use {}", flags[0])))
        })
    }
}

fn directions(text: &str) -> Result<Vec<Direction>> {
    let (mut letters, mut directions) =
        (text.chars().filter(|&c| !c.is_whitespace() && c != ',').peekable(), Vec::new());
    while let Some(letter) = letters.next() {
        directions.push(match letter.to_ascii_uppercase() {
            'U' => Direction::Up,
            'D' => Direction::Down,
            'L' => Direction::Left,
            'R' => Direction::Right,
            'T' => {
                let digits: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)).collect();
                Direction::Through((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)))
            }
            _ => {
                let error = Error::usage(format!("`{letter}` is not a move"));
                return Err(error.fix("write the path with U, D, L and R, such as RRDD, and T for stairs or a portal"));
            }
        });
    }
    Ok(directions)
}

fn schedule(level: &Grid, text: &str) -> Result<Schedule> {
    let names = || level.components.iter().map(|component| component.name.as_str());
    let component = |name: &str| {
        let unknown =
            || Error::usage(format!("there is no component called {}", quote(name))).or_fix(suggest(name, names()));
        names().position(|known| known == name).ok_or_else(unknown)
    };
    let units = |text: &str| match (text.trim(), component(text.trim())) {
        ("-" | "", _) => Ok(Vec::new()),
        (_, Ok(only)) => Ok(vec![only]),
        (several, _) => several.split('+').map(|name| component(name.trim())).collect(),
    };
    let mut schedule = Schedule::new();
    for entry in text.split(',') {
        // A component's name may itself start with a number and a colon.
        let timed = entry.split_once(':').filter(|_| units(entry).is_err());
        let Some((minute, names)) = timed.and_then(|(time, names)| Some((time.trim().parse::<i64>().ok()?, names)))
        else {
            schedule.push(units(entry)?);
            continue;
        };
        let (earliest, tick) = (schedule.len().max(1), &level.tick);
        if !(earliest as i64..=limits::HORIZON.into()).contains(&minute) {
            let error = Error::usage(format!("{} is out of place in the schedule", quote(entry.trim())));
            return Err(
                error.fix(format!("list purchases in order: here, from {tick} {earliest} to {}", limits::HORIZON))
            );
        }
        schedule.resize(minute as usize, Vec::new());
        schedule[minute as usize - 1].extend(units(names)?);
    }
    Ok(schedule)
}

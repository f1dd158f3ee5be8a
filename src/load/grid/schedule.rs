//! Reading a designer's own schedule, from `replay --schedule` or from `known_play`.

use crate::grid::replay::GridReplay;
use crate::grid::{Grid, Schedule};
use crate::load::common::known_play::WrittenPlay;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{quote, suggest};

/// Gives a grid the legal beginning of its known play. Returns the lint `stale_play` if the play breaks a rule or
/// misses the `target`. Past the `horizon` it is left unplayed, since a shorter game is a fair question to ask.
pub fn add_known_play(grid: &mut Grid, play: &WrittenPlay, horizon: u32, target: Option<i64>) -> Result<Option<Error>> {
    let mut schedule = schedule(grid, &play.text).map_err(|error| play.blame(&error))?;
    schedule.truncate(horizon as usize);
    let run = GridReplay::new(grid, &schedule, horizon).map_err(|failure| play.blame(&failure.error(grid)))?;
    let mut how_it_fails = run.broken_rule();
    if let (Some(made), Some(target)) = (run.output(), target)
        && made < target
    {
        let goal = &grid.resources[grid.maximize].name;
        how_it_fails =
            Some(format!("it makes {made} {goal} in {}, and the target is {target}", grid.ticks(horizon as usize)));
    }
    grid.known_play = run.purchases().collect();
    Ok(how_it_fails.map(|how| play.stale(&how)))
}

/// Each entry is the next minute, unless it starts with a time. A line's end parts entries as a comma does.
pub fn schedule(level: &Grid, text: &str) -> Result<Schedule> {
    let mut schedule = Schedule::new();
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    for entry in lines.flat_map(|line| line.strip_suffix(',').unwrap_or(line).split(',')) {
        // A component's name may itself start with a number and a colon, so that reading comes first.
        let is_name = |name: &str| level.components.iter().any(|component| component.name == name.trim());
        let is_untimed = is_name(entry) || entry.split('+').all(is_name);
        let timed = if is_untimed { None } else { split_time(entry) };
        let Some((minute, names)) = timed else {
            schedule.push(units(level, entry)?);
            continue;
        };
        let earliest = schedule.len().max(1);
        if !(earliest as i64..=limits::IDLE_HORIZON.into()).contains(&minute) {
            let error = Error::usage(format!("{} is out of place in the schedule", quote(entry.trim())));
            let remedy =
                format!("list purchases in order: here, from {} {earliest} to {}", level.tick, limits::IDLE_HORIZON);
            return Err(error.fix(remedy));
        }
        schedule.resize(minute as usize, Vec::new());
        schedule[minute as usize - 1].extend(units(level, names)?);
    }
    Ok(schedule)
}

/// The minute and the names of an entry such as `20:kiln`.
fn split_time(entry: &str) -> Option<(i64, &str)> {
    let (time, names) = entry.split_once(':')?;
    Some((time.trim().parse().ok()?, names))
}

/// The components of an entry such as `drill+kiln`. A name may itself hold a plus.
fn units(level: &Grid, entry: &str) -> Result<Vec<usize>> {
    let entry = entry.trim();
    if entry.is_empty() || entry == "-" {
        return Ok(Vec::new());
    }
    if let Ok(only) = component(level, entry) {
        return Ok(vec![only]);
    }
    entry.split('+').map(|name| component(level, name.trim())).collect()
}

fn component(level: &Grid, name: &str) -> Result<usize> {
    let names = level.components.iter().map(|component| component.name.as_str());
    match names.clone().position(|known| known == name) {
        Some(index) => Ok(index),
        None => Err(Error::usage(format!("there is no component called {}", quote(name))).or_fix(suggest(name, names))),
    }
}

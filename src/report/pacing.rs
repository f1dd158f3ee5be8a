//! The words in which the terminal and the page tell a long run of a grid: hours and minutes, and short numbers.

use crate::grid::Grid;
use crate::grid::pacing::Pacing;
use crate::grid::replay::GridReplay;
use crate::support::words::list;

const SECOND: u64 = 1;
const MINUTE: u64 = 60;
const HOUR: u64 = 3_600;
const DAY: u64 = 86_400;

/// The seconds in a step, if the level's word for it is a unit of time.
pub fn step_seconds(level: &Grid) -> Option<u64> {
    match level.tick.to_lowercase().as_str() {
        "second" | "seconds" | "sec" | "s" => Some(SECOND),
        "minute" | "minutes" | "min" => Some(MINUTE),
        "hour" | "hours" | "h" => Some(HOUR),
        _ => None,
    }
}

/// A number of steps as a time, such as "2 h 05 min", or else in the level's own word.
pub fn time(level: &Grid, steps: u32) -> String {
    match step_seconds(level) {
        Some(seconds) => clock(u64::from(steps) * seconds),
        None => level.ticks(steps as usize),
    }
}

/// Seconds in their two largest units, rounded down. Up to two days they are counted in hours.
pub fn clock(seconds: u64) -> String {
    let (large, large_name, small, small_name) = match seconds {
        0..MINUTE => return format!("{seconds} s"),
        MINUTE..HOUR => (MINUTE, "min", SECOND, "s"),
        _ if seconds < 2 * DAY => (HOUR, "h", MINUTE, "min"),
        _ => (DAY, "d", HOUR, "h"),
    };
    match seconds % large / small {
        0 => format!("{} {large_name}", seconds / large),
        rest => format!("{} {large_name} {rest:02} {small_name}", seconds / large),
    }
}

/// An amount to three digits from a million up, such as "1.25 billion". Smaller ones keep all their whole digits.
pub fn short(amount: f64) -> String {
    const NAMES: [&str; 5] = ["million", "billion", "trillion", "quadrillion", "quintillion"];
    if amount < 100.0 {
        return ((amount * 1000.0).round() / 1000.0).to_string();
    }
    let rounded: f64 = format!("{amount:.2e}").parse().unwrap_or(amount);
    if amount < 1e6 {
        return amount.floor().to_string();
    }
    let mut scaled = rounded / 1e6;
    for name in NAMES {
        if scaled < 999.5 {
            return format!("{} {name}", (scaled * 100.0).round() / 100.0);
        }
        scaled /= 1000.0;
    }
    format!("{amount:.2e}")
}

/// Where a run's schedule comes from. Only a proven one shows what is never worth buying.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Proven,
    BestFound,
    /// The designer's.
    #[cfg(feature = "cli")]
    Own,
}

/// Sentences on the waits of a run, and on what it never buys.
pub fn sentences(run: &GridReplay<'_>, pacing: &Pacing, origin: Origin) -> Vec<String> {
    let level = run.level;
    let names = |components: &[usize]| list(components.iter().map(|&index| &level.components[index].name));
    let mut sentences = Vec::new();
    if let Some(wait) = pacing.longest_wait {
        let name = &level.components[wait.until.component].name;
        let length = time(level, wait.minutes());
        let end = time(level, wait.until.minute);
        sentences.push(format!("The longest wait is {length}, for the {name} that is bought after {end}."));
        if pacing.last_minute < run.length() {
            sentences
                .push(format!("Nothing is bought in the last {}.", time(level, run.length() - pacing.last_minute)));
        }
    }
    if !pacing.passed_over.is_empty() {
        let names = names(&pacing.passed_over);
        sentences.push(match origin {
            Origin::Proven => format!("Never worth buying, since the optimum is made without them: {names}."),
            Origin::BestFound => {
                format!("Passed over by the best found, though a better schedule may buy them: {names}.")
            }
            #[cfg(feature = "cli")]
            Origin::Own => format!("Passed over: {names}."),
        });
    }
    if !pacing.out_of_reach.is_empty() {
        sentences.push(format!(
            "Never unlocked by this schedule, or dearer than all it makes: {}.",
            names(&pacing.out_of_reach)
        ));
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_amounts_are_short() {
        let times = [59, 60, 125, 3_600, 7_559, 86_400, 1_000_000].map(clock);
        assert_eq!(times, ["59 s", "1 min", "2 min 05 s", "1 h", "2 h 05 min", "24 h", "11 d 13 h"]);
        let amounts = [0.1, 999_999.9, 1e6, 1_254_000.0, 999_600_000.0, 9.2e18].map(short);
        assert_eq!(amounts, ["0.1", "999999", "1 million", "1.25 million", "1 billion", "9.2 quintillion"]);
    }
}

//! The build gate: can each level be won, and is it as hard as it is meant to be?

use super::case::{Case, Solved};
use super::row::{Row, Status};
use super::standard::{Demand, Standard};
use crate::error::{Error, ErrorKind, Place};
use crate::fraction::{Fraction, approximate};
use crate::level::{Band, Kind, Measure};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// The level has no grant and no expectation.
    Unchecked,
    /// The level could not be read or solved.
    Broken,
}

/// A row, and what the gate made of it.
#[derive(Clone, Debug)]
pub struct Checked {
    pub row: Row,
    /// Where the level stands in its file.
    pub place: Place,
    /// Missing for a grid's shorter horizons, which only a baseline can fail.
    pub verdict: Option<Verdict>,
    pub failures: Vec<Error>,
    /// Differences from a baseline that do not fail.
    pub notes: Vec<String>,
}

/// All that a check found.
#[derive(Debug, Default)]
pub struct Gate {
    pub rows: Vec<Checked>,
    /// The baseline's rows that are no more.
    pub gone: Vec<String>,
}

impl Gate {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows.iter().filter(|checked| checked.verdict == Some(verdict)).count()
    }
}

pub fn check(solved: &Solved) -> Vec<Checked> {
    let checked = |(index, row): (usize, &Row)| {
        let (place, verdict, failures) = match (&solved.case, &row.error) {
            (_, Some(error)) => (error.place().clone(), Some(Verdict::Broken), vec![error.clone()]),
            (Some(case), None) => {
                let place = case.written.place(None, &[&["name"]]);
                let (verdict, failures) = (index + 1 == solved.rows.len()).then(|| judge(case, row)).unzip();
                (place, verdict, failures.unwrap_or_default())
            }
            (None, None) => (Place::default(), None, Vec::new()),
        };
        Checked { row: row.clone(), place, verdict, failures, notes: Vec::new() }
    };
    solved.rows.iter().enumerate().map(checked).collect()
}

fn judge(case: &Case, row: &Row) -> (Verdict, Vec<Error>) {
    let failure = |cause: String, keys: &[&[&str]]| {
        Error::new(ErrorKind::Unmet, cause).about(row.label()).at(case.written.place(row.mode.as_deref(), keys))
    };
    let Some(standard) = Standard::new(case, row) else {
        let why = row.message.as_deref().unwrap_or_default();
        let (problem, remedy) = match row.status {
            Status::Impossible => {
                (format!("it is impossible: {why}"), "change the map or its rules; no `health` would do")
            }
            _ => (format!("it is not known to be winnable: {why}"), "allow more time with --time-limit"),
        };
        return (Verdict::Failed, vec![failure(problem, &[&["map"], &["map_file"]]).fix(remedy)]);
    };
    let mut missed: Vec<Demand> =
        standard.demands.iter().copied().filter(|&demand| !standard.meets(demand, case.grant)).collect();
    // That a hopeless level is not a certain win goes without saying.
    if let [Demand::Winnable, Demand::Certain] = missed[..] {
        missed.pop();
    }
    if missed.is_empty() {
        let is_unchecked = case.grant.is_none() && case.expect.as_ref().is_none_or(Vec::is_empty);
        return (if is_unchecked { Verdict::Unchecked } else { Verdict::Passed }, Vec::new());
    }
    let (remedy, grant): (_, &[&str]) = (remedy(case, row, &standard), &[standard.kind.grant_key()]);
    let describe = |demand| match demand {
        Demand::Winnable => failure(unwinnable(row, &standard), &[grant]),
        Demand::Certain => failure(uncertain(row), &[grant]),
        Demand::Within(measure, band) if case.follows_curve => {
            failure(outside(row, measure, band, "the curve wants"), &[grant])
        }
        Demand::Within(measure, band) => {
            failure(outside(row, measure, band, "expected"), &[&["expect", measure.key()], grant])
        }
    };
    (Verdict::Failed, missed.into_iter().map(|demand| describe(demand).fix(&remedy)).collect())
}

fn unwinnable(row: &Row, standard: &Standard<'_>) -> String {
    let (required, available) = (row.required.unwrap_or_default(), row.available.unwrap_or_default());
    let unit = row.unit.as_deref().unwrap_or_default();
    let verdict = if row.status == Status::Bounded { "it is not proven winnable" } else { "it cannot be won" };
    match (standard.odds, standard.kind) {
        (Some(odds), _) => {
            format!("{verdict}: it grants {available} energy, and the luckiest dice need {}", odds.possible)
        }
        (None, Kind::Grid) => {
            format!("{verdict}: its target is {required} {unit}, and the best schedule makes {available}")
        }
        (None, _) => format!("{verdict}: it grants {available} {unit}, and the best path needs {required}"),
    }
}

fn uncertain(row: &Row) -> String {
    let (required, available) = (row.required.unwrap_or_default(), row.available.unwrap_or_default());
    let chance = row.win_chance.map(|chance| format!(" ({} to win)", words::percent(chance))).unwrap_or_default();
    format!(
        "with no [expect] the win must be certain, but it grants {available} energy{chance} and the worst dice need {required}"
    )
}

fn outside(row: &Row, measure: Measure, band: &Band, wants: &str) -> String {
    let show = |row: &Row| match measure {
        Measure::Difficulty => row.ratio().map(words::difficulty),
        Measure::WinChance => row.win_chance.map(words::chance),
        Measure::Required => row.required.map(|number| number.to_string()),
        Measure::Available => row.available.map(|number| number.to_string()),
    };
    let at_bound = match row.kind {
        Some(Kind::Grid) => Row { available: row.bound, ..row.clone() },
        _ => Row { required: row.bound, ..row.clone() },
    };
    let found = match (show(row), show(&at_bound)) {
        (Some(value), Some(bound)) if value != bound => format!("between {value} and {bound}"),
        (Some(value), _) => value,
        (None, _) if measure == Measure::WinChance && row.kind != Some(Kind::Energy) => {
            "empty (only energy levels have one)".to_owned()
        }
        (None, _) => row.message.as_ref().map_or("empty".to_owned(), |why| format!("empty ({why})")),
    };
    let end = |end: &Fraction| match approximate(end).max(0.0) {
        _ if end.is_integer() && approximate(end) > 0.0 => end.to_string(),
        end if end.to_string().len() > 12 && end > 1e-3 => format!("{end:.6}"),
        end => end.to_string(),
    };
    format!("{} is {found}, {wants} {} to {}", measure.key(), end(&band.low), end(&band.high))
}

fn remedy(case: &Case, row: &Row, standard: &Standard<'_>) -> String {
    let key = standard.kind.grant_key();
    if row.status == Status::Bounded {
        return "the result is not proven yet: allow more time with --time-limit".to_owned();
    }
    let wants_chance = standard.demands.iter().any(|demand| matches!(demand, Demand::Within(Measure::WinChance, _)));
    if wants_chance && standard.odds.is_some_and(|odds| !odds.is_quick_to_search()) {
        return "the energy that fits takes long to find at this size: ask `calibra tune`".to_owned();
    }
    match (standard.best_grant(), &row.mode) {
        (Some(grant), _) if case.shares_grant => {
            format!("{key} = {grant} would fix this map, but serves the others too")
        }
        (Some(grant), Some(mode)) => format!("set {key} = {grant} under [modes.{mode}]"),
        (Some(grant), None) => format!("set {key} = {grant}"),
        (None, _) => {
            format!("no value of `{key}` meets all that is asked: change the level, or what is expected of it")
        }
    }
}

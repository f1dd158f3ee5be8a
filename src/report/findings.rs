//! What checks and tuning found, in words.

use crate::calibrate::check::{Change, Checked, Failure, Finding, Remedy};
use crate::calibrate::tune::Reason;
use crate::error::{Error, ErrorKind};
use crate::fraction::{Fraction, approximate, fraction};
use crate::level::{Interval, Kind, Measure};
use crate::outcome::Sense;
use crate::row::{Row, Status};
use crate::{columns, limits, words};

/// All that fails a row, as errors.
pub fn errors(Checked { row, failures, .. }: &Checked) -> Vec<Error> {
    let error = |failure: &Failure| {
        let kind = if matches!(failure.finding, Finding::Drift(_)) { ErrorKind::Drift } else { ErrorKind::Unmet };
        Error::new(kind, cause(row, &failure.finding))
            .about(row.label())
            .fix(remedy(row, failure))
            .at(failure.place.clone())
    };
    row.error.iter().cloned().chain(failures.iter().map(error)).collect()
}

pub fn cause(row: &Row, finding: &Finding) -> String {
    let (required, available) = (row.required.unwrap_or_default(), row.available.unwrap_or_default());
    let (unit, why) = (row.unit.as_deref().unwrap_or_default(), row.message.as_deref().unwrap_or_default());
    let is_lucky = matches!(finding, Finding::Unwinnable { luckiest: Some(_) });
    let lost =
        if row.status == Status::Bounded && !is_lucky { "it is not proven winnable" } else { "it cannot be won" };
    let to_win = row.win_chance.map(|chance| format!(" ({} to win)", words::percent(chance))).unwrap_or_default();
    match finding {
        Finding::NoWin if row.status == Status::Impossible => format!("it is impossible: {why}"),
        Finding::NoWin => format!("it is not known to be winnable: {why}"),
        Finding::Unwinnable { luckiest: Some(least) } if row.kind == Some(Kind::Dungeon) => {
            format!("{lost}: it grants {available} {unit}, and even the luckiest dice need at least {least}")
        }
        Finding::Unwinnable { luckiest: Some(least) } => {
            format!("{lost}: it grants {available} {unit}, and the luckiest dice need {least}")
        }
        Finding::Unwinnable { .. } if row.kind.map(Kind::sense) == Some(Sense::Most) => {
            match row.bound.filter(|&bound| bound > available) {
                Some(bound) => format!(
                    "{}: its target is {required} {unit}, the best found makes {available}, and the optimum is {available} to {bound}",
                    if required > bound { "it cannot be won" } else { lost }
                ),
                None => format!("{lost}: its target is {required} {unit}, and the best schedule makes {available}"),
            }
        }
        Finding::Unwinnable { .. } => {
            format!("{lost}: it grants {available} {unit}, and the best path needs {required}")
        }
        Finding::Uncertain { needs_chance_range: true } => format!(
            "it grants {available} {unit}{to_win}, and with no `win_chance` under [expect] it must grant the {required} that {}",
            match row.confidence {
                Some(confidence @ ..1.0) => format!("win {} of runs", words::share(confidence)),
                _ => "the best path needs under the worst dice".to_owned(),
            }
        ),
        Finding::Uncertain { .. } if let Some(confidence @ ..1.0) = row.confidence => format!(
            "it grants {available} {unit}{to_win}, and with no [expect] it must grant the {required} that win {} of runs",
            words::share(confidence)
        ),
        Finding::Uncertain { .. } => {
            format!(
                "with no [expect] the win must be certain, but it grants {available} {unit}{to_win} and the worst dice need {required}"
            )
        }
        Finding::Bypassed { name, moves: Some(moves) } => {
            format!(
                "the goal can be reached without meeting {}, by the path {}",
                words::quote(name),
                words::clip(moves, 2000)
            )
        }
        Finding::Bypassed { name, .. } => format!("it is not proven that every way meets {}", words::quote(name)),
        Finding::Outside { measure, range, is_curve } => {
            outside(row, *measure, range, if *is_curve { "the curve wants" } else { "expected" })
        }
        Finding::Drift(drift) => format!("changed from the baseline: {}", changes(row, drift)),
    }
}

/// What a measure comes to, or why it is empty.
pub fn found(row: &Row, measure: Measure) -> String {
    let show = |row: &Row| match measure {
        Measure::Earliest => Some(earliest(row).unwrap_or_else(|| "empty (there is no `target`)".to_owned())),
        _ => Some(columns::named(measure.key()).next()?.text(row)?.into_owned()),
    };
    match (show(row), show(&row.with_sides(row.bound, row.grant()))) {
        (Some(value), Some(bound)) if value != bound => format!("between {value} and {bound}"),
        (Some(value), _) => value,
        (None, _) if measure.is_chance() && row.grant().is_some() && row.message.is_none() => match measure {
            Measure::WinChance => "empty (nothing in it rolls)".to_owned(),
            _ => "empty (only energy levels with flasks and four-way dungeons have one)".to_owned(),
        },
        (None, _) => row.message.as_ref().map_or("empty".to_owned(), |why| format!("empty ({why})")),
    }
}

fn outside(row: &Row, measure: Measure, range: &Interval, wants: &str) -> String {
    let found = found(row, measure);
    let end = |end: &Fraction| match approximate(end).max(0.0) {
        _ if end.is_integer() && approximate(end) > 0.0 => end.to_string(),
        end if end.to_string().len() > 12 && end > 1e-3 => format!("{end:.6}"),
        end => end.to_string(),
    };
    let one = fraction(1, 1);
    let high = if measure.is_chance() { (&range.high).min(&one) } else { &range.high };
    format!("{} is {found}, {wants} {} to {}", measure.key(), end(&range.low), end(high))
}

/// When the target can first be met, if that was worked out.
pub fn earliest(row: &Row) -> Option<String> {
    Some(match row.earliest()? {
        (Some(minute), true) => minute.to_string(),
        (Some(minute), false) => format!("{minute} or less"),
        (None, true) => "past the horizon".to_owned(),
        (None, false) => "not known".to_owned(),
    })
}

pub fn changes(row: &Row, changes: &[Change]) -> String {
    words::list(changes.iter().map(|Change { column, old }| {
        format!("{} {} → {}", column.key, old, column.text(row).as_deref().unwrap_or("empty"))
    }))
}

pub fn remedy(row: &Row, failure: &Failure) -> String {
    let key = row.grant_key();
    match (failure.remedy, &row.mode, matches!(failure.finding, Finding::NoWin)) {
        (Remedy::Grant(grant), Some(mode), _) => {
            let level = if row.is_listed { "level." } else { "" };
            format!("set {key} = {grant} under [{level}modes.{}]", toml_edit::Key::new(mode))
        }
        (Remedy::Grant(grant), None, _) => format!("set {key} = {grant}"),
        (Remedy::GrantAsWritten(grant), ..) => {
            format!("set {key} = {grant} in the level as written, which needs that too")
        }
        (Remedy::SweptGrant(grant), ..) => {
            format!("these values would call for a `{key}` of {grant}; the file has others, so check it without them")
        }
        (Remedy::SharedGrant(grant), ..) => format!("{key} = {grant} would fix this map, but serves the others too"),
        (Remedy::HerosGrant(grant), ..) => format!(
            "{key} = {grant} would suit this hero, but no one value suits all: remove it, and give each hero `hp`"
        ),
        (Remedy::Tuning, ..) => format!("the {key} that fits takes long to find at this size: ask `calibra tune`"),
        (Remedy::MoreTime, ..) => "the result is not proven yet: allow more time with --time-limit".to_owned(),
        (Remedy::Redesign, ..) if matches!(failure.finding, Finding::Bypassed { .. }) => {
            "close that way, or put one on it; `calibra replay --path` walks it".to_owned()
        }
        (Remedy::Redesign, _, true) => format!("change the level or its rules; no `{key}` would do"),
        (Remedy::NoneTriedFits, ..) => {
            format!("no value of `{key}` that was tried meets all that is asked: change the level, or what is expected")
        }
        (Remedy::Redesign, ..) => {
            format!("no value of `{key}` meets all that is asked: change the level, or what is expected of it")
        }
        (Remedy::NewBaseline, ..) => "if that is meant, run `calibra report` and commit the result".to_owned(),
    }
}

/// Why tuning left a level alone.
pub fn reason(row: &Row, reason: Reason) -> String {
    let key = row.grant_key();
    match reason {
        Reason::NoOdds => "nothing in it rolls, so it has no win chance".to_owned(),
        Reason::Unchecked => "nothing is expected of it".to_owned(),
        Reason::Unsolved => format!("it is {}: {}", row.status, row.message.as_deref().unwrap_or_default()),
        Reason::Unproven => "its result is not proven; allow more time with --time-limit".to_owned(),
        Reason::SharedGrant => format!("one `{key}` serves several maps; give each its own level with `map_level`"),
        Reason::NoneFitsAll => format!("no one `{key}` suits every hero; remove it, and give each hero `hp`"),
        Reason::TooLarge => "the level is too large for an exact win chance".to_owned(),
        Reason::Stopped => "time ran out before its chances were worked out: allow more with --time-limit".to_owned(),
        Reason::NoneTriedFits => {
            format!("no `{key}` that was tried fits, and a novice's chance does not only rise with it")
        }
        Reason::NoneFits { highest: limits::GRANT } => format!("no whole `{key}` from 1 up fits"),
        Reason::NoneFits { highest } => format!("no whole `{key}` up to the `max_health` of {highest} fits"),
    }
}

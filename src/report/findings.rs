//! What checks and tuning found, in words.

use crate::calibrate::check::{Change, Checked, Failure, Finding, Remedy};
use crate::calibrate::tune::Reason;
use crate::level::{Interval, Measure};
use crate::result::columns;
use crate::result::kind::Kind;
use crate::result::outcome::Sense;
use crate::result::row::{Row, Status};
use crate::support::error::{Error, ErrorKind};
use crate::support::numbers::{Fraction, approximate, fraction};
use crate::support::{limits, words};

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

/// Why the row fails.
pub fn cause(row: &Row, finding: &Finding) -> String {
    let why = row.message.as_deref().unwrap_or_default();
    match finding {
        Finding::NoWin if row.status == Status::Impossible => format!("it is impossible: {why}"),
        Finding::NoWin => format!("it is not known to be winnable: {why}"),
        Finding::Unwinnable { .. } if row.is_judged_by_chance() => format!("it cannot be won: {why}"),
        Finding::Uncertain { .. } if row.is_judged_by_chance() => short_of_confidence(row),
        Finding::Unwinnable { luckiest: Some(least) } => lost_with_any_dice(row, *least),
        Finding::Unwinnable { luckiest: None } => unwinnable(row),
        Finding::Uncertain { needs_chance_range } => uncertain(row, *needs_chance_range),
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

/// "it grants 7 energy".
fn grants(row: &Row) -> String {
    format!("it grants {} {}", row.available.unwrap_or_default(), row.unit.as_deref().unwrap_or_default())
}

/// The luckiest dice need `least`. Of a dungeon, that is only a lower bound.
fn lost_with_any_dice(row: &Row, least: i64) -> String {
    let need = match row.kind {
        Some(Kind::Dungeon) => "even the luckiest dice need at least",
        Some(Kind::Energy | Kind::Grid | Kind::Battle) | None => "the luckiest dice need",
    };
    if let (Status::Bounded, Some(granted)) = (row.status, row.available)
        && granted >= least
    {
        return unwinnable(row);
    }
    format!("it cannot be won: {}, and {need} {least}", grants(row))
}

fn unwinnable(row: &Row) -> String {
    let required = row.required.unwrap_or_default();
    let lost = if row.status == Status::Bounded { "it is not proven winnable" } else { "it cannot be won" };
    match row.sense() {
        Some(Sense::Least) if let (Status::Bounded, Some(bound)) = (row.status, row.bound) => {
            let lost = if row.available < Some(bound) { "it grants too little" } else { lost };
            format!("{lost}: {}, and the least that wins is between {bound} and {required}", grants(row))
        }
        Some(Sense::Most) if row.maximizes_health => short_of_health(row),
        Some(Sense::Least) | None => format!("{lost}: {}, and the best path needs {required}", grants(row)),
        Some(Sense::Most) => {
            let made = row.available.unwrap_or_default();
            let target = format!("its target is {required} {}", row.unit.as_deref().unwrap_or_default());
            match row.bound {
                Some(bound) if bound > made => {
                    let lost = if required > bound { "it cannot be won" } else { lost };
                    format!("{lost}: {target}, the best found makes {made}, and the optimum is {made} to {bound}")
                }
                None if row.lacks_bound() => format!("{lost}: {target}, and the best found makes {made}"),
                _ => format!("{lost}: {target}, and the best schedule makes {made}"),
            }
        }
    }
}

/// Of a dungeon whose best path does not leave its target.
fn short_of_health(row: &Row) -> String {
    let target = row.required.unwrap_or_default();
    let left = row.available.unwrap_or_default();
    let bound = row.bound.unwrap_or(left);
    let verdict = if target > bound { "its target is out of reach" } else { "its target is not proven within reach" };
    let most = if bound > left { format!("between {left} and {bound}") } else { left.to_string() };
    format!("{verdict}: it asks for {target} health on the goal, and the most that can be left is {most}")
}

fn uncertain(row: &Row, needs_chance_range: bool) -> String {
    let required = row.required.unwrap_or_default();
    let mut grants = grants(row);
    if let Some(chance) = row.win_chance {
        grants = format!("{grants} ({} to win)", words::percent(chance));
    }
    let lacking = if needs_chance_range { "no `win_chance` under [expect]" } else { "no [expect]" };
    let must_grant = format!("{grants}, and with {lacking} it must grant the {required} that");
    match row.confidence {
        _ if row.status == Status::Bounded && !row.rests_on_one_play() => {
            let bound = row.bound.unwrap_or_default();
            format!(
                "{grants}, and with {lacking} it must grant what is required, which is between {bound} and {required}"
            )
        }
        Some(confidence @ ..1.0) => format!("{must_grant} win {} of runs", words::share(confidence)),
        _ if needs_chance_range => format!("{must_grant} the best path needs under the worst dice"),
        _ => format!("with {lacking} the win must be certain, but {grants} and the worst dice need {required}"),
    }
}

fn short_of_confidence(row: &Row) -> String {
    let win = words::with_margin(row.win_chance.unwrap_or_default(), row.margin);
    let confidence = words::share(row.confidence.unwrap_or(1.0));
    format!("the best player wins {win} of runs, and with no [expect] that must be {confidence}")
}

/// What a measure comes to, or why it is empty.
pub fn found(row: &Row, measure: Measure) -> String {
    if measure == Measure::Earliest {
        let why = if row.grant().is_some() { "not known" } else { "empty (there is no `target`)" };
        return earliest(row).unwrap_or_else(|| why.to_owned());
    }
    let text = |row: &Row| Some(columns::named(measure.key()).next()?.text(row)?.into_owned());
    let Some(value) = text(row) else { return why_empty(row, measure) };
    match text(&row.with_sides(row.bound, row.grant())) {
        _ if row.lacks_bound() && measure == Measure::Available => format!("{value} or more"),
        _ if row.lacks_bound() && measure == Measure::Difficulty => format!("{value} or less"),
        Some(bound) if value != bound => {
            let is_rising = value.parse::<f64>().ok() <= bound.parse::<f64>().ok();
            if is_rising { format!("between {value} and {bound}") } else { format!("between {bound} and {value}") }
        }
        _ => value,
    }
}

const FOR_EACH_PARTY: &str = "give each party its own ranges, under [expect.heroes.NAME]";
const NO_RANKS: &str = "its heroes do not grow by rank";

fn lacks_ranks(row: &Row) -> bool {
    row.is_judged_by_chance() && row.grant().is_none()
}

fn why_empty(row: &Row, measure: Measure) -> String {
    let why = match (&row.message, measure) {
        (_, Measure::Rounds) => "a novice's fight may never end",
        (_, Measure::Difficulty | Measure::Required | Measure::Available) if lacks_ranks(row) => NO_RANKS,
        (Some(message), _) => message,
        (None, Measure::WinChance) if row.grant().is_some() => "nothing in it rolls",
        (None, Measure::NoviceChance) if row.grant().is_some() => {
            "only energy levels with flasks and four-way dungeons have one"
        }
        (None, _) => return "empty".to_owned(),
    };
    format!("empty ({why})")
}

fn outside(row: &Row, measure: Measure, range: &Interval, wants: &str) -> String {
    let one = fraction(1, 1);
    let high = if measure.is_chance() { (&range.high).min(&one) } else { &range.high };
    format!("{} is {}, {wants} {} to {}", measure.key(), found(row, measure), range_end(&range.low), range_end(high))
}

/// A whole number keeps all its digits, and a long fraction is cut to six decimals.
fn range_end(end: &Fraction) -> String {
    let number = approximate(end).max(0.0);
    if end.is_integer() && number > 0.0 {
        end.to_string()
    } else if number.to_string().len() > 12 && number > 1e-3 {
        format!("{number:.6}")
    } else {
        number.to_string()
    }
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

/// What to do about a failure.
pub fn remedy(row: &Row, failure: &Failure) -> String {
    let key = row.grant_key();
    match failure.remedy {
        Remedy::Grant(grant) => match &row.mode {
            Some(mode) => {
                let level = if row.is_listed { "level." } else { "" };
                format!("set {key} = {grant} under [{level}modes.{}]", toml_edit::Key::new(mode))
            }
            None => format!("set {key} = {grant}"),
        },
        Remedy::GrantAsWritten(grant) => format!("set {key} = {grant} in the level as written, which needs that too"),
        Remedy::SweptGrant(grant) => {
            format!("these values would call for a `{key}` of {grant}; the file has others, so check it without them")
        }
        Remedy::SharedGrant(grant) => format!("{key} = {grant} would fix this map, but serves the others too"),
        Remedy::HerosGrant(grant) if row.is_judged_by_chance() => {
            format!("{key} = {grant} would suit this party, but no one value suits all: {FOR_EACH_PARTY}")
        }
        Remedy::HerosGrant(grant) => format!(
            "{key} = {grant} would suit this hero, but no one value suits all: remove it, and give each hero `hp`"
        ),
        Remedy::Tuning => format!("the {key} that fits takes long to find at this size: ask `calibra tune`"),
        Remedy::MoreTime => "the result is not proven yet: allow more time with --time-limit".to_owned(),
        Remedy::PastProof => format!("no proof would help: change `{key}`, the level, or what is expected of it"),
        Remedy::NoneTriedFits => {
            format!("no value of `{key}` that was tried meets all that is asked: change the level, or what is expected")
        }
        Remedy::Redesign => match failure.finding {
            Finding::Bypassed { .. } => "close that way, or put one on it; `calibra replay --path` walks it".to_owned(),
            Finding::Uncertain { .. } if row.is_judged_by_chance() => {
                "make it easier, or say what is meant with a `win_chance` under [expect]".to_owned()
            }
            _ if lacks_ranks(row) => "change the level, or what is expected of it".to_owned(),
            Finding::NoWin if row.maximizes_health => "change the level, or start with more health".to_owned(),
            Finding::NoWin => format!("change the level or its rules; no `{key}` would do"),
            _ => format!("no value of `{key}` meets all that is asked: change the level, or what is expected of it"),
        },
        Remedy::NewBaseline => "if that is meant, run `calibra report` and commit the result".to_owned(),
    }
}

/// Why tuning left a level alone.
pub fn reason(row: &Row, reason: Reason) -> String {
    let key = row.grant_key();
    match reason {
        Reason::NoOdds => "nothing in it rolls, so it has no win chance".to_owned(),
        Reason::TargetHasNoOdds => "its `target` does not change its win chance; try --vary health=…".to_owned(),
        Reason::NoRanks => format!("{NO_RANKS}, so there is no `rank` to choose; try other values with --vary"),
        Reason::Unchecked => "nothing is expected of it".to_owned(),
        Reason::Unsolved => format!("it is {}: {}", row.status, row.message.as_deref().unwrap_or_default()),
        Reason::Unproven => "its result is not proven; allow more time with --time-limit".to_owned(),
        Reason::SharedGrant => format!("one `{key}` serves several maps; give each its own level with `map_level`"),
        Reason::NoneFitsAll if row.is_judged_by_chance() => {
            format!("no one `{key}` suits every party; {FOR_EACH_PARTY}")
        }
        Reason::NoneFitsAll => format!("no one `{key}` suits every hero; remove it, and give each hero `hp`"),
        Reason::TooLarge if row.is_judged_by_chance() => {
            "a formula fails at another rank; find it with `calibra solve --set rank=…`".to_owned()
        }
        Reason::TooLarge => "the level is too large for an exact win chance".to_owned(),
        Reason::Stopped => "time ran out before its chances were worked out: allow more with --time-limit".to_owned(),
        Reason::NoneTriedFits if row.is_judged_by_chance() => {
            format!("no `{key}` that was tried fits, and a novice's rounds do not only fall as it rises")
        }
        Reason::NoneTriedFits => {
            format!("no `{key}` that was tried fits, and a novice's chance does not only rise with it")
        }
        Reason::NoneFits { highest } if row.is_judged_by_chance() => format!("no `{key}` from 1 to {highest} fits"),
        Reason::NoneFits { highest: limits::GRANT } => format!("no whole `{key}` from 1 up fits"),
        Reason::NoneFits { highest } => format!("no whole `{key}` up to the `max_health` of {highest} fits"),
    }
}

//! The lints that a result raises, in words, and the record that keeps a run from telling one twice.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::findings::errors;
use crate::calibrate::check::{Checked, CloseCall, Note, Verdict};
use crate::rebalance::vary::Failed;
use crate::result::outcome::{ChoiceKind, Insight, Spot};
use crate::result::row::Row;
use crate::support::error::{Error, Place, Warning};
use crate::support::lint::{Lint, Policy};
use crate::support::words::{share, with_margin};

pub const NEW: &str = "new: it is not in the baseline";
const RENEW: &str = "run `calibra report` and commit the result";

pub fn of_result(Checked { row, place, policy, verdict, notes, doubts, close_calls, .. }: &Checked) -> Vec<Warning> {
    let mut lints = Vec::new();
    if *verdict == Some(Verdict::Unchecked) {
        let error = Error::invalid("it has no grant and no expectation, so nothing holds it").about(&row.level);
        let remedy = format!("give it `{}`, or an [expect]", row.own_grant_key());
        lints.push(error.fix(remedy).linted(Lint::Unchecked));
    }
    lints.extend(unproven(row));
    if notes.iter().any(|note| matches!(note, Note::New)) {
        lints.push(Error::invalid(NEW).about(row.label()).fix(RENEW).linted(Lint::BaselineGap));
    }
    lints.extend(close_calls.iter().map(|call| too_close(call).about(row.label())));
    for lint in doubts.iter().filter_map(lint_of) {
        lints.push(lint.about(&row.level));
    }
    lints.into_iter().filter_map(|lint| Warning::new(lint.at(place.clone()), *policy)).collect()
}

/// All that fails a result, denied lints included.
pub fn of_failed(Failed { checked, denied }: &Failed) -> Vec<Error> {
    let lints = of_result(checked).into_iter().filter(|lint| lint.is_denied).map(|lint| lint.error);
    errors(checked).into_iter().chain(denied.iter().cloned()).chain(lints).collect()
}

fn too_close(CloseCall { measure, chance, margin, end, place }: &CloseCall) -> Error {
    let sampled = with_margin(*chance, Some(*margin));
    let cause = format!("{} is {sampled}, too close to {} to be sure which side it is on", measure.key(), share(*end));
    let error = Error::invalid(cause).fix("narrow the margin with more --runs, or move the level or its range");
    error.at(place.clone()).linted(Lint::TooClose)
}

fn lint_of(doubt: &Insight) -> Option<Error> {
    let (remedy, lint) = match doubt {
        Insight::SoftLock { doors } => {
            let remedy = match doors.last()?.choice? {
                ChoiceKind::Door => "add a key, or take away a door that can waste one",
                ChoiceKind::Purchase(_) => {
                    "give the offer a `max`, and add so much of what it costs that enough is always left"
                }
                ChoiceKind::OneWayStep { .. } | ChoiceKind::Keys => {
                    "add a way back, or put all that is needed beyond it"
                }
            };
            (remedy, Lint::SoftLock)
        }
        _ => ("open a way there, or take it off the map", Lint::Unreachable),
    };
    Some(Error::invalid(doubt_in_words(doubt)?).fix(remedy).linted(lint))
}

/// What a soft-lock or things out of reach come to.
pub fn doubt_in_words(doubt: &Insight) -> Option<String> {
    const MOST_NAMED: usize = 12;
    let all = |spots: &[Spot], between| spots.iter().map(Spot::to_string).collect::<Vec<_>>().join(between);
    Some(match doubt {
        Insight::SoftLock { doors } => {
            let (fatal, before) = doors.split_last()?;
            let after = if before.is_empty() { String::new() } else { format!("after {}, ", all(before, ", then ")) };
            format!("a player can get stuck: {after}{} {fatal} leaves no way to the goal", fatal.choice?.verb())
        }
        Insight::Unreachable { things, count } if *count > MOST_NAMED => {
            format!("no play reaches or opens {}, or {} more", all(&things[..MOST_NAMED], ", "), count - MOST_NAMED)
        }
        Insight::Unreachable { things, .. } => format!("no play reaches or opens {}", all(things, ", or ")),
        _ => return None,
    })
}

/// The lint for a row with a number that is not proven, or that the time limit left out.
pub fn unproven(row: &Row) -> Option<Error> {
    const MORE_TIME: &str = "allow more time with --time-limit";
    let (cause, remedy) = if !row.missing.is_empty() {
        (row.message.clone().unwrap_or_default(), MORE_TIME)
    } else if let Some(cause) = known_of_one_play(row) {
        let cause = format!("{cause}, since the level is too large for the best player's chance");
        (cause, "split the level, or allow this lint in it")
    } else if row.lacks_bound() {
        (format!("{} is only the best found, and no bound is known", row.computed()?), MORE_TIME)
    } else if row.is_unproven() {
        (search_cut_short(row.computed(), row.bound?), MORE_TIME)
    } else {
        return None;
    };
    Some(Error::invalid(cause).about(row.label()).fix(remedy).linted(Lint::Unproven))
}

/// What the row knows only of one route, if anything.
fn known_of_one_play(row: &Row) -> Option<String> {
    if row.rests_on_one_play() {
        return Some(match (row.required, row.bound) {
            (Some(best), Some(bound)) => {
                format!("{best} is only what one route needs, and the optimum is {bound} to {best}")
            }
            _ => "no way to win often enough is known".to_owned(),
        });
    }
    if row.is_chance_of_one_play() && !row.is_unproven() {
        return Some("the win chance is only one route's".to_owned());
    }
    None
}

fn search_cut_short(best: Option<i64>, bound: i64) -> String {
    match best {
        Some(best) => {
            format!("{best} is only the best found: the optimum is between {} and {}", best.min(bound), best.max(bound))
        }
        None => "time ran out before any way to win was found".to_owned(),
    }
}

/// The lint for a row of the `baseline` that is no more.
pub fn gone(row: &Row, baseline: &Path, policy: Policy) -> Option<Warning> {
    let error = Error::invalid(format!("gone: {} in {} is in the baseline only", row.label(), row.file));
    Warning::new(error.fix(format!("if that is meant, {RENEW}")).in_file(baseline).linted(Lint::BaselineGap), policy)
}

/// What a run has told so far. Every mode of a level may bring the same lint.
#[derive(Default)]
pub struct Told {
    hasher: RandomState,
    lints: HashSet<u64>,
    errors: HashSet<Place>,
}

impl Told {
    /// Notes the row's error. Where a level uses a bad row of a table, that is told as its error, and not as `bad_row`
    /// too.
    pub fn note(&mut self, row: &Row) {
        if let Some(error) = &row.error {
            self.errors.insert(error.place().clone());
        }
    }

    /// Whether the warning has not been told yet. From now on it has.
    pub fn admit(&mut self, Warning { error, .. }: &Warning) -> bool {
        let is_told_as_error = error.lint() == Some(Lint::BadRow) && self.errors.contains(error.place());
        !is_told_as_error && self.lints.insert(self.hasher.hash_one((error.place(), error.message())))
    }
}

//! The lints that a result raises, in words; and telling each lint of a run once.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use crate::calibrate::check::{Checked, Note, Verdict};
use crate::error::{Error, Place, Warning};
use crate::level::Kind;
use crate::lint::{Lint, Policy};
use crate::row::Row;

pub const NEW: &str = "new: it is not in the baseline";
const RENEW: &str = "run `calibra report` and commit the result";

pub fn of_result(Checked { row, place, policy, verdict, notes, .. }: &Checked) -> Vec<Warning> {
    let unchecked = (*verdict == Some(Verdict::Unchecked)).then(|| {
        let error = Error::invalid("it has no grant and no expectation, so nothing holds it").about(&row.level);
        error.fix(format!("give it `{}`, or an [expect]", row.kind.map_or("", Kind::grant_key))).linted(Lint::Unchecked)
    });
    let is_new = notes.iter().any(|note| matches!(note, Note::New));
    let new = is_new.then(|| Error::invalid(NEW).about(row.label()).fix(RENEW).linted(Lint::BaselineGap));
    [unchecked, unproven(row), new]
        .into_iter()
        .flatten()
        .filter_map(|lint| Warning::new(lint.at(place.clone()), *policy))
        .collect()
}

pub fn unproven(row: &Row) -> Option<Error> {
    let cause = match (row.computed(), row.bound.filter(|_| row.is_unproven())?) {
        (Some(best), bound) => {
            format!("{best} is only the best found: the optimum is {} to {}", best.min(bound), best.max(bound))
        }
        (None, _) => "time ran out before any way to win was found".to_owned(),
    };
    Some(Error::invalid(cause).about(row.label()).fix("allow more time with --time-limit").linted(Lint::Unproven))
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
    /// Notes the row's error: a row of a table that a level uses is that level's error, and no `bad_row`.
    pub fn note(&mut self, row: &Row) {
        self.errors.extend(row.error.as_ref().map(|error| error.place().clone()));
    }

    /// Whether `warning` is news.
    pub fn admit(&mut self, Warning { error, .. }: &Warning) -> bool {
        let is_told_as_error = error.lint() == Some(Lint::BadRow) && self.errors.contains(error.place());
        !is_told_as_error && self.lints.insert(self.hasher.hash_one((error.place(), error.message())))
    }
}

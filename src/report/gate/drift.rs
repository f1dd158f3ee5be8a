//! Gathers a level's changes from the baseline into one failure, however many modes, heroes and horizons it has.

use crate::calibrate::check::{Change, Checked, Finding};
use crate::report::findings::{changes, errors};
use crate::result::row::Row;
use crate::support::error::{Error, ErrorKind};
use crate::support::words::count;

/// Results that are named in one failure.
const MOST_NAMED: usize = 12;

/// The drift of the level that is being checked.
#[derive(Default)]
pub struct Gathered(Option<Drift>);

pub struct Drift {
    /// The failure of its first result.
    first: Error,
    pub level: String,
    file: String,
    /// The first results' changes, in words.
    lines: Vec<String>,
    results: usize,
    /// The largest change, relative to the old number.
    pub size: f64,
}

impl Gathered {
    /// Ends the drift of the level before, if this row is of another level.
    pub fn end_before(&mut self, row: &Row) -> Option<Drift> {
        self.0.take_if(|drift| drift.level != row.level || drift.file != row.file)
    }

    /// Keeps a result's changes from the baseline, and gives its other failures.
    pub fn add(&mut self, checked: &Checked) -> Vec<Error> {
        let row = &checked.row;
        let (drifts, others): (Vec<_>, _) =
            errors(checked).into_iter().partition(|error| error.kind() == ErrorKind::Drift);
        let changes_of_each = checked.failures.iter().filter_map(|failure| match &failure.finding {
            Finding::Drift(changed) => Some(changed),
            _ => None,
        });
        for (first, changed) in drifts.into_iter().zip(changes_of_each) {
            let drift = self.0.get_or_insert_with(|| Drift {
                first,
                level: row.level.clone(),
                file: row.file.clone(),
                lines: Vec::new(),
                results: 0,
                size: 0.0,
            });
            if drift.results < MOST_NAMED {
                drift.lines.push(format!("{}: {}", row.label(), changes(row, changed)));
            }
            drift.results += 1;
            for change in changed {
                drift.size = drift.size.max(relative_size(change, row).unwrap_or(f64::INFINITY));
            }
        }
        others
    }

    pub fn finish(&mut self) -> Option<Drift> {
        self.0.take()
    }
}

/// How large a change is beside the old number, if both values are numbers.
fn relative_size(change: &Change, row: &Row) -> Option<f64> {
    let old: f64 = change.old.parse().ok()?;
    let new: f64 = change.column.text(row)?.parse().ok()?;
    Some(((new - old) / old).abs())
}

impl Drift {
    /// The failure, and the lines that go under it.
    pub fn into_failure(mut self) -> (Error, Vec<String>) {
        let remedy = format!("`calibra diff` shows why; {}", self.first.remedy().unwrap_or_default());
        if self.results == 1 {
            return (self.first.fix(remedy), Vec::new());
        }
        if self.results > MOST_NAMED {
            self.lines.push(format!("… and {} more", self.results - MOST_NAMED));
        }
        let cause = format!("{}: {} changed from the baseline", self.level, count(self.results, "result", "results"));
        (Error::new(ErrorKind::Drift, cause).fix(remedy).at(self.first.place().clone()), self.lines)
    }
}

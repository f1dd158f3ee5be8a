//! A level's changes from the baseline as one failure, however many modes, heroes and horizons it has.

use crate::calibrate::check::{Checked, Finding};
use crate::error::{Error, ErrorKind};
use crate::report::findings::{changes, errors};
use crate::words::count;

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
    /// Takes a result. Gives the drift of the level before, if this is of another; and the result's other failures.
    pub fn add(&mut self, checked @ Checked { row, failures, .. }: &Checked) -> (Option<Drift>, Vec<Error>) {
        let ended = self.0.take_if(|drift| (&drift.level, &drift.file) != (&row.level, &row.file));
        let (drifts, others): (Vec<_>, _) =
            errors(checked).into_iter().partition(|error| error.kind() == ErrorKind::Drift);
        let changed = failures
            .iter()
            .filter_map(|it| if let Finding::Drift(changed) = &it.finding { Some(changed) } else { None });
        for (first, changed) in drifts.into_iter().zip(changed) {
            let (level, file) = (row.level.clone(), row.file.clone());
            let drift = self.0.get_or_insert(Drift { first, level, file, lines: Vec::new(), results: 0, size: 0.0 });
            drift
                .lines
                .extend((drift.results < MOST_NAMED).then(|| format!("{}: {}", row.label(), changes(row, changed))));
            drift.results += 1;
            for change in changed {
                let numbers =
                    change.old.parse::<f64>().ok().zip(change.column.text(row).and_then(|new| new.parse::<f64>().ok()));
                drift.size = drift.size.max(numbers.map_or(f64::INFINITY, |(old, new)| ((new - old) / old).abs()));
            }
        }
        (ended, others)
    }

    pub fn finish(&mut self) -> Option<Drift> {
        self.0.take()
    }
}

impl Drift {
    /// The failure, and the lines that go under it.
    pub fn told(self) -> (Error, Vec<String>) {
        let remedy = format!("`calibra diff` shows why; {}", self.first.remedy().unwrap_or_default());
        if self.results == 1 {
            return (self.first.fix(remedy), Vec::new());
        }
        let cause = format!("{}: {} changed from the baseline", self.level, count(self.results, "result", "results"));
        let more = (self.results > MOST_NAMED).then(|| format!("… and {} more", self.results - MOST_NAMED));
        (
            Error::new(ErrorKind::Drift, cause).fix(remedy).at(self.first.place().clone()),
            self.lines.into_iter().chain(more).collect(),
        )
    }
}
